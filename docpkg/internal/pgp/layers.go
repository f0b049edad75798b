package pgp

import (
	"bufio"
	"compress/bzip2"
	"compress/flate"
	"compress/zlib"
	"errors"
	"fmt"
	"io"

	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"example.org/lwe/docpkg/internal/fault"
)

const (
	maxRecipients = 64
	// Compressed data may grow to freeGrowth, which covers any package that fits in a mail, plus maxRatio times
	// the compressed bytes read so far.
	freeGrowth = 32 << 20
	maxRatio   = 20
)

var errUndecryptable = errors.New("it cannot be decrypted")

// decrypt reads the session keys, of which f is the first, and enters the encrypted data (RFC 4880 section 5.13).
func (m *Message) decrypt(f *frame, own []*Key) (*frame, error) {
	var offers []*packet.EncryptedKey
	for n := 0; f.tag == tagSessionKey || f.tag == tagPasswordKey; n++ {
		if n == maxRecipients {
			return nil, fmt.Errorf("%w (a package may be encrypted to %d keys)", fault.ErrLimit, maxRecipients)
		}
		raw, err := f.small()
		if err != nil {
			return nil, err
		}
		if offer, err := parseAs[*packet.EncryptedKey](raw); err == nil && offer.Version == 3 {
			offers = append(offers, offer)
		}
		if f, err = m.next(); err != nil {
			return nil, err
		}
	}
	if version, err := f.firstByte(); err != nil || f.tag != tagEncrypted || version != 1 {
		return nil, errUndecryptable
	}
	session, err := sessionKey(offers, own)
	if err != nil {
		return nil, err
	}
	data := packet.SymmetricallyEncrypted{Version: 1, IntegrityProtected: true, Contents: f}
	plain, err := data.Decrypt(session.CipherFunc, session.Key)
	if err != nil {
		return nil, errUndecryptable
	}
	m.Encrypted = true
	return m.descend(plain, func() error {
		if plain.Close() != nil {
			return errors.New("its encrypted content fails the check for changes")
		}
		return nil
	})
}

// sessionKey tries expired and revoked subkeys too, since old mail must stay readable.
func sessionKey(offers []*packet.EncryptedKey, own []*Key) (*packet.EncryptedKey, error) {
	failure := fault.ErrNoKey
	for _, offer := range offers {
		for _, k := range own {
			for _, m := range k.members {
				named, hidden := offer.KeyId == m.public.KeyId, offer.KeyId == 0
				if m.secret == nil || !m.encrypts || !named && !hidden {
					continue
				}
				if offer.Decrypt(m.secret, nil) == nil && offer.CipherFunc >= packet.CipherAES128 {
					return offer, nil
				}
				if named {
					failure = errUndecryptable
				}
			}
		}
	}
	return nil, failure
}

func (f *frame) firstByte() (byte, error) {
	var b [1]byte
	_, err := io.ReadFull(f, b[:])
	return b[0], unexpected(err)
}

// decompress enters compressed data, RFC 4880 section 5.6. LWE writes none, but gpg does by default.
func (m *Message) decompress(f *frame) (*frame, error) {
	algorithm, err := f.firstByte()
	if err != nil {
		return nil, err
	}
	in := &counter{r: f}
	packed := bufio.NewReader(in) // a ByteReader keeps the decompressors from reading past their end
	var out io.Reader
	switch algorithm {
	case 0:
		out = packed
	case 1:
		out = flate.NewReader(packed)
	case 2:
		out, err = zlib.NewReader(packed)
	case 3:
		out = bzip2.NewReader(packed)
	default:
		err = errFraming
	}
	if err != nil {
		return nil, unexpected(err)
	}
	return m.descend(&growthGuard{in: in, out: counter{r: out}}, func() error { return atEnd(packed) })
}

type counter struct {
	r io.Reader
	n int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n += int64(n)
	return n, err
}

type growthGuard struct {
	in  *counter
	out counter
}

func (g *growthGuard) Read(p []byte) (int, error) {
	if g.out.n > freeGrowth+maxRatio*g.in.n {
		return 0, fmt.Errorf("%w (it unpacks to more than %d times its size)", fault.ErrLimit, maxRatio)
	}
	return g.out.Read(p[:min(len(p), 64<<10)])
}
