package ui

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"example.org/lwe/internal/diagram"
	"example.org/lwe/internal/outline"
	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/drawing"
)

const redrafting = `
name: Press release
roles: {author: starter, editor: {}}
fields: {words: number}
activities:
  write: {by: author, edit: [words, files], next: revise}
  revise: {by: editor, edit: [files], outcomes: {pass: release, return: write}}
  release: {by: author, due: 2d, next: {first: [{if: words > 500, to: shorten}, {to: {end: released}}]}}
  shorten: {by: editor, edit: [files], next: release}
`

// watchesLateRelease opens the page of a thread whose file has two versions, and whose third activity is late.
func watchesLateRelease(t *testing.T) (*screen, *drawing.Sheet) {
	var days atomic.Int64
	o := newOffice(t)
	ann := o.person("ann", lwe.WithClock(func() time.Time { return time.Now().AddDate(0, 0, int(days.Load())) }))
	bob := o.person("bob")
	thread := ann.begins(loadPath(t, redrafting), "editor", bob.address)
	ann.does(lwe.Input{}, "release.txt", "First draft")
	bob.does(lwe.Input{Outcome: "pass"}, "release.txt", "Second draft")
	must(ann.Sync(t.Context()))
	days.Store(3)
	s := ann.opensWindow()
	s.window.Resize(fyne.NewSize(1024, 640))
	s.until("the desk", func() bool { return s.desk != nil })
	s.desk.showThread(thread)
	sheet := after[*drawing.Sheet](s, "Diagram", 0)
	s.until("the picture", func() bool { return sheet.Picture() != nil })
	return s, sheet
}

func middleOf(sheet *drawing.Sheet, activity string) fyne.Position {
	boxes := sheet.Picture().Boxes
	at, size := sheet.Place(boxes[slices.IndexFunc(boxes, func(b diagram.Box) bool { return b.Activity == activity })].Rect)
	return at.AddXY(size.Width/2, size.Height/2)
}

func TestAThreadsDiagramShowsItsProgressAndAnswersMouseAndKeys(t *testing.T) {
	s, sheet := watchesLateRelease(t)
	var states []outline.State
	for _, box := range sheet.Picture().Boxes {
		states = append(states, box.State)
	}
	if want := []outline.State{outline.Done, outline.Done, outline.Late, outline.Untouched}; !slices.Equal(states, want) {
		t.Errorf("the states are %v, want %v", states, want)
	}

	test.TapAt(sheet, middleOf(sheet, "shorten"))
	s.sees("Shorten · Editor", "Nothing has been done at this activity yet.")
	opens := len(s.buttons("Open"))
	s.key(fyne.KeyHome)
	s.sees("Write · Author · Done by ann")
	if got := len(s.buttons("Open")); got != opens+1 {
		t.Errorf("the selected activity's file adds %d buttons to open it", got-opens)
	}
	onward := map[bool]fyne.KeyName{true: fyne.KeyDown, false: fyne.KeyRight}[sheet.Picture().Down]
	s.key(onward)
	s.key(onward)
	s.sees("Late, with ann")

	_, before := sheet.Place(sheet.Picture().Boxes[0].Rect)
	s.keys("++++")
	s.key(fyne.KeyEnd)
	_, zoomed := sheet.Place(sheet.Picture().Boxes[0].Rect)
	last := middleOf(sheet, "shorten")
	if zoomed.Width < 2*before.Width || last.X < 0 || last.Y < 0 || last.X > sheet.Size().Width || last.Y > sheet.Size().Height {
		t.Errorf("after zooming from %v to %v, the last activity is at %v in %v", before, zoomed, last, sheet.Size())
	}
	sheet.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(60, 60)}, Dragged: fyne.NewDelta(0, 30)})
	sheet.DragEnd()
	if moved := middleOf(sheet, "shorten").Y - last.Y; moved < 29 || moved > 31 {
		t.Errorf("a drag of 30 moved the picture by %v", moved)
	}

	for _, item := range []string{"From left to right", "A lane for each role"} {
		s.choosesUnder("Arrange", item)
	}
	s.until("no lanes, from left to right", func() bool { return !sheet.Picture().Down && sheet.Picture().Header.W == 0 })
}

func TestADiagramShrinksALittleToShowAllThatIsOpen(t *testing.T) {
	ann := newOffice(t).person("ann")
	thread := ann.begins(loadPath(t, review), "legal", "bob@example.org", "finance", "cy@example.org")
	ann.does(lwe.Input{})
	s := ann.opensWindow()
	s.until("the desk", func() bool { return s.desk != nil })
	s.desk.showThread(thread)
	sheet := after[*drawing.Sheet](s, "Diagram", 0)
	s.until("the picture", func() bool { return sheet.Picture() != nil })
	s.choosesUnder("Arrange", "From top to bottom")

	law, money := sheet.Picture().Boxes[1].Rect, sheet.Picture().Boxes[2].Rect
	width := float32(money.X+money.W-law.X+64) * 0.66
	sheet.Resize(fyne.NewSize(width, 400))
	first, _ := sheet.Place(law)
	last, size := sheet.Place(money)
	if first.X < 20 || last.X+size.Width > width {
		t.Errorf("the two reviews reach from %v to %v in a width of %v", first.X, last.X+size.Width, width)
	}
}

func TestEveryVersionOfAFileOpensFromTheTimeline(t *testing.T) {
	s, _ := watchesLateRelease(t)
	opens := func(button int, name, content string) {
		t.Helper()
		test.Tap(s.buttons("Open")[button])
		s.until("a file opened", func() bool { return len(s.loop.opened) > 0 })
		file := must(url.Parse(<-s.loop.opened)).Path
		if got := string(must(os.ReadFile(file))); got != content || filepath.Base(file) != name {
			t.Errorf("%s holds %q, want %s with %q", file, got, name, content)
		}
	}
	s.sees("Version 1 · 11 bytes", "Version 2 · 12 bytes")
	opens(0, "release (version 1).txt", "First draft")
	opens(1, "release.txt", "Second draft")

	s.presses("All 2 versions")
	s.sees("Version 1 · Write", "Version 2 · Revise")
	opens(3, "release (version 1).txt", "First draft")
}
