package source

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"example.org/lwe/patterns/internal/model"
)

// maxExpanded bounds the file once its aliases are written out, in bytes of text plus nodeCost for each value.
const (
	maxExpanded = 4 << 20
	nodeCost    = 16
)

type kind uint8

const (
	null kind = iota
	scalar
	sequence
	mapping
)

// node is a YAML value with its aliases resolved and its text as written, so that "no" and "1.0" stay themselves.
type node struct {
	kind     kind
	line     int
	text     string
	quoted   bool
	children []*node
	// key is what the value stands under; the items of a list have the list's. inline says that it is inside { }.
	key     string
	keyLine int
	inline  bool
	// size and depth count all that is under the node.
	size, depth int
}

func (n *node) absent() bool { return n == nil || n.kind == null }

// list returns a list's items, or else the value on its own.
func (n *node) list() []*node {
	if n.kind != sequence {
		return []*node{n}
	}
	items := make([]*node, len(n.children))
	for i, child := range n.children {
		item := *child
		item.key, item.keyLine = n.key, child.line
		items[i] = &item
	}
	return items
}

func (n *node) add(child *node) {
	n.children = append(n.children, child)
	n.size += child.size + len(child.key)
	n.depth = max(n.depth, child.depth+1)
}

type builder struct {
	*reader
	anchors map[string]*node
	refused bool
}

func lineOf(n ast.Node) int {
	if n == nil || n.GetToken() == nil {
		return 1
	}
	return n.GetToken().Position.Line
}

// tree returns nil if the document passes a limit.
func (b *builder) tree(body ast.Node) *node {
	if root := b.build(body); !b.refused {
		return root
	}
	return nil
}

func (b *builder) build(from ast.Node) *node {
	n := &node{line: lineOf(from), size: nodeCost}
	if b.refused {
		return n
	}
	switch from := from.(type) {
	case nil, *ast.NullNode:
	case *ast.MappingNode:
		b.mapping(n, from.Values, from.IsFlowStyle)
	case *ast.MappingValueNode:
		b.mapping(n, []*ast.MappingValueNode{from}, from.IsFlowStyle)
	case *ast.SequenceNode:
		n.kind = sequence
		for _, item := range from.Values {
			n.add(b.build(item))
			b.bound(n)
		}
	case *ast.AnchorNode:
		n = b.build(from.Value)
		b.anchors[from.Name.GetToken().Value] = n
	case *ast.AliasNode:
		return b.alias(n, from.Value.GetToken().Value)
	case *ast.TagNode:
		if !strings.HasPrefix(from.Start.Value, "!!") {
			b.errorf(n.line, `YAML takes %s for a tag; write "not" in place of !, or put text in quotation marks`,
				model.Quote(from.Start.Value))
		}
		return b.build(from.Value)
	case *ast.MappingKeyNode:
		return b.build(from.Value)
	case *ast.LiteralNode:
		n.kind, n.text, n.quoted = scalar, from.Value.Value, true
	default:
		written := from.GetToken()
		n.kind, n.text = scalar, written.Value
		n.quoted = written.Type == token.SingleQuoteType || written.Type == token.DoubleQuoteType
	}
	if n.kind == scalar {
		n.size = nodeCost + len(n.text)
	}
	return n
}

func (b *builder) bound(n *node) {
	switch {
	case b.refused:
	case n.depth > maxDepth:
		b.refused = true
		b.errorf(n.line, tooDeep)
	case n.size > maxExpanded:
		b.refused = true
		b.errorf(n.line, "with its aliases written out, the file is larger than 4 MB; use fewer of them")
	}
}

func (b *builder) alias(n *node, name string) *node {
	anchored, ok := b.anchors[name]
	if !ok {
		b.errorf(n.line, "YAML takes %s for an alias, and no anchor above has that name; put text in quotation marks",
			model.Quote("*"+name))
		return n
	}
	return anchored
}

func (b *builder) mapping(n *node, pairs []*ast.MappingValueNode, inline bool) {
	n.kind = mapping
	lines := map[string]int{}
	var merged []*node
	for _, pair := range pairs {
		if b.refused {
			return
		}
		child := *b.build(pair.Value)
		if pair.Key.IsMergeKey() {
			merged = append(merged, child.list()...)
			continue
		}
		child.key, child.keyLine, child.inline = b.key(pair.Key), lineOf(pair.Key), inline
		if child.kind == null {
			child.line = child.keyLine
		}
		if first, twice := lines[child.key]; twice {
			b.errorf(child.keyLine, "%s is written twice, first on line %d; rename or remove one",
				model.Quote(child.key), first)
			continue
		}
		lines[child.key] = child.keyLine
		n.add(&child)
		b.bound(n)
	}
	b.merge(n, merged, lines)
}

// merge adds the keys of "<<" that the map does not have itself.
func (b *builder) merge(n *node, merged []*node, lines map[string]int) {
	if slices.ContainsFunc(merged, func(from *node) bool { return from.kind != mapping }) {
		b.errorf(n.line, "<< takes the keys of another map; follow it with an alias of one, such as *review")
		return
	}
	for _, from := range merged {
		for _, child := range from.children {
			if _, own := lines[child.key]; own {
				n.size += nodeCost
			} else {
				lines[child.key] = child.keyLine
				n.add(child)
			}
		}
		if b.bound(n); b.refused {
			return
		}
	}
}

func (b *builder) key(from ast.MapKeyNode) string {
	if _, isNull := from.(*ast.NullNode); isNull {
		return from.GetToken().Value
	}
	key := b.build(from)
	if key.kind != scalar && !b.refused {
		b.errorf(key.line, "a name is needed before the colon")
		return ""
	}
	return b.word(key)
}
