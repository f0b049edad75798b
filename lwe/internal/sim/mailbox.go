package sim

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/mailbox"
)

var errConnection = errors.New("no connection")

// server is one person's provider.
type server struct {
	// host is never dialled. It only decides whether the engine rations its mail.
	host                       string
	inbox, junk, archive, ours *folder
	canMove                    bool
	// maxSize is the largest mail that it takes, or 0. Unless it tellsSize, a client learns that by a refusal.
	maxSize   int
	tellsSize bool
	downUntil time.Time
	// arrived counts the mails that were delivered or appended.
	arrived int
}

type folder struct {
	name           string
	validity, last int
	mails          []*mail
}

type mail struct {
	label string
	uid   int
	raw   []byte
	// personal says that it has nothing to do with LWE.
	personal bool
}

func (w *World) newServer() *server {
	s := &server{
		host: pick(w, "127.0.0.1", "mail.invalid"), canMove: w.chance(85), maxSize: pick(w, 0, smallLimit, smallLimit),
		tellsSize: w.chance(60), inbox: &folder{name: "INBOX"}, junk: &folder{name: "Junk"},
		archive: &folder{name: "Archive"}, ours: &folder{name: mailbox.Folder},
	}
	lunch := "From: eve@example.org\r\nSubject: Lunch?\r\n\r\nAt one.\r\n"
	s.inbox.add(&mail{label: "lunch", personal: true, raw: []byte(lunch)})
	return s
}

func (s *server) folders() []*folder { return []*folder{s.inbox, s.junk, s.archive, s.ours} }

func (f *folder) add(m *mail) {
	f.last++
	m.uid, f.mails = f.last, append(f.mails, m)
}

func (f *folder) place(m *mail) string { return fmt.Sprint(f.name, " ", f.validity, " ", m.uid) }

func (s *server) find(place string) (*folder, *mail) {
	var name string
	var validity, uid int
	_, _ = fmt.Sscan(place, &name, &validity, &uid) // what is no place names no mail
	for _, f := range s.folders() {
		i := slices.IndexFunc(f.mails, func(m *mail) bool { return m.uid == uid })
		if i >= 0 && f.name == name && f.validity == validity {
			return f, f.mails[i]
		}
	}
	return nil, nil
}

// reach is passed before and after everything that a device asks of its server.
func (d *device) reach() error {
	d.mayCrash()
	switch {
	case d.w.now.Before(d.server.downUntil):
		return fmt.Errorf("%w: the server is down", errConnection)
	case d.w.strikes(disconnected):
		return fmt.Errorf("%w: %s", errConnection, disconnected)
	}
	return nil
}

// answer ends a command that has taken effect.
func (d *device) answer() error {
	if d.w.strikes(answerLost) {
		return fmt.Errorf("%w: %s", errConnection, answerLost)
	}
	return d.reach()
}

// reader is a connection to a mailbox. Like the IMAP client, it does not fetch again what it has filed itself.
type reader struct {
	*device
	own map[*mail]bool
}

func (d *device) dialMailbox(context.Context, account.Account, account.Credential) (mailbox.Mailbox, error) {
	return &reader{d, map[*mail]bool{}}, d.reach()
}

func (r *reader) Fetch(
	_ context.Context,
	marks mailbox.Marks,
	filter mailbox.Filter,
	take func(mailbox.Batch) error,
) error {
	_, everything := marks[mailbox.Everything]
	for _, f := range r.server.folders() {
		var validity, last int
		if _, err := fmt.Sscan(marks[f.name], &validity, &last); err != nil || everything || validity != f.validity {
			last = 0
		}
		unread := where(f.mails, func(m *mail) bool { return m.uid > last })
		for mails := range slices.Chunk(unread, pick(r.w, 1, 3, 200, 200)) {
			if err := r.reach(); err != nil {
				return err
			}
			batch := mailbox.Batch{Marks: mailbox.Marks{f.name: fmt.Sprint(f.validity, " ", mails[len(mails)-1].uid)}}
			for _, m := range mails {
				if (everything || !r.own[m]) && wanted(filter, m.raw) {
					batch.Mails = append(batch.Mails, r.fetch(f, m))
				}
			}
			if err := take(batch); err != nil {
				return err
			}
		}
	}
	if err := r.reach(); err != nil || !everything {
		return err
	}
	return take(mailbox.Batch{Marks: mailbox.Marks{mailbox.Everything: ""}})
}

func wanted(filter mailbox.Filter, raw []byte) bool {
	interest := filter(raw[:bytes.Index(raw, []byte(blankLine))+len(blankLine)], false)
	if interest == mailbox.Peek {
		interest = filter(raw[:min(len(raw), 64<<10)], true)
	}
	return interest == mailbox.Take
}

func (r *reader) fetch(f *folder, m *mail) mailbox.Mail {
	r.w.log(r.name, "  fetches %s from %s", m.label, f.name)
	return mailbox.Mail{Place: f.place(m), Loose: f == r.server.inbox || f == r.server.junk, Raw: m.raw}
}

func (r *reader) Refetch(_ context.Context, places []string) ([]mailbox.Mail, error) {
	if err := r.reach(); err != nil {
		return nil, err
	}
	var mails []mailbox.Mail
	for _, place := range places {
		if f, m := r.server.find(place); m != nil {
			mails = append(mails, r.fetch(f, m))
		}
	}
	return mails, nil
}

func (r *reader) File(_ context.Context, places []string) error {
	if err := r.reach(); err != nil || !r.server.canMove {
		return err
	}
	for _, place := range places {
		f, m := r.server.find(place)
		if m == nil || f == r.server.ours {
			continue
		}
		if m.personal || f == r.server.archive {
			r.w.breaks(OwnMail, "%s has moved %s out of %s", r.name, m.label, f.name)
		}
		f.mails = slices.DeleteFunc(f.mails, func(other *mail) bool { return other == m })
		r.server.ours.add(m)
		r.own[m] = true
	}
	return r.answer()
}

func (r *reader) Append(_ context.Context, raw []byte) error {
	if err := r.reach(); err != nil {
		return err
	}
	m := &mail{label: fmt.Sprint("mail ", r.w.next()), raw: raw}
	r.w.log(r.name, "  files its own work as %s", m.label)
	r.server.ours.add(m)
	r.own[m] = true
	r.server.arrived++
	return r.answer()
}

func (r *reader) Wait(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}

func (*reader) Close() error { return nil }
