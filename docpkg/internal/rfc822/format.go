package rfc822

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/mail"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

const (
	lineWidth = 76
	maxWord   = 66
	wordBytes = 39 // makes an encoded word of 64 characters
)

// WriteField writes a header field, and folds it between words (RFC 5322 section 2.2.3).
func WriteField(b *bytes.Buffer, name string, words ...string) {
	b.WriteString(name + ":")
	column := len(name) + 1
	for i, word := range words {
		if i > 0 && column+1+len(word) > lineWidth {
			b.WriteString("\r\n")
			column = 0
		}
		b.WriteString(" " + word)
		column += 1 + len(word)
	}
	b.WriteString("\r\n")
}

// OneLine returns text with each run of white space and control characters turned into one space.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
}

// FormatText returns any text as ASCII words for WriteField.
func FormatText(text string) []string {
	text = OneLine(text)
	words := strings.Fields(text)
	if isPlain(text) && !slices.ContainsFunc(words, func(word string) bool { return len(word) > maxWord }) {
		return words
	}
	return encodedWords(text)
}

func isPlain(text string) bool {
	return !strings.Contains(text, "=?") && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// encodedWords follows RFC 2047. mime.WordEncoder leaves all ASCII alone, even if it is too long or looks encoded.
func encodedWords(text string) []string {
	var words []string
	for text != "" {
		n := min(len(text), wordBytes)
		for n < len(text) && !utf8.RuneStart(text[n]) {
			n--
		}
		words = append(words, "=?utf-8?b?"+base64.StdEncoding.EncodeToString([]byte(text[:n]))+"?=")
		text = text[n:]
	}
	return words
}

// FormatAddress returns one address, with or without a name, as words for WriteField, and its domain in ASCII.
func FormatAddress(text string) (words []string, domain string) {
	const maxLength = 320
	text = OneLine(text[:min(len(text), maxLength)])
	address, err := mail.ParseAddress(text)
	if err != nil {
		address = &mail.Address{Address: text}
	}
	local, domain := address.Address, ""
	if at := strings.LastIndexByte(local, '@'); at >= 0 {
		local, domain = local[:at], local[at+1:]
	}
	if domain, err = idna.Lookup.ToASCII(domain); err != nil || domain == "" {
		domain = "unknown.invalid"
	}
	bracketed := (&mail.Address{Address: local + "@" + domain}).String()
	if name := OneLine(address.Name); name != "" {
		return append(encodedWords(name), bracketed), domain
	}
	return []string{bracketed[1 : len(bracketed)-1]}, domain
}

// PlainName returns a file name as it can stand between quotes, for mail programs that know no better.
func PlainName(name string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r > '~' || strings.ContainsRune(`"\?`, r) {
			return '_'
		}
		return r
	}, name)
}

// FormatFileName returns the filename parameter as words for WriteField (RFC 2231).
func FormatFileName(name string) []string {
	if PlainName(name) == name {
		return []string{`filename="` + name + `"`}
	}
	var words []string
	prefix := "utf-8''"
	for runes := range slices.Chunk([]rune(name), 4) { // some readers decode each section on its own
		var section strings.Builder
		for _, c := range []byte(string(runes)) {
			if c == '.' || c < utf8.RuneSelf && unicode.IsLetter(rune(c)) {
				section.WriteByte(c)
			} else {
				fmt.Fprintf(&section, "%%%02X", c)
			}
		}
		words = append(words, fmt.Sprintf("filename*%d*=%s%s;", len(words), prefix, section.String()))
		prefix = ""
	}
	words[len(words)-1] = strings.TrimSuffix(words[len(words)-1], ";")
	return words
}
