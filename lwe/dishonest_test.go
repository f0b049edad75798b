package lwe_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

const payoutPath = `
name: Payout
roles: {clerk: starter, buyer: {}, manager: {}, cashier: {}}
fields: {amount: number, supplier: text, memo: text}
activities:
  file: {by: clerk, next: quote}
  quote: {by: buyer, hide: [memo], edit: [supplier, files], next: approve}
  approve: {by: manager, outcomes: {approve: pay, reject: end}}
  pay: {by: cashier, service: pay, next: end}`

// payout is a thread that Ann owns and that waits for Bob's quote. Cy approves, Dee pays, and Bob cheats.
type payout struct {
	o            *office.Office
	ann, cy, dee *office.Person
	bob          *cheat
	thread       string
}

func startPayout(t *testing.T, prepare ...func(payout)) payout {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	p := payout{o: o, ann: ann, cy: o.Person("cy"), dee: o.Person("dee")}
	for _, step := range prepare {
		step(p)
	}
	path := o.Path(payoutPath, "services/pay.lua", "print('to the supplier')")
	p.thread = ann.New(path, office.Roles{"buyer": {bob}, "manager": {p.cy}, "cashier": {p.dee}})
	ann.Done("file", "", office.Fields{"amount": "900", "memo": "Bob is leaving"})
	o.Settle()
	p.bob = turnCheat(o, bob, p.thread)
	return p
}

func (p payout) honestQuote() patterns.Step {
	return p.bob.completing("quote", "", taskFor("approve", p.cy))
}

// nothingHappened checks that nobody has a task, and that for the owner the thread is where it was.
func (p payout) nothingHappened() {
	p.o.T.Helper()
	for _, person := range []*office.Person{p.ann, p.cy, p.dee} {
		person.Sees()
	}
	p.ann.Knows(p.thread, "running", "file")
}

func TestAnHonestStepMadeByHandCounts(t *testing.T) {
	p := startPayout(t)
	step := p.honestQuote()
	p.bob.writes(step, "supplier", `"Acme"`)
	p.bob.sends(p.cy, p.bob.seal(step))
	p.o.Settle()
	sameJSON(t, p.cy.Start("approve").Fields, `{"amount":900,"memo":"Bob is leaving","supplier":"Acme"}`)
}

func TestAStepThatBreaksTheRulesIsSetAsideAndShownToTheOwner(t *testing.T) {
	for name, c := range map[string]struct {
		draft  func(p payout) patterns.Step
		reason string
	}{
		"routed past the approval": {func(p payout) patterns.Step {
			return p.bob.completing("quote", "", taskFor("pay", p.dee))
		}, "may skip an approval"},
		"a task never opened": {func(p payout) patterns.Step {
			step := p.bob.completing("quote", "approve", taskFor("pay", p.dee))
			step.Task += "7"
			return step
		}, "skips the activities before it"},
		"another approver": {func(p payout) patterns.Step {
			return p.bob.completing("quote", "", taskFor("approve", p.dee))
		}, "other activities or people than the path says"},
		"an edit outside the view": {func(p payout) patterns.Step {
			step := p.honestQuote()
			p.bob.writes(step, "amount", "90000")
			return step
		}, `it changes amount, which "Quote" may not change`},
		"an unsafe file name": {func(p payout) patterns.Step {
			step := p.honestQuote()
			p.bob.writes(step, "files/../../outside.txt", "out of the folder")
			return step
		}, "a file with an unsafe name"},
		"a swapped path": {func(p payout) patterns.Step {
			step := p.bob.completing("quote", "", taskFor("pay", p.dee))
			step.Path = bytes.Replace(p.bob.thread.Path().Compiled(), []byte("approve"), []byte("pay"), 1)
			return step
		}, "it tries to swap the thread's path or services"},
		"the owner's word": {func(p payout) patterns.Step {
			return patterns.Step{Kind: patterns.KindCancel, Thread: p.bob.thread.ID(), Parents: p.bob.thread.Steps()}
		}, "only the owner, ann@example.org, may cancel"},
	} {
		t.Run(name, func(t *testing.T) {
			p := startPayout(t)
			p.bob.sends(p.dee, p.bob.seal(c.draft(p)))
			p.o.Settle()
			p.nothingHappened()
			for _, person := range []*office.Person{p.dee, p.ann} {
				mentions(t, person.IsTold(c.reason).Text, "A step signed by bob@example.org was set aside")
				mentions(t, person.Status(p.thread).SetAside[0].Reason, c.reason)
			}
		})
	}
}

