package pgp

import (
	"bufio"
	"errors"
	"fmt"
	"hash"
	"io"

	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"example.org/lwe/docpkg/internal/fault"
)

// Message is a message that is being read. Nothing that Read returns can be trusted before Finish and Verify succeed.
type Message struct {
	Encrypted bool
	// Name is the file name of the literal data, which no signature covers.
	Name string

	src     *bufio.Reader  // the innermost layer
	closers []func() error // check the end of each outer layer, outermost first
	onePass *packet.OnePassSignature
	data    io.Reader
	digest  hash.Hash
	sig     *packet.Signature
}

// OpenMessage reads up to the literal data. It accepts, in this order and each at most once: encryption,
// compression, a one-pass signature.
func OpenMessage(r io.Reader, own []*Key) (*Message, error) {
	m := &Message{src: bufio.NewReader(r)}
	f, err := m.first()
	if err != nil {
		return nil, err
	}
	if f.tag == tagSessionKey || f.tag == tagPasswordKey {
		if f, err = m.decrypt(f, own); err != nil {
			return nil, err
		}
	}
	if f.tag == tagCompressed {
		if f, err = m.decompress(f); err != nil {
			return nil, err
		}
	}
	if f.tag == tagOnePass {
		if f, err = m.startSignature(f); err != nil {
			return nil, err
		}
	}
	switch f.tag {
	case tagLiteral:
		return m, m.startData(f)
	case tagCompressed, tagSessionKey, tagEncrypted, tagOnePass:
		return nil, fmt.Errorf("%w (it is compressed, encrypted or signed more than once)", fault.ErrLimit)
	}
	return nil, errFraming
}

func (m *Message) first() (*frame, error) {
	f, err := nextFrame(m.src)
	if err == nil && f.tag == tagMarker {
		if _, err = f.small(); err == nil {
			f, err = nextFrame(m.src)
		}
	}
	if err == nil {
		switch f.tag {
		case tagSessionKey, tagPasswordKey, tagCompressed, tagOnePass, tagLiteral:
			return f, nil
		}
	}
	return nil, fault.ErrNotPackage
}

func (m *Message) next() (*frame, error) {
	f, err := nextFrame(m.src)
	return f, unexpected(err)
}

// descend goes on reading inside a layer, whose end the given function checks.
func (m *Message) descend(inner io.Reader, end func() error) (*frame, error) {
	outer := m.src
	m.closers = append(m.closers, func() error { return atEnd(outer) }, end)
	m.src = bufio.NewReader(inner)
	return m.next()
}

func (m *Message) startSignature(f *frame) (*frame, error) {
	raw, err := f.small()
	if err != nil {
		return nil, err
	}
	if m.onePass, err = parseAs[*packet.OnePassSignature](raw); err != nil {
		return nil, errFraming
	}
	if err := checkDigest(m.onePass.Hash); err != nil {
		return nil, err
	}
	m.digest = m.onePass.Hash.New()
	return m.next()
}

// startData reads the header of a literal data packet, RFC 4880 section 5.9.
func (m *Message) startData(f *frame) error {
	var head [2]byte
	if _, err := io.ReadFull(f, head[:]); err != nil {
		return unexpected(err)
	}
	nameAndDate := make([]byte, int(head[1])+4)
	if _, err := io.ReadFull(f, nameAndDate); err != nil {
		return unexpected(err)
	}
	m.Name, m.data = string(nameAndDate[:head[1]]), f
	if m.digest != nil {
		m.data = io.TeeReader(f, m.digest)
	}
	return nil
}

// Read returns the literal data.
func (m *Message) Read(p []byte) (int, error) { return m.data.Read(p) }

// Finish reads what is left, and checks that every layer ends as and where it should.
func (m *Message) Finish() error {
	if _, err := io.Copy(io.Discard, m.data); err != nil {
		return err
	}
	if m.onePass != nil {
		f, err := m.next()
		if err != nil {
			return err
		}
		if m.sig, err = readSignature(f); err != nil {
			return err
		}
	}
	err := atEnd(m.src)
	for i := len(m.closers) - 1; i >= 0 && err == nil; i-- {
		err = m.closers[i]()
	}
	return err
}

// Verify checks, once and after Finish, that k signed the data. It returns a digest that identifies the data.
func (m *Message) Verify(k *Key) ([]byte, error) {
	if m.sig == nil {
		return nil, errors.New("it is not signed")
	}
	if m.sig.Hash != m.onePass.Hash || m.sig.SigType != m.onePass.SigType || m.sig.PubKeyAlgo != m.onePass.PubKeyAlgo {
		return nil, errors.New("the signature is not the one that was announced")
	}
	sum := m.digest.Sum(nil)
	return sum, k.verify(m.digest, m.sig)
}

// MayBeMessage reports whether data starts with a packet that can start a message. It costs nothing, unlike Sniff.
func MayBeMessage(data []byte) bool {
	_, err := (&Message{src: buffered(data)}).first()
	return err == nil
}

// Sniff looks at the start of data, which may be cut short. It reports whether that is an encrypted message,
// or else returns the name and the first bytes of its literal data, if it has any.
func Sniff(data []byte) (encrypted bool, name string, start []byte) {
	m, err := OpenMessage(buffered(data), nil)
	if err != nil {
		return errors.Is(err, fault.ErrNoKey), "", nil
	}
	start = make([]byte, 32)
	n, _ := io.ReadFull(m, start)
	return false, m.Name, start[:n]
}
