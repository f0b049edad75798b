package patterns

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/model"
)

var errPaused = errors.New("the owner has paused the thread")

// Draft completes a step that steers the thread, as opposed to doing a task, and checks it as any receiver will.
// The caller sets Kind, By and what that kind holds. Addresses may be as a person types them.
func (t *Thread) Draft(step Step) (_ Step, err error) {
	if t.newer {
		return Step{}, fmt.Errorf("the thread is on hold: %w", ErrNewer)
	}
	if step.Reason = strings.TrimSpace(step.Reason); len(step.Reason) > maxReason {
		return Step{}, fmt.Errorf("the reason is longer than %d bytes; shorten it", maxReason)
	}
	for _, address := range []*string{&step.Holder, &step.From} {
		if *address != "" && err == nil {
			*address, err = model.Address(*address)
		}
	}
	if err == nil {
		step.Roles, err = normalRoles(step.Roles)
	}
	if err == nil && step.Task != "" {
		err = t.seatDraft(&step)
	}
	if err != nil {
		return Step{}, err
	}
	step.Thread, step.Parents = t.id, t.draft(step.Kind, step.By).Parents
	if _, err = t.judge(&unjudged{step: step}); err == nil {
		err = t.worthTaking(step)
	}
	return step, err
}

func (t *Thread) seatDraft(step *Step) error {
	if _, err := t.Task(step.Task); err != nil {
		return err
	}
	held := t.tasks[step.Task]
	if step.Epoch = t.present().tenure(held).epoch; step.Kind.moves() {
		step.Epoch++
	}
	if step.Kind == KindFail {
		step.Used = (&Sheet{used: t.present().arrivalsOf(held)}).Used()
	}
	return nil
}

// worthTaking refuses a valid step that the thread, as it stands, has no use for.
func (t *Thread) worthTaking(step Step) error {
	state := t.State()
	switch step.Kind {
	case KindResume:
		if state != Failed && state != Paused {
			return fmt.Errorf("the thread is %s, so there is nothing to resume", state)
		}
	case KindPause, KindCancel:
		if state == Finished || step.Kind == KindPause && t.present().paused() {
			return fmt.Errorf("the thread is already %s", strings.Replace(string(state), string(Failed), string(Paused), 1))
		}
	case KindAmend:
		return t.keepsTasks(step)
	default:
	}
	return nil
}

// judgeControl judges a step that is about the thread, and not about one task.
func (t *Thread) judgeControl(n *node, before *cut) error {
	step, owner := n.step, before.owner()
	switch {
	case step.Kind == KindRaise:
		return t.judgeRaise(n, before)
	case before.cancelled() && step.Kind != KindSucceed:
		return errors.New("the thread is already cancelled")
	case step.Kind == KindSucceed:
		return t.judgeSuccession(n, before)
	case step.Kind == KindRecall:
		return before.mayRecall(step)
	case step.Kind == KindReturn || step.Kind == KindRetake:
		return t.judgeRewind(n, before)
	case step.By != owner:
		return fmt.Errorf("only the owner, %s, may %s the thread", owner, cmp.Or(ownersVerbs[step.Kind], string(step.Kind)))
	}
	switch tree := t.byID[step.About]; step.Kind {
	case KindReassign:
		return t.judgeReassign(n, before)
	case KindAmend:
		return t.judgeAmendment(n, before)
	case KindReopen:
		return t.judgeRewind(n, before)
	case KindReplace:
		return t.judgeReplacement(n, before)
	default:
		if (step.About != "" || step.Kind == KindEnd) && (tree == nil || tree.step.Kind != KindRecover || !before.steps.has(tree.index)) {
			return errors.New("it concludes a recovery that is not in the history")
		}
		return nil
	}
}

var ownersVerbs = map[Kind]string{
	KindReassign: "reassign roles in", KindReopen: "reopen an activity of", KindReplace: "replace a file of",
}

// judgeReplacement judges the owner's new version of files. It takes the place of every version that the owner knew of.
func (t *Thread) judgeReplacement(n *node, before *cut) error {
	for _, part := range slices.Sorted(maps.Keys(n.step.Writes)) {
		name, isFile := strings.CutPrefix(part, FilePrefix)
		if !isFile || !isHash(n.step.Writes[part]) {
			return errors.New("only a file can be replaced")
		}
		v := &version{Version: Version{Part: part, Hash: n.step.Writes[part], Step: n.id, By: n.step.By}, node: n}
		for _, earlier := range t.ordered() {
			if i := slices.IndexFunc(earlier.writes, func(w *version) bool { return w.Part == part }); i >= 0 && before.steps.has(earlier.index) {
				v.replaces = append(v.replaces, earlier.writes[i])
			}
		}
		if v.replaces == nil {
			return fmt.Errorf("the document has no file %.100q%s", name, didYouMean(name, itemsOf(model.Files, before.current().parts())))
		}
		n.writes = append(n.writes, v)
	}
	if n.writes == nil {
		return errors.New("no file is named")
	}
	return nil
}

func (c *cut) cancelled() bool {
	return slices.ContainsFunc(c.thread.stops, func(n *node) bool { return n.step.Kind == KindCancel && c.steps.has(n.index) })
}

// lifted returns the step that ended a pause, or nil.
func (c *cut) lifted(pause *node) *node {
	var first *node
	for _, n := range c.thread.resumes {
		if n.step.About == "" && c.steps.has(n.index) && n.knows(pause) && (first == nil || compareNodes(n, first) < 0) {
			first = n
		}
	}
	return first
}

func (c *cut) paused() bool {
	return slices.ContainsFunc(c.thread.pauses, func(n *node) bool { return c.steps.has(n.index) && c.lifted(n) == nil })
}

// pausedSince returns for how long the thread has been paused since a time, by the owner's clock.
func (c *cut) pausedSince(since time.Time) (total time.Duration) {
	for _, pause := range slices.SortedFunc(slices.Values(c.thread.pauses), compareNodes) {
		if pause.step.At.After(since) {
			since = pause.step.At
		}
		if resume := c.lifted(pause); resume != nil && resume.step.At.After(since) {
			total, since = total+resume.step.At.Sub(since), resume.step.At
		}
	}
	return total
}
