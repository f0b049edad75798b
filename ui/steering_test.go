package ui

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/test"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

const orderPath = `
name: Order
deputy: director
roles: {requester: starter, manager: {not: requester}, director: {}}
fields: {amount: number}
recovery: {out_of_stock: source}
activities:
  request: {by: requester, edit: [amount, files], next: approve}
  approve: {by: manager, edit: [amount, files], due: 2d, outcomes: {approve: sign, reject: end}}
  sign: {by: director, next: end}
  source: {by: director, title: Find another supplier, next: end}
`

// order is a thread of that path whose request has reached Bob.
type order struct {
	*office
	ann, bob, cy, dee colleague
	thread            string
}

func startOrder(t *testing.T) order {
	o := newOffice(t)
	r := order{office: o, ann: o.person("ann"), bob: o.person("bob"), cy: o.person("cy"), dee: o.person("dee")}
	r.thread = r.ann.begins(loadPath(t, orderPath, "quote.txt", "Ten.\n"), "manager", r.bob.address, "director", r.cy.address)
	r.ann.does(lwe.Input{Fields: map[string]string{"amount": "10"}})
	return r
}

func syncs(people ...colleague) {
	for _, c := range people {
		must(c.Sync(c.t.Context()))
	}
}

func (c colleague) opensThread(id string) *screen {
	syncs(c)
	s := c.opensWindow()
	s.presses("Overview")
	s.desk.showThread(id)
	s.sees("Started by")
	return s
}

// menu opens the More menu, and returns its lines.
func (s *screen) menu() (lines []string, taps []fyne.Tappable) { return s.menuUnder("More") }

func (s *screen) menuUnder(button string) (lines []string, taps []fyne.Tappable) {
	s.t.Helper()
	s.presses(button)
	s.until("the menu", func() bool { return s.canvas().Overlays().Top() != nil })
	var item fyne.Tappable
	for _, o := range s.objects() {
		if tappable, is := o.(fyne.Tappable); is {
			item = tappable
		} else if text, is := o.(*canvas.Text); is {
			lines, taps = append(lines, text.Text), append(taps, item)
		}
	}
	return lines, taps
}

func (s *screen) choosesMore(name string) {
	s.t.Helper()
	s.choosesUnder("More", name)
}

func (s *screen) choosesUnder(button, name string) {
	s.t.Helper()
	lines, taps := s.menuUnder(button)
	if !slices.Contains(lines, name) {
		s.t.Fatalf("the menu lacks %q; it has %q", name, lines)
	}
	test.Tap(taps[slices.Index(lines, name)])
}

func (s *screen) picks(label, option string) {
	s.t.Helper()
	list := after[*kit.Chooser](s, label, 0)
	if !slices.Contains(list.Options, option) {
		s.t.Fatalf("%q lacks %q; it has %q", label, option, list.Options)
	}
	list.SetSelected(option)
}

func (s *screen) movesSwitch(label string) {
	s.t.Helper()
	after[*kit.Switch](s, label, 0).TypedKey(&fyne.KeyEvent{Name: fyne.KeyRight})
}

// confirms presses a dialog's main button, and waits for the dialog to go.
func (s *screen) confirms(name string) {
	s.t.Helper()
	s.presses(name)
	s.until("the dialog go", func() bool { return kit.TopDialog(s.canvas()) == nil })
}

func TestATaskIsDelegatedAndThenSentBack(t *testing.T) {
	r := startOrder(t)
	s := r.bob.opensTask()
	s.choosesMore("Delegate…")
	s.types("Delegate to", r.ann.address)
	s.presses("Delegate")
	s.sees("cannot be both manager and requester")
	s.types("Delegate to", "Dee <dee@example.org>")
	s.types("Your reason, for everyone to see", "You know the supplier")
	s.confirms("Delegate")
	s.sees("Nothing to do")
	syncs(r.bob)
	s.Close()

	s = r.dee.opensTask()
	s.sees("You know the supplier")
	s.presses("Start")
	s.sees("Your comment")
	s.choosesMore("Send back…")
	s.sees("Your edits to its fields and files are not sent")
	s.presses("Send back")
	s.until("a complaint", func() bool { return strings.Count(s.text(), "reason") > 1 })
	s.types("Your reason, for everyone to see", "Too dear")
	s.confirms("Send back")
	syncs(r.dee, r.ann)
	task := must(r.ann.Task(must(r.ann.Todo(lwe.ByArrival))[0].ID))
	if task.Activity != "request" || !strings.Contains(fmt.Sprint(task.Warnings), "Too dear") {
		t.Fatalf("Ann has %s, with the warnings %q", task.Activity, task.Warnings)
	}
}

