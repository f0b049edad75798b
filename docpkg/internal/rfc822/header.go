// Package rfc822 reads mail as it really arrives, and formats header fields strictly. It refuses nothing but what is
// beyond its limits. It stands in for go-message, which transcodes text attachments and garbles some file names.
package rfc822

import (
	"bytes"
	"io"
	"mime"
	"net/mail"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

// Further fields, and the rest of a longer field, are passed over.
const (
	maxFields = 1000
	maxField  = 32 << 10
)

// Header holds the first value of each field, unfolded but not decoded, under its name in lower case.
type Header map[string]string

// SplitHeader returns the header of a mail or part, and what follows it. A line that is no field ends the header too,
// unless a field comes right after it.
func SplitHeader(raw []byte) (Header, []byte) {
	h := Header{}
	for len(raw) > 0 {
		field, rest := cutField(raw)
		if len(bytes.TrimRight(field, "\r\n")) == 0 {
			return h, rest
		}
		name := fieldName(field)
		if name == "" && (len(h) == 0 || fieldName(rest) == "") {
			break
		}
		if _, repeated := h[name]; name != "" && !repeated && len(h) < maxFields {
			_, value, _ := bytes.Cut(field[:min(len(field), maxField)], []byte(":"))
			h[name] = strings.TrimSpace(unfold.Replace(string(value)))
		}
		raw = rest
	}
	return h, raw
}

var unfold = strings.NewReplacer("\r", "", "\n", "")

// cutField cuts off one line with the lines that continue it.
func cutField(raw []byte) (field, rest []byte) {
	end := 0
	for line := range bytes.Lines(raw) {
		if end > 0 && line[0] != ' ' && line[0] != '\t' {
			break
		}
		end += len(line)
		if len(bytes.TrimRight(line, "\r\n")) == 0 {
			break
		}
	}
	return raw[:end], raw[end:]
}

func fieldName(line []byte) string {
	name, _, found := bytes.Cut(line[:min(len(line), 128)], []byte(":"))
	name = bytes.TrimRight(name, " \t")
	if !found || bytes.HasPrefix(name, []byte("--")) ||
		bytes.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return ""
	}
	return strings.ToLower(string(name))
}

// Has reports whether the field is there, even if it is empty.
func (h Header) Has(name string) bool {
	_, ok := h[name]
	return ok
}

// Text returns a field as one line of text.
func (h Header) Text(name string) string { return OneLine(decodeWords(h[name])) }

// Word returns the start of a field, up to any parameters or comment, in lower case.
func (h Header) Word(name string) string {
	value := h[name]
	if end := strings.IndexAny(value, "; \t("); end >= 0 {
		value = value[:end]
	}
	return strings.ToLower(strings.Trim(value, `"`))
}

// Date returns the Date field, or the zero time.
func (h Header) Date() time.Time {
	date, _ := mail.ParseDate(h["date"])
	return date
}

var (
	addressPattern = regexp.MustCompile(`[\pL\pN_][\pL\pN._%+='&/-]*@[\pL\pN](?:[\pL\pN._-]*[\pL\pN])?`)
	bracketed      = regexp.MustCompile(`<[^<>]*>`)
	quotedOrAside  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\([^()]*\)`)
)

// Addresses returns the addresses in a field, in lower case. What a name or comment claims does not count.
func (h Header) Addresses(name string) []string {
	value := ToUTF8([]byte(h[name]), "")
	var found []string
	if list, err := (&mail.AddressParser{WordDecoder: wordDecoder()}).ParseList(value); err == nil {
		for _, a := range list {
			found = append(found, strings.ToLower(a.Address))
		}
		return found
	}
	for item := range strings.SplitSeq(quotedOrAside.ReplaceAllString(value, " "), ",") {
		if all := bracketed.FindAllString(item, -1); all != nil {
			item = all[len(all)-1]
		}
		found = append(found, FindAddresses(item)...)
	}
	return found
}

// FindAddresses returns what looks like an address in text, in lower case.
func FindAddresses(text string) []string {
	return addressPattern.FindAllString(strings.ToLower(text), maxFields)
}

func wordDecoder() *mime.WordDecoder {
	return &mime.WordDecoder{CharsetReader: func(charset string, r io.Reader) (io.Reader, error) {
		data, err := io.ReadAll(r)
		return strings.NewReader(ToUTF8(data, charset)), err
	}}
}

// decodeWords decodes RFC 2047, and raw text outside ASCII.
func decodeWords(value string) string {
	value = ToUTF8([]byte(value), "")
	if decoded, err := wordDecoder().DecodeHeader(value); err == nil {
		return strings.ToValidUTF8(decoded, "\ufffd")
	}
	return value
}

// ToUTF8 decodes text. Without a known charset it is taken for UTF-8 if it can be, and else for Windows-1252.
func ToUTF8(text []byte, charset string) string {
	charset, _, _ = strings.Cut(strings.ToLower(charset), "*") // RFC 2231 adds a language
	encoding, err := htmlindex.Get(charset)
	if err != nil || charset == "us-ascii" {
		if utf8.Valid(text) {
			return string(text)
		}
		encoding = charmap.Windows1252
	}
	decoded, err := encoding.NewDecoder().Bytes(text)
	if err != nil {
		decoded = text
	}
	return strings.ToValidUTF8(string(decoded), "\ufffd")
}
