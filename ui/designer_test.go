package ui

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

// moves sets a switch, which is known by its first option, to the option of some index.
func (s *screen) moves(first string, index int) {
	s.t.Helper()
	var last *kit.Switch
	for _, o := range s.objects() {
		if sw, is := o.(*kit.Switch); is {
			last = sw
		} else if text, is := o.(*kit.Text); is && last != nil && text.String() == first {
			break
		}
	}
	for last.Chosen() != index {
		key := fyne.KeyRight
		if last.Chosen() > index {
			key = fyne.KeyLeft
		}
		last.TypedKey(&fyne.KeyEvent{Name: key})
	}
}

func (s *screen) designs(folder string) {
	s.presses("Paths")
	s.dropped([]string{folder})
	s.presses("Edit")
	s.sees("What happens next")
}

func TestAnOfficeManagerDesignsPractisesAndRunsAPath(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	s := ann.opensWindow()
	s.presses("Paths")
	s.presses("Design a path…")
	s.keys("Contract approval")
	s.key(fyne.KeyReturn)

	s.presses("Add an activity…")
	s.keys("Review")
	s.moves("Task", 2)
	s.types("Who does it", "Legal, Finance")
	s.sees("New roles: Legal · Finance")
	s.presses("Only if a condition holds")
	s.picks("Only if a condition holds", "A new field…")
	s.keys("Amount")
	s.picks("Type", "Money")
	s.presses("Add")
	s.presses("Add")
	s.sees("The condition is not complete")
	s.types("Only if a condition holds", "5000")
	s.presses("Add")
	s.sees("On “Approve”", "ready to run")

	s.presses("Practise")
	s.sees("You play Requester")
	s.presses("Start")
	s.types("Amount", "9000")
	s.presses("Finish…")
	s.presses("Send")
	s.sees("Review (Legal)", "Review (Finance)")
	s.presses("Back")

	s.presses("Start a thread")
	s.sees("Who takes part")
	s.types("Legal", bob.address)
	s.types("Finance", cy.address)
	s.presses("Start the thread")
	s.types("Amount", "9000")
	s.presses("Finish…")
	s.presses("Send")
	s.until("the reviews on their way", func() bool { return len(must(ann.Threads())[0].Open) == 2 })
	must(ann.Sync(t.Context()))
	bob.does(lwe.Input{Outcome: "approve"})
	cy.does(lwe.Input{Outcome: "approve"})
	must(ann.Sync(t.Context()))
	s.sees("Collect the reviews")
	s.presses("Overview")
	s.sees("Contract approval")
}

const handWritten = `# Ask Dana before changing this.
name: Sign-off
roles: {author: starter, boss: {}}   # no deputy
fields: {amount: money}
activities:
  write: {by: author, instructions: Keep it short., next: sign}
  sign: {by: boss, next: end}
`

func TestFindingsShowInPlaceAndTheFileKeepsItsComments(t *testing.T) {
	file := writeFile(t, "path.yaml", handWritten)
	s := newOffice(t).person("ann").opensWindow()
	s.designs(filepath.Dir(file))
	s.sees("Keep it short.")
	s.picks("What happens next", "The end")
	s.sees("Nothing leads to “Sign”")
	s.presses("Practise")
	s.sees("Mend these mistakes first")
	s.presses("Nothing leads to “Sign”. Choose it under “What happens next” in another activity, or delete it.")
	s.sees("Nothing leads to “Sign”")
	if n := strings.Count(s.text(), "Nothing leads to"); n != 2 {
		t.Errorf("the finding shows %d times, and not in the form and in the list", n)
	}
	s.presses("Undo")
	s.sees("ready to run")

	s.picks("Deadline", "Some time after the task arrives")
	s.presses("Add a rule")
	s.presses("Only if a condition holds")
	s.sees("This is not finished")
	s.types("Only if a condition holds", "1,000")
	s.sees("1000")
	s.types("Only if a condition holds", "1 000")
	s.moves("Hidden", 2)
	s.moves("Activities", 1)
	s.presses("Boss")
	s.presses("Rename…")
	s.keys("Head of office")
	s.key(fyne.KeyReturn)
	s.presses("Save")
	s.losesSightOf("Not saved yet")
	want := strings.NewReplacer("boss: {}", "head_of_office: {}", "{by: boss, next: end}", `
    by: head_of_office
    due: 2d
    edit: [amount]
    rules: [{when: due, if: amount > 1000, do: remind}]
    next: end`).Replace(handWritten)
	if got := string(must(os.ReadFile(file))); got != strings.Replace(want, "sign: \n", "sign:\n", 1) {
		t.Errorf("the file is\n%s", got)
	}
}

func TestUnsavedWorkOutlivesTheWindowAndOverwritesNobody(t *testing.T) {
	file := writeFile(t, "path.yaml", handWritten)
	ann := newOffice(t).person("ann")
	s := ann.opensWindow()
	s.designs(filepath.Dir(file))
	s.types("Title", "Draft it")
	s.dropped([]string{writeFile(t, "form.txt", "Name:")})
	s.sees("form.txt")
	s.Close()
	theirs := handWritten + "# Theirs.\n"
	ok(t, os.WriteFile(file, []byte(theirs), 0o600))

	s = ann.opensWindow()
	s.presses("Paths")
	s.sees("changes that are not saved yet")
	s.presses("Edit")
	s.presses("Save")
	s.sees("Someone else has changed this path")
	s.presses("Save mine as a new design")
	copied := filepath.Join(string(s.desk.shelf()), "sign-off")
	s.until("the copy", func() bool { return s.desk.page().(*studio).design.Folder == copied })
	path, findings, err := lwe.OpenPath(copied)
	if err != nil || path == nil || !slices.Equal(path.Files, []string{"form.txt"}) {
		t.Fatal(path, findings, err)
	}
	if after[*kit.Entry](s, "Title", 0).Text != "Draft it" || string(must(os.ReadFile(file))) != theirs {
		t.Error("a version is lost")
	}
}
