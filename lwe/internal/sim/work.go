package sim

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// blankText is what every text starts as. Edits at its two ends merge, and edits at the same end clash.
const blankText = "head\nbody\nfoot\n"

// work is what a person has done in one task on one device.
type work struct {
	task lwe.Task
	on   *device
	page lwe.TaskPage
	// saw holds the edits that each part had when the task started, in any of its versions.
	saw map[string][]string
	// added holds the edit made to each part, and gaveUp the edits that were thrown away to settle a clash.
	added  map[string]string
	gaveUp []string
	input  lwe.Input
	// saved says that the engine has taken the input as a draft.
	saved bool
}

// editsIn returns the lines that edits have added to a text.
func editsIn(text string) []string {
	text, _, _ = strings.Cut(text, "\x00")
	return where(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, "edit ") })
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// needsPerson reports whether a task is ready, and will not be completed by a client.
func (d *device) needsPerson(task lwe.Task) bool {
	a := d.w.thread(task.Thread).activity(task.Activity)
	if d.w.now.Before(a.idleUntil) || slices.Contains(d.unnumbered, task.ID) && !d.runsAutomatic() {
		return false
	}
	if task.State != lwe.Ready {
		return task.State == lwe.Started
	}
	if task.Note != "" {
		return !strings.Contains(task.Note, "lwe agent --automatic") && !strings.Contains(task.Note, "lwe intermediary add")
	}
	return task.Intermediary == "" && !a.auto && task.Have >= task.Need
}

func (d *device) todo() []lwe.Task {
	tasks, err := d.engine.Todo(lwe.ByArrival)
	d.w.must(err, "listing the tasks of "+d.name)
	for _, task := range tasks {
		if d.w.thread(task.Thread).noteDue(task); task.Job != "" {
			d.w.agency.noteJob(d, task)
		}
	}
	return tasks
}

// begin starts a task, reads it and edits it, unless that was done before. It returns nil after a crash or
// a refusal, and if the task has gone to a contractor.
func (d *device) begin(task lwe.Task) *work {
	if k := d.work[task.ID]; k != nil && task.State == lwe.Started {
		return k
	}
	if task.Intermediary != "" && task.State == lwe.Ready {
		d.sendOut(task)
		return nil
	}
	delete(d.work, task.ID) // it starts afresh
	k := &work{task: task, on: d, saw: map[string][]string{}, added: map[string]string{}}
	if !d.call(fmt.Sprintf("starts %s %s of %s", task.Activity, task.ID, task.Thread), func() (err error) {
		if k.page, err = d.engine.Start(context.Background(), task.ID); refusesNumber(err) {
			d.w.seen["number refused"]++
			d.unnumbered = append(d.unnumbered, task.ID)
		}
		return err
	}) {
		return nil
	}
	if k.page.State == lwe.Blocked { // they have claimed from a pool what they are barred from
		return nil
	}
	t := d.w.thread(task.Thread)
	d.work[task.ID], t.works, d.busy = k, append(t.works, k), true
	if task.Have < task.Need { // a merger that can only take its else route
		k.saw = nil
		return k
	}
	k.input.Fields = map[string]string{}
	for _, entry := range k.page.Entries {
		k.fillIn(t, entry)
	}
	for _, role := range where(k.page.Roles, func(role patterns.Role) bool { return role.Staff == "" }) {
		k.input.Roles = map[string][]string{role.Name: {pick(d.w, d.w.people...).address}}
	}
	for _, file := range k.page.Files {
		k.editFile(t, file)
	}
	return k
}

func (k *work) edit(part, text string) string {
	w := k.on.w
	line := fmt.Sprint("edit ", w.next(), ".")
	k.added[part] = line
	w.log(k.on.name, "  adds %q to %s", line, part)
	if w.chance(50) {
		return line + "\n" + text
	}
	return strings.Replace(text, "foot\n", "foot\n"+line+"\n", 1)
}

func textOf(edits []string) string { return blankText + strings.Join(append(edits, ""), "\n") }

func (k *work) fillIn(t *thread, entry patterns.Entry) {
	w, name := k.on.w, entry.Name
	clash, edits := len(entry.Rivals) > 0, entry.Editable && slices.Contains(t.activity(k.task.Activity).edit, name)
	if name != remarks && name != terms {
		if name == "items" && edits && k.task.Activity == "begin" {
			k.input.Fields[name] = "pens; ink"
		} else if given := t.given[name]; given != "" && edits {
			k.input.Fields[name] = given
		} else if name != "items" && given == "" && name != number && (edits || clash) {
			k.input.Fields[name] = fmt.Sprint(w.between(0, 99))
		}
		return
	}
	text := strings.TrimSuffix(entry.Value.String(), "\n") + "\n"
	k.saw[name] = editsIn(text)
	for _, rival := range entry.Rivals {
		k.saw[name] = union(k.saw[name], editsIn(rival.Value.String()))
	}
	if clash || entry.Value.IsEmpty() {
		text = textOf(k.saw[name])
	}
	if edits {
		text = k.edit(name, text)
	}
	if clash {
		w.seen["clash in a field"]++
	}
	if edits || clash {
		k.input.Fields[name] = text
	}
}

