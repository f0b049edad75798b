package store

import "context"

// UpdateUnflushed is [DB.Update] without its wait for the disk. What it commits outlasts a crash of the program at
// once, and a power cut from the next Update that changes anything, or [DB.Flush]. It is for bookkeeping whose loss
// means only that something harmless is done again.
func (db *DB) UpdateUnflushed(work func(*Tx) error) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	// In WAL mode NORMAL keeps the database sound, and a later commit at FULL flushes the whole log.
	if err := db.setLevel("NORMAL"); err != nil {
		return err
	}
	before := db.commits
	err := db.transact(beginWriting, work)
	db.unflushed = db.unflushed || db.commits != before
	return err
}

// Update runs work, and commits all that it did, durably, or nothing.
func (db *DB) Update(work func(*Tx) error) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	if err := db.setLevel("FULL"); err != nil {
		return err
	}
	before := db.commits
	err := db.transact(beginWriting, work)
	db.unflushed = db.unflushed && db.commits == before
	return err
}

// Flush makes durable what [DB.UpdateUnflushed] has committed.
func (db *DB) Flush() error {
	return db.Update(func(tx *Tx) error {
		tx.changed = db.unflushed // SQLite flushes only a commit that writes
		return nil
	})
}

func (db *DB) setLevel(level string) error {
	if db.level == level {
		return nil
	}
	// SQLite acts on this when it prepares it, so it cannot be among the statements that are prepared once.
	_, err := db.conn.ExecContext(context.Background(), "PRAGMA synchronous = "+level)
	if err == nil {
		db.level = level
	}
	return explain(err)
}
