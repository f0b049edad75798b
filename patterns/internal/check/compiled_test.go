package check_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.org/lwe/patterns/internal/check"
	"example.org/lwe/patterns/internal/model"
	"example.org/lwe/patterns/internal/source"
)

func smallPath() *model.Path {
	return &model.Path{
		Name:  "Small",
		Roles: []model.Role{{Name: "a", Starter: true}},
		Activities: []model.Activity{{Name: "start", By: "a",
			Outcomes: []model.Outcome{{Route: model.Route{Kind: model.End}}}}},
	}
}

func TestACompiledPathIsTrustedInNothing(t *testing.T) {
	if findings := check.Path(smallPath()); len(findings) > 0 {
		t.Fatal(findings)
	}
	route := func(r model.Route) func(*model.Path) {
		return func(p *model.Path) { p.Activities[0].Outcomes[0].Route = r }
	}
	field := func(f model.Field) func(*model.Path) { return func(p *model.Path) { p.Fields = []model.Field{f} } }
	role := func(r model.Role) func(*model.Path) { return func(p *model.Path) { p.Roles = append(p.Roles, r) } }
	rule := func(r model.Rule) func(*model.Path) {
		return func(p *model.Path) { p.Activities[0].Rules = []model.Rule{r} }
	}
	deep := model.Route{Kind: model.End}
	for range 5000 {
		deep = model.Route{Kind: model.All, Branches: []model.Route{deep}}
	}
	for want, spoil := range map[string]func(*model.Path){
		"has no activities":  func(p *model.Path) { p.Activities = nil },
		"has no roles":       func(p *model.Path) { p.Roles = nil },
		"must be one line":   func(p *model.Path) { p.Name = "Hello\r\nBcc: x@example.org" },
		`neither "next" nor`: func(p *model.Path) { p.Activities[0].Outcomes = nil },
		"is there twice":     func(p *model.Path) { p.Activities = append(p.Activities, p.Activities[0]) },
		`"join" is all, any`: func(p *model.Path) { p.Activities[0].Join = -2 },
		"is not a service":   func(p *model.Path) { p.Activities[0].Service = "price" },
		"name of a service":  func(p *model.Path) { p.Services = map[string]string{"../x": ""} },
		"larger than 1 MB": func(p *model.Path) {
			p.Services = map[string]string{"x": strings.Repeat(" ",
				1<<20+1)}
		},
		"more than 1000 activities": func(p *model.Path) { p.Activities = slices.Repeat(p.Activities, 1001) },
		"more than 200 roles":       func(p *model.Path) { p.Roles = slices.Repeat(p.Roles, 201) },
		"more than 1000 fields":     func(p *model.Path) { p.Fields = make([]model.Field, 1001) },
		"more than 64 mergers": func(p *model.Path) {
			p.Activities = slices.Repeat([]model.Activity{{Join: 1}},
				65)
		},
		"more than 16 levels":  route(deep),
		`unknown kind ""`:      route(model.Route{}),
		`unknown kind "leap"`:  route(model.Route{Kind: "leap"}),
		`is not in a "first"`:  route(model.Route{Kind: model.End, If: "true"}),
		"only all, first, any": route(model.Route{Kind: model.End, Branches: []model.Route{{Kind: model.End}}}),
		"what its items are":   field(model.Field{Name: "x", Type: model.List}),
		"has no such choices": field(model.Field{Name: "x", Type: model.Text,
			Item: &model.Field{Type: model.Text}}),
		`outside an "await"`:              route(model.Route{Kind: model.End, On: "1d"}),
		`"await" of "start" needs a list`: route(model.Route{Kind: model.Await}),
		"belongs to another kind":         route(model.Route{Kind: model.End, Message: "Hello"}),
		"has no outcome for":              route(model.Route{Kind: model.To, Name: "start", Result: "done"}),
		"a subject must be one line": route(model.Route{Kind: model.Notify, Name: "a", Message: "Hello",
			Subject: "Hello\r\nBcc: x@example.org"}),
		"unknown event": rule(model.Rule{When: "dawn", Do: model.Remind}),
		`"tell" is unknown or incomplete`: rule(model.Rule{When: model.Done, Do: model.Tell,
			Route: &model.Route{Kind: model.End}}),
		`"route" is unknown or incomplete`: rule(model.Rule{When: model.Done, Do: model.Divert}),
		"ends a subflow":                   func(p *model.Path) { p.Activities[0].Subflow = true },
		"is not a time zone":               func(p *model.Path) { p.Zone = "../etc/zone" },
		"is not a date":                    func(p *model.Path) { p.Holidays = []string{"25.12.2026"} },
		"that is not a field":              func(p *model.Path) { p.Aliases = []model.Alias{{Service: "s", Name: "x", Part: "y"}} },
		"cannot be read":                   field(model.Field{Name: "x", Type: model.Text, Check: "x =="}),
		"in its plain form":                role(model.Role{Name: "b", Fixed: []string{"Bob@example.org"}}),
		"has several addresses":            role(model.Role{Name: "b", Fixed: []string{"a@example.org", "b@example.org"}}),
	} {
		p := smallPath()
		spoil(p)
		if findings := check.Path(p); !model.HasErrors(findings) || !strings.Contains(fmt.Sprint(findings), want) {
			t.Errorf("want %q, got %v", want, findings)
		}
	}
}

