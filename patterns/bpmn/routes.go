package bpmn

import (
	"slices"

	"example.org/lwe/patterns/internal/model"
)

type route = model.Route

func ending(result string) route { return route{Kind: model.End, Name: result} }

// all takes every one of the routes. It drops what adds nothing.
func all(routes ...route) route {
	var branches []route
	for _, r := range routes {
		inner := []route{r}
		if r.Kind == model.All {
			inner = r.Branches
		}
		for _, branch := range inner {
			repeats := func(other route) bool { return other.Kind == branch.Kind && other.Name == branch.Name }
			if branch.Kind == model.End && (branch.Name == "" || slices.ContainsFunc(branches, repeats)) ||
				branch.Kind == model.Cancel && slices.ContainsFunc(branches, repeats) {
				continue
			}
			branches = append(branches, branch)
		}
	}
	switch len(branches) {
	case 0:
		return ending("")
	case 1:
		return branches[0]
	}
	return route{Kind: model.All, Branches: branches}
}

func guarded(guard string, r route) route {
	r.If = guard
	return r
}

func on(event string, r route) route {
	r.On = event
	return r
}

// replaced returns a copy of a route in which change has been given each route that has no branches.
func replaced(r route, change func(route) route) route {
	guard, event := r.If, r.On
	if r.If, r.On = "", ""; len(r.Branches) == 0 {
		return on(event, guarded(guard, change(r)))
	}
	r.Branches = slices.Clone(r.Branches)
	for i, branch := range r.Branches {
		r.Branches[i] = replaced(branch, change)
	}
	last := len(r.Branches) - 1
	if otherwise := r.Branches[last]; r.Kind == model.First && otherwise.Kind == model.First && otherwise.If == "" {
		r.Branches = append(r.Branches[:last], otherwise.Branches...)
	} else if r.Kind == model.All {
		r = all(r.Branches...)
	}
	return on(event, guarded(guard, r))
}

// replaceRoutes applies [replaced] to every route of an activity.
func replaceRoutes(a *model.Activity, change func(route) route) {
	for i := range a.Outcomes {
		a.Outcomes[i].Route = replaced(a.Outcomes[i].Route, change)
	}
	if a.Else != nil {
		a.Else = new(replaced(*a.Else, change))
	}
	for i, rule := range a.Rules {
		if rule.Route != nil {
			a.Rules[i].Route = new(replaced(*rule.Route, change))
		}
	}
}

// shape is what matters of some routes when they are to be written into another activity.
type shape struct {
	size, depth            int
	guards, awaits, splits bool
}

func shapeOf(outcomes ...model.Outcome) shape {
	var s shape
	var visit func(r *route, depth int)
	visit = func(r *route, depth int) {
		s.size, s.depth = s.size+1, max(s.depth, depth)
		s.guards, s.awaits, s.splits = s.guards || r.If != "", s.awaits || r.Kind == model.Await, s.splits || r.Parallel()
		for i := range r.Branches {
			visit(&r.Branches[i], depth+1)
		}
	}
	for i := range outcomes {
		visit(&outcomes[i].Route, 1)
	}
	return s
}
