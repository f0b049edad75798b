package check

import (
	"slices"

	"example.org/lwe/patterns/internal/model"
)

const (
	maxTraits = 20
	maxCount  = 100
)

// staffing checks the roles that are filled from a staff list.
func (c *checker) staffing() {
	for i := range c.path.Roles {
		role := &c.path.Roles[i]
		name, line := quote(role.Name), role.LineOf("with", "of", "as", "count")
		switch {
		case (role.Of == "") != (role.As == "") || role.As != "" && !isLine(role.As, maxName):
			c.errorf(line, `"of" names a role and "as" a column of the staff list; write both, like {of: requester, as: manager}`)
		case !role.Staffed() && role.Count != 0:
			c.errorf(line, `"count" says how many to choose from the staff list; give %s a "with", or remove it`, name)
		case !role.Staffed():
		case role.Starter || len(role.Fixed) > 0:
			c.errorf(line, `the path already says who %s is; remove "is", or what chooses from the staff list`, name)
		case role.Count < 0 || role.Count > maxCount || len(role.With) > maxTraits:
			c.errorf(line, "a role takes at most %d people, by at most %d values; ask for fewer", maxCount, maxTraits)
		case role.Count > 1 && !role.Many:
			c.errorf(role.LineOf("count"), "%s is one person; add many: true, or remove the count", name)
		default:
			c.traits(role)
			c.relation(role)
			if slices.ContainsFunc(c.path.Signals, func(s model.Signal) bool { return slices.Contains(s.Names, role.Name) }) {
				c.warnf(line, "whoever raises the signal that names %s has to name someone; the staff list is not used there", name)
			}
		}
	}
}

func (c *checker) traits(role *model.Role) {
	line := role.LineOf("with")
	for _, trait := range role.With {
		if !isLine(trait.Column, maxName) || !isLine(trait.Value, maxLine) {
			c.errorf(line, `"with" needs a column and a value of one line; write it like {with: {skills: databases}}`)
			continue
		}
		for _, match := range model.Placeholder.FindAllStringSubmatch(trait.Value, -1) {
			c.traitField(role, match[1])
		}
	}
}

// traitField checks that whoever names the role knows the field by which its people are chosen.
func (c *checker) traitField(role *model.Role, field string) {
	line := role.LineOf("with")
	if c.views.Leaf(field) == nil {
		c.errorf(line, "%s is not a field%s", quote(field), c.hint(field, c.parts))
		return
	}
	for i := range c.path.Activities {
		a := &c.path.Activities[i]
		if i == 0 && !c.namedLater(role.Name) && !c.views.Edits(a, field) && c.views.Leaf(field).Value == "" {
			c.errorf(line, `%s is chosen by %s, which the starter cannot fill in; add names: [%s] to an activity that reads it`,
				quote(role.Name), quote(field), role.Name)
		} else if slices.Contains(a.Names, role.Name) && !c.views.Reads(a, field) {
			c.errorf(line, `%s names %s but cannot read %s, by which it is chosen; add that to its "read"`,
				quote(a.Name), quote(role.Name), quote(field))
		}
	}
}

func (c *checker) relation(role *model.Role) {
	line := role.LineOf("of")
	if role.Of == "" || c.role(line, role.Of) == nil {
		return
	}
	if c.namedLater(role.Of) && !c.namedLater(role.Name) {
		c.errorf(line, `%s is named only later, so %s cannot be found at the start; add it to the same "names"`,
			quote(role.Of), quote(role.Name))
	}
	other := role
	for range c.path.Roles {
		if other = c.path.Role(other.Of); other == nil {
			return
		} else if other == role {
			c.errorf(line, `%s is found by way of itself; name another role in "of"`, quote(role.Name))
			return
		}
	}
}
