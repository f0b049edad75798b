package ooxml

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// What an element and an attribute take in memory, roughly.
const (
	nodeCost = 100
	attrCost = 48
)

// Taker is shown each finished element two levels below the root, such as a sheet's row. One that it takes is left out
// of the tree, and its cost returned to the budget.
type Taker func(*Node) (taken bool, err error)

// Parse reads XML. If plain is set, the root's prefix is dropped from all elements, since spreadsheets are written
// both with one and without.
func Parse(data []byte, plain bool, budget *Budget, take Taker) (*Node, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	for tag := range bytes.SplitSeq(data, []byte("<")) {
		if len(tag) > maxSigns && bytes.Count(tag, []byte("=")) > maxSigns {
			return nil, fmt.Errorf("an element has more than %d attributes", maxSigns)
		}
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // only UTF-8 and UTF-16 occur
	p := parser{plain: plain, budget: budget, take: take}
	for p.root == nil {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		switch t := token.(type) {
		case xml.StartElement:
			err = p.open(t)
		case xml.EndElement:
			err = p.close()
		case xml.CharData:
			p.text = append(p.text, t...)
		}
		if err != nil {
			return nil, err
		}
	}
	return p.root, nil
}

type parser struct {
	plain  bool
	prefix string
	budget *Budget
	take   Taker
	stack  []*Node
	text   []byte
	// cost is that of the current element two levels below the root.
	cost int
	root *Node
}

func qualified(prefix, local string) string {
	if prefix == "" {
		return local
	}
	return prefix + ":" + local
}

func (p *parser) open(t xml.StartElement) error {
	if len(p.stack) == maxDepth {
		return fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	n := &Node{Name: qualified(t.Name.Space, t.Name.Local), Attrs: make([]Attr, len(t.Attr))}
	for i, a := range t.Attr {
		n.Attrs[i] = Attr{qualified(a.Name.Space, a.Name.Local), a.Value}
	}
	if len(p.stack) == 0 && p.plain && t.Name.Space != "" {
		p.prefix = t.Name.Space
		n.Set("xmlns", n.Get("xmlns:"+p.prefix))
	}
	if t.Name.Space == p.prefix {
		n.Name = t.Name.Local
	}
	if len(p.stack) == 2 {
		p.cost = 0
	}
	cost := nodeCost + attrCost*len(n.Attrs)
	p.stack, p.text, p.cost = append(p.stack, n), p.text[:0], p.cost+cost
	return p.budget.Spend(cost)
}

func (p *parser) close() error {
	if len(p.stack) == 0 {
		return errors.New("it begins with an end tag")
	}
	n := p.stack[len(p.stack)-1]
	if p.stack = p.stack[:len(p.stack)-1]; n.Kids == nil {
		n.Text = string(p.text)
	}
	if p.text = p.text[:0]; len(p.stack) == 0 {
		p.root = n
		return nil
	}
	if len(p.stack) == 2 && p.take != nil {
		if taken, err := p.take(n); taken || err != nil {
			return errors.Join(err, p.budget.Spend(-p.cost))
		}
	}
	p.stack[len(p.stack)-1].Add(n)
	return nil
}

var (
	textEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	attrEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\r", "&#13;", "\n", "&#10;", "\t", "&#9;")
)

// String returns the element as XML, or "" for nil.
func (n *Node) String() string {
	var out strings.Builder
	n.write(&out)
	return out.String()
}

func (n *Node) write(out *strings.Builder) {
	if n == nil {
		return
	}
	out.WriteString("<" + n.Name)
	for _, a := range n.Attrs {
		out.WriteString(" " + a.Name + `="` + attrEscaper.Replace(a.Value) + `"`)
	}
	if len(n.Kids) == 0 && n.Text == "" {
		out.WriteString("/>")
		return
	}
	out.WriteByte('>')
	for _, kid := range n.Kids {
		kid.write(out)
	}
	if len(n.Kids) == 0 {
		out.WriteString(textEscaper.Replace(n.Text))
	}
	out.WriteString("</" + n.Name + ">")
}
