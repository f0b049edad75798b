package outbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/localmail"
)

const (
	ann    = "ann@example.org"
	bob    = "bob@example.org"
	letter = "Subject: hello\r\n\r\nHello.\r\n"
	hangUp = "hang up"
	silent = "say nothing"
)

func password(context.Context) (string, error) { return localmail.Password, nil }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T, a account.Account) Sender {
	t.Helper()
	s, err := Dial(t.Context(), a, password)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func local(t *testing.T) *localmail.Server {
	t.Helper()
	s, err := localmail.Start()
	must(t, err)
	t.Cleanup(s.Close)
	return s
}

func refusedAs(t *testing.T, err error, verdict Verdict, words string) {
	t.Helper()
	if r, ok := errors.AsType[*Refusal](err); !ok || r.Verdict != verdict || !strings.Contains(r.Error(), words) {
		t.Errorf("got %v, want verdict %d with %q", err, verdict, words)
	}
}

func failsWith(t *testing.T, err error, kind dial.Kind, words string) {
	t.Helper()
	if e, ok := errors.AsType[*dial.Error](err); !ok || e.Kind != kind || !strings.Contains(e.Error(), words) {
		t.Errorf("got %v, want kind %d with %q", err, kind, words)
	}
}

// scripted is an SMTP server that agrees to everything, except where replies has the command's first word.
type scripted struct {
	replies map[string]string
	mu      sync.Mutex
	lines   []string
}

func (s *scripted) start(t *testing.T) account.Account {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go s.serve(conn)
		}
	}()
	server := account.Server{Scheme: "smtp", Host: "127.0.0.1", Port: l.Addr().(*net.TCPAddr).Port}
	return account.Account{Address: ann, Send: server}
}

func (s *scripted) serve(conn net.Conn) {
	defer conn.Close()
	text := textproto.NewConn(conn)
	fmt.Fprint(conn, "220 ready\r\n")
	for line, err := text.ReadLine(); err == nil; line, err = text.ReadLine() {
		s.mu.Lock()
		s.lines = append(s.lines, line)
		s.mu.Unlock()
		verb, _, _ := strings.Cut(line, " ")
		if verb == "DATA" {
			fmt.Fprint(conn, "354 go on\r\n")
			if _, err := text.ReadDotBytes(); err != nil {
				return
			}
		}
		switch reply, special := s.replies[verb]; {
		case !special:
			fmt.Fprint(conn, "250 fine\r\n")
		case reply == hangUp:
			return
		case reply != silent:
			fmt.Fprint(conn, reply+"\r\n")
		}
	}
}

func (s *scripted) heard() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.lines, "\n")
}

// refusalsLeaveTheConnectionUsable runs on the embedded server and on Postfix.
func refusalsLeaveTheConnectionUsable(t *testing.T, a account.Account) {
	s := connect(t, a)
	refusedAs(t, s.Send(t.Context(), ann, "nobody@example.org", []byte(letter)), Never, "550 5.1.1")
	refusedAs(t, s.Send(t.Context(), ann, "tempfail@example.org", []byte(letter)), Later, "tried again")
	if s.MaxSize() != 25<<20 {
		t.Errorf("the size limit is %d", s.MaxSize())
	}
	refusedAs(t, s.Send(t.Context(), ann, bob, make([]byte, 25<<20+1)), TooLarge, "smaller pieces")
	must(t, s.Send(t.Context(), ann, bob, []byte(letter)))
	must(t, s.Send(t.Context(), ann, "jörg@example.org", []byte(letter)))
}

func TestEmbedded(t *testing.T) {
	server := local(t)
	refusalsLeaveTheConnectionUsable(t, server.Account(ann))
	refusalsLeaveTheConnectionUsable(t, server.TLSAccount(ann))
	if server.Sent() != 4 || len(server.Take(bob)) != 2 {
		t.Errorf("%d mails were sent", server.Sent())
	}
}

func TestALostFinal250IsNoRefusalAndTheSameBytesGoAgain(t *testing.T) {
	server := local(t)
	server.LoseFinal250(1)
	failsWith(t, connect(t, server.Account(ann)).Send(t.Context(), ann, bob, []byte(letter)), dial.Offline, "dropped")
	must(t, connect(t, server.Account(ann)).Send(t.Context(), ann, bob, []byte(letter)))
	if mails := server.Take(bob); len(mails) != 2 || string(mails[0]) != string(mails[1]) {
		t.Errorf("bob has %q", mails)
	}
}

func TestAFailedQuitAfter250IsASuccess(t *testing.T) {
	s := connect(t, (&scripted{replies: map[string]string{"QUIT": hangUp}}).start(t))
	must(t, s.Send(t.Context(), ann, bob, []byte(letter)))
	must(t, s.Close())
}

