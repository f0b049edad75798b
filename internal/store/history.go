package store

import (
	"strings"
	"time"

	"example.org/lwe/docpkg"
)

// Thread is what the store knows of a thread besides its steps.
type Thread struct {
	ID, Short string
	// Sender is whoever last sent something of it.
	Sender string
	// Opened says that the person has looked at one of its tasks.
	Opened  bool
	PurgeAt time.Time
	Purged  bool
}

func (t *Thread) columns() []any {
	return []any{&t.ID, &t.Short, &t.Sender, &t.Opened, micros{&t.PurgeAt}, &t.Purged}
}

const selectThreads = "SELECT id, short, sender, opened, purge_at, purged FROM threads "

// ThreadRow returns a thread's row.
func (tx *Tx) ThreadRow(id string) (Thread, bool) {
	return first(recall(tx, (*Thread).columns, selectThreads+"WHERE id = ?", id))
}

// ThreadsByShort returns some of the threads whose short id begins with prefix.
func (tx *Tx) ThreadsByShort(prefix string) []Thread {
	return list(tx, (*Thread).columns, selectThreads+"WHERE short >= ?1 AND short < ?1 || '~' LIMIT 10", prefix)
}

// ThreadsToPurge returns the threads whose parts have been kept for long enough, and are on their way to nobody.
func (tx *Tx) ThreadsToPurge(now time.Time) []Thread {
	return list(tx, (*Thread).columns, selectThreads+`WHERE purge_at > 0 AND NOT purged AND purge_at <= ?
		AND NOT EXISTS (SELECT 1 FROM ledger WHERE thread = threads.id AND part AND state < 2)`, at(now))
}

// SaveThread adds or changes a thread's row.
func (tx *Tx) SaveThread(t Thread) {
	tx.exec(`INSERT INTO threads (id, short, sender, opened, purge_at, purged) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
		ON CONFLICT DO UPDATE SET sender = ?3, opened = ?4, purge_at = ?5, purged = ?6
		WHERE (sender, opened, purge_at, purged) != (?3, ?4, ?5, ?6)`,
		t.ID, t.Short, t.Sender, t.Opened, at(t.PurgeAt), t.Purged)
}

// ThreadsWith returns the threads in which the address has signed a step or is sent anything.
func (tx *Tx) ThreadsWith(address string) []string {
	return column[string](tx,
		`SELECT thread FROM steps WHERE author = ?1 UNION SELECT thread FROM links WHERE peer = ?1
		UNION SELECT thread FROM tickets WHERE guest = ?1`, address)
}

// AllThreads returns the id of every thread.
func (tx *Tx) AllThreads() []string { return column[string](tx, "SELECT id FROM threads") }

// Step is a step whose signature has been verified.
type Step struct {
	docpkg.Sealed
	// Seq rises in the order in which steps were admitted.
	Seq                     int64
	Thread, ID, Author, Key string
	// Held says that its key has not been accepted, so that it is no part of the history yet.
	Held bool
}

func (s *Step) columns() []any {
	return []any{&s.Seq, &s.Thread, &s.ID, &s.Author, &s.Key, &s.Held, &s.Body, &s.Signature}
}

const selectSteps = "SELECT seq, thread, id, author, key, held, body, signature FROM steps "

// AddStep stores a step, and reports whether it is new.
func (tx *Tx) AddStep(s Step) bool {
	return tx.exec(`INSERT OR IGNORE INTO steps (thread, id, author, key, held, signature, body)
		VALUES (?, ?, ?, ?, ?, ?, ?)`, s.Thread, s.ID, s.Author, s.Key, s.Held, s.Signature, s.Body)
}

// Step returns one step.
func (tx *Tx) Step(thread, id string) (Step, bool) {
	return first(list(tx, (*Step).columns, selectSteps+"WHERE thread = ? AND id = ?", thread, id))
}

// HasStep reports whether the step is stored, held or not.
func (tx *Tx) HasStep(thread, id string) bool {
	return scalar[bool](tx, "SELECT 1 FROM steps WHERE thread = ? AND id = ?", thread, id)
}

// StepsAfter returns the steps of a thread that were admitted after the given one.
func (tx *Tx) StepsAfter(thread string, seq int64) []Step {
	if seq >= tx.LastStep() {
		return nil
	}
	return list(tx, (*Step).columns, selectSteps+"WHERE thread = ? AND seq > ? AND NOT held ORDER BY seq", thread, seq)
}

// HeldSteps returns the steps of a thread that wait for their key to be accepted.
func (tx *Tx) HeldSteps(thread string) []Step {
	return recall(tx, (*Step).columns, selectSteps+"WHERE thread = ? AND held ORDER BY seq", thread)
}

// ReleaseSteps admits the held steps that a key signed.
func (tx *Tx) ReleaseSteps(address, fingerprint string) {
	const query = selectSteps + "WHERE author = ? AND key = ? AND held ORDER BY seq"
	for _, step := range list(tx, (*Step).columns, query, address, fingerprint) {
		tx.exec("DELETE FROM steps WHERE seq = ?", step.Seq)
		step.Held = false
		tx.AddStep(step)
	}
}

// Signer is a key that has signed steps of a thread.
type Signer struct{ Address, Fingerprint string }

// Signers returns the keys that signed a thread's admitted steps.
func (tx *Tx) Signers(thread string) []Signer {
	return recall(tx, func(s *Signer) []any { return []any{&s.Address, &s.Fingerprint} },
		"SELECT DISTINCT author, key FROM steps WHERE thread = ? AND NOT held ORDER BY 1, 2", thread)
}

