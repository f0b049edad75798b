package design

import (
	"regexp"
	"slices"
	"strings"

	"example.org/lwe/patterns"
)

// Operand is something that a condition can test, or a formula use: a field, or a figure about one that holds many
// values.
type Operand struct {
	// Source is how an expression writes it.
	Source string
	Type   Type
	// Label is the field's. Function is count, sum, avg, min or max, or ""; Counted is the value that count looks for.
	Label, Function, Counted string
	Choices                  []string
}

// Operands returns what the expression at a place can name.
func (p *Path) Operands(at Place) []Operand {
	top, skip := Place{Fields}, 0
	for i := 1; at[0] == Fields && i < len(at)-1; i++ {
		if at[i] == "of" && at[i-1] != Fields {
			top, skip = at[:i+1].To(Fields), len(dotted(at[:i]))
		}
	}
	if skip > 0 && p.Type(top.Up()) != Group {
		return []Operand{p.operand(top.Up(), "item")}
	}
	var all []Operand
	for _, leaf := range p.Leaves(top) {
		o := p.operand(leaf, strings.Join(dotted(leaf)[skip:], "."))
		own := len(at) > 1 && (at[0] == Activities && p.Has(at[:2].To("each")) || at.Within(leaf))
		switch {
		case skip == 0 && !own && p.keyed(o.Source):
			all = append(all, o.figures()...)
		case o.Type == List:
			all = append(append(all, o, o.figure("count", "")), p.columns(leaf, o.Source)...)
		default:
			all = append(all, o)
		}
	}
	return all
}

func (p *Path) operand(field Place, source string) Operand {
	o := Operand{Source: source, Type: p.Type(field), Label: p.FullLabel(field)}
	if o.Type == Choice {
		o.Choices = p.Words(field.To("of"))
	}
	return o
}

func (p *Path) columns(list Place, source string) []Operand {
	if p.Type(list.To("of")) != Group {
		return p.operand(list.To("of"), source).figures()
	}
	var all []Operand
	for _, column := range p.Leaves(list.To("of", Fields)) {
		inner := strings.Join(dotted(column)[len(dotted(list)):], ".")
		all = append(all, p.operand(column, source+"."+inner).figures()...)
	}
	return all
}

// keyed reports whether a field holds a value for each task of some activity.
func (p *Path) keyed(part string) bool {
	return slices.ContainsFunc(p.root.Get(Activities).Entries(), func(a *node) bool {
		each := a.Get("each").String()
		return each != "" && each != "false" && each != part && covers(words(a.Get("edit")), part)
	})
}

// figures returns what can be said of many values of the operand's type.
func (o Operand) figures() []Operand {
	var all []Operand
	switch {
	case o.Type.Numeric():
		for _, function := range []string{"sum", "avg", "min", "max"} {
			all = append(all, o.figure(function, ""))
		}
	case o.Type == Bool:
		all = append(all, o.figure("count", "true"), o.figure("count", "false"))
	}
	for _, choice := range o.Choices {
		all = append(all, o.figure("count", luaText(choice)))
	}
	return all
}

func (o Operand) figure(function, counted string) Operand {
	source := function + "(" + strings.TrimSuffix(o.Source+", "+counted, ", ") + ")"
	if function == "count" {
		o.Type = Number
	}
	return Operand{Source: source, Type: o.Type, Label: o.Label, Function: function, Counted: Typed(counted)}
}

// The operators that are not written as a sign. Yes is a field on its own, which in a formula is that field's value.
const (
	Yes      = ""
	No       = "not"
	Empty    = "empty"
	Filled   = "not empty"
	Contains = "contains"
	Days     = "days"
)

// Comparisons returns the operators with which the operand can be tested.
func (o Operand) Comparisons() []string {
	switch o.Type {
	case Number, Money, Date:
		return []string{">", ">=", "<", "<=", "==", "~=", Filled, Empty}
	case Text, Serial:
		return []string{"==", "~=", Contains, Filled, Empty}
	case Choice:
		return []string{"==", "~=", Filled, Empty}
	case Bool:
		return []string{Yes, No}
	}
	return []string{Filled, Empty}
}

// Calculations returns the operators with which a formula can go on from the operand.
func (o Operand) Calculations() []string {
	switch {
	case o.Type.Numeric():
		return []string{Yes, "+", "-", "*", "/"}
	case o.Type == Date:
		return []string{Days, Yes}
	}
	return []string{Yes}
}

