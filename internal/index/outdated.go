package index

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// endOutdatedWork ends the work on a merger that can no longer use the arrivals with which it started, as when one of
// them has lost to a second completion. Completing it would pass over what the new arrivals bring. The work is left
// as that of a task which has ended, so that its edits are kept, and the merger can start afresh.
func endOutdatedWork(tx *home.Tx, t *patterns.Thread, task patterns.Task) {
	if !task.Merger {
		return
	}
	work, started := tx.Work(task.ID)
	if !started {
		return
	}
	sheet, err := Sheet(tx, t, task.ID)
	sorted := func(arrivals []string) []string { return slices.Sorted(slices.Values(arrivals)) }
	if tx.Fail(err); err != nil || slices.Equal(sorted(sheet.Used()), sorted(work.Used)) {
		return
	}
	tx.RemoveWork(task.ID)
	suffix := " with " + strings.Join(work.Used, " ")
	work.Task, work.Short = work.Task+suffix, work.Short+suffix
	tx.SaveWork(work)
	tx.Notify(store.Notice{Once: "outdated " + work.Task, Thread: t.ID(), Text: fmt.Sprintf(
		"The components of %q have changed since you started it. Start it again to see them.", task.Title)})
}
