// Package search turns texts, and what people type to find them, into the words of SQLite's full-text index.
// Both are folded alike, so that case, accents and punctuation make no difference.
package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// plainer holds the letters that people type without their stroke or ligature, and that Unicode does not decompose.
var plainer = map[rune]string{
	'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'ħ': "h", 'ı': "i", 'æ': "ae", 'œ': "oe", 'þ': "th",
	'ى': "ي", 'ی': "ي", 'ک': "ك", 'ـ': "",
}

// accented holds the scripts whose marks may be left out in writing. In others, a mark makes another letter.
var accented = []*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew}

// unspaced holds the scripts in which a word need not begin after a space. Each of their letters counts as a word.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer,
	unicode.Myanmar, unicode.Tibetan,
}

func standsAlone(r rune) bool { return r >= 0xE00 && (r == 'ー' || unicode.In(r, unspaced...)) }

// Fold returns the words of a text without case or accents, with one space between them.
func Fold(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		// A mark after a symbol goes with it, and ™ must not lengthen the word before it.
		text = strings.Map(func(r rune) rune {
			if unicode.Is(unicode.So, r) {
				return ' '
			}
			return r
		}, text)
		text = norm.NFC.String(withoutAccents(norm.NFKD.String(cases.Fold().String(norm.NFKD.String(text)))))
	}
	var words strings.Builder
	words.Grow(len(text))
	gap := false
	for _, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsNumber(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)) {
			gap = true
			continue
		}
		alone := standsAlone(r)
		if (gap || alone) && words.Len() > 0 {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
		gap = alone
	}
	return words.String()
}

func withoutAccents(decomposed string) string {
	var text strings.Builder
	base := ' '
	for _, r := range decomposed {
		switch {
		case r < utf8.RuneSelf:
		case r == '\u200b': // parts words, unlike the other characters that cannot be seen
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			continue
		case unicode.IsMark(r) && (!unicode.IsLetter(base) || unicode.In(base, accented...)):
			continue
		case unicode.IsMark(r):
			text.WriteRune(r)
			continue
		}
		base = r
		if plain, found := plainer[r]; found {
			text.WriteString(plain)
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}