func TestAFloodOfMistakesIsCutShort(t *testing.T) {
	p := smallPath()
	for i := range 5000 {
		p.Activities[0].Read = append(p.Activities[0].Read, fmt.Sprint("field", i))
	}
	if findings := check.Path(p); len(findings) != 101 || !strings.Contains(findings[100].Message, "there are more") {
		t.Errorf("got %d findings", len(findings))
	}
}

func TestADeeplyNestedServiceIsRefusedUnparsed(t *testing.T) {
	script := "\nx = " + strings.Repeat("{", 900_000)
	findings := check.Services(&model.Path{Services: map[string]string{"deep": script}})
	want := "[services/deep.lua:2: the service is nested more than 200 deep"
	if !strings.HasPrefix(fmt.Sprint(findings), want) {
		t.Errorf("got %v", findings)
	}
}

// A path built from blocks, in which every split has its merger, is right by construction.
func TestWellFormedBlocksHaveNoFindings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := &blocks{t: t}
		first := b.add("next: " + b.block("end", 4))
		slices.Reverse(b.lines)
		yaml := "name: Blocks\nroles: {a: starter, crowd: {many: true}}\nfields: {n: number}\nactivities:\n" +
			strings.Join(b.lines, "\n")
		if p, findings := findingsOf(folderOf(yaml)); len(findings) > 0 || p.Activities[0].Name != first {
			t.Fatalf("%s\n%v", yaml, findings)
		}
	})
}

type blocks struct {
	t     *rapid.T
	lines []string
}

func (b *blocks) add(keys string) string { return b.addBy("a, edit: [n, files]", keys) }

func (b *blocks) addBy(by, keys string) string {
	name := fmt.Sprint("s", len(b.lines))
	b.lines = append(b.lines, fmt.Sprintf("  %s: {by: %s, %s}", name, by, keys))
	return name
}