func TestAnApprovalByTheWrongPersonIsSetAside(t *testing.T) {
	p := startPayout(t)
	p.bob.learn(p.bob.seal(p.honestQuote()))
	p.bob.sends(p.dee, p.bob.seal(p.bob.completing("approve", "approve", taskFor("pay", p.dee))))
	p.o.Settle()
	for _, person := range []*office.Person{p.dee, p.ann} {
		person.IsTold(`"Approve" was a task for cy@example.org, not for bob@example.org`)
		person.Knows(p.thread, "running", "file", "quote")
		person.Sees()
	}
}

// forgeApproval has Bob send Dee his quote, and Cy's approval under a key of his own making.
func (p payout) forgeApproval() {
	p.bob.learn(p.bob.seal(p.honestQuote()))
	p.bob.sends(p.dee, p.bob.posingAs(p.cy.Address).seal(p.bob.completing("approve", "approve", taskFor("pay", p.dee))))
}

func TestAnApprovalUnderAMadeUpKeyIsHeldAndThenRejected(t *testing.T) {
	p := startPayout(t, func(p payout) { acquaint(p.o, p.cy, p.dee) })
	p.forgeApproval()
	p.o.Settle()
	p.dee.Sees()
	p.dee.IsTold("in the name of cy@example.org, signed with a new key")
	p.ann.IsTold("dee@example.org reports: a step in the name of cy@example.org is held")
	p.cy.IsTold("someone has used your name") // the challenge to the made-up key
	contact := contactOf(p.o, p.dee, p.cy)
	same(t, contact.Fingerprint, fingerprintOf(p.o, p.cy))
	same(t, contact.NewKeys[0].Answered, false)

	p.o.Must(p.dee.Engine.RejectKey(p.cy.Address, ""))
	p.o.Settle()
	p.ann.IsTold("was set aside, because its key was rejected")
	same(t, p.dee.Status(p.thread).SetAside[0].Reason, "it is signed with a key that you rejected")
	p.dee.Knows(p.thread, "running", "file", "quote")
}

func TestAMadeUpKeyOfSomeoneNeverMetStandsOutAndIsFoundOut(t *testing.T) {
	p := startPayout(t)
	p.forgeApproval()
	p.o.Settle()
	mentions(t, marksOn(p.dee, p.thread, "approve"), "unconfirmed key")
	mentions(
		t,
		strings.Join(taskPageOf(p.o, p.dee, "pay").Warnings, " "),
		"The key that signed for cy@example.org is not confirmed",
	)
	p.o.Settle()
	p.cy.IsTold("someone has used your name")
	p.cy.IsTold("Something is signed in your name")
	p.dee.IsTold("cy@example.org has answered by mail with another key")
	p.ann.IsTold("a step in the name of cy@example.org may not be theirs")
	mentions(
		t,
		strings.Join(taskPageOf(p.o, p.dee, "pay").Warnings, " "),
		"cy@example.org uses another key than the one that signed",
	)
}

func TestAPackageThatIsNotWhatWasSignedIsSetAsideWhole(t *testing.T) {
	firstStep := func(p payout, section *docpkg.Section) *docpkg.Sealed {
		for i, step := range section.Steps {
			if step.ID() == p.bob.thread.ID() {
				return &section.Steps[i]
			}
		}
		return nil
	}
	swapService := func(body []byte) []byte { return bytes.Replace(body, []byte("to the supplier"), []byte("to Bob"), 1) }
	for name, c := range map[string]struct {
		tamper func(p payout, section *docpkg.Section)
		reason string
	}{
		"a swapped service": {func(p payout, section *docpkg.Section) {
			first := firstStep(p, section)
			first.Body = swapService(first.Body)
		}, "a step in the name of ann@example.org was changed after it was signed"},
		"a swapped service, signed anew": {func(p payout, section *docpkg.Section) {
			first := firstStep(p, section)
			step, err := patterns.ParseStep(swapService(first.Body))
			p.o.Must(err)
			*first = p.bob.seal(step)
		}, "belongs to another path or other services"},
		"a changed value": {func(p payout, section *docpkg.Section) {
			p.bob.contents[section.Pieces[0].Hash] = []byte("999")
		}, "amount in it is not what ann@example.org wrote"},
	} {
		t.Run(name, func(t *testing.T) {
			p := startPayout(t)
			section := p.bob.section(p.bob.seal(p.honestQuote()))
			c.tamper(p, &section)
			p.bob.sendsSection(p.cy, section)
			p.o.Settle()
			p.nothingHappened()
			p.cy.IsTold(c.reason)
			mentions(t, p.ann.IsTold(c.reason).Text, "cy@example.org reports: a package from bob@example.org was set aside")
		})
	}
}

