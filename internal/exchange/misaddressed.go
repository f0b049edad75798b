package exchange

import (
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// followCorrection gives up a link whose mail came back, once its peer has been replaced without ever having shown a
// sign of the thread. It takes the link up again if they get a part in it after all, or confirm anything.
func followCorrection(tx *home.Tx, t *patterns.Thread, peer string) {
	link := tx.Link(t.ID(), peer) // anew, since a receipt may just have ended the bounce
	if !link.Bounced || t.Path() == nil {
		return
	}
	unconfirmed := len(tx.Unconfirmed(t.ID(), peer))
	stranger := t.Holdings(peer) == nil && len(t.SeenBy(peer)) == 0 && unconfirmed == len(tx.Ledger(t.ID(), peer))
	switch {
	case stranger:
		link.Trouble = ""
		tx.SaveLink(link)
	case link.GivenUp() && unconfirmed > 0:
		link.Bounced, link.Resends = false, 0
		requeue(tx, link, maxResentPart)
	case link.GivenUp():
		tx.SaveLink(rested(link))
	}
}

// rested returns a link as it is when nothing waits on it.
func rested(link store.Link) store.Link {
	return store.Link{Thread: link.Thread, Peer: link.Peer, Sender: link.Sender, Encrypted: link.Encrypted, More: link.More}
}
