package keys

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/account"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

const minPassphrase = 8

// Restored is the setting which says that this home's key came from elsewhere, so its mailbox may hold earlier work.
const Restored = "key restored"

// Ensure gives every address of an account a key, making one if the account has none.
func Ensure(tx *home.Tx, a account.Account) error {
	tx.PersonChanged()
	key, err := tx.SigningKey(a.Address)
	if err != nil {
		return Change(tx, a)
	}
	return use(tx, a, key)
}

// Change gives an account a new key.
func Change(tx *home.Tx, a account.Account) error {
	key, err := docpkg.GenerateKey(a.Address, tx.Now)
	if err != nil {
		return err
	}
	return use(tx, a, key)
}

// Restore takes an account's key from a backup or an existing OpenPGP key: the first that names its address, or else
// the first. The others are kept to open old mail.
func Restore(tx *home.Tx, a account.Account, restored []*docpkg.PrivateKey) error {
	names := func(key *docpkg.PrivateKey) bool { return slices.Contains(key.Public().Addresses(), a.Address) }
	current := restored[max(slices.IndexFunc(restored, names), 0)]
	if err := current.CheckExpiry(tx.Now); err != nil {
		return err
	}
	if known, _ := tx.Key(
		a.Address,
		current.Public().Fingerprint(),
	); known.State == store.KeyEarlier &&
		known.Confirmed == Own {
		return errors.New(
			"that key was given up for a newer one, and contacts no longer take mail signed with it; use a newer backup",
		)
	}
	if err := use(tx, a, current); err != nil {
		return err
	}
	tx.SetLocal(Restored, "yes")
	for _, key := range restored {
		if key == current {
			continue
		}
		for _, address := range a.Addresses() {
			saveOwn(tx, address, key, store.KeyEarlier)
			// The device that changed the key may have been lost before it told anyone. A key that can no longer sign
			// vouches for nothing, and contacts are then asked to accept the new one.
			if earlier, _ := tx.Key(address, key.Public().Fingerprint()); names(key) && !GivenUp(tx, earlier) {
				_ = handOver(tx, address, key, current)
			}
		}
	}
	return nil
}

// use makes a key the one with which an account signs. The key before it vouches for it, and contacts are told.
func use(tx *home.Tx, a account.Account, key *docpkg.PrivateKey) error {
	for _, address := range a.Addresses() {
		old, err := tx.SigningKey(address)
		if err == nil && old.Public().Fingerprint() == key.Public().Fingerprint() {
			continue
		}
		if err == nil {
			if err := handOver(tx, address, old, key); err != nil {
				return err
			}
			announce(tx, address)
		}
		saveOwn(tx, address, key, store.KeyPinned)
	}
	return nil
}

func saveOwn(tx *home.Tx, address string, key *docpkg.PrivateKey, state store.KeyState) {
	public := key.Public()
	tx.SaveOwnKey(
		store.OwnKey{
			Address:     address,
			Fingerprint: public.Fingerprint(),
			Key:         key.Bytes(),
			Current:     state == store.KeyPinned,
		},
	)
	tx.PersonChanged()
	accept(
		tx,
		store.Key{Address: address, Fingerprint: public.Fingerprint(), Key: public.Bytes(), Confirmed: Own, Since: tx.Now},
		state,
	)
}

// announce tells of a change of key to everyone whose key is confirmed or who is dealt with in some thread.
func announce(tx *home.Tx, address string) {
	for _, contact := range tx.Keys() {
		if contact.State != store.KeyPinned || tx.Mine(contact.Address) {
			continue
		}
		links := tx.LinksTo(contact.Address)
		if slices.ContainsFunc(links, func(l store.Link) bool { return l.Sender == address }) ||
			len(links) == 0 && contact.Confirmed != "" {
			tx.Tell(store.Note{Sender: address, Peer: contact.Address, Kind: store.NoteHello})
		}
	}
	tx.TellOtherDevices()
}

// Backup returns all the person's keys under a passphrase.
func Backup(own []*docpkg.PrivateKey, passphrase string) ([]byte, error) {
	if len(own) == 0 {
		return nil, home.ErrNoAccount
	}
	if utf8.RuneCountInString(passphrase) < minPassphrase {
		return nil, fmt.Errorf(
			"whoever has the backup and its passphrase can sign in your name; choose one of at least %d characters",
			minPassphrase,
		)
	}
	return docpkg.BackupKeys(own, passphrase)
}
