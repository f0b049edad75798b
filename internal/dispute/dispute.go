// Package dispute signs the steps by which a client objects to what it has seen.
package dispute

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/patterns"
)

// Raise disputes the steps that break a guard or a field rule, and reports a started task that a lost completion
// has withdrawn, and a holder whom mail does not reach. Each causes mail to the owner, so a stranger's thread has to wait.
func Raise(tx *home.Tx, t *patterns.Thread) {
	me := tx.AddressIn(t)
	if me == "" || t.Newer() || t.State() == patterns.Cancelled || !tx.Engaged(t) {
		return
	}
	raise := func(failure, about, reason string) {
		if !t.Raised(failure, about) {
			_, err := tx.Record(t.Raise(me, failure, about, reason), nil)
			tx.Fail(err)
		}
	}
	for _, step := range tx.Unaudited(t.ID()) {
		if !t.Valid(step) {
			continue // it may yet get its parents
		}
		tx.SetAudited(t.ID(), step)
		if broken := t.Audit(step, tx.Values(t.ID())).Broken; broken != "" {
			raise(patterns.FailureDispute, step, broken)
		}
	}
	for _, link := range tx.Links(t.ID()) {
		if link.Bounced {
			Undeliverable(tx, t, link.Peer)
		}
	}
	for _, task := range tx.TasksOf(t.ID()) {
		work, started := tx.Work(task.ID)
		if !started || t.Completed(task.ID, tx.Addresses()) {
			continue
		}
		if lost := cmp.Or(t.Lost(task.ID), lostArrival(t, work.Used)); lost != "" {
			raise(patterns.FailureConflict, lost,
				"an earlier task was completed twice, and "+me+" had started on \""+task.Title+"\", which is withdrawn")
		}
	}
}

// lostArrival returns a step that does not count and that made one of the arrivals, or "".
func lostArrival(t *patterns.Thread, arrivals []string) string {
	if len(arrivals) == 0 {
		return ""
	}
	for _, event := range t.History() {
		if event.Void && slices.ContainsFunc(arrivals, func(a string) bool { return strings.HasPrefix(a, event.ID) }) {
			return event.ID
		}
	}
	return ""
}

// Undeliverable raises that failure about the tasks of someone whom mail does not reach.
func Undeliverable(tx *home.Tx, t *patterns.Thread, holder string) {
	for _, task := range t.Tasks() {
		if task.Holder == holder && !task.Pool && !task.Choice && !tx.Mine(holder) {
			About(tx, t, task.ID, patterns.FailureUndeliverable, fmt.Sprintf("mail does not reach %s, who has %q", holder, task.Title))
		}
	}
}

// About raises a failure about a task that stays open, once for each of its holders.
func About(tx *home.Tx, t *patterns.Thread, task, failure, reason string) {
	if t.Raised(failure, task) {
		return
	}
	step, err := t.Draft(patterns.Step{Kind: patterns.KindRaise, By: tx.AddressIn(t), Task: task, Failure: failure, Reason: reason})
	if err == nil {
		_, err = tx.Record(step, nil)
		tx.Fail(err)
	}
}