func TestTheOwnerSteersFromTheMoreMenu(t *testing.T) {
	r := startOrder(t)
	s := r.ann.opensThread(r.thread)
	s.choosesMore("Recall “Request”…")
	s.confirms("Recall")
	s.sees("Your recall waits for bob@example.org")
	s.presses("Drop the recall")
	s.losesSightOf("Your recall waits")

	s.choosesMore("Nudge…")
	s.confirms("Send the reminder")
	s.sees("Nudged: bob@example.org")

	s.choosesMore("Replace a file…")
	s.types("Its new version", writeFile(t, "quote-2.txt", "Twelve.\n"))
	s.confirms("Replace")
	s.sees("Replaced quote.txt")

	s.choosesMore("Reassign…")
	s.types("Give it to", r.dee.address)
	s.confirms("Reassign")
	s.sees("Reassigned manager to dee@example.org", "With dee@example.org since")
	s.choosesMore("Reassign…")
	s.movesSwitch("Reassign")
	s.types("Give them to", r.bob.address)
	s.confirms("Reassign")
	s.sees("taken from dee@example.org and given to bob@example.org")

	s.choosesMore("Reopen an activity…")
	s.confirms("Reopen")
	s.sees("With you since")
	s.choosesMore("Pause…")
	s.keys("No budget")
	s.confirms("Pause")
	s.sees("This thread is paused", "“No budget”")
	s.presses("Open task")
	s.sees("has paused the thread", "Start wakes", "\nPaused\n")
	s.presses("History")
	s.presses("Resume…")
	s.confirms("Resume")
	s.losesSightOf("This thread is paused")
	s.choosesMore("Cancel the thread…")
	s.confirms("Cancel the thread")
	s.sees("Cancelled the thread")
	if s.buttons("More") != nil {
		t.Fatal("a cancelled thread offers to be steered")
	}
}

func TestFailuresLeadToATreeOrToTheOwnersChoices(t *testing.T) {
	r := startOrder(t)
	s := r.bob.opensTask()
	s.choosesMore("Report a failure…")
	s.sees("The path has a recovery")
	s.picks("What has gone wrong", "Something else")
	s.presses("Report")
	s.sees("Name the failure in a few words")
	s.types("Name the failure", "flood")
	s.confirms("Report")
	s.desk.showThread(r.thread)
	s.sees("Its owner, ann@example.org, decides")
	if lines, _ := s.menu(); !slices.Equal(lines, []string{"Report a failure…"}) {
		t.Fatalf("Bob, who is not the owner, is offered %q", lines)
	}
	syncs(r.bob)
	s.Close()

	s = r.ann.opensThread(r.thread)
	s.sees("Flood · bob@example.org", `Have "Approve" done again`, `Add a recovery from "flood"`)
	s.presses("Try again…")
	s.confirms("Try again")
	syncs(r.ann)
	r.bob.does(lwe.Input{Outcome: "reject"})
	s.sees("Finished\nStarted by")
	s.choosesMore("Report a failure…")
	s.sees("no longer finished")
	s.confirms("Report")
	s.sees("Find another supplier\nWith cy@example.org")
}

func TestAnAmendmentIsPreviewedWithItsRolesAndSubflows(t *testing.T) {
	r, dir := startOrder(t), t.TempDir()
	second := r.ann.begins(loadPath(t, orderPath), "manager", r.bob.address, "director", r.cy.address)
	for name, yaml := range map[string]string{
		"order": strings.NewReplacer("approve: sign", "approve: vet", "director: {}", "director: {}, lawyer: {}",
			"  sign:", "  vet: {by: lawyer, subflow: ../slow, next: sign}\n  sign:").Replace(orderPath),
		"slow":   "name: Slow\nroles: {clerk: starter}\nactivities:\n  study: {by: clerk, next: end}",
		"fast":   "name: Fast\nroles: {clerk: starter}\nactivities:\n  skim: {by: clerk, next: end}",
		"broken": strings.Replace(orderPath, "next: approve", "next: aprove", 1),
	} {
		ok(t, os.Mkdir(filepath.Join(dir, name), 0o700))
		ok(t, os.WriteFile(filepath.Join(dir, name, "path.yaml"), []byte(yaml), 0o600))
	}
	s := r.ann.opensThread(r.thread)
	view, _ := s.desk.threads.detail.(*threadView)
	m := newAmender(view, nil)
	m.ask()
	m.openFolder(filepath.Join(dir, "broken"))
	s.sees(`did you mean "approve"`)
	s.presses("Preview…")
	s.sees("Choose a path that has no mistakes")

	m.openFolder(filepath.Join(dir, "order"))
	s.sees("Subflow: Vet")
	m.swap("vet", filepath.Join(dir, "fast"))
	s.sees("Keep its own")
	s.presses("Preview…")
	s.sees(`Nobody is named for the role "lawyer"; name someone` + "\n")
	s.types("Lawyer", r.dee.address)
	s.movesSwitch("Amend")
	s.presses("Preview…")
	s.sees("Make these changes?", "Adds the role lawyer", "Adds the subflow vet (by: lawyer, next: sign)", "skim", r.thread, second)
	if steps := must(r.ann.Status(second)).Steps; len(steps) != 1 {
		t.Fatalf("the preview has made steps: %v", steps)
	}
	s.presses("Cancel") // what was typed is still there
	s.presses("Preview…")
	s.confirms("Amend")
	s.sees("Threads amended: 2", "Amended the path", "Adds the role lawyer")
}

