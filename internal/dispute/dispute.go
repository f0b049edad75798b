// Package dispute signs the steps by which a client objects to what it has seen.
package dispute

import (
	"example.org/lwe/internal/home"
	"example.org/lwe/patterns"
)

// Raise disputes the steps that break a guard or a field rule, and reports a started task that a lost completion
// has withdrawn. Either causes mail to the owner, so a stranger's thread has to wait.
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
	for _, task := range tx.TasksOf(t.ID()) {
		if _, started := tx.Work(task.ID); started && t.Lost(task.ID) != "" && !t.Completed(task.ID, tx.Addresses()) {
			raise(patterns.FailureConflict, t.Lost(task.ID),
				"an earlier task was completed twice, and "+me+" had started on \""+task.Title+"\", which is withdrawn")
		}
	}
}
