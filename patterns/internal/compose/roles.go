package compose

import (
	"cmp"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

func roleNames(p *model.Path) []string {
	var names []string
	for _, role := range p.Roles {
		names = append(names, role.Name)
	}
	return names
}

func (in *inliner) linkRole(link Link) {
	switch {
	case in.sub.Role(link.Own) == nil:
		in.errorf(link.Line, "%s is not a role of the subflow%s", quote(link.Own), model.Hint(link.Own, roleNames(in.sub)))
	case in.roles[link.Own] != "":
		in.errorf(link.Line, `%s is in "with" twice; remove one`, quote(link.Own))
	case in.parent.Role(link.Parent) == nil:
		in.errorf(link.Line, "%s is not a role%s", quote(link.Parent), model.Hint(link.Parent, roleNames(in.parent)))
	default:
		in.roles[link.Own] = link.Parent
	}
}

// castRoles finds or makes a role of the parent for each role of the subflow.
func (in *inliner) castRoles() {
	if in.castStarter(); in.failed {
		return
	}
	for _, role := range in.sub.Roles {
		bySignal := slices.ContainsFunc(in.sub.Signals, func(s model.Signal) bool { return slices.Contains(s.Names, role.Name) })
		byActivity := slices.ContainsFunc(in.sub.Activities, func(a model.Activity) bool {
			return slices.Contains(a.Names, role.Name)
		})
		switch {
		case in.roles[role.Name] != "":
		case len(role.Fixed) > 0 || byActivity && !bySignal:
			in.addRole(role, in.inside(role.Name))
		case in.parent.Role(role.Name) != nil:
			in.roles[role.Name] = role.Name
		case bySignal: // it is shared by name, like its signal
			in.addRole(role, role.Name)
		default:
			in.errorf(in.call.LineOf("with", "subflow"), "the subflow of %s has the role %s, and this path does not "+
				"say who that is; add with: {%s: ROLE}", quote(in.call.Name), quote(role.Name), role.Name)
		}
	}
	if in.failed {
		return
	}
	if in.call.By == "" { // the subflow has no starter
		in.call.By = in.role(in.sub.Activities[0].LineOf("by"), in.sub.Activities[0].By)
	}
	for _, role := range in.sub.Roles {
		in.keepApart(role)
		in.staff(role)
	}
}

func (in *inliner) addRole(role model.Role, name string) {
	in.roles[role.Name] = name
	role.Name, role.Not = name, nil
	in.parent.Roles = append(in.parent.Roles, role)
}

// castStarter makes the holder of the parent's activity the subflow's starter.
func (in *inliner) castStarter() {
	call := in.call
	if call.By != "" && in.parent.Role(call.By) == nil {
		in.errorf(call.LineOf("by"), "%s is not a role%s", quote(call.By), model.Hint(call.By, roleNames(in.parent)))
		return
	}
	for _, role := range in.sub.Roles {
		if !role.Starter {
			continue
		}
		mapped := in.roles[role.Name]
		if call.By = cmp.Or(call.By, mapped); call.By == "" && in.parent.Role(role.Name) != nil {
			call.By = role.Name
		}
		switch {
		case call.By == "":
			in.errorf(call.Line, "%s does not say who starts its subflow as %s; add by: and a role", quote(call.Name),
				quote(role.Name))
		case mapped != "" && mapped != call.By:
			in.errorf(call.LineOf("with"), `the subflow's starter %s is whoever does %s, which is %s; take it out of `+
				`"with", or change "by"`, quote(role.Name), quote(call.Name), quote(call.By))
		}
		in.roles[role.Name] = call.By
	}
}

// keepApart carries a role's "not" over to the role that it stands for.
func (in *inliner) keepApart(role model.Role) {
	cast := in.parent.Role(in.roles[role.Name])
	for _, own := range role.Not {
		if other := in.role(role.LineOf("not"), own); other == cast.Name {
			in.errorf(in.call.LineOf("with", "subflow"), "the subflow's %s and %s must be different people, and here "+
				"both are %s; map one to another role", quote(role.Name), quote(own), quote(other))
		} else {
			cast.Not = union(cast.Not, other)
		}
	}
}

func (in *inliner) role(line int, name string) string {
	if name != "" && in.roles[name] == "" { // the checker names an activity without "by"
		in.errorf(line, "%s is not a role%s", quote(name), model.Hint(name, roleNames(in.sub)))
	}
	return in.roles[name]
}

func (in *inliner) roleList(line int, names []string) []string {
	var roles []string
	for _, name := range names {
		roles = union(roles, in.role(line, name))
	}
	return roles
}
