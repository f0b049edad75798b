package patterns

import (
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// facts is what an exploration needs to know of the routes alone.
type facts struct {
	// castSizes are the numbers of people in a "many" role, and of items in an "each", that are tried.
	castSizes []int
	// splits are the activities whose steps tell one round of a cancel signal from the next.
	splits []int
	// listeners holds the activities that listen for each signal.
	listeners map[string][]*model.Activity
	// entangled marks the activities for whose tasks it matters what other branches do first.
	entangled []bool
	// returns caches, for an activity and a merger, where a branch can come back to that activity from.
	returns map[[2]int][]bool
}

func factsOf(p *Path) *facts {
	f := &facts{
		castSizes: castSizes(p), listeners: map[string][]*model.Activity{}, entangled: make([]bool, p.graph.Root),
		returns: map[[2]int][]bool{},
	}
	for node := range p.model.Activities {
		a := p.activity(node)
		for _, signal := range awaited(a) {
			f.listeners[signal] = append(f.listeners[signal], a)
		}
		a.Walk(func(r *model.Route) {
			if r.Kind == model.Cancel {
				target := p.graph.Index[r.Name]
				f.entangled[target], f.splits = true, append(f.splits, p.graph.Before(node, target))
			}
		})
		if a.Stays != nil || a.Lock != "" || slices.ContainsFunc(a.Rules, steers) {
			f.entangled[node] = true
		}
	}
	slices.Sort(f.splits)
	f.splits = slices.Compact(f.splits)
	for _, m := range p.graph.Mergers {
		if slices.ContainsFunc(p.activity(m.Node).Rules, steers) {
			for node := range f.entangled {
				f.entangled[node] = f.entangled[node] || m.Feeds[node]
			}
		}
	}
	return f
}

// castSizes tries one, and two or else as many as the largest merger after a fan-out waits for.
func castSizes(p *Path) []int {
	size := 1
	for node, a := range p.model.Activities {
		if a.Each == "" {
			continue
		}
		size = max(size, 2)
		for _, m := range p.graph.Mergers {
			if m.Feeds[node] {
				size = max(size, p.activity(m.Node).Join)
			}
		}
	}
	return slices.Compact([]int{size, 1})
}

// steers reports whether a rule can change which tasks are open. Letters, reminders and takeovers cannot.
func steers(rule model.Rule) bool {
	return rule.Route != nil && (rule.Do == model.Divert || rule.Route.Kind == model.Raise)
}

// awaited returns the signals for which an activity listens.
func awaited(a *model.Activity) []string {
	var signals []string
	if a.After != "" {
		signals = append(signals, a.After)
	}
	for _, outcome := range a.Outcomes {
		if a.Stays != nil && !isSpan(outcome.Name) {
			signals = append(signals, outcome.Name)
		}
	}
	for _, rule := range a.Rules {
		if rule.When == model.Signalled {
			signals = append(signals, rule.Of)
		}
	}
	return signals
}

func isSpan(text string) bool {
	_, err := model.ParseSpan(text)
	return err == nil
}

// commutes reports whether nothing is missed if a move is made before those of all other tasks. A move that goes back
// does not count as one, so that no loop can keep the other tasks waiting.
func (f *facts) commutes(t *task, w way) bool {
	p := w.path
	racing := func(signal string) bool {
		return p.model.Signal(signal).Transient ||
			slices.ContainsFunc(f.listeners[signal], func(a *model.Activity) bool {
				return a.Stays != nil || len(a.Rules) > 0
			})
	}
	return len(w.cancels) == 0 && !slices.ContainsFunc(w.signals, racing) &&
		!slices.ContainsFunc(w.targets, func(to int) bool {
			return p.graph.Order[to] <= p.graph.Order[t.view.node] ||
				slices.ContainsFunc(awaited(p.activity(to)), func(signal string) bool {
					return p.model.Signal(signal).Transient
				})
		})
}

// endlessByDesign reports whether the routes have a loop without a way out, as a weekly letter has.
func endlessByDesign(p *Path) bool {
	ends := make([]bool, p.graph.Root)
	var mayEnd func(model.Route) bool
	mayEnd = func(r model.Route) bool {
		switch r.Kind {
		case model.To:
			return ends[p.graph.Index[r.Name]]
		case model.All:
			return !slices.ContainsFunc(r.Branches, func(branch model.Route) bool { return !mayEnd(branch) })
		default:
			return len(r.Branches) == 0 || slices.ContainsFunc(r.Branches, mayEnd)
		}
	}
	for changed := true; changed; {
		changed = false
		for node, a := range slices.Backward(p.model.Activities) {
			if !ends[node] && slices.ContainsFunc(a.Outcomes, func(o model.Outcome) bool { return mayEnd(o.Route) }) {
				ends[node], changed = true, true
			}
		}
	}
	return slices.Contains(ends, false)
}
