package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// threads lists the threads that this person started or owns, or all that they take part in.
type threads struct {
	browser[lwe.Thread]
	scope  *kit.Switch
	reload func()
}

const onlyMine, everyones = 0, 1

func newThreads(d *desk) *threads {
	t := &threads{}
	t.key = func(thread lwe.Thread) string { return thread.ID }
	t.open = func(thread lwe.Thread) page { return newThreadView(d, thread) }
	t.line = d.threadLine
	t.nothing = func() kit.Object {
		return kit.Empty(look.Threads, lang.L("No threads here yet"),
			lang.L("Follow the threads that you start under Mine, and those that you take part in under All."),
			button(lang.L("Start a thread"), func() { d.show(newThreadPage) }))
	}
	t.reload = reloader(d.ctx, d.app, always(d.engine.Threads), t.loaded)
	t.scope = kit.NewSwitch(onlyMine, func(int) { t.reload() }, lang.L("Mine"), lang.L("All"))
	t.build(d, lang.L("My threads"), nil, kit.Flow(0, t.scope))
	return t
}

func (t *threads) refresh() { t.reload() }

func (t *threads) loaded(all []lwe.Thread, err error) {
	if err != nil {
		t.failed(err)
		return
	}
	if slices.ContainsFunc(all, func(thread lwe.Thread) bool { return thread.ID == t.wanted && !thread.Mine }) {
		t.scope.Choose(everyones)
	}
	t.set(filter(all, func(thread lwe.Thread) bool { return thread.Mine || t.scope.Chosen() == everyones }))
}

func (d *desk) threadLine(t lwe.Thread) kit.Item {
	now := d.engine.Now()
	item := kit.Item{Person: t.Starter, Title: t.Title, Detail: t.Path, When: brief(t.Updated, now)}
	var holders []string
	var due time.Time
	for _, open := range t.Open {
		if holder := d.who(open.Holder); !slices.Contains(holders, holder) {
			holders = append(holders, holder)
		}
		if !open.Choice && !open.Due.IsZero() && open.Due.Before(now) {
			due = open.Due
		}
	}
	if len(holders) > 0 && !slices.ContainsFunc(t.Open, func(open lwe.OpenTask) bool { return !open.Pool }) {
		item.Detail = fmt.Sprintf(lang.L("Offered to %s"), strings.Join(holders, ", "))
	} else if len(holders) > 0 {
		item.Detail = fmt.Sprintf(lang.L("With %s"), strings.Join(holders, ", "))
	}
	item.States = []kit.Status{threadStatus(t), deliveryStatus(t.Delivery)}
	if !due.IsZero() && t.State != patterns.Paused {
		item.States = append(item.States, kit.Status{Text: lang.L("Overdue"), Tone: look.Bad})
	}
	return item
}
