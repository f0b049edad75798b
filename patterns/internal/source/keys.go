package source

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.org/lwe/patterns/internal/model"
)

// vocabulary lists the keys of one sort of map.
type vocabulary struct {
	of, keys string
}

var (
	pathKeys = vocabulary{"a path",
		"name title description extends start owner confidential retain timezone holidays signals roles fields " +
			"activities recovery deputy"}
	activityKeys = vocabulary{"an activity",
		"by title instructions due not_before after next outcomes read hide edit names each join else merge service " +
			"auto signal cancel rules ask external protect uses profile lock subflow with depth recovery " +
			"split gather concatenate keys"}
	letterKeys = vocabulary{"a letter", "notify subject message template"}
	routeKeys  = vocabulary{"a route", "end stop fail all first any await signal cancel " + letterKeys.keys}
	branchKeys = vocabulary{"a branch", "if to"}
	ruleKeys   = vocabulary{"a rule", "when if do every"}
	eventKeys  = vocabulary{"an event", "signal changed"}
	actionKeys = vocabulary{"an action", "reassign route signal service fail " + letterKeys.keys}
	signalKeys = vocabulary{"a signal", "by names transient"}
	roleKeys   = vocabulary{"a role", "is not guest unencrypted many with of as count"}
	fieldKeys  = vocabulary{"a field", "type of fields label help multiline required check value format"}
)

func (v vocabulary) has(key string) bool { return slices.Contains(strings.Fields(v.keys), key) }

const (
	smartQuotes   = `YAML does not know typographic quotation marks; write straight ones (") in their place`
	bracketedText = `YAML takes text that starts with a bracket for a list or map; put it in quotation marks: "{item}"`
)

// keys are the values of a map by key.
type keys map[string]*node

// keys sorts out a map. A misspelt key is reported and then read as it was meant, so that one slip is one finding.
func (r *reader) keys(n *node, v vocabulary) keys {
	found := keys{}
	if n.kind != mapping {
		return found
	}
	for _, child := range n.children {
		if v.has(child.key) {
			found[child.key] = child
			continue
		}
		r.unknownKey(child, v)
		if meant := model.Suggest(child.key, strings.Fields(v.keys)); meant != "" && found[meant] == nil {
			found[meant] = child
		}
	}
	return found
}

func (r *reader) unknownKey(n *node, v vocabulary) {
	key := model.Quote(n.key)
	switch {
	case n.inline && n.kind == null && strings.Contains(n.key, ":"):
		r.errorf(n.keyLine, "a space is missing after the colon in %s; add one", key)
	case n.inline && n.kind == null && !v.has(model.Fold(n.key)):
		r.errorf(n.keyLine, "%s stands alone, because inside { } a comma ends a value; put a value with commas in "+
			"quotation marks, a list in [ ], and write numbers like 5000", key)
	case v == fieldKeys && model.Suggest(n.key, strings.Fields(v.keys)) == "" && definesField(n):
		r.errorf(n.keyLine, "%s is not a key of a field; for a group, write {type: group, fields: {...}}", key)
	default:
		r.errorf(n.keyLine, "%s is not a key of %s%s", key, v.of, model.Hint(n.key, strings.Fields(v.keys)))
	}
}

func (k keys) pos(line int) model.Pos {
	pos := model.Pos{Line: line, Lines: map[string]int{}}
	for key, n := range k {
		pos.Lines[key] = n.keyLine
	}
	return pos
}

// entries returns the values of a map whose keys are names of the author's choosing.
func (r *reader) entries(n *node, example string) []*node {
	if n.absent() {
		return nil
	}
	if n.kind != mapping {
		r.errorf(n.keyLine, "%s needs names, each with a colon and no dash before it, such as %s", model.Quote(n.key),
			example)
		return nil
	}
	return n.children
}

// text returns words meant for people.
func (r *reader) text(n *node) string {
	switch {
	case n.absent():
		return ""
	case n.kind != scalar && n.line == n.keyLine:
		r.errorf(n.line, bracketedText)
		return n.key
	case n.kind != scalar:
		r.errorf(n.line, "YAML takes this text for a list or map; write | after the colon of %s", model.Quote(n.key))
		return n.key
	}
	if _, smart := withoutSmartQuotes(n); smart {
		r.report(n.line, true, `these typographic quotation marks will show as part of the text; YAML's own are straight (")`)
	}
	return strings.TrimSpace(n.text)
}

// word returns a single name, time or expression.
func (r *reader) word(n *node) string {
	if n.absent() {
		return ""
	}
	if n.kind != scalar {
		r.errorf(n.line, "%s takes a single value here, not a list or map", model.Quote(n.key))
		return ""
	}
	word, smart := withoutSmartQuotes(n)
	if smart {
		r.errorf(n.line, smartQuotes)
	}
	return word
}

func withoutSmartQuotes(n *node) (text string, had bool) {
	const marks = "“”„‘’«»"
	text = strings.TrimSpace(n.text)
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	if n.quoted || !strings.ContainsRune(marks, first) || !strings.ContainsRune(marks, last) {
		return text, false
	}
	return strings.Trim(text, marks), true
}

// words returns one name or a list of them, and notes their lines in pos. An empty list stays apart from none.
func (r *reader) words(n *node, pos model.Pos) []string {
	if n == nil {
		return nil
	}
	words := []string{}
	for _, item := range n.list() {
		written := []string{r.word(item)}
		if n.kind == scalar && !n.quoted && !strings.Contains(n.text, "/") {
			written = strings.Split(written[0], ",")
		}
		for _, word := range written {
			if word = strings.TrimSpace(word); word != "" {
				words = append(words, word)
				pos.Lines[n.key+":"+word] = item.line
			} else if item.kind == null || item.kind == scalar {
				r.errorf(item.line, "%s has an empty entry; write a name, or [] for none", model.Quote(n.key))
			}
		}
	}
	return words
}

// expression returns a guard, a check or a computed value.
func (r *reader) expression(n *node) string {
	word := r.word(n)
	if n != nil && word == "" && (n.kind == null || n.kind == scalar) {
		r.errorf(n.keyLine, "%s is empty; write an expression, in quotation marks if it has a #", model.Quote(n.key))
	}
	return word
}

func (r *reader) flag(n *node) bool {
	if n == nil {
		return false
	}
	set, ok := yesOrNo(n.text)
	if !ok {
		r.errorf(n.line, "%s is either true or false; write one of those", model.Quote(n.key))
	}
	return set
}

func yesOrNo(word string) (set, ok bool) {
	switch model.Fold(word) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}
