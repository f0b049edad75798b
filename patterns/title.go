package patterns

import (
	"regexp"
	"strings"

	"example.org/lwe/internal/money"
	"example.org/lwe/patterns/internal/model"
)

var placeholder = regexp.MustCompile(`\{[\pL\pN_.]+\}`)

// fillIn replaces each {field} of a text, and counts those that have a value and those that get the stand-in.
func (s *Sheet) fillIn(text, standIn string) (_ string, filled, empty int) {
	doc := s.Doc()
	text = placeholder.ReplaceAllStringFunc(text, func(field string) string {
		v := doc
		for name := range strings.SplitSeq(field[1:len(field)-1], ".") {
			v = v.Get(name)
		}
		if v.IsEmpty() {
			empty++
			return standIn
		}
		filled++
		return inWords(s.path.views.Leaf(field[1:len(field)-1]), v)
	})
	return text, filled, empty
}

// inWords writes a value as it should stand in a sentence.
func inWords(leaf *model.Leaf, v Value) string {
	text := v.String()
	switch {
	case leaf == nil || leaf.Keyed:
	case leaf.Type == model.Bool && v.Truth():
		return "yes"
	case leaf.Type == model.Bool:
		return "no"
	case leaf.Type == model.Money:
		return money.Spell(text)
	}
	return text
}

// Title returns the thread's title, with the fields that the sheet holds filled in.
func (s *Sheet) Title() string {
	title, filled, empty := s.fillIn(s.path.model.Title, "…")
	if title = strings.Join(strings.Fields(title), " "); title == "" || empty > 0 && filled == 0 {
		return s.path.Name()
	}
	if runes := []rune(title); len(runes) > 200 {
		return string(runes[:200]) + "…"
	}
	return title
}
