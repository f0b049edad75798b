package mailbox

import (
	"bytes"
	"fmt"
	"net"
	"net/textproto"
	"strings"
	"sync"
	"testing"

	"example.org/lwe/internal/account"
)

// oldPOP is a POP3 server of the simplest kind, without CAPA. A mail's subject is its UIDL.
type oldPOP struct {
	mu    sync.Mutex
	mails []string
	heard []string
	// top is "", "absent" or "short". Asking for the mail called fatal ends the connection.
	top, fatal string
}

func (s *oldPOP) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *oldPOP) serve(conn net.Conn) {
	text := textproto.NewConn(conn)
	var mails []string
	s.set(func() { mails = s.mails })
	fmt.Fprint(conn, "+OK ready\r\n")
	for line, err := text.ReadLine(); err == nil; line, err = text.ReadLine() {
		var reply string
		s.set(func() { reply = s.reply(line, mails) })
		if reply == hangUp {
			return
		}
		fmt.Fprint(conn, reply)
	}
}

func (s *oldPOP) reply(line string, mails []string) string {
	var verb string
	var n, lines int
	_, _ = fmt.Sscan(line, &verb, &n, &lines) // Most commands have fewer words.
	s.heard = append(s.heard, verb)
	var body []byte
	switch {
	case verb == "USER", verb == "PASS", verb == "QUIT":
		return "+OK\r\n"
	case verb == "UIDL":
		for i, subject := range mails {
			body = fmt.Appendf(body, "%d %s\r\n", i+1, subject)
		}
	case verb == "LIST":
		for i, subject := range mails {
			body = fmt.Appendf(body, "%d %d\r\n", i+1, len(letter(subject)))
		}
	case verb == "RETR", verb == "TOP" && s.top != "absent":
		if mails[n-1] == s.fatal {
			return hangUp
		}
		if body = letter(mails[n-1]); verb == "TOP" && (lines == 0 || s.top == "short") {
			body = letterOf(mails[n-1], "")
		}
	default:
		return "-ERR unknown command\r\n"
	}
	return "+OK\r\n" + strings.ReplaceAll(string(body), "\n.", "\n..") + ".\r\n"
}

func popPerson(t *testing.T, s *oldPOP) *person {
	server := account.Server{Scheme: "pop3", Host: "127.0.0.1", Port: listen(t, s.serve)}
	return newPerson(t, account.Account{Address: ann, Receive: server}, account.Server{})
}

func TestPOP3GoesByUIDLAndNeverDeletes(t *testing.T) {
	for _, top := range []string{"", "absent", "short"} {
		s := &oldPOP{mails: []string{"one", "private", "two"}, top: top}
		p := popPerson(t, s)
		mails := p.fetches("one", "two")
		if !bytes.Equal(mails[1].Raw, letter("two")) {
			t.Errorf("with TOP %q, got %q", top, mails[1].Raw)
		}
		p.must(p.lwe().File(t.Context(), placesOf(mails)))
		s.set(func() { s.mails = []string{"two", "three"} })
		p.wakes()
		p.fetches("three")
		p.marks[Everything] = "yes"
		p.fetches("two", "three")
		s.set(func() {
			heard := strings.Join(s.heard, " ")
			if len(p.marks) != 2 || strings.Contains(heard, "DELE") || top == "" && strings.Contains(heard, "RETR") {
				t.Errorf("the marks are %v after %s", p.marks, heard)
			}
		})
	}
}

func TestPOP3GetsPastAMailThatEndsTheConnection(t *testing.T) {
	s := &oldPOP{mails: []string{"one", "two", "three"}, fatal: "two"}
	p := popPerson(t, s)
	p.fetches("one", "failed", "three")
	s.set(func() { s.fatal = "" })
	p.fetches("two")
	p.fetches()
}
