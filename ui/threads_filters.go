package ui

import (
	"slices"
	"time"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
)

// typingPause is how long after a key the search begins.
const typingPause = 150 * time.Millisecond

// threadFilters is the search box and the filters of the overview.
type threadFilters struct {
	desk                        *desk
	object                      kit.Object
	search                      *kit.Entry
	scope                       *kit.Switch
	state, path, holder, period *kit.Chooser
	reload, changed             func()
	typing                      *time.Timer
}

// namedFilter is one option of a filter.
type namedFilter struct {
	name  string
	query lwe.Query
}

func stateFilters() []namedFilter {
	in := func(states ...patterns.State) lwe.Query { return lwe.Query{States: states} }
	return []namedFilter{
		{lang.L("Any state"), lwe.Query{}},
		{lang.L("Open"), in(patterns.Running, patterns.Paused, patterns.Failed)},
		{lang.L("Overdue"), lwe.Query{Late: true}},
		{lang.L("Mail trouble"), lwe.Query{Trouble: true}},
		{lang.L("Paused"), in(patterns.Paused)},
		{lang.L("Failed"), in(patterns.Failed)},
		{lang.L("Finished"), in(patterns.Finished)},
		{lang.L("Cancelled"), in(patterns.Cancelled)},
	}
}

func periodFilters(now time.Time) []namedFilter {
	year, month, date := now.Local().Date()
	midnight := func(year int, month time.Month, date int) time.Time {
		return time.Date(year, month, date, 0, 0, 0, 0, time.Local)
	}
	return []namedFilter{
		{lang.L("Started at any time"), lwe.Query{}},
		{lang.L("In the last 7 days"), lwe.Query{Since: midnight(year, month, date-6)}},
		{lang.L("This month"), lwe.Query{Since: midnight(year, month, 1)}},
		{lang.L("Last month"), lwe.Query{Since: midnight(year, month-1, 1), Before: midnight(year, month, 1)}},
		{lang.L("This year"), lwe.Query{Since: midnight(year, 1, 1)}},
		{lang.L("Last year"), lwe.Query{Since: midnight(year-1, 1, 1), Before: midnight(year, 1, 1)}},
	}
}

// newThreadFilters calls submitted on Enter in the search box.
func newThreadFilters(d *desk, changed, submitted func()) *threadFilters {
	f := &threadFilters{desk: d, changed: changed}
	f.search = kit.NewEntry(lang.L("Search titles, fields, comments, people and files"))
	f.search.OnSubmitted = func(string) { submitted() }
	f.search.OnChanged = func(string) {
		if f.typing != nil {
			f.typing.Stop()
		}
		f.typing = d.app.after(d.ctx, typingPause, changed)
	}
	f.scope = kit.NewSwitch(0, func(int) { changed() }, lang.L("All"), lang.L("Mine"))
	chooser := func(options ...namedFilter) *kit.Chooser {
		c := kit.NewChooser("", nil, func(string) { changed() })
		for _, option := range options {
			c.Options = append(c.Options, option.name)
		}
		c.Selected = c.Options[0]
		return c
	}
	f.state, f.period = chooser(stateFilters()...), chooser(periodFilters(time.Time{})...)
	f.path, f.holder = chooser(namedFilter{name: lang.L("Any path")}), chooser(namedFilter{name: lang.L("With anyone")})
	f.object = kit.Column(8, kit.Row(10, kit.Grow(f.search), f.scope),
		kit.Grid(140, 8, f.state.Outlined(), f.path.Outlined(), f.holder.Outlined(), f.period.Outlined()))
	f.reload = reloader(d.ctx, d.app, always(d.engine.Facets), func(facets lwe.Facets, err error) {
		if err == nil { // the table meets the same error, and shows it
			setOptions(f.path, facets.Paths)
			setOptions(f.holder, facets.Holders)
		}
	})
	return f
}

// setOptions replaces the options after the first, and keeps the one that is chosen.
func setOptions(c *kit.Chooser, options []string) {
	if chosen := narrowedTo(c); chosen != "" && !slices.Contains(options, chosen) {
		options = append(options, chosen)
	}
	c.Options = append(c.Options[:1:1], options...)
}

func narrowedTo(c *kit.Chooser) string {
	if c.SelectedIndex() == 0 {
		return ""
	}
	return c.Selected
}

func (f *threadFilters) query() lwe.Query {
	q, period := stateFilters()[f.state.SelectedIndex()].query, periodFilters(f.desk.engine.Now())[f.period.SelectedIndex()].query
	q.Search, q.Mine, q.Path, q.Holder = f.search.Text, f.scope.Chosen() == 1, narrowedTo(f.path), narrowedTo(f.holder)
	q.Since, q.Before = period.Since, period.Before
	return q
}

func (f *threadFilters) choosers() []*kit.Chooser {
	return []*kit.Chooser{f.state, f.path, f.holder, f.period}
}

// narrow reports whether anything may be left out.
func (f *threadFilters) narrow() bool {
	return f.search.Text != "" || f.scope.Chosen() != 0 ||
		slices.ContainsFunc(f.choosers(), func(c *kit.Chooser) bool { return narrowedTo(c) != "" })
}

func (f *threadFilters) clear() {
	for _, c := range f.choosers() {
		c.Selected = c.Options[0]
		c.Refresh()
	}
	f.scope.Choose(0)
	f.search.SetText("")
	f.changed()
	kit.FocusFirst(f.search)
}
