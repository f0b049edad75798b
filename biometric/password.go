package biometric

import (
	"bytes"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
)

const secretSize = 32

// NewSecret returns a random secret for [Data.Password].
func NewSecret() []byte {
	secret := make([]byte, secretSize)
	rand.Read(secret)
	return secret
}

// Password returns the 32 letters and digits that come from the enrolled faces and a secret. All its strength is the
// secret's, since a face is no secret: keep that from everyone but the reader.
func (d *Data) Password(secret []byte) (string, error) {
	if len(secret) != secretSize {
		return "", fmt.Errorf("the secret has %d bytes instead of %d", len(secret), secretSize)
	}
	key, err := hkdf.Key(sha256.New, secret, bytes.Join(d.vectors(), nil), "LWE password 1", 20)
	return base32.StdEncoding.EncodeToString(key), err
}
