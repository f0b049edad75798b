package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// rowsAround is how many rows are read above and below those in view. More are read once half of them are used up.
const rowsAround = 24

// threadTable is the table of threads. It holds only the rows in view and some around them.
type threadTable struct {
	desk    *desk
	filters *threadFilters
	object  kit.Object
	rows    *kit.Table
	body    *kit.Slot
	asker   asker[lwe.Overview]

	sort    int
	reverse bool
	// page holds the rows from offset on.
	page   lwe.Overview
	offset int

	ticked      []lwe.Thread
	count       *kit.Text
	all, untick *kit.Button
	nudge       *kit.Button
}

// threadColumns says what each column sorts by.
var threadColumns = []lwe.Column{lwe.TitleColumn, lwe.HolderColumn, lwe.StateColumn, lwe.DueColumn, lwe.MailColumn, lwe.UpdatedColumn}

func newThreadTable(d *desk, filters *threadFilters, open func(lwe.Thread)) *threadTable {
	t := &threadTable{desk: d, filters: filters, body: kit.NewSlot(), count: kit.Line("", kit.Small)}
	t.rows = kit.NewTable([]kit.TableColumn{
		{Name: lang.L("Thread"), Share: 29}, {Name: lang.L("With"), Share: 21}, {Name: lang.L("State"), Share: 10},
		{Name: lang.L("Due"), Share: 16}, {Name: lang.L("Mail"), Share: 11}, {Name: lang.L("Changed"), Share: 13},
	}, func() int { return t.page.Total }, t.show)
	withRow := func(do func(lwe.Thread)) func(int) {
		return func(i int) {
			if row, known := t.row(i); known {
				do(row.Thread)
			}
		}
	}
	t.rows.OnOpened, t.rows.OnTicked, t.rows.OnAllTicked = withRow(open), withRow(t.tick), t.tickAll
	t.rows.OnSorted = func(column int) {
		t.orderBy(column, column == t.sort && !t.reverse)
		t.asker.abandon()
		t.rows.Rewind()
		t.reload()
	}
	t.orderBy(slices.Index(threadColumns, lwe.UpdatedColumn), false)
	t.asker = asker[lwe.Overview]{desk: d, prepare: t.prepare, then: t.loaded}
	t.all = link("", lang.L("Select all that are running"), t.tickAll)
	t.untick = link("", lang.L("Select none"), func() { t.setTicked(nil) })
	t.nudge = kit.NewButton(kit.Plain, look.Bell, lang.L("Nudge…"), func() { d.nudgeAll(t.ticked) })
	t.object = kit.Column(0, kit.Grow(t.body.Box), kit.Rule(), kit.Pad(6, 16, kit.Row(8, t.count, t.all, t.untick, t.nudge)))
	t.showRows()
	t.showFooter()
	return t
}

func (t *threadTable) orderBy(column int, reverse bool) {
	t.sort, t.reverse = column, reverse
	t.rows.ShowOrder(column, reverse != (threadColumns[column] == lwe.UpdatedColumn))
}

func (t *threadTable) query() lwe.Query {
	q := t.filters.query()
	q.Sort, q.Reverse = threadColumns[t.sort], t.reverse
	return q
}

func (t *threadTable) reload() { t.asker.ask() }

// restart is for other filters, under which the selection could no longer be seen.
func (t *threadTable) restart() {
	t.asker.abandon()
	t.rows.Rewind()
	t.setTicked(nil)
}

func (t *threadTable) prepare() (lwe.Query, func(context.Context, lwe.Query) (lwe.Overview, error)) {
	q := t.query()
	from, to := t.rows.InView()
	q.Offset = max(from-rowsAround, 0)
	q.Limit = to + rowsAround - q.Offset
	return q, t.desk.engine.Overview
}

func (t *threadTable) loaded(q lwe.Query, page lwe.Overview, err error) {
	t.page, t.offset = page, q.Offset
	d, narrow := t.desk, t.filters.narrow()
	switch {
	case err != nil:
		t.body.Set(sheet(kit.Banner(look.Bad, explain(err))))
	case page.Total > 0:
		t.showRows()
	case narrow:
		t.body.Show("no match", t.filters.nothing)
	default:
		t.body.Show("no threads", func() kit.Object {
			return kit.Empty(look.Threads, lang.L("No threads here yet"),
				lang.L("Every thread that you start or take part in is listed here, with who has it and what is late."),
				button(lang.L("Start a thread"), func() { d.show(newThreadPage) }))
		})
	}
	t.rows.Refresh()
	t.showFooter()
}

func (t *threadTable) showRows() {
	t.body.Show("rows", func() kit.Object { return repainted(kit.Pad(0, 8, t.rows.Box)) })
}

