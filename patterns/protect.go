package patterns

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// The steps by which a holder gets round a face check.
const (
	// KindPlead is a holder's request to have the face check of a protected Task waived.
	KindPlead Kind = "plead"
	// KindWaive is the owner's word that a Holder who has asked may open a protected Task without one.
	KindWaive Kind = "waive"
)

// Protection is what the history says of one holder's face check.
type Protection struct {
	Protected bool
	// Asked says that they have asked for a waiver, for a Reason. WaivedBy is the owner who has given it.
	Asked            bool
	Reason, WaivedBy string
}

// Protects reports whether any activity of the path is protected.
func (t *Thread) Protects() bool {
	return t.path != nil && slices.ContainsFunc(t.path.model.Activities, func(a model.Activity) bool { return a.Protect })
}

// Protection returns how a task's face check stands for one of its holders.
func (t *Thread) Protection(task, holder string) Protection {
	if t.tasks[task] == nil {
		return Protection{}
	}
	return t.present().protection(t.tasks[task], holder)
}

func (c *cut) protection(t *task, holder string) Protection {
	p := Protection{Protected: t.view.activity.Protect}
	if !p.Protected {
		return p
	}
	for _, n := range slices.SortedFunc(slices.Values(t.acts), compareNodes) {
		switch step := n.step; {
		case !c.steps.has(n.index):
		case step.Kind == KindPlead && step.By == holder:
			p.Asked, p.Reason = true, step.Reason
		case step.Kind == KindWaive && step.Holder == holder:
			p.WaivedBy = step.By
		}
	}
	return p
}

// mayExcuse judges a step of KindPlead or KindWaive.
func (c *cut) mayExcuse(t *task, step Step) error {
	switch {
	case !t.view.activity.Protect:
		return fmt.Errorf("%q is not protected, so it has no face check", t.title())
	case step.Kind == KindPlead:
		return c.heldBy(t, step)
	case step.By != c.owner():
		return fmt.Errorf("only the owner, %s, may waive a face check", c.owner())
	case !c.protection(t, step.Holder).Asked:
		return fmt.Errorf("%.80s has not asked to have the face check of %q waived", step.Holder, t.title())
	}
	return nil
}

// Guarded returns the hashes of the files that a person may be given only locked for their face: those that others
// wrote and a protected activity of theirs reads, unless they have an open task that reads them without a check.
func (t *Thread) Guarded(person string) map[string]bool {
	if !t.Protects() {
		return nil
	}
	present := t.present()
	var protected, free []view
	for node := range t.path.model.Activities {
		if a := t.path.activity(node); a.Protect && slices.Contains(present.playing(a.By), person) {
			protected = append(protected, t.path.viewOf(node, person))
		}
	}
	for _, held := range t.opened {
		if held.view.activity.Protect && slices.Contains(present.tenure(held).everyone, person) {
			protected = append(protected, held.view)
		}
	}
	for _, held := range present.open() {
		p := present.protection(held, person)
		if (!p.Protected || p.WaivedBy != "") && !held.waits() && slices.Contains(present.holders(held), person) {
			free = append(free, held.view)
		}
	}
	guarded := map[string]bool{}
	for _, n := range t.nodes {
		for _, v := range n.writes {
			reads := func(seen view) bool { return seen.reads(v.Part) }
			if strings.HasPrefix(v.Part, FilePrefix) && v.By != person && slices.ContainsFunc(protected, reads) && !slices.ContainsFunc(free, reads) {
				guarded[v.Hash] = true
			}
		}
	}
	return guarded
}
