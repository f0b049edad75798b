package ui

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"
)

func TestFilesAreChosenAndSavedByKeyboard(t *testing.T) {
	file := writeFile(t, "Offer.txt", "terms")
	folder, chosen := filepath.Dir(file), ""
	ok(t, os.WriteFile(filepath.Join(folder, "a.exe"), nil, 0o600))
	s := newOffice(t).newcomer("ann").opensWindow()
	s.fyne.Preferences().SetString(lastFolderKey, t.TempDir())
	s.until("the login page", func() bool { return s.login != nil })
	enters := func(text string) {
		s.keys(text)
		s.key(fyne.KeyReturn)
	}
	s.chooseFile(func(path string) { chosen = path }, ".txt")
	enters(`"` + folder + `" `)
	s.sees("Offer.txt\n5 bytes")
	s.losesSightOf("a.exe")
	enters("a.exe")
	s.sees("not the kind of file")
	s.key(fyne.KeyDown)
	s.key(fyne.KeyReturn)
	s.key(fyne.KeyReturn)
	s.until("the choice", func() bool { return chosen == file })

	// A file that is replaced stays as it was until the new one is whole.
	for _, failure := range []error{errors.New("the disk is full"), nil} {
		s.saveAs("Offer.txt", func(w io.Writer) error {
			_, err := io.WriteString(w, "new terms")
			return errors.Join(err, failure)
		})
		s.sees("5 bytes")
		s.key(fyne.KeyReturn)
		s.presses("Replace")
		if failure != nil {
			s.sees("The disk is full")
			s.key(fyne.KeyEscape)
		}
	}
	s.sees("Saved Offer.txt")
	if got := must(os.ReadFile(file)); string(got) != "new terms" {
		t.Errorf("the file holds %q", got)
	}

	s.chooseFolder(func(path string) { chosen = path })
	s.sees("9 bytes")
	s.presses("New folder…")
	enters("Paths")
	s.sees("This folder is empty")
	s.presses("Choose this folder")
	s.until("the folder", func() bool { return chosen == filepath.Join(folder, "Paths") })
}
