package form

import (
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/fieldtype"
	"example.org/lwe/internal/money"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
)

// Show returns fields for reading only, or nil without any.
func Show(entries []patterns.Entry) kit.Object {
	return grouped(entries, func(e patterns.Entry) kit.Object { return pair(e.Label, e.Field, e.Value) })
}

// grouped lays out entries under the names of their groups.
func grouped(entries []patterns.Entry, show func(patterns.Entry) kit.Object) kit.Object {
	if len(entries) == 0 {
		return nil
	}
	var blocks []kit.Object
	for len(entries) > 0 {
		name := entries[0].Group
		var members []kit.Object
		for ; len(entries) > 0 && entries[0].Group == name; entries = entries[1:] {
			members = append(members, show(entries[0]))
		}
		if name != "" {
			members = []kit.Object{kit.Well(kit.Para(name, kit.Strong), kit.Column(12, members...))}
		}
		blocks = append(blocks, members...)
	}
	return kit.Column(12, blocks...)
}

// pair is a value beside its label, or below it if it needs the width.
func pair(label string, field *patterns.Field, v patterns.Value) kit.Object {
	if field.Type == fieldtype.List && itemOf(field).Type == fieldtype.Group && !v.IsEmpty() {
		return kit.Column(6, kit.Para(label, kit.Muted), display(field, v))
	}
	return kit.TopRow(12, kit.Wide(150, kit.Para(label, kit.Muted)), kit.Grow(display(field, v)))
}

func itemOf(field *patterns.Field) *patterns.Field {
	if field.Item == nil {
		return &patterns.Field{Type: "text"}
	}
	return field.Item
}

func display(field *patterns.Field, v patterns.Value) kit.Object {
	switch {
	case v.IsEmpty():
		return kit.Para("–", kit.Muted)
	case field.Type == fieldtype.List && itemOf(field).Type == fieldtype.Group:
		return kit.Each(6, v.Items(), func(item patterns.Value) kit.Object { return kit.Well(cells(field.Item, item)) })
	case field.Type == fieldtype.List:
		return kit.Each(2, v.Items(), func(item patterns.Value) kit.Object { return display(itemOf(field), item) })
	case field.Type == fieldtype.Group:
		return cells(field, v)
	case field.Value != "" || field.Type == fieldtype.Serial:
		return kit.Prose(written(field, v), kit.Strong)
	}
	return kit.Prose(written(field, v), kit.Body)
}

func cells(field *patterns.Field, v patterns.Value) kit.Object {
	var all []kit.Object
	for i := range field.Fields {
		member := &field.Fields[i]
		all = append(all, kit.Column(0, kit.Para(patterns.Label(member), kit.Small),
			display(member, v.Get(member.Name))))
	}
	return kit.Grid(90, 10, all...)
}

// written returns a single value as one would print it.
func written(field *patterns.Field, v patterns.Value) string {
	switch field.Type {
	case fieldtype.Bool:
		if v.Truth() {
			return lang.L("Yes")
		}
		return lang.L("No")
	case fieldtype.Date:
		if day, err := time.Parse(time.DateOnly, v.String()); err == nil {
			return day.Format(lang.L("2 January 2006"))
		}
	case fieldtype.Money:
		return amount(v.Float())
	}
	return v.String()
}

// amount has at least two decimals, and spaces between thousands, which nobody takes for a decimal mark.
func amount(f float64) string {
	units, decimals, _ := strings.Cut(money.Spell(strconv.FormatFloat(f, 'f', -1, 64)), ".")
	for i := len(units) - 3; i > 0 && units[i-1] != '-'; i -= 3 {
		units = units[:i] + "\u00a0" + units[i:]
	}
	return units + "." + decimals
}
