package bpmn

import (
	"regexp"
	"slices"
	"strings"
)

// The limits of a condition that is translated; a longer one is left to a person.
const (
	maxCondition = 2000
	maxNesting   = 20
)

// formula is a condition in what FEEL, JUEL, XPath and the script languages have in common with guards.
type formula struct {
	// op is an operator or a function as guards spell it, or one of the kinds below.
	op   string
	text string
	args []*formula
}

// The kinds of formula that have no arguments.
const (
	opVariable = "variable"
	opNumber   = "number"
	opText     = "text"
	opBool     = "bool"
	opNil      = "nil"
)

func apply(op string, args ...*formula) *formula { return &formula{op: op, args: args} }

var (
	wrapped = regexp.MustCompile(`(?s)^(?:[$#]\{(.*)\}|=(.*)|return\s(.*?);?)$`)
	token   = regexp.MustCompile(`^\s*("[^"\\]*"|'[^'\\]*'|\d+(?:\.\d+)?|\$?[\pL_][\pL\pM\pN_]*(?::\pL+)?|[=!]==?|<[=>]|>=|&&|\|\||\.\.|[-+*/%<>=!()\[\],.≤≥≠])`)
	word    = regexp.MustCompile(`^\$?[\pL_]`)

	spellings = map[string]string{
		"=": "==", "===": "==", "eq": "==", "!=": "~=", "!==": "~=", "<>": "~=", "ne": "~=", "≠": "~=", "lt": "<", "gt": ">",
		"le": "<=", "ge": ">=", "≤": "<=", "≥": ">=", "&&": "and", "AND": "and", "||": "or", "OR": "or", "!": "not",
		"NOT": "not", "div": "/", "mod": "%", "null": opNil, "True": "true", "False": "false",
	}
	// strengths says how tightly operators bind, in those languages and in guards alike.
	strengths = map[string]int{
		"or": 1, "and": 2, "==": 3, "~=": 3, "<": 3, "<=": 3, ">": 3, ">=": 3, "in": 3, "between": 3,
		"+": 4, "-": 4, "*": 5, "/": 5, "%": 5,
	}
	// keywords end a name, which in FEEL may have spaces.
	keywords = []string{"not", "empty", "true", "false", opNil, "some", "every", "satisfies", "if", "then", "else", "instance", "is"}
	// accessors are the functions that give the variable of a name.
	accessors = []string{"getDataObject", "getDataInput", "getDataOutput", "getActivityProperty", "getProcessProperty", "getVariable"}
)

const comparing, signing = 3, 6

// parseFormula reads a condition, or returns nil. It is marked if the text says that it is code and not prose.
func parseFormula(text string) (f *formula, marked bool) {
	if len(text) > maxCondition {
		return nil, false
	}
	if match := wrapped.FindStringSubmatch(text); match != nil {
		text, marked = strings.Join(match[1:], ""), true
	}
	p := &parser{}
	for text = strings.TrimSpace(text); text != ""; {
		match := token.FindStringSubmatch(text)
		if match == nil {
			return nil, marked
		}
		text = text[len(match[0]):]
		if spelt, known := spellings[match[1]]; known {
			match[1] = spelt
		}
		p.tokens = append(p.tokens, match[1])
	}
	if f = p.expression(0); p.failed || len(p.tokens) > 0 {
		return nil, marked
	}
	return f, marked || p.accessed
}

func alwaysHolds(text string) bool {
	f, _ := parseFormula(text)
	return f != nil && f.op == opBool && f.text == "true"
}

type parser struct {
	tokens []string
	depth  int
	// accessed says that a variable was named in a way that prose has not.
	accessed, failed bool
}

func (p *parser) peek() string {
	if len(p.tokens) == 0 || p.failed {
		return ""
	}
	return p.tokens[0]
}

