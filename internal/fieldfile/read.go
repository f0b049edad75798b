package fieldfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns"
)

// Form is what a file is read for.
type Form struct {
	Path *patterns.Path
	// Entries are those of a sheet. Item is the address, file name or number that a task of an "each" is about.
	Entries []patterns.Entry
	Item    string
}

type reading struct {
	Form
	fields  map[string]string
	skipped []string
}

// Read returns what a file of JSON or XML gives for the form's entries, as a person would type it. It skips the
// fields that the form may not edit, and those that name files: a name would have LWE attach that file from the
// person's disk, and the fields may come from anyone.
func (f Form) Read(r io.Reader) (fields map[string]string, skipped []string, err error) {
	top, err := parse(r)
	if err != nil {
		return nil, nil, err
	}
	if top, err = unwrapped(top, f.Path.Fields()); err != nil {
		return nil, nil, err
	}
	in := &reading{Form: f, fields: map[string]string{}}
	if err := in.group(top, f.Path.Fields(), ""); err != nil {
		return nil, nil, err
	}
	slices.Sort(in.skipped)
	return in.fields, slices.Compact(in.skipped), nil
}

// unwrapped finds the fields in whatever is around them: a list of one, an envelope, or the output of lwe --json.
func unwrapped(n *node, fields []patterns.Field) (*node, error) {
	known := func(child *node) bool {
		field, _ := resolve(named(child, fields), fields)
		return field != nil
	}
	holdsFields := func(n *node) bool { return slices.ContainsFunc(slices.Concat(n.attributes, n.children), known) }
	if n.element && known(n) && !holdsFields(n) && n.name != rootElement {
		return &node{kind: mapNode, children: []*node{n}}, nil
	}
	for inner := n; ; {
		at := slices.IndexFunc(inner.children, func(c *node) bool {
			return c.kind == mapNode && folded(c.name) == rootElement
		})
		switch {
		case inner.kind == listNode && len(inner.children) != 1:
			return nil, fmt.Errorf("it is a list of %d; keep one set of fields in a file", len(inner.children))
		case at >= 0 && (!known(inner.children[at]) || isOutput(inner, fields)):
			inner = inner.children[at]
			n = inner
		case holdsFields(inner):
			return inner, nil
		case inner.kind == listNode:
			inner = inner.children[0]
			n = inner
		case len(inner.children) == 1:
			inner = inner.children[0] // an envelope, but only if fields turn up inside it
		default:
			return n, nil
		}
	}
}

// isOutput tells what lwe status and lwe start print from fields of which one is called "fields".
func isOutput(n *node, fields []patterns.Field) bool {
	return slices.ContainsFunc(n.children, func(c *node) bool {
		return (c.name == "thread" || c.name == "origin") && find(fields, c.name) == nil
	})
}

func (in *reading) group(n *node, fields []patterns.Field, prefix string) error {
	given, err := members(n, fields)
	if err != nil && prefix != "" {
		return fmt.Errorf("%s: %w", strings.TrimSuffix(prefix, "."), err)
	}
	for _, m := range given {
		name := prefix + m.field.Name
		switch entry, _ := in.entry(name); {
		case m.field.Type == groupType:
			err = in.group(joined(m.nodes), m.field.Fields, name+".")
		case m.field.Type == listType && entry.Field != nil && entry.Field == m.field.Item:
			err = in.ownItem(entry, m)
		case in.Path.Keyed(name):
			err = in.keyed(name, m.nodes)
		default:
			err = in.take(name, m.nodes)
		}
		if err != nil {
			break
		}
	}
	return err
}

func (in *reading) entry(name string) (entry patterns.Entry, editable bool) {
	if i := slices.IndexFunc(in.Entries, func(e patterns.Entry) bool { return e.Name == name }); i >= 0 {
		entry = in.Entries[i]
	}
	return entry, entry.Editable && entry.Field.Value == ""
}

func (in *reading) take(name string, nodes []*node) error {
	return in.takeValue(name, func(field *patterns.Field) (patterns.Value, error) { return valueOf(field, nodes) })
}

func (in *reading) takeValue(name string, give func(*patterns.Field) (patterns.Value, error)) error {
	entry, editable := in.entry(name)
	field := entry.Field
	if !editable || field.Type == fileType || itemOf(field).Type == fileType {
		in.skipped = append(in.skipped, name)
		return nil
	}
	v, err := give(field)
	if err == nil {
		v, err = field.Accept(v)
	}
	text := typed(field, v)
	if err == nil {
		_, err = field.Parse(text) // which has a lower limit on size
	}
	switch earlier, twice := in.fields[name]; {
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	case twice && earlier != text:
		return fmt.Errorf("%s: %w", name, errTwice)
	case namesFile(field, v):
		in.skipped = append(in.skipped, name)
	default:
		in.fields[name] = text
	}
	return nil
}

// keyed reads what an "each" fills: a value for each task, or else this task's alone.
func (in *reading) keyed(name string, nodes []*node) error {
	var own []*node
	for _, n := range nodes {
		entries := n.children
		if n.element && n.attribute("key") != nil {
			entries = []*node{n}
		} else if n.kind != mapNode || n.element && entries[0].attribute("key") == nil {
			own = append(own, n)
			continue
		}
		for _, given := range entries {
			if key := given.attribute("key"); key != nil {
				given = given.namedBy(key)
			}
			if in.isOwn(name, given.name) {
				own = append(own, given)
			} else if err := in.take(name+"["+given.name+"]", []*node{given}); err != nil {
				return err
			}
		}
	}
	if len(own) == 0 {
		return nil
	}
	return in.take(name, own)
}

func (in *reading) isOwn(name, key string) bool {
	entry, _ := in.entry(name)
	address, err := patterns.Address(key)
	return entry.Field != nil && (key == in.Item || err == nil && address == in.Item)
}

// ownItem reads the one item of a list that the task is about: from a longer list, the item of its number.
func (in *reading) ownItem(entry patterns.Entry, m member) error {
	return in.takeValue(entry.Name, func(*patterns.Field) (patterns.Value, error) {
		list, err := valueOf(m.field, m.nodes)
		items := list.Items()
		switch number, _ := strconv.Atoi(in.Item); {
		case err != nil || len(items) == 0 && !list.IsEmpty():
			return list, err
		case len(items) == 1:
			return items[0], nil
		case number < 1 || number > len(items):
			return list, errors.New("the list lacks item " + in.Item + ", which this task is about")
		default:
			return items[number-1], nil
		}
	})
}
