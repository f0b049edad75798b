package desk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"example.org/lwe/internal/clerk"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/staff"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// maxComment bounds a comment, in bytes.
const maxComment = 64 << 10

// Observer is shown a step and the thread with it, inside the transaction and before anything is queued.
type Observer func(tx *home.Tx, t *patterns.Thread, step patterns.Step)

// Done completes a task with the person's input and what is in its folder, starting it first if need be.
// If it fails, nothing has changed.
func (d *Desk) Done(ctx context.Context, id string, in store.Draft, observe Observer) error {
	err := d.withJob(ctx, id, func(job *Job) error { return d.complete(ctx, job, in, observe) })
	if err == nil {
		_ = d.Tidy() // the step is safe, and the next sync tidies again
	}
	return err
}

func (d *Desk) complete(ctx context.Context, job *Job, in store.Draft, observe Observer) error {
	if err := job.workable(); err != nil {
		return err
	}
	if job.outbound() {
		return fmt.Errorf("%q is for a contractor; send it with lwe start %s, or do it yourself with lwe take-back %[2]s",
			job.Line.Title, home.Short(job.Line.ID))
	}
	if err := d.seenAsItIs(job); err != nil {
		return err
	}
	shown := len(job.Work.Services.Messages)
	if !job.Started {
		if err := d.prepare(ctx, job); err != nil {
			return err
		}
	} else if !d.Space.Exists(job.Work) {
		return errors.Join(fmt.Errorf("the task's folder was gone, and has been unpacked again as %s; "+
			"put back any edits, and complete the task again", d.Space.Dir(job.Work)), d.ensureFolder(job))
	}
	in = onTopOf(job.Work.Draft, in)
	if in.Outcome == "" {
		in.Outcome = job.Work.Suggested
	}
	files, err := d.Files(job, true)
	if err != nil {
		return err
	}
	before := job.Sheet.Entries()
	e := &entry{sheet: job.Sheet, files: files}
	if err := errors.Join(e.apply(in), d.fileProblems(job, e.files)); err != nil {
		return err
	}
	if err := d.runClosing(ctx, job, e, in); err != nil {
		return err
	}
	if len(in.Errands) == 0 {
		if err := d.makeFiles(ctx, job, e); err != nil {
			return err
		}
	}
	typed := changedFields(before, job.Sheet.Entries())
	w, err := d.takeFiles(job.Task.Holder, e.files)
	if err != nil {
		return err
	}
	return d.home.Update(func(tx *home.Tx) error {
		used := strings.Join(job.Sheet.Used(), " ")
		if err := claimForRules(tx, job); err != nil {
			return err
		}
		if err := job.refresh(tx); err != nil {
			return err
		}
		if strings.Join(job.Sheet.Used(), " ") != used {
			return fmt.Errorf("the components of %q have just changed; look at the task again", job.Line.Title)
		}
		for name, value := range typed {
			if err := job.Sheet.Set(name, value); err != nil {
				return err
			}
		}
		if job.Started {
			// What is in the folder is now in the history, so that withdrawing it loses nothing.
			job.Work.Files, job.Work.Draft, job.Work.Returned = w.recorded, store.Draft{}, false
			tx.SaveWork(job.Work)
		}
		if err := clerk.CatchUp(tx, job.Line.Thread, job.Line.ID, job.Line.Holder); err != nil {
			return err
		}
		return w.recordWithServices(tx, job, in, shown, observe)
	})
}

// Files returns a task's files as they now stand.
func (d *Desk) Files(job *Job, thorough bool) ([]workspace.File, error) {
	if !job.Started || !d.Space.Exists(job.Work) {
		return workspace.AsLaid(job.Work), nil
	}
	return d.Space.Review(job.Work, job.Sheet.MayWrite, thorough)
}

func (d *Desk) fileProblems(job *Job, files []workspace.File) error {
	var errs []error
	id := home.Short(job.Line.ID)
	for _, file := range files {
		switch {
		case file.Problem != "" && file.Attached:
			errs = append(errs, fmt.Errorf("%s %s", file.Source, file.Problem))
		case file.Problem != "":
			errs = append(errs, fmt.Errorf("%s %s. To put it aside and go on: lwe start %s --restore %q", file.Disk, file.Problem, id, file.Disk))
		case file.Unsettled && !job.Started:
			errs = append(errs, fmt.Errorf("several people changed %s in ways that clash; see their versions with: lwe start %s", file.Name, id))
		case file.Unsettled && (len(file.Merging.Clashes()) > 0 || file.Unmerged != ""):
			errs = append(errs, unsettledOffice(file, id))
		case file.Unsettled && file.Content.Sum == "":
			errs = append(errs, fmt.Errorf("several people changed %s in ways that clash; save the version to keep under that "+
				"name, or take one: lwe start %s --keep %q", file.Name, id, file.Name+"="+file.Rivals[0].By))
		case file.Unsettled:
			errs = append(errs, fmt.Errorf("several people changed %s in ways that clash; save what you want to keep as %s, "+
				"without the marker lines, or take one version: lwe start %s --keep %q",
				file.Name, d.Space.Path(job.Work, file.Disk), id, file.Name+"="+file.Rivals[0].By))
		}
	}
	return errors.Join(errs...)
}

