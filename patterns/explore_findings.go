package patterns

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// maxFlaws is how many findings of one kind are named, and maxShown how many moves of a run.
const (
	maxFlaws = 20
	maxShown = 30
)

// wait is an open task that its holder cannot complete yet.
type wait struct {
	node int
	// key is the activity's key that holds it up: after, await, lock or join.
	key string
}

// observe notes what the findings need to know of the state that the stage is in.
func (x *explorer) observe(s *state, m marking) {
	c := x.stage.thread.present()
	s.ended = len(m.tokens) == 0 || len(c.thread.failures) > 0
	for _, open := range m.tokens {
		t := open.task
		if t.round == nil {
			s.tasks = append(s.tasks, t.view.node)
		}
		for _, signal := range awaited(t.view.activity) {
			if len(c.raisings(t, signal)) > 0 {
				s.hears = append(s.hears, signal)
			}
		}
		switch {
		case workable(c, t):
		case t.waits():
			s.waits = append(s.waits, wait{t.view.node, "await"})
		case t.round != nil && !c.gather(t.round).ready:
			s.waits = append(s.waits, wait{t.view.node, "join"})
		case !c.milestoneReached(t):
			s.waits = append(s.waits, wait{t.view.node, "after"})
		default:
			s.waits = append(s.waits, wait{t.view.node, "lock"})
		}
	}
	s.waits = slices.Compact(s.waits)
}

func (x *explorer) finding(line int, warning bool, format string, args ...any) Finding {
	return x.path.model.Origins.Finding(line, warning, fmt.Sprintf(format, args...))
}

// flaws returns what keeps the path from being proved sound.
func (x *explorer) flaws() []Finding {
	flaws := x.deadlocks()
	whole := x.gap == nil && !slices.ContainsFunc(x.states, func(s *state) bool { return !s.whole })
	if whole && len(flaws) == 0 {
		flaws = x.deadActivities()
	}
	flaws = append(flaws, x.unheardSignals()...)
	line := x.path.model.LineOf("activities")
	switch {
	case x.gap != nil:
		flaws = append(flaws, x.finding(line, true,
			"the path is not proved sound, because one of its runs could not be tried: %v", x.gap))
	case !whole:
		done := len(slices.DeleteFunc(slices.Clone(x.done), func(done bool) bool { return !done }))
		why, remedy := "it has too many states", "check its parallel parts as paths of their own"
		if x.endless {
			why, remedy = "a loop can open ever more tasks", "if that is not meant, join its branches before it turns"
		}
		flaws = append(flaws, x.finding(line, true,
			"the path is not proved sound, because %s; the nearest %d states were "+
				"tried, in which %d of its %d activities and choices get done; %s", why, len(x.states), done, len(x.done), remedy))
	}
	return model.SortFindings(flaws)
}

// deadlocks finds the tasks that nothing will ever close, in a thread that can no longer end.
func (x *explorer) deadlocks() []Finding {
	ends := x.leadingTo(func(s *state) bool { return s.ended })
	trapped := slices.DeleteFunc(slices.Clone(x.states), func(s *state) bool { return ends[s] })
	slices.SortStableFunc(trapped, func(a, b *state) int { return compareTrails(a.trail, b.trail) })
	var findings []Finding
	closes, named := map[int]map[*state]bool{}, map[int]bool{}
	for _, s := range trapped {
		stuck := slices.DeleteFunc(slices.Clone(s.waits), func(w wait) bool {
			if closes[w.node] == nil {
				closes[w.node] = x.closing(w.node)
			}
			return closes[w.node][s]
		})
		if slices.ContainsFunc(stuck, func(w wait) bool { return w.key != "join" }) {
			stuck = slices.DeleteFunc(stuck, func(w wait) bool { return w.key == "join" }) // they wait for the others
		}
		for _, w := range stuck {
			if !named[w.node] && len(findings) < maxFlaws {
				named[w.node], findings = true, append(findings, x.deadlock(s, w))
			}
		}
		if len(findings) == maxFlaws {
			break
		}
	}
	if len(findings) == 0 && len(trapped) > 0 && !endlessByDesign(x.path) {
		t := trapped[0].trail
		return []Finding{x.finding(cmp.Or(t.activity, x.path.activity(0)).Seen().Line, true,
			"the thread can never end after this run: %s; give its loop a way out that can be taken", t.run())}
	}
	return findings
}

// closing returns the states from which some task of the activity can still be closed.
func (x *explorer) closing(node int) map[*state]bool {
	next := map[*state]bool{}
	for _, s := range x.states {
		for _, e := range s.arriving {
			if e.closes == node {
				next[e.from] = true
			}
		}
	}
	return x.leadingTo(func(s *state) bool { return next[s] })
}

