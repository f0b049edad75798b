// Package addresses reads lists of mail addresses.
package addresses

import (
	"slices"
	"strings"
)

// Split splits a list of addresses as people paste it. The engine judges each one.
func Split(lists ...string) []string {
	var addresses []string
	for _, list := range lists {
		for _, piece := range splitOutsideQuotes(list, ";\n") {
			// Outlook leaves the comma in a name unquoted: Okafor, Ann <ann@example.org>
			if strings.Count(piece, "@") == 1 && strings.HasSuffix(piece, ">") {
				addresses = append(addresses, piece)
			} else {
				for _, one := range splitOutsideQuotes(piece, ",") {
					addresses = append(addresses, splitAtSpaces(one)...)
				}
			}
		}
	}
	return addresses
}

// splitAtSpaces splits only what is nothing but bare addresses.
func splitAtSpaces(text string) []string {
	words := strings.Fields(text)
	if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(word, "@") || strings.ContainsAny(word, `<"`) }) {
		return []string{text}
	}
	return words
}

func splitOutsideQuotes(text, separators string) []string {
	var pieces []string
	start, quoted := 0, false
	cut := func(end int) {
		if piece := strings.TrimSpace(text[start:end]); piece != "" {
			pieces = append(pieces, piece)
		}
		start = end + 1
	}
	for at, r := range text {
		if r == '"' {
			quoted = !quoted
		} else if !quoted && strings.ContainsRune(separators, r) {
			cut(at)
		}
	}
	cut(len(text))
	return pieces
}
