// Package ui is the desktop app's window. It shows what an [lwe.Engine] says and passes on what the person does;
// it holds no workflow logic, and never waits for the network or the disk.
package ui

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"fyne.io/fyne/v2"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
	"example.org/lwe/ui/internal/translation"
	"example.org/lwe/ui/web"
)

// Person is someone whose home the window can show. Name, Address and Job are for choosing between several.
type Person struct {
	Name, Address, Job string
	Engine             *lwe.Engine
}

// Options says what a window shows.
type Options struct {
	// People holds at least one. With more, the window lets one switch between them.
	People []Person
	// Theme is "light", "dark", or "" for what the person chose in the settings.
	Theme string
	// File is a .lwe or .eml file to open.
	File string
	// Language is a tag such as "de", "pseudo", or "" for what the person chose in the settings.
	Language string
	// Desktop gives the app a tray and notifications. It may be nil.
	Desktop Desktop
	// Program is what the system is to run at login, and what plays the demo. Without one, neither is offered.
	Program string
}

// App is the window, and the work that goes on behind it.
type App struct {
	fyne            fyne.App
	window          fyne.Window
	people          []Person
	theme, language string

	desktop Desktop
	program string
	tray    tray
	// hidden says that the window is in the tray, and inFront that it has the keyboard.
	hidden, inFront bool

	ctx  context.Context
	stop context.CancelFunc
	jobs sync.WaitGroup
	// last is closed when everything given to inOrder so far has run.
	last    chan struct{}
	running map[*lwe.Engine]context.CancelFunc
	served  map[*lwe.Engine]*serving
	webPort int

	screen   *kit.Slot
	toast    *toast
	workload *workload
	// One of desk and login is on the screen, once the accounts are known.
	desk  *desk
	login *login
	// waiting holds files to open as soon as someone has logged in.
	waiting []string
}

const themeKey = "theme"

// New makes the window, and starts to exchange everyone's mail. The caller calls Start, runs the Fyne app, and then
// calls Close.
func New(app fyne.App, options Options) *App {
	a := &App{fyne: app, people: options.People, theme: options.Theme, screen: kit.NewSlot()}
	a.ctx, a.stop = context.WithCancel(context.Background())
	a.running = map[*lwe.Engine]context.CancelFunc{}
	a.served, a.webPort = map[*lwe.Engine]*serving{}, web.DefaultPort
	if a.theme == "" {
		a.theme = app.Preferences().String(themeKey)
	}
	app.Settings().SetTheme(look.Theme(a.theme))
	a.language = cmp.Or(options.Language, app.Preferences().String(languageKey))
	words, untranslated := a.loadLanguage(a.language)
	translation.Use(words)
	if a.desktop, a.program = options.Desktop, options.Program; a.desktop == nil {
		a.desktop = bare{}
	}
	app.Lifecycle().SetOnEnteredForeground(func() { a.inFront = true })
	app.Lifecycle().SetOnExitedForeground(func() { a.inFront = false })
	if options.File != "" {
		a.waiting = []string{options.File}
	}
	a.workload = &workload{app: a, bar: kit.NewProgress(), cards: kit.NewSlot()}
	a.window, a.toast = app.NewWindow("LWE"), newToast(a)
	a.window.SetPadded(false)
	a.window.SetContent(kit.Screen(fyne.NewSize(960, 560), a.screen.Box, kit.Column(0, a.workload.bar), a.toast.object))
	a.window.SetMainMenu(a.menu())
	a.window.SetOnDropped(func(_ fyne.Position, uris []fyne.URI) { a.dropped(localPaths(uris)) })
	a.canvas().SetOnTypedKey(a.typedKey)
	a.window.SetCloseIntercept(a.closeWindow)
	a.window.Resize(fyne.NewSize(1280, 800))
	a.window.SetMaster()
	for _, other := range a.people[1:] {
		a.run(other.Engine)
	}
	a.updateTray()
	a.enter(a.people[0])
	if untranslated != nil {
		a.fail(untranslated)
	}
	return a
}

// Close saves what is being typed, and waits until the engines are idle. It does not close them.
func (a *App) Close() {
	a.leave()
	a.stop()
	a.jobs.Wait()
}

func (a *App) canvas() fyne.Canvas { return a.window.Canvas() }

func (a *App) run(engine *lwe.Engine) {
	if a.running[engine] == nil {
		ctx, stop := context.WithCancel(a.ctx)
		a.running[engine] = stop
		// What a round reports reaches the screen as notices and through Connection.
		a.jobs.Go(func() { engine.Run(ctx, func(lwe.Report, error) {}) })
	}
}

func (a *App) halt(engine *lwe.Engine) {
	if stop := a.running[engine]; stop != nil {
		stop()
		delete(a.running, engine)
	}
}

// enter shows a person's desk, or the login page if they have no account.
func (a *App) enter(person Person) {
	fetch(a.ctx, a, person.Engine.Accounts, func(accounts []lwe.Account, err error) {
		a.leave()
		if len(accounts) == 0 {
			a.halt(person.Engine)
			a.showLogin(person, nil, false)
			if err != nil && !noAccount(err) {
				a.fail(err)
			}
			return
		}
		a.run(person.Engine)
		a.showDesk(person, accounts, todoPage)
		waiting := a.waiting
		a.waiting = nil
		for _, file := range waiting {
			a.desk.receive(file)
		}
	})
}

func (a *App) showDesk(person Person, accounts []lwe.Account, first pageID) {
	a.desk = newDesk(a, person, accounts)
	a.screen.Set(a.desk.object)
	a.desk.show(first)
}

// showLogin shows the login page: for an account that exists, to sign in again.
func (a *App) showLogin(person Person, existing *lwe.Account, mayCancel bool) {
	a.leave()
	a.login = newLogin(a, person, mayCancel)
	a.screen.Set(a.login.object)
	a.login.begin(existing)
	if a.updateTray(); a.hidden {
		a.raise()
	}
}

func (a *App) leave() {
	if a.desk != nil {
		a.desk.close()
	}
	if a.login != nil {
		a.login.stop()
	}
	a.desk, a.login = nil, nil
}

func (a *App) setTheme(mode string) {
	a.theme = mode
	a.fyne.Preferences().SetString(themeKey, mode)
	a.fyne.Settings().SetTheme(look.Theme(mode))
}

// settle follows every change of the screen. The title says where one is, for task switchers and screen readers.
func (a *App) settle() {
	a.workload.settle()
	kit.Settle(a.canvas())
	where := ""
	switch dialog := kit.TopDialog(a.canvas()); {
	case dialog != nil:
		where = dialog.Title
	case a.desk != nil:
		where = a.desk.page().title()
	case a.login != nil:
		where = a.login.title
	}
	if title := strings.TrimPrefix(where+" - LWE", " - "); title != a.window.Title() {
		a.window.SetTitle(title)
	}
}

// dropped takes files from the desktop or the command line: the page in view has the first say.
func (a *App) dropped(paths []string) {
	switch {
	case len(paths) == 0 || kit.TopDialog(a.canvas()) != nil:
	case a.desk == nil:
		a.waiting = append(a.waiting, filter(paths, isPackage)...)
	default:
		a.desk.dropped(paths)
	}
	a.settle()
}
