package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/value"
)

// ItemName is what the check of a list's item calls that item, unless it is a group with fields of its own.
const ItemName = "item"

// itemRule is what one field inside a list's item demands. Its place is empty for the item itself.
type itemRule struct {
	field        *Field
	place        []string
	value, check *guard.Expr
}

// item accepts one item of a list, computes its fields and enforces its rules.
func (a *acceptor) item(f *Field, v value.Value) (value.Value, error) {
	v, err := a.member(f, v, true)
	if err != nil || v.Kind() == value.KindNil && !f.Required {
		return v, err
	}
	rules := a.rulesOf(f)
	for _, rule := range rules {
		if rule.value != nil && v.Kind() == value.KindMap {
			v = with(v, rule.place, a.computed(rule.field, rule.value.Eval(v)))
		}
	}
	if a.size > maxValue {
		return value.Value{}, errTooLarge
	}
	scope := v
	if f.Type != Group {
		scope = value.Map(map[string]value.Value{ItemName: v})
	}
	for _, rule := range rules {
		if err := rule.enforce(v, scope); err != nil {
			return value.Value{}, err
		}
	}
	return v, nil
}

func (r itemRule) enforce(item, scope value.Value) error {
	for _, name := range r.place {
		item = item.Get(name)
	}
	var err error
	if item.IsEmpty() && r.field.Required {
		err = errors.New("it is required; fill it in")
	} else if !item.IsEmpty() && r.check != nil && !r.check.Holds(scope) {
		err = fmt.Errorf("%s breaks the rule %s; correct it", Quote(item.String()), r.field.Check)
	}
	if err != nil && len(r.place) > 0 {
		return errorAt(strings.Join(r.place, ", "), err)
	}
	return err
}

// rulesOf returns an item's rules, with every computed field after those that it reads.
func (a *acceptor) rulesOf(item *Field) []itemRule {
	if rules, ok := a.rules[item]; ok {
		return rules
	}
	written := collectRules(nil, item, nil)
	parts := make([]string, len(written))
	for i, rule := range written {
		parts[i] = strings.Join(rule.place, ".")
	}
	var rules []itemRule
	seen := make([]bool, len(written))
	var visit func(int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		if seen[i] = true; written[i].value != nil {
			for _, name := range written[i].value.Names() {
				for j, part := range parts {
					if within(part, name) || within(name, part) {
						visit(j)
					}
				}
			}
		}
		rules = append(rules, written[i])
	}
	for i := range written {
		visit(i)
	}
	if a.rules == nil {
		a.rules = map[*Field][]itemRule{}
	}
	a.rules[item] = rules
	return rules
}

func collectRules(rules []itemRule, f *Field, place []string) []itemRule {
	for i := range f.Fields {
		rules = collectRules(rules, &f.Fields[i], append(slices.Clip(place), f.Fields[i].Name))
	}
	if !f.Required && f.Value == "" && f.Check == "" {
		return rules
	}
	rule := itemRule{field: f, place: place}
	// An expression that is absent stays nil; the checker refuses one that does not parse.
	rule.value, _ = guard.Parse(f.Value)
	rule.check, _ = guard.Parse(f.Check)
	return append(rules, rule)
}

// with returns the group with one field, perhaps of an inner group, replaced.
func with(group value.Value, place []string, v value.Value) value.Value {
	if len(place) == 0 {
		return v
	}
	entries := map[string]value.Value{place[0]: with(group.Get(place[0]), place[1:], v)}
	for _, key := range group.Keys() {
		if key != place[0] {
			entries[key] = group.Get(key)
		}
	}
	return value.Map(entries)
}
