package docpkg

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/docpkg/internal/pgp"
)

func TestPackageTravels(t *testing.T) {
	ann, bob, cy := newKey("ann"), newKey("bob"), newKey("cy")
	for _, contents := range [][][]byte{nil, {[]byte("the offer"), {}, noise(70_000)}, {noise(maxKept), noise(3)}} {
		sent := newParcel(ann, contents...)
		plain := wantContents(t, sent.pack(), cy, contents...)
		data := sent.pack(bob.Public(), ann.Public())
		secret := wantContents(t, data, bob, contents...)
		wantContents(t, data, ann, contents...)
		wantContents(t, pgp.Armour(pgp.MessageArmour, data), bob, contents...)
		wantError(t, errorOf(unpack(data, cy)), ErrNoKey)
		if plain.Encrypted || !secret.Encrypted || bytes.Contains(data, []byte("example.org")) {
			t.Error("encryption is not as asked")
		}
		if !reflect.DeepEqual(secret.Manifest, *sent.Manifest) ||
			secret.Signer.Fingerprint() != ann.Public().Fingerprint() {
			t.Errorf("the manifest arrived as %+v", secret.Manifest)
		}
	}
}

func TestNoChangedByteChangesWhatIsRead(t *testing.T) {
	ann, bob := newKey("ann"), newKey("bob")
	sent := newParcel(ann, []byte("pay 120"))
	for _, data := range [][]byte{sent.pack(), sent.pack(bob.Public())} {
		for i := range data {
			changed := slices.Clone(data)
			changed[i] ^= 1 << (i % 8)
			p, err := unpack(changed, bob)
			if err == nil { // OpenPGP leaves a few bytes of framing unsigned
				wantContents(t, changed, bob, []byte("pay 120"))
				if !reflect.DeepEqual(p.Manifest, *sent.Manifest) {
					t.Fatalf("a change at byte %d reached the manifest", i)
				}
			}
			if i > 150 && i < len(data)-150 && !errors.Is(err, ErrAltered) {
				t.Fatalf("a change at byte %d of %d gives %v", i, len(data), err)
			}
		}
		for n := 20; n < len(data); n += 7 {
			wantError(t, errorOf(unpack(data[:n], bob)), ErrAltered)
		}
		for _, extra := range [][]byte{{0}, data} {
			wantError(t, errorOf(unpack(slices.Concat(data, extra), bob)), ErrAltered)
		}
	}
}

func TestOtherThingsAreNotPackages(t *testing.T) {
	ann := newKey("ann")
	for _, data := range [][]byte{
		nil, []byte("%PDF-1.7"), []byte("\x89PNG\r\n\x1a\n"), ann.Public().Bytes(), signed(ann, []byte("Dear Bob")),
		signed(ann, tarOf(file{"notes.txt", nil}), ann.key),
	} {
		wantError(t, errorOf(unpack(data, ann)), ErrNotPackage)
	}
}

func TestDishonestManifestsAreRefused(t *testing.T) {
	ann, eve := newKey("ann"), newKey("eve")
	for name, spoil := range map[string]func(*Manifest, *Piece){
		"another's key":    func(m *Manifest, _ *Piece) { m.Keys[0].Key = ann.Public().Bytes() },
		"another's name":   func(m *Manifest, _ *Piece) { m.From = "ann@example.org" },
		"no key":           func(m *Manifest, _ *Piece) { m.Keys = nil },
		"bad recipient":    func(m *Manifest, _ *Piece) { m.To = "bob@example.org\r\nBcc: x" },
		"thread as a path": func(m *Manifest, _ *Piece) { m.Threads[0].Thread = "../x" },
		"bad receipt":      func(m *Manifest, _ *Piece) { m.Threads[0].Got = []string{"abc"} },
		"bad request":      func(m *Manifest, p *Piece) { m.Threads[0].Wants = []Want{{p.Hash, []Span{{-1, 1}}}} },
		"upper-case hash":  func(_ *Manifest, p *Piece) { p.Hash = strings.Repeat("A", 64) },
		"negative offset":  func(_ *Manifest, p *Piece) { p.Offset = -1 },
		"beyond the end":   func(_ *Manifest, p *Piece) { p.Offset = 1 },
		"overflow":         func(_ *Manifest, p *Piece) { p.Offset = 1<<63 - 1 },
		"short salt":       func(_ *Manifest, p *Piece) { p.Salt = p.Salt[1:] },
		"wrong length":     func(_ *Manifest, p *Piece) { p.Length-- },
	} {
		t.Run(name, func(t *testing.T) {
			p := newParcel(eve, noise(10))
			spoil(p.Manifest, &p.Threads[0].Pieces[0])
			wantError(t, errorOf(unpack(signed(eve, p.archive()))), ErrAltered)
			if Pack(io.Discard, p.Manifest, p.content, eve) == nil {
				t.Error("Pack wrote it")
			}
		})
	}
	p := newParcel(eve, noise(10))
	p.Threads[0].Pieces[0].Size = maxPart + 1
	wantError(t, errorOf(unpack(signed(eve, p.archive()))), ErrLimit)
}

