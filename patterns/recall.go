package patterns

import (
	"errors"
	"fmt"
	"slices"
)

const dropped = "it was dropped"

// mayRecall checks that a person asks for a step of their own, which can still be had back.
func (c *cut) mayRecall(step Step) error {
	target := c.thread.byID[step.About]
	if target == nil || !c.stands(target) || target.step.Kind != KindComplete || target.step.By != step.By ||
		target.step.For != "" || !target.redoable() {
		return errors.New("only a task that you completed yourself can be recalled")
	}
	const remedy = "; the owner can reopen it"
	title, way := target.task.title(), target.way
	switch {
	case len(target.reached()) == 0:
		return fmt.Errorf("%q sent the document to nobody who could give it back"+remedy, title)
	case len(way.signals)+len(way.cancels)+len(way.letters)+len(way.failures) > 0:
		return fmt.Errorf("%q has sent letters or signals, which cannot be called back"+remedy, title)
	case slices.ContainsFunc(c.thread.recalls, func(n *node) bool { return n.step.About == target.id && c.pending(n) }):
		return fmt.Errorf("%q has been asked back already; the answer has yet to come", title)
	}
	if left := c.workLeft(target); left != "" {
		return errors.New(left + remedy)
	}
	return nil
}

// workLeft says what has happened since a step that keeps it from being recalled, or returns "".
func (c *cut) workLeft(target *node) string {
	for _, reached := range target.reached() {
		if closer := c.winner(reached); closer != nil {
			return fmt.Sprintf("the work has left: %s has done %q", closer.actor(), reached.title())
		}
		if !c.live(reached) || c.ended(reached) != nil {
			return fmt.Sprintf("the work has left: %q is no longer open", reached.title())
		}
	}
	return ""
}

// refusal says why a recall has come to nothing, or returns "".
func (c *cut) refusal(recall *node) string {
	for _, n := range recall.answers {
		switch {
		case n.step.Kind != KindRefuse || !c.steps.has(n.index):
		case n.subject == nil:
			return dropped
		default:
			return fmt.Sprintf("%s has started on %q", n.actor(), n.subject.title())
		}
	}
	if !c.thread.byID[recall.step.About].redoable() {
		return "an amendment has removed that activity"
	}
	return c.workLeft(c.thread.byID[recall.step.About])
}

func (c *cut) pending(recall *node) bool {
	return c.steps.has(recall.index) && c.stands(c.thread.byID[recall.step.About]) && c.refusal(recall) == ""
}

// granted reports whether the task's present holder has granted the recall.
func (c *cut) granted(recall *node, t *task) bool {
	return slices.ContainsFunc(recall.answers, func(n *node) bool {
		return n.step.Kind == KindYield && c.steps.has(n.index) && n.subject == t && n.step.Epoch == c.tenure(t).epoch
	})
}

// yielded says to whom the task has been promised back, or returns "".
func (c *cut) yielded(t *task) string {
	for _, recall := range c.thread.recalls {
		if c.granted(recall, t) && c.pending(recall) {
			return recall.step.By + " has asked for the document back, and gets it unless someone else has started on it"
		}
	}
	return ""
}

// granter returns who answers a recall for a task: its holder or, while it lies in a pool, the owner.
func (c *cut) granter(t *task) string {
	if holder := c.tenure(t).holder; holder != "" {
		return holder
	}
	return c.owner()
}

// judgeAnswer judges a holder's answer to a recall, or its author's dropping it.
func (t *Thread) judgeAnswer(n *node, before *cut) (err error) {
	step, recall := n.step, t.byID[n.step.About]
	if recall == nil || recall.step.Kind != KindRecall || !before.pending(recall) {
		return errors.New("no recall is waiting for an answer")
	}
	if step.Kind == KindRefuse && step.Task == "" && (step.By == recall.step.By || step.By == before.owner()) {
		return nil
	}
	if n.subject, err = before.openTask(step); err != nil {
		return err
	}
	if !slices.Contains(t.byID[recall.step.About].reached(), n.subject) || step.actor() != before.granter(n.subject) ||
		step.Epoch != before.tenure(n.subject).epoch {
		return fmt.Errorf("it answers a recall for %q, which is not for %s to do", n.subject.title(), step.By)
	}
	return before.mayWitness(n.subject, step)
}

