package patterns

import (
	"cmp"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// maxReachStates bounds the search for a way to a merger; past it the merger waits, which is always safe.
const maxReachStates = 100_000

type roundKey struct {
	name  string
	began *node
}

// roundKey names a merger's round for whatever a step opens.
func (t *Thread) roundKey(m *model.Merger, opener *node) roundKey {
	return roundKey{t.path.activity(m.Node).Name, t.began(opener, m)}
}

// round is everything that ever happened towards one merger since one boundary step.
type round struct {
	roundKey
	merger   *model.Merger
	task     *task
	arrivals []*arrival
	// members are the tasks, of inner mergers too, from which the routes lead to the merger.
	members []*task
	// entries are the steps that sent the document into the round, and splits those that sent it several ways.
	entries, splits []*node
	// left are the steps that took a branch back to the source.
	left []*node
}

// arrival is a branch that has reached a merger.
type arrival struct {
	id    string
	from  *node
	round *round
	// result is what it brings to the end of a subflow.
	result string
}

// gathering is the state of a round in a cut, but for whether its merger has been completed.
type gathering struct {
	// arrivals are in the order of their authors' times.
	arrivals []*arrival
	// pending are the members that can still reach the merger.
	pending    []*task
	superseded bool
	// short says that the merger can no longer get what it needs, and must take its else route or fail.
	short bool
	ready bool
}

func (c *cut) gather(r *round) *gathering {
	if g := c.gatherings[r]; g != nil {
		return g
	}
	g := &gathering{}
	remember(&c.gatherings, r, g)
	for _, a := range r.arrivals {
		if c.stands(a.from) {
			g.arrivals = append(g.arrivals, a)
		}
	}
	slices.SortFunc(g.arrivals, func(a, b *arrival) int {
		return cmp.Or(a.from.step.At.Compare(b.from.step.At), strings.Compare(a.id, b.id))
	})
	activity := r.task.view.activity
	left := slices.ContainsFunc(r.left, c.stands)
	if left && activity.Join == model.JoinAll {
		g.superseded = true
		return g
	}
	possible := len(g.arrivals)
	for _, member := range r.members {
		if (c.live(member) || c.mayComeBack(member)) && c.reaches(member, r.merger) {
			g.pending = append(g.pending, member)
			possible++
			if r.merger.Multiplies[member.view.node] {
				possible += max(activity.Join, 0)
			}
		}
	}
	slices.SortFunc(g.pending, compareTasks)
	switch {
	case possible >= max(activity.Join, 1):
		g.ready = len(g.arrivals) >= activity.Join && (activity.Join != model.JoinAll || len(g.pending) == 0)
	case activity.Else != nil:
		g.short = c.expected(r, g) || r.began.activity() == r.merger.Source && slices.ContainsFunc(r.entries, c.counts)
	case left:
		g.superseded = true // the work goes on from the source, so nothing has failed
	default:
		g.short = activity.Join != model.JoinAll && c.expected(r, g)
	}
	return g
}

// expected reports whether the round ever had anything to gather. A single branch that passes a merger by is no
// shortfall, or every loop that could have led back to the merger would end in one.
func (c *cut) expected(r *round, g *gathering) bool {
	return len(g.arrivals) > 0 || slices.ContainsFunc(r.splits, c.counts)
}

// closed reports whether later arrivals in the round open nothing.
func (c *cut) closed(r *round) bool { return c.winner(r.task) != nil || c.gather(r).superseded }

// reaches reports whether a task can still reach the merger in its round. A way through an inner merger that is
// closed does not count, unless it passes that merger's boundary first.
func (c *cut) reaches(t *task, m *model.Merger) bool {
	graph := c.thread.path.graph
	var closed uint64
	for _, inner := range graph.Mergers[:m.Number] {
		if !m.Feeds[inner.Node] || !inner.Feeds[t.view.node] {
			continue
		}
		if r := c.thread.rounds[c.thread.roundKey(inner, t.opener)]; r != nil && c.closed(r) {
			closed |= 1 << inner.Number
		}
	}
	type state struct {
		node   int
		closed uint64
	}
	seen := map[state]bool{}
	for stack := []state{{t.view.node, closed}}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, inner := range graph.Mergers[:m.Number] {
			if inner.Boundary[at.node] {
				at.closed &^= 1 << inner.Number
			}
		}
		if at.closed == 0 || len(seen) > maxReachStates || slices.Contains(graph.Next[at.node], m.Node) {
			return true
		}
		for _, next := range graph.Next[at.node] {
			inner := graph.MergerAt(next)
			to := state{next, at.closed}
			if m.Feeds[next] && !seen[to] && (inner == nil || at.closed&(1<<inner.Number) == 0) {
				seen[to] = true
				stack = append(stack, to)
			}
		}
	}
	return false
}

// activity returns the node of the path that the step completes, or else the root.
func (n *node) activity() int {
	if n.task == nil {
		return len(n.way.path.model.Activities)
	}
	return n.task.view.node
}

// roundOf returns the round of a merger that began with the given step, making it if need be.
func (t *Thread) roundOf(m *model.Merger, began *node) *round {
	key := roundKey{t.path.activity(m.Node).Name, began}
	if r := t.rounds[key]; r != nil {
		return r
	}
	r := &round{roundKey: key, merger: m}
	t.rounds[key] = r
	activity := t.path.activity(m.Node)
	r.task = &task{
		id: began.id + "/" + activity.Name, view: t.path.viewOf(m.Node, ""), holder: began.roles.first(activity.By),
		opener: began, round: r,
	}
	t.register(r.task)
	return r
}

// register adds a task to the thread, and to its round of every merger that it can reach.
func (t *Thread) register(opened *task) {
	t.tasks[opened.id] = opened
	t.opened = append(t.opened, opened)
	t.enrol(opened)
}

func (t *Thread) enrol(opened *task) {
	for _, m := range t.path.graph.Mergers {
		if m.Feeds[opened.view.node] {
			r := t.roundOf(m, t.began(opened.opener, m))
			r.members = append(r.members, opened)
		}
	}
}

// enterRounds records what a step means for each merger: branches sent towards it, or one taken back to its source.
func (t *Thread) enterRounds(n *node) {
	for _, worn := range t.path.graph.Mergers {
		graph, m := n.path.graph, worn
		if n.path != t.path { // what it meant for a merger that it knew of stays as it was
			if m = n.path.mergerNamed(t.path.activity(worn.Node).Name); m == nil {
				graph, m = t.path.graph, worn
			}
		}
		towards, back := 0, false
		for _, opening := range n.step.Opens {
			to := graph.Index[opening.Activity]
			switch {
			case m.Feeds[to] && graph.FansOut(to):
				towards += 2 // a fan-out is a split even to one person
			case m.Feeds[to] || to == m.Node:
				towards++
			case m.Back[to]:
				back = true
			}
		}
		if towards == 0 && (!back || n.task == nil || !m.Feeds[graph.Index[n.task.view.activity.Name]]) {
			continue
		}
		r := t.roundOf(worn, t.began(n, worn))
		if towards == 0 {
			r.left = append(r.left, n)
			continue
		}
		r.entries = append(r.entries, n)
		if towards > 1 {
			r.splits = append(r.splits, n)
		}
	}
}
