package pgp

import (
	"bytes"
	"crypto"
	_ "crypto/sha256" // makes crypto.SHA256 available
	_ "crypto/sha512" // makes crypto.SHA384 and crypto.SHA512 available
	"errors"
	"hash"
	"io"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// signer hashes what is written to it, and then signs it.
type signer struct {
	hash.Hash
	by  *member
	sig *packet.Signature
}

func newSigner(k *Key, now time.Time) (*signer, error) {
	by := k.choose((*member).canSign, now)
	if by == nil {
		return nil, errors.New("the key cannot sign")
	}
	// gpg refuses a signature that is older than its key.
	if now.Before(by.public.CreationTime) {
		now = by.public.CreationTime
	}
	digest := crypto.SHA256
	if by.public.PubKeyAlgo == packet.PubKeyAlgoECDSA {
		digest = crypto.SHA512 // gpg wants a digest as long as the curve
	}
	return &signer{digest.New(), by, &packet.Signature{
		Version: 4, SigType: packet.SigTypeBinary, PubKeyAlgo: by.public.PubKeyAlgo, Hash: digest,
		CreationTime: now, IssuerKeyId: &by.public.KeyId,
	}}, nil
}

func (s *signer) finish(w io.Writer) error {
	if err := s.sig.Sign(s.Hash, s.by.secret, config(s.sig.CreationTime)); err != nil {
		return err
	}
	return s.sig.Serialize(w)
}

// Sign returns a detached signature of body.
func Sign(k *Key, body []byte, now time.Time) ([]byte, error) {
	s, err := newSigner(k, now)
	if err != nil {
		return nil, err
	}
	s.Write(body)
	var b bytes.Buffer
	err = s.finish(&b)
	return b.Bytes(), err
}

// Verify checks a detached signature. Like every check of a signature here, it ignores all dates.
func Verify(k *Key, body, signature []byte) error {
	src := buffered(signature)
	f, err := nextFrame(src)
	if err != nil {
		return errors.New("the signature is missing or unreadable")
	}
	sig, err := readSignature(f)
	if err != nil {
		return err
	}
	if err := atEnd(src); err != nil {
		return err
	}
	digest := sig.Hash.New()
	digest.Write(body)
	return k.verify(digest, sig)
}

func readSignature(f *frame) (*packet.Signature, error) {
	raw, err := f.small()
	if err != nil {
		return nil, err
	}
	sig, err := parseAs[*packet.Signature](raw)
	if err != nil || sig.Version != 4 || sig.SigType != packet.SigTypeBinary {
		return nil, errors.New("the signature is unreadable, or of a kind that LWE does not accept")
	}
	for _, notation := range sig.Notations {
		if notation.IsCritical {
			return nil, errors.New("the signature has a condition that LWE does not know")
		}
	}
	return sig, checkDigest(sig.Hash)
}

func checkDigest(h crypto.Hash) error {
	if h != crypto.SHA256 && h != crypto.SHA384 && h != crypto.SHA512 {
		return errors.New("the signature uses " + h.String() + ", which LWE does not accept")
	}
	return nil
}

func (k *Key) verify(digest hash.Hash, sig *packet.Signature) error {
	for _, m := range k.members {
		if !m.signs || !sig.CheckKeyIdOrFingerprint(m.public) {
			continue
		}
		// go-crypto does not compare the copy of the digest's first two bytes (RFC 9580, 5.2.3) in a v4 signature.
		if m.public.VerifySignature(digest, sig) != nil || !bytes.HasPrefix(digest.Sum(nil), sig.HashTag[:]) {
			return errors.New("the signature does not match the content")
		}
		return nil
	}
	return errors.New("it was signed with another key")
}
