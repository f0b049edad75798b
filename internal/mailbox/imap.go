package mailbox

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"example.org/lwe/internal/dial"
)

const inbox = "INBOX"

// imapBox is a Mailbox over IMAP (RFC 9051, RFC 3501).
type imapBox struct {
	target dial.Target
	timing timing
	conn   *dial.Conn
	client *imapclient.Client

	spaces  *imap.NamespaceData
	folders []folder
	// open is the selected folder, if there is one, and opened what the server said of it.
	open   string
	opened imap.SelectData
	// own holds the mails that we put into Folder ourselves, and have no need to download.
	own map[place]bool

	// stirred gets a value when the server announces mail in the open folder.
	stirred chan struct{}
	// known is the state of each folder at the last Fetch or Wait, and inboxAt the newest mail in the inbox then.
	known   map[string]status
	inboxAt position
}

// place is where a mail lies. It stays true for as long as the mail is there.
type place struct {
	folder   string
	validity uint32
	uid      imap.UID
}

func (p place) String() string { return fmt.Sprintf("imap:%d:%d:%s", p.validity, p.uid, p.folder) }

func parsePlace(text string) (place, bool) {
	fields := strings.SplitN(text, ":", 4)
	if len(fields) != 4 || fields[0] != "imap" || fields[3] == "" {
		return place{}, false
	}
	validity, err1 := strconv.ParseUint(fields[1], 10, 32)
	uid, err2 := strconv.ParseUint(fields[2], 10, 32)
	// go-imap would send UID 0 as "*", which is somebody else's mail.
	return place{fields[3], uint32(validity), imap.UID(uid)}, err1 == nil && err2 == nil && uid != 0
}

// InInbox reports whether a place lies in the inbox itself, as every one does over POP3.
func InInbox(text string) bool {
	p, isIMAP := parsePlace(text)
	return !isIMAP || strings.EqualFold(p.folder, "INBOX")
}

// connect does nothing while the connection lives.
func (m *imapBox) connect(ctx context.Context) error {
	if m.conn != nil && !m.conn.Lost() {
		return nil
	}
	conn, err := dial.Open(ctx, m.target)
	if err != nil {
		return err
	}
	if err := signInIMAP(ctx, conn); err != nil {
		conn.Close()
		return err
	}
	m.conn, m.open = conn, ""
	m.client = imapclient.New(newSieve(conn), &imapclient.Options{
		UnilateralDataHandler: &imapclient.UnilateralDataHandler{Mailbox: m.announced},
	})
	return conn.Do(ctx, m.client.WaitGreeting)
}

func (m *imapBox) announced(data *imapclient.UnilateralDataMailbox) {
	if data.NumMessages != nil {
		select {
		case m.stirred <- struct{}{}:
		default:
		}
	}
}

// do runs commands. A NO or BAD leaves the connection usable.
func (m *imapBox) do(ctx context.Context, commands func() error) error {
	return m.conn.Do(ctx, func() error {
		err := commands()
		if refused(err) {
			return m.conn.Refused(err)
		}
		return err
	})
}

// refused reports whether an IMAP server answered NO or BAD.
func refused(err error) bool {
	_, ok := errors.AsType[*imap.Error](err)
	return ok
}

func (m *imapBox) has(c imap.Cap) bool { return m.client.Caps().Has(c) }

// enter opens a folder. The one before is never left by CLOSE, which would expunge what the person marked as deleted.
func (m *imapBox) enter(ctx context.Context, name string, options imap.SelectOptions) error {
	m.open = ""
	return m.do(ctx, func() error {
		data, err := m.client.Select(name, &options).Wait()
		if err == nil {
			m.open, m.opened = name, *data
		}
		return err
	})
}

func (m *imapBox) examine(ctx context.Context, name string) error {
	return m.enter(ctx, name, imap.SelectOptions{ReadOnly: true})
}

// absent reports whether err, from opening a folder, means that the folder is no more.
func (m *imapBox) absent(ctx context.Context, name string, err error) bool {
	if !refused(err) || m.connect(ctx) != nil || m.list(ctx) != nil {
		return false
	}
	_, listed := m.folder(name)
	return !listed
}

// uids lists which of a set of mails exist in the open folder.
func (m *imapBox) uids(ctx context.Context, set imap.NumSet) ([]imap.UID, error) {
	var uids []imap.UID
	err := m.do(ctx, func() error {
		mails, err := m.client.Fetch(set, &imap.FetchOptions{UID: true}).Collect()
		for _, mail := range mails {
			uids = append(uids, mail.UID)
		}
		return err
	})
	return uids, err
}

// newest is the position of the last mail that the folder had received when it was opened. UIDNEXT may be absent.
func (m *imapBox) newest(ctx context.Context) (position, error) {
	at := position{validity: m.opened.UIDValidity}
	if m.opened.UIDNext != 0 {
		at.last = m.opened.UIDNext - 1
		return at, nil
	}
	if m.opened.NumMessages == 0 {
		return at, nil
	}
	uids, err := m.uids(ctx, imap.SeqSetNum(m.opened.NumMessages))
	if len(uids) > 0 {
		at.last = uids[0]
	}
	return at, err
}

// Close does not wait for the server's goodbye, which would cost every sync a round trip.
func (m *imapBox) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if !m.conn.Lost() {
		_ = m.conn.Do(ctx, func() error { m.client.Logout(); return nil })
	}
	m.conn.Close()
	return nil
}
