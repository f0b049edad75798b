package exchange

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/cover"
	"example.org/lwe/internal/faces"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/library"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// taking is one parcel on its way into a home.
type taking struct {
	*Parcel
	tx   *home.Tx
	from Source
	pair store.Pair
	// authentic says that the sender's pinned key signed it; device, that one of the person's own did.
	authentic, device bool
	// answer says that the sender is to get receipts and answers, unless they have had them for this package.
	answer bool
	// past says that it was signed with an earlier key, and lay where it must have been dealt with while that was in use.
	past bool
	// held says that something in it has not taken effect, because of its key.
	held bool
}

// take stores a parcel that is meant for this person, and reports whether all of it has taken effect.
func take(tx *home.Tx, p *Parcel, from Source, repeat bool) bool {
	answered := repeat || from.Old && tx.Setting(keys.Restored) != ""
	k := &taking{Parcel: p, tx: tx, from: from, pair: store.Pair{Sender: p.To, Peer: p.From}}
	keys.TakeHandovers(tx, p.handovers)
	key := keys.TakeAnswers(tx, keys.Meet(tx, p.From, p.Signer), p.Answers)
	if key.State == store.KeyRejected {
		return false
	}
	// A key that was given up may have been stolen, and that goes for the person's own too.
	k.past = key.State == store.KeyEarlier && !repeat && (from.Old || from.Filed && key.Confirmed == keys.Own)
	k.device = key.Confirmed == keys.Own && (key.State == store.KeyPinned || k.past)
	k.authentic = key.State == store.KeyPinned && !tx.Mine(p.From) || k.device
	k.answer = k.authentic && !k.device && !answered
	if k.device && key.State == store.KeyPinned && p.Device != nil {
		k.takeDevice()
	}
	if !answered && key.State == store.KeyNew {
		keys.Ask(tx, p.To, key)
	}
	if k.answer && p.Challenge != "" {
		k.tell("", store.NoteAnswer, p.Challenge)
	}
	if k.authentic && !k.device && p.Face != nil {
		faces.Receive(tx, p.From, p.Date, p.Face)
	}
	if k.answer && p.Invitation {
		k.tell("", store.NoteHello, "")
	}
	if k.answer && len(p.Threads) == 0 {
		askAgain(tx, p.From)
	}
	if k.authentic && !k.device {
		cover.Take(tx, p.From, p.Away, p.Date)
	}
	for _, published := range p.paths {
		k.takePath(published, repeat)
	}
	for _, section := range p.Threads {
		if isThreadID(section.Thread) {
			k.takeSection(section)
		}
		if k.answer {
			takeReports(tx, p.From, section)
		}
	}
	return !k.held && key.Accepted()
}

func (k *taking) takePath(p publication, repeat bool) {
	if k.meet(p.By, p.Key).Accepted() && (k.authentic || k.past) {
		library.Receive(k.tx, k.From, p.sealed, p.Publication, p.path)
	} else if k.held = true; !repeat {
		k.tx.Notify(store.Notice{Once: "path " + p.sealed.ID(), Contact: k.From, Problem: true, Text: fmt.Sprintf(
			"The path %q from %s was set aside, because it is signed with a key that is not the one known for its sender or "+
				"its publisher. If you accept that key, ask them to share the path again.", p.path.Name(), k.From)})
	}
}

func isThreadID(s string) bool { return len(s) == 64 && strings.Trim(s, "0123456789abcdef") == "" }

func (k *taking) tell(thread string, kind store.NoteKind, item string) {
	k.tx.Tell(store.Note{Sender: k.pair.Sender, Peer: k.pair.Peer, Thread: thread, Kind: kind, Item: item})
}

func (k *taking) meet(address, fingerprint string) store.Key {
	return keys.Meet(k.tx, address, k.keys[store.Signer{Address: address, Fingerprint: fingerprint}])
}

// takeDevice takes over the settings and contacts of another of the person's devices.
func (k *taking) takeDevice() {
	changed := false
	for _, setting := range k.Device.Settings {
		changed = k.tx.SetShared(setting) || changed
	}
	if changed {
		library.Follow(k.tx)
		k.tx.TouchTodo()
	}
	for _, claimed := range k.Keys {
		if claimed.Confirmed != "" {
			keys.Adopt(k.tx, claimed)
		}
	}
}

func (k *taking) takeSection(section docpkg.Section) {
	tx, thread := k.tx, section.Thread
	steps, pieces := k.steps[thread], k.pieces[thread]
	if len(steps)+len(pieces)+len(section.Got)+len(section.Wants) == 0 {
		return
	}
	row := tx.EnsureThread(thread)
	tx.Touch(thread)
	for _, step := range steps {
		if k.takeStep(step) && k.device {
			tx.SetFiled(thread)
		}
	}
	for _, piece := range pieces {
		if row.Purged {
			tx.Release(piece.content)
			k.has(thread, piece.Hash, true)
		} else {
			k.takePiece(thread, piece)
		}
	}
	if !k.device && (k.authentic || row.Sender == "") && (len(steps) > 0 || row.Sender == "") {
		row.Sender = k.From
		tx.SaveThread(row)
	}
	if !k.authentic || k.device {
		return
	}
	link := tx.Link(thread, k.From)
	if link.Sender = k.To; len(steps)+len(pieces) > 0 {
		link.More = section.More
	}
	tx.SaveLink(link)
	for _, hash := range section.Got {
		item, _ := tx.Item(thread, k.From, hash)
		item.State, item.Have = store.Confirmed, nil
		tx.SaveItem(item)
	}
	if k.answer && len(section.Wants) > 0 {
		grant(tx, tx.Thread(thread), k.pair, k.screen(thread, section.Wants))
	}
}

