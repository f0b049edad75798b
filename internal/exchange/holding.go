package exchange

import (
	"slices"
	"time"

	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Holding says how long mail for which nobody waits is held, so that more for the same person can join it. The zero
// Holding holds nothing.
type Holding struct{ usual, progress, receipt time.Duration }

// busyAt is how many mails in a day make an account busy. Until then few would find company, however long they waited.
const busyAt = 10

// Rationed returns the holding of an account whose provider rations mail, and which has sent so many in the last day.
func Rationed(sent int) Holding {
	const usual = 2 * time.Minute
	if sent < busyAt {
		return Holding{usual, usual, usual}
	}
	// A receipt has to be there well before its sender's first resend.
	return Holding{usual, 15 * time.Minute, resendAfter(0) - 30*time.Minute}
}

func (h Holding) of(urgency store.Urgency) time.Duration {
	switch urgency {
	case store.Urgent:
		return 0
	case store.OfProgress:
		return h.progress
	case store.OfRecord:
		return h.receipt
	}
	return h.usual
}

// due returns when the mail has to go, or the zero time for at once.
func (h Holding) due(w waiting, now time.Time) time.Time {
	var times []time.Time
	hold := func(since time.Time, urgency store.Urgency) {
		if since.After(now) || h.of(urgency) == 0 { // a clock that was set back holds nothing
			times = append(times, time.Time{})
		} else {
			times = append(times, since.Add(h.of(urgency)))
		}
	}
	for _, link := range w.links {
		hold(link.Since, link.Urgency)
	}
	for _, note := range w.notes {
		if note.Kind == store.NoteGot {
			hold(note.Since, store.OfRecord)
		} else {
			hold(note.Since, store.Urgent)
		}
	}
	return slices.MinFunc(times, time.Time.Compare)
}

// urgencyFor says how soon a peer needs the news of a thread.
func urgencyFor(t *patterns.Thread, peer string) store.Urgency {
	running, supervises := t.State() == patterns.Running, slices.Contains(t.Supervisors(), peer)
	switch {
	case t.State() == patterns.Finished && !supervises && isRoutine(t):
		return store.OfRecord
	case !running, slices.ContainsFunc(t.Tasks(), func(task patterns.Task) bool { return task.Holder == peer || task.Witness == peer }):
		return store.Urgent
	case supervises && isRoutine(t):
		return store.OfProgress
	}
	return store.Usual
}

// isRoutine reports whether a thread has only gone from hand to hand. No rule, merger, pool or signal then hangs on
// anyone's knowing of it, and no task is withdrawn by its end.
func isRoutine(t *patterns.Thread) bool {
	unusual := func(event patterns.Event) bool {
		return event.Kind != patterns.KindStart && event.Kind != patterns.KindComplete || event.Void ||
			len(event.Signals) > 0 || len(event.Opens) > 1 || len(event.Opens) == 1 && len(event.Opens[0].Holders) > 1
	}
	blocked := func(task patterns.Task) bool { return task.Blocked != "" }
	return !t.HasChores() && !slices.ContainsFunc(t.History(), unusual) && !slices.ContainsFunc(t.Tasks(), blocked)
}
