//go:build realmail

package mailbox

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/outbox"
	"example.org/lwe/internal/realmail"
)

func TestDovecot(t *testing.T) {
	s := realmail.Start(t)
	for receive, send := range map[string]string{"imap": "smtp", "imaps": "smtps", "pop3": "smtp", "pop3s": "smtps"} {
		t.Run(receive, func(t *testing.T) {
			stories := [][]story{everywhere, withProgram}
			if strings.HasPrefix(receive, "imap") {
				stories = append(stories, overIMAP)
			}
			tell(t, func(t *testing.T, address string) *person {
				a := s.Account(address)
				a.Receive, a.Send = s.Server(receive), s.Server(send)
				return newPerson(t, a, s.Server("imap"))
			}, stories...)
		})
	}
}

func TestXOAUTH2OnDovecotAndPostfix(t *testing.T) {
	padding := strings.Repeat("t", 1500) // Microsoft's tokens are too long for a command's line.
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, active := strings.CutSuffix(r.FormValue("token"), padding)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"active": %v, "username": "%s@example.org"}`, active, name)
	}))
	defer issuer.Close()
	s := realmail.Start(t, realmail.OAuth(issuer.URL+"/introspect"))
	for _, scheme := range []string{"imap", "pop3"} {
		t.Run(scheme, func(t *testing.T) {
			a := s.Account(scheme + "@example.org")
			a.Receive, a.OAuth = s.Server(scheme), &account.OAuth{}
			p := newPerson(t, a, account.Server{})
			p.target.Credential = secret(scheme + padding)
			p.same(subjects(p.posts(letter("by token"))), []string{"by token"})

			_, err := Dial(t.Context(), a, secret(realmail.Password))
			failsWith(t, err, dial.SignIn, "sign in again")
			_, err = outbox.Dial(t.Context(), a, secret("expired"))
			failsWith(t, err, dial.SignIn, "sign in again")
		})
	}
}

func TestMailpit(t *testing.T) {
	tell(t, func(t *testing.T, address string) *person {
		return newPerson(t, realmail.Mailpit(t).Account(address), account.Server{})
	}, everywhere)
}

func TestMailpitIsOneMailboxOfTheNewestHundredAndNothingIsDeleted(t *testing.T) {
	pit := realmail.Mailpit(t)
	ann := newPerson(t, pit.Account("ann@example.org"), account.Server{})
	bob := newPerson(t, pit.Account("bob@example.org"), account.Server{})
	ann.posts(letter("first"))
	bob.fetches("first")
	for i := range 105 {
		ann.same(subjects(ann.posts(letter(fmt.Sprint(i)))), []string{fmt.Sprint(i)})
	}
	if len(ann.marks) != 100 {
		t.Errorf("%d marks are kept for 100 listed mails", len(ann.marks))
	}
	if err := ann.lwe().Append(t.Context(), letter("step")); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("Append over POP3 gave %v", err)
	}
}
