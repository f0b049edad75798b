package search

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.org/lwe/patterns"
)

// maxQuery bounds what is searched for, in characters.
const maxQuery = 500

// Query holds a term for each word that was typed. A text matches if it has them all.
type Query []term

// term is a folded word. If that is a number or a date, stored is the other spelling in which a field holds it.
type term struct{ typed, stored string }

// thousands matches what a form would refuse as ambiguous. As a decimal it is found as it was typed.
var thousands = regexp.MustCompile(`^\D?[1-9]\d{0,2}[.,]\d{3}\D?$`)

func termOf(word string) term {
	t := term{typed: Fold(word)}
	if strings.ContainsFunc(word, unicode.IsLetter) || strings.Trim(word, "0123456789") == "" {
		return t // a code, whose letters and leading zeros count
	}
	if thousands.MatchString(word) {
		word = strings.ReplaceAll(t.typed, " ", "")
	}
	for _, field := range []patterns.Field{{Type: "date"}, {Type: "money"}} {
		if value, err := field.Parse(word); err == nil {
			t.stored = Fold(value.String())
			break
		}
	}
	return t
}

// Parse reads what a person has typed. Nothing in it is syntax.
func Parse(typed string) (Query, error) {
	if utf8.RuneCountInString(typed) > maxQuery {
		return nil, fmt.Errorf("a search has at most %d characters; try a few of its words", maxQuery)
	}
	var q Query
	for word := range strings.FieldsSeq(typed) {
		if t := termOf(word); t.typed != "" && !slices.Contains(q, t) {
			q = append(q, t)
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
	for i, t := range q {
		if phrases[i] = `"` + t.typed + `"`; opens(t.typed) { // folding has left no quotation mark in it
			phrases[i] += "*"
		}
		if t.stored != "" && t.stored != t.typed {
			phrases[i] = "(" + phrases[i] + ` OR "` + t.stored + `")`
		}
	}
	return strings.Join(phrases, " AND ")
}

// Score counts the terms that a folded text has.
func (q Query) Score(folded string) (terms int) {
	folded = " " + folded + " "
	has := func(words string) bool { return words != "" && strings.Contains(folded, " "+words+" ") }
	for _, t := range q {
		if opens(t.typed) && strings.Contains(folded, " "+t.typed) || has(t.typed) || has(t.stored) {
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
