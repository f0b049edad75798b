package docpkg

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.org/lwe/docpkg/internal/pgp"
)

func TestKeySurvivesHowPeopleSaveIt(t *testing.T) {
	ann := newKey("Ann")
	text := string(pgp.Armour(pgp.PrivateArmour, ann.Bytes()))
	for name, saved := range map[string]string{
		"binary":       string(ann.Bytes()),
		"CRLF and BOM": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"in a note":    "Über my key:\n\n" + text + "\nKeep it safe.",
		"quoted":       "> " + strings.ReplaceAll(text, "\n", "\n> "),
		"no blank":     strings.Replace(text, "\n\n", "\nComment: mine\n", 1),
		"UTF-16":       must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
	} {
		keys, err := ParsePrivateKeys([]byte(saved), "")
		if err != nil || len(keys) != 1 || !bytes.Equal(keys[0].Bytes(), ann.Bytes()) {
			t.Errorf("%s: got %d keys, %v", name, len(keys), err)
		}
	}
	public := must(ParsePublicKey([]byte(ann.Public().Armoured())))
	if !bytes.Equal(public.Bytes(), ann.Public().Bytes()) || !public.Created().Equal(monday) ||
		!slices.Equal(public.Addresses(), []string{"ann@example.org"}) || len(public.Fingerprint()) != 40 {
		t.Errorf("the public key is %s of %v, made %v", public.Fingerprint(), public.Addresses(), public.Created())
	}
}

func TestBackupNeedsItsPassphraseAndLeavesKeysUsable(t *testing.T) {
	old, current := newKey("ann"), newKey("ann")
	before := current.Bytes()
	backup := must(BackupKeys([]*PrivateKey{current, old}, "café"))
	wantError(t, errorOf(ParsePrivateKeys(backup, "")), ErrPassphrase)
	wantError(t, errorOf(ParsePrivateKeys(backup, "cafe")), ErrPassphrase)
	restored := must(ParsePrivateKeys(backup, "cafe\u0301"))
	if len(restored) != 2 || !bytes.Equal(restored[0].Bytes(), before) ||
		!bytes.Equal(restored[1].Bytes(), old.Bytes()) {
		t.Fatal("the restored keys differ")
	}
	wantContents(t, newParcel(current, noise(9)).pack(old.Public()), old, noise(9))
	wantSaid(t, errorOf(BackupKeys(restored, "")), "needs a passphrase")
}

func TestWrongKeyFilesAreExplained(t *testing.T) {
	ann, bob := newKey("ann"), newKey("bob")
	wantSaid(t, errorOf(ParsePrivateKeys([]byte(ann.Public().Armoured()), "")), "this is a public key")
	wantSaid(t, errorOf(ParsePrivateKeys([]byte("Dear Bob"), "")), "not an OpenPGP key")
	wantSaid(t, errorOf(ParsePrivateKeys(ann.Bytes()[:150], "")), "damaged")
	wantSaid(t, errorOf(ParsePublicKey(ann.Bytes())), "secret key")
	wantSaid(t, errorOf(ParsePublicKey(append(ann.Public().Bytes(), bob.Public().Bytes()...))), "2 keys")
	renamed := bytes.Replace(ann.Public().Bytes(), []byte("ann@"), []byte("eve@"), 1)
	wantSaid(t, errorOf(ParsePublicKey(renamed)), "damaged")
	wantSaid(t, errorOf(GenerateKey("ann", monday)), "not a mail address")
	wantError(t, errorOf(ParsePublicKey(make([]byte, 2<<20))), ErrLimit)
}

func TestSubkeyGraftedOntoAnotherKeyIsIgnored(t *testing.T) {
	ann, eve := newKey("ann"), newKey("eve")
	header := []byte("\xce\x38\x04")
	_, subkey, found := bytes.Cut(eve.Public().Bytes(), header)
	if !found {
		t.Fatal("Eve's key has no subkey")
	}
	grafted := must(ParsePublicKey(slices.Concat(ann.Public().Bytes(), header, subkey)))
	if !bytes.Equal(grafted.Bytes(), ann.Public().Bytes()) {
		t.Error("Eve's subkey became part of Ann's key")
	}
}

func TestSealProvesBodyAndSigner(t *testing.T) {
	ann, bob := newKey("ann"), newKey("bob")
	sealed := must(Seal(ann, []byte("abc"), monday))
	if err := sealed.Verify(ann.Public()); err != nil {
		t.Fatal(err)
	}
	if id := sealed.ID(); id != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Errorf("the id is %s", id)
	}
	wantError(t, sealed.Verify(bob.Public()), ErrAltered)
	wantError(t, Sealed{[]byte("abd"), sealed.Signature}.Verify(ann.Public()), ErrAltered)
	wantError(t, Sealed{sealed.Body, nil}.Verify(ann.Public()), ErrAltered)
	wantError(t, Sealed{sealed.Body, append(sealed.Signature, 0)}.Verify(ann.Public()), ErrAltered)
}

func TestClocksDoNotMatter(t *testing.T) {
	ahead := must(GenerateKey("ann@example.org", monday.AddDate(60, 0, 0)))
	for _, years := range []int{-100, 0, 70} {
		now := monday.AddDate(years, 0, 0)
		if err := must(Seal(ahead, []byte("step"), now)).Verify(ahead.Public()); err != nil {
			t.Errorf("in %d: %v", now.Year(), err)
		}
		p := newParcel(ahead, noise(5))
		p.Date = now
		wantContents(t, p.pack(ahead.Public()), ahead, noise(5))
	}
}

func TestPartHashIsAsDocumented(t *testing.T) {
	salt := make([]byte, 32)
	const length = "\x00\x00\x00\x00\x00\x00\x00"
	want := fmt.Sprintf("%x", sha256.Sum256([]byte(length+"\x0aLWE part 1"+length+"\x20"+string(salt)+
		length+"\x0fann@example.org"+length+"\x06amount"+"120")))
	if got := must(HashPart(salt, "ann@example.org", "amount", strings.NewReader("120"))); got != want {
		t.Errorf("the hash is %s, want %s", got, want)
	}
	if must(HashPart(salt, "ann@example.org", "amount1", strings.NewReader("20"))) == want {
		t.Error("a byte can move from the content to the name")
	}
	wantSaid(t, errorOf(HashPart(salt[1:], "ann@example.org", "amount", strings.NewReader(""))), "31 bytes")
	if bytes.Equal(NewSalt(), NewSalt()) {
		t.Error("salts repeat")
	}
}
