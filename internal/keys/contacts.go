// Package keys decides which key speaks for which address: pinning, confirmation, and changes of key.
package keys

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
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

// A key is challenged by a mail of its own at most this often, at growing intervals.
const (
	maxAsks     = 4
	askInterval = 12 * time.Hour
)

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
	key = store.Key{Address: address, Fingerprint: public.Fingerprint(), Key: public.Bytes(), State: store.KeyNew, Since: tx.Now}
	if _, pinned := tx.PinnedKey(address); !pinned {
		key.State = store.KeyPinned
		tx.Touch(tx.ThreadsWith(address)...) // what waited for a key can go
	}
	tx.SaveKey(key)
	followHandovers(tx, address)
	if key, _ = tx.Key(address, key.Fingerprint); key.State == store.KeyNew {
		text := fmt.Sprintf("Something came in the name of %s, signed with a new key (%s). It is held. "+
			"Ask them whether the key is theirs, then accept or reject it: lwe contacts accept %s", address, Spaced(key.Fingerprint), address)
		if tx.Mine(address) {
			text = fmt.Sprintf("Something is signed in your name with a key that this home lacks (%s). If it is yours, "+
				"restore it with lwe key restore, or if it is lost accept it: lwe contacts accept %s", Spaced(key.Fingerprint), address)
		}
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
	if from, err := tx.OwnAddress(""); err == nil {
		for _, link := range tx.LinksTo(key.Address) {
			if link.Sender != "" {
				from = link.Sender
			}
		}
		tx.Tell(store.Note{Sender: from, Peer: key.Address, Kind: store.NoteHello})
	}
}

// Accept is the person's word that a new key is the address's. One that is older than the pinned key is accepted as
// an earlier one.
func Accept(tx *home.Tx, address, fingerprint string) error {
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
	return store.Key{}, fmt.Errorf("%d new keys claim %s; give the fingerprint of the one that you mean", len(found), address)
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

// Challenge returns the secret that whoever has the address's mail and the key is to repeat.
// The fingerprint is empty while no key is known.
func Challenge(tx *home.Tx, address, fingerprint string) string {
	mac := hmac.New(sha256.New, []byte(tx.Random("challenge secret")))
	mac.Write([]byte(address + " " + fingerprint))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// TakeAnswers confirms a key if the package that it signed repeats its challenge, and returns the key as it then is.
func TakeAnswers(tx *home.Tx, key store.Key, answers []string) store.Key {
	if key.Confirmed != "" || key.State == store.KeyRejected || len(answers) == 0 {
		return key
	}
	// A challenge sent before any key was known travelled unencrypted, so it serves only the first key to turn up.
	only := len(tx.KeysOf(key.Address)) == 1
	if !slices.Contains(answers, Challenge(tx, key.Address, key.Fingerprint)) &&
		(!only || !slices.Contains(answers, Challenge(tx, key.Address, ""))) {
		return key
	}
	key.Confirmed = ByMail
	tx.SaveKey(key)
	tx.Touch(tx.ThreadsWith(key.Address)...)
	if pinned, _ := tx.PinnedKey(key.Address); key.State == store.KeyNew && pinned.Confirmed == "" {
		replace(tx, key)
		tx.Notify(store.Notice{
			Once: "displaced " + pinned.Fingerprint + key.Address, Contact: key.Address, Problem: true,
			Text: fmt.Sprintf("%s has answered by mail with another key than the unconfirmed one that was pinned (%s). "+
				"The new key is used from now on. Ask them whether the steps marked \"unconfirmed key\" are theirs.",
				key.Address, Spaced(pinned.Fingerprint)),
		})
	}
	followHandovers(tx, key.Address)
	tx.TellOtherDevices()
	key, _ = tx.Key(key.Address, key.Fingerprint)
	return key
}

// Ask challenges an unconfirmed key by a mail of its own, unless that was done lately or too often.
func Ask(tx *home.Tx, from string, key store.Key) {
	if key.Confirmed != "" || tx.Mine(key.Address) || key.Asks >= maxAsks ||
		key.Asks > 0 && tx.Now.Before(key.Asked.Add(askInterval<<key.Asks)) {
		return
	}
	note := store.Note{Sender: from, Peer: key.Address, Kind: store.NoteHello}
	switch key.State {
	case store.KeyPinned:
	case store.KeyNew:
		note.Kind, note.Item = store.NoteChallenge, key.Fingerprint
	default:
		return
	}
	key.Asked, key.Asks = tx.Now, key.Asks+1
	tx.SaveKey(key)
	tx.Tell(note)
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
	better := key.Confirmed != "" && pinned.Confirmed == "" || key.State == store.KeyNew && created(key).After(created(pinned))
	if key.State == store.KeyPinned || better && !tx.Mine(key.Address) {
		accept(tx, key, store.KeyPinned)
	} else {
		accept(tx, key, store.KeyEarlier)
	}
}
