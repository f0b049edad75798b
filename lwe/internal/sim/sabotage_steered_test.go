package sim

import (
	"slices"
	"strings"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

func TestAResumeThatOpensNothingIsFound(t *testing.T) {
	isFound(t, Steered, Reopens, "has not opened it again", func(d *device) {
		thread := d.w.threads[0]
		if s, seated := d.sit(thread, "fail a task"); seated && s.owns() && s.failTask(unforeseen) {
			s, _ = d.sit(thread, "resume")
			s.resumeBy("", func() bool { return d.engine.Recover(thread.short, lwe.Keep, "") == nil })
		}
	})
}

// lie falsifies the history of a steered thread, as a bug would.
type lie struct {
	name   string
	breaks Promise
	words  string
	tell   func(*history)
	check  func(*history)
}

func lies() []lie {
	oneAuthor := func(h *history) {
		for i := range h.steps {
			h.steps[i].By = h.starter
		}
	}
	hideConflicts := func(h *history) {
		h.failures, h.cancelled = nil, false
		for i := range h.steps {
			h.steps[i].Failure = ""
		}
	}
	return []lie{
		{"one person makes and checks", Apart, "has also acted as", oneAuthor, (*history).checkApart},
		{"one person casts every vote", Apart, "two votes", oneAuthor, (*history).checkBallots},
		{"a second completion counts", Once, "two completions", func(h *history) {
			h.steps = append(h.steps, h.completions()[0])
		}, (*history).checkConflicts},
		{"a conflict is hidden", Once, "was built on", func(h *history) {
			hideConflicts(h)
			h.counts[h.completions()[0].id] = false
		}, (*history).checkConflicts},
		{"superseded work stands", Once, "stands", func(h *history) {
			hideConflicts(h)
			for i := range h.status.Steps {
				h.status.Steps[i].Marks = nil
			}
		}, (*history).checkEffects},
		{"parts go to someone whom no step names", Private, "no step entitles", func(h *history) {
			h.steps = slices.DeleteFunc(h.steps, func(s step) bool { return s.Kind != patterns.KindComplete })
		}, (*history).checkEntitled},
	}
}

// A steered schedule is slow, so each is played once and then audited with every lie that has yet to be found.
func TestSabotageOfASteeredThreadIsFound(t *testing.T) {
	left := lies()
	for seed := uint64(1); seed <= 30 && len(left) > 0; seed++ {
		w := world(t, seed)
		w.featured = Steered
		if w.play(); w.violation == nil && !w.threads[0].gone() {
			left = slices.DeleteFunc(left, w.threads[0].findsOut)
		}
		w.close()
	}
	for _, l := range left {
		t.Errorf("no audit found that %s", l.name)
	}
}

func (t *thread) findsOut(l lie) bool {
	status, err := t.referee().engine.Status(t.short)
	record := *t
	h := record.history(status)
	if err != nil || len(h.completions()) == 0 {
		return false
	}
	l.tell(h)
	l.check(h)
	found := t.w.violation
	t.w.violation = nil
	return found != nil && found.Promise == l.breaks && strings.Contains(found.Detail, l.words)
}
