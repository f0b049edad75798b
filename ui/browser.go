package ui

import (
	"slices"

	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// browser is a page with a list, and beside it a page for the chosen item.
type browser[T any] struct {
	plain
	desk *desk
	// key tells items apart, line is how one looks in the list, and open makes its page.
	key  func(T) string
	line func(T) kit.Item
	open func(T) page
	// nothing stands in for the page while no item is chosen.
	nothing func() kit.Object
	// byHand leaves every choice to the person.
	byHand bool

	items []T
	list  *kit.List
	pane  *kit.Slot
	// detail is the page of the item chosen. wanted is the item to choose as soon as it is there.
	detail         page
	chosen, wanted string
	// moving says that the selection is changing by the program's hand.
	moving bool
}

// build lays the page out, with something beside its name and tools below that.
func (b *browser[T]) build(d *desk, name string, beside, tools kit.Object) {
	b.desk, b.name, b.pane, b.detail = d, name, kit.NewSlot(), &plain{}
	b.list = kit.NewList(func() int { return len(b.items) }, func(i int) kit.Item { return b.line(b.items[i]) },
		b.choose)
	top := kit.Inset(18, 12, 10, 16, kit.Column(10, kit.Row(8, kit.Line(name, kit.Title), beside), tools))
	b.object = kit.Panes(0,
		kit.Wide(316, kit.Fill(look.Surface), kit.Column(0, top, kit.Grow(kit.Pad(2, 6, b.list)))),
		kit.Rule(), kit.Grow(b.pane.Box))
}

func (b *browser[T]) index(key string) int {
	return slices.IndexFunc(b.items, func(item T) bool { return b.key(item) == key })
}

// item returns the latest state of an item.
func (b *browser[T]) item(key string) (item T, ok bool) {
	if i := b.index(key); i >= 0 {
		return b.items[i], true
	}
	return item, false
}

// set shows new items. The chosen one stays chosen wherever it moves; if it has gone, its neighbour takes over.
func (b *browser[T]) set(items []T) {
	was := max(b.index(b.chosen), 0)
	b.items = items
	at := b.index(b.wanted)
	if at >= 0 {
		b.wanted = ""
	} else if at = b.index(b.chosen); at < 0 && !b.byHand {
		at = min(was, len(items)-1)
	}
	b.moving = true
	b.list.Choose(at)
	b.list.Reload()
	if at >= 0 {
		b.choose(at)
		b.detail.refresh()
	} else {
		b.detail.close()
		b.detail, b.chosen = &plain{}, ""
		b.pane.Show(len(items) == 0, b.nothing)
		if b.desk.app.canvas().Focused() == nil {
			b.focus()
		}
	}
	b.moving = false
}

func (b *browser[T]) choose(i int) {
	if !b.moving {
		b.wanted = ""
	}
	if key := b.key(b.items[i]); key != b.chosen {
		b.detail.close()
		b.chosen, b.detail = key, b.open(b.items[i])
		b.pane.Set(b.detail.content())
		if b.desk.app.canvas().Focused() == nil {
			b.focus()
		}
		if !b.moving {
			b.detail.refresh()
			b.desk.app.settle()
		}
	}
}

func (b *browser[T]) seek(key string) { b.wanted = key }

// failed shows why the items could not be read.
func (b *browser[T]) failed(err error) {
	b.set(nil)
	b.pane.Set(sheet(kit.Banner(look.Bad, explain(err))))
}

func (b *browser[T]) title() string {
	if name := b.detail.title(); name != "" {
		return name + " - " + b.name
	}
	return b.name
}

func (b *browser[T]) focus()                   { kit.FocusFirst(b.list) }
func (b *browser[T]) edit()                    { b.detail.edit() }
func (b *browser[T]) proceed()                 { b.detail.proceed() }
func (b *browser[T]) drop(paths []string) bool { return b.detail.drop(paths) }
func (b *browser[T]) close()                   { b.detail.close() }

// live is a page that is made anew whenever the data that it shows changes.
type live struct {
	plain
	slot   *kit.Slot
	update func(*kit.Slot)
}

func newLive(name string, update func(*kit.Slot)) *live {
	l := &live{slot: kit.NewSlot(), update: update}
	l.name, l.object = name, sheet(l.slot.Box)
	return l
}

func (l *live) refresh() { l.update(l.slot) }
