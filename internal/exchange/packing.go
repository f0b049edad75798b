package exchange

import (
	"cmp"
	"slices"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/cover"
	"example.org/lwe/internal/faces"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/library"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	// entryCost is generous room for one entry of the manifest and its header in the archive.
	entryCost = 1500
	// smallPart is the size up to which an unconfirmed part rides along with every later package of its thread.
	smallPart = 4 << 10
	minPiece  = 64 << 10
	// maxPassed is how many other threads' tasks a mail looks past for notes. Later notes ride with those tasks.
	maxPassed = 3
)

// packing is one package being put together.
type packing struct {
	pair     store.Pair
	manifest docpkg.Manifest
	mail     docpkg.Letter
	signer   *docpkg.PrivateKey
	readers  []*docpkg.PublicKey
	contents map[string]store.Content
	// room is what is left of limit.
	limit, room int64
	keys        map[store.Signer]bool
	// notes, items and threads are what to take off the queue; letterItems is what the letter answers for.
	notes       []store.Note
	items       []store.Item
	threads     []string
	letterItems map[string][]string
	asked       bool
}

// gather fills one package: the tasks of at most one thread, so that the mail can say what is asked, and as many
// progress notes and receipts as fit.
func gather(tx *home.Tx, w waiting, limit int64) (*packing, error) {
	signer, err := tx.SigningKey(w.pair.Sender)
	if err != nil {
		return nil, err
	}
	p := &packing{
		pair: w.pair, signer: signer, limit: limit, room: limit, contents: map[string]store.Content{},
		keys: map[store.Signer]bool{}, letterItems: map[string][]string{},
		manifest: docpkg.Manifest{From: w.pair.Sender, To: w.pair.Peer, Date: tx.Now, Away: cover.Of(tx, w.pair.Sender)},
		mail:     noteMail(w.pair, tx.Now),
	}
	p.addKey(tx, store.Signer{Address: w.pair.Sender, Fingerprint: signer.Public().Fingerprint()})
	key, _ := tx.PinnedKey(w.pair.Peer)
	// A new key that waits for the person's word gets its challenge, and nothing else.
	if i := slices.IndexFunc(w.notes, func(n store.Note) bool { return n.Kind == store.NoteChallenge }); i >= 0 {
		key, _ = tx.Key(w.pair.Peer, w.notes[i].Item)
		w.links, w.notes = nil, w.notes[i:i+1]
	}
	if err := p.address(tx, key); err != nil {
		return nil, err
	}
	asking, passed := false, 0
	for _, link := range w.links {
		if p.room < minPiece && len(p.threads) > 0 || passed == maxPassed {
			break
		}
		t := tx.Thread(link.Thread)
		items := tx.Unconfirmed(link.Thread, link.Peer)
		tasks := askedTasks(t, link, items)
		if asking && len(tasks) > 0 {
			passed++
			continue
		}
		if withheld(tx, t, link.Peer) {
			continue
		}
		if p.addThread(tx, t, items); len(tasks) > 0 {
			asking, p.mail = true, taskMail(tx, t, link, tasks)
		}
	}
	for _, note := range w.notes {
		if p.room > 0 || len(p.notes) == 0 {
			p.addNote(tx, note, asking)
		}
	}
	return p, nil
}

// address sets whom the package is encrypted to, and challenges them if their key is unconfirmed.
func (p *packing) address(tx *home.Tx, key store.Key) error {
	if p.pair.Peer == p.pair.Sender {
		p.readers = []*docpkg.PublicKey{p.signer.Public()}
		p.manifest.Device = &docpkg.Device{ID: tx.Random(home.DeviceID), Settings: tx.Shared("")}
		return nil
	}
	if key.Confirmed == "" {
		p.manifest.Challenge = keys.Challenge(tx, p.pair.Peer, key.Fingerprint)
	}
	if key.Key == nil {
		return nil
	}
	public, err := docpkg.ParsePublicKey(key.Key)
	p.readers = []*docpkg.PublicKey{public}
	return err
}

// askedTasks returns the peer's open tasks that a queued step of the sender's opens, arrives at or passes on.
func askedTasks(t *patterns.Thread, link store.Link, items []store.Item) []patterns.Task {
	queued := func(step, by string) bool {
		return by == link.Sender && slices.ContainsFunc(items, func(i store.Item) bool { return i.Hash == step && i.State == store.Queued })
	}
	return slices.DeleteFunc(t.Tasks(), func(task patterns.Task) bool {
		return link.Peer == link.Sender || task.Holder != link.Peer ||
			!slices.ContainsFunc(task.Arrivals, func(a patterns.Arrival) bool {
				return queued(a.Step, a.By) || queued(a.Step, task.Witness)
			}) &&
				(task.Via == "" || !queued(task.Via, t.Event(task.Via).By))
	})
}