// block adds activities that lead to next, and returns the first of them.
func (b *blocks) block(next string, depth int) string {
	if depth == 0 {
		return b.add("next: " + next)
	}
	switch rapid.SampledFrom([]string{"plain", "sequence", "choice", "split", "each", "loop"}).Draw(b.t, "block") {
	case "sequence":
		return b.block(b.block(next, depth-1), depth-1)
	case "choice":
		meet := b.add("next: " + next)
		return b.add(fmt.Sprintf("outcomes: {x: %s, y: %s}", b.block(meet, depth-1), b.block(meet, depth-1)))
	case "split":
		meet := b.add("join: " + rapid.SampledFrom([]string{"all", "any", "2"}).Draw(b.t, "join") + ", next: " + next)
		return b.add(fmt.Sprintf("next: {all: [%s, %s]}", b.block(meet, depth-1), b.block(meet, depth-1)))
	case "each":
		return b.add("next: " + b.addBy("crowd, each: true, edit: files", "next: "+b.add("join: all, next: "+next)))
	case "loop":
		at := len(b.lines)
		first := b.block(b.add("outcomes: {again: AGAIN, on: "+next+"}"), depth-1)
		b.lines[at] = strings.Replace(b.lines[at], "AGAIN", first, 1)
		return first
	}
	return b.add("next: " + next)
}

func FuzzCompiledPath(f *testing.F) {
	for _, folder := range cases(f) {
		if p, _ := source.Read(folder, "."); p != nil {
			f.Add(compiled(f, p))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var p model.Path
		if json.Unmarshal(data, &p) != nil || model.HasErrors(check.Path(&p)) {
			return
		}
		graph := model.NewGraph(&p)
		for node, a := range p.Activities {
			if graph.Order[node] < 0 || p.Role(a.By) == nil && a.Recovers == nil || len(a.Outcomes) == 0 {
				t.Errorf("%q passed, though it is unreachable or incomplete", a.Name)
			}
		}
	})
}

func FuzzService(f *testing.F) {
	f.Add("if doc.total > 1 then return 'big' end --[[ note ]]")
	f.Fuzz(func(t *testing.T, script string) {
		if findings := check.Services(&model.Path{Services: map[string]string{"s": script}}); len(findings) > 1 {
			t.Errorf("more than the first mistake: %v", findings)
		}
	})
}

// Routes drawn at random tangle loops, splits and mergers in ways that nobody would write.
func TestTangledRoutesPassOnlyIfTheThreadCanEnd(t *testing.T) {
	names := []string{"s0", "s1", "s2", "s3", "s4"}
	var route func(t *rapid.T, depth int) model.Route
	route = func(t *rapid.T, depth int) model.Route {
		kinds := []model.RouteKind{model.To, model.To, model.To, model.End, model.Stop, model.All, model.First,
			model.Any}
		r := model.Route{Kind: rapid.SampledFrom(kinds[:5+3*min(depth, 1)]).Draw(t, "kind")}
		if r.Kind == model.To {
			r.Name = rapid.SampledFrom(names).Draw(t, "to")
		} else if r.Kind != model.End && r.Kind != model.Stop {
			r.Branches = []model.Route{route(t, depth-1), route(t, depth-1)}
		}
		if r.Kind == model.First || r.Kind == model.Any {
			r.Branches[0].If = "true"
		}
		return r
	}
	rapid.Check(t, func(t *rapid.T) {
		p, ends := smallPath(), false
		p.Roles, p.Activities = append(p.Roles, model.Role{Name: "b"}), nil
		for i, name := range names {
			a := model.Activity{Name: name, By: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "by"),
				Edit: []string{"files"}}
			a.Outcomes = []model.Outcome{{Name: "x", Route: route(t, 2)}, {Name: "y", Route: route(t, 2)}}
			a.Join = min(i, 1) * rapid.IntRange(-1, 2).Draw(t, "join")
			if rapid.Bool().Draw(t, "names") {
				a.Names = []string{"b"}
			}
			if a.Join == 0 && rapid.Bool().Draw(t, "each") {
				a.Each = "files/*.pdf"
			}
			a.Walk(func(r *model.Route) { ends = ends || r.Kind == model.End || r.Kind == model.Stop })
			p.Activities = append(p.Activities, a)
		}
		if !model.HasErrors(check.Path(p)) && (!ends || slices.Contains(model.NewGraph(p).Order, -1)) {
			t.Fatalf("it passed: %s", compiled(t, p))
		}
	})
}
