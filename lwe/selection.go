package lwe

import (
	"context"
	"errors"
	"slices"

	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/home"
)

// Result is what became of one task or thread of a selection.
type Result struct {
	// ID is as it was given, and Title is the thread's.
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// To holds those who get a task or a reminder.
	To []string `json:"to,omitempty"`
	// Error says why it was left as it is.
	Error string `json:"error,omitempty"`
}

// Glance is [Engine.Task] for the tasks of a selection, less those that are gone. It opens no document, and does not
// look into folders.
func (e *Engine) Glance(tasks []string) ([]TaskPage, error) {
	return read(e, func(tx *home.Tx) (pages []TaskPage, _ error) {
		for _, task := range tasks {
			if job, err := desk.Load(tx, task); err == nil {
				pages = append(pages, describeJob(tx, job))
			}
		}
		return pages, nil
	})
}

// DoneAll is [Engine.Done] for each of the tasks. One that cannot be completed is left as it is, and so are all that
// remain when ctx ends. Progress may be nil.
func (e *Engine) DoneAll(ctx context.Context, tasks []string, outcome, comment string, progress func(done, total int)) []Result {
	return e.inTurn(ctx, tasks, progress, func(task string) (to []string, _ error) {
		handover, err := e.Done(ctx, task, Input{Outcome: outcome, Comment: comment})
		for _, recipient := range handover.Recipients {
			if len(recipient.Tasks) > 0 {
				to = append(to, recipient.Address)
			}
		}
		return to, err
	})
}

// NudgeAll is [Engine.Nudge] for each of the threads, in the manner of [Engine.DoneAll].
func (e *Engine) NudgeAll(ctx context.Context, threads []string, message string, progress func(done, total int)) []Result {
	return e.inTurn(ctx, threads, progress, func(thread string) ([]string, error) { return e.Nudge(thread, "", message) })
}

var errStopped = errors.New("the work was stopped before its turn")

func (e *Engine) inTurn(ctx context.Context, ids []string, progress func(done, total int), do func(id string) ([]string, error)) []Result {
	results, seen := []Result{}, map[string]bool{}
	for i, id := range ids {
		if seen[home.NormalID(id)] {
			continue
		}
		seen[home.NormalID(id)] = true
		result, err := Result{ID: id, Title: e.titleOf(id)}, errStopped
		if ctx.Err() == nil {
			result.To, err = do(id)
		}
		if result.To = slices.Compact(result.To); err != nil {
			result.To, result.Error = nil, err.Error()
		}
		if results = append(results, result); progress != nil {
			progress(i+1, len(ids))
		}
	}
	return results
}

// titleOf returns the title of a thread, or of a task's thread. What is unknown has none.
func (e *Engine) titleOf(id string) string {
	title, _ := home.Read(e.home, func(tx *home.Tx) (string, error) {
		thread, err := tx.FindThread(id)
		if err != nil || tx.Thread(thread).Path() == nil {
			return "", err
		}
		return tx.Thread(thread).Overview(tx.Values(thread), tx.Addresses()...).Title(), nil
	})
	return title
}
