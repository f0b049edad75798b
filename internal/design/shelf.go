package design

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/charset"
	"example.org/lwe/internal/yamledit"
)

const (
	draftsFolder  = ".drafts"
	removedFolder = ".removed"
	draftFile     = "draft.json"
	draftVersion  = 1
	// maxChain is the loader's limit on paths that extend one another.
	maxChain = 16
)

// Shelf is the folder of a home that holds its designs, and the unsaved work on them and on any other folder.
type Shelf string

// ShelfIn returns a home's.
func ShelfIn(home string) Shelf { return Shelf(resolved(filepath.Join(home, "designs"))) }

// draft is what is kept of a design between its openings. Without unsaved work, it only remembers the folder.
type draft struct {
	Version int `json:"version"`
	// Folder is a name on the shelf, so that a home can move, or else a whole path.
	Folder string `json:"folder"`
	Saved  *state `json:"saved,omitempty"`
	Now    *state `json:"now,omitempty"`
}

func (s Shelf) holds(folder string) bool { return filepath.Dir(folder) == string(s) }

func (s Shelf) nameOf(folder string) string {
	if s.holds(folder) {
		return filepath.Base(folder)
	}
	return folder
}

func (s Shelf) draftsOf(folder string) string {
	return filepath.Join(string(s), draftsFolder, fmt.Sprintf("%.8x", sha256.Sum256([]byte(s.nameOf(folder)))))
}

func (s Snapshot) drafts() string { return s.shelf.draftsOf(s.Folder) }

func readDraft(folder string) (d draft, err error) {
	file := filepath.Join(folder, draftFile)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return d, nil
	}
	if err != nil {
		return d, err
	}
	if err := json.Unmarshal(data, &d); err != nil || d.Version != draftVersion || (d.Now == nil) != (d.Saved == nil) {
		return draft{}, fmt.Errorf("the unsaved work in %s is damaged, or from a newer LWE; update LWE, or move that "+
			"file away", file)
	}
	return d, nil
}

// Keep stores the unsaved work, so that the design opens as it is now, whatever happens to the program.
func (s Snapshot) Keep() error {
	d := draft{Version: draftVersion, Folder: s.shelf.nameOf(s.Folder)}
	if s.Unsaved() {
		d.Saved, d.Now = &s.saved, &s.now
	}
	data, err := json.Marshal(d)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.drafts(), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(s.drafts(), draftFile), bytes.NewReader(data), 0o600)
}

// Discard forgets the unsaved work, and the copies that undoing needed.
func (s Snapshot) Discard() error {
	s.now = s.saved
	if err := os.RemoveAll(s.drafts()); err != nil || s.shelf.holds(s.Folder) {
		return err
	}
	return s.Keep()
}

func errUnreadable(cause error) error {
	return fmt.Errorf("%s cannot be shown in forms, because %w; mend it in a text editor", pathFile, cause)
}

// Open reads the path in a folder, or the folder of a path.yaml, with any unsaved work on it.
func (s Shelf) Open(folder string) (*Design, error) {
	if filepath.Base(folder) == pathFile {
		folder = filepath.Dir(folder)
	}
	d := &Design{Snapshot: Snapshot{Folder: resolved(folder), shelf: s, scripts: map[string]string{}}}
	kept, err := readDraft(d.drafts())
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(d.Folder, pathFile))
	if err != nil && kept.Now == nil {
		return nil, fmt.Errorf("there is no path in %s (%w); choose the folder that holds %s", folder,
			errors.Unwrap(err), pathFile)
	}
	d.saved = state{text, map[string]string{}}
	for _, name := range filesIn(os.DirFS(d.Folder), Files) {
		d.saved.Files[name] = ""
	}
	now := d.saved
	if kept.Now != nil {
		d.saved, now, d.undo = *kept.Saved, *kept.Now, []state{*kept.Saved}
	}
	if d.base, err = d.inherited(d.Folder, now.Text, 0); err != nil {
		return nil, err
	}
	return d, d.become(now)
}

