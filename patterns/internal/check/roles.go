package check

import (
	"slices"

	"example.org/lwe/patterns/internal/model"
)

func (c *checker) roles() {
	if len(c.path.Roles) == 0 {
		c.errorf(c.path.LineOf("roles"), "the path has no roles; add some, such as roles: {author: starter}")
	}
	seen := distinct{}
	for i := range c.path.Roles {
		role := &c.path.Roles[i]
		c.name(role.Line, "a role", role.Name)
		c.once(seen, role.Line, "role", role.Name)
		c.people(role)
		c.separation(role)
		c.guest(role)
	}
	c.owner()
}

// holds reports whether someone in the role may get a task.
func (c *checker) holds(role string) bool {
	return slices.ContainsFunc(c.path.Activities, func(a model.Activity) bool {
		return a.By == role ||
			slices.ContainsFunc(a.Rules, func(r model.Rule) bool { return r.Do == model.Reassign && r.Name == role })
	})
}

// role returns the role of that name, or reports that there is none.
func (c *checker) role(line int, name string) *model.Role {
	role := c.path.Role(name)
	if role == nil && len(c.path.Roles) > 0 {
		var known []string
		for _, other := range c.path.Roles {
			known = append(known, other.Name)
		}
		c.errorf(line, "%s is not a role%s", quote(name), c.hint(name, known))
	}
	return role
}

func (c *checker) people(role *model.Role) {
	switch {
	case role.Starter && len(role.Fixed) > 0:
		c.errorf(role.Line, "%s is both the starter and a fixed address; keep one", quote(role.Name))
	case role.Starter && role.Many:
		c.errorf(role.LineOf("many"), `%s is the starter, who is one person; remove "many"`, quote(role.Name))
	case len(role.Fixed) > 1 && !role.Many:
		c.errorf(role.Line, "%s has several addresses; add many: true", quote(role.Name))
	}
	seen := distinct{}
	for _, written := range role.Fixed {
		if address, err := model.Address(written); err != nil {
			c.errorf(role.LineOf("is"), "%v", err)
		} else if address != written {
			c.errorf(role.LineOf("is"), "%s is not an address in its plain form; write %s", quote(written), address)
		}
		c.once(seen, role.LineOf("is"), "address", written)
	}
}

// separation checks that a role's "not" can be met.
func (c *checker) separation(role *model.Role) {
	fixed := map[string]bool{}
	for _, address := range role.Fixed {
		fixed[address] = true
	}
	seen := distinct{}
	for _, name := range role.Not {
		line := role.LineOf("not:"+name, "not")
		if !c.once(seen, line, "role", name) {
			continue
		}
		switch other := c.role(line, name); {
		case other == nil:
		case other == role:
			c.errorf(line, `%s cannot be someone other than itself; name another role in "not"`, quote(name))
		case other.Starter && role.Starter:
			c.errorf(line, "%s and %s are both the starter, so they cannot be different people; change one",
				quote(role.Name), quote(name))
		case slices.ContainsFunc(other.Fixed, func(address string) bool { return fixed[address] }):
			c.errorf(line, "%s and %s share a fixed address, so they cannot be different people; change one",
				quote(role.Name), quote(name))
		}
	}
}

func (c *checker) owner() {
	if c.path.Owner == "" {
		return
	}
	line := c.path.LineOf("owner")
	switch role := c.role(line, c.path.Owner); {
	case role == nil:
	case role.Many:
		c.errorf(line, "the owner is one person, but %s is several; choose another role", quote(role.Name))
	case c.namedLater(role.Name):
		c.errorf(line, `the owner must be known from the start; take %s out of "names", or choose another role`,
			quote(role.Name))
	}
}

// namedLater reports whether some activity or signal names the role, which is then not named when the thread starts.
func (c *checker) namedLater(name string) bool {
	role := c.path.Role(name)
	return role != nil && !role.Starter && len(role.Fixed) == 0 &&
		(slices.ContainsFunc(c.path.Activities, func(a model.Activity) bool { return slices.Contains(a.Names, name) }) ||
			slices.ContainsFunc(c.path.Signals, func(s model.Signal) bool { return slices.Contains(s.Names, name) }))
}

func (c *checker) namedRoles(pos model.Pos, names []string) {
	seen := distinct{}
	for _, name := range names {
		line := pos.LineOf("names:"+name, "names")
		c.once(seen, line, "role", name)
		if role := c.role(line, name); role != nil && (role.Starter || len(role.Fixed) > 0) {
			c.errorf(line, `the path already says who %s is; take it out of "names", or make the role {}`, quote(name))
		}
	}
}
