package check

import (
	"maps"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// The limits of a path. docs/paths.md states them.
const (
	maxActivities = 1000
	maxMergers    = 64
	maxFields     = 1000
	maxRoles      = 200
	maxNesting    = 16
	maxRoutes     = 5000
	maxBranches   = 100
	maxJoin       = 1000
	maxSignals    = 200
	maxRules      = 2000
	maxAwaits     = 1000
	// maxEntries counts everything listed: parts, choices, addresses and roles.
	maxEntries = 20_000
	// The bytes of all expressions, of all other text, and of all services.
	maxExpressions = 200_000
	maxProse       = 2 << 20
	maxScripts     = 8 << 20
	// The characters of a name, and of a title, choice, result or pattern.
	maxName = 100
	maxLine = 250
)

// tally is the size of a path.
type tally struct {
	mergers, rules, awaits, fields, routes, branches, nesting, entries, expressions, prose, scripts int
}

// withinLimits runs first, since the rest takes time and stack in proportion to these sizes.
func (c *checker) withinLimits() bool {
	p := c.path
	t := measure(p)
	for _, limit := range []struct {
		has, most int
		what, key string
	}{
		{len(p.Activities), maxActivities, "activities", "activities"},
		{len(p.Roles), maxRoles, "roles", "roles"},
		{len(p.Services), model.MaxServices, "services", "activities"},
		{t.mergers, maxMergers, "mergers", "activities"},
		{len(p.Signals), maxSignals, "signals", "signals"},
		{t.rules, maxRules, "rules", "activities"},
		{t.awaits, maxAwaits, "awaits", "activities"},
		{t.fields, maxFields, "fields", "fields"},
		{t.routes, maxRoutes, "routes", "activities"},
		{t.branches, maxBranches, "branches in one route", "activities"},
		{t.nesting, maxNesting, "levels of fields or routes inside one another", ""},
		{t.entries, maxEntries, "entries in its lists of parts, choices, addresses and roles", ""},
		{t.expressions, maxExpressions, "bytes of guards, checks and computed values", ""},
		{t.prose, maxProse, "bytes of names and text", ""},
		{t.scripts, maxScripts, "bytes of services", ""},
	} {
		if limit.has > limit.most {
			c.errorf(p.LineOf(limit.key), "the path has more than %d %s; simplify it, or divide it into several paths",
				limit.most, limit.what)
		}
	}
	if c.errors == 0 {
		for _, name := range slices.Sorted(maps.Keys(p.Services)) {
			if len(p.Services[name]) > model.MaxText {
				c.errorf(0, "the service %s is larger than 1 MB; move its data into files/", quote(name))
			}
		}
	}
	return c.errors == 0
}

func measure(p *model.Path) *tally {
	t := &tally{}
	t.text(p.Name, p.Title, p.Description, p.Owner, p.Retain, p.Zone)
	t.lists(p.Holidays)
	for _, s := range p.Signals {
		t.text(s.Name)
		t.lists(s.By, s.Names)
	}
	for _, role := range p.Roles {
		t.text(role.Name)
		t.lists(role.Fixed, role.Not)
	}
	for i := range p.Fields {
		t.field(&p.Fields[i], 1)
	}
	for i := range p.Activities {
		t.activity(&p.Activities[i])
	}
	for name, script := range p.Services {
		t.text(name)
		t.scripts += len(script)
	}
	for _, alias := range p.Aliases {
		t.entries++
		t.text(alias.Service, alias.Name, alias.Part)
	}
	return t
}

func (t *tally) text(texts ...string) {
	for _, text := range texts {
		t.prose += len(text)
	}
}

func (t *tally) lists(lists ...[]string) {
	for _, list := range lists {
		t.entries += len(list)
		t.text(list...)
	}
}

func (t *tally) field(f *model.Field, depth int) {
	t.fields++
	t.expressions += len(f.Check) + len(f.Value)
	t.text(f.Name, string(f.Type), f.Label, f.Help)
	t.lists(f.Choices)
	if t.nesting = max(t.nesting, depth); depth > maxNesting {
		return
	}
	if f.Item != nil {
		t.field(f.Item, depth+1)
	}
	for i := range f.Fields {
		t.field(&f.Fields[i], depth+1)
	}
}

func (t *tally) activity(a *model.Activity) {
	if a.Join != 0 {
		t.mergers++
	}
	t.text(a.Name, a.By, a.Title, a.Instructions, a.Due, a.Each, a.Merge, a.Service, a.NotBefore, a.After, a.Signal, a.Lock)
	t.lists(a.Read, a.Hide, a.Edit, a.Names, a.Cancel)
	for _, rule := range a.Rules {
		t.rules++
		t.expressions += len(rule.If)
		t.text(string(rule.When), rule.Of, rule.Every, string(rule.Do), rule.Name)
		if rule.Route != nil {
			t.route(rule.Route, 1)
		}
	}
	for i := range a.Outcomes {
		t.text(a.Outcomes[i].Name)
		t.route(&a.Outcomes[i].Route, 1)
	}
	if a.Else != nil {
		t.route(a.Else, 1)
	}
}

func (t *tally) route(r *model.Route, depth int) {
	t.routes++
	t.branches = max(t.branches, len(r.Branches))
	t.expressions += len(r.If)
	t.text(r.Name, string(r.Kind), r.On, r.Subject, r.Message, r.Result)
	if r.Kind == model.Await {
		t.awaits++
	}
	if t.nesting = max(t.nesting, depth); depth > maxNesting {
		return
	}
	for i := range r.Branches {
		t.route(&r.Branches[i], depth+1)
	}
}
