// Package steer turns what a holder or an owner asks for, in the words that they type, into steps.
package steer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/clerk"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Author returns the address as which the person steers a thread.
func Author(tx *home.Tx, t *patterns.Thread) string {
	for _, person := range []string{t.Owner(), t.Deputy()} {
		if tx.Mine(person) {
			return person
		}
	}
	return tx.AddressIn(t)
}

// Take checks and records a step, as the person's unless it names its author.
func Take(tx *home.Tx, t *patterns.Thread, step patterns.Step, parts ...store.Part) error {
	step.By = cmp.Or(step.By, Author(tx, t))
	step, err := t.Draft(step)
	if err == nil {
		_, err = clerk.Record(tx, step, parts)
	}
	return err
}

// Pick returns the step to go back to. Typed is an activity's name or title, the address of the person who did it,
// both as review:bob@example.org, or a step's id.
func Pick(redos []patterns.Redo, typed string) (patterns.Redo, error) {
	typed = strings.TrimSpace(typed)
	matches := slices.DeleteFunc(slices.Clone(redos), func(r patterns.Redo) bool {
		return home.NormalID(typed) != home.Short(r.Step) && !slices.ContainsFunc(
			[]string{r.Activity, r.Title, r.Holder, r.Activity + ":" + r.Holder, r.Activity + ":" + r.Item},
			func(name string) bool { return strings.EqualFold(name, typed) })
	})
	switch {
	case len(redos) == 0:
		return patterns.Redo{}, errors.New("no earlier activity has been done, so there is nowhere to go back to")
	case len(matches) == 1 || len(matches) > 1 && strings.EqualFold(matches[0].Holder, typed):
		return matches[0], nil
	case len(matches) > 1:
		return patterns.Redo{}, fmt.Errorf("%q was done more than once; choose from: %s", typed, strings.Join(names(matches), ", "))
	}
	return patterns.Redo{}, fmt.Errorf("%q is not an activity to go back to%s", typed, patterns.Hint(typed, names(redos)))
}

func names(redos []patterns.Redo) []string {
	var all []string
	for _, r := range redos {
		name := r.Activity
		if slices.ContainsFunc(redos, func(other patterns.Redo) bool { return other != r && other.Activity == r.Activity }) {
			name += ":" + cmp.Or(index.Item(r.Item, r.Holder), r.Holder)
		}
		all = append(all, name)
	}
	return all
}

// SendBack returns a task's document to an earlier activity; by default, to the last that someone else did.
func SendBack(tx *home.Tx, task store.Task, to, reason string) error {
	t := tx.Thread(task.Thread)
	redos := t.Redos(task.ID)
	if to == "" && len(redos) > 0 {
		to = home.Short(redos[max(0, slices.IndexFunc(redos, func(r patterns.Redo) bool { return !tx.Mine(r.Holder) }))].Step)
	}
	redo, err := Pick(redos, to)
	if err != nil {
		return err
	}
	return Take(tx, t, patterns.Step{Kind: patterns.KindReturn, By: task.Holder, Task: task.ID, About: redo.Step, Reason: reason})
}

// Recall asks for the person's last step back.
func Recall(tx *home.Tx, t *patterns.Thread, reason string) error {
	last, by := t.LastOf(tx.Addresses())
	if last == "" {
		return errors.New("you have completed no task in this thread that could be recalled")
	}
	return Take(tx, t, patterns.Step{Kind: patterns.KindRecall, By: by, About: last, Reason: reason})
}

// DropRecall gives up the recalls that still wait for an answer, so that those who granted them can work on.
func DropRecall(tx *home.Tx, t *patterns.Thread) error {
	err := errors.New("no recall of yours waits for an answer in this thread")
	for _, recall := range t.Recalls() {
		if by := recall.By; recall.Refused == "" && (tx.Mine(by) || tx.Mine(t.Owner())) {
			if !tx.Mine(by) {
				by = t.Owner()
			}
			if err = Take(tx, t, patterns.Step{Kind: patterns.KindRefuse, By: by, About: recall.Step}); err != nil {
				break
			}
		}
	}
	return err
}

// Fail reports a failure of the person's task, which closes it, or else of a whole thread.
func Fail(tx *home.Tx, id, failure, reason string) error {
	step := patterns.Step{Kind: patterns.KindRaise, Failure: strings.Join(strings.Fields(failure), " "), Reason: reason}
	thread, err := tx.FindThread(id)
	if err != nil {
		_, err = tx.FindTask(id)
		return err
	}
	t := tx.Thread(thread)
	for _, known := range t.Path().Catalogue() {
		if strings.EqualFold(known, step.Failure) {
			step.Failure = known
		}
	}
	switch task, notTask := tx.FindTask(id); {
	case t.State() == patterns.Cancelled:
		return errors.New("the thread is cancelled, so nothing can recover in it")
	case notTask == nil:
		step.Kind, step.By, step.Task = patterns.KindFail, task.Holder, task.ID
		if err := clerk.CatchUp(tx, thread, task.ID, task.Holder); err != nil {
			return err
		}
	case step.Failure == patterns.FailureDispute || step.Failure == patterns.FailureConflict:
		return fmt.Errorf("%q is a failure that LWE raises itself; choose another name", step.Failure)
	}
	return Take(tx, t, step)
}

// heldBy returns the open tasks of a typed address, or all of other people's.
func heldBy(tx *home.Tx, t *patterns.Thread, typed string) (held []patterns.Task, err error) {
	if typed != "" {
		if typed, err = patterns.Address(typed); err != nil {
			return nil, err
		}
	}
	var holders []string
	for _, task := range t.Tasks() {
		if !slices.Contains(holders, task.Holder) {
			holders = append(holders, task.Holder)
		}
		if (task.Holder == typed || typed == "" && !tx.Mine(task.Holder)) &&
			!slices.ContainsFunc(held, func(other patterns.Task) bool { return other.ID == task.ID }) {
			held = append(held, task)
		}
	}
	switch {
	case holders == nil:
		return nil, fmt.Errorf("the thread is %s, and has no open task", t.State())
	case held == nil && typed == "":
		return nil, errors.New("the thread's open tasks are all yours")
	case held == nil:
		return nil, fmt.Errorf("%s has no open task in this thread; it is with %s", typed, strings.Join(holders, ", "))
	}
	return held, nil
}

// Nudge reminds the holders who could be working, and returns them.
func Nudge(tx *home.Tx, t *patterns.Thread, holder, message string) (nudged []string, err error) {
	tasks, err := heldBy(tx, t, holder)
	for _, task := range tasks {
		if err == nil && task.Ready && task.Blocked == "" && !t.NotBefore(task, tx.Values(t.ID())).After(tx.Now) {
			nudged, err = append(nudged, task.Holder), Take(tx, t, patterns.Step{Kind: patterns.KindNudge, Task: task.ID, Reason: message})
		}
	}
	if err == nil && nudged == nil {
		err = fmt.Errorf("nobody could act on a nudge, since %q is blocked or waits for others", tasks[0].Title)
	}
	return nudged, err
}

// TakeOver gives one person's open tasks to another, and leaves the roles as they are.
func TakeOver(tx *home.Tx, t *patterns.Thread, from, to, reason string) error {
	tasks, err := heldBy(tx, t, cmp.Or(from, "(nobody)"))
	for _, task := range tasks {
		if err == nil {
			err = Take(tx, t, patterns.Step{Kind: patterns.KindTakeover, Task: task.ID, Holder: to, Reason: reason})
		}
	}
	return err
}
