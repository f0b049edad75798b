package check

import (
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/model"
	"example.org/lwe/patterns/internal/value"
)

// named is a field with its dotted name in the document, or in the item of a list.
type named struct {
	*model.Field
	part string
}

// members returns the fields and those of their groups, without going into lists.
func members(prefix string, fields []model.Field) []named {
	var all []named
	for i := range fields {
		f := named{&fields[i], prefix + fields[i].Name}
		if all = append(all, f); f.Type == model.Group {
			all = append(all, members(f.part+".", f.Fields)...)
		}
	}
	return all
}

func (c *checker) fields() {
	c.shapes(c.path.Fields)
	all := members("", c.path.Fields)
	for _, f := range all {
		if f.part == model.Files || f.part == model.Comments {
			c.errorf(f.Line, "%s already names a part of every document; call the field something else", quote(f.part))
		}
		c.documentField(f)
	}
	c.cycles(all)
	for i, leaf := range c.views.Leaves {
		if leaf.Keyed {
			c.keyed(i, leaf)
		}
	}
}

func (c *checker) shapes(fields []model.Field) {
	seen := distinct{}
	for i := range fields {
		f := &fields[i]
		switch {
		case guard.IsKeyword(f.Name):
			c.errorf(f.Line, "%s is a word of Lua, so guards could not name it; call the field something else",
				quote(f.Name))
		case !guard.IsName(f.Name) || !isLine(f.Name, maxName):
			c.errorf(f.Line, "%s cannot be the name of a field; use up to %d letters, digits and _, starting with a "+
				`letter, and put the wording in "label"`, quote(f.Name), maxName)
		}
		c.once(seen, f.Line, "field", f.Name)
		c.shape(f, quote(f.Name))
	}
}

// shape checks that a field has what its type needs, and nothing of another type's.
func (c *checker) shape(f *model.Field, title string) {
	switch {
	case !slices.Contains(model.Types(), string(f.Type)):
		c.errorf(f.LineOf("type"), "%s is not a type%s", quote(string(f.Type)), c.hint(string(f.Type), model.Types()))
	case f.Type == model.Choice && len(f.Choices) == 0:
		c.errorf(f.Line, "%s has nothing to choose from; write {type: choice, of: [one, other]}", title)
	case f.Type == model.List && f.Item == nil:
		c.errorf(f.Line, "%s does not say what its items are; write {type: list, of: text}", title)
	case f.Type == model.Group && len(f.Fields) == 0:
		c.errorf(f.Line, "%s is a group without fields; write {type: group, fields: {street: text}}", title)
	case f.Type != model.Choice && len(f.Choices) > 0, f.Type != model.List && f.Item != nil,
		f.Type != model.Group && len(f.Fields) > 0:
		c.errorf(f.Line, "%s is of type %s, which has no such choices, items or fields; change its type", title, f.Type)
	case f.Value != "" && (f.Type == model.Group || f.HoldsFiles()):
		c.errorf(f.LineOf("value"), `%s cannot be computed, as it is a group or holds a file; remove "value"`, title)
	}
	seen := distinct{}
	for _, choice := range f.Choices {
		if line := f.LineOf("of:"+choice, "of"); !isLine(choice, maxLine) {
			c.errorf(line, "the choice %s must be one line of at most %d characters; shorten it", quote(choice),
				maxLine)
		} else {
			c.once(seen, line, "choice", choice)
		}
	}
	c.shapes(f.Fields)
	if f.Item != nil {
		c.item(f.Item, title)
	}
}

// item checks the item of a list, whose expressions see only that item.
func (c *checker) item(item *model.Field, list string) {
	c.shape(item, "the item of "+list)
	if item.Name != "" || item.Value != "" {
		c.errorf(item.Line, `the item of %s has no name or "value" of its own; compute a field inside it`, list)
	}
	scope := typeOf(item)
	if item.Type != model.Group {
		scope = &guard.Type{Kind: value.KindMap, Members: map[string]*guard.Type{model.ItemName: scope}}
	}
	c.condition(item.LineOf("check"), item.Check, scope)
	all := members("", item.Fields)
	for _, f := range all {
		c.condition(f.LineOf("check"), f.Check, scope)
		c.computed(f, scope)
	}
	c.cycles(all)
}

