package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/exchange"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// maxKept is the size up to which a part is kept, to show its value or a difference. A larger one is only hashed.
const maxKept = 8 << 20

var errMailed = errors.New("it is a package that LWE mailed to someone, not an exported record; " +
	"its recipient can open it in LWE, and make a record with: lwe export THREAD FILE")

// Record is an intact record: every signature and hash in it holds.
type Record struct {
	// ExportedBy and Exported are the exporter's address and the time by their clock.
	ExportedBy string
	Exported   time.Time
	// Publisher is who published the path, if the exporter had it in their library.
	Publisher string

	thread string
	purged bool
	held   []string
	ring   ring
	steps  []store.Step
	parts  []store.Part
}

// Replay checks a record and calls look with its thread, in a home that holds nothing else and is then removed.
// That home has the exporter's addresses but no private key, so it can sign nothing.
// An error of the record's own completes the sentence "the file cannot be verified: ...".
func Replay(r io.ReadSeeker, look func(*home.Tx, *patterns.Thread, *Record)) (err error) {
	parcel, err := check(r)
	if err != nil {
		return err
	}
	if err := checkFraming(r); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "lwe-verify-")
	if err != nil {
		return fmt.Errorf("it needs a temporary folder: %w", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	idle := home.Hooks{Settle: func(*home.Tx, string) {}, Changed: func() {}}
	h, err := home.Open(dir, func() time.Time { return parcel.Date }, idle)
	if err != nil {
		return err
	}
	defer h.Close()
	record := &Record{ExportedBy: parcel.From, Exported: parcel.Date, thread: parcel.Threads[0].Thread}
	record.ring = readRing(parcel.Manifest)
	record.readNotes(parcel.Threads[0].Reports)
	if err := record.read(h, parcel, true); err != nil {
		return err
	}
	return h.Update(func(tx *home.Tx) error {
		record.store(tx)
		t := tx.Thread(record.thread)
		if t.Newer() {
			return patterns.ErrNewer
		}
		look(tx, t, record)
		return nil
	})
}

func check(r io.ReadSeeker) (*exchange.Parcel, error) {
	parcel, err := exchange.Check(r, nil)
	switch {
	case errors.Is(err, docpkg.ErrNoKey) || err == nil && parcel.To != "":
		return nil, errMailed
	case errors.Is(err, docpkg.ErrNotPackage):
		return nil, notRecord(r)
	case errors.Is(err, docpkg.ErrAltered):
		return nil, notIntact(err)
	case err != nil:
		return nil, err
	case parcel.Flaw != nil:
		return nil, notIntact(parcel.Flaw)
	case len(parcel.Threads) != 1:
		return nil, notIntact(errors.New("a record holds exactly one thread"))
	}
	return parcel, nil
}

func notIntact(cause error) error {
	return fmt.Errorf("it is not an intact record: %w; do not rely on it, and ask for a new copy", cause)
}

// notRecord says what a file is instead, where it is something that people will take for a record.
func notRecord(r io.ReadSeeker) error {
	if _, err := r.Seek(0, io.SeekStart); err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(r, maxVolume))
	if err != nil {
		return err
	}
	if bytes.HasPrefix(data, []byte("%PDF-")) {
		return errors.New("it is a PDF, which is not signed; save the record that is attached to it " +
			"(your PDF reader lists it under Attachments), and verify that")
	}
	if mail, err := docpkg.ReadMail(data); err == nil && len(mail.Packages) > 0 {
		return errors.New("it is a mail with a package, not an exported record; " +
			"if a record was mailed to you, save the attachment and verify that")
	}
	return errors.New("it is not a record, or its beginning is damaged; make one with: lwe export THREAD FILE.lwe")
}

func (r *Record) readNotes(notes []string) {
	for _, note := range notes {
		r.purged = r.purged || note == notePurged
		word, rest, _ := strings.Cut(note, " ")
		switch address, err := patterns.Address(rest); {
		case err != nil:
		case word+" " == notePublisher:
			r.Publisher = address
		case word+" " == noteHeld:
			r.held = append(r.held, address)
		}
	}
}

// read takes in the steps and parts of the main record or of a volume.
func (r *Record) read(h *home.Home, parcel *exchange.Parcel, main bool) error {
	for _, sealed := range parcel.Threads[0].Steps {
		step, _ := patterns.ParseStep(sealed.Body) // the parcel has been checked
		if r.ring.find(step.By, step.Key) == nil {
			return notIntact(fmt.Errorf("a key of %s is not among its keys", step.By))
		}
		r.steps = append(r.steps,
			store.Step{Sealed: sealed, Thread: r.thread, ID: sealed.ID(), Author: step.By, Key: step.Key})
	}
	return parcel.Pieces(func(_ string, piece docpkg.Piece, content io.Reader) error {
		if main && strings.HasPrefix(piece.Part, volumePrefix) && piece.Size <= maxVolume {
			return r.readVolume(h, piece, content)
		}
		return r.readPart(h, piece, content)
	})
}

func (r *Record) readVolume(h *home.Home, piece docpkg.Piece, content io.Reader) error {
	var data bytes.Buffer
	if err := checkHash(piece, io.TeeReader(content, &data)); err != nil {
		return err
	}
	volume, err := check(bytes.NewReader(data.Bytes()))
	if err != nil {
		return err
	}
	if volume.Threads[0].Thread != r.thread {
		return notIntact(errors.New("a volume of it belongs to another thread"))
	}
	return r.read(h, volume, false)
}

func (r *Record) readPart(h *home.Home, piece docpkg.Piece, content io.Reader) error {
	var data bytes.Buffer
	sum := sha256.New()
	copyTo := io.Writer(&data)
	if piece.Size > maxKept {
		copyTo = sum
	}
	err := checkHash(piece, io.TeeReader(content, copyTo))
	part := store.Part{Thread: r.thread, Hash: piece.Hash, Author: piece.By, Name: piece.Part, Salt: piece.Salt}
	part.Content = store.Content{Sum: hex.EncodeToString(sum.Sum(nil)), Size: piece.Size}
	if err == nil && piece.Size <= maxKept {
		part.Content, err = h.Prepare(&data)
	}
	r.parts = append(r.parts, part)
	return err
}

func checkHash(piece docpkg.Piece, content io.Reader) error {
	hash, err := docpkg.HashPart(piece.Salt, piece.By, piece.Part, content)
	if err == nil && (hash != piece.Hash || piece.Length != piece.Size) {
		return notIntact(fmt.Errorf("%.100s in it is not what %s wrote", piece.Part, piece.By))
	}
	return err
}

func (r *Record) store(tx *home.Tx) {
	row := tx.EnsureThread(r.thread)
	row.Purged = r.purged
	tx.SaveThread(row)
	for _, key := range r.ring.keys {
		if tx.SaveKey(key); r.ring.exporters(key) {
			tx.SaveOwnKey(store.OwnKey{Address: key.Address, Fingerprint: key.Fingerprint, Key: key.Key})
		}
	}
	tx.PersonChanged()
	for _, step := range r.steps {
		tx.AddStep(step)
	}
	for _, part := range r.parts {
		tx.AddPart(part)
	}
}
