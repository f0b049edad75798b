package localmail

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"
)

const letter = "Subject: hello\r\n\r\nHello.\r\n"

func start(t *testing.T, options ...Option) *Server {
	t.Helper()
	s, err := Start(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func send(s *Server, to, text string) error {
	c, err := smtp.Dial(s.Account("ann@example.org").Send.Addr())
	if err != nil {
		return err
	}
	defer c.Close()
	return c.SendMail("ann@example.org", []string{to}, strings.NewReader(text))
}

func TestMailOutlastsBeingOfflineAndTakeEmptiesTheInbox(t *testing.T) {
	s := start(t)
	before := s.Account("ann@example.org").Send
	s.Deliver("Bob@Anywhere.example", "", []byte(letter))
	s.Offline()
	if send(s, "bob@anywhere.example", letter) == nil || len(s.Mails("bob@anywhere.example", "INBOX")) != 1 {
		t.Error("offline, sending must fail and the mail must stay")
	}
	if err := s.Online(); err != nil || s.Account("ann@example.org").Send != before {
		t.Fatalf("not back on the same port: %v", err)
	}
	if err := send(s, "bob@anywhere.example", letter); err != nil {
		t.Fatal(err)
	}
	first, second := s.Take("bob@anywhere.example"), s.Take("bob@anywhere.example")
	if len(first) != 2 || second != nil {
		t.Errorf("took %q, then %q", first, second)
	}
}

func TestTheSizeLimitHolds(t *testing.T) {
	s := start(t, SizeLimit(100))
	if send(s, "bob@example.org", strings.Repeat(letter, 10)) == nil || s.Sent() != 0 {
		t.Error("a mail over the limit was taken")
	}
}

func TestABounceIsADeliveryReport(t *testing.T) {
	s := start(t)
	if err := send(s, "bounce1@example.org", letter); err != nil {
		t.Fatal(err)
	}
	report, err := mail.ReadMessage(bytes.NewReader(s.Take("ann@example.org")[0]))
	if err != nil {
		t.Fatal(err)
	}
	kind, params, err := mime.ParseMediaType(report.Header.Get("Content-Type"))
	if err != nil || kind != "multipart/report" {
		t.Fatalf("it is %s: %v", kind, err)
	}
	var texts []string
	parts := multipart.NewReader(report.Body, params["boundary"])
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		text, _ := io.ReadAll(part)
		texts = append(texts, string(text))
	}
	if slices.Index(texts, letter) != 2 || !strings.Contains(texts[1], "bounce1@example.org\r\nAction: failed") {
		t.Errorf("its parts are %q", texts)
	}
}
