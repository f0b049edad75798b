package design

import (
	"slices"

	"example.org/lwe/internal/yamledit"
)

// layer is a sort of map that a path lays over the inherited one key by key. Any other value replaces it.
type layer uint8

const (
	replaced layer = iota
	wholePath
	flat
	flatEntries
	activityEntries
	oneActivity
	fieldEntries
	oneField
)

// under returns the layer of a key's value.
func (l layer) under(key string) layer {
	switch {
	case l == wholePath && (key == Roles || key == Signals):
		return flatEntries
	case l == wholePath && key == Activities:
		return activityEntries
	case (l == wholePath || l == oneField) && key == Fields:
		return fieldEntries
	case l == flatEntries, l == oneActivity && key == "outcomes":
		return flat
	case l == activityEntries:
		return oneActivity
	case l == fieldEntries, l == oneField && key == "of":
		return oneField
	}
	return replaced
}

// inheritable returns the inherited map without the keys that the path's own make void.
func (l layer) inheritable(base, own *node) *node {
	base = base.With(base)
	base.Children = slices.Clone(base.Children)
	has := func(key string) bool { return !own.Get(key).Absent() }
	switch {
	case l == oneActivity && has("next") && own.Get("outcomes") == nil:
		base.Delete("outcomes")
	case l == oneActivity && has("outcomes") && own.Get("next") == nil:
		base.Delete("next")
	case l != oneField:
	case has(Fields) && base.Get(Fields) == nil && base.Get("of") == nil:
		base.Delete("type", "required", "check", "value")
	case has("type") && typeOf(own) != Group && typeOf(own) != typeOf(base):
		base.Delete("of", Fields)
	}
	return base
}

// overlay returns a path's own value laid over the inherited one, as the loader does it.
func (l layer) overlay(base, own *node) *node {
	if l == replaced || !base.Is(yamledit.Map) || !own.Is(yamledit.Map) {
		return own
	}
	base = l.inheritable(base, own)
	merged := own.With(yamledit.NewMap())
	for _, inherited := range base.Children {
		if child := own.Get(inherited.Key); child == nil {
			merged.Children = append(merged.Children, inherited)
		} else if !child.Absent() {
			merged.Children = append(merged.Children, l.under(child.Key).overlay(inherited, child))
		}
	}
	for _, child := range own.Children {
		if base.Get(child.Key) == nil {
			merged.Children = append(merged.Children, child)
		}
	}
	return merged
}

// difference returns what a path must say itself to get from the inherited value to the wanted one, or nil. What it
// says already stays wherever that still does it.
func (l layer) difference(base, own, wanted *node) *node {
	switch {
	case own != nil && yamledit.Equal(l.overlay(base, own), wanted):
		return own
	case yamledit.Equal(base, wanted):
		return nil
	case l == replaced || !base.Is(yamledit.Map) || !wanted.Is(yamledit.Map):
		return wanted
	}
	base = l.inheritable(base, wanted)
	said := wanted.With(yamledit.NewMap())
	said.Block = l == wholePath || l == activityEntries || l == fieldEntries || l == flatEntries
	for _, child := range wanted.Children {
		if part := l.under(child.Key).difference(base.Get(child.Key), own.Get(child.Key), child); part != nil {
			said.Children = append(said.Children, child.With(part))
		}
	}
	for _, inherited := range base.Children {
		if wanted.Get(inherited.Key) == nil {
			said.Children = append(said.Children, &node{Key: inherited.Key})
		}
	}
	if len(said.Children) == 0 {
		return nil
	}
	// The order of inherited keys means nothing here, so they keep the one that they are written in.
	slices.SortStableFunc(said.Children, func(a, b *node) int { return rank(own, a) - rank(own, b) })
	if l != wholePath {
		keepOrder(said, wanted, base)
	}
	return said
}

// rank returns where a map has an entry, or its length.
func rank(in, n *node) int {
	if at := slices.Index(in.Entries(), in.Former(n)); at >= 0 {
		return at
	}
	return len(in.Entries())
}

// keepOrder puts the entries that are not inherited into the wanted order, in the places that they have.
func keepOrder(said, wanted, base *node) {
	isNew := func(n *node) bool { return base.Get(n.Key) == nil }
	fresh := slices.DeleteFunc(slices.Clone(said.Children), func(n *node) bool { return !isNew(n) })
	slices.SortStableFunc(fresh, func(a, b *node) int { return rank(wanted, a) - rank(wanted, b) })
	for i, child := range said.Children {
		if isNew(child) {
			said.Children[i], fresh = fresh[0], fresh[1:]
		}
	}
}
