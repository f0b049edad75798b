package desk

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"example.org/lwe/internal/device"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// StartingFiles maps the names of a path's starting files to a way of reading each.
type StartingFiles map[string]func() (io.ReadCloser, error)

// Begin records the first step of a new thread, as one of the person's addresses, and returns the thread's name.
func (d *Desk) Begin(path *patterns.Path, starting StartingFiles, as string, in store.Draft) (thread string, err error) {
	starter, err := home.Read(d.home, func(tx *home.Tx) (string, error) { return tx.OwnAddress(as) })
	if err != nil {
		return "", err
	}
	files, err := d.takeStarting(starting)
	if err != nil {
		return "", err
	}
	in.Errands = nil
	b, err := d.prepareBeginning(path, files, starter, in)
	if err != nil {
		return "", err
	}
	return home.Change(d.home, func(tx *home.Tx) (string, error) { return b.record(tx, in) })
}

// beginning is a thread's first step, with its files already in the store.
type beginning struct {
	path    *patterns.Path
	sheet   *patterns.Sheet
	writing *writing
}

func (d *Desk) prepareBeginning(path *patterns.Path, files []workspace.File, starter string, in store.Draft) (*beginning, error) {
	e, err := beginEntry(path, files, starter, in)
	if err != nil {
		return nil, err
	}
	w, err := d.takeFiles(starter, e.files)
	return &beginning{path, e.sheet, w}, err
}

func beginEntry(path *patterns.Path, files []workspace.File, starter string, in store.Draft) (*entry, error) {
	e := &entry{sheet: path.Begin(starter), files: files}
	errs := []error{e.apply(onTopOf(store.Draft{}, in))}
	for _, file := range e.files {
		if file.Problem != "" {
			errs = append(errs, fmt.Errorf("%s %s", file.Name, file.Problem))
		}
	}
	return e, errors.Join(errs...)
}

func (b *beginning) record(tx *home.Tx, in store.Draft) (thread string, err error) {
	b.writing.memory = device.Inherited(tx, b.path)
	err = b.writing.record(tx, b.sheet, in, func(_ *home.Tx, t *patterns.Thread, _ patterns.Step) { thread = t.ID() })
	return thread, err
}

func (d *Desk) takeStarting(starting StartingFiles) ([]workspace.File, error) {
	var files []workspace.File
	for _, name := range slices.Sorted(maps.Keys(starting)) {
		content, err := d.readStarting(starting[name])
		if err != nil {
			return nil, fmt.Errorf("cannot read the path's file %s: %w", name, err)
		}
		files = append(files, workspace.File{WorkFile: store.WorkFile{Name: name, Content: content}})
	}
	return files, nil
}

func (d *Desk) readStarting(open func() (io.ReadCloser, error)) (store.Content, error) {
	r, err := open()
	if err != nil {
		return store.Content{}, err
	}
	defer r.Close()
	return d.home.Prepare(r)
}
