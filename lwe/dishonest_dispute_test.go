package lwe_test

import (
	"strings"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

const tenderPath = `
name: Tender
roles: {clerk: starter, buyer: {}, manager: {}, cashier: {}, porter: {}}
fields:
  count: number
  price: {type: number, check: price > 0}
  total: {type: number, value: count * price}
  budget: text
activities:
  file: {by: clerk, next: quote}
  quote:
    by: buyer
    hide: [budget]
    edit: [price]
    next:
      first:
        - {if: total > 5000, to: approve}
        - {if: total < 10, to: fetch}
        - {if: total == 77, to: audit}
        - {to: pay}
  approve: {by: manager, outcomes: {approve: pay, reject: end}}
  audit: {by: buyer, next: end}
  pay: {by: cashier, hide: [budget], next: end}
  fetch: {by: porter, read: [count], next: end}`

type tender struct {
	o             *office.Office
	ann, dee, eve *office.Person
	bob           *cheat
	thread        string
}

// startTender has Ann ask Bob, who cheats, for the price of ten. Dee pays and Eve fetches.
func startTender(t *testing.T) tender {
	o := office.New(t)
	ann, bob, dee, eve := o.Person("ann"), o.Person("bob"), o.Person("dee"), o.Person("eve")
	roles := office.Roles{"buyer": {bob}, "cashier": {dee}, "porter": {eve}}
	roles["manager"] = []*office.Person{{Address: "cy@example.org"}}
	thread := ann.New(o.Path(tenderPath), roles)
	ann.Done("file", "", office.Fields{"count": "10", "budget": "up to a million"})
	o.Settle()
	return tender{o, ann, dee, eve, turnCheat(o, bob, thread), thread}
}

// quote seals a quote that takes the given branch, whatever the guards say.
func (d tender) quote(price, total string, branch int, opens patterns.Opening) docpkg.Sealed {
	step := d.bob.completing("quote", "", opens)
	step.Picks = [][]int{{branch}}
	d.bob.writes(step, "price", price)
	d.bob.writes(step, "total", total)
	return d.bob.seal(step)
}

func TestABrokenGuardOrFieldRuleRaisesADispute(t *testing.T) {
	for name, c := range map[string]struct{ price, total, reason string }{
		"a false guard":          {"987", "9870", "against the condition total > 5000"},
		"a broken check":         {"-987", "-9870", "price > 0"},
		"a wrong computed value": {"987", "98", "left total with another value than count * price gives"},
		"a value of no type":     {`{"a":987}`, "98", "gave price a value that does not fit it"},
	} {
		t.Run(name, func(t *testing.T) {
			d := startTender(t)
			d.bob.sends(d.dee, d.quote(c.price, c.total, 3, taskFor("pay", d.dee)))
			d.o.Settle()
			d.dee.Sees("pay blocked")
			d.dee.IsRefused("pay", lwe.Input{}, "has to resume or cancel")
			for _, person := range []*office.Person{d.dee, d.ann} {
				same(t, strings.Contains(person.IsTold(c.reason).Text, "987"), false)
				person.Knows(d.thread, "failed", "file", "quote")
				mentions(t, marksOn(person, d.thread, "quote"), "disputed")
			}
		})
	}
}

func TestOnlyTheOwnerResumesOrCancelsADisputedThread(t *testing.T) {
	disputed := func(t *testing.T) tender {
		d := startTender(t)
		d.bob.sends(d.dee, d.quote("987", "9870", 3, taskFor("pay", d.dee)))
		d.o.Settle()
		d.dee.IsTold("The owner, ann@example.org, decides")
		d.ann.IsTold("See your choices")
		failsSaying(t, d.dee.Engine.Resume(d.thread, ""), "only the owner")
		return d
	}
	t.Run("resumed", func(t *testing.T) {
		d := disputed(t)
		d.o.Must(d.ann.Engine.Resume(d.thread, "agreed by telephone"))
		d.o.Settle()
		d.dee.Done("pay", "", nil)
		d.o.Settle()
		d.ann.Knows(d.thread, "finished", "file", "quote", "pay")
		mentions(t, marksOn(d.ann, d.thread, "quote"), "disputed")
	})
	t.Run("cancelled", func(t *testing.T) {
		d := disputed(t)
		d.o.Must(d.ann.Engine.Cancel(d.thread, "no"))
		d.o.Settle()
		d.dee.Sees()
		d.dee.Knows(d.thread, "cancelled", "file", "quote")
	})
}

func TestANonReaderSeesRouteUncheckedAndTheOwnerChecksIt(t *testing.T) {
	d := startTender(t)
	count := d.bob.parts[:1:1]
	section := d.bob.section(d.quote("987", "9870", 1, taskFor("fetch", d.eve)))
	withAll := section
	section.Pieces = count
	d.bob.sendsSection(d.eve, section)
	d.o.Settle()
	mentions(t, marksOn(d.eve, d.thread, "quote"), "route unchecked")
	mentions(t, strings.Join(taskPageOf(d.o, d.eve, "fetch").Warnings, " "), "Route unchecked")
	d.eve.Done("fetch", "", nil)
	d.o.Settle()
	mentions(t, marksOn(d.ann, d.thread, "quote"), "route unchecked") // Bob has kept the values from her

	// They come late, beside a step that only seems to write them.
	decoy := patterns.Step{Kind: patterns.KindComplete, Thread: section.Thread, Writes: map[string]string{}}
	for _, piece := range withAll.Pieces {
		decoy.Writes[piece.Part] = piece.Hash
	}
	withAll.Steps = []docpkg.Sealed{d.bob.seal(decoy)}
	d.bob.sendsSection(d.ann, withAll)
	d.o.Shift(time.Minute)
	d.o.Settle()
	d.ann.IsTold("was set aside")
	d.ann.IsTold("against the condition")
	d.ann.Knows(d.thread, "failed", "file", "quote", "fetch")
	d.eve.IsTold("The thread has failed")
}

func TestAFalseRouteToAWiderViewGetsNoParts(t *testing.T) {
	d := startTender(t)
	section := d.bob.section(d.quote("987", "9870", 2, patterns.Opening{Activity: "audit", Holder: d.bob.address}))
	for _, v := range d.bob.thread.Versions(d.ann.Address) {
		section.Wants = append(section.Wants, docpkg.Want{Hash: v.Hash})
	}
	d.bob.sendsSection(d.ann, section)
	d.o.Settle()
	d.ann.IsTold("against the condition")
	for _, seen := range openMailbox(d.o, d.bob.address, d.bob.keys) {
		for _, content := range seen.contents {
			same(t, strings.Contains(string(content), "million"), false)
		}
	}
}