func (p *packing) section(thread string) *docpkg.Section {
	i := slices.IndexFunc(p.manifest.Threads, func(s docpkg.Section) bool { return s.Thread == thread })
	if i < 0 {
		i, p.manifest.Threads = len(p.manifest.Threads), append(p.manifest.Threads, docpkg.Section{Thread: thread})
		p.room -= entryCost
	}
	return &p.manifest.Threads[i]
}

func (p *packing) addKey(tx *home.Tx, signer store.Signer) {
	if p.keys[signer] {
		return
	}
	p.keys[signer] = true
	key, _ := tx.Key(signer.Address, signer.Fingerprint)
	if !slices.ContainsFunc(p.manifest.Keys, func(k docpkg.AddressKey) bool { return k.Address == signer.Address }) {
		for _, handover := range keys.Handovers(tx, signer.Address) {
			p.manifest.Handovers = append(p.manifest.Handovers, handover)
			p.spend(handover)
		}
	}
	p.manifest.Keys = append(p.manifest.Keys, docpkg.AddressKey{Address: key.Address, Key: key.Key})
	p.spend(docpkg.Sealed{Body: key.Key})
}

// spend counts bytes that the manifest holds in base64.
func (p *packing) spend(s docpkg.Sealed) { p.room -= int64(len(s.Body)+len(s.Signature))*4/3 + 200 }

// addThread packs a link's steps, and then its parts, the smallest first. Steps that were sent but not confirmed go
// again, so that each package can be understood even if an earlier one is lost.
func (p *packing) addThread(tx *home.Tx, t *patterns.Thread, items []store.Item) {
	section := p.section(t.ID())
	p.threads = append(p.threads, t.ID())
	type stepItem struct {
		store.Item
		step store.Step
	}
	type partItem struct {
		store.Item
		part store.Part
	}
	var steps []stepItem
	var parts []partItem
	for _, item := range items {
		if part, held := tx.Part(t.ID(), item.Hash); item.Part && held {
			parts = append(parts, partItem{item, part})
		} else if step, held := tx.Step(t.ID(), item.Hash); held {
			steps = append(steps, stepItem{item, step})
		} else { // purged meanwhile
			item.State = store.Confirmed
			p.items = append(p.items, item)
		}
	}
	slices.SortFunc(steps, func(a, b stepItem) int { return cmp.Compare(a.step.Seq, b.step.Seq) })
	slices.SortStableFunc(parts,
		func(a, b partItem) int { return cmp.Compare(a.part.Content.Size, b.part.Content.Size) })
	for _, s := range steps {
		if s.State != store.Queued && p.room < p.limit/2 {
			continue
		}
		if p.room < int64(len(s.step.Body))*4/3 && len(p.items) > 0 {
			section.More = true
			return
		}
		section.Steps = append(section.Steps, s.step.Sealed)
		p.spend(s.step.Sealed)
		p.addKey(tx, store.Signer{Address: s.step.Author, Fingerprint: s.step.Key})
		p.packed(s.Item, true)
	}
	for _, part := range parts {
		if part.State == store.Queued || part.part.Content.Size <= smallPart && p.room > p.limit/2 {
			p.addPart(tx, section, part.Item, part.part)
		}
	}
}

// packed notes that an item is in the package, wholly or in part.
func (p *packing) packed(item store.Item, whole bool) {
	if item.State != store.Queued {
		return
	}
	if whole {
		item.State, item.Have = store.Packed, nil
	}
	p.items = append(p.items, item)
	p.letterItems[item.Thread] = append(p.letterItems[item.Thread], item.Hash)
}

// addPart packs as much of a part as fits, leaving out what the peer has.
func (p *packing) addPart(tx *home.Tx, section *docpkg.Section, item store.Item, part store.Part) {
	size := part.Content.Size
	gaps := gapsIn(item.Have, size)
	if len(gaps) == 0 { // an empty file, or a peer whose pieces do not add up
		item.Have, gaps = nil, []docpkg.Span{{Length: size}}
	}
	whole, some := true, false
	for _, gap := range gaps {
		length := min(gap.Length, p.room-entryCost)
		if len(p.items) == 0 && !some { // every letter must get something off the queue
			length = min(gap.Length, max(length, minPiece))
		}
		if whole = length == gap.Length; whole || length >= minPiece {
			section.Pieces = append(section.Pieces, docpkg.Piece{
				Hash:   part.Hash,
				Part:   part.Name,
				By:     part.Author,
				Salt:   part.Salt,
				Size:   size,
				Offset: gap.Offset,
				Length: length,
			})
			item.Have = append(slices.Clip(item.Have), docpkg.Span{Offset: gap.Offset, Length: length})
			p.contents[part.Hash] = tx.Load(part.Content)
			p.room -= length + entryCost
			some = true
		}
		if !whole {
			section.More = section.More || item.State == store.Queued
			break
		}
	}
	if some {
		p.packed(item, whole)
	}
}

