package secrets

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"example.org/lwe/internal/atomicfile"
)

const (
	indexName = "secrets.json"
	lockName  = "secrets.lock"
)

// index is the file in the home that says where each secret is.
type index struct {
	// ID sets this home's keyring entries apart from those of other homes, wherever the folder is moved.
	ID      string           `json:"id"`
	Entries map[string]entry `json:"entries"`
}

// entry holds a secret itself, or says where in the keyring it is.
type entry struct {
	Secret  []byte `json:"secret,omitempty"`
	Keyring pieces `json:"keyring,omitzero"`
}

func (e entry) where() Where {
	if e.Keyring.Count > 0 {
		return Keyring
	}
	return File
}

func (s *Store) path() string { return filepath.Join(s.home, indexName) }

// id returns the home's id, and saves a new one if it has none.
func (s *Store) id() (string, error) {
	x, err := s.read()
	if err == nil && x.ID == "" {
		err = s.update(func(saved *index) { x.ID = saved.ID })
	}
	return x.ID, err
}

// read takes the lock too, because Windows cannot replace a file that a reader has open.
func (s *Store) read() (index, error) {
	if _, err := os.Stat(s.path()); errors.Is(err, fs.ErrNotExist) {
		return index{}, nil
	}
	lock, err := s.lock()
	if err != nil {
		return index{}, err
	}
	defer lock.Close()
	return s.load()
}

// update changes the index under the lock. The change must not wait for the keyring.
func (s *Store) update(change func(*index)) error {
	if err := os.MkdirAll(s.home, 0o700); err != nil {
		return fmt.Errorf("cannot make LWE's home folder: %w", err)
	}
	lock, err := s.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	x, err := s.load()
	if err != nil {
		return err
	}
	change(&x)
	data, err := json.MarshalIndent(x, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path(), bytes.NewReader(data), 0o600)
}

func (s *Store) lock() (*flock.Flock, error) {
	lock := flock.New(filepath.Join(s.home, lockName))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("cannot lock the saved passwords in %s: %w", s.home, err)
	}
	return lock, nil
}

func (s *Store) load() (index, error) {
	data, err := os.ReadFile(s.path())
	if errors.Is(err, fs.ErrNotExist) {
		return index{ID: rand.Text(), Entries: map[string]entry{}}, nil
	}
	if err != nil {
		return index{}, fmt.Errorf("cannot read the saved passwords: %w", err)
	}
	var x index
	// The decoder's own error is left out, as it may quote a secret.
	if json.Unmarshal(data, &x) != nil || x.ID == "" || x.Entries == nil {
		return index{}, fmt.Errorf("%s is damaged; restore it from a backup, or move it away and sign in again",
			s.path())
	}
	return x, nil
}