func TestARecoveryFromTheLibraryIsAddedToAFailedThread(t *testing.T) {
	r := startOrder(t)
	ok(t, r.ann.Fail(t.Context(), r.thread, "flood", ""))
	must(r.ann.Publish(loadPath(t, strings.Replace(orderPath, "recovery: {", "recovery: {flood: source, ", 1))))
	s := r.ann.opensThread(r.thread)
	s.presses("Amend the path…")
	after[*kit.Chooser](s, "The new path", 0).SetSelectedIndex(0)
	s.sees("Chosen: Order")
	s.presses("Preview…")
	s.sees("Adds the recovery from flood")
	s.confirms("Amend")
	s.sees("Find another supplier\nWith cy@example.org")
}

// clashes has Bob approve while Ann gives his role to Dee, who rejects. Cy has signed Bob's version by then.
func (r order) clashes() {
	ctx := r.t.Context()
	decides := func(c colleague, outcome, amount, quote string) {
		task := must(c.Start(ctx, must(c.Todo(lwe.ByArrival))[0].ID))
		ok(r.t, os.WriteFile(filepath.Join(task.Folder, "quote.txt"), []byte(quote), 0o600))
		must(c.Done(ctx, task.ID, lwe.Input{Outcome: outcome, Fields: map[string]string{"amount": amount}, Comment: "I " + outcome}))
	}
	syncs(r.bob)
	decides(r.bob, "approve", "11", "Eleven.\n")
	ok(r.t, r.ann.Reassign(r.thread, map[string][]string{"manager": {r.dee.address}}, ""))
	syncs(r.ann, r.dee)
	decides(r.dee, "reject", "12", "Twelve, at least.\n")
	r.server.Take(r.bob.address)
	r.server.Take(r.cy.address)
	syncs(r.bob)
	r.cy.does(lwe.Input{})
	for range 2 {
		syncs(r.dee, r.ann, r.bob, r.cy)
	}
}

func TestAConflictShowsBothVersionsAndTheWayOn(t *testing.T) {
	r := startOrder(t)
	r.clashes()
	s := r.ann.opensThread(r.thread)
	s.presses("Compare them")
	s.sees("This one counts", r.dee.address, "“I reject”", "“I approve”", "Amount\n12\n11\n", "Who acted on it\nNobody\n", "Sign\ncy@example.org")
	s.presses("Open")
	s.until("the file open", func() bool { return len(s.loop.opened) > 0 })
	if content := must(os.ReadFile(must(url.Parse(<-s.loop.opened)).Path)); string(content) != "Eleven.\n" {
		t.Fatalf("the version that does not count opens as %q", content)
	}
	s.presses("Try again…")
	s.confirms("Try again")
	s.sees("Nothing is left to decide")
	s.presses("Back to the thread")
	s.sees("With dee@example.org since")
}

func TestCoverIsSetUpAndSomeoneWhoHasLeftIsSucceeded(t *testing.T) {
	r := startOrder(t)
	s := r.ann.opensWindow()
	s.presses("Settings")
	s.presses("Set up cover…")
	s.types("Who covers for you", r.dee.address)
	s.types("Last day", "1 March 2020")
	s.presses("Save")
	s.sees("The last day is in the past")
	last := r.ann.Now().AddDate(0, 0, 9)
	s.types("Last day", last.Format("2 January 2006"))
	s.confirms("Save")
	s.sees("dee@example.org covers for you from", last.Format("to 2 Jan 2006"))
	s.presses("End cover")
	s.sees("Set up cover…")

	s.presses("Hand over…")
	s.movesSwitch("Whose work")
	s.types("Who has left", r.bob.address)
	s.types("Successor", r.dee.address)
	s.presses("Preview…")
	s.sees("The role manager", `The task "Approve"`)
	s.confirms("Hand over")
	s.sees("Threads handed over: 1")
	syncs(r.ann, r.dee)
	if tasks := must(r.dee.Todo(lwe.ByArrival)); len(tasks) != 1 {
		t.Fatalf("the successor has the tasks %v", tasks)
	}
}

func TestADeputyTakesOverAThread(t *testing.T) {
	r := startOrder(t)
	s := r.cy.opensThread(r.thread)
	s.choosesMore("Take over from the owner…")
	s.presses("Preview…")
	s.sees("Its ownership")
	s.confirms("Hand over")
	s.sees("owned by you")
}
