package lwe_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const offerPath = `
name: Job offer
title: "Offer to {candidate}"
retain: 30d
roles: {recruiter: starter, head: {}, facilities: {}}
fields: {candidate: text, salary: money, desk: text, terms: {type: text, multiline: true}}
activities:
  draft: {by: recruiter, edit: [candidate, salary, terms, files], next: agree}
  agree:
    by: head
    outcomes: {approve: {first: [{if: salary > 100, to: seat}, {to: end}]}, reject: end}
  seat: {by: facilities, read: [candidate], edit: [desk], next: confirm}
  confirm: {by: recruiter, edit: [terms], next: {end: hired}}
`

// offerSecrets is something of each part of the offer. Cy may read the first two.
var offerSecrets = []string{
	"Ζωή Ковальчук", "Window-seat-17", "73519.25", "Three-days-remote",
	"Contract-wording", "Scanned-page", "Worth-every-penny",
}

// jobOffer takes an offer through Ann, Bob and Cy, and back to Ann, who changes its terms.
func jobOffer(o *office.Office, settle func()) (ann, bob, cy *office.Person, thread string) {
	o.T.Helper()
	ann, bob, cy = o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread = ann.New(o.Path(offerPath), office.Roles{"head": {bob}, "facilities": {cy}})
	ann.Writes("draft", "contract.txt", "Contract-wording")
	ann.Writes("draft", "scan.bin", strings.Repeat("Scanned-page", 6000)) // too large for the database
	ann.Done("draft", "",
		office.Fields{"candidate": offerSecrets[0], "salary": "73519.25", "terms": "Three-days-remote"})
	settle()
	bob.Records("agree", lwe.Input{Outcome: "approve", Comment: "Worth-every-penny"})
	settle()
	cy.Done("seat", "", office.Fields{"desk": "Window-seat-17"})
	settle()
	ann.Done("confirm", "", office.Fields{"terms": "Two days remote"})
	settle()
	return ann, bob, cy, thread
}

