package ui

import (
	"context"
	"errors"
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// page is what fills the window beside the sidebar, or a browser's pane beside its list.
type page interface {
	content() kit.Object
	title() string
	// refresh reads the engine again; it is called only while the page is in view.
	refresh()
	// focus takes the keyboard to the page, and edit to its inputs. proceed presses its main button.
	focus()
	edit()
	proceed()
	// drop is offered files from the desktop, and reports whether it took them.
	drop(paths []string) bool
	close()
}

// wholeWindow is a page that leaves no room for the sidebar, and has a way back of its own.
type wholeWindow interface{ fillsWindow() }

// plain is a page that only shows something; other pages embed it.
type plain struct {
	object kit.Object
	name   string
}

func (p *plain) content() kit.Object { return p.object }
func (p *plain) title() string       { return p.name }
func (p *plain) refresh()            {}
func (p *plain) focus()              {}
func (p *plain) proceed()            {}
func (p *plain) drop([]string) bool  { return false }
func (p *plain) close()              {}

func (p *plain) edit() {
	if p.object != nil {
		kit.FocusFirst(p.object)
	}
}

type pageID int

const (
	todoPage pageID = iota
	threadsPage
	pathsPage
	contactsPage
	noticesPage
	settingsPage
	newThreadPage
	quickRoutePage
	facesPage
	designerPage
	practicePage
	batchPage
	selectionPage
)

// desk is the window of someone who has logged in: the sidebar, a page and the status line.
type desk struct {
	app    *App
	person Person
	engine *lwe.Engine
	ctx    context.Context
	stop   context.CancelFunc
	object kit.Object

	overview
	announcer announcer
	surveyed  bool
	reload    func()
	sidebar   *sidebar
	status    *kit.Slot
	body      *kit.Slot
	frame     *kit.Slot
	current   pageID
	pages     map[pageID]page

	todo      *todo
	threads   *threads
	paths     *paths
	contacts  *contacts
	newThread *newThread
	// player is set on the desk of someone who is played in a practice.
	player *playerPage
}

// overview is what the sidebar, the status line and several pages need.
type overview struct {
	accounts   []lwe.Account
	tasks      []lwe.Task
	replies    []lwe.Reply
	notices    []lwe.Notice
	known      []lwe.Contact
	connection lwe.Connection
}

func newDesk(a *App, person Person, accounts []lwe.Account) *desk {
	d := &desk{app: a, person: person, engine: person.Engine, status: kit.NewSlot(), body: kit.NewSlot()}
	d.accounts = accounts
	d.ctx, d.stop = context.WithCancel(a.ctx)
	d.todo, d.threads, d.contacts, d.newThread = newTodo(d), newThreads(d), newContacts(d), newNewThread(d)
	d.paths = newPaths(d)
	d.pages = map[pageID]page{
		todoPage: d.todo, threadsPage: d.threads, pathsPage: d.paths, contactsPage: d.contacts,
		noticesPage: newNotices(d), settingsPage: newSettings(d), newThreadPage: d.newThread,
	}
	d.pages[quickRoutePage] = newQuickRoute(d)
	d.pages[facesPage] = newFaces(d)
	d.sidebar = newSidebar(d)
	d.frame = kit.NewSlot()
	d.object = d.frame.Box
	d.reload = reloader(d.ctx, a, d.survey, d.update)
	d.showStatus(nil)
	a.jobs.Go(d.watch)
	return d
}

// framed returns the page with the sidebar and the status line, unless it takes the whole window.
func (d *desk) framed(whole bool) kit.Object {
	if whole {
		return d.body.Box
	}
	return kit.Panes(0, kit.Wide(204, d.sidebar.object), kit.Rule(), kit.Grow(kit.Column(0,
		kit.Grow(d.body.Box), kit.Rule(), kit.Inset(1, 8, 1, 16, kit.Fill(look.Sidebar), d.status.Box))))
}

// watch refreshes the desk when the engine changes, and now and then because deadlines draw nearer.
func (d *desk) watch() {
	changes, clock := d.engine.Changes(d.ctx), time.NewTicker(time.Minute)
	defer clock.Stop()
	for {
		d.app.post(d.ctx, d.refresh)
		select {
		case <-changes:
		case <-clock.C:
		case <-d.ctx.Done():
			return
		}
	}
}

func (d *desk) refresh() { d.reload() }

func (d *desk) survey() func() (overview, error) {
	order := d.todo.order
	return func() (o overview, err error) {
		var errs [6]error
		o.accounts, errs[0] = d.engine.Accounts()
		o.tasks, errs[1] = d.engine.Todo(order)
		o.notices, errs[2] = d.engine.Notices()
		o.known, errs[3] = d.engine.Contacts()
		o.connection, errs[4] = d.engine.Connection()
		o.replies, errs[5] = d.engine.Replies()
		return o, errors.Join(errs[:]...)
	}
}

func (d *desk) update(o overview, err error) {
	if noAccount(err) || err == nil && len(o.accounts) == 0 {
		d.app.enter(d.person)
		return
	}
	if err == nil {
		d.overview, d.surveyed = o, true
		d.sidebar.update()
		d.page().refresh()
		d.app.updateTray()
		d.announce()
	}
	d.showStatus(err)
}

func (d *desk) page() page { return d.pages[d.current] }

func (d *desk) show(id pageID) {
	if d.player != nil {
		return
	}
	if practice, leaving := d.page().(*stage); leaving && id != practicePage {
		practice.close()
	}
	d.current = id
	d.body.Set(repainted(d.page().content()))
	_, whole := d.page().(wholeWindow)
	d.frame.Show(whole, func() kit.Object { return d.framed(whole) })
	d.sidebar.update()
	d.page().focus()
	if d.surveyed {
		d.page().refresh()
	}
	d.refresh()
	d.app.settle()
}

// repainted brings an object up to date with a theme that may have changed while it was out of sight.
func repainted(o kit.Object) kit.Object {
	if o != nil {
		o.Refresh()
	}
	return o
}

func (d *desk) showTask(id string) {
	if d.player != nil {
		d.player.showTask(id)
		return
	}
	d.todo.seek(id)
	d.show(todoPage)
}

func (d *desk) showThread(id string) {
	if d.player != nil {
		d.player.showThread()
		return
	}
	d.threads.seek(id)
	d.show(threadsPage)
}

func (d *desk) close() {
	for _, p := range d.pages {
		p.close()
	}
	d.stop()
}

// addresses returns those of the contacts, to suggest.
func (d *desk) addresses() []string {
	var all []string
	for _, c := range d.known {
		all = append(all, c.Address)
	}
	return all
}

func (d *desk) showStatus(failure error) {
	c := d.connection
	tone, state, problem := look.Good, lang.L("Online"), advice(c.Problem)
	switch {
	case failure != nil:
		tone, state, problem = look.Bad, lang.L("Your data could not be read"), explain(failure)
	case c.Offline:
		tone, state = look.Warn, lang.L("Offline: you can go on working")
	case c.Problem != "":
		tone, state = look.Bad, lang.L("Mail is not getting through")
	case c.LastSync.IsZero():
		tone, state = look.Neutral, lang.L("Connecting…")
	default:
		state = joined(state, fmt.Sprintf(lang.L("last sync %s"), brief(c.LastSync, d.engine.Now())))
	}
	if c.Busy && !c.LastSync.IsZero() {
		state = joined(state, lang.L("syncing…"))
	}
	if c.Queued > 0 {
		state = joined(state, fmt.Sprintf(lang.L("mail queued: %d"), c.Queued))
	}
	d.status.Show([]string{state, problem}, func() kit.Object {
		why := link("", lang.L("Details"), func() { d.app.dialog(state, nil, kit.Banner(tone, problem)) })
		return kit.Row(8, kit.Block(tone.Ink(), 8, 8), kit.Line(joined(state, problem), kit.Small),
			when(problem != "", why), link(look.Sync, lang.L("Sync now"), d.engine.Wake))
	})
}

type destination struct {
	id    pageID
	name  string
	glyph look.Glyph
	key   fyne.KeyName
}

func destinations() []destination {
	return []destination{
		{todoPage, lang.L("To do"), look.Tray, fyne.Key1},
		{threadsPage, lang.L("Overview"), look.Threads, fyne.Key2},
		{pathsPage, lang.L("Paths"), look.Route, fyne.Key3},
		{contactsPage, lang.L("Contacts"), look.Person, fyne.Key4},
		{noticesPage, lang.L("Notices"), look.Bell, fyne.Key5},
		{settingsPage, lang.L("Settings"), look.Sliders, fyne.Key6},
	}
}
