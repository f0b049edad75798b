package lwe

import (
	"cmp"
	"fmt"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/cover"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/steer"
	"example.org/lwe/patterns"
)

// Cover is who stands in for the person while they are away.
type Cover struct {
	By string `json:"by"`
	// From and Until are the first and the last day, as 2026-03-02. They are given as a person may type them.
	From  string `json:"from"`
	Until string `json:"until"`
}

// Cover returns the person's present or coming cover, or the zero Cover.
func (e *Engine) Cover() (Cover, error) {
	return read(e, func(tx *home.Tx) (Cover, error) {
		away := cover.Of(tx, tx.Addresses()[0])
		if away == nil {
			return Cover{}, nil
		}
		return Cover{away.Cover, away.From.Format(time.DateOnly), away.Until.Add(-time.Second).Format(time.DateOnly)}, nil
	})
}

// SetCover has the person's tasks go to someone else between two days, by default from today. The zero Cover ends that.
func (e *Engine) SetCover(c Cover) error {
	return e.home.Update(func(tx *home.Tx) error {
		if c == (Cover{}) {
			return cover.Set(tx, nil)
		}
		by, err := patterns.Address(c.By)
		if err != nil {
			return err
		}
		var days [2]time.Time
		for i, typed := range []string{cmp.Or(c.From, tx.Now.Format(time.DateOnly)), c.Until} {
			day, err := patterns.Day(typed)
			if err == nil {
				days[i], err = time.ParseInLocation(time.DateOnly, day, tx.Now.Location())
			}
			if err != nil {
				return fmt.Errorf("the %s day: %w", []string{"first", "last"}[i], err)
			}
		}
		return cover.Set(tx, &docpkg.Away{Cover: by, From: days[0], Until: days[1].AddDate(0, 0, 1)})
	})
}

// Succession hands everything that one person has to another.
type Succession struct {
	// From is who leaves; by default the person themselves. An owner may name anyone, and a deputy the owner.
	From, To string
	Reason   string
	// Thread limits it to one thread. Finished includes those that have ended, for their files.
	Thread   string
	Finished bool
	// Preview changes nothing.
	Preview bool
}

// HandOver gives someone's tasks, roles and threads to their successor, who gets the earlier files. A thread in which
// the successor may not take their place is left as it is; it is an error if all are.
func (e *Engine) HandOver(s Succession) ([]Effect, error) {
	effects, err := home.Change(e.home, func(tx *home.Tx) (effects []Effect, err error) {
		only, leavers := "", tx.Addresses()
		if _, err = patterns.Address(s.To); err == nil && s.From != "" {
			leavers = []string{""}
			leavers[0], err = patterns.Address(s.From)
		}
		if err == nil && s.Thread != "" {
			only, err = tx.FindThread(s.Thread)
		}
		if err != nil {
			return nil, err
		}
		for _, summary := range tx.Summaries() {
			if only != "" && summary.Thread != only || only == "" && !s.Finished && !unfinished(summary.State) {
				continue
			}
			t := tx.Thread(summary.Thread)
			for _, leaver := range leavers {
				if changes := t.Holdings(leaver); changes != nil {
					effects = append(effects, succeed(tx, t, s, leaver, Effect{Thread: home.Short(t.ID()), Title: summary.Title, Changes: changes}))
				}
			}
		}
		if effects == nil {
			return nil, fmt.Errorf("this home knows no thread with anything of %s to hand over", cmp.Or(s.From, "yours"))
		}
		return effects, noneDone(effects)
	})
	if err == nil {
		_ = e.client.Desk.Tidy() // the steps are safe, and the next sync tidies again
	}
	return effects, err
}

func succeed(tx *home.Tx, t *patterns.Thread, s Succession, leaver string, effect Effect) Effect {
	step := patterns.Step{Kind: patterns.KindSucceed, By: steer.Author(tx, t), From: leaver, Holder: s.To, Reason: s.Reason}
	if tx.Mine(leaver) {
		step.By = leaver
	}
	step, err := t.Draft(step)
	if err != nil {
		effect.Refused = err.Error()
	} else if !s.Preview {
		_, err = tx.Record(step, nil)
		tx.Fail(err)
	}
	return effect
}
