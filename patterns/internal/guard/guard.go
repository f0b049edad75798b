// Package guard reads and evaluates guards: Lua expressions from a subset that always ends.
package guard

import (
	"errors"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"example.org/lwe/patterns/internal/value"
)

// The limits of an expression.
const (
	// MaxLength is the length of its source, in bytes.
	MaxLength = 4000
	// MaxDepth is its nesting of brackets, calls and signs.
	MaxDepth = 32
	// MaxText is the length in bytes of text built by "..". Anything longer gives nil.
	MaxText = 1 << 20
)

// Expr is a parsed expression. It is safe for concurrent use.
type Expr struct {
	root *node
}

// The operations of a node that are not written as an operator.
const (
	opLiteral = "literal"
	opField   = "field"
	opMember  = "member"
	opIndex   = "index"
	opCall    = "call"
	opNegate  = "negate"
)

type node struct {
	op      string
	source  string // as written, for messages
	start   int    // where source begins
	name    string // of a field, member or function
	literal value.Value
	args    []*node
}

// Parse reads an expression. Its error says what to write instead, and does not repeat the source.
func Parse(src string) (*Expr, error) {
	if len(src) > MaxLength {
		return nil, fmt.Errorf("it is longer than %d bytes; move some of it into computed fields", MaxLength)
	}
	if !utf8.ValidString(src) {
		return nil, errors.New("it is not UTF-8 text")
	}
	tokens, err := scan(src)
	if err != nil {
		return nil, err
	}
	root, err := (&parser{src: src, tokens: tokens}).whole()
	if err != nil {
		return nil, err
	}
	return &Expr{root: root}, nil
}

// Names returns the dotted names of the fields that the expression reads, sorted and each once. A name stops before
// the first index that is not a plain name: lines[1].amount reads lines.
func (e *Expr) Names() []string {
	names := e.root.appendNames(nil)
	slices.Sort(names)
	return slices.Compact(names)
}

func (n *node) appendNames(names []string) []string {
	if name := n.dotted(); name != "" {
		return append(names, name)
	}
	for _, arg := range n.args {
		names = arg.appendNames(names)
	}
	return names
}

// dotted returns the name that the node spells, or "".
func (n *node) dotted() string {
	if n.op == opField {
		return n.name
	}
	if n.op == opMember {
		if base := n.args[0].dotted(); base != "" {
			return base + "." + n.name
		}
	}
	return ""
}

// Eval returns the expression's value over a map of fields. It cannot fail: what makes no sense gives nil.
func (e *Expr) Eval(doc value.Value) value.Value { return e.root.eval(doc) }

// Holds reports whether the expression gives anything but nil or false.
func (e *Expr) Holds(doc value.Value) bool { return e.Eval(doc).Truth() }

// IsName reports whether text is spelt like a field: letters of any script, digits and _, not starting with a digit.
func IsName(text string) bool {
	for i, r := range text {
		if !inName(r) || i == 0 && !startsName(r) {
			return false
		}
	}
	return text != ""
}

func startsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }

func inName(r rune) bool { return startsName(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// IsKeyword reports whether Lua keeps the word for itself, so that no field can have it as its name.
func IsKeyword(word string) bool {
	switch word {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local",
		"nil", "not", "or", "repeat", "return", "then", "true", "until", "while":
		return true
	}
	return false
}
