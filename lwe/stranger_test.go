package lwe_test

import (
	"encoding/json"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

const (
	stampPath = `
name: Stamp
roles: {author: starter, stamper: {}, filer: {}}
fields: {stamp: text}
activities:
  write: {by: author, next: stamp}
  stamp: {by: stamper, auto: true, service: stamp, edit: [stamp], next: file}
  file: {by: filer, next: end}`
	stampService = `doc.stamp = "received"`
)

// wroteTo reports whether one person has any mail from another.
func wroteTo(o *office.Office, from, to *office.Person) bool {
	for _, raw := range append(o.Server.Mails(to.Address, "LWE"), o.Server.Mails(to.Address, "")...) {
		if mail, err := docpkg.ReadMail(raw); err == nil && mail.From == from.Address {
			return true
		}
	}
	return false
}

func aWeekPasses(o *office.Office) {
	for range 3 {
		o.Settle()
		o.Shift(56 * time.Hour)
	}
}

func TestAStrangersServiceWaitsForTrustOrForThePerson(t *testing.T) {
	for name, release := range map[string]func(o *office.Office, bob *office.Person){
		"trusted": func(o *office.Office, bob *office.Person) { o.Must(bob.Engine.Trust("EVE@elsewhere.example")) },
		"by hand": func(_ *office.Office, bob *office.Person) { bob.Done("stamp", "", nil) },
	} {
		t.Run(name, func(t *testing.T) {
			o := office.New(t)
			eve, bob, cy := o.Device("eve@elsewhere.example", nil), o.Person("bob"), o.Person("cy")
			o.Must(bob.Engine.Trust("@where.example"))
			eve.New(o.Path(stampPath, "services/stamp.lua", stampService), office.Roles{"stamper": {bob}, "filer": {cy}})
			eve.Done("write", "", nil)
			aWeekPasses(o)
			page := taskPageOf(o, bob, "stamp")
			o.Settle()
			bob.Sees("stamp ready")
			mentions(t, page.Note, "once you trust eve@elsewhere.example")
			mentions(t, page.Warnings[0], "Starting runs a script from eve@elsewhere.example")
			same(t, wroteTo(o, bob, cy), false)
			release(o, bob)
			o.Settle()
			sameJSON(t, cy.Start("file").Fields, `{"stamp":"received"}`)
		})
	}
}

func TestAStrangersDocumentAsksNoThirdPartyUntilItIsOpened(t *testing.T) {
	o := office.New(t)
	ann, eve, bob := o.Person("ann"), o.Device("eve@elsewhere.example", nil), o.Person("bob")
	ann.New(o.Path(courierPath), office.Roles{"courier": {eve}, "reader": {bob}})
	ann.Done("write", "", office.Fields{"address": "Leeds", "letter": "Dear Bob"})
	o.Settle()
	eve.Done("carry", "", nil)
	aWeekPasses(o)
	same(t, wroteTo(o, bob, ann), false)
	mentions(t, bob.Task("read").Note, "open the task to have LWE ask for it")
	taskPageOf(o, bob, "read")
	o.Settle()
	bob.Sees("read ready")
}

func TestAStrangerCannotMakeSomeoneAnOwnerWhoWritesToOthers(t *testing.T) {
	o := office.New(t)
	eve, bob, cy := o.Device("eve@elsewhere.example", nil), o.Person("bob"), o.Person("cy")
	thread := eve.New(o.Path(`
name: Chain letter
owner: boss
roles: {author: starter, boss: {}, victim: {}}
activities:
  write: {by: author, next: {all: [read, halt]}}
  read: {by: victim, next: end}
  halt: {by: author, next: {stop: done}}`), office.Roles{"boss": {bob}, "victim": {cy}})
	eve.Done("write", "", nil)
	eve.Done("halt", "", nil)
	aWeekPasses(o)
	bob.Knows(thread, "finished", "write", "halt")
	same(t, wroteTo(o, bob, cy), false)
}

func TestAStrangersBrokenStepIsReportedOnlyOnceTheThreadIsOpened(t *testing.T) {
	o := office.New(t)
	ann, eve, bob := o.Person("ann"), o.Device("eve@elsewhere.example", nil), o.Person("bob")
	thread := ann.New(o.Path(courierPath), office.Roles{"courier": {eve}, "reader": {bob}})
	ann.Done("write", "", nil)
	o.Settle()
	cheating := turnCheat(o, eve, thread)
	cheating.sends(
		bob,
		cheating.seal(cheating.completing("carry", "", taskFor("read", bob))),
		cheating.seal(cheating.completing("carry", "")),
	)
	aWeekPasses(o)
	bob.IsTold("was set aside")
	same(t, wroteTo(o, bob, ann), false)
	taskPageOf(o, bob, "read")
	o.Settle()
	ann.IsTold("A step signed by eve@elsewhere.example was set aside")
}

func TestAStepFromElsewhereDoesNotPassForTakingPart(t *testing.T) {
	o := office.New(t)
	ann, bob, _, thread := relay(o)
	eve := turnCheat(o, bob, thread).posingAs("eve@elsewhere.example")
	first := eve.seal(patterns.Step{Kind: patterns.KindStart, Path: json.RawMessage("{}")})
	eve.sendsSection(ann, docpkg.Section{Thread: first.ID(), Steps: append(eve.steps, first)})
	ann.Sync()
	mentions(t, ann.IsTold("was set aside").Text, "A package from eve@elsewhere.example")
}

func TestAStrangerWithAStolenKeyRunsNoService(t *testing.T) {
	o := office.New(t)
	ann, bot := o.Person("ann"), o.Person("bot")
	acquaint(o, ann, bot)
	eve := &office.Person{Address: "eve@elsewhere.example"}
	thread := ann.New(
		o.Path(stampPath, "services/stamp.lua", stampService),
		office.Roles{"stamper": {bot}, "filer": {eve}},
	)
	ann.Done("write", "", nil) // stands for what the thief signs
	thief := turnCheat(o, ann, thread)
	bot.TakeMail()
	o.Must(ann.Engine.ChangeKey(""))
	ann.Sync()
	bot.Sync()
	thief.posingAs(eve.Address).sends(bot)
	same(t, bot.Sync().Ran, 0)
	mentions(t, bot.Task("stamp").Note, "once you trust eve@elsewhere.example")
	mentions(t, taskPageOf(o, bot, "stamp").Warnings[0], "is one that they no longer use")
}
