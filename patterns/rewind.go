package patterns

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// rewind opens an earlier task again: a send-back, a granted recall, or the owner's reopening. The steps that followed
// stay in the history, and the document keeps what they wrote, but whatever they left open is withdrawn.
type rewind struct {
	// target is the step that had closed the task. undone holds it and all that followed, as far as the author knew.
	target *node
	undone map[*node]bool
	// tips are those of them from which nothing had followed yet.
	tips []*node
	// holder gets the task; carried are the arrivals of other branches, for the mergers that it has to pass again.
	holder  string
	carried []*arrival
}

// undoer returns the rewind that counts and has undone the step, or nil.
func (c *cut) undoer(n *node) *node {
	for _, r := range c.thread.rewinds {
		if r.rewind.undone[n] && c.counts(r) {
			return r
		}
	}
	return nil
}

// stands reports whether the step counts, and the thread has not gone back behind it.
func (c *cut) stands(n *node) bool { return c.counts(n) && c.undoer(n) == nil }

// voider returns the rewind that counts and had withdrawn the task which a step closes, or nil.
func (c *cut) voider(n *node) *node {
	for _, r := range c.thread.rewinds {
		undone := r.rewind.undone
		if !undone[n] && (undone[n.task.opener] || slices.ContainsFunc(n.used, func(a *arrival) bool { return undone[a.from] })) &&
			c.counts(r) {
			return r
		}
	}
	return nil
}

// beater returns the step made at the same time to which a rewind loses, or nil. It does not ask whether that step
// counts, so that no two steps wait for each other's verdict.
func (c *cut) beater(r *node) *node {
	var best *node
	consider := func(rivals []*node, wins func(*node) bool) {
		for _, n := range rivals {
			if c.steps.has(n.index) && !n.ancestry.has(r.index) && !r.ancestry.has(n.index) && wins(n) &&
				(best == nil || compareNodes(n, best) < 0) {
				best = n
			}
		}
	}
	switch r.step.Kind {
	case KindRetake: // the work had left after all
		for _, target := range r.rewind.target.reached() {
			consider(target.closers, func(*node) bool { return true })
		}
	case KindReturn:
		consider(r.subject.closers, func(n *node) bool { return n.step.Epoch > r.step.Epoch })
	default:
	}
	rank := func(n *node) int { return slices.Index([]Kind{KindReopen, KindReturn, KindRetake}, n.step.Kind) }
	consider(c.thread.rewinds, func(n *node) bool {
		return cmp.Or(rank(n)-rank(r), cmp.Compare(n.id, r.id)) < 0 && n.rewind.overlaps(r.rewind)
	})
	return best
}

func (r *rewind) overlaps(other *rewind) bool {
	for n := range r.undone {
		if other.undone[n] {
			return true
		}
	}
	return false
}

// reached returns the tasks that a step opened and the mergers at which it arrived.
func (n *node) reached() []*task {
	tasks := slices.Clone(n.opens)
	for _, a := range n.arrivals {
		if !slices.Contains(tasks, a.round.task) {
			tasks = append(tasks, a.round.task)
		}
	}
	return tasks
}

// redoable reports whether the step closed a task that a person could do again.
func (n *node) redoable() bool {
	return n.task != nil && !n.task.waits() && n.step.Kind != KindRecover && !n.task.view.activity.Retired &&
		!n.task.goesOnErrand(n.step) && (!n.task.view.activity.Subflow || len(n.way.failures) > 0)
}

func (t *Thread) judgeRewind(n *node, before *cut) (err error) {
	step, target := n.step, t.byID[n.step.About]
	switch {
	case target == nil || !before.stands(target) || !target.redoable():
		return errors.New("the thread cannot go back to that step, which has been superseded or was no person's task")
	case step.Outcome != "" && (step.Kind != KindReopen || step.Outcome != string(model.Resume) || !target.skippable()):
		return errors.New("the thread cannot go on without that activity, since somebody has to decide it")
	case step.Kind == KindReturn:
		n.subject, err = before.mayReturn(step, target)
	case step.Kind == KindRetake:
		err = before.mayRetake(step, target)
	}
	if err != nil {
		return err
	}
	r := before.rewindTo(target)
	n.rewind, n.tree = r, target.task.opener.tree
	if stop := before.stopBeside(r); stop != nil {
		return fmt.Errorf("%s has ended the thread since, in another branch; reopen that activity, or one before both", stop.step.By)
	}
	var docs []document
	for _, tip := range r.tips {
		docs = append(docs, tip.doc)
	}
	n.doc, n.roles = joined(docs), before.castOf(target)
	n.onward = n.doc
	before.passMergersAgain(n)
	return nil
}

