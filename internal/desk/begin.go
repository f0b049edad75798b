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
	e := &entry{sheet: path.Begin(starter)}
	in.Errands = nil
	for _, name := range slices.Sorted(maps.Keys(starting)) {
		content, err := d.readStarting(starting[name])
		if err != nil {
			return "", fmt.Errorf("cannot read the path's file %s: %w", name, err)
		}
		e.files = append(e.files, workspace.File{WorkFile: store.WorkFile{Name: name, Content: content}})
	}
	errs := []error{e.apply(onTopOf(store.Draft{}, in))}
	for _, file := range e.files {
		if file.Problem != "" {
			errs = append(errs, fmt.Errorf("%s %s", file.Name, file.Problem))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return "", err
	}
	w, err := d.takeFiles(starter, e.files)
	if err != nil {
		return "", err
	}
	err = d.home.Update(func(tx *home.Tx) error {
		w.memory = device.Inherited(tx, path)
		return w.record(tx, e.sheet, in, func(_ *home.Tx, t *patterns.Thread, _ patterns.Step) { thread = t.ID() })
	})
	return thread, err
}

func (d *Desk) readStarting(open func() (io.ReadCloser, error)) (store.Content, error) {
	r, err := open()
	if err != nil {
		return store.Content{}, err
	}
	defer r.Close()
	return d.home.Prepare(r)
}
