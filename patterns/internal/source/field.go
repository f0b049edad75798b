package source

import (
	"cmp"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

func (r *reader) fields(n *node) []model.Field {
	var fields []model.Field
	for _, child := range r.entries(n, "amount: number") {
		field := r.field(child)
		field.Name = child.key
		fields = append(fields, field)
	}
	return fields
}

// field reads the name of a type, a map that describes one field, or a map of the fields of a group.
func (r *reader) field(n *node) model.Field {
	f := model.Field{Pos: model.Pos{Line: n.keyLine}}
	switch {
	case n.kind == sequence:
		r.errorf(n.line, "a list is not a type; write {type: choice, of: [...]} or {type: list, of: ...}")
		f.Type = model.Text
	case n.kind != mapping:
		f.Type = cmp.Or(r.typeName(n), model.Text)
	case len(n.children) == 0 || slices.ContainsFunc(n.children, describesField):
		f = r.described(n)
	default:
		f.Type, f.Fields = model.Group, r.fields(n)
	}
	if f.Type == model.List && f.Item == nil {
		f.Item = &model.Field{Pos: model.Pos{Line: f.Line}, Type: model.Text}
	}
	return f
}

func (r *reader) typeName(n *node) model.Type { return model.Type(strings.ToLower(r.word(n))) }

// definesField reports whether the value could be a whole field.
func definesField(n *node) bool {
	return n.kind == mapping || slices.Contains(model.Types(), strings.ToLower(n.text))
}

// describesField tells {label: Price} from a group that has a field called label, {label: text}.
func describesField(n *node) bool {
	switch key := strings.ToLower(n.key); key {
	case "type":
		return n.kind != mapping
	case "of":
		return true
	case "label", "help": // {label: Date} is a caption
		return n.kind != mapping && !slices.Contains(model.Types(), n.text)
	default:
		return fieldKeys.has(key) && !definesField(n)
	}
}

func (r *reader) described(n *node) model.Field {
	k := r.keys(n, fieldKeys)
	f := model.Field{
		Pos:       k.pos(n.keyLine),
		Type:      r.typeName(k["type"]),
		Label:     r.text(k["label"]),
		Help:      r.text(k["help"]),
		Multiline: r.flag(k["multiline"]),
		Required:  r.flag(k["required"]),
		Check:     r.expression(k["check"]),
		Value:     r.expression(k["value"]),
		Fields:    r.fields(k["fields"]),
		Format:    r.text(k["format"]),
	}
	switch {
	case f.Type != "":
	case f.Value != "":
		f.Type = model.Number
	case f.Fields != nil:
		f.Type = model.Group
	default:
		f.Type = model.Text
	}
	if of := k["of"]; !of.absent() {
		r.of(&f, of)
	}
	return f
}

func (r *reader) of(f *model.Field, of *node) {
	switch {
	case f.Type == model.Choice:
		f.Choices = r.words(of, f.Pos)
	case f.Type == model.List && of.kind == sequence:
		r.errorf(of.line, "a list is of one type; for several choices write of: {type: choice, of: [...]}")
	case f.Type == model.List:
		item := r.field(of)
		f.Item = &item
	case f.Type == model.Group && f.Fields == nil:
		f.Fields = r.fields(of)
	case f.Type == model.Group:
		r.errorf(of.keyLine, `a group has either "fields" or "of"; remove one`)
	case slices.Contains(model.Types(), string(f.Type)): // the checker names a type that does not exist
		r.errorf(of.keyLine, `"of" belongs to a choice, a list or a group; give the field one of those types`)
	}
}
