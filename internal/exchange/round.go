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
	// backlog holds the threads of a long queue, so that each letter has to look only at its front.
	backlog []string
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
	for len(r.backlog) > 0 {
		front := r.backlog[:min(frontSize, len(r.backlog))]
		urgent := slices.DeleteFunc(tx.QueuedLinksIn(front), func(l store.Link) bool { return l.Urgency != store.Urgent })
		if next, _ = r.choose(tx, urgent, nil, maps.Clone(busy)); next != nil {
			return nil, next, later
		}
		r.backlog = r.backlog[len(front):]
	}
	queued := tx.QueuedLinks()
	r.backlog = r.backlogOf(queued)
	next, later = r.choose(tx, queued, tx.PairsWithNotes(), busy)
	return nil, next, later
}

// backlogOf returns the threads with urgent mail for the round, or nil if there are few.
func (r *Round) backlogOf(queued []store.Link) (backlog []string) {
	listed := map[string]bool{}
	for _, link := range queued {
		if link.Urgency == store.Urgent && r.covers(store.Pair{Sender: link.Sender, Peer: link.Peer}) && !listed[link.Thread] {
			backlog, listed[link.Thread] = append(backlog, link.Thread), true
		}
	}
	if len(backlog) < frontSize {
		return nil
	}
	return backlog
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
