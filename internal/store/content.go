package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.org/lwe/internal/atomicfile"
)

const (
	inlineLimit = 64 << 10
	// fieldSize is the size up to which content is worth keeping in memory: most likely a field, which is read often.
	fieldSize = 1 << 10
	// strayAge is how long a file that nothing refers to is left, since its transaction may be about to commit.
	strayAge = 24 * time.Hour
)

// Content is some bytes, named by their SHA-256. The zero Content stands for none.
type Content struct {
	Sum  string `json:"sum,omitempty"`
	Size int64  `json:"size,omitempty"`
	// data or file holds the bytes, once Prepare or Load has found them.
	data []byte
	file string
}

// Sum returns the name of whatever r yields.
func Sum(r io.Reader) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, r)
	return hex.EncodeToString(hash.Sum(nil)), err
}

func (db *DB) contentDir() string { return filepath.Join(db.dir, "content") }

// Prepare takes in content ahead of the transaction that refers to it, and so does its slow work outside the lock.
func (db *DB) Prepare(r io.Reader) (Content, error) {
	head, err := io.ReadAll(io.LimitReader(r, inlineLimit+1))
	if err != nil {
		return Content{}, err
	}
	if len(head) <= inlineLimit {
		sum := sha256.Sum256(head)
		return Content{Sum: hex.EncodeToString(sum[:]), Size: int64(len(head)), data: head}, nil
	}
	content, err := db.writeContent(io.MultiReader(bytes.NewReader(head), r))
	return content, explain(err)
}

// Prepare is [DB.Prepare] inside a transaction.
func (tx *Tx) Prepare(r io.Reader) Content {
	content, err := tx.db.Prepare(r)
	tx.Fail(err)
	return content
}

func (db *DB) writeContent(r io.Reader) (Content, error) {
	temp, err := os.CreateTemp(db.contentDir(), atomicfile.TempPrefix)
	if err != nil {
		return Content{}, err
	}
	defer os.Remove(temp.Name())
	hash := sha256.New()
	size, err := io.Copy(io.MultiWriter(temp, hash), r)
	if err = errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return Content{}, err
	}
	content := Content{Sum: hex.EncodeToString(hash.Sum(nil)), Size: size}
	content.file = filepath.Join(db.contentDir(), content.Sum)
	if err := os.Rename(temp.Name(), content.file); err != nil {
		if _, exists := os.Stat(content.file); exists != nil { // Windows cannot replace a file that is being read
			return Content{}, err
		}
	}
	return content, atomicfile.SyncDir(db.contentDir())
}

// hold makes sure that content to which a row is about to refer is there.
func (tx *Tx) hold(c Content) {
	if c.data != nil {
		tx.exec("INSERT OR IGNORE INTO contents VALUES (?, ?)", c.Sum, c.data)
	} else if c.file != "" {
		_, err := os.Stat(c.file)
		tx.Fail(err)
	}
}

// Load returns the content ready to open, also after the transaction.
func (tx *Tx) Load(c Content) Content {
	switch {
	case c.Sum == "" || c.data != nil || c.file != "":
	case c.Size > inlineLimit:
		c.file = filepath.Join(tx.db.contentDir(), c.Sum)
	default:
		const query = "SELECT data FROM contents WHERE sum = ?"
		var rows [][]byte
		if c.Size <= fieldSize {
			rows = recallColumn[[]byte](tx, query, c.Sum)
		} else {
			rows = column[[]byte](tx, query, c.Sum)
		}
		data, found := first(rows)
		if c.data = append([]byte{}, data...); !found {
			tx.Fail(fmt.Errorf("the home has lost the content %s", c.Sum))
		}
	}
	return c
}

// Open returns a reader of prepared or loaded content.
func (c Content) Open() (io.ReadCloser, error) { return c.OpenRange(0, c.Size) }

// OpenRange returns a reader of length bytes from offset.
func (c Content) OpenRange(offset, length int64) (io.ReadCloser, error) {
	if c.file == "" {
		// Unlike a SectionReader, this spares io.Copy its buffer.
		size := int64(len(c.data))
		return io.NopCloser(bytes.NewReader(c.data[min(offset, size):min(offset+length, size)])), nil
	}
	file, err := os.Open(c.file)
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{io.NewSectionReader(file, offset, length), file}, nil
}

// Bytes returns all of prepared or loaded content.
func (c Content) Bytes() ([]byte, error) {
	if c.file == "" {
		return c.data, nil
	}
	return os.ReadFile(c.file)
}

const contentInUse = `SELECT EXISTS (SELECT 1 FROM parts WHERE sum = ?1) OR EXISTS (SELECT 1 FROM pieces WHERE sum = ?1)
	OR EXISTS (SELECT 1 FROM work_contents WHERE sum = ?1) OR EXISTS (SELECT 1 FROM replies WHERE sum = ?1)
	OR EXISTS (SELECT 1 FROM letters WHERE sent = 0 AND sum = ?1)`

// Sweep deletes the content that earlier transactions let go of and that nothing else uses.
// It has a transaction of its own, because the removal of a file cannot be rolled back.
func (db *DB) Sweep() error {
	var released []string
	// Before a file goes, whatever let go of it has to be on the disk, whichever process committed that.
	if err := db.Update(func(tx *Tx) error {
		released = column[string](tx, "SELECT sum FROM released")
		tx.changed = slices.ContainsFunc(released, func(sum string) bool {
			_, err := os.Lstat(filepath.Join(db.contentDir(), sum))
			return err == nil
		})
		return nil
	}); err != nil || len(released) == 0 {
		return err
	}
	return db.UpdateUnflushed(func(tx *Tx) error {
		for _, sum := range released {
			if !scalar[bool](tx, contentInUse, sum) && tx.err == nil {
				tx.exec("DELETE FROM contents WHERE sum = ?", sum)
				if err := os.Remove(filepath.Join(db.contentDir(), sum)); err != nil &&
					!errors.Is(err, os.ErrNotExist) {
					continue // still open elsewhere; the next sweep tries again
				}
			}
			tx.exec("DELETE FROM released WHERE sum = ?", sum)
		}
		return nil
	})
}

// SweepStrays deletes files left by work that crashed or was refused before it committed.
func (db *DB) SweepStrays() error {
	entries, err := os.ReadDir(db.contentDir())
	if err != nil {
		return err
	}
	err = db.Update(func(tx *Tx) error {
		for _, entry := range entries {
			// A file's time is the system's, whatever clock the engine has.
			info, err := entry.Info()
			if err == nil && time.Since(info.ModTime()) > strayAge && !scalar[bool](tx, contentInUse, entry.Name()) {
				tx.exec("INSERT OR IGNORE INTO released VALUES (?)", entry.Name())
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return db.Sweep()
}

// Scrub empties the write-ahead log, in which deleted rows would otherwise linger.
func (db *DB) Scrub() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	_, err := db.conn.ExecContext(context.Background(), "PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}
