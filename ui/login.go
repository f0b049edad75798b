package ui

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// login is the page that sets up an account: first the address, then how to sign in.
type login struct {
	app       *App
	person    Person
	mayCancel bool
	ctx       context.Context
	stop      context.CancelFunc
	object    kit.Object
	title     string

	card, result *kit.Slot
	main, test   *kit.Button
	inputs       *accountInputs
	// abort ends the look-up, test or sign-in that is under way.
	abort context.CancelFunc
	// brand gives way on the later steps, so that their buttons are in view on a small screen.
	brand kit.Object
}

func newLogin(a *App, person Person, mayCancel bool) *login {
	l := &login{app: a, person: person, mayCancel: mayCancel, card: kit.NewSlot(), result: kit.NewSlot()}
	l.ctx, l.stop = context.WithCancel(a.ctx)
	l.abort, l.inputs = func() {}, newAccountInputs(a)
	l.test = button(lang.L("Test connection"), l.testConnection)
	card := kit.Pad(26, 30, kit.NewPanel(look.Surface, look.Rule, 14), l.card.Box)
	l.brand = kit.Row(0, kit.Grow(), a.brand(40), kit.Grow())
	l.object = kit.Scroll(kit.Pad(16, 24, kit.Middle(540, kit.Column(18, l.brand, card))))
	return l
}

func (l *login) begin(existing *lwe.Account) {
	if existing == nil {
		l.askAddress()
		return
	}
	l.inputs.set(*existing)
	l.askSecret(lwe.Found{Account: *existing})
}

// step shows one step of the page, and gives an input the keyboard.
func (l *login) step(title string, first kit.Object, body ...kit.Object) {
	l.abort()
	l.title = title
	l.result.Set(nil)
	l.test.Enable()
	l.card.Set(kit.Column(14, append([]kit.Object{kit.Para(title, kit.Title)}, body...)...))
	kit.FocusFirst(first)
	l.app.settle()
}

func (l *login) askAddress() {
	address := l.inputs.address
	l.brand.Show()
	l.main = kit.NewButton(kit.Primary, "", lang.L("Look up my servers"), l.lookUp)
	address.OnSubmitted = func(string) { l.main.Tapped(nil) }
	title := lang.L("Welcome")
	if l.mayCancel {
		title = lang.L("Add an account")
	}
	l.step(title, address,
		kit.Para(lang.L("LWE passes documents from person to person through the mailbox that you already have. "+
			"It leaves your other mail alone."), kit.Muted),
		kit.Field(lang.L("Your mail address"), address), l.result.Box,
		kit.Column(8, l.main, button(lang.L("Enter the servers myself"), func() { l.askServers(lwe.Found{}) }),
			when(l.mayCancel, link("", lang.L("Cancel"), func() { l.app.enter(l.person) })),
			when(!l.mayCancel && l.app.program != "", link("", lang.L("Try it first, without an account"), l.app.openDemo))),
		kit.Para(lang.L("Looking up tries a built-in list of providers, then asks your domain and Thunderbird's "+
			"directory. No password is sent."), kit.Small))
}

// openDemo starts the demo as a program of its own, so that nothing of it reaches this home.
func (a *App) openDemo() {
	fetch(a.ctx, a, func() (struct{}, error) {
		demo := exec.Command(a.program, "--demo")
		err := demo.Start()
		if err == nil {
			go func() { _ = demo.Wait() }() // It shows its own troubles.
		}
		return struct{}{}, err
	}, func(_ struct{}, err error) {
		if err != nil {
			a.fail(fmt.Errorf(lang.L("The demo did not start (%w). Start it yourself with: lwe-desktop --demo"), err))
			return
		}
		a.toast.say(lang.L("The demo opens in a window of its own. Nothing in it is sent or kept."))
	})
}

func (l *login) lookUp() {
	address := strings.TrimSpace(l.inputs.address.Text)
	if address == "" {
		l.result.Set(kit.Banner(look.Bad, lang.L("Enter your mail address first.")))
		return
	}
	attempt(l, lang.L("Looking for your servers…"), func(ctx context.Context) (lwe.Found, error) {
		return l.person.Engine.FindAccount(ctx, address)
	}, func(found lwe.Found) {
		l.inputs.set(found.Account)
		l.askSecret(found)
	})
}

// askSecret shows the servers that will get the password, before it is typed.
func (l *login) askSecret(found lwe.Found) {
	in := l.inputs
	servers := kit.Column(4, fact(lang.L("Receiving"), found.Account.Receive),
		fact(lang.L("Sending"), found.Account.Send),
		kit.Flow(0, link("", lang.L("Change the servers"), func() { l.askServers(found) })))
	if found.Guessed {
		servers = kit.Column(0, kit.Banner(look.Warn,
			lang.L("These servers are a guess. Go on only if you recognise them, as they will get your password."),
			servers))
	} else {
		servers = kit.Column(0, kit.Well(servers))
	}
	l.signInStep(fmt.Sprintf(lang.L("Sign in to %s"), cmp.Or(found.Provider, lang.L("your mailbox"))), in.secret.Box,
		personLine(found.Account.Address, found.Account.Address, ""), servers, l.hint(found), in.secretFields(),
		in.extras())
}

