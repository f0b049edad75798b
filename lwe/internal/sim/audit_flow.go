package sim

import (
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// closes reports whether the step closes its task.
func (s step) closes() bool {
	return slices.Contains([]patterns.Kind{
		patterns.KindComplete, patterns.KindElse, patterns.KindPick, patterns.KindWithdraw, patterns.KindAsk,
		patterns.KindDivert, patterns.KindFail, patterns.KindSkip,
	}, s.Kind)
}

func (h *history) step(id string) step {
	return h.steps[slices.IndexFunc(h.steps, func(s step) bool { return s.id == id })]
}

// activityOf returns that of the step's task, or else an empty one.
func (h *history) activityOf(s step) *activity {
	i := slices.IndexFunc(h.status.Steps, func(shown lwe.Step) bool { return shown.ID == home.Short(s.id) })
	if i < 0 || s.Task == "" || s.Kind == patterns.KindPick {
		return &activity{}
	}
	return h.activity(h.status.Steps[i].Activity)
}

// errandsLeft returns how many people have yet to be asked after a step, and -1 if it has nothing to do with errands.
func (h *history) errandsLeft(s step) int {
	switch {
	case s.Kind == patterns.KindAsk:
		return len(s.Errands)
	case s.Kind != patterns.KindComplete || len(s.Used) > 0:
		return -1
	}
	return max(h.errandsLeft(h.step(s.causes()[0]))-1, -1)
}

func (h *history) onErrand(s step) bool {
	return s.Kind == patterns.KindComplete && h.errandsLeft(s) >= 0
}

// completions returns those that count, errands apart.
func (h *history) completions() []step {
	return where(h.steps,
		func(s step) bool { return s.Kind == patterns.KindComplete && h.counts[s.id] && !h.onErrand(s) })
}

// ancestors returns the steps that the author of one had seen.
func (h *history) ancestors(of step) []step {
	found := []step{of}
	for i := 0; i < len(found); i++ {
		for _, id := range found[i].Parents {
			if !slices.ContainsFunc(found, func(s step) bool { return s.id == id }) {
				found = append(found, h.step(id))
			}
		}
	}
	return found[1:]
}

func (h *history) raises(s step, signal string) bool {
	switch a := h.activityOf(s); s.Kind {
	case patterns.KindAct:
		return a.rules[s.Rule-1].raises == signal
	case patterns.KindComplete:
		return a.raises == signal && s.Outcome != "leave"
	default:
		return s.Signal == signal
	}
}

// unseen reports whether the owner was never shown a conflict, and could have been.
func (h *history) unseen() bool {
	return !h.cancelled && !slices.Contains(h.failures, patterns.FailureConflict)
}

func (h *history) checkMilestones() {
	for _, s := range h.completions() {
		a := h.activityOf(s)
		raising := func(earlier step) bool { return h.raises(earlier, a.after) }
		switch {
		case a.after == "":
		case !slices.ContainsFunc(h.ancestors(s), raising):
			h.w.breaks(Waits, "%s was completed before %s was raised", a.name, a.after)
		case h.unseen() && !slices.ContainsFunc(where(h.steps, raising), func(r step) bool { return h.counts[r.id] }):
			h.w.breaks(Waits, "%s was completed on a signal that lost, and the owner was shown no conflict", a.name)
		}
	}
}

// checkChoices makes sure that no raising decides a choice that its author knew it to have decided. Every generated
// signal has one choice. Two completions of one task are one raising. People who wait at it side by side each hear it.
func (h *history) checkChoices() {
	decides := func(s step) bool { return s.Kind == patterns.KindPick && s.About != "" && h.counts[s.id] }
	for _, s := range where(h.steps, decides) {
		raising := h.step(s.About)
		for _, earlier := range where(h.ancestors(s), decides) {
			used := h.step(earlier.About)
			opener, _, _ := strings.Cut(s.Task, "/")
			beside := earlier.By != s.By && earlier.id != opener &&
				!slices.ContainsFunc(h.ancestors(h.step(opener)), func(a step) bool { return a.id == earlier.id })
			if !beside && (used.id == raising.id || used.closes() && used.Task == raising.Task) {
				h.w.breaks(Once, "one raising of %s has decided its choice twice", s.Outcome)
			}
		}
	}
}

// checkLocks makes sure that of two completions in one lock, one had seen the other. That needs one device to give
// the turns, and no turn to have been ended by a step that lost.
func (h *history) checkLocks() {
	if len(h.w.person(h.owner).devices) > 1 ||
		slices.ContainsFunc(h.steps, func(s step) bool { return !h.counts[s.id] }) {
		return
	}
	locked := where(h.completions(), func(s step) bool { return h.activityOf(s).lock != "" })
	for i, s := range locked {
		seen := h.ancestors(s)
		for _, other := range locked[:i] {
			saw := func(steps []step, id string) bool {
				return slices.ContainsFunc(steps, func(s step) bool { return s.id == id })
			}
			if a, b := h.activityOf(s), h.activityOf(other); a.lock == b.lock && !saw(seen, other.id) &&
				!saw(h.ancestors(other), s.id) {
				h.w.breaks(Waits, "%s and %s were done at the same time, in the lock %s", a.name, b.name, a.lock)
			}
		}
	}
}

// watchLocks makes sure that no device shows two tasks inside one lock, whatever has happened.
func (t *thread) watchLocks(d *device, listed lwe.Thread) {
	inside := map[string]string{}
	for _, open := range listed.Open {
		if open.Choice || open.Waits != "" {
			continue
		}
		lock := t.activity(open.Activity).lock
		if inside[lock] != "" && lock != "" {
			t.w.breaks(Waits, "%s shows both %s and %s inside the lock %s", d.name, inside[lock], open.Activity, lock)
		}
		inside[lock] = open.Activity
	}
}

// checkVotes makes sure that nobody completes two of the tasks that one step opened for each person.
func (h *history) checkVotes() {
	voted := map[string]bool{}
	for _, s := range h.completions() {
		a := h.activityOf(s)
		if !slices.Contains(a.keys, "each: true") {
			continue
		}
		opener := h.step(s.causes()[0])
		for h.errandsLeft(opener) >= 0 && h.activityOf(opener) == a {
			opener = h.step(opener.causes()[0])
		}
		vote := strings.Join([]string{opener.id, a.name, s.By}, " ")
		if voted[vote] {
			h.w.breaks(Once, "%s has two votes in %s", s.By, a.name)
		}
		voted[vote] = true
	}
}
