package web

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/internal/fieldtype"
	"example.org/lwe/patterns"
)

func itemOf(field *patterns.Field) *patterns.Field {
	if field.Item == nil {
		return &patterns.Field{Type: "text"}
	}
	return field.Item
}

func textValue(text string) patterns.Value {
	if text == "" {
		return patterns.Value{}
	}
	return patterns.Text(text)
}

// rowsValue keeps empty rows between others, so that the engine's "item 3" is the third on the page.
func rowsValue(items []patterns.Value) patterns.Value {
	for len(items) > 0 && items[len(items)-1].Equal(patterns.Value{}) {
		items = items[:len(items)-1]
	}
	if len(items) == 0 {
		return patterns.Value{}
	}
	return patterns.List(items...)
}

// membersValue makes a group of what member returns for each field that is not computed.
func membersValue(field *patterns.Field, member func(*patterns.Field) patterns.Value) patterns.Value {
	members := map[string]patterns.Value{}
	for i := range field.Fields {
		if one := &field.Fields[i]; one.Value == "" {
			members[one.Name] = member(one)
		}
	}
	if v := patterns.Map(members); !v.IsEmpty() {
		return v
	}
	return patterns.Value{}
}

// asTyped returns a value as its inputs hold it, and as a browser sends it back if nobody changes it.
func asTyped(field *patterns.Field, v patterns.Value) patterns.Value {
	switch {
	case field.Type == fieldtype.List:
		var items []patterns.Value
		for _, item := range v.Items() {
			items = append(items, asTyped(itemOf(field), item))
		}
		return rowsValue(items)
	case field.Type == fieldtype.Group:
		return membersValue(field, func(member *patterns.Field) patterns.Value { return asTyped(member, v.Get(member.Name)) })
	case field.Type == fieldtype.Money && v.Equal(patterns.Number(v.Float())):
		return patterns.Text(amount(v.Float(), ""))
	case field.Type == fieldtype.Bool || field.Type == fieldtype.Choice:
		if accepted, err := field.Accept(v); err == nil {
			v = accepted
		}
	}
	return textValue(unixLines(v.String()))
}

// inInputs returns what an entry's inputs hold: the draft as it was typed, or else its value.
func inInputs(entry patterns.Entry, draft map[string]string) patterns.Value {
	text, drafted := draft[entry.Name]
	v := entry.Value
	switch t := entry.Field.Type; {
	case !drafted && len(entry.Rivals) > 0:
		return patterns.Value{}
	case !drafted:
	case t != fieldtype.List && t != fieldtype.Group || text == "":
		v = textValue(text)
	case (text[0] == '[' || text[0] == '{') && v.UnmarshalJSON([]byte(text)) == nil:
	default:
		var err error
		if v, err = entry.Field.Parse(text); err != nil {
			v = patterns.List(patterns.Text(text))
		}
	}
	return asTyped(entry.Field, v)
}

// filesIn returns the names in the file fields of a value.
func filesIn(field *patterns.Field, v patterns.Value) (names []string) {
	switch field.Type {
	case fieldtype.File:
		if !v.IsEmpty() {
			names = []string{v.String()}
		}
	case fieldtype.List:
		for _, item := range v.Items() {
			names = append(names, filesIn(itemOf(field), item)...)
		}
	case fieldtype.Group:
		for i, member := range field.Fields {
			names = slices.Concat(names, filesIn(&field.Fields[i], v.Get(member.Name)))
		}
	}
	return names
}

// amount has two decimals or four: with three, 1.125 could be read as thousands.
func amount(f float64, thousands string) string {
	units, decimals, _ := strings.Cut(strconv.FormatFloat(f, 'f', -1, 64), ".")
	for i := len(units) - 3; i > 0 && units[i-1] != '-'; i -= 3 {
		units = units[:i] + thousands + units[i:]
	}
	for len(decimals) < 2 || len(decimals) == 3 {
		decimals += "0"
	}
	return units + "." + decimals
}

// written returns a single value as one would print it.
func written(field *patterns.Field, v patterns.Value) string {
	switch field.Type {
	case fieldtype.Bool:
		if v.Truth() {
			return "Yes"
		}
		return "No"
	case fieldtype.Date:
		if day, err := time.Parse(time.DateOnly, v.String()); err == nil {
			return day.Format("2 January 2006")
		}
	case fieldtype.Money:
		return amount(v.Float(), "\u00a0")
	case fieldtype.File:
		return fileLabel(v.String())
	}
	return v.String()
}
