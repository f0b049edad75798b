package ui

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// counted is long work that says how far it is, and stops when ctx ends.
type counted func(ctx context.Context, report func(done, total int)) error

// askCounted is [App.ask] for such work. Closing the dialog stops it.
func (d *desk) askCounted(q question, prepare func() counted) *kit.Dialog {
	ctx, stop := context.WithCancel(d.ctx)
	q.prepare = func() func() error {
		work := prepare()
		return func() error {
			p := d.app.progress("")
			defer p.end()
			return work(ctx, p.report)
		}
	}
	dialog := d.app.ask(q)
	closed := dialog.OnClosed
	dialog.OnClosed = func() {
		stop()
		closed()
	}
	return dialog
}

// nudgeAll asks for a message, and reminds the holders in each of the threads.
func (d *desk) nudgeAll(threads []lwe.Thread) {
	var ids []string
	for _, thread := range threads {
		ids = append(ids, thread.ID)
	}
	var results []lwe.Result
	message := kit.NewEntry(lang.L("Optional"))
	submits(message, d.askCounted(question{
		title: fmt.Sprintf(lang.L("Nudge in the selected threads (%d)"), len(ids)), verb: lang.L("Send the reminders"),
		body: []kit.Object{
			kit.Para(lang.L("Everyone who could be working gets an ordinary mail about their task, and the history shows it."), kit.Body),
			kit.Field(lang.L("Your message, for everyone to see"), message),
		},
		done: func() { d.showResults(lang.L("Nudged: %d of %d"), results) },
	}, func() counted {
		text := message.Text
		return func(ctx context.Context, report func(int, int)) error {
			results = d.engine.NudgeAll(ctx, ids, text, report)
			return nil
		}
	}))
}

// showResults says how many of a selection were done, and why each of the others was not.
func (d *desk) showResults(format string, results []lwe.Result) {
	const most = 100
	failed := filter(results, func(r lwe.Result) bool { return r.Error != "" })
	summary := fmt.Sprintf(format, len(results)-len(failed), len(results))
	if len(failed) == 0 {
		d.saying(summary)()
		return
	}
	d.refresh()
	d.app.dialog(summary, nil, kit.Para(lang.L("These are left as they were:"), kit.Body),
		kit.Each(10, failed[:min(most, len(failed))], func(r lwe.Result) kit.Object {
			return kit.TopRow(10, kit.Badge(look.Alert, look.Warn, 24),
				kit.Grow(kit.Column(0, kit.Line(joined(r.Title, r.ID), kit.Strong), kit.Prose(advice(r.Error), kit.Muted))))
		}),
		when(len(failed) > most, kit.Para(fmt.Sprintf(lang.L("And %d more."), len(failed)-most), kit.Muted)))
}
