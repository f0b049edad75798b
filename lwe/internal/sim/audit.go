package sim

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// history is a thread that has come to rest, as its owner has it.
type history struct {
	*thread
	status lwe.Status
	steps  []step
	counts map[string]bool
}

// audit makes the checks that need a whole history. It works from the signed steps and from what people did and saw,
// and takes from the engine only which steps count.
func (w *World) audit(t *thread) {
	if t.gone() {
		return
	}
	status, err := t.referee().engine.Status(t.short)
	w.must(err, "asking the owner for the status")
	h := t.history(status)
	w.log("", "%s is %s", t.short, story(status))
	checks := []func(){
		h.checkHonest, h.checkFailures, h.checkOnce, h.checkTurns, h.checkPassedOn, h.checkKept, h.checkViews, h.checkMilestones,
		h.checkChoices, h.checkLocks, h.checkVotes, h.checkRules, h.checkCalendar, h.checkNumbers,
		h.checkStaffed, h.checkSubflows, h.checkResults,
	}
	if w.steered() {
		checks = h.steeredChecks()
	}
	for _, check := range checks {
		check()
	}
}

func (t *thread) history(status lwe.Status) *history {
	h := &history{thread: t, status: status, steps: t.referee().steps(t.id), counts: map[string]bool{}}
	for _, s := range h.steps {
		h.counts[s.id] = slices.ContainsFunc(status.Steps, func(shown lwe.Step) bool {
			return shown.ID == home.Short(s.id) && !slices.Contains(shown.Marks, "does not count")
		})
	}
	return h
}

// checkHonest finds false accusations: nobody here breaks a rule.
func (h *history) checkHonest() {
	for _, aside := range h.status.SetAside {
		h.w.breaks(StepsKept, "the step %s was set aside, because %s", aside.Step, aside.Reason)
	}
	for _, s := range h.steps {
		if s.Failure == patterns.FailureDispute {
			h.w.breaks(Works, "%s has disputed a step: %s", s.By, s.Reason)
		}
		h.w.seen["step: "+string(s.Kind)]++
	}
}

func (h *history) checkOnce() {
	closers := where(h.steps, step.closes)
	for _, s := range closers {
		rivals := where(closers, func(other step) bool { return other.Task == s.Task && other.id != s.id })
		if len(rivals) == 0 {
			continue
		}
		h.w.seen["second completion"]++
		// A merger opens again if an arrival that it used has lost.
		alike := where(rivals, func(other step) bool { return other.By == s.By && slices.Equal(other.Used, s.Used) })
		won := slices.ContainsFunc(rivals, func(other step) bool { return h.counts[other.id] })
		followed := slices.ContainsFunc(closers, func(later step) bool { return slices.Contains(later.causes(), s.id) })
		switch {
		case len(alike) >= len(h.w.person(s.By).devices):
			h.w.breaks(Once, "%s has completed %s more often than they have had devices", s.By, home.Short(s.Task))
		case won && h.counts[s.id]:
			h.w.breaks(Once, "two completions of %s count", home.Short(s.Task))
		case won && followed && h.unseen():
			h.w.breaks(Once, "work was built on %s, which lost, and the owner was shown no conflict", home.Short(s.id))
		}
	}
}

// checkTurns needs no notion of a task: in a generated path, only "again", a failure and a recursion have anything
// done a second time.
func (h *history) checkTurns() {
	allowed := 1 + len(where(h.steps,
		func(s step) bool {
			return h.counts[s.id] && (strings.HasPrefix(s.Outcome, again) || h.failure(s) != "")
		}))
	done := map[string]int{}
	completions := h.completions()
	for _, s := range h.status.History {
		if !slices.ContainsFunc(completions, func(c step) bool { return home.Short(c.id) == s.ID }) {
			continue
		}
		what := s.Activity + " " + s.Item + " of " + s.By
		if done[what]++; done[what] > allowed*(1+h.activity(s.Activity).depth) {
			h.w.breaks(Once, "%s was completed %d times, and the document went back %d times", what, done[what],
				allowed-1)
		}
	}
}