func (k *work) read(t *thread, part, path string) string {
	data, err := os.ReadFile(path)
	if k.on.w.must(err, "reading "+part) && part == scan && !strings.HasSuffix(string(data), t.padding) {
		k.on.w.breaks(EditsKept, "%s of %s has reached %s damaged", part, t.short, k.on.name)
	}
	return string(data)
}

func (k *work) editFile(t *thread, file lwe.File) {
	w, part := k.on.w, patterns.FilePrefix+file.Name
	path := filepath.Join(k.page.Folder, file.Name)
	var text string
	if len(file.Clash) > 0 {
		text = k.settle(t, file)
	} else {
		text = k.read(t, part, path)
		k.saw[part] = editsIn(text)
	}
	if file.Change == "merged" {
		w.seen["merged file"]++
	}
	edits := file.Editable && slices.Contains(t.activity(k.task.Activity).edit, part)
	if edits {
		text = k.edit(part, text)
	}
	if edits || len(file.Clash) > 0 {
		w.must(os.WriteFile(path, []byte(text), 0o600), "saving "+part)
	}
}

// settle takes one version of a file in a clash, or makes one with the edits of all.
func (k *work) settle(t *thread, file lwe.File) string {
	d, part := k.on, patterns.FilePrefix+file.Name
	d.w.seen["clash in a file"]++
	for _, version := range file.Clash {
		k.saw[part] = union(k.saw[part], editsIn(k.read(t, part, version.Path)))
	}
	if d.w.chance(30) {
		d.w.log(d.name, "  keeps the version of %s by %s", part, file.Clash[0].By)
		d.w.must(d.engine.Keep(k.task.ID, file.Name, file.Clash[0].By), "settling a clash")
		text := k.read(t, part, filepath.Join(k.page.Folder, file.Name))
		k.gaveUp = append(
			k.gaveUp,
			where(k.saw[part], func(edit string) bool { return !strings.Contains(text, edit) })...)
		return text
	}
	d.w.log(d.name, "  joins the versions of %s by hand", part)
	text := strings.Replace(textOf(k.saw[part]), "body\n", fmt.Sprintf("body\njoined %d\n", d.w.next()), 1)
	if part == scan {
		text += t.padding
	}
	return text
}

// leaveOpen starts a task, saves what was typed, and leaves it for later.
func (d *device) leaveOpen(task lwe.Task) {
	if k := d.begin(task); k != nil && !k.saved {
		k.saved = d.call("saves a draft", func() error {
			_, err := d.engine.Save(task.ID, k.input)
			return err
		})
	}
}

func (t *thread) decide(outcomes []string) string {
	switch {
	case len(outcomes) == 0:
		return ""
	case slices.Contains(outcomes, again) && t.turnsLeft > 0 && t.w.chance(60):
		t.turnsLeft--
		return again
	case slices.Contains(outcomes, deeper) && t.descentsLeft > 0 && t.w.chance(80):
		t.descentsLeft--
		return deeper
	case slices.Contains(outcomes, again) || slices.Contains(outcomes, deeper) || t.w.chance(60) && slices.Contains(outcomes, onward):
		return onward
	}
	return pick(t.w, outcomes...)
}

func (d *device) complete(task lwe.Task) {
	k, w, t := d.begin(task), d.w, d.w.thread(task.Thread)
	if k == nil {
		return
	}
	var in lwe.Input
	if !k.saved {
		in = k.input
	}
	if k.saw != nil {
		if in.Errands = k.errands(t); in.Errands == nil {
			in.Outcome = t.decide(k.page.Outcomes)
		}
		if w.chance(20) {
			in.Comment = fmt.Sprint("comment ", w.next())
		}
	}
	var handover lwe.Handover
	had := len(d.steps(t.id))
	done := d.call(
		fmt.Sprintf("completes %s %s of %s %s %v", task.Activity, task.ID, task.Thread, in.Outcome, in.Errands),
		func() (err error) {
			handover, err = d.engine.Done(context.Background(), task.ID, in)
			return err
		},
	)
	// After a crash, only the store can tell whether the step was recorded.
	switch added := where(d.steps(t.id)[had:], step.closes); {
	case len(added) > 0:
		deed := &deed{step: added[0].id, on: d, work: k}
		delete(d.work, task.ID)
		for _, recipient := range handover.Recipients {
			deed.told = append(deed.told, recipient.Address)
		}
		t.deeds, d.busy = append(t.deeds, deed), true
		w.seen["task"]++
		w.log(d.name, "  the step is %s, for %s", home.Short(deed.step), strings.Join(deed.told, ", "))
	case done:
		w.breaks(StepsKept, "%s has completed %s, and has no step for it", d.name, task.ID)
	}
}
