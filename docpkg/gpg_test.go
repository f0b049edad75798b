package docpkg

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// gpg is stock GnuPG with a home of its own.
type gpg struct {
	t    *testing.T
	home string
}

func newGPG(t *testing.T) gpg {
	t.Helper()
	if _, err := exec.LookPath("gpg"); err != nil {
		t.Skip("gpg is not installed")
	}
	g := gpg{t, must(os.MkdirTemp("", "gpg"))} // t.TempDir is too long for the agent's socket
	t.Cleanup(func() {
		_ = exec.Command("gpgconf", "--homedir", g.home, "--kill", "gpg-agent").Run()
		_ = os.RemoveAll(g.home)
	})
	g.file("gpg-agent.conf", []byte("s2k-count 65536\ndisable-scdaemon\n"))
	return g
}

func (g gpg) file(name string, data []byte) string {
	name = filepath.Join(g.home, name)
	return must(name, os.WriteFile(name, data, 0o600))
}

// run returns gpg's output and its status lines.
func (g gpg) run(input []byte, args ...string) ([]byte, string) {
	g.t.Helper()
	cmd := exec.Command("gpg", append([]string{
		"--homedir", g.home, "--batch", "--disable-dirmngr", "--status-fd=2", "--trust-model=always",
		"--pinentry-mode=loopback", "--passphrase=secret",
	}, args...)...)
	var status bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &status
	out, err := cmd.Output()
	if err != nil {
		g.t.Fatalf("gpg %v: %v\n%s", args, err, &status)
	}
	return out, status.String()
}

func (g gpg) output(input []byte, args ...string) []byte {
	g.t.Helper()
	out, _ := g.run(input, args...)
	return out
}

// makeKey makes a key dated 2020 from "algorithm usage lifetime" of its primary key and of each subkey.
func (g gpg) makeKey(primary string, subkeys ...string) (fingerprint string) {
	g.t.Helper()
	const then = "--faked-system-time=20200101T000000!"
	start := []string{then, "--yes", "--quick-generate-key", "Dana Ö <dana@example.org>"}
	_, status := g.run(nil, append(start, strings.Fields(primary)...)...)
	fingerprint = regexp.MustCompile(`KEY_CREATED . (\w+)`).FindStringSubmatch(status)[1]
	for _, subkey := range subkeys {
		g.run(nil, append([]string{then, "--quick-add-key", fingerprint}, strings.Fields(subkey)...)...)
	}
	return fingerprint
}

func (g gpg) secret(fingerprint string) []byte {
	g.t.Helper()
	return g.output(nil, "--armor", "--export-secret-keys", fingerprint)
}

func (g gpg) wantGood(by *PrivateKey, input []byte, args ...string) []byte {
	g.t.Helper()
	out, status := g.run(input, args...)
	if !regexp.MustCompile(`VALIDSIG .*` + by.Public().Fingerprint()).MatchString(status) {
		g.t.Errorf("gpg %v found no good signature:\n%s", args, status)
	}
	return out
}

func TestGPGReadsWhatWeWrite(t *testing.T) {
	g, ann, bob := newGPG(t), newKey("ann"), newKey("bob")
	g.run([]byte(ann.Public().Armoured()), "--import")
	g.run(must(BackupKeys([]*PrivateKey{bob}, "secret")), "--import")
	p := newParcel(ann, noise(100_000))
	g.wantGood(ann, p.pack(), "--verify")
	if !bytes.Equal(g.wantGood(ann, p.pack(bob.Public()), "--decrypt"), p.archive()) {
		t.Error("gpg decrypted something other than the archive")
	}
	early := must(Seal(ann, []byte("a step\n"), monday.AddDate(-1, 0, 0)))
	g.wantGood(ann, early.Body, "--verify", g.file("step.sig", early.Signature), "-")
}

func TestWeReadWhatGPGWrites(t *testing.T) {
	g, ann, bob := newGPG(t), newKey("ann"), newKey("bob")
	g.run(append(ann.Bytes(), bob.Public().Bytes()...), "--import")
	content := bytes.Repeat([]byte("compressible "), 10_000)
	archive := newParcel(ann, content).archive()
	for _, options := range []string{
		"-s", "-s --armor", "-s --compress-algo=bzip2", "-se -r bob", "-se -r bob --compress-algo=zlib", "-se -R bob",
	} {
		data := g.output(archive, strings.Fields(options)...)
		wantContents(t, data, bob, content)
		if m := must(ReadMail(newLetter(data).Bytes())); len(m.Packages) != 1 {
			t.Errorf("%s: not found in a mail", options)
		}
		if !strings.Contains(options, "armor") {
			wantError(t, errorOf(unpack(append(data, 0), bob)), ErrAltered)
		}
	}
	wantSaid(t, errorOf(unpack(g.output(archive, "-e", "-r", "bob"), bob)), "not signed")
	wantSaid(t, errorOf(unpack(g.output(archive, "-s", "--digest-algo=SHA1"))), "SHA-1")
	if err := (Sealed{content, g.output(content, "-b")}).Verify(ann.Public()); err != nil {
		t.Error(err)
	}
	wantSaid(t, Sealed{content, g.output(content, "-b", "--digest-algo=SHA1")}.Verify(ann.Public()), "SHA-1")
	wantError(t, Sealed{content[:9], g.output(content[:9], "-b", "--textmode")}.Verify(ann.Public()), ErrAltered)
}

