// Package volume gives the loader of paths the file system that it reads.
package volume

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Of returns a folder as a name within its whole volume, so that a path can name those beside it.
func Of(name string) (fsys fs.FS, folder string) {
	whole, err := filepath.Abs(name)
	if err != nil {
		return os.DirFS(name), "."
	}
	if resolved, err := filepath.EvalSymlinks(whole); err == nil {
		whole = resolved
	}
	root := filepath.VolumeName(whole) + string(filepath.Separator)
	if folder = filepath.ToSlash(strings.TrimPrefix(whole, root)); !fs.ValidPath(folder) {
		return os.DirFS(name), "." // package fs takes only names in UTF-8
	}
	return os.DirFS(root), folder
}

// Overlay returns a file system in which a file, or a folder with all that is in it, comes from another.
func Overlay(under fs.FS, name string, over fs.FS) fs.FS { return overlay{under, name, over} }

type overlay struct {
	under fs.FS
	name  string
	over  fs.FS
}

func (o overlay) Open(name string) (fs.File, error) {
	if name == o.name || strings.HasPrefix(name, o.name+"/") {
		return o.over.Open(name)
	}
	return o.under.Open(name)
}
