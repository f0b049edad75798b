package lwe_test

import (
	"strings"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const shippingPath = `
name: Shipping
roles: {seller: starter, packer: {}, helper: {}}
fields: {note: text}
recovery:
  no_box: {all: [fetch, {fail: tell}, retry]}
  tell: phone
  no_label: {all: [phone, resume]}
activities:
  sell: {by: seller, next: {all: [pack, bill]}}
  pack: {by: packer, next: ship}
  bill: {by: seller, next: ship}
  ship: {by: seller, join: all, next: end}
  fetch: {by: helper, edit: [note], next: end}
  phone: {by: helper, next: end}
`

func startShipping(t *testing.T) order {
	t.Parallel()
	o := office.New(t)
	s := order{T: t, o: o, ann: o.Person("ann"), bob: o.Person("bob"), cy: o.Person("cy")}
	s.thread = s.ann.New(o.Path(shippingPath), office.Roles{"packer": {s.bob}, "helper": {s.cy}})
	s.ann.Done("sell", "", nil)
	s.ann.Done("bill", "", nil)
	o.Settle()
	return s
}

func (s order) packingFails(failure string) {
	s.Helper()
	s.o.Must(s.bob.Engine.Fail(s.Context(), s.bob.Task("pack").ID, failure, "None left"))
}

func TestATreeCallsAnotherAndThenRetries(t *testing.T) {
	s := startShipping(t)
	s.packingFails("No_Box")
	s.o.Settle(s.bob, s.cy) // the owner is not needed to open it
	s.cy.Sees("fetch ready", "phone ready")
	mentions(t, warningsOf(s.o, s.cy, "fetch"), "None left")
	s.cy.Done("fetch", "", office.Fields{"note": "Boxes are in the hall"})
	s.o.Settle()
	s.bob.Sees()
	s.ann.Sees("ship waiting 1/2")
	s.cy.Done("phone", "", nil)
	s.o.Settle()
	same(t, s.bob.Start("pack").Fields.Get("note").String(), "Boxes are in the hall")
	s.bob.Done("pack", "", nil)
	s.o.Settle()
	s.ann.Done("ship", "", nil)
	same(t, s.ann.Status(s.thread).State, "finished")
}

func TestATreeResumesAfterTheActivityThatFailed(t *testing.T) {
	s := startShipping(t)
	s.packingFails("no_label")
	s.o.Settle()
	s.cy.Done("phone", "", nil)
	s.o.Settle()
	s.bob.Sees()
	s.ann.Sees("ship ready")
	mentions(t, warningsOf(s.o, s.ann, "ship"), "left out after its failure")
}

func TestAFailureWithNoTreeWaitsForTheOwnerWhoAddsOne(t *testing.T) {
	s := startShipping(t)
	s.packingFails("flood")
	s.o.Settle()
	s.ann.IsTold("The thread has failed (flood)")
	s.bob.IsTold("The thread has failed (flood)")
	s.ann.Sees("ship waiting 1/2")
	controls, err := s.ann.Engine.Controls(s.thread)
	s.o.Must(err)
	var ways []string
	for _, choice := range controls.Choices {
		ways = append(ways, string(choice.Way))
	}
	same(t, strings.Join(ways, " "), "retry skip keep amend cancel")
	_, err = s.ann.Engine.Amend(s.thread, lwe.Amendment{Path: s.o.Path(strings.Replace(shippingPath, "recovery:", "recovery:\n  flood: phone", 1))})
	s.does(err)
	s.cy.Done("phone", "", nil)
	s.o.Settle()
	s.ann.Sees("ship ready") // the tree has ended that branch
}

func TestResumingOpensTheFailedActivityAgain(t *testing.T) {
	s := startShipping(t)
	s.packingFails("flood")
	s.o.Settle()
	s.ann.IsTold("The thread has failed")
	s.bob.IsTold("The thread has failed")
	s.does(s.ann.Engine.Resume(s.thread, ""))
	s.bob.Sees("pack ready")
}

func TestAWrongAddressFailsTheThreadUntilItIsCorrected(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	for _, recovery := range []string{"", "recovery: {undeliverable: sign}\n"} {
		thread, err := ann.Engine.New(o.Path(recovery+orderPath), "", lwe.Input{Roles: map[string][]string{
			"manager": {"nobody@example.org"}, "director": {cy.Address},
		}})
		o.Must(err)
		ann.Done("request", "", nil)
		o.Settle()
		ann.IsTold("lwe reassign " + thread.ID)
		if recovery == "" {
			ann.Knows(thread.ID, "failed", "request")
			o.Must(ann.Engine.Reassign(thread.ID, office.Roles{"manager": {bob}}.Named(), ""))
			o.Settle()
			bob.Sees("approve ready")
		} else {
			cy.Sees("sign ready")
		}
		ann.Knows(thread.ID, "running", "request")
	}
}

func TestAFailedServiceLeadsToItsActivitysTree(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, robot := o.Person("ann"), o.Person("robot")
	thread := ann.New(o.Path(`
name: Pricing
roles: {clerk: starter, pricer: {}}
recovery: {service: {stop: broken}}
activities:
  enter: {by: clerk, next: price}
  price: {by: pricer, auto: true, service: price, next: end, recovery: {service: by_hand}}
  by_hand: {by: clerk, next: {end: priced}}`, "services/price.lua", `error("no rates")`), office.Roles{"pricer": {robot}})
	ann.Done("enter", "", nil)
	o.Settle()
	robot.Sees()
	ann.Done("by_hand", "", nil)
	same(t, ann.Status(thread).Result, "priced")
}

func TestATreeOpensDespiteAPauseAndOneThatItCallsSpeaksForIt(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann := o.Person("ann")
	thread := ann.New(o.Path(`
name: Nested
roles: {me: starter}
recovery: {bad: first, inner: second}
activities:
  work: {by: me, next: end}
  first: {by: me, next: {fail: inner}}
  second: {by: me, next: resume}`), nil)
	o.Must(ann.Engine.Pause(thread, ""))
	o.Must(ann.Engine.Fail(t.Context(), thread, "bad", ""))
	o.Must(ann.Engine.Resume(thread, ""))
	ann.Sees("work blocked", "first ready")
	ann.Done("first", "", nil)
	ann.Done("second", "", nil)
	ann.Sees("work ready")
}

func TestAServiceIsRetriedAFewTimesAndRunsOnceItIsMended(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann := o.Person("ann")
	const path = `
name: Pricing
roles: {clerk: starter}
recovery: {service: retry}
activities:
  enter: {by: clerk, next: price}
  price: {by: clerk, auto: true, service: price, next: {end: priced}}`
	thread := ann.New(o.Path(path, "services/price.lua", `error("no rates")`), nil)
	ann.Done("enter", "", nil)
	for range 10 {
		ann.Sync()
	}
	same(t, strings.Count(story(ann, thread), "opened again after its recovery"), 5)
	ann.IsTold("its service failed")
	ann.Knows(thread, "failed", "enter")
	_, err := ann.Engine.Amend(thread, lwe.Amendment{Path: o.Path(path, "services/price.lua", `local mended = true`)})
	o.Must(err)
	o.Must(ann.Engine.Resume(thread, ""))
	ann.Sync()
	same(t, ann.Status(thread).Result, "priced")
}

func TestATreeThatWritesToTheSameWrongAddressGoesToTheOwner(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann := o.Person("ann")
	thread := ann.New(o.Path(`
name: Chase
roles: {me: starter, reader: nobody@example.org}
recovery: {undeliverable: {all: [ask, remind]}}
activities:
  write: {by: me, next: read}
  read: {by: reader, next: end}
  ask: {by: reader, next: end}
  remind: {by: reader, next: end}`), nil)
	ann.Done("write", "", nil)
	o.Settle()
	ann.IsTold("was not delivered")
	ann.Knows(thread, "failed", "write")
	same(t, strings.Count(story(ann, thread), "Opened the recovery"), 1)
}
