package lwe_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe/internal/office"
)

// stolenKey is a relay in which a thief has Bob's key and mail, and Bob has since changed his key.
func stolenKey(t *testing.T) (o *office.Office, ann, bob *office.Person, thief *cheat, thread string) {
	o = office.New(t)
	ann, bob, _, thread = relay(o)
	thief = turnCheat(o, bob, thread)
	o.Must(bob.Engine.ChangeKey(""))
	o.Settle(ann, bob)
	return o, ann, bob, thief, thread
}

func TestAStolenKeyThatWasGivenUpCompletesNothing(t *testing.T) {
	o, ann, bob, thief, thread := stolenKey(t)
	step := thief.seal(thief.completing("edit", "return", taskFor("write", ann)))
	thief.sends(ann, step)
	thief.posingAs("eve@elsewhere.example").sends(ann, step)
	thief.sends(bob, step) // as if from another of his devices, for his LWE to pass on
	o.Settle(ann, bob)
	o.Shift(3 * time.Hour)
	o.Settle(ann, bob)
	for _, person := range []*office.Person{ann, bob} {
		person.IsTold("a step in the name of bob@example.org is signed with a key that they no longer use")
		person.Knows(thread, "running", "write")
	}
	ann.Sees()
	bob.Sees("edit ready")
	failsSaying(t, ann.Engine.AcceptKey(bob.Address, thief.keys[0].Public().Fingerprint()), "has given that key up")
	failsSaying(t, bob.Engine.UseKey("", thief.keys[0].Bytes(), ""), "was given up")
}

func TestAStolenKeyThatWasGivenUpChangesNeitherSettingsNorContacts(t *testing.T) {
	o, ann, bob, thief, _ := stolenKey(t)
	o.Shift(time.Hour)
	planted := thief.posingAs(ann.Address).ownKey()
	planted.Confirmed = "fingerprint"
	thief.known = []docpkg.AddressKey{planted}
	settings := []docpkg.Setting{{Name: "trust @elsewhere.example", Value: "yes", At: o.Now()}}
	thief.posts(bob, thief.pack(bob, docpkg.Manifest{Device: &docpkg.Device{ID: "thief", Settings: settings}}))
	bob.Sync()
	trusted, err := bob.Engine.Trusted()
	o.Must(err)
	same(t, slices.Contains(trusted, "@elsewhere.example"), false)
	same(t, contactOf(o, bob, ann).Fingerprint, fingerprintOf(o, ann))
}

func TestNoHandoverMovesThePinWithoutThePinnedKey(t *testing.T) {
	o, ann, bob, thief, _ := stolenKey(t)
	next := thief.posingAs(bob.Address)
	armoured, err := bob.Engine.PublicKey("")
	o.Must(err)
	pinned, err := docpkg.ParsePublicKey([]byte(armoured))
	o.Must(err)
	var handovers []docpkg.Sealed
	for _, old := range [][]byte{thief.ownKey().Key, pinned.Bytes()} {
		body, err := json.Marshal(struct {
			Kind    string `json:"kind"`
			Address string `json:"address"`
			Old     []byte `json:"old"`
			New     []byte `json:"new"`
		}{"handover", bob.Address, old, next.ownKey().Key})
		o.Must(err)
		handovers = append(handovers, thief.sealBytes(body), next.sealBytes(body))
	}
	next.posts(ann, next.pack(ann, docpkg.Manifest{Handovers: handovers}))
	ann.Sync()
	ann.IsTold("signed with a new key")
	same(t, contactOf(o, ann, bob).Fingerprint, fingerprintOf(o, bob))
}