// SignerOf returns the key that signed a step.
func (tx *Tx) SignerOf(thread, id string) Signer {
	signer, _ := first(recall(tx, func(s *Signer) []any { return []any{&s.Address, &s.Fingerprint} },
		"SELECT author, key FROM steps WHERE thread = ? AND id = ?", thread, id))
	return signer
}

// Unaudited returns the steps whose values have not been looked at since the last came.
func (tx *Tx) Unaudited(thread string) []string {
	return recallColumn[string](tx, "SELECT id FROM steps WHERE thread = ? AND NOT audited AND NOT held ORDER BY seq",
		thread)
}

// SetAudited records that a step's values have been looked at.
func (tx *Tx) SetAudited(thread, id string) {
	tx.exec("UPDATE steps SET audited = 1 WHERE thread = ? AND id = ?", thread, id)
}

// ResetAudits has all the steps of a thread looked at again.
func (tx *Tx) ResetAudits(thread string) {
	tx.exec("UPDATE steps SET audited = 0 WHERE thread = ? AND audited", thread)
}

// Part is one version of a part whose hash has been verified.
type Part struct {
	Thread, Hash, Author, Name string
	Salt                       []byte
	Content                    Content
}

// AddPart stores a part, and lets go of its pieces.
func (tx *Tx) AddPart(p Part) {
	tx.hold(p.Content)
	tx.exec("INSERT OR IGNORE INTO parts VALUES (?, ?, ?, ?, ?, ?, ?)",
		p.Thread, p.Hash, p.Author, p.Name, p.Salt, p.Content.Sum, p.Content.Size)
	tx.DropPieces(p.Thread, p.Hash)
}

// Part returns a part; [Tx.Load] gives its bytes.
func (tx *Tx) Part(thread, hash string) (Part, bool) {
	return first(recall(tx, func(p *Part) []any {
		return []any{&p.Thread, &p.Hash, &p.Author, &p.Name, &p.Salt, &p.Content.Sum, &p.Content.Size}
	}, "SELECT * FROM parts WHERE thread = ? AND hash = ?", thread, hash))
}

// Inventory says which parts of one thread are stored.
type Inventory struct{ byHash map[string]string }

// Inventory is for whoever would otherwise ask for every part of a thread in turn.
func (tx *Tx) Inventory(thread string) Inventory {
	lines := recallSet(tx, "hash || ' ' || author || ' ' || part", "FROM parts WHERE thread = ?", thread)
	byHash := make(map[string]string, len(lines))
	for line := range lines {
		hash, rest, _ := strings.Cut(line, " ")
		byHash[hash] = rest
	}
	return Inventory{byHash}
}

// HasHash reports whether a part with that hash is stored.
func (i Inventory) HasHash(hash string) bool { return i.byHash[hash] != "" }

// Has reports whether a part with that hash, author and name is stored.
func (i Inventory) Has(hash, author, name string) bool { return i.byHash[hash] == author+" "+name }

// Piece is a run of bytes of a part that is not whole yet.
type Piece struct {
	Thread, Hash, Sender string
	Offset               int64
	Content              Content
}

// AddPiece stores a piece.
func (tx *Tx) AddPiece(p Piece) {
	tx.hold(p.Content)
	tx.exec("INSERT OR REPLACE INTO pieces VALUES (?, ?, ?, ?, ?, ?)", p.Thread, p.Hash, p.Sender, p.Offset,
		p.Content.Sum, p.Content.Size)
}

// Pieces returns the pieces of a part by offset.
func (tx *Tx) Pieces(thread, hash string) []Piece {
	return list(tx, func(p *Piece) []any {
		return []any{&p.Thread, &p.Hash, &p.Sender, &p.Offset, &p.Content.Sum, &p.Content.Size}
	}, "SELECT * FROM pieces WHERE thread = ? AND hash = ? ORDER BY start, size DESC", thread, hash)
}

// DropPieces lets go of the pieces of a part.
func (tx *Tx) DropPieces(thread, hash string) {
	if tx.exec("INSERT OR REPLACE INTO released SELECT sum FROM pieces WHERE thread = ? AND hash = ?", thread, hash) {
		tx.exec("DELETE FROM pieces WHERE thread = ? AND hash = ?", thread, hash)
	}
}

// Purge lets go of all the parts of a thread, and of the texts that may quote them.
func (tx *Tx) Purge(thread string) {
	tx.exec(`INSERT OR IGNORE INTO released SELECT sum FROM parts WHERE thread = ?1
		UNION SELECT sum FROM pieces WHERE thread = ?1`, thread)
	for _, table := range []string{"parts", "pieces", "faults", "wants", "tickets"} {
		tx.exec("DELETE FROM "+table+" WHERE thread = ?", thread)
	}
	tx.exec("DELETE FROM ledger WHERE thread = ? AND part", thread)
	tx.exec("UPDATE notices SET dismissed = 1, text = '' WHERE thread = ?", thread)
	tx.forgetText(thread)
	tx.exec("UPDATE threads SET purged = 1 WHERE id = ?", thread)
}

// LastStep rises with every step that is stored.
func (tx *Tx) LastStep() int64 {
	last, _ := first(recallColumn[int64](tx, "SELECT coalesce(max(seq), 0) FROM steps"))
	return last
}
