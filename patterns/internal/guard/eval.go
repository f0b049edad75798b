package guard

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.org/lwe/patterns/internal/value"
)

func (n *node) eval(doc value.Value) value.Value {
	switch n.op {
	case opLiteral:
		return n.literal
	case opField:
		return doc.Get(n.name)
	case opCall:
		args := make([]value.Value, len(n.args))
		for i, arg := range n.args {
			args[i] = arg.eval(doc)
		}
		return functions[n.name].eval(args)
	}
	left := n.args[0].eval(doc)
	switch n.op {
	case opMember:
		return member(left, n.name)
	case opNegate:
		return arithmetic("-", value.Number(0), left)
	case "not":
		return value.Bool(!left.Truth())
	case "#":
		return length(left)
	case "and", "or":
		if left.Truth() == (n.op == "or") {
			return left
		}
		return n.args[1].eval(doc)
	}
	return operate(n.op, left, n.args[1].eval(doc))
}

func operate(op string, left, right value.Value) value.Value {
	switch op {
	case opIndex:
		return index(left, right)
	case "==", "~=":
		return value.Bool(left.Equal(right) == (op == "=="))
	case "<", "<=", ">", ">=":
		sign, ordered := compare(left, right)
		return value.Bool(ordered && strings.Contains(op, "<=>"[sign+1:sign+2]))
	case "..":
		return join(left, right)
	}
	return arithmetic(op, left, right)
}

// member returns a group's field, or that column of a list or of a keyed map. A keyed map is told from a group by
// its keys: addresses, file names and item numbers are not spelt like fields.
func member(of value.Value, name string) value.Value {
	if found := of.Get(name); found.Kind() != value.KindNil {
		return found
	}
	keyed := slices.ContainsFunc(of.Keys(), func(key string) bool { return !IsName(key) })
	if of.Kind() != value.KindList && !keyed {
		return value.Value{}
	}
	var column []value.Value
	for _, row := range entries(of) {
		if row.Kind() != value.KindMap && row.Kind() != value.KindList && keyed {
			return value.Value{}
		}
		column = append(column, member(row, name))
	}
	return value.List(column...)
}

func index(of, key value.Value) value.Value {
	if place := key.Float(); place >= 1 && place <= float64(len(of.Items())) && place == math.Trunc(place) {
		return of.Items()[int(place)-1]
	}
	if !isWord(key) {
		return value.Value{}
	}
	return of.Get(key.String())
}

// entries returns a list's items, a map's values by key, nothing for nil, and any other value on its own.
func entries(v value.Value) []value.Value {
	switch v.Kind() {
	case value.KindNil, value.KindList:
		return v.Items()
	case value.KindMap:
		var values []value.Value
		for _, key := range v.Keys() {
			values = append(values, v.Get(key))
		}
		return values
	default:
		return []value.Value{v}
	}
}

func length(v value.Value) value.Value {
	switch v.Kind() {
	case value.KindText:
		return value.Number(float64(utf8.RuneCountInString(v.String())))
	case value.KindNumber, value.KindBool:
		return value.Value{}
	default:
		return value.Number(float64(len(entries(v))))
	}
}

func compare(a, b value.Value) (sign int, ordered bool) {
	switch {
	case a.Kind() != b.Kind() || !isWord(a):
		return 0, false
	case a.Kind() == value.KindNumber:
		return cmp.Compare(a.Float(), b.Float()), true
	}
	return strings.Compare(a.String(), b.String()), true
}

// isWord reports whether the value is text or a number.
func isWord(v value.Value) bool { return v.Kind() == value.KindText || v.Kind() == value.KindNumber }

func join(a, b value.Value) value.Value {
	if !isWord(a) || !isWord(b) || len(a.String())+len(b.String()) > MaxText {
		return value.Value{}
	}
	return value.Text(a.String() + b.String())
}

// arithmetic leaves division by zero to value.Number, which turns an infinity or NaN into nil.
func arithmetic(op string, left, right value.Value) value.Value {
	if left.Kind() != value.KindNumber || right.Kind() != value.KindNumber {
		return value.Value{}
	}
	a, b := left.Float(), right.Float()
	switch op {
	case "+":
		return add(a, b)
	case "-":
		return add(a, -b)
	case "*":
		return value.Number(a * b)
	case "/":
		return value.Number(a / b)
	case "%":
		times := value.Number(a / b)
		if times.Kind() == value.KindNil {
			return times
		}
		return arithmetic("-", left, value.Number(math.Floor(times.Float())*b))
	}
	return value.Number(math.Pow(a, b))
}

// add keeps the 15 digits of the larger operand and no more, so that 100.1 - 100 is 0.1 and not 0.0999999999999943.
func add(a, b float64) value.Value {
	if a == math.Trunc(a) && b == math.Trunc(b) {
		return value.Number(a + b)
	}
	_, written, _ := strings.Cut(strconv.FormatFloat(max(math.Abs(a), math.Abs(b)), 'e', 14, 64), "e")
	exponent, _ := strconv.Atoi(written) // FormatFloat wrote it
	sum, _ := strconv.ParseFloat(strconv.FormatFloat(a+b, 'f', max(0, 14-exponent), 64), 64)
	return value.Number(sum)
}

// Round rounds a number to so many decimal places, halves away from zero as on an invoice.
func Round(number float64, places int) value.Value {
	scale := math.Pow10(max(places, -places))
	if places < 0 {
		return value.Number(math.Round(value.Number(number/scale).Float()) * scale)
	}
	if math.Abs(number*scale) >= 1e15 {
		return value.Number(number) // it has no digits there
	}
	return value.Number(math.Round(value.Number(number*scale).Float()) / scale)
}
