package docpkg

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"example.org/lwe/docpkg/internal/pgp"
)

const (
	// maxKept is the most content that Unpack keeps in memory, to spare Pieces a second pass.
	maxKept     = 4 << 20
	maxArmoured = 64 << 20
)

// Package is a package whose signature is good. Whether the key is really the sender's, whether the package is meant
// for this reader and whether a part has the hash that it claims are for the caller to check.
type Package struct {
	Manifest
	// Signer is the first of Keys.
	Signer    *PublicKey
	Encrypted bool

	entries []entry
	kept    [][]byte // the content of entries; nil if there is too much of it
	source  *source
	own     []*pgp.Key
	digest  []byte
}

// Unpack reads a package from r's position to its end, decrypts it with one of own if need be, and verifies it.
// Unless r itself fails, the error is ErrNotPackage, ErrAltered, ErrNoKey, ErrNewer or ErrLimit.
// r must stay open until the last call of Pieces.
func Unpack(r io.ReadSeeker, own []*PrivateKey) (*Package, error) {
	src, err := newSource(r)
	if err != nil {
		return nil, err
	}
	p := &Package{source: src, own: secretKeys(own)}
	if err := p.verify(); err != nil {
		return nil, src.explain(err)
	}
	return p, nil
}

func (p *Package) open() (*archive, error) {
	if err := p.source.rewind(); err != nil {
		return nil, err
	}
	message, err := pgp.OpenMessage(p.source, p.own)
	if err != nil {
		return nil, err
	}
	return openArchive(message)
}

func (p *Package) verify() error {
	a, err := p.open()
	if err != nil {
		return err
	}
	if p.Manifest, err = a.manifest(); err != nil {
		return err
	}
	if p.Signer, err = senderKey(p.From, p.Keys); err != nil {
		return err
	}
	if p.Format <= Format {
		if err := p.readPieces(a); err != nil {
			return err
		}
	}
	if p.digest, err = a.verify(p.Signer); err != nil {
		return err
	}
	if p.Format > Format {
		return ErrNewer
	}
	p.Encrypted = a.message.Encrypted
	return nil
}

func (p *Package) readPieces(a *archive) error {
	if err := checkManifest(&p.Manifest); err != nil {
		return err
	}
	p.entries = entries(&p.Manifest)
	var total int64
	for _, e := range p.entries {
		total += e.piece.Length
	}
	if total > maxKept {
		return a.pieces(p.entries, func(entry, io.Reader) error { return nil })
	}
	p.kept = make([][]byte, 0, len(p.entries))
	return a.pieces(p.entries, func(e entry, r io.Reader) error {
		content := make([]byte, e.piece.Length)
		p.kept = append(p.kept, content)
		_, err := io.ReadFull(r, content)
		return err
	})
}

// Pieces calls visit for each piece in the manifest's order, and stops at its first error. visit need not read all of
// content, which is valid only during the call. A large package is read again, and fails at the end with ErrAltered if
// it has changed since Unpack; so keep nothing from a call that fails. Pieces is not safe for concurrent use.
func (p *Package) Pieces(visit func(thread string, p Piece, content io.Reader) error) error {
	if p.kept != nil {
		for i, e := range p.entries {
			if err := visit(e.thread, e.piece, bytes.NewReader(p.kept[i])); err != nil {
				return err
			}
		}
		return nil
	}
	var stopped error
	err := p.reread(func(e entry, r io.Reader) error {
		stopped = visit(e.thread, e.piece, r)
		return stopped
	})
	if err != nil && stopped == nil {
		return p.source.explain(err)
	}
	return err
}

func (p *Package) reread(visit func(entry, io.Reader) error) error {
	a, err := p.open()
	if err != nil {
		return err
	}
	if err := a.pieces(p.entries, visit); err != nil {
		return err
	}
	digest, err := a.verify(p.Signer)
	if err == nil && !bytes.Equal(digest, p.digest) {
		return errors.New("it was replaced while it was being read")
	}
	return err
}

// source remembers a failure to read, so that a bad disk is not blamed on the sender.
type source struct {
	r       io.ReadSeeker
	start   int64
	failure error
}

// newSource takes the armour off a package that has any.
func newSource(r io.ReadSeeker) (*source, error) {
	s := &source{r: r}
	if s.start, s.failure = r.Seek(0, io.SeekCurrent); s.failure != nil {
		return nil, s.explain(s.failure)
	}
	head := make([]byte, 64)
	n, _ := io.ReadFull(s, head)
	if !bytes.HasPrefix(bytes.TrimLeft(head[:n], "\ufeff \t\r\n"), []byte("-----BEGIN "+pgp.MessageArmour)) {
		return s, nil
	}
	rest, err := io.ReadAll(io.LimitReader(s, maxArmoured))
	if err != nil {
		return nil, s.explain(err)
	}
	if n+len(rest) > maxArmoured {
		return nil, overLimit("an armoured package", maxArmoured>>20, "MiB")
	}
	blocks := pgp.Dearmour(pgp.MessageArmour, append(head[:n], rest...))
	return &source{r: bytes.NewReader(bytes.Join(blocks, nil))}, nil
}

func (s *source) rewind() error {
	_, s.failure = s.r.Seek(s.start, io.SeekStart)
	return s.failure
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		s.failure = err
	}
	return n, err
}

func (s *source) explain(err error) error {
	if s.failure != nil {
		return fmt.Errorf("cannot read the package: %w", s.failure)
	}
	return refusal(err)
}
