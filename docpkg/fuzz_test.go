package docpkg

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// checkUnpack demands a documented error, or pieces as long as the manifest says.
func checkUnpack(t *testing.T, data []byte, own *PrivateKey) {
	p, err := unpack(data, own)
	if err != nil {
		is := func(known error) bool { return errors.Is(err, known) }
		if !slices.ContainsFunc([]error{ErrNotPackage, ErrAltered, ErrNoKey, ErrNewer, ErrLimit}, is) {
			t.Fatalf("an undocumented error: %v", err)
		}
		return
	}
	contents, err := contentsOf(p)
	fits := func(e entry, content []byte) bool { return e.piece.Length == int64(len(content)) }
	if err != nil || !slices.EqualFunc(entries(&p.Manifest), contents, fits) {
		t.Fatalf("the pieces do not fit the manifest (%v)", err)
	}
}

func FuzzUnpack(f *testing.F) {
	bob := goldenKey()
	f.Add(golden("signed.lwe"))
	f.Add(golden("encrypted.lwe"))
	f.Add(append([]byte("\xa3\x00"), golden("signed.lwe")...))
	f.Fuzz(func(t *testing.T, data []byte) { checkUnpack(t, data, bob) })
}

func FuzzSignedArchive(f *testing.F) {
	bob := goldenKey()
	f.Add(newParcel(bob, noise(4), nil).archive())
	f.Fuzz(func(t *testing.T, archive []byte) { checkUnpack(t, signed(bob, archive), bob) })
}

func FuzzSignedManifest(f *testing.F) {
	bob := goldenKey()
	f.Add(must(json.Marshal(newParcel(bob, noise(4)).Manifest)))
	f.Fuzz(func(t *testing.T, manifest []byte) {
		checkUnpack(t, signed(bob, tarOf(file{manifestName, manifest}, file{"000001", noise(4)})), bob)
	})
}

func FuzzKeys(f *testing.F) {
	bob := goldenKey()
	f.Add(bob.Bytes())
	f.Add(bob.Public().Bytes())
	f.Add(golden("ann.asc"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if key, err := ParsePublicKey(data); err == nil {
			if !bytes.Equal(must(ParsePublicKey(key.Bytes())).Bytes(), key.Bytes()) {
				t.Fatal("a minimal key changes when it is read again")
			}
		}
		keys, _ := ParsePrivateKeys(data, "")
		for _, key := range keys {
			must(0, must(Seal(key, data, monday)).Verify(key.Public()))
		}
	})
}

func FuzzSignature(f *testing.F) {
	bob := goldenKey()
	f.Add(must(Seal(bob, []byte("approve"), monday)).Signature)
	f.Fuzz(func(t *testing.T, signature []byte) {
		wantError(t, Sealed{[]byte("reject"), signature}.Verify(bob.Public()), ErrAltered)
	})
}

func FuzzReadMail(f *testing.F) {
	pkg := golden("encrypted.lwe")[:200]
	for _, mails := range []map[string]string{mangled(pkg), bounces(string(newLetter(pkg).Bytes()))} {
		for _, raw := range mails {
			f.Add([]byte(raw))
		}
	}
	f.Add(append([]byte("\n"), plain("application/ms-tnef", string(winmail("a.lwe", pkg)))...))
	f.Fuzz(func(t *testing.T, raw []byte) {
		m, err := ReadMail(raw)
		if err != nil {
			wantError(t, err, ErrLimit)
			return
		}
		if m.Packages != nil && (m.Bounce != nil || Glance(raw, true) != Related) {
			t.Error("a package in a bounce, or in a mail that would not be fetched")
		}
		if !utf8.ValidString(m.Subject) || strings.ContainsAny(m.Subject, "\r\n") {
			t.Errorf("the subject is %q", m.Subject)
		}
	})
}

func FuzzLetter(f *testing.F) {
	pkg := golden("encrypted.lwe")[:200]
	f.Add("Größe\r\nBcc: x", "text\r--=_lwe_00c0ffee00c0ffee\n", "名前", "Bob <bob@example.org>")
	f.Fuzz(func(t *testing.T, subject, text, name, to string) {
		l := newLetter(pkg)
		l.Subject, l.Text, l.Name = subject, text, name
		wantStrict(t, l.Bytes(), 78)
		l.To = to
		m := must(ReadMail(l.Bytes()))
		if m.Tag != l.Tag || !slices.ContainsFunc(m.Packages, func(p []byte) bool { return bytes.Equal(p, pkg) }) {
			t.Errorf("the letter came back as %+v", m)
		}
	})
}

func FuzzFileName(f *testing.F) {
	for _, name := range []string{"../CON.txt ", "a/e\u0301~1.\u200c", strings.Repeat("é.", 200), "\xff\\"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		clean := CleanFileName(name)
		if err := CheckFileNames([]string{clean}); err != nil || !fs.ValidPath(clean) {
			t.Errorf("%q is cleaned to %q: %v", name, clean, err)
		}
	})
}
