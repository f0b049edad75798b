package ui

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"example.org/lwe/internal/autostart"
	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/translation"
)

// panel is a desktop that notes what the app asks of it.
type panel struct {
	hasTray atomic.Bool
	loop    *loop
	menu    *fyne.Menu
	icon    fyne.Resource
	shown   int
	said    []string
	clicked func()
}

func (p *panel) Show(fyne.Window)                            { p.shown++ }
func (p *panel) SetTray(icon fyne.Resource, menu *fyne.Menu) { p.icon, p.menu = icon, menu }
func (p *panel) HasTray() bool                               { return p.hasTray.Load() }

func (p *panel) Notify(title, text string, clicked func()) {
	p.loop.posted <- func() { p.said, p.clicked = append(p.said, title+" | "+text), clicked }
}

func (c colleague) opensOnDesktop(options Options) (*screen, *panel) {
	p := &panel{}
	p.hasTray.Store(true)
	options.Desktop = p
	s := c.opensWith(options)
	p.loop = s.loop
	s.until("the desk", func() bool { return s.desk != nil && s.desk.surveyed })
	return s, p
}

// chooses runs the item of a menu whose label begins so.
func (s *screen) chooses(label string, menus ...*fyne.Menu) {
	s.t.Helper()
	for _, menu := range menus {
		if i := slices.IndexFunc(menu.Items, func(item *fyne.MenuItem) bool { return strings.HasPrefix(item.Label, label) }); i >= 0 {
			menu.Items[i].Action()
			return
		}
	}
	s.t.Fatalf("no menu has %q", label)
}

const errand = `
name: Errand
title: "{what}"
roles: {asker: starter, doer: {}}
fields: {what: text}
activities:
  ask: {by: asker, next: do}
  do: {by: doer, title: Fetch it, due: 2h, edit: [files], next: end}
`

func (c colleague) asks(doer colleague, what string, files ...string) {
	c.begins(loadPath(c.t, errand, files...), "doer", doer.address)
	c.does(lwe.Input{Fields: map[string]string{"what": what}})
}

func TestInTheTrayTheAppTellsOfNewsButNotInFloods(t *testing.T) {
	var ahead atomic.Int64
	o := newOffice(t)
	ann := o.person("ann")
	bob := o.person("bob", lwe.WithClock(func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }))
	s, p := bob.opensOnDesktop(Options{})
	hears := func(n int, want string) {
		t.Helper()
		s.until(want, func() bool { return len(p.said) >= n })
		if len(p.said) != n || !strings.HasPrefix(p.said[n-1], want) {
			t.Fatalf("it said %q, want %q as number %d", p.said, want, n)
		}
	}
	lists := func(n int) {
		bob.Wake()
		s.until("the tasks", func() bool { return len(s.desk.tasks) == n && !s.desk.connection.Busy })
	}
	s.closeWindow()
	hears(1, "LWE is still running")
	ann.asks(bob, "Paper")
	lists(1)
	hears(2, "New task | Fetch it · Paper · Due in")
	click := p.clicked

	for i := range 4 {
		ann.asks(bob, fmt.Sprint("Ink ", i))
	}
	lists(5)
	ahead.Store(int64(announceGap))
	s.desk.refresh()
	hears(3, "New tasks: 4 | Fetch it · Ink")

	s.fyne.Preferences().SetInt(announcesKey, announcesCounts)
	ahead.Store(int64(3 * time.Hour))
	s.desk.refresh()
	hears(4, "Overdue: 5 | Open LWE to see more.")
	s.until("the tray change", func() bool { return p.menu.Items[2].Label != "To do: 5" })
	if got := p.menu.Items[2].Label; got != "To do: 5 · overdue: 5" || p.icon.Name() != "tray-5-true.png" || p.shown > 0 {
		t.Errorf("the tray shows %s and says %q; the window was shown %d times", p.icon.Name(), got, p.shown)
	}

	click()
	s.until("the task", func() bool { return p.shown == 1 && s.desk.todo.chosen != "" })
	if task, _ := s.desk.todo.item(s.desk.todo.chosen); task.ThreadTitle != "Paper" {
		t.Errorf("the click opened %q", task.ThreadTitle)
	}
	s.chooses("Send a document", p.menu)
	if s.desk.current != quickRoutePage {
		t.Errorf("the tray's menu led to page %d", s.desk.current)
	}

	// Someone who is looking at the window is told nothing, then or later.
	s.inFront = true
	ahead.Add(int64(announceGap))
	ann.asks(bob, "Stamps")
	lists(6)
	if untold := s.desk.untold(); len(untold) > 0 || s.desk.announcer.next.After(bob.Now()) {
		t.Errorf("%v is untold, and the next may come at %v", untold, s.desk.announcer.next)
	}

	p.hasTray.Store(false)
	s.closeWindow()
	s.until("the app quit for want of a tray", s.loop.quit.Load)
}

func TestAnOwnerHearsThatSomeoneElseIsLate(t *testing.T) {
	var ahead atomic.Int64
	o := newOffice(t)
	ann := o.person("ann", lwe.WithClock(func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }))
	ann.asks(o.person("bob"), "Paper")
	s, p := ann.opensOnDesktop(Options{})
	s.Start(true)
	ahead.Store(int64(3 * time.Hour))
	s.desk.refresh()
	s.until("a notification", func() bool { return len(p.said) > 0 })
	if !strings.Contains(p.said[0], "Paper · Fetch it · bob@example.org") || p.shown > 0 {
		t.Errorf("it said %q, and the window was shown %d times", p.said, p.shown)
	}
}

