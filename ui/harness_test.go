package ui

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/testhome"
	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

func TestMain(m *testing.M) {
	lwe.ServeServices()
	os.Exit(m.Run())
}

// must returns a value whose error would mean that the test could not be set up.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// office is a mail server with people on it.
type office struct {
	t      *testing.T
	server *localmail.Server
}

type colleague struct {
	*lwe.Engine
	t       *testing.T
	address string
}

func newOffice(t *testing.T) *office {
	server := must(localmail.Start())
	t.Cleanup(server.Close)
	return &office{t, server}
}

// newcomer has a home, and no account yet.
func (o *office) newcomer(name string, options ...lwe.Option) colleague {
	engine := testhome.Open(o.t, options...)
	return colleague{engine, o.t, name + "@example.org"}
}

func (o *office) person(name string, options ...lwe.Option) colleague {
	c := o.newcomer(name, options...)
	testhome.LogIn(o.t, c.Engine, o.server, c.address)
	return c
}

func loadPath(t *testing.T, yaml string, files ...string) *lwe.Path {
	t.Helper()
	return testhome.Path(t, yaml, files...)
}

func writeFile(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	ok(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// begins starts a thread, with roles and people in turn.
func (c colleague) begins(path *lwe.Path, roles ...string) string {
	in := lwe.Input{Roles: map[string][]string{}}
	for pair := range slices.Chunk(roles, 2) {
		in.Roles[pair[0]] = []string{pair[1]}
	}
	return must(c.New(path, "", in)).ID
}

// does fetches, completes the person's first task with files and their contents in turn, and sends.
func (c colleague) does(in lwe.Input, files ...string) {
	ctx := c.t.Context()
	must(c.Sync(ctx))
	testhome.Complete(c.t, c.Engine, in, files...)
	must(c.Sync(ctx))
}

// loop is Fyne's test app with a main goroutine: the test's own, which runs what is posted while it waits.
type loop struct {
	fyne.App
	posted chan func()
	opened chan string
	quit   atomic.Bool
}

type loopDriver struct {
	fyne.Driver
	loop *loop
}

func (l *loop) Driver() fyne.Driver                   { return loopDriver{l.App.Driver(), l} }
func (l *loop) OpenURL(u *url.URL) error              { l.opened <- u.String(); return nil }
func (d loopDriver) DoFromGoroutine(f func(), _ bool) { d.loop.posted <- f }
func (d loopDriver) Quit()                            { d.loop.quit.Store(true) }

// screen is a window, and someone in front of it.
type screen struct {
	*App
	t    testing.TB
	loop *loop
}

func (c colleague) opensWindow(others ...colleague) *screen { return c.opensWith(Options{}, others...) }

func (c colleague) opensWith(options Options, others ...colleague) *screen {
	for _, p := range append([]colleague{c}, others...) {
		options.People = append(options.People, Person{Name: p.address, Address: p.address, Engine: p.Engine})
	}
	s := showWindow(c.t, options)
	c.t.Cleanup(s.Close)
	return s
}

func showWindow(t testing.TB, options Options) *screen {
	l := &loop{App: test.NewApp(), posted: make(chan func(), 4096), opened: make(chan string, 16)}
	fyne.SetCurrentApp(l)
	options.Theme = "light"
	return &screen{App: New(l, options), t: t, loop: l}
}

// opensTask opens the window, and in it the person's first task.
func (c colleague) opensTask() *screen {
	s := c.opensWindow()
	s.presses("Open the first")
	return s
}

// until runs the window until something holds. The time limit only keeps a failure from hanging.
func (s *screen) until(what string, holds func() bool) {
	s.t.Helper()
	limit := time.After(time.Minute)
	for !holds() {
		select {
		case f := <-s.loop.posted:
			f()
		case <-limit:
			s.t.Fatalf("never saw %s; the window shows:\n%s", what, s.text())
		}
	}
}

// objects returns what can be seen, in reading order: only the top overlay, if there is one.
func (s *screen) objects() (all []fyne.CanvasObject) {
	var walk func(fyne.CanvasObject)
	walk = func(o fyne.CanvasObject) {
		if !o.Visible() {
			return
		}
		all = append(all, o)
		var children []fyne.CanvasObject
		switch o := o.(type) {
		case *fyne.Container:
			children = o.Objects
		case fyne.Widget:
			children = test.WidgetRenderer(o).Objects()
		}
		for _, child := range children {
			walk(child)
		}
	}
	if top := s.canvas().Overlays().Top(); top != nil {
		walk(top)
	} else {
		walk(s.canvas().Content())
	}
	return all
}

func (s *screen) text() string {
	var text strings.Builder
	for _, o := range s.objects() {
		if t, ok := o.(fmt.Stringer); ok && t.String() != "" {
			fmt.Fprintln(&text, t)
		}
	}
	return text.String()
}

func (s *screen) sees(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		s.until(fmt.Sprintf("%q", text), func() bool { return strings.Contains(s.text(), text) })
	}
}

func (s *screen) losesSightOf(text string) {
	s.t.Helper()
	s.until(fmt.Sprintf("%q go", text), func() bool { return !strings.Contains(s.text(), text) })
}

// after returns the first object of a type that follows a text.
func after[T fyne.CanvasObject](s *screen, text string, n int) (found T) {
	s.t.Helper()
	s.until(fmt.Sprintf("a %T after %q", found, text), func() (ok bool) {
		seen := 0
		for _, o := range s.objects() {
			if t, is := o.(fmt.Stringer); is && strings.TrimSuffix(t.String(), " *") == text {
				seen++
			} else if found, ok = o.(T); ok && seen > n {
				return true
			}
		}
		return false
	})
	return found
}

func (s *screen) buttons(name string) (found []*kit.Button) {
	for _, o := range s.objects() {
		if b, ok := o.(*kit.Button); ok && b.Name() == name {
			found = append(found, b)
		}
	}
	return found
}

// presses waits for a button to wake, and presses it; of several, the last.
func (s *screen) presses(name string) {
	s.t.Helper()
	s.until(fmt.Sprintf("the button %q awake", name), func() bool {
		found := s.buttons(name)
		return len(found) > 0 && !found[len(found)-1].Disabled()
	})
	found := s.buttons(name)
	test.Tap(found[len(found)-1])
}

func (s *screen) types(label, text string) *kit.Entry {
	s.t.Helper()
	return s.typesInRow(0, label, text)
}

func (s *screen) typesInRow(row int, label, text string) *kit.Entry {
	s.t.Helper()
	box := after[*kit.Entry](s, label, row)
	s.canvas().Focus(box)
	box.SetText("")
	s.keys(text)
	return box
}

// keys types into whatever has the keyboard.
func (s *screen) keys(text string) {
	for _, r := range text {
		s.canvas().Focused().TypedRune(r)
	}
}

func (s *screen) key(name fyne.KeyName) {
	if b, ok := s.canvas().Focused().(*kit.Button); ok {
		b.KeyDown(&fyne.KeyEvent{Name: name})
	}
	s.repeats(name)
}

// repeats is what a key does while it is held down.
func (s *screen) repeats(name fyne.KeyName) {
	s.canvas().Focused().TypedKey(&fyne.KeyEvent{Name: name})
}

func (s *screen) tabs(times int) {
	for range times {
		s.canvas().FocusNext()
	}
}
