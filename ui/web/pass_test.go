package web

import (
	"testing"

	"example.org/lwe/lwe"
)

func TestATaskIsDelegatedAndThenSentBack(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	ann.begins(`
name: Order
roles: {requester: starter, manager: bob@example.org}
activities:
  request: {by: requester, next: approve}
  approve: {by: manager, next: end}`)
	ann.does(lwe.Input{})
	opensPage := func(c colleague) *tab {
		b := c.opensTab()
		b.opens("/task/" + c.firstTask())
		b.presses("Delegate or send back…")
		return b
	}

	b := opensPage(bob)
	b.types("Your reason, for everyone to see", "You know the supplier")
	b.presses("Delegate")
	b.sees("Name one person")
	b.types("Delegate to", cy.address)
	b.presses("Delegate")
	b.sees("Delegated: Approve")
	o.settle()

	b = opensPage(cy)
	b.sees("Request · ann@example.org")
	b.types("What they are to change, for everyone to see", "The quote is missing")
	b.presses("Send back")
	b.sees("Sent back: Approve")
	o.settle()

	b = ann.opensTab()
	b.opens("/task/" + ann.firstTask())
	b.sees("The quote is missing")
	b.follows("History")
	b.sees("You know the supplier")
}
