package lwe_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// These stories tell of faults that the simulator, or the work on it, brought to light.

func TestANewDeviceDoesNotGoBackToAKeyThatWasGivenUp(t *testing.T) {
	o := office.New(t)
	ann, cy := o.Person("ann"), o.Person("cy")
	acquaint(o, ann, cy)
	o.Must(ann.Engine.ChangeKey(""))
	ann.Sync()
	// The laptop meets the new key in the inbox, and then the old one among the contacts that Cy has confirmed.
	laptop := o.Device(cy.Address, backupOf(o, cy))
	laptop.Sync()
	if got, want := contactOf(o, laptop, ann).Fingerprint, fingerprintOf(o, ann); got != want {
		t.Errorf("the laptop has pinned %s for Ann, whose key is %s", got, want)
	}
}

func TestAStartedMergerStartsAgainWhenAnArrivalOfItLoses(t *testing.T) {
	// The lower hash wins, so it may take a few threads until the completion that came first is the one to lose.
	playUntil(t, 40, startedMergerMeetsARival, "the first completion always won")
}

// playUntil plays a story until it takes the turn that is to be tested, and fails if it never does.
func playUntil(t *testing.T, tries int, story func(*testing.T) bool, never string) {
	t.Helper()
	for range tries {
		if story(t) {
			return
		}
	}
	t.Fatal(never)
}

func startedMergerMeetsARival(t *testing.T) (firstLost bool) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	laptop := o.Device(bob.Address, backupOf(o, bob))
	thread := ann.New(o.Path(`
name: Two readers
roles: {author: starter, editor: bob@example.org, reader: cy@example.org}
activities:
	write: {by: author, next: {all: [edit, read]}}
	edit: {by: editor, edit: files, next: collect}
	read: {by: reader, next: collect}
	collect: {by: author, join: all, edit: files, next: end}
`, "files/text.txt", "draft\n"), nil)
	ann.Done("write", "", nil)
	o.Settle()
	laptop.Writes("edit", "text.txt", "from the laptop\n")
	laptop.Records("edit", lwe.Input{})
	bob.Writes("edit", "text.txt", "from the desk\n")
	bob.Done("edit", "", nil)
	cy.Done("read", "", nil)
	ann.Sync()
	ann.Writes("collect", "text.txt", "from the desk\nand from Ann\n")
	first := bob.Status(thread).History[1].ID

	o.Settle()
	if slices.ContainsFunc(ann.Status(thread).History, func(s lwe.Step) bool { return s.ID == first }) {
		dismissEveryNotice(o, ann, bob, cy, laptop)
		return false
	}
	if text := ann.Reads("collect", "text.txt"); text != "from the laptop\n" {
		t.Errorf("Ann is to collect %q, and not the version that counts", text)
	}
	ann.IsTold("has failed (conflict)")
	_, folder, _ := strings.Cut(ann.IsTold("are kept in ").Text, "are kept in ")
	if kept, err := os.ReadFile(filepath.Join(folder, "text.txt")); !strings.Contains(string(kept), "from Ann") {
		t.Errorf("Ann's edit was not kept: %q, %v", kept, err)
	}
	dismissEveryNotice(o, ann, bob, cy, laptop)
	return true
}

func dismissEveryNotice(o *office.Office, people ...*office.Person) {
	for _, p := range people {
		notices, err := p.Engine.Notices()
		o.Must(err)
		for _, notice := range notices {
			o.Must(p.Engine.Dismiss(notice.ID))
		}
	}
}

func TestAStepThatOnlyALostDeviceHadComesBackWhenItWins(t *testing.T) {
	o := office.New(t, localmail.NoMove())
	ann, bob := o.Person("ann"), o.Person("bob")
	var threads []string
	for range 8 { // hashes decide which of two steps wins
		threads = append(threads, sendMemo(o, ann, bob.Address, "Dear Bob"))
	}
	o.Settle()
	answerAll := func(outcome string) {
		tasks, err := bob.Engine.Todo(lwe.ByArrival)
		o.Must(err)
		same(t, len(tasks), len(threads))
		for _, task := range tasks {
			_, err := bob.Engine.Done(t.Context(), task.ID, lwe.Input{Outcome: outcome})
			o.Must(err)
		}
	}
	answerAll("back")
	o.Server.Fill(bob.Address, true) // so that he files no copy
	_, _ = bob.Engine.Sync(t.Context())
	bob.IsTold("cannot put mail in the folder")
	bob.Lose()
	o.Server.Fill(bob.Address, false)
	inbox := bob.TakeMail()
	ann.Sync()
	o.Shift(3 * time.Hour)
	ann.Sync()
	ann.Knows(threads[0], "running", "write", "read")
	bob.TakeMail() // her receipts are lost too
	bob.PutMail(inbox...)
	bob = secondDevice(o, bob)
	bob.Sync()
	answerAll("fine")
	o.Settle()
	o.Shift(3 * time.Hour)
	o.Settle()
	for _, thread := range threads {
		same(t, bob.Status(thread).State, ann.Status(thread).State)
	}
}

func TestSomeoneWhoWaitsAgainForALockHearsWhenItIsFree(t *testing.T) {
	// Hashes decide which completion wins, and which of two tasks in one lock waits.
	playUntil(t, 100, twoGetIntoOneLock, "Cy never had to wait again")
}

func twoGetIntoOneLock(t *testing.T) (waitedAgain bool) {
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	laptop := o.Device(bob.Address, backupOf(o, bob))
	defer dismissEveryNotice(o, ann, bob, cy, dee, laptop)
	thread := ann.New(o.Path(`
name: Microscope
roles: {lead: starter, first: bob@example.org, second: cy@example.org, third: dee@example.org}
activities:
  plan: {by: lead, next: {all: [mount, prepare]}}
  mount: {by: first, lock: microscope, next: look}
  look: {by: lead, lock: microscope, next: end}
  prepare: {by: third, next: stain}
  stain: {by: third, next: measure}
  measure: {by: second, lock: microscope, next: end}`), nil)
	ann.Done("plan", "", nil)
	o.Settle()
	laptop.Records("mount", lwe.Input{Comment: "On the laptop"})
	bob.Done("mount", "", nil)
	ann.Sync()
	ann.Done("look", "", nil)
	dee.Done("prepare", "", nil)
	dee.Done("stain", "", nil)
	o.Settle(ann, cy, dee)
	cy.Sees("measure ready")

	o.Settle()
	if ann.Status(thread).State != "failed" {
		return false
	}
	o.Must(ann.Engine.Resume(thread, ""))
	o.Settle()
	if !strings.Contains(cy.Task("measure").Note, "it waits for its turn") {
		return false
	}
	ann.Done("look", "", nil)
	o.Settle()
	cy.Sees("measure ready")
	return true
}
