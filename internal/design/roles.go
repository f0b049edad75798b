package design

import (
	"errors"
	"slices"
	"strings"

	"example.org/lwe/internal/yamledit"
)

// Filling is how a role gets its people.
type Filling uint8

// The fillings.
const (
	// Named is by whoever starts the thread, or holds an activity that names the role.
	Named Filling = iota
	Starter
	Fixed
	// Related is from a column of the staff list, for another role's people. Skilled is by a value in a column.
	Related
	Skilled
)

// AddRole makes a role whose person is named when a thread starts.
func (p *Path) AddRole(label string) (Place, error) {
	return p.add(Place{Roles}, label, "", yamledit.NewMap())
}

// RoleCalled returns the role that a label stands for, or "".
func (p *Path) RoleCalled(label string) string {
	for _, name := range p.Names(Place{Roles}) {
		if strings.EqualFold(Slug(name), Slug(label)) {
			return name
		}
	}
	return ""
}

// roleFor is [Path.RoleCalled], and makes the role if need be.
func (p *Path) roleFor(label string) (name string, made bool, err error) {
	if name := p.RoleCalled(label); name != "" {
		return name, false, nil
	}
	at, err := p.AddRole(label)
	if err != nil {
		return "", false, err
	}
	return at.Name(), true, nil
}

// Filling returns how a role gets its people.
func (p *Path) Filling(role Place) Filling {
	switch {
	case strings.EqualFold(p.Text(role.To("is")), "starter"):
		return Starter
	case p.Has(role.To("is")):
		return Fixed
	case p.Has(role.To("of")) || p.Has(role.To("as")):
		return Related
	case p.Has(role.To("with")):
		return Skilled
	}
	return Named
}

// SetFilling changes that, and drops the keys of the old way.
func (p *Path) SetFilling(role Place, f Filling) {
	if f == p.Filling(role) {
		return
	}
	p.mapAt(role).Delete("is", "of", "as", "with", "count")
	switch f {
	case Starter:
		p.node(role).Delete("many", "guest", "unencrypted")
		p.SetText(role.To("is"), "starter")
	case Fixed:
		p.SetPeople(role, nil)
	case Related:
		p.SetText(role.To("of"), p.Text(Place{Activities, p.First(), "by"}))
		p.SetText(role.To("as"), "manager")
	case Skilled:
		p.Fill(role.To("with", "skills"), "")
	}
}

// SetPeople gives a role its fixed addresses.
func (p *Path) SetPeople(role Place, addresses []string) {
	p.put(role.To("is"), wordsLike(yamledit.Text(""), addresses))
}

// SetColumn changes the column of the staff list in which a role's value is looked for.
func (p *Path) SetColumn(at Place, column string) error {
	if column = strings.TrimSpace(column); column == "" {
		return ErrNoName
	} else if column != at.Name() && p.node(at.Up().To(column)) != nil {
		return errTaken(column)
	}
	p.node(at).Key = column
	return nil
}

// Several reports whether a role is several people.
func (p *Path) Several(role Place) bool {
	count := p.Text(role.To("count"))
	return p.Flag(role.To("many")) || len(p.Words(role.To("is"))) > 1 || count != "" && count != "1"
}

// Busy reports whether a role does an activity, or gets a letter or a task from a rule.
func (p *Path) Busy(role string) bool {
	return slices.ContainsFunc(p.references().holders, func(s slot) bool { return s.in.Get(s.key).Text == role })
}

// RemoveRole takes a role away. Its activities and letters go to the heir.
func (p *Path) RemoveRole(role, heir string) error {
	if p.Busy(role) && (heir == "" || heir == role) {
		return errors.New("someone must do this role's activities; choose another role for them, or add one first")
	}
	r := p.references()
	changeAll(r.holders, swapping(role, heir))
	changeAll(r.others, swapping(role, ""))
	for _, other := range p.root.Get(Roles).Entries() {
		if other.Get("of") == nil {
			other.Delete("as")
		}
	}
	if p.Filling(Place{Roles, role}) == Starter && heir != "" && p.Filling(Place{Roles, heir}) == Named {
		p.SetFilling(Place{Roles, heir}, Starter)
	}
	p.Remove(Place{Roles, role})
	return nil
}

// AddSignal declares a signal that the first activity's role may raise.
func (p *Path) AddSignal(label string) (Place, error) {
	by := yamledit.NewList(yamledit.Text(p.Text(Place{Activities, p.First(), "by"})))
	return p.add(Place{Signals}, label, "", yamledit.NewMap(by.Under("by")))
}

// SetValues says what a column of the staff list must have: values with commas between.
func (p *Path) SetValues(column Place, typed string) {
	values := words(&node{Kind: yamledit.Scalar, Text: typed, Bare: true})
	if p.Fill(column, ""); values != nil {
		p.SetWords(column, values)
	}
}
