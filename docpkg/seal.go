package docpkg

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"example.org/lwe/docpkg/internal/pgp"
)

const (
	saltSize  = 32
	partLabel = "LWE part 1"
)

// Seal signs body. The signature is dated now, or at the key's creation if that is later.
func Seal(key *PrivateKey, body []byte, now time.Time) (Sealed, error) {
	signature, err := pgp.Sign(key.key, body, now)
	if err != nil {
		return Sealed{}, fmt.Errorf("cannot sign: %w", err)
	}
	return Sealed{Body: body, Signature: signature}, nil
}

// ID returns the SHA-256 of Body in lower-case hex.
func (s Sealed) ID() string {
	sum := sha256.Sum256(s.Body)
	return hex.EncodeToString(sum[:])
}

// Verify checks that key signed Body, and fails with ErrAltered if not. No date, expiry or revocation plays a part.
func (s Sealed) Verify(key *PublicKey) error {
	if key == nil {
		return errors.New("the signer's key is not known, so the signature cannot be checked")
	}
	if err := pgp.Verify(key.key, s.Body, s.Signature); err != nil {
		return refusal(err)
	}
	return nil
}

// NewSalt returns a random salt for HashPart.
func NewSalt() []byte {
	salt := make([]byte, saltSize)
	rand.Read(salt)
	return salt
}

// HashPart returns the hash by which a step names a part that the address by wrote. Without the salt it says nothing
// of the content.
func HashPart(salt []byte, by, part string, content io.Reader) (string, error) {
	if len(salt) != saltSize {
		return "", fmt.Errorf("the salt of %q has %d bytes instead of %d", part, len(salt), saltSize)
	}
	var head []byte
	for _, field := range []string{partLabel, string(salt), by, part} {
		head = append(binary.BigEndian.AppendUint64(head, uint64(len(field))), field...)
	}
	h := sha256.New()
	h.Write(head)
	if _, err := io.Copy(h, content); err != nil {
		return "", fmt.Errorf("cannot read %q: %w", part, err)
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}
