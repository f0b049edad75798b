package check

import (
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// serials checks that each serial number has a format, and one task that gives it.
func (c *checker) serials() {
	for _, leaf := range c.views.Leaves {
		name := quote(leaf.Part)
		switch {
		case leaf.Item != nil && holdsSerial(leaf.Item):
			c.errorf(leaf.Line, "the items of %s cannot have serial numbers; make that a field outside the list", name)
		case leaf.Type != model.Serial && leaf.Format != "":
			c.errorf(leaf.LineOf("format"), `"format" belongs to a serial number; give %s the type serial, or remove it`, name)
		case leaf.Type != model.Serial:
		case leaf.Value != "" || leaf.Check != "":
			c.errorf(leaf.LineOf("value", "check"), `LWE gives the serial number %s; remove its "value" and "check"`, name)
		case leaf.Format != "" && !isSerialFormat(leaf.Format):
			c.errorf(leaf.LineOf("format"), `a format is one line with one {n}, and may have {year}; write it like "ETD-{year}-{n:5}"`)
		default:
			c.giver(leaf)
		}
	}
}

func holdsSerial(f *model.Field) bool {
	return f.Type == model.Serial || f.Format != "" || f.Item != nil && holdsSerial(f.Item) ||
		slices.ContainsFunc(f.Fields, func(inner model.Field) bool { return holdsSerial(&inner) })
}

func isSerialFormat(format string) bool {
	return isLine(format, maxLine) && strings.Count(format, "{n") == 1 &&
		!strings.ContainsAny(model.SerialMark.ReplaceAllString(format, ""), "{}")
}

func (c *checker) giver(leaf *model.Leaf) {
	name := quote(leaf.Part)
	var givers []*model.Activity
	for i := range c.path.Activities {
		if a := &c.path.Activities[i]; a.Edit != nil && c.views.Edits(a, leaf.Part) {
			givers = append(givers, a)
		}
	}
	if len(givers) == 0 {
		c.errorf(leaf.Line, `no activity gives the serial number %s; list it under the "edit" of one`, name)
		return
	}
	a := givers[len(givers)-1]
	line, role := a.LineOf("edit:"+leaf.Part, "edit"), c.path.Role(a.By)
	switch {
	case len(givers) > 1:
		c.errorf(line, `%s and %s would both give the serial number %s; list it under one "edit" only`,
			quote(givers[0].Name), quote(a.Name), name)
	case a.Each != "":
		c.errorf(line, `an activity with "each" cannot give the serial number %s; let one before or after it do that`, name)
	case role != nil && len(role.Fixed) != 1:
		c.warnf(line, "each holder counts alone, so %s is unique only for each holder; make %s one fixed address",
			name, quote(a.By))
	case slices.ContainsFunc(a.Rules, func(r model.Rule) bool { return r.Do == model.Reassign }):
		c.warnf(line, "each holder counts alone, so %s is unique only for each holder; do not reassign %s",
			name, quote(a.Name))
	}
}
