package lwe

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/fieldfile"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/record"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Export writes what the person may read of a thread, by the file's ending: .pdf is the record for an auditor, .json
// and .xml are the fields, and any other is the signed record that [Verify] checks. The file is private to its user,
// and replaces one of its name only once it is whole.
func (e *Engine) Export(thread, file string) error {
	write, err := home.Read(e.home, func(tx *home.Tx) (func(io.Writer) error, error) {
		id, err := tx.FindThread(thread)
		if err != nil {
			return nil, err
		}
		return e.exporter(tx, tx.Thread(id), file)
	})
	if err != nil {
		return err
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a folder or a device; give the name of a file, such as record.lwe", file)
	}
	err = writeWhole(file, write)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w; check that the folder exists and that you may write to it", err)
	}
	return err
}

// exporter returns what writes the file, after the transaction.
func (e *Engine) exporter(tx *home.Tx, t *patterns.Thread, file string) (func(io.Writer) error, error) {
	path, fields := t.Path(), t.Overview(tx.Values(t.ID()), tx.Addresses()...).Fields()
	ending := strings.ToLower(filepath.Ext(file))
	switch ending {
	case ".json":
		return func(w io.Writer) error { return fieldfile.WriteJSON(w, fields) }, nil
	case ".xml":
		return func(w io.Writer) error { return fieldfile.WriteXML(w, path, fields) }, nil
	}
	draft, err := record.Gather(tx, t)
	if ending == ".pdf" {
		return func(w io.Writer) error { return writePDF(w, draft, e.home.Dir) }, err
	}
	return draft.Write, err
}

func writeWhole(file string, write func(io.Writer) error) error {
	content, feed := io.Pipe()
	defer content.Close()
	go func() {
		buffered := bufio.NewWriterSize(feed, 256<<10)
		err := write(buffered)
		if err == nil {
			err = buffered.Flush()
		}
		feed.CloseWithError(err)
	}()
	return atomicfile.Write(file, content, 0o600)
}

// Verify checks a signed record by replaying it. It needs no home and no network, and leaves nothing behind.
// The error is for a file that is not an intact record; one that is intact may still not be sound.
func Verify(file string) (Verification, error) {
	f, err := openToRead(file)
	if err != nil {
		return Verification{}, err
	}
	defer f.Close()
	var found Verification
	err = record.Replay(f, func(tx *home.Tx, t *patterns.Thread, r *record.Record) { found = describeRecord(tx, t, r) })
	if err != nil {
		return Verification{}, fmt.Errorf("%s cannot be verified: %w", file, err)
	}
	return found, nil
}

func openToRead(file string) (*os.File, error) {
	switch info, err := os.Stat(file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s; check its name and folder", file)
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder; give the name of a file", file)
	}
	return os.Open(file)
}

func describeRecord(tx *home.Tx, t *patterns.Thread, r *record.Record) Verification {
	verdict := r.Judge(tx, t)
	return Verification{
		Sound: len(verdict.Problems) == 0, ExportedBy: r.ExportedBy, Exported: r.Exported,
		Status: recordStatus(tx, t, r), Problems: verdict.Problems, Remarks: verdict.Remarks,
		Signers: each(verdict.Signers, func(key store.Key) Signer {
			return Signer{Address: key.Address, Fingerprint: keys.Spaced(key.Fingerprint), Confirmed: key.Confirmed}
		}),
	}
}

// recordStatus is the exporter's status, without what speaks to them of their own home.
func recordStatus(tx *home.Tx, t *patterns.Thread, r *record.Record) Status {
	if t.Path() == nil {
		return Status{
			Thread: Thread{ID: home.Short(t.ID()), Open: []OpenTask{}}, Origin: Origin{Text: "unknown path"},
			History: []Step{}, Steps: []Step{}, Fields: patterns.Map(nil), Files: []File{}, Deliveries: []Delivery{},
		}
	}
	status := describeStatus(tx, t)
	status.Mine, status.Owned, status.Warnings = false, false, nil
	for i := range status.Open {
		status.Open[i].Task = ""
	}
	status.Origin = Origin{Text: "unknown path: it was not in the exporter's library"}
	if r.Publisher != "" {
		text := fmt.Sprintf("the %s published by %s, unchanged, by the exporter's word", status.Path, r.Publisher)
		status.Origin = Origin{Known: true, Publisher: r.Publisher, Text: text}
	}
	return status
}
