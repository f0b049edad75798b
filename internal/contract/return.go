package contract

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// Answer is what a contractor types.
type Answer struct {
	Outcome, Comment string
	Fields           map[string]string
}

// Return checks the work in a contractor's folder against its job, and hands it in. The folder stays as it is.
func (b Board) Return(ctx context.Context, folder string, answer Answer) (Job, error) {
	t, err := ReadTicket(folder)
	if err != nil {
		return Job{}, err
	}
	data, err := os.ReadFile(filepath.Join(folder, jobFile))
	if err != nil {
		return Job{}, fmt.Errorf("the job is not unpacked; finish that with: lwe contractor take %s %s", t.URL, folder)
	}
	job, err := decode[Job](jobFile, data)
	if err != nil {
		return job, err
	}
	result, fieldProblems := job.result(answer)
	files, err := job.changes(filepath.Join(folder, filesFolder), &result)
	if err := errors.Join(fieldProblems, err); err != nil {
		return job, err
	}
	a, err := pack("", resultFile, result, files)
	if err != nil {
		return job, fmt.Errorf("the result cannot be sent: %w", err)
	}
	defer a.Close()
	return job, b.handIn(ctx, t, a)
}

func (b Board) handIn(ctx context.Context, t Ticket, a *Archive) error {
	wanted := func() error {
		mine, err := b.Exists(ctx, Taken.file(t.name()))
		if err == nil && !mine {
			err = fmt.Errorf("the job %s is over: its result has been collected, or it was withdrawn. Your folder is as you left it", t.Job)
		}
		return err
	}
	if err := wanted(); err != nil {
		return err
	}
	if returned, err := b.Exists(ctx, Returned.file(t.Job)); err != nil {
		return err
	} else if returned {
		return fmt.Errorf("the job %s has already been returned, and waits to be collected", t.Job)
	}
	if err := b.Stage(ctx, t.name(), a); err != nil {
		return err
	}
	if err := wanted(); err != nil { // an upload can take long
		return errors.Join(err, b.Delete(ctx, Uploading.file(t.name())))
	}
	return b.Move(ctx, Uploading.file(t.name()), Returned.file(t.Job))
}

// result reads an answer as the holder's client will, so that the contractor hears of mistakes at once.
func (j Job) result(answer Answer) (Result, error) {
	result := Result{Version: Version, Comment: answer.Comment, Fields: map[string]patterns.Value{}}
	var err error
	result.Outcome, err = patterns.Task{Title: j.Title, Outcomes: j.Outcomes}.Outcome(answer.Outcome)
	errs, editable := []error{err}, []string{}
	for _, field := range j.Fields {
		if !field.Editable {
			continue
		}
		editable = append(editable, field.Name)
		value, err := field.Value, error(nil)
		if typed, given := answer.Fields[field.Name]; given {
			value, err = field.Definition.Parse(typed)
			result.Fields[field.Name] = value
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", field.Name, err))
		} else if field.Definition.Required && value.IsEmpty() {
			errs = append(errs, fmt.Errorf("%s is required; fill it in with --set %[1]s=VALUE", field.Name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(answer.Fields)) {
		if len(editable) == 0 {
			errs = append(errs, fmt.Errorf("this job may change no field; leave out %q", name))
		} else if !slices.Contains(editable, name) {
			errs = append(errs, fmt.Errorf("%q is not a field that this job may change%s", name, patterns.Hint(name, editable)))
		}
	}
	return result, errors.Join(errs...)
}

// changes returns the files that differ from the job's, and notes in the result which were removed.
func (j Job) changes(dir string, result *Result) (Files, error) {
	files, sent := Files{}, map[string]string{}
	for _, file := range j.Files {
		sent[file.Name] = file.SHA256
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(disk string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || workspace.IsLitter(disk) {
			return err
		}
		name := norm.NFC.String(disk)
		if !entry.Type().IsRegular() {
			return fmt.Errorf("%s is a link or a device, not a file; put a copy of the file there instead", name)
		}
		open := func() (io.ReadCloser, error) { return os.Open(filepath.Join(dir, filepath.FromSlash(disk))) }
		sum, err := sumOf(open)
		was := sent[name]
		if delete(sent, name); err != nil || sum == was {
			return err
		}
		if files[name] = open; !j.mayWrite(name) {
			return fmt.Errorf("this job may not add or change %s; undo that, or take it out of the folder (%s)", name, j.mayEdit())
		}
		return nil
	})
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		if j.mayWrite(name) {
			result.Removed = append(result.Removed, name)
		}
	}
	return files, errors.Join(err, strays(filepath.Dir(dir)))
}

func (j Job) mayEdit() string {
	if len(j.MayAdd) == 0 {
		return "it may edit no file"
	}
	return "it may edit: " + strings.Join(j.MayAdd, ", ")
}

// strays refuses work that was saved beside the folder files, and so would be left behind.
func strays(folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); name != jobFile && name != ticketFile && name+"/" != filesFolder && !workspace.IsLitter(name) {
			return fmt.Errorf("%s is outside the folder files, and would not be returned; move it in, or away", name)
		}
	}
	return err
}

func sumOf(open func() (io.ReadCloser, error)) (string, error) {
	r, err := open()
	if err != nil {
		return "", err
	}
	defer r.Close()
	return store.Sum(r)
}
