package design

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"example.org/lwe/internal/yamledit"
)

// maxUndo is how many changes can be undone.
const maxUndo = 500

// state is a design's content. It never changes.
type state struct {
	Text []byte `json:"text"`
	// Files holds the starting files by name, each with its copy among the drafts; "" is the one in the folder.
	Files map[string]string `json:"files"`
}

func (s state) equal(other state) bool {
	return bytes.Equal(s.Text, other.Text) && maps.Equal(s.Files, other.Files)
}

// Design is a path's folder while it is being changed. It works in memory and is for one goroutine; what touches the
// disk is done with a [Snapshot].
type Design struct {
	Snapshot
	file *yamledit.File
	path *Path
	// topic is what the last change was about. More typing there is the same change.
	topic      string
	undo, redo []state
}

// Snapshot is a design at one moment, for any goroutine.
type Snapshot struct {
	// Folder is the path's.
	Folder string
	shelf  Shelf
	// saved is what the folder held when it was last read or written.
	now, saved state
	// base is what the path inherits, or nil.
	base    *node
	scripts map[string]string
}

// Unsaved reports whether the design differs from its folder.
func (s Snapshot) Unsaved() bool { return !s.now.equal(s.saved) }

// Same reports whether two snapshots hold the same path.
func (s Snapshot) Same(other Snapshot) bool { return s.now.equal(other.now) }

// Files returns the names of the starting files.
func (s Snapshot) Files() []string { return slices.Sorted(maps.Keys(s.now.Files)) }

// Path returns the path as it is now, to be read only.
func (d *Design) Path() *Path { return d.path }

func (d *Design) become(s state) error {
	file, err := yamledit.Parse(s.Text)
	if err != nil {
		return err
	}
	d.now, d.file = s, file
	d.path = &Path{root: wholePath.overlay(d.base, lengthened(file.Tree())), scripts: d.scripts}
	return nil
}

// Edit makes a change, all of it or nothing. Changes with the same topic, unless that is "", are undone together.
func (d *Design) Edit(topic string, change func(*Path) error) error {
	wanted := &Path{root: d.path.root.Clone(), scripts: d.scripts}
	if err := change(wanted); err != nil {
		return err
	}
	written := d.file.Tree()
	own := wanted.root
	if d.base != nil {
		own = wholePath.difference(d.base, lengthened(written), own)
		// Inherited activities come first whatever this file's order, so the one that starts may have to be named.
		if first := wanted.First(); (&Path{root: wholePath.overlay(d.base, own)}).First() != first {
			wanted.SetText(Place{"start"}, first)
			own = wholePath.difference(d.base, lengthened(written), wanted.root)
		}
	}
	text, err := d.file.Rewrite(shortened(written, own))
	if err != nil {
		return fmt.Errorf("path.yaml cannot take this change, because %w; make it in a text editor", err)
	}
	return d.advance(topic, state{text, d.now.Files})
}

func (d *Design) advance(topic string, next state) error {
	before := d.now
	if next.equal(before) {
		return nil
	}
	if err := d.become(next); err != nil {
		return err
	}
	if topic == "" || topic != d.topic {
		d.undo = append(d.undo[max(0, len(d.undo)-maxUndo+1):], before)
	}
	d.topic, d.redo = topic, nil
	return nil
}

// CanUndo reports whether there is a change to take back.
func (d *Design) CanUndo() bool { return len(d.undo) > 0 }

// CanRedo reports whether there is one to make again.
func (d *Design) CanRedo() bool { return len(d.redo) > 0 }

// Undo takes the last change back.
func (d *Design) Undo() error { return d.travel(&d.undo, &d.redo) }

// Redo makes it again.
func (d *Design) Redo() error { return d.travel(&d.redo, &d.undo) }

func (d *Design) travel(from, to *[]state) error {
	last, left := len(*from)-1, d.now
	if last < 0 {
		return nil
	}
	if err := d.become((*from)[last]); err != nil {
		return err
	}
	*from, *to, d.topic = (*from)[:last], append(*to, left), ""
	return nil
}

// Saved notes that a snapshot has been written to the folder.
func (d *Design) Saved(s Snapshot) { d.saved, d.topic = s.now, "" }

// Apply makes a prepared change of the starting files.
func (d *Design) Apply(c FileChange) error {
	// Earlier states now need the copy of what the change takes out of the folder.
	rescue := func(s *state) {
		s.Files = maps.Clone(s.Files)
		for name, kept := range c.rescued {
			if where, has := s.Files[name]; has && where == "" {
				s.Files[name] = kept
			}
		}
	}
	for _, all := range [][]state{d.undo, d.redo} {
		for i := range all {
			rescue(&all[i])
		}
	}
	rescue(&d.now)
	rescue(&d.saved)
	next := state{d.now.Text, maps.Clone(d.now.Files)}
	for _, name := range c.removed {
		delete(next.Files, name)
	}
	maps.Copy(next.Files, c.added)
	return d.advance("", next)
}