func TestTroubleComesFirstInADigest(t *testing.T) {
	d := &desk{engine: newOffice(t).newcomer("ann").Engine}
	d.tasks = []lwe.Task{{ID: "A", Title: "Sign", State: lwe.Ready}, {ID: "B", State: lwe.Waiting}}
	d.notices = []lwe.Notice{{ID: 1, Text: "bob reminds you"}, {ID: 2, Problem: true, Text: "mail\nbounced"}}
	d.connection.Problem = "the password was refused"
	got := digest(d.untold())
	if want := "Problems: 2 · New tasks: 1 · Notices: 1|Mail bounced\nThe password was refused\nSign\nand 1 more"; got.title+"|"+got.text != want {
		t.Errorf("got %+v", got)
	}
}

func TestATasksFilesArePreviewedAndThePageIsWorkedByKeys(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	var receipt bytes.Buffer
	ok(t, png.Encode(&receipt, image.NewGray(image.Rect(0, 0, 600, 300))))
	ann.asks(bob, "Paper", "a.png", receipt.String(), "b.docx", "PK", "c.txt", strings.Repeat("Two reams\n", 200))
	must(bob.Sync(t.Context()))
	s := bob.opensTask()
	s.presses("Start")
	s.sees("Two reams")
	if picture := after[*canvas.Image](s, "a.png", 0); len(s.buttons("Preview")) != 2 || picture == nil {
		t.Errorf("%d files have a preview", len(s.buttons("Preview")))
	}
	s.buttons("Preview")[0].Tapped(nil)
	s.sees("600 × 300 pixels")
	s.key(fyne.KeyEscape)

	folder := must(bob.Task(s.desk.todo.chosen)).Folder
	s.presses("Preview")
	s.sees("Two reams")
	s.key(fyne.KeyPageDown)
	if scroll := after[*container.Scroll](s, "c.txt", 0); scroll.Offset.Y == 0 {
		t.Error("Page Down did not scroll")
	}
	s.chooses("Copy the page's text", s.window.MainMenu().Items...)
	if got := s.fyne.Clipboard().Content(); !strings.HasPrefix(got, "c.txt\nTwo reams\n") {
		t.Errorf("the clipboard holds %q", got)
	}
	s.key(fyne.KeyEscape)
	ok(t, os.WriteFile(filepath.Join(folder, "c.txt"), []byte("Three reams"), 0o600))
	s.desk.refresh()
	s.sees("Three reams")

	s.chooses("Back to the list", s.window.MainMenu().Items...)
	s.key(fyne.KeyF1)
	s.sees("Keyboard shortcuts", "Sync now\nCtrl+R", "Ctrl+Shift+C")
}

func TestLongWorkShowsHowFarItHasGot(t *testing.T) {
	s := newOffice(t).person("ann").opensWindow()
	going := s.progress("Copying the archive…")
	going.timer.Reset(0)
	going.report(1, 4)
	s.sees("Copying the archive…")
	dialog := s.dialog("A question", nil)
	if s.workload.bar.Visible() || !dialog.Progress.Visible() {
		t.Error("the bar is not in the dialog")
	}
	dialog.Close()
	going.end()
	s.until("the bar go", func() bool { return !s.workload.bar.Visible() && !strings.Contains(s.text(), "Copying") })
}

func TestTheSettingsStartTheAppAtLoginAndChangeItsLanguage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it would change the settings of whoever runs the test")
	}
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	ann := newOffice(t).person("ann")
	s, p := ann.opensOnDesktop(Options{Program: "/usr/bin/lwe-desktop"})
	s.presses("Settings")
	s.sees("When the window is closed")
	s.canvas().Focus(after[*kit.Switch](s, "Start at login", 0))
	s.key(fyne.KeyRight)
	s.until("the entry", func() bool { return must(autostart.Read(ann.Home())).Enabled })

	t.Cleanup(func() { translation.Use(nil) })
	s.addTranslation(writeFile(t, "de.json", `{"Settings": "Einstellungen", "Open LWE": "LWE öffnen", "Due %s": "Fällig"}`))
	s.sees("Deutsch (de)", "It has 2 of", "Due %s")
	s.presses("Use it now")
	s.sees("Einstellungen", "When the window is closed")
	s.chooses("LWE öffnen", p.menu)
	s.chooses("Einstellungen", s.window.MainMenu().Items...)
}

func TestEveryWordOfAnEmptyDeskIsTranslated(t *testing.T) {
	t.Cleanup(func() { translation.Use(nil) })
	s, _ := newOffice(t).person("ann").opensOnDesktop(Options{Language: translation.Pseudo})
	// The path's names, the person's address and the engine's words are not the app's strings.
	for _, page := range []pageID{todoPage, threadsPage, pathsPage, noticesPage, quickRoutePage} {
		s.desk.show(page)
		s.until("a full page", func() bool { return strings.Count(kit.Words(s.canvas(), s.desk.body.Box), "[") >= 3 })
		for line := range strings.Lines(s.text()) {
			if !strings.Contains(line, "[") && !slices.Contains([]string{"LWE", "AN", "ann", "@example.org"}, strings.TrimSpace(line)) {
				t.Errorf("page %d shows %q", page, line)
			}
		}
	}
}
