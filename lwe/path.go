package lwe

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	slashed "path"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/library"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/volume"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// pathSource is what a thread is started from.
type pathSource struct {
	path  *patterns.Path
	files desk.StartingFiles
}

func describePath(source pathSource) *Path {
	return &Path{
		ID: home.Short(library.Fingerprint(source.path)), Name: source.path.Name(), Description: source.path.Description(),
		Roles: source.path.OpenRoles(), Files: slices.Sorted(maps.Keys(source.files)), source: source,
	}
}

// Proved returns the number of states over which loading proved the path sound, or 0. See [patterns.Path.Proved].
func (p *Path) Proved() int { return p.source.path.Proved() }

// LoadPath checks the path in a folder. The path is nil if any finding is more than a warning. It needs no home.
func LoadPath(folder fs.FS) (*Path, []patterns.Finding) { return LoadPathAt(folder, ".") }

// LoadPathAt is [LoadPath] for one folder of a larger file system, in which the path may name others as "../base".
func LoadPathAt(fsys fs.FS, folder string) (*Path, []patterns.Finding) {
	path, findings := patterns.LoadAt(fsys, folder)
	sources := []patterns.StartingFolder{{Folder: ".", Takes: func(string) bool { return true }}}
	if path != nil {
		sources = path.StartingFolders()
	}
	all, sound := desk.StartingFiles{}, path != nil
	var names workspace.Names
	for _, source := range sources {
		files, mistakes := startingFiles(fsys, folder, source)
		findings, sound = append(findings, mistakes...), sound && len(mistakes) == 0
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if names.Claim(name) == name { // or else a nearer path has a file of this name
				all[name] = files[name]
			}
		}
	}
	if !sound {
		return nil, findings
	}
	return describePath(pathSource{path, all}), append(findings, path.CheckFiles(slices.Sorted(maps.Keys(all)))...)
}

func startingFiles(fsys fs.FS, home string, source patterns.StartingFolder) (desk.StartingFiles, []patterns.Finding) {
	files, root := desk.StartingFiles{}, slashed.Join(home, source.Folder, "files")
	var mistakes []patterns.Finding
	var names workspace.Names
	_ = fs.WalkDir(fsys, root, func(located string, entry fs.DirEntry, err error) error { // every error is a finding
		file := "files" + strings.TrimPrefix(located, root)
		mistake := func(text string) {
			mistakes = append(mistakes, patterns.Finding{File: slashed.Join(source.Folder, file), Line: 1, Message: text})
		}
		name := docpkg.CleanFileName(strings.TrimPrefix(file, patterns.FilePrefix))
		switch {
		case errors.Is(err, fs.ErrNotExist) && file == "files":
		case err != nil:
			mistake(err.Error())
		case entry.IsDir() || workspace.IsLitter(file) || !source.Takes(file):
		case !entry.Type().IsRegular():
			mistake("it is a link or a device, not a file; put a copy of the file there instead")
		case names.Claim(name) != name:
			mistake("Windows or macOS cannot tell its name from another file's; rename it")
		default:
			files[name] = func() (io.ReadCloser, error) { return fsys.Open(located) }
		}
		return nil
	})
	return files, mistakes
}

// OpenPath is [LoadPath] for a folder on disk, or the path.yaml in it.
func OpenPath(name string) (*Path, []patterns.Finding, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, nil, fmt.Errorf(
			"there is no path at %s: %w; give the folder that holds path.yaml",
			name,
			errors.Unwrap(err),
		)
	}
	if !info.IsDir() {
		if strings.EqualFold(filepath.Ext(name), ".bpmn") {
			return nil, nil, fmt.Errorf("%s is a BPMN model; first turn it into a path with: lwe import FILE.bpmn FOLDER", name)
		}
		if filepath.Base(name) != "path.yaml" {
			return nil, nil, fmt.Errorf("%s is not a path; a path is a folder that holds a file named path.yaml", name)
		}
		name = filepath.Dir(name)
	}
	path, findings := LoadPathAt(volume.Of(name))
	return path, findings, nil
}

// heldBytes is a starting file of a published path.
type heldBytes []byte

func (b heldBytes) open() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(b)), nil }

func describePublication(tx *home.Tx, p store.Publication) (*Path, error) {
	published, compiled, err := library.Parse(tx.SealedPublication(p).Body)
	if err != nil {
		return nil, fmt.Errorf("the path %q in your library cannot be used: %w", p.Name, err)
	}
	files := desk.StartingFiles{}
	for name, content := range published.Files {
		files[name] = heldBytes(content).open
	}
	path := describePath(pathSource{compiled, files})
	key, _ := tx.Key(p.Publisher, p.Key)
	path.Publisher, path.Published, path.Offered = p.Publisher, p.Published, p.Offered
	path.Unconfirmed = key.Confirmed == ""
	return path, nil
}

