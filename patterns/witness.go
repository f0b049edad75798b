package patterns

import (
	"cmp"
	"fmt"
	"slices"
)

// EvidencePart is the part in which a witnessed step keeps the guest's reply as it came.
const EvidencePart = "#reply"

// beside reports whether a part belongs to its step, and not to the document.
func beside(part string) bool { return part == CommentPart || part == EvidencePart }

// actor returns whose act the step is: its author's, or that of the guest whom its author witnessed.
func (s Step) actor() string { return cmp.Or(s.For, s.By) }

func (n *node) actor() string { return n.step.actor() }

func (t *task) forGuest() bool {
	role := t.view.path.model.Role(t.view.activity.By)
	return role != nil && role.Guest && !t.onErrand()
}

// witness returns who may act for the guests who hold a task, or "".
func (c *cut) witness(t *task) string {
	if !t.forGuest() {
		return ""
	}
	owner, by := c.owner(), t.view.activity.By
	if c.thread.path.excluding(by, owner, c.castOf(t.opener)) != "" || c.doneApart(by, owner) != nil {
		return ""
	}
	return owner
}

func (c *cut) mayWitness(t *task, step Step) error {
	if step.For != "" && (step.By != c.witness(t) || step.For == step.By) {
		return fmt.Errorf("%s may not answer for %.80s in %q", step.By, step.For, t.title())
	}
	return nil
}

// IsGuest reports whether the person may take part by plain replies.
func (t *Thread) IsGuest(person string) bool { return t.path != nil && t.present().guests()[person] }

func (c *cut) guests() map[string]bool {
	if c.guestList != nil {
		return c.guestList
	}
	c.guestList = map[string]bool{}
	for _, role := range c.thread.path.model.Roles {
		if role.Guest {
			for _, person := range c.playing(role.Name) {
				c.guestList[person] = true
			}
		}
	}
	for _, held := range c.thread.opened {
		if held.forGuest() && c.counts(held.opener) {
			for _, person := range c.tenure(held).everyone {
				c.guestList[person] = true
			}
		}
	}
	delete(c.guestList, c.owner())
	return c.guestList
}

// standsFor returns for whom the clerk's client does a holder's chores: "" for its own person, or a guest.
func (c *chores) standsFor(t *task, holders ...string) (guest string, ok bool) {
	if slices.Contains(holders, c.Person) {
		return "", true
	}
	if c.Guest == nil || c.present.witness(t) != c.Person {
		return "", false
	}
	if i := slices.IndexFunc(holders, c.Guest); i >= 0 {
		return holders[i], true
	}
	return "", false
}
