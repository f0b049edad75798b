package patterns

import (
	"example.org/lwe/patterns/internal/model"
	"example.org/lwe/patterns/internal/value"
)

// Value is the value of a field. The zero Value is a field that is not filled in. It reads and writes JSON, and its
// String method gives what a person would type.
type Value = value.Value

// Field describes a field: its type, label and rules.
type Field = model.Field

// Text returns a text value, which is also how a date, a choice or a file's name is given.
func Text(s string) Value { return value.Text(s) }

// Number returns a number or an amount of money.
func Number(f float64) Value { return value.Number(f) }

// Bool returns a yes-or-no value.
func Bool(b bool) Value { return value.Bool(b) }

// List returns a list.
func List(items ...Value) Value { return value.List(items...) }

// Map returns a group of named values.
func Map(entries map[string]Value) Value { return value.Map(entries) }

// Label returns what to call a field on a screen.
func Label(field *Field) string {
	if field.Label != "" {
		return field.Label
	}
	return model.Humanise(field.Name)
}