func (x *explorer) deadlock(s *state, w wait) Finding {
	a := x.path.activity(w.node)
	line, name := a.LineOf(w.key), a.Seen().Name
	what, remedy := model.Quote(a.After), "raise the signal on that way too, or cancel "+model.Quote(name)+" there"
	switch w.key {
	case "await":
		var signals []string
		for _, signal := range awaited(a) {
			signals = append(signals, model.Quote(signal))
		}
		line, what = cmp.Or(a.Outcomes[0].Route.Line, a.Stays.Line), strings.Join(signals, " or ")
		remedy = `raise a signal on that way too, or give the "await" a time`
	case "lock":
		what, remedy = "the lock "+model.Quote(a.Lock), "let no activity wait for a signal while its branch has the lock"
	case "join":
		what, remedy = "its components", `let every branch end or arrive, or lower its "join"`
	}
	verb := "gets stuck"
	if s.trail.unsure {
		verb = "may get stuck, if its guards and times allow this run"
	}
	return x.finding(line, s.trail.unsure, "the thread %s: %s → %s waits for %s for ever; %s", verb, s.trail.run(),
		name, what, remedy)
}

// deadActivities names the first of each chain of activities that no run completes.
func (x *explorer) deadActivities() []Finding {
	var findings []Finding
	for node, a := range x.path.model.Activities {
		first := node == 0
		for from, done := range x.done {
			first = first || done && !x.done[node] && slices.Contains(x.path.graph.Next[from], node)
		}
		if first && !x.done[node] && len(findings) < maxFlaws {
			findings = append(findings, x.finding(a.Seen().Line, true,
				"no run ever gets %s done; mend the routes and signals that lead to it, or remove it", model.Quote(a.Seen().Name)))
		}
	}
	return findings
}

// unheardSignals finds where the path raises a signal that no task can hear from then on.
func (x *explorer) unheardSignals() []Finding {
	heard, lost := map[string]map[*state]bool{}, map[string]*trail{}
	for _, s := range x.states {
		for _, e := range s.arriving {
			for _, signal := range e.raises {
				if heard[signal] == nil {
					heard[signal] = x.leadingTo(func(s *state) bool { return slices.Contains(s.hears, signal) })
				}
				// The static checks name a signal that has no listener at all.
				if !heard[signal][s] && len(x.facts.listeners[signal]) > 0 &&
					(lost[signal] == nil || compareTrails(e.trail, lost[signal]) < 0) {
					lost[signal] = e.trail
				}
			}
		}
	}
	var findings []Finding
	for _, signal := range slices.Sorted(maps.Keys(lost))[:min(len(lost), maxFlaws)] {
		t := lost[signal]
		line := t.activity.Seen().LineOf("signal")
		t.activity.Walk(func(r *model.Route) {
			if r.Kind == model.Raise && r.Name == signal {
				line = cmp.Or(r.Line, line)
			}
		})
		findings = append(findings, x.finding(line, true,
			"a signal can go unheard: %s → nothing can hear %s any more; "+
				"if that matters, cancel %s when its listener goes", t.run(), model.Quote(signal), model.Quote(t.activity.Seen().Name)))
	}
	return findings
}

// run tells the trail as people read it: open → budget: refuse.
func (t *trail) run() string {
	var moves []string
	for ; t.before != nil; t = t.before {
		moves = append(moves, t.String())
	}
	if t.castSize > 1 && len(moves) > 0 {
		moves[len(moves)-1] = "(with " + strconv.Itoa(t.castSize) + " of each) " + moves[len(moves)-1]
	}
	slices.Reverse(moves)
	if over := len(moves) - maxShown; over > 1 {
		moves = slices.Replace(moves, maxShown/2, maxShown/2+over, fmt.Sprintf("(%d more)", over))
	}
	return cmp.Or(strings.Join(moves, " → "), "the thread starts")
}

func (m move) String() string {
	if m.step.Kind == KindSignal {
		return "signal " + model.Quote(m.step.Signal)
	}
	text := m.activity.Seen().Name
	switch kind := m.step.Kind; {
	case kind == KindGrant:
		return text + " gets its turn"
	case kind == KindWithdraw:
		return text + " is cancelled"
	case kind == KindElse:
		text += " falls short"
	case kind == KindPick && isSpan(m.step.Outcome):
		text += " waits " + m.step.Outcome
	case kind == KindPick:
		text += " hears " + model.Quote(m.step.Outcome)
	case m.step.Rule > 0:
		rule := m.activity.Rules[m.step.Rule-1]
		text += ": rule on " + string(rule.When)
	case m.step.Outcome != "":
		text += ": " + m.step.Outcome
	}
	if len(m.way.guards) == 0 {
		return text
	}
	var targets []string
	for _, to := range m.way.targets {
		targets = append(targets, m.way.path.activity(to).Seen().Name)
	}
	return text + " (to " + cmp.Or(strings.Join(targets, " and "), "end") + ")"
}
