package design

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.org/lwe/internal/yamledit"
	"example.org/lwe/patterns"
)

// ErrNoName refuses a name that is empty, or all signs.
var ErrNoName = errors.New("it needs a name; type one with a letter or a digit in it")

var (
	// keptNames are the words that the path language or Lua has taken.
	keptNames = map[string][]string{
		Activities: {"end", "resume", "retry"},
		Fields: strings.Fields(`files comments type of fields and break do else elseif end false for function goto if in
			local nil not or repeat return then true until while`),
	}
	placeholder = regexp.MustCompile(`\{[\pL_][\pL\pM\pN_.]*\}`)
)

// Spoken turns a name into words: order_no becomes "Order no".
func Spoken(name string) string { return patterns.Label(&patterns.Field{Name: name}) }

// Slug turns words into a name: "Order no." becomes order_no, and "HR manager" HR_manager.
func Slug(label string) string {
	const longest = 60
	pieces := strings.FieldsFunc(norm.NFC.String(label), func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.Nd)
	})
	name := []rune(strings.Join(pieces, "_"))
	if len(name) == 1 || len(name) > 1 && !unicode.IsUpper(name[1]) {
		name[0] = unicode.ToLower(name[0])
	}
	return string(name[:min(len(name), longest)])
}

func (p *Path) taken(in Place, name string) bool {
	return slices.ContainsFunc(slices.Concat(p.Names(in), keptNames[in.Name()]), func(other string) bool {
		return strings.EqualFold(other, name)
	})
}

// nameFor returns the name that a label asks for in a section.
func nameFor(in Place, label string) string {
	name := Slug(label)
	if first, _ := utf8.DecodeRuneInString(name); in.Name() == Fields && name != "" && !unicode.IsLetter(first) {
		return "_" + name
	}
	if in.Name() == "outcomes" && name != "" {
		return strings.ReplaceAll(name, "_", " ")
	}
	return name
}

// add makes an entry under a free name. Where that does not spell the label, the label goes under the key caption.
func (p *Path) add(in Place, label, caption string, value *node) (Place, error) {
	stem := nameFor(in, label)
	if stem == "" {
		return nil, ErrNoName
	}
	if caption != "" {
		stem = strings.ToLower(stem)
	}
	if caption == "" && p.taken(in, stem) {
		return nil, errTaken(label)
	}
	name := stem
	for n := 2; p.taken(in, name); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	p.mapAt(in).Set(name, value)
	if label = strings.Join(strings.Fields(label), " "); caption != "" && label != Spoken(name) &&
		label != strings.ToLower(Spoken(name)) {
		p.SetText(in.To(name, caption), label)
	}
	return in.To(name), nil
}

func errTaken(label string) error { return fmt.Errorf("the name %q is taken; choose another", label) }

// Label returns what people see for a role, a field or an activity.
func (p *Path) Label(at Place) string {
	caption := map[string]string{Activities: "title", Fields: "label"}[at.Up().Name()]
	if label := p.Text(at.To(caption)); label != "" {
		return label
	}
	return Spoken(at.Name())
}

// Rename gives a role, a field, an activity or an outcome another name, wherever the path has it.
func (p *Path) Rename(at Place, label string) (Place, error) {
	in, old := at.Up(), at.Name()
	name := nameFor(in, label)
	switch {
	case name == "":
		return nil, ErrNoName
	case name == old:
		return at, nil
	case p.taken(in, name) && !strings.EqualFold(name, old):
		return nil, errTaken(label)
	}
	r := p.references()
	if in.Name() == Fields || in.Name() == "outcomes" {
		if file := p.scriptWith(old, in.Name() == Fields); file != "" {
			return nil, fmt.Errorf("the file %s uses the name %q, and would no longer work; keep the name", file, old)
		}
	}
	switch {
	case in[0] == Fields:
		r.renameField(dotted(at), name)
	case len(in) > 1:
	case in[0] == Roles:
		changeAll(slices.Concat(r.holders, r.others), swapping(old, name))
		for _, with := range r.links {
			relink(with, true, swapping(old, name))
		}
	case in[0] == Activities:
		changeAll(r.activities, swapping(old, name))
		for _, route := range r.routes {
			if route.Is(yamledit.Scalar) && route.Text == old {
				route.Text = name
			}
		}
	}
	p.node(at).Key = name
	return in.To(name), nil
}

// scriptWith returns a service or a letter that has a field's name, or an outcome's in quotation marks.
func (p *Path) scriptWith(name string, field bool) string {
	pattern := `["']` + regexp.QuoteMeta(name) + `["']`
	if field {
		pattern = `[.{"']` + regexp.QuoteMeta(name) + `($|[^\pL\pN_])`
	}
	uses := regexp.MustCompile(pattern)
	for _, file := range slices.Sorted(maps.Keys(p.scripts)) {
		if uses.MatchString(p.scripts[file]) {
			return file
		}
	}
	return ""
}

func (r *references) renameField(field []string, name string) {
	renamed := func(text string) string {
		steps := Place(strings.Split(text, "."))
		if steps.Within(field) {
			steps[len(field)-1] = name
		}
		return strings.Join(steps, ".")
	}
	changeAll(slices.Concat(r.views, r.parts), renamed)
	for _, with := range r.links {
		relink(with, false, renamed)
	}
	for _, text := range r.texts {
		text.Text = changePlaceholders(text.Text, renamed)
	}
	for _, e := range r.expressions {
		e.Text = renameIn(e.Text, e.list, field, name)
	}
}

// changePlaceholders gives each {field} in a text another name, or with "" drops it.
func changePlaceholders(text string, to func(string) string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		return strings.TrimSuffix("{"+to(strings.Trim(found, "{}"))+"}", "{}")
	})
}

// luaToken matches the pieces of an expression: text, a number, a name with the bracket of a call, or a sign.
var luaToken = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\d[\w.]*|[\pL_][\pL\pM\pN_]*(?:\s*\()?|\.\.|\S`)

// renameIn changes a field's name in an expression that starts from a list's item, or from the top of the document.
// It follows a name through dots and indexes, as in lines[1].price.
func renameIn(source string, list, field []string, name string) string {
	var chain Place
	var outer []Place
	previous := ""
	return luaToken.ReplaceAllStringFunc(source, func(token string) string {
		defer func(was string) { previous = was }(token)
		first, _ := utf8.DecodeRuneInString(token)
		quote := ""
		switch {
		case token == "[":
			outer = append(outer, chain)
			return token
		case token == "]" && len(outer) > 0:
			chain, outer = outer[len(outer)-1], outer[:len(outer)-1]
			return token
		case previous == "[" && len(token) > 1 && (first == '"' || first == '\'') &&
			chain.To(token[1:len(token)-1]).Within(field[:min(len(field), len(chain)+1)]):
			quote, chain = string(first), chain.To(token[1:len(token)-1])
			outer[len(outer)-1] = chain
		case first != '_' && !unicode.IsLetter(first) || strings.HasSuffix(token, "("):
			return token
		case previous == ".":
			chain = chain.To(token)
		default:
			chain = Place(list).To(token)
		}
		if slices.Equal(chain, field) {
			return quote + name + quote
		}
		return token
	})
}
