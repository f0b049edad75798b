package ui

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
)

const tender = `
name: Tender
roles: {lead: starter, writer: {}, winner: {not: writer}, press: press@example.org}
signals: {funded: [lead], lost: [lead], won: {by: [lead], names: [winner]}}
activities:
  open: {by: lead, next: write}
  write:
    by: writer
    title: Write the bid
    after: funded
    signal: written
    rules: [{when: done, do: {notify: press, message: A bid has gone out}}]
    next: {await: {won: deliver, lost: {end: lost}, 4w: {end: lapsed}}}
  deliver: {by: winner, next: end}
`

// calendar is a clock that can be put forward.
type calendar struct{ ahead atomic.Int64 }

func (c *calendar) option() lwe.Option {
	return lwe.WithClock(func() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) })
}

func TestABlockedTaskSaysWhatItWaitsForAndItsPreviewWhatFollows(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	thread := ann.begins(loadPath(t, tender), "writer", bob.address)
	ann.does(lwe.Input{})

	s := bob.opensWindow()
	s.sees(`Waits for the signal "funded" from ann@example.org`)
	s.presses("Open the first")
	s.sees(`It waits for the signal "funded" from ann@example.org`)
	if !s.buttons("Start")[0].Disabled() {
		t.Fatal("Start is awake while the task is blocked")
	}
	ok(t, ann.Signal(thread, "funded", lwe.Input{}))
	must(ann.Sync(t.Context()))
	s.presses("Start")
	s.losesSightOf(`the signal "funded"`)

	s.presses("Finish…")
	s.sees("Finish and send?", "The document stays with you", "press@example.org\nA letter, as ordinary mail",
		"Written\nThis signal is raised")
	s.presses("Send")
	s.sees("Nothing to do")
	s.desk.showThread(thread)
	s.sees("Stays with you since", `Waits for the signal "won" from ann@example.org`,
		"or for 4 weeks to pass", "only while LWE runs on this computer")
	if s.buttons("Raise…") != nil {
		t.Fatal("Bob is offered a signal that only Ann may raise")
	}
}

func TestNewsThatCameByPhoneIsEnteredAndNamesTheRecipient(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	thread := ann.begins(loadPath(t, tender), "writer", bob.address)
	ann.does(lwe.Input{})
	s := ann.opensWindow()
	s.opensLatestThread()
	s.sees("Blocked", `Waits for the signal "funded"`, "Funded\nAwaited", "Won\nNothing waits for it now")
	ok(t, ann.Signal(thread, "funded", lwe.Input{}))
	s.sees("Funded\nAlready raised or decided")
	test.Tap(after[*kit.Button](s, "Funded", 0))
	s.sees(`has already raised "funded"`)
	s.presses("Cancel")
	must(ann.Sync(t.Context()))
	bob.does(lwe.Input{})

	s.sees("Stays with bob@example.org", "Won\nAwaited", "on the computer of bob@example.org")
	test.Tap(after[*kit.Button](s, "Won", 0))
	s.types("Winner", bob.address)
	s.types("Your comment, for everyone to see", "By phone")
	s.presses("Raise the signal")
	s.sees("cannot be both")
	s.types("Winner", "Cy <cy@example.org>")
	s.presses("Raise the signal")
	s.sees(`Raised the signal "won"`, "By phone")
	must(ann.Sync(t.Context()))
	must(bob.Sync(t.Context()))
	s.sees("the wait is over", "With "+cy.address)
}

func TestATaskWakesWhenItsTimeComes(t *testing.T) {
	var clock calendar
	ann := newOffice(t).person("ann", clock.option())
	ann.begins(loadPath(t, `
name: Embargo
roles: {me: starter}
activities:
  file: {by: me, next: publish}
  publish: {by: me, not_before: 2d, next: end}`))
	ann.does(lwe.Input{})
	s := ann.opensTask()
	s.sees("May not start before " + moment(must(ann.Todo(lwe.ByArrival))[0].Arrived.Add(2*day)))
	clock.ahead.Store(int64(3 * day))
	ann.Wake() // as the engine's own timer does
	s.sees("Everything is here")
	s.losesSightOf("not start before")
}

func TestTimersAreShownAndATakeoverStandsOut(t *testing.T) {
	var clock calendar
	o := newOffice(t)
	ann, bob, cy := o.person("ann", clock.option()), o.person("bob"), o.person("cy")
	ann.begins(loadPath(t, `
name: Approval
roles: {author: starter, manager: {}, deputy: {}}
activities:
  write: {by: author, next: approve}
  approve: {by: manager, due: 3d, next: end, rules: [{when: due, do: {reassign: deputy}}]}`),
		"manager", bob.address, "deputy", cy.address)
	ann.does(lwe.Input{})
	s := bob.opensTask()
	s.sees("the task goes to the deputy", "only while LWE runs on the computer of ann@example.org")
	s.Close()

	clock.ahead.Store(int64(4 * day))
	s = ann.opensWindow()
	s.opensLatestThread()
	s.sees("given to cy@example.org by a rule", "Takeover", "With cy@example.org")
}

