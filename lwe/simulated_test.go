package lwe_test

import (
	"testing"

	"example.org/lwe/lwe/internal/office"
)

// The stories in this file were found by the simulator.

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
