package cli

import (
	"fmt"
	"strings"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/internal/money"
	"example.org/lwe/patterns"
)

// valueWidth is the longest value that stays in its row; a longer one goes under it.
const valueWidth = 44

// fieldTable lists fields. As a form it also has the empty ones that may be filled in, and says how to set each.
func fieldTable(entries []patterns.Entry, form bool) *screen.Table {
	var table screen.Table
	for _, entry := range entries {
		editable := form && entry.Editable
		if entry.Value.IsEmpty() && !editable {
			continue
		}
		label, how := screen.Join(": ", entry.Group, entry.Label), ""
		if editable {
			how = "--set " + entry.Name + "=" + shape(entry.Field) + screen.If(entry.Field.Required, "  (required)")
		}
		if text := valueText(entry.Field, entry.Value); text == screen.Short(text, valueWidth) {
			table.Row(label, text, how)
		} else {
			table.Row(label, "", how)
			table.Below(text)
		}
		table.Below(screen.If(editable, entry.Field.Help))
		for _, rival := range entry.Rivals {
			table.Below(screen.Clean(fmt.Sprintf("Clash: %s has %q", rival.By, valueText(entry.Field, rival.Value))))
		}
	}
	return &table
}

// shape says what to type for a field.
func shape(field *patterns.Field) string {
	switch field.Type {
	case "choice":
		return strings.Join(field.Choices, "|")
	case "bool":
		return "yes|no"
	case "date":
		return "YYYY-MM-DD"
	case "money":
		return "NUMBER"
	case "list":
		return "'[" + jsonShape(field.Item) + ", ...]'"
	case "group":
		return "'" + jsonShape(field) + "'"
	}
	return strings.ToUpper(string(field.Type))
}

func jsonShape(field *patterns.Field) string {
	switch field.Type {
	case "number", "money":
		return "NUMBER"
	case "list":
		return "[" + jsonShape(field.Item) + ", ...]"
	case "group":
		var members []string
		for i := range field.Fields {
			if member := &field.Fields[i]; member.Value == "" {
				members = append(members, fmt.Sprintf("%q: %s", member.Name, jsonShape(member)))
			}
		}
		return "{" + strings.Join(members, ", ") + "}"
	}
	return `"` + shape(field) + `"`
}

// valueText gives a value for reading. A list of groups takes a line for each item.
func valueText(field *patterns.Field, value patterns.Value) string {
	if value.IsEmpty() {
		return ""
	}
	var parts []string
	switch field.Type {
	case "money":
		return money.Spell(value.String())
	case "bool":
		if value.Truth() {
			return "yes"
		}
		return "no"
	case "list":
		for i, item := range value.Items() {
			parts = append(parts, fmt.Sprintf("%d. %s\n", i+1, screen.Clean(valueText(field.Item, item))))
		}
		return strings.Join(parts, "")
	case "group":
		for i := range field.Fields {
			member := &field.Fields[i]
			text := valueText(member, value.Get(member.Name))
			parts = append(parts, screen.If(text != "", patterns.Label(member)+": "+text))
		}
		return screen.Join("; ", parts...)
	}
	return value.String()
}
