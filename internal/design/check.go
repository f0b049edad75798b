package design

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"example.org/lwe/internal/volume"
	"example.org/lwe/internal/yamledit"
	"example.org/lwe/patterns"
)

// Source returns the design as it is now, for the loader: a folder in a file system.
func (s Snapshot) Source() (fsys fs.FS, folder string) {
	fsys, folder = volume.Of(s.Folder)
	if len(s.changedFiles()) > 0 {
		files := startingFiles{Snapshot: s, root: path.Join(folder, Files), names: fstest.MapFS{}}
		for name := range s.now.Files {
			files.names[path.Join(files.root, name)] = &fstest.MapFile{}
		}
		fsys = volume.Overlay(fsys, files.root, files)
	}
	return withFile(fsys, path.Join(folder, pathFile), s.now.Text), folder
}

func withFile(fsys fs.FS, name string, content []byte) fs.FS {
	return volume.Overlay(fsys, name, fstest.MapFS{name: {Data: content}})
}

// startingFiles lists a snapshot's files from memory, and reads each from where it lies.
type startingFiles struct {
	Snapshot
	root  string
	names fstest.MapFS
}

func (f startingFiles) Open(name string) (fs.File, error) {
	if f.names[name] != nil {
		return os.Open(f.located(name[len(f.root)+1:]))
	}
	return f.names.Open(name)
}

// renamed returns a path's folder with another name in its path.yaml.
func renamed(from fs.FS, name string) (fs.FS, error) {
	text, err := fs.ReadFile(from, pathFile)
	if err != nil {
		return nil, err
	}
	file, err := yamledit.Parse(text)
	if err != nil {
		return nil, errUnreadable(err)
	}
	p := &Path{root: file.Tree()}
	p.SetText(Place{"name"}, name)
	text, err = file.Rewrite(p.root)
	return withFile(from, pathFile, text), err
}

// Finding is one of the checker's, with the value that it is about. One in a service or a subflow has no place.
type Finding struct {
	patterns.Finding
	At Place
}

// Locate runs the checker so that each finding has its place. A line of the file may hold many values, so the checker
// gets the path, and those that it extends, with one value a line.
func (s Snapshot) Locate(check func(fsys fs.FS, folder string) []patterns.Finding) []Finding {
	fsys, folder := s.Source()
	places := map[string][][]string{}
	for layer := "."; len(places) <= maxChain; {
		name := path.Join(folder, layer, pathFile)
		text, _ := fs.ReadFile(fsys, name) // the checker names a file that cannot be read
		file, err := yamledit.Parse(text)
		if err != nil || places[path.Join(layer, pathFile)] != nil {
			break
		}
		root := file.Tree()
		text, lines := yamledit.Spread(root)
		for i, at := range lines {
			lines[i] = longPlace(root, at)
		}
		fsys, places[path.Join(layer, pathFile)] = withFile(fsys, name, text), lines
		layer = path.Join(layer, folderNamed(root.Get("extends").String()))
	}
	var all []Finding
	for _, f := range check(fsys, folder) {
		located := Finding{Finding: f}
		if lines := places[f.File]; f.Line > 0 && f.Line < len(lines) {
			located.At = lines[f.Line]
		} else if strings.HasPrefix(f.File, Files+"/") {
			located.At = Place{Files}
		}
		all = append(all, located)
	}
	return all
}

// longPlace returns where a value of the file is once the shorthand of groups is written out.
func longPlace(root *node, at Place) Place {
	if len(at) < 3 || at[0] != Fields {
		return at
	}
	long, field := at[:2:2], root.Get(Fields).Get(at[1])
	for i := 2; i < len(at); i++ {
		switch step := at[i]; {
		case !slices.ContainsFunc(field.Entries(), describesField):
			long, field = long.To(Fields, step), field.Get(step)
		case (step == Fields || step == "of" && typeOf(field) == Group) && i+1 < len(at):
			long, field, i = long.To(Fields, at[i+1]), field.Get(step).Get(at[i+1]), i+1
		case step == "of" && typeOf(field) == List:
			long, field = long.To(step), field.Get(step)
		default:
			return long.To(step)
		}
	}
	return long
}
