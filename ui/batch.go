package ui

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// The tabs of a batch's page.
const (
	rowsTab = iota
	columnsTab
	notesTab
)

// batchPreview is the page that shows what a table would start, and starts it.
type batchPreview struct {
	plain
	desk    *desk
	path    *lwe.Path
	file    string
	options lwe.BatchOptions
	// batch is nil while the file cannot be read. stale says that it is being read again.
	batch *lwe.Batch
	stale bool
	// rows holds the batch's, those with problems first.
	rows []lwe.BatchRow

	tabs                           *kit.Switch
	list                           *kit.Rows
	head, questions, body, summary *kit.Slot
	start                          *kit.Button
	reload                         func()
}

// startMany asks for a table, and shows the threads that it would start. The defaults fill what its rows leave blank.
func (d *desk) startMany(path *lwe.Path, as string, defaults lwe.Input) {
	d.app.chooseFile(func(file string) { d.previewBatch(path, file, lwe.BatchOptions{As: as, Defaults: defaults}) }, tableEndings()...)
}

func tableEndings() []string { return []string{".csv", ".tsv", ".txt", ".xlsx", ".xlsm"} }

func (d *desk) previewBatch(path *lwe.Path, file string, options lwe.BatchOptions) {
	options.Repeats, options.Columns = "skip", map[string]string{}
	p := &batchPreview{
		desk: d, path: path, file: file, options: options,
		head: kit.NewSlot(), questions: kit.NewSlot(), body: kit.NewSlot(), summary: kit.NewSlot(),
	}
	p.list = kit.NewRows(58, func() int { return len(p.rows) }, p.line, batchLine.object, func(i int) { p.showRow(p.rows[i]) })
	p.tabs = kit.NewSwitch(rowsTab, func(int) { p.showBody() }, lang.L("Rows"), lang.L("Columns"), lang.L("Left out"))
	p.start = kit.NewButton(kit.Primary, look.Play, lang.L("Start the threads"), p.confirm)
	p.reload = reloader(d.ctx, d.app, func() func() (*lwe.Batch, error) {
		options := p.options
		options.Columns, p.stale = maps.Clone(options.Columns), false
		return func() (*lwe.Batch, error) { return d.engine.ReadBatch(d.ctx, path, file, options) }
	}, p.show)
	p.name = fmt.Sprintf(lang.L("%s, for each row of %s"), path.Name, filepath.Base(file))
	p.object = listPage(
		kit.Column(8, kit.Row(0, link(look.Back, lang.L("Back to the path"), func() { d.show(newThreadPage) })),
			kit.Line(p.name, kit.Title),
			kit.Row(4, p.tabs, kit.Grow(), link(look.File, lang.L("Open the table"), func() { d.app.openFile(file) }),
				link(look.Sync, lang.L("Read it again"), p.read)),
			p.questions.Box, p.head.Box),
		p.body.Box, kit.Row(16, kit.Grow(p.summary.Box), p.start))
	d.pages[batchPage] = p
	p.read()
	d.show(batchPage)
}

func (p *batchPreview) focus()   { kit.FocusFirst(p.tabs) }
func (p *batchPreview) proceed() { p.start.Tapped(nil) }

func (p *batchPreview) drop(paths []string) bool {
	if len(paths) != 1 || !slices.Contains(tableEndings(), ending(paths[0])) {
		return false
	}
	p.desk.previewBatch(p.path, paths[0], lwe.BatchOptions{As: p.options.As, Defaults: p.options.Defaults})
	return true
}

func (p *batchPreview) read() {
	p.stale = true
	p.start.Disable()
	p.summary.Set(kit.Para(lang.L("Reading the table…"), kit.Muted))
	p.reload()
}

func (p *batchPreview) show(batch *lwe.Batch, err error) {
	if p.stale {
		return
	}
	first := p.batch == nil
	if p.batch = batch; err != nil {
		p.head.Set(nil)
		p.body.Set(sheet(kit.Banner(look.Bad, explain(err))))
		p.summary.Set(kit.Para(lang.L("Mend the table, save it, and read it again."), kit.Muted))
		return
	}
	wrong := filter(batch.Rows, func(r lwe.BatchRow) bool { return len(r.Problems) > 0 })
	p.rows = slices.Concat(wrong, filter(batch.Rows, func(r lwe.BatchRow) bool { return len(r.Problems) == 0 }))
	if first && slices.ContainsFunc(batch.Columns, func(c lwe.BatchColumn) bool { return c.Unsettled }) {
		p.tabs.Choose(columnsTab)
	}
	p.head.Set(nil)
	text, ink := fmt.Sprintf(lang.L("Threads to start: %d. Either all of them start, or none."), len(p.starting())), look.Muted
	switch {
	case len(batch.Problems) > 0:
		p.head.Set(kit.Banner(look.Bad, tableAdvice(batch.Problems[0])))
		text = lang.L("Nothing can start until that is settled.")
	case batch.AskDates || batch.AskDecimal:
		text = lang.L("Some cells can be read in two ways. Say which is meant, at the top of the page.")
	case len(wrong) > 0:
		text, ink = fmt.Sprintf(lang.L("Rows with a problem: %d of %d. Mend the table, save it, and read it again."), len(wrong), len(batch.Rows)), look.Bad.Ink()
	case len(p.starting()) == 0:
		text = lang.L("Every row has been started before.")
	default:
		p.start.Enable()
	}
	p.summary.Set(kit.Para(text, kit.Body.In(ink)))
	p.showQuestions()
	p.showBody()
}

