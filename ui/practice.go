package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/practice"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/drawing"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// stage is the page on which one plays every role of a path: who has what, the chosen player's desk, and the diagram.
type stage struct {
	browser[part]
	path *lwe.Path
	// origin is the page to go back to.
	origin pageID

	// ctx lasts for one thread, until stop is called. Its session is nil while it is being set up.
	ctx     context.Context
	stop    context.CancelFunc
	reload  func()
	session *practice.Session
	scene   practice.Scene
	// waiting says who could act on what when the scene was last read.
	waiting      []string
	diagram      *drawing.View
	clock        *kit.Text
	later, again *kit.Button
}

// part is one line of the list: a player with one of their tasks, or with none.
type part struct {
	practice.Seat
	task lwe.Task
}

// stageView is what a stage reads in the background.
type stageView struct {
	scene   practice.Scene
	outline *patterns.Outline
}

// practise opens a practice of a path, which lasts until another page is shown.
func (d *desk) practise(path *lwe.Path) {
	s := &stage{path: path, origin: d.current, diagram: d.newDiagram(), clock: kit.Label("", kit.Strong)}
	s.key = func(p part) string { return s.scene.Status.ID + " " + p.Address + " " + p.task.ID }
	s.line, s.open = s.describe, func(p part) page { return newPlayerPage(s, p) }
	s.nothing = func() kit.Object {
		return kit.Empty(look.People, lang.L("Setting up the practice…"), lang.L("Each role gets a person with an LWE of their own."))
	}
	s.build(d, fmt.Sprintf(lang.L("Practice: %s"), path.Name), nil, nil)
	s.layOut()
	s.diagram.OnSelected = s.playHolder
	d.pages[practicePage] = s
	s.begin()
	d.show(practicePage)
}

func (s *stage) layOut() {
	s.later = kit.NewButton(kit.Plain, look.Clock, lang.L("Move the clock"), s.offerTimes)
	s.again = kit.NewButton(kit.Plain, look.Undo, lang.L("Start over"), s.begin)
	bar := kit.Inset(8, 12, 8, 8, kit.Fill(look.Warn.Wash()), kit.Row(10, link(look.Back, lang.L("Back"), func() { s.desk.show(s.origin) }),
		kit.Grow(kit.Column(0, kit.Line(s.name, kit.Heading), kit.Line(lang.L("You play every role. Nothing is sent or kept."), kit.Small))),
		s.clock, s.later, s.again))
	cast := kit.Wide(220, kit.Fill(look.Surface),
		kit.Column(0, kit.Inset(14, 12, 6, 16, kit.Line(lang.L("Who has what"), kit.Heading)), kit.Grow(kit.Pad(2, 6, s.list))))
	panes := kit.Halves(490, 780, s.pane.Box, s.diagram.Box)
	s.object = kit.Column(0, bar, kit.Rule(), kit.Grow(kit.Panes(0, cast, kit.Rule(), kit.Grow(panes))))
}

// begin starts the thread afresh.
func (s *stage) begin() {
	s.close()
	s.session, s.waiting = nil, nil
	s.set(nil)
	s.diagram.Set(s.path.Outline())
	s.later.Disable()
	app := s.desk.app
	ctx, stop := context.WithCancel(s.desk.ctx)
	s.ctx, s.stop, s.reload = ctx, stop, reloader(ctx, app, s.look, s.loaded)
	fetch(ctx, app, func() (*practice.Session, error) {
		session, err := practice.Start(ctx, s.path)
		if err == nil {
			app.jobs.Go(func() {
				<-ctx.Done()
				if err := session.Close(); err != nil {
					app.post(app.ctx, func() { app.fail(err) })
				}
			})
		}
		return session, err
	}, func(session *practice.Session, err error) {
		if s.session = session; err != nil {
			s.failed(err)
		}
		s.refresh()
	})
}

// close throws the thread away.
func (s *stage) close() {
	if s.stop != nil {
		s.browser.close()
		s.stop()
	}
}

func (s *stage) fillsWindow() {}

func (s *stage) refresh() {
	if s.session != nil {
		s.reload()
	}
}

func (s *stage) look() func() (stageView, error) {
	ctx, session := s.ctx, s.session
	return func() (v stageView, err error) {
		if v.scene, err = session.Look(ctx); err == nil {
			v.outline, err = v.scene.Owner.Outline(session.Thread)
		}
		return v, err
	}
}

func (s *stage) loaded(v stageView, err error) {
	if err != nil {
		s.failed(err)
		return
	}
	s.scene = v.scene
	s.clock.Set(v.scene.Now.Format(lang.L("Mon 2 Jan 2006, 15:04")))
	s.later.Enable()
	s.diagram.Set(v.outline)
	parts := partsOf(v.scene)
	s.follow(parts)
	s.set(parts)
}

func partsOf(scene practice.Scene) (parts []part) {
	for _, seat := range scene.Seats {
		for _, task := range seat.Tasks {
			parts = append(parts, part{seat, task})
			if seat.Engine == nil { // A guest answers all from one mailbox.
				break
			}
		}
		if len(seat.Tasks) == 0 {
			parts = append(parts, part{Seat: seat})
		}
	}
	return parts
}

func (p part) workable() bool { return practice.Workable(p.task) || len(p.Replies) > 0 }

// follow goes on to whoever can act when that has changed, and otherwise stays with the same player.
func (s *stage) follow(parts []part) {
	var waiting []string
	for _, p := range filter(parts, part.workable) {
		waiting = append(waiting, fmt.Sprint(s.key(p), len(p.Replies)))
	}
	current, _ := s.item(s.chosen)
	seat, moved := max(s.scene.Find(current.Address), 0), !slices.Equal(waiting, s.waiting)
	if s.waiting = waiting; moved {
		seat = s.scene.Turn(seat)
	}
	theirs := filter(parts, func(p part) bool { return p.Address == s.scene.Seats[seat].Address })
	at := slices.IndexFunc(theirs, func(p part) bool { return s.key(p) == s.chosen && (!moved || p.workable()) })
	if at < 0 {
		at = max(slices.IndexFunc(theirs, part.workable), 0)
	}
	s.seek(s.key(theirs[at]))
}

func (s *stage) describe(p part) kit.Item {
	item := kit.Item{Person: p.Address, Title: p.Name, Detail: titled(p.task.Title, p.task.Item)}
	switch due := dueStatus(p.task.Due, s.scene.Now); {
	case len(p.Replies) > 0:
		item.Detail, item.States = lang.L("A reply needs their word"), []kit.Status{taskStatus(lwe.Task{State: lwe.Ready})}
	case p.task.Title == "":
		item.Detail = lang.L("Nothing to do")
	case due.Text != "" && p.workable():
		item.States = []kit.Status{due}
	default:
		item.States = []kit.Status{taskStatus(p.task)}
	}
	if p.Engine == nil {
		item.When = lang.L("Guest")
	}
	return item
}

// playHolder goes to whoever has an activity that was picked in the diagram.
func (s *stage) playHolder(activity string) {
	s.playFirst(func(p part) bool {
		return activity != "" && (p.task.Activity == activity || strings.HasPrefix(p.task.Activity, activity+"."))
	})
}

func (s *stage) playFirst(fits func(part) bool) {
	if i := slices.IndexFunc(s.items, fits); i >= 0 {
		s.list.Choose(i)
	}
}

// drop takes every file, so that none starts a real thread from here.
func (s *stage) drop(paths []string) bool {
	if !s.detail.drop(paths) {
		s.desk.app.toast.say(lang.L("Nothing here takes these files. Start a task that may add files, and drop them again."))
	}
	return true
}