func TestAPackageAlteredOnTheWayIsSetAsideAndSentAgain(t *testing.T) {
	o := office.New(t)
	ann, bob, _, thread := purchase(o)
	mail, err := docpkg.ReadMail(bob.TakeMail()[0])
	o.Must(err)
	altered := bytes.Replace(mail.Packages[0], []byte("Microscope"), []byte("Motorcycle"), 1)
	bob.PutMail(docpkg.Letter{From: ann.Address, To: bob.Address, Tag: thread, Date: o.Now(), Package: altered}.Bytes())
	o.Settle()
	bob.Sees()
	bob.IsTold("A package from ann@example.org was set aside and has no effect: " + docpkg.ErrAltered.Error())
	ann.IsTold("bob@example.org reports: a package from ann@example.org was set aside")
	o.Must(ann.Engine.Resend(thread))
	o.Settle()
	sameJSON(t, bob.Start("approve").Fields, `{"amount":9000,"item":"Microscope"}`)
}

func TestAPackageMeantForSomeoneElseIsSetAside(t *testing.T) {
	for name, c := range map[string]struct {
		encrypted, readdressed bool
		reason                 string
	}{
		"plain":                  {false, true, "it is meant for bob@example.org"},
		"encrypted":              {true, false, "it is encrypted for someone else"},
		"encrypted, readdressed": {true, true, "someone else"},
	} {
		t.Run(name, func(t *testing.T) {
			o := office.New(t)
			ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
			if c.encrypted {
				acquaint(o, ann, bob)
				bob.TakeMail()
			}
			thread := ann.New(o.Path(purchasePath), office.Roles{"manager": {bob}, "director": {cy}})
			ann.Done("request", "", office.Fields{"item": "Microscope", "amount": "9000"})
			mail := bob.TakeMail()[0]
			if c.readdressed {
				mail = bytes.Replace(mail, []byte("bob@example.org"), []byte("cy@example.org"), 1)
			}
			cy.PutMail(mail)
			o.Settle()
			cy.Sees()
			cy.IsTold(c.reason)
			ann.IsTold(c.reason)
			_, err := cy.Engine.Status(thread)
			same(t, err != nil, true)
		})
	}
}

func TestAMergerCompletedEarlyIsSetAside(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	thread := ann.New(o.Path(`
name: Contract
roles: {author: starter, sales: {}, legal: {}, post: {}}
activities:
  draft: {by: author, next: {all: [price, vet]}}
  price: {by: sales, next: collect}
  vet: {by: legal, next: collect}
  collect: {by: sales, join: all, next: send}
  send: {by: post, next: end}`), office.Roles{"sales": {bob}, "legal": {cy}, "post": {dee}})
	ann.Done("draft", "", nil)
	o.Settle()
	bob.Done("price", "", nil)
	cheating := turnCheat(o, bob, thread)
	cheating.sends(dee, cheating.seal(cheating.completing("collect", "", taskFor("send", dee))))
	o.Settle()
	dee.Sees()
	cy.Sees("vet ready")
	dee.IsTold(`it completes "Collect" without all the components that it waits for`)
	ann.IsTold(`it completes "Collect" without all the components that it waits for`)
}

