package lwe

import (
	"context"

	"example.org/lwe/internal/clerk"
	"example.org/lwe/internal/home"
	"example.org/lwe/patterns"
)

// Signal raises a signal in a thread. The input's Roles name the people that the signal asks for, and its Comment,
// which every participant sees, may say how the news came.
func (e *Engine) Signal(thread, name string, in Input) error {
	return e.home.Update(func(tx *home.Tx) error {
		id, err := tx.FindThread(thread)
		if err != nil {
			return err
		}
		t := tx.Thread(id)
		step, err := t.Signal(tx.AddressIn(t), name, in.Roles, in.Comment)
		for _, me := range tx.Addresses() {
			if other, refused := t.Signal(me, name, in.Roles, in.Comment); err != nil && refused == nil {
				step, err = other, nil
			}
		}
		if err == nil {
			_, err = clerk.Record(tx, step, nil)
		}
		return err
	})
}

// Claim takes a task out of its pool, so that it leaves the others' lists. Starting it does the same.
func (e *Engine) Claim(ctx context.Context, task string) error {
	return e.client.Desk.Move(ctx, patterns.KindClaim, task)
}

// Release puts a claimed task back into its pool. Its folder is withdrawn, and any edits are kept with a notice.
func (e *Engine) Release(ctx context.Context, task string) error {
	return e.client.Desk.Move(ctx, patterns.KindRelease, task)
}

func signalsOf(tx *home.Tx, t *patterns.Thread) []Signal {
	signals, listed := []Signal{}, map[string]bool{}
	for _, me := range tx.Addresses() {
		for _, signal := range t.Signals(me) {
			if !listed[signal.Name] {
				listed[signal.Name] = true
				signals = append(signals, Signal{
					Name: signal.Name, Roles: signal.Roles, Awaited: signal.Awaited, Warning: t.SignalWarning(signal.Name),
				})
			}
		}
	}
	return signals
}
