package desk

import (
	"context"
	"strings"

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

// claimForRules claims a task that is completed straight from its pool, if it has rules that only a holder runs.
func claimForRules(tx *home.Tx, job *Job) error {
	t := tx.Thread(job.Line.Thread)
	if task, err := t.Task(job.Line.ID); err != nil || !task.Pool || !t.HasChores() {
		return err
	}
	claim, err := t.Draft(patterns.Step{Kind: patterns.KindClaim, Task: job.Line.ID, By: job.Line.Holder})
	if err != nil {
		return err
	}
	claim.At = tx.Now
	claimed := t.Trying(strings.Repeat("0", len(t.ID())), claim)
	if _, owed := claimed.Outstanding(job.Line.ID, job.Line.Holder, tx.Values(t.ID())); owed {
		_, err = tx.Record(claim, nil)
	}
	return err
}

func move(tx *home.Tx, kind patterns.Kind, job *Job) error {
	step, err := tx.Thread(job.Line.Thread).Draft(patterns.Step{Kind: kind, Task: job.Line.ID, By: job.Line.Holder})
	if err == nil {
		_, err = tx.Record(step, nil)
	}
	return err
}
