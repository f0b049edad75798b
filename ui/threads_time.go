package ui

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/theme"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// chartLife is how long a chart stands while the home changes, since it has to read every task of its threads.
const chartLife = 30 * time.Second

// timeChart shows where the threads that fit the filters have spent their time.
type timeChart struct {
	desk    *desk
	filters *threadFilters
	object  kit.Object
	by      *kit.Switch
	bars    *kit.Slot
	asker   asker[[]lwe.TimeSpent]
	asked   time.Time
}

func newTimeChart(d *desk, filters *threadFilters) *timeChart {
	c := &timeChart{desk: d, filters: filters, bars: kit.NewSlot()}
	c.by = kit.NewSwitch(0, func(int) {
		c.restart()
		c.refresh()
	}, lang.L("By activity"), lang.L("By person"))
	c.asker = asker[[]lwe.TimeSpent]{desk: d, then: c.loaded}
	c.asker.prepare = func() (lwe.Query, func(context.Context, lwe.Query) ([]lwe.TimeSpent, error)) {
		byPerson := c.by.Chosen() == 1
		return filters.query(), func(ctx context.Context, q lwe.Query) ([]lwe.TimeSpent, error) {
			return d.engine.TimeSpent(ctx, q, byPerson)
		}
	}
	key := func(fill fyne.ThemeColorName, name string) kit.Object {
		return kit.Row(5, kit.Block(fill, 10, 10), kit.Label(name, kit.Small))
	}
	c.object = kit.Column(0, kit.Pad(6, 16, kit.Row(14, c.by, kit.Grow(), key(theme.ColorNamePrimary, lang.L("Completed tasks")),
		key(look.Accent.Edge(), lang.L("Tasks still open")))), kit.Rule(), kit.Grow(kit.Scroll(kit.Pad(12, 16, kit.Column(0, c.bars.Box)))))
	return c
}

func (c *timeChart) restart() {
	c.asker.abandon()
	c.asked = time.Time{}
}

func (c *timeChart) refresh() {
	if now := c.desk.engine.Now(); now.Sub(c.asked).Abs() >= chartLife {
		c.asked = now
		c.asker.ask()
	}
}

func (c *timeChart) loaded(_ lwe.Query, spent []lwe.TimeSpent, err error) {
	switch {
	case err != nil:
		c.bars.Set(kit.Banner(look.Bad, explain(err)))
	case len(spent) == 0 && c.filters.narrow():
		c.bars.Set(c.filters.nothing())
	case len(spent) == 0:
		c.bars.Set(kit.Empty(look.Clock, lang.L("Nothing to chart yet"),
			lang.L("Once threads have run, this shows at which activities and with whom they have waited longest.")))
	default:
		most := max(spent[0].Total+spent[0].Waiting, 1)
		c.bars.Show(spent, func() kit.Object {
			return kit.Each(14, spent, func(s lwe.TimeSpent) kit.Object { return c.bar(s, most) })
		})
	}
}

func (c *timeChart) bar(s lwe.TimeSpent, most lwe.Seconds) kit.Object {
	done, open := "", ""
	if s.Done > 0 {
		done = fmt.Sprintf(lang.L("%d completed: usually %s, at most %s"), s.Done, lasting(s.Usual), lasting(s.Longest))
	}
	if s.Open > 0 {
		open = fmt.Sprintf(lang.L("%d open"), s.Open)
	}
	name := cmp.Or(s.Title, sentence(c.desk.who(s.Holder)), lang.L("In a pool"))
	return kit.Row(12, kit.Wide(200, kit.Column(0, kit.Line(name, kit.Strong), kit.Line(s.Path, kit.Small))),
		kit.Grow(kit.Column(3, kit.Bar(
			kit.BarPart{Length: float64(s.Total / most), Fill: theme.ColorNamePrimary},
			kit.BarPart{Length: float64(s.Waiting / most), Fill: look.Accent.Edge()},
		), kit.Line(joined(done, open), kit.Small))),
		kit.Wide(110, kit.Line(lasting(s.Total+s.Waiting), kit.Body)))
}

// lasting is span for times that may be a few seconds, or a sum of many years.
func lasting(s lwe.Seconds) string {
	switch days := float64(s) / day.Seconds(); {
	case s < 60:
		return lang.L("under a minute")
	case days >= 2*365:
		return fmt.Sprintf(lang.L("%.0f years"), days/365.25)
	}
	return span(s.Duration())
}

// effortNote says on a task's page what the task has usually taken, once that has been read.
func (d *desk) effortNote(ctx context.Context, task string) kit.Object {
	slot := kit.NewSlot()
	fetch(ctx, d.app, func() (lwe.Effort, error) { return d.engine.Effort(task) }, func(e lwe.Effort, _ error) { // the page shows any error
		work, wait := "", ""
		if e.Worked > 0 {
			work = fmt.Sprintf(lang.L("Usually takes you %s"), lasting(e.Work))
		}
		if e.Runs > 0 {
			wait = fmt.Sprintf(lang.L("Usually done %s after it arrives (past runs: %d)"), lasting(e.Turnaround), e.Runs)
		}
		slot.Set(kit.Column(2, kit.Note(look.Clock, look.Muted, work), kit.Note(look.Calendar, look.Muted, wait)))
	})
	return slot.Box
}
