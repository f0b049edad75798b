package docpkg

import (
	"archive/tar"
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"example.org/lwe/docpkg/internal/pgp"
)

// maxPadding bounds the zeros after an archive's end. tar fills up its last record, usually to 10 KiB.
const maxPadding = 1 << 20

var errArchive = errors.New("its files are not the ones that its manifest lists")

// archive reads the tar inside a message. A new one stands at the start of the manifest.
type archive struct {
	message      *pgp.Message
	data         *bufio.Reader
	files        *tar.Reader
	manifestSize int64
}

// isArchive tells a package, even a damaged one, from other signed data by either of two signs.
func isArchive(name string, start []byte) bool {
	return name == archiveName || bytes.HasPrefix(start, []byte(manifestName+"\x00"))
}

func openArchive(message *pgp.Message) (*archive, error) {
	a := &archive{message: message, data: bufio.NewReader(message)}
	a.files = tar.NewReader(a.data)
	start, _ := a.data.Peek(len(manifestName) + 1)
	ours := isArchive(message.Name, start)
	var err error
	if a.manifestSize, err = a.next(manifestName); err == nil || ours {
		return a, err
	}
	// Damaged ciphertext looks like someone else's data until its check fails.
	if err := message.Finish(); err != nil {
		return nil, err
	}
	return nil, ErrNotPackage
}

// next moves to the next file, which must be an ordinary one with the given name, and returns its size.
func (a *archive) next(name string) (int64, error) {
	header, err := a.files.Next()
	if errors.Is(err, io.EOF) || errors.Is(err, tar.ErrHeader) {
		return 0, errArchive
	} else if err != nil {
		return 0, err
	}
	if header.Name != name || header.Typeflag != tar.TypeReg {
		return 0, errArchive
	}
	for record := range header.PAXRecords {
		if strings.HasPrefix(record, "GNU.sparse.") { // a few bytes could stand for gigabytes
			return 0, errArchive
		}
	}
	return header.Size, nil
}

// manifest decodes the manifest. Of a newer one it may return no more than Format, From and the sender's key.
func (a *archive) manifest() (Manifest, error) {
	if a.manifestSize > maxManifest {
		return Manifest{}, overLimit("a manifest", maxManifest>>20, "MiB")
	}
	text, err := io.ReadAll(a.files)
	if err != nil {
		return Manifest{}, err
	}
	if err := checkShape(text); err != nil {
		return Manifest{}, err
	}
	var m Manifest
	if json.Unmarshal(text, &m) == nil {
		return m, nil
	}
	var lasting struct {
		Format int
		From   string
		Keys   [1]struct {
			Address string
			Key     []byte
		}
	}
	if json.Unmarshal(text, &lasting) != nil || lasting.Format <= Format {
		return Manifest{}, errors.New("its manifest cannot be read")
	}
	sender := AddressKey{Address: lasting.Keys[0].Address, Key: lasting.Keys[0].Key}
	return Manifest{Format: lasting.Format, From: lasting.From, Keys: []AddressKey{sender}}, nil
}

// pieces visits the rest of the archive, which must be exactly list.
func (a *archive) pieces(list []entry, visit func(entry, io.Reader) error) error {
	for _, e := range list {
		size, err := a.next(e.name)
		if err != nil {
			return err
		}
		if size != e.piece.Length {
			return errArchive
		}
		if err := visit(e, a.files); err != nil {
			return err
		}
	}
	if _, err := a.files.Next(); err == nil || errors.Is(err, tar.ErrHeader) {
		return errArchive
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	padding, err := io.ReadAll(io.LimitReader(a.data, maxPadding+1))
	if err == nil && (len(padding) > maxPadding || len(bytes.Trim(padding, "\x00")) > 0) {
		return errArchive
	}
	return err
}

// verify reads the message to its end, and returns the digest of what key signed.
func (a *archive) verify(key *PublicKey) ([]byte, error) {
	if err := a.message.Finish(); err != nil {
		return nil, err
	}
	return a.message.Verify(key.key)
}
