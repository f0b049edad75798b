package index

import (
	"strings"

	"example.org/lwe/internal/faces"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// hereLocked reports whether a protected task has a file that it needs in its locked form.
func hereLocked(tx *home.Tx, t *patterns.Thread, task patterns.Task, v patterns.Version) bool {
	return t.Protection(task.ID, task.Holder).Protected && faces.OnlyLocked(tx, t, v)
}

// noteProtection says what a protected task asks of its holder.
func noteProtection(tx *home.Tx, t *patterns.Thread, task patterns.Task, sheet *patterns.Sheet, line *store.Task) {
	switch standing := faces.StandingOf(tx, t, task); {
	case standing.Open || line.State == Blocked:
	case standing.Asked:
		line.Note = "protected: you have asked " + t.Owner() + " to waive the face check"
	case line.State == Waiting:
		if senders := faces.Awaited(tx, t, Lacking(tx, t, task, sheet)); len(senders) > 0 {
			line.Note = "waiting for protected files, for which their sender needs your facial data: lwe face share " + strings.Join(senders, " ")
		}
	case standing.AttemptsLeft == 0:
		line.Note = "protected: the face check has failed too often; ask the owner to waive it: lwe face ask " + home.Short(task.ID)
	default:
		line.Note = "protected: it opens after a face check with your own computer's camera"
	}
}
