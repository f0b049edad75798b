// Package workspace keeps the folders of started tasks: it lays files out, finds what the person has changed, and
// takes the folder away again without ever losing an edit.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/store"
)

// Space is where a home's folders are.
type Space struct{ Home string }

// Dir returns the folder of a started task.
func (s Space) Dir(work store.Work) string { return filepath.Join(s.Home, "tasks", work.Folder) }

// keptDir returns where edits are put that were displaced while the task was open.
func (s Space) keptDir(work store.Work) string { return filepath.Join(s.Home, "kept", work.Folder) }

// layingDir returns where a task's folder is put together.
func (s Space) layingDir(work store.Work) string {
	return filepath.Join(s.Home, "tasks", atomicfile.TempPrefix+work.Folder)
}

// Path returns where a file of a task's folder is.
func (s Space) Path(work store.Work, disk string) string {
	return filepath.Join(s.Dir(work), filepath.FromSlash(disk))
}

// Exists reports whether a task's folder is there.
func (s Space) Exists(work store.Work) bool {
	info, err := os.Stat(s.Dir(work))
	return err == nil && info.IsDir()
}

// Names hands out names that can share one folder on every system.
type Names struct{ files, folders map[string]bool }

// Claim returns name, or the nearest to it that is still free.
func (n *Names) Claim(name string) string {
	if n.files == nil {
		n.files, n.folders = map[string]bool{}, map[string]bool{}
	}
	elements := strings.Split(docpkg.CleanFileName(name), "/")
	for i, element := range elements {
		last := i == len(elements)-1
		for number := 2; ; number++ {
			key := docpkg.FoldFileName(strings.Join(elements[:i+1], "/"))
			if !n.files[key] && (!last || !n.folders[key]) {
				n.files[key], n.folders[key] = last, !last
				break
			}
			elements[i] = Beside(element, fmt.Sprint(number))
		}
	}
	return strings.Join(elements, "/")
}

// Beside returns the name of a file with a remark before its ending: report (remark).md.
func Beside(name, remark string) string {
	ending := path.Ext(name)
	if len(ending) > 20 {
		ending = ""
	}
	stem := []rune(strings.TrimSuffix(path.Base(name), ending))
	for len(string(stem)) > 120 { // leave room for the remark in an element of 255 bytes
		stem = stem[:len(stem)-1]
	}
	remark = strings.ReplaceAll(remark, "/", "_")
	return path.Join(path.Dir(name), docpkg.CleanFileName(fmt.Sprintf("%s (%.25s)%s", string(stem), remark, ending)))
}

// Lay makes a task's folder, all at once, from work whose contents are loaded. It notes each file's time in work.
func (s Space) Lay(work *store.Work, editable func(name string) bool) error {
	dir, temp := s.Dir(*work), s.layingDir(*work)
	if err := errors.Join(os.RemoveAll(temp), os.MkdirAll(temp, 0o700)); err != nil {
		return fmt.Errorf("cannot make the task's folder: %w; check that the disk has space, and start the task again",
			err)
	}
	defer os.RemoveAll(temp)
	for i := range work.Files {
		file := &work.Files[i]
		if err := layFile(temp, file, editable(file.Name)); err != nil {
			return fmt.Errorf("cannot unpack %s: %w; check that the disk has space, and start the task again",
				file.Name, err)
		}
	}
	if err := os.Rename(temp, dir); err != nil {
		return err
	}
	return atomicfile.SyncDir(filepath.Dir(dir))
}

func layFile(dir string, file *store.WorkFile, editable bool) error {
	for _, rival := range file.Rivals {
		if err := put(dir, rival.Disk, rival.Content, false); err != nil {
			return err
		}
	}
	if err := put(dir, file.Disk, file.Content, editable); err != nil || file.Content.Sum == "" {
		return err
	}
	info, err := os.Stat(filepath.Join(dir, filepath.FromSlash(file.Disk)))
	if err == nil {
		file.Laid = info.ModTime()
	}
	return err
}

