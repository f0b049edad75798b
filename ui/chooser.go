package ui

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// wanted is what a file chooser is for.
type wanted int

const (
	toOpen wanted = iota
	toSave
	forFolder
)

const lastFolderKey = "last folder"

// fileChooser asks for a file or a folder. Unlike Fyne's, it takes a typed or pasted path, works by keyboard, reads the
// disk in the background, and touches no file.
type fileChooser struct {
	app     *App
	purpose wanted
	endings []string
	chosen  func(path string)

	dialog       *kit.Dialog
	places, list *kit.Slot
	where        *kit.Text
	name         *kit.Entry
	rows         *kit.Rows
	folder       string
	// entered is when a folder was last pressed, which tells the second half of a double click.
	entered time.Time
}

// chooseFile asks for a file, with one of the endings if any are given.
func (a *App) chooseFile(chosen func(path string), endings ...string) {
	(&fileChooser{app: a, purpose: toOpen, endings: endings, chosen: chosen}).show(lang.L("Choose a file"), lang.L("Choose"), "")
}

func (a *App) chooseFolder(chosen func(path string)) {
	(&fileChooser{app: a, purpose: forFolder, chosen: chosen}).show(lang.L("Choose a folder"), lang.L("Choose this folder"), "")
}

func (c *fileChooser) show(title, verb, name string) {
	a := c.app
	c.places, c.list, c.where = kit.NewSlot(), kit.NewSlot(), kit.Line("", kit.Strong)
	c.name = kit.NewEntry(lang.L("Type a name, or paste a whole path"))
	c.name.SetText(name)
	c.name.Offer(look.Threads, func() { kit.FocusFirst(c.list.Box) })
	c.name.OnSubmitted = func(string) { c.submit(c.name.Text, false) }
	up := kit.NewButton(kit.Tool, look.Back, lang.L("The folder above"), func() { c.enter(filepath.Dir(c.folder)) })
	c.dialog = a.dialog(title, kit.NewButton(kit.Primary, "", verb, func() { c.submit(c.name.Text, true) }),
		kit.Column(8, c.name, c.places.Box,
			kit.Row(4, up, c.where, when(c.purpose != toOpen, link(look.Plus, lang.L("New folder…"), c.makeFolder))),
			kit.Pad(4, 4, kit.NewPanel(look.Page, look.Rule, 8),
				kit.Column(0, kit.Block(look.Clear, 0, min(a.canvas().Size().Height-390, 380))), c.list.Box)))
	c.dialog.Widen(720)
	last := a.fyne.Preferences().String(lastFolderKey)
	inOrder(a.ctx, a, func() ([]string, error) {
		places := usualPlaces()
		if info, err := os.Stat(last); (err != nil || !info.IsDir()) && len(places) > 0 {
			last = places[0]
		}
		return places, nil
	}, func(places []string, _ error) {
		var links []kit.Object
		for _, place := range places {
			_, name := filepath.Split(place)
			links = append(links, link(look.Folder, cmp.Or(name, place), func() { c.enter(place) }))
		}
		if c.places.Set(kit.Flow(2, links...)); c.folder == "" {
			c.enter(last)
		}
	})
}