// takeStep stores a step, and reports whether it is new.
func (k *taking) takeStep(step store.Step) bool {
	tx := k.tx
	key := k.meet(step.Author, step.Key)
	if key.State == store.KeyEarlier && !k.device && !k.past && !tx.HasStep(step.Thread, step.ID) {
		// A key that was given up may have been stolen. What it signed is taken only from someone in the thread.
		if t := tx.Thread(
			step.Thread,
		); !k.authentic ||
			t.Path() != nil && !t.TakesPart(k.From) && !k.namesSender(step.Thread) {
			k.refuseEarlier(step, key)
			return false
		}
	}
	step.Held = !key.Accepted()
	k.held = k.held || step.Held
	added := tx.AddStep(step)
	k.has(step.Thread, step.ID, false)
	return added
}

// namesSender reports whether a step of the parcel gives the sender a role, and is signed with a key in use.
func (k *taking) namesSender(thread string) bool {
	return slices.ContainsFunc(k.steps[thread], func(stored store.Step) bool {
		step, _ := patterns.ParseStep(stored.Body)
		key, _ := k.tx.Key(stored.Author, stored.Key)
		for _, people := range step.Roles {
			if key.State == store.KeyPinned && slices.Contains(people, k.From) {
				return true
			}
		}
		return false
	})
}

// has notes that the sender has an item, and confirms to them that this home has it too.
func (k *taking) has(thread, hash string, part bool) {
	if !k.authentic {
		return
	}
	if item, _ := k.tx.Item(thread, k.From, hash); item.State != store.Confirmed {
		item.Part, item.State, item.Have = part, store.Confirmed, nil
		k.tx.SaveItem(item)
	}
	if k.answer {
		// The time for which a receipt may be held runs from when its sender began to wait.
		since := slices.MinFunc([]time.Time{k.Date, k.tx.Now}, time.Time.Compare)
		k.tx.AddNote(store.Note{Sender: k.To, Peer: k.From, Thread: thread, Kind: store.NoteGot, Item: hash, Since: since})
	}
}

func (k *taking) takePiece(thread string, p piece) {
	tx := k.tx
	if _, held := tx.Part(thread, p.Hash); !held {
		content := p.content
		if p.Length < p.Size {
			tx.AddPiece(store.Piece{Thread: thread, Hash: p.Hash, Sender: k.From, Offset: p.Offset, Content: content})
			if content = k.assemble(thread, p.Piece); content.Sum == "" {
				if p.Length == probeLength && k.answer {
					k.tell(thread, store.NoteWant, p.Hash)
				}
				return
			}
		}
		if k.device {
			tx.SetFiled(thread)
		}
		tx.AddPart(store.Part{Thread: thread, Hash: p.Hash, Author: p.By, Name: p.Part, Salt: p.Salt, Content: content})
		if !strings.HasPrefix(p.Part, patterns.FilePrefix) && !k.awaitsAudit(thread, p.Piece) {
			tx.ResetAudits(thread) // an earlier step's route may now be checked
		}
	} else if k.device && p.Length < p.Size {
		if item, _ := tx.Item(thread, k.From, p.Hash); item.Owed {
			return // this device was cut off while it filed the pieces, and the rest are still to be filed
		}
	}
	k.has(thread, p.Hash, true)
}

// awaitsAudit reports whether a part is written by a valid step of the parcel that has yet to be audited.
func (k *taking) awaitsAudit(thread string, p docpkg.Piece) bool {
	step := k.writers[written{p.By, p.Part, p.Hash}]
	return k.tx.Thread(thread).Valid(step) && slices.Contains(k.tx.Unaudited(thread), step)
}

// assemble returns the whole part if its pieces are all here. Pieces that do not add up to it are dropped, so that it
// is asked for again.
func (k *taking) assemble(thread string, described docpkg.Piece) store.Content {
	pieces := k.tx.Pieces(thread, described.Hash)
	if len(gapsIn(spansOf(pieces), described.Size)) > 0 {
		return store.Content{}
	}
	var readers []io.Reader
	at := int64(0)
	for _, p := range pieces {
		if end := min(p.Offset+p.Content.Size, described.Size); end > at {
			readers = append(readers, &lazyRange{content: k.tx.Load(p.Content), offset: at - p.Offset, length: end - at})
			at = end
		}
	}
	content := k.tx.Prepare(io.MultiReader(readers...))
	if matches(described, content) {
		return content
	}
	k.tx.DropPieces(thread, described.Hash)
	k.tx.Notify(store.Notice{Once: "pieces " + described.Hash, Thread: thread, Problem: true, Text: fmt.Sprintf(
		"The pieces of %.100s do not add up to what %s wrote. They were set aside, and LWE asks for it again.",
		described.Part,
		described.By,
	)})
	return store.Content{}
}

// lazyRange opens its content only while it is being read, since a part may have more pieces than a process may have
// open files.
type lazyRange struct {
	content        store.Content
	offset, length int64
	open           io.ReadCloser
}

func (r *lazyRange) Read(p []byte) (n int, err error) {
	if r.open == nil {
		if r.open, err = r.content.OpenRange(r.offset, r.length); err != nil {
			return 0, err
		}
	}
	if n, err = r.open.Read(p); err != nil {
		_ = r.open.Close()
	}
	return n, err
}
