package lwe

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/account"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Trust lets the automatic activities of an address, or of everyone at an @domain, run by themselves.
func (e *Engine) Trust(who string) error { return e.setTrust(who, true) }

// Distrust takes back [Engine.Trust].
func (e *Engine) Distrust(who string) error { return e.setTrust(who, false) }

func (e *Engine) setTrust(typed string, trusted bool) error {
	who, err := patterns.Address(typed)
	if domain, isDomain := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(typed), "*"), "@"); isDomain {
		who, err = patterns.Address("anyone@" + domain)
		who = strings.TrimPrefix(who, "anyone")
	}
	if err != nil {
		return fmt.Errorf("%q is neither an address nor a domain; write it as ann@example.org or @example.org", typed)
	}
	return e.home.Update(func(tx *home.Tx) error {
		if !trusted && !slices.Contains(tx.Trusted(), who) {
			return fmt.Errorf("%s is not on your list; see it with: lwe trust", who)
		}
		tx.SetTrust(who, trusted)
		return nil
	})
}

// Trusted returns the addresses and domains that the person trusts.
func (e *Engine) Trusted() ([]string, error) {
	return home.Read(e.home, func(tx *home.Tx) ([]string, error) { return tx.Trusted(), nil })
}

// Contacts returns the person's own addresses, and then everyone whose key is known or who is trusted by name.
func (e *Engine) Contacts() ([]Contact, error) {
	return read(e, func(tx *home.Tx) ([]Contact, error) {
		others := slices.DeleteFunc(tx.Trusted(), func(who string) bool { return strings.HasPrefix(who, "@") })
		for _, key := range tx.Keys() {
			others = append(others, key.Address)
		}
		slices.Sort(others)
		addresses := slices.Concat(tx.Addresses(), slices.DeleteFunc(slices.Compact(others), tx.Mine))
		return each(addresses, func(address string) Contact { return describeContact(tx, address) }), nil
	})
}

func describeContact(tx *home.Tx, address string) Contact {
	contact := Contact{Address: address, Me: tx.Mine(address), Trusted: tx.Trusts(address)}
	for _, key := range tx.KeysOf(address) {
		switch fingerprint := keys.Spaced(key.Fingerprint); key.State {
		case store.KeyPinned:
			contact.Fingerprint, contact.Since = fingerprint, key.Since
			contact.Confirmed = strings.Replace(key.Confirmed, keys.Own, keys.ByFingerprint, 1)
		case store.KeyEarlier:
			contact.Earlier = append(contact.Earlier, fingerprint)
		case store.KeyNew:
			contact.NewKeys = append(
				contact.NewKeys,
				NewKey{Fingerprint: fingerprint, Answered: key.Confirmed != "", Since: key.Since},
			)
		case store.KeyRejected:
		}
	}
	return contact
}

func (e *Engine) withContact(
	typed, fingerprint string,
	change func(tx *home.Tx, address, fingerprint string) error,
) error {
	address, err := patterns.Address(typed)
	if err != nil {
		return err
	}
	return e.home.Update(func(tx *home.Tx) error { return change(tx, address, fingerprint) })
}

// Confirm records that the person has compared a whole fingerprint with its holder. If it is a new key's, that key is
// accepted too.
func (e *Engine) Confirm(address, fingerprint string) error {
	return e.withContact(address, fingerprint, keys.Confirm)
}

// AcceptKey lets what one of a contact's new keys signed count. The fingerprint may be "" if there is only one.
func (e *Engine) AcceptKey(address, fingerprint string) error {
	return e.withContact(address, fingerprint, keys.Accept)
}

// RejectKey has everything that one of a contact's new keys signs ignored.
func (e *Engine) RejectKey(address, fingerprint string) error {
	return e.withContact(address, fingerprint, keys.Reject)
}

// Invite queues a mail that gives someone this person's key and asks for theirs.
func (e *Engine) Invite(address string) error {
	return e.withContact(address, "", func(tx *home.Tx, address, _ string) error {
		me, err := tx.OwnAddress("")
		if err == nil && tx.Mine(address) {
			err = fmt.Errorf("%s is your own address; give someone else's", address)
		}
		tx.Tell(store.Note{Sender: me, Peer: address, Kind: store.NoteInvite})
		return err
	})
}

// PublicKey returns the pinned key of a contact, or the person's own for "", in the form that gpg imports.
func (e *Engine) PublicKey(address string) (string, error) {
	return read(e, func(tx *home.Tx) (armoured string, err error) {
		if address == "" {
			address = tx.Addresses()[0]
		} else if address, err = patterns.Address(address); err != nil {
			return "", err
		}
		key, known := tx.PinnedKey(address)
		if !known {
			return "", fmt.Errorf("no key of %s is known yet; ask for it with: lwe contacts invite %[1]s", address)
		}
		public, err := docpkg.ParsePublicKey(key.Key)
		if err != nil {
			return "", err
		}
		return public.Armoured(), nil
	})
}

// BackupKeys returns all the person's private keys under a passphrase, in a form that gpg imports too.
func (e *Engine) BackupKeys(passphrase string) ([]byte, error) {
	own, err := read(e, func(tx *home.Tx) ([]*docpkg.PrivateKey, error) { return tx.PrivateKeys(), nil })
	if err != nil {
		return nil, err
	}
	// The backup may go to a second device, which must learn that this one runs what is automatic.
	// A full disk is no reason to withhold it.
	_ = e.home.Update(func(tx *home.Tx) error { tx.TellOtherDevices(); return nil })
	return keys.Backup(own, passphrase)
}

// UseKey gives an account, or the first for "", the key of a backup or an existing OpenPGP key.
// Its key so far vouches for that one, and contacts are told.
func (e *Engine) UseKey(address string, key []byte, passphrase string) error {
	restored, err := docpkg.ParsePrivateKeys(key, passphrase)
	if err != nil {
		return err
	}
	return e.withAccount(address, func(tx *home.Tx, a account.Account) error { return client.UseKeys(tx, a, restored) })
}

// ChangeKey makes a new key for an account, or the first for "". The old key vouches for it, and contacts are told.
func (e *Engine) ChangeKey(address string) error { return e.withAccount(address, keys.Change) }

func (e *Engine) withAccount(typed string, change func(*home.Tx, account.Account) error) error {
	return e.home.Update(func(tx *home.Tx) error {
		address, err := tx.OwnAddress(typed)
		if err != nil {
			return err
		}
		a, found := tx.AccountOf(address)
		if !found {
			return fmt.Errorf("you have logged out of %s; log in again first", address)
		}
		return change(tx, a)
	})
}
