package lwe_test

import (
	"strings"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const guestChain = `
name: Order
roles: {owner: starter, clerk: {}, supplier: {guest: true}, carrier: {guest: true}}
fields: {item: text, weight: number}
activities:
  open: {by: owner, read: [item], edit: [item], next: prepare}
  prepare: {by: clerk, edit: [files], next: confirm}
  confirm: {by: supplier, edit: [weight], outcomes: {accept: ship, refuse: end}}
  ship: {by: carrier, hide: [files], next: close}
  close: {by: clerk, next: end}`

func TestADocumentGoesFromAColleagueToAGuestToAGuestAndBack(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, gus, hal := o.Person("ann"), o.Person("bob"), newVisitor(o, "gus"), newVisitor(o, "hal")
	thread := ann.New(o.Path(guestChain), office.Roles{"clerk": {bob}, "supplier": {gus.Person}, "carrier": {hal.Person}})
	ann.Done("open", "", office.Fields{"item": "Desk"})
	o.Settle()
	bob.Writes("prepare", "order.txt", "One desk")
	same(t, bob.Done("prepare", "", nil).Recipients[0].Protection, lwe.ByLetter)
	gus.gets(0)
	o.Settle()
	letter := gus.reads("bob@example.org has sent you", "Item: Desk")
	same(t, string(letter.Files[0].Content), "One desk")
	gus.answers(letter, "Accept\nweight: 40")
	letter = hal.reads("gus@example.org has sent you", "Weight: 40")
	same(t, len(letter.Files), 0)
	hal.answers(letter, "Done")
	page := bob.Start("close")
	if warnings := strings.Join(page.Warnings, " "); page.From != hal.Address || !strings.Contains(warnings, "Witnessed: gus@example.org") {
		t.Errorf("Bob's task is from %s, and warns: %s", page.From, warnings)
	}
	if step := bob.Status(thread).History[2]; step.By != gus.Address || step.Evidence {
		t.Errorf("Bob sees %+v", step)
	}
	bob.Done("close", "", nil)
	o.Shift(30 * 24 * time.Hour)
	o.Settle()
	ann.Knows(thread, "finished", "open", "prepare", "confirm", "ship", "close")
	gus.gets(0)
	hal.gets(0)
}

const guestPanel = `
name: Panel
roles: {author: starter, judges: {guest: true, many: true}, editor: {guest: true}}
fields: {score: number}
activities:
  write: {by: author, next: judge}
  judge: {by: judges, each: true, edit: [score, files], next: collect}
  collect: {by: editor, join: all, outcomes: {publish: end}}`

func TestGuestsWorkInASplitterAndAMerger(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, gus, hal := o.Person("ann"), o.Person("bob"), newVisitor(o, "gus"), newVisitor(o, "hal")
	const paper = "one\n\ntwo\n\nthree\n"
	for _, bobs := range []string{"three", "one"} {
		thread := ann.New(o.Path(guestPanel, "files/paper.txt", paper), office.Roles{"judges": {bob, gus.Person}, "editor": {hal.Person}})
		ann.Done("write", "", nil)
		o.Settle()
		gus.answers(gus.reads(), "Done\nscore: 4", "paper.txt", strings.Replace(paper, "one", "Gus", 1))
		hal.gets(0)
		bob.Writes("judge", "paper.txt", strings.Replace(paper, bobs, "Bob", 1))
		bob.Done("judge", "", office.Fields{"score": "5"})
		o.Settle()
		letter, want := hal.reads("Score (bob@example.org): 5", "Score (gus@example.org): 4"), "Gus\n\ntwo\n\nBob\n"
		if hal.answers(letter, "Publish"); bobs == "one" {
			same(t, len(letter.Files), 3)
			doubts(o, ann, "clash")
			want = "Both"
			hal.answers(letter, "Publish", "paper (from bob).txt", want)
		}
		ann.Knows(thread, "finished", "write", "judge", "judge", "collect")
		same(t, savedFile(o, ann, thread, "paper.txt"), want)
	}
}

func TestOfAPoolOfGuestsTheFirstToAnswerHasTheTask(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, gus, hal := o.Person("ann"), newVisitor(o, "gus"), newVisitor(o, "hal")
	thread := ann.New(o.Path(`
name: Pool
roles: {author: starter, helpers: {guest: true, many: true}}
activities: {ask: {by: author, next: help}, help: {by: helpers, next: end}}`), office.Roles{"helpers": {gus.Person, hal.Person}})
	ann.Done("ask", "", nil)
	gus.reads("the first answer counts")
	hal.answers(hal.reads(), "Done")
	same(t, ann.Status(thread).History[1].By, hal.Address)
	gus.reads("no longer needed")
	hal.gets(0)
}

func TestTheWitnessTakesTheStepsThatAGuestsLWEWouldTake(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, gus, hal := o.Person("ann"), newVisitor(o, "gus"), newVisitor(o, "hal")
	thread := ann.New(o.Path(`
name: Race
roles: {author: starter, quick: {guest: true}, slow: {guest: true}}
activities:
  ask: {by: author, next: {all: [first, second]}}
  first: {by: quick, outcomes: {agree: both, refuse: end}, cancel: [second]}
  second: {by: slow, next: both}
  both: {by: slow, join: 2, else: close, next: end}
  close: {by: author, next: end}`), office.Roles{"quick": {gus.Person}, "slow": {hal.Person}})
	ann.Done("ask", "", nil)
	hal.reads()
	gus.answers(gus.reads(), "Agree")
	hal.reads("No longer needed: Second")
	ann.Done("close", "", nil)
	ann.Knows(thread, "finished", "ask", "first", "close")
}

func TestAGuestWithLWETakesTheTaskAndAReplyHasNoSecondEffect(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, gus, hal := o.Person("ann"), o.Person("bob"), newVisitor(o, "gus"), newVisitor(o, "hal")
	start := func() string {
		thread := ann.New(o.Path(guestChain), office.Roles{"clerk": {bob}, "supplier": {gus.Person}, "carrier": {hal.Person}})
		ann.Done("open", "", office.Fields{"item": "Desk"})
		o.Settle()
		bob.Writes("prepare", "order.txt", "One desk")
		bob.Done("prepare", "", nil)
		o.Settle()
		return thread
	}
	first := start()
	raw := o.Server.Mails(gus.Address, "")[0]
	letter := gus.reads()
	o.Server.Deliver(gus.Address, "", raw)

	// Gus installs LWE, which finds the letter. Only Ann learns his key, and passes on what Bob did not send.
	installed := o.Device(gus.Address, nil)
	o.Settle()
	same(t, installed.Reads("confirm", "order.txt"), "One desk")
	installed.Done("confirm", "refuse", nil)
	gus.answers(letter, "Accept")
	ann.Knows(first, "finished", "open", "prepare", "confirm")
	if step := ann.Status(first).History[2]; step.Witness != "" || step.Outcome != "refuse" {
		t.Errorf("the step is %+v", step)
	}
	installed.TakeMail()

	// From now on he gets no letters.
	start()
	installed.Sees("confirm ready")
	for _, mail := range installed.TakeMail() {
		if strings.Contains(string(mail), "[LWE G-") {
			t.Errorf("Gus has got a letter:\n%s", mail)
		}
	}
	hal.gets(0)
}

func TestAGuestWithLWEWhoRepliesLosesTheTaskFromTheirList(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	raw := o.Server.Mails(gus.Address, "")[0]
	letter := gus.reads()
	installed := o.Person("gus")
	installed.PutMail(raw)
	o.Settle()
	installed.Sees("decide ready")
	gus.answers(letter, "Return")
	installed.Sees()
	installed.Knows(thread, "running", "write", "decide")
	ann.Sees("write ready")
}

func TestAWitnessWithTwoDevicesSendsOneLetterAndRecordsOneStep(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	letter := gus.reads()
	laptop := secondDevice(o, ann)
	o.Settle()
	gus.answers(letter, "Fine")
	doubts(o, ann, "first line")
	o.Must(laptop.Engine.Settle(doubts(o, laptop, "first line").ID, lwe.Input{Outcome: "return"}))
	o.Settle()
	laptop.Done("write", "", nil)
	o.Settle()
	gus.answers(gus.reads(), "Approve")
	for _, device := range []*office.Person{ann, laptop} {
		device.Knows(thread, "finished", "write", "decide", "write", "decide")
		replies, err := device.Engine.Replies()
		o.Must(err)
		same(t, len(replies), 0)
	}
	gus.gets(0)
}

func TestAConfidentialPathShowsItsExceptionForGuests(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, gus := o.Person("ann"), newVisitor(o, "gus")
	thread := ann.New(o.Path(`
name: Reference
confidential: true
roles: {author: starter, referee: {guest: true, unencrypted: true}}
activities: {ask: {by: author, next: answer}, answer: {by: referee, next: end}}`), office.Roles{"referee": {gus.Person}})
	for _, warnings := range [][]string{ann.Start("ask").Warnings, ann.Status(thread).Warnings} {
		if !strings.Contains(strings.Join(warnings, " "), "not encrypted") {
			t.Errorf("the warnings are %q", warnings)
		}
	}
	ann.Done("ask", "", nil)
	gus.answers(gus.reads(), "Done")
	ann.Knows(thread, "finished", "ask", "answer")
}

func TestAStrangerCannotHaveLettersSentInTheOwnersName(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, eve, gus := o.Person("ann"), o.Device("eve@example.net", nil), newVisitor(o, "gus")
	eve.New(o.Path(`
name: Favour
owner: boss
roles: {author: starter, boss: ann@example.org, client: {guest: true}}
activities: {ask: {by: author, next: answer}, answer: {by: client, next: end}}`), office.Roles{"client": {gus.Person}})
	eve.Done("ask", "", nil)
	o.Settle()
	gus.gets(0)
	ann.IsTold("lwe trust eve@example.net")
	o.Must(ann.Engine.Trust("eve@example.net"))
	o.Settle()
	gus.reads("eve@example.net has sent you")
}

func TestAReplyAndACompletionThatCrossHaveOneEffect(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	raw := o.Server.Mails(gus.Address, "")[0]
	letter := gus.reads()
	installed := o.Person("gus")
	installed.PutMail(raw)
	o.Settle()
	installed.Records("decide", lwe.Input{Outcome: "return"})
	gus.answers(letter, "Return")
	for _, p := range []*office.Person{ann, installed} {
		p.Knows(thread, "running", "write", "decide")
	}
	ann.Sees("write ready")
}

func TestGuestsAnswerAQuickRoute(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, gus, hal := o.Person("ann"), newVisitor(o, "gus"), newVisitor(o, "hal")
	thread := sendsQuickly(o, ann, lwe.QuickRoute{Purpose: lwe.ToEdit, AtOnce: true, Message: "Any changes?"}, gus.Person, hal.Person)
	gus.answers(gus.reads("Any changes?"), "Done", "offer-gus.txt", strings.Replace(quickOffer, "30", "14", 1))
	hal.answers(hal.reads(), "Done", "offer.txt", strings.Replace(quickOffer, "100", "120", 1))
	same(t, ann.Reads("result", "offer.txt"), "Terms: 14 days\n\nGoods: chairs\n\nPrice: 120\n")
	ann.Done("result", "", nil)
	same(t, ann.Status(thread).Result, "answered")

	sendsQuickly(o, ann, lwe.QuickRoute{Purpose: lwe.ToApprove, Need: 1}, gus.Person, hal.Person)
	hal.reads()
	gus.answers(gus.reads(), "Approve")
	ann.Done("result", "", nil)
	hal.reads("no longer needed")
	gus.gets(0)
}

func TestAGuestWhomTheOwnerMayNotWitnessGetsAPackage(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	ann.New(o.Path(`
name: Claim
roles: {author: starter, manager: {guest: true, not: author}}
activities: {claim: {by: author, next: approve}, approve: {by: manager, next: end}}`), office.Roles{"manager": {bob}})
	same(t, ann.Done("claim", "", nil).Recipients[0].Protection, lwe.SignedOnly)
	bob.Sync()
	bob.Sees("approve ready")
}

func TestTheOwnerSteersAGuestsTask(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	hal := newVisitor(o, "hal")
	first := gus.reads()
	_, err := ann.Engine.Nudge(thread, gus.Address, "By noon, please")
	o.Must(err)
	ann.Sync()
	gus.reads("Reminder: Decide", "By noon, please")

	o.Must(ann.Engine.Recall(thread, ""))
	o.Settle()
	gus.reads("no longer needed")
	ann.Done("write", "", office.Fields{"price": "800"})
	gus.reads("Price: 800.00")

	o.Must(ann.Engine.Reassign(thread, map[string][]string{"client": {hal.Address}}, ""))
	ann.Sync()
	gus.reads("no longer needed")
	gus.answers(first, "Return")
	gus.reads("changes nothing")

	o.Must(ann.Engine.Pause(thread, ""))
	hal.answers(hal.reads("Price: 800.00"), "Approve")
	same(t, ann.Status(thread).State, "paused")
	o.Must(ann.Engine.Resume(thread, ""))
	o.Settle()
	status := ann.Status(thread)
	same(t, string(status.State)+" "+status.History[len(status.History)-1].By, "finished hal@example.org")
	hal.gets(0)
}

func TestAGuestFollowsTheirThreadToANewOwner(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	bob := o.Person("bob")
	old := gus.reads()
	_, err := ann.Engine.HandOver(lwe.Succession{To: bob.Address})
	o.Must(err)
	o.Settle()
	letters := gus.gets(2)
	same(t, letters[0].Subject[:11]+letters[1].From, "Handed over"+bob.Address)
	gus.answers(old, "Return")
	gus.reads("bob@example.org now looks after")
	gus.answers(letters[1], "Approve")
	bob.Knows(thread, "finished", "write", "decide")
}
