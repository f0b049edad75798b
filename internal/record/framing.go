package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/big"

	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

const (
	// A record begins with a one-pass signature packet (RFC 9580, 5.4), which ends in the key's id and one more byte.
	keyIDAt, onePassSize = 6, 15
	// literalHead is the format, name and date of its literal data (RFC 9580, 5.9).
	literalHead = "b\x07lwe.tar\x00\x00\x00\x00"
	// endSize is enough of either end of a record to hold its framing.
	endSize      = 4096
	signatureTag = 0xC2
)

// checkFraming looks at the few bytes of a well-signed record that OpenPGP leaves unsigned. They say nothing about the
// thread, but a record is promised to be exactly as it was exported.
func checkFraming(r io.ReadSeeker) error {
	size, err := r.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	head, tail := make([]byte, min(size, endSize)), make([]byte, min(size, endSize))
	if err := errors.Join(readAt(r, 0, head), readAt(r, size-int64(len(tail)), tail)); err != nil {
		return err
	}
	signature := lastSignature(tail)
	if signature == nil || signature.IssuerKeyId == nil || !exactNumbers(signature) ||
		binary.BigEndian.Uint64(head[keyIDAt:]) != *signature.IssuerKeyId ||
		head[keyIDAt-1] != byte(signature.PubKeyAlgo) || head[onePassSize-1] != 1 ||
		!bytes.Contains(head[:onePassSize+6+len(literalHead)], []byte(literalHead)) {
		return notIntact(errors.New("the bytes around its signed content were changed after it was exported"))
	}
	return nil
}

func readAt(r io.ReadSeeker, offset int64, into []byte) error {
	_, err := r.Seek(offset, io.SeekStart)
	if err == nil {
		_, err = io.ReadFull(r, into)
	}
	return err
}

// lastSignature returns the signature packet with which the bytes end.
func lastSignature(tail []byte) *packet.Signature {
	for at, b := range tail {
		if b != signatureTag {
			continue
		}
		rest := bytes.NewReader(tail[at:])
		found, err := packet.Read(rest)
		if signature, is := found.(*packet.Signature); err == nil && is && rest.Len() == 0 {
			return signature
		}
	}
	return nil
}

// exactNumbers reports whether each number of a signature gives its true length in bits (RFC 9580, 3.2).
func exactNumbers(s *packet.Signature) bool {
	for _, number := range []interface {
		Bytes() []byte
		BitLength() uint16
	}{s.RSASignature, s.ECDSASigR, s.ECDSASigS, s.EdDSASigR, s.EdDSASigS} {
		if number != nil && new(big.Int).SetBytes(number.Bytes()).BitLen() != int(number.BitLength()) {
			return false
		}
	}
	return true
}
