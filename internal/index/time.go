package index

import (
	"cmp"
	"slices"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// staysOf lists the completed tasks of a thread, and the open ones that wait for nothing but their holder.
func staysOf(t *patterns.Thread, history []patterns.Event) (stays []store.Stay) {
	for _, event := range history {
		if event.Kind == patterns.KindComplete && !event.Void {
			stays = append(stays, store.Stay{
				Path: t.Path().Name(), Activity: event.Activity, Title: event.Title, Holder: cmp.Or(event.For, event.By),
				Since: event.Since, Until: event.At,
			})
		}
	}
	seen := map[string]bool{}
	for _, task := range t.Tasks() {
		if seen[task.ID] || task.Choice || !task.Ready {
			continue
		}
		seen[task.ID] = true
		stay := store.Stay{Path: t.Path().Name(), Activity: task.Activity, Title: task.Title, Since: task.Opened}
		for _, arrival := range task.Arrivals {
			if arrival.At.After(stay.Since) {
				stay.Since = arrival.At
			}
		}
		if !task.Pool {
			stay.Holder = task.Holder
		}
		stays = append(stays, stay)
	}
	return stays
}

// noteBeginning carries over when a task was started, which no step says.
func noteBeginning(tx *home.Tx, line *store.Task, before []store.Task) {
	if line.State != Started {
		return
	}
	line.Began = tx.Now
	if i := slices.IndexFunc(before, func(old store.Task) bool { return old.ID == line.ID }); i >= 0 && !before[i].Began.IsZero() {
		line.Began = before[i].Began
	}
}

// noteEffort keeps how long the person worked on a task that they have just completed.
func noteEffort(tx *home.Tx, t *patterns.Thread, line store.Task) {
	if line.Began.IsZero() {
		return
	}
	for _, event := range slices.Backward(t.History()) {
		if event.Kind == patterns.KindComplete && event.Activity == line.Activity && event.By == line.Holder && !event.At.Before(line.Began) {
			tx.AddEffort(t.Path().Name(), line.Activity, line.Began, event.At)
			return
		}
	}
}

// Median returns the middle of some lengths of time, which it sorts, or 0 of none.
func Median(times []time.Duration) time.Duration {
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	low, high := times[(len(times)-1)/2], times[len(times)/2]
	return low + (high-low)/2
}
