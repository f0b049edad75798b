package index

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Revised and a task's id name the setting which says that its holder had started on something else than it now has.
const Revised = "revised "

// endOutdatedWork ends the work on a merger that can no longer use the arrivals with which it started, as when one of
// them has lost to a second completion. Completing it would pass over what the new arrivals bring. The work is left
// as that of a task which has ended, so that its edits are kept, and the merger can start afresh. The same goes
// for any task whose files the owner has replaced, or whose view an amendment has changed.
func endOutdatedWork(tx *home.Tx, t *patterns.Thread, task patterns.Task) {
	if !task.Merger && !t.Revised() {
		return
	}
	work, started := tx.Work(task.ID)
	if !started {
		return
	}
	sheet, err := Sheet(tx, t, task.ID)
	sorted := func(arrivals []string) []string { return slices.Sorted(slices.Values(arrivals)) }
	if tx.Fail(err); err != nil || work.Job != "" && !task.Merger {
		return
	}
	suffix, what := " with "+strings.Join(work.Used, " "), "The components of %q have changed"
	if slices.Equal(sorted(sheet.Used()), sorted(work.Used)) {
		if !t.Revised() || fits(tx, t, sheet, work) {
			return
		}
		tx.SetLocal(Revised+task.ID, "yes")
		suffix, what = " before "+t.Newest(), "The owner has changed the files or fields of %q"
	}
	remedy := "Start it again to see them."
	if !task.Ready {
		remedy = "It waits for them, and you can start it again once they have come."
	}
	tx.RemoveWork(task.ID)
	work.Task, work.Short = work.Task+suffix, work.Short+suffix
	tx.SaveWork(work)
	tx.Notify(store.Notice{Once: "outdated " + work.Task, Thread: t.ID(), Text: fmt.Sprintf(
		what+" since you started it. "+remedy, task.Title)})
}

// fits reports whether work that has started is still on the task's files, and may still set its fields.
func fits(tx *home.Tx, t *patterns.Thread, sheet *patterns.Sheet, work store.Work) bool {
	files := sheet.Files()
	for _, file := range files {
		i := slices.IndexFunc(work.Files, func(laid store.WorkFile) bool { return laid.Name == file.Name })
		if i < 0 || work.Files[i].Contended != (len(file.Versions) > 1) {
			return false
		}
		if part, _ := tx.Held(t.ID(), file.Versions[0]); !work.Files[i].Contended && part.Content.Sum != work.Files[i].Arrived {
			return false
		}
	}
	for name, value := range work.Fields {
		if sheet.Set(name, value) != nil {
			return false
		}
	}
	return !slices.ContainsFunc(work.Files, func(laid store.WorkFile) bool {
		return laid.Arrived != "" && !slices.ContainsFunc(files, func(file patterns.File) bool { return file.Name == laid.Name })
	})
}
