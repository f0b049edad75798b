package lwe_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const orderPath = `
name: Order
deputy: director
roles: {requester: starter, manager: {not: requester}, director: {}}
fields: {amount: number}
activities:
  request: {by: requester, next: approve}
  approve: {by: manager, due: 2d, outcomes: {approve: sign, reject: end}}
  sign: {by: director, outcomes: {approve: end, reject: end}}
`

// order is a thread of that path whose request has reached Bob.
type order struct {
	*testing.T
	o                 *office.Office
	ann, bob, cy, dee *office.Person
	thread            string
}

func startOrder(t *testing.T) order {
	t.Parallel()
	o := office.New(t)
	s := order{T: t, o: o, ann: o.Person("ann"), bob: o.Person("bob"), cy: o.Person("cy"), dee: o.Person("dee")}
	s.thread = s.ann.New(o.Path(orderPath, "files/quote.txt", "Ten.\n"), office.Roles{"manager": {s.bob}, "director": {s.cy}})
	s.ann.Done("request", "", office.Fields{"amount": "10"})
	o.Settle()
	return s
}

// does checks that an action succeeded, and lets the mail settle.
func (s order) does(err error) {
	s.Helper()
	s.o.Must(err)
	s.o.Settle()
}

func turnedDown(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want an error with %q", err, text)
	}
}

func story(p *office.Person, thread string) string {
	var lines []string
	for _, step := range p.Status(thread).Steps {
		lines = append(lines, step.By+" "+step.Title+" "+strings.Join(append(step.Marks, step.Amends...), ", "))
	}
	return strings.Join(lines, "\n")
}

func warningsOf(o *office.Office, p *office.Person, activity string) string {
	return strings.Join(taskPageOf(o, p, activity).Warnings, "\n")
}

func TestADelegateDoesTheTaskButNeverTheRequester(t *testing.T) {
	s := startOrder(t)
	task := s.bob.Task("approve").ID
	turnedDown(t, s.bob.Engine.Delegate(t.Context(), task, s.ann.Address, ""), "cannot be both manager and requester")
	s.does(s.bob.Engine.Delegate(t.Context(), task, "Dee <DEE@example.org>", "You know the supplier"))
	s.bob.Sees()
	mentions(t, warningsOf(s.o, s.dee, "approve"), "You know the supplier")
	same(t, s.dee.Reads("approve", "quote.txt"), "Ten.\n")
	s.dee.Done("approve", "approve", nil)
	s.o.Settle()
	mentions(t, story(s.cy, s.thread), "in place of bob@example.org")
}

func TestWorkThatIsSentBackComesRoundAgain(t *testing.T) {
	s := startOrder(t)
	s.bob.Done("approve", "approve", nil)
	s.o.Settle()
	task := s.cy.Task("sign").ID
	turnedDown(t, s.cy.Engine.SendBack(t.Context(), task, "request", " "), "reason")
	turnedDown(t, s.cy.Engine.SendBack(t.Context(), task, "reqest", "Too dear"), `did you mean "request"`)
	s.does(s.cy.Engine.SendBack(t.Context(), task, "request", "Too dear"))
	s.cy.Sees()
	mentions(t, warningsOf(s.o, s.ann, "request"), "Too dear")
	s.ann.Done("request", "", office.Fields{"amount": "8"})
	s.o.Settle()
	s.bob.Done("approve", "approve", nil)
	s.o.Settle()
	s.cy.Done("sign", "reject", nil)
	s.o.Settle()
	s.bob.Knows(s.thread, "finished", "request", "approve", "request", "approve", "sign")
	s.bob.IsTold("with the outcome reject")
}

func TestARecallIsGrantedOnlyWhileNobodyHasStarted(t *testing.T) {
	s := startOrder(t)
	s.does(s.ann.Engine.Recall(s.thread, "Wrong amount"))
	s.bob.Sees()
	s.ann.Done("request", "", office.Fields{"amount": "12"})
	s.o.Settle()
	same(t, s.bob.Start("approve").Fields.Get("amount").Float(), 12)
	s.does(s.ann.Engine.Recall(s.thread, ""))
	s.ann.IsTold("bob@example.org has started")
	s.ann.Sees()
	s.bob.Done("approve", "approve", nil)
	s.o.Settle()
	turnedDown(t, s.ann.Engine.Recall(s.thread, ""), "the work has left")
}

