package faces

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"example.org/lwe/biometric"
	"example.org/lwe/docpkg"
)

var writeGolden = flag.Bool("write-golden", false, "write the samples in testdata/v1")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func nobody() *biometric.Data {
	return must(biometric.ParseData(must(os.ReadFile("../../biometric/testdata/v1/nobody.face"))))
}

func newKey(name string) *docpkg.PrivateKey {
	return must(docpkg.GenerateKey(name+"@example.org", noon))
}

func TestAProtectedFileOfVersionOneStillOpensWithItsReadersKeyOnly(t *testing.T) {
	const file, keyFile, text = "testdata/v1/pay.txt.protected.zip", "testdata/v1/bob.key", "52,000"
	if *writeGolden {
		var out bytes.Buffer
		bob := newKey("bob")
		l := Locker{by: "ann@example.org", reader: "bob@example.org", face: nobody(), signer: newKey("ann"), key: bob.Public(), now: noon}
		if l.Protect(t.Context(), &out, section([]byte(text)), biometric.Wrapped, "pay.txt", nil) != nil ||
			os.WriteFile(file, out.Bytes(), 0o644) != nil || os.WriteFile(keyFile, bob.Bytes(), 0o644) != nil {
			t.Fatal("the samples were not written")
		}
	}
	golden := section(must(os.ReadFile(file)))
	lock := must(readLock(golden, must(docpkg.ParsePrivateKeys(must(os.ReadFile(keyFile)), ""))))
	var back strings.Builder
	if err := must(lock.protection()).Unprotect(t.Context(), &back, golden); err != nil || back.String() != text || lock.By != "ann@example.org" {
		t.Errorf("got %q from %s, %v", back.String(), lock.By, err)
	}
	if _, err := readLock(golden, []*docpkg.PrivateKey{newKey("bob")}); err == nil || !strings.Contains(err.Error(), "for someone else") {
		t.Errorf("with another key: %v", err)
	}
}

func sampleLock(signer *docpkg.PrivateKey) Lock {
	return Lock{
		Kind: "lock", Format: 1, By: "ann@example.org", Key: signer.Public().Bytes(), For: "bob@example.org",
		Face: nobody().Bytes(), Secret: biometric.NewSecret(), Protection: biometric.Wrapped, Name: "x",
	}
}

func TestALockThatIsNewerOrNotItsSendersIsRefused(t *testing.T) {
	ann, bob := newKey("ann"), newKey("bob")
	for want, change := range map[string]func(*Lock){
		"update LWE":  func(l *Lock) { l.Format = 2 },
		"was changed": func(l *Lock) { l.Key = newKey("ann").Public().Bytes() },
		"is damaged":  func(l *Lock) { l.Face = []byte("{}") },
	} {
		lock := sampleLock(ann)
		change(&lock)
		p := biometric.Protection{Kind: biometric.Wrapped, Password: "x", Name: "x"}
		p.Lock = must(docpkg.Enclose(must(json.Marshal(lock)), ann, noon, bob.Public()))
		var out bytes.Buffer
		if err := p.Protect(t.Context(), &out, section(nil)); err != nil {
			t.Fatal(err)
		}
		if _, err := readLock(section(out.Bytes()), []*docpkg.PrivateKey{bob}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzLock(f *testing.F) {
	f.Add(must(json.Marshal(sampleLock(newKey("ann")))))
	f.Fuzz(func(t *testing.T, body []byte) {
		var lock Lock
		if lock.parse(body) == nil && (lock.face == nil || lock.signer == nil) {
			t.Error("a lock without a face or a key was taken")
		}
	})
}
