package bpmn

import (
	"cmp"
	"slices"

	"example.org/lwe/patterns/internal/check"
	"example.org/lwe/patterns/internal/model"
)

// routing analyses the steps as they stand. Its nodes are their indexes.
func (b *builder) routing() check.Routing {
	p := &model.Path{Activities: make([]model.Activity, len(b.steps))}
	for i, s := range b.steps {
		p.Activities[i] = s.Activity
	}
	return check.NewRouting(p)
}

// widenRounds lets the end of a subprocess wait for all of it. A merger waits only for what follows from one step of
// its source, so where that has several at once, a way must lead past it from the subprocess's start.
func (b *builder) widenRounds() {
	r := b.routing()
	for _, m := range r.Mergers {
		end := b.steps[m.Node]
		if end.front == nil || end.Join != model.JoinAll || m.Source == r.Root || !r.Dominates(r.Index[end.front.Name], m.Source) {
			continue
		}
		if source := b.steps[m.Source]; source != end.front && b.multiplied(source, end) {
			end.front.leadsTo(all(end.front.next(), end.route()))
		}
	}
}

// multiplied reports whether several documents can come to a step in one run of what the end closes.
func (b *builder) multiplied(target, end *step) bool {
	within := reach([]*step{end.front}, func(s *step) []*step {
		if s == end || s == target {
			return nil
		}
		return b.successors(s)
	})
	unmerged := func(s *step) []*step {
		if s.Join != 0 || !within[s] {
			return nil
		}
		return b.successors(s)
	}
	several := false
	for s := range within {
		if s == end || s == target {
			continue
		}
		several = several || s.Each != "" && s.origin == end.origin && s.scope.parent == end.scope
		s.Walk(func(split *route) {
			arriving := 0
			for _, branch := range split.Branches {
				if target.Join == 0 && split.Parallel() && reach(b.targets(branch.Walk), unmerged)[target] {
					arriving++
				}
			}
			several = several || arriving > 1
		})
	}
	return several
}

// settleMergers removes the mergers at which only one branch can arrive, and makes parallel gateways strict.
func (b *builder) settleMergers() {
	for _, s := range b.steps {
		s.Join = cmp.Or(s.ways, s.Join)
	}
	r := b.routing()
	for _, m := range r.Mergers {
		s, most := b.steps[m.Node], r.MostArrivals(m)
		switch {
		case s.restored != "":
			continue
		case most < s.Join:
			b.approximate(s.origin, "it would wait for ever, since %d branches cannot come together; it waits for those that can", s.Join)
			s.Join = model.JoinAll
		case s.ways > 0 && b.mayMissOne(r, m):
			// "all" would go on without the branch that turned away.
			b.approximate(s.origin, "if one of its branches turns away, the others end here, where the model has them wait for ever")
			s.Else = new(ending(""))
		case s.ways > 0:
			s.Join = model.JoinAll
		}
		if most < 2 {
			s.Join, s.Else = 0, nil
		}
	}
}

// mayMissOne reports whether a branch that is on its way to a merger may never arrive.
func (b *builder) mayMissOne(r check.Routing, m *model.Merger) bool {
	var arrives func(way route) bool
	arrives = func(way route) bool {
		switch way.Kind {
		case model.To:
			return r.Index[way.Name] == m.Node || m.Feeds[r.Index[way.Name]]
		case model.All:
			return slices.ContainsFunc(way.Branches, arrives)
		case model.First, model.Any, model.Await:
			return !slices.ContainsFunc(way.Branches, func(branch route) bool { return !arrives(branch) })
		}
		return way.Kind == model.Stop || way.Kind == model.Fail
	}
	for node, s := range b.steps {
		if node == m.Source && (s.decides || s.next().Kind == model.Any) && shapeOf(s.Outcomes...).splits {
			return true
		}
		if !m.Feeds[node] {
			continue
		}
		if s.Else != nil && !arrives(*s.Else) || s.scope.region() != b.steps[m.Node].scope.region() ||
			slices.ContainsFunc(r.Choices(node), func(way *route) bool { return !arrives(*way) }) {
			return true
		}
	}
	return false
}

// settleCancels keeps a scope's cancel only where something in it can be open beside the canceller. With spellOut, it
// becomes the cancel of those steps.
func (b *builder) settleCancels(spellOut bool) {
	var besides func(int) func(int) bool
	for _, s := range b.scopes {
		s.cancelled = false
	}
	settled := make([]model.Activity, len(b.steps))
	for node, s := range b.steps {
		settled[node] = s.Activity
		settled[node].Outcomes, settled[node].Rules = slices.Clone(s.Outcomes), slices.Clone(s.Rules)
		replaceRoutes(&settled[node], func(r route) route {
			target := b.scopes[r.Name]
			if r.Kind != model.Cancel || target == nil {
				return r
			}
			var cancels []route
			var beside func(int) bool
			for other, open := range b.steps {
				if !open.scope.inside(target) || open == s && !s.scope.repeated && s.pinned {
					continue
				}
				if besides == nil {
					besides = b.routing().Beside()
				}
				if beside == nil {
					beside = besides(node)
				}
				if beside(other) {
					cancels = append(cancels, route{Kind: model.Cancel, Name: open.Name})
				}
			}
			if target.cancelled = target.cancelled || len(cancels) > 0; spellOut || len(cancels) == 0 {
				return all(cancels...)
			}
			return r
		})
	}
	for node, s := range b.steps {
		s.Activity = settled[node]
	}
}

// foldMergers lets the task after a merger be that merger, and drops those after which nothing comes.
func (b *builder) foldMergers() {
	before := b.predecessors()
	for _, s := range slices.Backward(b.steps) {
		if !s.helper || s.Join == 0 {
			continue
		}
		task := b.soleSuccessor(s, before)
		switch {
		case s.next().Kind == model.End && s.Join == model.JoinAll && s.scope.region() == nil:
		case task != nil && task.Join == 0 && task.Each+task.Lock+task.Due == "" && len(task.Rules) == 0 &&
			!b.isMany(task.By) && task.scope.region() == s.scope.region():
			task.Join, task.Else = s.Join, s.Else
		default:
			continue
		}
		for _, host := range before[s] {
			b.splice(host, s)
		}
	}
	b.prune()
}
