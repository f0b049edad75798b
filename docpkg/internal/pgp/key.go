package pgp

import (
	"bytes"
	"crypto"
	"errors"
	"fmt"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// Key is a primary key with its subkeys, with or without their secrets. It does not change once it is in use.
type Key struct {
	members []*member // the primary key comes first
	// Names are the user ids that the key certifies and has not revoked.
	Names []string
}

// member is the primary key or a subkey.
type member struct {
	public *packet.PublicKey
	secret *packet.PrivateKey // nil in a public key and in a stub
	source rawPacket
	// proof holds the packets that follow this one in a minimal key: user ids, self-signatures and revocations.
	proof                    []byte
	signs, encrypts, revoked bool
	expires                  time.Time
}

// config pins what gpg 2.2 reads: legacy EdDSA, Curve25519 and no AEAD.
func config(now time.Time) *packet.Config {
	return &packet.Config{
		Algorithm:     packet.PubKeyAlgoEdDSA,
		Curve:         packet.Curve25519,
		DefaultHash:   crypto.SHA256,
		DefaultCipher: packet.CipherAES256,
		Time:          func() time.Time { return now },

		NonDeterministicSignaturesViaNotation: new(false),
	}
}

// Generate makes a key that never expires.
func Generate(address string, now time.Time) (*Key, error) {
	if now.Unix() <= 0 || now.Unix() >= 1<<32 {
		return nil, fmt.Errorf("the date %s cannot be right; set this computer's clock", now.Format(time.DateOnly))
	}
	entity, err := openpgp.NewEntity("", "", address, config(now))
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	if err := entity.SerializePrivateWithoutSigning(&b, nil); err != nil {
		return nil, err
	}
	keys, err := ReadKeys(b.Bytes())
	if err != nil {
		return nil, err
	}
	return keys[0], nil
}

// Fingerprint is that of the primary key, in upper-case hex.
func (k *Key) Fingerprint() string { return fmt.Sprintf("%X", k.members[0].public.Fingerprint) }

// Created is when the primary key says that it was made.
func (k *Key) Created() time.Time { return k.members[0].public.CreationTime.UTC() }

// PublicBytes returns the minimal public key.
func (k *Key) PublicBytes() []byte {
	var b bytes.Buffer
	for _, m := range k.members {
		_ = m.public.Serialize(&b) // it was parsed, and a buffer takes every write
		b.Write(m.proof)
	}
	return b.Bytes()
}

// Public returns the key without its secrets.
func (k *Key) Public() *Key {
	public := &Key{Names: k.Names}
	for _, m := range k.members {
		bare := *m
		bare.secret, bare.source = nil, rawPacket{}
		public.members = append(public.members, &bare)
	}
	return public
}

func (m *member) expired(now time.Time) bool { return !m.expires.IsZero() && now.After(m.expires) }

func (m *member) canSign() bool    { return m.signs && m.secret != nil }
func (m *member) canEncrypt() bool { return m.encrypts }

// choose returns the newest able member that is not revoked, or nil. An expired one serves where there is no other,
// so that a wrong clock stops nobody.
func (k *Key) choose(able func(*member) bool, now time.Time) *member {
	var best *member
	for _, m := range k.members {
		switch {
		case !able(m) || m.revoked || k.members[0].revoked:
		case best == nil:
			best = m
		case best.expired(now) != m.expired(now):
			if best.expired(now) {
				best = m
			}
		case !m.public.CreationTime.Before(best.public.CreationTime):
			best = m
		}
	}
	return best
}

// CheckExpiry fails if the key can no longer sign or be encrypted to at the given time.
func (k *Key) CheckExpiry(now time.Time) error {
	for _, m := range []*member{k.members[0], k.choose((*member).canSign, now), k.choose((*member).canEncrypt, now)} {
		if m != nil && m.expired(now) {
			return fmt.Errorf("the key %s expired on %s; extend it with gpg --edit-key and export it again, "+
				"or let LWE make a new key", k.Fingerprint(), m.expires.UTC().Format("2 January 2006"))
		}
	}
	return nil
}

var errWeak = errors.New("this kind of key is too old, too weak or too new for LWE, which takes version 4 keys " +
	"with RSA of 2048 to 8192 bits or with elliptic curves; use another key, or let LWE make one")

// checkAlgorithm admits what is sound, quick to verify and readable by gpg 2.2.
func checkAlgorithm(key *packet.PublicKey) error {
	if key.Version != 4 {
		return errWeak
	}
	switch key.PubKeyAlgo {
	case packet.PubKeyAlgoRSA, packet.PubKeyAlgoRSASignOnly, packet.PubKeyAlgoRSAEncryptOnly:
		if bits, err := key.BitLength(); err == nil && bits >= 2048 && bits <= 8192 {
			return nil
		}
	case packet.PubKeyAlgoEdDSA, packet.PubKeyAlgoECDSA, packet.PubKeyAlgoECDH:
		if curve, err := key.Curve(); err == nil && curve != packet.Curve448 {
			return nil
		}
	}
	return errWeak
}
