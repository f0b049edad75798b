package cli

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// closingQuote gives the end of each kind of quotation. Word processors put in the typographic ones.
var closingQuote = map[rune]rune{'"': '"', '\'': '\'', '“': '”', '‘': '’'}

// splitWords splits a line at spaces, except inside quotation marks. A word that begins with # ends it. A backslash is
// an ordinary character, as in the names of files on Windows, and so is the apostrophe in O'Neill.
func splitWords(line string) (words []string, err error) {
	if !utf8.ValidString(line) {
		return nil, errors.New("the text is neither UTF-8 nor UTF-16; save it as one of those")
	}
	var word strings.Builder
	var closing, last rune
	begun := false
	for _, r := range line + " " {
		switch {
		case closing != 0 && r == closing:
			closing = 0
		case closing != 0:
			word.WriteRune(r)
		case closingQuote[r] != 0 && (!begun || last == '=' || r == '"'):
			closing, begun = closingQuote[r], true
		case r == '#' && !begun:
			return words, nil
		case !unicode.IsSpace(r):
			word.WriteRune(r)
			begun = true
		case begun:
			words, begun = append(words, word.String()), false
			word.Reset()
		}
		last = r
	}
	if closing != 0 {
		return nil, errors.New("a quotation mark is not closed; end the value with " + string(closing))
	}
	return words, nil
}
