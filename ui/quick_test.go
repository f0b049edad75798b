package ui

import (
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

func TestADroppedFileGoesOnAQuickRouteAndTheResultComesBack(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	s := ann.opensWindow()
	s.sees("Nothing to do")
	s.dropped([]string{writeFile(t, "offer.txt", "Chairs: 100\n")})
	s.sees("offer.txt")
	s.keys("bob@example.org; cy@example.org")
	s.sees("It goes to bob@example.org, then to cy@example.org.")
	order := after[*kit.Switch](s, "Who is asked", 0)
	order.Choose(someOfThem)
	order.OnChanged(someOfThem)
	s.types("Deadline", "2020-01-01")
	s.presses("Send")
	s.sees("The deadline 2020-01-01 has passed")
	s.types("Deadline", "3 days")
	s.presses("Send")
	s.sees("Asks any 1 of 2 people to approve within 3 days", "With bob@example.org")

	for _, c := range []colleague{ann, bob, ann} { // the letter, the key in answer to it, and the package
		must(c.Sync(t.Context()))
	}
	bob.does(lwe.Input{Outcome: "approve", Comment: "Go ahead"})
	must(ann.Sync(t.Context()))
	s.presses("To do")
	s.presses("Open the first")
	s.sees("Collect the approvals", "Go ahead")
}
