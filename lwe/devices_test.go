package lwe_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// secondDevice logs someone in on a new home with their key backup. It has not synced yet.
func secondDevice(o *office.Office, p *office.Person) *office.Person {
	o.T.Helper()
	key, err := p.Engine.BackupKeys(office.Passphrase)
	o.Must(err)
	return o.Device(p.Address, key)
}

// knowledge describes all that must be alike on one person's devices.
func knowledge(o *office.Office, p *office.Person) string {
	o.T.Helper()
	var text strings.Builder
	tasks, err := p.Engine.Todo(lwe.ByThread)
	o.Must(err)
	for _, task := range tasks {
		fmt.Fprintln(&text, "task", task.ID, task.Activity, task.State)
	}
	threads, err := p.Engine.Threads()
	o.Must(err)
	described := map[string]string{}
	for _, thread := range threads {
		status := p.Status(thread.ID)
		described[thread.ID] = fmt.Sprint(status.State, " ", status.Delivery, len(status.Steps), status.Fields,
			status.Files)
	}
	contacts, err := p.Engine.Contacts()
	o.Must(err)
	for _, c := range contacts {
		fmt.Fprintln(&text, "contact", c.Address, c.Fingerprint, c.Confirmed, c.Trusted)
	}
	library, err := p.Engine.Library()
	o.Must(err)
	for _, path := range library {
		fmt.Fprintln(&text, "path", path.ID, path.Publisher, path.Offered)
	}
	trusted, err := p.Engine.Trusted()
	o.Must(err)
	return fmt.Sprintln(text.String(), described, trusted)
}

func TestTwoDevicesShowTheSameAfterWorkOnEither(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "Dear Bob")
	o.Settle()
	annsLaptop, bobsLaptop := secondDevice(o, ann), secondDevice(o, bob)
	agree := func() {
		t.Helper()
		o.Settle()
		same(t, knowledge(o, annsLaptop), knowledge(o, ann))
		same(t, knowledge(o, bobsLaptop), knowledge(o, bob))
	}
	agree()
	readsMemo(t, bobsLaptop, "Dear Bob")
	bobsLaptop.Done("read", "back", nil)
	agree()
	bob.Sees()
	annsLaptop.Writes("write", "memo.bin", "Dear Robert")
	annsLaptop.Done("write", "", nil)
	agree()
	readsMemo(t, bob, "Dear Robert")
	bob.Done("read", "fine", nil)
	agree()
	ann.Knows(thread, "finished", "write", "read", "write", "read")
	inboxIs(t, o, ann)
	inboxIs(t, o, bob)
	sent := o.Server.Sent()
	o.Shift(30 * 24 * time.Hour)
	o.Settle()
	same(t, o.Server.Sent(), sent)
}

func TestEditsOnOneDeviceAreKeptWhenTheOtherCompletesTheTask(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	ann.New(o.Path(memoPath), office.Roles{"reader": {bob}})
	laptop := secondDevice(o, ann)
	o.Settle()
	ann.Writes("write", "memo.bin", "an hour's work")
	laptop.Done("write", "", nil)
	ann.Sync()
	_, kept, _ := strings.Cut(ann.IsTold("are kept in").Text, "are kept in ")
	same(t, readFile(t, kept, "memo.bin"), "an hour's work")
}

// sendForStamping has someone send a document that the stamper's LWE completes by itself.
func sendForStamping(o *office.Office, from, stamper *office.Person) (thread string) {
	o.T.Helper()
	thread = from.New(o.Path(`
name: Stamp
roles: {sender: starter, stamper: {}}
fields: {mark: text}
activities:
  send: {by: sender, next: stamp}
  stamp: {by: stamper, auto: true, service: stamp, edit: [mark], next: end}`,
		"services/stamp.lua", `doc.mark = "seen"`), office.Roles{"stamper": {stamper}})
	from.Done("send", "", nil)
	return thread
}

