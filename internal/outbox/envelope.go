package outbox

import (
	"fmt"
	"net/mail"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

// envelope holds the addresses as SMTP wants them.
type envelope struct {
	from, to string
	// utf8 says that one of them needs SMTPUTF8 (RFC 6531).
	utf8 bool
}

func newEnvelope(from, to string, serverTakesUTF8 bool) (envelope, *Refusal) {
	var paths [2]string
	for i, address := range []string{from, to} {
		path, ok := smtpPath(address)
		if !ok {
			return envelope{}, &Refusal{Verdict: Never, Remedy: "correct the address",
				Said: fmt.Sprintf("nothing, since %q is not a mail address", address)}
		}
		if !ascii(path) && !serverTakesUTF8 {
			return envelope{}, &Refusal{Verdict: Never,
				Said:   fmt.Sprintf("that it takes no accents or other scripts before the @, as in %s", address),
				Remedy: "use another address of that person, with plain letters"}
		}
		paths[i] = path
	}
	return envelope{from: paths[0], to: paths[1], utf8: !ascii(paths[0] + paths[1])}, nil
}

// smtpPath writes the domain in ASCII (RFC 5890), which every server takes, and quotes the name if need be.
func smtpPath(address string) (string, bool) {
	if strings.ContainsFunc(address, func(r rune) bool { return unicode.IsControl(r) || r == '<' || r == '>' }) {
		return "", false
	}
	parsed, err := mail.ParseAddress("<" + address + ">")
	if err != nil {
		return "", false
	}
	at := strings.LastIndexByte(parsed.Address, '@')
	name, domain := parsed.Address[:at], parsed.Address[at+1:]
	if !ascii(domain) {
		if domain, err = idna.Lookup.ToASCII(domain); err != nil || domain == "" {
			return "", false
		}
	}
	return strings.Trim((&mail.Address{Address: name + "@" + domain}).String(), "<>"), true
}

func ascii(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
