package guard

import (
	"fmt"
	"maps"
	"slices"

	"example.org/lwe/patterns/internal/value"
)

// Type is what is known of a value before any thread runs. A nil *Type may be anything.
type Type struct {
	Kind value.Kind
	// Date and Choices narrow text.
	Date    bool
	Choices []string
	// Item is the type of a list's items or of a keyed map's entries.
	Item *Type
	// Members are a group's fields. A map without them is keyed.
	Members map[string]*Type
}

// String names the type in a sentence.
func (t *Type) String() string {
	switch {
	case t == nil || t.Kind == value.KindNil:
		return "nothing"
	case t.Date:
		return "a date"
	case t.Kind == value.KindText:
		return "text"
	case t.Kind == value.KindNumber:
		return "a number"
	case t.Kind == value.KindBool:
		return "true or false"
	case t.Kind == value.KindList:
		return "a list"
	case t.Members != nil:
		return "a group"
	}
	return "one entry for each task"
}

// may reports whether a value of this type can be of one of the kinds.
func (t *Type) may(kinds ...value.Kind) bool { return t == nil || slices.Contains(kinds, t.Kind) }

// many reports whether the type is a list or a keyed map.
func (t *Type) many() bool {
	return t != nil && (t.Kind == value.KindList || t.Kind == value.KindMap && t.Members == nil)
}

// innermost returns the type of what flatten finds in a value of this type.
func (t *Type) innermost() *Type {
	for t.many() {
		t = t.Item
	}
	if t != nil && t.Kind == value.KindMap {
		return nil
	}
	return t
}

// Problem is something in an expression that cannot be what its author meant.
type Problem struct {
	Message string
	// Word is a name or choice that does not exist, and Known are those that do.
	Word  string
	Known []string
}

// Check returns the expression's type over a group of fields, and its problems.
func (e *Expr) Check(doc *Type) (*Type, []Problem) {
	c := &typer{doc: doc}
	return c.typeOf(e.root), c.problems
}

// CheckCondition returns the problems of an expression that should give true or false.
func (e *Expr) CheckCondition(doc *Type) []Problem {
	c := &typer{doc: doc}
	c.condition(e.root)
	return c.problems
}

type typer struct {
	doc      *Type
	problems []Problem
}

func (c *typer) report(format string, args ...any) {
	c.problems = append(c.problems, Problem{Message: fmt.Sprintf(format, args...)})
}

func (c *typer) condition(n *node) {
	if n.op == "and" || n.op == "or" {
		for _, arg := range n.args {
			// "discount and discount > 5" is how Lua asks whether a field is filled in.
			if n.op == "and" && arg.dotted() != "" {
				c.typeOf(arg)
			} else {
				c.condition(arg)
			}
		}
	} else if t := c.typeOf(n); !t.may(value.KindBool) {
		c.report("%s is %s, not true or false; compare it with something, or write not empty(%[1]s)", n.source, t)
	}
}

func (c *typer) typeOf(n *node) *Type {
	switch n.op {
	case opLiteral:
		if n.literal.Kind() == value.KindNil {
			return nil
		}
		return &Type{Kind: n.literal.Kind()}
	case opField:
		return c.member(c.doc, n)
	}
	args := make([]*Type, len(n.args))
	for i, arg := range n.args {
		args[i] = c.typeOf(arg)
	}
	switch n.op {
	case opMember:
		return c.member(args[0], n)
	case opIndex:
		return c.index(args[0], n)
	case opCall:
		return c.call(n, args)
	}
	return c.operation(n, args)
}

func (c *typer) operation(n *node, args []*Type) *Type {
	switch n.op {
	case "and", "or":
		if args[0] != nil && args[1] != nil && args[0].Kind == args[1].Kind &&
			!args[0].may(value.KindList, value.KindMap) {
			return &Type{Kind: args[0].Kind}
		}
		return nil
	case "not":
		return &Type{Kind: value.KindBool}
	case "==", "~=", "<", "<=", ">", ">=":
		c.comparison(n, args)
		return &Type{Kind: value.KindBool}
	case "..":
		c.need(n, args, "text or a number", value.KindText, value.KindNumber)
		return &Type{Kind: value.KindText}
	case "#":
		c.need(n, args, "text or a list", value.KindText, value.KindList, value.KindMap)
	default:
		c.need(n, args, "a number", value.KindNumber)
	}
	return &Type{Kind: value.KindNumber}
}

// need reports each operand that cannot be of one of the kinds.
func (c *typer) need(n *node, args []*Type, wanted string, kinds ...value.Kind) {
	for i, arg := range args {
		if !arg.may(kinds...) {
			c.report("%s is %s, but %s needs %s%s", n.args[i].source, arg, n.source, wanted, advice(arg))
		}
	}
}

