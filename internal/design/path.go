// Package design is what the designer's forms do to a path: the edits with all that follows from them, undo, drafts
// and saving. It judges nothing; the checker does, and this package says where each finding belongs.
package design

import (
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/internal/yamledit"
)

type node = yamledit.Node

// Place leads to a value of a path by its keys and indexes, as in activities, approve, due.
type Place []string

// The sections of a path.
const (
	Roles      = "roles"
	Fields     = "fields"
	Activities = "activities"
	Signals    = "signals"
)

// To returns a place further in.
func (at Place) To(steps ...string) Place { return append(slices.Clip(at), steps...) }

// Up returns the place that holds this one.
func (at Place) Up() Place { return slices.Clip(at[:len(at)-1]) }

// Name returns the last step.
func (at Place) Name() string { return at[len(at)-1] }

// Within reports whether the place is the other one, or inside it.
func (at Place) Within(outer Place) bool {
	return len(at) >= len(outer) && slices.Equal(at[:len(outer)], outer)
}

// Path is a path as the forms see it: with what it inherits, and every shorthand written out. It may have any mistake.
type Path struct {
	root *node
	// scripts holds the text of its services and letters by file, which no edit reaches.
	scripts map[string]string
}

func (p *Path) node(at Place) *node {
	n := p.root
	for _, step := range at {
		if i, err := strconv.Atoi(step); err == nil && n.Is(yamledit.List) && i >= 0 && i < len(n.Children) {
			n = n.Children[i]
		} else {
			n = n.Get(step)
		}
	}
	return n
}

// usualOrder is that of the keys in the manual's paths. A new key goes before those that come later in it.
var usualOrder = strings.Fields(`extends name is type by when if title description label help instructions start
	owner deputy confidential retain timezone holidays many not guest roles signals multiline required of fields format
	check value recovery activities each join after due not_before read hide edit names ask lock protect signal cancel
	every rules do next outcomes else to`)

// put gives a place its value, and makes the maps on the way there.
func (p *Path) put(at Place, value *node) {
	if old := p.node(at); old != nil {
		*old = *old.With(value)
		return
	}
	parent := p.mapAt(at.Up())
	before := len(parent.Children)
	if rank := slices.Index(usualOrder, at.Name()); rank >= 0 {
		if i := slices.IndexFunc(parent.Children, func(n *node) bool { return slices.Index(usualOrder, n.Key) > rank }); i >= 0 {
			before = i
		}
	}
	parent.Children = slices.Insert(parent.Children, before, value.Under(at.Name()))
}

func (p *Path) mapAt(at Place) *node {
	if !p.node(at).Is(yamledit.Map) {
		p.put(at, yamledit.NewMap())
	}
	n := p.node(at)
	n.Block = n.Block || len(at) == 1 || len(at) > 0 && at.Name() == Fields
	return n
}

// Has reports whether a place has a value.
func (p *Path) Has(at Place) bool { return !p.node(at).Absent() }

// Text returns the text at a place.
func (p *Path) Text(at Place) string { return p.node(at).String() }

// SetText gives a place its text, or with "" removes it.
func (p *Path) SetText(at Place, text string) {
	if text = strings.TrimSpace(text); text == "" {
		p.Remove(at)
	} else {
		p.put(at, yamledit.Text(text))
	}
}

// Fill is [Path.SetText] for a key that stays when it is empty.
func (p *Path) Fill(at Place, text string) { p.put(at, yamledit.Text(strings.TrimSpace(text))) }

// Flag reports whether a place says yes.
func (p *Path) Flag(at Place) bool {
	return slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(p.Text(at)))
}

// SetFlag writes true, or removes the key.
func (p *Path) SetFlag(at Place, set bool) {
	if set {
		p.SetText(at, "true")
	} else {
		p.Remove(at)
	}
}

// Words returns one name or a list of them.
func (p *Path) Words(at Place) []string { return words(p.node(at)) }

func words(n *node) []string {
	var all []string
	for _, item := range items(n) {
		written := []string{item.Text}
		if item == n && n.Bare && !strings.Contains(n.Text, "/") {
			written = strings.Split(n.Text, ",")
		}
		for _, word := range written {
			if word = strings.TrimSpace(word); word != "" {
				all = append(all, word)
			}
		}
	}
	return all
}

// SetWords writes a list of names, or with none removes it.
func (p *Path) SetWords(at Place, all []string) {
	if len(all) == 0 {
		p.Remove(at)
	} else {
		p.put(at, wordsLike(p.node(at), all))
	}
}

// wordsLike returns names as a list, or alone if that is how the old value was written. The old items stay themselves.
func wordsLike(old *node, all []string) *node {
	if old != nil && slices.Equal(words(old), all) {
		return old
	}
	if len(all) == 1 && old.Is(yamledit.Scalar) {
		return yamledit.Text(all[0])
	}
	list := yamledit.NewList()
	for _, word := range all {
		list.Children = append(list.Children, yamledit.Text(word))
	}
	return list
}

// items returns those of a list, or else the value on its own.
func items(n *node) []*node {
	switch {
	case n.Absent():
		return nil
	case n.Kind == yamledit.List:
		return n.Children
	}
	return []*node{n}
}

// Items returns the places of a list's items, or else the place of the value that stands for a list of one.
func (p *Path) Items(at Place) []Place {
	n := p.node(at)
	if !n.Is(yamledit.List) && !n.Absent() {
		return []Place{at}
	}
	var all []Place
	for i := range items(n) {
		all = append(all, at.To(strconv.Itoa(i)))
	}
	return all
}

func (p *Path) appendTo(at Place, item *node) {
	if old := p.node(at); old.Absent() {
		p.put(at, &node{Kind: yamledit.List, Block: true})
	} else if old.Kind != yamledit.List {
		p.put(at, yamledit.NewList(old.Under("")))
	}
	list := p.node(at)
	list.Children = append(list.Children, item)
}

// Names returns the keys of a map.
func (p *Path) Names(at Place) []string {
	var names []string
	for _, child := range p.node(at).Entries() {
		names = append(names, child.Key)
	}
	return names
}

// Remove takes a key or an item away, and nothing that refers to it.
func (p *Path) Remove(at Place) {
	gone, parent := p.node(at), p.node(at.Up())
	if gone == nil {
		return
	}
	parent.Children = slices.DeleteFunc(parent.Children, func(n *node) bool { return n == gone })
	if len(parent.Children) == 0 && len(at) > 1 &&
		(len(at) == 2 || slices.Contains([]string{"rules", "recovery", "with"}, at.Up().Name())) {
		p.Remove(at.Up())
	}
}

// Move changes the place of an entry among its neighbours, by one step back or on.
func (p *Path) Move(at Place, by int) {
	if moved := p.node(at); moved != nil {
		all := p.node(at.Up()).Children
		if i := slices.Index(all, moved); i+by >= 0 && i+by < len(all) {
			all[i], all[i+by] = all[i+by], all[i]
		}
	}
}

func entry(key, text string) *node { return yamledit.Text(text).Under(key) }
