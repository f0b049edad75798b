package biometric

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// Kind says how a file is protected.
type Kind string

// The kinds of protection, all with AES-256.
const (
	// PDF keeps a PDF a PDF.
	PDF Kind = "pdf"
	// Archive keeps a ZIP a ZIP, with each of its files encrypted.
	Archive Kind = "archive"
	// Wrapped puts any file into a ZIP, from which it comes back byte for byte.
	Wrapped Kind = "wrapped"
)

const (
	lockMark = "LWE-lock-1:"
	// maxLock keeps a lock, in base64, within the comment of a ZIP.
	maxLock = 45_000
)

// Errors for errors.Is.
var (
	ErrPassword = errors.New("the password is wrong")
	ErrNoLock   = errors.New("it was not protected by LWE, or has been saved again since; ask its sender for the file as they made it")
)

// KindOf returns the protection that suits a file. A PDF that is signed or encrypted is wrapped, since rewriting it
// would break it, and so is a ZIP that is encrypted or unusually compressed.
func KindOf(name string, file *io.SectionReader) Kind {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".pdf":
		if mayRewritePDF(file) {
			return PDF
		}
	case ".zip":
		archive, err := zip.NewReader(file, file.Size())
		if err == nil && checkUnpackedSize(archive) == nil && !slices.ContainsFunc(archive.File, unusual) &&
			slices.ContainsFunc(archive.File, func(f *zip.File) bool { return !isFolder(f) }) {
			return Archive
		}
	}
	return Wrapped
}

// Protection says how a file is protected.
type Protection struct {
	Kind     Kind
	Password string
	// Name is that of a wrapped file inside its ZIP.
	Name string
	// Lock is kept unencrypted in the protected file, where other programs ignore it, for [ReadLock]. It is for what
	// the reader needs to get the password, which the caller must have encrypted.
	Lock []byte
}

// Protect writes a file's protected form.
func (p Protection) Protect(ctx context.Context, w io.Writer, file *io.SectionReader) error {
	if p.Password == "" || len(p.Lock) > maxLock {
		return fmt.Errorf("a file needs a password, and a lock of at most %d bytes", maxLock)
	}
	lock := lockMark + base64.StdEncoding.EncodeToString(p.Lock)
	switch p.Kind {
	case PDF:
		return encryptPDF(ctx, w, fromStart(file), p.Password, lock)
	case Archive:
		return encryptArchive(ctx, w, file, p.Password, lock)
	case Wrapped:
		return wrap(ctx, w, fromStart(file), p.Name, p.Password, lock)
	}
	return fmt.Errorf("%q is no kind of protection", p.Kind)
}

// Unprotect undoes Protect. Damage may show only at the end, so keep nothing that a failed call wrote.
func (p Protection) Unprotect(ctx context.Context, w io.Writer, file *io.SectionReader) error {
	switch p.Kind {
	case PDF:
		return decryptPDF(ctx, w, fromStart(file), p.Password)
	case Archive:
		return decryptArchive(ctx, w, file, p.Password)
	case Wrapped:
		return unwrap(ctx, w, file, p.Password)
	}
	return fmt.Errorf("%q is a kind of protection that this version does not know; update LWE", p.Kind)
}

func fromStart(file *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(file, 0, file.Size())
}

func tail(file *io.SectionReader, size int64) ([]byte, error) {
	return io.ReadAll(io.NewSectionReader(file, max(0, file.Size()-size), size))
}

// ReadLock returns the lock of a protected file.
func ReadLock(file *io.SectionReader) ([]byte, error) {
	end, err := tail(file, 64<<10)
	if err != nil {
		return nil, err
	}
	at := bytes.LastIndex(end, []byte(lockMark))
	if at < 0 {
		return nil, ErrNoLock
	}
	encoded, _, _ := bytes.Cut(end[at+len(lockMark):], []byte("\n"))
	lock, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil {
		return nil, damaged(err)
	}
	return lock, nil
}

func damaged(cause error) error {
	if errors.Is(cause, context.Canceled) {
		return cause
	}
	return fmt.Errorf("it is damaged or incomplete (%w); get it again from its sender", cause)
}
