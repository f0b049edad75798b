package ui

import (
	"time"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// toast is a passing word at the foot of the window. It takes neither the focus nor clicks.
type toast struct {
	app    *App
	object kit.Object
	slot   *kit.Slot
	said   int
}

func newToast(a *App) *toast {
	t := &toast{app: a, slot: kit.NewSlot()}
	// It lies over the foot of the list, where it hides neither the form nor its buttons.
	t.object = kit.Inset(0, 0, 44, 217, kit.Column(0, kit.Grow(), kit.Row(0, kit.Wide(292, kit.Column(8, a.workload.cards.Box, t.slot.Box)))))
	return t
}

func (t *toast) say(text string) {
	t.said++
	said := t.said
	t.slot.Set(kit.Pad(11, 16, kit.NewPanel(look.Ink, look.Clear, 10),
		kit.Para(text, kit.Body.In(look.Page))))
	t.app.after(t.app.ctx, 3*time.Second+time.Duration(len(text))*30*time.Millisecond, func() {
		if said == t.said {
			t.slot.Set(nil)
		}
	})
}

func (a *App) dialog(title string, main *kit.Button, body ...kit.Object) *kit.Dialog {
	dialog := kit.ShowDialog(a.canvas(), title, main, body...)
	dialog.OnClosed = a.settle
	a.settle()
	return dialog
}

func (a *App) fail(err error) {
	a.dialog(lang.L("That did not work"), nil, kit.Banner(look.Bad, explain(err)))
}

// question is a dialog whose main button has the engine do something.
type question struct {
	title, verb string
	danger      bool
	// slow says that the work uses the network, so that nothing else should wait for it.
	slow bool
	body []kit.Object
	// prepare reads the inputs, on the main goroutine, and returns the work.
	prepare func() func() error
	// done follows if the work succeeds. If it fails, the dialog stays and says why.
	done func()
}

func (a *App) ask(q question) *kit.Dialog {
	kind := kit.Primary
	if q.danger {
		kind = kit.Danger
	}
	run := inOrder[struct{}]
	if q.slow {
		run = fetch[struct{}]
	}
	var dialog *kit.Dialog
	var main *kit.Button
	main = kit.NewButton(kind, "", q.verb, func() {
		work := q.prepare()
		main.Disable()
		run(a.ctx, a, func() (struct{}, error) { return struct{}{}, work() }, func(_ struct{}, err error) {
			main.Enable()
			switch {
			case err == nil:
				dialog.Close()
				q.done()
			case kit.TopDialog(a.canvas()) == dialog:
				dialog.Complain(explain(err))
			default:
				a.fail(err)
			}
		})
	})
	dialog = a.dialog(q.title, main, q.body...)
	return dialog
}

// just is the prepare of a question without inputs.
func just(work func() error) func() func() error { return func() func() error { return work } }

// submits makes Enter in a box press a dialog's main button.
func submits(box *kit.Entry, dialog *kit.Dialog) { box.OnSubmitted = func(string) { dialog.Confirm() } }

// do has the engine do something, and then says done, or what went wrong.
func (d *desk) do(done string, work func() error) {
	inOrder(d.app.ctx, d.app, func() (struct{}, error) { return struct{}{}, work() }, func(_ struct{}, err error) {
		if err != nil {
			d.app.fail(err)
			done = ""
		}
		d.saying(done)()
	})
}

// saying returns the usual end of a question: a word that it is done, and a fresh look at the engine.
func (d *desk) saying(text string) func() {
	return func() {
		if text != "" {
			d.app.toast.say(text)
		}
		d.refresh()
	}
}
