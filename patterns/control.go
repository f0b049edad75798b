package patterns

import (
	"errors"
	"fmt"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// Failure is something that went wrong and that the owner has yet to act on.
type Failure struct {
	Name string
	// By raised it, unless it follows from the history alone. About is the step that it concerns.
	By, About string
	Reason    string
}

var errNoTask = errors.New("it changes the document without holding a task")

func (s Step) touchesDocument() bool { return len(s.Writes)+len(s.Opens)+len(s.Used)+len(s.Picks) > 0 }

func (t *Thread) judgeControl(n *node, before *cut) error {
	step := n.step
	if step.Task != "" || len(step.Roles) > 0 || step.touchesDocument() {
		return errNoTask
	}
	if step.Kind != KindRaise {
		if step.By != t.owner {
			return fmt.Errorf("only the owner, %s, may %s the thread", t.owner, step.Kind)
		}
		return nil
	}
	if step.Failure != FailureDispute && step.Failure != FailureConflict {
		return ErrNewer
	}
	if about := t.byID[step.About]; about == nil || !before.steps.has(about.index) {
		return errors.New("it complains of a step that is not in the history")
	}
	n.way.failures = []string{step.Failure}
	return nil
}

// Raise drafts a dispute of a step, or the report that someone had started work which followed from a step that lost.
func (t *Thread) Raise(by, failure, about, reason string) Step {
	step := t.draft(KindRaise, by)
	step.Failure, step.About, step.Reason = failure, about, fmt.Sprintf("%.*s", maxReason/4, reason)
	return step
}

// Raised reports whether anyone has raised that failure about the step.
func (t *Thread) Raised(failure, about string) bool {
	return slices.ContainsFunc(t.failures, func(n *node) bool { return n.step.Failure == failure && n.step.About == about })
}

// Steer drafts the owner's step of KindResume or KindCancel.
func (t *Thread) Steer(kind Kind, by, reason string) (Step, error) {
	state := t.State()
	switch {
	case by != t.owner:
		return Step{}, fmt.Errorf("only the owner may %s this thread; ask %s", kind, t.owner)
	case t.newer:
		return Step{}, fmt.Errorf("the thread is on hold: %w", ErrNewer)
	case kind == KindResume && state != Failed:
		return Step{}, fmt.Errorf("the thread is %s, so there is nothing to resume", state)
	case state == Finished || state == Cancelled:
		return Step{}, fmt.Errorf("the thread is already %s", state)
	case len(reason) > maxReason:
		return Step{}, fmt.Errorf("the reason is longer than %d bytes; shorten it", maxReason)
	}
	step := t.draft(kind, by)
	step.Reason = reason
	return step, nil
}

// Failures returns the failures that the owner has not acted on.
func (t *Thread) Failures() []Failure {
	present := t.present()
	if t.cancelled() {
		return nil
	}
	var failures []Failure
	for _, n := range slices.SortedFunc(slices.Values(t.failures), compareNodes) {
		if !present.counts(n) || t.forgiven(n) {
			continue
		}
		for _, name := range n.way.failures {
			failures = append(failures, n.failure(name))
		}
	}
	for _, contested := range slices.SortedFunc(slices.Values(t.contested), compareTasks) {
		winner := present.winner(contested)
		for _, loser := range slices.SortedFunc(slices.Values(contested.closers), compareNodes) {
			if winner != nil && loser != winner && t.reliedOn(loser, winner) &&
				(winner.step.Kind != KindWithdraw || loser.step.Kind != KindWithdraw) {
				failures = append(failures, Failure{Name: FailureConflict, About: loser.id, Reason: fmt.Sprintf(
					"%q was completed twice, and work was built on the completion that does not count",
					titleOf(contested.view.activity))})
			}
		}
	}
	return failures
}

func (t *Thread) cancelled() bool {
	return slices.ContainsFunc(t.stops, func(n *node) bool { return n.step.Kind == KindCancel })
}

func (n *node) failure(name string) Failure {
	failure := Failure{Name: name, By: n.step.By, About: n.id}
	switch {
	case n.step.Kind == KindRaise:
		failure.About, failure.Reason = n.step.About, n.step.Reason
	case n.step.Kind == KindElse && n.task.view.activity.Else == nil:
		failure.Reason = fmt.Sprintf("%q needs %d components, and only %d arrived",
			titleOf(n.task.view.activity), n.task.view.activity.Join, len(n.used))
	default:
		failure.Reason = fmt.Sprintf("%q raised the failure %q, which ended its branch; resuming does not reopen it",
			titleOf(n.task.view.activity), name)
	}
	return failure
}

// forgiven reports whether the owner resumed the thread knowing all these steps.
func (t *Thread) forgiven(steps ...*node) bool {
	return slices.ContainsFunc(t.resumes, func(resume *node) bool {
		return !slices.ContainsFunc(steps, func(n *node) bool { return !resume.ancestry.has(n.index) })
	})
}

// reliedOn reports whether any step was built on the loser: it completes a task that the loser opened, uses its
// arrival, heeds its signal, or closes a round on the strength of the loser alone.
// A step that the owner has resumed past is left out.
func (t *Thread) reliedOn(loser, winner *node) bool {
	return slices.ContainsFunc(t.nodes, func(n *node) bool {
		if n == loser || !n.ancestry.has(loser.index) || t.forgiven(loser, winner, n) {
			return false
		}
		if heeds := t.heeds(n, loser, winner); heeds || n.task == nil {
			return heeds
		}
		if n.task.opener == loser || slices.ContainsFunc(n.used, func(a *arrival) bool { return a.from == loser }) {
			return true
		}
		counted := n.task.round != nil && (n.task.view.activity.Join == model.JoinAll || n.step.Kind == KindElse)
		return counted && !n.ancestry.has(winner.index) && slices.Contains(n.task.round.members, loser.task)
	})
}
