package design

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func rename(t *testing.T, d *Design, name string) {
	t.Helper()
	ok(t, d.Edit("name", func(p *Path) error { p.SetText(Place{"name"}, name); return nil }))
}

func save(t *testing.T, d *Design) {
	t.Helper()
	ok(t, d.Save())
	d.Saved(d.Snapshot)
}

func content(elements ...string) string {
	data, _ := os.ReadFile(filepath.Join(elements...)) // a missing file has none
	return string(data)
}

func TestTypingIsUndoneInOneGo(t *testing.T) {
	d := open(t, purchase)
	rename(t, d, "B")
	rename(t, d, "Buy")
	ok(t, d.Undo())
	if d.Unsaved() || d.CanUndo() {
		t.Fatal(d.text())
	}
	ok(t, d.Redo())
	reads(t, d, strings.Replace(purchase, "name: Purchase", "name: Buy", 1))
}

func TestUnsavedWorkComesBackAndOverwritesNobody(t *testing.T) {
	d := open(t, purchase)
	rename(t, d, "Mine")
	ok(t, d.Keep())
	theirs := purchase + "# Theirs.\n"
	write(t, d.Folder, pathFile, theirs)

	if list := d.shelf.List(); len(list) != 1 || list[0].Name != "Mine" || !list[0].Unsaved || !list[0].Elsewhere {
		t.Fatal(list)
	}
	d = must(d.shelf.Open(filepath.Join(d.Folder, pathFile)))
	if err := d.Save(); !errors.Is(err, ErrChanged) || content(d.Folder, pathFile) != theirs {
		t.Fatal(err)
	}
	if kept := must(d.Overwrite()); content(kept, pathFile) != theirs || content(d.Folder, pathFile) != d.text() {
		t.Error("a version is lost")
	}
	if again := must(d.shelf.Open(d.Folder)); again.Unsaved() || again.Path().Text(Place{"name"}) != "Mine" {
		t.Error(again.text())
	}
	ok(t, d.shelf.Remove(d.Folder))
	if len(d.shelf.List()) > 0 || content(d.Folder, pathFile) == "" {
		t.Error("it is still listed, or its folder has gone")
	}
}

func TestADraftOfVersionOneOpens(t *testing.T) {
	shelf := ShelfIn(t.TempDir())
	ok(t, os.CopyFS(string(shelf), os.DirFS("testdata/v1")))
	d := must(shelf.Open(shelf.List()[0].Folder))
	save(t, d)
	if !strings.Contains(content(d.Folder, pathFile), "name: Changed") || content(d.Folder, Files, "form.txt") != "Name:\n" {
		t.Error(d.text(), d.Files())
	}
}

func TestStartingFilesChangeOnlyWhenSavedAndCanBeBroughtBack(t *testing.T) {
	d := open(t, purchase, "files/old.txt", "old", "files/form.txt", "first")
	added := write(t, t.TempDir(), "Form.txt", "second", "new.txt", "new")
	ok(t, d.Apply(must(d.AddFiles([]string{filepath.Join(added, "Form.txt"), filepath.Join(added, "new.txt")}))))
	ok(t, d.Apply(must(d.RemoveFile("old.txt"))))
	fsys, folder := d.Source()
	if got := filesIn(fsys, path.Join(folder, Files)); !slices.Equal(got, []string{"form.txt", "new.txt"}) ||
		string(must(fs.ReadFile(fsys, path.Join(folder, "files/form.txt")))) != "second" {
		t.Fatal(got)
	}
	inFolder := func(want string) {
		t.Helper()
		if got := content(d.Folder, "files/old.txt") + content(d.Folder, "files/form.txt") +
			content(d.Folder, "files/new.txt"); got != want {
			t.Errorf("the folder has %q", got)
		}
	}
	inFolder("oldfirst")
	save(t, d)
	inFolder("secondnew")
	ok(t, errors.Join(d.Undo(), d.Undo()))
	save(t, d)
	inFolder("oldfirst")

	ok(t, d.Redo())
	write(t, d.Folder, "files/new.txt", "theirs")
	if err := d.Save(); !errors.Is(err, ErrChanged) {
		t.Error(err)
	}
}

func TestACopyStillFindsWhatItInherits(t *testing.T) {
	d := open(t, "extends: ../base\nname: a/../b\n", "../base/path.yaml", purchase, "files/a.txt", "a", "notes.doc", "x")
	copied := must(d.shelf.Open(must(d.CopyTo(string(d.shelf)))))
	sound(t, copied)
	if filepath.Base(copied.Folder) != "a-b" || content(copied.Folder, "files/a.txt") != "a" || exists(copied.Folder+"/notes.doc") {
		t.Error(copied.Folder, copied.Files())
	}
	if second := must(d.CopyTo(string(d.shelf))); filepath.Base(second) != "a-b-2" {
		t.Error(second)
	}
}

func TestWhatCannotBeOpenedSaysWhy(t *testing.T) {
	shelf := ShelfIn(t.TempDir())
	for want, files := range map[string][]string{
		"there is no path in": nil, "mend it in a text editor": {pathFile, "name: [\n"}, "builds on": {pathFile, "extends: .\n"},
	} {
		if _, err := shelf.Open(write(t, t.TempDir(), files...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", files, err)
		}
	}
}
