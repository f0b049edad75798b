package desk

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/clerk"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// ForGuest returns a guest's task as they are shown it: with what branches changed joined, and without a folder.
// No service runs.
func (d *Desk) ForGuest(ticket store.Ticket) (*Job, error) {
	job := &Job{
		Line: store.Task{Thread: ticket.Thread, ID: ticket.Task, Holder: ticket.Guest, Title: ticket.Title},
		Work: store.Work{Used: ticket.Used},
	}
	src, err := home.Read(d.home, func(tx *home.Tx) (*sources, error) { return loadSources(tx, job) })
	if err != nil || job.Task.Short {
		return job, err
	}
	job.Work.Used = job.Sheet.Used()
	if err := d.number(job, src.path); err != nil {
		return nil, err
	}
	before := job.Sheet.Entries()
	MergeFields(job.Sheet)
	job.Work.Fields = changedFields(before, job.Sheet.Entries())
	for _, file := range job.Sheet.Files() {
		laid, err := d.mergeFile(file, src, job.Sheet.Key(file.Name))
		if err != nil {
			return nil, err
		}
		job.Work.Files = append(job.Work.Files, laid)
	}
	if err := d.gather(job, src); err != nil {
		return nil, err
	}
	d.concatenateAtStart(context.Background(), job)
	nameOnDisk(job.Work.Files)
	return job, nil
}

// Answer is what someone without LWE has given by mail. Nothing in it can name a file on this disk.
type Answer struct {
	// Draft holds the outcome, the fields as typed, the roles and the comment.
	store.Draft
	Files []docpkg.Attachment
	// Evidence is the raw mail, and DKIM the result of that check.
	Evidence store.Content
	DKIM     string
	// Lenient leaves out the fields and files that do not fit, unless Insisted names the field.
	Lenient  bool
	Insisted []string
}

// UnfitError says why an answer cannot complete its task.
type UnfitError struct{ error }

// CompleteFor records a guest's answer as its witness. It calls also in the same transaction, first.
func (d *Desk) CompleteFor(job *Job, answer Answer, also func(*home.Tx) error) error {
	before := job.Sheet.Entries()
	e := &entry{sheet: job.Sheet, files: workspace.AsLaid(job.Work)}
	if err := d.applyAnswer(e, answer, false); err != nil {
		return err
	}
	if err := d.makeFiles(context.Background(), job, e); err != nil {
		return UnfitError{err}
	}
	typed := changedFields(before, job.Sheet.Entries())
	w, err := d.takeFiles(job.Task.Witness, e.files)
	if err != nil {
		return err
	}
	w.witnessed = patterns.Decision{For: job.Line.Holder, DKIM: answer.DKIM}
	if answer.Evidence.Sum != "" {
		evidence, err := home.NewPart(w.by, patterns.EvidencePart, answer.Evidence)
		if err != nil {
			return err
		}
		w.parts, w.witnessed.Evidence = append(w.parts, evidence), evidence.Hash
	}
	return d.home.Update(func(tx *home.Tx) error {
		if err := errors.Join(also(tx), job.refresh(tx)); err != nil {
			return err
		}
		for name, value := range typed {
			if err := job.Sheet.Set(name, value); err != nil {
				return UnfitError{err}
			}
		}
		if err := clerk.CatchUp(tx, job.Line.Thread, job.Line.ID, job.Line.Holder); err != nil {
			return err
		}
		if err := w.record(tx, job.Sheet, answer.Draft, nil); err != nil {
			return UnfitError{err}
		}
		return nil
	})
}

// BeginByMail is [Desk.Begin] for what an applicant has sent. It calls observe inside the transaction.
func (d *Desk) BeginByMail(path *patterns.Path, starting map[string][]byte, starter string, answer Answer, observe Observer) error {
	e := &entry{sheet: path.Begin(starter)}
	for _, name := range slices.Sorted(maps.Keys(starting)) {
		if err := d.put(e, name, starting[name]); err != nil {
			return err
		}
	}
	if err := d.applyAnswer(e, answer, true); err != nil {
		return err
	}
	w, err := d.takeFiles(starter, e.files)
	if err != nil {
		return err
	}
	return d.home.Update(func(tx *home.Tx) error {
		if err := w.record(tx, e.sheet, answer.Draft, observe); err != nil {
			return UnfitError{err}
		}
		return nil
	})
}

// applyAnswer enters an answer's fields and files. At a thread's beginning no attachment replaces anything.
func (d *Desk) applyAnswer(e *entry, answer Answer, beginning bool) error {
	var unfit []error
	named := e.sheet.NamedFiles()
	for _, name := range slices.Sorted(maps.Keys(answer.Fields)) {
		if err := e.sheet.Enter(name, answer.Fields[name]); err != nil && (!answer.Lenient || slices.Contains(answer.Insisted, name)) {
			unfit = append(unfit, err)
		}
	}
	p := &placing{Desk: d, entry: e, left: e.changed(answer.Files), beginning: beginning}
	if err := p.inFields(named); err != nil && !answer.Lenient {
		unfit = append(unfit, err)
	}
	if err := p.inFiles(); err != nil && !answer.Lenient {
		unfit = append(unfit, err)
	}
	e.dropUnnamed(named)
	workspace.MarkCollisions(e.files)
	for _, file := range e.files {
		if file.Unsettled {
			unfit = append(unfit, fmt.Errorf("several people changed %s in ways that clash, and no version to keep is attached", file.Name))
		} else if file.Problem != "" {
			unfit = append(unfit, fmt.Errorf("%s %s", file.Name, file.Problem))
		}
	}
	if p.failure == nil && len(unfit) > 0 {
		return UnfitError{errors.Join(unfit...)}
	}
	return p.failure
}

// changed leaves out the attachments that merely come back as they were sent, and cleans the names of the rest.
func (e *entry) changed(files []docpkg.Attachment) (changed []docpkg.Attachment) {
	for _, file := range files {
		file.Name = docpkg.CleanFileName(file.Name[strings.LastIndexAny(file.Name, `/\`)+1:])
		sum, _ := store.Sum(strings.NewReader(string(file.Content))) // a string can always be read
		if !slices.ContainsFunc(e.files, func(f workspace.File) bool {
			return f.Content.Sum == sum && !f.Unsettled && sameName(f.Name, file.Name)
		}) {
			changed = append(changed, file)
		}
	}
	return changed
}
