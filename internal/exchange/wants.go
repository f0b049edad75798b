package exchange

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/faces"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	// inFlight is how long something that is probably on its way is waited for, before it is asked for.
	inFlight = 10 * time.Minute
	// noteInFlight is the same for the parts of a progress note, for which no task waits.
	noteInFlight = 2 * time.Hour
	maxAsks      = 12
	maxAskDelay  = 48 * time.Hour
)

// wantList collects what the person lacks in one thread.
type wantList struct {
	tx      *home.Tx
	t       *patterns.Thread
	me      string
	sender  string
	engaged bool
	wants   map[string]store.Want
}

// planWants replaces the thread's list of what to ask for, keeping the timing of what was on it.
func planWants(tx *home.Tx, t *patterns.Thread) {
	row, _ := tx.ThreadRow(t.ID())
	w := &wantList{
		tx:      tx,
		t:       t,
		me:      tx.AddressIn(t),
		sender:  row.Sender,
		engaged: tx.Engaged(t),
		wants:   map[string]store.Want{},
	}
	if w.me == "" {
		w.me = tx.Link(t.ID(), row.Sender).Sender
	}
	for _, step := range t.Missing() {
		if !tx.HasStep(t.ID(), step) {
			w.add(step, w.unlessMore(row.Sender), row.Sender)
		}
	}
	if !row.Purged {
		stored := tx.Inventory(t.ID())
		w.addReceipted(stored)
		w.addParts(stored)
	}
	for _, old := range tx.Wants(t.ID()) {
		want, still := w.wants[old.Hash]
		switch {
		case !still:
			tx.RemoveWant(old)
		case old.Asks > 0 && slices.Equal(old.Sources, want.Sources), old.Asks == 0 && !old.Due.After(want.Due):
			delete(w.wants, old.Hash)
		}
	}
	for _, hash := range slices.Sorted(maps.Keys(w.wants)) {
		tx.SaveWant(w.wants[hash])
	}
}

// addReceipted asks for what a peer has confirmed and this home lacks: it was sent from a device which is gone.
func (w *wantList) addReceipted(stored store.Inventory) {
	for hash := range w.tx.Receipted(w.t.ID()) {
		if !w.t.Has(hash) && !stored.HasHash(hash) {
			for _, item := range w.tx.Unheld(w.t.ID()) {
				w.add(item.Hash, inFlight, item.Peer)
			}
			return
		}
	}
}

func (w *wantList) addParts(stored store.Inventory) {
	tx, t := w.tx, w.t
	if t.Path() == nil {
		return
	}
	for _, me := range t.Supervisors() {
		if tx.Mine(me) {
			for _, v := range t.Versions(me) {
				if !stored.Has(v.Hash, v.By, v.Part) && !faces.OnlyLocked(tx, t, v) {
					w.addPart(v, noteInFlight, v.By)
				}
			}
		}
	}
	for _, task := range t.Tasks() {
		if !tx.Mine(task.Holder) && !guest.Witnessed(tx, task) || task.Choice {
			continue
		}
		sheet, err := index.Sheet(tx, t, task.ID)
		if tx.Fail(err); err != nil {
			return
		}
		for _, need := range index.Lacking(tx, t, task, sheet) {
			via := tx.SignerOf(t.ID(), need.Via).Address
			delay := time.Duration(0)
			if via != "" && !tx.Mine(via) {
				// Until the sender's own package has come, the step is only hearsay, and the part is on its way.
				if item, _ := tx.Item(t.ID(), via, need.Via); item.State != store.Confirmed {
					delay = inFlight
				} else {
					delay = w.unlessMore(via)
				}
			}
			w.addPart(need.Version, delay, via, need.By)
		}
		if task.Ready {
			w.addApproved(task.Holder, sheet.Causes())
		}
		for _, comment := range sheet.Comments() {
			if task.Ready {
				w.addPart(comment, w.commentDelay(task), comment.By)
			}
		}
	}
}

// addApproved asks for what was approved on the way to a task and has changed since, to show the difference.
func (w *wantList) addApproved(holder string, causes []string) {
	outdated := w.t.Outdated()
	for _, cause := range causes {
		for _, change := range outdated[cause] {
			if change.Old.Hash != "" && !faces.OnlyLocked(w.tx, w.t, change.Old) && w.t.MayRead(holder, change.Old) {
				w.addPart(change.Old, 0, change.New.By, change.Old.By)
			}
		}
	}
}

// commentDelay waits for a comment only while the packages that open the task are still coming.
func (w *wantList) commentDelay(task patterns.Task) time.Duration {
	for _, arrival := range task.Arrivals {
		if item, _ := w.tx.Item(w.t.ID(), arrival.By, arrival.Step); !w.tx.Mine(arrival.By) &&
			item.State != store.Confirmed {
			return inFlight
		}
	}
	return 0
}

