// Package home is one person on one device: the store with a clock, the person's addresses, and the replay of each
// thread's stored steps. Everything above it reads and changes the home through its transactions.
package home

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/store"
)

// ErrNoAccount says that nobody has logged in.
var ErrNoAccount = errors.New("nobody has logged in on this home; set up your mail account with: lwe login ADDRESS")

// Home is an open home. It is safe for concurrent use.
type Home struct {
	Dir   string
	Now   func() time.Time
	db    *store.DB
	hooks Hooks
	// replays and private are caches, which only transactions touch.
	replays map[string]*replay
	private map[string]*docpkg.PrivateKey
	// within is set in the home that [Home.Together] gives its work.
	within *Tx
}

// Hooks are what the layers above do on every change.
type Hooks struct {
	// Settle brings everything that follows from a touched thread up to date, before the transaction commits.
	Settle func(tx *Tx, thread string)
	// Changed is called after a transaction that changed anything.
	Changed func()
}

// Open opens or makes a home, and makes it private to its user.
func Open(dir string, now func() time.Time, hooks Hooks) (*Home, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(dir, "locks"), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the home: %w; choose another folder with --home", err)
	}
	if err := makePrivate(dir); err != nil {
		return nil, fmt.Errorf("cannot make the home private: %w; choose a folder of your own with --home", err)
	}
	db, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	return &Home{
		Dir:     dir,
		Now:     now,
		db:      db,
		hooks:   hooks,
		replays: map[string]*replay{},
		private: map[string]*docpkg.PrivateKey{},
	}, nil
}

// Close closes the home.
func (h *Home) Close() error { return h.db.Close() }

// Tx is a transaction on a home. Threads that it returns must not be used after it.
type Tx struct {
	*store.Tx
	Home *Home
	// Now is the time at which it began.
	Now time.Time
	// touched holds the threads to settle, and filed those to which another of the person's devices added.
	touched, filed map[string]bool
	loaded         []string
	values         map[string]storedValue
	own            *ownKeys
}

func (h *Home) newTx(tx *store.Tx) *Tx {
	return &Tx{
		Tx: tx, Home: h, Now: h.Now().Truncate(time.Microsecond), touched: map[string]bool{}, filed: map[string]bool{},
		values: map[string]storedValue{},
	}
}

// View runs work on a snapshot.
func (h *Home) View(work func(*Tx) error) error {
	if h.within != nil {
		return h.within.join(work)
	}
	return h.db.View(func(tx *store.Tx) error { return work(h.newTx(tx)) })
}

// Update runs work, settles the threads that it touched, and commits all of it or nothing.
func (h *Home) Update(work func(*Tx) error) error { return h.update(h.db.Update, work) }

// UpdateUnflushed is [Home.Update] by way of [store.DB.UpdateUnflushed].
func (h *Home) UpdateUnflushed(work func(*Tx) error) error {
	return h.update(h.db.UpdateUnflushed, work)
}

// Flush makes durable what [Home.UpdateUnflushed] has committed.
func (h *Home) Flush() error { return h.db.Flush() }

// Revision rises with every transaction of any process that changes anything.
func (h *Home) Revision() (int64, error) { return h.db.Revision() }

func (h *Home) update(transact func(func(*store.Tx) error) error, work func(*Tx) error) error {
	if h.within != nil {
		return h.within.join(work)
	}
	changed := false
	err := transact(func(inner *store.Tx) error {
		tx := h.newTx(inner)
		inner.OnRollback(tx.forgetReplays)
		if err := work(tx); err != nil {
			return err
		}
		tx.Settle()
		changed = inner.Changed()
		return nil
	})
	if err == nil && changed {
		h.hooks.Changed()
	}
	return err
}

// Read returns what work finds on a snapshot.
func Read[T any](h *Home, work func(*Tx) (T, error)) (T, error) { return result(h.View, work) }

// Change is [Home.Update] for work that returns something.
func Change[T any](h *Home, work func(*Tx) (T, error)) (T, error) { return result(h.Update, work) }

func result[T any](transact func(func(*Tx) error) error, work func(*Tx) (T, error)) (T, error) {
	var value, zero T
	err := transact(func(tx *Tx) (err error) {
		value, err = work(tx)
		return err
	})
	if err != nil {
		return zero, err
	}
	return value, nil
}

// Touch has the threads settled before the transaction commits.
func (tx *Tx) Touch(threads ...string) {
	for _, thread := range threads {
		tx.touched[thread] = true
	}
}

// Settle settles the touched threads now.
func (tx *Tx) Settle() {
	for len(tx.touched) > 0 {
		for _, thread := range slices.Sorted(maps.Keys(tx.touched)) {
			delete(tx.touched, thread)
			tx.Home.hooks.Settle(tx, thread)
		}
	}
}

// SetFiled notes that another of the person's devices has added to the thread, and so has sent what goes with that.
func (tx *Tx) SetFiled(thread string) { tx.filed[thread] = true }

// Filed reports whether [Tx.SetFiled] was called for the thread.
func (tx *Tx) Filed(thread string) bool { return tx.filed[thread] }

// Notify adds a notice, and reports whether it is the first for its occasion.
func (tx *Tx) Notify(n store.Notice) bool {
	n.At = tx.Now
	return tx.AddNotice(n)
}

// Tell queues a note for a peer.
func (tx *Tx) Tell(n store.Note) {
	n.Since = tx.Now
	tx.AddNote(n)
}

// Prepare takes in content ahead of the transaction that refers to it.
func (h *Home) Prepare(r io.Reader) (store.Content, error) { return h.db.Prepare(r) }

// Sweep deletes content that nothing needs any more. If thorough, it also leaves no trace of deleted rows, and looks
// for files that a crash left behind.
func (h *Home) Sweep(thorough bool) error {
	if !thorough {
		return h.db.Sweep()
	}
	return errors.Join(h.db.SweepStrays(), h.db.Scrub())
}

// Lock waits until no other goroutine or process holds the lock of that name. A process that dies lets go of it.
func (h *Home) Lock(ctx context.Context, name string) (unlock func(), err error) {
	lock := flock.New(filepath.Join(h.Dir, "locks", name))
	if locked, err := lock.TryLock(); locked || err != nil {
		return func() { _ = lock.Close() }, err
	}
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("another LWE is busy on this home: %w", err)
	}
	return func() { _ = lock.Close() }, nil
}
