package dial

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emersion/go-sasl"
)

// Login is a name with its password or token, ready for one sign-in.
type Login struct {
	User, Secret string
	// SASL is the best mechanism on offer. It is nil only for a password, which the protocol's own command may carry.
	SASL sasl.Client
}

// Login asks for the account's secret, and picks one of the SASL mechanisms that the server offers.
// An error of the account's Credential is passed on as it is.
func (c *Conn) Login(ctx context.Context, offered []string) (Login, error) {
	t := c.target
	if !c.secure && !t.Server.Loopback() {
		return Login{}, c.StartTLS(false, nil)
	}
	if t.Credential == nil {
		return Login{}, c.Fail(SignIn, "needs a password, and none is stored", "sign in again")
	}
	secret, err := t.Credential(ctx)
	if err != nil {
		return Login{}, err
	}
	l := Login{User: t.Account.Login(t.Server), Secret: secret}
	if secret == "" || strings.ContainsAny(l.User+secret, "\r\n\x00\x01") {
		return Login{}, c.Fail(SignIn, "was not sent the password, which is empty or holds a line break",
			"sign in again, and type the name and the password on one line each")
	}
	usable := []mechanism{plain(l), loginByPrompts(l)}
	if t.Account.OAuth != nil {
		usable = []mechanism{xoauth2(l), oauthBearer(l)}
	}
	c.conceal(secret, usable)
	for _, m := range usable {
		if slices.ContainsFunc(offered, func(name string) bool { return strings.EqualFold(name, m.name) }) {
			l.SASL = &m
			return l, nil
		}
	}
	if t.Account.OAuth != nil {
		return Login{}, c.Fail(SignIn, "does not offer OAuth2", "sign in with a password or an app password instead")
	}
	return l, nil
}

// conceal notes each form in which the secret may cross the wire, longest first.
func (c *Conn) conceal(secret string, mechanisms []mechanism) {
	encode := base64.StdEncoding.EncodeToString
	for _, m := range mechanisms {
		if m.first != nil {
			c.secrets = append(c.secrets, encode(m.first))
		}
	}
	c.secrets = append(c.secrets, encode([]byte(secret)), Escape(secret), secret)
}

// Escape puts a backslash before each quote and backslash, as a quoted string needs (RFC 9051, 4.3).
func Escape(text string) string { return strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) }

// mechanism is a SASL client that says its lines whatever the prompts are. go-sasl lacks XOAUTH2, insists on the
// wording of LOGIN's prompts, and breaks off OAUTHBEARER before the server has given its reason.
type mechanism struct {
	name    string
	first   []byte
	answers [][]byte
}

func (m *mechanism) Start() (string, []byte, error) { return m.name, m.first, nil }

func (m *mechanism) Next([]byte) ([]byte, error) {
	if len(m.answers) == 0 {
		return nil, errors.New("too many questions while signing in")
	}
	answer := m.answers[0]
	m.answers = m.answers[1:]
	return answer, nil
}

// plain is RFC 4616.
func plain(l Login) mechanism {
	return mechanism{name: "PLAIN", first: []byte("\x00" + l.User + "\x00" + l.Secret)}
}

func loginByPrompts(l Login) mechanism {
	return mechanism{name: "LOGIN", answers: [][]byte{[]byte(l.User), []byte(l.Secret)}}
}

// xoauth2 is Google's and Microsoft's. A refusal comes as a challenge, which wants an empty answer.
func xoauth2(l Login) mechanism {
	first := "user=" + l.User + "\x01auth=Bearer " + l.Secret + "\x01\x01"
	return mechanism{name: "XOAUTH2", first: []byte(first), answers: [][]byte{{}}}
}

// oauthBearer is RFC 7628.
func oauthBearer(l Login) mechanism {
	user := strings.NewReplacer("=", "=3D", ",", "=2C").Replace(l.User)
	first := "n,a=" + user + ",\x01auth=Bearer " + l.Secret + "\x01\x01"
	return mechanism{name: "OAUTHBEARER", first: []byte(first), answers: [][]byte{{1}}}
}

// Authenticate runs a SASL exchange in the form that IMAP and POP3 share (RFC 4959, RFC 5034), and returns the first
// line that is no challenge. With inline, the first response goes on the command's own line.
func (c *Conn) Authenticate(command string, m sasl.Client, inline bool, read func() (string, error)) (string, error) {
	name, first, err := m.Start()
	if err != nil {
		return "", err
	}
	say := command + " " + name
	if inline && first != nil {
		say, first = say+" "+base64.StdEncoding.EncodeToString(first), nil
	}
	for {
		if err := c.WriteLine(say); err != nil {
			return "", err
		}
		line, err := read()
		if err != nil || line != "+" && !strings.HasPrefix(line, "+ ") {
			return line, err
		}
		answer := first
		if answer == nil {
			if answer, err = m.Next(nil); err != nil {
				return "", err
			}
		}
		say, first = base64.StdEncoding.EncodeToString(answer), nil
	}
}

// What Gmail, Microsoft, Zoho, Yandex and NetEase say where the protocol is not enabled for the account, and what
// servers say where the trouble will pass (RFC 5530, RFC 3206).
var (
	switchedOff = []string{"not enabled for", "access is disabled", "yet to enable", "imap is disabled",
		"pop3 is disabled", "authenticated but not connected", "unsafe login"}
	passing = []string{"[unavailable]", "[inuse]", "[in-use]", "[limit]", "[sys/temp]", "[login-delay]", "too many",
		"temporar", "try again later", "exceeded command or bandwidth"}
)

// NoPasswords returns the *Error for a server that offers no way to sign in with a password.
func (c *Conn) NoPasswords() error {
	return c.Fail(SignIn, "does not take passwords", "sign in with OAuth2, or ask your IT department how to sign in")
}

// Denied returns the *Error for a sign-in that the server answered with said.
func (c *Conn) Denied(said string) error {
	t := c.target
	remedy := "check the name and the password; many providers want an app password, made in the account's " +
		"security settings, instead of the usual one"
	switch {
	case mentions(said, "smtpclientauthentication is disabled"),
		mentions(said, "5.7.139") && !mentions(said, "basic authentication", "credentials were incorrect"):
		remedy = "Microsoft 365 does not let this account send from mail programs: ask your IT department to " +
			`switch on "Authenticated SMTP" (SMTP AUTH) for the mailbox, and sign in with OAuth2`
	case mentions(said, "basic authentication", "basicauthblocked"):
		remedy = "this provider no longer takes passwords: sign in with OAuth2"
	case mentions(said, "application-specific password", "app password", "app-specific password"):
		remedy = "this account needs an app password: make one in its security settings, and sign in with that"
	case mentions(said, "web browser", "weblogin", "[webalert"):
		remedy = "sign in to the mailbox once in a web browser, confirm that it was you, and try again"
	case mentions(said, "invalid credentials or imap is disabled"):
		remedy += "; also " + c.switchOn()
	case mentions(said, switchedOff...):
		remedy = c.switchOn()
	case mentions(said, passing...):
		return c.Busy(said)
	case mentions(said, "[expired]"):
		remedy = "the password has expired: change it, and sign in again"
	case t.Account.OAuth != nil:
		remedy = "sign in again; if that does not help, " + c.switchOn()
	}
	return c.Fail(SignIn, fmt.Sprintf("did not let %s sign in (%s)", t.Account.Login(t.Server), c.Quote(said)), remedy)
}

func (c *Conn) switchOn() string {
	return "switch on " + c.protocol() + " in the mailbox's settings on the web, or ask your IT department to"
}