// put writes content, if there is any. What may not be edited is read-only, so that an editor says so.
func put(dir, disk string, content store.Content, editable bool) error {
	if content.Sum == "" {
		return nil
	}
	r, err := content.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	name := filepath.Join(dir, filepath.FromSlash(disk))
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	mode := fs.FileMode(0o400)
	if editable {
		mode = 0o600
	}
	return atomicfile.Write(name, r, mode)
}

// Put writes one file into a task's folder. Whatever was there has to be displaced first.
func (s Space) Put(work store.Work, disk string, content store.Content, editable bool) error {
	return put(s.Dir(work), disk, content, editable)
}

// Displace takes a file out of a task's folder. Unless it is as it was laid, it is kept, at the path returned.
func (s Space) Displace(work store.Work, disk string) (kept string, err error) {
	return s.displace(work, disk, s.keptDir(work))
}

func (s Space) displace(work store.Work, disk, keptDir string) (kept string, err error) {
	name := s.Path(work, disk)
	if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if isAsLaid(work, disk, name) {
		return "", os.Remove(name)
	}
	kept = filepath.Join(keptDir, filepath.FromSlash(disk))
	for number := 2; ; number++ {
		if _, err := os.Lstat(kept); err != nil {
			break
		}
		kept = filepath.Join(keptDir, filepath.FromSlash(Beside(disk, fmt.Sprint(number))))
	}
	if err := os.MkdirAll(filepath.Dir(kept), 0o700); err != nil {
		return "", err
	}
	return kept, os.Rename(name, kept)
}

// isAsLaid reports whether the file holds what the work says that it does.
func isAsLaid(work store.Work, disk, name string) bool {
	laid := laidContents(work)[disk]
	info, err := os.Lstat(name)
	return err == nil && info.Mode().IsRegular() && laid.Sum != "" && info.Size() == laid.Size &&
		sumOf(name) == laid.Sum
}

func laidContents(work store.Work) map[string]store.Content {
	laid := map[string]store.Content{}
	for _, file := range work.Files {
		laid[file.Disk] = file.Content
		for _, rival := range file.Rivals {
			laid[rival.Disk] = rival.Content
		}
	}
	return laid
}

func sumOf(name string) string {
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum, err := store.Sum(file)
	if err != nil {
		return ""
	}
	return sum
}

// Withdraw takes a task's folder away. Files that differ from the work's are kept, with any unsent draft, in the
// folder that it returns. It returns that again if it is repeated, so that a crash cannot hide them.
func (s Space) Withdraw(work store.Work, draft string) (kept string, err error) {
	kept = s.keptDir(work) + "-unsent"
	found, err := scan(s.Dir(work))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	for _, disk := range found.names {
		if _, err := s.displace(work, disk, kept); err != nil {
			return "", err
		}
	}
	if draft != "" {
		if err := os.MkdirAll(kept, 0o700); err != nil {
			return "", err
		}
		typed := filepath.Join(kept, "What you had typed.txt")
		for number := 2; ; number++ { // a pool's task can be released more than once
			if earlier, err := os.ReadFile(typed); err != nil || string(earlier) == draft {
				break
			}
			typed = filepath.Join(kept, fmt.Sprintf("What you had typed (%d).txt", number))
		}
		if err := atomicfile.Write(typed, strings.NewReader(draft), 0o600); err != nil {
			return "", err
		}
	}
	if _, err := os.Stat(kept); err != nil {
		kept = ""
	}
	return kept, errors.Join(removeEmptied(s.Dir(work)), os.RemoveAll(s.layingDir(work)))
}

// removeEmptied removes a folder that holds only folders and litter. A file that an editor has just saved stops it.
func removeEmptied(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if name := filepath.Join(dir, entry.Name()); entry.IsDir() {
			err = errors.Join(err, removeEmptied(name))
		} else if IsLitter(entry.Name()) {
			err = errors.Join(err, os.Remove(name))
		}
	}
	if err != nil {
		return err
	}
	return os.Remove(dir)
}