// checkPassedOn makes sure that each holder saw every edit made on the document's way to them, in the parts that they
// read, unless someone chose to give it up.
func (h *history) checkPassedOn() {
	for _, deed := range h.deeds {
		if deed.work == nil || deed.work.saw == nil || !h.has(deed.step) {
			continue
		}
		before := h.worksBefore(deed.step)
		reader := h.activity(deed.work.task.Activity)
		for _, earlier := range before {
			for _, part := range slices.Sorted(maps.Keys(earlier.added)) {
				edit := earlier.added[part]
				saw, read := deed.work.saw[part]
				if (read || slices.Contains(reader.read, part) && reader.everRead == nil) && !slices.Contains(saw, edit) &&
					!h.givenUp(part, edit, before) {
					h.w.breaks(EditsKept, "%q in %s did not reach %s %s", edit, part, reader.name, deed.work.task.ID)
				}
			}
		}
	}
}

// givenUp reports whether someone on the way chose another version than that with the edit. In a steered thread that
// may be someone whose step was superseded, or the owner who replaced the file.
func (h *history) givenUp(part, edit string, before []*work) bool {
	if h.w.steered() {
		before = h.works
	}
	return slices.ContainsFunc(before, func(k *work) bool { return slices.Contains(k.gaveUp, edit) }) ||
		slices.ContainsFunc(h.steps, func(s step) bool { return s.Kind == patterns.KindReplace && s.Writes[part] != "" })
}

func (h *history) has(id string) bool {
	_, known := h.counts[id]
	return known
}

// chain returns a step and those through which the document came to its task, the nearest first.
func (h *history) chain(id string) []string {
	chain := []string{id}
	for i := 0; i < len(chain); i++ {
		s := h.steps[slices.IndexFunc(h.steps, func(s step) bool { return s.id == chain[i] })]
		causes := s.causes()
		if s.rewinds() || s.Kind == patterns.KindRecover {
			causes = []string{s.About}
		} else if len(s.Used) > 0 { // a rewind begins its round, and carries other branches' arrivals
			causes = where(causes, func(id string) bool { return !h.step(id).rewinds() })
		}
		chain = append(
			chain,
			where(union(causes), func(cause string) bool { return !slices.Contains(chain, cause) })...)
	}
	return chain
}

// worksBefore returns what people did on the document's way to a step's task.
func (h *history) worksBefore(id string) []*work {
	chain := h.chain(id)
	var works []*work
	for _, deed := range h.deeds {
		if deed.work != nil && slices.Contains(chain[1:], deed.step) {
			works = append(works, deed.work)
		}
	}
	return works
}

// checkKept makes sure that the edits of a task that was withdrawn lie where a notice says.
func (h *history) checkKept() {
	for _, k := range h.works {
		if k.on.lost || slices.ContainsFunc(h.deeds, func(d *deed) bool { return d.work == k }) {
			continue
		}
		kept := k.on.keptText()
		for _, part := range slices.Sorted(maps.Keys(k.added)) {
			if !k.saved && !isFile(part) {
				continue // the engine was never given it
			}
			if h.w.seen["kept edit"]++; !strings.Contains(kept, k.added[part]) {
				h.w.breaks(EditsKept, "%q in %s of %s is in no step, and no notice of %s leads to it", k.added[part],
					part, k.task.ID, k.on.name)
			}
		}
	}
}

// keptText returns all that is in the folders which the device's notices name.
func (d *device) keptText() string {
	notices, err := d.engine.Notices()
	d.w.must(err, "listing the notices of "+d.name)
	var text strings.Builder
	for _, notice := range notices {
		if at := strings.Index(notice.Text, d.dir); at >= 0 {
			_ = filepath.WalkDir(notice.Text[at:], func(name string, _ fs.DirEntry, _ error) error {
				data, _ := os.ReadFile(name) // what cannot be read has not been kept
				text.WriteString(string(data) + unzipped(name))
				return nil
			})
		}
	}
	return text.String()
}

// checkViews makes sure that nobody stores a part that none of their activities reads. The owner may.
func (h *history) checkViews() {
	for _, d := range h.w.devices() {
		if d.address == h.owner || d.address == h.starter {
			continue
		}
		for _, part := range parts() {
			if slices.ContainsFunc(h.activities, func(a *activity) bool {
				return (a.open || a.asks || slices.Contains(h.cast[a.by], d.address)) && slices.Contains(a.read, part)
			}) {
				continue
			}
			if slices.ContainsFunc(h.steps,
				func(s step) bool { return s.Writes[part] != "" && d.has(h.thread, s.Writes[part]) }) {
				h.w.breaks(Private, "%s stores %s of %s", d.name, part, h.short)
			}
		}
	}
}