func TestAPoolsTaskIsClaimedReleasedAndStartedAfresh(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	thread := must(ann.New(loadPath(t, `
name: Ticket
roles: {reporter: starter, agents: {many: true}}
fields: {reply: text}
activities:
  report: {by: reporter, next: answer}
  answer: {by: agents, edit: [reply], next: end}`), "",
		lwe.Input{Roles: map[string][]string{"agents": {bob.address, cy.address}}})).ID
	ann.does(lwe.Input{})
	s := cy.opensTask()
	s.sees("Pool", "offered to several people")
	s.presses("History")
	s.sees("Offered to bob@example.org, you since")
	if rows := strings.Count(s.text(), " since "); rows != 1 {
		t.Fatalf("the pool takes %d rows", rows)
	}
	s.presses("Open task")
	s.presses("Claim")
	s.sees("You have claimed this task")
	if open := must(cy.Status(thread)).Open; len(open) != 1 || open[0].Holder != cy.address {
		t.Fatalf("after the claim it is with %v", open)
	}

	s.presses("Start")
	s.types("Reply", "Half an answ")
	s.presses("Release…")
	s.sees("are not sent")
	s.presses("Release")
	s.sees("offered to several people")
	s.losesSightOf("Your comment")
	s.presses("Start")
	if box := after[*kit.Entry](s, "Reply", 0); box.Text != "" {
		t.Fatalf("the form still holds %q", box.Text)
	}

	s.types("Reply", "A second try")
	s.presses("Release…")
	s.presses("Release")
	s.sees("offered to several people")
	told := filter(must(cy.Notices()), func(n lwe.Notice) bool { return strings.Contains(n.Text, "kept in") })
	if len(told) != 2 {
		t.Fatalf("after two releases, %d notices say where the edits are kept", len(told))
	}
	var kept string
	for _, file := range must(filepath.Glob(filepath.Join(cy.Home(), "kept", "*", "*.txt"))) {
		kept += string(must(os.ReadFile(file)))
	}
	if !strings.Contains(kept, "Half an answ") || !strings.Contains(kept, "A second try") {
		t.Fatalf("of two drafts, what is kept is %q", kept)
	}
}

func TestAHolderAsksTwoPeopleFirstAndTheTaskComesBack(t *testing.T) {
	o := newOffice(t)
	ann, bob, lea, fin := o.person("ann"), o.person("bob"), o.person("lea"), o.person("fin")
	thread := ann.begins(loadPath(t, `
name: Contract
roles: {author: starter, manager: {not: author}, clerk: {}}
fields: {verdict: {type: text, required: true}, terms: text}
activities:
  write: {by: author, edit: [terms], next: decide}
  decide: {by: manager, ask: true, edit: [verdict, terms], names: [clerk], outcomes: {sign: file, refuse: end}}
  file: {by: clerk, next: end}`), "manager", bob.address)
	ann.does(lwe.Input{})
	s := bob.opensTask()
	s.presses("Start")
	s.types("Terms", "30 days")
	s.types("Clerk", ann.address)
	s.presses("Ask someone first…")
	s.presses("Next…")
	s.sees("Name someone to ask.")
	s.types("Whom to ask", ann.address)
	s.types("What they are to do", "Check the liability")
	s.types("Instructions", "See clause 4")
	after[*kit.Switch](s, "Instructions", 0).Choose(mayEdit)
	s.presses("Add a person")
	s.keys(fin.address)
	s.presses("Next…")
	s.sees("only to read and comment")
	s.types("Whom to ask", "Lea <lea@example.org>")
	s.presses("Next…")
	s.sees("Ask and send?")
	s.presses("Cancel")
	s.presses("Ask someone first…") // What was typed is still there.
	s.presses("Next…")
	s.sees("Task: Check the liability", "fin@example.org\nIn their turn")
	s.presses("Send")
	s.sees("Nothing to do")
	s.Close()
	must(bob.Sync(t.Context()))

	s = lea.opensTask()
	s.sees("bob@example.org asks you", "See clause 4", "30 days")
	s.presses("Start")
	s.types("Terms", "60 days")
	if s.buttons("Ask someone first…") != nil {
		t.Fatal("an errand offers further errands")
	}
	s.presses("Finish…")
	s.presses("Send")
	s.sees("Nothing to do")
	s.Close()
	must(lea.Sync(t.Context()))
	fin.does(lwe.Input{Comment: "Affordable"})

	s = bob.opensTask()
	s.sees("Affordable", "60 days", "If you choose Sign")
	if kind := must(bob.Status(thread)).Steps[2].Kind; kind != patterns.KindAsk {
		t.Fatalf("Bob's step is a %s", kind)
	}
}
