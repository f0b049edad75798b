package ui

import (
	"errors"
	"fmt"
	"path/filepath"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/kit"
)

// saveAnd saves, and goes on if that works.
func (s *studio) saveAnd(then func()) {
	d, snapshot := s.desk, s.design.Snapshot
	if !snapshot.Unsaved() {
		then()
		return
	}
	inOrder(d.ctx, d.app, func() (struct{}, error) { return struct{}{}, snapshot.Save() }, func(_ struct{}, err error) {
		switch {
		case errors.Is(err, design.ErrChanged):
			s.askToOverwrite(then)
		case err != nil:
			d.app.fail(err)
		default:
			s.design.Saved(snapshot)
			s.changed()
			then()
		}
	})
}

func (s *studio) askToOverwrite(then func()) {
	d, snapshot, kept := s.desk, s.design.Snapshot, ""
	var dialog *kit.Dialog
	dialog = d.app.ask(question{
		title: lang.L("Someone else has changed this path"), verb: lang.L("Replace their version"), danger: true,
		body: []kit.Object{
			kit.Para(fmt.Sprintf(lang.L("The folder %s has changed since you opened it, so nothing was saved. "+
				"You can keep both versions, or put yours in its place; theirs is then kept in a subfolder."),
				s.design.Folder), kit.Body),
			kit.Flow(0, button(lang.L("Save mine as a new design"), func() {
				dialog.Close()
				s.saveAsNew()
			})),
		},
		prepare: just(func() (err error) {
			kept, err = snapshot.Overwrite()
			return err
		}),
		done: func() {
			s.design.Saved(snapshot)
			s.changed()
			d.app.toast.say(fmt.Sprintf(lang.L("Saved. Their version is in the subfolder %s."), filepath.Base(kept)))
			then()
		},
	})
}

// saveAsNew goes on in a copy, which takes the unsaved changes with it.
func (s *studio) saveAsNew() {
	d, snapshot := s.desk, s.design.Snapshot
	inOrder(d.ctx, d.app, func() (string, error) { return snapshot.CopyTo(string(d.shelf())) }, func(folder string, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		s.finish(s.design.Same(snapshot))
		d.design(folder)
	})
}

func (s *studio) askToDiscard() {
	d := s.desk
	var dialog *kit.Dialog
	dialog = d.app.dialog(lang.L("Discard the unsaved changes?"), kit.NewButton(kit.Danger, "", lang.L("Discard"), func() {
		dialog.Close()
		s.finish(true)
		d.show(pathsPage)
		d.design(s.design.Folder)
	}), kit.Para(lang.L("The path opens again as it is in its folder."), kit.Body))
}

// leave goes back to the list, and first asks about unsaved changes.
func (s *studio) leave() {
	d := s.desk
	back := func() {
		s.close()
		d.show(pathsPage)
	}
	if !s.design.Unsaved() {
		back()
		return
	}
	var dialog *kit.Dialog
	dialog = d.app.dialog(lang.L("Save your changes?"), kit.NewButton(kit.Primary, "", lang.L("Save"), func() {
		dialog.Close()
		s.saveAnd(back)
	}), kit.Para(lang.L("Threads that have started keep the path that they started with."), kit.Body),
		kit.Flow(8, button(lang.L("Keep them for later"), func() {
			dialog.Close()
			back()
		}), kit.NewButton(kit.Danger, "", lang.L("Discard them"), func() {
			dialog.Close()
			s.finish(true)
			d.show(pathsPage)
		})))
}

func (s *studio) close() { s.finish(!s.design.Unsaved()) }

// finish stores the unsaved work for the last time, or discards it.
func (s *studio) finish(discard bool) {
	if s.closed {
		return
	}
	s.closed = true
	work := s.design.Keep
	if discard {
		work = s.design.Discard
	}
	s.desk.do("", work)
}
