package ui

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func (a *activity) fileNames() []string {
	var names []string
	for _, f := range a.task.Files {
		if f.Change != "removed" {
			names = append(names, f.Name)
		}
	}
	return names
}

func (a *activity) mayAdd() bool { return a.task.State == lwe.Started && len(a.task.MayAdd) > 0 }

func (a *activity) showFiles() {
	t, app := a.task, a.desk.app
	a.glimpses.refresh(a.ctx, app, t.Files)
	a.files.Show([]any{t.Files, t.MayAdd, t.Folder, t.State}, func() kit.Object {
		a.unsettled = nil
		folder := link(look.Folder, lang.L("Show folder"), func() { app.showFolder(t.Folder) })
		return kit.Section(lang.L("Files"), when(t.Folder != "", folder), kit.Each(10, t.Files, a.file), a.dropZone())
	})
}

func (a *activity) dropZone() kit.Object {
	if !a.mayAdd() {
		return nil
	}
	hint := lang.L("Drop files on this window to add them.")
	if !slices.Contains(a.task.MayAdd, "files") {
		names := strings.ReplaceAll(" "+strings.Join(a.task.MayAdd, ", "), " files/", " ")
		hint = fmt.Sprintf(lang.L("Drop files on this window to add them. Allowed names:%s"), names)
	}
	return kit.Well(kit.Row(8, kit.Para(hint, kit.Small), link(look.Plus, lang.L("Add a file…"), func() {
		a.desk.app.chooseFile(func(path string) { a.add([]string{path}) })
	})))
}

func changeStatus(f lwe.File) kit.Status {
	switch {
	case len(f.Clash) > 0:
		return kit.Status{Text: lang.L("Clash"), Tone: look.Warn}
	case f.Change == "removed":
		return kit.Status{Text: lang.L("Removed"), Tone: look.Bad}
	case f.Change != "":
		names := map[string]string{"added": lang.L("Added"), "changed": lang.L("Changed"), "merged": lang.L("Merged")}
		return kit.Status{Text: names[f.Change], Tone: look.Accent}
	case !f.Editable:
		return kit.Status{Text: lang.L("Read only"), Tone: look.Neutral}
	}
	return kit.Status{}
}

func (a *activity) file(f lwe.File) kit.Object {
	if a.task.State != lwe.Started {
		return fileLine(f)
	}
	there := f.Path != "" && f.Change != "removed"
	restore := kit.NewButton(kit.Tool, look.Undo, fmt.Sprintf(lang.L("Restore %s"), f.Name), func() { a.restore(f) })
	remove := kit.NewButton(kit.Tool, look.Bin, fmt.Sprintf(lang.L("Remove %s"), f.Name), func() { a.remove(f) })
	line := fileLine(f, kit.Chip(changeStatus(f)),
		when(there, link("", lang.L("Open"), func() { a.desk.app.openFile(f.Path) })),
		when(there, a.desk.app.previewLink(f.Name, fromDisk(f.Path))),
		when(f.Problem != "" || f.Change == "changed" || f.Change == "removed", restore),
		when(there && f.Editable, remove))
	shown := kit.Column(8, line, a.fileProblem(f), a.glimpses.of(f), a.clash(f))
	if a.unsettled == nil && isUnsettled(f) {
		a.unsettled = shown
	}
	return shown
}

func isUnsettled(f lwe.File) bool { return len(f.Clash) > 0 || f.Problem != "" }

func (a *activity) fileProblem(f lwe.File) kit.Object {
	if len(f.Clash) > 0 {
		return nil
	}
	return kit.Banner(look.Bad, advice(f.Problem),
		kit.Flow(0, link(look.Undo, lang.L("Undo this, and keep my copy aside"), func() { a.restore(f) })))
}

// insistOnFiles scrolls to the first file that has to be settled, and reports whether there is one.
func (a *activity) insistOnFiles(files []lwe.File) bool {
	if !slices.ContainsFunc(files, isUnsettled) {
		return false
	}
	a.task.Files = files
	a.showFiles()
	if a.desk.app.settle(); a.unsettled != nil {
		kit.Reveal(a.unsettled)
	}
	return true
}

