package patterns

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
	"example.org/lwe/patterns/internal/value"
)

// Set gives a field a value, which must fit its type. A group takes a map of its fields.
func (s *Sheet) Set(name string, v Value) error {
	if v.Kind() == value.KindMap && len(s.members(name)) > 0 {
		for _, key := range v.Keys() {
			if err := s.Set(name+"."+key, v.Get(key)); err != nil {
				return err
			}
		}
		return nil
	}
	return s.change(name, func(*Field) (Value, error) { return v, nil })
}

// Enter sets a field from what a person typed. A group takes JSON.
func (s *Sheet) Enter(name, typed string) error {
	if members := s.members(name); len(members) > 0 {
		var group Value
		if err := group.UnmarshalJSON([]byte(typed)); err != nil || group.Kind() != value.KindMap {
			return fmt.Errorf("%s is a group; set its fields one by one: %s", name, strings.Join(members, ", "))
		}
		return s.Set(name, group)
	}
	return s.change(name, func(f *Field) (Value, error) { return f.Parse(typed) })
}

// members returns the names of the entries in a group.
func (s *Sheet) members(group string) []string {
	return slices.DeleteFunc(s.names(), func(name string) bool { return !strings.HasPrefix(name, group+".") })
}

func (s *Sheet) names() []string {
	var names []string
	for _, e := range s.Entries() {
		names = append(names, e.Name)
	}
	return names
}

// find returns the entry of that name. Where the task's own item is a group, lines.amount names a field inside it.
func (s *Sheet) find(name string) (e *entry, inner *Field) {
	for _, e := range s.entries {
		if e.Name == name && !e.hidden {
			return e, nil
		}
		if rest, ok := strings.CutPrefix(name, e.Name+"."); ok && e.own {
			if i := slices.IndexFunc(e.Field.Fields, func(f Field) bool { return f.Name == rest }); i >= 0 {
				return e, &e.Field.Fields[i]
			}
		}
	}
	return nil, nil
}

