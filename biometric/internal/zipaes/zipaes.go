// Package zipaes encrypts and decrypts the entries of a ZIP with AES-256, in WinZip's format AE-2.
package zipaes

import (
	"archive/zip"
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1" // the format's, for key stretching and HMAC only
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"hash"
	"io"
)

const (
	methodAES                     = 99
	flagEncrypted, flagDescriptor = 0x1, 0x8
	keySize, saltSize             = 32, 16
	verifierSize, macSize         = 2, 10
	overhead                      = saltSize + verifierSize + macSize
	// extra is the field 0x9901 of 7 bytes: version 2, vendor AE, strength 3. The real method follows.
	extra = "\x01\x99\x07\x00\x02\x00AE\x03"
)

// ErrPassword says that the password is not an entry's.
var ErrPassword = errors.New("wrong password")

// Encrypted reports whether an entry is encrypted in any way.
func Encrypted(header *zip.FileHeader) bool { return header.Flags&flagEncrypted != 0 }

// Method returns how an entry was compressed before it was encrypted, or its own method if Add did not write it.
func Method(header *zip.FileHeader) uint16 {
	if method, found := bytes.CutPrefix(header.Extra, []byte(extra)); found && len(method) >= 2 {
		return binary.LittleEndian.Uint16(method)
	}
	return header.Method
}

// counterMode is AES-CTR with a counter that is little-endian and starts at 1, unlike the standard library's.
type counterMode struct {
	block   cipher.Block
	counter uint64
	stream  [64 * aes.BlockSize]byte
	unused  []byte
}

func (c *counterMode) XORKeyStream(dst, src []byte) {
	for len(src) > 0 {
		if len(c.unused) == 0 {
			clear(c.stream[:])
			for at := 0; at < len(c.stream); at += aes.BlockSize {
				c.counter++
				binary.LittleEndian.PutUint64(c.stream[at:], c.counter)
				c.block.Encrypt(c.stream[at:], c.stream[at:])
			}
			c.unused = c.stream[:]
		}
		n := subtle.XORBytes(dst, src, c.unused)
		dst, src, c.unused = dst[n:], src[n:], c.unused[n:]
	}
}

type keys struct {
	stream   cipher.Stream
	mac      hash.Hash
	verifier []byte
}

func derive(password string, salt []byte) (keys, error) {
	material, err := pbkdf2.Key(sha1.New, password, salt, 1000, 2*keySize+verifierSize)
	if err != nil {
		return keys{}, err
	}
	block, err := aes.NewCipher(material[:keySize])
	return keys{&counterMode{block: block}, hmac.New(sha1.New, material[keySize:2*keySize]), material[2*keySize:]}, err
}

// Add writes an entry, whose compressed bytes and their number are given.
func Add(archive *zip.Writer, header zip.FileHeader, compressed io.Reader, password string) error {
	salt := make([]byte, saltSize)
	rand.Read(salt)
	k, err := derive(password, salt)
	if err != nil {
		return err
	}
	size := int64(header.CompressedSize64)
	header.Extra = binary.LittleEndian.AppendUint16([]byte(extra), header.Method)
	header.Method, header.CRC32, header.ReaderVersion = methodAES, 0, 51
	header.Flags = header.Flags&^flagDescriptor | flagEncrypted
	header.CompressedSize64 += overhead
	w, err := archive.CreateRaw(&header)
	if err != nil {
		return err
	}
	if _, err := w.Write(append(salt, k.verifier...)); err != nil {
		return err
	}
	if _, err := io.CopyN(io.MultiWriter(w, k.mac), cipher.StreamReader{S: k.stream, R: compressed}, size); err != nil {
		return err
	}
	_, err = w.Write(k.mac.Sum(nil)[:macSize])
	return err
}

// Open returns an entry's compressed bytes. In place of their end comes an error if they were changed.
func Open(f *zip.File, password string) (io.Reader, error) {
	if f.Method != methodAES || f.CompressedSize64 < overhead || Method(&f.FileHeader) == methodAES {
		return nil, errors.New("a file in it is not encrypted with AES-256")
	}
	raw, err := f.OpenRaw()
	if err != nil {
		return nil, err
	}
	head := make([]byte, saltSize+verifierSize)
	if _, err := io.ReadFull(raw, head); err != nil {
		return nil, err
	}
	k, err := derive(password, head[:saltSize])
	if err != nil {
		return nil, err
	}
	if !hmac.Equal(k.verifier, head[saltSize:]) {
		return nil, ErrPassword
	}
	body := io.TeeReader(io.LimitReader(raw, int64(f.CompressedSize64-overhead)), k.mac)
	return io.MultiReader(cipher.StreamReader{S: k.stream, R: body}, &ending{raw: raw, mac: k.mac}), nil
}

// ending is a reader of nothing, which checks the authentication code.
type ending struct {
	raw io.Reader
	mac hash.Hash
}

func (e *ending) Read([]byte) (int, error) {
	code := make([]byte, macSize)
	if _, err := io.ReadFull(e.raw, code); err != nil || !hmac.Equal(code, e.mac.Sum(nil)[:macSize]) {
		return 0, errors.New("a file in it was changed")
	}
	return 0, io.EOF
}
