package store

import (
	"encoding/json"
	"time"

	"example.org/lwe/docpkg"
)

// Link is the person's dealings with one peer in one thread. Where the peer is the sender, it is the filing of their
// own steps for their other devices.
type Link struct {
	Thread, Peer string
	// Sender is the own address that takes part.
	Sender string
	// Urgency is that of the most urgent thing that is queued. Since is when the first was.
	Urgency Urgency
	Since   time.Time
	// Resends counts how often the unconfirmed has been sent again; ResendAt is when it next will be.
	Resends  int
	ResendAt time.Time
	// Encrypted says whether the last package to the peer was; More, whether their last announced further pieces.
	Encrypted, More bool
	// Invited says that it waits for the peer's key.
	Invited, Bounced bool
	Trouble          string
}

// GivenUp reports whether mail came back and that no longer troubles anyone, because the address has been corrected.
func (l Link) GivenUp() bool { return l.Bounced && l.Trouble == "" }

// Urgency says how soon a peer needs something.
type Urgency int

// The urgencies, in order.
const (
	// OfRecord is for what the peer only has to know in the end.
	OfRecord Urgency = iota - 2
	// OfProgress is for what only tells them where a thread is.
	OfProgress
	Usual
	// Urgent means that they wait for it.
	Urgent
)

func (l *Link) columns() []any {
	return []any{
		&l.Thread,
		&l.Peer,
		&l.Sender,
		&l.Urgency,
		micros{&l.Since},
		&l.Resends,
		micros{&l.ResendAt},
		&l.Encrypted,
		&l.More,
		&l.Invited,
		&l.Bounced,
		&l.Trouble,
	}
}

// Link returns a link, or a new one.
func (tx *Tx) Link(thread, peer string) Link {
	link, _ := first(recall(tx, (*Link).columns, "SELECT * FROM links WHERE thread = ? AND peer = ?", thread, peer))
	link.Thread, link.Peer = thread, peer
	return link
}

// Links returns a thread's links, by peer.
func (tx *Tx) Links(thread string) []Link {
	return recall(tx, (*Link).columns, "SELECT * FROM links WHERE thread = ? ORDER BY peer", thread)
}

// LinksTo returns the links with a peer.
func (tx *Tx) LinksTo(peer string) []Link {
	return list(tx, (*Link).columns, "SELECT * FROM links WHERE peer = ? ORDER BY thread", peer)
}

// QueuedLinks returns the links that have something to pack, oldest first.
func (tx *Tx) QueuedLinks() []Link {
	return recall(tx, (*Link).columns, `SELECT * FROM links WHERE (peer, thread) IN
		(SELECT peer, thread FROM ledger WHERE state < 3 AND state = 0) ORDER BY since, thread, peer`)
}

// QueuedLinksIn is [Tx.QueuedLinks] for some threads, at a cost that does not grow with the rest.
func (tx *Tx) QueuedLinksIn(threads []string) []Link {
	ids, _ := json.Marshal(threads) // texts always marshal
	return recall(tx, (*Link).columns, `SELECT * FROM links WHERE thread IN (SELECT value FROM json_each(?))
		AND EXISTS (SELECT 1 FROM ledger INDEXED BY ledger_open
			WHERE state < 3 AND state = 0 AND ledger.peer = links.peer AND ledger.thread = links.thread)
		ORDER BY since, thread, peer`, string(ids))
}

// LinksToResend returns the links whose time to resend has come.
func (tx *Tx) LinksToResend(now time.Time) []Link {
	return list(tx, (*Link).columns, "SELECT * FROM links WHERE resend_at > 0 AND resend_at <= ? ORDER BY thread, peer",
		at(now))
}

// SaveLink adds or changes a link.
func (tx *Tx) SaveLink(l Link) {
	if l.Sender != "" && l == tx.Link(l.Thread, l.Peer) {
		return
	}
	tx.exec("INSERT OR REPLACE INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", l.Thread, l.Peer, l.Sender,
		int(l.Urgency), at(l.Since), l.Resends, at(l.ResendAt), l.Encrypted, l.More, l.Invited, l.Bounced, l.Trouble)
}

