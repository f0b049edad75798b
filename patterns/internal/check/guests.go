package check

import (
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// guest checks that a role's people can take part by plain replies, if it says that they may.
func (c *checker) guest(role *model.Role) {
	switch {
	case role.Unencrypted && !role.Guest:
		c.errorf(role.LineOf("unencrypted"), `only a guest gets letters that are not encrypted; add guest: true, or remove "unencrypted"`)
	case role.Guest && c.path.Confidential && !role.Unencrypted:
		c.errorf(role.LineOf("guest"), "the path is confidential, but a guest gets their view in an ordinary letter; "+
			`to make that exception for %s add unencrypted: true, or else remove "guest"`, quote(role.Name))
	}
	if !role.Guest || !c.holds(role.Name) {
		return
	}
	for _, owner := range c.path.Roles {
		if (owner.Name == c.path.Owner || c.path.Owner == "" && owner.Starter) &&
			(slices.Contains(role.Not, owner.Name) || slices.Contains(owner.Not, role.Name)) {
			c.warnf(role.LineOf("not", "guest"), "%s must be someone other than %s, who as the owner would witness their "+
				`replies, so they need LWE too; to let them answer by mail, make another role the "owner"`, quote(role.Name), quote(owner.Name))
			return
		}
	}
	for _, a := range c.path.Activities {
		switch {
		case a.By != role.Name:
		case a.Service+a.Merge+a.External != "":
			c.warnf(a.LineOf("service", "merge", "external"), "%s needs its holder's own LWE for a service or a contractor, "+
				"so %s cannot answer it by mail; give that part to another role", quote(a.Name), quote(role.Name))
		case slices.ContainsFunc(a.Rules, func(r model.Rule) bool { return r.Do == model.Run }):
			c.warnf(a.LineOf("rules"), "a rule of %s runs a service, which does not happen when %s answers by mail",
				quote(a.Name), quote(role.Name))
		}
	}
}
