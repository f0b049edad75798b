package desk

import (
	"context"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

// Leave takes a step by which the person gives up a task without completing it. Its folder is withdrawn, and any
// edits are kept.
func (d *Desk) Leave(ctx context.Context, id string, take func(*home.Tx, store.Task) error) error {
	err := d.withJob(ctx, id, func(job *Job) error {
		if job.Work.Job != "" { // it is at a contractor's
			return job.workable()
		}
		return d.home.Update(func(tx *home.Tx) error { return take(tx, job.Line) })
	})
	if err == nil {
		_ = d.Tidy() // the step is safe, and the next sync tidies again
	}
	return err
}
