package model

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns text as it is compared when case and spacing are forgiven.
func Fold(text string) string {
	return strings.ToLower(strings.ToUpper(norm.NFC.String(strings.Join(strings.Fields(text), " "))))
}

// Suggest returns the known name that word is most likely a slip for, or "".
func Suggest(word string, known []string) string {
	const longest = 200 // bytes; nobody mistypes more
	if word == "" || len(word) > longest {
		return ""
	}
	typed := []rune(Fold(word))
	best, least := "", min(3, (len(typed)+1)/3)+1
	for _, name := range known {
		if len(name) > longest {
			continue
		}
		if candidate := []rune(Fold(name)); max(len(candidate)-len(typed), len(typed)-len(candidate)) < least {
			if d := distance(typed, candidate); d < least {
				best, least = name, d
			}
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			row[j+1] = min(old[j+1], row[j], old[j]) + 1
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// Hint returns the end of a message about an unknown word: the closest known one, or else the first few of them.
// It starts with a semicolon, and is empty if nothing is known.
func Hint(word string, known []string) string {
	const shown = 20
	if closest := Suggest(word, known); closest != "" {
		return "; did you mean " + Quote(closest) + "?"
	}
	if len(known) == 0 {
		return ""
	}
	var listed []string
	for _, name := range known[:min(shown, len(known))] {
		listed = append(listed, Quote(name))
	}
	if len(known) > shown {
		listed = append(listed, "...")
	}
	return "; choose from " + strings.Join(listed, ", ")
}

// Quote returns a person's text for use in a message: in quotation marks, on one line, and cut short if long.
func Quote(text string) string {
	const longest = 80
	shown := 0
	for i := range text {
		if shown++; shown > longest {
			return strconv.Quote(text[:i] + "...")
		}
	}
	return strconv.Quote(text)
}

// Humanise turns a name into a label: order_no becomes "Order no".
func Humanise(name string) string {
	label := name
	if parts := func(r rune) bool { return r == '_' || r == '-' || r == '.' || r == ' ' }; strings.ContainsFunc(name, parts) {
		label = strings.Join(strings.FieldsFunc(name, parts), " ")
	}
	if label == "" {
		return name
	}
	first, size := utf8.DecodeRuneInString(label)
	return string(unicode.ToTitle(first)) + label[size:]
}
