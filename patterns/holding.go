package patterns

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// seat returns who holds the task, or "" while it lies in its pool, and its epoch. Of concurrent moves the highest
// epoch wins, then a takeover, then the lowest hash.
func (c *cut) seat(t *task) (holder string, epoch int) {
	var last *node
	for _, n := range t.moves {
		if c.steps.has(n.index) && (last == nil || cmp.Or(last.step.Epoch-n.step.Epoch,
			strings.Compare(last.step.Holder, n.step.Holder), // only a takeover has one
			strings.Compare(n.id, last.id)) < 0) {
			last = n
		}
	}
	switch {
	case last == nil:
		return t.holder, 0
	case last.step.Kind == KindClaim:
		return last.step.By, last.step.Epoch
	}
	return last.step.Holder, last.step.Epoch
}

// holders returns everyone who may work on the task now.
func (c *cut) holders(t *task) []string {
	if holder, _ := c.seat(t); holder != "" {
		return []string{holder}
	}
	return t.pool
}

// keeper returns with whom the document is when the person closes the task: a rule may close it for its holder.
func (c *cut) keeper(t *task, by string) string {
	if holders := c.holders(t); !slices.Contains(holders, by) {
		return holders[0]
	}
	return by
}

// everyHolder returns everyone to whom the task has ever been given or offered.
func (t *task) everyHolder() []string {
	holders := append([]string{t.holder}, t.pool...)
	for _, n := range t.moves {
		holders = append(holders, n.step.Holder)
	}
	return slices.DeleteFunc(holders, func(holder string) bool { return holder == "" })
}

// eligible reports whether the person may stand in for the task's holder: they have no role that its role must not
// have, and no other task of the same "each", which would give them two votes.
func (c *cut) eligible(t *task, person string) bool {
	by := t.view.activity.By
	for _, role := range t.view.path.model.Roles {
		for _, other := range role.Not {
			if role.Name == by && slices.Contains(t.opener.roles[other], person) ||
				other == by && slices.Contains(t.opener.roles[role.Name], person) {
				return false
			}
		}
	}
	own := t.beforeErrands()
	return t.view.activity.Each != model.EachPerson || !slices.ContainsFunc(c.thread.opened, func(other *task) bool {
		sibling := other.beforeErrands()
		if sibling == own || sibling.opener != own.opener || sibling.view.node != t.view.node || other.onErrand() {
			return false
		}
		// Whoever has once had a task may have completed it, unknown to the others.
		return sibling.holder == person ||
			slices.ContainsFunc(other.moves, func(n *node) bool { return c.steps.has(n.index) && n.step.Holder == person })
	})
}

// beforeErrands returns the task as it was before its holder asked anyone.
func (t *task) beforeErrands() *task {
	for t.errands != nil {
		t = t.opener.task
	}
	return t
}

// standIn returns to whom a rule that reassigns to the role gives the task, or "".
func (c *cut) standIn(t *task, role string) string {
	holder, _ := c.seat(t)
	for _, person := range t.opener.roles[role] {
		if person != holder && c.eligible(t, person) {
			return person
		}
	}
	return ""
}

// judgeAside judges a step that concerns an open task without closing it.
func (t *Thread) judgeAside(n *node, before *cut) (err error) {
	step := n.step
	if n.subject, err = before.openTask(step); err != nil {
		return err
	}
	if len(step.Roles) > 0 || step.touchesDocument() {
		return errNoTask
	}
	if err := before.mayTouch(n.subject, step); err != nil || step.Kind != KindAct {
		return err
	}
	n.way, err = t.path.wayOf(step, n.subject, asRecorded(nil))
	return err
}

func (c *cut) mayTouch(t *task, step Step) error {
	holder, epoch := c.seat(t)
	switch step.Kind {
	case KindAct:
		return c.ruleHolds(t, step, model.Tell, 0)
	case KindTakeover:
		if err := c.ruleHolds(t, step, model.Reassign, epoch+1); err != nil {
			return err
		}
		if step.Holder == "" || step.Holder != c.standIn(t, t.view.activity.Rules[step.Rule-1].Name) {
			return fmt.Errorf("it gives %q to someone else than the path says", t.title())
		}
	case KindGrant:
		if step.By != c.thread.owner || !c.mayEnter(t) {
			return fmt.Errorf("it lets %q into its lock, which only the owner may do, and only when that is free", t.title())
		}
	case KindClaim:
		if holder != "" {
			return fmt.Errorf("%q is already with %s", t.title(), holder)
		}
		if !slices.Contains(t.pool, step.By) || step.Epoch != epoch+1 {
			return fmt.Errorf("%s is not in the pool of %q", step.By, t.title())
		}
	default:
		if t.pool == nil || holder != step.By || step.Epoch != epoch+1 {
			return fmt.Errorf("%q is not a task that %s has claimed from a pool", t.title(), step.By)
		}
	}
	return nil
}

// Move drafts a step of KindClaim or KindRelease.
func (t *Thread) Move(kind Kind, id, by string) (Step, error) {
	if _, err := t.Task(id); err != nil {
		return Step{}, err
	}
	if kind != KindClaim && kind != KindRelease {
		return Step{}, errors.New("a task is moved by a claim or a release")
	}
	step := t.draft(kind, by)
	_, epoch := t.present().seat(t.tasks[id])
	step.Task, step.Epoch = id, epoch+1
	return step, t.present().mayTouch(t.tasks[id], step)
}

// inLock reports whether the task is the one that may work in its lock: the owner has let it in, or it carries on
// from a task that was.
func (c *cut) inLock(t *task) bool {
	lock := t.view.activity.Lock
	if before := t.opener.task; before != nil && t.round == nil && before.view.activity.Lock == lock && c.inLock(before) {
		first := slices.IndexFunc(t.opener.opens, func(opened *task) bool { return opened.view.activity.Lock == lock })
		if t.opener.opens[first] == t {
			return true
		}
	}
	return slices.ContainsFunc(t.acts, func(n *node) bool { return n.step.Kind == KindGrant && c.steps.has(n.index) })
}

// lockedBy returns the open task that is in the same lock, or nil. Two of the owner's devices, or a second completion,
// can let in two; the later then waits again.
func (c *cut) lockedBy(t *task) (inside *task) {
	for _, other := range c.thread.opened {
		if other.view.activity.Lock == t.view.activity.Lock && c.live(other) && c.inLock(other) &&
			(inside == nil || compareTasks(other, inside) < 0) {
			inside = other
		}
	}
	return inside
}

// mayEnter reports whether the task waits for nothing but its lock, and that is free.
func (c *cut) mayEnter(t *task) bool {
	return t.view.activity.Lock != "" && c.lockedBy(t) == nil && c.milestoneReached(t)
}
