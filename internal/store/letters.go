package store

import "time"

// NoteKind says what a note asks to be put in the next package to a peer.
type NoteKind string

// The kinds of note.
const (
	NoteGot    NoteKind = "got"
	NoteWant   NoteKind = "want"
	NoteReport NoteKind = "report"
	NoteAnswer NoteKind = "answer"
	// NoteHello asks for a package even if it holds nothing but the key and a challenge.
	NoteHello  NoteKind = "hello"
	NoteInvite NoteKind = "invite"
	// NoteChallenge is a hello to a new key, named by Item, that is not the pinned one.
	NoteChallenge NoteKind = "challenge"
	NotePath      NoteKind = "path"
)

// Note is something small to tell a peer once. Notes are not confirmed.
type Note struct {
	Sender, Peer, Thread string
	Kind                 NoteKind
	Item                 string
	Since                time.Time
}

// AddNote queues a note.
func (tx *Tx) AddNote(n Note) {
	tx.exec("INSERT OR IGNORE INTO notes VALUES (?, ?, ?, ?, ?, ?)", n.Sender, n.Peer, n.Thread, string(n.Kind), n.Item,
		at(n.Since))
}

// Notes returns the queued notes from one address to one peer.
func (tx *Tx) Notes(sender, peer string) []Note {
	return recall(tx,
		func(n *Note) []any { return []any{&n.Sender, &n.Peer, &n.Thread, &n.Kind, &n.Item, micros{&n.Since}} },
		"SELECT * FROM notes WHERE sender = ? AND peer = ? ORDER BY thread, kind, item", sender, peer)
}

// Pair is an own address and a peer.
type Pair struct{ Sender, Peer string }

// PairsWithNotes returns those between whom notes are queued.
func (tx *Tx) PairsWithNotes() []Pair {
	return recall(tx, func(p *Pair) []any { return []any{&p.Sender, &p.Peer} },
		"SELECT DISTINCT sender, peer FROM notes ORDER BY 1, 2")
}

// RemoveNote forgets a note that has been packed.
func (tx *Tx) RemoveNote(n Note) {
	tx.exec("DELETE FROM notes WHERE sender = ? AND peer = ? AND thread = ? AND kind = ? AND item = ?",
		n.Sender, n.Peer, n.Thread, string(n.Kind), n.Item)
}

// Letter is a packed mail.
type Letter struct {
	ID, Sender, Peer string
	// Items maps threads to the steps and parts in it.
	Items map[string][]string
	// Asked says that the person themselves asked for it, as for an invitation or a shared path.
	Asked bool
	// Plain says that it is an ordinary mail, which goes by SMTP even to the person themselves.
	Plain   bool
	Content Content
	Made    time.Time
	Tries   int
	RetryAt time.Time
	Sent    time.Time
}

func (l *Letter) columns() []any {
	return []any{
		&l.ID, &l.Sender, &l.Peer, jsonOf(&l.Items), &l.Asked, &l.Content.Sum, &l.Content.Size, micros{&l.Made}, &l.Tries,
		micros{&l.RetryAt}, micros{&l.Sent}, &l.Plain,
	}
}

// SaveLetter adds or changes a letter. One that has been sent lets go of its content.
func (tx *Tx) SaveLetter(l Letter) {
	if l.Sent.IsZero() {
		tx.hold(l.Content)
	} else {
		tx.exec("INSERT OR IGNORE INTO released VALUES (?)", l.Content.Sum)
	}
	tx.exec("INSERT OR REPLACE INTO letters VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", l.ID, l.Sender, l.Peer, jsonOf(&l.Items),
		l.Asked, l.Content.Sum, l.Content.Size, at(l.Made), l.Tries, at(l.RetryAt), at(l.Sent), l.Plain)
}

// RemoveLetter forgets a letter that will not be sent.
func (tx *Tx) RemoveLetter(l Letter) {
	tx.exec("INSERT OR IGNORE INTO released VALUES (?)", l.Content.Sum)
	tx.exec("DELETE FROM letters WHERE id = ?", l.ID)
}

// Letter returns one letter.
func (tx *Tx) Letter(id string) (Letter, bool) {
	return first(list(tx, (*Letter).columns, "SELECT * FROM letters WHERE id = ?", id))
}

// LettersTo returns the letters sent to a peer, oldest first.
func (tx *Tx) LettersTo(peer string) []Letter {
	return list(tx, (*Letter).columns, "SELECT * FROM letters WHERE peer = ? AND sent > 0 ORDER BY sent", peer)
}

// UnsentLetters returns the letters that the server has not taken, oldest first.
func (tx *Tx) UnsentLetters() []Letter {
	return recall(tx, (*Letter).columns, "SELECT * FROM letters WHERE sent = 0 ORDER BY made, id")
}

// SentSince returns the times at which an address has sent mail since the given one.
func (tx *Tx) SentSince(sender string, since time.Time) []time.Time {
	return list(tx, func(t *time.Time) []any { return []any{micros{t}} },
		"SELECT sent FROM letters WHERE sent > ? AND sender = ? AND (plain OR peer != sender)", at(since), sender)
}

// ForgetLetters forgets the letters sent before a time.
func (tx *Tx) ForgetLetters(before time.Time) {
	tx.exec("DELETE FROM letters WHERE sent > 0 AND sent < ?", at(before))
}
