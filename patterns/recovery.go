package patterns

import (
	"errors"
	"fmt"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// maxTreeDepth is how many recovery trees may lie inside one another. A failure deeper in goes to the owner.
const maxTreeDepth = 10

// maxRetries is how often in a row a task that fails gets its tree, before its failure goes to the owner.
const maxRetries = 5

// treeFor returns the catalogue's entry for a failure, or -1: that of the innermost activity or subflow that has one,
// and among those the first that fits how far the thread has got. Plain says that any client would choose the same,
// and needs no values to take its route.
func (c *cut) treeFor(failed *node, name string) (tree int, plain bool) {
	path, in, depth := c.thread.path, "", 0
	if of := failed.concerns(); of != nil {
		if in = of.view.activity.Seen().Name; of.retries() >= maxRetries {
			return -1, true
		}
	}
	for outer := failed.tree; outer != nil; outer = outer.task.opener.tree {
		if depth++; name == FailureUndeliverable && outer.step.Failure == name {
			return -1, true // or a tree that writes to the same person would open itself again and again
		}
	}
	tree, plain = -1, true
	for node := range path.model.Activities {
		a := path.activity(node)
		if a.Retired || depth >= maxTreeDepth || !a.Recovers.Answers(name, in) {
			continue
		}
		plain = plain && a.Recovers.After == ""
		if (a.Recovers.After == "" || c.hasDone(a.Recovers.After)) &&
			(tree < 0 || len(a.Recovers.In) > len(path.activity(tree).Recovers.In)) {
			tree = node
		}
	}
	if tree >= 0 {
		path.activity(tree).Walk(func(r *model.Route) { plain = plain && r.If == "" && r.Kind != model.Notify })
	}
	return tree, plain
}

// retries returns how often in a row the task has been opened again after a failure.
func (t *task) retries() (count int) {
	for ; t.round == nil && t.opener.rewind != nil && len(t.opener.rewind.target.way.failures) > 0; t = t.opener.rewind.target.task {
		count++
	}
	return count
}

func (c *cut) hasDone(activity string) bool {
	return slices.ContainsFunc(c.thread.nodes, func(n *node) bool {
		return n.step.Kind == KindComplete && n.task.view.activity.Name == activity && !n.task.onErrand() && c.counts(n) &&
			len(n.way.failures) == 0
	})
}

func (n *node) concerns() *task {
	if n.task != nil {
		return n.task
	}
	return n.subject
}

// ofThread reports whether the step raises a failure of the whole thread, and not of one task.
func (n *node) ofThread() bool { return n.step.Kind == KindRaise && n.subject == nil }

// treeTask returns the task that stands for opening a tree, so that two clients who do so at once settle it like any
// two completions. It is never open, and gives nobody a view.
func (t *Thread) treeTask(failed *node, name string, tree int) *task {
	id := fmt.Sprintf("%s/%s/%s", failed.id, name, t.path.activity(tree).Name)
	if t.tasks[id] == nil {
		t.tasks[id] = &task{id: id, view: t.path.viewOf(tree, ""), holder: failed.step.By, opener: failed}
	}
	return t.tasks[id]
}

func (c *cut) mayRecover(step Step) (*task, error) {
	failed := c.thread.byID[step.About]
	if failed == nil || !slices.Contains(failed.way.failures, step.Failure) || failed.subject != nil ||
		!c.unhandled(failed, step.Failure) || c.cancelled() {
		return nil, errors.New("it recovers from a failure that nobody had raised, or that had been dealt with")
	}
	tree, plain := c.treeFor(failed, step.Failure)
	if tree < 0 || step.Outcome != "" || step.Epoch != 0 || step.By != c.recoverer(failed, plain) && step.By != c.owner() {
		return nil, fmt.Errorf("it opens a recovery that the path does not have, or that is not for %s to open", step.By)
	}
	return c.thread.treeTask(failed, step.Failure, tree), nil
}

// recoverer returns whose client opens a tree. The owner has everyone's notes, and so knows how far the thread got.
func (c *cut) recoverer(failed *node, plain bool) string {
	if plain && failed.task != nil && failed.path == c.thread.path {
		return failed.step.By
	}
	return c.owner()
}

// treesOf returns the steps that count and open a tree for a failure.
func (c *cut) treesOf(failed *node, name string) []*node {
	return slices.DeleteFunc(slices.Clone(c.thread.trees), func(n *node) bool {
		return n.task.opener != failed || n.step.Failure != name || !c.counts(n)
	})
}

// within reports whether what the step opens lies in the tree, or in one that it led to.
func (n *node) within(tree *node) bool {
	for at := n.tree; at != nil; at = at.task.opener.tree {
		if at == tree {
			return true
		}
	}
	return false
}

// outlives reports whether what the step opens goes on despite a stop: it recovers from something found afterwards, or
// belongs to the very recovery that ended the rest.
func (n *node) outlives(stop *node) bool {
	for at := n.tree; at != nil; at = at.task.opener.tree {
		if stop.step.Kind != KindCancel && at != stop && at.ancestry.has(stop.index) || stop.step.Kind == KindEnd && stop.step.About == at.id {
			return true
		}
	}
	return false
}

// growing reports whether a tree still has work to do. A branch that has come back to an ordinary activity is out of it.
func (c *cut) growing(tree *node) bool {
	t := c.thread
	return slices.ContainsFunc(t.opened, func(held *task) bool {
		return held.opener.within(tree) && c.counts(held.opener) && !t.path.graph.Ordinary[held.view.node] &&
			c.live(held) && c.ended(held) == nil
	}) || slices.ContainsFunc(t.failures, func(n *node) bool {
		if n.task == nil || !n.within(tree) || !c.counts(n) || t.path.graph.Ordinary[n.activity()] {
			return false
		}
		return slices.ContainsFunc(n.way.failures, func(name string) bool {
			return c.unhandled(n, name) || !n.calls() && c.recovering(n, name)
		})
	})
}

// comeback returns how a tree says that the thread goes on, or "" for not at all. The trees that it calls speak for it.
func (c *cut) comeback(tree *node) model.RouteKind {
	var way model.RouteKind
	for _, n := range c.thread.nodes {
		if n.way.comeback != "" && way != model.Retry && c.stands(n) && n.tree != nil && n.tree.caller() == tree {
			way = n.way.comeback
		}
	}
	return way
}

// calls reports whether a failure that the step raises is a tree's own route, which calls another tree.
func (n *node) calls() bool {
	return n.step.Kind == KindRecover ||
		n.step.Kind == KindComplete && n.tree != nil && !n.path.graph.Ordinary[n.path.graph.Index[n.task.view.activity.Name]]
}

// caller returns the outermost of the trees that call this one.
func (n *node) caller() *node {
	for n.task.opener.calls() {
		n = n.task.opener.tree
	}
	return n
}

// recovering reports whether a failure has a tree after which the thread has yet to go on, or to end.
func (c *cut) recovering(failed *node, name string) bool {
	return slices.ContainsFunc(c.treesOf(failed, name), func(tree *node) bool {
		if !c.stands(tree) || c.concluded(tree) {
			return false
		}
		return failed.ofThread() || c.comeback(tree) != "" || c.growing(tree)
	})
}

func (c *cut) concluded(tree *node) bool {
	return slices.ContainsFunc(slices.Concat(c.thread.stops, c.thread.resumes), func(n *node) bool {
		return n.step.About == tree.id && c.steps.has(n.index)
	})
}

// mayComeBack reports whether a task has failed and may yet be opened again, so that its merger has to wait.
func (c *cut) mayComeBack(t *task) bool {
	n := c.winner(t)
	return n != nil && slices.ContainsFunc(n.way.failures, func(name string) bool { return c.unhandled(n, name) || c.recovering(n, name) })
}

// skippable reports whether the thread can go on without the task that the step closed.
// If its one route is what raised the failure, it cannot.
func (n *node) skippable() bool {
	return len(n.task.view.activity.Outcomes) == 1 && n.step.Kind != KindComplete && n.step.Kind != KindSkip
}

// recover drafts the next step that failures call for.
func (c *chores) recover() (Step, bool) {
	t, present := c.thread, c.present
	if present.cancelled() {
		return Step{}, false
	}
	for _, failed := range slices.SortedFunc(slices.Values(t.failures), compareNodes) {
		for _, name := range failed.way.failures {
			if step, found := c.openTree(failed, name); found {
				return step, true
			}
		}
	}
	if c.Person != t.owner {
		return Step{}, false
	}
	for _, conflict := range t.conflicts() {
		if tree, _ := present.treeFor(t.nodes[0], FailureConflict); tree >= 0 && !t.Raised(FailureConflict, conflict.About) {
			return t.Raise(c.Person, FailureConflict, conflict.About, conflict.Reason), true
		}
	}
	for _, tree := range slices.SortedFunc(slices.Values(t.trees), compareNodes) {
		if present.counts(tree) && tree.caller() == tree && present.recovering(tree.task.opener, tree.step.Failure) &&
			!present.concluded(tree) && !present.growing(tree) {
			return c.conclude(tree), true
		}
	}
	return Step{}, false
}

func (c *chores) openTree(failed *node, name string) (Step, bool) {
	if !c.present.unhandled(failed, name) {
		return Step{}, false
	}
	tree, plain := c.present.treeFor(failed, name)
	if tree < 0 {
		return Step{}, false
	}
	if failed.subject != nil { // its task is still open, and the owner first takes it from its holder
		step, err := c.thread.Draft(Step{Kind: KindFail, By: c.Person, Task: failed.subject.id, About: failed.id, Failure: name, Reason: failed.step.Reason})
		return step, err == nil
	}
	if c.Person != c.present.recoverer(failed, plain) && (c.Person != c.thread.owner || !c.Informed) {
		return Step{}, false
	}
	return c.closeWith(c.thread.sheetOf(c.thread.treeTask(failed, name, tree), nil, c.Values), KindRecover, func(step *Step) {
		step.Task, step.Epoch, step.About, step.Failure = "", 0, failed.id, name
	})
}

// conclude drafts the step that follows a tree which has done its work.
func (c *chores) conclude(tree *node) Step {
	failed, way := tree.task.opener, c.present.comeback(tree)
	reopen := Step{Kind: KindReopen, By: c.Person, About: failed.id, Reason: "after the recovery from " + tree.step.Failure}
	switch {
	case failed.ofThread() && way == model.Retry:
		reopen.About = c.present.culprit(failed)
	case failed.ofThread():
		reopen.About = ""
	case way == model.Resume && failed.skippable():
		reopen.Outcome = string(model.Resume)
	}
	if step, err := c.thread.Draft(reopen); err == nil {
		return step
	}
	step := c.thread.draft(KindResume, c.Person)
	if step.About = tree.id; way == "" {
		step.Kind = KindEnd
	}
	return step
}

// culprit returns the step that is done again when a failure of the thread is retried, or "".
func (c *cut) culprit(failed *node) string {
	about := c.thread.byID[failed.step.About]
	if about != nil && about.task != nil && c.winner(about.task) != nil {
		return c.winner(about.task).id
	}
	return ""
}

// skip lets the thread go on without an activity that failed.
func (c *chores) skip(t *task) (Step, bool) {
	if c.Person != c.thread.owner || !c.Automatic || !t.toSkip() {
		return Step{}, false
	}
	return c.close(t, KindSkip, func(*Step) {})
}

func (t *task) toSkip() bool {
	return t.round == nil && t.opener.rewind != nil && t.opener.step.Outcome != "" && len(t.view.activity.Outcomes) == 1
}

// suspension says which failure of the whole thread keeps a task waiting, or returns "".
func (c *cut) suspension(t *task) string {
	for _, n := range c.thread.failures {
		if !n.ofThread() || t.opener.ancestry.has(n.index) && t.opener.tree != nil && t.opener.tree.ancestry.has(n.index) {
			continue
		}
		switch name := n.step.Failure; {
		case c.recovering(n, name):
			return fmt.Sprintf("the thread is recovering from %q", name)
		case !c.unhandled(n, name) || name == FailureConflict:
		case name == FailureDispute:
			return fmt.Sprintf("%s disputes an earlier step (%s); the owner, %s, has to resume or cancel the thread",
				n.step.By, n.step.Reason, c.owner())
		default:
			return fmt.Sprintf("%s has reported the failure %q; the owner, %s, decides how it goes on", n.step.By, name, c.owner())
		}
	}
	return ""
}

// Catalogue returns the failures for which the path has a recovery tree.
func (p *Path) Catalogue() []string {
	var names []string
	for _, a := range p.model.Activities {
		if a.Recovers != nil && !a.Retired && !slices.Contains(names, a.Recovers.Failure) {
			names = append(names, a.Recovers.Failure)
		}
	}
	return names
}
