package patterns

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// loss is a step that does not count because of another, made at the same time.
type loss struct{ loser, winner *node }

func (c *cut) losses() []loss {
	var losses []loss
	if len(c.thread.contested)+len(c.thread.rewinds) == 0 {
		return nil
	}
	for _, n := range c.thread.ordered() {
		if winner := c.victor(n); winner != nil {
			losses = append(losses, loss{n, winner})
		}
	}
	return losses
}

// Overlooked returns the steps that won over another step by their own author, who has built on no step that knows
// both. They may not have the winner: the device that made it may be lost.
func (t *Thread) Overlooked() []string {
	var ids []string
	for _, l := range t.present().losses() {
		if by := l.winner.step.By; by == l.loser.step.By && !slices.Contains(ids, l.winner.id) &&
			!slices.ContainsFunc(t.nodes, func(n *node) bool { return n.step.By == by && n.knows(l.winner, l.loser) }) {
			ids = append(ids, l.winner.id)
		}
	}
	return ids
}

// victor returns the step to which this one has lost, or nil if it counts or merely follows from a loser.
func (c *cut) victor(n *node) *node {
	switch {
	case !c.steps.has(n.index) || c.counts(n):
		return nil
	case n.rewind != nil:
		return c.beater(n)
	}
	return cmp.Or(c.winner(n.task), c.voider(n))
}

// title returns that of the activity which a step closes or opens again.
func (n *node) title() string {
	switch {
	case n.rewind != nil:
		return n.rewind.target.task.title()
	case n.concerns() != nil:
		return n.concerns().title()
	}
	return ""
}

// conflicts returns the failures that follow from the history alone.
func (t *Thread) conflicts() []Failure {
	var failures []Failure
	present := t.present()
	add := func(about, retry *node, reason string, steps ...*node) {
		if t.settled(steps...) {
			return
		}
		failure := Failure{Name: FailureConflict, About: about.id, Reason: reason}
		if present.retriable(retry) {
			failure.Retry, failure.Title = retry.id, retry.title()
		}
		failures = append(failures, failure)
	}
	for _, l := range present.losses() {
		if l.winner.step.Kind == KindWithdraw && l.loser.step.Kind == KindWithdraw || !t.reliedOn(l.loser, l.winner) {
			continue
		}
		what := "was completed twice"
		if l.loser.rewind != nil || l.winner.rewind != nil {
			what = "went two ways at once"
		}
		add(l.loser, l.winner, fmt.Sprintf("%q %s, and work was built on the step that does not count", l.loser.title(), what))
	}
	for i, n := range t.trees {
		for _, other := range t.trees[:i] {
			if n.task != other.task && n.task.opener == other.task.opener && n.step.Failure == other.step.Failure &&
				present.counts(n) && present.counts(other) {
				add(slices.MaxFunc([]*node{n, other}, compareNodes), nil, fmt.Sprintf("two recoveries from %q were opened at once", n.step.Failure), n, other)
			}
		}
	}
	t.amendmentConflicts(add)
	slices.SortStableFunc(failures, func(a, b Failure) int { return compareNodes(t.byID[a.About], t.byID[b.About]) })
	return failures
}

// settled reports whether the owner has resumed the thread, or a tree has taken up a conflict, knowing all these steps.
func (t *Thread) settled(steps ...*node) bool {
	return len(steps) > 0 && (t.present().forgiven(steps...) || slices.ContainsFunc(t.trees, func(tree *node) bool {
		return tree.step.Failure == FailureConflict && tree.knows(steps...)
	}))
}

// reliedOn reports whether any step was built on the loser: it completes a task that the loser opened, uses its
// arrival, heeds its signal, or closes a round on the strength of the loser alone.
// A step that the owner has resumed past is left out.
func (t *Thread) reliedOn(loser, winner *node) bool {
	return slices.ContainsFunc(t.nodes, func(n *node) bool {
		if n == loser || !n.ancestry.has(loser.index) || t.settled(loser, winner, n) {
			return false
		}
		if n.step.Kind == KindRecover || n.rewind != nil { // they do no work themselves
			return slices.Contains(n.sources(), loser) && t.reliedOn(n, winner)
		}
		if heeds := t.heeds(n, loser, winner); heeds || n.task == nil {
			return heeds
		}
		if slices.Contains(n.sources(), loser) {
			return true
		}
		counted := n.task.round != nil && (n.task.view.activity.Join == model.JoinAll || n.step.Kind == KindElse)
		return counted && !n.ancestry.has(winner.index) && slices.Contains(n.task.round.members, loser.task) &&
			(winner.rewind == nil || t.present().counts(n))
	})
}

// Conflict is two steps of which only one can count.
type Conflict struct {
	Title         string
	Counts, Loses Side
	// Open says that it has raised a failure on which nobody has acted.
	Open bool
}

// Side is one of the steps of a conflict, and what others did on the strength of it.
type Side struct {
	Step     string
	Followed []string
}

// Conflicts returns every step that has lost to another, whether or not anything was built on it.
func (t *Thread) Conflicts() []Conflict {
	side := func(first *node) Side {
		s, follows := Side{Step: first.id}, map[*node]bool{first: true}
		for _, n := range t.ordered() {
			if slices.ContainsFunc(n.sources(), func(source *node) bool { return follows[source] }) {
				follows[n], s.Followed = true, append(s.Followed, n.id)
			}
		}
		return s
	}
	var conflicts []Conflict
	failures := t.Failures()
	for _, l := range t.present().losses() {
		open := slices.ContainsFunc(failures, func(f Failure) bool { return f.Name == FailureConflict && f.About == l.loser.id })
		if open || l.loser.step.Kind == KindComplete {
			conflicts = append(conflicts, Conflict{l.loser.title(), side(l.winner), side(l.loser), open})
		}
	}
	return conflicts
}

// Lost returns the step that lost to another and from which the task follows, or "".
func (t *Thread) Lost(id string) string {
	if held := t.tasks[id]; held != nil && !t.present().counts(held.opener) {
		for _, cause := range held.causes(nil) {
			if !t.present().counts(cause) {
				return cause.id
			}
		}
	}
	return ""
}

// Overtaken returns the people's completions and send-backs that lost to someone else's step, each with its task's
// title and, as By, the winner's author.
func (t *Thread) Overtaken(people []string) []Arrival {
	var lost []Arrival
	for _, l := range t.present().losses() {
		if kind := l.loser.step.Kind; (kind == KindComplete || kind == KindReturn) &&
			slices.Contains(people, l.loser.step.By) && !slices.Contains(people, l.winner.step.By) {
			lost = append(lost, Arrival{Step: l.loser.id, Title: l.loser.concerns().title(), By: l.winner.step.By})
		}
	}
	return lost
}
