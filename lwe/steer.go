package lwe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/steer"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

func (e *Engine) inThread(thread string, do func(*home.Tx, *patterns.Thread) error) error {
	err := e.home.Update(func(tx *home.Tx) error {
		id, err := tx.FindThread(thread)
		if err != nil {
			return err
		}
		return do(tx, tx.Thread(id))
	})
	if err == nil {
		_ = e.client.Desk.Tidy() // the step is safe, and the next sync tidies again
	}
	return err
}

func (e *Engine) take(thread string, step patterns.Step) error {
	return e.inThread(thread, func(tx *home.Tx, t *patterns.Thread) error { return steer.Take(tx, t, step) })
}

// Delegate passes one of the person's tasks to someone else, who need not accept. The role stays the person's. Edits
// in the task's folder do not go with it, and are kept with a notice.
func (e *Engine) Delegate(ctx context.Context, task, to, reason string) error {
	return e.client.Desk.Leave(ctx, task, func(tx *home.Tx, line store.Task) error {
		step := patterns.Step{Kind: patterns.KindDelegate, By: line.Holder, Task: line.ID, Holder: to, Reason: reason}
		return steer.Take(tx, tx.Thread(line.Thread), step)
	})
}

// SendBack returns a task's document to one of [TaskControls.Earlier], named by its step, activity or person; with ""
// to the last that someone else did. It needs a reason.
func (e *Engine) SendBack(ctx context.Context, task, to, reason string) error {
	return e.client.Desk.Leave(ctx, task, func(tx *home.Tx, line store.Task) error { return steer.SendBack(tx, line, to, reason) })
}

// Fail reports a failure. Given one of the person's tasks it closes that task; given a thread, even a finished one, it
// holds every task until the failure has been dealt with.
func (e *Engine) Fail(ctx context.Context, taskOrThread, failure, reason string) error {
	fail := func(tx *home.Tx) error { return steer.Fail(tx, taskOrThread, failure, reason) }
	if _, err := home.Read(e.home, func(tx *home.Tx) (store.Task, error) { return tx.FindTask(taskOrThread) }); err != nil {
		return e.home.Update(fail)
	}
	return e.client.Desk.Leave(ctx, taskOrThread, func(tx *home.Tx, _ store.Task) error { return fail(tx) })
}

// Recall asks for the person's last step back. Its task reopens once every holder's client has granted that.
func (e *Engine) Recall(thread, reason string) error {
	return e.inThread(thread, func(tx *home.Tx, t *patterns.Thread) error { return steer.Recall(tx, t, reason) })
}

// DropRecall gives up a recall that someone has not answered.
func (e *Engine) DropRecall(thread string) error { return e.inThread(thread, steer.DropRecall) }

// Nudge has the owner remind one holder by mail, or with "" all who could be working. It returns whom.
func (e *Engine) Nudge(thread, holder, message string) (nudged []string, err error) {
	err = e.inThread(thread, func(tx *home.Tx, t *patterns.Thread) (err error) {
		nudged, err = steer.Nudge(tx, t, holder, message)
		return err
	})
	return nudged, err
}

// Reassign has the owner give roles, with their open tasks, to other people. For a role of several, name them all.
func (e *Engine) Reassign(thread string, roles map[string][]string, reason string) error {
	return e.take(thread, patterns.Step{Kind: patterns.KindReassign, Roles: roles, Reason: reason})
}

// TakeOver has the owner give one person's open tasks to another. The roles stay as they are.
func (e *Engine) TakeOver(thread, from, to, reason string) error {
	return e.inThread(thread, func(tx *home.Tx, t *patterns.Thread) error { return steer.TakeOver(tx, t, from, to, reason) })
}

// Pause has the owner hold every task and timer until [Engine.Resume].
func (e *Engine) Pause(thread, reason string) error {
	return e.take(thread, patterns.Step{Kind: patterns.KindPause, Reason: reason})
}

// Resume is the owner's word that a paused or failed thread goes on. An activity that a failure closed opens again.
func (e *Engine) Resume(thread, reason string) error {
	return e.Recover(thread, Way(steer.Usual), reason)
}

// Recover is [Engine.Resume] with a choice of how to go on from the failures.
func (e *Engine) Recover(thread string, way Way, reason string) error {
	if !slices.Contains([]Way{"", Retry, Skip, Keep}, way) {
		return fmt.Errorf("%q is no way to resume a thread; choose from: retry, skip, keep", way)
	}
	return e.inThread(thread, func(tx *home.Tx, t *patterns.Thread) error { return steer.Resume(tx, t, steer.Way(way), reason) })
}

// Cancel is the owner's word that a thread ends, and that its open tasks are withdrawn.
func (e *Engine) Cancel(thread, reason string) error {
	return e.take(thread, patterns.Step{Kind: patterns.KindCancel, Reason: reason})
}

// Reopen has the owner open one of [Controls.Earlier] again, named by its step, activity or person, also in a finished
// thread. The tasks that followed from it are withdrawn.
func (e *Engine) Reopen(thread, activity, reason string) error {
	return e.inThread(thread, func(tx *home.Tx, t *patterns.Thread) error {
		if row, _ := tx.ThreadRow(t.ID()); row.Purged {
			return errors.New("the thread's fields and files have been purged, so nothing can be reopened; start a new thread")
		}
		redo, err := steer.Pick(t.Redos(""), activity)
		if err != nil {
			return err
		}
		return steer.Take(tx, t, patterns.Step{Kind: patterns.KindReopen, About: redo.Step, Reason: reason})
	})
}

// ReplaceFile has the owner put a file in the place of one of the document's, by default the one of the same name.
// Decisions that were based on the old one show as made on an earlier version.
func (e *Engine) ReplaceFile(thread, name, file, reason string) error {
	source, err := os.Open(file)
	if err != nil {
		return fmt.Errorf("cannot read the new file: %w", err)
	}
	defer source.Close()
	content, err := e.home.Prepare(source)
	if err != nil {
		return fmt.Errorf("cannot read the new file: %w", err)
	}
	if name = strings.TrimPrefix(filepath.ToSlash(name), patterns.FilePrefix); name == "" {
		name = filepath.Base(file)
	}
	owner, err := e.Status(thread)
	if err != nil {
		return err
	}
	part, err := home.NewPart(owner.Owner, patterns.FilePrefix+name, content)
	if err != nil {
		return err
	}
	return e.inThread(thread, func(tx *home.Tx, t *patterns.Thread) error {
		step := patterns.Step{Kind: patterns.KindReplace, Writes: map[string]string{part.Name: part.Hash}, Reason: reason}
		return steer.Take(tx, t, step, part)
	})
}
