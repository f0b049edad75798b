package workbook

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/internal/ooxml"
)

// The orders of the schema, as far as elements are added.
var (
	sheetOrder = strings.Fields(`sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection
		protectedRanges scenarios autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr
		conditionalFormatting dataValidations`)
	bookOrder = strings.Fields(`fileVersion fileSharing workbookPr mc:AlternateContent xr:revisionPtr workbookProtection
		bookViews sheets functionGroups externalReferences definedNames calcPr`)
)

func place(parent, kid *ooxml.Node, order []string) *ooxml.Node {
	return parent.Place(kid, order[:slices.Index(order, kid.Name)]...)
}

// newBook returns a book without sheets.
func newBook(budget *ooxml.Budget) *book {
	b := &book{pkg: ooxml.Empty(budget), styles: &styles{}}
	b.root = ooxml.New("workbook", "xmlns", mainNamespace).Add(ooxml.New("bookViews").Add(ooxml.New("workbookView")), ooxml.New("sheets"))
	b.part, _ = b.pkg.Attach("", "officeDocument", "xl/workbook.xml", typePrefix+"sheet.main+xml", b.root)
	return b
}

// needStyles gives the book a table of formats, if it has none.
func (b *book) needStyles(normal *format) {
	if len(b.styles.root.Child("cellXfs").Children()) == 0 {
		b.styles = newStyles(normal)
		b.pkg.Unlink(b.part, func(l ooxml.Link) bool { return l.Kind() == "styles" })
		b.pkg.Attach(b.part, "styles", "xl/styles.xml", typePrefix+"styles+xml", b.styles.root)
	}
}

// write returns the book with these sheets in place of its own. Each either has a part of the book, or gets a new one.
func (b *book) write(sheets []*sheet) ([]byte, error) {
	if !slices.ContainsFunc(sheets, func(s *sheet) bool { return s.state == "" }) {
		if len(sheets) == 0 {
			return nil, errors.New("no sheet is left in it")
		}
		sheets[0].state = ""
	}
	b.needStyles(sheets[0].normal)
	b.arrange(sheets)
	w := &cellWriter{book: b, texts: ooxml.New("sst", "xmlns", mainNamespace), textAt: map[string]int{}}
	w.metadata = b.pkg.Linked(b.part, "sheetMetadata") != ""
	for _, s := range sheets {
		if s.isGrid() {
			b.fitTables(s)
			w.sheet(s)
		}
	}
	if len(b.styles.formats) > maxStyles {
		return nil, fmt.Errorf("it would have more than %d formats", maxStyles)
	}
	texts := cmp.Or(b.pkg.Linked(b.part, "sharedStrings"), b.pkg.Free("xl/sharedStrings.xml"))
	b.pkg.Unlink(b.part, func(l ooxml.Link) bool { return l.Kind() == "sharedStrings" || l.Kind() == "calcChain" })
	b.pkg.Put(texts, typePrefix+"sharedStrings+xml", w.texts)
	b.pkg.AddLink(b.part, ooxml.Link{Type: ooxml.Relationships + "/sharedStrings", Target: texts})
	b.root.Need("calcPr", bookOrder...).Set("fullCalcOnLoad", "1")
	return b.pkg.Pack()
}

// arrange makes the workbook's list of sheets, and mends what counts by position in it.
func (b *book) arrange(sheets []*sheet) {
	list := b.root.Child("sheets")
	old, lastID := list.Kids, 0
	for _, entry := range old {
		lastID = max(lastID, number(entry.Get("sheetId")))
	}
	list.Kids = nil
	for _, s := range sheets {
		if s.entry == nil {
			var id string
			s.root = cmp.Or(s.root, ooxml.New("worksheet", "xmlns", mainNamespace))
			s.part, id = b.pkg.Attach(b.part, "worksheet", "xl/worksheets/sheet1.xml", typePrefix+"worksheet+xml", s.root)
			lastID++
			b.root.Set("xmlns:r", cmp.Or(b.root.Get("xmlns:r"), ooxml.Relationships))
			s.entry = ooxml.New("sheet", "name", s.name, "sheetId", strconv.Itoa(lastID), "r:id", id)
		}
		s.entry.Set("name", s.name)
		s.entry.Set("state", s.state)
		list.Add(s.entry)
	}
	for _, entry := range old {
		if !slices.Contains(list.Kids, entry) {
			b.pkg.Unlink(b.part, func(l ooxml.Link) bool { return l.ID == linkID(entry) })
		}
	}
	if names := b.root.Child("definedNames"); names != nil {
		names.Kids = slices.DeleteFunc(names.Kids, func(name *ooxml.Node) bool {
			if name.Get("localSheetId") == "" {
				return false
			}
			now := slices.Index(list.Kids, item(&ooxml.Node{Kids: old}, name.Get("localSheetId")))
			name.Set("localSheetId", strconv.Itoa(now))
			return now < 0
		})
		if len(names.Kids) == 0 {
			b.root.Remove("definedNames")
		}
	}
	if !slices.Equal(old, list.Kids) {
		b.activate(sheets)
	}
}

