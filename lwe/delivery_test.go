package lwe_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func TestAThreadShowsQueuedThenSentThenDelivered(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := recordMemo(o, ann, bob.Address, "")
	deliveryIs(t, ann, thread, bob.Address, lwe.Queued)
	ann.Sync()
	deliveryIs(t, ann, thread, bob.Address, lwe.Sent)
	bob.Sync()
	deliveryIs(t, ann, thread, bob.Address, lwe.Sent) // the receipt is still in her mailbox
	ann.Sync()
	deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
	threads, err := ann.Engine.Threads()
	o.Must(err)
	same(t, threads[0].Delivery, lwe.Delivered)
}

func TestReceiptsAndNotesOfManyThreadsShareOneMail(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	var threads []string
	for range 5 {
		threads = append(threads, recordMemo(o, ann, bob.Address, ""))
	}
	same(t, ann.Sync().Sent, 5) // each task has a mail that says what is asked
	same(t, bob.Sync().Sent, 1)
	ann.Sync()
	for _, thread := range threads {
		deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
		_, err := bob.Engine.Done(t.Context(), bob.Status(thread).Open[0].Task, lwe.Input{Outcome: "fine"})
		o.Must(err)
	}
	same(t, bob.Sync().Sent, 1)
	same(t, ann.Sync().Sent, 1)
	for _, thread := range threads {
		ann.Knows(thread, "finished", "write", "read")
	}
	same(t, bob.Sync().Sent, 0) // receipts are not confirmed
}

func TestALostMailIsSentAgainAfterItsBackOff(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "Dear Bob")
	bob.TakeMail()
	for _, wait := range []time.Duration{0, 10 * time.Minute, 109 * time.Minute} {
		o.Shift(wait)
		same(t, ann.Sync().Sent, 0)
	}
	o.Shift(2 * time.Minute)
	same(t, ann.Sync().Sent, 1)
	o.Settle()
	readsMemo(t, bob, "Dear Bob")
	deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
	same(t, len(o.Server.Mails(bob.Address, "")), 1) // the repeat is all that reminds him
	o.Shift(30 * 24 * time.Hour)
	same(t, ann.Sync().Sent, 0)
}

func TestResendsEndWithANoticeAndResendStartsThemAgain(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "")
	var hours []int
	for hour := 3; hour < 25*24; hour += 3 {
		if o.Shift(3*time.Hour + time.Second); ann.Sync().Sent > 0 {
			hours = append(hours, hour)
		}
	}
	same(t, fmt.Sprint(hours), "[3 27 99 267]")
	textHas(t, ann.IsTold("has never confirmed it").Text, bob.Address, "5 times", "lwe resend "+thread)
	textHas(t, deliveryIs(t, ann, thread, bob.Address, lwe.Sent), "has never confirmed it")
	bob.TakeMail()
	o.Must(ann.Engine.Resend(thread))
	o.Settle()
	bob.Sees("read ready")
	same(t, deliveryIs(t, ann, thread, bob.Address, lwe.Delivered), "")
	textHas(t, fmt.Sprint(ann.Engine.Resend(thread)), "is confirmed")
}

func TestALostReceiptCostsOneRepeatAndNoSecondTask(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "")
	bob.Sync()
	same(t, len(ann.TakeMail()), 1)
	o.Shift(3 * time.Hour)
	same(t, ann.Sync().Sent, 1)
	o.Settle()
	bob.Sees("read ready")
	deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
}

func TestALostReceiptForALargeFileIsMadeUpForWithoutTheFile(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := ann.New(o.Path(`
name: Scan
roles: {clerk: starter, reader: {}}
activities:
  scan: {by: clerk, next: read}
  read: {by: reader, next: end}`, "files/scan.bin", strings.Repeat("x", 2<<20)), office.Roles{"reader": {bob}})
	ann.Done("scan", "", nil)
	bob.Sync()
	same(t, len(ann.TakeMail()), 1)
	o.Shift(3 * time.Hour)
	ann.Sync()
	mails := o.Server.Mails(bob.Address, "")
	same(t, len(mails[len(mails)-1]) < 64<<10, true)
	o.Settle()
	deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
}

