package patterns

import (
	"cmp"
	"container/heap"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// The bounds of an exploration. Effort counts what the replay has to look at, so that a few large states cannot take
// longer than many small ones.
const (
	maxStates = 5_000
	maxEffort = 1_000_000
	// Once a loop has multiplied its tasks maxTurns times no proof is possible, and the search ends at endlessEffort.
	maxTurns      = 3
	endlessEffort = 50_000
)

// explorer visits the states that a path's threads can be in, nearest first, by giving steps to one real [Thread] and
// taking them back.
type explorer struct {
	path  *Path
	facts *facts
	stage *stage

	states []*state
	byMark map[string]*state
	queue  trailQueue
	// done marks the activities that some state lets their holder complete.
	done     []bool
	refusals []refusal
	// gap is why some move could not be tried, if any could not.
	gap error
	// endless says that some loop multiplies its tasks.
	endless bool
}

// state is all the histories that have one marking.
type state struct {
	// trail is the best way to it: one that is sure, if there is any, and then the shortest.
	trail *trail
	// ended says that the thread has finished or failed; whole, that every move from it has been followed.
	ended, visited, whole bool
	waits                 []wait
	// tasks holds the activities of its open tasks, in order, mergers apart.
	tasks []int
	// hears holds the signals that reach one of its open tasks.
	hears    []string
	arriving []edge
}

// edge is a move into a state.
type edge struct {
	from *state
	// closes is the activity whose task it closes, or -1.
	closes int
	// raises holds the signals that the path raises here for the first time, and trail is the run that does so.
	raises []string
	trail  *trail
}

// trail is a history, latest move first.
type trail struct {
	before *trail
	move
	state  *state
	length int
	// unsure says that some move of it may be impossible, as where it depends on a guard.
	unsure bool
}

func (t *trail) then(m move) *trail {
	return &trail{before: t, move: m, length: t.length + 1, unsure: t.unsure || m.doubtful}
}

func compareTrails(a, b *trail) int {
	switch {
	case a.unsure == b.unsure:
		return a.length - b.length
	case a.unsure:
		return 1
	}
	return -1
}

// trailQueue gives the best trail first, and of equals the one that was found first.
type trailQueue struct {
	entries []queued
	pushed  int
}

type queued struct {
	*trail
	number int
}

func (q *trailQueue) Len() int      { return len(q.entries) }
func (q *trailQueue) Swap(i, j int) { q.entries[i], q.entries[j] = q.entries[j], q.entries[i] }
func (q *trailQueue) Less(i, j int) bool {
	return cmp.Or(compareTrails(q.entries[i].trail, q.entries[j].trail), q.entries[i].number-q.entries[j].number) < 0
}

func (q *trailQueue) Push(t any) {
	q.pushed++
	q.entries = append(q.entries, queued{t.(*trail), q.pushed})
}

func (q *trailQueue) Pop() any {
	last := q.entries[len(q.entries)-1]
	q.entries = q.entries[:len(q.entries)-1]
	return last.trail
}

// Proved returns the number of states over which [Load] proved the path sound, or 0 if it did not: the path then came
// with a warning that says why, or from [ParsePath].
func (p *Path) Proved() int { return p.proved }

// explored adds what the path's states show to the findings of the static checks.
func (p *Path) explored(findings []Finding) (*Path, []Finding) {
	x := explore(p, factsOf(p))
	flaws := x.flaws()
	if len(flaws) == 0 && !p.mayFindNoRoute() {
		p.proved = len(x.states)
	}
	findings = slices.Concat(findings, flaws, x.refusalWarnings())
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	if slices.ContainsFunc(flaws, isMistake) {
		return nil, findings
	}
	return p, findings
}

// mayFindNoRoute reports whether some choice has no branch for when none of its guards holds. The explorer takes only
// branches that exist, so it cannot prove that the document gets past it.
func (p *Path) mayFindNoRoute() (may bool) {
	for i := range p.model.Activities {
		p.activity(i).Walk(func(r *model.Route) {
			may = may || (r.Kind == model.First || r.Kind == model.Any) && len(guardsOf(r)) == len(r.Branches)
		})
	}
	return may
}

func explore(p *Path, known *facts) *explorer {
	x := &explorer{path: p, facts: known, stage: &stage{path: p}, byMark: map[string]*state{},
		done: make([]bool, p.graph.Root)}
	for _, size := range known.castSizes {
		first := &trail{move: move{castSize: size}}
		if err := x.stage.goTo(first); err != nil {
			x.gap = err
			continue
		}
		x.reach(first)
	}
	for x.queue.Len() > 0 && !x.spent() {
		if next := heap.Pop(&x.queue).(*trail); next.state.trail == next {
			x.visit(next.state)
		}
	}
	return x
}

func (x *explorer) spent() bool {
	return len(x.states) >= maxStates || x.stage.effort >= maxEffort || x.endless && x.stage.effort >= endlessEffort
}

// reach returns the state that the stage is in at the end of the trail.
func (x *explorer) reach(t *trail) *state {
	mark := x.marking().String()
	if t.state = x.byMark[mark]; t.state == nil {
		t.state = &state{}
		x.byMark[mark], x.states = t.state, append(x.states, t.state)
	}
	if s := t.state; s.trail == nil || !s.visited && compareTrails(t, s.trail) < 0 {
		s.trail = t
		heap.Push(&x.queue, t)
	}
	return t.state
}

func (x *explorer) visit(s *state) {
	s.visited = true
	if err := x.stage.goTo(s.trail); err != nil {
		x.gap = err
		return
	}
	marking := x.marking()
	if x.observe(s, marking); x.multiplies(s) {
		x.endless = true
		return
	}
	moves, err := x.moves(marking)
	for _, m := range moves {
		if x.spent() {
			return
		}
		err = cmp.Or(err, x.follow(s, m))
	}
	s.whole, x.gap = err == nil && !x.spent(), cmp.Or(x.gap, err)
}

// multiplies reports whether a loop on the way to the state has again and again left more tasks behind than it found.
func (x *explorer) multiplies(s *state) bool {
	turns := 0
	for t := s.trail.before; t != nil && turns < maxTurns; t = t.before {
		if x.stage.effort++; len(t.state.tasks) < len(s.tasks) && isSubsequence(t.state.tasks, s.tasks) {
			turns, s = turns+1, t.state
		}
	}
	return turns == maxTurns
}

func isSubsequence(part, whole []int) bool {
	for _, n := range whole {
		if len(part) > 0 && part[0] == n {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func (x *explorer) follow(from *state, m move) error {
	next := from.trail.then(m)
	if err := x.stage.goTo(next); err != nil {
		return err
	}
	thread := x.stage.thread
	n, e := thread.nodes[len(thread.nodes)-1], edge{from: from, closes: -1, trail: next}
	if n.task != nil {
		e.closes = n.task.view.node
	}
	if n.step.Kind == KindComplete || n.step.Kind == KindPick {
		x.done[e.closes] = true
		x.noteRefusal(n, next)
	}
	for _, signal := range n.way.signals {
		if n.step.Kind != KindSignal && !n.way.stops &&
			!slices.ContainsFunc(thread.calls, func(call *node) bool {
				return call != n && slices.Contains(call.way.signals, signal)
			}) {
			e.raises = append(e.raises, signal)
		}
	}
	to := x.reach(next)
	to.arriving = append(to.arriving, e)
	return nil
}

// leadingTo returns the states from which one that is wanted can be reached, or one whose future is not known.
func (x *explorer) leadingTo(wanted func(*state) bool) map[*state]bool {
	leads := map[*state]bool{}
	var queue []*state
	for _, s := range x.states {
		if !s.whole || wanted(s) {
			leads[s], queue = true, append(queue, s)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, e := range queue[0].arriving {
			if !leads[e.from] {
				leads[e.from], queue = true, append(queue, e.from)
			}
		}
	}
	return leads
}