func TestArchiveHoldsExactlyItsPieces(t *testing.T) {
	ann := newKey("ann")
	manifest := file{manifestName, must(json.Marshal(newParcel(ann, noise(4)).Manifest))}
	piece := file{"000001", noise(4)}
	wantContents(t, signed(ann, append(tarOf(manifest, piece), make([]byte, 8192)...)), ann, noise(4))
	for _, archive := range [][]byte{
		tarOf(manifest), tarOf(manifest, piece, piece), tarOf(manifest, file{"../000001", noise(4)}),
		append(tarOf(manifest, piece), "stowaway"...),
	} {
		wantError(t, errorOf(unpack(signed(ann, archive))), ErrAltered)
	}
}

func TestNewerFormatAsksForAnUpdateOnlyIfWellSigned(t *testing.T) {
	ann := newKey("ann")
	keys := string(must(json.Marshal(newParcel(ann).Keys)))
	for _, rest := range []string{`"to":""`, `"date":7,"threads":{"new":"shape"}`} {
		manifest := `{"format":2,` + rest + `,"from":"ann@example.org","keys":` + keys + `}`
		archive := tarOf(file{manifestName, []byte(manifest)}, file{"novelty", nil})
		wantError(t, errorOf(unpack(signed(ann, archive))), ErrNewer)
		wantError(t, errorOf(unpack(signed(newKey("eve"), archive))), ErrAltered)
	}
}

func TestPackNeverFallsBackToPlainText(t *testing.T) {
	p := newParcel(newKey("ann"))
	var b bytes.Buffer
	wantSaid(t, Pack(&b, p.Manifest, p.content, p.signer, nil), "key is missing")
	if b.Len() > 0 {
		t.Error("something was written")
	}
}

func TestLargePackageThatIsSwappedAfterUnpackIsCaught(t *testing.T) {
	sent := newParcel(newKey("ann"), noise(maxKept+1))
	r := bytes.NewReader(sent.pack())
	p := must(Unpack(r, nil))
	wantError(t, p.Pieces(func(string, Piece, io.Reader) error { return fs.ErrPermission }), fs.ErrPermission)
	sent.contents[sent.Threads[0].Pieces[0].Hash][0]++
	r.Reset(sent.pack())
	wantError(t, errorOf(contentsOf(p)), ErrAltered)
}

type badDisk struct{ *bytes.Reader }

func (d badDisk) Read(p []byte) (int, error) {
	if d.Len() < 20_000 {
		return 0, fs.ErrPermission
	}
	return d.Reader.Read(p)
}

func TestBadDiskIsNotBlamedOnTheSender(t *testing.T) {
	_, err := Unpack(badDisk{bytes.NewReader(newParcel(newKey("ann"), noise(50_000)).pack())}, nil)
	if !errors.Is(err, fs.ErrPermission) || errors.Is(err, ErrAltered) {
		t.Errorf("the error is %v", err)
	}
}

func BenchmarkReceive(b *testing.B) {
	ann, bob := newKey("ann"), newKey("bob")
	raw := newLetter(newParcel(ann, noise(12_000)).pack(bob.Public())).Bytes()
	for b.Loop() {
		must(contentsOf(must(unpack(must(ReadMail(raw)).Packages[0], bob))))
	}
}
