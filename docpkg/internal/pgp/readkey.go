package pgp

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"example.org/lwe/docpkg/internal/fault"
)

const (
	maxKeyFile        = 1 << 20
	maxKeyPackets     = 10_000
	maxSelfSignatures = 256
)

var (
	errNoKey      = errors.New("this is not an OpenPGP key; choose an LWE key backup, or a file that gpg exported")
	errDamagedKey = errors.New("the key is damaged or incomplete; export or copy it again")
)

// block is a key, subkey, user id or photo, with the signatures that follow it.
type block struct {
	head rawPacket
	sigs []selfSignature
}

type selfSignature struct {
	*packet.Signature
	raw rawPacket
}

func isPrimary(tag uint8) bool { return tag == tagPublicKey || tag == tagSecretKey }
func isSubkey(tag uint8) bool  { return tag == tagPublicSubkey || tag == tagSecretSubkey }

// ReadKeys reads at least one key (RFC 4880 section 11.1), binary or armoured. Secrets stay locked.
// It keeps only what a key says of itself with a good signature.
func ReadKeys(data []byte) ([]*Key, error) {
	if len(data) > maxKeyFile {
		return nil, fmt.Errorf("%w (a key file may have %d MiB)", fault.ErrLimit, maxKeyFile>>20)
	}
	packets, err := splitPackets(binaryKeys(data))
	if err != nil {
		return nil, err
	}
	if len(packets) == 0 || !isPrimary(packets[0].tag) {
		return nil, errNoKey
	}
	var keys []*Key
	budget := maxSelfSignatures
	for len(packets) > 0 {
		end := 1
		for end < len(packets) && !isPrimary(packets[end].tag) {
			end++
		}
		key, err := readKey(packets[:end], &budget)
		if err != nil {
			return nil, err
		}
		keys, packets = append(keys, key), packets[end:]
	}
	return keys, nil
}

func splitPackets(data []byte) ([]rawPacket, error) {
	var packets []rawPacket
	for src := buffered(data); len(packets) <= maxKeyPackets; {
		f, err := nextFrame(src)
		if errors.Is(err, io.EOF) {
			return packets, nil
		} else if err != nil {
			return nil, errDamagedKey
		}
		body, err := io.ReadAll(f)
		if err != nil {
			return nil, errDamagedKey
		}
		packets = append(packets, rawPacket{f.tag, body})
	}
	return nil, fmt.Errorf("%w (a key file may have %d packets)", fault.ErrLimit, maxKeyPackets)
}

func readKey(packets []rawPacket, budget *int) (*Key, error) {
	primary, err := newMember(packets[0])
	if err != nil {
		return nil, err
	}
	blocks, err := groupBlocks(packets, primary.public, budget)
	if err != nil {
		return nil, err
	}
	k := &Key{members: []*member{primary}}
	primary.revoke(blocks[0].newest(primary.public.VerifyRevocationSignature, packet.SigTypeKeyRevocation))
	var latest *selfSignature
	for _, b := range blocks[1:] {
		if b.head.tag == tagUserID {
			if sig := k.addName(b); sig != nil && (latest == nil || sig.CreationTime.After(latest.CreationTime)) {
				latest = sig
			}
		} else if isSubkey(b.head.tag) {
			k.addSubkey(b)
		}
	}
	if latest == nil {
		return nil, errDamagedKey
	}
	primary.adopt(latest)
	return k, nil
}

// groupBlocks drops other people's signatures, and spends one of budget on each of the key's own.
func groupBlocks(packets []rawPacket, primary *packet.PublicKey, budget *int) ([]block, error) {
	var blocks []block
	for _, p := range packets {
		if isPrimary(p.tag) || isSubkey(p.tag) || p.tag == tagUserID || p.tag == tagAttribute {
			blocks = append(blocks, block{head: p})
			continue
		}
		if p.tag != tagSignature {
			continue
		}
		if sig, err := parseAs[*packet.Signature](p); err == nil && sig.CheckKeyIdOrFingerprint(primary) {
			if *budget--; *budget < 0 {
				return nil, fmt.Errorf("%w (a key file may have %d self-signatures)", fault.ErrLimit, maxSelfSignatures)
			}
			last := &blocks[len(blocks)-1]
			last.sigs = append(last.sigs, selfSignature{sig, p})
		}
	}
	return blocks, nil
}

// newest returns the latest good signature of one of the given types, or nil.
func (b block) newest(verify func(*packet.Signature) error, types ...packet.SignatureType) *selfSignature {
	var best *selfSignature
	for _, sig := range b.sigs {
		for _, t := range types {
			later := best == nil || !sig.CreationTime.Before(best.CreationTime)
			if sig.SigType == t && later && verify(sig.Signature) == nil {
				best = &sig
			}
		}
	}
	return best
}

func (k *Key) addName(b block) *selfSignature {
	primary, name := k.members[0], string(b.head.body)
	verify := func(sig *packet.Signature) error {
		return primary.public.VerifyUserIdSignature(name, primary.public, sig)
	}
	sig := b.newest(verify, packet.SigTypeGenericCert, packet.SigTypePersonaCert, packet.SigTypeCasualCert,
		packet.SigTypePositiveCert, packet.SigTypeCertificationRevocation)
	if sig == nil || sig.SigType == packet.SigTypeCertificationRevocation {
		return nil
	}
	k.Names = append(k.Names, name)
	primary.proof = append(append(primary.proof, b.head.bytes()...), sig.raw.bytes()...)
	return sig
}

// addSubkey passes over a subkey that is weak or not bound to the key, as gpg does.
func (k *Key) addSubkey(b block) {
	if len(b.sigs) == 0 {
		return
	}
	m, err := newMember(b.head)
	if err != nil {
		return
	}
	// For a signing subkey this also checks the signature by which it accepts the primary key.
	verify := func(sig *packet.Signature) error { return k.members[0].public.VerifyKeySignature(m.public, sig) }
	binding := b.newest(verify, packet.SigTypeSubkeyBinding)
	if binding == nil {
		return
	}
	m.adopt(binding)
	m.revoke(b.newest(verify, packet.SigTypeSubkeyRevocation))
	m.proof = append(m.proof, binding.raw.bytes()...)
	k.members = append(k.members, m)
}

// newMember reads the public half of a key packet, with which a secret key packet starts too.
func newMember(p rawPacket) (*member, error) {
	tag := uint8(tagPublicKey)
	if isSubkey(p.tag) {
		tag = tagPublicSubkey
	}
	if len(p.body) > 0 && p.body[0] != 4 {
		return nil, errWeak
	}
	public, err := parseAs[*packet.PublicKey](rawPacket{tag, p.body})
	if err != nil {
		return nil, errDamagedKey
	}
	return &member{public: public, source: p}, checkAlgorithm(public)
}

// adopt takes the member's uses and lifetime from its self-signature. Old keys have no flags.
func (m *member) adopt(sig *selfSignature) {
	algorithm := m.public.PubKeyAlgo
	m.signs = algorithm.CanSign() && (sig.FlagSign || !sig.FlagsValid && !m.public.IsSubkey)
	m.encrypts = algorithm.CanEncrypt() && (sig.FlagEncryptCommunications || sig.FlagEncryptStorage || !sig.FlagsValid)
	if sig.KeyLifetimeSecs != nil && *sig.KeyLifetimeSecs > 0 {
		m.expires = m.public.CreationTime.Add(time.Duration(*sig.KeyLifetimeSecs) * time.Second)
	}
}

func (m *member) revoke(sig *selfSignature) {
	if sig != nil {
		m.revoked = true
		m.proof = append(m.proof, sig.raw.bytes()...)
	}
}
