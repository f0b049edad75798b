package ui

import (
	"context"
	"fmt"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// pause is how long after the last key a draft is saved.
const pause = 250 * time.Millisecond

// draft holds the inputs of a started task. They are made once, and from then on only the person changes them.
type draft struct {
	page    *activity
	ctx     context.Context
	stop    context.CancelFunc
	form    *form.Form
	roles   *form.Roles
	comment *kit.Entry
	state   *kit.Text
	// edits counts changes, and saved those that have gone to the engine.
	edits, saved int
	timer        *time.Timer
	// errands are those last typed under "Ask someone first", for when the person comes back to them.
	errands []patterns.Errand
	// watched is the folder that is watched until unwatch is called.
	watched string
	unwatch context.CancelFunc
}

func newDraft(a *activity) *draft {
	t, d := a.task, a.desk
	w := &draft{page: a, state: kit.Para("", kit.Small)}
	w.ctx, w.stop = context.WithCancel(a.ctx)
	w.form = form.New(form.Host{
		Canvas: d.app.canvas(), Now: d.engine.Now, Changed: w.changed, Files: a.fileNames,
		ChooseFile: func(chosen func(string)) { d.app.chooseFile(chosen) },
	}, t.Entries, t.Draft.Fields)
	w.roles = form.NewRoles(d.cast(t.Roles), t.Draft.Roles, d.addresses, w.changed)
	w.comment = kit.NewTextArea(lang.L("Anything that the next people should know"))
	w.comment.Text, w.comment.OnChanged = t.Draft.Comment, func(string) { w.changed() }

	fill := link("", lang.L("Fill in from JSON or XML…"), func() { d.app.chooseFile(w.fillFrom, ".json", ".xml") })
	a.fields.Set(kit.Section(lang.L("Details"), when(w.form.Editable(), fill), w.form.Object))
	a.closing.Set(kit.Column(14, kit.Section(lang.L("Name the people"), nil, w.roles.Object),
		kit.Section(lang.L("Your comment"), nil, w.comment)))
	if len(t.Draft.Fields) > 0 {
		w.save()
	}
	return w
}

func (w *draft) input() lwe.Input {
	return lwe.Input{Fields: w.form.Typed(), Roles: w.roles.Named(), Comment: w.comment.Text}
}

func (w *draft) changed() {
	w.edits++
	if w.timer != nil {
		w.timer.Stop()
	}
	w.timer = w.page.desk.app.after(w.ctx, pause, w.flush)
}

func (w *draft) flush() {
	if w.saved != w.edits {
		w.save()
	}
}

func (w *draft) save() {
	a, in, edits := w.page, w.input(), w.edits
	w.saved = edits
	app := a.desk.app
	inOrder(app.ctx, app, func() (lwe.Form, error) { return a.desk.engine.Save(a.id, in) },
		func(f lwe.Form, err error) {
			switch {
			case err != nil:
				w.saved = -1
				w.state.Restyle(lang.L("Draft not saved"), kit.Small.In(look.Bad.Ink()))
				app.toast.say(fmt.Sprintf(lang.L("What you typed could not be saved. %s"), explain(err)))
			case edits == w.edits:
				w.form.Apply(f.Entries, f.Problems)
				w.state.Restyle(lang.L("Draft saved"), kit.Small)
				a.preview()
			}
		})
}

func (w *draft) fillFrom(path string) {
	type read struct {
		fields  map[string]string
		skipped []string
	}
	a, d := w.page, w.page.desk
	fetch(a.ctx, d.app, func() (r read, err error) {
		r.fields, r.skipped, err = d.engine.ReadFields(a.id, path)
		return r, err
	}, func(r read, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		w.form.Fill(r.fields)
		said := fmt.Sprintf(lang.L("Fields filled in: %d"), len(r.fields))
		if len(r.skipped) == 0 {
			d.app.toast.say(said)
			return
		}
		d.app.dialog(said, nil, kit.Banner(look.Warn,
			fmt.Sprintf(lang.L("These were left out, as this task may not change them: %s"),
				strings.Join(r.skipped, ", "))))
	})
}