func TestOnlyOneDeviceRunsAutomaticActivities(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	laptop := secondDevice(o, bob)
	o.Settle()
	first := sendForStamping(o, ann, bob)
	o.Settle(ann, laptop)
	textHas(t, laptop.Task("stamp").Note, "another of your devices", "lwe agent --automatic")
	o.Settle()
	ann.Knows(first, "finished", "send", "stamp")
	o.Must(laptop.Engine.RunAutomaticHere())
	o.Settle()
	second := sendForStamping(o, ann, bob)
	same(t, bob.Sync().Ran, 0)
	same(t, laptop.Sync().Ran, 1)
	o.Settle()
	ann.Knows(second, "finished", "send", "stamp")
	bob.Sees()
}

func TestDevicesAgreeWhichIsAutomaticBeforeEitherHasWorked(t *testing.T) {
	o := office.New(t)
	desktop := o.Device("bob@example.org", nil)
	desktop.Sync()
	o.Shift(time.Hour)
	laptop := secondDevice(o, desktop)
	o.Settle(laptop, desktop)
	o.Settle()
	for device, want := range map[*office.Person]bool{desktop: true, laptop: false} {
		here, err := device.Engine.AutomaticHere()
		o.Must(err)
		same(t, here, want)
	}
}

func TestATaskCompletedOnBothDevicesHasOneEffectOrAConflict(t *testing.T) {
	for _, reliedOn := range []bool{false, true} {
		t.Run(fmt.Sprint("relied on: ", reliedOn), func(t *testing.T) {
			o := office.New(t)
			ann, bob, cy, thread := purchase(o)
			laptop := secondDevice(o, bob)
			o.Settle()
			bob.Records("approve", lwe.Input{Outcome: "approve"})
			laptop.Records("approve", lwe.Input{Outcome: "return"})
			if reliedOn { // whichever wins, somebody has built on the other
				bob.Sync()
				cy.Sync()
				cy.Records("countersign", lwe.Input{Outcome: "approve"})
				hidden := ann.TakeMail()
				o.Server.Lock(bob.Address, "LWE", true)
				laptop.Sync()
				ann.Sync()
				ann.Records("request", lwe.Input{})
				o.Server.Lock(bob.Address, "LWE", false)
				ann.PutMail(hidden...)
			}
			o.Settle()
			want := ann.Status(thread)
			for _, person := range []*office.Person{ann, bob, laptop} {
				got := person.Status(thread)
				same(t, got.State, want.State)
				same(t, got.History[1].ID, want.History[1].ID)
			}
			if reliedOn {
				same(t, string(want.State), "failed")
				same(t, want.Failures[0].Name, "conflict")
			} else {
				ann.Knows(thread, "running", "request", "approve")
				same(t, len(want.Open), 1)
				textHas(t, fmt.Sprint(want.Steps), "does not count")
			}
			for _, person := range []*office.Person{ann, bob, laptop, cy} {
				notices, err := person.Engine.Notices()
				o.Must(err)
				for _, notice := range notices {
					same(t, notice.Thread, thread)
					o.Must(person.Engine.Dismiss(notice.ID))
				}
			}
		})
	}
}

