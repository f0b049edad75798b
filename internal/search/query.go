package search

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxQuery bounds what is searched for, in characters.
const maxQuery = 500

// Query holds a folded term for each word that was typed. A text matches if it has them all.
type Query []string

// Parse reads what a person has typed. Nothing in it is syntax.
func Parse(typed string) (Query, error) {
	if utf8.RuneCountInString(typed) > maxQuery {
		return nil, fmt.Errorf("a search has at most %d characters; try a few of its words", maxQuery)
	}
	var q Query
	for word := range strings.FieldsSeq(typed) {
		if term := Fold(word); term != "" && !slices.Contains(q, term) {
			q = append(q, term)
		}
	}
	return q, nil
}

// opens reports whether a term also stands for the longer words that it begins. A single letter does not.
func opens(term string) bool {
	return utf8.RuneCountInString(term[strings.LastIndexByte(term, ' ')+1:]) > 1
}

// Match returns the query in the syntax of FTS5. Without terms it matches nothing.
func (q Query) Match() string {
	if len(q) == 0 {
		return `""`
	}
	phrases := make([]string, len(q))
	for i, term := range q {
		if phrases[i] = `"` + term + `"`; opens(term) { // folding has left no quotation mark in it
			phrases[i] += "*"
		}
	}
	return strings.Join(phrases, " ")
}

// Score counts the terms that a folded text has.
func (q Query) Score(folded string) (terms int) {
	folded = " " + folded + " "
	for _, term := range q {
		if opens(term) && strings.Contains(folded, " "+term) || strings.Contains(folded, " "+term+" ") {
			terms++
		}
	}
	return terms
}

// Excerpt returns one line of a text, from a little before the first word that matches.
func (q Query) Excerpt(text string) string {
	const before, length = 3, 120
	words := strings.Fields(text)
	from := max(slices.IndexFunc(words, func(word string) bool { return q.Score(Fold(word)) > 0 })-before, 0)
	excerpt := []rune(strings.Join(words[from:min(from+length, len(words))], " "))
	if len(excerpt) > length {
		excerpt = append(excerpt[:length], '…')
	}
	if from > 0 {
		return "…" + string(excerpt)
	}
	return string(excerpt)
}
