package lwe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
)

// Todo returns the person's tasks.
func (e *Engine) Todo(order Order) ([]Task, error) {
	byArrival := func(a, b Task) int { return a.Arrived.Compare(b.Arrived) }
	compare := map[Order]func(a, b Task) int{
		ByUrgency: compareUrgency, "": compareUrgency, ByArrival: byArrival,
		ByThread: func(a, b Task) int { return cmp.Compare(a.Thread, b.Thread) },
	}[order]
	if compare == nil {
		return nil, fmt.Errorf("%q is no order; choose from: urgency, arrival, thread", order)
	}
	if err := errors.Join(index.Wake(e.home), e.client.Desk.Sense()); err != nil {
		return nil, err
	}
	tasks, err := read(e, func(tx *home.Tx) ([]Task, error) { return each(tx.Todo(), describeTask), nil })
	slices.SortFunc(tasks, func(a, b Task) int {
		return cmp.Or(compare(a, b), byArrival(a, b), len(a.Item)-len(b.Item), cmp.Compare(a.Item, b.Item), cmp.Compare(a.ID, b.ID))
	})
	return tasks, err
}

func compareUrgency(a, b Task) int {
	if a.Due.IsZero() || b.Due.IsZero() {
		return b.Due.Compare(a.Due) // no deadline comes last
	}
	return a.Due.Compare(b.Due)
}

func describeTask(t store.Task) Task {
	return Task{
		ID: home.Short(t.ID), Thread: home.Short(t.Thread), Activity: t.Activity, State: TaskState(t.State), Have: t.Have,
		Need: t.Need, Title: t.Title, Item: t.Item, ThreadTitle: t.ThreadTitle, From: t.From, Arrived: t.Arrived, Due: t.Due,
		Note: t.Note, Pool: t.Pool, Claimed: t.Claimed, Intermediary: t.Intermediary, Job: t.Job, Paused: t.Paused,
	}
}

// Start joins what several branches changed, runs the task's service and unpacks its folder.
// A task that has started is left as it is.
func (e *Engine) Start(ctx context.Context, task string) (TaskPage, error) {
	if err := e.client.Desk.Start(ctx, task); err != nil {
		return TaskPage{}, err
	}
	return e.Task(task)
}

// Save keeps a started task's input as its draft, also where it is not valid yet, and returns the form with it applied.
func (e *Engine) Save(task string, in Input) (Form, error) {
	sheet, problems, err := e.client.Desk.Save(task, store.Draft(in))
	if err != nil {
		return Form{}, err
	}
	return Form{Entries: sheet.Entries(), Problems: problems}, nil
}

// AddFile copies a file into a started task's folder, in place of any that has its name.
func (e *Engine) AddFile(task, source string) error { return e.client.Desk.AddFile(task, source) }

// RemoveFile takes a file out of a started task's folder.
func (e *Engine) RemoveFile(task, name string) error { return e.client.Desk.RemoveFile(task, name) }

// Restore puts a file back as it was when the task started, or takes away one that was added.
// What it displaces is kept, at the path that it returns.
func (e *Engine) Restore(task, name string) (kept string, err error) {
	return e.client.Desk.Restore(task, name)
}

// Keep settles a clash in a file with the version of the given person. Where the file has [File.Clashes], it takes
// theirs in each of those, and keeps what the others changed elsewhere.
func (e *Engine) Keep(task, name, by string) error { return e.client.Desk.Keep(task, name, by) }

// Preview says who would get what if the task were completed now, even while fields are not filled in.
// It runs no service.
func (e *Engine) Preview(task string, in Input) (handover Handover, err error) {
	err = e.client.Desk.Preview(task, store.Draft(in), handover.describe)
	if err == nil {
		err = e.addServiceLetters(task, &handover)
	}
	return handover, err
}

// Done completes a task with its draft, the input on top of that, and what is in its folder. It starts the task if
// need be. The step and its mail are stored together; [Engine.Sync] or [Engine.Run] sends.
func (e *Engine) Done(ctx context.Context, task string, in Input) (handover Handover, err error) {
	if err = e.client.Desk.Done(ctx, task, store.Draft(in), handover.describe); err != nil {
		return Handover{}, err
	}
	return handover, nil
}