func TestARequestForAHiddenPartIsRefusedAndReported(t *testing.T) {
	for name, claim := range map[string]bool{"outright": false, "listed as a part of their own": true} {
		t.Run(name, func(t *testing.T) {
			p := startPayout(t)
			hashes := map[string]string{}
			for _, v := range p.bob.thread.Versions(p.ann.Address) {
				hashes[v.Part] = v.Hash
			}
			section := p.bob.section()
			if claim {
				step := p.honestQuote()
				step.Writes["supplier"] = hashes["memo"]
				section = p.bob.section(p.bob.seal(step))
			}
			section.Pieces, section.Wants = nil, []docpkg.Want{{Hash: hashes["memo"]}, {Hash: hashes["amount"]}}
			p.o.Server.Take(p.bob.address)
			p.bob.sendsSection(p.ann, section)
			p.o.Settle()
			p.ann.IsTold("bob@example.org asked for Memo, which they may not read. It was not sent.")
			granted := false
			for _, seen := range openMailbox(p.o, p.bob.address, p.bob.keys) {
				same(t, string(seen.contents[hashes["memo"]]), "")
				granted = granted || seen.Encrypted && string(seen.contents[hashes["amount"]]) == "900"
			}
			same(t, granted, true)
		})
	}
}

func TestAStepFromANewerVersionHoldsTheThread(t *testing.T) {
	p := startPayout(t)
	var step map[string]json.RawMessage
	p.o.Must(json.Unmarshal(p.bob.seal(p.honestQuote()).Body, &step))
	step["hologram"] = json.RawMessage("true")
	body, err := json.Marshal(step)
	p.o.Must(err)
	p.bob.sends(p.cy, p.bob.sealBytes(body))
	p.o.Settle()
	p.nothingHappened()
	p.cy.IsTold("update LWE")
	p.ann.IsTold("cy@example.org reports: the thread is on hold")
}

func TestSomeoneOutsideTheThreadCannotHoldOrFailIt(t *testing.T) {
	p := startPayout(t)
	eve := p.bob.posingAs("eve@elsewhere.example")
	steps := p.bob.thread.Steps()
	eve.sends(p.ann,
		eve.seal(patterns.Step{Kind: "teleport", Thread: p.bob.thread.ID(), Parents: steps}),
		eve.seal(p.bob.thread.Raise(eve.address, patterns.FailureDispute, steps[1], "too dear")))
	p.o.Settle()
	p.ann.IsTold("eve@elsewhere.example has no role in this thread")
	p.nothingHappened()
	same(t, len(p.ann.Status(p.thread).Warnings), 0)
}

func TestAnApprovalOfWhatChangedAfterwardsSaysSo(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	acquaint(o, ann, bob, cy)
	thread := ann.New(o.Path(`
name: Order
roles: {author: starter, manager: {}, cashier: {}}
fields: {amount: number}
activities:
  request: {by: author, edit: [amount, files], next: approve}
  approve: {by: manager, outcomes: {approve: polish, return: request}}
  polish: {by: author, edit: [amount, files], next: pay}
  pay: {by: cashier, next: end}`, "files/terms.txt", "Pay in 30 days\n"),
		office.Roles{"manager": {bob}, "cashier": {cy}})
	ann.Done("request", "", office.Fields{"amount": "500"})
	o.Settle()
	bob.Done("approve", "return", nil)
	o.Settle()
	ann.Done("request", "", office.Fields{"amount": "400"})
	same(t, marksOn(ann, thread, "approve"), "")
	o.Settle()
	bob.Done("approve", "approve", nil)
	o.Settle()
	same(t, marksOn(ann, thread, "approve"), "")
	ann.Writes("polish", "terms.txt", "Pay in advance\n")
	ann.Done("polish", "", office.Fields{"amount": "4000"})
	o.Settle()

	same(t, marksOn(ann, thread, "approve"), "approved an earlier version")
	since := ann.Status(thread).History[3].Since
	same(t, since[0], lwe.Change{Part: "Amount", By: ann.Address, Difference: "400 → 4000"})
	mentions(t, since[1].Difference, "-Pay in 30 days\n+Pay in advance")
	same(t, strings.Join(taskPageOf(o, cy, "pay").Warnings, " "),
		`bob@example.org approved an earlier version in "Approve"; changed since: Amount, terms.txt.`)
	o.Settle()
	same(t, cy.Status(thread).History[3].Since[0].Difference, "400 → 4000")
}
