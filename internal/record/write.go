// Package record writes a thread's signed record, and judges one by replay without an account.
package record

import (
	"fmt"
	"io"
	"slices"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/library"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// What an exporter says in a record's reports. An address follows those that end in a space.
const (
	notePurged    = "purged"
	notePublisher = "publisher "
	noteHeld      = "held "
)

// Draft is all that goes into a record. It can be written after the transaction that gathered it.
type Draft struct {
	// head is the manifest without its section.
	head   docpkg.Manifest
	thread string
	notes  []string
	steps  []docpkg.Sealed
	parts  []store.Part
	signer *docpkg.PrivateKey
}

// Gather collects a thread's steps, their keys, and the parts that the person may read and holds.
func Gather(tx *home.Tx, t *patterns.Thread) (*Draft, error) {
	me := tx.AddressIn(t)
	if me == "" {
		me = tx.Addresses()[0]
	}
	signer, err := tx.SigningKey(me)
	if err != nil {
		return nil, err
	}
	d := &Draft{head: docpkg.Manifest{From: me, Date: tx.Now}, thread: t.ID(), signer: signer, notes: notesOn(tx, t)}
	d.addKey(tx, store.Signer{Address: me, Fingerprint: signer.Public().Fingerprint()})
	for _, address := range tx.Addresses() {
		if t.TakesPart(address) {
			d.addCurrentKey(tx, address)
			d.addParts(tx, t.Versions(address))
		}
	}
	d.addSteps(tx, t)
	return d, nil
}

func notesOn(tx *home.Tx, t *patterns.Thread) []string {
	var notes []string
	if row, _ := tx.ThreadRow(t.ID()); row.Purged {
		notes = append(notes, notePurged)
	}
	if known, _ := library.Recognise(tx, t.Path()); known.ID != "" {
		notes = append(notes, notePublisher+known.Publisher)
	}
	for _, step := range tx.HeldSteps(t.ID()) {
		if t.TakesPart(step.Author) && !slices.Contains(notes, noteHeld+step.Author) {
			notes = append(notes, noteHeld+step.Author)
		}
	}
	return notes
}

func (d *Draft) addSteps(tx *home.Tx, t *patterns.Thread) {
	rejected := map[string]bool{}
	for _, rejection := range t.Rejected() {
		rejected[rejection.Step] = true
	}
	added := map[store.Signer]bool{}
	for _, step := range tx.StepsAfter(t.ID(), 0) {
		// Anyone can send a step whose parents never come. Only a participant's shows that the history has a gap.
		if !t.Valid(step.ID) && !rejected[step.ID] && !t.TakesPart(step.Author) {
			continue
		}
		d.steps = append(d.steps, step.Sealed)
		if signer := (store.Signer{Address: step.Author, Fingerprint: step.Key}); !added[signer] {
			added[signer] = true
			d.addCurrentKey(tx, step.Author)
			d.addKey(tx, signer)
		}
	}
}

// addCurrentKey puts the key that an address uses now before its others, which is how a reader tells them apart.
func (d *Draft) addCurrentKey(tx *home.Tx, address string) {
	if key, found := tx.PinnedKey(address); found {
		d.addKey(tx, store.Signer{Address: address, Fingerprint: key.Fingerprint})
	}
}

func (d *Draft) addKey(tx *home.Tx, signer store.Signer) {
	key, _ := tx.Key(signer.Address, signer.Fingerprint)
	met := false
	for _, listed := range d.head.Keys {
		if listed.Address == signer.Address && slices.Equal(listed.Key, key.Key) {
			return
		}
		met = met || listed.Address == signer.Address
	}
	if !met {
		d.head.Handovers = append(d.head.Handovers, keys.Handovers(tx, signer.Address)...)
	}
	d.head.Keys = append(d.head.Keys,
		docpkg.AddressKey{Address: signer.Address, Key: key.Key, Confirmed: key.Confirmed})
}

func (d *Draft) addParts(tx *home.Tx, versions []patterns.Version) {
	added := map[string]bool{}
	for _, part := range d.parts {
		added[part.Hash] = true
	}
	for _, v := range versions {
		if part, held := tx.Held(d.thread, v); held && !added[v.Hash] {
			part.Content, added[v.Hash] = tx.Load(part.Content), true
			d.parts = append(d.parts, part)
		}
	}
}

// Write writes the record, signed and not encrypted. Large parts pass through without being held in memory.
func (d *Draft) Write(w io.Writer) error { return d.write(w, manifestRoom) }

func (d *Draft) write(w io.Writer, room int) error {
	main, volumes := divide(d.steps, d.parts, room)
	main.notes = d.notes
	for i, volume := range volumes {
		if err := main.enclose(d, volume, i+1); err != nil {
			return err
		}
	}
	return d.pack(w, main)
}

func (d *Draft) pack(w io.Writer, s share) error {
	section := docpkg.Section{Thread: d.thread, Steps: s.steps, Reports: s.notes}
	contents := map[string]func() (io.ReadCloser, error){}
	for _, part := range s.parts {
		size := part.Content.Size
		section.Pieces = append(section.Pieces,
			docpkg.Piece{Hash: part.Hash, Part: part.Name, By: part.Author, Salt: part.Salt, Size: size, Length: size})
		contents[part.Hash] = part.Content.Open
	}
	for _, volume := range s.volumes {
		section.Pieces = append(section.Pieces, volume.Piece)
		contents[volume.Hash] = volume.open
	}
	manifest := d.head
	manifest.Threads = []docpkg.Section{section}
	open := func(p docpkg.Piece) (io.ReadCloser, error) { return contents[p.Hash]() }
	if err := docpkg.Pack(w, &manifest, open, d.signer); err != nil {
		return fmt.Errorf("the record could not be made: %w", err)
	}
	return nil
}
