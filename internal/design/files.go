package design

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/workspace"
)

// FileChange is a change of the starting files whose copying is done; see [Design.Apply].
type FileChange struct {
	added, rescued map[string]string
	removed        []string
}

// AddFiles copies files from anywhere. Each replaces a starting file of its name.
func (s Snapshot) AddFiles(paths []string) (FileChange, error) {
	c := FileChange{added: map[string]string{}, rescued: map[string]string{}}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return c, fmt.Errorf("%s is not a file that can be read; choose files one by one, not a folder", path)
		}
		name := docpkg.CleanFileName(filepath.Base(path))
		for other := range s.now.Files {
			if docpkg.FoldFileName(other) == docpkg.FoldFileName(name) {
				name = other
			}
		}
		err := s.rescue(name, c)
		if err == nil {
			c.added[name], err = s.stage(path)
		}
		if err != nil {
			return c, err
		}
	}
	return c, nil
}

// RemoveFile prepares to take a starting file away.
func (s Snapshot) RemoveFile(name string) (FileChange, error) {
	c := FileChange{rescued: map[string]string{}, removed: []string{name}}
	return c, s.rescue(name, c)
}

// rescue copies a file of the folder that is about to go, so that the change can be undone even after saving.
func (s Snapshot) rescue(name string, c FileChange) (err error) {
	if where, has := s.now.Files[name]; has && where == "" && exists(s.inFolder(name)) {
		c.rescued[name], err = s.stage(s.inFolder(name))
	}
	return err
}

func (s Snapshot) stage(path string) (string, error) {
	name := rand.Text()
	return name, copyFile(filepath.Join(s.drafts(), name), os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

func (s Snapshot) inFolder(name string) string {
	return filepath.Join(s.Folder, Files, filepath.FromSlash(name))
}

// located returns where the content of a starting file is now.
func (s Snapshot) located(name string) string {
	if where := s.now.Files[name]; where != "" {
		return filepath.Join(s.drafts(), where)
	}
	return s.inFolder(name)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func copyFile(to string, fsys fs.FS, name string) error {
	from, err := fsys.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(to, from, 0o644)
}

// filesIn returns the plain files in a folder and below it, by their names from there.
func filesIn(fsys fs.FS, folder string) []string {
	var names []string
	_ = fs.WalkDir(fsys, folder, func(name string, entry fs.DirEntry, err error) error { // the checker names what fails
		if err == nil && entry.Type().IsRegular() && name != folder && !workspace.IsLitter(name) {
			names = append(names, name[len(folder)+1:])
		}
		return nil
	})
	return names
}
