package lwe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func isNotTold(o *office.Office, p *office.Person, text string) {
	o.T.Helper()
	notices, err := p.Engine.Notices()
	o.Must(err)
	if slices.ContainsFunc(notices, func(n lwe.Notice) bool { return strings.Contains(n.Text, text) }) {
		o.T.Fatalf("%s was told %q: %+v", p.Address, text, notices)
	}
}

const awaitedPath = `
name: Offer
roles: {lead: starter, writer: {}, agent: {}}
signals: {won: [lead, agent], lost: [lead, agent]}
activities:
  open: {by: lead, next: write}
  write: {by: writer, next: {await: {won: deliver, lost: end, 4w: deliver}}}
  deliver: {by: writer, next: end}`

func makeOffer(o *office.Office) (ann, bob, cy *office.Person, thread string) {
	ann, bob, cy = o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread = ann.New(o.Path(awaitedPath), office.Roles{"writer": {bob}, "agent": {cy}})
	ann.Done("open", "", nil)
	o.Settle()
	isNotTold(o, cy, "waits for the signal")
	bob.Done("write", "", nil)
	o.Settle()
	return ann, bob, cy, thread
}

func warningOf(p *office.Person, thread, signal string) string {
	signals := p.Status(thread).Signals
	return signals[slices.IndexFunc(signals, func(s lwe.Signal) bool { return s.Name == signal })].Warning
}

func TestASignalThatWasRaisedOrDecidedComesWithAWarning(t *testing.T) {
	o := office.New(t)
	ann, _, _, thread := makeOffer(o)
	same(t, warningOf(ann, thread, "won"), "")
	o.Must(ann.Engine.Signal(thread, "won", lwe.Input{}))
	holds(t, warningOf(ann, thread, "won"), `ann@example.org has already raised "won"`)
	holds(t, warningOf(ann, thread, "lost"), `the signal "won" was already raised for the choice after "Write"`)
	o.Settle()
	holds(t, warningOf(ann, thread, "lost"), `the choice after "Write" was already decided by the signal "won"`)
	isNotTold(o, ann, "too late")
}

func TestWhoeverMayRaiseAnAwaitedSignalIsToldUntilItHasCome(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, thread := makeOffer(o)
	cy.IsTold(`After "Write", the document waits for the signal "lost"`)
	isNotTold(o, bob, "waits for the signal")
	o.Must(ann.Engine.Signal(thread, "won", lwe.Input{}))
	o.Settle()
	isNotTold(o, ann, "waits for the signal")
	isNotTold(o, cy, "waits for the signal")
}

func TestTheAuthorOfALateSignalIsTold(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, thread := makeOffer(o)
	o.Shift(29 * 24 * time.Hour)
	o.Must(cy.Engine.Signal(thread, "lost", lwe.Input{}))
	o.Settle()
	bob.Sees("deliver ready")
	cy.IsTold(`Your signal "lost" came too late: the choice after "Write" was already decided by its time of 4w`)
	isNotTold(o, ann, "too late")
}

func TestTheSenderOfALateCancelIsTold(t *testing.T) {
	for _, late := range []bool{true, false} {
		o := office.New(t)
		_, tess, bob, cy, _ := openTender(o)
		bob.Done("prepare", "", nil)
		o.Settle()
		if late {
			cy.Done("survey", "", nil)
		}
		tess.Done("budget", "", nil)
		if o.Settle(); late {
			tess.IsTold(`Your cancel signal came too late for "Survey": the work had left cy@example.org`)
		}
		isNotTold(o, tess, "too late")
	}
}

func TestNobodyIsRemindedOfATaskThatTheyMayNotStart(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := ann.New(o.Path(`
name: Embargo
roles: {lead: starter, writer: {}}
signals: {cleared: [lead]}
activities:
  open: {by: lead, next: {all: [publish, file]}}
  publish: {by: lead, not_before: 3d, due: 4d, rules: [{when: due-3d, do: remind}], next: end}
  file: {by: writer, after: cleared, due: 1w, rules: [{when: due, do: remind}], next: end}`), office.Roles{"writer": {bob}})
	ann.Done("open", "", nil)
	o.Settle()
	timers := ann.Status(thread).Timers
	holds(t, timers[0], `Thu 5 Mar 2026`)
	holds(t, timers[1], `its holder is reminded unless "File" is done or still blocked`)
	o.Shift(48 * time.Hour)
	o.Settle()
	isNotTold(o, ann, "Reminder")
	o.Shift(25 * time.Hour)
	o.Settle()
	ann.IsTold(`Reminder: your task "Publish"`)
}

