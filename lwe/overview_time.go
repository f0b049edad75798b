package lwe

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
)

// usualRuns is how many of an activity's latest runs tell its usual effort.
const usualRuns = 20

// TimeSpent says where the threads of a query have spent their time: at which activities, or with which people.
// The most comes first. It ignores the query's order and page.
func (e *Engine) TimeSpent(ctx context.Context, q Query, byPerson bool) ([]TimeSpent, error) {
	if err := index.CatchUp(ctx, e.home, q.Progress); err != nil {
		return nil, err
	}
	stays, err := choose(ctx, e, q, func(tx *home.Tx, c choice) []store.Stay { return tx.Stays(c.selection) })
	groups := map[TimeSpent][]store.Stay{}
	for _, stay := range stays {
		group := TimeSpent{Path: stay.Path, Activity: stay.Activity}
		if byPerson {
			group = TimeSpent{Holder: stay.Holder}
		}
		groups[group] = append(groups[group], stay)
	}
	spent, now := []TimeSpent{}, e.Now()
	for group, stays := range groups {
		if !byPerson {
			group.Title = stays[len(stays)-1].Title
		}
		group.add(stays, now)
		spent = append(spent, group)
	}
	slices.SortFunc(spent, func(a, b TimeSpent) int {
		return cmp.Or(cmp.Compare(b.Total+b.Waiting, a.Total+a.Waiting), cmp.Compare(a.Path+a.Activity+a.Holder, b.Path+b.Activity+b.Holder))
	})
	return spent, err
}

// add counts a time that is negative, by two people's clocks, as none.
func (s *TimeSpent) add(stays []store.Stay, now time.Time) {
	var times []time.Duration
	for _, stay := range stays {
		if stay.Until.IsZero() {
			s.Open, s.Waiting = s.Open+1, s.Waiting+seconds(max(now.Sub(stay.Since), 0))
			continue
		}
		took := max(stay.Until.Sub(stay.Since), 0)
		times, s.Total, s.Longest = append(times, took), s.Total+seconds(took), max(s.Longest, seconds(took))
	}
	s.Done, s.Usual = len(times), seconds(index.Median(times))
}

func seconds(d time.Duration) Seconds { return Seconds(d.Round(time.Second).Seconds()) }

// Effort returns what one of the person's tasks has usually taken, in the threads of paths with the same name.
func (e *Engine) Effort(task string) (Effort, error) {
	_, _ = index.DigestSome(e.home) // an estimate can do without the latest runs
	return home.Read(e.home, func(tx *home.Tx) (Effort, error) {
		line, err := tx.FindTask(task)
		if err != nil {
			return Effort{}, err
		}
		path := tx.Summary(line.Thread).Path
		own, all := tx.Efforts(path, line.Activity, usualRuns), tx.Turnarounds(path, line.Activity, usualRuns)
		return Effort{Work: seconds(index.Median(own)), Worked: len(own), Turnaround: seconds(index.Median(all)), Runs: len(all)}, nil
	})
}
