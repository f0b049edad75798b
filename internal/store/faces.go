package store

import "time"

// NoteFace asks for the sender's facial data as it then is, or for word that it was deleted.
const NoteFace NoteKind = "face"

// Face is someone's facial data file. Without Data it records when that was deleted, so that old mail cannot bring it back.
type Face struct {
	Address string
	At      time.Time
	Data    []byte
}

func (f *Face) columns() []any { return []any{&f.Address, micros{&f.At}, &f.Data} }

// Face returns what is known of an address's face.
func (tx *Tx) Face(address string) Face {
	face, _ := first(list(tx, (*Face).columns, "SELECT * FROM faces WHERE address = ?", address))
	return face
}

// Faces returns the facial data that is held, by address.
func (tx *Tx) Faces() []Face {
	return list(tx, (*Face).columns, "SELECT * FROM faces WHERE length(data) > 0 ORDER BY address")
}

// SaveFace adds, replaces or deletes facial data.
func (tx *Tx) SaveFace(f Face) {
	tx.exec("INSERT OR REPLACE INTO faces VALUES (?, ?, coalesce(?, x''))", f.Address, at(f.At), f.Data)
}

// FaceHolders returns who is known to have the person's facial data, and from which of their addresses.
func (tx *Tx) FaceHolders() []Pair {
	return list(tx, func(p *Pair) []any { return []any{&p.Sender, &p.Peer} }, "SELECT * FROM face_holders ORDER BY peer")
}

// AddFaceHolder notes that a peer has the person's facial data.
func (tx *Tx) AddFaceHolder(p Pair) {
	tx.exec("INSERT OR IGNORE INTO face_holders VALUES (?, ?)", p.Sender, p.Peer)
}

// ForgetFaceHolders forgets who has the person's facial data.
func (tx *Tx) ForgetFaceHolders() { tx.exec("DELETE FROM face_holders") }

// ToLock is a version of a file that a peer is owed, and may get only in its locked form.
type ToLock struct{ Thread, Peer, Hash, Sender string }

// AllToLock returns the files that wait to be locked.
func (tx *Tx) AllToLock() []ToLock {
	return list(tx, func(l *ToLock) []any { return []any{&l.Thread, &l.Peer, &l.Hash, &l.Sender} },
		"SELECT * FROM to_lock ORDER BY thread, peer, hash")
}

// AddToLock has a file wait to be locked.
func (tx *Tx) AddToLock(l ToLock) {
	tx.exec("INSERT OR IGNORE INTO to_lock VALUES (?, ?, ?, ?)", l.Thread, l.Peer, l.Hash, l.Sender)
}

// RemoveToLock ends a file's wait.
func (tx *Tx) RemoveToLock(l ToLock) {
	tx.exec("DELETE FROM to_lock WHERE thread = ? AND peer = ? AND hash = ?", l.Thread, l.Peer, l.Hash)
}

// PartsNamed returns the parts of a thread that have a name.
func (tx *Tx) PartsNamed(thread, name string) []Part {
	return list(tx, func(p *Part) []any {
		return []any{&p.Thread, &p.Hash, &p.Author, &p.Name, &p.Salt, &p.Content.Sum, &p.Content.Size}
	}, "SELECT * FROM parts WHERE thread = ? AND part = ? ORDER BY hash", thread, name)
}

// DropPart lets go of a part that no step names, and forgets who has it.
func (tx *Tx) DropPart(p Part) {
	tx.exec("DELETE FROM parts WHERE thread = ? AND hash = ?", p.Thread, p.Hash)
	tx.exec("DELETE FROM ledger WHERE thread = ? AND item = ?", p.Thread, p.Hash)
	tx.Release(p.Content)
}

// FaceCheck is something that happened at a protected task, thread or file.
type FaceCheck struct {
	At time.Time
	// Subject names what is protected, and Title says it in words.
	Subject, Title, Result string
}

// AddFaceCheck adds to the log.
func (tx *Tx) AddFaceCheck(c FaceCheck) {
	tx.exec("INSERT INTO face_checks (at, subject, title, result) VALUES (?, ?, ?, ?)", at(c.At), c.Subject, c.Title, c.Result)
}

// FaceChecks returns the log, newest first.
func (tx *Tx) FaceChecks() []FaceCheck {
	return list(tx, func(c *FaceCheck) []any { return []any{micros{&c.At}, &c.Subject, &c.Title, &c.Result} },
		"SELECT at, subject, title, result FROM face_checks ORDER BY id DESC")
}

// CountFaceChecks counts how often a subject has had a result.
func (tx *Tx) CountFaceChecks(subject, result string) int {
	return scalar[int](tx, "SELECT count(*) FROM face_checks WHERE subject = ? AND result = ?", subject, result)
}
