package dial

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/localmail"
)

func failsWith(t *testing.T, err error, kind Kind, words string) {
	t.Helper()
	if e, ok := errors.AsType[*Error](err); !ok || e.Kind != kind || !strings.Contains(e.Error(), words) {
		t.Errorf("got %v, want kind %d with %q", err, kind, words)
	}
}

func TestMistakesInTheSettingsAreExplained(t *testing.T) {
	server, err := localmail.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	plain, secure := server.Account("ann@example.org"), server.TLSAccount("ann@example.org")
	try := func(scheme string, at account.Server, ca string) error {
		at.Scheme = scheme
		c, err := Open(t.Context(), Target{Account: account.Account{CA: ca}, Server: at, Silence: 4 * time.Second})
		if err == nil {
			c.Close()
		}
		return err
	}
	if err := try("imaps", secure.Receive, secure.CA); err != nil {
		t.Fatal(err)
	}
	failsWith(t, try("imaps", secure.Receive, ""), Certificate, "--ca")
	failsWith(t, try("imaps", secure.Receive, "a letter"), Certificate, "PEM")
	failsWith(t, try("imaps", plain.Receive, plain.CA), Protocol, "use imap:// instead of imaps://")
	failsWith(t, try("smtp", secure.Send, secure.CA), Protocol, "use smtps:// instead of smtp://")
	server.Offline()
	failsWith(t, try("imap", plain.Receive, ""), Offline, "refused the connection")
}

// piped returns a connection that takes itself for one to a distant server, and the server's end of it.
func piped(a account.Account) (*Conn, net.Conn) {
	near, far := net.Pipe()
	c := &Conn{wire: newWire(near), target: Target{Account: a, Silence: defaultSilence,
		Server:     account.Server{Scheme: "imap", Host: "mail.example.org", Port: 143},
		Credential: func(context.Context) (string, error) { return "s3cret", nil }}}
	c.use(c.wire)
	return c, far
}

func TestAnUnknownHostIsExplained(t *testing.T) {
	err := unreachable(account.Server{Host: "imap.exmaple.org", Port: 993}, &net.DNSError{IsNotFound: true})
	failsWith(t, err, Offline, "imap.exmaple.org:993 was not found; check the spelling")
}

func TestNoPasswordLeavesTheComputerUnencrypted(t *testing.T) {
	c, _ := piped(account.Account{})
	failsWith(t, c.StartTLS(false, nil), Insecure, "password was not sent")
	_, err := c.Login(t.Context(), []string{"PLAIN"})
	failsWith(t, err, Insecure, "imaps://")
}

func TestASlowTransferGoesOnAndASilentOneFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size, piece = 25 << 20, 64 << 10
		c, far := piped(account.Account{})
		go func() {
			buffer := make([]byte, piece)
			for _, move := range []func([]byte) (int, error){far.Write, far.Read} {
				for moved := 0; moved < size; {
					<-time.After(50 * time.Second)
					n, err := move(buffer)
					if moved += n; err != nil {
						return
					}
				}
			}
		}()
		mail := make([]byte, size)
		read := func() error { _, err := io.ReadFull(c, mail); return err }
		write := func() error { _, err := c.Write(mail); return err }
		if err := errors.Join(c.Do(t.Context(), read), c.Do(t.Context(), write)); err != nil {
			t.Fatal(err)
		}
		failsWith(t, c.Do(t.Context(), read), Offline, "stopped answering")
	})
}

func TestAnEndedContextBreaksOffAnExchange(t *testing.T) {
	c, _ := piped(account.Account{})
	ctx, cancel := context.WithCancel(t.Context())
	err := c.Do(ctx, func() error {
		cancel()
		_, err := c.ReadLine()
		return err
	})
	if !errors.Is(err, context.Canceled) || !c.Lost() {
		t.Errorf("got %v", err)
	}
}

func TestEachMechanismSaysItsLines(t *testing.T) {
	for offered, want := range map[string]string{
		"CRAM-MD5 login PLAIN": "PLAIN|\x00ann@example.org\x00s3cret",
		"login":                "LOGIN||ann@example.org|s3cret",
		"OAUTHBEARER XOAUTH2":  "XOAUTH2|user=ann@example.org\x01auth=Bearer s3cret\x01\x01|",
		"PLAIN OAUTHBEARER":    "OAUTHBEARER|n,a=ann@example.org,\x01auth=Bearer s3cret\x01\x01|\x01",
	} {
		a := account.Account{Address: "ann@example.org"}
		if strings.Contains(offered, "OAUTH") {
			a.OAuth = &account.OAuth{}
		}
		c, _ := piped(a)
		c.secure = true
		login, err := c.Login(t.Context(), strings.Fields(offered))
		if err != nil {
			t.Fatal(err)
		}
		got, line, err := login.SASL.Start()
		for ; err == nil; line, err = login.SASL.Next(nil) {
			got += "|" + string(line)
		}
		if got != want {
			t.Errorf("offered %s, it said %q", offered, got)
		}
		failsWith(t, c.Denied("bad s3cret or czNjcmV0\r\n\x1b"), SignIn, "(bad *** or ***)")
	}
}

func TestATokenIsNeverSentAsAPassword(t *testing.T) {
	c, _ := piped(account.Account{OAuth: &account.OAuth{}})
	c.secure = true
	_, err := c.Login(t.Context(), []string{"PLAIN"})
	failsWith(t, err, SignIn, "does not offer OAuth2")
}

func TestProvidersReasonsForRefusingASignIn(t *testing.T) {
	c, _ := piped(account.Account{})
	for said, remedy := range map[string]string{
		"NO [AUTHENTICATIONFAILED] Invalid credentials (Failure)":                   "check the name and the password",
		"534 5.7.9 Application-specific password required.":                         "needs an app password",
		"535 5.7.139 Authentication unsuccessful, the request did not meet a rule":  "Authenticated SMTP",
		"535 5.7.139 Authentication unsuccessful, basic authentication is disabled": "no longer takes passwords",
		"NO [ALERT] Your account is not enabled for IMAP use.":                      "switch on IMAP",
		"NO [ALERT] Please log in via your web browser":                             "once in a web browser",
	} {
		failsWith(t, c.Denied(said), SignIn, remedy)
	}
	failsWith(t, c.Denied("NO [ALERT] Too many simultaneous connections."), Offline, "in a few minutes")
	failsWith(t, c.Refused(errors.New("BAD User is authenticated but not connected")), SignIn, "switch on IMAP")
}
