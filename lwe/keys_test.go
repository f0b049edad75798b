package lwe_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func TestAKeyIsMadeAtLoginPinnedAndConfirmedByMailBothWays(t *testing.T) {
	o := office.New(t)
	ann, bob, _, _ := purchase(o)
	same(t, len(strings.Fields(fingerprintOf(o, ann))), 10)
	o.Must(bob.Engine.Fetch(t.Context()))
	same(t, contactOf(o, bob, ann).Fingerprint, fingerprintOf(o, ann))
	same(t, contactOf(o, bob, ann).Confirmed, "")
	o.Settle()
	same(t, contactOf(o, bob, ann).Confirmed, "mail")
	same(t, contactOf(o, ann, bob).Confirmed, "mail")
	same(t, o.Server.Sent(), 3) // the task, its receipt, and the answer to the receipt's challenge
	o.Shift(30 * 24 * time.Hour)
	o.Settle()
	same(t, o.Server.Sent(), 3)
}

func TestAKeyThatNeverAnswersIsChallengedOnlyAFewTimes(t *testing.T) {
	o := office.New(t)
	ann, bot := o.Person("ann"), o.Person("bot")
	ann.New(o.Path(stampPath, "services/stamp.lua", stampService), office.Roles{"stamper": {bot}, "filer": {ann}})
	ann.Done("write", "", nil)
	for range 40 {
		bot.Sync()
		o.Shift(36 * time.Hour)
	}
	mentions(t, bot.Task("stamp").Note, "once ann@example.org has confirmed their key")
	same(t, len(o.Server.Mails(ann.Address, "")), 4)
	o.Settle()
	ann.Sees("file ready")
}

func TestAFingerprintIsComparedInAnySpacingOrCase(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, _ := purchase(o)
	failsSaying(t, bob.Engine.Confirm(ann.Address, fingerprintOf(o, ann)), "no key of ann@example.org is known yet")
	o.Settle()
	right := fingerprintOf(o, ann)
	for _, wrong := range []string{fingerprintOf(o, cy), right[:len(right)-1], right[:9], ""} {
		failsSaying(t, bob.Engine.Confirm(ann.Address, wrong), "not the fingerprint")
	}
	same(t, contactOf(o, bob, ann).Confirmed, "mail")
	for _, typed := range []string{
		right, strings.ToLower(right), "0x" + strings.ReplaceAll(right, " ", ""), strings.ReplaceAll(right, " ", ":"),
		" " + strings.ReplaceAll(right, " ", "\u00a0\r\n"),
	} {
		o.Must(bob.Engine.Confirm("Ann <ANN@example.org>", typed))
	}
	same(t, contactOf(o, bob, ann).Confirmed, "fingerprint")
}

func TestABackupNeedsItsPassphraseAndBringsTheWorkBack(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, thread := purchase(o)
	o.Settle()
	bob.Done("approve", "return", nil)
	o.Settle()
	ann.Done("request", "", office.Fields{"amount": "8000"})
	o.Settle()
	_, err := bob.Engine.BackupKeys("short")
	failsSaying(t, err, "at least 8 characters")
	backup, before := backupOf(o, bob), fingerprintOf(o, bob)
	bob.Lose()

	bob = o.Device(bob.Address, nil)
	fresh := fingerprintOf(o, bob)
	for _, wrong := range []string{"", "not the passphrase"} {
		same(t, errors.Is(bob.Engine.UseKey("", backup, wrong), lwe.ErrPassphrase), true)
	}
	same(t, fingerprintOf(o, bob), fresh)
	o.Must(bob.Engine.UseKey("", bytes.ReplaceAll(backup, []byte("\n"), []byte("\r\n")), office.Passphrase))
	same(t, fingerprintOf(o, bob), before)
	o.Settle()
	sameJSON(t, bob.Start("approve").Fields, `{"amount":8000,"item":"Microscope"}`)
	bob.Done("approve", "approve", nil)
	o.Settle()
	cy.Sees("countersign ready")
	ann.Knows(thread, "running", "request", "approve", "request", "approve")
}

func TestAnExistingGPGKeyTakesOverInARunningThread(t *testing.T) {
	gpg := stockGPG(t)
	gpg(
		nil,
		"--faked-system-time=20200101T000000!",
		"--quick-generate-key",
		"Bob <bob@example.org>",
		"future-default",
		"default",
		"never",
	)
	secret, _ := gpg(nil, "--armor", "--export-secret-keys")
	public, _ := gpg(nil, "--armor", "--export")
	_, listing := gpg(public, "--import")

	o := office.New(t)
	ann, bob, cy, thread := purchase(o)
	o.Settle()
	failsSaying(t, bob.Engine.UseKey("", public, ""), "needs the secret one")
	o.Must(bob.Engine.UseKey("", secret, office.Passphrase))
	mentions(t, listing, strings.ReplaceAll(fingerprintOf(o, bob), " ", ""))
	bob.Done("approve", "approve", nil)
	o.Settle()
	cy.Done("countersign", "approve", nil)
	o.Settle()
	ann.Knows(thread, "finished", "request", "approve", "countersign")
	same(t, contactOf(o, ann, bob).Fingerprint, fingerprintOf(o, bob))
}