// ItemState says how far a step or part has got towards a peer.
type ItemState int

// The states of an item, in order.
const (
	Queued ItemState = iota
	// Packed means that it is in a letter which the server has not taken yet.
	Packed
	Sent
	// Confirmed means that the peer has it.
	Confirmed
)

// Item is one step or part in the ledger of a link.
type Item struct {
	Thread, Peer, Hash string
	Part               bool
	State              ItemState
	// Owed says that this person sends it, rather than merely knows that the peer has it.
	Owed bool
	// Have lists the runs of a part that need not be packed.
	Have []docpkg.Span
}

func (i *Item) columns() []any {
	return []any{&i.Thread, &i.Peer, &i.Hash, &i.Part, &i.State, &i.Owed, jsonOf(&i.Have)}
}

// Item returns one item.
func (tx *Tx) Item(thread, peer, hash string) (Item, bool) {
	item, found := first(
		list(tx, (*Item).columns, "SELECT * FROM ledger WHERE thread = ? AND peer = ? AND item = ?", thread, peer,
			hash),
	)
	item.Thread, item.Peer, item.Hash = thread, peer, hash
	return item, found
}

// Unconfirmed returns the items of a link that the peer has not confirmed.
func (tx *Tx) Unconfirmed(thread, peer string) []Item {
	// Left to itself, SQLite would go through all that the peer has ever confirmed in the thread.
	return recall(tx, (*Item).columns, `SELECT * FROM ledger INDEXED BY ledger_open
		WHERE thread = ? AND peer = ? AND state < 3 AND state IN (0, 1, 2) ORDER BY item`, thread, peer)
}

// Ledger returns the hash of every item of a link.
func (tx *Tx) Ledger(thread, peer string) map[string]bool {
	return recallSet(tx, "item", "FROM ledger WHERE thread = ? AND peer = ?", thread, peer)
}

// Receipted returns the hashes in a thread that some peer is known to have, though this home did not send them.
func (tx *Tx) Receipted(thread string) map[string]bool {
	return recallSet(tx, "item", "FROM ledger WHERE thread = ? AND state = 3 AND NOT owed", thread)
}

// Unheld returns the items of a thread that a peer has confirmed and that this home lacks.
func (tx *Tx) Unheld(thread string) []Item {
	return list(tx, (*Item).columns, `SELECT * FROM ledger WHERE thread = ?1 AND state = 3 AND NOT owed
		AND NOT EXISTS (SELECT 1 FROM steps WHERE thread = ?1 AND id = item)
		AND NOT EXISTS (SELECT 1 FROM parts WHERE thread = ?1 AND hash = item) ORDER BY item, peer`, thread)
}

// SaveItem adds or changes an item.
func (tx *Tx) SaveItem(i Item) {
	tx.exec("INSERT OR REPLACE INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?)", i.Thread, i.Peer, i.Hash, i.Part,
		int(i.State), i.Owed, jsonOf(&i.Have))
}

// ForgetLedger forgets what a peer has, so that all they still need is sent anew.
func (tx *Tx) ForgetLedger(peer string) {
	tx.exec("DELETE FROM ledger WHERE peer = ?1 AND thread IN (SELECT thread FROM links WHERE peer = ?1)", peer)
}

// Progress is the least advanced state of what one link owes.
type Progress struct {
	Thread, Peer string
	State        ItemState
	Bounced      bool
	// Unhurried says that what is queued is news for which nobody waits.
	Unhurried bool
}