// usualPlaces returns the user's own folder, the usual ones in it, and the drives.
func usualPlaces() []string {
	var places []string
	if home, err := os.UserHomeDir(); err == nil {
		for _, name := range []string{"", "Desktop", "Documents", "Downloads", "OneDrive"} {
			places = append(places, filepath.Join(home, name))
		}
	}
	if filepath.Separator == '/' {
		places = append(places, "/Volumes", "/media", "/")
	} else {
		for drive := 'C'; drive <= 'Z'; drive++ {
			places = append(places, string(drive)+`:\`)
		}
	}
	return filter(places, func(place string) bool { _, err := os.Stat(place); return err == nil })
}

// folderEntry is a line of the chooser.
type folderEntry struct {
	name, about string
	folder      bool
}

func (c *fileChooser) suits(name string) bool {
	return len(c.endings) == 0 || slices.Contains(c.endings, ending(name))
}

// read returns what is in a folder, its folders first.
func (c *fileChooser) read(folder string) ([]folderEntry, error) {
	entries, err := os.ReadDir(folder)
	var folders, files []folderEntry
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		switch info, err := os.Stat(filepath.Join(folder, entry.Name())); {
		case err != nil:
		case info.IsDir():
			folders = append(folders, folderEntry{name: entry.Name(), folder: true})
		case c.suits(entry.Name()):
			files = append(files, folderEntry{name: entry.Name(), about: joined(size(info.Size()), moment(info.ModTime()))})
		}
	}
	for _, lines := range [][]folderEntry{folders, files} {
		slices.SortFunc(lines, func(a, b folderEntry) int { return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name)) })
	}
	return append(folders, files...), err
}

func (c *fileChooser) enter(folder string) {
	before := c.folder
	c.folder = folder // A name that is typed meanwhile is meant for this one.
	fetch(c.app.ctx, c.app, func() ([]folderEntry, error) { return c.read(folder) }, func(lines []folderEntry, err error) {
		if c.folder != folder {
			return
		}
		if err != nil {
			c.folder = before
			c.dialog.Complain(fmt.Sprintf(lang.L("%s cannot be opened (%v). Choose another folder."), folder, errors.Unwrap(err)))
			return
		}
		browsing := c.rows != nil && c.app.canvas().Focused() == c.rows
		c.dialog.Complain("")
		c.where.Set(folder)
		c.rows = kit.NewRows(28, func() int { return len(lines) }, func(i int) folderEntry { return lines[i] }, c.line,
			func(i int) { c.press(lines[i]) })
		c.rows.EnterPresses, c.rows.HideSeparators = true, true
		empty := lang.L("This folder is empty.")
		if len(c.endings) > 0 {
			empty = fmt.Sprintf(lang.L("This folder has no file of the kind that is wanted: %s"), strings.Join(c.endings, " "))
		}
		c.list.Set(kit.Pad(0, 0, c.rows, when(len(lines) == 0, kit.Middle(400, kit.Para(empty, kit.Muted.Centred())))))
		if browsing {
			kit.FocusFirst(c.list.Box)
		}
	})
}

func (c *fileChooser) line(l folderEntry) kit.Object {
	icon, style := kit.NewIcon(look.File, look.Muted, 18), kit.Body
	if l.folder {
		icon = kit.NewIcon(look.Folder, look.Accent.Ink(), 18)
	} else if c.purpose == forFolder {
		style = kit.Muted
	}
	return kit.Inset(0, 16, 0, 8, kit.Row(8, icon, kit.Line(l.name, style), kit.Label(l.about, kit.Small)))
}

// press enters a folder. A file's first press puts its name into the box, and its second chooses it.
func (c *fileChooser) press(l folderEntry) {
	const doubleClick = 350 * time.Millisecond
	switch {
	case time.Since(c.entered) < doubleClick:
	case l.folder:
		c.entered = time.Now()
		c.enter(filepath.Join(c.folder, l.name))
	case c.purpose == forFolder:
	case c.name.Text == l.name:
		c.submit(l.name, true)
	default:
		c.name.SetText(l.name)
	}
}

// resolve takes a path as people type or paste it: in quotation marks, or from ~.
func (c *fileChooser) resolve(typed string) string {
	typed = strings.Trim(typed, " \t\"")
	if home, err := os.UserHomeDir(); err == nil && (typed == "~" || strings.HasPrefix(typed, "~/")) {
		return filepath.Join(home, typed[1:])
	}
	if filepath.IsAbs(typed) {
		return filepath.Clean(typed)
	}
	return filepath.Join(c.folder, typed)
}

// submit acts on what is in the box. It enters a folder, unless one is wanted and the main button was pressed.
func (c *fileChooser) submit(typed string, final bool) {
	path := c.resolve(typed)
	inOrder(c.app.ctx, c.app, func() (fs.FileInfo, error) {
		info, err := os.Stat(path)
		if c.purpose == toSave && errors.Is(err, fs.ErrNotExist) {
			_, err = os.Stat(filepath.Dir(path))
		}
		return info, err
	}, func(info fs.FileInfo, err error) {
		switch blank := strings.TrimSpace(typed) == ""; {
		case kit.TopDialog(c.app.canvas()) != c.dialog:
		case err != nil:
			c.dialog.Complain(fmt.Sprintf(lang.L("%s cannot be found (%v). Check the name, or choose from the list."), path, errors.Unwrap(err)))
		case info == nil, info.IsDir() && c.purpose == forFolder && (final || blank):
			c.finish(path)
		case blank:
			c.dialog.Complain(lang.L("Choose a file from the list, or type its name."))
		case info.IsDir():
			c.name.SetText("")
			c.enter(path)
		case c.purpose == forFolder:
			c.dialog.Complain(lang.L("That is a file. Choose the folder that it is in."))
		case !info.Mode().IsRegular() || !c.suits(path):
			c.dialog.Complain(fmt.Sprintf(lang.L("%s is not the kind of file that is wanted here. Choose one from the list."), info.Name()))
		case c.purpose == toSave:
			c.app.ask(question{
				title: fmt.Sprintf(lang.L("Replace %s?"), info.Name()), verb: lang.L("Replace"), danger: true,
				body:    []kit.Object{kit.Para(lang.L("The folder already has a file of that name."), kit.Body)},
				prepare: just(func() error { return nil }), done: func() { c.finish(path) },
			})
		default:
			c.finish(path)
		}
	})
}

func (c *fileChooser) finish(path string) {
	c.app.fyne.Preferences().SetString(lastFolderKey, filepath.Dir(path))
	c.dialog.Close()
	c.chosen(path)
}

func (c *fileChooser) makeFolder() {
	name, folder := kit.NewEntry(""), ""
	submits(name, c.app.ask(question{
		title: lang.L("New folder"), verb: lang.L("Make it"), body: []kit.Object{kit.Field(lang.L("Name"), name)},
		prepare: func() func() error {
			folder = c.resolve(name.Text)
			return func() error { return os.MkdirAll(folder, 0o750) }
		},
		done: func() { c.enter(folder) },
	}))
}
