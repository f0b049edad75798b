package patterns

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.org/lwe/patterns/internal/model"
)

const maxFailureName = 250

// Failure is something that went wrong and that the owner has yet to act on.
type Failure struct {
	Name string
	// By raised it, unless it follows from the history alone. About is the step that it concerns.
	By, About string
	Reason    string
	// Task is set where it concerns a task that is still open; to move or complete that task ends the failure.
	Task string
	// Retry is the step to reopen in order to try again, if there is one, and Title its activity's.
	// Closed says that the failure closed that task, and MaySkip that the thread can go on without it.
	Retry, Title    string
	Closed, MaySkip bool
	// Catalogued says that the path has a recovery tree for it, which some client has yet to open.
	Catalogued bool
}

func checkFailureName(name string) error {
	if name == "" || len(name) > maxFailureName || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("a failure needs a name of one line and at most %d bytes, such as withdrawn", maxFailureName)
	}
	return nil
}

func (t *Thread) judgeRaise(n *node, before *cut) (err error) {
	step, about := n.step, t.byID[n.step.About]
	if err := checkFailureName(step.Failure); err != nil {
		return err
	}
	complains := step.Failure == FailureDispute || step.Failure == FailureConflict
	if (complains || step.About != "") && (about == nil || !before.steps.has(about.index) || step.Task != "") {
		return errors.New("it complains of a step that is not in the history")
	}
	if n.way.failures = []string{step.Failure}; step.Task != "" {
		switch n.subject, err = before.openTask(step); {
		case err != nil:
			return err
		case step.Failure != FailureUndeliverable: // only that is for others to tell
			return before.heldBy(n.subject, step)
		case step.Epoch != before.tenure(n.subject).epoch:
			return fmt.Errorf("%q was not open at the time", n.subject.title())
		}
		return nil
	}
	// A recovery tree for the whole thread starts from the whole document, and from rounds of its own.
	n.doc, n.roles, n.rounds = before.current(), before.cast(), slices.Repeat([]*node{n}, len(t.path.graph.Mergers))
	n.onward = n.doc
	return nil
}

// mayFail checks that a task is given up by its holder, or by the owner after a failure was raised about it.
func (c *cut) mayFail(t *task, step Step) error {
	if err := checkFailureName(step.Failure); err != nil {
		return err
	}
	if step.Outcome != "" || t.onErrand() || t.waits() {
		return fmt.Errorf("%q is not a task that can fail; report the failure for the thread", t.title())
	}
	// A retry opens it without waiting, and so would pass over the branches that have yet to arrive.
	if t.round != nil && !c.gather(t.round).ready && !c.gather(t.round).short {
		return fmt.Errorf("%q still waits for other branches, and cannot fail before they are in; report the failure for the thread", t.title())
	}
	if step.About == "" {
		return c.heldBy(t, step)
	}
	raised := c.thread.byID[step.About]
	if raised == nil || raised.subject != t || raised.step.Failure != step.Failure || !c.unhandled(raised, step.Failure) ||
		step.By != c.owner() || step.Epoch != c.tenure(t).epoch {
		return fmt.Errorf("it gives up %q for a failure that nobody had raised", t.title())
	}
	return nil
}

// Raise drafts a dispute of a step, or the report that someone had started work which followed from a step that lost.
func (t *Thread) Raise(by, failure, about, reason string) Step {
	step := t.draft(KindRaise, by)
	step.Failure, step.About, step.Reason = failure, about, fmt.Sprintf("%.*s", maxReason/4, reason)
	return step
}

// Raised reports whether anyone has raised that failure about the step, or about the task under its present holder.
func (t *Thread) Raised(failure, about string) bool {
	return slices.ContainsFunc(t.failures, func(n *node) bool {
		return n.step.Failure == failure &&
			(n.step.About == about || n.subject != nil && n.subject.id == about && n.step.Epoch == t.present().tenure(n.subject).epoch)
	})
}

// unhandled reports whether a failure still waits for a recovery tree or for the owner.
func (c *cut) unhandled(n *node, name string) bool {
	if !c.stands(n) || c.forgiven(n) || len(c.treesOf(n, name)) > 0 {
		return false
	}
	if n.subject != nil {
		return c.live(n.subject) && c.ended(n.subject) == nil && c.tenure(n.subject).epoch == n.step.Epoch
	}
	if !n.ofThread() {
		return true
	}
	// Several readers may raise the same; one tree answers them all.
	return (name != FailureDispute || c.undoer(c.thread.byID[n.step.About]) == nil) &&
		!slices.ContainsFunc(c.thread.trees, func(tree *node) bool {
			first := tree.task.opener
			return c.counts(tree) && first.ofThread() && first.step.Failure == name && first.step.About == n.step.About &&
				!n.ancestry.has(tree.index)
		})
}

// forgiven reports whether the owner resumed the thread knowing all these steps.
func (c *cut) forgiven(steps ...*node) bool {
	return slices.ContainsFunc(c.thread.resumes, func(resume *node) bool {
		return resume.step.About == "" && c.steps.has(resume.index) && resume.knows(steps...)
	})
}

func (n *node) knows(steps ...*node) bool {
	return !slices.ContainsFunc(steps, func(other *node) bool { return !n.ancestry.has(other.index) })
}

// Disputed reports whether a dispute has yet to be settled, by the owner or by its recovery tree.
func (t *Thread) Disputed() bool {
	return slices.ContainsFunc(t.failures, func(n *node) bool {
		return n.ofThread() && n.step.Failure == FailureDispute &&
			(t.present().unhandled(n, FailureDispute) || t.present().recovering(n, FailureDispute))
	})
}

// Failures returns the failures that neither a recovery tree nor the owner has acted on.
func (t *Thread) Failures() []Failure {
	present := t.present()
	if t.path == nil || present.cancelled() {
		return nil
	}
	var failures []Failure
	for _, n := range slices.SortedFunc(slices.Values(t.failures), compareNodes) {
		for _, name := range n.way.failures {
			if present.unhandled(n, name) {
				failures = append(failures, present.failure(n, name))
			}
		}
	}
	return append(failures, t.conflicts()...)
}

func (c *cut) failure(n *node, name string) Failure {
	failure, retry := Failure{Name: name, By: n.actor(), About: n.id, Reason: n.step.Reason}, n
	switch {
	case n.subject != nil:
		failure.Task, failure.Title, retry = n.subject.id, n.subject.title(), nil
	case n.step.Kind == KindRaise:
		failure.About, retry = n.step.About, c.thread.byID[c.culprit(n)]
	case n.step.Kind == KindElse && n.task.view.activity.Else == nil && n.task.view.activity.Join != model.JoinAll:
		failure.Reason = fmt.Sprintf("%q needs %d components, and only %d arrived", n.task.title(), n.task.view.activity.Join, len(n.used))
	case n.step.Kind == KindFail:
		failure.Reason = strings.TrimSuffix(fmt.Sprintf("%s gave up %q: %s", n.actor(), n.task.title(), n.step.Reason), ": ")
	default:
		failure.Reason = fmt.Sprintf("%q raised the failure %q", n.task.title(), name)
	}
	tree, _ := c.treeFor(n, name)
	if failure.Catalogued = tree >= 0; n.step.Kind == KindRecover {
		retry = n.caller().task.opener
	}
	if c.retriable(retry) {
		failure.Retry, failure.Title, failure.Closed = retry.id, retry.task.title(), n.task != nil
		failure.MaySkip = failure.Closed && retry.skippable() && (retry.step.Kind != KindComplete || n != retry)
	}
	return failure
}