func TestANewHomeRebuildsFromTheKeyBackupAndTheMailboxAlone(t *testing.T) {
	for name, options := range map[string][]localmail.Option{"filed": nil, "without MOVE": {localmail.NoMove()}} {
		t.Run(name, func(t *testing.T) {
			o := office.New(t, options...)
			ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
			key, err := bob.Engine.BackupKeys(office.Passphrase) // long before any of his work
			o.Must(err)
			o.Must(bob.Engine.Trust("dee@example.net"))
			_, err = bob.Engine.Publish(o.Path(purchasePath))
			o.Must(err)
			offered, err := ann.Engine.Publish(o.Path(memoPath))
			o.Must(err)
			o.Must(ann.Engine.Share(offered.ID, bob.Address))
			for range 3 {
				sendForStamping(o, cy, bob)
				sendMemo(o, ann, bob.Address, "Dear Bob")
				o.Settle()
				bob.Done("read", "fine", nil)
			}
			o.Must(bob.Engine.AcceptPath(offered.ID))
			film := seededBytes("film", 200_000)
			his := sendMemo(o, bob, cy.Address, film)
			o.Settle()
			cy.Done("read", "back", nil)
			o.Settle()
			hers := sendMemo(o, ann, bob.Address, "Still open")
			o.Settle()
			before := knowledge(o, bob)

			bob.Lose()
			for _, raw := range bob.TakeMail() { // he has tidied his inbox, and all of it is over a year old
				o.Server.Deliver(bob.Address, "Archive", raw)
			}
			o.Server.Backdate(bob.Address, "Archive", 400*24*time.Hour)
			o.Server.Backdate(bob.Address, "LWE", 400*24*time.Hour)
			o.Shift(400 * 24 * time.Hour)
			sent := o.Server.Sent()
			bob = o.Device(bob.Address, key)
			same(t, bob.Sync().Ran, 0)
			same(t, knowledge(o, bob), before)
			o.Shift(3 * time.Hour)
			o.Settle()
			same(t, o.Server.Sent(), sent)

			same(t, bob.Reads("write", "memo.bin") == film, true)
			readsMemo(t, bob, "Still open")
			bob.Done("read", "fine", nil)
			bob.Done("write", "", nil)
			o.Settle()
			ann.Knows(hers, "finished", "write", "read")
			cy.Knows(his, "running", "write", "read", "write")
		})
	}
}

func TestARebuildFromAnUntidyInboxSendsOneMailToEachContactAtMost(t *testing.T) {
	o := office.New(t, localmail.NoMove())
	ann, bob := o.Person("ann"), o.Person("bob")
	for range 6 {
		sendMemo(o, ann, bob.Address, "Dear Bob")
		o.Settle()
		bob.Done("read", "fine", nil)
	}
	o.Settle()
	bob.Lose()
	sent := o.Server.Sent()
	bob = secondDevice(o, bob)
	o.Settle()
	o.Shift(3 * time.Hour)
	o.Settle()
	bob.Sees()
	same(t, o.Server.Sent()-sent <= 1, true)
}

func TestAStepThatALostDeviceFiledButNeverSentGoesFromTheNewOne(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	o.Server.SetQuota(0)
	sendMemo(o, ann, bob.Address, "Dear Bob")
	ann.IsTold("paused")
	ann.Lose()
	o.Server.SetQuota(-1)
	secondDevice(o, ann).Sync()
	o.Shift(3 * time.Hour)
	o.Settle()
	readsMemo(t, bob, "Dear Bob")
}

func TestANewHomeWithoutTheBackupIsToldHowToGetItsWorkBack(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "")
	o.Settle()
	key, err := ann.Engine.BackupKeys(office.Passphrase)
	o.Must(err)
	ann.Lose()
	ann = o.Device(ann.Address, nil)
	same(t, ann.Sync().Sent, 0)
	ann.IsTold("lwe key restore")
	o.Must(ann.Engine.UseKey("", key, office.Passphrase))
	ann.Sync()
	ann.Knows(thread, "running", "write")
}

func TestANewHomeRunsNothingUntilItCanReadItsOwnSteps(t *testing.T) {
	o := office.New(t, localmail.NoMove())
	ann, bob := o.Person("ann"), o.Person("bob")
	sendForStamping(o, ann, bob)
	o.Settle()
	bob.Lose()
	bob = secondDevice(o, bob)
	o.Must(bob.Engine.Trust("@example.org"))
	o.Must(bob.Engine.RunAutomaticHere())
	o.Server.Lock(bob.Address, "LWE", true)
	bob.Sync()
	o.Must(bob.Engine.Confirm(ann.Address, ownFingerprint(o, ann)))
	same(t, bob.Sync().Ran, 0)
	same(t, bob.Task("stamp").Note, "") // nothing else is in its way
	o.Server.Lock(bob.Address, "LWE", false)
	same(t, bob.Sync().Ran, 0)
	bob.Sees()
}

func ownFingerprint(o *office.Office, p *office.Person) string {
	contacts, err := p.Engine.Contacts()
	o.Must(err)
	return contacts[0].Fingerprint
}
