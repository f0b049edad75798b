package pgp

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/ProtonMail/go-crypto/openpgp/s2k"
	"golang.org/x/text/unicode/norm"

	"example.org/lwe/docpkg/internal/fault"
)

// Values in a secret key packet: RFC 9580 section 3.7.2.1, and GnuPG's doc/DETAILS for stubs.
const (
	usageAEAD = 253
	usageSHA1 = 254
	s2kStub   = 101
	// s2kCount is the most work that a passphrase can be given in a key that gpg 2.2 reads.
	s2kCount = 65_011_712
)

// IsSecret reports whether the key was exported as a secret key.
func (k *Key) IsSecret() bool { return k.members[0].source.tag == tagSecretKey }

// Unlock reads the secrets of a key that ReadKeys has just returned, and checks that it can sign and decrypt.
func (k *Key) Unlock(passphrase string) error {
	if k.members[0].revoked {
		return fmt.Errorf("the key %s has been revoked; use another, or let LWE make one", k.Fingerprint())
	}
	for _, m := range k.members {
		if err := m.readSecret(); err != nil {
			return err
		}
	}
	if err := k.checkAble("sign", func(m *member) bool { return m.signs }); err != nil {
		return err
	}
	if err := k.checkAble("decrypt", (*member).canEncrypt); err != nil {
		return err
	}
	// Nobody must be invited to encrypt to a subkey whose secret is elsewhere.
	k.members = slices.DeleteFunc(k.members, func(m *member) bool {
		return m.public.IsSubkey && m.encrypts && m.secret == nil
	})
	// One accented letter can be typed in two forms, depending on the system.
	forms := []string{passphrase, norm.NFC.String(passphrase), norm.NFD.String(passphrase)}
	for _, form := range slices.Compact(forms) {
		if packet.DecryptPrivateKeys(k.secrets(), []byte(form)) == nil {
			return nil
		}
	}
	return fault.ErrPassphrase
}

func (k *Key) checkAble(verb string, able func(*member) bool) error {
	if k.choose(able, time.Time{}) == nil {
		return fmt.Errorf("the key %s cannot %s; add a subkey for that with gpg --edit-key, or let LWE make a key",
			k.Fingerprint(), verb)
	}
	if k.choose(func(m *member) bool { return able(m) && m.secret != nil }, time.Time{}) == nil {
		return fmt.Errorf("the secret that the key %s needs to %s is on a smartcard, or was left out of this file; "+
			"LWE cannot use a smartcard, so choose a complete key or let LWE make one", k.Fingerprint(), verb)
	}
	return nil
}

func (m *member) readSecret() error {
	if m.source.tag != tagSecretKey && m.source.tag != tagSecretSubkey {
		return nil
	}
	var public bytes.Buffer
	if err := m.public.SerializeForHash(&public); err != nil {
		return errDamagedKey
	}
	const hashPrefix = 3
	protection := m.source.body[min(public.Len()-hashPrefix, len(m.source.body)):]
	switch {
	case len(protection) < 3:
		return errDamagedKey
	case protection[0] >= usageSHA1 && protection[2] == s2kStub:
		return nil
	case protection[0] == usageAEAD: // comes with Argon2, whose use of memory the file dictates
		return errors.New("the key is protected in a way that LWE cannot read; export it again with gpg")
	}
	secret, err := parseAs[*packet.PrivateKey](m.source)
	if err != nil {
		return errDamagedKey
	}
	if !secret.Dummy() {
		m.secret = secret
	}
	return nil
}

func (k *Key) secrets() []*packet.PrivateKey {
	var secrets []*packet.PrivateKey
	for _, m := range k.members {
		if m.secret != nil {
			secrets = append(secrets, m.secret)
		}
	}
	return secrets
}

// SecretBytes returns the key with its secrets, unprotected.
func (k *Key) SecretBytes() ([]byte, error) {
	var b bytes.Buffer
	for _, m := range k.members {
		if m.secret == nil {
			b.Write(m.source.bytes())
		} else if err := m.secret.Serialize(&b); err != nil {
			return nil, err
		}
		b.Write(m.proof)
	}
	return b.Bytes(), nil
}

// Protect returns the keys with their secrets under a passphrase. It locks copies, so the keys stay usable.
func Protect(keys []*Key, passphrase string) ([]byte, error) {
	var copies []*Key
	var secrets []*packet.PrivateKey
	for _, k := range keys {
		c := k.copy()
		copies, secrets = append(copies, c), append(secrets, c.secrets()...)
	}
	settings := config(time.Time{})
	settings.S2KConfig = &s2k.Config{S2KMode: s2k.IteratedSaltedS2K, Hash: settings.DefaultHash, S2KCount: s2kCount}
	if err := packet.EncryptPrivateKeys(secrets, []byte(passphrase), settings); err != nil {
		return nil, err
	}
	var all []byte
	for _, c := range copies {
		data, err := c.SecretBytes()
		if err != nil {
			return nil, err
		}
		all = append(all, data...)
	}
	return all, nil
}

func (k *Key) copy() *Key {
	c := &Key{Names: k.Names}
	for _, m := range k.members {
		twin := *m
		if m.secret != nil {
			twin.secret = new(*m.secret)
		}
		c.members = append(c.members, &twin)
	}
	return c
}
