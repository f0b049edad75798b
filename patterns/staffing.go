package patterns

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// Trait is a value that a person must have in one column of a staff list.
type Trait = model.Trait

// StaffSearch says whom a role needs from a staff list.
type StaffSearch struct {
	With []Trait
	// As, if set, is the column that gives the candidates, in the rows of the people in Of.
	Of []string
	As string
	// Count is how many are needed, or 0 for all.
	Count int
	// Not holds the people who may not have the role.
	Not []string
}

func describeStaffed(role *model.Role, known people) Role {
	described := describeRole(role, known)
	if !role.Staffed() {
		return described
	}
	switch described.Staff = "someone"; {
	case role.Of != "":
		described.Staff = fmt.Sprintf("the %s of the %s", role.As, strings.ToLower(model.Humanise(role.Of)))
	case role.Count > 1:
		described.Staff = fmt.Sprintf("%d people", role.Count)
	}
	joint := " with "
	for _, trait := range role.With {
		value := model.Placeholder.ReplaceAllStringFunc(trait.Value, func(field string) string {
			return "the " + strings.ToLower(model.Humanise(strings.Trim(field, "{}"))) + " given"
		})
		described.Staff, joint = described.Staff+joint+trait.Column+": "+value, " and "
	}
	return described
}

// staffing fills the roles that one step names.
type staffing struct {
	sheet *Sheet
	find  func(StaffSearch) ([]string, error)
	// open holds the roles that may still be filled. cast holds everyone known, and named those that the step names.
	open        []string
	cast, named people
}

// routeStaffed is route, after filling the roles that the way taken needs, so that a refusal needs no reviewer.
func (s *Sheet) routeStaffed(step Step, find func(StaffSearch) ([]string, error)) (Step, error) {
	if find == nil || step.Kind != KindStart && step.Kind != KindComplete {
		return s.route(step)
	}
	f := s.staffing(step, find)
	for {
		routed, err := s.route(step)
		missing, _ := errors.AsType[unnamedError](err)
		if err == nil {
			missing = unnamedError(f.bystander(routed))
		}
		if !slices.Contains(f.open, string(missing)) {
			return routed, err
		}
		if err := f.fill(string(missing)); err != nil {
			return Step{}, err
		}
		step.Roles = f.named
	}
}

func (s *Sheet) staffing(step Step, find func(StaffSearch) ([]string, error)) *staffing {
	f := &staffing{sheet: s, find: find, cast: people{}, named: people{}}
	roles := s.Roles()
	if s.beginning() {
		roles = s.path.OpenRoles()
		for _, role := range s.path.model.Roles {
			if f.cast[role.Name] = role.Fixed; role.Starter {
				f.cast[role.Name] = []string{s.holder}
			}
		}
	} else if maps.Copy(f.cast, s.cast); !s.path.model.Role(s.seat.activity.By).Many {
		f.cast[s.seat.activity.By] = []string{s.thread.present().keeper(s.task, step.By)}
	}
	maps.Copy(f.cast, step.Roles)
	maps.Copy(f.named, step.Roles)
	for _, role := range roles {
		if role.Staff != "" && len(f.cast[role.Name]) == 0 {
			f.open = append(f.open, role.Name)
		}
	}
	return f
}

// bystander returns an open role that no route asks for, because it has no activity of its own: one that gets
// letters or takes tasks over, or by which another is found. It is filled whenever the document goes on.
func (f *staffing) bystander(step Step) string {
	for _, role := range f.open {
		works := func(a model.Activity) bool { return a.By == role }
		if len(step.Opens) > 0 && !slices.ContainsFunc(f.sheet.path.model.Activities, works) {
			return role
		}
	}
	return ""
}

func (f *staffing) fill(name string) error {
	roles := f.sheet.path.model
	role := roles.Role(name)
	f.open = slices.DeleteFunc(f.open, func(other string) bool { return other == name })
	if slices.Contains(f.open, role.Of) {
		if err := f.fill(role.Of); err != nil {
			return err
		}
	}
	search, err := f.search(role)
	if err == nil {
		f.named[name], err = f.find(search)
	}
	if err != nil {
		return fmt.Errorf("the role %q cannot be filled: %w, or name someone, as in --role %[1]s=ADDRESS", name, err)
	}
	f.cast[name] = f.named[name]
	return nil
}

func (f *staffing) search(role *model.Role) (StaffSearch, error) {
	search := StaffSearch{Of: f.cast[role.Of], As: role.As, Count: role.Count, Not: f.barred(role)}
	if role.Of != "" && len(search.Of) == 0 {
		return search, fmt.Errorf("it depends on the role %q, which nobody has yet; name that", role.Of)
	}
	if role.Of == "" || !role.Many {
		search.Count = max(role.Count, 1)
	}
	for _, trait := range role.With {
		filled, _, empty := f.sheet.fillIn(trait.Value, "")
		if empty > 0 {
			return search, fmt.Errorf("it is chosen by %s, which is empty; fill that in", trait.Value)
		}
		search.With = append(search.With, Trait{Column: trait.Column, Value: filled})
	}
	return search, nil
}

// barred returns who may not have the role. That includes whoever a relation is bound to give a role apart from it.
func (f *staffing) barred(role *model.Role) []string {
	var barred []string
	for _, other := range f.sheet.path.model.Roles {
		if !slices.Contains(role.Not, other.Name) && !slices.Contains(other.Not, role.Name) {
			continue
		}
		if role.Of == "" && slices.Contains(f.open, other.Name) && len(f.cast[other.Of]) > 0 {
			if err := f.fill(other.Name); err != nil {
				f.open = append(f.open, other.Name) // it fails again, and is reported, if it turns out to be needed
				delete(f.named, other.Name)
			}
		}
		barred = append(barred, f.cast[other.Name]...)
	}
	return barred
}