func (s *Sheet) change(name string, produce func(*Field) (Value, error)) error {
	e, inner := s.find(name)
	switch {
	case e == nil && s.path.views.Leaf(name) == nil:
		return fmt.Errorf("%q is not a field of this task%s", name, didYouMean(name, s.names()))
	case e != nil && e.leaf.Value != "":
		return fmt.Errorf("%s is computed as %s; change those fields instead", name, e.leaf.Value)
	case e != nil && !e.Editable && e.leaf.Type == model.Serial:
		return fmt.Errorf("%s is a serial number, which LWE gives and nobody types; leave it out", name)
	case e == nil || !e.Editable:
		return fmt.Errorf("%q may not change %s; leave it as it is", titleOf(s.seat.activity), name)
	}
	v, err := produce(cmp.Or(inner, e.Field))
	if err == nil && inner != nil {
		item := map[string]Value{}
		for _, key := range e.Value.Keys() {
			item[key] = e.Value.Get(key)
		}
		item[inner.Name] = v
		v = Map(item)
	}
	if err == nil {
		v, err = e.accept(v)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	e.Value, e.Rivals = v, nil
	s.compute()
	return nil
}

// accept fits a value to the entry's type. A single item is held to the rules of its list's items.
func (e *entry) accept(v Value) (Value, error) {
	if !e.leaf.Split || e.key == "" {
		return e.Field.Accept(v)
	}
	list, err := e.leaf.Accept(List(v))
	if err != nil {
		return Value{}, err
	}
	if len(list.Items()) != 1 {
		return Value{}, errors.New("the item cannot be empty")
	}
	return list.Items()[0], nil
}

// Absorb takes over the changes that a service made to the [Sheet.Doc] that it was given. If any is not allowed, the
// sheet is left half changed and must be thrown away.
func (s *Sheet) Absorb(before, after Value) error {
	if err := s.checkNames("", after); err != nil {
		return err
	}
	for _, e := range s.entries {
		if v := e.within(after); !e.hidden && !v.Equal(e.within(before)) {
			if err := s.change(e.Name, func(*Field) (Value, error) { return v, nil }); err != nil {
				return err
			}
		}
	}
	return nil
}

// within returns the entry's value in a [Sheet.Doc].
func (e *entry) within(doc Value) Value {
	for name := range strings.SplitSeq(e.leaf.Part, ".") {
		doc = doc.Get(name)
	}
	if e.key != "" && !e.own {
		return doc.Get(e.key)
	}
	return doc
}

// WithoutRivals is [Sheet.Doc] without the fields that still clash.
func (s *Sheet) WithoutRivals() Value {
	settled := *s
	settled.entries = slices.DeleteFunc(slices.Clone(s.entries), func(e *entry) bool { return len(e.Rivals) > 0 })
	return settled.Doc()
}

// checkNames refuses anything in a service's doc that the task has no entry for.
func (s *Sheet) checkNames(prefix string, group Value) error {
	for _, key := range group.Keys() {
		name, v := prefix+key, group.Get(key)
		leaf := s.path.views.Leaf(name)
		e, _ := s.find(name)
		var err error
		switch {
		case e != nil:
		case leaf != nil && leaf.Keyed && v.Kind() == value.KindMap:
			for _, key := range v.Keys() {
				if e, _ := s.find(keyedPart(name, key)); e == nil {
					return s.change(name, nil)
				}
			}
		case leaf == nil && len(s.path.views.Under(name)) > 0 && (v.Kind() == value.KindMap || v.IsEmpty()):
			err = s.checkNames(name+".", v)
		default:
			err = s.change(name, nil) // has no entry, and so only reports why
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Problem is something that keeps a task from being completed.
type Problem struct {
	// Field is the entry's name.
	Field   string
	Message string
}

// Problems returns the clashes to settle, the required fields to fill in and the checks that do not hold.
func (s *Sheet) Problems() []Problem { return s.problems(s.task != nil && s.task.onErrand()) }

// problems asks less of a document that is on an errand: its holder has yet to finish it.
func (s *Sheet) problems(errand bool) []Problem {
	var problems []Problem
	var doc Value
	if slices.ContainsFunc(s.entries, func(e *entry) bool { return e.leaf.Check != "" }) {
		doc = s.nest(true, true)
	}
	for _, e := range s.entries {
		message := ""
		check := e.leaf.Check
		switch {
		case len(e.Rivals) > 0:
			var said []string
			for _, rival := range e.Rivals {
				said = append(said, fmt.Sprintf("%.200q from %s", rival.Value.String(), rival.By))
			}
			message = fmt.Sprintf("%s was changed in several ways (%s); set the value to keep", e.Name, strings.Join(said, ", "))
		case errand || !e.known || e.hidden || !e.Editable && !s.recomputes(e):
		case e.Value.IsEmpty() && e.leaf.Required && e.Editable:
			message = e.Name + " is required; fill it in"
		case e.own && e.leaf.Split: // a list's own check is for the whole list
		case !e.Value.IsEmpty() && check != "" && s.sees(check) && !s.path.guards[check].Holds(doc):
			message = fmt.Sprintf("%s must meet the rule %s; correct it", e.Name, check)
		}
		if message != "" {
			problems = append(problems, Problem{Field: e.Name, Message: message})
		}
	}
	return problems
}

// recomputes reports whether the entry is computed from something that this task may change.
func (s *Sheet) recomputes(e *entry) bool {
	if !s.seat.computes(e.leaf) {
		return false
	}
	inputs := s.path.inputs(e.leaf.Value)
	return slices.ContainsFunc(s.entries, func(other *entry) bool {
		return slices.Contains(inputs, other.leaf) && (other.Editable || s.recomputes(other))
	})
}

// sees reports whether the task may read, and the caller holds, everything that an expression reads.
func (s *Sheet) sees(expression string) bool {
	return s.knows(expression) && !slices.ContainsFunc(s.path.inputs(expression), func(leaf *model.Leaf) bool {
		return !s.path.views.Reads(s.seat.activity, leaf.Part) && !s.seat.computes(leaf)
	})
}
