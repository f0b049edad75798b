package lwe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// Task returns everything that there is to show of one of the person's tasks. It counts as opening the document:
// from then on its thread may cause mail to others than its sender.
func (e *Engine) Task(task string) (TaskPage, error) {
	if err := errors.Join(e.client.Desk.Open(task), e.client.Desk.Sense()); err != nil {
		return TaskPage{}, err
	}
	var job *desk.Job
	page, err := home.Read(e.home, func(tx *home.Tx) (page TaskPage, err error) {
		if job, err = desk.Load(tx, task); err != nil {
			return page, err
		}
		return describeJob(tx, job), nil
	})
	if err != nil || !job.Started {
		return page, err
	}
	files, err := e.client.Desk.Files(job, false)
	if e.client.Desk.Space.Exists(job.Work) { // after a crash it may not, until the task is started again
		page.Folder = e.client.Desk.Space.Dir(job.Work)
	}
	for _, f := range files {
		if f.Change() == "added" && f.Name != f.Disk {
			page.Warnings = append(page.Warnings, fmt.Sprintf("%s will travel as %s, a name that every system allows.", f.Disk, f.Name))
		}
	}
	page.Files = each(
		slices.DeleteFunc(files, func(f workspace.File) bool { return f.Gone && !f.Unsettled && f.Change() == "" }),
		func(f workspace.File) File { return e.describeFile(job, f) },
	)
	return page, err
}

func describeJob(tx *home.Tx, job *desk.Job) TaskPage {
	t, sheet := tx.Thread(job.Line.Thread), job.Sheet
	if !job.Started {
		desk.MergeFields(sheet)
	}
	desk.Try(sheet, job.Work.Draft)
	page := TaskPage{
		Task: describeTask(job.Line), Instructions: job.Task.Instructions, Origin: originOf(tx, t),
		Outcomes: append([]string{}, job.Task.Outcomes...), Suggested: job.Work.Suggested, Fields: sheet.Fields(),
		Entries: sheet.Entries(), Roles: sheet.Roles(), MayAdd: sheet.FilePatterns(), Draft: Input(job.Work.Draft),
		MayAsk: job.Task.MayAsk, AskedBy: job.Task.AskedBy, Timers: timersOf(tx, t, job.Task),
		Changes: describeChanges(tx, t, sheet.Changed()), Warnings: taskWarnings(tx, t, job),
	}
	page.Services = describeServices(tx, job)
	page.Announce = job.Task.Claimed || len(tx.Alarmed(store.ForChores, tx.Now)) > 0 ||
		job.Work.Job != "" || job.Work.Serials != nil
	page.Components = each(index.Components(tx, t, job.Task, sheet), func(c index.Component) Component {
		return Component{From: c.From, What: c.What, Outcome: c.Outcome, Here: c.Here, At: c.At}
	})
	page.Files = each(sheet.Files(), func(f patterns.File) File {
		part, held := tx.Held(t.ID(), f.Versions[0])
		return File{Name: f.Name, Size: part.Content.Size, Editable: f.Editable, Missing: !held}
	})
	page.addProtection(tx, t, job)
	events := eventsByID(t)
	for _, v := range sheet.Comments() {
		if text, held := tx.Values(t.ID())(v); held {
			page.Comments = append(page.Comments, Comment{By: cmp.Or(events[v.Step].For, v.By), At: events[v.Step].At, Text: text.String()})
		}
	}
	return page
}

func eventsByID(t *patterns.Thread) map[string]patterns.Event {
	events := map[string]patterns.Event{}
	for _, event := range t.History() {
		events[event.ID] = event
	}
	return events
}

func (e *Engine) describeFile(job *desk.Job, f workspace.File) File {
	space := e.client.Desk.Space
	file := File{Name: f.Disk, Size: f.Size, Editable: job.Sheet.MayWrite(f.Name), Change: f.Change()}
	if !f.Gone {
		file.Path = space.Path(job.Work, f.Disk)
	}
	if f.Problem != "" {
		file.Problem = f.Disk + " " + f.Problem
	}
	if f.Unsettled {
		file.describeClashes(f)
		file.Clash = each(f.Rivals, func(r store.Rival) FileVersion {
			if r.Disk == "" {
				return FileVersion{By: r.By}
			}
			return FileVersion{By: r.By, Path: space.Path(job.Work, r.Disk)}
		})
	}
	return file
}

// keyWarnings says what is doubtful about the keys that signed some steps.
func keyWarnings(tx *home.Tx, t *patterns.Thread, steps []string) []string {
	var warnings []string
	seen := map[store.Signer]bool{}
	for _, step := range steps {
		signer := tx.SignerOf(t.ID(), step)
		if seen[signer] {
			continue
		}
		seen[signer] = true
		switch key, _ := tx.Key(signer.Address, signer.Fingerprint); {
		case keys.Disowned(tx, key):
			warnings = append(warnings, fmt.Sprintf(
				"%s uses another key than the one that signed in their name. Ask them whether the step is theirs.", key.Address))
		case key.Confirmed == "":
			warnings = append(warnings, fmt.Sprintf("The key that signed for %s is not confirmed yet.", key.Address))
		case key.State == store.KeyEarlier && !tx.Mine(key.Address):
			warnings = append(warnings, fmt.Sprintf("The key that signed for %s is one that they no longer use.", key.Address))
		}
	}
	return warnings
}

// taskWarnings says what is doubtful about the way by which the document came to a task.
func taskWarnings(tx *home.Tx, t *patterns.Thread, job *desk.Job) []string {
	warnings := keyWarnings(tx, t, job.Sheet.Causes())
	events, outdated := eventsByID(t), t.Outdated()
	warnings = slices.Concat(warnings, guestWarnings(t.Path()), witnessWarnings(events, job.Sheet.Causes()))
	warnings = append(steeringWarnings(t, job.Task, events), warnings...)
	for _, id := range job.Sheet.Causes() {
		event := events[id]
		switch audit := t.Audit(id, tx.Values(t.ID())); {
		case audit.Broken != "":
			warnings = append(warnings, audit.Broken+".")
		case audit.Unchecked && job.Line.State != index.Waiting:
			warnings = append(
				warnings,
				fmt.Sprintf("Route unchecked: the way on from %q depends on parts that you may not read.", event.Title),
			)
		}
		if since := describeChanges(tx, t, outdated[id]); len(since) > 0 {
			parts := each(since, func(c Change) string { return c.Part })
			warnings = append(warnings, fmt.Sprintf("%s %s in %q; changed since: %s.",
				cmp.Or(event.For, event.By), outdatedMark(event.Outcome), event.Title, strings.Join(parts, ", ")))
		}
	}
	if rejected := len(t.Rejected()); rejected > 0 {
		warnings = append(warnings, "Something in this thread broke its rules and was set aside; see the thread's history.")
	}
	strangers := slices.DeleteFunc(t.Authors(), tx.Trusts)
	if job.Task.Service+job.Task.Merge != "" && !job.Started && len(strangers) > 0 {
		reach := "It can read and change only this task's fields and files."
		if job.Sheet.Uses() != nil {
			reach = "It can use this task's fields and files, and whatever else you allow it."
		}
		warnings = append(warnings, fmt.Sprintf("Starting runs a script from %s. %s", strings.Join(strangers, " and "), reach))
	}
	return warnings
}
