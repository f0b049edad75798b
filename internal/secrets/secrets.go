// Package secrets keeps passwords and tokens in the system keyring, or else in a private file in the home.
package secrets

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// ErrNotFound means that no secret of that name was set. A secret that was set but cannot be read, as when the
// keyring is locked or has lost it, gives another error.
var ErrNotFound = errors.New("no such secret is saved")

// Where says where a secret is kept.
type Where int

// The places for a secret.
const (
	Nowhere Where = iota
	Keyring
	File
)

// String completes the sentence "Your password is kept in ...".
func (w Where) String() string {
	switch w {
	case Keyring:
		return "the system keyring"
	case File:
		return "a private file in LWE's home folder (unencrypted, as no system keyring is in use)"
	default:
		return "no place yet"
	}
}

// Store holds the secrets of one home. Any number of goroutines and processes may use that home at once.
type Store struct {
	home string
	ring ring
}

// Open returns a Store that prefers the system keyring, unless LWE_KEYRING is "off". It touches nothing until used.
func Open(home string) *Store {
	if strings.EqualFold(strings.TrimSpace(os.Getenv("LWE_KEYRING")), "off") {
		return OpenFile(home)
	}
	// A minute lets the person answer a prompt to unlock the keyring.
	return &Store{home: home, ring: ring{backend: system{}, patience: time.Minute}}
}

// OpenFile returns a Store that never uses the keyring.
func OpenFile(home string) *Store {
	return &Store{home: home}
}

// Set saves a secret and says where. If it fails, the earlier secret of that name still stands.
func (s *Store) Set(name, secret string) (Where, error) {
	id, err := s.id()
	if err != nil {
		return Nowhere, err
	}
	next := entry{Secret: []byte(secret)}
	if kept, err := s.ring.put(id, name, secret); err == nil {
		next = entry{Keyring: kept}
	}
	// What the index does not name is never read, so a failure to tidy the keyring harms nothing.
	var old entry
	if err := s.update(func(x *index) { old, x.Entries[name] = x.Entries[name], next }); err != nil {
		if now, readErr := s.read(); readErr != nil || now.Entries[name].Keyring != next.Keyring {
			_ = s.ring.remove(id, name, next.Keyring)
		}
		return Nowhere, err
	}
	_ = s.ring.remove(id, name, old.Keyring)
	return next.where(), nil
}

// Get returns a secret, or ErrNotFound. It asks the keyring only for a secret that was put there.
func (s *Store) Get(name string) (string, error) {
	var tried pieces
	var ringErr error
	for {
		id, e, err := s.lookUp(name)
		switch {
		case err != nil:
			return "", err
		case e.where() == File:
			return string(e.Secret), nil
		case e.Keyring == tried:
			return "", fmt.Errorf("cannot read %q from the system keyring: %w", name, ringErr)
		}
		var secret string
		if secret, ringErr = s.ring.get(id, name, e.Keyring); ringErr == nil {
			return secret, nil
		}
		tried = e.Keyring // Another process may just have replaced it: look again.
	}
}

// Where says where a secret is kept, or returns Nowhere and ErrNotFound. It never asks the keyring.
func (s *Store) Where(name string) (Where, error) {
	_, e, err := s.lookUp(name)
	if err != nil {
		return Nowhere, err
	}
	return e.where(), nil
}

// Delete forgets a secret; one that is not there is no error. If the keyring cannot be reached, the home forgets the
// secret all the same, and the error says what is left to remove.
func (s *Store) Delete(name string) error {
	var id string
	var old entry
	err := s.update(func(x *index) {
		id, old = x.ID, x.Entries[name]
		delete(x.Entries, name)
	})
	if err != nil {
		return err
	}
	if err := s.ring.remove(id, name, old.Keyring); err != nil {
		return fmt.Errorf("LWE has forgotten %q, but the keyring still has it under %q: %w", name, service(id), err)
	}
	return nil
}

func (s *Store) lookUp(name string) (id string, e entry, err error) {
	x, err := s.read()
	if err != nil {
		return "", entry{}, err
	}
	e, found := x.Entries[name]
	if !found {
		return "", entry{}, fmt.Errorf("%q: %w", name, ErrNotFound)
	}
	return x.ID, e, nil
}
