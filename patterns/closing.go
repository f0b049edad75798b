package patterns

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// openTask returns the task that a step names, if it was open in the step's ancestry.
func (c *cut) openTask(step Step) (*task, error) {
	found := c.thread.tasks[step.Task]
	switch {
	case found == nil || !c.counts(found.opener) || found.view.activity.Recovers != nil:
		return nil, errors.New("it completes a task that was never opened, and so skips the activities before it")
	case c.ended(found) != nil:
		return nil, errors.New("the thread had already ended")
	case !c.live(found):
		return nil, fmt.Errorf("%q was not open at the time", found.title())
	}
	return found, nil
}

// judgeClosing judges a step that closes a task.
func (t *Thread) judgeClosing(n *node, before *cut) (err error) {
	step := n.step
	if step.Kind == KindRecover {
		n.task, err = before.mayRecover(step)
	} else if n.task, err = before.openTask(step); err == nil {
		err = before.mayClose(n.task, step)
	}
	if err != nil {
		return err
	}
	if n.tree = n.task.opener.tree; step.Kind == KindRecover {
		n.tree = n
	}
	if n.used, err = before.usable(n.task, step.Used, step.Kind); err != nil {
		return err
	}
	doc, cast := before.inputs(n.task, n.used)
	holder := before.keeper(n.task, step.actor())
	if n.roles, err = before.castAfter(n.task, step, cast); err != nil {
		return err
	}
	seat := n.task.view
	for _, m := range t.path.graph.Mergers {
		if n.rounds = append(n.rounds, t.began(n.task.opener, m)); m.Boundary[seat.node] && n.takesRoute() {
			n.rounds[m.Number] = n
		}
	}
	if step.Kind != KindComplete && step.Kind != KindAsk {
		return t.judgeEffect(n, before, seat, doc, holder, func(string) bool { return false })
	}
	for _, part := range sortedKeys(doc) {
		if _, written := step.Writes[part]; !written && seat.mustSettle(part, doc) {
			return fmt.Errorf("it passes over the changes that several people made to %s", part)
		}
	}
	return t.judgeEffect(n, before, seat, doc, holder, func(part string) bool {
		return seat.writes(part, doc) || part == EvidencePart && step.For != ""
	})
}

// mayClose checks that the author may close the task in this way, now.
func (c *cut) mayClose(t *task, step Step) error {
	if err := c.mayWitness(t, step); err != nil {
		return err
	}
	switch {
	case c.paused() && (step.Kind != KindFail || step.About == ""): // the owner may deal with a failure first
		return errPaused
	case step.Kind == KindDivert:
		return c.ruleHolds(t, step, model.Divert, c.tenure(t).epoch+1)
	case step.Kind == KindFail:
		return c.mayFail(t, step)
	case step.Kind == KindSkip && (step.By != c.owner() || !t.toSkip() || step.Outcome != ""):
		return fmt.Errorf("it skips %q, which had not failed", t.title())
	case step.Kind == KindSkip:
		return nil
	}
	if err := c.heldBy(t, step); err != nil {
		return err
	}
	switch {
	case step.Kind != KindPick && (step.Kind != KindComplete || t.onErrand()) && step.Outcome != "":
		return errNoSuchRoute
	case step.Kind == KindWithdraw:
		if !slices.ContainsFunc(c.cancellers(t), func(n *node) bool { return n.id == step.About }) {
			return fmt.Errorf("it drops %q, which nobody had cancelled", t.title())
		}
		return nil
	case (step.Kind == KindPick) != t.waits():
		return errNoSuchRoute
	case step.Kind == KindPick:
		return c.mayPick(t, step)
	case step.Kind == KindElse:
		return nil
	case c.holdUp(t) != "":
		return fmt.Errorf("%q could not be done yet: %s", t.title(), c.holdUp(t))
	case c.barred(t, step.actor()) != "":
		return errors.New(c.barred(t, step.actor()))
	case step.Kind == KindAsk:
		return c.mayAsk(t, step)
	case t.subflowRound() != nil && step.Outcome != c.gather(t.subflowRound()).result(t.view.activity):
		return fmt.Errorf("it gives %q another result than its subflow had", t.title())
	}
	return nil
}

// heldBy checks that the step is that of the task's present holder.
func (c *cut) heldBy(t *task, step Step) error {
	if holders := c.holders(t); !slices.Contains(holders, step.actor()) {
		return fmt.Errorf("%q was a task for %s, not for %s", t.title(), strings.Join(holders, " or "), step.actor())
	}
	if epoch := c.tenure(t).epoch; step.Epoch != epoch && !step.Kind.moves() || step.Epoch != epoch+1 && step.Kind.moves() {
		return fmt.Errorf("%q was not open at the time", t.title())
	}
	return nil
}

