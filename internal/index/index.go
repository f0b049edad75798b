// Package index keeps the to-do list, the table of threads and what is searched. All follow from the steps and parts, and can be rebuilt.
package index

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/search"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// The states of a task on the to-do list.
const (
	Waiting = "waiting"
	Blocked = "blocked"
	Ready   = "ready"
	Started = "started"
)

// passed names the setting that holds the latest time for which a task has stopped waiting.
const passed = "not before"

// Refresh brings a thread's lines up to date, and tells the person what has happened to their tasks.
func Refresh(tx *home.Tx, t *patterns.Thread) {
	if tx.AddressIn(t) == "" {
		return
	}
	summary := Summarise(tx, t, tx.Addresses()...)
	tx.SaveLine(store.Line{
		Summary: summary, SortTitle: fmt.Sprintf("%.40s", search.Fold(summary.Title)),
		Mine: tx.Mine(summary.Owner) || tx.Mine(summary.Starter), Readers: len(tx.Addresses()),
	})
	before := tx.TasksOf(t.ID())
	var open []string
	var alarm time.Time
	for _, task := range t.Tasks() {
		if !tx.Mine(task.Holder) || task.Choice || slices.Contains(open, task.ID) {
			continue
		}
		if from := holdUntil(tx, t, &task); !from.IsZero() && (alarm.IsZero() || from.Before(alarm)) {
			alarm = from
		}
		if from := t.NotBefore(task, tx.Values(t.ID())); !from.After(tx.Now) && from.After(tx.Time(passed)) {
			tx.SetTime(passed, from)
		}
		open = append(open, task.ID)
		endOutdatedWork(tx, t, task)
		line := describe(tx, t, task, summary)
		noteBeginning(tx, &line, before)
		tx.SaveTask(line)
	}
	tx.SetAlarm(t.ID(), store.ForTodo, alarm)
	for _, line := range before {
		if !slices.Contains(open, line.ID) {
			withdraw(tx, t, line)
		}
	}
	tellTidings(tx, t)
	tellNews(tx, t, summary)
	schedulePurge(tx, t, summary)
}

// holdUntil blocks a task whose time has not come, and returns that time.
func holdUntil(tx *home.Tx, t *patterns.Thread, task *patterns.Task) time.Time {
	from := t.NotBefore(*task, tx.Values(t.ID()))
	if !from.After(tx.Now) {
		return time.Time{}
	}
	if task.Blocked == "" {
		task.Blocked = "it may not start before " + Moment(from)
	}
	return from
}

// Moment words a time.
func Moment(at time.Time) string { return at.Format("Mon 2 Jan 2006, 15:04 (-07:00)") }

// Wake brings the tasks whose time has come up to date, and those whose time has not come after all because the clock
// was set back: their readers would dispute a completion.
func Wake(h *home.Home) error {
	setBack := false
	alarmed, err := home.Read(h, func(tx *home.Tx) ([]string, error) {
		setBack = tx.Time(passed).After(tx.Now)
		return tx.Alarmed(store.ForTodo, tx.Now), nil
	})
	if err != nil || len(alarmed) == 0 && !setBack {
		return err
	}
	return h.Update(func(tx *home.Tx) error {
		if setBack {
			tx.SetTime(passed, time.Time{})
			tx.TouchTodo()
		}
		tx.Touch(alarmed...)
		return nil
	})
}

// withdraw takes a task off the list, and says why unless the person never had it to themselves, or did it.
func withdraw(tx *home.Tx, t *patterns.Thread, line store.Task) {
	tx.RemoveTask(line)
	noteEffort(tx, t, line)
	tx.DismissOccasion("fault " + line.ID)
	if line.State == Waiting || line.Pool || t.Completed(line.ID, tx.Addresses()) {
		return
	}
	task, why := t.Task(line.ID)
	if why == nil {
		why = fmt.Errorf("%q is now with %s", line.Title, task.Holder)
	}
	tx.Notify(store.Notice{Once: "withdrawn " + line.ID, Thread: t.ID(), Text: "Your task " + why.Error() + "."})
}

// Summarise returns a thread's line as the given people may read it.
func Summarise(tx *home.Tx, t *patterns.Thread, readers ...string) store.Summary {
	values := tx.Values(t.ID())
	summary := store.Summary{
		Thread: t.ID(), Title: t.Overview(values, readers...).Title(), Path: t.Path().Name(), State: t.State(),
		Owner: t.Owner(), Starter: t.Starter(), Started: t.Started(), Updated: t.Updated(),
	}
	if summary.State == patterns.Finished {
		summary.Result = t.Result()
	}
	for _, task := range t.Tasks() {
		holdUntil(tx, t, &task)
		open := store.OpenTask{
			Activity: task.Activity, Holder: task.Holder, Title: task.Title, Item: Item(task.Item, task.Holder),
			Since: task.Opened, Due: t.Due(task, values), Waits: task.Blocked, Pool: task.Pool, Choice: task.Choice,
		}
		if tx.Mine(task.Holder) && !task.Choice {
			open.Task = home.Short(task.ID)
		}
		locateExternal(tx, task, &open)
		summary.Open = append(summary.Open, open)
	}
	return summary
}