func advice(t *Type) string {
	switch {
	case t.many():
		return "; use a function such as sum, count or contains"
	case t.Date:
		return `; dates are written "2026-03-31", and days(from, to) counts between them`
	}
	return ""
}

func (c *typer) member(of *Type, n *node) *Type {
	switch {
	case of == nil:
		return nil
	case of.many() && (of.Kind == value.KindList || of.Item.may(value.KindList, value.KindMap)):
		return &Type{Kind: value.KindList, Item: c.member(of.Item, n)}
	case of.many():
		c.report(`%s names no entry; write an address, file name or item number, as in %s["ann@example.org"]`,
			n.source, n.args[0].source)
		return nil
	}
	found, ok := of.Members[n.name]
	if !ok {
		c.problems = append(c.problems, Problem{
			Message: fmt.Sprintf("%q is not a field", n.source),
			Word:    n.name, Known: slices.Sorted(maps.Keys(of.Members)),
		})
	}
	return found
}

func (c *typer) index(of *Type, n *node) *Type {
	if of.many() {
		if key := n.args[1]; of.Kind == value.KindList && key.op == opLiteral && key.literal.Float() < 1 {
			c.report("%s names no item; items are numbered from 1", n.source)
		}
		return of.Item
	}
	c.need(n, []*Type{of}, "a list", value.KindMap)
	return nil
}

func (c *typer) comparison(n *node, args []*Type) {
	equality := n.op == "==" || n.op == "~="
	before := len(c.problems)
	c.match(n.args[0], n.args[1], args[0], args[1], equality)
	if !equality && len(c.problems) == before {
		c.need(n, args, "numbers, dates or text", value.KindNumber, value.KindText)
	}
}

// match reports two sides that can never be alike.
func (c *typer) match(left, right *node, a, b *Type, equality bool) {
	switch {
	case a == nil || b == nil:
	case a.Kind != b.Kind && left.op == "not":
		c.report("not applies to %s alone; put the comparison after it in brackets", left.args[0].source)
	case a.Kind != b.Kind:
		hint := advice(a)
		if hint == "" {
			hint = advice(b)
		}
		c.report("%s is %s and %s is %s, so they cannot be compared%s", left.source, a, right.source, b, hint)
	default:
		c.literalFits(left, a, right, equality)
		c.literalFits(right, b, left, equality)
	}
}

func (c *typer) literalFits(field *node, t *Type, other *node, equality bool) {
	if other.literal.Kind() != value.KindText {
		return
	}
	text := other.literal.String()
	if t.Date {
		c.needDate(other)
	} else if equality && t.Choices != nil && !slices.Contains(t.Choices, text) {
		c.problems = append(c.problems, Problem{
			Message: fmt.Sprintf("%q is not a choice of %s", text, field.source), Word: text, Known: t.Choices,
		})
	}
}

func (c *typer) needDate(n *node) {
	if _, isDate := date(n.literal); !isDate && n.literal.Kind() == value.KindText {
		c.report(`%s is not a date; write it as year, month and day, such as "2026-03-31"`, n.source)
	}
}

func (c *typer) call(n *node, args []*Type) *Type {
	switch n.name {
	case "sum", "avg", "min", "max":
		return c.aggregate(n, args)
	case "count", "contains", "empty":
		if len(args) == 2 && args[0].many() && !args[0].Item.many() {
			c.match(n.args[0], n.args[1], args[0].Item, args[1], true)
		}
		if n.name != "count" {
			return &Type{Kind: value.KindBool}
		}
	case "lower", "upper":
		c.need(n, args, "text", value.KindText)
		return &Type{Kind: value.KindText}
	case "days":
		c.need(n, args, "dates", value.KindText)
		c.needDate(n.args[0])
		c.needDate(n.args[1])
	default:
		c.need(n, args, "a number", value.KindNumber)
	}
	return &Type{Kind: value.KindNumber}
}

func (c *typer) aggregate(n *node, args []*Type) *Type {
	inner := make([]*Type, len(args))
	for i, arg := range args {
		inner[i] = arg.innermost()
		if arg.many() && arg.Item != nil && arg.Item.Members != nil {
			c.report("%s is a list of groups; name one of their fields, as in %[1]s.amount", n.args[i].source)
		}
	}
	if n.name == "min" || n.name == "max" {
		c.need(n, inner, "numbers, dates or text", value.KindNumber, value.KindText)
		return inner[0]
	}
	c.need(n, inner, "numbers", value.KindNumber)
	return &Type{Kind: value.KindNumber}
}
