package patterns

import "strings"

// Vacancies returns the roles of another path for which an amendment to it may have to name people.
func (t *Thread) Vacancies(next *Path) []Role {
	cast := t.present().cast()
	var vacant []Role
	for i := range next.model.Roles {
		role := &next.model.Roles[i]
		added := t.path.model.Role(role.Name) == nil
		if !role.Starter && len(role.Fixed) == 0 && len(cast[role.Name]) == 0 && (added || !next.namedLater(role.Name)) {
			vacant = append(vacant, describeRole(role, nil))
		}
	}
	return vacant
}

// Subflows returns the names of the path's own activities that are other paths.
func (p *Path) Subflows() []string {
	var names []string
	for _, a := range p.model.Activities {
		if a.Subflow && !strings.Contains(a.Name, ".") {
			names = append(names, a.Name)
		}
	}
	return names
}
