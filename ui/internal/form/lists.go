package form

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/fieldtype"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func (f *Form) groupEditor(field *patterns.Field, changed func()) editor {
	members := map[string]editor{}
	var small, large []kit.Object
	least := float32(82)
	for i := range field.Fields {
		member := &field.Fields[i]
		members[member.Name] = f.editor(member, changed)
		cell := kit.Column(3, kit.Line(caption(patterns.Label(member), member), kit.Small),
			members[member.Name].object, kit.Para(member.Help, kit.Small))
		if member.Type == fieldtype.Date || member.Type == fieldtype.Choice || member.Type == fieldtype.Bool {
			least = 130
		}
		if member.Type == fieldtype.List || member.Type == fieldtype.Group || member.Type == fieldtype.File || member.Multiline {
			large = append(large, cell)
		} else {
			small = append(small, cell)
		}
	}
	return editor{
		object: kit.Column(8, kit.Grid(least, 8, small...), kit.Column(8, large...)),
		get: func() patterns.Value {
			values := map[string]patterns.Value{}
			for name, member := range members {
				if v := member.get(); !v.IsEmpty() {
					values[name] = v
				}
			}
			return patterns.Map(values)
		},
		set: func(v patterns.Value) {
			for name, member := range members {
				member.set(v.Get(name))
			}
		},
		accepted: func(v patterns.Value, valid bool) {
			for name, member := range members {
				if member.accepted != nil {
					member.accepted(v.Get(name), valid)
				}
			}
		},
	}
}

// rowsAtOnce is how many rows of a long list get their inputs at a time.
const rowsAtOnce = 40

type listRows struct {
	form    *Form
	item    *patterns.Field
	changed func()
	rows    []*listRow
	// rest holds the items after the rows, which have no inputs yet.
	rest      []patterns.Value
	box       *fyne.Container
	add, more *kit.Button
}

type listRow struct {
	editor
	frame kit.Object
	// computedFrom is what the row held when its computed fields were last right.
	computedFrom patterns.Value
}

func (f *Form) listEditor(item *patterns.Field, changed func()) editor {
	l := &listRows{form: f, item: item, changed: changed, box: kit.Column(6)}
	l.add = kit.NewButton(kit.Link, look.Plus, lang.L("Add a row"), func() {
		row := l.append(patterns.Value{})
		l.show()
		kit.FocusFirst(row.frame)
	})
	l.more = kit.NewButton(kit.Link, look.Down, lang.L("Show more"), l.extend)
	l.show()
	return editor{object: kit.Column(4, l.box, kit.Flow(4, l.add, l.more)), get: l.get, set: l.set,
		accepted: l.accepted}
}

func (l *listRows) append(v patterns.Value) *listRow {
	filling := true
	row := &listRow{editor: l.form.editor(l.item, func() {
		if !filling {
			l.changed()
		}
	})}
	row.set(v)
	filling, row.computedFrom = false, row.get()
	remove := kit.NewButton(kit.Tool, look.Cross, lang.L("Remove this row"), func() {
		l.rows = slices.DeleteFunc(l.rows, func(other *listRow) bool { return other == row })
		l.form.host.Canvas.Unfocus()
		l.show()
		l.changed()
	})
	row.frame = kit.TopRow(6, kit.Grow(row.object), kit.Pad(3, 0, remove))
	if l.item.Type == fieldtype.Group || l.item.Type == fieldtype.List {
		row.frame = kit.Well(row.frame)
	}
	l.rows = append(l.rows, row)
	return row
}

func (l *listRows) extend() {
	n := min(rowsAtOnce, len(l.rest))
	for _, v := range l.rest[:n] {
		l.append(v)
	}
	l.rest = l.rest[n:]
	l.show()
}

func (l *listRows) show() {
	var frames []kit.Object
	for _, row := range l.rows {
		frames = append(frames, row.frame)
	}
	if len(l.rest) > 0 {
		frames = append(frames, kit.Para(fmt.Sprintf(lang.L("More rows: %d"), len(l.rest)), kit.Small))
	}
	l.add.Hidden, l.more.Hidden = len(l.rest) > 0, len(l.rest) == 0
	kit.Replace(l.box, frames...)
}

func (l *listRows) set(v patterns.Value) {
	l.rows, l.rest = nil, v.Items()
	l.extend()
}

// get leaves out the rows in which nothing is filled in.
func (l *listRows) get() patterns.Value {
	var items []patterns.Value
	for _, row := range l.rows {
		if v := row.get(); !v.IsEmpty() {
			items = append(items, v)
		}
	}
	return patterns.List(append(items, l.rest...)...)
}

func (l *listRows) accepted(v patterns.Value, valid bool) {
	items := v.Items()
	for _, row := range l.rows {
		switch now := row.get(); {
		case row.accepted == nil:
		case valid && !now.IsEmpty() && len(items) > 0:
			row.accepted(items[0], true)
			items, row.computedFrom = items[1:], now
		case !now.Equal(row.computedFrom):
			row.accepted(patterns.Value{}, false)
		}
	}
}
