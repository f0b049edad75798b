package sim

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// roles returns those that are in use.
func (b *blueprint) roles() map[string][]string {
	roles := maps.Clone(b.cast)
	maps.DeleteFunc(roles, func(role string, _ []string) bool {
		return role != "owner" && !b.needed[role] &&
			!slices.ContainsFunc(b.activities, func(a *activity) bool { return a.by == role && !a.absent })
	})
	return roles
}

// roleLines returns what the path says of each role but the starter's.
func (b *blueprint) roleLines() map[string]string {
	lines := map[string]string{}
	for role, people := range b.roles() {
		lines[role] = fmt.Sprintf("{many: %t}", len(people) > 1)
		if b.steering != nil && b.apart[role] != "" {
			lines[role] = "{not: " + b.apart[role] + "}"
		}
	}
	for _, s := range where(b.signals, func(s *signal) bool { return s.names != "" }) {
		lines[s.names] = "{}"
	}
	for _, a := range where(b.activities, func(a *activity) bool { return a.staffed != nil }) {
		lines[a.staffed.name] = a.staffed.yaml
	}
	return lines
}

// furtherFields returns the types of the fields that not every path has.
func (b *blueprint) furtherFields() map[string]string {
	types := map[string]string{"items": "{type: list}"}
	for name := range b.given {
		types[name] = map[string]string{grade: "number", deadline: "date", opening: "date"}[name]
	}
	for _, a := range where(b.activities, func(a *activity) bool { return slices.Contains(a.edit, a.name+"_score") }) {
		types[a.name+"_score"] = "number"
	}
	if b.giver != nil {
		types[number] = `{type: serial, format: "G-{n:3}"}`
	}
	return types
}

func (b *blueprint) fieldNames() []string {
	return append(slices.Sorted(maps.Keys(b.furtherFields())), amount, remarks, terms)
}

func (b *blueprint) fields() string { return fieldsYAML + entries(b.furtherFields()) }

func entries(values map[string]string) (text string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		text += fmt.Sprintf("  %s: %s\n", key, values[key])
	}
	return text
}

func (b *blueprint) yaml(c calendar, activities []*activity) string {
	var text strings.Builder
	fmt.Fprintf(&text, "name: Generated\nconfidential: %t\n%s", b.confidential, c.yaml())
	if b.cast["owner"] != nil {
		text.WriteString("owner: owner\n")
	}
	text.WriteString(b.steering.yaml() + "roles:\n  starter: starter\n" + entries(b.roleLines()))
	if len(b.signals) > 0 {
		text.WriteString("signals:\n")
	}
	for _, s := range b.signals {
		text.WriteString(s.yaml())
	}
	text.WriteString(b.fields() + "activities:\n")
	for _, a := range activities {
		text.WriteString(b.line(a))
	}
	return text.String()
}

func (b *blueprint) line(a *activity) string {
	keys := a.yaml()
	if a.entry != "" {
		_, with := b.enclosed(a)
		keys = append(keys, with)
	}
	return fmt.Sprintf("  %s: {%s}\n", a.name, strings.Join(keys, ", "))
}

func (a *activity) yaml() []string {
	list := func(names []string) string {
		return "[" + strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ") + "]"
	}
	keys := append([]string{"by: " + a.by}, a.keys...)
	if a.auto && !a.calls() {
		keys = append(keys, "auto: true")
	}
	if a.asks && !a.auto {
		keys = append(keys, "ask: true")
	}
	if a.due != "" {
		keys = append(keys, "due: "+a.due)
	}
	if a.after != "" {
		keys = append(keys, "after: "+a.after)
	}
	if a.lock != "" {
		keys = append(keys, "lock: "+a.lock)
	}
	var rules []string
	for _, r := range a.rules {
		rules = append(rules, r.yaml())
	}
	if len(rules) > 0 {
		keys = append(keys, "rules: ["+strings.Join(rules, ", ")+"]")
	}
	if a.narrow() {
		keys = append(keys, "read: "+list(append([]string{"comments"}, a.read...)))
	}
	if len(a.edit) > 0 {
		keys = append(keys, "edit: "+list(a.edit))
	}
	return keys
}

func (a *activity) narrow() bool {
	return slices.ContainsFunc(parts(), func(part string) bool { return !slices.Contains(a.read, part) })
}
