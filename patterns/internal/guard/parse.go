package guard

import (
	"errors"
	"fmt"
	"strings"

	"example.org/lwe/patterns/internal/value"
)

// How tightly operators bind (Lua 5.1 reference manual, section 2.5.6).
const (
	bindsOr = iota + 1
	bindsAnd
	bindsComparison
	bindsJoin
	bindsSum
	bindsProduct
	bindsSign
	bindsPower
)

func binding(op string) int {
	switch op {
	case "or":
		return bindsOr
	case "and":
		return bindsAnd
	case "==", "~=", "<", "<=", ">", ">=":
		return bindsComparison
	case "..":
		return bindsJoin
	case "+", "-":
		return bindsSum
	case "*", "/", "%":
		return bindsProduct
	case "^":
		return bindsPower
	}
	return 0
}

type parser struct {
	src    string
	tokens []token
	at     int
	depth  int
}

func (p *parser) peek() token { return p.tokens[p.at] }

func (p *parser) take(symbol string) bool {
	if next := p.peek(); next.kind != tokenSymbol || next.text != symbol {
		return false
	}
	p.at++
	return true
}

// finish records that a node was written from start up to the last token taken.
func (p *parser) finish(n *node, start int) *node {
	last := p.tokens[p.at-1]
	n.start, n.source = start, p.src[start:last.start+len(last.text)]
	return n
}

func (p *parser) whole() (*node, error) {
	if p.peek().kind == tokenEnd {
		return nil, errors.New("it is empty; write something such as amount > 100")
	}
	root, err := p.expression(0)
	if err == nil && p.peek().kind != tokenEnd {
		err = p.unexpected("an operator")
	}
	return root, err
}

func (p *parser) unexpected(wanted string) error {
	next := p.peek()
	switch lower := strings.ToLower(next.text); {
	case next.kind == tokenEnd:
		return fmt.Errorf("it ends too soon; add %s", wanted)
	case lower != next.text && (lower == "and" || lower == "or" || lower == "not"):
		return fmt.Errorf("write %s in small letters", next.text)
	case lower == "is":
		return fmt.Errorf("write == in place of %s", next.text)
	case lower == "in":
		return errors.New(`write contains(list, item) in place of "in"`)
	case lower == "," && p.at > 0 && p.tokens[p.at-1].literal.Kind() == value.KindNumber:
		return errors.New("write a number with a decimal point and no comma, such as 1234.5")
	}
	return fmt.Errorf("%s is needed where %s stands", wanted, next.text)
}

// expression reads operands joined by operators that bind tighter than floor.
func (p *parser) expression(floor int) (*node, error) {
	start := p.peek().start
	left, err := p.signed()
	for compared := false; err == nil && binding(p.peek().text) > floor; {
		op := p.peek().text
		binds := binding(op)
		if compared && binds == bindsComparison {
			return nil, errors.New("comparisons cannot be chained; write a < b and b < c")
		}
		compared = binds == bindsComparison
		p.at++
		var right *node
		if op == "^" {
			right, err = p.nested(bindsSign) // it groups to the right
		} else {
			right, err = p.expression(binds)
		}
		left = p.finish(&node{op: op, args: []*node{left, right}}, start)
	}
	return left, err
}

func (p *parser) nested(floor int) (*node, error) {
	if p.depth++; p.depth > MaxDepth {
		return nil, fmt.Errorf("it is nested more than %d deep; move some of it into computed fields", MaxDepth)
	}
	defer func() { p.depth-- }()
	return p.expression(floor)
}

func (p *parser) enclosed(closing string) (*node, error) {
	inner, err := p.nested(0)
	if err == nil && !p.take(closing) {
		err = p.unexpected("a closing " + closing)
	}
	return inner, err
}

func (p *parser) signed() (*node, error) {
	sign := p.peek()
	if !p.take("not") && !p.take("#") && !p.take("-") {
		return p.suffixed()
	}
	op := sign.text
	if op == "-" {
		op = opNegate
	}
	operand, err := p.nested(bindsSign)
	return p.finish(&node{op: op, args: []*node{operand}}, sign.start), err
}

func (p *parser) suffixed() (*node, error) {
	start := p.peek().start
	base, err := p.primary()
	for err == nil {
		switch {
		case p.take("."):
			base, err = p.member(base)
		case p.take("["):
			base, err = p.index(base)
		default:
			return base, nil
		}
		if err == nil {
			p.finish(base, start)
		}
	}
	return nil, err
}

func (p *parser) member(base *node) (*node, error) {
	name := p.peek()
	if name.kind != tokenName {
		return nil, p.unexpected("a field's name after the dot")
	}
	p.at++
	return &node{op: opMember, name: name.text, args: []*node{base}}, nil
}

func (p *parser) index(base *node) (*node, error) {
	key, err := p.enclosed("]")
	if err != nil {
		return nil, err
	}
	if name := key.literal.String(); key.literal.Kind() == value.KindText && IsName(name) {
		return &node{op: opMember, name: name, args: []*node{base}}, nil
	}
	return &node{op: opIndex, args: []*node{base, key}}, nil
}

func (p *parser) primary() (*node, error) {
	first := p.peek()
	switch {
	case first.kind == tokenLiteral:
		p.at++
		return p.finish(&node{op: opLiteral, literal: first.literal}, first.start), nil
	case first.kind == tokenName:
		p.at++
		if p.take("(") {
			return p.call(first)
		}
		return p.finish(&node{op: opField, name: first.text}, first.start), nil
	case p.take("("):
		return p.enclosed(")")
	}
	return nil, p.unexpected("a value")
}

func (p *parser) call(name token) (*node, error) {
	called, known := functions[name.text]
	if !known {
		return nil, unknownFunction(name.text)
	}
	call := &node{op: opCall, name: name.text}
	for !p.take(")") {
		if len(call.args) > 0 && !p.take(",") {
			return nil, p.unexpected("a closing )")
		}
		arg, err := p.nested(0)
		if err != nil {
			return nil, err
		}
		call.args = append(call.args, arg)
	}
	if len(call.args) < called.least || len(call.args) > called.most {
		return nil, fmt.Errorf("%s is written as %s", name.text, called.usage)
	}
	return p.finish(call, name.start), nil
}
