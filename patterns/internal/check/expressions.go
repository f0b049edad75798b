package check

import (
	"math/big"
	"strings"

	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/model"
	"example.org/lwe/patterns/internal/value"
)

// typeOf returns nil, which may be anything, for a type that does not exist.
func typeOf(f *model.Field) *guard.Type {
	if f == nil || f.Type.Kind() == value.KindText &&
		f.Type != model.Text && f.Type != model.Date && f.Type != model.File && f.Type != model.Choice && f.Type != model.Serial {
		return nil
	}
	t := &guard.Type{Kind: f.Type.Kind(), Date: f.Type == model.Date, Choices: f.Choices, Item: typeOf(f.Item)}
	if f.Type == model.Group {
		t.Members = map[string]*guard.Type{}
		for i := range f.Fields {
			t.Members[f.Fields[i].Name] = typeOf(&f.Fields[i])
		}
	}
	return t
}

// documentType returns the type of all fields, with each leaf's type passed through seen.
func (c *checker) documentType(seen func(bit int, leaf *model.Leaf, t *guard.Type) *guard.Type) *guard.Type {
	document := typeOf(&model.Field{Type: model.Group, Fields: c.path.Fields})
	for bit, leaf := range c.views.Leaves {
		if !leaf.Keyed && !leaf.Split {
			continue
		}
		group, names := document, strings.Split(leaf.Part, ".")
		for ; len(names) > 1 && group != nil; names = names[1:] {
			group = group.Members[names[0]]
		}
		if group != nil && group.Members != nil { // it is, unless a name is wrong
			group.Members[names[0]] = seen(bit, leaf, typeOf(leaf.Field))
		}
	}
	return document
}

// wholeLeaf is how a leaf looks outside "each" activities.
func wholeLeaf(_ int, leaf *model.Leaf, t *guard.Type) *guard.Type {
	if leaf.Keyed {
		return &guard.Type{Kind: value.KindMap, Item: t}
	}
	return t
}

// scope returns the fields as an activity's guards see them: a task of an "each" has only its own entry and item.
func (c *checker) scope(node int) *guard.Type {
	each := c.path.Activities[node].Each
	if each == "" {
		return c.document
	}
	return c.documentType(func(bit int, leaf *model.Leaf, t *guard.Type) *guard.Type {
		switch {
		case leaf.Part == each:
			return typeOf(leaf.Item)
		case leaf.Keyed && c.edits[node].Bit(bit) == 0:
			return wholeLeaf(bit, leaf, t) // another activity's entries
		}
		return t
	})
}

func (c *checker) parse(line int, src string) *guard.Expr {
	if src == "" {
		return nil
	}
	expr, err := guard.Parse(src)
	if err != nil {
		c.errorf(line, "%s cannot be read: %v", quote(src), err)
	}
	return expr
}

func (c *checker) problems(line int, problems []guard.Problem) {
	for _, problem := range problems {
		hint := ""
		if problem.Word != "" || problem.Known != nil {
			hint = c.hint(problem.Word, problem.Known)
		}
		c.errorf(line, "%s%s", strings.Join(strings.Fields(problem.Message), " "), hint)
	}
}

// condition checks a guard or a field's check. It returns nil if there is none, or if it is wrong.
func (c *checker) condition(line int, src string, scope *guard.Type) *guard.Expr {
	expr := c.parse(line, src)
	if expr == nil {
		return nil
	}
	if problems := expr.CheckCondition(scope); len(problems) > 0 {
		c.problems(line, problems)
		return nil
	}
	return expr
}

func (c *checker) computed(f named, scope *guard.Type) {
	line := f.LineOf("value")
	expr := c.parse(line, f.Value)
	if expr == nil {
		return
	}
	gives, problems := expr.Check(scope)
	c.problems(line, problems)
	if wanted := typeOf(f.Field); len(problems) == 0 && gives != nil && wanted != nil && !fits(gives, wanted) {
		c.errorf(line, `the value of %s is %s, but the field holds %s; give it the right "type"`,
			quote(f.part), gives, wanted)
	}
}

func fits(gives, wanted *guard.Type) bool {
	simple := gives.Kind == value.KindNumber || gives.Kind == value.KindBool
	return gives.Kind == wanted.Kind || simple && wanted.Kind == value.KindText && !wanted.Date
}

// inputs returns a bit for each leaf that an expression reads.
func (c *checker) inputs(expr *guard.Expr) *big.Int {
	leaves := new(big.Int)
	if expr != nil {
		for _, name := range expr.Names() {
			leaves.Or(leaves, c.under(name))
		}
	}
	return leaves
}

// under returns a bit for each leaf that a dotted name touches. The caller must not change it.
func (c *checker) under(name string) *big.Int {
	leaves, known := c.needs[name]
	if !known {
		leaves = new(big.Int)
		for bit, leaf := range c.views.Leaves {
			if model.Matches(name, leaf.Part) || model.Matches(leaf.Part, name) {
				leaves.SetBit(leaves, bit, 1)
			}
		}
		c.needs[name] = leaves
	}
	return leaves
}

// unread returns the first of the leaves that the activity cannot read, or "".
func (c *checker) unread(node int, leaves *big.Int) string {
	hidden := new(big.Int).AndNot(leaves, &c.reads[node])
	if hidden.Sign() == 0 {
		return ""
	}
	return c.views.Leaves[hidden.TrailingZeroBits()].Part
}
