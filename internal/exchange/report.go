package exchange

import (
	"fmt"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const maxReports = 20

// tellOwner queues a report for a thread's owner, unless that is the person or the thread is a stranger's.
func tellOwner(tx *home.Tx, t *patterns.Thread, text string) bool {
	me := tx.AddressIn(t)
	if me == "" || tx.Mine(t.Owner()) || !tx.Engaged(t) {
		return false
	}
	tx.Tell(store.Note{Sender: me, Peer: t.Owner(), Thread: t.ID(), Kind: store.NoteReport, Item: text})
	if withheld(tx, t, t.Owner()) {
		tx.Tell(store.Note{Sender: me, Peer: t.Owner(), Kind: store.NoteInvite})
	}
	return true
}

// knownThread returns the thread that a section or a subject names, by its whole or its short id, or nil.
func knownThread(tx *home.Tx, name string) *patterns.Thread {
	if !isThreadID(name) {
		rows := tx.ThreadsByShort(name)
		if len(rows) != 1 || home.Short(rows[0].ID) != name {
			return nil
		}
		name = rows[0].ID
	}
	if t := tx.Thread(name); t.Path() != nil {
		return t
	}
	return nil
}

// takeReports shows what a peer has set aside, and passes it on to the owner, whom the peer may not know.
func takeReports(tx *home.Tx, from string, section docpkg.Section) {
	if len(section.Reports) == 0 {
		return
	}
	t := knownThread(tx, section.Thread)
	if t == nil {
		return
	}
	passOn := from != t.Owner() && (t.TakesPart(from) || tx.Trusts(from)) // a stranger causes no mail to a third party
	for _, report := range section.Reports[:min(len(section.Reports), maxReports)] {
		text := fmt.Sprintf("%s reports: %.600s", from, strings.Join(strings.Fields(report), " "))
		if tx.Notify(store.Notice{Once: "report " + t.ID() + text, Thread: t.ID(), Problem: true, Text: text + "."}) &&
			passOn {
			tellOwner(tx, t, text)
		}
	}
	// What was damaged on the way need not wait for the usual resend.
	if link := tx.Link(t.ID(), from); link.Resends == 0 && link.ResendAt.After(tx.Now.Add(inFlight)) {
		link.ResendAt = tx.Now.Add(inFlight)
		tx.SaveLink(link)
	}
}
