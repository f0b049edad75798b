package exchange

import (
	"maps"
	"slices"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

// Round says which letters are wanted now.
type Round struct {
	// Senders are the addresses of one account.
	Senders []string
	// Filing selects what goes to the person's own LWE folder instead of what goes to others.
	Filing bool
	// Patient leaves a deferred letter until its time, and heeds Holding.
	Patient bool
	Holding Holding
	// Tried holds the peers who have been refused in this round.
	Tried map[store.Pair]bool
	// front holds the first threads of a long queue, so that not every letter has to look at all of it.
	front []string
}

// frontSize is how many threads the front of a queue has.
const frontSize = 64

func (r *Round) covers(pair store.Pair) bool {
	return slices.Contains(r.Senders, pair.Sender) && r.Filing == (pair.Peer == pair.Sender) && !r.Tried[pair]
}

// waiting is what is queued between two people.
type waiting struct {
	pair  store.Pair
	links []store.Link
	notes []store.Note
}

// Pending reports whether there is a letter for the round, and otherwise when notes that are held will make one.
func Pending(tx *home.Tx, r *Round) (pending bool, later time.Time) {
	letter, next, later := r.next(tx)
	return letter != nil || next != nil, later
}

// next returns a letter that is packed already, or else what to pack.
func (r *Round) next(tx *home.Tx) (letter *store.Letter, next *waiting, later time.Time) {
	busy := map[store.Pair]bool{}
	for _, unsent := range tx.UnsentLetters() {
		pair := store.Pair{Sender: unsent.Sender, Peer: unsent.Peer}
		covered := r.covers(pair)
		if unsent.Plain {
			covered = slices.Contains(r.Senders, pair.Sender) && !r.Filing && !r.Tried[pair]
		} else {
			busy[pair] = true
		}
		if covered && (!r.Patient || !unsent.RetryAt.After(tx.Now)) {
			unsent.Content = tx.Load(unsent.Content)
			return &unsent, nil, later
		}
	}
	if len(r.front) > 0 {
		front := slices.DeleteFunc(tx.QueuedLinksIn(r.front), func(l store.Link) bool { return l.Urgency != store.Urgent })
		if next, _ = r.choose(tx, front, nil, maps.Clone(busy)); next != nil {
			return nil, next, later
		}
	}
	queued := tx.QueuedLinks()
	r.front = r.frontOf(queued)
	next, later = r.choose(tx, queued, tx.PairsWithNotes(), busy)
	return nil, next, later
}

// frontOf returns the first threads with urgent mail for the round, or nil if there are few.
func (r *Round) frontOf(queued []store.Link) (front []string) {
	for _, link := range queued {
		pair := store.Pair{Sender: link.Sender, Peer: link.Peer}
		if link.Urgency == store.Urgent && r.covers(pair) && !slices.Contains(front, link.Thread) {
			if front = append(front, link.Thread); len(front) == frontSize {
				return front
			}
		}
	}
	return nil
}

// choose returns what to pack for the first pair whose mail may go, or else when the first may.
func (r *Round) choose(
	tx *home.Tx, queued []store.Link, withNotes []store.Pair, busy map[store.Pair]bool,
) (next *waiting, later time.Time) {
	links := map[store.Pair][]store.Link{}
	var urgent, others []store.Pair
	for _, link := range queued {
		pair := store.Pair{Sender: link.Sender, Peer: link.Peer}
		if links[pair] = append(links[pair], link); link.Urgency == store.Urgent {
			urgent = append(urgent, pair)
		} else {
			others = append(others, pair)
		}
	}
	for _, pair := range slices.Concat(urgent, others, withNotes) {
		if busy[pair] || !r.covers(pair) {
			continue
		}
		busy[pair] = true
		w := sendable(tx, waiting{pair, links[pair], tx.Notes(pair.Sender, pair.Peer)})
		if len(w.links)+len(w.notes) == 0 {
			continue
		}
		due := r.Holding.due(w, tx.Now)
		if !r.Patient || r.Filing || !due.After(tx.Now) {
			return &w, later
		}
		if later.IsZero() || due.Before(later) {
			later = due
		}
	}
	return nil, later
}

// sendable leaves out facial data and notes on a confidential thread, while the peer's key is unknown. Of the links it
// looks only for one that may go, since each costs a replay; [gather] passes over any others that may not.
func sendable(tx *home.Tx, w waiting) waiting {
	if _, known := tx.PinnedKey(w.pair.Peer); known {
		return w
	}
	held := func(thread string) bool { return thread != "" && withheld(tx, tx.Thread(thread), w.pair.Peer) }
	for len(w.links) > 0 && held(w.links[0].Thread) {
		w.links = w.links[1:]
	}
	w.notes = slices.DeleteFunc(w.notes, func(n store.Note) bool { return held(n.Thread) || n.Kind == store.NoteFace })
	return w
}
