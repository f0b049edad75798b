// Package value holds the values of a document's fields.
package value

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Kind says which sort of value a Value holds.
type Kind uint8

// The kinds of value. Dates (2026-03-31), choices and file names are text; money is a number.
const (
	KindNil Kind = iota
	KindText
	KindNumber
	KindBool
	KindList
	KindMap
)

// maxDepth bounds the nesting of a value read from JSON.
const maxDepth = 32

// Value is one immutable value. The zero Value is nil: a field that is not filled in.
type Value struct {
	kind    Kind
	text    string
	number  float64
	items   []Value
	entries map[string]Value
}

// Text returns a text value.
func Text(s string) Value { return Value{kind: KindText, text: s} }

// Number returns f rounded to 15 significant digits, as spreadsheets do, so that 0.1 + 0.2 equals 0.3 on every
// machine. An infinity or NaN gives nil.
func Number(f float64) Value {
	if f != math.Trunc(f) || math.Abs(f) >= 1e15 {
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', 14, 64), 64) // out of range gives an infinity
	}
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return Value{}
	case f == 0:
		return Value{kind: KindNumber} // never minus zero
	}
	return Value{kind: KindNumber, number: f}
}

// Bool returns a yes-or-no value.
func Bool(b bool) Value {
	if b {
		return Value{kind: KindBool, number: 1}
	}
	return Value{kind: KindBool}
}

// List returns a list of the items.
func List(items ...Value) Value { return Value{kind: KindList, items: items} }

// Map returns a group of named values, without the entries that are nil.
func Map(entries map[string]Value) Value {
	kept := maps.Clone(entries)
	maps.DeleteFunc(kept, func(_ string, v Value) bool { return v.kind == KindNil })
	return Value{kind: KindMap, entries: kept}
}

// Kind returns the sort of value.
func (v Value) Kind() Kind { return v.kind }

// Float returns a number's value, and 0 for other kinds.
func (v Value) Float() float64 {
	if v.kind != KindNumber {
		return 0
	}
	return v.number
}

// Truth is Lua's: everything but nil and false holds.
func (v Value) Truth() bool { return v.kind != KindNil && (v.kind != KindBool || v.number != 0) }

// Items returns a list's items, which the caller must not change.
func (v Value) Items() []Value { return v.items }

// Keys returns a map's keys in order.
func (v Value) Keys() []string { return slices.Sorted(maps.Keys(v.entries)) }

// Get returns a map's entry, or nil.
func (v Value) Get(key string) Value { return v.entries[key] }

// IsEmpty reports whether the value is nil, blank text, or a list or map with nothing in it.
func (v Value) IsEmpty() bool {
	if v.kind == KindNumber || v.kind == KindBool {
		return false
	}
	return strings.TrimSpace(v.text) == "" && len(v.items) == 0 && len(v.entries) == 0
}

// Equal reports whether two values are the same all the way down.
func (v Value) Equal(w Value) bool {
	return v.kind == w.kind && v.text == w.text && v.number == w.number &&
		slices.EqualFunc(v.items, w.items, Value.Equal) && maps.EqualFunc(v.entries, w.entries, Value.Equal)
}

// String returns the value as a person would type it: text as it is, lists and maps as JSON.
func (v Value) String() string {
	switch v.kind {
	case KindNil, KindText:
		return v.text
	case KindNumber:
		return strconv.FormatFloat(v.number, 'f', -1, 64)
	case KindBool:
		return strconv.FormatBool(v.Truth())
	default:
		return string(v.appendJSON(nil))
	}
}

// MarshalJSON writes the value with map keys in order, so equal values give equal bytes.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

func (v Value) appendJSON(out []byte) []byte {
	switch v.kind {
	case KindNil:
		return append(out, "null"...)
	case KindText:
		return appendQuoted(out, v.text)
	case KindList:
		out = append(out, '[')
		for i, item := range v.items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case KindMap:
		out = append(out, '{')
		for i, key := range v.Keys() {
			if i > 0 {
				out = append(out, ',')
			}
			out = v.entries[key].appendJSON(append(appendQuoted(out, key), ':'))
		}
		return append(out, '}')
	default:
		return append(out, v.String()...)
	}
}

func appendQuoted(out []byte, s string) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
}

// UnmarshalJSON reads any JSON value nested at most 32 deep.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = decode(json.NewDecoder(bytes.NewReader(data)), 0)
	return err
}

func decode(decoder *json.Decoder, depth int) (Value, error) {
	if depth > maxDepth {
		return Value{}, fmt.Errorf("the value is nested more than %d deep", maxDepth)
	}
	token, err := decoder.Token()
	if err != nil {
		return Value{}, err
	}
	switch token := token.(type) {
	case string:
		return Text(token), nil
	case float64:
		return Number(token), nil
	case bool:
		return Bool(token), nil
	case json.Delim:
		return decodeCollection(decoder, token == '{', depth)
	}
	return Value{}, nil
}

func decodeCollection(decoder *json.Decoder, keyed bool, depth int) (Value, error) {
	var items []Value
	for decoder.More() {
		item, err := decode(decoder, depth+1)
		if err != nil {
			return Value{}, err
		}
		items = append(items, item)
	}
	if _, err := decoder.Token(); err != nil || !keyed {
		return List(items...), err
	}
	entries := make(map[string]Value, len(items)/2)
	for i := 0; i+1 < len(items); i += 2 { // the decoder yields a key, then its value
		entries[items[i].text] = items[i+1]
	}
	return Map(entries), nil
}
