package pgp

import (
	"bytes"
	"encoding/base64"

	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Kinds of armour, RFC 4880 section 6.2.
const (
	MessageArmour = "PGP MESSAGE"
	PublicArmour  = "PGP PUBLIC KEY BLOCK"
	PrivateArmour = "PGP PRIVATE KEY BLOCK"
)

// Armour returns data as text, with the checksum that gpg 2.2 needs.
func Armour(kind string, data []byte) []byte {
	var b bytes.Buffer
	w, _ := armor.Encode(&b, kind, nil) // a buffer takes every write
	_, _ = w.Write(data)
	_ = w.Close()
	return append(b.Bytes(), '\n')
}

// Dearmour returns the blocks of one kind in text, which may be indented, quoted or surrounded by other text.
// A damaged block is returned as far as it can be read, for its parser to refuse.
func Dearmour(kind string, text []byte) [][]byte {
	begin := []byte("-----BEGIN " + kind + "-----")
	var blocks [][]byte
	_, rest, more := bytes.Cut(text, begin)
	for more {
		var block []byte
		block, rest, more = bytes.Cut(rest, begin)
		if data := decodeArmour(block); len(data) > 0 {
			blocks = append(blocks, data)
		}
	}
	return blocks
}

func decodeArmour(block []byte) []byte {
	block, _, _ = bytes.Cut(block, []byte("-----END"))
	var letters []byte
	for line := range bytes.Lines(block) {
		line = bytes.Trim(line, "> \t\r\n\u00a0")
		isChecksum := len(line) == 5 && line[0] == '='
		if !isChecksum && !bytes.Contains(line, []byte(":")) {
			letters = append(letters, line...)
		}
	}
	data, _ := base64.StdEncoding.AppendDecode(nil, letters)
	return data
}

// binaryKeys returns the packets of a key file, however it was saved. PowerShell's ">" writes UTF-16.
func binaryKeys(data []byte) []byte {
	if f, err := nextFrame(buffered(data)); err == nil && isPrimary(f.tag) {
		return data
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil
	}
	return bytes.Join(append(Dearmour(PrivateArmour, text), Dearmour(PublicArmour, text)...), nil)
}
