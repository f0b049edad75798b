package translation

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// Pseudo is the name of a made-up language: English with accents, in brackets, and a third longer. A string that
// escapes translation stands out in it, and so does one that has too little room.
const Pseudo = "pseudo"

var (
	accents = strings.NewReplacer("a", "á", "c", "ç", "e", "é", "i", "î", "n", "ñ", "o", "ö", "s", "š", "u", "ü", "y", "ý",
		"A", "Å", "C", "Ç", "E", "É", "I", "Î", "N", "Ñ", "O", "Ö", "S", "Š", "U", "Ü")
	timeLayout = regexp.MustCompile(`\b(2 Jan|2006|15:04)`)
)

func disguised(english string) string {
	if timeLayout.MatchString(english) {
		return "[" + english + "]"
	}
	text, from := "[", 0
	for _, at := range placeholder.FindAllStringIndex(english, -1) {
		text, from = text+accents.Replace(english[from:at[0]])+english[at[0]:at[1]], at[1]
	}
	return text + accents.Replace(english[from:]) + strings.Repeat(" ~~", (utf8.RuneCountInString(english)+4)/9) + "]"
}