func TestEveryoneChangesKeyInARunningThread(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, thread := purchase(o)
	o.Settle()
	old := fingerprintOf(o, bob)
	o.Must(ann.Engine.Confirm(bob.Address, old))
	for _, person := range []*office.Person{bob, ann, ann} { // the holder, and twice the owner and past signer
		o.Must(person.Engine.ChangeKey(""))
	}
	o.Settle()
	mentions(t, ann.IsTold("bob@example.org has changed their key").Text, fingerprintOf(o, bob))
	contact := contactOf(o, ann, bob)
	same(
		t,
		[3]string{contact.Fingerprint, contact.Confirmed, contact.Earlier[0]},
		[3]string{fingerprintOf(o, bob), "fingerprint", old},
	)

	bob.Done("approve", "approve", nil)
	o.Settle()
	cy.Knows(thread, "running", "request", "approve") // he has never met Ann's first key
	same(t, contactOf(o, cy, ann).Fingerprint, fingerprintOf(o, ann))
	cy.Done("countersign", "approve", nil)
	o.Settle()
	ann.Knows(thread, "finished", "request", "approve", "countersign")
	same(t, marksOn(cy, thread, "request"), "earlier key")
}

func TestMailOnItsWayDuringAChangeOfKeyIsNotLost(t *testing.T) {
	o := office.New(t)
	ann, bob, _, thread := purchase(o)
	o.Settle()
	bob.Done("approve", "return", nil)
	slow := ann.TakeMail()
	o.Must(bob.Engine.ChangeKey(""))
	o.Must(ann.Engine.ChangeKey(""))
	o.Settle()
	ann.PutMail(slow...)
	o.Settle()
	ann.IsTold("their LWE sends it again with their present key")
	o.Shift(3 * time.Hour)
	o.Settle()
	ann.Sees("request ready")
	ann.Knows(thread, "running", "request", "approve")
}

const relayPath = `
name: Relay
roles: {author: starter, editor: {}, printer: {}}
activities:
  write: {by: author, next: edit}
  edit: {by: editor, edit: [files], outcomes: {pass: print, more: proof, return: write}}
  proof: {by: editor, next: print}
  print: {by: printer, next: end}`

// relay has Ann send a text to Bob, encrypted. Cy prints, and has met nobody.
func relay(o *office.Office) (ann, bob, cy *office.Person, thread string) {
	ann, bob, cy = o.Person("ann"), o.Person("bob"), o.Person("cy")
	acquaint(o, ann, bob)
	thread = ann.New(
		o.Path(relayPath, "files/text.txt", "Once upon a time"),
		office.Roles{"editor": {bob}, "printer": {cy}},
	)
	ann.Done("write", "", nil)
	o.Settle()
	return ann, bob, cy, thread
}

func TestWhatARejectedKeySignsIsIgnored(t *testing.T) {
	o := office.New(t)
	ann, bob, _, thread := relay(o)
	genuine := fingerprintOf(o, bob)
	impostor := turnCheat(o, bob, thread).posingAs(bob.Address)
	impostor.sends(ann, impostor.seal(impostor.completing("edit", "return", taskFor("write", ann))))
	ann.Sync()
	ann.IsTold("signed with a new key")
	failsSaying(t, ann.Engine.RejectKey(bob.Address, genuine), "no such new key")
	o.Must(ann.Engine.RejectKey(bob.Address, ""))
	impostor.sends(ann, impostor.seal(impostor.completing("edit", "return", taskFor("write", ann))))
	same(t, ann.Sync().Sent, 0)
	ann.Sees()
	same(t, contactOf(o, ann, bob).Fingerprint, genuine)
	same(t, len(contactOf(o, ann, bob).NewKeys), 0)
}

func TestAHomeIsRebuiltFromMailUnderEarlierKeys(t *testing.T) {
	o := office.New(t)
	ann, bob, _, thread := relay(o)
	bob.Writes("edit", "text.txt", "Twice upon a time")
	bob.Done("edit", "more", nil)
	o.Must(bob.Engine.ChangeKey(""))
	o.Must(ann.Engine.ChangeKey(""))
	o.Settle()
	bob.Lose()
	bob = o.Device(bob.Address, backupOf(o, bob))
	bob.Sync() // from the mailbox alone
	bob.Knows(thread, "running", "write", "edit")
	same(t, bob.Reads("proof", "text.txt"), "Twice upon a time")
	same(t, contactOf(o, bob, ann).Fingerprint, fingerprintOf(o, ann))
}

func TestABackupVouchesForANewKeyThatALostDeviceNeverAnnounced(t *testing.T) {
	o := office.New(t)
	ann, bob, _, _ := relay(o)
	o.Must(bob.Engine.ChangeKey(""))
	backup := backupOf(o, bob)
	bob.Lose()
	bob = o.Device(bob.Address, backup)
	o.Settle()
	bob.Done("edit", "more", nil)
	o.Settle()
	same(t, contactOf(o, ann, bob).Fingerprint, fingerprintOf(o, bob))
	same(t, len(contactOf(o, ann, bob).NewKeys), 0)
}
