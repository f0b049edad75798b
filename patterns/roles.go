package patterns

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// people maps roles to addresses. Like a document it belongs to a branch, is shared, and is copied before a change.
type people map[string][]string

func (p people) first(role string) string {
	if len(p[role]) == 0 {
		return ""
	}
	return p[role][0]
}

// Role is a role whose people someone has to name.
type Role struct {
	Name, Label string
	Many        bool
	// Not lists the roles that its people must not have.
	Not []string
	// People are the ones named so far.
	People []string
	// Staff says, where the role is filled from the staff list if nobody is named, with whom: "someone with skills:
	// databases".
	Staff string `json:",omitempty"`
}

func describeRole(role *model.Role, known people) Role {
	return Role{Name: role.Name, Label: model.Humanise(ownName(role.Name)), Many: role.Many, Not: role.Not, People: known[role.Name]}
}

// OpenRoles returns the roles that the starter names.
func (p *Path) OpenRoles() []Role {
	var open []Role
	for i := range p.model.Roles {
		role := &p.model.Roles[i]
		if !role.Starter && len(role.Fixed) == 0 && !p.namedLater(role.Name) {
			open = append(open, describeStaffed(role, nil))
		}
	}
	return open
}

func (p *Path) namedLater(role string) bool {
	return slices.ContainsFunc(p.model.Activities, func(a model.Activity) bool { return slices.Contains(a.Names, role) }) ||
		slices.ContainsFunc(p.model.Signals, func(s model.Signal) bool { return slices.Contains(s.Names, role) })
}

// cast returns the people with whom a thread starts. The starter may also name the roles that the first activity does.
func (p *Path) cast(starter string, named people) (people, error) {
	given := people{}
	for _, role := range p.model.Roles {
		if role.Starter {
			given[role.Name] = []string{starter}
		} else if len(role.Fixed) > 0 {
			given[role.Name] = role.Fixed
		}
	}
	allowed := slices.Clone(p.activity(0).Names)
	for _, role := range p.OpenRoles() {
		allowed = append(allowed, role.Name)
	}
	cast, err := p.name(given, named, allowed)
	if err != nil {
		return nil, err
	}
	var missing []error
	for _, role := range p.OpenRoles() {
		if len(cast[role.Name]) == 0 {
			missing = append(missing, unnamed(role.Name))
		}
	}
	if missing != nil {
		return nil, errors.Join(missing...)
	}
	return cast, p.keepApart(cast, cast)
}

// unnamedError is the name of a role that needs people and has none.
type unnamedError string

func (role unnamedError) Error() string {
	return fmt.Sprintf("nobody is named for the role %q; name someone, as in --role %[1]s=ADDRESS", ownName(string(role)))
}

func unnamed(role string) error { return unnamedError(role) }

// name returns the people after a step has named some of the allowed roles.
func (p *Path) name(known, named people, allowed []string) (people, error) {
	if len(named) == 0 {
		return known, nil
	}
	next := people{}
	maps.Copy(next, known)
	for _, name := range sortedKeys(named) {
		role, addresses := p.model.Role(name), named[name]
		switch {
		case role == nil:
			return nil, fmt.Errorf("%q is not a role to be named here%s", name, didYouMean(name, allowed))
		case !slices.Contains(allowed, name) && p.namedLater(name):
			return nil, fmt.Errorf("the role %q is named in another activity; leave it out here", name)
		case !slices.Contains(allowed, name):
			return nil, fmt.Errorf("the role %q is already filled; leave it out", name)
		case len(addresses) == 0:
			return nil, unnamed(name)
		case len(addresses) > 1 && !role.Many:
			return nil, fmt.Errorf("the role %q takes one person, and %d are named; name one", name, len(addresses))
		case len(addresses) > maxOpenings:
			return nil, fmt.Errorf("the role %q takes at most %d people", name, maxOpenings)
		}
		seen := map[string]bool{}
		for _, address := range addresses {
			if !isAddress(address) || seen[address] {
				return nil, fmt.Errorf("the role %q has %.80q twice, or it is not a mail address", name, address)
			}
			seen[address] = true
		}
		next[name] = addresses
	}
	return next, p.keepApart(next, named)
}

func isAddress(s string) bool {
	normal, err := model.Address(s)
	return err == nil && normal == s
}

// keepApart enforces every "not" that touches a role just named.
func (p *Path) keepApart(cast, named people) error {
	for _, role := range p.model.Roles {
		for _, other := range role.Not {
			if named[role.Name] == nil && named[other] == nil {
				continue
			}
			for _, address := range cast[role.Name] {
				if slices.Contains(cast[other], address) {
					return fmt.Errorf("%s cannot be both %s and %s; name someone else", address, role.Name, other)
				}
			}
		}
	}
	return nil
}

// needsRole reports whether the document can come from one of the nodes to an activity of the role, with nobody
// naming it on the way.
func (p *Path) needsRole(role string, from []int) bool {
	names := func(node int) bool {
		return slices.Contains(p.activity(node).Names, role) || p.activity(node).Stays != nil &&
			slices.ContainsFunc(p.activity(node).Outcomes, func(o model.Outcome) bool { return slices.Contains(p.model.Signal(o.Name).Names, role) })
	}
	for target, activity := range p.model.Activities {
		if activity.By != role || activity.Stays != nil || activity.Retired {
			continue
		}
		leads := p.graph.Leading(target, names)
		if slices.ContainsFunc(from, func(node int) bool { return node == target || leads[node] }) {
			return true
		}
	}
	return false
}

// playing returns everyone to whom a step that counts gives the role.
func (c *cut) playing(role string) []string {
	var found []string
	for _, n := range c.thread.nodes {
		if (n.index == 0 || n.step.Roles != nil && n.recast == nil) && c.counts(n) {
			found = append(found, c.castOf(n)[role]...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// takesPart reports whether the person started the thread or has a role in it, as far as the cut tells.
func (c *cut) takesPart(person string) bool {
	for _, n := range c.thread.nodes {
		if !c.steps.has(n.index) || n.index > 0 && n.step.Roles == nil && n.recast == nil {
			continue
		}
		for _, addresses := range n.roles {
			if slices.Contains(addresses, person) {
				return true
			}
		}
	}
	return person == c.thread.Starter() || slices.ContainsFunc(c.thread.newcomers, func(n *node) bool {
		return c.steps.has(n.index) &&
			(n.step.Holder == person || slices.ContainsFunc(n.step.Errands, func(e Errand) bool { return e.Holder == person }))
	})
}

// TakesPart reports whether the person started the thread or has a role in it.
func (t *Thread) TakesPart(person string) bool { return t.path != nil && t.present().takesPart(person) }
