// Package yamledit changes a YAML file the way a careful person would: it writes only what differs, and every other
// byte stays, with the comments, the order, the quotation marks, the anchors, the line ends and the encoding.
//
// [Parse] gives a tree. The caller changes a copy of it at will, and [File.Rewrite] works out the text.
package yamledit

import "slices"

// Kind is the shape of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a value with its aliases resolved. Its methods that only read take nil for a value that is not there.
type Node struct {
	Kind Kind
	// Key is what the value stands under in a map.
	Key string
	// Text is a scalar as it is written, so that "no" and "1.0" stay themselves, without the space around it.
	Text     string
	Children []*Node
	// Bare says that the file has the scalar without quotation marks.
	Bare bool
	// Block asks for a list or map to be written one entry a line, however short it is.
	Block bool
	// origin is the entry of the file that the node stands for, whatever its key and value have become.
	origin *entry
}

// Text returns a scalar.
func Text(text string) *Node { return &Node{Kind: Scalar, Text: text} }

// NewList returns a list.
func NewList(items ...*Node) *Node { return &Node{Kind: List, Children: items} }

// NewMap returns a map of values that have their keys; see [Node.Under].
func NewMap(values ...*Node) *Node { return &Node{Kind: Map, Children: values} }

// Under returns the value as a new entry with a key.
func (n *Node) Under(key string) *Node {
	moved := *n
	moved.Key, moved.origin = key, nil
	return &moved
}

// With returns the same entry, with its key and its place in the file, holding another value.
func (n *Node) With(value *Node) *Node {
	changed := *value
	changed.Key, changed.origin = n.Key, n.origin
	return &changed
}

// Is reports whether the value is there, and of the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Absent reports whether the value is missing or null.
func (n *Node) Absent() bool { return n == nil || n.Kind == Null }

// String returns the text of a scalar, and "" for anything else.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Get returns a map's value.
func (n *Node) Get(key string) *Node {
	return n.find(func(child *Node) bool { return n.Kind == Map && child.Key == key })
}

// Entries returns the values of a map, and nothing for anything else.
func (n *Node) Entries() []*Node {
	if !n.Is(Map) {
		return nil
	}
	return n.Children
}

// Former returns the child that a changed copy of it came from, even under another key, or else the one of its key.
func (n *Node) Former(changed *Node) *Node {
	if same := n.find(func(child *Node) bool { return child.origin != nil && child.origin == changed.origin }); same != nil {
		return same
	}
	return n.Get(changed.Key)
}

func (n *Node) find(matches func(*Node) bool) *Node {
	if n == nil {
		return nil
	}
	if at := slices.IndexFunc(n.Children, matches); at >= 0 {
		return n.Children[at]
	}
	return nil
}

// Set gives a key of a map its value. A new key goes last.
func (n *Node) Set(key string, value *Node) {
	if old := n.Get(key); old != nil {
		*old = *old.With(value)
	} else {
		n.Children = append(n.Children, value.Under(key))
	}
}

// Delete takes keys out of a map.
func (n *Node) Delete(keys ...string) {
	if n.Is(Map) {
		n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return slices.Contains(keys, child.Key) })
	}
}

// Clone returns a copy that shares nothing.
func (n *Node) Clone() *Node {
	if n == nil {
		return nil
	}
	clone := *n
	clone.Children = make([]*Node, len(n.Children))
	for i, child := range n.Children {
		clone.Children[i] = child.Clone()
	}
	return &clone
}

// Equal reports whether two values are the same, with the keys of their maps in the same order.
func Equal(a, b *Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Text == b.Text && slices.EqualFunc(a.Children, b.Children, func(x, y *Node) bool {
		return (a.Kind != Map || x.Key == y.Key) && Equal(x, y)
	})
}
