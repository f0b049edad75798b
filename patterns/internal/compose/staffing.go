package compose

import (
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// staff carries the way in which a role is filled from a staff list over to the role that it stands for, unless the
// parent has a way of its own.
func (in *inliner) staff(role model.Role) {
	cast := in.parent.Role(in.roles[role.Name])
	copied := cast.Line == role.Line && cast.Of == role.Of && slices.Equal(cast.With, role.With)
	if !role.Staffed() || cast.Starter || len(cast.Fixed) > 0 || cast.Staffed() && !copied {
		return
	}
	cast.With, cast.Of, cast.As, cast.Count = nil, in.role(role.LineOf("of"), role.Of), role.As, role.Count
	for _, trait := range role.With {
		trait.Value = in.text(role.LineOf("with"), trait.Value)
		cast.With = append(cast.With, trait)
	}
}
