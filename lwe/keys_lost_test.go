package lwe_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// startAfresh gives someone a new home and a new key, and has them read their mailbox.
func startAfresh(o *office.Office, p *office.Person) *office.Person {
	p.Lose()
	o.Shift(time.Hour)
	fresh := o.Person(strings.TrimSuffix(p.Address, "@example.org"))
	o.Settle()
	return fresh
}

// dismissKeyNotices clears what a lost key causes on all sides.
func dismissKeyNotices(o *office.Office, people ...*office.Person) {
	for _, p := range people {
		notices, err := p.Engine.Notices()
		o.Must(err)
		for _, notice := range notices {
			if strings.Contains(notice.Text, " key") {
				o.Must(p.Engine.Dismiss(notice.ID))
			}
		}
	}
}

func TestAHolderWhoLostTheirKeyGetsTheTaskAgainOnceItIsAccepted(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, thread := relay(o)
	old := fingerprintOf(o, bob)
	bob = startAfresh(o, bob)
	bob.IsTold("encrypted to a key that this home lacks")
	mentions(t, ann.IsTold("signed with a new key").Text, fingerprintOf(o, bob))
	contact := contactOf(o, ann, bob)
	same(t, contact.Fingerprint, old) // answering by mail is not enough to replace a confirmed key
	same(t, contact.NewKeys[0].Answered, true)
	bob.Sees()
	ann.New(o.Path(relayPath), office.Roles{"editor": {bob}, "printer": {cy}})
	preview, err := ann.Engine.Preview(ann.Task("write").ID, lwe.Input{})
	o.Must(err)
	mentions(t, preview.Recipients[0].Warnings[0], "a new key in their name waits for your word")

	o.Must(ann.Engine.AcceptKey(bob.Address, ""))
	o.Settle()
	same(t, bob.Reads("edit", "text.txt"), "Once upon a time")
	bob.Done("edit", "pass", nil)
	o.Settle()
	cy.Done("print", "", nil)
	o.Settle()
	ann.Knows(thread, "finished", "write", "edit", "print")
}

func TestAHolderWhoLostTheirKeyGetsBackATaskThatTheyOpenedThemselves(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, thread := relay(o)
	bob.Writes("edit", "text.txt", "Twice upon a time")
	bob.Done("edit", "more", nil)
	o.Settle()
	bob = startAfresh(o, bob)
	o.Must(bob.Engine.Invite(ann.Address))
	o.Settle()
	o.Must(ann.Engine.AcceptKey(bob.Address, ""))
	o.Settle()
	bob.IsTold("Something is signed in your name with a key that this home lacks")
	o.Must(bob.Engine.AcceptKey(bob.Address, ""))
	o.Settle()
	o.Shift(time.Hour)
	o.Settle()
	same(t, bob.Reads("proof", "text.txt"), "Twice upon a time")
	bob.Done("proof", "", nil)
	o.Settle()

	// Cy is new, and meets both of Bob's keys at once.
	same(t, contactOf(o, cy, bob).Fingerprint, fingerprintOf(o, bob))
	cy.IsTold("in the name of bob@example.org, signed with a new key")
	o.Must(cy.Engine.AcceptKey(bob.Address, ""))
	same(t, contactOf(o, cy, bob).Fingerprint, fingerprintOf(o, bob))
	o.Settle()
	same(t, cy.Reads("print", "text.txt"), "Twice upon a time")
	cy.Done("print", "", nil)
	o.Settle()
	ann.Knows(thread, "finished", "write", "edit", "proof", "print")
	dismissKeyNotices(o, ann, bob)
}

func TestAnOwnerWhoLostTheirKeyGetsTheThreadBack(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, thread := relay(o)
	ann = startAfresh(o, ann)
	o.Must(ann.Engine.Invite(bob.Address))
	o.Settle()
	o.Must(bob.Engine.AcceptKey(ann.Address, ""))
	o.Settle()
	o.Must(ann.Engine.AcceptKey(ann.Address, ""))
	ann.Knows(thread, "running", "write")
	bob.Done("edit", "pass", nil)
	o.Settle()

	// Cy knows Ann only by the lost key, as a past signer.
	cy.Done("print", "", nil)
	o.Settle()
	cy.IsTold("ann@example.org has answered by mail with another key")
	ann.Knows(thread, "finished", "write", "edit", "print")
	o.Shift(3 * time.Hour)
	o.Settle()
	var text bytes.Buffer
	o.Must(ann.Engine.SaveFile(thread, "text.txt", &text))
	same(t, text.String(), "Once upon a time")
	dismissKeyNotices(o, ann)
}

func TestALostKeyThatIsFoundAgainCanBeTakenBackIntoUse(t *testing.T) {
	o := office.New(t)
	ann, bob, _, _ := relay(o)
	backup, old := backupOf(o, bob), fingerprintOf(o, bob)
	bob = startAfresh(o, bob)
	o.Must(ann.Engine.AcceptKey(bob.Address, ""))
	o.Settle()
	o.Must(bob.Engine.UseKey("", backup, office.Passphrase))
	bob.Done("edit", "return", nil)
	o.Settle()
	same(t, contactOf(o, ann, bob).Fingerprint, old)
	ann.Sees("write ready")
	dismissKeyNotices(o, bob)
}

func TestAKeyAcceptedAsAnEarlierOneCanStillBePinned(t *testing.T) {
	o := office.New(t)
	ann, bob, _, _ := relay(o)
	older, err := docpkg.GenerateKey(bob.Address, o.Now().AddDate(-3, 0, 0))
	o.Must(err)
	bob.Lose()
	bob = o.Device(bob.Address, older.Bytes())
	bob.Sync()
	ann.Sync()
	o.Must(ann.Engine.AcceptKey(bob.Address, "")) // before it has answered
	same(t, contactOf(o, ann, bob).Earlier[0], fingerprintOf(o, bob))
	o.Must(ann.Engine.AcceptKey(bob.Address, fingerprintOf(o, bob)))
	o.Settle()
	bob.Sees("edit ready")
	dismissKeyNotices(o, bob)
}
