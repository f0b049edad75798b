package desk

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/dispute"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/sandbox"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// maxRuns is how many automatic tasks of one thread run in a row, before it is taken for a loop without an end.
const maxRuns = 500

// RunAutomatic completes the automatic tasks until none is left, and returns how many it did. A task that fails is
// left to the person, with a notice.
func (d *Desk) RunAutomatic(ctx context.Context) (ran int, err error) {
	runs := map[string]int{}
	for {
		tasks, err := home.Read(d.home, func(tx *home.Tx) ([]store.Task, error) { return tx.AutomaticTasks(), nil })
		if err != nil || len(tasks) == 0 {
			return ran, err
		}
		for _, task := range tasks {
			failure := fmt.Errorf("%d automatic activities of this thread have run in a row, which looks like a loop without an end", maxRuns)
			if runs[task.Thread]++; runs[task.Thread] <= maxRuns {
				failure = d.withJob(ctx, task.Short, func(job *Job) error {
					if !job.Line.Automatic { // the person got there first
						return nil
					}
					ran++
					if job.outbound() {
						return d.sendOut(ctx, job)
					} else if job.Work.Returned { // after a kill, the result may have no folder yet
						if err := d.ensureFolder(job); err != nil {
							return err
						}
					}
					return d.complete(ctx, job, store.Draft{}, nil)
				})
			}
			if ctx.Err() != nil {
				return ran, ctx.Err()
			}
			if failure != nil {
				ran = max(ran-1, 0)
				if err := d.fail(task, failure); err != nil {
					return ran, errors.Join(failure, err)
				}
			}
		}
	}
}

func (d *Desk) fail(task store.Task, failure error) error {
	return d.home.Update(func(tx *home.Tx) error {
		if len(tx.TasksByShort(task.Short)) == 0 {
			return nil // completed or withdrawn meanwhile
		}
		what := "it could not be completed by itself"
		if errors.As(failure, new(*sandbox.Error)) {
			what = "its service failed"
			// The script's own words may hold values that others must not read.
			dispute.About(tx, tx.Thread(task.Thread), task.ID, patterns.FailureService, fmt.Sprintf("the service of %q failed at %s", task.Title, task.Holder))
		}
		fault := fmt.Sprintf("%s: %.2000v", what, failure)
		tx.SetFault(task, fault)
		tx.Touch(task.Thread)
		tx.Notify(store.Notice{Once: "fault " + task.ID, Thread: task.Thread, Problem: true, Text: fmt.Sprintf(
			"%q is still open, because %s.\nTo try again: lwe done %s", task.Title, strings.TrimSuffix(fault, "."), home.Short(task.ID))})
		return nil
	})
}

// Tidy withdraws the folders of tasks that are no longer open. Edits that no step records are kept, with a notice.
func (d *Desk) Tidy() error {
	ended, err := home.Read(d.home, func(tx *home.Tx) ([]store.Work, error) { return tx.EndedWork(), nil })
	for _, work := range ended {
		err = errors.Join(err, d.withdraw(work))
	}
	return err
}

func (d *Desk) withdraw(work store.Work) error {
	now, cancel := context.WithCancel(context.Background())
	cancel()
	unlock, err := d.home.Lock(now, lockFor(work.Short))
	if errors.Is(err, context.Canceled) {
		return nil // in use; the next sync tidies it
	} else if err != nil {
		return err
	}
	defer unlock()
	work, err = home.Read(d.home, func(tx *home.Tx) (store.Work, error) {
		// It may have been dealt with, or claimed again, before the lock was free.
		ended := slices.DeleteFunc(tx.EndedWork(), func(other store.Work) bool { return other.Task != work.Task })
		return append(ended, store.Work{})[0], nil
	})
	if err != nil || work.Folder == "" {
		return err
	}
	kept, failure := d.Space.Withdraw(asEdits(work), describeDraft(asEdits(work).Draft))
	return d.home.Update(func(tx *home.Tx) error {
		if kept != "" {
			once := "kept " + work.Task
			if failure == nil { // this withdrawal is over, and a pool's task can be released again
				once += fmt.Sprint(" ", tx.Now.UnixNano())
			}
			tx.Notify(store.Notice{Once: once, Thread: work.Thread, Problem: true, Text: fmt.Sprintf(
				"A task has ended without some of your edits. They were not sent, and are kept in %s", kept)})
		}
		if failure == nil {
			tx.RemoveWork(work.Task)
		} else {
			tx.Notify(store.Notice{Once: "folder " + work.Task, Thread: work.Thread, Text: fmt.Sprintf(
				"The folder of a finished task could not be removed yet: %v. Close any program that has its files open.", failure)})
		}
		return nil
	})
}

func describeDraft(draft store.Draft) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(draft.Fields)) {
		fmt.Fprintf(&text, "%s: %s\n", name, draft.Fields[name])
	}
	if draft.Comment != "" {
		fmt.Fprintf(&text, "\n%s\n", draft.Comment)
	}
	return text.String()
}

// Purge removes the parts of the threads whose time to retain them has run out. Their histories stay verifiable.
func (d *Desk) Purge() error {
	purged := false
	err := d.home.Update(func(tx *home.Tx) error {
		for _, thread := range tx.ThreadsToPurge(tx.Now) {
			tx.Purge(thread.ID)
			tx.Touch(thread.ID)
			purged = true
		}
		// Once a day is enough to look for what a crash has left.
		if last := tx.Time("swept"); tx.Now.Sub(last).Abs().Hours() >= 24 {
			tx.SetTime("swept", tx.Now)
			purged = purged || !last.IsZero()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return d.home.Sweep(purged)
}