func TestGPGKeysWorkAsOurs(t *testing.T) {
	for name, recipe := range map[string][]string{
		"RSA":            {"rsa2048 sign never", "rsa2048 encr never"},
		"RSA, one key":   {"rsa2048 sign,encr never"},
		"Ed25519":        {"ed25519 sign never", "cv25519 encr never"},
		"NIST":           {"nistp384 sign never", "nistp384 encr never"},
		"signing subkey": {"ed25519 cert never", "ed25519 sign never", "cv25519 encr never"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGPG(t)
			fingerprint := g.makeKey(recipe[0], recipe[1:]...)
			export := g.secret(fingerprint)
			if name == "signing subkey" { // its owner keeps the primary key offline
				export = g.output(nil, "--export-secret-subkeys")
			}
			wantError(t, errorOf(ParsePrivateKeys(export, "")), ErrPassphrase)
			dana := must(ParsePrivateKeys(must(ParsePrivateKeys(export, "secret"))[0].Bytes(), ""))[0]
			if dana.Public().Fingerprint() != fingerprint || dana.CheckExpiry(monday) != nil {
				t.Errorf("the key is %s, %v", dana.Public().Fingerprint(), dana.CheckExpiry(monday))
			}
			p := newParcel(dana, noise(30))
			wantContents(t, p.pack(dana.Public()), dana, noise(30))
			g.wantGood(dana, p.pack(dana.Public()), "--decrypt")
			wantContents(t, g.output(p.archive(), "-se", "-r", "dana"), dana, noise(30))
		})
	}
}

func TestUnfitGPGKeysAreExplained(t *testing.T) {
	g := newGPG(t)
	refusal := func(export []byte) error { return errorOf(ParsePrivateKeys(export, "secret")) }
	wantSaid(t, refusal(g.secret(g.makeKey("ed25519 sign never"))), "cannot decrypt")
	wantSaid(t, refusal(g.secret(g.makeKey("ed25519 cert never", "cv25519 encr never"))), "cannot sign")
	wantSaid(t, refusal(g.secret(g.makeKey("rsa1024 sign,encr never"))), "too weak")

	fingerprint := g.makeKey("ed25519 sign never", "cv25519 encr never")
	stub := g.output(nil, "--export-secret-subkeys", fingerprint)
	wantSaid(t, refusal(stub), "left out")
	wantSaid(t, refusal(bytes.Replace(stub, []byte("GNU\x01"), []byte("GNU\x02"), 1)), "smartcard")

	step := must(Seal(must(ParsePrivateKeys(g.secret(fingerprint), "secret"))[0], []byte("step"), monday))
	revocation := must(os.ReadFile(filepath.Join(g.home, "openpgp-revocs.d", fingerprint+".rev")))
	g.run(bytes.Replace(revocation, []byte(":-----BEGIN"), []byte("-----BEGIN"), 1), "--import")
	wantSaid(t, refusal(g.secret(fingerprint)), "revoked")
	revoked := must(ParsePublicKey(must(ParsePublicKey(g.output(nil, "--export", fingerprint))).Bytes()))
	if err := step.Verify(revoked); err != nil {
		t.Errorf("an earlier step no longer verifies: %v", err)
	}
	p := newParcel(newKey("ann"))
	wantSaid(t, Pack(new(bytes.Buffer), p.Manifest, p.content, p.signer, revoked), "revoked")
}

func TestExpiredKeyIsReportedAndStillOpensOldMail(t *testing.T) {
	g := newGPG(t)
	dana := must(ParsePrivateKeys(g.secret(g.makeKey("ed25519 sign 10d", "cv25519 encr 10d")), "secret"))[0]
	wantSaid(t, dana.CheckExpiry(monday), "expired on 11 January 2020")
	if err := dana.CheckExpiry(dana.Public().Created()); err != nil {
		t.Error(err)
	}
	wantContents(t, newParcel(dana, noise(3)).pack(dana.Public()), dana, noise(3))
}

func TestOtherPeoplesSignaturesAreDropped(t *testing.T) {
	g, ann := newGPG(t), newKey("ann")
	g.makeKey("ed25519 sign never")
	g.run(ann.Public().Bytes(), "--import")
	g.run(nil, "--quick-sign-key", ann.Public().Fingerprint())
	export := g.output(nil, "--export", "ann@")
	minimal := must(ParsePublicKey(export)).Bytes()
	if len(export) <= len(minimal) || !bytes.Equal(minimal, ann.Public().Bytes()) {
		t.Errorf("%d bytes became %d, want %d", len(export), len(minimal), len(ann.Public().Bytes()))
	}
}