// writing is what a step is about to write.
type writing struct {
	by    string
	parts []store.Part
	files map[string]string
	// recorded describes the folder as the step records it.
	recorded []store.WorkFile
	staff    *staff.Chooser
	memory   string
	// witnessed holds what a step for a guest adds to the decision.
	witnessed patterns.Decision
}

// takeFiles copies the files that differ from what arrived into the store, and hashes them.
func (d *Desk) takeFiles(by string, files []workspace.File) (*writing, error) {
	w := &writing{by: by, files: map[string]string{}}
	for _, file := range files {
		content := file.Content
		if file.Source != "" && file.Final.Sum == "" {
			var err error
			if content, err = d.copyIn(file.Source); err != nil {
				return nil, err
			}
		}
		if !file.Attached {
			file.Content = content
		}
		if w.recorded = append(w.recorded, file.WorkFile); file.Final.Sum != "" {
			content = file.Final
		}
		switch {
		case file.Gone && (file.Arrived != "" || file.Contended):
			w.files[file.Name] = ""
		case !file.Gone && content.Sum != file.Arrived:
			part, err := home.NewPart(by, patterns.FilePrefix+file.Name, content)
			if err != nil {
				return nil, err
			}
			w.parts, w.files[file.Name] = append(w.parts, part), part.Hash
		}
	}
	return w, nil
}

func (d *Desk) copyIn(name string) (store.Content, error) {
	file, err := os.Open(name)
	if err != nil {
		return store.Content{}, fmt.Errorf("cannot read a file: %w; close any program that has it open, and try again", err)
	}
	defer file.Close()
	return d.home.Prepare(file)
}

// draft turns a sheet and the rest of the input into a step.
func (w *writing) draft(sheet *patterns.Sheet, in store.Draft, trial bool, keep func(string, patterns.Value) string) (patterns.Step, error) {
	decision := patterns.Decision{By: w.by, Errands: in.Errands, Outcome: in.Outcome, Roles: in.Roles, Files: w.files, Trial: trial}
	decision.Staff = w.staff.Choose
	decision.For, decision.Evidence, decision.DKIM = w.witnessed.For, w.witnessed.Evidence, w.witnessed.DKIM
	if len(in.Comment) > maxComment {
		return patterns.Step{}, fmt.Errorf("the comment is longer than %d KB; put it in a file", maxComment>>10)
	}
	if comment := strings.TrimSpace(strings.ToValidUTF8(in.Comment, "\uFFFD")); comment != "" {
		decision.Comment = keep(patterns.CommentPart, patterns.Text(comment))
	}
	return sheet.Complete(decision, keep)
}

// record signs and stores the step.
func (w *writing) record(tx *home.Tx, sheet *patterns.Sheet, in store.Draft, observe Observer) error {
	w.staff = staff.NewChooser(tx)
	step, err := w.draft(sheet, in, false, func(name string, value patterns.Value) string {
		part := tx.NewValuePart(w.by, name, value)
		w.parts = append(w.parts, part)
		return part.Hash
	})
	if err != nil {
		return err
	}
	var written []store.Part
	for _, part := range w.parts {
		if step.Writes[part.Name] == part.Hash {
			written = append(written, part)
		}
	}
	w.staff.Remember()
	step.Memory = w.memory
	t, err := clerk.Record(tx, step, written)
	if err == nil && observe != nil {
		observe(tx, t, step)
	}
	return err
}

// Preview shows what completing a task would do, despite any field that is not filled in. It runs no service.
func (d *Desk) Preview(id string, in store.Draft, observe Observer) error {
	job, err := home.Read(d.home, func(tx *home.Tx) (*Job, error) { return Load(tx, id) })
	if err != nil {
		return err
	}
	files, err := d.Files(job, false)
	if err != nil {
		return err
	}
	return d.home.View(func(tx *home.Tx) error {
		if err := errors.Join(job.refresh(tx), job.workable()); err != nil {
			return err
		}
		if in = onTopOf(job.Work.Draft, in); in.Outcome == "" {
			in.Outcome = job.Work.Suggested
		}
		MergeFields(job.Sheet)
		e := &entry{sheet: job.Sheet, files: files}
		_ = e.apply(in) // what does not fit is left out, and Done says why
		standIn := func(part string) string {
			sum, _ := store.Sum(strings.NewReader(part))
			return sum
		}
		w := &writing{by: job.Line.Holder, files: map[string]string{}, staff: staff.NewChooser(tx)}
		for _, file := range e.files {
			if change := file.Change(); change == "removed" {
				w.files[file.Name] = ""
			} else if change != "" && file.Problem == "" {
				w.files[file.Name] = standIn(file.Name + "/")
			}
		}
		step, err := w.draft(job.Sheet, in, true, func(part string, _ patterns.Value) string { return standIn(part) })
		if err != nil {
			return err
		}
		step.At = tx.Now
		observe(tx, tx.Thread(job.Line.Thread).Trying(standIn(""), step), step)
		return nil
	})
}
