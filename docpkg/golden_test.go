package docpkg

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// golden reads a sample of format 1. Every later version must open these, so they are never made anew.
func golden(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", "v1", name))) }

func goldenKey() *PrivateKey { return must(ParsePrivateKeys(golden("bob-backup.asc"), "sample"))[0] }

func TestFormatOneStillOpens(t *testing.T) {
	ann, bob := must(ParsePublicKey(golden("ann.asc"))), goldenKey()
	m := must(ReadMail(golden("mail.eml")))
	if m.Tag != "K3F9" || len(m.Packages) != 1 || !bytes.Equal(m.Packages[0], golden("encrypted.lwe")) {
		t.Fatalf("the mail is %+v", m)
	}
	offer := []byte("Six chairs at 120 each.\n")
	for _, name := range []string{"signed.lwe", "encrypted.lwe"} {
		p := wantContents(t, golden(name), bob, offer)
		piece := p.Threads[0].Pieces[0]
		if err := p.Threads[0].Steps[0].Verify(ann); err != nil || p.Signer.Fingerprint() != ann.Fingerprint() {
			t.Errorf("%s is signed by %s, and its step gives %v", name, p.Signer.Fingerprint(), err)
		}
		if must(HashPart(piece.Salt, piece.By, piece.Part, bytes.NewReader(offer))) != piece.Hash {
			t.Errorf("%s: the part hash has changed", name)
		}
	}
}
