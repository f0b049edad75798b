package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/ui/internal/look"
)

// TableColumn is a column's heading, and its share of the width.
type TableColumn struct {
	Name  string
	Share float32
}

// Cell is a text, with a smaller one below it. A tone makes it stand out.
type Cell struct {
	Text, Below string
	Tone        look.Tone
}

// TableRow is what one row shows. It is blank without cells, as while it is being read.
type TableRow struct {
	Cells            []Cell
	Tickable, Ticked bool
}

const tableRowHeight, tickWidth, cellMargin = 44, 34, 8

// Table shows any number of rows, and makes only those in view. The arrow keys move a cursor; Enter or a click opens
// a row, and Space or a click on its box ticks it.
type Table struct {
	widget.List
	OnOpened, OnTicked func(row int)
	OnSorted           func(column int)
	OnAllTicked        func()
	// Box holds the headings and the rows.
	Box *fyne.Container

	columns []TableColumn
	arrows  []*Icon
	cursor  int
	focused bool
}

// NewTable returns a table, whose owner then sets what happens in it.
func NewTable(columns []TableColumn, length func() int, row func(int) TableRow) *Table {
	t := &Table{columns: columns}
	t.Length = length
	t.CreateItem = func() Object { return newTableRow(t) }
	t.UpdateItem = func(i widget.ListItemID, o Object) { o.(*tableRow).show(i, row(i)) }
	t.ExtendBaseWidget(t)
	headings := []Object{Pad(0, 0)}
	for i, column := range columns {
		arrow := NewIcon("", look.Accent.Ink(), 14)
		t.arrows = append(t.arrows, arrow)
		headings = append(headings, NewTile(column.Name, Row(0, Line(column.Name, Tag), arrow), func() { t.OnSorted(i) }))
	}
	t.Box = Column(0, arranged(shares{columns, 0}, headings), Rule(), Grow(t))
	return t
}

// ShowOrder marks the column that the rows are sorted by.
func (t *Table) ShowOrder(column int, descending bool) {
	for i, arrow := range t.arrows {
		if arrow.glyph, arrow.Hidden = look.Up, i != column; descending {
			arrow.glyph = look.Down
		}
		arrow.Refresh()
	}
}

// InView returns the rows from the first that can be seen, and before the first that cannot.
func (t *Table) InView() (from, to int) {
	pitch := tableRowHeight + t.Theme().Size(theme.SizeNamePadding)
	return int(t.GetScrollOffset() / pitch), int((t.GetScrollOffset()+t.Size().Height)/pitch) + 1
}

// Rewind goes to the first row.
func (t *Table) Rewind() {
	t.cursor = 0
	t.ScrollToTop()
}

// TypedKey moves the cursor, and opens or ticks its row.
func (t *Table) TypedKey(key *fyne.KeyEvent) {
	from, to := t.InView()
	page := max(to-from-1, 1)
	step, moves := map[fyne.KeyName]int{
		fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -page, fyne.KeyPageDown: page,
		fyne.KeyHome: -t.Length(), fyne.KeyEnd: t.Length(),
	}[key.Name]
	t.cursor = max(0, min(t.cursor+step, t.Length()-1))
	switch c := canvasOf(t); {
	case moves:
		t.ScrollTo(t.cursor)
	case WindowKey(c, key) || t.Length() == 0:
	case isEnter(key):
		t.OnOpened(t.cursor)
	case key.Name == fyne.KeySpace:
		t.OnTicked(t.cursor)
	}
}

// TypedShortcut ticks every row on "select all".
func (t *Table) TypedShortcut(shortcut fyne.Shortcut) {
	if _, all := shortcut.(*fyne.ShortcutSelectAll); all {
		t.OnAllTicked()
	}
}

// FocusGained shows the cursor.
func (t *Table) FocusGained() { t.focused = true; t.RefreshItem(t.cursor) }

// FocusLost hides it.
func (t *Table) FocusLost() { t.focused = false; t.RefreshItem(t.cursor) }

// shares lays out a box to tick, and then a cell for each column.
type shares struct {
	columns []TableColumn
	margin  float32
}

func (shares) MinSize(objects []Object) fyne.Size {
	return fyne.NewSize(0, objects[1].MinSize().Height)
}

func (s shares) Layout(objects []Object, size fyne.Size) {
	var all float32
	for _, column := range s.columns {
		all += column.Share
	}
	place(objects[0], 0, 0, tickWidth, size.Height)
	x := float32(tickWidth)
	for i, o := range objects[1:] {
		width := whole((size.Width - tickWidth) * s.columns[i].Share / all)
		height := heightFor(o, width)
		place(o, x+s.margin, (size.Height-height)/2, width-s.margin, height)
		x += width
	}
}

// tableRow keeps its widgets and changes their texts, which is what makes scrolling cheap.
type tableRow struct {
	widget.BaseWidget
	table        *Table
	at           int
	ring         *Panel
	box          *Slot
	ticker       *spot
	texts, below []*Text
	cells        *fyne.Container
	themed       themed
}

func newTableRow(t *Table) *tableRow {
	r := &tableRow{table: t, ring: NewPanel(look.Clear, look.Clear, 7), box: NewSlot()}
	r.box.Set(TickBox(false))
	r.ticker = newSpot(Middle(20, r.box.Box), func() { r.act(t.OnTicked) })
	cells := []Object{r.ticker}
	for range t.columns {
		text, below := Line("", Body), Line("", Small)
		r.texts, r.below, cells = append(r.texts, text), append(r.below, below), append(cells, Column(0, text, below))
	}
	r.cells = arranged(shares{t.columns, cellMargin}, cells)
	r.ExtendBaseWidget(r)
	return r
}

func (r *tableRow) show(at int, row TableRow) {
	r.at = at
	r.themed.follow(r)
	for i := range r.texts {
		var cell Cell
		if i < len(row.Cells) {
			cell = row.Cells[i]
		}
		style := Body
		switch {
		case i == 0:
			style = Strong
		case cell.Tone == look.Neutral:
			style = Muted
		case cell.Tone != "":
			style = Tag.In(cell.Tone.Ink())
		}
		r.texts[i].Restyle(cell.Text, style)
		r.below[i].Set(cell.Below)
	}
	ring, wash := look.Clear, look.Clear
	if r.table.focused && at == r.table.cursor {
		ring = theme.ColorNamePrimary
	}
	if row.Ticked {
		wash = theme.ColorNameSelection
	}
	r.ticker.Hidden = !row.Tickable
	r.box.Show(row.Ticked, func() Object { return TickBox(row.Ticked) })
	if r.ring.edge != ring || r.ring.fill != wash {
		r.ring.edge, r.ring.fill = ring, wash
		r.ring.Refresh()
	}
	if size := r.Size(); size.Width > 0 {
		r.cells.Layout.Layout(r.cells.Objects, size)
	}
	canvas.Refresh(r)
}

func (r *tableRow) act(action func(int)) {
	c, was := canvasOf(r), r.table.cursor
	r.table.cursor = r.at
	r.table.RefreshItem(was)
	c.Focus(r.table)
	action(r.at)
	Settle(c)
}

func (r *tableRow) Tapped(*fyne.PointEvent) { r.act(r.table.OnOpened) }
func (r *tableRow) Cursor() desktop.Cursor  { return desktop.PointerCursor }
func (r *tableRow) MinSize() fyne.Size      { return fyne.NewSize(120, tableRowHeight) }

func (r *tableRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(arranged(screen{}, []Object{Pad(1, 1, Pad(0, 0, r.ring)), r.cells}))
}
