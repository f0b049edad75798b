package form

import (
	"strings"

	"example.org/lwe/internal/fieldtype"
	"example.org/lwe/patterns"
)

// Brief returns an entry's value for a line of a list.
func Brief(e patterns.Entry) string { return brief(e.Field, e.Value) }

func brief(field *patterns.Field, v patterns.Value) string {
	var pieces []string
	switch field.Type {
	case fieldtype.List:
		for _, item := range v.Items() {
			pieces = append(pieces, brief(itemOf(field), item))
		}
		return strings.Join(pieces, "; ")
	case fieldtype.Group:
		for i, member := range field.Fields {
			if value := v.Get(member.Name); !value.IsEmpty() {
				pieces = append(pieces, brief(&field.Fields[i], value))
			}
		}
		return strings.Join(pieces, ", ")
	}
	return strings.Join(strings.Fields(written(field, v)), " ")
}