func (p *batchPreview) starting() []lwe.BatchRow {
	return filter(p.batch.Rows, func(r lwe.BatchRow) bool { return !r.Skipped })
}

var (
	tableRemedy = regexp.MustCompile(`(?s)\n  Rename it.*|; choose one with --sheet|, or leave it out with --column .*`)
	tableOption = regexp.MustCompile(`with --(dates|decimal) \w+ or --\w+ \w+`)
)

// tableAdvice is advice without the options, for which the page has controls.
func tableAdvice(text string) string {
	return advice(tableOption.ReplaceAllLiteralString(tableRemedy.ReplaceAllString(text, ""), lang.L("at the top of the page")))
}

// showQuestions asks only what this table leaves open.
func (p *batchPreview) showQuestions() {
	b, o := p.batch, &p.options
	dates, decimal := b.AskDates || o.Dates != "", b.AskDecimal || o.Decimal != ""
	repeats := slices.ContainsFunc(b.Rows, func(r lwe.BatchRow) bool { return r.Earlier != "" })
	ask := func(label string, answer *string, values []string, words ...string) kit.Object {
		return kit.Column(3, kit.Label(label, kit.Small), kit.Row(0, kit.NewSwitch(slices.Index(values, *answer), func(i int) {
			*answer = values[i]
			p.read()
		}, words...)))
	}
	p.questions.Show([]any{dates, decimal, repeats, b.Sheets}, func() kit.Object {
		return when(dates || decimal || repeats || len(b.Sheets) > 1, kit.Flow(14, p.sheetChooser(),
			when(dates, ask(lang.L("03/04 means"), &o.Dates, []string{"dmy", "mdy"}, lang.L("3 April"), lang.L("4 March"))),
			when(decimal, ask(lang.L("Numbers are written"), &o.Decimal, []string{"point", "comma"}, "1,234.50", "1.234,50")),
			when(repeats, ask(lang.L("Rows started before"), &o.Repeats, []string{"skip", "again"}, lang.L("Leave out"), lang.L("Start again")))))
	})
}

func (p *batchPreview) sheetChooser() kit.Object {
	if len(p.batch.Sheets) < 2 {
		return nil
	}
	sheets := kit.NewChooser(lang.L("Choose…"), p.batch.Sheets, func(name string) {
		p.options.Sheet, p.options.Columns = name, map[string]string{}
		p.read()
	})
	if len(p.batch.Problems) == 0 {
		sheets.Selected = p.batch.Sheet
	}
	return kit.Column(3, kit.Label(lang.L("Sheet"), kit.Small), kit.Wide(180, sheets.Outlined()))
}

func (p *batchPreview) confirm() {
	d, batch, rows := p.desk, p.batch, p.starting()
	people := map[string]bool{}
	for _, row := range rows {
		for _, holder := range row.Holders {
			people[d.who(holder)] = true
		}
	}
	var started []lwe.BatchThread
	d.askCounted(question{
		title: fmt.Sprintf(lang.L("Start the threads (%d)?"), len(rows)), verb: lang.L("Start and send"),
		body: []kit.Object{
			when(len(people) > 0, kit.Excerpt(fmt.Sprintf(lang.L("They go to %s."), strings.Join(slices.Sorted(maps.Keys(people)), ", ")), kit.Body, 5)),
			kit.Para(lang.L("No mail leaves before the last row is in. Until then, Cancel undoes them all."), kit.Muted),
			kit.Each(6, batch.Notes, func(note string) kit.Object { return kit.Note(look.Info, look.Muted, sentence(note)) }),
		},
		done: func() {
			if started == nil {
				d.app.toast.say(lang.L("Stopped. No thread was started."))
				return
			}
			d.app.toast.say(fmt.Sprintf(lang.L("Threads started: %d"), len(started)))
			d.show(threadsPage)
		},
	}, func() counted {
		return func(ctx context.Context, report func(int, int)) (err error) {
			if started, err = d.engine.StartBatch(ctx, batch, report); errors.Is(err, context.Canceled) {
				return nil
			}
			return err
		}
	})
}
