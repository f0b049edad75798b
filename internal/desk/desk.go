// Package desk is where a person, or an automatic activity, works on tasks: starting a thread, merging and running
// services, and completing a task with what is in its folder.
package desk

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.org/lwe/internal/device"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/powers"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// Desk works on one home's tasks. It is safe for concurrent use.
type Desk struct {
	home  *home.Home
	Space workspace.Space
	// World must be set before any task with services is worked on.
	World device.World
}

// New returns the desk of a home.
func New(h *home.Home) *Desk { return &Desk{home: h, Space: workspace.Space{Home: h.Dir}} }

// Job is one of the person's tasks, with everything that is known of it.
type Job struct {
	Line store.Task
	Task patterns.Task
	// Sheet has what the merger and the service made of the fields, and not yet the person's input.
	Sheet   *patterns.Sheet
	Work    store.Work
	Started bool
	// laying says that a folder will be laid for the person, in which the openings can then be opened.
	laying   bool
	openings []powers.Opening
}

// Load returns the task that an id stands for.
func Load(tx *home.Tx, id string) (*Job, error) {
	line, err := tx.FindTask(id)
	if err != nil {
		return nil, err
	}
	job := &Job{Line: line}
	job.Work, job.Started = tx.Work(line.ID)
	for _, content := range job.Work.Contents() {
		*content = tx.Load(*content)
	}
	return job, job.refresh(tx)
}

// refresh gives the job a new sheet, from the thread as it now stands.
func (j *Job) refresh(tx *home.Tx) (err error) {
	t := tx.Thread(j.Line.Thread)
	if j.Task, err = t.Task(j.Line.ID); err != nil {
		return err
	}
	j.Task.Holder = j.Line.Holder // one of a pool
	if j.Sheet, err = t.Sheet(j.Line.ID, j.Work.Used, tx.Values(t.ID())); err != nil {
		return err
	}
	j.Sheet.Number(j.Work.Serials)
	for _, name := range slices.Sorted(maps.Keys(j.Work.Fields)) {
		if err := j.Sheet.Set(name, j.Work.Fields[name]); err != nil {
			return err
		}
	}
	return nil
}

// workable returns why nobody can work on the task yet, if so.
func (j *Job) workable() error {
	if j.Work.Job != "" {
		return fmt.Errorf("%q is blocked: %s\nTo do it yourself: lwe take-back %s", j.Line.Title, j.Line.Note, home.Short(j.Line.ID))
	}
	switch j.Line.State {
	case index.Waiting:
		return fmt.Errorf("%q has %d of its %d components and is %s; it can start when all are here, so run lwe sync later",
			j.Line.Title, j.Line.Have, j.Line.Need, j.Line.Note)
	case index.Blocked:
		return fmt.Errorf("%q is blocked: %s", j.Line.Title, j.Line.Note)
	}
	return nil
}

// Open records that the person has looked at a task, after which its thread may cause mail to others than its sender.
func (d *Desk) Open(id string) error {
	row, err := home.Read(d.home, func(tx *home.Tx) (store.Thread, error) {
		line, err := tx.FindTask(id)
		row, _ := tx.ThreadRow(line.Thread)
		return row, err
	})
	if err != nil || row.Opened {
		return err
	}
	return d.home.Update(func(tx *home.Tx) error {
		row, _ = tx.ThreadRow(row.ID)
		row.Opened = true
		tx.SaveThread(row)
		tx.Touch(row.ID)
		return nil
	})
}

// lockFor returns the name of the lock that keeps two processes from working on one task at once.
func lockFor(short string) string { return "task-" + short[:2] }

// withJob loads a task under its lock.
func (d *Desk) withJob(ctx context.Context, id string, work func(*Job) error) error {
	if err := index.Wake(d.home); err != nil {
		return err
	}
	line, err := home.Read(d.home, func(tx *home.Tx) (store.Task, error) { return tx.FindTask(id) })
	if err != nil {
		return err
	}
	if line.Negotiates {
		if err := d.Sense(); err != nil {
			return err
		}
	}
	unlock, err := d.home.Lock(ctx, lockFor(line.Short))
	if err != nil {
		return err
	}
	defer unlock()
	job, err := home.Read(d.home, func(tx *home.Tx) (*Job, error) { return Load(tx, line.Short) })
	if err != nil {
		return err
	}
	return work(job)
}

// Start merges, runs the task's service and unpacks its folder. A task that has started is left as it is.
func (d *Desk) Start(ctx context.Context, id string) error {
	if err := d.Open(id); err != nil {
		return err
	}
	return d.withJob(ctx, id, func(job *Job) error {
		if job.outbound() && job.workable() == nil {
			return d.sendOut(ctx, job)
		}
		return d.start(ctx, job)
	})
}

func (d *Desk) start(ctx context.Context, job *Job) error {
	if err := job.workable(); err != nil {
		return err
	}
	if !job.Started {
		job.laying = true
		if err := d.prepare(ctx, job); err != nil {
			return err
		}
		// The work is saved before its folder exists, so that no folder is ever one that LWE knows nothing of.
		if err := d.saveWork(job); err != nil {
			return err
		}
	}
	if err := d.ensureFolder(job); err != nil {
		return err
	}
	return d.openAsked(job)
}

func (d *Desk) saveWork(job *Job) error {
	return d.home.Update(func(tx *home.Tx) error { return keepWork(tx, job) })
}

func keepWork(tx *home.Tx, job *Job) error {
	if _, err := tx.Thread(job.Line.Thread).Task(job.Line.ID); err != nil {
		return err
	}
	tx.SaveWork(job.Work)
	if job.Started {
		return nil
	}
	if tx.Touch(job.Line.Thread); job.Line.Pool {
		return move(tx, patterns.KindClaim, job)
	}
	return nil
}

func (d *Desk) ensureFolder(job *Job) error {
	if d.Space.Exists(job.Work) {
		return nil
	}
	if err := d.Space.Lay(&job.Work, job.Sheet.MayWrite); err != nil || len(job.Work.Files) == 0 {
		return err
	}
	job.Started = true
	return d.saveWork(job)
}

// withFolder loads a task that has started under its lock.
func (d *Desk) withFolder(id string, work func(*Job) error) error {
	return d.withJob(context.Background(), id, func(job *Job) error {
		if !job.Started {
			return fmt.Errorf("%q has not started; start it first: lwe start %s", job.Line.Title, home.Short(job.Line.ID))
		}
		if job.Work.Job != "" {
			return job.workable()
		}
		if err := d.ensureFolder(job); err != nil {
			return err
		}
		return work(job)
	})
}

// Save keeps what the person has typed, and returns the sheet with it applied and what is wrong with each field.
func (d *Desk) Save(id string, draft store.Draft) (sheet *patterns.Sheet, problems map[string]string, err error) {
	err = d.withFolder(id, func(job *Job) error {
		job.Work.Draft = draft
		sheet, problems = job.Sheet, Try(job.Sheet, draft)
		return d.saveWork(job)
	})
	return sheet, problems, err
}
