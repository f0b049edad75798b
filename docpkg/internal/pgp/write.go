package pgp

import (
	"bufio"
	"crypto/rand"
	"fmt"
	"io"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"example.org/lwe/docpkg/internal/fault"
)

// WriteMessage writes one signed message (RFC 4880 section 11.3), encrypted if there are recipients.
// Its literal data is called name, and is whatever fill writes.
func WriteMessage(w io.Writer, name string, by *Key, to []*Key, now time.Time, fill func(io.Writer) error) error {
	s, err := newSigner(by, now)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	plain, err := encrypt(out, to, now)
	if err != nil {
		return err
	}
	if err := writeSigned(plain, name, s, fill); err != nil {
		return err
	}
	if err := plain.Close(); err != nil {
		return err
	}
	return out.Flush()
}

func writeSigned(w io.Writer, name string, s *signer, fill func(io.Writer) error) error {
	onePass := packet.OnePassSignature{
		Version: 3, SigType: s.sig.SigType, Hash: s.sig.Hash, PubKeyAlgo: s.sig.PubKeyAlgo,
		KeyId: s.by.public.KeyId, IsLast: true,
	}
	if err := onePass.Serialize(w); err != nil {
		return err
	}
	literal, err := packet.SerializeLiteral(unclosed{w}, true, name, 0)
	if err != nil {
		return err
	}
	if err := fill(io.MultiWriter(literal, s)); err != nil {
		return err
	}
	if err := literal.Close(); err != nil {
		return err
	}
	return s.finish(w)
}

func encrypt(w io.Writer, to []*Key, now time.Time) (io.WriteCloser, error) {
	if len(to) == 0 {
		return unclosed{w}, nil
	}
	if len(to) > maxRecipients {
		return nil, fmt.Errorf("%w (a package may be encrypted to %d keys)", fault.ErrLimit, maxRecipients)
	}
	const cipher = packet.CipherAES256
	session := make([]byte, cipher.KeySize())
	rand.Read(session)
	for _, k := range to {
		m := k.choose((*member).canEncrypt, now)
		if m == nil {
			return nil, fmt.Errorf("the key %s is revoked or is only for signing; ask its owner for another",
				k.Fingerprint())
		}
		if err := packet.SerializeEncryptedKeyAEAD(w, m.public, cipher, false, session, nil); err != nil {
			return nil, err
		}
	}
	return packet.SerializeSymmetricallyEncrypted(w, cipher, false, packet.CipherSuite{}, session, nil)
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