func TestAPartThatTheSenderMayNotSeeIsAskedForUntilItComes(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	ann.New(o.Path(`
name: Pay
roles: {clerk: starter, checker: {}, payer: {}}
fields: {salary: number}
activities:
  enter: {by: clerk, next: check}
  check: {by: checker, hide: [salary], next: pay}
  pay: {by: payer, next: end}`), office.Roles{"checker": {bob}, "payer": {cy}})
	ann.Done("enter", "", office.Fields{"salary": "4200"})
	o.Settle()
	bob.Done("check", "", nil)
	cy.Sync()
	ann.TakeMail() // the request is lost
	o.Settle()
	cy.Sees("pay waiting 1/2")
	for range 2 {
		o.Shift(time.Hour)
		o.Settle(cy, ann)
	}
	sameJSON(t, cy.Start("pay").Fields, `{"salary":4200}`)
}

func TestAMissingStepIsAskedFor(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "")
	o.Settle()
	bob.Done("read", "back", nil)
	o.Settle()
	// Bob's disk and his old mail are gone, but Ann still takes him to have the thread's first steps.
	key, err := bob.Engine.BackupKeys(office.Passphrase)
	o.Must(err)
	bob.Lose()
	o.Server.Alias(bob.Address, "empty@example.org")
	bob = o.Device(bob.Address, key)
	ann.Done("write", "", nil)
	bob.Sync()
	bob.Sees()
	o.Settle()
	bob.Sees("read ready")
	bob.Knows(thread, "running", "write", "read", "write")
}

func TestALostFinal250SendsTheSameBytesToNoSecondEffect(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := recordMemo(o, ann, bob.Address, "Dear Bob")
	recordMemo(o, ann, cy.Address, "")
	o.Server.LoseFinal250(1)
	report, err := ann.Engine.Sync(t.Context())
	same(t, errors.Is(err, lwe.ErrOffline), true)
	same(t, report.Sent, 1) // Cy's is not held up
	deliveryIs(t, ann, thread, bob.Address, lwe.Queued)
	ann.Sync()
	mails := o.Server.Mails(bob.Address, "")
	same(t, len(mails), 2)
	same(t, bytes.Equal(mails[0], mails[1]), true)
	same(t, bob.Sync().Sent, 1)
	bob.Sees("read ready")
	bob.Done("read", "fine", nil)
	o.Settle()
	ann.Knows(thread, "finished", "write", "read")
}

func TestALetterThatWaitedIsDatedAtSubmission(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	o.Server.SetQuota(0)
	sendMemo(o, ann, bob.Address, "")
	ann.IsTold("paused")
	o.Server.SetQuota(-1)
	o.Shift(48 * time.Hour)
	ann.Sync()
	header := string(headerOfMail(bob.TakeMail()[0]))
	textHas(t, header, "Date: Wed, 04 Mar 2026")
}

func TestNoMailBearsAnAutocryptHeader(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	o.Must(ann.Engine.Invite(bob.Address))
	o.Settle()
	sendMemo(o, ann, bob.Address, "")
	o.Settle()
	mails := append(o.Server.Mails(bob.Address, ""), o.Server.Mails(bob.Address, "LWE")...)
	same(t, len(mails) >= 3, true)
	for _, raw := range mails {
		same(t, bytes.Contains(bytes.ToLower(headerOfMail(raw)), []byte("autocrypt")), false)
	}
}

func TestAScriptThatWouldGoUnencryptedGetsAWarning(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	ann.New(o.Path(memoPath), office.Roles{"reader": {bob}})
	ann.Writes("write", "macro.js", "alert(1)")
	warnings := func() string {
		preview, err := ann.Engine.Preview(ann.Task("write").ID, lwe.Input{})
		o.Must(err)
		return fmt.Sprint(preview.Recipients[0].Warnings)
	}
	textHas(t, warnings(), "macro.js", "lwe contacts invite bob@example.org")
	o.Must(ann.Engine.Invite(bob.Address))
	o.Settle()
	same(t, warnings(), "[]")
}
