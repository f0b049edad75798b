package design

import (
	"slices"
	"strings"

	"example.org/lwe/internal/yamledit"
)

// spelling turns an entry of a section into its long form, a map, and back into the shortest that says the same.
type spelling struct {
	long func(*node) *node
	// short also gets the entry as the file has it, if it does.
	short func(written, long *node) *node
}

func spellingOf(section string) (s spelling, has bool) {
	switch section {
	case Roles:
		return oneKey("is"), true
	case Signals:
		return oneKey("by"), true
	case Fields:
		return spelling{longField, shortField}, true
	}
	return s, false
}

// oneKey is the spelling in which a value stands for a map with one key.
func oneKey(key string) spelling {
	return spelling{
		func(n *node) *node {
			if n.Is(yamledit.Map) || n.Absent() {
				return n
			}
			return n.With(yamledit.NewMap(n.Under(key)))
		},
		func(_, n *node) *node {
			if len(n.Entries()) == 1 && !n.Get(key).Absent() {
				return n.With(n.Get(key))
			}
			return n
		},
	}
}

func (s spelling) longAll(section *node) *node {
	return withEntries(section, s.long)
}

func (s spelling) shortAll(written, section *node) *node {
	return withEntries(section, func(n *node) *node { return s.shortOne(written.Former(n), n) })
}

// shortOne leaves an entry that has not changed as it is written.
func (s spelling) shortOne(written, n *node) *node {
	if written != nil && yamledit.Equal(s.long(written), n) {
		return n.With(written)
	}
	return s.short(written, n)
}

// withEntries returns a copy of a map with each value changed. Anything else comes back as it is.
func withEntries(n *node, change func(*node) *node) *node {
	if !n.Is(yamledit.Map) {
		return n
	}
	changed := n.With(n)
	changed.Children = nil
	for _, child := range n.Children {
		changed.Children = append(changed.Children, change(child))
	}
	return changed
}

func lengthened(root *node) *node {
	return withEntries(root, func(section *node) *node {
		if s, has := spellingOf(section.Key); has {
			return s.longAll(section)
		}
		return section
	})
}

func shortened(written, root *node) *node {
	return withEntries(root, func(section *node) *node {
		if s, has := spellingOf(section.Key); has {
			return s.shortAll(written.Get(section.Key), section)
		}
		return section
	})
}

var fieldKeys = strings.Fields("type of fields label help multiline required check value format")

// describesField tells {label: Price} from a group that has a field called label, as the loader does.
func describesField(n *node) bool {
	isType := func(text string) bool { return slices.Contains(Types(), Type(text)) }
	switch key := strings.ToLower(n.Key); {
	case key == "of":
		return true
	case n.Kind == yamledit.Map || !slices.Contains(fieldKeys, key):
		return false
	case key == "label" || key == "help":
		return !isType(n.Text)
	default:
		return key == "type" || !isType(strings.ToLower(n.Text))
	}
}

// longField gives a field its type under "type", a group's fields under "fields", and a list's item under "of".
func longField(n *node) *node {
	fields := spelling{long: longField}
	switch {
	case n.Is(yamledit.Scalar):
		return n.With(yamledit.NewMap(n.Under("type")))
	case len(n.Entries()) > 0 && !slices.ContainsFunc(n.Children, describesField):
		return n.With(yamledit.NewMap(fields.longAll(n).Under(Fields)))
	}
	return withEntries(n, func(child *node) *node {
		switch kind := typeOf(n); {
		case child.Key == Fields, child.Key == "of" && kind == Group:
			child = fields.longAll(child)
			child.Key = Fields
		case child.Key == "of" && (kind == List || child.Kind == yamledit.Map):
			child = longField(child)
		}
		return child
	})
}

func shortField(written, n *node) *node {
	fields := spelling{longField, shortField}
	members := written
	if slices.ContainsFunc(written.Entries(), describesField) {
		members = written.Get(Fields)
	}
	n = withEntries(n, func(child *node) *node {
		switch {
		case child.Key == Fields:
			return fields.shortAll(members, child)
		case child.Key == "of" && child.Kind == yamledit.Map:
			return fields.shortOne(written.Get("of"), child)
		}
		return child
	})
	group := n.Get(Fields).Entries()
	switch only := len(n.Entries()) == 1; {
	case only && n.Get("type").Is(yamledit.Scalar):
		return n.With(n.Get("type"))
	case only && len(group) > 0 && !slices.ContainsFunc(group, describesField):
		return n.With(n.Get(Fields))
	case n.Get(Fields).Is(yamledit.Map) && !slices.ContainsFunc(n.Children, describesField):
		n.Children = slices.Insert(n.Children, 0, entry("type", string(Group)))
	}
	return n
}