// gapsIn returns the runs of the first size bytes that the spans leave out.
func gapsIn(spans []docpkg.Span, size int64) []docpkg.Span {
	var gaps []docpkg.Span
	at := int64(0)
	byOffset := func(a, b docpkg.Span) int { return cmp.Compare(a.Offset, b.Offset) }
	for _, span := range slices.SortedFunc(slices.Values(spans), byOffset) {
		if start := min(span.Offset, size); start > at {
			gaps = append(gaps, docpkg.Span{Offset: at, Length: start - at})
		}
		at = max(at, min(span.Offset+span.Length, size))
	}
	if at < size {
		gaps = append(gaps, docpkg.Span{Offset: at, Length: size - at})
	}
	return gaps
}

func (p *packing) addNote(tx *home.Tx, note store.Note, asking bool) {
	p.room -= int64(len(note.Item)) + 500
	switch note.Kind {
	case store.NoteGot:
		p.section(note.Thread).Got = append(p.section(note.Thread).Got, note.Item)
	case store.NoteWant:
		if _, held := tx.Part(note.Thread, note.Item); held {
			break
		}
		want := docpkg.Want{Hash: note.Item, Have: spansOf(tx.Pieces(note.Thread, note.Item))}
		p.section(note.Thread).Wants = append(p.section(note.Thread).Wants, want)
	case store.NoteReport:
		p.section(note.Thread).Reports = append(p.section(note.Thread).Reports, note.Item)
	case store.NoteAnswer:
		p.manifest.Answers = append(p.manifest.Answers, note.Item)
	case store.NoteInvite:
		if p.manifest.Invitation, p.asked = true, true; !asking {
			p.mail = invitationMail(p.pair, tx.Now)
		}
		for _, link := range tx.LinksTo(p.pair.Peer) { // so that a bounce reaches the threads that wait for the answer
			if link.Invited && p.letterItems[link.Thread] == nil {
				p.letterItems[link.Thread] = []string{}
			}
		}
	case store.NotePath:
		if !p.addPath(tx, note, asking) {
			return
		}
	case store.NoteFace:
		p.manifest.Face = faces.Shared(tx, p.pair)
	case store.NoteHello:
		if p.manifest.Device != nil {
			p.addContacts(tx)
		}
	case store.NoteChallenge:
	}
	p.notes = append(p.notes, note)
}

func spansOf(pieces []store.Piece) []docpkg.Span {
	var spans []docpkg.Span
	for _, piece := range pieces {
		spans = append(spans, docpkg.Span{Offset: piece.Offset, Length: piece.Content.Size})
	}
	return spans
}

// addPath packs a publication, and reports false if that has to wait for the next letter.
func (p *packing) addPath(tx *home.Tx, note store.Note, asking bool) bool {
	for _, publication := range tx.Publications() {
		if library.Key(publication) != note.Item {
			continue
		}
		sealed := tx.SealedPublication(publication)
		if p.room < int64(len(sealed.Body))*4/3 && len(p.items)+len(p.notes) > 0 {
			return false
		}
		p.manifest.Paths = append(p.manifest.Paths, sealed)
		p.spend(sealed)
		p.addKey(tx, store.Signer{Address: publication.Publisher, Fingerprint: publication.Key})
		if p.asked = true; !asking && p.manifest.Device == nil {
			p.mail = pathMail(p.pair, publication, tx.Now)
		}
	}
	return true
}

// addContacts tells the person's other devices which keys are accepted here, and how they were confirmed.
func (p *packing) addContacts(tx *home.Tx) {
	for _, key := range tx.Keys() {
		if !key.Accepted() || key.Confirmed == "" && len(tx.KeysOf(key.Address)) == 1 {
			continue
		}
		p.addKey(tx, store.Signer{Address: key.Address, Fingerprint: key.Fingerprint})
		for i, packed := range p.manifest.Keys {
			if packed.Address == key.Address && slices.Equal(packed.Key, key.Key) {
				p.manifest.Keys[i].Confirmed = cmp.Or(key.Confirmed, acceptedOnly)
			}
		}
	}
}

// acceptedOnly marks, between one person's devices, a key that is accepted without being confirmed.
const acceptedOnly = "accepted"
