package docpkg

import (
	"bytes"
	"errors"
	"io"
	"time"

	"example.org/lwe/docpkg/internal/pgp"
)

const maxEnvelope = 1 << 20

// Enclose returns a small OpenPGP message that holds body, signed by signer and encrypted to each of the readers.
func Enclose(body []byte, signer *PrivateKey, now time.Time, reader *PublicKey, others ...*PublicKey) ([]byte, error) {
	readers := []*pgp.Key{reader.key}
	for _, other := range others {
		readers = append(readers, other.key)
	}
	var message bytes.Buffer
	err := pgp.WriteMessage(&message, "", signer.key, readers, now, func(w io.Writer) error {
		_, err := w.Write(body)
		return err
	})
	return message.Bytes(), err
}

// Disclose decrypts what [Enclose] made with one of own. It returns the body if that is signed with the key that
// signerOf finds for it, and ErrNoKey if it is for someone else.
func Disclose(message []byte, own []*PrivateKey, signerOf func(body []byte) (*PublicKey, error)) ([]byte, error) {
	m, err := pgp.OpenMessage(bytes.NewReader(message), secretKeys(own))
	if err != nil {
		return nil, refusal(err)
	}
	body, err := io.ReadAll(io.LimitReader(m, maxEnvelope+1))
	switch {
	case err != nil:
	case len(body) > maxEnvelope:
		err = overLimit("an envelope", maxEnvelope>>20, "MiB")
	case !m.Encrypted:
		err = errors.New("it is not encrypted")
	default:
		err = m.Finish()
	}
	if err != nil {
		return nil, refusal(err)
	}
	signer, err := signerOf(body)
	if err != nil {
		return nil, err
	}
	if _, err := m.Verify(signer.key); err != nil {
		return nil, refusal(err)
	}
	return body, nil
}
