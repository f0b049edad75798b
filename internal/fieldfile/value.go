package fieldfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.org/lwe/patterns"
)

// The types of field that need more than their text.
const (
	numberType = "number"
	moneyType  = "money"
	fileType   = "file"
	listType   = "list"
	groupType  = "group"
)

var threeDecimals = regexp.MustCompile(`^-?\d{1,3}\.\d{3}$`)

// typed returns what a person would type for a value. As money, 1.234 might be thousands, and 1.2340 cannot.
func typed(field *patterns.Field, v patterns.Value) string {
	text := v.String()
	if field.Type == moneyType && threeDecimals.MatchString(text) {
		return text + "0"
	}
	return text
}

func itemOf(list *patterns.Field) *patterns.Field {
	if list.Item == nil {
		return &patterns.Field{Type: "text"}
	}
	return list.Item
}

// folded is a name without its case and separators, so that OrderNo and "order no" both find order_no.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFC.String(name))
}

// find returns the field of that name, or else the only one whose name, or label, it resembles.
func find(fields []patterns.Field, name string) *patterns.Field {
	if i := slices.IndexFunc(fields, func(f patterns.Field) bool { return f.Name == name }); i >= 0 {
		return &fields[i]
	}
	var byName, byLabel []*patterns.Field
	wanted := folded(name)
	for i, field := range fields {
		if folded(field.Name) == wanted {
			byName = append(byName, &fields[i])
		} else if field.Label != "" && folded(field.Label) == wanted {
			byLabel = append(byLabel, &fields[i])
		}
	}
	if len(byName) == 1 || len(byName) == 0 && len(byLabel) == 1 {
		return append(byName, byLabel...)[0]
	}
	return nil
}

// named returns a child under the name of the field that it stands for: <field name="amount"> is amount.
func named(child *node, fields []patterns.Field) *node {
	for _, attribute := range []string{"name", "key"} {
		name := child.attribute(attribute)
		if name == nil {
			continue
		}
		first, _, _ := strings.Cut(name.text, ".")
		own := find(fields, child.name)
		if own == nil && (child.name == fieldElement || find(fields, first) != nil) ||
			own != nil && own.Name == fieldElement && own.Type != groupType && find(fields, first) != nil {
			return child.namedBy(name)
		}
	}
	return child
}

// member is what a file gives for one field of a group: several nodes where an element or key is repeated.
type member struct {
	field *patterns.Field
	nodes []*node
}

// members sorts a node's children and attributes by field.
func members(n *node, fields []patterns.Field) ([]member, error) {
	if n.kind != mapNode && (n.kind != textNode || strings.TrimSpace(n.text) != "") {
		return nil, errors.New("a group of fields is needed here")
	}
	var found []member
	for i, child := range slices.Concat(n.attributes, n.children) {
		field, child := resolve(named(child, fields), fields)
		at := slices.IndexFunc(found, func(m member) bool { return m.field == field })
		switch {
		case field == nil && (i < len(n.attributes) && len(n.children) > 0 || child.name == "$schema"):
			// An attribute beside elements, such as a version, is about the file.
		case field == nil:
			return nil, unknown(child.name, fields)
		case at < 0:
			found = append(found, member{field, []*node{child}})
		default:
			found[at].nodes = append(found[at].nodes, child)
		}
	}
	return found, nil
}

// resolve finds a child's field. A flat name, address.city or score[ADDRESS], is given the nesting that it stands for.
func resolve(child *node, fields []patterns.Field) (*patterns.Field, *node) {
	at := strings.IndexAny(child.name, ".[")
	if field := find(fields, child.name); field != nil || at < 0 {
		return field, child
	}
	field, inner := find(fields, child.name[:at]), *child
	if inner.name = child.name[at+1:]; child.name[at] == '[' {
		inner.name = strings.TrimSuffix(inner.name, "]")
	} else if field != nil && field.Type != groupType {
		return nil, child
	}
	if field == nil {
		return nil, child
	}
	return field, &node{name: field.Name, kind: mapNode, children: []*node{&inner}}
}

func unknown(name string, fields []patterns.Field) error {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return fmt.Errorf("%.80q is not a field%s", name, patterns.Hint(name, names))
}

var errTwice = errors.New("it is given more than once, with different values; keep one")