// documentField checks the rules of a field outside lists against the activities that edit it.
func (c *checker) documentField(f named) {
	c.computed(f, c.document)
	if f.Check == "" && !f.Required {
		return
	}
	if f.Type == model.Group {
		c.errorf(f.LineOf("check", "required"), `%s is a group; put "required" and "check" on its fields`,
			quote(f.part))
		return
	}
	var editors []int
	scope, bit := c.document, int(c.under(f.part).TrailingZeroBits())
	for node := range c.path.Activities {
		if c.edits[node].Bit(bit) == 1 {
			editors = append(editors, node)
		}
	}
	if len(editors) > 0 && c.path.Activities[editors[0]].Each != f.part {
		scope = c.scope(editors[0])
	}
	if f.Required && f.Value == "" && len(editors) == 0 {
		c.warnf(f.LineOf("required"), `%s is required, but no activity may edit it; add it to an "edit"`, quote(f.part))
	}
	inputs := c.inputs(c.condition(f.LineOf("check"), f.Check, scope))
	for _, node := range editors {
		if hidden := c.unread(node, inputs); hidden != "" {
			c.errorf(f.LineOf("check"), `%s edits %s but cannot read %s, which its check tests; add that to its "read"`,
				quote(c.path.Activities[node].Name), quote(f.part), quote(hidden))
		}
	}
}

// cycles reports computed fields that depend on themselves.
func (c *checker) cycles(all []named) {
	computed := slices.DeleteFunc(slices.Clone(all), func(f named) bool { return f.Value == "" })
	var trail []string
	done := make([]bool, len(computed))
	var visit func(int)
	visit = func(i int) {
		f := computed[i]
		if at := slices.Index(trail, f.part); at >= 0 {
			c.errorf(f.LineOf("value"), "%s is computed from itself (%.300s, %s); change one of these values",
				quote(f.part), strings.Join(trail[at:], ", "), f.part)
			return
		}
		trail = append(trail, f.part)
		for _, next := range dependencies(f, computed) {
			if !done[next] && c.errors <= maxFindings {
				visit(next)
			}
		}
		trail, done[i] = trail[:len(trail)-1], true
	}
	for i := range computed {
		if !done[i] {
			visit(i)
		}
	}
}

func dependencies(f named, computed []named) []int {
	expr, err := guard.Parse(f.Value)
	if err != nil {
		return nil
	}
	var found []int
	names := expr.Names()
	for i, other := range computed {
		if slices.ContainsFunc(names, func(name string) bool {
			return model.Matches(name, other.part) || model.Matches(other.part, name)
		}) {
			found = append(found, i)
		}
	}
	return found
}

// keyed checks a field that holds one entry for each task of an "each" activity.
func (c *checker) keyed(bit int, leaf *model.Leaf) {
	name := quote(leaf.Part)
	switch {
	case leaf.HoldsFiles():
		c.errorf(leaf.Line, `%s holds files, so an activity with "each" cannot edit it; let it edit files/ instead`,
			name)
	case leaf.Split && leaf.Type == model.List:
		c.errorf(leaf.Line, `one activity has a task for each item of %s, while another "each" edits it whole; `+
			"give that one a field of its own", name)
	}
	for node := range c.path.Activities {
		if a := &c.path.Activities[node]; a.Each == "" && c.edits[node].Bit(bit) == 1 {
			c.errorf(a.LineOf("edit:"+leaf.Part, "edit"),
				`%s has one entry for each task of an "each" activity, so %s cannot edit it too; use another field`,
				name, quote(a.Name))
		}
	}
}