func TestAStrangerWhoHasNotLookedGivesADocumentBackAndTellsNobodyElse(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Device("bob@example.org", nil), o.Person("cy")
	thread := ann.New(o.Path(orderPath), office.Roles{"manager": {bob}, "director": {cy}})
	ann.Done("request", "", nil)
	o.Must(ann.Engine.Recall(thread, ""))
	o.Settle(ann, bob)
	ann.Sees("request ready")
	bob.Sees()
	for _, mail := range cy.TakeMail() { // the deputy, who otherwise gets everyone's notes
		same(t, bytes.Contains(mail, []byte("From: <bob@")) || bytes.Contains(mail, []byte("From: bob@")), false)
	}
	same(t, len(bob.Status(thread).Deliveries), 1)
}

func TestARecallAfterASplitWaitsForEveryHolder(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(`
name: Review
roles: {author: starter, readers: {many: true}}
activities:
  write: {by: author, next: read}
  read: {by: readers, each: true, outcomes: {like: collect, dislike: collect}}
  collect: {by: author, join: all, next: end}`), office.Roles{"readers": {bob, cy}})
	ann.Done("write", "", nil)
	o.Settle()
	turnedDown(t, bob.Engine.Delegate(t.Context(), bob.Task("read").ID, cy.Address, ""), "two votes")
	o.Must(ann.Engine.Recall(thread, ""))
	o.Settle(ann, bob)
	ann.Sees()
	bob.Sees("read blocked")
	o.Must(ann.Engine.DropRecall(thread))
	o.Settle()
	bob.Done("read", "like", nil)
	cy.Done("read", "dislike", nil)
	o.Settle()
	ann.Done("collect", "", nil)

	// One branch is done again after the merger, which then opens again with the other as it was.
	turnedDown(t, ann.Engine.Reopen(thread, "read", ""), "read:cy@example.org")
	o.Must(ann.Engine.Reopen(thread, "read:cy@example.org", "Please think again"))
	o.Settle()
	ann.Sees("collect waiting 1/2")
	cy.Done("read", "like", nil)
	o.Settle()
	ann.Done("collect", "", nil)
	ann.Knows(thread, "finished", "write", "read", "read", "collect", "read", "collect")
}

func TestCoverTakesOverWhileTheHoldersComputerIsOff(t *testing.T) {
	s := startOrder(t)
	turnedDown(t, s.bob.Engine.SetCover(lwe.Cover{By: s.dee.Address, Until: "1 March 2026"}), "in the past")
	s.does(s.bob.Engine.SetCover(lwe.Cover{By: s.dee.Address, From: "4 March 2026", Until: "2026-03-06"}))
	s.bob.Sees("approve ready")
	s.bob.Lose()
	s.o.Shift(48 * time.Hour)
	s.o.Settle()
	s.dee.Done("approve", "approve", nil)
	s.o.Settle()
	mentions(t, story(s.cy, s.thread), "dee@example.org covers for bob@example.org")

	s.o.Shift(72 * time.Hour)
	later := s.ann.New(s.o.Path(orderPath), office.Roles{"manager": {s.bob}, "director": {s.cy}})
	s.ann.Done("request", "", nil)
	s.o.Settle()
	same(t, s.ann.Status(later).Open[0].Holder, s.bob.Address)
}

func TestAPauseHoldsTasksAndPutsOffTheirDeadlines(t *testing.T) {
	s := startOrder(t)
	due := s.bob.Task("approve").Due
	turnedDown(t, s.bob.Engine.Pause(s.thread, ""), "only the owner")
	s.does(s.ann.Engine.Pause(s.thread, "No budget"))
	s.bob.Knows(s.thread, "paused", "request")
	s.bob.IsRefused("approve", lwe.Input{Outcome: "approve"}, "has paused the thread")
	_, err := s.ann.Engine.Nudge(s.thread, "", "")
	turnedDown(t, err, "blocked")
	s.o.Shift(24 * time.Hour)
	s.does(s.ann.Engine.Resume(s.thread, ""))
	same(t, s.bob.Task("approve").Due.Sub(due).Round(time.Hour), 24*time.Hour)
	s.bob.TakeMail()
	_, err = s.ann.Engine.Nudge(s.thread, "", "By Friday, please")
	s.o.Must(err)
	s.ann.Sync()
	mentions(t, string(bytes.ReplaceAll(bytes.Join(s.bob.TakeMail(), nil), []byte("=\r\n"), nil)), "By Friday, please")
}

