package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"
)

// maxRecalled bounds how many results of one query are kept.
const maxRecalled = 1024

// statement is a prepared statement, with its results so far if it is used through [recall].
type statement struct {
	*sql.Stmt
	// tables holds those that it reads or writes. The schema has no triggers, views or foreign keys, so its text
	// names them all; a recalled query must join them with JOIN, not with commas.
	tables []string
	// results holds a slice of rows for each set of arguments.
	results map[[3]string]any
}

func newStatement(prepared *sql.Stmt, query string) *statement {
	s := &statement{Stmt: prepared}
	words := strings.FieldsFunc(query, func(r rune) bool { return strings.ContainsRune(" \t\n(),", r) })
	for i := 1; i < len(words); i++ {
		switch words[i-1] {
		case "FROM", "JOIN", "INTO", "UPDATE":
			s.tables = append(s.tables, words[i])
		}
	}
	return s
}

// recall is [list] for a query that is asked again and again. It runs the query only if one of its tables may have
// changed since. The rows share their maps and slices with later answers, so nobody may change those in place.
func recall[T any](tx *Tx, columns func(*T) []any, query string, args ...string) []T {
	s := tx.prepare(query)
	if s == nil {
		return nil
	}
	var key [3]string
	copy(key[:], args)
	rows, known := s.results[key].([]T)
	if !known {
		values := make([]any, len(args))
		for i, arg := range args {
			values[i] = arg
		}
		if rows = list(tx, columns, query, values...); tx.err != nil {
			return nil
		}
		if s.results == nil {
			for _, table := range s.tables {
				tx.db.readers[table] = append(tx.db.readers[table], s)
			}
		}
		if s.results == nil || len(s.results) >= maxRecalled {
			s.results = map[[3]string]any{}
		}
		s.results[key] = rows
	}
	return slices.Clone(rows)
}

// recallColumn is [column] through [recall].
func recallColumn[T any](tx *Tx, query string, args ...string) []T {
	return recall(tx, func(v *T) []any { return []any{v} }, query, args...)
}

// recallSet is [recallColumn] for many texts without a line break. They come as one row, which costs a fraction.
func recallSet(tx *Tx, column, from string, args ...string) map[string]bool {
	joined, _ := first(recallColumn[string](tx, "SELECT coalesce(group_concat("+column+" || char(10), ''), '') "+from, args...))
	set := make(map[string]bool, strings.Count(joined, "\n"))
	for line := range strings.Lines(joined) {
		set[line[:len(line)-1]] = true
	}
	return set
}

// forget drops the results that came from any of the tables.
func (db *DB) forget(tables []string) {
	for _, table := range tables {
		for _, s := range db.readers[table] {
			clear(s.results)
		}
	}
}

// Shed lets go of all that is kept only for speed.
func (db *DB) Shed() {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.forgetAll()
	_, _ = db.conn.ExecContext(context.Background(), "PRAGMA shrink_memory") // the next transaction reports any trouble
}

// forgetAll is for a rollback, and for a change that another connection has made.
func (db *DB) forgetAll() {
	for _, s := range db.statements {
		clear(s.results)
	}
}
