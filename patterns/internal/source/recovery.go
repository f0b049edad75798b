package source

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

var recoveryKeys = vocabulary{"an entry of a recovery", "after to"}

// recovery reads the catalogue of a path, or of one of its activities.
func (r *reader) recovery(n *node, in string) []model.Activity {
	var trees []model.Activity
	for _, failure := range r.entries(n, "withdrawn: restore") {
		entries := []*node{failure}
		if failure.kind == sequence {
			entries = failure.list()
		}
		for i, entry := range entries {
			tree := model.Activity{
				Pos:      model.Pos{Line: max(entry.line, failure.keyLine), Lines: map[string]int{}},
				Name:     fmt.Sprintf("%s recovery %s #%d", in, strings.ReplaceAll(failure.key, ".", " "), i+1),
				Title:    "Recovery from " + failure.key,
				Recovers: &model.Recovers{Failure: failure.key, In: in},
			}
			tree.Name = strings.TrimSuffix(strings.TrimSpace(tree.Name), " #1")
			if failure.kind == sequence {
				k := r.keys(entry, recoveryKeys)
				if k["to"] == nil {
					r.errorf(tree.Line, "a list under a failure holds entries like {after: register, to: restore}; "+
						"to go several ways at once, write {all: [...]}")
					continue
				}
				tree.Recovers.After, entry = r.word(k["after"]), k["to"]
			}
			tree.Outcomes = []model.Outcome{{Route: r.route(entry)}}
			trees = append(trees, tree)
		}
	}
	return trees
}

// comebacks turns the words resume and retry into routes, unless the path has activities of those names.
func comebacks(p *model.Path) {
	for _, kind := range []model.RouteKind{model.Resume, model.Retry} {
		if slices.ContainsFunc(p.Activities, func(a model.Activity) bool { return a.Name == string(kind) }) {
			continue
		}
		for i := range p.Activities {
			p.Activities[i].Walk(func(route *model.Route) {
				if route.Kind == model.To && strings.EqualFold(route.Name, string(kind)) {
					route.Kind, route.Name = kind, ""
				}
			})
		}
	}
}