func TestAReplacedFileReachesATaskThatHasStarted(t *testing.T) {
	s := startOrder(t)
	s.bob.Done("approve", "approve", nil)
	s.o.Settle()
	same(t, s.cy.Reads("sign", "quote.txt"), "Ten.\n")
	file := filepath.Join(t.TempDir(), "quote-2.txt")
	s.o.Must(os.WriteFile(file, []byte("Twelve.\n"), 0o600))
	turnedDown(t, s.ann.Engine.ReplaceFile(s.thread, "", file, ""), `did you mean "quote.txt"`)
	s.does(s.ann.Engine.ReplaceFile(s.thread, "quote.txt", file, ""))
	s.cy.IsTold("The owner has changed the files")
	s.cy.IsRefused("sign", lwe.Input{Outcome: "approve"}, "look at them first")
	same(t, s.cy.Reads("sign", "quote.txt"), "Twelve.\n")
	mentions(t, warningsOf(s.o, s.cy, "sign"), "approved an earlier version")
}

func TestAnAmendmentIsCheckedPreviewedAndFollowed(t *testing.T) {
	s := startOrder(t)
	second := s.ann.New(s.o.Path(orderPath), office.Roles{"manager": {s.bob}, "director": {s.cy}})
	edited := func(pairs ...string) *lwe.Path { return s.o.Path(strings.NewReplacer(pairs...).Replace(orderPath)) }
	_, err := s.ann.Engine.Amend(s.thread, lwe.Amendment{Path: edited("next: approve", "next: check", "  approve: {by", "  check: {by")})
	turnedDown(t, err, `"Approve" is open or has failed`)
	legal := lwe.Amendment{All: true, Path: edited("approve: sign", "approve: vet", "director: {}", "director: {}, lawyer: {}",
		"  sign:", "  vet: {by: lawyer, next: sign}\n  sign:")}
	_, err = s.ann.Engine.Amend(s.thread, legal)
	turnedDown(t, err, "--role lawyer=")
	legal.Roles = office.Roles{"lawyer": {s.dee}}.Named()
	effects, err := s.ann.Engine.PreviewAmendment(s.thread, legal)
	s.o.Must(err)
	same(t, len(effects), 2)
	same(t, strings.Join(effects[0].Changes, "\n"),
		"adds the role lawyer\nin the activity approve, outcome approve: sign → vet\nadds the activity vet (by: lawyer, next: sign)")
	same(t, len(s.ann.Status(second).Steps), 1)
	_, err = s.ann.Engine.Amend(s.thread, legal)
	s.does(err)
	mentions(t, story(s.ann, second), "adds the activity vet")
	s.bob.IsTold("has amended the path")
	s.bob.Done("approve", "approve", nil)
	s.o.Settle()
	s.dee.Done("vet", "", nil)
	s.o.Settle()
	mentions(t, warningsOf(s.o, s.cy, "sign"), "adds the activity vet")
}

func TestASubflowIsSwappedWithoutEditingThePath(t *testing.T) {
	t.Parallel()
	o, dir := office.New(t), t.TempDir()
	for name, yaml := range map[string]string{
		"main": "name: Buy\nroles: {buyer: starter}\nactivities:\n  ask: {by: buyer, next: tender}\n  tender: {by: buyer, subflow: ../slow, next: end}",
		"slow": "name: Slow\nroles: {clerk: starter}\nactivities:\n  advertise: {by: clerk, next: end}",
		"fast": "name: Fast\nroles: {clerk: starter}\nactivities:\n  phone: {by: clerk, next: end}",
	} {
		o.Must(os.MkdirAll(filepath.Join(dir, name), 0o700))
		o.Must(os.WriteFile(filepath.Join(dir, name, "path.yaml"), []byte(yaml), 0o600))
	}
	ann := o.Person("ann")
	path, _, err := lwe.OpenPath(filepath.Join(dir, "main"))
	o.Must(err)
	thread := ann.New(path, nil)
	swapped, findings, err := lwe.OpenPathWith(filepath.Join(dir, "main"), map[string]string{"tender": filepath.Join(dir, "fast")})
	if swapped == nil {
		t.Fatal(findings, err)
	}
	_, err = ann.Engine.Amend(thread, lwe.Amendment{Path: swapped})
	o.Must(err)
	ann.Done("ask", "", nil)
	ann.Done("phone", "", nil)
	ann.Knows(thread, "finished", "ask", "phone", "tender")
}

