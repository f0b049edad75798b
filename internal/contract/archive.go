package contract

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/workspace"
)

// The limits of an archive, which comes from a stranger.
const (
	// MaxSize bounds it both packed and unpacked.
	MaxSize    = 1 << 30
	maxEntries = 10_000
	maxJSON    = 16 << 20
	// An archive may unpack to maxRatio times its size, or to freeSize.
	maxRatio = 200
	freeSize = 64 << 20
)

// Files maps the names of files to a way of reading each.
type Files map[string]func() (io.ReadCloser, error)

// Archive is a ZIP file in a temporary place. Close removes it.
type Archive struct {
	*os.File
	Size int64
}

func newArchive(dir string) (*Archive, error) {
	file, err := os.CreateTemp(dir, "job-*.zip")
	return &Archive{File: file}, err
}

// Close removes the archive.
func (a *Archive) Close() {
	_ = a.File.Close()
	_ = os.Remove(a.Name())
}

// PackJob makes a job's archive in a temporary folder.
func PackJob(dir string, job Job, files Files) (*Archive, error) {
	return pack(dir, jobFile, job, files)
}

func pack[T Job | Result](dir, name string, description T, files Files) (*Archive, error) {
	data, err := json.MarshalIndent(description, "", "  ")
	if err != nil {
		return nil, err
	}
	a, err := newArchive(dir)
	if err != nil {
		return nil, err
	}
	w := zip.NewWriter(a)
	err = add(w, name, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(string(data) + "\n")), nil })
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err == nil {
			err = add(w, filesFolder+name, files[name])
		}
	}
	if err = errors.Join(err, w.Close()); err == nil {
		a.Size, err = a.Seek(0, io.SeekCurrent)
	}
	if err == nil {
		_, _, err = unpack[T](a, a.Size, name) // what the other side would refuse is not sent
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

func add(w *zip.Writer, name string, open func() (io.ReadCloser, error)) error {
	from, err := open()
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := w.Create(name)
	if err == nil {
		_, err = io.Copy(to, from)
	}
	return err
}

// Result reads the archive of a result. Its files can be read until the archive is closed.
func (a *Archive) Result() (Result, Files, error) { return unpack[Result](a, a.Size, resultFile) }

var errTooLarge = fmt.Errorf("it is larger than the limit of %d GB", MaxSize>>30)

func unpack[T Job | Result](r io.ReaderAt, size int64, name string) (description T, _ Files, _ error) {
	entries, err := index(r, size)
	if err != nil {
		return description, nil, err
	}
	// Whoever zips a folder by hand often has that folder around everything.
	top := ""
	for _, entry := range slices.Sorted(maps.Keys(entries)) {
		if entries[name] == nil && path.Base(entry) == name && strings.Count(entry, "/") == 1 {
			top = path.Dir(entry) + "/"
		}
	}
	data, err := readJSON(entries[top+name], name)
	if err == nil {
		description, err = decode[T](name, data)
	}
	if err != nil {
		return description, nil, err
	}
	files := Files{}
	for _, entry := range slices.Sorted(maps.Keys(entries)) {
		if file, isFile := strings.CutPrefix(entry, top+filesFolder); isFile {
			files[file] = entries[entry].Open
		} else if !slices.Contains([]string{top + jobFile, top + resultFile, top + ticketFile}, entry) {
			return description, nil, fmt.Errorf("it has %.120q outside the folder files; move that in, or leave it out", entry)
		}
	}
	return description, files, docpkg.CheckFileNames(slices.Sorted(maps.Keys(files)))
}

// index lists an archive's files. Package zip holds each to the size that is stated here.
func index(r io.ReaderAt, size int64) (map[string]*zip.File, error) {
	if size > MaxSize {
		return nil, errTooLarge
	}
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("it is not a whole ZIP file (%w)", err)
	}
	if len(archive.File) > maxEntries {
		return nil, fmt.Errorf("it has more than %d files", maxEntries)
	}
	entries, total := map[string]*zip.File{}, uint64(0)
	for _, file := range archive.File {
		// Windows PowerShell writes backslashes, and macOS decomposed accents and a folder of its own.
		name := norm.NFC.String(strings.TrimPrefix(strings.ReplaceAll(file.Name, `\`, "/"), "./"))
		if name == "" || strings.HasSuffix(name, "/") || strings.HasPrefix(name, "__MACOSX/") || workspace.IsLitter(name) {
			continue
		}
		switch total += min(file.UncompressedSize64, MaxSize+1); {
		case total > MaxSize:
			return nil, errTooLarge
		case total > freeSize && total/maxRatio > uint64(max(size, 0)):
			return nil, fmt.Errorf("it unpacks to more than %d times its size", maxRatio)
		case !file.Mode().IsRegular() || file.Flags&1 != 0:
			return nil, fmt.Errorf("%.120q in it is a link, a device or encrypted; put a plain copy of the file there", name)
		case entries[name] != nil:
			return nil, fmt.Errorf("it has %.120q twice", name)
		}
		entries[name] = file
	}
	return entries, nil
}

func readJSON(file *zip.File, name string) ([]byte, error) {
	if file == nil {
		return nil, fmt.Errorf("it has no %s", name)
	}
	if file.UncompressedSize64 > maxJSON {
		return nil, fmt.Errorf("its %s is larger than %d MB", name, maxJSON>>20)
	}
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}
