package patterns

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// Since says, a line for each, how the path differs from an earlier one.
func (p *Path) Since(earlier *Path) []string {
	var old, now model.Path
	if json.Unmarshal(earlier.compiled, &old) != nil || json.Unmarshal(p.compiled, &now) != nil {
		return nil // both were read from these bytes
	}
	lines := changedKeys("the path", heading(old), heading(now))
	if old.Activities[0].Name != now.Activities[0].Name {
		lines = append(lines, fmt.Sprintf("the first activity is %s, not %s", now.Activities[0].Name, old.Activities[0].Name))
	}
	lines = append(lines, changedItems(old.Roles, now.Roles, func(r model.Role) (string, keyTexts) { return "the role " + r.Name, textsOf(r) })...)
	lines = append(lines, changedItems(old.Fields, now.Fields, func(f Field) (string, keyTexts) { return "the field " + f.Name, textsOf(f) })...)
	lines = append(lines, changedItems(old.Signals, now.Signals, func(s model.Signal) (string, keyTexts) {
		return "the signal " + s.Name, textsOf(s)
	})...)
	lines = append(lines, changedItems(old.Activities, now.Activities, describeActivity)...)
	for _, name := range slices.Sorted(maps.Keys(now.Services)) {
		if source, had := old.Services[name]; !had {
			lines = append(lines, "adds the service "+name)
		} else if source != now.Services[name] {
			lines = append(lines, "changes the script of the service "+name)
		}
	}
	return lines
}

// Amendment returns what a valid step of KindAmend changed in the path.
func (t *Thread) Amendment(id string) []string {
	if n := t.byID[id]; n != nil && n.amendment != nil {
		return n.amendment.Since(n.path)
	}
	return nil
}

// keyTexts holds the keys of one item of a path, each with its value in words.
type keyTexts map[string]string

func textsOf[T model.Path | model.Role | model.Field | model.Signal | model.Activity | model.Rule](item T) keyTexts {
	var keys map[string]json.RawMessage
	data, _ := json.Marshal(item) // it came from JSON
	_ = json.Unmarshal(data, &keys)
	texts := keyTexts{}
	for key, raw := range keys {
		if texts[key] = strings.NewReplacer(`\u003e`, ">", `\u003c`, "<", `\u0026`, "&", `","`, ", ", `"`, "").Replace(string(raw)); texts[key] == "null" {
			delete(texts, key)
		} else if texts[key] == "[]" {
			texts[key] = "nothing"
		}
	}
	delete(texts, "name")
	return texts
}

func heading(p model.Path) keyTexts {
	p.Roles, p.Fields, p.Signals, p.Activities, p.Services, p.Aliases = nil, nil, nil, nil, nil, nil
	texts := textsOf(p)
	texts["name"] = p.Name
	return texts
}

func describeActivity(a model.Activity) (string, keyTexts) {
	if r := a.Recovers; r != nil {
		name := "the recovery from " + r.Failure + prefixed(" in ", strings.Fields(r.In)) + prefixed(" after ", strings.Fields(r.After))
		return name, keyTexts{"to": spell(&a.Outcomes[0].Route)}
	}
	texts := textsOf(a)
	delete(texts, "outcomes")
	delete(texts, "rules")
	for i, outcome := range a.Outcomes {
		key := "next"
		if outcome.Name != "" {
			key = "outcome " + outcome.Name
		}
		texts[key] = spell(&a.Outcomes[i].Route)
	}
	for i, rule := range a.Rules {
		words := textsOf(rule)
		if rule.Route != nil {
			words["route"] = spell(rule.Route)
		}
		texts[fmt.Sprint("rule ", i+1)] = "{" + words.String() + strings.TrimSuffix(" "+rule.Name, " ") + "}"
	}
	if a.Else != nil {
		texts["else"] = spell(a.Else)
	}
	if a.Subflow { // its author wrote none of the keys that make it a merger
		for _, key := range []string{"auto", "join", "subflow", "read"} {
			delete(texts, key)
		}
		return "the subflow " + a.Name, texts
	}
	if a.Join == model.JoinAll {
		texts["join"] = "all"
	}
	return "the activity " + a.Name, texts
}

func (k keyTexts) String() string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(k)) {
		if k[key] != "" {
			pairs = append(pairs, key+": "+k[key])
		}
	}
	return strings.Join(pairs, ", ")
}

// spell writes a route much as path.yaml does.
func spell(r *model.Route) string {
	text := r.Name
	var branches []string
	for i := range r.Branches {
		branches = append(branches, spell(&r.Branches[i]))
	}
	switch {
	case branches != nil:
		text = fmt.Sprintf("{%s: [%s]}", r.Kind, strings.Join(branches, ", "))
	case r.Kind == model.Notify:
		text = fmt.Sprintf("{notify: %s, message: %q}", r.Name, strings.TrimSpace(r.Subject+" "+r.Message))
	case r.Name == "":
		text = string(r.Kind)
	case r.Kind != model.To:
		text = fmt.Sprintf("{%s: %s}", r.Kind, r.Name)
	}
	if r.If != "" {
		return fmt.Sprintf("{if: %s, to: %s}", r.If, text)
	}
	return strings.TrimPrefix(r.On+": "+text, ": ")
}

func changedItems[T any](old, now []T, describe func(T) (string, keyTexts)) []string {
	before := map[string]keyTexts{}
	for _, item := range old {
		name, texts := describe(item)
		before[name] = texts
	}
	var lines []string
	for _, item := range now {
		name, texts := describe(item)
		if earlier, had := before[name]; had {
			lines = append(lines, changedKeys(name, earlier, texts)...)
		} else {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("adds %s (%s)", name, texts), " ()"))
		}
		delete(before, name)
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		lines = append(lines, "removes "+name)
	}
	return lines
}

func changedKeys(name string, old, now keyTexts) []string {
	all := maps.Clone(old)
	maps.Copy(all, now)
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if old[key] != now[key] {
			lines = append(lines, fmt.Sprintf("in %s, %s: %s → %s", name, key, cmp.Or(old[key], "(none)"), cmp.Or(now[key], "(none)")))
		}
	}
	return lines
}