// valueOf returns what the nodes say for a field, for the field to accept.
func valueOf(field *patterns.Field, nodes []*node) (patterns.Value, error) {
	switch {
	case field.Type == listType && nodes[0].element:
		return listOfElements(itemOf(field), nodes)
	case field.Type == groupType:
		return groupOf(field, joined(nodes))
	}
	v, err := single(field, nodes[0])
	for _, again := range nodes[1:] {
		if other, _ := single(field, again); err == nil && !other.Equal(v) {
			err = errTwice
		}
	}
	return v, err
}

// joined makes one node of a group that is given in several places.
func joined(nodes []*node) *node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	all := &node{kind: mapNode}
	for _, n := range nodes {
		if n.kind != mapNode && (n.kind != textNode || n.text != "") {
			return n // which is no group, and will be refused
		}
		all.children, all.attributes = append(all.children, n.children...), append(all.attributes, n.attributes...)
	}
	return all
}

func single(field *patterns.Field, n *node) (patterns.Value, error) {
	switch {
	case field.Type == listType && n.kind == listNode:
		return listOf(itemOf(field), n.children)
	case field.Type == listType && (n.kind == numberNode || n.kind == mapNode && itemOf(field).Type == groupType):
		return listOf(itemOf(field), []*node{n})
	case n.element && len(n.children) == 1 && folded(n.children[0].name) == "value":
		return single(field, n.children[0])
	case n.kind == listNode || n.kind == mapNode:
		return patterns.Value{}, fmt.Errorf("a list or group is given where a %s is needed", field.Type)
	case n.kind == numberNode && (field.Type == numberType || field.Type == moneyType):
		// A program's 0.30000000000000004 is rounded. A whole number goes as text, and is refused if it is too long.
		if f, err := strconv.ParseFloat(n.text, 64); err == nil && strings.ContainsAny(n.text, ".eE") {
			return patterns.Number(f), nil
		}
	case n.text == "" && n.attribute("value") != nil:
		return patterns.Text(n.attribute("value").text), nil
	case n.text == "" && len(n.attributes) > 0:
		return patterns.Value{}, fmt.Errorf("it has the attribute %.40q but no value; put the value inside the element",
			n.attributes[0].name)
	}
	return patterns.Text(n.text), nil
}

func groupOf(group *patterns.Field, n *node) (patterns.Value, error) {
	given, err := members(n, group.Fields)
	values := map[string]patterns.Value{}
	for _, m := range given {
		if values[m.field.Name], err = valueOf(m.field, m.nodes); err != nil {
			return patterns.Value{}, fmt.Errorf("%s: %w", m.field.Name, err)
		}
	}
	return patterns.Map(values), err
}

func listOf(item *patterns.Field, nodes []*node) (patterns.Value, error) {
	var items []patterns.Value
	for i, n := range nodes {
		v, err := valueOf(item, []*node{n})
		if err != nil {
			return v, fmt.Errorf("item %d: %w", i+1, err)
		}
		items = append(items, v)
	}
	return patterns.List(items...), nil
}

// listOfElements reads a list that is an element around its items, an element repeated for each, or text as typed.
func listOfElements(item *patterns.Field, nodes []*node) (patterns.Value, error) {
	switch n := nodes[0]; {
	case len(nodes) > 1:
	case n.blank():
		return patterns.List(), nil
	case n.kind == textNode && n.text != "":
		return patterns.Text(n.text), nil
	case n.kind == mapNode && (item.Type != groupType || !isItem(n, item)):
		return listOf(item, n.children)
	}
	return listOf(item, nodes)
}

// isItem tells an element that holds one item's fields from one that holds the items.
func isItem(n *node, item *patterns.Field) bool {
	return slices.ContainsFunc(n.children, func(child *node) bool {
		field := find(item.Fields, child.name)
		if field == nil || child.name == itemElement && (child.kind == mapNode || child.blank()) {
			return false
		}
		return child.kind != mapNode && (child.text != "" || len(child.attributes) == 0) ||
			field.Type == listType || field.Type == groupType
	})
}

// namesFile reports whether an accepted value has a file's name anywhere in it.
func namesFile(field *patterns.Field, v patterns.Value) bool {
	switch field.Type {
	case listType:
		return slices.ContainsFunc(v.Items(), func(item patterns.Value) bool { return namesFile(itemOf(field), item) })
	case groupType:
		return slices.ContainsFunc(field.Fields, func(f patterns.Field) bool { return namesFile(&f, v.Get(f.Name)) })
	}
	return field.Type == fileType && !v.Equal(patterns.Value{})
}
