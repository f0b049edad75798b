// Package pgp is the OpenPGP (RFC 4880) of LWE. go-crypto does the cryptography. This package walks the packets
// itself, because the library's message reader consults a clock, needs the signer's key before it has read the
// message that carries it, and drains a packet that it refuses, however large.
package pgp

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

// Packet tags, RFC 4880 section 4.3.
const (
	tagSessionKey   = 1
	tagSignature    = 2
	tagPasswordKey  = 3
	tagOnePass      = 4
	tagSecretKey    = 5
	tagPublicKey    = 6
	tagSecretSubkey = 7
	tagCompressed   = 8
	tagMarker       = 10
	tagLiteral      = 11
	tagUserID       = 13
	tagPublicSubkey = 14
	tagAttribute    = 17
	tagEncrypted    = 18
)

// maxSmallPacket bounds signatures and session keys. Those of the largest RSA key take a quarter of it.
const maxSmallPacket = 8 << 10

var errFraming = errors.New("it is not laid out as OpenPGP prescribes")

// frame is one packet, whose body can be read once.
type frame struct {
	tag     uint8
	src     *bufio.Reader
	left    int64
	partial bool // another length follows the bytes that are left
	endless bool // the body runs to the end of src
}

// nextFrame reads a packet header (RFC 4880 section 4.2). It returns io.EOF only between packets.
func nextFrame(src *bufio.Reader) (*frame, error) {
	first, err := src.ReadByte()
	if err != nil {
		return nil, err
	}
	if first&0x80 == 0 {
		return nil, errFraming
	}
	if first&0x40 != 0 {
		f := &frame{tag: first & 0x3f, src: src}
		return f, f.readLength()
	}
	f := &frame{tag: first >> 2 & 0x0f, src: src, endless: first&3 == 3}
	if !f.endless {
		f.left, err = f.number(1 << (first & 3))
	}
	return f, err
}

func (f *frame) readLength() error {
	n, err := f.number(1)
	f.partial = n >= 224 && n < 255
	switch {
	case err != nil:
	case n < 192:
		f.left = n
	case n < 224:
		f.left, err = f.number(1)
		f.left += (n-192)<<8 + 192
	case f.partial:
		f.left = 1 << (n & 0x1f)
	default:
		f.left, err = f.number(4)
	}
	return err
}

func (f *frame) number(size int) (int64, error) {
	var n int64
	for range size {
		b, err := f.src.ReadByte()
		if err != nil {
			return 0, unexpected(err)
		}
		n = n<<8 | int64(b)
	}
	return n, nil
}

func (f *frame) Read(p []byte) (int, error) {
	if f.endless {
		return f.src.Read(p)
	}
	for f.left == 0 {
		if !f.partial {
			return 0, io.EOF
		}
		if err := f.readLength(); err != nil {
			return 0, err
		}
	}
	n, err := f.src.Read(p[:min(int64(len(p)), f.left)])
	f.left -= int64(n)
	return n, unexpected(err)
}

// small reads the whole of a packet that has no business being large.
func (f *frame) small() (rawPacket, error) {
	if f.partial || f.endless || f.left > maxSmallPacket {
		return rawPacket{}, errFraming
	}
	body := make([]byte, f.left)
	_, err := io.ReadFull(f, body)
	return rawPacket{f.tag, body}, unexpected(err)
}

// rawPacket is a packet in memory.
type rawPacket struct {
	tag  uint8
	body []byte
}

func (p rawPacket) bytes() []byte {
	var b bytes.Buffer
	_ = (&packet.OpaquePacket{Tag: p.tag, Contents: p.body}).Serialize(&b) // a buffer takes every write
	return b.Bytes()
}

// parseAs parses p, which must be a T.
func parseAs[T packet.Packet](p rawPacket) (T, error) {
	var none T
	if len(p.body) > maxSmallPacket {
		return none, errFraming
	}
	parsed, err := packet.Read(bytes.NewReader(p.bytes()))
	if err != nil {
		return none, err
	}
	if typed, ok := parsed.(T); ok {
		return typed, nil
	}
	return none, errFraming
}

func buffered(data []byte) *bufio.Reader {
	return bufio.NewReaderSize(bytes.NewReader(data), 64)
}

// atEnd fails unless nothing is left in r.
func atEnd(r *bufio.Reader) error {
	_, err := r.ReadByte()
	switch {
	case err == nil:
		return errors.New("something was added after its end")
	case errors.Is(err, io.EOF):
		return nil
	}
	return err
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
