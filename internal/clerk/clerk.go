// Package clerk takes the steps that a client takes without its person: granting cancel signals and locks, deciding
// deferred choices, running rules, answering recalls, opening recovery trees and passing tasks to a cover. It also posts the letters that any step sends.
package clerk

import (
	"fmt"
	"time"

	"example.org/lwe/internal/cover"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	// maxChores is how many steps are taken in a row in one thread, before its rules are taken to feed each other
	// without end. They then rest for a day.
	maxChores = 100
	rest      = 24 * time.Hour
)

func resting(thread string) string { return "resting " + thread }

// next returns the next chore of any of the person's addresses, or when there will be one. A stranger's thread has none
// but to give its sender back what they ask for, which causes mail to nobody else.
func next(
	tx *home.Tx, t *patterns.Thread, automatic, informed bool,
) (step patterns.Step, found bool, wake time.Time) {
	if !hasChores(tx, t) {
		return step, false, wake
	}
	if !tx.Engaged(t) {
		row, _ := tx.ThreadRow(t.ID())
		if step, found = t.Yield(tx.AddressIn(t), row.Sender); found && automatic {
			return step, true, time.Unix(1, 0)
		}
		return step, false, wake
	}
	if until := tx.Time(resting(t.ID())); until.After(tx.Now) {
		return step, false, until
	}
	for _, me := range tx.Addresses() {
		step, found, at := t.Chore(patterns.Clerk{
			Person: me, Now: tx.Now, Values: tx.Values(t.ID()), Automatic: automatic, Informed: informed,
			Guest: func(address string) bool { return guest.WithoutLWE(tx, address) },
			Started: func(task string) bool {
				_, started := tx.Work(task)
				return started
			},
		})
		if found {
			return step, true, time.Unix(1, 0) // at once, even if the clock is then set back
		}
		wake = earlier(wake, at)
	}
	if !automatic {
		return step, false, wake
	}
	step, found, at := cover.Chore(tx, t, informed)
	return step, found, earlier(wake, at)
}

func hasChores(tx *home.Tx, t *patterns.Thread) bool { return t.HasChores() || cover.Concerns(tx, t) }

func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Schedule notes when the thread next has a chore.
func Schedule(tx *home.Tx, t *patterns.Thread) {
	if hasChores(tx, t) {
		_, _, wake := next(tx, t, tx.AutomaticHere(), false)
		tx.SetAlarm(t.ID(), store.ForChores, earlier(wake, watch(tx, t, false)))
	}
}

// Run does the chores that are due, and returns how many. Informed says that the mail has just been read.
func Run(h *home.Home, informed bool) (done int, err error) {
	threads, err := home.Read(h, func(tx *home.Tx) ([]string, error) { return tx.Alarmed(store.ForChores, tx.Now), nil })
	for _, thread := range threads {
		n, err := home.Change(h, func(tx *home.Tx) (int, error) { return runThread(tx, thread, informed) })
		if done += n; err != nil {
			return done, err
		}
	}
	return done, err
}

// CatchUp sends the letters and signals that the rules of a task still owe, before its holder closes it. They may do
// that before any round has run, or on a device that does nothing automatic.
func CatchUp(tx *home.Tx, thread, task, holder string) error {
	for range maxChores {
		step, found := tx.Thread(thread).Outstanding(task, holder, tx.Values(thread))
		if !found {
			break
		}
		if _, err := Record(tx, step, nil); err != nil {
			return err
		}
	}
	return nil
}

func runThread(tx *home.Tx, thread string, informed bool) (int, error) {
	t := tx.Thread(thread)
	defer func() { Schedule(tx, t) }()
	for done := range maxChores + len(t.Tasks()) {
		step, found, _ := next(tx, t, tx.AutomaticHere(), informed)
		if !found {
			watch(tx, t, informed)
			return done, nil
		}
		var err error
		if _, err = Record(tx, step, nil); err != nil {
			return 0, err
		}
	}
	tx.SetTime(resting(thread), tx.Now.Add(rest))
	tx.Notify(store.Notice{Once: "runaway " + thread, Thread: thread, Problem: true, Text: fmt.Sprintf(
		"The rules of a thread have acted %d times in a row, which looks like a loop without an end. They rest for a day; "+
			"the owner, %s, can cancel the thread.", maxChores, t.Owner())})
	return maxChores, nil
}
