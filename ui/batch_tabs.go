package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func (p *batchPreview) showBody() {
	if p.batch == nil {
		return
	}
	switch p.tabs.Chosen() {
	case rowsTab:
		p.body.Show(rowsTab, func() kit.Object { return kit.Pad(2, 12, p.list) })
		p.list.Refresh()
	case columnsTab:
		// The lists stay as they are while the person chooses in them, so that they keep the keyboard.
		key := []string{p.batch.Sheet}
		for _, c := range p.batch.Columns {
			key = append(key, c.Letter, c.Heading)
		}
		p.body.Show(key, p.columns)
	default:
		p.body.Set(p.notes())
	}
}

func (p *batchPreview) notes() kit.Object {
	if len(p.batch.Notes) == 0 {
		return kit.Empty(look.Done, lang.L("Nothing is left out"), lang.L("Titles, totals and hidden rows would be listed here."))
	}
	return sheet(kit.Each(8, p.batch.Notes, func(note string) kit.Object { return kit.Note(look.Info, look.Muted, sentence(note)) }))
}

func (p *batchPreview) columns() kit.Object {
	targets := append([]lwe.BatchTarget{{Label: lang.L("Leave out")}}, p.batch.Targets...)
	var lines []kit.Object
	for i, c := range p.batch.Columns {
		var samples []string
		for _, row := range p.batch.Rows {
			if row.Cells[i] != "" && len(samples) < 3 {
				samples = append(samples, row.Cells[i])
			}
		}
		target := newPicker(targets, slices.IndexFunc(targets, func(t lwe.BatchTarget) bool { return t.Name == c.Target }),
			func(t lwe.BatchTarget) string { return t.Label })
		if target.PlaceHolder = lang.L("Choose…"); c.Unsettled && c.Target == "" {
			target.Selected = ""
		}
		target.OnChanged = func(string) {
			p.options.Columns["@"+c.Letter] = target.picked().Name
			p.read()
		}
		lines = append(lines, kit.Row(12, kit.Wide(24, kit.Line(c.Letter, kit.Muted)),
			kit.Grow(kit.Column(0, kit.Line(c.Heading, kit.Strong), kit.Line(joined(samples...), kit.Small))), kit.Wide(240, target.Outlined())))
	}
	return sheet(lines...)
}

type batchLine struct {
	number        int
	title, detail string
	wrong         bool
	state         kit.Status
}

func (p *batchPreview) line(i int) batchLine {
	row := p.rows[i]
	line := batchLine{number: row.Row, title: joined(p.values(row)...)}
	switch {
	case len(row.Problems) > 0:
		line.detail, line.wrong = tableAdvice(row.Problems[0]), true
		line.state = kit.Status{Text: fmt.Sprintf(lang.L("Problems: %d"), len(row.Problems)), Tone: look.Bad}
	case row.Skipped:
		line.detail, line.state = fmt.Sprintf(lang.L("Started before, as thread %s"), row.Earlier), kit.Status{Text: lang.L("Left out"), Tone: look.Neutral}
	case len(row.Holders) > 0:
		line.detail = fmt.Sprintf(lang.L("Goes to %s"), strings.Join(row.Holders, ", "))
	case row.Completes:
		line.detail = lang.L("The preview finds nobody who gets it next")
	}
	return line
}

func (p *batchPreview) values(row lwe.BatchRow) (values []string) {
	for i, c := range p.batch.Columns {
		if c.Target != "" && row.Cells[i] != "" {
			values = append(values, cmp.Or(c.Heading, c.Letter)+": "+row.Cells[i])
		}
	}
	return values
}

func (l batchLine) object() kit.Object {
	detail := kit.Small
	if l.wrong {
		detail = detail.In(look.Bad.Ink())
	}
	return kit.Pad(8, 12, kit.Row(12, kit.Wide(40, kit.Line(strconv.Itoa(l.number), kit.Muted)),
		kit.Grow(kit.Column(1, kit.Line(l.title, kit.Body), kit.Line(l.detail, detail))), kit.Chip(l.state)))
}

func (p *batchPreview) showRow(row lwe.BatchRow) {
	body := []kit.Object{kit.Each(8, row.Problems, func(text string) kit.Object { return kit.Banner(look.Bad, tableAdvice(text)) })}
	for i, c := range p.batch.Columns {
		if c.Target != "" && row.Cells[i] != "" {
			body = append(body, kit.Column(0, kit.Line(joined(c.Letter, c.Heading), kit.Small), kit.Excerpt(row.Cells[i], kit.Body, 8)))
		}
	}
	p.desk.app.dialog(fmt.Sprintf(lang.L("Row %d"), row.Row), nil, body...)
}
