// Package exchange is the protocol between clients: what to send to whom, packing it, taking in what arrives, and
// receipts, requests and resends. It touches no network. docs/format-exchange.md describes the protocol.
package exchange

import (
	"fmt"
	"slices"

	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Plan compares what a thread requires of the person with what the ledger says has been sent, and queues the rest.
// It also lists what the person lacks. It can be run any number of times.
func Plan(tx *home.Tx, t *patterns.Thread) {
	reportRejections(tx, t)
	reportDoubts(tx, t)
	// First, since a receipt ends a bounce, and what that held back is then owed.
	for _, link := range tx.Links(t.ID()) {
		confirmSeen(tx, t, link)
		if link.Bounced {
			followCorrection(tx, t, link.Peer)
		}
	}
	for _, me := range tx.Addresses() {
		if t.OnlyYielded([]string{me}) && !tx.Engaged(t) {
			answerRecall(tx, t, me)
		}
		// An owner has duties without having signed anything, and a stranger can name anyone as the owner.
		if !t.TakesPart(me) || !tx.Engaged(t) {
			continue
		}
		reaches := func(peer string) bool { return !tx.Link(t.ID(), peer).Bounced && len(tx.Ledger(t.ID(), peer)) > 0 }
		for _, duty := range t.DutiesReaching(me, reaches) {
			if !tx.Mine(duty.To) && !guest.Plain(tx, t, duty.To) {
				owe(tx, t, me, duty)
			}
		}
		relay(tx, t, me)
		returnOverlooked(tx, t, me)
		owe(tx, t, me, ownWork(t, me))
	}
	followWaivers(tx, t)
	planWants(tx, t)
}

// returnOverlooked sends people, once, a step of their own that they may have lost, although the ledger says that they
// have it. Without it they would take another of their steps to count, which nobody else does.
func returnOverlooked(tx *home.Tx, t *patterns.Thread, me string) {
	for _, step := range t.Overlooked() {
		author := t.Event(step).By
		if item, _ := tx.Item(t.ID(), author, step); !item.Owed && !tx.Mine(author) {
			queue(tx, t, store.Pair{Sender: me, Peer: author}, []store.Item{{Hash: step}}, store.Usual)
		}
	}
}

// answerRecall sends the grant of a recall in a stranger's thread: to its sender, and to nobody else.
func answerRecall(tx *home.Tx, t *patterns.Thread, me string) {
	row, _ := tx.ThreadRow(t.ID())
	own := ownWork(t, me)
	owe(tx, t, me, own)
	if own.To = row.Sender; t.TakesPart(own.To) {
		owe(tx, t, me, own)
	}
}

// ownWork is the duty to one's other devices: the steps that one signed, and the parts that they wrote.
func ownWork(t *patterns.Thread, me string) patterns.Duty {
	duty := patterns.Duty{To: me}
	for _, event := range t.History() {
		if event.By == me {
			duty.Steps, duty.Parts = append(duty.Steps, event.ID), append(duty.Parts, event.Writes...)
		}
	}
	return duty
}

// owe queues what a peer lacks of a duty. Whoever must hear of one step is sent all that they are not known to have,
// since a step cannot be judged without its ancestry.
func owe(tx *home.Tx, t *patterns.Thread, me string, duty patterns.Duty) {
	has := tx.Ledger(t.ID(), duty.To)
	var seen map[string]bool
	if duty.To != me {
		seen = t.SeenBy(duty.To)
	}
	lacks := func(hash string) bool { return !has[hash] && !seen[hash] }
	var items []store.Item
	for _, v := range duty.Parts {
		if lacks(v.Hash) && tx.Holds(t.ID(), v) {
			items = append(items, store.Item{Hash: v.Hash, Part: true})
		}
	}
	if len(items) == 0 && !slices.ContainsFunc(duty.Steps, lacks) {
		return
	}
	for _, step := range append(t.Steps(), duty.Steps...) {
		if lacks(step) {
			has[step] = true
			items = append(items, store.Item{Hash: step})
		}
	}
	queue(tx, t, store.Pair{Sender: me, Peer: duty.To}, items, urgencyFor(t, duty.To))
}

// queue enters items in a link's ledger.
func queue(tx *home.Tx, t *patterns.Thread, pair store.Pair, items []store.Item, urgency store.Urgency) {
	link := tx.Link(t.ID(), pair.Peer)
	if link.GivenUp() {
		return
	}
	if items = holdBack(tx, t, pair, items); len(items) == 0 {
		return
	}
	link.Sender, link.Resends = pair.Sender, 0
	state := store.Queued
	switch {
	case tx.Filed(t.ID()) && pair.Peer == pair.Sender:
		state = store.Confirmed
	case tx.Filed(t.ID()):
		// The device that made the step has sent it. If no receipt shows that it did, this one will.
		state, link.ResendAt = store.Sent, tx.Now.Add(resendAfter(0))
	default:
		if link.Urgency = max(link.Urgency, urgency); link.Since.IsZero() {
			link.Urgency, link.Since = urgency, tx.Now
		}
		invite(tx, t, &link)
	}
	for _, item := range items {
		item.Thread, item.Peer, item.State, item.Owed = t.ID(), pair.Peer, state, true
		tx.SaveItem(item)
	}
	tx.SaveLink(link)
}

// withheld reports whether nothing of a thread may go to the peer yet, because it could not be encrypted.
func withheld(tx *home.Tx, t *patterns.Thread, peer string) bool {
	_, known := tx.PinnedKey(peer)
	return !known && t.Path() != nil && t.Path().Confidential()
}

// invite asks for the peer's key if the link cannot go on without it.
func invite(tx *home.Tx, t *patterns.Thread, link *store.Link) {
	if !link.Invited && withheld(tx, t, link.Peer) {
		link.Invited, link.ResendAt = true, tx.Now.Add(resendAfter(link.Resends))
		tx.Tell(store.Note{Sender: link.Sender, Peer: link.Peer, Kind: store.NoteInvite})
	}
}

// confirmSeen takes a peer's step as a receipt for all that it builds on, and stops the resends once nothing is left.
func confirmSeen(tx *home.Tx, t *patterns.Thread, link store.Link) {
	items := tx.Unconfirmed(link.Thread, link.Peer)
	if len(items) > 0 && link.Peer != link.Sender {
		seen := t.SeenBy(link.Peer)
		items = slices.DeleteFunc(items, func(item store.Item) bool {
			// What is queued may have been asked for, by someone who has lost what they once built on.
			if item.State == store.Queued || !seen[item.Hash] {
				return false
			}
			item.State = store.Confirmed
			tx.SaveItem(item)
			return true
		})
	}
	if len(items) == 0 && (!link.ResendAt.IsZero() || link.Trouble != "") {
		tx.SaveLink(rested(link))
	}
}

// reportRejections tells the person of each step that broke a rule, and passes it to the owner as evidence.
func reportRejections(tx *home.Tx, t *patterns.Thread) {
	evidence := patterns.Duty{To: t.Owner()}
	for _, rejection := range t.Rejected() {
		tx.Notify(store.Notice{
			Once:    "set aside " + t.ID() + rejection.Step,
			Thread:  t.ID(),
			Problem: true,
			Text: fmt.Sprintf("A step signed by %s was set aside and has no effect, because %s.", rejection.By,
				rejection.Reason),
		})
		evidence.Steps = append(evidence.Steps, rejection.Step)
	}
	if me := tx.AddressIn(t); len(evidence.Steps) > 0 && me != "" && !tx.Mine(t.Owner()) && tx.Engaged(t) {
		owe(tx, t, me, evidence)
	}
	if t.Newer() {
		tx.Notify(store.Notice{
			Once:    "newer " + t.ID(),
			Thread:  t.ID(),
			Problem: true,
			Text: "A thread is on hold, because someone in it uses a newer version of LWE. " +
				"Nothing is lost; update LWE.",
		})
	}
}
