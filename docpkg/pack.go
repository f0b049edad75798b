package docpkg

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"example.org/lwe/docpkg/internal/pgp"
)

const (
	archiveName  = "lwe.tar"
	manifestName = "manifest.json"
)

// entry is a piece with its place in the archive.
type entry struct {
	name   string
	thread string
	piece  Piece
}

func entries(m *Manifest) []entry {
	var list []entry
	for _, s := range m.Threads {
		for _, p := range s.Pieces {
			list = append(list, entry{fmt.Sprintf("%06d", len(list)+1), s.Thread, p})
		}
	}
	return list
}

// Pack writes a package that is signed by signer, whose key must be m.Keys[0], and encrypted to each of to.
// It sets m.Format, and refuses a manifest that Unpack would refuse before it writes anything.
// For each piece in turn it calls content, which must yield exactly that piece's bytes, and closes the result.
func Pack(w io.Writer, m *Manifest, content func(Piece) (io.ReadCloser, error), signer *PrivateKey,
	to ...*PublicKey,
) error {
	m.Format = Format
	manifest, err := encodeManifest(m, signer)
	if err != nil {
		return fmt.Errorf("cannot make the package: %w", err)
	}
	recipients := make([]*pgp.Key, len(to))
	for i, key := range to {
		if key == nil {
			return errors.New("cannot make the package: a recipient's key is missing")
		}
		recipients[i] = key.key
	}
	err = pgp.WriteMessage(w, archiveName, signer.key, recipients, m.Date, func(w io.Writer) error {
		return writeArchive(tar.NewWriter(w), manifest, entries(m), content)
	})
	if err != nil {
		return fmt.Errorf("cannot make the package: %w", err)
	}
	return nil
}

func encodeManifest(m *Manifest, signer *PrivateKey) ([]byte, error) {
	if err := checkManifest(m); err != nil {
		return nil, err
	}
	key, err := senderKey(m.From, m.Keys)
	if err != nil {
		return nil, err
	}
	if key.Fingerprint() != signer.public.Fingerprint() {
		return nil, errors.New("the first key in the manifest is not the one that signs")
	}
	text, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	return text, checkShape(text)
}

func writeArchive(archive *tar.Writer, manifest []byte, list []entry,
	content func(Piece) (io.ReadCloser, error),
) error {
	if err := writeFile(archive, manifestName, int64(len(manifest)), bytes.NewReader(manifest)); err != nil {
		return err
	}
	for _, e := range list {
		r, err := content(e.piece)
		if err == nil {
			err = errors.Join(writeFile(archive, e.name, e.piece.Length, r), r.Close())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", e.piece.Part, err)
		}
	}
	return archive.Close()
}

func writeFile(archive *tar.Writer, name string, size int64, content io.Reader) error {
	header := tar.Header{Typeflag: tar.TypeReg, Name: name, Size: size, Mode: 0o600, Format: tar.FormatUSTAR}
	if err := archive.WriteHeader(&header); err != nil {
		return err
	}
	n, err := io.Copy(archive, io.LimitReader(content, size+1))
	if errors.Is(err, tar.ErrWriteTooLong) || err == nil && n != size {
		return fmt.Errorf("the content does not have the %d bytes that the manifest gives it", size)
	}
	return err
}
