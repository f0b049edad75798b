package contract

import (
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"example.org/lwe/internal/webdav"
)

// Shelf is one of an intermediary's folders.
type Shelf string

// The shelves, in the order in which a job passes them. A file is written in Uploading and moved on once it is whole.
const (
	Uploading Shelf = "uploading/"
	Open      Shelf = "open/"
	Taken     Shelf = "taken/"
	Returned  Shelf = "returned/"
)

// Board is an intermediary's folder.
type Board struct{ *webdav.Folder }

// Entry is a file on a shelf: JOB.zip, or JOB.MARK.zip with a mark of the contractor's own.
type Entry struct {
	webdav.File
	Job string
}

var entryName = regexp.MustCompile(`^([A-Za-z0-9][A-Za-z0-9_-]{0,99})(\.[^/\\]{1,100})?\.zip$`)

func (s Shelf) file(name string) string { return string(s) + name + ".zip" }

// Prepare makes the folder and its shelves, as far as they are missing.
func (b Board) Prepare(ctx context.Context) error {
	for _, shelf := range []Shelf{"", Uploading, Open, Taken, Returned} {
		if err := b.MakeFolder(ctx, string(shelf)); err != nil {
			return err
		}
	}
	return nil
}

// On returns what is on a shelf, the oldest first.
func (b Board) On(ctx context.Context, shelf Shelf) ([]Entry, error) {
	files, err := b.List(ctx, string(shelf))
	var entries []Entry
	for _, file := range files {
		if match := entryName.FindStringSubmatch(file.Name); match != nil {
			entries = append(entries, Entry{file, match[1]})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		if order := a.Modified.Compare(b.Modified); order != 0 {
			return order
		}
		return strings.Compare(a.Name, b.Name)
	})
	return entries, err
}

// Stage uploads a job to where no contractor looks. It may be repeated.
func (b Board) Stage(ctx context.Context, job string, a *Archive) error {
	return b.Put(ctx, Uploading.file(job), a, a.Size)
}

// Offer makes a staged job appear, whole. It may be repeated: one that is no longer staged has been offered.
func (b Board) Offer(ctx context.Context, job string) error {
	if staged, err := b.Exists(ctx, Uploading.file(job)); !staged {
		return err
	}
	return b.Move(ctx, Uploading.file(job), Open.file(job))
}

// Download fetches an entry into a temporary folder. Of one that is too large, it fetches enough to tell.
func (b Board) Download(ctx context.Context, shelf Shelf, name, dir string) (*Archive, error) {
	a, err := newArchive(dir)
	if err != nil {
		return nil, err
	}
	if a.Size, err = b.Get(ctx, string(shelf)+name, a, MaxSize+1); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// Content returns the archive's bytes.
func (a *Archive) Content() io.Reader { return io.NewSectionReader(a, 0, a.Size) }

// Clear removes a job from some shelves. Given in their order, a job that moves on meanwhile is still caught.
func (b Board) Clear(ctx context.Context, job string, shelves ...Shelf) error {
	for _, shelf := range shelves {
		entries, err := b.On(ctx, shelf)
		if err != nil && !errors.Is(err, webdav.ErrNotFound) {
			return err
		}
		for _, entry := range entries {
			if entry.Job != job {
				continue
			}
			if err := b.Delete(ctx, string(shelf)+entry.Name); err != nil {
				return err
			}
		}
	}
	return nil
}