// castAfter returns the people of a branch after a step. Someone to whom a rule gave a task has its role from then on.
func (c *cut) castAfter(t *task, step Step, cast people) (people, error) {
	activity := t.view.activity
	var allowed []string
	switch {
	case step.Kind == KindPick:
		allowed = c.thread.path.model.Signal(step.Outcome).Names
	case step.Kind == KindComplete && !t.onErrand():
		allowed = activity.Names
	}
	if holder := c.tenure(t).escalated; holder != "" && !c.thread.path.model.Role(activity.By).Many {
		cast = maps.Clone(cast)
		cast[activity.By] = []string{holder}
	}
	return c.thread.path.name(cast, step.Roles, allowed)
}

// usable returns the named arrivals, if they are what the task needs.
func (c *cut) usable(t *task, used []string, kind Kind) ([]*arrival, error) {
	short := kind == KindElse
	// A rule or a cancel signal closes a merger with whatever has arrived.
	early := short || kind == KindDivert || kind == KindWithdraw || kind == KindFail
	if t.round == nil {
		if short || len(used) > 0 {
			return nil, fmt.Errorf("it treats %q as a merger, which it is not", t.title())
		}
		return nil, nil
	}
	g := c.gather(t.round)
	if short && !g.short {
		return nil, fmt.Errorf("it gives up on %q while enough components could still arrive", t.title())
	}
	arrivals := slices.DeleteFunc(slices.Clone(g.arrivals), func(a *arrival) bool { return !slices.Contains(used, a.id) })
	need := len(g.arrivals)
	if t.view.activity.Join != model.JoinAll {
		need = min(need, t.view.activity.Join)
	}
	if !early && !g.ready || len(arrivals) != need || len(used) != need {
		return nil, fmt.Errorf("it completes %q without all the components that it waits for", t.title())
	}
	return arrivals, nil
}

// inputs returns the task's copy of the document and its people, with what the owner has changed of either.
func (c *cut) inputs(t *task, used []*arrival) (document, people) {
	doc, cast := t.opener.onward, c.castOf(t.opener)
	if len(used) > 0 {
		docs, began := []document{}, cast
		cast = maps.Clone(began)
		for _, a := range used {
			docs = append(docs, a.from.onward)
			for role, persons := range c.castOf(a.from) {
				if !slices.Equal(persons, began[role]) { // the branch has named them
					cast[role] = persons
				}
			}
		}
		doc = joined(docs)
	}
	for _, n := range c.thread.replacements {
		for _, v := range n.writes {
			if c.steps.has(n.index) && len(doc[v.Part]) > 0 && !slices.Contains(doc[v.Part], v) {
				doc = joined([]document{doc, {v.Part: {v}}})
			}
		}
	}
	return doc, cast
}

// judgeEffect checks what a step writes and where it sends the document.
func (t *Thread) judgeEffect(n *node, before *cut, seat view, doc document, holder string, mayWrite func(string) bool) error {
	step := n.step
	for _, part := range sortedKeys(step.Writes) {
		hash := step.Writes[part]
		if !mayWrite(part) {
			return fmt.Errorf("it changes %.100s, which %q may not change", part, titleOf(seat.activity))
		}
		if hash != "" && !isHash(hash) {
			return errors.New("it is malformed: a part has no proper hash")
		}
		if name, isFile := strings.CutPrefix(part, FilePrefix); isFile {
			if err := t.fileName(name); err != nil {
				return fmt.Errorf("it holds a file with an unsafe name: %w", err)
			}
		}
		n.writes = append(n.writes, &version{Version: Version{Part: part, Hash: hash, Step: n.id, By: step.By}, node: n})
	}
	if n.doc = doc.written(n.writes); len(n.doc) > maxParts {
		return fmt.Errorf("a document has at most %d parts", maxParts)
	}
	var err error
	if n.way, err = seat.path.wayOf(step, n.task, asRecorded(step.Picks)); err != nil {
		return err
	}
	n.clearEntries()
	if err := n.way.checkNamed(step.Kind, seat.activity, n.roles); err != nil {
		return err
	}
	opens, err := n.way.openings(step, branchEnd{before, n.task, holder, n.roles, n.doc.parts})
	if err != nil {
		return err
	}
	if len(step.Picks) != len(n.way.picks) || !slices.Equal(opens, step.Opens) {
		return errors.New("it sends the document to other activities or people than the path says, and so may skip an approval")
	}
	return nil
}

// checkNamed makes sure that a holder has named every role of theirs that the document may now come to.
func (w way) checkNamed(kind Kind, activity *model.Activity, cast people) error {
	if kind != KindComplete || w.stops {
		return nil
	}
	for _, role := range activity.Names {
		written := slices.ContainsFunc(w.letters, func(letter *model.Route) bool { return letter.Name == role })
		if len(cast[role]) == 0 && (written || w.path.needsRole(role, w.targets)) {
			return unnamed(role)
		}
	}
	return nil
}
