package model

import (
	"maps"
	"slices"
)

// Amended returns the next path together with whatever only the previous one has, since the history, and steps made
// before their authors heard of the amendment, still speak of that. Both are unfolded, and neither is changed.
func Amended(previous, next *Path) *Path {
	p := *next
	p.Confidential = p.Confidential || previous.Confidential
	p.Roles = keep(next.Roles, previous.Roles, func(r Role) string { return r.Name })
	p.Signals = keep(next.Signals, previous.Signals, func(s Signal) string { return s.Name })
	p.Aliases = keep(next.Aliases, previous.Aliases, func(a Alias) string { return a.Service + " " + a.Name })
	p.Fields = keepFields(next.Fields, previous.Fields)
	p.Services = map[string]string{}
	maps.Copy(p.Services, previous.Services)
	maps.Copy(p.Services, next.Services)

	var added []string
	known := NewViews(previous)
	for _, leaf := range NewViews(next).Leaves {
		if known.Leaf(leaf.Part) == nil {
			added = append(added, leaf.Part)
		}
	}
	p.Activities = slices.Clone(next.Activities)
	at := map[string]int{}
	for i, a := range p.Activities {
		at[a.Name] = i
	}
	for _, a := range previous.Activities {
		switch i, stays := at[a.Name]; {
		case !stays:
			a.Retired, a.Hide = true, slices.Concat(a.Hide, added)
			at[a.Name], p.Activities = len(p.Activities), append(p.Activities, a)
		case a.Join != 0 && p.Activities[i].Join == 0: // only amendments made at once can disagree on this
			p.Activities[i] = a
		}
	}
	for i, a := range p.Activities {
		if a.Stays != nil {
			p.Activities[i].Stays = &p.Activities[at[a.Stays.Name]]
		}
	}
	return &p
}

func keep[T any](next, previous []T, name func(T) string) []T {
	all, named := slices.Clone(next), map[string]bool{}
	for _, item := range next {
		named[name(item)] = true
	}
	for _, item := range previous {
		if !named[name(item)] {
			all = append(all, item)
		}
	}
	return all
}

func keepFields(next, previous []Field) []Field {
	all := slices.Clone(next)
	for _, field := range previous {
		i := slices.IndexFunc(next, func(f Field) bool { return f.Name == field.Name })
		switch {
		case i < 0:
			field.Required, field.Check, field.Fields = false, "", keepFields(nil, field.Fields)
			all = append(all, field)
		case field.Type == Group && next[i].Type == Group:
			all[i].Fields = keepFields(next[i].Fields, field.Fields)
		}
	}
	return all
}