func TestAQuota5xxPausesTheQueue(t *testing.T) {
	server := local(t)
	server.SetQuota(1)
	s := connect(t, server.Account(ann))
	must(t, s.Send(t.Context(), ann, bob, []byte(letter)))
	refusedAs(t, s.Send(t.Context(), ann, bob, []byte(letter)), Quota, "550 5.4.5")
	server.SetQuota(-1)
	must(t, s.Send(t.Context(), ann, bob, []byte(letter)))
}

func TestAfter421TheNextMailConnectsAgain(t *testing.T) {
	server := &scripted{replies: map[string]string{"MAIL": "421 4.4.2 Message submission rate has exceeded the limit"}}
	s := connect(t, server.start(t))
	for range 2 {
		refusedAs(t, s.Send(t.Context(), ann, bob, []byte(letter)), Quota, "421")
	}
	if heard := server.heard(); !strings.Contains(heard, "<"+ann+">\nEHLO") {
		t.Errorf("the server heard:\n%s", heard)
	}
}

func TestBareLineFeedsNeverReachTheServer(t *testing.T) {
	server := local(t)
	must(t, connect(t, server.Account(ann)).Send(t.Context(), ann, bob, []byte("Subject: x\n\n.\nend")))
	if got := string(server.Take(bob)[0]); !strings.HasSuffix(got, "Subject: x\r\n\r\n.\r\nend\r\n") {
		t.Errorf("bob has %q", got)
	}
}

func TestNoHostNameAndNoPasswordGoToAServerWithoutAuth(t *testing.T) {
	server := &scripted{}
	must(t, connect(t, server.start(t)).Send(t.Context(), ann, bob, []byte(letter)))
	name, err := os.Hostname()
	must(t, err)
	heard := server.heard()
	if !strings.HasPrefix(heard, "EHLO [127.0.0.1]\n") || strings.Contains(heard, "EHLO "+name) ||
		strings.Contains(heard, "AUTH") {
		t.Errorf("the server heard:\n%s", heard)
	}
}

func TestAddressesInOtherScripts(t *testing.T) {
	old, modern := &scripted{}, &scripted{replies: map[string]string{"EHLO": "250-hello\r\n250 SMTPUTF8"}}
	s := connect(t, old.start(t))
	must(t, s.Send(t.Context(), ann, "bob@müller.example", []byte(letter)))
	refusedAs(t, s.Send(t.Context(), ann, "jörg@example.org", []byte(letter)), Never, "plain letters")
	refusedAs(t, s.Send(t.Context(), ann, bob+">\r\nRCPT TO:<cy@example.org", []byte(letter)), Never, "correct the")
	must(t, connect(t, modern.start(t)).Send(t.Context(), ann, "jörg@example.org", []byte(letter)))
	if heard := old.heard(); strings.Count(heard, "RCPT") != 1 || !strings.Contains(heard, "@xn--mller-kva.example>") {
		t.Errorf("the old server heard:\n%s", heard)
	}
	if heard := modern.heard(); !strings.Contains(heard, " SMTPUTF8\nRCPT TO:<jörg@") {
		t.Errorf("the modern server heard:\n%s", heard)
	}
}

func TestMicrosoftWithSMTPAuthSwitchedOff(t *testing.T) {
	server := &scripted{replies: map[string]string{"EHLO": "250-hello\r\n250 AUTH LOGIN XOAUTH2",
		"AUTH": "535 5.7.139 Authentication unsuccessful, SmtpClientAuthentication is disabled for the Tenant."}}
	_, err := Dial(t.Context(), server.start(t), password)
	failsWith(t, err, dial.SignIn, `"Authenticated SMTP"`)
}

func TestADemandToSignInIsNotTheMailsFault(t *testing.T) {
	s := connect(t, (&scripted{replies: map[string]string{"MAIL": "530 5.7.0 Authentication required"}}).start(t))
	failsWith(t, s.Send(t.Context(), ann, bob, []byte(letter)), dial.SignIn, "530")
}

func TestASilentServerFailsTheSend(t *testing.T) {
	a := (&scripted{replies: map[string]string{"RCPT": silent}}).start(t)
	s, err := open(t.Context(), dial.Target{Account: a, Server: a.Send, Silence: time.Second})
	must(t, err)
	defer s.Close()
	failsWith(t, s.Send(t.Context(), ann, bob, []byte(letter)), dial.Offline, "stopped answering")
}

func FuzzAddressesStayInsideTheirBrackets(f *testing.F) {
	f.Add(`"ann smith"@müller.example`)
	f.Fuzz(func(t *testing.T, address string) {
		if path, ok := smtpPath(address); ok && (strings.ContainsAny(path, "<>\r\n") || !strings.Contains(path, "@")) {
			t.Errorf("%q became %q", address, path)
		}
	})
}
