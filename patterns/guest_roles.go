package patterns

// GuestRoles returns the names of the roles whose people may answer by plain reply.
func (p *Path) GuestRoles() []string {
	var names []string
	for _, role := range p.model.Roles {
		if role.Guest {
			names = append(names, role.Name)
		}
	}
	return names
}

// FirstRole returns the role that does the path's first activity.
func (p *Path) FirstRole() string { return p.activity(0).By }
