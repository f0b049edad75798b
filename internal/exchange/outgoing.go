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

// Next returns the next letter of the round, or nil, packing one of at most limit bytes of package if none is packed.
// A packed letter is stored, so that every try sends the same bytes. The caller must hold the home's mail lock.
func Next(h *home.Home, r *Round, limit int64) (*store.Letter, error) {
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
