package mailbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/localmail"
)

// person has a mailbox that LWE reads, and a mail program of their own to change and inspect it with.
type person struct {
	*testing.T
	target  dial.Target
	timing  timing
	now     time.Time
	program *imapclient.Client
	box     Mailbox
	marks   Marks
	batches []Batch
}

func secret(text string) account.Credential {
	return func(context.Context) (string, error) { return text, nil }
}

// newPerson gives LWE the account, and the mail program the plain IMAP server, if there is one.
func newPerson(t *testing.T, a account.Account, plain account.Server) *person {
	t.Helper()
	p := &person{T: t, now: time.Now(), marks: Marks{},
		target: dial.Target{Account: a, Server: a.Receive, Credential: secret(localmail.Password)}}
	p.timing = timing{now: func() time.Time { return p.now }, cycle: time.Hour, poll: 5 * time.Millisecond}
	t.Cleanup(p.hangUp)
	if plain.Port != 0 {
		var err error
		p.program, err = imapclient.DialInsecure(plain.Addr(), nil)
		p.must(err)
		t.Cleanup(func() { p.program.Close() })
		p.must(p.program.Login(a.Address, localmail.Password).Wait())
	}
	return p
}

func startLocal(t *testing.T, options ...localmail.Option) *localmail.Server {
	t.Helper()
	s, err := localmail.Start(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func (p *person) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *person) lwe() Mailbox {
	p.Helper()
	if p.box == nil {
		var err error
		p.box, err = open(p.Context(), p.target, p.timing)
		p.must(err)
	}
	return p.box
}

func (p *person) hangUp() {
	if p.box != nil {
		p.box.Close()
		p.box = nil
	}
}

func letter(subject string) []byte { return letterOf(subject, "Hello.\r\n.a line with a dot\r\n") }

func letterOf(subject, body string) []byte {
	return []byte("From: bob@example.org\r\nTo: ann@example.org\r\nSubject: " + subject + "\r\n\r\n" + body)
}

func filler(size int) string { return strings.Repeat(strings.Repeat("x", 62)+"\r\n", size/64) }

func subjectOf(raw []byte) string {
	m, err := mail.ReadMessage(bytes.NewReader(raw))
	if err != nil {
		return "unreadable"
	}
	return m.Header.Get("Subject")
}

// bySubject skips "private" mail, takes "maybe" mail if it starts with a package, and takes all else.
func bySubject(head []byte, peeked bool) Interest {
	switch subject := subjectOf(head); {
	case strings.HasPrefix(subject, "private"), peeked && !bytes.Contains(head, []byte("PACKAGE")):
		return Skip
	case strings.HasPrefix(subject, "maybe") && !peeked:
		return Peek
	}
	return Take
}

func (p *person) save(b Batch) error {
	p.batches = append(p.batches, b)
	for key, value := range b.Marks {
		if p.marks[key] = value; value == "" {
			delete(p.marks, key)
		}
	}
	return nil
}

func (p *person) tryFetch() ([]Mail, error) {
	p.Helper()
	p.batches = nil
	err := p.lwe().Fetch(p.Context(), p.marks, bySubject, p.save)
	var mails []Mail
	for _, b := range p.batches {
		mails = append(mails, b.Mails...)
	}
	return mails, err
}

// fetches checks the subjects of what is new; "failed" stands for a mail with Err.
func (p *person) fetches(want ...string) []Mail {
	p.Helper()
	mails, err := p.tryFetch()
	p.must(err)
	p.same(subjects(mails), want)
	return mails
}

func (p *person) same(got, want []string) {
	p.Helper()
	if !slices.Equal(got, want) {
		p.Fatalf("got %q, want %q", got, want)
	}
}

func subjects(mails []Mail) []string {
	var all []string
	for _, m := range mails {
		if m.Err != nil {
			all = append(all, "failed")
		} else {
			all = append(all, subjectOf(m.Raw))
		}
	}
	return all
}

func placesOf(mails []Mail) []string {
	var places []string
	for _, m := range mails {
		places = append(places, m.Place)
	}
	return places
}

func (p *person) gets(folder string, subjects ...string) {
	p.Helper()
	for _, subject := range subjects {
		p.stores(folder, letter(subject), imap.AppendOptions{})
	}
}

func (p *person) got(days int, folder, subject string) {
	p.Helper()
	p.stores(folder, letter(subject), imap.AppendOptions{Time: p.now.AddDate(0, 0, -days)})
}

func (p *person) stores(folder string, raw []byte, options imap.AppendOptions) {
	p.Helper()
	if _, err := p.program.Status(folder, &imap.StatusOptions{UIDNext: true}).Wait(); err != nil {
		p.must(p.program.Create(folder, nil).Wait())
	}
	command := p.program.Append(folder, int64(len(raw)), &options)
	_, err := command.Write(raw)
	p.must(errors.Join(err, command.Close()))
	_, err = command.Wait()
	p.must(err)
}

func (p *person) deletesFirst() {
	p.Helper()
	_, err := p.program.Select(inbox, nil).Wait()
	p.must(err)
	deleted := &imap.StoreFlags{Op: imap.StoreFlagsAdd, Silent: true, Flags: []imap.Flag{imap.FlagDeleted}}
	p.must(p.program.Store(imap.SeqSetNum(1), deleted, nil).Close())
	p.must(p.program.UnselectAndExpunge().Wait())
}

// sees checks a folder in the mail program: each mail's UID, subject and flags.
func (p *person) sees(folder string, want ...string) {
	p.Helper()
	_, err := p.program.Select(folder, &imap.SelectOptions{ReadOnly: true}).Wait()
	p.must(err)
	body := &imap.FetchItemBodySection{Peek: true}
	mails, err := p.program.Fetch(imap.UIDSet{{Start: 1}},
		&imap.FetchOptions{Flags: true, BodySection: []*imap.FetchItemBodySection{body}}).Collect()
	p.must(err)
	var got []string
	for _, m := range mails {
		line := fmt.Sprint(m.UID, " ", subjectOf(m.FindBodySection(body)))
		for _, flag := range m.Flags {
			if flag != `\Recent` {
				line += " " + strings.ToLower(string(flag))
			}
		}
		got = append(got, line)
	}
	p.must(p.program.Unselect().Wait())
	p.same(got, want)
}

// wakes checks that Wait returns, which with an hour's cycle only news can make it do.
func (p *person) wakes() {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.Context(), time.Minute)
	defer cancel()
	p.must(p.lwe().Wait(ctx))
}

// rests checks that Wait finds no news.
func (p *person) rests() {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.Context(), 150*time.Millisecond)
	defer cancel()
	if err := p.lwe().Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
		p.Fatalf("Wait returned %v with nothing new", err)
	}
}

func failsWith(t *testing.T, err error, kind dial.Kind, words string) {
	t.Helper()
	if e, ok := errors.AsType[*dial.Error](err); !ok || e.Kind != kind || !strings.Contains(e.Error(), words) {
		t.Fatalf("got %v, want kind %d with %q", err, kind, words)
	}
}