// secretsIn returns the offer's secrets that are anywhere in a file or folder, with where they are.
func secretsIn(t *testing.T, root string) (found map[string]string) {
	t.Helper()
	found = map[string]string{}
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "-shm") { // closing that would drop SQLite's locks
			return err
		}
		content, err := os.ReadFile(name)
		for _, secret := range offerSecrets {
			if bytes.Contains(content, []byte(secret)) || strings.Contains(name, secret) {
				found[secret] = name
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestARecordHoldsOnlyWhatItsExporterMayRead(t *testing.T) {
	o := office.New(t)
	ann, _, cy, thread := jobOffer(o, func() { o.Settle() })
	all := exportedAs(o, ann, thread, "all.lwe")
	soundRecord(t, all, `decided "approve" on an earlier version. Changed since: Terms`)
	same(t, len(secretsIn(t, all)), len(offerSecrets))

	narrow := exportedAs(o, cy, thread, "narrow.lwe")
	found := soundRecord(t, narrow,
		"may not read them: versions of Comment, Salary, Terms, contract.txt, scan.bin", "Route unchecked")
	sameJSON(t, found.Status.Fields, `{"candidate":"Ζωή Ковальчук","desk":"Window-seat-17"}`)
	for _, file := range []string{narrow, exportedAs(o, cy, thread, "f.json"), exportedAs(o, cy, thread, "f.xml")} {
		secrets := secretsIn(t, file)
		if len(secrets) != 2 || secrets[offerSecrets[0]] == "" || secrets[offerSecrets[1]] == "" {
			t.Errorf("Cy's export holds %v", secrets)
		}
	}
}

func TestRetainPurgesEveryHomeAndLeavesTheHistoryVerifiable(t *testing.T) {
	o := office.New(t)
	mails := map[string][][]byte{}
	ann, bob, cy, thread := jobOffer(o, func() {
		for _, address := range []string{"ann@example.org", "bob@example.org", "cy@example.org"} {
			for _, mail := range o.Server.Take(address) {
				mails[address] = append(mails[address], mail)
				o.Server.Deliver(address, "", mail)
			}
		}
		o.Settle()
	})
	o.Shift(29 * 24 * time.Hour)
	o.Settle()
	same(t, len(secretsIn(t, ann.Engine.Home())), len(offerSecrets))

	o.Shift(2 * 24 * time.Hour)
	for _, when := range []string{"after the purge", "after its mail came again"} {
		o.Settle()
		for _, person := range []*office.Person{ann, bob, cy} {
			if secrets := secretsIn(t, person.Engine.Home()); len(secrets) > 0 {
				t.Errorf("%s, the home of %s holds %v", when, person.Address, secrets)
			}
			file := exportedAs(o, person, thread, "purged.lwe")
			found := soundRecord(t, file, "Purged, so that only their hashes remain: Candidate")
			same(t, found.Status.Result, "hired")
			same(t, len(secretsIn(t, file)), 0)
			if len(mails[person.Address]) == 0 {
				t.Fatalf("no mail for %s was kept", person.Address)
			}
			person.PutMail(mails[person.Address]...)
		}
	}
}

func TestARecordListsKeysAndTheOwnersInterventions(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, thread := purchase(o)
	bob.Sync()
	soundRecord(t, exportedAs(o, bob, thread, "early.lwe"), "Unconfirmed key", "belongs to ann@example.org")
	o.Must(ann.Engine.ChangeKey(ann.Address))
	o.Must(ann.Engine.Cancel(thread, "No money left"))
	o.Settle(ann, bob, cy)
	for _, person := range []*office.Person{ann, bob} {
		found := soundRecord(t, exportedAs(o, person, thread, "late.lwe"), "Change of key: ann@example.org went from",
			"Both keys signed the handover",
			`"cancel" by the owner, ann@example.org. The reason given is "No money left"`)
		linesHold(t, found.Status.Steps[0].Marks, "earlier key")
	}
}

func TestThePDFShowsTheRecordAndCarriesIt(t *testing.T) {
	for _, tool := range []string{"pdftotext", "pdfdetach"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
	o := office.New(t)
	ann, _, _, thread := jobOffer(o, func() { o.Settle() })
	file, attached := exportedAs(o, ann, thread, "Offer.PDF"), filepath.Join(t.TempDir(), "attached.lwe")
	o.Must(exec.Command("pdfdetach", "-save", "1", "-o", attached, file).Run())
	found := soundRecord(t, attached)
	text, err := exec.Command("pdftotext", "-layout", file, "-").Output()
	o.Must(err)
	linesHold(t, []string{string(text)},
		"Offer to Ζωή Ковальчук", "This record is sound", "finished, with the result: hired",
		"unknown path", found.Signers[1].Fingerprint, "09:00:00 UTC", "Agree: approve", "Worth-every-penny",
		"approved an earlier version", "Three-days-remote → Two days remote", "73519.25", "72000", "Page 1 of 2",
		fmt.Sprintf("%x", sha256.Sum256([]byte("Contract-wording"))), "lwe verify record-"+thread+".lwe",
		fmt.Sprintf("%x", sha256.Sum256([]byte(readFile(t, attached)))))
}

// Records outlive releases, so this file never changes.
func TestARecordOfFormat1StillVerifies(t *testing.T) {
	found := soundRecord(t, filepath.Join("testdata", "v1", "record.lwe"), "on an earlier version")
	same(t, found.ExportedBy, "ann@example.org")
	same(t, found.Status.Result, "hired")
	same(t, len(found.Status.History), 4)
	same(t, len(found.Status.Files), 2)
	sameJSON(t, found.Status.Fields,
		`{"candidate":"Ζωή Ковальчук","desk":"Window-seat-17","salary":73519.25,"terms":"Two days remote"}`)
}