func (f *threadFilters) nothing() kit.Object {
	return kit.Empty(look.Threads, lang.L("No thread fits"), lang.L("Try fewer words, or fewer filters."),
		button(lang.L("Show all threads"), f.clear))
}

func (t *threadTable) row(i int) (row lwe.OverviewRow, known bool) {
	if i -= t.offset; i < 0 || i >= len(t.page.Rows) {
		return row, false
	}
	return t.page.Rows[i], true
}

func (t *threadTable) show(i int) kit.TableRow {
	_, above := t.row(max(i-rowsAround/2, 0))
	if _, below := t.row(min(i+rowsAround/2, t.page.Total-1)); !above || !below {
		t.reload()
	}
	row, known := t.row(i)
	if !known {
		return kit.TableRow{}
	}
	return kit.TableRow{Cells: t.desk.threadCells(row), Tickable: row.State == patterns.Running, Ticked: t.tickOf(row.ID) >= 0}
}

func (d *desk) threadCells(row lwe.OverviewRow) []kit.Cell {
	now := d.engine.Now()
	about := kit.Cell{Text: row.Title, Below: row.Path}
	if row.Excerpt != "" {
		about.Below = joined(row.Excerpt, row.FoundIn)
	} else if row.FoundIn != "" {
		about.Below = fmt.Sprintf(lang.L("In the text of %s"), row.FoundIn)
	}
	state, due, mail := threadStatus(lwe.Thread{State: row.State}), dueStatus(row.Due, now), deliveryStatus(row.Delivery)
	if due.Tone == look.Neutral {
		due.Text = brief(row.Due, now)
	}
	lost := ""
	if len(row.Trouble) > 0 {
		if lost = row.Trouble[0].To; row.Delivery != lwe.Bounced {
			mail = kit.Status{Text: lang.L("Trouble"), Tone: look.Bad}
		}
	}
	return []kit.Cell{
		about, d.holderCell(row.Open), {Text: state.Text, Below: row.Result, Tone: state.Tone},
		{Text: due.Text, Tone: due.Tone}, {Text: mail.Text, Below: lost, Tone: mail.Tone}, {Text: brief(row.Updated, now), Tone: look.Neutral},
	}
}

// holderCell names the activities in the order of their holders, so that each stands under the right person.
func (d *desk) holderCell(open []lwe.OpenTask) kit.Cell {
	byHolder := func(a, b lwe.OpenTask) int { return strings.Compare(d.who(a.Holder), d.who(b.Holder)) }
	var holders, activities []string
	for _, task := range slices.SortedStableFunc(slices.Values(open), byHolder) {
		if holders = append(holders, d.who(task.Holder)); !slices.Contains(activities, task.Title) {
			activities = append(activities, task.Title)
		}
	}
	return kit.Cell{Text: strings.Join(slices.Compact(holders), ", "), Below: strings.Join(activities, ", ")}
}

func (t *threadTable) tickOf(id string) int {
	return slices.IndexFunc(t.ticked, func(thread lwe.Thread) bool { return thread.ID == id })
}

func (t *threadTable) tick(thread lwe.Thread) {
	if i := t.tickOf(thread.ID); i >= 0 {
		t.setTicked(slices.Delete(slices.Clone(t.ticked), i, i+1))
	} else if thread.State == patterns.Running {
		t.setTicked(append(t.ticked, thread))
	}
}

func (t *threadTable) tickAll() {
	d, q := t.desk, t.query()
	if len(q.States) > 0 && !slices.Contains(q.States, patterns.Running) {
		return
	}
	q.States = []patterns.State{patterns.Running}
	fetch(d.ctx, d.app, func() (lwe.Overview, error) { return d.engine.Overview(d.ctx, q) }, func(all lwe.Overview, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		threads := make([]lwe.Thread, len(all.Rows))
		for i, row := range all.Rows {
			threads[i] = row.Thread
		}
		t.setTicked(threads)
	})
}

func (t *threadTable) setTicked(threads []lwe.Thread) {
	t.ticked = threads
	t.rows.Refresh()
	t.showFooter()
}

func (t *threadTable) showFooter() {
	count := fmt.Sprintf(lang.L("Threads: %d"), t.page.Total)
	if len(t.ticked) > 0 {
		count = fmt.Sprintf(lang.L("Selected: %d of %d"), len(t.ticked), t.page.Total)
	}
	t.count.Set(count)
	t.all.SetEnabled(t.page.Total > 0)
	t.untick.SetEnabled(len(t.ticked) > 0)
	t.nudge.SetEnabled(len(t.ticked) > 0)
}