// inherited returns what the path in a folder inherits, and notes the scripts of each path on the way.
func (d *Design) inherited(folder string, text []byte, depth int) (*node, error) {
	file, err := yamledit.Parse(text)
	if err != nil {
		return nil, errUnreadable(err)
	}
	for _, shelf := range []string{"services", "letters"} {
		for _, name := range filesIn(os.DirFS(folder), shelf) {
			data, _ := os.ReadFile(filepath.Join(folder, shelf, name)) // the checker names a file that cannot be read
			d.scripts[shelf+"/"+name], _ = charset.Of(data).NewDecoder().String(string(data))
		}
	}
	own, parent := lengthened(file.Tree()), file.Tree().Get("extends").String()
	var base *node
	if parent != "" {
		parent = filepath.Join(folder, folderNamed(parent))
		if text, err = os.ReadFile(filepath.Join(parent, pathFile)); err != nil || depth == maxChain {
			return nil, fmt.Errorf("this path builds on the one in %s, which is missing or builds on itself; put it "+
				"back, or mend \"extends\" in a text editor", parent)
		}
		if base, err = d.inherited(parent, text, depth+1); err != nil {
			return nil, err
		}
	}
	if depth == 0 {
		return base, nil
	}
	whole := wholePath.overlay(base, own)
	whole.Delete("extends")
	return whole, nil
}

// Services returns the names of the path's services.
func (p *Path) Services() []string {
	var names []string
	for file := range p.scripts {
		if name, is := strings.CutSuffix(strings.TrimPrefix(file, "services/"), ".lua"); is {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Blank returns the smallest path that runs: one role, with one activity.
func Blank() fs.FS {
	return fstest.MapFS{pathFile: {Data: []byte(`name: New path

roles:
  requester: starter

activities:
  request:
    by: requester
    next: end
`)}}
}

// Create puts a copy of a path on the shelf, under another name unless that is "", and returns its folder.
func (s Shelf) Create(from fs.FS, name string) (string, error) {
	if name = strings.Join(strings.Fields(name), " "); name != "" {
		var err error
		if from, err = renamed(from, name); err != nil {
			return "", err
		}
	}
	return copyPath(from, string(s), func(*node, string) {})
}

// NameOf returns the name of the path in a folder without checking it, or "".
func NameOf(folder fs.FS) string {
	text, _ := fs.ReadFile(folder, pathFile) // then there is no name in it
	return nameIn(text)
}

func nameIn(text []byte) string {
	file, err := yamledit.Parse(text)
	if err != nil {
		return ""
	}
	return file.Tree().Get("name").String()
}

// Entry is a design in the list.
type Entry struct {
	Folder, Name string
	Changed      time.Time
	// Elsewhere says that its folder is not on the shelf.
	Unsaved, Elsewhere bool
}

// List returns the designs on the shelf and those opened from other folders, by name.
func (s Shelf) List() []Entry {
	var all []Entry
	add := func(folder string) {
		if slices.ContainsFunc(all, func(e Entry) bool { return e.Folder == folder }) {
			return
		}
		e := Entry{Folder: folder, Elsewhere: !s.holds(folder)}
		file := filepath.Join(folder, pathFile)
		text, _ := os.ReadFile(file) // opening it says what is wrong
		if kept, _ := readDraft(s.draftsOf(folder)); kept.Now != nil {
			e.Unsaved, text, file = true, kept.Now.Text, filepath.Join(s.draftsOf(folder), draftFile)
		}
		if info, err := os.Stat(file); err == nil {
			e.Name, e.Changed = cmp.Or(nameIn(text), filepath.Base(folder)), info.ModTime()
			all = append(all, e)
		}
	}
	entries, _ := os.ReadDir(string(s)) // there is no shelf before the first design
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			add(filepath.Join(string(s), entry.Name()))
		}
	}
	entries, _ = os.ReadDir(filepath.Join(string(s), draftsFolder))
	for _, entry := range entries {
		if kept, _ := readDraft(filepath.Join(string(s), draftsFolder, entry.Name())); filepath.IsAbs(kept.Folder) {
			add(kept.Folder)
		} else if kept.Now != nil {
			add(filepath.Join(string(s), kept.Folder))
		}
	}
	slices.SortStableFunc(all, func(a, b Entry) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return all
}

// Remove takes a design off the list, with its unsaved work. A folder on the shelf is moved aside, and any other
// is left alone.
func (s Shelf) Remove(folder string) error {
	if s.holds(folder) && exists(folder) {
		bin := filepath.Join(string(s), removedFolder)
		if err := os.MkdirAll(bin, 0o700); err != nil {
			return err
		}
		if err := os.Rename(folder, freeName(bin, filepath.Base(folder))); err != nil {
			return err
		}
	}
	return os.RemoveAll(s.draftsOf(folder))
}
