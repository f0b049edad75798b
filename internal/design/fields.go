package design

import (
	"slices"
	"strings"

	"example.org/lwe/internal/yamledit"
)

// Type is a type of field.
type Type string

// The types of field.
const (
	Text   Type = "text"
	Number Type = "number"
	Money  Type = "money"
	Date   Type = "date"
	Bool   Type = "bool"
	Choice Type = "choice"
	File   Type = "file"
	List   Type = "list"
	Group  Type = "group"
	Serial Type = "serial"
)

// Types returns them all.
func Types() []Type {
	return []Type{Text, Number, Money, Date, Bool, Choice, File, List, Group, Serial}
}

// Numeric reports whether one can do sums with the type.
func (t Type) Numeric() bool { return t == Number || t == Money }

func typeOf(field *node) Type {
	switch written := field.Get("type").String(); {
	case written != "":
		return Type(strings.ToLower(written))
	case !field.Get("value").Absent():
		return Number
	case !field.Get(Fields).Absent():
		return Group
	}
	return Text
}

// Type returns the type of a field, or of a list's item.
func (p *Path) Type(field Place) Type { return typeOf(p.node(field)) }

// Members returns the map that holds the fields of a group or of a list's items, or nil.
func (p *Path) Members(field Place) Place {
	for p.Type(field) == List {
		field = field.To("of")
	}
	if p.Type(field) != Group {
		return nil
	}
	return field.To(Fields)
}

// dotted returns the names that lead to a field from the top of the document.
func dotted(field Place) []string {
	var names []string
	for i := 0; i+1 < len(field); i++ {
		if field[i] == Fields {
			names, i = append(names, field[i+1]), i+1
		}
	}
	return names
}

// Part returns a field's name in views and guards, such as address.city.
func Part(field Place) string { return strings.Join(dotted(field), ".") }

// Leaves returns the fields in a map, with those of groups in the place of the groups.
func (p *Path) Leaves(in Place) []Place {
	var all []Place
	for _, name := range p.Names(in) {
		if at := in.To(name); p.Type(at) == Group {
			all = append(all, p.Leaves(at.To(Fields))...)
		} else {
			all = append(all, at)
		}
	}
	return all
}

// FullLabel returns a field's label after those of the groups and lists that hold it.
func (p *Path) FullLabel(field Place) string {
	var labels []string
	for i := 0; i+1 < len(field); i++ {
		if field[i] == Fields {
			labels, i = append(labels, p.Label(field[:i+2])), i+1
		}
	}
	return strings.Join(labels, " › ")
}

// AddField makes a field in a map of them. The first activity fills it in, even if it lists what it edits.
func (p *Path) AddField(in Place, label string, t Type) (Place, error) {
	at, err := p.add(in, label, "label", yamledit.NewMap(entry("type", string(Text))))
	if err != nil {
		return nil, err
	}
	p.SetType(at, t)
	if t == List {
		p.SetType(at.To("of"), Group)
	}
	if first := p.First(); len(in) == 1 && first != "" && (t == Serial || p.Has(Place{Activities, first, "edit"})) {
		p.setAccess(first, Part(at), Edits)
	}
	return at, nil
}

// SetType changes the type of a field or of a list's item, and drops the keys that the new type cannot have.
// A group and a list of groups keep their fields.
func (p *Path) SetType(field Place, t Type) {
	was := p.Type(field)
	if was == t {
		return
	}
	members := &node{Kind: yamledit.Map, Block: true}
	if in := p.Members(field); in != nil && p.Has(in) {
		members = p.node(in)
	}
	n := p.mapAt(field)
	n.Delete("of", Fields, "format", "multiline")
	if !was.Numeric() || !t.Numeric() {
		n.Delete("check", "value")
	}
	p.SetText(field.To("type"), string(t))
	switch {
	case t == Group:
		n.Delete("required")
		p.put(field.To(Fields), members)
	case t == List && len(members.Children) > 0:
		p.put(field.To("of", Fields), members)
	case t == Serial:
		p.SetText(field.To("format"), "{year}-{n:4}")
	}
}

// SetComputed gives a field an expression to work it out, empty for now, or lets people fill it in.
func (p *Path) SetComputed(field Place, computed bool) {
	p.SetText(field.To("type"), string(p.Type(field)))
	if p.Remove(field.To("value")); !computed {
		return
	}
	p.Fill(field.To("value"), "")
	for _, s := range p.references().views {
		if s.key == "edit" {
			s.change(swapping(Part(field), ""))
		}
	}
}

// RemoveField takes a field out of the path, its views and its deadlines. A condition that tests it is left for the
// checker to point at, since only a person can say what should be tested instead.
func (p *Path) RemoveField(field Place) {
	r := p.references()
	dropped := func(part string) string {
		if Place(strings.Split(part, ".")).Within(dotted(field)) {
			return ""
		}
		return part
	}
	first := p.node(Place{Activities, p.First()})
	for _, s := range r.views {
		// An empty list is not the same as none where the default is everything.
		if s.change(dropped) && (s.key == "hide" || s.key == "edit" && s.in != first) {
			s.in.Delete(s.key)
		}
	}
	changeAll(slices.DeleteFunc(r.parts, func(s slot) bool { return s.key == "changed" }), dropped)
	for _, text := range r.texts {
		text.Text = strings.TrimSpace(changePlaceholders(text.Text, dropped))
	}
	if p.Text(Place{"title"}) == "" {
		p.Remove(Place{"title"})
	}
	p.Remove(field)
}
