package desk

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/device"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/staff"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// Opening is how a thread would stand once it was started and its first task completed.
type Opening struct {
	Title string
	// Completes says that the first task is the starter's, and can be done at once.
	Completes bool
	// Holders are those who would then have it.
	Holders []string
}

// TryOpening finds what would be wrong with starting a thread and completing its first task. It stores nothing, reads
// no file and runs no service, so it cannot judge the fields that a service may yet fill in.
func TryOpening(tx *home.Tx, path *patterns.Path, starting StartingFiles, starter string, in store.Draft) (Opening, error) {
	var files []workspace.File
	for _, name := range slices.Sorted(maps.Keys(starting)) {
		files = append(files, workspace.File{WorkFile: store.WorkFile{Name: name}})
	}
	e, err := beginEntry(path, files, starter, in)
	if err != nil {
		return Opening{}, err
	}
	values := map[string]patterns.Value{}
	held := func(v patterns.Version) (patterns.Value, bool) {
		value, found := values[v.Hash]
		return value, found
	}
	keep := func(_ string, value patterns.Value) string {
		hash := fmt.Sprintf("%064d", len(values))
		values[hash] = value
		return hash
	}
	w := &writing{by: starter, files: map[string]string{}, staff: staff.NewChooser(tx)}
	for _, file := range e.files {
		w.files[file.Name] = keep("", patterns.Value{})
	}
	step, err := w.draft(e.sheet, store.Draft{Roles: in.Roles}, false, keep)
	if err != nil {
		return Opening{}, err
	}
	id := keep("", patterns.Value{})
	step.At, w.files = tx.Now, nil
	t := patterns.NewThread(id, docpkg.CheckFileName).Trying(id, step)
	if rejected := t.Rejected(); len(rejected) > 0 {
		return Opening{}, errors.New(rejected[0].Reason)
	}
	opening := Opening{Title: e.sheet.Title()}
	for _, task := range doable(tx, t, held) {
		sheet, err := t.Sheet(task.ID, nil, held)
		if err != nil {
			return opening, err
		}
		w.by, opening.Completes = task.Holder, true
		serviced := task.Service != "" || len(sheet.ClosingServices()) > 0 || len(t.ServiceRuns(task.ID, tx.Now, held)) > 0
		if task.Service != "" && in.Outcome == "" && len(task.Outcomes) > 1 { // the service may name it
			return opening, nil
		}
		if step, err = w.draft(sheet, store.Draft{Outcome: in.Outcome, Comment: in.Comment}, serviced, keep); err != nil {
			return opening, err
		}
		step.At = tx.Now
		t = t.Trying(keep("", patterns.Value{}), step)
	}
	if !opening.Completes && in.Outcome+in.Comment != "" {
		return opening, errors.New("the first task is not one that you can complete now, so it takes no outcome or comment; leave them out")
	}
	for _, task := range t.Tasks() {
		if !slices.Contains(opening.Holders, task.Holder) {
			opening.Holders = append(opening.Holders, task.Holder)
		}
	}
	return opening, nil
}

// doable returns the person's tasks that need nothing but their input: no time, signal, contractor or face check.
func doable(tx *home.Tx, t *patterns.Thread, values patterns.Values) []patterns.Task {
	return slices.DeleteFunc(slices.Clone(t.Tasks()), func(task patterns.Task) bool {
		return !tx.Mine(task.Holder) || !task.Ready || task.Choice || task.Blocked != "" || task.External != "" ||
			t.NotBefore(task, values).After(tx.Now) || t.Protection(task.ID, task.Holder).Protected
	})
}

// RowError is why one of several threads could not be started.
type RowError struct {
	// Index counts from 0.
	Index int
	Err   error
}

func (e *RowError) Error() string { return e.Err.Error() }
func (e *RowError) Unwrap() error { return e.Err }

// BeginAll starts a thread for each input and completes its first task, all in one transaction. Started is called
// inside it for each thread; if it fails, or anything else does, no thread is started.
func (d *Desk) BeginAll(ctx context.Context, path *patterns.Path, starting StartingFiles, starter string, inputs []store.Draft,
	started func(tx *home.Tx, i int, thread string) error,
) error {
	files, err := d.takeStarting(starting)
	if err != nil {
		return err
	}
	beginnings := make([]*beginning, len(inputs))
	for i, in := range inputs {
		if beginnings[i], err = d.prepareBeginning(path, slices.Clone(files), starter, in); err != nil {
			return &RowError{i, err}
		} else if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return d.home.Together(func(h *home.Home) error {
		joined := &Desk{home: h, Space: d.Space, World: d.World}
		for i, in := range inputs {
			thread, err := joined.open(ctx, beginnings[i], in)
			if err == nil {
				err = h.Update(func(tx *home.Tx) error { return started(tx, i, thread) })
			}
			if beginnings[i] = nil; ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				return &RowError{i, err}
			}
		}
		return nil
	})
}

// open records a thread's first step, and completes its first task. That takes no lock: nobody else can see it yet.
func (d *Desk) open(ctx context.Context, b *beginning, in store.Draft) (thread string, err error) {
	var first []patterns.Task
	err = d.home.Update(func(tx *home.Tx) error {
		thread, err = b.record(tx, store.Draft{Roles: in.Roles})
		if err == nil {
			first = doable(tx, tx.Thread(thread), tx.Values(thread))
		}
		return err
	})
	if err == nil && b.path.Negotiates() {
		err = d.Sense()
	}
	for _, task := range first {
		var job *Job
		if err == nil {
			job, err = home.Read(d.home, func(tx *home.Tx) (*Job, error) { return Load(tx, home.TaskKey(task.ID)) })
		}
		if err == nil {
			err = d.complete(ctx, job, store.Draft{Outcome: in.Outcome, Comment: in.Comment}, nil)
		}
		if errors.Is(err, device.ErrPermission) {
			return "", fmt.Errorf("%q cannot go on yet: %w; start one thread of this path by itself, and answer there", task.Title, device.ErrPermission)
		}
	}
	return thread, err
}
