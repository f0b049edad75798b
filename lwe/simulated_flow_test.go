package lwe_test

import (
	"context"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

func TestRulesActThoughTheTaskIsDoneBeforeAnySync(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	ann.New(o.Path(`
name: Quick
roles: {author: starter, clerk: bob@example.org}
activities:
	write: {by: author, next: check}
	check: {by: author, next: end, rules: [{when: started, do: {notify: clerk, message: Under way}}]}`), nil)
	ann.Records("write", lwe.Input{})
	ann.Records("check", lwe.Input{})
	ann.Sync()
	same(t, len(lettersTo(o, bob.Address)), 1)
}

func TestAChoiceThatWaitsForALostDeviceSaysSo(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	thread := ann.New(o.Path(`
name: Offer
roles: {author: starter}
activities:
	offer: {by: author, next: {await: {1d: file}}}
	file: {by: author, next: end}`), nil)
	ann.Done("offer", "", nil)
	laptop := o.Device(ann.Address, backupOf(o, ann))
	ann.Lose()
	for range 3 {
		laptop.Sync()
		o.Shift(25 * time.Hour)
	}
	laptop.IsTold("lwe agent --automatic")
	o.Must(laptop.Engine.RunAutomaticHere())
	laptop.Sync()
	laptop.Done("file", "", nil)
	same(t, laptop.Status(thread).State, patterns.Finished)
}

func TestATaskWaitsAgainWhenTheClockIsSetBack(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	ann.New(o.Path(`
name: Embargo
roles: {author: starter}
activities:
	write: {by: author, next: publish}
	publish: {by: author, not_before: 2d, next: end}`), nil)
	ann.Done("write", "", nil)
	o.Shift(3 * oneDay)
	same(t, ann.Task("publish").State, lwe.Ready)
	o.Shift(-2 * oneDay)
	ann.IsRefused("publish", lwe.Input{}, "may not start before")
}

func TestARaisingIsUsedUpForTheRestOfAPoolToo(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(`
name: Offers
roles: {lead: starter, sales: [bob@example.org, cy@example.org]}
signals: {again: [lead], won: [lead]}
activities:
	open: {by: lead, next: offer}
	offer: {by: sales, next: {await: {again: offer, won: end}}}`), nil)
	ann.Done("open", "", nil)
	o.Settle()
	bob.Done("offer", "", nil)
	o.Must(ann.Engine.Signal(thread, "again", lwe.Input{}))
	o.Settle()
	o.Must(cy.Engine.Claim(context.Background(), cy.Task("offer").ID))
	cy.Done("offer", "", nil)
	o.Settle()
	cy.Sees()
	dismissEveryNotice(o, ann, bob, cy)
}

func TestAskingFirstGivesNoReviewerASecondVote(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	ann.New(o.Path(`
name: Vote
roles: {author: starter, panel: [bob@example.org, cy@example.org]}
activities:
	write: {by: author, next: vote}
	vote: {by: panel, each: true, ask: true, due: 1d, next: end, rules: [{when: due, do: {reassign: panel}}]}`), nil)
	ann.Done("write", "", nil)
	o.Settle()
	cy.Done("vote", "", nil)
	bob.Records("vote", lwe.Input{Errands: []patterns.Errand{{Holder: ann.Address}}})
	o.Settle()
	ann.Done("vote", "", nil)
	o.Shift(2 * oneDay)
	o.Settle()
	cy.Sees()
	same(t, bob.Task("vote").State, lwe.Ready)
}