func (a *activity) clash(f lwe.File) kit.Object {
	if len(f.Clash) == 0 {
		return nil
	}
	if len(f.Clashes) > 0 {
		return a.clashes(f)
	}
	d := a.desk
	var cards []kit.Object
	for _, version := range f.Clash {
		open := kit.Object(link("", lang.L("Open"), func() { d.app.openFile(version.Path) }))
		if version.Path == "" {
			open = kit.Label(lang.L("Removed it"), kit.Small)
		}
		keep := link(look.Tick, lang.L("Keep this"), func() {
			d.do("", func() error { return d.engine.Keep(a.id, f.Name, version.By) })
		})
		cards = append(cards, kit.Pad(10, 10, kit.NewPanel(look.Surface, look.Rule, 8), kit.Column(6,
			kit.Row(6, kit.Avatar(version.By, 22), kit.Line(version.By, kit.Small)), kit.Flow(4, open,
				when(version.Path != "", d.app.previewLink(f.Name, fromDisk(version.Path))), keep))))
	}
	return kit.Banner(look.Warn, clashAdvice(f), kit.Grid(160, 8, cards...))
}

func (a *activity) remove(f lwe.File) {
	d := a.desk
	d.app.ask(question{
		title: fmt.Sprintf(lang.L("Remove %s?"), f.Name), verb: lang.L("Remove"), danger: true,
		body:    []kit.Object{kit.Para(lang.L("The next people will not get this file."), kit.Body)},
		prepare: just(func() error { return d.engine.RemoveFile(a.id, f.Name) }), done: d.saying(""),
	})
}

func (a *activity) restore(f lwe.File) {
	d := a.desk
	inOrder(d.ctx, d.app, func() (string, error) { return d.engine.Restore(a.id, f.Name) },
		func(kept string, err error) {
			d.refresh()
			switch {
			case err != nil:
				d.app.fail(err)
			case kept != "":
				d.app.dialog(fmt.Sprintf(lang.L("%s is back as it was"), f.Name), nil,
					kit.Para(lang.L("Your own version has been kept here:"), kit.Body),
					kit.Well(kit.Prose(kept, kit.Code)),
					kit.Flow(0, link(look.Folder, lang.L("Show folder"), func() {
						d.app.showFolder(filepath.Dir(kept))
					})))
			}
		})
}

// add asks first where a file would take the place of one of the document's.
func (a *activity) add(paths []string) {
	d := a.desk
	work := func() error {
		going := d.app.progress(lang.L("Adding files…"))
		defer going.end()
		var errs []error
		for i, path := range paths {
			errs = append(errs, d.engine.AddFile(a.id, path))
			going.report(i+1, len(paths))
		}
		return errors.Join(errs...)
	}
	replaced := filter(a.fileNames(), func(name string) bool {
		return slices.ContainsFunc(paths,
			func(path string) bool { return strings.EqualFold(filepath.Base(path), name) })
	})
	done := fmt.Sprintf(lang.L("Files added: %d"), len(paths))
	if len(replaced) == 0 {
		d.do(done, work)
		return
	}
	d.app.ask(question{
		title: fmt.Sprintf(lang.L("Replace %s?"), strings.Join(replaced, ", ")), verb: lang.L("Replace"),
		body:    []kit.Object{kit.Para(lang.L("The document already has a file of that name."), kit.Body)},
		prepare: just(work), done: d.saying(done),
	})
}

// drop takes any file but a package: a saved mail may well belong in a document.
func (a *activity) drop(paths []string) bool {
	if !a.mayAdd() || slices.ContainsFunc(paths, func(path string) bool { return ending(path) == ".lwe" }) {
		return false
	}
	a.add(paths)
	kit.Reveal(a.files.Box)
	return true
}

// watch follows the task's folder, which has no name until it exists: a task counts as started a moment before that.
func (w *draft) watch(folder string) {
	if w.unwatch != nil {
		if folder == w.watched {
			return
		}
		w.unwatch()
	}
	ctx, unwatch := context.WithCancel(w.ctx)
	w.watched, w.unwatch = folder, unwatch
	w.page.desk.app.jobs.Go(func() { w.page.watchFolder(ctx, folder) })
}

// watchFolder notices edits made in other programs. It polls, which also works where file systems send no events.
// Without a folder, it asks again for one.
func (a *activity) watchFolder(ctx context.Context, folder string) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for seen := ""; ; {
		if now := listing(folder); now != seen || folder == "" {
			seen = now
			a.desk.app.post(ctx, a.reload)
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
			return
		}
	}
}

// listing changes whenever a file in the folder does. What cannot be read is for the engine to report.
func listing(folder string) string {
	var all strings.Builder
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil {
			fmt.Fprintln(&all, path, info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return all.String()
}

func localPaths(uris []fyne.URI) []string {
	var paths []string
	for _, uri := range uris {
		if uri.Scheme() == "file" {
			paths = append(paths, filepath.FromSlash(uri.Path()))
		}
	}
	return paths
}
