package steer

import (
	"fmt"
	"slices"

	"example.org/lwe/internal/clerk"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/patterns"
)

// Way is how a thread goes on after its failures.
type Way string

// The ways on. Usual tries a task that failed again, and otherwise goes on as the thread stands.
const (
	Usual  Way = ""
	Retry  Way = "retry"
	Skip   Way = "skip"
	AsItIs Way = "keep"
)

// Resume ends a pause, and deals with every failure in one way. Those that have a recovery tree get it first.
func Resume(tx *home.Tx, t *patterns.Thread, way Way, reason string) error {
	resume := patterns.Step{Kind: patterns.KindResume, By: Author(tx, t), Reason: reason}
	if _, err := t.Draft(resume); err != nil {
		return err
	}
	if err := openTrees(tx, t); err != nil {
		return err
	}
	for _, failure := range t.Failures() {
		if !slices.Contains(t.Failures(), failure) { // it has gone with an earlier one
			continue
		}
		if err := goOn(tx, t, failure, way, reason); err != nil {
			return err
		}
	}
	if state := t.State(); state != patterns.Failed && state != patterns.Paused {
		return nil
	}
	return Take(tx, t, resume)
}

func openTrees(tx *home.Tx, t *patterns.Thread) error {
	for slices.ContainsFunc(t.Failures(), func(f patterns.Failure) bool { return f.Catalogued }) {
		step, found := index.OwnersChore(tx, t)
		if !found || step.Kind != patterns.KindRecover && step.Kind != patterns.KindFail {
			break
		}
		if _, err := clerk.Record(tx, step, nil); err != nil {
			return err
		}
	}
	return nil
}

func goOn(tx *home.Tx, t *patterns.Thread, failure patterns.Failure, way Way, reason string) error {
	reopen, thread := patterns.Step{Kind: patterns.KindReopen, About: failure.Retry, Reason: reason}, home.Short(t.ID())
	open, _ := t.Task(failure.Task)
	// A merger has to stay for its other branches, and an errand for its asker.
	stays := failure.Task != "" && (!open.Ready && !open.Short || open.AskedBy != "")
	switch {
	case way == Skip && stays:
		return fmt.Errorf("%q is an errand or still waits for other branches, so nothing can be skipped; "+
			"see the choices with: lwe status %s", open.Title, thread)
	case way == Skip && (failure.MaySkip || failure.Task != "" && len(open.Outcomes) <= 1):
		reopen.Outcome = "resume"
	case way == Skip:
		return fmt.Errorf("the failure %q is not that of an activity with one way on, so nothing can be skipped; "+
			"see the choices with: lwe status %s", failure.Name, thread)
	case way != AsItIs && failure.Name == patterns.FailureUndeliverable && failure.Task != "" && tx.Link(t.ID(), open.Holder).Bounced:
		return fmt.Errorf("mail still does not reach %s; correct the address with lwe reassign %s, or try it again with lwe resend %[2]s",
			open.Holder, thread)
	case way == AsItIs, stays, failure.Retry+failure.Task == "", way == Usual && !failure.Closed && failure.Name != patterns.FailureService:
		return nil
	}
	if failure.Task != "" { // a new task takes its place, so that its service runs and its mail goes afresh
		if err := Take(tx, t, patterns.Step{Kind: patterns.KindFail, Task: failure.Task, About: failure.About, Failure: failure.Name}); err != nil {
			return err
		}
		reopen.About = t.Newest()
	}
	return Take(tx, t, reopen)
}
