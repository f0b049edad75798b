package bpmn

import (
	"cmp"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/model"
)

// The characters of a title, of an outcome, of a name and of instructions.
const (
	maxTitle   = 200
	maxOutcome = 80
	maxName    = 40
	maxProse   = 10_000
)

// oneLine returns text on one line, cut to a length.
func oneLine(text string, most int) string {
	words := strings.FieldsFunc(norm.NFC.String(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return cut(strings.Join(words, " "), most)
}

func cut(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return strings.TrimSpace(string(letters[:most-1])) + "…"
	}
	return text
}

var (
	breakingTag = regexp.MustCompile(`(?i)</?(p|br|div|li|ul|ol|tr|h[1-6])(\s[^<>]*)?/?>`)
	inlineTag   = regexp.MustCompile(`(?i)</?(html|body|span|font|a|b|i|u|em|strong|table|tbody|td|th)(\s[^<>]*)?/?>`)
)

// prose returns a description as plain text. Many tools keep it as HTML.
func prose(text string) string {
	if plain := inlineTag.ReplaceAllString(breakingTag.ReplaceAllString(text, "\n"), ""); plain != text {
		text = html.UnescapeString(plain)
	}
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, oneLine(line, maxProse))
	}
	return cut(paragraphs(lines...), maxProse)
}

// paragraphs puts the texts that are not empty on a line each.
func paragraphs(texts ...string) string {
	var kept []string
	for _, text := range texts {
		if text != "" {
			kept = append(kept, text)
		}
	}
	return strings.Join(kept, "\n")
}

var hump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// spaced turns "userTask" into "user task".
func spaced(name string) string { return strings.ToLower(hump.ReplaceAllString(name, "$1 $2")) }

// slug turns a label in any script into a name of the path language, or into "".
func slug(label string) string { return slugUpTo(label, maxName) }

func slugUpTo(label string, most int) string {
	var name []rune
	for _, word := range strings.FieldsFunc(model.Fold(label), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	}) {
		letters := []rune(word)
		if len(name) > 0 && len(name)+len(letters) >= most {
			break
		} else if len(name) > 0 {
			name = append(name, '_')
		}
		name = append(name, letters[:min(len(letters), most)]...)
	}
	return string(name)
}

// isName reports whether text can name a signal as it is.
func isName(text string) bool {
	return text != "" && text[0] != '-' && guard.IsName("_"+strings.ReplaceAll(text, "-", "_"))
}

// names hands out names that differ by more than case.
type names map[string]bool

func (n names) claim(wish, separator string) string {
	name := wish
	for i := 2; n[model.Fold(name)]; i++ {
		name = wish + separator + strconv.Itoa(i)
	}
	n[model.Fold(name)] = true
	return name
}

// plainEvent matches the names that tools give events by themselves.
var plainEvent = regexp.MustCompile(`(?i)^(start|end)e?[ _]?(event)?[ _]?\d*$`)

// result returns what an end event says of how things ended.
func result(end *element) string {
	if plainEvent.MatchString(end.name()) {
		return ""
	}
	return end.name()
}

// title returns what people are to call an element.
func title(e *element) string {
	if len(e.events) > 0 {
		return cmp.Or(e.name(), model.Humanise(spaced(strings.TrimSuffix(e.events[0].kind, "EventDefinition"))))
	}
	return cmp.Or(e.name(), model.Humanise(spaced(e.kind)))
}

// describe returns an element's documentation and annotations.
func describe(e *element) string {
	if e == nil {
		return ""
	}
	var texts []string
	for _, documentation := range e.all("documentation") {
		texts = append(texts, prose(documentation.content()))
	}
	for _, other := range e.associated {
		if other.is("textAnnotation") {
			texts = append(texts, prose(other.first("text").content()))
		}
	}
	return paragraphs(texts...)
}
