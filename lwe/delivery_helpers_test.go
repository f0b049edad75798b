package lwe_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/outbox"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const memoPath = `
name: Memo
roles: {author: starter, reader: {}}
activities:
  write: {by: author, edit: [files], next: read}
  read: {by: reader, outcomes: {fine: end, back: write}}
`

// recordMemo has someone write a memo to an address, with content as its file if there is any. Nothing is sent yet.
func recordMemo(o *office.Office, author *office.Person, reader, content string) (thread string) {
	o.T.Helper()
	started, err := author.Engine.New(o.Path(memoPath), "", lwe.Input{Roles: map[string][]string{"reader": {reader}}})
	o.Must(err)
	if content != "" {
		author.Writes("write", "memo.bin", content)
	}
	author.Records("write", lwe.Input{})
	return started.ID
}

// sendMemo is recordMemo and a sync.
func sendMemo(o *office.Office, author *office.Person, reader, content string) (thread string) {
	o.T.Helper()
	thread = recordMemo(o, author, reader, content)
	author.Sync()
	return thread
}

// seededBytes returns bytes that do not compress, the same for the same seed.
func seededBytes(seed string, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8(sha256.Sum256([]byte(seed))).Read(data)
	return string(data)
}

func readsMemo(t *testing.T, reader *office.Person, want string) {
	t.Helper()
	if got := reader.Reads("read", "memo.bin"); got != want {
		t.Fatalf("the memo has %d bytes that are not the %d written", len(got), len(want))
	}
}

func textHas(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Fatalf("%q lacks %q", text, want)
		}
	}
}

// deliveryIs checks the state of someone's mail to an address, and returns the note on it.
func deliveryIs(t *testing.T, from *office.Person, thread, to string, want lwe.DeliveryState) (note string) {
	t.Helper()
	deliveries := from.Status(thread).Deliveries
	i := slices.IndexFunc(deliveries, func(d lwe.Delivery) bool { return d.To == to })
	if i < 0 || deliveries[i].State != want {
		t.Fatalf("mail to %s should be %s: %+v", to, want, deliveries)
	}
	return deliveries[i].Note
}

func hasNoNotice(t *testing.T, p *office.Person) {
	t.Helper()
	if notices, err := p.Engine.Notices(); err != nil || len(notices) > 0 {
		t.Fatalf("%s has the notices %+v (%v)", p.Address, notices, err)
	}
}

// openAgain opens someone's home once more, as another process would.
func openAgain(o *office.Office, p *office.Person, options ...lwe.Option) *lwe.Engine {
	o.T.Helper()
	engine, err := lwe.Open(p.Engine.Home(), append([]lwe.Option{lwe.WithClock(o.Now), lwe.WithoutKeyring()},
		options...)...)
	o.Must(err)
	return engine
}

// rewire restarts someone's engine with a change to its surroundings.
func rewire(o *office.Office, p *office.Person, change func(*client.Config)) {
	o.T.Helper()
	o.Must(p.Engine.Close())
	p.Engine = openAgain(o, p, change)
}

// submit is outbox.Sender's Send.
type submit func(ctx context.Context, from, to string, raw []byte) error

type meddlingSender struct {
	outbox.Sender
	send submit
}

func (s meddlingSender) Send(ctx context.Context, from, to string, raw []byte) error {
	return s.send(ctx, from, to, raw)
}

// meddle has each of someone's mails go through answer, which plays the server, and passes the mail on for a nil.
// Whatever server the account names, the office's is dialled, and the engine's sleep shifts the clock.
func meddle(o *office.Office, p *office.Person, answer func(to string, raw []byte) error) {
	o.T.Helper()
	rewire(o, p, func(c *client.Config) {
		c.Network.Sleep = func(_ context.Context, d time.Duration) error { o.Shift(d); return nil }
		c.Network.Sender = func(
			ctx context.Context, a account.Account, secret account.Credential,
		) (outbox.Sender, error) {
			sender, err := outbox.Dial(ctx, o.Server.Account(a.Address), secret)
			return meddlingSender{sender, func(ctx context.Context, from, to string, raw []byte) error {
				if err := answer(to, raw); err != nil {
					return err
				}
				return sender.Send(ctx, from, to, raw)
			}}, err
		}
	})
}

// rationed gives someone whose mail is meddled with a provider that takes 10 mails a minute and 200 a day.
func rationed(o *office.Office, p *office.Person) {
	o.T.Helper()
	a := o.Account(p.Address)
	a.Send = "smtp://smtp.provider.invalid"
	_, err := p.Engine.Login(o.T.Context(), lwe.Login{Account: a, Secret: localmail.Password})
	o.Must(err)
}

func crlf(text string) []byte { return []byte(strings.ReplaceAll(text, "\n", "\r\n")) }

func headerOfMail(raw []byte) []byte {
	header, _, _ := bytes.Cut(raw, []byte("\r\n\r\n"))
	return append(slices.Clone(header), "\r\n"...)
}

func withoutHeaders(raw []byte, names string) []byte {
	return regexp.MustCompile(`(?m)^(`+names+`):.*\r\n([ \t].*\r\n)*`).ReplaceAll(raw, nil)
}

// reportOn returns a mail server's report (RFC 3464) that quotes a mail's header.
func reportOn(raw []byte, recipient, action, status string) []byte {
	return slices.Concat(crlf(fmt.Sprintf(`Return-Path: <>
From: MAILER-DAEMON@example.org
Subject: Delivery Status Notification
Content-Type: multipart/report; report-type=delivery-status; boundary=r

--r
Content-Type: message/delivery-status

Reporting-MTA: dns; example.org

Final-Recipient: rfc822; %s
Action: %s
Status: %s
Diagnostic-Code: smtp; %[3]s as the server put it

--r
Content-Type: text/rfc822-headers

`, recipient, action, status)), headerOfMail(raw), crlf("\n--r--\n"))
}

// wrappedIn returns a new mail that has raw attached.
func wrappedIn(raw []byte, from, subject string) []byte {
	return slices.Concat(crlf("From: "+from+"\nTo: bob@example.org\nSubject: "+subject+`
Content-Type: multipart/mixed; boundary=outer

--outer
Content-Type: text/plain

See the attached mail.
--outer
Content-Type: message/rfc822

`), raw, crlf("\n--outer--\n"))
}
