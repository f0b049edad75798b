package patterns

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// tenure is who has a task.
type tenure struct {
	// holder is empty while it lies in its pool.
	holder string
	pool   []string
	epoch  int
	// given holds everyone to whom it has been given, and everyone those to whom it was offered too.
	given, everyone []string
	// escalated is to whom a rule gave it.
	escalated string
}

// tenure follows a task through its moves and the changes of people. Of moves made at once the highest epoch wins, then
// one that names a holder, then the lowest hash; a change of people that it had not heard of comes after it.
func (c *cut) tenure(t *task) tenure {
	if len(t.moves)+len(c.thread.recasts) == 0 && t.holder != "" && t.pool == nil {
		return tenure{holder: t.holder, given: t.firstHolder(), everyone: t.firstHolder()}
	}
	if now, known := c.tenures[t]; known {
		return now
	}
	asked := t.opener
	for asked.task.goesOnErrand(asked.step) && asked.step.Kind != KindAsk {
		asked = asked.task.opener
	}
	var now tenure
	follow := func(holder string, epoch int, since *node) tenure {
		after := tenure{holder: holder, pool: t.pool, epoch: epoch}
		now.given = append(now.given, holder)
		for _, n := range c.recastsAfter(asked) {
			next, pool := n.recast.reseat(t, after.holder, after.pool)
			if after.pool, now.everyone = pool, append(now.everyone, pool...); next != after.holder && !since.knows(n) {
				after.holder, after.epoch, now.given = next, after.epoch+1, append(now.given, next)
			}
		}
		return after
	}
	latest, last := follow(t.holder, 0, asked), (*node)(nil)
	for _, n := range slices.SortedFunc(slices.Values(t.moves), compareMoves) {
		if c.steps.has(n.index) {
			if last = n; n.step.Kind == KindClaim {
				latest = follow(n.step.By, n.step.Epoch, n)
			} else {
				latest = follow(n.step.Holder, n.step.Epoch, n)
			}
			if n.step.Rule > 0 {
				now.escalated = n.step.Holder
			}
		}
	}
	if last != nil && latest.epoch > last.step.Epoch {
		now.escalated = ""
	}
	now.holder, now.pool, now.epoch = latest.holder, latest.pool, latest.epoch
	now.given = slices.DeleteFunc(now.given, func(holder string) bool { return holder == "" })
	now.everyone = slices.Concat(now.given, t.pool, now.everyone)
	remember(&c.tenures, t, now)
	return now
}

func compareMoves(a, b *node) int {
	return cmp.Or(a.step.Epoch-b.step.Epoch, strings.Compare(a.step.Holder, b.step.Holder), strings.Compare(b.id, a.id))
}

// holders returns everyone who may work on the task now.
func (c *cut) holders(t *task) []string {
	now := c.tenure(t)
	switch {
	case now.holder == "" && now.pool != nil:
		return now.pool
	case now.holder == t.holder:
		return t.firstHolder()
	}
	return []string{now.holder}
}

// firstHolder returns a list, which is shared, of the task's first holder alone.
func (t *task) firstHolder() []string {
	if t.alone == nil || t.alone[0] != t.holder {
		t.alone = []string{t.holder}
	}
	return t.alone
}

// keeper returns with whom the document is when the person closes the task: a rule may close it for its holder.
func (c *cut) keeper(t *task, by string) string {
	if holders := c.holders(t); !slices.Contains(holders, by) {
		return holders[0]
	}
	return by
}

// standIn returns to whom a rule that reassigns to the role gives the task, or "".
func (c *cut) standIn(t *task, role string) string {
	for _, person := range c.castOf(t.opener)[role] {
		if person != c.tenure(t).holder && c.unfit(t, person) == nil {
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
	if err := before.mayWitness(n.subject, step); err != nil {
		return err
	}
	if err := before.mayTouch(n.subject, step); err != nil || step.Kind != KindAct {
		return err
	}
	n.way, err = t.path.wayOf(step, n.subject, asRecorded(nil))
	return err
}

func (c *cut) mayTouch(t *task, step Step) error {
	now := c.tenure(t)
	holder, epoch := now.holder, now.epoch
	switch step.Kind {
	case KindNudge:
		if step.By != c.owner() {
			return fmt.Errorf("only the owner, %s, may nudge", c.owner())
		}
	case KindPlead, KindWaive:
		return c.mayExcuse(t, step)
	case KindDelegate:
		return cmp.Or(c.heldBy(t, step), c.mayPassOn(t, step))
	case KindAct:
		return c.ruleHolds(t, step, model.Tell, 0)
	case KindTakeover:
		if step.Rule == 0 && (step.By != c.owner() || step.Epoch != epoch+1 || step.For+step.About != "") {
			return fmt.Errorf("only the owner, %s, may give someone else's task to another", c.owner())
		} else if step.Rule == 0 {
			return c.mayPassOn(t, step)
		}
		if err := c.ruleHolds(t, step, model.Reassign, epoch+1); err != nil {
			return err
		}
		if step.Holder == "" || step.Holder != c.standIn(t, t.view.activity.Rules[step.Rule-1].Name) {
			return fmt.Errorf("it gives %q to someone else than the path says", t.title())
		}
	case KindGrant:
		if step.By != c.owner() || !c.mayEnter(t) {
			return fmt.Errorf("it lets %q into its lock, which only the owner may do, and only when that is free", t.title())
		}
	case KindClaim:
		if holder != "" {
			return fmt.Errorf("%q is already with %s", t.title(), holder)
		}
		if !slices.Contains(now.pool, step.By) || step.Epoch != epoch+1 {
			return fmt.Errorf("%s is not in the pool of %q", step.By, t.title())
		}
	default:
		if now.pool == nil || holder != step.By || step.Epoch != epoch+1 {
			return fmt.Errorf("%q is not a task that %s has claimed from a pool", t.title(), step.By)
		}
	}
	return nil
}

func (c *cut) mayPassOn(t *task, step Step) error {
	switch holder := c.tenure(t).holder; {
	case !isAddress(step.Holder) || step.From != "" && step.From != holder:
		return errors.New("a task is passed on to one mail address")
	case step.Holder == holder:
		return fmt.Errorf("%q is already with %s", t.title(), holder)
	case t.waits() || t.onErrand() && t.view.readOnly:
		return nil
	}
	return c.unfit(t, step.Holder)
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
