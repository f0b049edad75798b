package desk

import (
	"context"

	"example.org/lwe/internal/home"
	"example.org/lwe/patterns"
)

// Move claims a task from its pool, or releases it. Releasing withdraws its folder, and keeps any edits.
func (d *Desk) Move(ctx context.Context, kind patterns.Kind, id string) error {
	err := d.withJob(ctx, id, func(job *Job) error {
		return d.home.Update(func(tx *home.Tx) error { return move(tx, kind, job) })
	})
	if err != nil {
		return err
	}
	return d.Tidy()
}

func move(tx *home.Tx, kind patterns.Kind, job *Job) error {
	step, err := tx.Thread(job.Line.Thread).Move(kind, job.Line.ID, job.Line.Holder)
	if err == nil {
		_, err = tx.Record(step, nil)
	}
	return err
}
