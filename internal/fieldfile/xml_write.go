package fieldfile

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"example.org/lwe/patterns"
)

// The elements that are not named after a field.
const (
	rootElement  = "fields"
	itemElement  = "item"
	entryElement = "entry"
	// fieldElement stands for a field whose name no element can have.
	fieldElement = "field"
)

type xmlWriter struct {
	bytes.Buffer
	path  *patterns.Path
	depth int
}

// WriteXML writes fields as XML, an element for each, in the path's order.
func WriteXML(w io.Writer, path *patterns.Path, fields patterns.Value) error {
	x := &xmlWriter{path: path}
	x.WriteString(xml.Header)
	x.parent(rootElement, "", func() { x.members(path.Fields(), fields, "") })
	_, err := x.WriteTo(w)
	return err
}

func (x *xmlWriter) line(parts ...string) {
	x.WriteString(strings.Repeat("  ", x.depth) + strings.Join(parts, "") + "\n")
}

func (x *xmlWriter) parent(name, attributes string, children func()) {
	x.line("<", name, attributes, ">")
	x.depth++
	children()
	x.depth--
	x.line("</", name, ">")
}

// members writes a group's fields. The prefix makes their dotted names.
func (x *xmlWriter) members(fields []patterns.Field, group patterns.Value, prefix string) {
	for i := range fields {
		field, v := &fields[i], group.Get(fields[i].Name)
		name, attributes := field.Name, ""
		if xml.Unmarshal([]byte("<"+name+"/>"), new(struct{})) != nil {
			name, attributes = fieldElement, ` name="`+escaped(name)+`"`
		}
		switch {
		case v.Equal(patterns.Value{}):
		case x.path.Keyed(prefix + field.Name):
			x.parent(name, attributes, func() {
				for _, key := range v.Keys() {
					x.value(entryElement, ` key="`+escaped(key)+`"`, field, v.Get(key), "[].")
				}
			})
		default:
			x.value(name, attributes, field, v, prefix+field.Name+".")
		}
	}
}

func (x *xmlWriter) value(name, attributes string, field *patterns.Field, v patterns.Value, prefix string) {
	switch {
	case field.Type == listType && len(v.Items()) > 0:
		x.parent(name, attributes, func() {
			for _, item := range v.Items() {
				x.value(itemElement, "", itemOf(field), item, "[].")
			}
		})
	case field.Type == groupType && len(v.Keys()) > 0:
		x.parent(name, attributes, func() { x.members(field.Fields, v, prefix) })
	case (field.Type == listType || field.Type == groupType) && v.IsEmpty():
		x.line("<", name, attributes, "/>")
	default:
		x.text(name, attributes, typed(field, v))
	}
}

func (x *xmlWriter) text(name, attributes, text string) {
	switch {
	case strings.ContainsFunc(text, notInXML):
		attributes, text = attributes+` encoding="base64"`, base64.StdEncoding.EncodeToString([]byte(text))
	case strings.Trim(text, xmlBlanks) != text || strings.Contains(text, "\n"):
		attributes += ` xml:space="preserve"`
	}
	x.line("<", name, attributes, ">", strings.ReplaceAll(escaped(text), "&#xA;", "\n"), "</", name, ">")
}

// notInXML reports whether XML 1.0 (section 2.2) has no way to write the character.
func notInXML(r rune) bool {
	return r < ' ' && !slices.Contains([]rune{'\t', '\n', '\r'}, r) || r == 0xFFFE || r == 0xFFFF
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a builder never fails
	return out.String()
}
