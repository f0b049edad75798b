package design

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/yamledit"
)

const pathFile = "path.yaml"

// ErrChanged says that the folder is no longer what the design started from.
var ErrChanged = errors.New("the path has been changed by someone or something else since it was opened")

// Save writes the design to its folder, unless that gives [ErrChanged].
func (s Snapshot) Save() error {
	found, err := os.ReadFile(filepath.Join(s.Folder, pathFile))
	if err == nil && !bytes.Equal(found, s.saved.Text) && !bytes.Equal(found, s.now.Text) {
		return ErrChanged
	}
	if len(s.overtaken()) > 0 {
		return ErrChanged
	}
	return s.write()
}

// overtaken returns the starting files that saving would replace or remove, and that are not the ones it knows.
func (s Snapshot) overtaken() []string {
	var names []string
	for _, name := range s.changedFiles() {
		if found, err := os.ReadFile(s.inFolder(name)); err == nil {
			known, _ := os.ReadFile(filepath.Join(s.drafts(), s.saved.Files[name]))
			wanted, _ := os.ReadFile(filepath.Join(s.drafts(), s.now.Files[name]))
			if !bytes.Equal(found, known) && !bytes.Equal(found, wanted) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (s Snapshot) changedFiles() []string {
	var names []string
	for name, where := range s.now.Files {
		if where != s.saved.Files[name] {
			names = append(names, name)
		}
	}
	for name := range s.saved.Files {
		if _, stays := s.now.Files[name]; !stays {
			names = append(names, name)
		}
	}
	return names
}

// Overwrite writes the design to its folder whatever that holds, and returns the subfolder with what it replaced.
func (s Snapshot) Overwrite() (kept string, err error) {
	kept = freeName(s.Folder, "replaced")
	names := []string{pathFile}
	for _, name := range s.overtaken() {
		names = append(names, path.Join(Files, name))
	}
	for _, name := range names {
		err := copyFile(filepath.Join(kept, filepath.FromSlash(name)), os.DirFS(s.Folder), name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	return kept, s.write()
}

func (s Snapshot) write() error {
	file, mode := filepath.Join(s.Folder, pathFile), fs.FileMode(0o644)
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	if info, err := os.Stat(file); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return fmt.Errorf("%s is read-only; save a copy as a new design instead", file)
	}
	if err := os.MkdirAll(s.Folder, 0o755); err != nil {
		return err
	}
	for _, name := range s.changedFiles() {
		var err error
		if where, stays := s.now.Files[name]; !stays {
			err = os.RemoveAll(s.inFolder(name))
		} else if where != "" {
			err = copyFile(s.inFolder(name), os.DirFS(s.drafts()), where)
		}
		if err != nil {
			return err
		}
	}
	if err := atomicfile.Write(file, bytes.NewReader(s.now.Text), mode); err != nil {
		return err
	}
	s.saved = s.now
	return s.Keep()
}

// freeName returns a name in a folder that nothing has yet.
func freeName(parent, stem string) string {
	name := filepath.Join(parent, stem)
	for n := 2; exists(name); n++ {
		name = filepath.Join(parent, stem+"-"+strconv.Itoa(n))
	}
	return name
}

// CopyTo writes the design as it is now to a new folder inside another, and returns that. The paths that it inherits
// or uses from outside stay where they are.
func (s Snapshot) CopyTo(parent string) (string, error) {
	fsys, folder := s.Source()
	own, err := fs.Sub(fsys, folder)
	if err != nil {
		return "", err
	}
	return copyPath(own, parent, func(root *node, target string) {
		named := present(root.Get("extends"))
		for _, a := range root.Get(Activities).Entries() {
			named = append(named, present(a.Get("subflow"))...)
		}
		for _, n := range named {
			if !strings.HasPrefix(path.Clean(folderNamed(n.Text)), "..") {
				continue
			}
			if moved, err := filepath.Rel(resolved(target), filepath.Join(s.Folder, folderNamed(n.Text))); err == nil {
				n.Text = filepath.ToSlash(moved)
			}
		}
	})
}

// folderNamed returns the folder that "extends" or "subflow" means.
func folderNamed(written string) string {
	return strings.TrimSuffix(strings.ReplaceAll(written, `\`, "/"), "/"+pathFile)
}

// copyPath copies what belongs to a path into a new folder that is named after it, whole or not at all.
func copyPath(from fs.FS, parent string, adjust func(root *node, target string)) (string, error) {
	text, err := fs.ReadFile(from, pathFile)
	if err != nil {
		return "", err
	}
	file, err := yamledit.Parse(text)
	if err != nil {
		return "", errUnreadable(err)
	}
	root := file.Tree()
	stem := strings.ToLower(strings.ReplaceAll(Slug(root.Get("name").String()), "_", "-"))
	if stem == "" {
		stem = "path"
	}
	names := belongings(from, ".")
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return "", err
	}
	target := freeName(parent, docpkg.CleanFileName(stem))
	adjust(root, target)
	if text, err = file.Rewrite(root); err != nil {
		return "", err
	}
	temp, err := os.MkdirTemp(parent, atomicfile.TempPrefix)
	if err != nil {
		return "", fmt.Errorf("nothing can be written in %s (%w); choose another folder", parent, errors.Unwrap(err))
	}
	defer os.RemoveAll(temp)
	for _, name := range names {
		if err := copyFile(filepath.Join(temp, filepath.FromSlash(name)), from, name); err != nil {
			return "", err
		}
	}
	if err := atomicfile.Write(filepath.Join(temp, pathFile), bytes.NewReader(text), 0o644); err != nil {
		return "", err
	}
	return resolved(target), errors.Join(os.Chmod(temp, 0o755), os.Rename(temp, target), atomicfile.SyncDir(parent))
}

// belongings returns the files of the path in a folder, path.yaml apart, and all of the paths inside it.
func belongings(fsys fs.FS, folder string) []string {
	var names []string
	for _, shelf := range []string{Files, "services", "letters", "tests"} {
		for _, name := range filesIn(fsys, path.Join(folder, shelf)) {
			names = append(names, path.Join(folder, shelf, name))
		}
	}
	entries, _ := fs.ReadDir(fsys, folder) // its path.yaml has been read, so this can only leave out the paths inside
	for _, entry := range entries {
		inner := path.Join(folder, entry.Name())
		if _, err := fs.Stat(fsys, path.Join(inner, pathFile)); err == nil && entry.IsDir() {
			names = append(append(names, path.Join(inner, pathFile)), belongings(fsys, inner)...)
		} else if entry.IsDir() && entry.Name() == "subflows" {
			names = append(names, belongings(fsys, inner)...)
		}
	}
	return names
}

// resolved returns a folder's one true name, as far as it exists.
func resolved(folder string) string {
	if whole, err := filepath.Abs(folder); err == nil {
		folder = whole
	}
	if target, err := filepath.EvalSymlinks(folder); err == nil {
		return target
	}
	if parent := filepath.Dir(folder); parent != folder {
		return filepath.Join(resolved(parent), filepath.Base(folder))
	}
	return folder
}
