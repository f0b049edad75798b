package keys

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

// A key is challenged by a mail of its own at most this often, at growing intervals.
const (
	maxAsks     = 4
	askInterval = 12 * time.Hour
)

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
