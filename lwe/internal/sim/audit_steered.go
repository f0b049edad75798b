package sim

import (
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// steeredChecks are those that hold whoever has had the tasks, and however often the document went back.
func (h *history) steeredChecks() []func() {
	return []func(){
		h.countRaces, h.checkHonest, h.checkConflicts, h.checkEffects, h.checkApart, h.checkBallots, h.checkEntitled,
		h.checkPassedOn, h.checkKept, h.checkSubflows,
	}
}

func (s step) rewinds() bool {
	return s.Kind == patterns.KindReturn || s.Kind == patterns.KindReopen || s.Kind == patterns.KindRetake
}

func marked(status lwe.Status, id, mark string) bool {
	return slices.ContainsFunc(status.Steps, func(s lwe.Step) bool { return s.ID == home.Short(id) && slices.Contains(s.Marks, mark) })
}

// standing returns the completions that count, and behind which the thread has not gone back.
func (h *history) standing() []step {
	return where(h.completions(), func(s step) bool { return !marked(h.status, s.id, "superseded") })
}

// conflicted reports whether an owner was shown a conflict, or a tree has taken one up.
func (h *history) conflicted() bool {
	return slices.Contains(h.failures, patterns.FailureConflict) || slices.ContainsFunc(h.steps, func(s step) bool {
		return s.Kind == patterns.KindRecover && s.Failure == patterns.FailureConflict
	})
}

// checkConflicts makes sure that one step closes each task, and that no work on the strength of a loser goes unseen.
func (h *history) checkConflicts() {
	closed := map[string]bool{}
	for _, s := range where(h.steps, step.closes) {
		if h.counts[s.id] && closed[s.Task] {
			h.w.breaks(Once, "two completions of %s count", home.Short(s.Task))
		}
		closed[s.Task] = closed[s.Task] || h.counts[s.id]
		for _, cause := range where(s.causes(), func(id string) bool { return !h.counts[id] && s.Kind == patterns.KindComplete }) {
			if h.w.seen["work on a loser"]++; !h.cancelled && !h.conflicted() {
				h.w.breaks(Once, "%s was built on %s, which lost, and the owner was shown no conflict", home.Short(s.id), home.Short(cause))
			}
		}
	}
}

// checkEffects needs no notion of a task: of all that was done in an activity, one completion stands for each time that
// the path itself leads there.
func (h *history) checkEffects() {
	turns, trees := 1, 0
	for _, s := range where(h.steps, func(s step) bool { return h.counts[s.id] && !marked(h.status, s.id, "superseded") }) {
		if s.Outcome == again {
			turns++
		} else if s.Kind == patterns.KindRecover {
			trees++
		}
	}
	done := map[*activity]int{}
	for _, s := range h.standing() {
		a := h.activityOf(s)
		allowed := turns * max(a.width, 1)
		if a.recovers {
			allowed *= trees
		}
		if done[a]++; done[a] > allowed && !h.conflicted() && !h.cancelled {
			h.w.breaks(Once, "%s stands %d times, where the path allows %d, and the owner was shown no conflict", a.name, done[a], allowed)
		}
	}
}

// checkApart makes sure that nobody has completed tasks in two roles that "not" keeps apart, even if one was superseded.
func (h *history) checkApart() {
	did := map[[2]string]bool{}
	for _, s := range h.completions() {
		did[[2]string{s.By, h.activityOf(s).by}] = true
	}
	for _, s := range h.completions() {
		a := h.activityOf(s)
		if other := h.apart[a.by]; other != "" && did[[2]string{s.By, other}] {
			h.w.breaks(Apart, "%s has done %s, and has also acted as %s", s.By, a.name, other)
		}
	}
}

// caller returns the step that first opened the task which a step closes, before it was lent out or opened again.
func (h *history) caller(s step) step {
	opener := h.step(s.causes()[0])
	switch {
	case opener.rewinds():
		return h.caller(h.step(opener.About))
	case h.errandsLeft(opener) >= 0 && h.activityOf(opener) == h.activityOf(s):
		return h.caller(opener)
	}
	return opener
}

// checkBallots makes sure that nobody has two votes that stand on a question which one step has put.
func (h *history) checkBallots() {
	voted := map[[3]string]bool{}
	for _, s := range h.standing() {
		if a := h.activityOf(s); a.question != "" {
			vote := [3]string{h.caller(s).id, a.question, s.By}
			if h.w.seen["vote"]++; voted[vote] {
				h.w.breaks(Apart, "%s has two votes in %s", s.By, a.question)
			}
			voted[vote] = true
		}
	}
}

// entitlements returns what each person may have been given, by every step that has named them, whether or not it
// counts: the parts that their activities read, and the hashes of the versions that they wrote.
func (h *history) entitlements() map[string]map[string]bool {
	may := map[string]map[string]bool{}
	for _, p := range h.w.people {
		may[p.address] = map[string]bool{}
	}
	hold := func(person string, a *activity) {
		for _, part := range slices.Concat(a.read, a.everRead) {
			may[person][part] = true
		}
	}
	play := func(person, role string) {
		for _, a := range where(h.activities, func(a *activity) bool { return a.by == role || slices.Contains(a.everBy, role) }) {
			hold(person, a)
		}
	}
	play(h.starter, "starter")
	for _, s := range h.steps {
		for role, people := range s.Roles {
			for _, person := range people {
				play(person, role)
			}
		}
		for _, hash := range s.Writes {
			may[s.By][hash] = true
		}
		for _, errand := range s.Errands {
			hold(errand.Holder, h.activityOf(s))
		}
		if s.Kind == patterns.KindDelegate || s.Kind == patterns.KindTakeover {
			if hold(s.Holder, h.activityOf(s)); s.Rule > 0 {
				play(s.Holder, h.activityOf(s).by)
			}
		}
	}
	successions := where(h.steps, func(s step) bool { return s.Kind == patterns.KindSucceed })
	for _, s := range slices.Repeat(successions, len(successions)) {
		maps.Copy(may[s.Holder], may[s.From])
	}
	return may
}

// checkEntitled makes sure that nobody, not even the owner, stores a version to which no step has entitled them.
func (h *history) checkEntitled() {
	may := h.entitlements()
	for _, part := range parts() {
		if !slices.ContainsFunc(h.activities, func(a *activity) bool {
			return !a.optional && !slices.Contains(a.read, part) && !slices.Contains(a.everRead, part)
		}) {
			continue // some edition keeps nobody from it, so a supervisor may have it
		}
		for _, d := range where(h.w.devices(), func(d *device) bool { return !may[d.address][part] }) {
			h.w.seen["part withheld"]++
			for _, s := range h.steps {
				if hash := s.Writes[part]; hash != "" && !may[d.address][hash] && d.has(h.thread, hash) {
					h.w.breaks(Private, "%s stores %s of %s, to which no step entitles them", d.name, part, h.short)
				}
			}
		}
	}
}

// reader returns who must hold every version: the starter or their successor, unless that role was reassigned.
func (t *thread) reader(status lwe.Status, steps []step) string {
	reader := t.starter
	for _, shown := range status.Steps[1:] {
		s := steps[slices.IndexFunc(steps, func(s step) bool { return home.Short(s.id) == shown.ID })]
		if s.Kind == patterns.KindSucceed && s.From == reader {
			reader = s.Holder
		} else if s.Roles["starter"] != nil {
			return ""
		}
	}
	return reader
}

// resumeBy has the owner resume, and checks what becomes of each task that a failure had closed: it opens again, unless
// the way is to keep things as they are, or another branch may have ended the thread.
func (s seat) resumeBy(way lwe.Way, resume func() bool) bool {
	before := s.steps(s.t.id)
	h := &history{thread: s.t, status: s.status, steps: before}
	waiting := where(before, func(failed step) bool {
		return failed.Kind == patterns.KindFail && !marked(s.status, failed.id, "does not count") &&
			!marked(s.status, failed.id, "superseded") && !h.inVoidRecovery(failed) && !slices.ContainsFunc(before, func(later step) bool {
			return later.Kind == patterns.KindRecover && later.About == failed.id ||
				later.Kind == patterns.KindResume && later.About == "" &&
					slices.ContainsFunc(h.ancestors(later), func(seen step) bool { return seen.id == failed.id })
		})
	})
	if !resume() {
		return false
	}
	after, _ := s.sit(s.t, "")
	added := s.steps(s.t.id)[len(before):]
	ended := slices.ContainsFunc(before, func(s step) bool { return s.Kind == patterns.KindEnd || s.Outcome == "leave" })
	for _, failed := range waiting {
		if slices.ContainsFunc(added, func(s step) bool { return s.Kind == patterns.KindRecover && s.About == failed.id }) {
			continue // its tree goes first
		}
		name := h.activityOf(failed).name
		reopened := slices.ContainsFunc(added, func(s step) bool { return s.Kind == patterns.KindReopen && s.About == failed.id })
		open := slices.ContainsFunc(after.status.Open, func(open lwe.OpenTask) bool { return open.Activity == name })
		switch superseded := marked(after.status, failed.id, "superseded"); {
		case way == lwe.Keep && superseded:
			s.w.breaks(Reopens, "%s was opened again, though the thread was to go on as it stood", name)
		case way == lwe.Keep, ended && !superseded:
		case !superseded && slices.ContainsFunc(before, func(s step) bool { // an amendment has removed it
			return s.Kind == patterns.KindAmend && !strings.Contains(string(s.Path), name+`"`)
		}):
		case !superseded || reopened && !open && len(added) == 1:
			s.w.breaks(Reopens, "a failure had closed %s, and %q has not opened it again", name, resumeName(way))
		default:
			s.w.seen["reopened by "+resumeName(way)]++
		}
	}
	return true
}

// inVoidRecovery reports whether a step's task lies in the recovery from a failure that is past, because the owner has
// taken the thread back to an earlier activity.
func (h *history) inVoidRecovery(s step) bool {
	for s.Kind != patterns.KindRecover {
		opener, _, _ := strings.Cut(s.Task, "/")
		i := slices.IndexFunc(h.steps, func(other step) bool { return other.id == opener })
		if i < 0 {
			return false
		}
		s = h.steps[i]
	}
	return marked(h.status, s.About, "superseded") &&
		slices.ContainsFunc(h.steps, func(back step) bool { return back.Kind == patterns.KindReopen && back.About != s.About })
}

// logSteps lists the owner's steps, from which a broken promise is easier to trace than from the mail.
func (t *thread) logSteps() {
	t.findOwner()
	status, _ := t.referee().engine.Status(t.short) // without one there is nothing to list
	h := t.history(status)
	for _, s := range h.steps {
		var parents []string
		for _, id := range s.Parents {
			parents = append(parents, home.Short(id))
		}
		for _, shown := range where(status.Steps, func(shown lwe.Step) bool { return shown.ID == home.Short(s.id) }) {
			opener, index, _ := strings.Cut(s.Task, "/")
			t.w.log("step", "%s after %v, task %s/%s@%d, about %s: %s, %s %s %v", shown.ID, parents, shortened(opener), index, s.Epoch,
				shortened(s.About), t.w.person(s.By).name, shown.Title, s.Outcome, shown.Marks)
		}
	}
}

func shortened(hash string) string {
	if hash == "" {
		return "-"
	}
	return home.Short(hash)
}
