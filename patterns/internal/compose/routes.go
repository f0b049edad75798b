package compose

import (
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// TooDeep is the failure of a subflow that uses itself more often than its "depth" allows.
const TooDeep = "too_deep"

// redirect leads the parent's routes into the subflow, and lets its cancel signals reach all of it.
func (in *inliner) redirect() {
	name := in.call.Name
	for i := range in.parent.Activities {
		a := &in.parent.Activities[i]
		if slices.Contains(a.Cancel, name) {
			a.Cancel = union(a.Cancel, in.insideNames()...)
		}
		var cancels []*model.Route
		a.Walk(func(r *model.Route) {
			switch {
			case r.Kind == model.To && strings.HasPrefix(r.Name, name+"."):
				in.errorf(r.Line, "a subflow is entered only at its start; write %s", name)
			case r.Kind == model.To && r.Name == name:
				r.Name = in.inside(in.names[0])
			case r.Kind == model.Cancel && r.Name == name:
				cancels = append(cancels, r)
			}
		})
		for _, r := range cancels {
			become(r, model.Route{Kind: model.All, Branches: cancelling(r.Line, append(in.insideNames(), name))})
		}
	}
}

func (in *inliner) insideNames() []string {
	var names []string
	for _, name := range in.names {
		names = append(names, in.inside(name))
	}
	return names
}

// become replaces a route, and keeps what makes it a branch of the one around it.
func become(r *model.Route, other model.Route) {
	other.Pos, other.If, other.On = r.Pos, r.If, r.On
	*r = other
}

// cancelling returns routes that cancel the activities, few enough for the branches of one route.
func cancelling(line int, names []string) []model.Route {
	const most = 50
	pos := model.Pos{Line: line}
	var routes []model.Route
	if len(names) > most {
		for some := range slices.Chunk(names, most) {
			routes = append(routes, model.Route{Pos: pos, Kind: model.All, Branches: cancelling(line, some)})
		}
		return routes
	}
	for _, name := range names {
		routes = append(routes, model.Route{Pos: pos, Kind: model.Cancel, Name: name})
	}
	return routes
}

// closing returns the routes by which a task of the activity can be closed.
func closing(a *model.Activity) []*model.Route {
	var routes []*model.Route
	for i := range a.Outcomes {
		routes = append(routes, &a.Outcomes[i].Route)
	}
	if a.Else != nil {
		routes = append(routes, a.Else)
	}
	for _, rule := range a.Rules {
		if rule.Do == model.Divert && rule.When != model.Done {
			routes = append(routes, rule.Route)
		}
	}
	return routes
}

// endings leads every branch that ends in the subflow to the parent's activity.
func (in *inliner) endings(activities []model.Activity) {
	parallel := false
	var ends []*model.Route
	for i := range activities {
		a := &activities[i]
		for _, r := range closing(a) {
			spellOutEnd(r)
		}
		parallel = parallel || a.Each != "" ||
			slices.ContainsFunc(a.Rules, func(r model.Rule) bool { return r.Do == model.Divert && r.When == model.Done })
		a.Walk(func(r *model.Route) {
			if parallel = parallel || r.Parallel(); r.Kind == model.End || r.Kind == model.Stop {
				ends = append(ends, r)
			}
		})
	}
	for _, r := range ends {
		arrive := model.Route{Pos: model.Pos{Line: r.Line}, Kind: model.To, Name: in.call.Name, Result: in.result(r.Name)}
		if r.Kind == model.Stop && parallel {
			arrive = model.Route{Kind: model.All, Branches: append(cancelling(r.Line, in.insideNames()), arrive)}
		}
		become(r, arrive)
	}
	if in.call.Outcomes[0].Name != "" && in.endsSilently(activities) {
		in.errorf(in.call.LineOf("outcomes"), `the subflow of %s can end without a result; write {end: RESULT} for `+
			`each of its ends, or use "next" here`, quote(in.call.Name))
	}
}

// result returns a result in the spelling of the parent's outcome. The checker names one that has none.
func (in *inliner) result(name string) string {
	for _, outcome := range in.call.Outcomes {
		if model.Fold(outcome.Name) == model.Fold(name) {
			return outcome.Name
		}
	}
	return name
}

// onlyTells reports whether a route does nothing but send letters and signals.
func onlyTells(r *model.Route) bool {
	only := true
	r.Walk(func(inner *model.Route) {
		only = only && !slices.Contains([]model.RouteKind{model.To, model.End, model.Stop, model.Fail, model.Await, model.Resume, model.Retry}, inner.Kind)
	})
	return only
}

// spellOutEnd adds an end wherever a branch would otherwise end with a letter or a signal.
func spellOutEnd(r *model.Route) {
	if onlyTells(r) {
		told := *r
		told.If, told.On = "", ""
		become(r, model.Route{Kind: model.All, Branches: []model.Route{told, {Pos: r.Pos, Kind: model.End}}})
		return
	}
	for i := range r.Branches {
		if branch := &r.Branches[i]; r.Kind != model.All || !onlyTells(branch) {
			spellOutEnd(branch)
		}
	}
}

// endsSilently reports whether the subflow can run to its end with no branch bringing a result.
func (in *inliner) endsSilently(activities []model.Activity) bool {
	silent := map[string]bool{in.call.Name: true}
	var can func(*model.Route) bool
	can = func(r *model.Route) bool {
		if r.Kind == model.To {
			return silent[r.Name] && (r.Result == "" || r.Name != in.call.Name)
		}
		ways := 0
		for i := range r.Branches {
			if can(&r.Branches[i]) {
				ways++
			}
		}
		return r.Kind != model.Fail && (ways == len(r.Branches) || ways > 0 && r.Kind != model.All)
	}
	for changed := true; changed; {
		changed = false
		for i := range slices.Backward(activities) {
			if a := &activities[i]; !silent[a.Name] && slices.ContainsFunc(closing(a), can) {
				silent[a.Name], changed = true, true
			}
		}
	}
	return silent[activities[0].Name]
}

// Cut ends a recursion: the routes to the activities, none of which is the first, fail instead. Whatever could be
// reached only through them is removed.
func Cut(p *model.Path, names []string) {
	before := model.NewGraph(p)
	for i := range p.Activities {
		p.Activities[i].Walk(func(r *model.Route) {
			if r.Kind == model.To && slices.Contains(names, r.Name) {
				r.Kind, r.Name = model.Fail, TooDeep
			}
		})
	}
	gone := map[string]bool{}
	for node, order := range model.NewGraph(p).Order[:before.Root] {
		name := p.Activities[node].Name
		gone[name] = order < 0 && before.Order[node] >= 0 || slices.Contains(names, name)
	}
	for _, m := range before.Mergers {
		// It has lost a branch, and could never count up to its number.
		if a := &p.Activities[m.Node]; a.Join > 1 &&
			slices.ContainsFunc(names, func(name string) bool { return m.Feeds[before.Index[name]] }) {
			a.Join = model.JoinAll
		}
	}
	p.Activities = slices.DeleteFunc(p.Activities, func(a model.Activity) bool { return gone[a.Name] })
	for i := range p.Activities {
		a := &p.Activities[i]
		a.Cancel = slices.DeleteFunc(a.Cancel, func(name string) bool { return gone[name] })
		a.Walk(func(r *model.Route) {
			if r.Kind == model.Cancel && gone[r.Name] {
				r.Kind, r.Name = model.End, ""
			}
		})
	}
}
