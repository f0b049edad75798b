package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns"
)

// grade is a number that the starter gives and nobody changes, so that it is known whether a rule's condition holds.
const grade = "grade"

// condition gives a rule one, which holds in half of the threads.
func (b *blueprint) condition(a *activity, r rule) rule {
	w := b.w
	if b.given[grade] == "" {
		b.given[grade] = fmt.Sprint(w.between(10, 99))
	}
	limit := fmt.Sprint(w.between(30, 80))
	r.cond, r.barred = "grade < "+limit, b.given[grade] >= limit
	w.seen[fmt.Sprint("if: ", !r.barred)]++
	a.read, b.ownerReads = append(a.read, grade), true
	return r
}

// telling returns a rule that sends a letter or, where the path may not, raises a signal.
func (b *blueprint) telling(when string) rule {
	r := rule{when: when}
	if b.confidential {
		r.raises = fmt.Sprint("news", b.w.next())
		r.do = "{signal: " + r.raises + "}"
	} else {
		r.do, r.letter = b.notify()
	}
	return r
}

// conditional is a task whose rules have conditions, and act while it is open and when it is done.
func (b *blueprint) conditional(_ int, next string) string {
	w, a := b.w, b.add("graded")
	a.set("due", "%s", pick(w, "90s", "10m", "3h"))
	a.set("next", "%s", next)
	a.rules = append(a.rules, b.condition(a, b.telling(pick(w, "arrived", "started", "due"))))
	if w.chance(40) {
		a.rules = append(a.rules, b.condition(a, rule{when: b.overdue(), do: "{route: " + next + "}"}))
	}
	done := b.telling("done")
	if w.chance(60) {
		done = b.condition(a, done)
	}
	a.rules = append(a.rules, done)
	b.neglect(a, 3*day)
	return a.name
}

// failing is a task that a rule fails, on a signal or when it is overdue.
func (b *blueprint) failing(_ int, next string) string {
	w, a := b.w, b.add("risky")
	r := rule{when: "due", fails: fmt.Sprint("mishap", w.next())}
	if w.chance(25) {
		s := b.declare("abort")
		s.transient, r.when = true, "{signal: "+s.name+"}" // or else it would fail again after each resume
	} else {
		a.set("due", "%s", pick(w, "90s", "10m", "3h"))
	}
	if r.do = "{fail: " + r.fails + "}"; w.chance(30) {
		r = b.condition(a, r)
	}
	a.rules = []rule{r}
	b.neglect(a, 4*day)
	a.set("next", "%s", next)
	return a.name
}

// vetting has a side branch fail when it is done, if its holder gives a low score.
func (b *blueprint) vetting(_ int, next string) string {
	source, a := b.add("fork"), b.add("vet")
	r := rule{when: "done", cond: a.name + "_score < 50", fails: fmt.Sprint("mishap", b.w.next())}
	r.do = "{fail: " + r.fails + "}"
	a.edit, a.rules = []string{a.name + "_score"}, []rule{r}
	a.set("next", "end")
	return b.leadTo(source, fmt.Sprintf("{all: [%s, %s]}", next, a.name))
}

// watching has one branch change a part for which a rule of the other waits.
func (b *blueprint) watching(_ int, next string) string {
	w, part := b.w, pick(b.w, remarks, notes)
	source, merger := b.add("both"), b.add("merge")
	from := len(b.activities)
	editor, watcher := b.add("change", part), b.add("watch", part)
	editor.edit = append(editor.edit, part)
	editor.set("next", "%s", merger.name)
	watcher.set("next", "%s", merger.name)
	r := b.telling("{changed: " + part + "}")
	if w.chance(25) {
		r.do, r.letter, r.raises = "{route: "+merger.name+"}", "", ""
	} else if w.chance(30) {
		r = b.condition(watcher, r)
	}
	r.watches = part
	watcher.rules = []rule{r}
	b.neglect(watcher, day)
	b.merger(merger, from, 2, next)
	return b.leadTo(source, fmt.Sprintf("{all: [%s, %s]}", editor.name, watcher.name))
}

// checkRules makes sure that each rule acted only with cause, and that a holder's own did so before they went on.
func (h *history) checkRules() {
	for _, s := range h.steps {
		a := h.activityOf(s)
		if s.Rule > 0 {
			h.checkCause(s, a, a.rules[s.Rule-1])
		}
		if s.Kind != patterns.KindComplete || a.asks {
			continue
		}
		for i, r := range a.rules {
			acted := func(act step) bool { return act.Task == s.Task && act.Rule == i+1 }
			if (r.when == "arrived" || r.when == "started") && !r.barred && !slices.ContainsFunc(h.ancestors(s), acted) {
				h.w.breaks(Ruled, "%s was completed, and its rule on %s has not acted", a.name, r.when)
			}
		}
	}
}

func (h *history) checkCause(s step, a *activity, r rule) {
	if r.barred {
		h.w.breaks(Ruled, "a rule of %s has acted, though %s is false", a.name, r.cond)
	}
	if r.watches == "" {
		return
	}
	h.w.seen["rule on a change"]++
	if s.About == "" || h.step(s.About).Writes[r.watches] == "" || slices.Contains(h.chain(s.id), s.About) {
		h.w.breaks(Ruled, "a rule of %s has acted, though no other branch had changed %s", a.name, r.watches)
	}
}

// failure returns the one that the step raises, if the path says so.
func (h *history) failure(s step) string {
	switch a := h.activityOf(s); {
	case s.Kind == patterns.KindDivert:
		return a.rules[s.Rule-1].fails
	case s.Outcome == deeper && h.level(s) == a.depth:
		return "too_deep"
	case s.Kind == patterns.KindComplete && len(a.rules) == 1 && a.rules[0].when == "done":
		for _, deed := range where(h.deeds, func(d *deed) bool { return d.step == s.id }) {
			if score, _ := strconv.Atoi(deed.work.input.Fields[a.name+"_score"]); score < 50 {
				return a.rules[0].fails
			}
		}
	}
	return ""
}

// checkFailures makes sure that no thread has gone past a failure behind its owner's back, and that none has failed
// without cause.
func (h *history) checkFailures() {
	for _, s := range h.steps {
		name := h.failure(s)
		if name == "" || !h.counts[s.id] || h.cancelled {
			continue
		}
		if h.w.seen["failure by "+string(s.Kind)]++; !slices.Contains(h.failures, name) {
			h.w.breaks(Ruled, "%s has raised the failure %s, which the owner was never shown", h.activityOf(s).name, name)
		}
	}
	for _, name := range where(h.failures, func(name string) bool { return strings.HasPrefix(name, "mishap") }) {
		if !slices.ContainsFunc(h.steps, func(s step) bool { return h.failure(s) == name }) {
			h.w.breaks(Ruled, "the owner was shown the failure %s, for which no step gave cause", name)
		}
	}
}
