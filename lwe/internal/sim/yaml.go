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
			!slices.ContainsFunc(b.activities, func(a *activity) bool { return a.by == role })
	})
	return roles
}

func (b *blueprint) yaml(activities []*activity) string {
	var text strings.Builder
	fmt.Fprintf(&text, "name: Generated\nconfidential: %t\n", b.confidential)
	if b.cast["owner"] != nil {
		text.WriteString("owner: owner\n")
	}
	text.WriteString("roles:\n  starter: starter\n")
	roles := b.roles()
	for _, role := range slices.Sorted(maps.Keys(roles)) {
		fmt.Fprintf(&text, "  %s: {many: %t}\n", role, len(roles[role]) > 1)
	}
	signals := ""
	for _, s := range b.signals {
		if signals += s.yaml(); s.names != "" {
			fmt.Fprintf(&text, "  %s: {}\n", s.names)
		}
	}
	if signals != "" {
		text.WriteString("signals:\n" + signals)
	}
	text.WriteString(fieldsYAML + "  items: {type: list}\n")
	for _, a := range b.activities {
		if slices.Contains(a.edit, a.name+"_score") {
			fmt.Fprintf(&text, "  %s_score: number\n", a.name)
		}
	}
	text.WriteString("activities:\n")
	for _, a := range activities {
		text.WriteString(a.line())
	}
	return text.String()
}

func (a *activity) line() string {
	return fmt.Sprintf("  %s: {%s}\n", a.name, strings.Join(a.yaml(), ", "))
}

func (a *activity) yaml() []string {
	list := func(names []string) string {
		return "[" + strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ") + "]"
	}
	keys := append([]string{"by: " + a.by}, a.keys...)
	if a.auto && a.folder == "" {
		keys = append(keys, "auto: true")
	}
	if a.asks && !a.auto {
		keys = append(keys, "ask: true")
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
