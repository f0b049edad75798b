package docpkg

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"example.org/lwe/docpkg/internal/pgp"
)

// PublicKey is someone's OpenPGP key. It never changes, and is safe for concurrent use.
type PublicKey struct {
	key     *pgp.Key
	minimal []byte
}

// PrivateKey is an unlocked OpenPGP key that can sign and decrypt. It never changes, and is safe for concurrent use.
type PrivateKey struct {
	key         *pgp.Key
	public      *PublicKey
	unprotected []byte
}

// GenerateKey makes an Ed25519 key with a Curve25519 subkey. It never expires.
func GenerateKey(address string, now time.Time) (*PrivateKey, error) {
	if !isAddress(address) {
		return nil, fmt.Errorf("%q is not a mail address; write it like ann@example.org", address)
	}
	key, err := pgp.Generate(address, now)
	if err != nil {
		return nil, fmt.Errorf("cannot make a key for %s: %w", address, err)
	}
	return unlock(key, "")
}

// ParsePrivateKeys reads and unlocks the secret keys in a backup, an export from gpg or PrivateKey.Bytes.
// It refuses a key that is revoked or cannot both sign and decrypt. An expired key is returned, because old mail must
// stay readable: call CheckExpiry before taking a key into use.
func ParsePrivateKeys(data []byte, passphrase string) ([]*PrivateKey, error) {
	found, err := pgp.ReadKeys(data)
	if err != nil {
		return nil, err
	}
	var keys []*PrivateKey
	for _, key := range found {
		if !key.IsSecret() {
			continue
		}
		private, err := unlock(key, passphrase)
		if err != nil {
			return nil, err
		}
		keys = append(keys, private)
	}
	if len(keys) == 0 {
		return nil, errors.New("this is a public key, and LWE needs the secret one; " +
			"choose an LWE key backup, or export the key with gpg --export-secret-keys")
	}
	return keys, nil
}

func unlock(key *pgp.Key, passphrase string) (*PrivateKey, error) {
	if err := key.Unlock(passphrase); err != nil {
		return nil, err
	}
	unprotected, err := key.SecretBytes()
	if err != nil {
		return nil, err
	}
	return &PrivateKey{key, &PublicKey{key.Public(), key.PublicBytes()}, unprotected}, nil
}

// Public returns the half of the key that others may have.
func (k *PrivateKey) Public() *PublicKey { return k.public }

// Bytes returns the key with its secrets unprotected.
func (k *PrivateKey) Bytes() []byte { return bytes.Clone(k.unprotected) }

// CheckExpiry says so, with the remedy, if the key has expired by now. Nothing else in this package minds.
func (k *PrivateKey) CheckExpiry(now time.Time) error { return k.key.CheckExpiry(now) }

// BackupKeys returns the keys, in order, as one armoured block under a passphrase.
func BackupKeys(keys []*PrivateKey, passphrase string) ([]byte, error) {
	if passphrase == "" {
		return nil, errors.New("a backup needs a passphrase; choose one and try again")
	}
	if len(keys) == 0 {
		return nil, errors.New("there is no key to back up")
	}
	data, err := pgp.Protect(secretKeys(keys), passphrase)
	if err != nil {
		return nil, fmt.Errorf("cannot back up the keys: %w", err)
	}
	return pgp.Armour(pgp.PrivateArmour, data), nil
}

func secretKeys(keys []*PrivateKey) []*pgp.Key {
	inner := make([]*pgp.Key, len(keys))
	for i, k := range keys {
		inner[i] = k.key
	}
	return inner
}

// ParsePublicKey reads one public key, binary or armoured. An expired or revoked key is accepted, since what it
// signed must stay verifiable. Reading a recent key again is cheap.
func ParsePublicKey(data []byte) (*PublicKey, error) {
	if key := recentKeys.get(data); key != nil {
		return key, nil
	}
	found, err := pgp.ReadKeys(data)
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(found, (*pgp.Key).IsSecret):
		return nil, errors.New("this is a secret key, which must not be passed on; use the public one (gpg --export)")
	case len(found) > 1:
		return nil, fmt.Errorf("there are %d keys here; export only the one that is meant", len(found))
	}
	key := &PublicKey{found[0].Public(), found[0].PublicBytes()}
	recentKeys.put(data, key)
	return key, nil
}

// Bytes returns the key in binary, without photos or other people's signatures.
func (k *PublicKey) Bytes() []byte { return bytes.Clone(k.minimal) }

// Armoured returns Bytes as text.
func (k *PublicKey) Armoured() string { return string(pgp.Armour(pgp.PublicArmour, k.minimal)) }

// Fingerprint returns that of the primary key, in upper-case hex.
func (k *PublicKey) Fingerprint() string { return k.key.Fingerprint() }

// Created returns when the key says that it was made.
func (k *PublicKey) Created() time.Time { return k.key.Created() }

// Addresses returns the mail addresses that the key claims, in lower case.
func (k *PublicKey) Addresses() []string {
	var addresses []string
	for _, name := range k.key.Names {
		address, _, _ := strings.Cut(name[strings.LastIndex(name, "<")+1:], ">")
		address = strings.ToLower(strings.TrimSpace(address))
		if isAddress(address) && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// recentKeys spares the self-signatures of a key, which comes with every package, from being verified every time.
var recentKeys keyCache

type keyCache struct {
	mu   sync.Mutex
	keys map[string]*PublicKey
}

func (c *keyCache) get(data []byte) *PublicKey {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.keys[string(data)]
}

func (c *keyCache) put(data []byte, key *PublicKey) {
	const maxEntries, maxSize = 1024, 8 << 10
	if len(data) > maxSize {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keys == nil || len(c.keys) >= maxEntries {
		c.keys = map[string]*PublicKey{}
	}
	c.keys[string(data)] = key
}
