package docpkg

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/docpkg/internal/pgp"
)

var monday = time.Date(2024, time.March, 4, 9, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey(name string) *PrivateKey { return must(GenerateKey(name+"@example.org", monday)) }

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// parcel is a manifest with the content of its pieces.
type parcel struct {
	*Manifest
	signer   *PrivateKey
	contents map[string][]byte
}

func newParcel(signer *PrivateKey, contents ...[]byte) parcel {
	from := signer.Public().Addresses()[0]
	p := parcel{signer: signer, contents: map[string][]byte{}, Manifest: &Manifest{
		Format: Format, From: from, To: "bob@example.org", Date: monday,
		Keys: []AddressKey{{Address: from, Key: signer.Public().Bytes()}},
	}}
	step := must(Seal(signer, []byte(`{"outcome":"approve"}`), monday))
	section := Section{Thread: step.ID(), Steps: []Sealed{step}}
	for i, content := range contents {
		part, salt, size := fmt.Sprintf("files/offer %d.txt", i), NewSalt(), int64(len(content))
		hash := must(HashPart(salt, from, part, bytes.NewReader(content)))
		section.Pieces = append(section.Pieces,
			Piece{Hash: hash, Part: part, By: from, Salt: salt, Size: size, Length: size})
		p.contents[hash] = content
	}
	p.Threads = []Section{section}
	return p
}

func (p parcel) content(piece Piece) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(p.contents[piece.Hash])), nil
}

func (p parcel) pack(to ...*PublicKey) []byte {
	var b bytes.Buffer
	return must(&b, Pack(&b, p.Manifest, p.content, p.signer, to...)).Bytes()
}

// archive returns the tar of the parcel, without the checks that Pack makes.
func (p parcel) archive() []byte {
	files := []file{{manifestName, must(json.Marshal(p.Manifest))}}
	for _, e := range entries(p.Manifest) {
		files = append(files, file{e.name, p.contents[e.piece.Hash]})
	}
	return tarOf(files...)
}

type file struct {
	name    string
	content []byte
}

func tarOf(files ...file) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, f := range files {
		must(0, writeFile(w, f.name, int64(len(f.content)), bytes.NewReader(f.content)))
	}
	return must(&b, w.Close()).Bytes()
}

// signed wraps any data as a dishonest sender, or another program, would.
func signed(signer *PrivateKey, data []byte, to ...*pgp.Key) []byte {
	var b bytes.Buffer
	return must(&b, pgp.WriteMessage(&b, "data", signer.key, to, monday, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})).Bytes()
}

func unpack(data []byte, own ...*PrivateKey) (*Package, error) {
	return Unpack(bytes.NewReader(data), own)
}

func contentsOf(p *Package) ([][]byte, error) {
	var contents [][]byte
	err := p.Pieces(func(_ string, _ Piece, r io.Reader) error {
		content, err := io.ReadAll(r)
		contents = append(contents, content)
		return err
	})
	return contents, err
}

func wantContents(t *testing.T, data []byte, own *PrivateKey, want ...[]byte) *Package {
	t.Helper()
	p, err := unpack(data, own)
	if err != nil {
		t.Fatalf("Unpack: %v", err)
	}
	if got, err := contentsOf(p); err != nil || !slices.EqualFunc(got, want, bytes.Equal) {
		t.Fatalf("the pieces are %.40q (%v), want %.40q", got, err, want)
	}
	return p
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("the error is %v, want %v", err, want)
	}
}

func wantSaid(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("the error is %v, want one that says %q", err, words)
	}
}

func errorOf[T any](_ T, err error) error { return err }
