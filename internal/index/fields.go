package index

import (
	"strings"

	"example.org/lwe/patterns"
)

// Heading returns what to call a field away from its form.
func Heading(entry patterns.Entry) string {
	if entry.Group == "" {
		return entry.Label
	}
	return entry.Group + ": " + entry.Label
}

// Plainly writes a value for a reader: a list with semicolons between its items, and an item's fields with commas.
func Plainly(field *patterns.Field, value patterns.Value) string {
	var pieces []string
	switch {
	case value.IsEmpty():
		return ""
	case field.Item != nil && value.Items() != nil:
		for _, item := range value.Items() {
			pieces = append(pieces, Plainly(field.Item, item))
		}
		return strings.Join(pieces, "; ")
	case len(field.Fields) > 0:
		for i, inner := range field.Fields {
			if text := Plainly(&field.Fields[i], value.Get(inner.Name)); text != "" {
				pieces = append(pieces, text)
			}
		}
		return strings.Join(pieces, ", ")
	case field.Type == "bool" && value.Truth():
		return "yes"
	case field.Type == "bool":
		return "no"
	}
	return value.String()
}