func TestCompletingATaskStraightFromItsPoolRunsItsHoldersRules(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	ann.New(o.Path(`
name: Desk
roles: {lead: starter, desk: {many: true}}
activities:
  open: {by: lead, next: {all: [answer, follow]}}
  answer: {by: desk, rules: [{when: started, do: {signal: taken}}], next: end}
  follow: {by: lead, after: taken, next: end}`), office.Roles{"desk": {bob, cy}})
	ann.Done("open", "", nil)
	o.Settle()
	bob.Done("answer", "", nil)
	o.Settle()
	ann.Sees("follow ready")
	cy.Sees()
}

func TestAPathIsOnesOwnOnlyInAThreadThatOneStarted(t *testing.T) {
	o := office.New(t)
	ann, bob, _, thread := makeOffer(o)
	same(t, ann.Status(thread).Origin,
		lwe.Origin{Own: true, Text: "your own path: you started the thread with it, and it is not in your library"})
	same(t, bob.Status(thread).Origin, lwe.Origin{Text: "unknown path: it is not in your library"})
}

func TestTheThreadSaysThatATaskIsWithAContractor(t *testing.T) {
	a, _ := newAgency(t)
	thread := a.orders(false)
	same(t, a.ann.Status(thread).Open[0].Intermediary, "agency")
	holds(t, a.bob.Status(thread).Open[0].Waits, "it waits for a contractor at agency")
	_, err := a.bob.Engine.TakeBack(t.Context(), a.bob.Task("translate").ID)
	a.Must(err)
	open := a.bob.Status(thread).Open[0]
	same(t, open.Intermediary+open.Waits, "")
}

// consult is a path whose subflow has a service, a role of its own and a narrow first activity.
func consult(o *office.Office, service string) (ann, bob *office.Person) {
	ann, bob = o.Person("ann"), o.Person("bob")
	ann.New(o.Path(`
name: Contract
roles: {author: starter, legal: {}}
fields: {text: text, price: text}
activities:
  draft: {by: author, next: review}
  review: {by: legal, subflow: inner, with: [text, price, files], read: [text], next: end}`,
		"files/price.txt", "90", "inner/services/look.lua", service, "inner/path.yaml", `
name: Review
roles: {counsel: starter, helper: {}}
fields: {text: text, price: text}
activities:
  read: {by: counsel, read: [text], service: look, names: helper, next: help}
  help: {by: helper, read: [text], next: end}`), office.Roles{"legal": {bob}})
	ann.Done("draft", "", office.Fields{"text": "Terms", "price": "90"})
	o.Settle()
	return ann, bob
}

func TestASubflowsFirstActivityReadsOnlyWhatItLists(t *testing.T) {
	_, bob := consult(office.New(t), "")
	page := bob.Start("read")
	sameJSON(t, page.Fields, `{"text":"Terms"}`)
	same(t, len(page.Files), 0)
}

func TestASubflowsRoleIsNamedAsThatPathCallsIt(t *testing.T) {
	o := office.New(t)
	ann, bob := consult(o, "")
	bob.IsRefused("read", lwe.Input{}, "--role helper=ADDRESS")
	bob.Records("read", lwe.Input{Roles: office.Roles{"helper": {ann}}.Named()})
	o.Settle()
	ann.Sees("help ready")
}

func TestAnErrorNamesTheFileOfASubflowsService(t *testing.T) {
	_, bob := consult(office.New(t), "\nerror('no luck')")
	_, err := bob.Engine.Start(t.Context(), bob.Task("read").ID)
	holds(t, fmt.Sprint(err), "in the subflow review, services/look.lua:2: no luck")
}