// Item returns the item of a task of an "each", unless that is merely its holder.
func Item(item, holder string) string {
	if item == holder {
		return ""
	}
	return item
}

func schedulePurge(tx *home.Tx, t *patterns.Thread, summary store.Summary) {
	row, _ := tx.ThreadRow(t.ID())
	var due time.Time
	if summary.State == patterns.Finished || summary.State == patterns.Cancelled {
		ended := summary.Updated
		if ended.After(tx.Now) { // nobody keeps a thread by dating their step in the future
			ended = tx.Now
		}
		if due, _ = t.Path().RetainUntil(ended); !row.PurgeAt.IsZero() && row.PurgeAt.Before(due) {
			return
		}
	}
	if !due.Equal(row.PurgeAt) {
		row.PurgeAt = due
		tx.SaveThread(row)
	}
}

// Sheet returns the sheet of one of the person's tasks, with the arrivals that they started with.
func Sheet(tx *home.Tx, t *patterns.Thread, task string) (*patterns.Sheet, error) {
	work, _ := tx.Work(task)
	return t.Sheet(task, work.Used, tx.Values(t.ID()))
}

func describe(tx *home.Tx, t *patterns.Thread, task patterns.Task, thread store.Summary) store.Task {
	line := store.Task{
		Short: home.TaskKey(task.ID), Thread: t.ID(), ID: task.ID, Activity: task.Activity, State: Ready, Title: task.Title,
		Item: Item(task.Item, task.Holder), ThreadTitle: thread.Title, From: t.Starter(), Arrived: task.Opened,
		Due: t.Due(task, tx.Values(t.ID())), Need: task.Need, Holder: task.Holder, Pool: task.Pool, Claimed: task.Claimed,
		Paused: thread.State == patterns.Paused,
	}
	sheet, err := Sheet(tx, t, task.ID)
	if tx.Fail(err); err != nil {
		return line
	}
	if len(task.Arrivals) > 0 {
		line.From = cmp.Or(task.Arrivals[0].For, task.Arrivals[0].By)
	}
	var owing []string
	for _, component := range Components(tx, t, task, sheet) {
		if component.Asked {
			line.Need++
		}
		if component.Here {
			line.Have++
		} else if !slices.Contains(owing, component.From) {
			owing = append(owing, component.From)
		}
	}
	work, started := tx.Work(task.ID)
	line.Intermediary, line.Job = task.External, work.Job
	switch {
	case task.Blocked != "":
		line.State, line.Note = Blocked, task.Blocked
		if task.Cancelled && !tx.Engaged(t) {
			line.Note += "; open the task to have LWE do that"
		}
	case len(owing) > 0 || !task.Ready && !task.Short:
		line.State, line.Note = Waiting, "waiting for "+inBrief(owing)
		if (task.Ready || task.Short) && !tx.Engaged(t) {
			line.Note += "; open the task to have LWE ask for it"
		} else if (task.Ready || task.Short) && slices.ContainsFunc(owing, tx.Mine) {
			// There may be nobody else to ask, and then no notice of an unanswered request ever comes.
			line.Note += "; run LWE on your other device. If it was lost with a device, the owner has to cancel the thread"
		}
	case task.External != "" && !task.Short:
		describeExternal(tx, t, task, sheet, &line)
	case started && !task.Pool: // a released task keeps its work until the folder has been withdrawn
		line.State = Started
	case task.Auto || task.Short:
		line.Note = hindrance(tx, t, task, sheet)
		line.Automatic = line.Note == ""
	}
	describeServices(tx, t, task, sheet, &line)
	noteProtection(tx, t, task, sheet, &line)
	for _, change := range sheet.Changed() {
		tx.Notify(store.Notice{Once: "changed " + task.ID + change.New.Step + change.New.Part, Thread: t.ID(), Text: fmt.Sprintf(
			"%s has changed %s, which you read in %q. Your copy is as it was; the task shows the difference.",
			change.New.By, t.Path().PartLabel(change.New.Part), task.Title)})
	}
	return line
}

func inBrief(people []string) string {
	if len(people) > 3 {
		return fmt.Sprintf("%s and %d others", strings.Join(people[:2], ", "), len(people)-2)
	}
	return strings.Join(people, ", ")
}
