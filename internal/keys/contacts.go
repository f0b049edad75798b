// Package keys decides which key speaks for which address: pinning, confirmation, and changes of key.
package keys

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// The ways in which a key is confirmed, weakest first.
const (
	ByMail        = "mail"
	ByFingerprint = "fingerprint"
	Own           = "own"
)

func stronger(a, b string) string {
	order := []string{"", ByMail, ByFingerprint, Own}
	return order[max(slices.Index(order, a), slices.Index(order, b), 0)]
}

// Spaced returns a fingerprint in groups of four.
func Spaced(fingerprint string) string {
	var groups []string
	for group := range slices.Chunk([]byte(fingerprint), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, " ")
}

// Meet takes note of a key that has signed something in the name of an address. The first is pinned; another waits
// for the person's word, unless a handover ties it to one that is accepted.
func Meet(tx *home.Tx, address string, public *docpkg.PublicKey) store.Key {
	key, known := tx.Key(address, public.Fingerprint())
	if known {
		return key
	}
	key = store.Key{
		Address:     address,
		Fingerprint: public.Fingerprint(),
		Key:         public.Bytes(),
		State:       store.KeyNew,
		Since:       tx.Now,
	}
	if _, pinned := tx.PinnedKey(address); !pinned {
		key.State = store.KeyPinned
		tx.Touch(tx.ThreadsWith(address)...) // what waited for a key can go
	}
	tx.SaveKey(key)
	followHandovers(tx, address)
	if key, _ = tx.Key(address, key.Fingerprint); key.State == store.KeyNew {
		format := "Something came in the name of %[1]s, signed with a new key (%[2]s). It is held. " +
			"Ask them whether the key is theirs, then accept or reject it: lwe contacts accept %[1]s"
		if tx.Mine(address) {
			format = "Something is signed in your name with a key that this home lacks (%[2]s). If it is yours, " +
				"restore it with lwe key restore, or if it is lost accept it: lwe contacts accept %[1]s. " +
				"If it is not, someone is using your name: lwe contacts reject %[1]s"
		}
		text := fmt.Sprintf(format, address, Spaced(key.Fingerprint))
		tx.Notify(store.Notice{Once: newKeyOccasion(key), Contact: address, Problem: true, Text: text})
	}
	return key
}

func newKeyOccasion(key store.Key) string { return "new key " + key.Address + " " + key.Fingerprint }

// accept lets what a key signed count. As the pinned key it retires the one before.
func accept(tx *home.Tx, key store.Key, state store.KeyState) {
	if old, found := tx.PinnedKey(key.Address); found && state == store.KeyPinned && old.Fingerprint != key.Fingerprint {
		old.State = store.KeyEarlier
		tx.SaveKey(old)
	}
	key.State = state
	tx.SaveKey(key)
	tx.ReleaseSteps(key.Address, key.Fingerprint)
	tx.DismissOccasion(newKeyOccasion(key))
	tx.Touch(tx.ThreadsWith(key.Address)...)
}

// replace pins a key that no handover vouches for. Its holder has lost all that was encrypted to the old one.
func replace(tx *home.Tx, key store.Key) {
	accept(tx, key, store.KeyPinned)
	tx.ForgetLedger(key.Address)
	for _, thread := range tx.ThreadsWith(key.Address) {
		queueHistory(tx, tx.Thread(thread), key.Address)
	}
	if from, err := tx.OwnAddress(""); err == nil {
		for _, link := range tx.LinksTo(key.Address) {
			if link.Sender != "" {
				from = link.Sender
			}
		}
		tx.Tell(store.Note{Sender: from, Peer: key.Address, Kind: store.NoteHello})
	}
}

// queueHistory queues all the steps of a thread that has not ended for someone who has lost them, their own included.
// They then ask for the parts that they need.
func queueHistory(tx *home.Tx, t *patterns.Thread, peer string) {
	me, state := tx.AddressIn(t), t.State()
	if me == "" || state == patterns.Finished || state == patterns.Cancelled || !t.TakesPart(peer) || !tx.Engaged(t) {
		return
	}
	for _, step := range t.Steps() {
		tx.SaveItem(store.Item{Thread: t.ID(), Peer: peer, Hash: step, State: store.Queued, Owed: true})
	}
	link := tx.Link(t.ID(), peer)
	link.Sender, link.Urgency, link.Since, link.Resends = me, store.Urgent, tx.Now, 0
	tx.SaveLink(link)
}