func TestADeputyTakesOverFromAnOwnerWhoHasVanished(t *testing.T) {
	s := startOrder(t)
	s.ann.Lose()
	_, err := s.bob.Engine.HandOver(lwe.Succession{From: s.ann.Address, To: s.dee.Address})
	turnedDown(t, err, "deputy")
	_, err = s.cy.Engine.HandOver(lwe.Succession{From: s.ann.Address, To: s.bob.Address})
	turnedDown(t, err, "cannot be both")
	_, err = s.cy.Engine.HandOver(lwe.Succession{From: s.ann.Address, To: s.dee.Address})
	s.does(err)
	s.dee.IsTold("has handed you everything")
	same(t, s.dee.Status(s.thread).Files[0].Name, "quote.txt")
	s.does(s.dee.Engine.Cancel(s.thread, "Not needed"))
	s.bob.Sees()
	s.bob.IsTold("was cancelled by dee@example.org: Not needed")
}

func TestASilentHolderWhoComesBackCausesAConflictWithBothVersions(t *testing.T) {
	s := startOrder(t)
	turnedDown(t, s.ann.Engine.Reassign(s.thread, office.Roles{"manager": {s.ann}}.Named(), ""), "cannot be both")
	s.bob.Records("approve", lwe.Input{Outcome: "approve", Comment: "Fine by me"})
	s.o.Must(s.ann.Engine.Reassign(s.thread, office.Roles{"manager": {s.dee}}.Named(), ""))
	s.o.Settle(s.ann, s.dee)
	s.bob.TakeMail()
	s.bob.Sync()
	s.o.Settle(s.bob, s.cy)
	s.cy.Records("sign", lwe.Input{Outcome: "approve"})
	s.dee.Records("approve", lwe.Input{Outcome: "reject"})
	s.o.Shift(time.Hour)
	s.o.Settle()
	for _, p := range []*office.Person{s.ann, s.bob, s.cy, s.dee} {
		p.IsTold("The thread has failed (conflict)")
	}
	controls, err := s.ann.Engine.Controls(s.thread)
	s.o.Must(err)
	conflict := controls.Conflicts[0]
	same(t, conflict.Counts.Step.By+" "+conflict.Loses.Step.Comment+" "+conflict.Loses.Followed[0].Title, "dee@example.org Fine by me Sign")
	same(t, controls.Choices[0], lwe.Choice{Way: lwe.Retry, Text: `Have "Approve" done again`})
	s.does(s.ann.Engine.Recover(s.thread, lwe.Retry, ""))
	s.dee.Sees("approve ready")
	s.cy.Knows(s.thread, "running", "request", "approve")
}

func TestAMistypedSuccessorIsCorrectedByWhoeverNamedThem(t *testing.T) {
	s := startOrder(t)
	_, err := s.ann.Engine.HandOver(lwe.Succession{To: "nobody@example.org"})
	s.does(err)
	s.ann.IsTold("lwe hand-over ADDRESS --from nobody@example.org")
	_, err = s.ann.Engine.HandOver(lwe.Succession{From: "nobody@example.org", To: s.dee.Address})
	s.does(err)
	s.dee.IsTold("has handed you everything that nobody@example.org had")
	s.does(s.dee.Engine.Pause(s.thread, ""))
	_, err = s.ann.Engine.HandOver(lwe.Succession{From: s.dee.Address, To: s.ann.Address})
	turnedDown(t, err, "may hand on their work")
}