// activate selects the first visible sheet alone. With several selected, whatever is typed goes into all of them.
func (b *book) activate(sheets []*sheet) {
	for _, view := range b.root.Child("bookViews").Children() {
		view.Set("firstSheet", "")
		view.Set("activeTab", strconv.Itoa(slices.IndexFunc(sheets, func(s *sheet) bool { return s.state == "" })))
	}
	for _, s := range sheets {
		for _, view := range s.root.Child("sheetViews").Children() {
			view.Set("tabSelected", "")
		}
	}
}

type cellWriter struct {
	book     *book
	texts    *ooxml.Node
	textAt   map[string]int
	metadata bool
}

func (w *cellWriter) sheet(s *sheet) {
	s.root.Remove("dimension", "cols", "sheetData", "mergeCells")
	if cols := w.columns(s); cols.Kids != nil {
		place(s.root, cols, sheetOrder)
	}
	if len(s.joined) > 0 {
		joined := place(s.root, ooxml.New("mergeCells", "count", strconv.Itoa(len(s.joined))), sheetOrder)
		for _, a := range s.joined {
			joined.Add(ooxml.New("mergeCell", "ref", a.String()))
		}
	}
	byRow := map[int][]spot{}
	for row := range s.lines[rows] {
		byRow[row] = nil
	}
	for _, at := range s.spots() {
		byRow[at[rows]] = append(byRow[at[rows]], at)
	}
	// The rows are written one by one, since a tree of them all would take ten times the memory.
	data := bytes.NewBufferString("<sheetData>")
	for _, number := range slices.Sorted(maps.Keys(byRow)) {
		row := w.line(ooxml.New("row", "r", strconv.Itoa(number)), s.lines[rows][number], "ht", "customHeight", "s")
		row.Set("customFormat", flag(row.Get("s") != ""))
		for _, at := range byRow[number] {
			row.Add(w.cell(at, s.cells[at]))
		}
		data.WriteString(row.String())
	}
	place(s.root, ooxml.New("sheetData"), sheetOrder)
	w.book.pkg.SetBytes(s.part, []byte(ooxml.Header+strings.Replace(s.root.String(), "<sheetData/>", data.String()+"</sheetData>", 1)))
}

func flag(set bool) string {
	if set {
		return "1"
	}
	return ""
}

func (w *cellWriter) columns(s *sheet) *ooxml.Node {
	cols, lines := ooxml.New("cols"), s.lines[columns]
	for _, column := range slices.Sorted(maps.Keys(lines)) {
		if before, ok := lines[column-1]; !ok || before != lines[column] {
			col := w.line(ooxml.New("col", "min", strconv.Itoa(column)), lines[column], "width", "customWidth", "style")
			col.Set("width", cmp.Or(col.Get("width"), "9.14")) // Excel takes none for zero.
			cols.Add(col)
		}
		cols.Kids[len(cols.Kids)-1].Set("max", strconv.Itoa(column))
	}
	return cols
}

func (w *cellWriter) line(n *ooxml.Node, l line, size, custom, style string) *ooxml.Node {
	if l.size > 0 {
		n.Set(size, strconv.FormatFloat(l.size, 'f', -1, 64))
		n.Set(custom, "1")
	}
	if l.format != nil {
		n.Set(style, strconv.Itoa(w.book.styles.find(l.format)))
	}
	if l.outline > 0 {
		n.Set("outlineLevel", strconv.Itoa(l.outline))
	}
	n.Set("hidden", flag(l.hidden))
	n.Set("collapsed", flag(l.collapsed))
	return n
}

func (w *cellWriter) cell(at spot, c cell) *ooxml.Node {
	styles := w.book.styles
	if c.style < 0 || c.style >= len(styles.formats) || *styles.at(c.style) != *c.format {
		c.style = styles.find(c.format)
	}
	n := ooxml.New("c", "r", at.String(), "s", strconv.Itoa(c.style))
	if w.metadata {
		n.Set("cm", c.dynamic)
		n.Set("vm", c.picture)
	}
	switch c.kind {
	case empty:
		return n
	case formula:
		f := cmp.Or(c.spread.Clone(), ooxml.New("f"))
		f.Text = c.text
		return n.Add(f)
	case words:
		c.text = strconv.Itoa(w.text(c.content))
	}
	n.Set("t", string(c.kind))
	return n.Add(&ooxml.Node{Name: "v", Text: c.text})
}

func (w *cellWriter) text(c content) int {
	key := c.text + "\x00" + c.runs.String()
	if i, ok := w.textAt[key]; ok {
		return i
	}
	t := ooxml.New("t", "xml:space", "preserve")
	t.Text, w.textAt[key] = c.text, len(w.texts.Kids)
	w.texts.Add(cmp.Or(c.runs, ooxml.New("si").Add(t)))
	return w.textAt[key]
}
