package index

import (
	"fmt"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// describeExternal gives a task that a contractor does its state, once nothing else holds it up.
func describeExternal(tx *home.Tx, t *patterns.Thread, task patterns.Task, sheet *patterns.Sheet, line *store.Task) {
	work, started := tx.Work(task.ID)
	if task.Pool { // a released task keeps its work until the folder has been withdrawn
		work, started = store.Work{}, false
	}
	switch obstacle := Obstacle(tx, task.External); {
	case work.Job != "":
		job, _ := tx.Job(work.Job)
		line.State, line.Note = Blocked, whereabouts(tx, job)
	case started && work.Returned && task.Auto:
		line.State, line.Note = Started, tx.Fault(task.ID)
		line.Automatic = line.Note == ""
	case started && work.Returned:
		line.State, line.Note = Started, "the contractor's result is here for you to check"
	case started:
		line.State = Started
	case obstacle != "":
		line.Note = obstacle
	case task.Pool:
		line.Note = "starting it claims it, and sends it to the intermediary " + task.External
	default:
		line.Note = hindrance(tx, t, task, sheet)
		if line.Automatic = line.Note == ""; !line.Automatic {
			line.Note += "; it then goes to the intermediary " + task.External
		}
	}
}

// Obstacle says why this device cannot send a job to an intermediary, or returns "". Only one of a person's devices
// sends jobs, so that none goes twice.
func Obstacle(tx *home.Tx, intermediary string) string {
	if !tx.AutomaticHere() {
		return fmt.Sprintf("another of your devices sends it to the intermediary %s; to have this one do it: lwe agent --automatic",
			intermediary)
	}
	if _, known := tx.Intermediary(intermediary); !known {
		return fmt.Sprintf("it goes to the intermediary %s, which is not set up on this device; add it with: "+
			"lwe intermediary add %[1]s URL", intermediary)
	}
	return ""
}

// locateExternal says on the thread's page that a task is for a contractor. Only the device that sends its job knows
// how far that has got, or that the holder has the task again.
func locateExternal(tx *home.Tx, task patterns.Task, open *store.OpenTask) {
	if task.External == "" {
		return
	}
	work, started := tx.Work(task.ID)
	if started && work.Job == "" {
		return
	}
	open.Intermediary = task.External
	if job, sent := tx.Job(work.Job); sent && open.Waits == "" {
		open.Waits = fmt.Sprintf("%s %s, since %s", doing(job), job.Intermediary, Moment(job.Since))
	}
}

func doing(job store.Job) string {
	switch job.Stage {
	case store.JobOffered:
		return "it waits for a contractor at"
	case store.JobTaken:
		return "a contractor has taken it from"
	default:
		return "it waits to be uploaded to"
	}
}

func whereabouts(tx *home.Tx, job store.Job) string {
	at, _ := tx.Intermediary(job.Intermediary)
	note := fmt.Sprintf("%s %s (%s) as job %s, since %s", doing(job), at.Name, at.URL, job.Name, Moment(job.Since))
	if job.Trouble != "" {
		note += "; " + job.Trouble
	}
	return note
}
