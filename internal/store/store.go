// Package store keeps a home's data: a SQLite database, and beside it large content in files named by their hash.
// Any number of processes may have one home open.
package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

//go:embed schema.sql
var schema string

// migrations[n] takes a database from version n to n+1. Released entries never change.
func migrations() []string { return []string{schema} }

// DB is an open store. Its transactions run one at a time.
type DB struct {
	dir string
	mu  sync.Mutex
	sql *sql.DB
	// conn is the one connection; statements are prepared on it once.
	conn       *sql.Conn
	statements map[string]*statement
	// readers holds, for each table, the statements that keep results from it, and revision says as of when.
	readers  map[string][]*statement
	revision int64
	// level is SQLite's "synchronous", once it has been set. commits counts those that changed anything, and unflushed
	// says that the last has not waited for the disk.
	level     string
	commits   int
	unflushed bool
}

// Open opens the store in a folder, making or migrating it if need be.
func Open(dir string) (*DB, error) {
	db := &DB{dir: dir, statements: map[string]*statement{}, readers: map[string][]*statement{}}
	if err := db.open(); err != nil {
		if db.sql != nil {
			_ = db.Close()
		}
		return nil, fmt.Errorf("cannot open the home %s: %w", dir, explain(err))
	}
	return db, nil
}

func (db *DB) open() error {
	if err := os.MkdirAll(db.contentDir(), 0o700); err != nil {
		return err
	}
	// SQLite does not wait for a lock while it turns a new database to WAL.
	lock := flock.New(filepath.Join(db.dir, "open.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	name := filepath.Join(db.dir, "lwe.db")
	if _, err := os.Stat(name); errors.Is(err, os.ErrNotExist) {
		if err := os.WriteFile(name, nil, 0o600); err != nil { // SQLite's other files copy this mode
			return err
		}
	}
	// The cache is to hold a batch of mails, so that its pages are not spilled and read back. It fills only with use.
	pragmas := url.Values{
		"_pragma": {"busy_timeout(60000)", "journal_mode(WAL)", "synchronous(FULL)", "secure_delete(ON)", "cache_size(-16000)"},
	}
	location := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(name), "/"),
		RawQuery: pragmas.Encode(),
	}
	var err error
	if db.sql, err = sql.Open("sqlite", location.String()); err != nil {
		return err
	}
	if db.conn, err = db.sql.Conn(context.Background()); err != nil {
		return err
	}
	return db.migrate()
}

func (db *DB) migrate() error {
	var version int
	if err := db.conn.QueryRowContext(context.Background(), "PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	steps := migrations()
	if version > len(steps) {
		return errors.New("it was last used by a newer version of LWE; update LWE")
	}
	for ; version < len(steps); version++ {
		script := fmt.Sprintf("BEGIN IMMEDIATE; %s; PRAGMA user_version = %d; COMMIT", steps[version], version+1)
		if _, err := db.conn.ExecContext(context.Background(), script); err != nil {
			return err
		}
	}
	return nil
}

// Close closes the store, after any transaction under way.
func (db *DB) Close() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	for query, statement := range db.statements {
		_ = statement.Close()
		delete(db.statements, query)
	}
	if db.conn != nil {
		_ = db.conn.Close()
	}
	return db.sql.Close()
}

// Tx is a transaction. Its methods return no errors: after the first failure they do nothing and return zero values,
// and the transaction is rolled back and reports that failure. So act on what was read only once it has ended well.
type Tx struct {
	db      *DB
	err     error
	changed bool
	undo    func()
}

// View runs work on a snapshot.
func (db *DB) View(work func(*Tx) error) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.transact("BEGIN", work)
}

// Revision is [Tx.Revision] without the cost of a transaction.
func (db *DB) Revision() (int64, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	tx := &Tx{db: db}
	revision := tx.Revision()
	return revision, explain(tx.err)
}

const beginWriting = "BEGIN IMMEDIATE"

// transact needs the lock held.
func (db *DB) transact(begin string, work func(*Tx) error) error {
	tx := &Tx{db: db}
	if tx.exec(begin); tx.err != nil {
		return explain(tx.err)
	}
	committed := false
	defer func() {
		if !committed {
			_, _ = db.conn.ExecContext(context.Background(), "ROLLBACK") // fails only if SQLite has already done it
			db.forgetAll()
			if tx.undo != nil {
				tx.undo()
			}
		}
	}()
	if revision := tx.Revision(); revision != db.revision {
		db.revision = revision
		db.forgetAll()
	}
	if err := work(tx); tx.err == nil && err != nil {
		return explain(err)
	}
	changed := tx.changed
	if changed {
		tx.exec("UPDATE meta SET revision = revision + 1")
	}
	tx.exec("COMMIT")
	if committed = tx.err == nil; committed && changed {
		db.revision++
		db.commits++
	}
	return explain(tx.err)
}

