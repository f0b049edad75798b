package sim

import (
	"fmt"
	"time"
)

// rule is one of an activity's, with one action.
type rule struct {
	when, do, every string
	// letter is the subject of the one that it sends, and raises the signal that it raises.
	letter, raises string
	// cond is its condition, and barred says that this is false.
	cond   string
	barred bool
	// watches is the part whose change it waits for, and fails the failure that it raises.
	watches, fails string
}

func (r rule) yaml() string {
	text := fmt.Sprintf("{when: %s, do: %s", r.when, r.do)
	if r.every != "" {
		text += ", every: " + r.every
	}
	if r.cond != "" {
		text += ", if: " + r.cond
	}
	return text + "}"
}

// notify returns an action that sends a letter, and its subject, which no other has.
func (b *blueprint) notify() (action, subject string) {
	subject = fmt.Sprintf("%s%d.", letterSubject, b.w.next())
	return fmt.Sprintf("{notify: %s, subject: %s, message: News}", b.role(), subject), subject
}

func (b *blueprint) overdue() string { return pick(b.w, "due", "due", "due+1h", "due+1d") }

// neglect often has a task's holder leave it lying, so that its rules get their turn.
func (b *blueprint) neglect(a *activity, longest time.Duration) {
	if b.w.chance(70) {
		a.idleUntil = b.w.now.Add(b.w.upTo(longest))
	}
}

// ruled is a task with a deadline so short that its rules race its completion.
func (b *blueprint) ruled(_ int, next string) string {
	w, a := b.w, b.add("timed")
	a.set("due", "%s", pick(w, "90s", "10m", "3h", "1bd"))
	a.set("next", "%s", next)
	a.asks = w.chance(25)
	if w.chance(25) {
		a.by = b.group(a.name+"_pool", 2)
	} else {
		a.by = b.group(a.name+"_role", 1) // a takeover changes who has the role
	}
	if w.chance(40) {
		a.rules = append(a.rules, rule{when: "due", do: "remind", every: "2d"})
	}
	if !b.confidential && w.chance(60) {
		r := rule{when: pick(w, "arrived", "started", "due")}
		r.do, r.letter = b.notify()
		a.rules = append(a.rules, r)
	}
	if w.chance(50) {
		a.rules, a.open = append(a.rules, rule{when: b.overdue(), do: "{reassign: " + b.role() + "}"}), true
	}
	if w.chance(45) {
		when := pick(w, b.overdue(), b.overdue(), "")
		if when == "" {
			when = "{signal: " + b.declare("hurry").name + "}"
		}
		a.rules = append(a.rules, rule{when: when, do: "{route: " + next + "}"})
	}
	return a.name
}

// deputise has the tasks of an "each" go to deputies, some of whom have one already.
func (b *blueprint) deputise(a *activity) {
	a.set("due", "%s", pick(b.w, "90s", "10m", "3h"))
	deputies := b.group(a.name+"_deputies", len(b.w.people))
	a.rules = []rule{{when: b.overdue(), do: "{reassign: " + deputies + "}"}}
	a.open, a.asks = true, b.w.chance(50)
}

func (b *blueprint) embargo(_ int, next string) string {
	a := b.add("later")
	a.set("not_before", "%s", pick(b.w, "10m", "3h", "2d"))
	return b.leadTo(a, next)
}

func (b *blueprint) letter(_ int, next string) string {
	a := b.add("write")
	if !b.confidential {
		var action string
		action, a.letter = b.notify()
		next = fmt.Sprintf("{all: [%s, %s]}", action, next)
	}
	return b.leadTo(a, next)
}

func (b *blueprint) pool(_ int, next string) string {
	a := b.add("shared")
	a.by = b.group(a.name+"_pool", b.w.between(2, 3))
	b.neglect(a, day) // or else it is done before anyone can release it
	a.set("next", "%s", next)
	return a.name
}

func (b *blueprint) asking(_ int, next string) string {
	a := b.add("consult")
	a.asks = true
	a.set("next", "%s", next)
	return a.name
}
