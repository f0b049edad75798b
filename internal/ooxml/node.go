package ooxml

import (
	"iter"
	"slices"
	"strings"
)

// Node is an XML element. Names keep their prefixes. Office files have no mixed content, so an element has either
// children or text. The methods that only read take a nil node for an empty one.
type Node struct {
	Name  string
	Attrs []Attr
	Kids  []*Node
	Text  string
}

// Attr is an attribute.
type Attr struct{ Name, Value string }

// New makes an element with attributes, given as names and values in turn. It leaves out those without a value.
func New(name string, attrs ...string) *Node {
	n := &Node{Name: name}
	for pair := range slices.Chunk(attrs, 2) {
		n.Set(pair[0], pair[1])
	}
	return n
}

// Local returns a name without its prefix.
func Local(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// Get returns an attribute's value, or "".
func (n *Node) Get(name string) string {
	if n != nil {
		for _, a := range n.Attrs {
			if a.Name == name {
				return a.Value
			}
		}
	}
	return ""
}

// Is reports whether an attribute is true.
func (n *Node) Is(name string) bool { return n.Get(name) == "1" || n.Get(name) == "true" }

// Set gives an attribute a value, or removes it if the value is empty.
func (n *Node) Set(name, value string) {
	switch i := slices.IndexFunc(n.Attrs, func(a Attr) bool { return a.Name == name }); {
	case i >= 0 && value == "":
		n.Attrs = slices.Delete(n.Attrs, i, i+1)
	case i >= 0:
		n.Attrs[i].Value = value
	case value != "":
		n.Attrs = append(n.Attrs, Attr{name, value})
	}
}

// Child follows names from child to child, and returns nil if one is missing.
func (n *Node) Child(names ...string) *Node {
	for _, name := range names {
		i := slices.IndexFunc(n.Children(), func(kid *Node) bool { return kid.Name == name })
		if i < 0 {
			return nil
		}
		n = n.Kids[i]
	}
	return n
}

// Children returns all children.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

// Named returns the children of that name.
func (n *Node) Named(name string) []*Node {
	var named []*Node
	for _, kid := range n.Children() {
		if kid.Name == name {
			named = append(named, kid)
		}
	}
	return named
}

// All yields the node and everything in it, in the order of the document.
func (n *Node) All() iter.Seq[*Node] { return func(yield func(*Node) bool) { n.walk(yield) } }

func (n *Node) walk(yield func(*Node) bool) bool {
	return n == nil || yield(n) && !slices.ContainsFunc(n.Kids, func(kid *Node) bool { return !kid.walk(yield) })
}

// TextOf joins the text of all elements of that name, whatever their prefix.
func (n *Node) TextOf(local string) string {
	var text strings.Builder
	for inner := range n.All() {
		if Local(inner.Name) == local {
			text.WriteString(inner.Text)
		}
	}
	return text.String()
}

// Add appends the children that are not nil, and returns the node.
func (n *Node) Add(kids ...*Node) *Node {
	for _, kid := range kids {
		if kid != nil {
			n.Kids = append(n.Kids, kid)
		}
	}
	return n
}

// Remove takes out the children of these names.
func (n *Node) Remove(names ...string) {
	n.Kids = slices.DeleteFunc(n.Kids, func(kid *Node) bool { return slices.Contains(names, kid.Name) })
}

// Place adds a child after those that the schema puts before it, or that have its name.
func (n *Node) Place(kid *Node, before ...string) *Node {
	at := len(n.Kids)
	for at > 0 && n.Kids[at-1].Name != kid.Name && !slices.Contains(before, n.Kids[at-1].Name) {
		at--
	}
	n.Kids = slices.Insert(n.Kids, at, kid)
	return kid
}

// Need returns the child of that name, and places a new one if there is none.
func (n *Node) Need(name string, before ...string) *Node {
	if kid := n.Child(name); kid != nil {
		return kid
	}
	return n.Place(New(name), before...)
}

// Clone returns a deep copy.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	clone := &Node{Name: n.Name, Attrs: slices.Clone(n.Attrs), Text: n.Text}
	for _, kid := range n.Kids {
		clone.Kids = append(clone.Kids, kid.Clone())
	}
	return clone
}
