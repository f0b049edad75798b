package model

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The dot-atom form of RFC 5322, section 3.4.1, with the letters that RFC 6532 adds. Quoted local parts and domain
// literals are left out: no provider hands them out, and they can hold anything.
const (
	atom  = "[\\pL\\pM\\pN!#$%&'*+/=?^_`{|}~-]+"
	label = `[\pL\pN_]([\pL\pM\pN_-]*[\pL\pM\pN])?`
	// maxAddress is the limit of RFC 5321, section 4.5.3.1.3, without the angle brackets.
	maxAddress = 254
)

var (
	bareAddress  = regexp.MustCompile(`^` + atom + `(\.` + atom + `)*@` + label + `(\.` + label + `)*$`)
	namedAddress = regexp.MustCompile(`^(?:"[^"]*"\s*|[^<>@]*|[^<>\s,;]+\s*)<([^<>]*)>$`)
)

// Address returns a mail address, as typed or pasted, in its bare lower-case form. The result is safe in a header.
func Address(text string) (string, error) {
	if isPlainAddress(text) {
		return text, nil
	}
	return readAddress(text)
}

// isPlainAddress is a quick test for the commonest addresses, which readAddress would leave as they are.
func isPlainAddress(text string) bool {
	signs, afterMark := 0, true
	for i := range len(text) {
		switch c := text[i]; {
		case 'a' <= c && c <= 'z' || '0' <= c && c <= '9':
			afterMark = false
		case afterMark || c != '@' && c != '.' && c != '-':
			return false
		case c == '@':
			signs++
			fallthrough
		default:
			afterMark = true
		}
	}
	return signs == 1 && !afterMark && len(text) <= maxAddress
}

func readAddress(text string) (string, error) {
	address := strings.TrimFunc(text, func(r rune) bool { return isBlank(r) || r == ',' || r == ';' })
	if len(address) <= 4*maxAddress && utf8.ValidString(address) && !strings.ContainsAny(address, "\r\n") {
		address = norm.NFC.String(strings.ToLower(norm.NFC.String(undress(address))))
		// "=?" opens an encoded word (RFC 2047), which some programs would decode into another address.
		if len(address) <= maxAddress && bareAddress.MatchString(address) && !strings.Contains(address, "=?") {
			return address, nil
		}
	}
	if strings.Count(text, "@") > 1 {
		return "", fmt.Errorf("%s is not one mail address; give a single one, such as ann@example.org", Quote(text))
	}
	return "", fmt.Errorf("%s is not a mail address; write it like ann@example.org", Quote(text))
}

// isBlank also covers the invisible marks that come along when text is copied.
func isBlank(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

// undress takes away a display name, quotation marks and the parts of a mailto link (RFC 6068).
func undress(text string) string {
	if match := namedAddress.FindStringSubmatch(text); match != nil {
		text = strings.TrimFunc(match[1], isBlank)
	}
	if last := len(text) - 1; last > 0 && text[0] == text[last] && (text[0] == '"' || text[0] == '\'') {
		text = text[1:last]
	}
	if scheme, link, ok := strings.Cut(text, ":"); ok && strings.EqualFold(scheme, "mailto") {
		link, _, _ = strings.Cut(strings.TrimSpace(link), "?")
		if decoded, err := url.PathUnescape(link); err == nil {
			return decoded
		}
	}
	return text
}