// stopBeside returns a stop that the rewind leaves standing and that would end its task at once, or nil.
func (c *cut) stopBeside(r *rewind) *node {
	for _, stop := range c.thread.stops {
		if c.stands(stop) && !r.undone[stop] && !r.target.task.opener.outlives(stop) {
			return stop
		}
	}
	return nil
}

// retriable reports whether the owner can have the step's task done again.
func (c *cut) retriable(n *node) bool {
	return n != nil && n.redoable() && c.stands(n) && (len(c.thread.stops) == 0 || c.stopBeside(c.rewindTo(n)) == nil)
}

func (c *cut) mayReturn(step Step, target *node) (*task, error) {
	held, err := c.openTask(step)
	if err != nil {
		return nil, err
	}
	if err := c.heldBy(held, step); err != nil {
		return nil, err
	}
	switch {
	case c.paused():
		return nil, errPaused
	case step.Reason == "":
		return nil, errors.New("work is sent back with a reason; give one")
	case held.onErrand() || held.waits() || !slices.Contains(held.causes(c.arrivalsOf(held)), target):
		return nil, fmt.Errorf("%q can be sent back only to an activity that the document came through", held.title())
	}
	return held, nil
}

func (c *cut) rewindTo(target *node) *rewind {
	r := &rewind{target: target, undone: map[*node]bool{target: true}}
	followed := map[*node]bool{}
	for _, n := range c.thread.nodes[target.index+1:] {
		if !c.counts(n) {
			continue
		}
		for _, source := range n.sources() {
			if r.undone[source] {
				r.undone[n], followed[source] = true, true
			}
		}
	}
	c.current()
	for _, n := range slices.SortedFunc(maps.Keys(r.undone), compareNodes) {
		if !followed[n] && !c.late[n] {
			r.tips = append(r.tips, n)
		}
	}
	r.tips = append(r.tips, target)
	r.holder = c.holders(target.task)[0]
	if slices.Contains(c.holders(target.task), target.actor()) {
		r.holder = target.actor()
	}
	return r
}

// passMergersAgain sets the rounds of a rewind. Where a merger has closed since, a new round begins, in which the other
// branches have arrived as they did before.
func (c *cut) passMergersAgain(n *node) {
	t, r := c.thread, n.rewind
	from := r.target.task
	for _, m := range t.path.graph.Mergers {
		began := t.began(from.opener, m)
		for m.Feeds[from.view.node] && began != n {
			round := t.rounds[roundKey{t.path.activity(m.Node).Name, began}]
			if round == nil || !r.undone[c.winner(round.task)] {
				break
			}
			closer := c.winner(round.task)
			if earlier := c.undoer(closer); earlier != nil && t.began(earlier, m) == earlier {
				began = earlier
				continue
			}
			began, n.roles = n, c.castOf(from.opener)
			for _, a := range closer.used {
				if !r.undone[a.from] {
					r.carried = append(r.carried, a)
				}
			}
		}
		n.rounds = append(n.rounds, began)
	}
}

func (t *Thread) openAgain(n *node) {
	r := n.rewind
	again := &task{id: n.id + "/0", view: r.target.task.view, holder: r.holder, opener: n}
	n.opens = []*task{again}
	for i, a := range r.carried {
		round := t.roundOf(a.round.merger, n)
		round.arrivals = append(round.arrivals, &arrival{id: fmt.Sprintf("%s/%d", n.id, i+1), from: a.from, round: round, result: a.result})
	}
	t.register(again)
}

// Redo is a step to which a thread can go back.
type Redo struct {
	Step, Activity, Title, Item string
	// Holder would get the task.
	Holder string
}

// Redos returns the activities that can be opened again, latest first: for the owner all, and given a task, those
// through which the document came to it.
func (t *Thread) Redos(task string) []Redo {
	present, steps := t.present(), t.ordered()
	if held := t.tasks[task]; held != nil {
		if steps = held.causes(present.arrivalsOf(held)); held.onErrand() {
			return nil
		}
	}
	var redos []Redo
	seen := map[view]bool{}
	for _, n := range slices.Backward(steps) {
		if n.redoable() && present.stands(n) && !seen[n.task.view] {
			seen[n.task.view] = true
			redos = append(redos, Redo{n.id, nameOf(n.task.view.activity), n.task.title(), n.task.view.item, present.rewindTo(n).holder})
		}
	}
	return redos
}