// Literal returns a value, typed as in a form, as an expression writes it.
func (o Operand) Literal(typed string) (string, error) {
	if !o.Type.Numeric() && o.Type != Date {
		return luaText(typed), nil
	}
	field := patterns.Field{Type: "number"}
	switch o.Type {
	case Money:
		field.Type = "money"
	case Date:
		field.Type = "date"
	}
	value, err := field.Parse(typed)
	switch {
	case err != nil || value.IsEmpty():
		return "", err
	case o.Type == Date:
		return luaText(value.String()), nil
	}
	return value.String(), nil
}

var (
	escaping   = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	unescaping = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`, `\n`, "\n", `\t`, "\t")
)

func luaText(text string) string { return `"` + escaping.Replace(text) + `"` }

// Typed undoes [Operand.Literal].
func Typed(literal string) string {
	if len(literal) > 1 && (literal[0] == '"' || literal[0] == '\'') {
		return unescaping.Replace(literal[1 : len(literal)-1])
	}
	return literal
}

// Term is one test of a condition, or a formula. Right is a literal or another operand's source; while it is
// missing, the checker refuses the path.
type Term struct {
	Left            Operand
	Operator, Right string
}

// HasRight reports whether the operator takes a second value.
func (t Term) HasRight() bool { return !slices.Contains([]string{Yes, No, Empty, Filled}, t.Operator) }

// String returns the term as an expression.
func (t Term) String() string {
	switch t.Operator {
	case Empty, Filled:
		return t.Operator + "(" + t.Left.Source + ")"
	case Yes, No:
		return strings.TrimSpace(t.Operator + " " + t.Left.Source)
	case Contains, Days:
		return t.Operator + "(" + t.Left.Source + ", " + t.Right + ")"
	}
	return strings.TrimSpace(t.Left.Source + " " + t.Operator + " " + t.Right)
}

// Condition is tests that must all hold, or of which one must.
type Condition struct {
	Terms  []Term
	Either bool
}

// String returns the condition as an expression.
func (c Condition) String() string {
	var terms []string
	for _, t := range c.Terms {
		terms = append(terms, t.String())
	}
	if c.Either {
		return strings.Join(terms, " or ")
	}
	return strings.Join(terms, " and ")
}

var literal = regexp.MustCompile(`^(-?\d+(\.\d+)?|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|)$`)

// ReadCondition takes an expression apart, if it is no more than the forms can build. The function gives the
// operators that each operand may have.
func ReadCondition(source string, operands []Operand, operators func(Operand) []string) (c Condition, simple bool) {
	var joints []string
	terms := [][]string{nil}
	for _, token := range tokens(source) {
		if token == "and" || token == "or" {
			joints, terms = append(joints, token), append(terms, nil)
		} else {
			terms[len(terms)-1] = append(terms[len(terms)-1], token)
		}
	}
	if c.Either = slices.Contains(joints, "or"); c.Either && slices.Contains(joints, "and") {
		return c, false
	}
	for _, term := range terms {
		t, found := readTerm(strings.Join(term, "\x00"), operands, operators)
		if !found {
			return c, false
		}
		c.Terms = append(c.Terms, t)
	}
	return c, true
}

var callSpace = regexp.MustCompile(`^([\pL_][\pL\pM\pN_]*)\s*\($`)

// tokens splits an expression so that its spacing no longer matters.
func tokens(source string) []string {
	var all []string
	for _, token := range luaToken.FindAllString(source, -1) {
		if call := callSpace.FindStringSubmatch(token); call != nil {
			all = append(all, call[1], "(")
		} else {
			all = append(all, token)
		}
	}
	return all
}

// readTerm finds the term that is written with the same tokens.
func readTerm(written string, operands []Operand, operators func(Operand) []string) (Term, bool) {
	const hole = "\x01"
	packed := func(source string) string {
		return strings.ReplaceAll(strings.Join(tokens(source), "\x00"), "\x00", "")
	}
	plain := strings.ReplaceAll(written, "\x00", "")
	for _, left := range operands {
		if !strings.Contains("\x00"+written+"\x00", "\x00"+strings.Join(tokens(left.Source), "\x00")+"\x00") {
			continue
		}
		for _, operator := range operators(left) {
			t := Term{left, operator, hole}
			before, after, _ := strings.Cut(packed(t.String()), hole)
			right, starts := strings.CutPrefix(plain, before)
			right, ends := strings.CutSuffix(right, after)
			other := slices.IndexFunc(operands, func(o Operand) bool { return packed(o.Source) == right })
			if t.Right = right; other >= 0 {
				t.Right = operands[other].Source
			}
			if starts && ends && (right == "" || other >= 0 || literal.MatchString(right)) &&
				strings.Join(tokens(t.String()), "\x00") == written {
				return t, true
			}
		}
	}
	return Term{}, false
}
