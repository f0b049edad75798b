package desk

import (
	"context"

	"example.org/lwe/internal/faces"
)

// CheckFace has the holder pass the face check of a task that is ready, if it has one to come.
func (d *Desk) CheckFace(ctx context.Context, id string, eye faces.Eye) error {
	if err := d.Open(id); err != nil {
		return err
	}
	var loaded *Job
	// The camera may take a while, so the task's lock is not kept for it.
	if err := d.withJob(ctx, id, func(job *Job) error {
		loaded = job
		return job.workable()
	}); err != nil || loaded.Started {
		return err
	}
	return faces.CheckTask(ctx, d.home, eye, loaded.Line.Thread, loaded.Task, loaded.Sheet.Needs())
}