// Library returns the paths that the person recognises, and those offered to them, by name.
func (e *Engine) Library() ([]*Path, error) {
	return home.Read(e.home, func(tx *home.Tx) ([]*Path, error) {
		paths := []*Path{}
		for _, p := range tx.Publications() {
			path, err := describePublication(tx, p)
			if err != nil {
				return nil, err
			}
			paths = append(paths, path)
		}
		return paths, nil
	})
}

// LibraryPath finds a path in the library by its id or name. One that is only offered is refused.
func (e *Engine) LibraryPath(idOrName string) (*Path, error) {
	return home.Read(e.home, func(tx *home.Tx) (*Path, error) {
		p, err := library.Find(tx, idOrName, false)
		if err != nil {
			return nil, err
		}
		if p.Offered {
			return nil, fmt.Errorf(
				"the path %q, published by %s, is only offered to you; accept it first: lwe library accept %s",
				p.Name,
				p.Publisher,
				home.Short(p.ID),
			)
		}
		return describePublication(tx, p)
	})
}

// Publish signs a path as this person's, and adds it to their library.
func (e *Engine) Publish(path *Path) (*Path, error) {
	files, room := map[string][]byte{}, int64(library.MaxBytes-len(path.source.path.Compiled()))
	for name, open := range path.source.files {
		r, err := open()
		if err != nil {
			return nil, err
		}
		files[name], err = io.ReadAll(io.LimitReader(r, room+1))
		room -= int64(len(files[name]))
		if err = errors.Join(err, r.Close()); err != nil {
			return nil, fmt.Errorf("cannot read the path's file %s: %w", name, err)
		}
	}
	if room < 0 {
		return nil, fmt.Errorf(
			"a published path with its files has at most %d MB; attach large files when a thread starts",
			library.MaxBytes>>20,
		)
	}
	return home.Change(e.home, func(tx *home.Tx) (*Path, error) {
		me, err := tx.OwnAddress("")
		if err != nil {
			return nil, err
		}
		published, err := library.Publish(tx, me, path.source.path, files)
		if err != nil {
			return nil, err
		}
		return describePublication(tx, published)
	})
}

// withPublication changes the library, for the path that an id or a name stands for.
func (e *Engine) withPublication(id string, preferOffered bool, change func(*home.Tx, store.Publication) error) error {
	return e.home.Update(func(tx *home.Tx) error {
		p, err := library.Find(tx, id, preferOffered)
		if err != nil {
			return err
		}
		return change(tx, p)
	})
}

// Share queues a path of the library for other people, to whom it is then offered.
func (e *Engine) Share(id string, to ...string) error {
	return e.withPublication(id, false, func(tx *home.Tx, p store.Publication) error {
		me, err := tx.OwnAddress("")
		for _, typed := range to {
			address, invalid := patterns.Address(typed)
			if err = errors.Join(err, invalid); err == nil && !tx.Mine(address) {
				library.Share(tx, p, me, address)
			}
		}
		return err
	})
}

// AcceptPath takes an offered path into the library.
func (e *Engine) AcceptPath(id string) error {
	return e.withPublication(id, true, func(tx *home.Tx, p store.Publication) error {
		library.Accept(tx, p)
		return nil
	})
}

// RemovePath takes a path out of the library, or turns down an offered one. Its threads go on.
func (e *Engine) RemovePath(id string) error {
	return e.withPublication(id, true, func(tx *home.Tx, p store.Publication) error {
		library.Remove(tx, p)
		return nil
	})
}

func originOf(tx *home.Tx, t *patterns.Thread) Origin {
	if origin, isQuick := quickOrigin(t.Path()); isQuick {
		return origin
	}
	known, text := library.Recognise(tx, t.Path())
	origin := Origin{Known: known.ID != "", Publisher: known.Publisher, Text: text}
	if detail, unknown := strings.CutPrefix(text, "unknown path: "); unknown && startedByMe(tx, t) {
		origin.Own, origin.Text = true, "your own path: you started the thread with it, and "+detail
	}
	return origin
}

// startedByMe goes by the key, since anyone can write the person's address into a first step.
func startedByMe(tx *home.Tx, t *patterns.Thread) bool {
	signer := tx.SignerOf(t.ID(), t.ID())
	return tx.Mine(signer.Address) &&
		slices.ContainsFunc(tx.OwnKeys(), func(own store.OwnKey) bool { return own.Fingerprint == signer.Fingerprint })
}
