package dial

import (
	"errors"
	"net"
	"os"
	"strings"
	"unicode"

	"example.org/lwe/internal/account"
)

// Kind says what sort of trouble an Error is.
type Kind int

// The kinds. Only Offline passes by itself.
const (
	// Offline means that the server cannot be reached, or cannot serve just now.
	Offline Kind = iota
	// Certificate means that the server could not prove who it is.
	Certificate
	// Insecure means that the connection could not be encrypted.
	Insecure
	// SignIn means that the server did not let the person in.
	SignIn
	// Protocol means that the server refused a command, or said something that makes no sense.
	Protocol
)

// Error is trouble with a mail server. It never holds a password or a token.
type Error struct {
	Kind Kind
	// Server is the host and port.
	Server string
	// Remedy tells the person what to do, in words.
	Remedy string
	// Err is the cause. Its text continues a sentence that starts with the server.
	Err error
}

func (e *Error) Error() string {
	text := "the mail server " + e.Server
	if e.Err != nil {
		text += " " + e.Err.Error()
	}
	return text + "; " + e.Remedy
}

func (e *Error) Unwrap() error { return e.Err }

// cause puts an error into a person's words, and keeps it for errors.Is.
type cause struct {
	words string
	err   error
}

func (c cause) Error() string { return c.words }
func (c cause) Unwrap() error { return c.err }

// Fail returns an *Error about this server; what continues the sentence "the mail server ...".
func (c *Conn) Fail(kind Kind, what, remedy string) error {
	return &Error{Kind: kind, Server: c.target.Server.Addr(), Remedy: remedy, Err: errors.New(what)}
}

// Refused returns the *Error for a command that the server turned down with answer, which it wraps.
func (c *Conn) Refused(answer error) error {
	said := c.Quote(answer.Error())
	e := &Error{Kind: Protocol, Server: c.target.Server.Addr(), Err: cause{"refused a request (" + said + ")", answer},
		Remedy: "try again later; if it goes on, show this message to your IT department"}
	switch {
	case mentions(said, "overquota", "over quota", "quota exceeded"):
		e.Remedy = "the mailbox is full or over a limit: delete some mail, or wait a day"
	case mentions(said, switchedOff...):
		e.Kind, e.Remedy = SignIn, c.switchOn()
	}
	return e
}

// Garbled returns the *Error for an answer that does not belong to the protocol.
func (c *Conn) Garbled(said string) error {
	return c.Fail(Protocol, "did not answer as "+c.protocol()+" servers do ("+c.Quote(said)+")",
		"check the server's name and port")
}

// Busy returns the *Error for a server that turns the connection away for now.
func (c *Conn) Busy(said string) error {
	return c.Fail(Offline, "cannot serve just now ("+c.Quote(said)+")", "try again in a few minutes")
}

// Quote makes a server's words fit to show: one short line, without any secret that the server echoed.
func (c *Conn) Quote(said string) string {
	for _, secret := range c.secrets {
		said = strings.ReplaceAll(said, secret, "***")
	}
	return tidy(said)
}

func (c *Conn) protocol() string {
	return strings.ToUpper(strings.TrimSuffix(c.target.Server.Scheme, "s"))
}

func tidy(text string) string {
	const longest = 400
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool {
		return r == ' ' || !unicode.IsPrint(r)
	})
	line := []rune(strings.Join(words, " "))
	if len(line) > longest {
		return string(line[:longest]) + "..."
	}
	return string(line)
}

func mentions(said string, phrases ...string) bool {
	said = strings.ToLower(said)
	for _, phrase := range phrases {
		if strings.Contains(said, phrase) {
			return true
		}
	}
	return false
}

func unreachable(s account.Server, err error) error {
	what, remedy := "cannot be reached", "check that this computer is online"
	dns, lookup := errors.AsType[*net.DNSError](err)
	switch {
	case lookup && dns.IsNotFound:
		what, remedy = "was not found", "check the spelling of its name, and that this computer is online"
	case lookup:
		what = "could not be looked up"
	case os.IsTimeout(err):
		what, remedy = "did not answer", "check the port, that this computer is online, and that no firewall blocks it"
	case mentions(err.Error(), "refused"): // Windows has an error number of its own for this.
		what, remedy = "refused the connection", "check the port; if it is right, the server is down, so try later"
	}
	return &Error{Kind: Offline, Server: s.Addr(), Remedy: remedy, Err: cause{what, err}}
}

func lost(s account.Server, err error) error {
	what := "dropped the connection"
	if os.IsTimeout(err) {
		what = "stopped answering"
	}
	return &Error{Kind: Offline, Server: s.Addr(), Err: cause{what, err},
		Remedy: "check that this computer is online, and try again"}
}
