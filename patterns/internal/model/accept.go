package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/value"
)

const (
	// MaxItems is the most items that one list may hold.
	MaxItems = 10_000
	// maxValue bounds one field's whole value, in bytes of text plus valueCost for each value in it.
	maxValue  = 16 << 20
	valueCost = 8
	// The decimal places that money keeps when it is given, and when it is computed.
	moneyPlaces = 4
	centPlaces  = 2
)

// Accept returns a value from JSON, XML or Lua in the field's normal form. Inside the items of a list it works out
// computed fields and enforces required and check; outside lists those are the caller's business. Items that are nil
// are dropped. Accepting the result again changes nothing.
func (f *Field) Accept(v value.Value) (value.Value, error) { return new(acceptor).accept(f, v) }

// Computed fits the result of an expression to the field: money is rounded to cents, and a misfit gives nil.
func (f *Field) Computed(v value.Value) value.Value { return new(acceptor).computed(f, v) }

// acceptor normalises one field's value.
type acceptor struct {
	size  int
	rules map[*Field][]itemRule
}

// placeError is a mistake inside a list or group.
type placeError struct {
	place string
	err   error
}

func (e *placeError) Error() string { return e.place + ": " + e.err.Error() }

func errorAt(place string, err error) error {
	if inner, ok := errors.AsType[*placeError](err); ok {
		return &placeError{place + ", " + inner.place, inner.err}
	}
	return &placeError{place, err}
}

func (a *acceptor) computed(f *Field, v value.Value) value.Value {
	if f.Type == Money && v.Kind() == value.KindNumber {
		v = guard.Round(v.Float(), centPlaces)
	}
	fitted, err := a.accept(f, v)
	if err != nil {
		return value.Value{}
	}
	return fitted
}

func (a *acceptor) accept(f *Field, v value.Value) (value.Value, error) {
	v, err := f.convert(v)
	if err != nil || v.Kind() == value.KindNil {
		return value.Value{}, err
	}
	if a.size += valueCost; v.Kind() == value.KindText {
		a.size += len(v.String())
	}
	switch {
	case a.size > maxValue:
		return value.Value{}, errTooLarge
	case f.Type == List && (v.Kind() == value.KindList || v.IsEmpty()):
		return a.list(f.item(), v.Items())
	case f.Type == Group && (v.Kind() == value.KindMap || v.IsEmpty()):
		return a.group(f, v, false)
	case v.Kind() != f.Type.Kind():
		return value.Value{}, f.misfit(v)
	case f.Type == Money:
		return guard.Round(v.Float(), moneyPlaces), nil
	}
	return v, nil
}

var errTooLarge = errors.New("the field holds more than 16 MB in all; attach the data as a file")

// Kind returns the kind of value that a field of this type holds.
func (t Type) Kind() value.Kind {
	switch t {
	case Number, Money:
		return value.KindNumber
	case Bool:
		return value.KindBool
	case List:
		return value.KindList
	case Group:
		return value.KindMap
	default:
		return value.KindText
	}
}

// convert reads text, and any other simple value that the field does not hold as it is, as if it had been typed.
func (f *Field) convert(v value.Value) (value.Value, error) {
	switch kind := v.Kind(); {
	case kind == value.KindNumber && f.Type.Kind() == value.KindText && math.Abs(v.Float()) >= 1e15:
		return value.Value{}, fmt.Errorf(
			"a number of more than %d digits loses its last ones; put it in quotation marks",
			maxDigits)
	case kind == value.KindText, kind != f.Type.Kind() && (kind == value.KindNumber || kind == value.KindBool):
		return f.read(v.String())
	}
	return v, nil
}

func (f *Field) misfit(v value.Value) error {
	given := "a group of fields"
	if v.Kind() == value.KindList {
		given = "a list"
	}
	if f.Type == List || f.Type == Group {
		return fmt.Errorf("%s was given, but a %s is needed; write it like %s", given, f.Type, f.example())
	}
	return fmt.Errorf("%s was given, but a single %s value is needed", given, f.Type)
}

func (a *acceptor) list(item *Field, given []value.Value) (value.Value, error) {
	if len(given) > MaxItems {
		return value.Value{}, fmt.Errorf("the list has more than %d items; attach the data as a file", MaxItems)
	}
	var items []value.Value
	for i, v := range given {
		v, err := a.item(item, v)
		if err != nil {
			return value.Value{}, errorAt(fmt.Sprintf("item %d", i+1), err)
		}
		if v.Kind() != value.KindNil {
			items = append(items, v)
		}
	}
	return value.List(items...), nil
}

// group accepts each member. Inside an item, what was given for a computed member is ignored.
func (a *acceptor) group(f *Field, v value.Value, inItem bool) (value.Value, error) {
	names := make([]string, len(f.Fields))
	for i := range f.Fields {
		names[i] = f.Fields[i].Name
	}
	entries := map[string]value.Value{}
	for _, key := range v.Keys() {
		at := slices.Index(names, key)
		if at < 0 {
			return value.Value{}, fmt.Errorf("%s is not one of its fields%s", Quote(key), Hint(key, names))
		}
		entry, err := a.member(&f.Fields[at], v.Get(key), inItem)
		if err != nil {
			return value.Value{}, errorAt(key, err)
		}
		entries[key] = entry
	}
	return value.Map(entries), nil
}

func (a *acceptor) member(f *Field, v value.Value, inItem bool) (value.Value, error) {
	if inItem && f.Value != "" {
		return value.Value{}, nil
	}
	if inItem && f.Type == Group {
		var err error
		if v, err = f.convert(v); err != nil {
			return value.Value{}, err
		}
		if v.Kind() == value.KindMap {
			return a.group(f, v, true)
		}
	}
	return a.accept(f, v)
}
