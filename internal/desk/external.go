package desk

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/contract"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// outbound reports whether starting the task sends it to an intermediary.
func (j *Job) outbound() bool { return j.Task.External != "" && !j.Task.Short && !j.Started }

// sendOut starts a task without a folder, and queues its job.
func (d *Desk) sendOut(ctx context.Context, job *Job) error {
	possible := func(tx *home.Tx) error {
		if obstacle := index.Obstacle(tx, job.Task.External); obstacle != "" {
			return fmt.Errorf("%q cannot be sent: %s\nTo do it yourself: lwe take-back %s", job.Line.Title, obstacle, home.Short(job.Line.ID))
		}
		return nil
	}
	if err := d.home.View(possible); err != nil {
		return err
	}
	if err := d.prepare(ctx, job); err != nil {
		return err
	}
	job.Work.Job = strings.ToLower(rand.Text()[:10])
	return d.home.Update(func(tx *home.Tx) error {
		tx.SaveJob(store.Job{
			Name: job.Work.Job, Thread: job.Line.Thread, Task: job.Line.ID, Short: job.Line.Short, Title: job.Line.Title,
			Intermediary: job.Task.External, Stage: store.JobQueued, Since: tx.Now,
		})
		tx.SetAlarm(job.Line.Thread, store.ForJobs, tx.Now)
		return errors.Join(possible(tx), keepWork(tx, job))
	})
}

// TakeBack has the holder do a task themselves, whether or not its job has gone out. The next sync removes the job.
func (d *Desk) TakeBack(ctx context.Context, id string) error {
	if err := d.Open(id); err != nil {
		return err
	}
	return d.withJob(ctx, id, func(job *Job) error {
		switch {
		case job.Task.External == "":
			return fmt.Errorf("%q is not one that a contractor does; start it with: lwe start %s", job.Line.Title, home.Short(job.Line.ID))
		case job.Work.Job == "":
			return d.start(ctx, job)
		}
		job.Work.Job = ""
		if err := d.home.Update(func(tx *home.Tx) error {
			tx.SetAlarm(job.Line.Thread, store.ForJobs, tx.Now)
			tx.Touch(job.Line.Thread)
			return keepWork(tx, job)
		}); err != nil {
			return err
		}
		return d.ensureFolder(job)
	})
}

// Describe returns what a contractor is given of a task: its view, without comments or anyone's address.
func Describe(tx *home.Tx, sent store.Job) (contract.Job, contract.Files, error) {
	job, err := Load(tx, sent.Short)
	if err != nil {
		return contract.Job{}, nil, err
	}
	described := contract.Job{
		Version: contract.Version, Name: sent.Name, Title: job.Task.Title, Instructions: job.Task.Instructions,
		Due: job.Line.Due.UTC(), Outcomes: append([]string{}, job.Task.Outcomes...), Fields: []contract.Field{},
		Files: []contract.File{}, MayAdd: append([]string{}, job.Sheet.FilePatterns()...),
	}
	for _, entry := range job.Sheet.Entries() {
		described.Fields = append(described.Fields, contract.Field{
			Name: entry.Name, Label: entry.Label, Value: entry.Value, Editable: entry.Editable, Definition: *entry.Field,
		})
		if entry.Editable && entry.Field.HoldsFiles() {
			described.MayAdd = append(described.MayAdd, patterns.FilePrefix+entry.Name)
		}
	}
	files := contract.Files{}
	for _, file := range job.Work.Files {
		if file.Content.Sum != "" {
			files[file.Disk] = file.Content.Open
			described.Files = append(described.Files,
				contract.File{Name: file.Disk, SHA256: file.Content.Sum, Editable: job.Sheet.MayWrite(file.Name)})
		}
	}
	return described, files, nil
}

// BadResultError says why a contractor's result cannot be used.
type BadResultError struct{ error }

