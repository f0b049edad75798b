package clerk

import (
	"fmt"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	// grace is how long the person's other device has for a chore before they are told, and nag how often after that.
	grace = 24 * time.Hour
	nag   = 7 * grace
)

// watch tells the person of a chore that the device which runs what is automatic leaves undone. That device may be
// lost, and a chore is on no to-do list, so nothing else would show it. It returns when to look again.
func watch(tx *home.Tx, t *patterns.Thread, informed bool) time.Time {
	if tx.AutomaticHere() {
		return time.Time{}
	}
	which, when := "stalled "+t.ID(), "stalled "+t.ID()+" until"
	step, found, wake := next(tx, t, true, true)
	chore := ""
	if found {
		chore = fmt.Sprint(step.Kind, " ", step.Task, " ", step.Rule)
	}
	until := tx.Time(when)
	switch {
	case tx.Setting(which) != chore || found && until.Sub(tx.Now) > nag:
		until = tx.Now.Add(grace)
		tx.SetLocal(which, chore)
		tx.SetTime(when, until)
	case found && informed && !until.After(tx.Now):
		until = tx.Now.Add(nag)
		tx.SetTime(when, until)
		tx.Notify(store.Notice{
			Once: which + tx.Now.Format(time.DateOnly), Thread: t.ID(), Problem: true,
			Text: "A thread has waited for over a day for another of your devices, which does what is automatic. " +
				"Start LWE there or, to have this one do it: lwe agent --automatic",
		})
	}
	if found {
		return until
	}
	return wake
}
