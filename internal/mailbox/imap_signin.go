package mailbox

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.org/lwe/internal/dial"
)

// imapOpening is an IMAP connection before go-imap gets it. That library cannot use STARTTLS only where it is offered,
// and for a moment after signing in it knows no capabilities, when its Move would fall back on EXPUNGE.
type imapOpening struct {
	conn *dial.Conn
	caps []string
}

const openingTag = "L"

// signInIMAP leaves conn signed in, with a greeting to be read that says so.
func signInIMAP(ctx context.Context, conn *dial.Conn) error {
	o := &imapOpening{conn: conn}
	var signedIn bool
	err := conn.Do(ctx, func() (err error) {
		signedIn, err = o.greet()
		return err
	})
	if err == nil && !signedIn {
		err = o.signIn(ctx)
	}
	if err == nil {
		err = conn.Do(ctx, o.introduce)
	}
	if err != nil {
		return err
	}
	if o.has("IMAP4REV1") { // go-imap would write folder names in UTF-8, without having enabled IMAP4rev2.
		o.caps = slices.DeleteFunc(o.caps, func(c string) bool { return c == "IMAP4REV2" })
	}
	conn.Replay("* PREAUTH [CAPABILITY " + strings.Join(o.caps, " ") + "] signed in")
	return nil
}

func (o *imapOpening) has(capability string) bool { return slices.Contains(o.caps, capability) }

func (o *imapOpening) greet() (signedIn bool, err error) {
	line, err := o.conn.ReadLine()
	if err != nil {
		return false, err
	}
	o.note(line)
	switch upper := strings.ToUpper(line); {
	case strings.HasPrefix(upper, "* PREAUTH"): // Too late for STARTTLS (RFC 9051, 7.1.4).
		return true, o.conn.StartTLS(false, nil)
	case strings.HasPrefix(upper, "* BYE"):
		return false, o.conn.Busy(line)
	case !strings.HasPrefix(upper, "* OK"):
		return false, o.conn.Garbled(line)
	}
	if err := o.learnCaps(); err != nil {
		return false, err
	}
	err = o.conn.StartTLS(o.has("STARTTLS"), func() error {
		err := o.require("STARTTLS")
		o.caps = nil
		return err
	})
	if err != nil {
		return false, err
	}
	return false, o.learnCaps()
}

func (o *imapOpening) signIn(ctx context.Context) error {
	var mechanisms []string
	for _, c := range o.caps {
		if name, ok := strings.CutPrefix(c, "AUTH="); ok {
			mechanisms = append(mechanisms, name)
		}
	}
	login, err := o.conn.Login(ctx, mechanisms)
	if err != nil {
		return err
	}
	if login.SASL == nil && o.has("LOGINDISABLED") {
		return o.conn.NoPasswords()
	}
	inline := o.has("SASL-IR")
	o.caps = nil
	return o.conn.Do(ctx, func() (err error) {
		var line string
		if login.SASL != nil {
			line, err = o.conn.Authenticate(openingTag+" AUTHENTICATE", login.SASL, inline, o.reply)
		} else {
			line, err = o.command(`LOGIN "` + dial.Escape(login.User) + `" "` + dial.Escape(login.Secret) + `"`)
		}
		if err == nil && !succeeded(line) {
			return o.conn.Denied(line)
		}
		return err
	})
}

// introduce sends ID (RFC 2971), without which NetEase opens no folder. Its answer does not matter.
func (o *imapOpening) introduce() error {
	if err := o.learnCaps(); err != nil || !o.has("ID") {
		return err
	}
	_, err := o.command(`ID ("name" "LWE")`)
	return err
}

func (o *imapOpening) learnCaps() error {
	if o.caps != nil {
		return nil
	}
	return o.require("CAPABILITY")
}

func (o *imapOpening) require(command string) error {
	line, err := o.command(command)
	if err == nil && !succeeded(line) {
		return o.conn.Refused(errors.New(line))
	}
	return err
}

func (o *imapOpening) command(command string) (string, error) {
	if err := o.conn.WriteLine(openingTag + " " + command); err != nil {
		return "", err
	}
	return o.reply()
}

// reply reads up to a challenge or the end of the command, and returns that line without its tag. Gmail gives its
// reason for a refusal in a line before, which is added.
func (o *imapOpening) reply() (string, error) {
	var alert string
	for {
		line, err := o.conn.ReadLine()
		if err != nil {
			return "", err
		}
		o.note(line)
		if result, ok := strings.CutPrefix(line, openingTag+" "); ok {
			return result + alert, nil
		}
		switch upper := strings.ToUpper(line); {
		case strings.HasPrefix(line, "+"):
			return line, nil
		case strings.HasPrefix(upper, "* BYE"):
			return line[2:], nil
		case strings.HasPrefix(upper, "* NO "):
			alert = line[4:]
		}
	}
}

func succeeded(result string) bool { return strings.HasPrefix(strings.ToUpper(result), "OK") }

func (o *imapOpening) note(line string) {
	if caps := capabilities(line); caps != nil {
		o.caps = caps
	}
}

// capabilities reads a CAPABILITY response or response code, and returns nil for any other line.
func capabilities(line string) []string {
	line = strings.ToUpper(line)
	list, ok := strings.CutPrefix(line, "* CAPABILITY ")
	if !ok {
		if _, list, ok = strings.Cut(line, " [CAPABILITY "); !ok {
			return nil
		}
		list, _, _ = strings.Cut(list, "]")
	}
	return slices.DeleteFunc(strings.Fields(list), func(c string) bool {
		return strings.ContainsFunc(c, notInAtom)
	})
}

func notInAtom(r rune) bool { return r < '!' || r > '~' || strings.ContainsRune(`(){%*"\]`, r) }