// Fail makes the transaction fail, unless err is nil or it has already.
func (tx *Tx) Fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// OnRollback has undo called, before any other transaction begins, if this one does not commit.
func (tx *Tx) OnRollback(undo func()) { tx.undo = undo }

// Changed reports whether the transaction has changed anything.
func (tx *Tx) Changed() bool { return tx.changed }

// Revision rises with every transaction that changes anything.
func (tx *Tx) Revision() int64 { return scalar[int64](tx, "SELECT revision FROM meta") }

// CheckIntegrity reports damage to the database.
func (tx *Tx) CheckIntegrity() error {
	if result := scalar[string](tx, "PRAGMA quick_check(1)"); result != "ok" {
		return fmt.Errorf("%s; %s", result, damaged)
	}
	return nil
}

const damaged = "the home is damaged; log in on a new home with your key backup to rebuild it from the mailbox"

// explain adds the remedy to the errors that a person can do something about.
func explain(err error) error {
	var lite *sqlite.Error
	code := 0
	if errors.As(err, &lite) {
		code = lite.Code() & 0xff
	}
	switch {
	case code == sqlite3.SQLITE_FULL || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("%w; the disk is full and nothing was changed; free some space and try again", err)
	case code == sqlite3.SQLITE_IOERR || errors.Is(err, syscall.EFBIG):
		return fmt.Errorf("%w; nothing was changed; check that the disk has space and try again", err)
	case code == sqlite3.SQLITE_BUSY:
		return fmt.Errorf("%w; another LWE has kept this home busy for a minute; try again", err)
	case code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB:
		return fmt.Errorf("%w; %s", err, damaged)
	}
	return err
}

func (tx *Tx) prepare(query string) *statement {
	if tx.err != nil {
		return nil
	}
	s := tx.db.statements[query]
	if s == nil {
		prepared, err := tx.db.conn.PrepareContext(context.Background(), query)
		if tx.err = err; err != nil {
			return nil
		}
		s = newStatement(prepared, query)
		tx.db.statements[query] = s
	}
	return s
}

// exec runs a statement and reports whether it changed a row.
func (tx *Tx) exec(query string, args ...any) bool {
	statement := tx.prepare(query)
	if statement == nil {
		return false
	}
	result, err := statement.Exec(args...)
	if tx.err = err; err != nil || strings.HasPrefix(query, "BEGIN") {
		return false
	}
	rows, _ := result.RowsAffected() // SQLite always knows
	if rows > 0 {
		tx.changed = true
		tx.db.forget(statement.tables)
	}
	return rows > 0
}

// list runs a query; columns says where in a T each column goes.
func list[T any](tx *Tx, columns func(*T) []any, query string, args ...any) []T {
	statement := tx.prepare(query)
	if statement == nil {
		return nil
	}
	rows, err := statement.Query(args...)
	if tx.err = err; err != nil {
		return nil
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		var row T
		if tx.err = rows.Scan(columns(&row)...); tx.err != nil {
			return nil
		}
		found = append(found, row)
	}
	tx.err = rows.Err()
	return found
}

func first[T any](rows []T) (row T, found bool) {
	if len(rows) == 0 {
		return row, false
	}
	return rows[0], true
}

func column[T any](tx *Tx, query string, args ...any) []T {
	return list(tx, func(v *T) []any { return []any{v} }, query, args...)
}

func scalar[T any](tx *Tx, query string, args ...any) T {
	value, _ := first(column[T](tx, query, args...))
	return value
}

// micros stores a time.
type micros struct{ time *time.Time }

func at(t time.Time) micros { return micros{&t} }

func (m micros) Value() (driver.Value, error) {
	if m.time.IsZero() {
		return int64(0), nil
	}
	return m.time.UnixMicro(), nil
}

func (m micros) Scan(stored any) error {
	if n, _ := stored.(int64); n != 0 {
		*m.time = time.UnixMicro(n)
	}
	return nil
}

// asJSON stores a value as JSON.
type asJSON[T any] struct{ value *T }

func jsonOf[T any](value *T) asJSON[T] { return asJSON[T]{value} }

func (j asJSON[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(j.value)
	return string(data), err
}

func (j asJSON[T]) Scan(stored any) error {
	if text, _ := stored.(string); text != "" && text != "null" {
		return json.Unmarshal([]byte(text), j.value)
	}
	return nil
}