func (l *login) hint(found lwe.Found) kit.Object {
	help := link("", lang.L("Open the provider's page"), func() { l.app.openWeb(found.HelpURL) })
	return kit.Banner(look.Accent, found.Hint, when(found.HelpURL != "", kit.Flow(0, help)))
}

func (l *login) askServers(found lwe.Found) {
	in := l.inputs
	in.address.OnSubmitted = nil
	first := kit.Object(in.address)
	if in.address.Text != "" {
		first = in.receive.host
	}
	l.signInStep(lang.L("Your mail servers"), first, kit.Field(lang.L("Your mail address"), in.address),
		in.serverFields(), l.hint(found), in.secretFields(), in.extras())
}

func (l *login) signInStep(title string, first kit.Object, body ...kit.Object) {
	l.main = kit.NewButton(kit.Primary, "", lang.L("Sign in"), l.signIn)
	l.inputs.password.OnSubmitted = func(string) { l.main.Tapped(nil) }
	l.brand.Hide()
	back := link(look.Back, lang.L("Back"), l.askAddress)
	l.step(title, first, append(body, l.result.Box, kit.Row(8, back, kit.Grow(), l.test, l.main),
		kit.Note(look.Lock, look.Muted, lang.L("Your password is kept in this computer's keyring or, where there "+
			"is none, in a file that only you can read. It goes to your mail servers and nowhere else.")))...)
}

// attempt does something that takes the network, and shows on the page that it is under way or why it failed.
func attempt[T any](l *login, doing string, work func(context.Context) (T, error), then func(T)) {
	l.abort()
	ctx, cancel := context.WithCancel(l.ctx)
	main := l.main
	l.abort = func() {
		cancel()
		main.Enable()
		l.test.Enable()
		l.result.Set(nil)
	}
	main.Disable()
	l.test.Disable()
	l.report(l.waiting(doing))
	fetch(ctx, l.app, func() (T, error) { return work(ctx) }, func(result T, err error) {
		if l.abort(); err != nil {
			l.report(kit.Banner(look.Bad, explain(err)))
			return
		}
		then(result)
	})
}

func (l *login) waiting(text string, more ...kit.Object) kit.Object {
	return kit.Banner(look.Accent, text, append(more, kit.Flow(0, link("", lang.L("Stop"), func() { l.abort() })))...)
}

func (l *login) report(o kit.Object) {
	l.result.Set(o)
	l.app.settle()
	kit.Reveal(l.main)
}

// credentials returns work that reads the files named on the page and, without a password, asks the provider.
func (l *login) credentials() func(context.Context) (lwe.Login, error) {
	read, device := l.inputs.read(), l.inputs.method.Chosen() == byCode
	return func(ctx context.Context) (lwe.Login, error) {
		given, err := read()
		if err != nil || given.Account.OAuth == "" {
			return given, err
		}
		given.Secret, err = l.person.Engine.Authorise(ctx, given.Account, lwe.Prompt{
			Device: device,
			Show: func(url, code string) error {
				l.app.post(ctx, func() { l.prompt(url, code) })
				return nil
			},
		})
		return given, err
	}
}

func (l *login) prompt(url, code string) {
	open := kit.Flow(4, link("", lang.L("Open the page"), func() { l.app.openWeb(url) }),
		link(look.Copy, lang.L("Copy its address"), func() { l.app.fyne.Clipboard().SetContent(url) }))
	if code == "" {
		l.report(l.waiting(lang.L("Sign in in your browser, and then come back here."), open))
		l.app.openWeb(url)
		return
	}
	large := kit.Code
	large.Size = 22
	l.report(l.waiting(fmt.Sprintf(lang.L("On any device, go to %s and enter this code:"), url), kit.Prose(code, large),
		open))
}

func (l *login) testConnection() {
	credentials := l.credentials()
	attempt(l, lang.L("Testing…"), func(ctx context.Context) ([]lwe.Check, error) {
		given, err := credentials(ctx)
		if err != nil {
			return nil, err
		}
		return l.person.Engine.TestConnection(ctx, given), nil
	}, func(checks []lwe.Check) { l.report(kit.Well(checkList(checks))) })
}

func (l *login) signIn() {
	credentials := l.credentials()
	attempt(l, lang.L("Signing in…"), func(ctx context.Context) (lwe.Account, error) {
		given, err := credentials(ctx)
		if err != nil {
			return lwe.Account{}, err
		}
		return l.person.Engine.Login(ctx, given)
	}, func(account lwe.Account) {
		l.person.Engine.Wake()
		l.app.enter(l.person)
		l.app.toast.say(joined(lang.L("Signed in"), whereKept(account)))
	})
}
