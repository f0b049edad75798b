package workspace

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/officefile"
	"example.org/lwe/internal/store"
)

// MaxFile is the size of the largest file that a document may hold.
const MaxFile = 4 << 30

// IsLitter reports whether a file is one that a system or an editor leaves beside a person's own.
func IsLitter(name string) bool {
	base := strings.ToLower(path.Base(name))
	for _, prefix := range []string{"~$", ".~lock.", "._", ".#", ".goutputstream-", atomicfile.TempPrefix} {
		if strings.HasPrefix(base, prefix) {
			return true
		}
	}
	return slices.Contains([]string{".ds_store", "thumbs.db", "desktop.ini", ".directory"}, base) ||
		strings.HasSuffix(base, "~") || strings.HasPrefix(base, "~") && strings.HasSuffix(base, ".tmp") ||
		strings.HasPrefix(base, ".") && (strings.HasSuffix(base, ".swp") || strings.HasSuffix(base, ".swo"))
}

type listing struct {
	names []string
	infos map[string]fs.FileInfo
}

// scan lists everything in a folder but folders and litter, without following links.
func scan(dir string) (listing, error) {
	found := listing{infos: map[string]fs.FileInfo{}}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if info, err := entry.Info(); err == nil { // an editor's temporary file may be gone already
			if found.infos[name] = info; !IsLitter(name) {
				found.names = append(found.names, name)
			}
		}
		return nil
	})
	return found, err
}

// File is a file of the document as it now stands.
type File struct {
	store.WorkFile
	Size int64
	// Source is the path of the file if it differs from Content.
	Source string
	// Attached says that Source lies outside the folder.
	Attached bool
	// Final, if set, is what a service made of it at the last, and replaces what is in the folder.
	Final store.Content
	// Gone says that it is not in the folder.
	Gone bool
	// Unsettled says that its clash still needs the holder.
	Unsettled bool
	// Problem says why the task cannot be completed with it as it is.
	Problem string
}

// Change says how the file differs from what arrived: "added", "changed", "merged", "removed" or not at all.
func (f File) Change() string {
	arrived := f.Arrived != "" || f.Contended
	switch {
	case f.Unsettled, f.Gone && f.Gathered:
		return ""
	case f.Gone && arrived:
		return "removed"
	case f.Gone:
		return ""
	case !arrived:
		return "added"
	case f.Source == "" && f.Contended:
		return "merged"
	case f.Source != "" || f.Content.Sum != f.Arrived:
		return "changed"
	}
	return ""
}

// AsLaid returns the files of work that has no folder.
func AsLaid(work store.Work) []File {
	var files []File
	for _, laid := range work.Files {
		files = append(files, File{
			WorkFile: laid, Size: laid.Content.Size, Gone: laid.Content.Sum == "", Unsettled: len(laid.Rivals) > 0,
		})
	}
	return files
}

// Review compares a task's folder with what was laid in it. Unless thorough, it takes a large file with its old size
// and time to be unchanged.
func (s Space) Review(work store.Work, editable func(name string) bool, thorough bool) ([]File, error) {
	dir := s.Dir(work)
	found, err := scan(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the task's folder: %w", err)
	}
	var files []File
	for _, laid := range work.Files {
		file := File{WorkFile: laid, Size: laid.Content.Size}
		name := filepath.Join(dir, filepath.FromSlash(laid.Disk))
		info := found.infos[laid.Disk]
		switch {
		case info == nil:
			file.Gone = editable(laid.Name) // removing a copy that one may only read changes nothing
		case !thorough && info.Size() > 1<<20 && info.Size() == laid.Content.Size && info.ModTime().Equal(laid.Laid):
		case !info.Mode().IsRegular() || laid.Content.Sum == "" || info.Size() != laid.Content.Size ||
			sumOf(name) != laid.Content.Sum:
			file.Source, file.Size, file.Problem = name, info.Size(), problemWith(info, editable(laid.Name), "changed")
		}
		s.reviewClash(work, &file, found)
		files = append(files, file)
	}
	laid := laidContents(work)
	for _, disk := range found.names {
		if _, known := laid[disk]; !known {
			name, info := docpkg.CleanFileName(disk), found.infos[disk]
			files = append(files, File{
				WorkFile: store.WorkFile{Name: name, Disk: disk}, Size: info.Size(),
				Source:  filepath.Join(dir, filepath.FromSlash(disk)),
				Problem: problemWith(info, editable(name), "added"),
			})
		}
	}
	MarkCollisions(files)
	slices.SortStableFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	return files, nil
}

func problemWith(info fs.FileInfo, editable bool, done string) string {
	switch {
	case !info.Mode().IsRegular():
		return "is a link or a device, not a file; put a copy of the file there instead"
	case !editable:
		return "was " + done + ", which this task may not do"
	case info.Size() > MaxFile:
		return "is larger than the limit of 4 GB"
	}
	return ""
}

// MarkCollisions gives a problem to each added file whose name cannot share a folder with the rest on every system.
func MarkCollisions(files []File) {
	var names Names
	for _, added := range []bool{false, true} {
		for i, file := range files {
			if !file.Gone && added == (file.Change() == "added") && names.Claim(file.Name) != file.Name && added {
				files[i].Problem = "has a name that Windows or macOS cannot tell from another file's; rename it"
			}
		}
	}
}

// reviewClash finds out whether the holder has settled between a file's rivals: by leaving a file without markers, or
// by removing it and all of them.
func (s Space) reviewClash(work store.Work, file *File, found listing) {
	rivalsLeft := false
	for _, rival := range file.Rivals {
		if found.infos[rival.Disk] == nil {
			continue
		}
		rivalsLeft = true
		if !isAsLaid(work, rival.Disk, s.Path(work, rival.Disk)) && (file.Source == "" || file.Gone) {
			file.Problem = fmt.Sprintf("is to hold the result, but %s was changed instead; save it as %s", rival.Disk,
				file.Disk)
		}
	}
	switch {
	case len(file.Rivals) == 0:
	case file.Gone:
		file.Unsettled = rivalsLeft
	case file.Source == "":
		file.Unsettled = file.Merging == nil || len(file.Merging.Open) > 0
	case slices.ContainsFunc(file.Merging.Clashes(), func(c merge.Clash) bool { return !c.Marked }):
		file.Unsettled = true
	case file.Problem == "" && file.Size <= officefile.MaxSize:
		content, err := os.ReadFile(file.Source)
		file.Unsettled = err == nil && officefile.HasMarkers(file.Name, content)
	}
}
