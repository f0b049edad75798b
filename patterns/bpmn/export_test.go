package bpmn

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/internal/layout"
	"example.org/lwe/patterns"
	"example.org/lwe/patterns/internal/model"
)

// ownPaths returns the examples, and a path for each control-flow pattern.
func ownPaths(t *testing.T) map[string]*patterns.Path {
	paths := map[string]*patterns.Path{}
	examples, _ := filepath.Glob("../../examples/*/path.yaml")
	for _, file := range examples {
		paths[filepath.Base(filepath.Dir(file))], _ = patterns.Load(os.DirFS(filepath.Dir(file)))
	}
	catalogue, _ := filepath.Glob("../testdata/catalogue/*")
	for _, file := range catalogue {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		_, yaml, _ := strings.Cut(string(text), "-- path.yaml --\n")
		paths[filepath.Base(file)] = load(t, []byte(yaml))
	}
	if len(examples) == 0 || len(catalogue) == 0 {
		t.Fatal("there are no paths to try")
	}
	return paths
}

// essence returns a path line by line, without what an export says that it leaves out and what has two spellings.
func essence(t *testing.T, path *patterns.Path) []string {
	var p model.Path
	if err := json.Unmarshal(path.Compiled(), &p); err != nil {
		t.Fatal(err)
	}
	undot(&p)
	var lines []string
	add := func(part any) {
		text, err := json.Marshal(part)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, string(text))
	}
	for _, a := range p.Activities {
		kept := (&exporter{}).keysOf(&a)
		kept.Title, kept.Instructions, kept.Outcomes, kept.Else = a.Title, prose(a.Instructions), a.Outcomes, a.Else
		kept.Rules = append(kept.Rules, slices.DeleteFunc(a.Rules, func(rule model.Rule) bool { return rule.Do != model.Divert })...)
		replaceRoutes(kept, func(r route) route { return r })
		kept.Walk(func(r *route) {
			if seconds, timed := lengthOf(r.On); timed {
				r.On = spanOf(seconds)
			}
			if r.Kind == model.All {
				slices.SortStableFunc(r.Branches, func(a, b route) int { return strings.Compare(string(a.Kind), string(b.Kind)) })
			}
		})
		add(kept)
	}
	first := p.Activities[0].Name
	p.Activities, p.Services, p.Aliases = nil, nil, nil
	add(p)
	add(first)
	slices.Sort(lines)
	return lines
}

func TestPathsComeBackFromTheirExport(t *testing.T) {
	for name, path := range ownPaths(t) {
		t.Run(name, func(t *testing.T) {
			xml, _, err := Export(path)
			if err != nil {
				t.Fatal(err)
			}
			checkDrawing(t, string(xml))
			yaml, _, err := Import(string(xml), "")
			if err != nil {
				t.Fatal(err)
			}
			before, after := essence(t, path), essence(t, load(t, yaml))
			for _, line := range slices.Concat(before, after) {
				if slices.Contains(before, line) != slices.Contains(after, line) {
					t.Errorf("in the original %v: %s", slices.Contains(before, line), line)
				}
			}
		})
	}
}

// checkDrawing expects every node inside its lane and clear of the others, and every flow to touch its two ends.
func checkDrawing(t *testing.T, xml string) {
	d, err := readDocument(xml)
	if err != nil {
		t.Fatal(err)
	}
	boxes := d.boxes()
	rect := func(e *element) layout.Rect {
		return layout.Rect{X: boxes[e].x, Y: boxes[e].y, W: boxes[e].width, H: boxes[e].height}
	}
	flows := 0
	for i, node := range d.nodes {
		at, lane := rect(node), rect(node.lane)
		if flows += len(node.out); at.W == 0 || at.Y < lane.Y || at.Y+at.H > lane.Y+lane.H || at.X+at.W > lane.X+lane.W {
			t.Errorf("the %s is at %v, and its lane at %v", node, at, lane)
		}
		for _, other := range d.nodes[:i] {
			if at.Overlaps(rect(other)) != (node.host == other) {
				t.Errorf("the %s is at %v, and the %s at %v", node, at, other, rect(other))
			}
		}
	}
	d.root.walk(func(edge *element) {
		if edge.kind != "BPMNEdge" {
			return
		}
		flows--
		flow, points := d.find(edge.attr("bpmnElement")), edge.having(func(e *element) bool { return e.kind == "waypoint" })
		for end, point := range map[*element]*element{flow.source: points[0], flow.target: points[len(points)-1]} {
			spot := layout.Rect{W: 0.1, H: 0.1}
			if _, err := fmt.Sscan(point.attr("x")+" "+point.attr("y"), &spot.X, &spot.Y); err != nil ||
				!rect(end).Grown(2).Overlaps(spot) || rect(end).Grown(-2).Overlaps(spot) {
				t.Errorf("the %s has an end at %v, and the %s is at %v", flow, spot, end, rect(end))
			}
		}
	})
	if flows != 0 {
		t.Errorf("%d flows are not drawn", flows)
	}
}

// testdata/v1 was exported by the first release, and must always import as it did.
func TestAnExportOfVersionOneFollowsWhatAModellerChanged(t *testing.T) {
	xml, err := os.ReadFile("testdata/v1/purchase.bpmn")
	if err != nil {
		t.Fatal(err)
	}
	begin(t, string(xml)).written("manager: {not: [requester]}", "hide: [note]", "{when: due-1d, do: remind}", "await: {5bd: end}").
		do("request", "amount=9000").do("approve", "approve").open("countersign", "audit")
	changed := strings.NewReplacer(`name="Countersign"`, `name="Sign too"`, ">P2D<", ">P3D<",
		`language="urn:lwe:guard">amount &gt; 5000`, ">${amount gt 100}").Replace(string(xml))
	begin(t, changed).written("title: Sign too").do("request", "amount=200").do("approve", "approve").open("countersign", "audit")
	begin(t, changed).do("request", "amount=1").after(71).open("approve").after(1).finished("lapsed")
}

func TestAnExportListsWhatItLeavesOutAndKeepsTextAsText(t *testing.T) {
	_, notes, err := Export(ownPaths(t)["budget"])
	if err != nil || !slices.ContainsFunc(notes, func(n Note) bool { return n.LeftOut && strings.Contains(n.Text, `service "total"`) }) {
		t.Error(notes, err)
	}
	const hostile = `</task>]]> & "x" <!--`
	xml, _, err := Export(load(t, fmt.Appendf(nil, "name: '%s'\nroles: {a: starter}\nactivities: {b: {by: a, title: '%[1]s', instructions: '%[1]s', next: {end: '%[1]s'}}}", hostile)))
	if err != nil {
		t.Fatal(err)
	}
	p := begin(t, string(xml))
	if task := p.ready()[0]; task.Title != hostile || task.Instructions != hostile {
		t.Errorf("%+v", task)
	}
	p.do("b").finished(hostile)
}