// Collect puts a contractor's result into the task that waits for it, all of it or nothing.
func (d *Desk) Collect(ctx context.Context, sent store.Job, archive *contract.Archive) error {
	return d.withJob(ctx, sent.Short, func(job *Job) error {
		if job.Work.Job != sent.Name {
			return nil // taken back meanwhile
		}
		result, files, err := archive.Result()
		if err == nil {
			err = errors.Join(d.takeReturned(job, files, result.Removed), takeAnswers(job, result))
		}
		if err != nil {
			return BadResultError{err}
		}
		job.Work.Job, job.Work.Returned, sent.Stage = "", true, store.JobCollected
		if err := d.home.Update(func(tx *home.Tx) error {
			tx.SaveJob(sent)
			if tx.Touch(sent.Thread); !job.Task.Auto {
				tx.Notify(store.Notice{Once: "returned " + sent.Name, Thread: sent.Thread, Text: fmt.Sprintf(
					"A contractor has returned %q. Check the result: lwe show %s", sent.Title, home.Short(sent.Task))})
			}
			return keepWork(tx, job)
		}); err != nil {
			return err
		}
		return d.ensureFolder(job)
	})
}

// takeAnswers sets fields as a service would, not as if typed, so that no value can name a file on the holder's disk.
func takeAnswers(job *Job, result contract.Result) (err error) {
	if len(result.Comment) > maxComment {
		return fmt.Errorf("its comment is longer than %d KB", maxComment>>10)
	}
	if result.Outcome != "" || job.Task.Auto && job.Work.Suggested == "" {
		if job.Work.Suggested, err = job.Task.Outcome(result.Outcome); err != nil {
			return err
		}
	}
	before := job.Sheet.Entries()
	for _, name := range slices.Sorted(maps.Keys(result.Fields)) {
		same := func(e patterns.Entry) bool {
			return e.Name == name && !e.Editable && e.Value.Equal(result.Fields[name])
		}
		if !slices.ContainsFunc(before, same) {
			err = errors.Join(err, job.Sheet.Set(name, result.Fields[name]))
		}
	}
	fields := map[string]patterns.Value{}
	maps.Copy(fields, job.Work.Fields)
	maps.Copy(fields, changedFields(before, job.Sheet.Entries()))
	if job.Work.Fields = fields; strings.TrimSpace(result.Comment) != "" {
		job.Work.Draft.Comment = "From the contractor: " + result.Comment
	}
	for _, name := range job.Sheet.NamedFiles() {
		if !slices.ContainsFunc(job.Work.Files, func(f store.WorkFile) bool { return f.Name == name && f.Content.Sum != "" }) {
			err = errors.Join(err, fmt.Errorf("a field names the file %.120q, which is not among its files", name))
		}
	}
	return err
}

func (d *Desk) takeReturned(job *Job, files contract.Files, removed []string) error {
	put := func(disk string, content store.Content) error {
		i := slices.IndexFunc(job.Work.Files, func(f store.WorkFile) bool { return f.Disk == disk })
		if i < 0 && content.Sum == "" {
			return nil
		} else if i < 0 {
			i, job.Work.Files = len(job.Work.Files), append(job.Work.Files, store.WorkFile{Name: disk, Disk: disk})
		}
		file := &job.Work.Files[i]
		if file.Content.Sum != content.Sum && !job.Sheet.MayWrite(file.Name) {
			return fmt.Errorf("it adds, changes or removes %.120q, which this activity may not", disk)
		}
		file.Content = content
		return nil
	}
	for _, name := range removed {
		if err := put(name, store.Content{}); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content, err := d.readStarting(files[name])
		if err != nil {
			return fmt.Errorf("%.120q cannot be unpacked: %w", name, err)
		}
		if err := put(name, content); err != nil {
			return err
		}
	}
	var names []string
	for _, file := range job.Work.Files {
		names = append(names, file.Disk)
		for _, rival := range file.Rivals {
			names = append(names, rival.Disk)
		}
	}
	return docpkg.CheckFileNames(slices.DeleteFunc(names, func(name string) bool { return name == "" }))
}

// asEdits has a contractor's result that no step records count as the holder's own edits, so that it is kept like them.
func asEdits(work store.Work) store.Work {
	if !work.Returned {
		return work
	}
	work.Files = slices.DeleteFunc(slices.Clone(work.Files), func(f store.WorkFile) bool { return f.Content.Sum != f.Arrived })
	returned := store.Draft{Fields: map[string]string{}}
	for name, value := range work.Fields {
		returned.Fields[name] = value.String()
	}
	work.Draft = onTopOf(returned, work.Draft)
	return work
}
