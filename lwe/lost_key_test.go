package lwe_test

import (
	"testing"

	"example.org/lwe/lwe/internal/office"
)

func TestAPartFromAThirdPersonComesAgainOnceTheyAcceptANewKey(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	ann.New(o.Path(`
name: Pay
roles: {clerk: starter, courier: {}, payer: {}}
fields: {salary: number}
activities:
  enter: {by: clerk, next: carry}
  carry: {by: courier, hide: [salary], next: pay}
  pay: {by: payer, next: end}`), office.Roles{"courier": {bob}, "payer": {cy}})
	ann.Done("enter", "", office.Fields{"salary": "4200"})
	o.Settle()
	bob.Done("carry", "", nil)
	o.Settle()
	cy.Lose()
	cy = o.Person("cy")
	o.Settle()
	for _, contact := range []*office.Person{bob, ann} {
		o.Must(contact.Engine.AcceptKey(cy.Address, ""))
		o.Settle()
	}
	sameJSON(t, cy.Start("pay").Fields, `{"salary":4200}`)
	cy.IsTold("a key that this home lacks")
}