func (p *parser) take(wanted string) bool {
	if p.peek() != wanted || wanted == "" {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *parser) need(wanted string) { p.failed = !p.take(wanted) }

func (p *parser) fail() *formula {
	p.failed = true
	return apply(opNil)
}

// expression reads operands joined by operators that bind tighter than floor.
func (p *parser) expression(floor int) *formula {
	if p.depth++; p.depth > maxNesting {
		return p.fail()
	}
	defer func() { p.depth-- }()
	left := p.operand()
	for op := p.peek(); strengths[op] > floor; op = p.peek() {
		p.take(op)
		switch {
		case (op == "in" || op == "between") && len(left.args) > 0: // it would be written out twice
			return p.fail()
		case op == "in":
			left = p.among(left)
		case op == "between":
			low := p.expression(comparing)
			p.need("and")
			left = apply("and", apply(">=", left, low), apply("<=", left, p.expression(comparing)))
		default:
			left = apply(op, left, p.expression(strengths[op]))
		}
	}
	return left
}

// among reads what follows FEEL's "in": a range, some values, or a list.
func (p *parser) among(value *formula) *formula {
	closed := p.take("[")
	if !closed && !p.take("(") {
		return apply("contains", p.operand(), value)
	}
	first := p.expression(comparing)
	if p.take("..") {
		low, high := apply(">", value, first), apply("<", value, p.expression(comparing))
		if closed {
			low.op = ">="
		}
		if p.take("]") {
			high.op = "<="
		} else {
			p.need(")")
		}
		return apply("and", low, high)
	}
	either := apply("==", value, first)
	for p.take(",") {
		either = apply("or", either, apply("==", value, p.expression(comparing)))
	}
	p.failed = !p.take("]") && !p.take(")")
	return either
}

func (p *parser) operand() *formula {
	next := p.peek()
	switch {
	case !p.take(next):
		return p.fail()
	case next == "(":
		inner := p.expression(0)
		p.need(")")
		return inner
	case next == "not" || next == "empty":
		return apply(next, p.expression(signing))
	case next == "-":
		if number := p.expression(signing); number.op == opNumber && number.text[0] != '-' {
			return &formula{op: opNumber, text: "-" + number.text}
		}
	case next == "true" || next == "false":
		if p.take("(") {
			p.need(")")
		}
		return &formula{op: opBool, text: next}
	case next == opNil:
		return apply(opNil)
	case next == "some" || next == "every":
		return p.quantified(next == "every")
	case next[0] == '"' || next[0] == '\'':
		return p.methods(&formula{op: opText, text: next[1 : len(next)-1]})
	case next[0] >= '0' && next[0] <= '9':
		return &formula{op: opNumber, text: next}
	case isWord(next):
		return p.named(next)
	}
	return p.fail()
}

func isWord(text string) bool {
	return word.MatchString(text) && strengths[text] == 0 && !slices.Contains(keywords, text)
}

func (p *parser) named(name string) *formula {
	for isWord(p.peek()) {
		name, p.tokens = name+" "+p.tokens[0], p.tokens[1:]
	}
	if p.take("(") {
		return p.methods(p.call(name[strings.LastIndex(name, ":")+1:], p.arguments()))
	}
	p.accessed = p.accessed || name[0] == '$'
	return p.methods(&formula{op: opVariable, text: strings.TrimPrefix(name, "$")})
}

// methods reads the members and calls after a value. A member is a variable of its own: order.total is order_total.
func (p *parser) methods(value *formula) *formula {
	for p.take(".") {
		member := p.peek()
		switch {
		case !isWord(member) || !p.take(member):
			return p.fail()
		case p.take("("):
			if args := p.arguments(); slices.Contains(accessors, member) {
				value = p.call(member, args)
			} else {
				value = p.call(member, append([]*formula{value}, args...))
			}
		case value.op == opVariable:
			value = &formula{op: opVariable, text: value.text + "_" + member}
		default:
			return p.fail()
		}
	}
	return value
}

func (p *parser) arguments() []*formula {
	var args []*formula
	for !p.take(")") && !p.failed {
		if len(args) > 0 {
			p.need(",")
		}
		args = append(args, p.expression(0))
	}
	return args
}

func (p *parser) call(function string, args []*formula) *formula {
	switch one, two := len(args) == 1, len(args) == 2; {
	case one && args[0].op == opText && slices.Contains(accessors, function):
		p.accessed = true
		return &formula{op: opVariable, text: args[0].text}
	case one && args[0].op == opText && function == "date":
		return args[0]
	case one && (function == "count" || function == "size"):
		return apply("count", args...)
	case one && (function == "sum" || function == "abs"):
		return apply(function, args...)
	case one && function == "isEmpty":
		return apply("empty", args...)
	case two && function == "equals":
		return apply("==", args...)
	case two && function == "list contains":
		return apply("contains", args...)
	case two && function == "contains":
		return &formula{op: "contains", text: opText, args: args}
	}
	return p.fail()
}

// quantified reads FEEL's: some x in list satisfies x = value.
func (p *parser) quantified(every bool) *formula {
	item := p.expression(signing)
	p.need("in")
	list := p.expression(signing)
	p.need("satisfies")
	test := p.expression(0)
	if p.failed || test.op != "==" || list.op != opVariable || test.args[0].op != opVariable || test.args[0].text != item.text ||
		test.args[1].op != opText && test.args[1].op != opNumber {
		return p.fail()
	}
	if every {
		return apply("==", apply("count", list, test.args[1]), apply("count", list))
	}
	return apply("contains", list, test.args[1])
}