// Progress returns that of every link of a thread, or of every thread if it is "", that has owed a peer anything and
// is not given up.
func (tx *Tx) Progress(thread string) []Progress {
	// Another device may have sent the person's step, so that this one has only ever seen its receipt.
	const owed = `NOT (bounced AND trouble = '') AND (owed
		OR EXISTS (SELECT 1 FROM steps WHERE steps.thread = links.thread AND id = item AND author = sender))`
	query := `SELECT thread, peer, min(state), bounced, urgent < 0 FROM links JOIN ledger USING (thread, peer)
		WHERE ` + owed + ` AND peer != sender AND thread = ?1 GROUP BY thread, peer ORDER BY thread, peer`
	if thread == "" {
		query = `SELECT thread, peer, min(state), bounced, urgent < 0 FROM links JOIN ledger USING (thread, peer)
			WHERE ` + owed + ` AND peer != sender AND ?1 = '' GROUP BY thread, peer`
	}
	return recall(tx, func(p *Progress) []any { return []any{&p.Thread, &p.Peer, &p.State, &p.Bounced, &p.Unhurried} },
		query, thread)
}

// CountQueued counts the people for whom a step or part waits to be sent.
func (tx *Tx) CountQueued() int { return tx.CountQueuedFrom(OfRecord) }

// CountQueuedFrom is [Tx.CountQueued] without what is less urgent than the least.
func (tx *Tx) CountQueuedFrom(least Urgency) int {
	return scalar[int](tx, `SELECT count(*) FROM (SELECT peer FROM ledger JOIN links USING (thread, peer)
		WHERE state < 3 AND state < 2 AND peer != sender AND urgent >= ?
		UNION SELECT peer FROM letters WHERE sent = 0 AND plain)`, int(least))
}

// Want is a step or part that the person lacks.
type Want struct {
	Thread, Hash string
	// Sender is the own address that asks, and Sources are those to ask, in turn.
	Sender  string
	Sources []string
	// Due is when to ask next, and is zero once asking has been given up.
	Due  time.Time
	Asks int
}

func (w *Want) columns() []any {
	return []any{&w.Thread, &w.Hash, &w.Sender, jsonOf(&w.Sources), micros{&w.Due}, &w.Asks}
}

// Wants returns what is lacking in a thread.
func (tx *Tx) Wants(thread string) []Want {
	return list(tx, (*Want).columns, "SELECT * FROM wants WHERE thread = ? ORDER BY hash", thread)
}

// DueWants returns what is to be asked for now.
func (tx *Tx) DueWants(now time.Time) []Want {
	return list(tx, (*Want).columns, "SELECT * FROM wants WHERE due > 0 AND due <= ? ORDER BY thread, hash", at(now))
}

// SaveWant adds or changes a want.
func (tx *Tx) SaveWant(w Want) {
	tx.exec("INSERT OR REPLACE INTO wants VALUES (?, ?, ?, ?, ?, ?)", w.Thread, w.Hash, w.Sender, jsonOf(&w.Sources),
		at(w.Due), w.Asks)
}

// RemoveWant forgets a want, and any request for it that has not left.
func (tx *Tx) RemoveWant(w Want) {
	tx.exec("DELETE FROM wants WHERE thread = ? AND hash = ?", w.Thread, w.Hash)
	tx.exec("DELETE FROM notes WHERE thread = ? AND kind = ? AND item = ?", w.Thread, string(NoteWant), w.Hash)
}

// NextTimer returns the earliest time after now at which something is due, or the zero time.
func (tx *Tx) NextTimer(now time.Time) time.Time {
	next, _ := first(list(tx, func(t *time.Time) []any { return []any{micros{t}} }, `SELECT min(t) FROM (
		SELECT min(resend_at) AS t FROM links WHERE resend_at > 0 AND resend_at > ?1
		UNION ALL SELECT min(due) FROM wants WHERE due > 0 AND due > ?1
		UNION ALL SELECT min(retry_at) FROM letters WHERE sent = 0 AND retry_at > ?1
		UNION ALL SELECT min(due) FROM alarms WHERE due > ?1
		UNION ALL SELECT min(due) FROM doubtful WHERE due > ?1
		UNION ALL SELECT min(purge_at) FROM threads WHERE purge_at > 0 AND NOT purged AND purge_at > ?1)`, at(now)))
	return next
}