func (c *cut) mayRetake(step Step, target *node) error {
	if !slices.ContainsFunc(c.thread.recalls, func(recall *node) bool {
		return recall.step.About == target.id && recall.step.By == step.By && c.pending(recall) &&
			!slices.ContainsFunc(target.reached(), func(t *task) bool { return !c.granted(recall, t) })
	}) {
		return errors.New("it takes back work that not every holder had given back")
	}
	return nil
}

// answer grants or refuses a recall.
func (c *chores) answer(t *task) (Step, bool) {
	for _, recall := range c.thread.recalls {
		guest, mine := c.standsFor(t, c.present.granter(t))
		if !mine || !c.Automatic || !slices.Contains(c.thread.byID[recall.step.About].reached(), t) ||
			!c.present.pending(recall) || c.present.granted(recall, t) {
			continue
		}
		step := c.thread.draft(KindYield, c.Person)
		step.Task, step.About, step.For, step.Epoch = t.id, recall.id, guest, c.present.tenure(t).epoch
		if c.Started(t.id) {
			step.Kind = KindRefuse
		}
		return step, true
	}
	return Step{}, false
}

func (c *chores) retake() (Step, bool) {
	for _, recall := range c.thread.recalls {
		if recall.step.By == c.Person && c.present.pending(recall) {
			step, err := c.thread.Draft(Step{Kind: KindRetake, By: c.Person, About: recall.step.About, Reason: recall.step.Reason})
			if err == nil {
				return step, true
			}
		}
	}
	return Step{}, false
}

// Recall is a request for a step back.
type Recall struct {
	// Step is the request, and Title that of the activity which it is for.
	Step, By, Title string
	// Awaited holds those whose answer is still to come, and Refused says why it came to nothing.
	Awaited []string
	Refused string
	// Dropped says that it was given up.
	Dropped bool
}

// Recalls returns the recalls that have not taken effect.
func (t *Thread) Recalls() []Recall {
	present := t.present()
	var recalls []Recall
	for _, n := range t.recalls {
		target := t.byID[n.step.About]
		if !present.stands(target) {
			continue
		}
		recall := Recall{Step: n.id, By: n.step.By, Title: target.task.title(), Refused: present.refusal(n)}
		recall.Dropped = recall.Refused == dropped
		for _, reached := range target.reached() {
			if recall.Refused == "" && !present.granted(n, reached) {
				recall.Awaited = append(recall.Awaited, present.granter(reached))
			}
		}
		recalls = append(recalls, recall)
	}
	return recalls
}

// LastOf returns the latest completion that stands of any of the people, and its author, or "".
func (t *Thread) LastOf(persons []string) (step, by string) {
	for _, n := range slices.Backward(t.ordered()) {
		if n.step.Kind == KindComplete && slices.Contains(persons, n.actor()) && n.redoable() && t.present().stands(n) {
			return n.id, n.actor()
		}
	}
	return "", ""
}

// OnlyYielded reports whether the people have granted a recall, and taken no other step.
func (t *Thread) OnlyYielded(persons []string) bool {
	took := func(yield bool) bool {
		return slices.ContainsFunc(t.nodes, func(n *node) bool { return (n.step.Kind == KindYield) == yield && slices.Contains(persons, n.step.By) })
	}
	return len(t.recalls) > 0 && took(true) && !took(false)
}

// Yield drafts the step by which a person, who has started nothing, grants a recall of the given author's.
func (t *Thread) Yield(person, to string) (Step, bool) {
	c := &chores{Clerk: Clerk{Person: person, Automatic: true, Started: func(string) bool { return false }}, thread: t, present: t.present()}
	if len(t.recalls) == 0 || t.blocked() != "" {
		return Step{}, false
	}
	for _, open := range c.present.open() {
		if step, found := c.answer(open); found && t.byID[step.About].step.By == to {
			return step, true
		}
	}
	return Step{}, false
}
