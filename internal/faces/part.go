package faces

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"example.org/lwe/biometric"
	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// A file of a protected activity travels as a part of its own, which no step names: a protected ZIP called after the
// hash of the version in it. Until that is opened the home does not hold the version, so nothing can show or pass it on.
const lockedPrefix = "locked/"

// IsLocked reports whether a part is the locked form of another.
func IsLocked(part store.Part) bool { return strings.HasPrefix(part.Name, lockedPrefix) }

// LockedForms returns the locked forms of a version that the home has made or been sent.
func LockedForms(tx *home.Tx, thread, hash string) []store.Part {
	return tx.PartsNamed(thread, lockedPrefix+hash)
}

// received returns the locked forms of a version that have come from people in the thread.
func received(tx *home.Tx, t *patterns.Thread, v patterns.Version) []store.Part {
	if _, isFile := v.File(); !isFile || !t.Protects() {
		return nil
	}
	return slices.DeleteFunc(LockedForms(tx, t.ID(), v.Hash), func(p store.Part) bool { return tx.Mine(p.Author) || !t.TakesPart(p.Author) })
}

// OnlyLocked reports whether the home has a version in its locked form and no other.
func OnlyLocked(tx *home.Tx, t *patterns.Thread, v patterns.Version) bool {
	return len(received(tx, t, v)) > 0 && !tx.Holds(t.ID(), v)
}

// LockedSize returns the size of a version that the home has only in its locked form, or 0.
func LockedSize(tx *home.Tx, t *patterns.Thread, v patterns.Version) (size int64) {
	for _, part := range received(tx, t, v) {
		_ = tx.Load(part.Content).WithSection(func(file *io.SectionReader) error { // opening it reports what is wrong
			archive, err := zip.NewReader(file, file.Size())
			if err == nil && len(archive.File) == 1 {
				size = archive.File[0].FileInfo().Size()
			}
			return err
		})
	}
	return size
}

// prepare takes in what write makes of some content. If that fails but the store does not, the error is a flawError.
func prepare(h *home.Home, from store.Content, write func(io.Writer, *io.SectionReader) error) (made store.Content, err error) {
	err = from.WithSection(func(file *io.SectionReader) error {
		r, w := io.Pipe()
		written := make(chan error, 1)
		go func() {
			err := write(w, file)
			w.CloseWithError(err)
			written <- err
		}()
		var err error
		made, err = h.Prepare(r)
		r.Close()
		if flaw := <-written; flaw != nil && errors.Is(err, flaw) {
			return flawError{flaw}
		}
		return err
	})
	return made, err
}

// flawError says that a file is at fault, and not this device.
type flawError struct{ error }

func (e flawError) Unwrap() error { return e.error }

// LockPart returns the locked form of a part whose content is loaded. It is slow, and so for outside a transaction.
func (l *Locker) LockPart(ctx context.Context, h *home.Home, part store.Part) (store.Part, error) {
	content, err := prepare(h, part.Content, func(w io.Writer, file *io.SectionReader) error {
		return l.Protect(ctx, w, file, biometric.Wrapped, path.Base(part.Name), part.Salt)
	})
	if err != nil {
		return store.Part{}, err
	}
	locked, err := home.NewPart(l.by, lockedPrefix+part.Hash, content)
	locked.Thread = part.Thread
	return locked, err
}

// lockedPart is one locked form of a version, with its content loaded.
type lockedPart struct {
	store.Part
	of   patterns.Version
	lock *Lock
}

// readLocks returns the locked forms of some versions. Those that are of no use are set aside.
func readLocks(h *home.Home, thread string, versions []patterns.Version) (parts []lockedPart, err error) {
	err = h.Update(func(tx *home.Tx) error {
		for _, v := range versions {
			for _, part := range received(tx, tx.Thread(thread), v) {
				p := lockedPart{Part: part, of: v}
				p.Content = tx.Load(p.Content)
				var flaw error
				if err := p.Content.WithSection(func(file *io.SectionReader) error {
					p.lock, flaw = readLock(file, tx.PrivateKeys())
					return nil
				}); err != nil {
					return err
				}
				if flaw == nil && (p.lock.By != p.Author || !tx.Mine(p.lock.For) || !p.lock.signedByItsSender(tx)) {
					flaw = errors.New("its lock is not from them to you")
				}
				if flaw != nil {
					p.setAside(tx, flaw)
				} else {
					parts = append(parts, p)
				}
			}
		}
		return nil
	})
	return parts, err
}

func (p lockedPart) setAside(tx *home.Tx, flaw error) {
	name, _ := p.of.File()
	tx.DropPart(p.Part)
	tx.Touch(p.Thread)
	tx.Notify(store.Notice{Once: "lock " + p.Hash, Thread: p.Thread, Problem: true, Text: fmt.Sprintf(
		"The protected file %s from %s was set aside, and LWE asks for it again: %v.", name, p.Author, flaw)})
}

// release decrypts locked parts into the store, where they are then held like any other.
func release(ctx context.Context, h *home.Home, parts []lockedPart) error {
	done := map[string]bool{}
	for _, p := range parts {
		if done[p.of.Hash] {
			continue
		}
		plain, failure := p.decrypt(ctx, h)
		if ctx.Err() != nil || failure != nil && !errors.As(failure, new(flawError)) {
			return errors.Join(ctx.Err(), failure)
		}
		done[p.of.Hash] = failure == nil
		if err := h.Update(func(tx *home.Tx) error {
			if row, _ := tx.ThreadRow(p.Thread); failure != nil {
				p.setAside(tx, failure)
			} else if !row.Purged {
				tx.AddPart(plain)
				tx.Touch(p.Thread)
				noteHolder(tx, p.lock)
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

func (p lockedPart) decrypt(ctx context.Context, h *home.Home) (store.Part, error) {
	plain := store.Part{Thread: p.Thread, Hash: p.of.Hash, Author: p.of.By, Name: p.of.Part, Salt: p.lock.Salt}
	protection, err := p.lock.protection()
	if err != nil {
		return plain, flawError{err}
	}
	protection.Kind = biometric.Wrapped
	plain.Content, err = prepare(h, p.Content, func(w io.Writer, file *io.SectionReader) error { return protection.Unprotect(ctx, w, file) })
	if err != nil {
		return plain, err
	}
	r, err := plain.Content.Open()
	if err != nil {
		return plain, err
	}
	defer r.Close()
	if hash, _ := docpkg.HashPart(plain.Salt, plain.Author, plain.Name, r); hash != plain.Hash {
		return plain, flawError{fmt.Errorf("it is not what %s wrote", plain.Author)}
	}
	return plain, nil
}
