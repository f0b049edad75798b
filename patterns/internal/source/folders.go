package source

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// maxFolders bounds the paths that one path draws on, and maxChain those that extend one another.
const (
	maxFolders = 100
	maxChain   = 16
)

// folder is an index into the reader's origins.
type folder int

func folderOf(line int) folder { return folder(line / model.LinesPerFile) }

// shown returns a file of the folder as messages name it, and located as the file system does.
func (r *reader) shown(f folder, file string) string { return path.Join(r.origins.Folders[f], file) }

func (r *reader) located(f folder, file string) string { return path.Join(r.home, r.shown(f, file)) }

// folderAt finds the folder that "extends" or "subflow" names, relative to the file in which it is written.
func (r *reader) folderAt(n *node) (folder, bool) {
	before := r.errors
	written := r.word(n)
	name := strings.ReplaceAll(written, `\`, "/")
	if path.Base(name) == model.PathFile {
		name = path.Dir(name)
	}
	shown := r.shown(folderOf(n.line), name)
	located := path.Join(r.home, shown)
	known := slices.IndexFunc(r.origins.Folders, func(other string) bool { return path.Join(r.home, other) == located })
	switch {
	case r.errors > before:
	case name == "" || path.IsAbs(name) || name[0] == '~' || strings.Contains(name, ":"):
		r.errorf(n.line, "%s takes a folder relative to this one; write it like ../base", model.Quote(n.key))
	case !fs.ValidPath(located):
		r.errorf(n.line, "%s lies outside what LWE was given to read; copy it into this path's folder, and name it there",
			model.Quote(written))
	case known >= 0:
		return folder(known), true
	case len(r.origins.Folders) == maxFolders:
		r.errorf(n.line, "the path draws on more than %d folders; simplify it", maxFolders)
	case !slices.Contains(fileNames(r.fsys, located), model.PathFile):
		hint := "; name a folder that has one, relative to this file"
		if siblings := fileNames(r.fsys, path.Dir(located)); !slices.Contains(siblings, path.Base(located)) &&
			model.Suggest(path.Base(located), siblings) != "" {
			hint = model.Hint(path.Base(located), siblings)
		}
		r.errorf(n.line, "there is no %s in %s%s", model.PathFile, model.Quote(written), hint)
	default:
		r.origins.Folders = append(r.origins.Folders, shown)
		return folder(len(r.origins.Folders) - 1), true
	}
	return 0, false
}

// tree returns a folder's path.yaml, or nil after saying why not. The caller must not change it.
func (r *reader) tree(f folder) *node {
	root, read := r.trees[f]
	if read {
		return root
	}
	r.parsing = int(f) * model.LinesPerFile
	defer func() { r.trees[f], r.parsing = root, 0 }()
	text, err := readText(r.fsys, r.located(f, model.PathFile))
	if errors.Is(err, fs.ErrNotExist) {
		err = missingPath(r.fsys, r.located(f, "."))
	}
	if err != nil {
		r.errorf(0, "%v", err)
	} else if root = r.parse(text); root != nil && root.kind != mapping {
		r.errorf(root.line, "this is not a path; it needs the keys name, roles and activities, each followed by a colon")
		root = nil
	} else if root != nil && f > 0 {
		root = root.shifted(r.parsing)
	}
	return root
}

// shifted returns a copy that lies so many lines further on.
func (n *node) shifted(lines int) *node {
	moved := *n
	moved.line, moved.keyLine, moved.children = n.line+lines, n.keyLine+lines, nil
	for _, child := range n.children {
		moved.children = append(moved.children, child.shifted(lines))
	}
	return &moved
}

func missingPath(fsys fs.FS, dir string) error {
	for _, name := range fileNames(fsys, dir) {
		if lower := strings.ToLower(name); strings.HasPrefix(lower, "path.y") {
			return errors.New("the folder has no such file; rename " + model.Quote(name) + " to " + model.PathFile)
		}
	}
	return errors.New("the folder has no such file; give the folder that holds it")
}
