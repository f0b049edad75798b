package desk

import (
	"context"
	"fmt"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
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

// seenAsItIs keeps a person from deciding on files that the owner has replaced since they looked at them.
func (d *Desk) seenAsItIs(job *Job) error {
	return d.home.View(func(tx *home.Tx) error {
		if job.Started || job.Line.Automatic || tx.Setting(index.Revised+job.Line.ID) == "" {
			return nil
		}
		return fmt.Errorf("the owner has changed the files or fields of %q since you started it; look at them first: lwe start %s",
			job.Line.Title, home.Short(job.Line.ID))
	})
}
