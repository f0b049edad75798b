package ui

import (
	"context"
	"fmt"
	"io"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// threads is the overview: the threads that fit the filters as a table or a chart, or in their place one thread's page.
type threads struct {
	plain
	desk    *desk
	filters *threadFilters
	table   *threadTable
	chart   *timeChart
	view    *kit.Switch
	// screen holds the overview or a thread's page, and body the table or the chart.
	screen, body *kit.Slot
	overview     kit.Object
	back         *kit.Button
	// detail is nil unless a thread is open. wanted is the one to open when the page is next shown.
	detail page
	wanted string
}

const chartView = 1

func newThreads(d *desk) *threads {
	t := &threads{desk: d, screen: kit.NewSlot(), body: kit.NewSlot()}
	t.name, t.object = lang.L("Overview"), t.screen.Box
	t.filters = newThreadFilters(d, t.requery, func() { kit.FocusFirst(t.table.rows) })
	t.table, t.chart = newThreadTable(d, t.filters, t.open), newTimeChart(d, t.filters)
	t.view = kit.NewSwitch(0, func(int) {
		t.chart.restart()
		t.refresh()
	}, lang.L("Threads"), lang.L("Where time goes"))
	t.back = link(look.Back, lang.L("Back to the overview"), func() { d.show(threadsPage) })
	var export *kit.Button
	export = kit.NewButton(kit.Plain, look.Save, lang.L("Export"), func() {
		kit.Menu(export, fyne.NewMenuItem(lang.L("These threads, for Excel…"), t.exportTable),
			fyne.NewMenuItem(lang.L("My deadlines in them, for a calendar…"), func() { t.exportDeadlines(false) }),
			fyne.NewMenuItem(lang.L("Everyone's deadlines in them, for a calendar…"), func() { t.exportDeadlines(true) }))
	})
	t.overview = kit.Pad(0, 0, kit.Fill(look.Surface), kit.Column(0,
		kit.Inset(14, 16, 8, 16, kit.Column(8, kit.Row(10, kit.Line(t.name, kit.Title), t.view, export), t.filters.object)),
		kit.Grow(t.body.Box)))
	return t
}

// seek has the page show a thread, in place of the overview.
func (t *threads) seek(id string) { t.wanted = id }

// content is asked for whenever one goes to the page, which then begins anew at the overview or the thread sought.
func (t *threads) content() kit.Object {
	t.close()
	if t.wanted == "" {
		t.screen.Set(t.overview)
		t.chart.restart()
		t.showBody()
		return t.object
	}
	t.detail, t.wanted = newThreadView(t.desk, lwe.Thread{ID: t.wanted}), ""
	t.screen.Set(kit.Column(0, kit.Pad(4, 12, kit.Fill(look.Surface), kit.Flow(0, t.back)), kit.Rule(), kit.Grow(t.detail.content())))
	return t.object
}

func (t *threads) open(thread lwe.Thread) { t.desk.showThread(thread.ID) }

func (t *threads) showBody() {
	body := t.table.object
	if t.view.Chosen() == chartView {
		body = t.chart.object
	}
	t.body.Show(t.view.Chosen(), func() kit.Object { return repainted(body) })
}

func (t *threads) refresh() {
	if t.detail != nil {
		t.detail.refresh()
		return
	}
	t.showBody()
	t.filters.reload()
	if t.table.reload(); t.view.Chosen() == chartView {
		t.chart.refresh()
	}
}

func (t *threads) requery() {
	t.table.restart()
	t.chart.restart()
	t.refresh()
}

func (t *threads) title() string {
	if t.detail != nil && t.detail.title() != "" {
		return t.detail.title() + " - " + t.name
	}
	if t.detail == nil && t.table.page.Total > 0 {
		return fmt.Sprintf("%s (%d)", t.name, t.table.page.Total)
	}
	return t.name
}

func (t *threads) focus() {
	if t.detail != nil {
		kit.FocusFirst(t.back)
	} else if !kit.FocusFirst(t.table.rows) {
		t.edit()
	}
}

func (t *threads) edit() {
	if t.detail != nil {
		t.detail.edit()
	} else {
		kit.FocusFirst(t.filters.search)
	}
}

func (t *threads) proceed() {
	if t.detail != nil {
		t.detail.proceed()
	} else if t.view.Chosen() != chartView {
		t.table.nudge.Tapped(nil)
	}
}

func (t *threads) drop(paths []string) bool { return t.detail != nil && t.detail.drop(paths) }

func (t *threads) close() {
	if t.detail != nil {
		t.detail.close()
		t.detail = nil
	}
}

// search goes to the overview's search box, from anywhere.
func (d *desk) search() {
	d.show(threadsPage)
	d.threads.edit()
	d.threads.filters.search.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (t *threads) exportTable() { t.export(lang.L("Threads")+".xlsx", t.desk.engine.ExportTable) }

func (t *threads) exportDeadlines(everyone bool) {
	t.export(lang.L("Deadlines")+".ics", func(ctx context.Context, q lwe.Query, w io.Writer) (int, error) {
		return t.desk.engine.ExportDeadlines(ctx, q, everyone, w)
	})
}

func (t *threads) export(name string, write func(context.Context, lwe.Query, io.Writer) (int, error)) {
	d, q, doing := t.desk, t.table.query(), lang.L("Exporting…")
	d.app.saveAs(name, func(w io.Writer) error {
		p := d.app.progress(doing)
		defer p.end()
		q.Progress = p.report
		_, err := write(d.ctx, q, w)
		return err
	})
}