// Accept is the person's word that a new key is the address's. One that is older than the pinned key is accepted as
// an earlier one, until it is accepted again by its whole fingerprint.
func Accept(tx *home.Tx, address, fingerprint string) error {
	if key, _ := tx.Key(address, normal(fingerprint)); key.State == store.KeyEarlier && !tx.Mine(address) {
		if GivenUp(tx, key) {
			return fmt.Errorf("%s has given that key up, and someone else may have it now; ask them to make a new one", address)
		}
		replace(tx, key)
		tx.TellOtherDevices()
		return nil
	}
	key, err := findNew(tx, address, fingerprint)
	if err != nil {
		return err
	}
	pinned, _ := tx.PinnedKey(address)
	if tx.Mine(address) || key.Confirmed == "" && created(key).Before(created(pinned)) {
		if tx.Mine(address) {
			key.Confirmed = ByFingerprint
		}
		accept(tx, key, store.KeyEarlier)
	} else {
		replace(tx, key)
	}
	tx.TellOtherDevices()
	return nil
}

func created(key store.Key) time.Time {
	public, err := docpkg.ParsePublicKey(key.Key)
	if err != nil {
		return time.Time{}
	}
	return public.Created()
}

// Reject is the person's word that a new key is not the address's.
func Reject(tx *home.Tx, address, fingerprint string) error {
	key, err := findNew(tx, address, fingerprint)
	if err == nil {
		key.State = store.KeyRejected
		tx.SaveKey(key)
		tx.DismissOccasion(newKeyOccasion(key))
		tx.Touch(tx.ThreadsWith(address)...)
	}
	return err
}

func normal(fingerprint string) string {
	bare := strings.NewReplacer(":", "", "-", "").Replace(strings.Join(strings.Fields(strings.ToUpper(fingerprint)), ""))
	return strings.TrimPrefix(bare, "0X")
}

func findNew(tx *home.Tx, address, fingerprint string) (store.Key, error) {
	wanted := normal(fingerprint)
	found := slices.DeleteFunc(tx.KeysOf(address), func(k store.Key) bool {
		return k.Accepted() || k.State == store.KeyRejected && wanted == "" || !strings.HasPrefix(k.Fingerprint, wanted)
	})
	switch len(found) {
	case 0:
		return store.Key{}, fmt.Errorf("no such new key of %s waits for your word; see: lwe contacts", address)
	case 1:
		return found[0], nil
	}
	return store.Key{}, fmt.Errorf(
		"%d new keys claim %s; give the fingerprint of the one that you mean",
		len(found),
		address,
	)
}

// Confirm records that the person has compared a key's whole fingerprint with its holder.
func Confirm(tx *home.Tx, address, fingerprint string) error {
	if len(tx.KeysOf(address)) == 0 {
		return fmt.Errorf("no key of %s is known yet; ask for it with: lwe contacts invite %s", address, address)
	}
	key, found := tx.Key(address, normal(fingerprint))
	if !found {
		return fmt.Errorf("that is not the fingerprint of any key known for %s; check every character, and if it still "+
			"differs, do not rely on anything in their name", address)
	}
	key.Confirmed = stronger(key.Confirmed, ByFingerprint)
	tx.SaveKey(key)
	tx.Touch(tx.ThreadsWith(address)...)
	if !key.Accepted() {
		return Accept(tx, address, key.Fingerprint)
	}
	followHandovers(tx, address)
	tx.TellOtherDevices()
	return nil
}

// Disowned reports whether a key was pinned without ever being confirmed, and its address has since confirmed another.
// Either it was lost, or someone else made it up.
func Disowned(tx *home.Tx, key store.Key) bool {
	if key.State != store.KeyEarlier || key.Confirmed != "" {
		return false
	}
	pinned, _ := tx.PinnedKey(key.Address)
	return pinned.Confirmed != ""
}

// Adopt takes over a key that another of the person's devices has accepted, and how it was confirmed there. Devices'
// packages are read in any order, so of two keys that were accepted, the one made later is pinned.
func Adopt(tx *home.Tx, claimed docpkg.AddressKey) {
	public, err := docpkg.ParsePublicKey(claimed.Key)
	if err != nil {
		return
	}
	key := Meet(tx, claimed.Address, public)
	confirmed := stronger(key.Confirmed, strings.Replace(claimed.Confirmed, Own, ByFingerprint, 1))
	if key.State == store.KeyRejected || key.Accepted() && confirmed == key.Confirmed {
		return
	}
	key.Confirmed = confirmed
	pinned, _ := tx.PinnedKey(key.Address)
	better := key.Confirmed != "" && pinned.Confirmed == "" ||
		key.State == store.KeyNew && created(key).After(created(pinned))
	if key.State == store.KeyPinned || better && !tx.Mine(key.Address) && !GivenUp(tx, key) {
		accept(tx, key, store.KeyPinned)
	} else {
		accept(tx, key, store.KeyEarlier)
	}
	followHandovers(tx, key.Address)
}
