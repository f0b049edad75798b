package lwe_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// approvedPurchase is a purchase that Bob and Cy have approved.
func approvedPurchase(o *office.Office) (ann, bob *office.Person, thread string) {
	o.T.Helper()
	ann, bob, cy, thread := purchase(o)
	o.Settle()
	bob.Records("approve", lwe.Input{Outcome: "approve", Comment: "Within the budget"})
	o.Settle()
	cy.Done("countersign", "approve", nil)
	o.Settle()
	return ann, bob, thread
}

func exportedAs(o *office.Office, by *office.Person, thread, name string) string {
	o.T.Helper()
	file := filepath.Join(o.T.TempDir(), name)
	o.Must(by.Engine.Export(thread, file))
	return file
}

func savedAs(t testing.TB, name string, content []byte) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// soundRecord checks that a record is sound, and that each text is in one of its remarks.
func soundRecord(t *testing.T, file string, remarks ...string) lwe.Verification {
	t.Helper()
	found, err := lwe.Verify(file)
	if err != nil || !found.Sound || len(found.Problems) > 0 {
		t.Fatalf("the record should be sound: %v %q", err, found.Problems)
	}
	linesHold(t, found.Remarks, remarks...)
	return found
}

func linesHold(t *testing.T, lines []string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, text) }) {
			t.Errorf("%q is not in:\n%s", text, strings.Join(lines, "\n"))
		}
	}
}

func noRecord(t *testing.T, content []byte, text string) {
	t.Helper()
	if _, err := lwe.Verify(savedAs(t, "record.lwe", content)); err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func TestARecordVerifiesWithoutAHomeAndLeavesNothingBehind(t *testing.T) {
	o := office.New(t)
	ann, _, thread := approvedPurchase(o)
	file, scratch := exportedAs(o, ann, thread, "purchase.lwe"), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	t.Setenv("LWE_HOME", filepath.Join(scratch, "home"))
	found := soundRecord(t, file, "cannot show that no later step exists")
	same(t, len(found.Remarks), 1)
	same(t, found.ExportedBy, ann.Address)
	same(t, found.Status.ID, thread)
	same(t, string(found.Status.State), "finished")
	same(t, len(found.Status.History), 3)
	same(t, found.Status.History[1].Comment, "Within the budget")
	sameJSON(t, found.Status.Fields, `{"amount":9000,"item":"Microscope"}`)
	same(t, len(found.Signers), 3)
	same(t, found.Signers[0].Confirmed+" "+found.Signers[1].Confirmed, "own mail")
	left, _ := os.ReadDir(scratch)
	same(t, len(left), 0)
	if info, _ := os.Stat(file); runtime.GOOS != "windows" {
		same(t, info.Mode().Perm(), 0o600)
	}
}

func TestARecordWithAnyByteChangedOrMissingIsRefused(t *testing.T) {
	o := office.New(t)
	ann, _, _, thread := purchase(o)
	whole := []byte(readFile(t, exportedAs(o, ann, thread, "purchase.lwe")))
	file := savedAs(t, "changed.lwe", nil)
	for at := range whole {
		if at > 200 && at < len(whole)-300 && at%61 != 0 { // every byte of the OpenPGP framing, and some of the rest
			continue
		}
		changed := bytes.Clone(whole)
		changed[at] ^= 1
		for what, content := range map[string][]byte{"changed": changed, "cut": whole[:at]} {
			o.Must(os.WriteFile(file, content, 0o600))
			if _, err := lwe.Verify(file); err == nil {
				t.Errorf("a record of %d bytes verifies though %s at byte %d", len(whole), what, at)
			}
		}
	}
	noRecord(t, whole[:len(whole)/2], "not an intact record")
	noRecord(t, append(whole, 'x'), "not an intact record")
}

func TestWhatIsNotARecordIsCalledWhatItIs(t *testing.T) {
	o := office.New(t)
	ann, bob, _, _ := purchase(o)
	plain := bob.TakeMail()[0]
	bob.PutMail(plain)
	bob.Sync()
	for _, raw := range [][]byte{plain, ann.TakeMail()[0]} { // the second is encrypted
		mail, err := docpkg.ReadMail(raw)
		o.Must(err)
		noRecord(t, mail.Packages[0], "a package that LWE mailed to someone")
		noRecord(t, raw, "it is a mail with a package")
	}
	noRecord(t, []byte("%PDF-1.4\n"), "save the record that is attached")
	noRecord(t, []byte("Dear auditor"), "it is not a record")
	noRecord(t, nil, "it is not a record")
}

func TestAnExportThatCannotBeWrittenSaysWhy(t *testing.T) {
	o := office.New(t)
	ann, _, _, thread := purchase(o)
	dir := t.TempDir()
	for _, c := range []struct{ thread, file, want string }{
		{thread, dir, "is a folder"},
		{thread, filepath.Join(dir, "nowhere", "r.lwe"), "check that the folder exists"},
		{"ZZZZ", filepath.Join(dir, "r.lwe"), "knows no thread"},
	} {
		if err := ann.Engine.Export(c.thread, c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
	left, _ := os.ReadDir(dir)
	same(t, len(left), 0)
}

func TestStockGPGVerifiesARecord(t *testing.T) {
	if _, err := exec.LookPath("gpg"); err != nil {
		t.Skip("gpg is not installed")
	}
	o := office.New(t)
	ann, _, thread := approvedPurchase(o)
	file, ring := exportedAs(o, ann, thread, "purchase.lwe"), t.TempDir()
	unpacked, err := docpkg.Unpack(strings.NewReader(readFile(t, file)), nil)
	o.Must(err)
	gpg := func(args ...string) (string, error) {
		out, err := exec.Command("gpg", append([]string{"--homedir", ring, "--batch", "--no-autostart",
			"--ignore-time-conflict", "--ignore-valid-from", "--status-fd", "1"}, args...)...).CombinedOutput()
		return string(out), err
	}
	_, err = gpg("--import", savedAs(t, "ann.key", unpacked.Keys[0].Key))
	o.Must(err)
	fingerprint := strings.ReplaceAll(soundRecord(t, file).Signers[0].Fingerprint, " ", "")
	if out, err := gpg("--verify", file); err != nil || !strings.Contains(out, "VALIDSIG "+fingerprint) {
		t.Fatalf("gpg: %v\n%s", err, out)
	}
	forged := strings.Replace(readFile(t, file), "Microscope", "Microscopy", 1)
	if out, err := gpg("--verify", savedAs(t, "forged.lwe", []byte(forged))); err == nil {
		t.Fatalf("gpg takes a changed record:\n%s", out)
	}
}
