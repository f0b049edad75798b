package exchange

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

// MaxPackage is the size of the largest package, which base64 takes to just under the usual 25 MB of a mail.
const MaxPackage = 17_000_000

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
}

func (r Round) covers(pair store.Pair) bool {
	return slices.Contains(r.Senders, pair.Sender) && r.Filing == (pair.Peer == pair.Sender) && !r.Tried[pair]
}

// waiting is what is queued between two people.
type waiting struct {
	pair  store.Pair
	links []store.Link
	notes []store.Note
}

// Pending reports whether there is a letter for the round, and otherwise when notes that are held will make one.
func Pending(tx *home.Tx, r Round) (pending bool, later time.Time) {
	letter, next, later := r.next(tx)
	return letter != nil || next != nil, later
}

// next returns a letter that is packed already, or else what to pack.
func (r Round) next(tx *home.Tx) (letter *store.Letter, next *waiting, later time.Time) {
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
	links := map[store.Pair][]store.Link{}
	var urgent, others []store.Pair
	for _, link := range tx.QueuedLinks() {
		pair := store.Pair{Sender: link.Sender, Peer: link.Peer}
		if links[pair] = append(links[pair], link); link.Urgency == store.Urgent {
			urgent = append(urgent, pair)
		} else {
			others = append(others, pair)
		}
	}
	for _, pair := range slices.Concat(urgent, others, tx.PairsWithNotes()) {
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
			return nil, &w, later
		}
		if later.IsZero() || due.Before(later) {
			later = due
		}
	}
	return nil, nil, later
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

// Next returns the next letter of the round, or nil, packing one of at most limit bytes of package if none is packed.
// A packed letter is stored, so that every try sends the same bytes. The caller must hold the home's mail lock.
func Next(h *home.Home, r Round, limit int64) (*store.Letter, error) {
	var packed *store.Letter
	p, err := home.Change(h, func(tx *home.Tx) (*packing, error) {
		var next *waiting
		if packed, next, _ = r.next(tx); next == nil {
			return nil, nil
		}
		return gather(tx, *next, limit)
	})
	if p == nil {
		return packed, err
	}
	letter, err := p.pack(h)
	var unpackable *PackError
	if errors.As(err, &unpackable) {
		return nil, errors.Join(unpackable, h.Update(unpackable.notify))
	}
	if err != nil {
		return nil, err
	}
	update := h.Update
	if r.Filing { // packed anew after a power cut, it would at worst be filed twice
		update = h.UpdateUnflushed
	}
	return letter, update(func(tx *home.Tx) error {
		p.commit(tx)
		letter.Made = tx.Now
		tx.SaveLetter(*letter)
		return nil
	})
}

// PackError says that what is queued for one peer cannot be packed, as when their key is revoked. It stays queued,
// the person has been told, and mail to others can go on.
type PackError struct {
	Pair store.Pair
	err  error
}

func (e *PackError) Error() string {
	return fmt.Sprintf("the mail for %s cannot be packed, and stays queued: %v", e.Pair.Peer, e.err)
}

func (e *PackError) notify(tx *home.Tx) error {
	tx.Notify(store.Notice{Once: e.Error(), Contact: e.Pair.Peer, Problem: true, Text: "LWE reports that " + e.Error()})
	return nil
}

// pack does the slow work, outside any transaction. The mail goes to the store as it is made.
func (p *packing) pack(h *home.Home) (*store.Letter, error) {
	id := make([]byte, 16)
	_, _ = rand.Read(id) // never fails
	p.mail.ID = hex.EncodeToString(id)
	letter := &store.Letter{ID: p.mail.ID, Sender: p.pair.Sender, Peer: p.pair.Peer, Items: p.letterItems, Asked: p.asked}
	mail, into := io.Pipe()
	var packer sync.WaitGroup
	packer.Go(func() {
		err := p.mail.Stream(into, func(w io.Writer) error {
			return docpkg.Pack(w, &p.manifest, func(piece docpkg.Piece) (io.ReadCloser, error) {
				return p.contents[piece.Hash].OpenRange(piece.Offset, piece.Length)
			}, p.signer, p.readers...)
		})
		if err != nil {
			err = &PackError{p.pair, err}
		}
		into.CloseWithError(err)
	})
	defer packer.Wait()
	defer mail.Close()
	var err error
	letter.Content, err = h.Prepare(mail)
	return letter, err
}

// commit takes what has been packed off the queue.
func (p *packing) commit(tx *home.Tx) {
	for _, note := range p.notes {
		tx.RemoveNote(note)
	}
	for _, item := range p.items {
		if now, _ := tx.Item(item.Thread, item.Peer, item.Hash); now.State == store.Queued {
			tx.SaveItem(item)
		}
	}
	for _, thread := range p.threads {
		link := tx.Link(thread, p.pair.Peer)
		link.Encrypted, link.Invited = len(p.readers) > 0, false
		if !slices.ContainsFunc(tx.Unconfirmed(thread, link.Peer),
			func(i store.Item) bool { return i.State == store.Queued }) {
			link.Urgency, link.Since = store.Usual, time.Time{}
		}
		tx.SaveLink(link)
	}
}