func (w *wantList) unlessMore(peer string) time.Duration {
	if w.tx.Link(w.t.ID(), peer).More {
		return inFlight
	}
	return 0
}

// addPart asks the given people first, and then whoever else has had the part.
func (w *wantList) addPart(v patterns.Version, delay time.Duration, first ...string) {
	if !w.tx.Holds(w.t.ID(), v) {
		w.add(v.Hash, delay, append(first, w.t.Holders(v)...)...)
	}
}

func (w *wantList) add(hash string, delay time.Duration, sources ...string) {
	want := store.Want{Thread: w.t.ID(), Hash: hash, Sender: w.me, Due: w.tx.Now.Add(delay)}
	for _, source := range append(sources, w.t.Owner()) {
		if source != "" && !w.tx.Mine(source) && !guest.Plain(w.tx, w.t, source) && (w.engaged || source == w.sender) &&
			!slices.Contains(want.Sources, source) && len(want.Sources) < 4 {
			want.Sources = append(want.Sources, source)
		}
	}
	// A stranger's sender is asked only for what they should have sent.
	if len(want.Sources) > 0 && w.me != "" && (w.engaged || slices.Contains(sources[:min(2, len(sources))], w.sender)) {
		w.wants[hash] = want
	}
}

// askForWants queues the requests that are due. Each goes to the next of the people who may have the item.
func askForWants(tx *home.Tx) {
	for _, want := range tx.DueWants(tx.Now) {
		if want.Asks == maxAsks {
			want.Due = time.Time{}
			tx.SaveWant(want)
			reportUnanswered(tx, want)
			continue
		}
		ask(tx, want, want.Sources[want.Asks%len(want.Sources)])
		want.Due = tx.Now.Add(min(2*inFlight<<want.Asks, maxAskDelay))
		want.Asks++
		tx.SaveWant(want)
	}
}

// ask queues one request. The history goes with it, as proof that the asker holds a task which needs the part.
func ask(tx *home.Tx, want store.Want, source string) {
	tx.Tell(store.Note{Sender: want.Sender, Peer: source, Thread: want.Thread, Kind: store.NoteWant, Item: want.Hash})
	t := tx.Thread(want.Thread)
	if t.Path() == nil {
		return
	}
	for _, item := range tx.Unconfirmed(want.Thread, source) {
		if !item.Part && item.State == store.Sent { // it may have been lost with the last request
			item.State = store.Queued
			tx.SaveItem(item)
		}
	}
	owe(tx, t, want.Sender, patterns.Duty{To: source, Steps: t.Steps()})
}

// reportUnanswered also names the way out, since a step may have left a device that was lost before its parts had.
func reportUnanswered(tx *home.Tx, want store.Want) {
	source := want.Sources[0]
	text := fmt.Sprintf("Something that this thread needs has not come from %s, though LWE has asked many times. "+
		"Ask them to run LWE, then: lwe resend %s. If it was lost with a device of theirs, the owner can "+
		"reopen their activity.", source, home.Short(want.Thread))
	tx.Notify(store.Notice{Once: "unanswered " + want.Thread + source, Thread: want.Thread, Problem: true, Text: text})
}

// askAgain repeats the requests that a peer has not answered. It is for when they greet this client, as they do on
// accepting its new key: until then they could not act on anything that it asked.
func askAgain(tx *home.Tx, peer string) {
	for _, want := range tx.DueWants(tx.Now.Add(2 * maxAskDelay)) {
		if asked := want.Sources[:min(want.Asks, len(want.Sources))]; slices.Contains(asked, peer) {
			ask(tx, want, peer)
		}
	}
}

// grant queues what a peer has asked for, if the history shows that they may have it.
func grant(tx *home.Tx, t *patterns.Thread, pair store.Pair, wants []docpkg.Want) {
	if !t.TakesPart(pair.Peer) {
		return
	}
	readable := map[string]patterns.Version{}
	for _, v := range t.Versions(pair.Peer) {
		if tx.Holds(t.ID(), v) {
			readable[v.Hash] = v
		}
	}
	var items []store.Item
	for _, want := range wants {
		if item, listed := tx.Item(t.ID(), pair.Peer, want.Hash); listed && item.State < store.Sent {
			continue
		}
		if _, isPart := readable[want.Hash]; isPart || sentLocked(tx, t.ID(), pair.Peer, want.Hash) {
			items = append(items, store.Item{Hash: want.Hash, Part: true, Have: want.Have})
		} else if t.Valid(want.Hash) {
			// Whoever lacks a step that they were thought to have may lack its ancestors too.
			for _, step := range t.Ancestry(want.Hash) {
				items = append(items, store.Item{Hash: step})
			}
		} else if _, held := tx.Part(t.ID(), want.Hash); !held && t.Has(want.Hash) {
			items = append(items, store.Item{Hash: want.Hash})
		}
	}
	if len(items) > 0 {
		queue(tx, t, pair, items, store.Urgent)
	}
}
