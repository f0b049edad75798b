package workbook

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.org/lwe/internal/ooxml"
)

const (
	// cellCost is what a cell takes in memory, with its share of a merge's tables.
	cellCost = 200
	// maxSheets and maxJoined bound what is compared in pairs. maxFormula is twice what Excel allows.
	maxSheets  = 1000
	maxJoined  = 20_000
	maxFormula = 16 << 10
)

var errNoWorkbook = errors.New("it is not a workbook")

func open(data []byte, budget *ooxml.Budget) (*book, error) {
	pkg, err := ooxml.Open(data, budget)
	if err != nil {
		return nil, err
	}
	b := &book{pkg: pkg, part: pkg.Linked("", "officeDocument"), byName: map[string]*sheet{}}
	b.root = pkg.Tree(b.part)
	entries := b.root.Child("sheets").Children()
	if len(entries) == 0 {
		return nil, cmp.Or(pkg.Err(), errNoWorkbook)
	}
	if len(entries) > maxSheets {
		return nil, fmt.Errorf("it has more than the limit of %d sheets", maxSheets)
	}
	b.styles = readStyles(pkg, b.part)
	var texts []content
	for _, si := range pkg.Tree(pkg.Linked(b.part, "sharedStrings")).Named("si") {
		texts = append(texts, b.readText(si))
	}
	parts := map[string]bool{}
	for _, entry := range entries {
		r := &sheetReader{sheet: newSheet(entry.Get("name"), b.styles.at(0)), book: b, texts: texts, shared: map[string]sharedFormula{}}
		r.entry, r.part = entry, pkg.Link(b.part, linkID(entry)).Target
		if r.state = entry.Get("state"); r.state == "visible" {
			r.state = ""
		}
		if r.root = pkg.Stream(r.part, r.row); r.root == nil || r.name == "" || b.sheet(r.name) != nil || parts[fold(r.part)] {
			return nil, cmp.Or(pkg.Err(), fmt.Errorf("it is damaged in the sheet %.40q", r.name))
		}
		if err := r.finish(); err != nil {
			return nil, err
		}
		b.sheets, b.byName[fold(r.name)], parts[fold(r.part)] = append(b.sheets, r.sheet), r.sheet, true
	}
	return b, pkg.Err()
}

// linkID returns an element's r:id, whatever its prefix.
func linkID(n *ooxml.Node) string {
	for _, a := range n.Attrs {
		if strings.HasSuffix(a.Name, ":id") {
			return a.Value
		}
	}
	return ""
}

func (b *book) readText(n *ooxml.Node) content {
	c := content{kind: words, text: n.Child("t").TextOf("t")}
	for _, run := range n.Named("r") {
		c.text += run.TextOf("t")
		if c.runs == nil {
			c.runs = ooxml.New("si")
		}
		c.runs.Add(b.styles.withoutTheme(run))
	}
	if c.text == "" {
		return content{}
	}
	return c
}

type sharedFormula struct {
	text string
	at   spot
}

type sheetReader struct {
	*sheet
	book   *book
	texts  []content
	shared map[string]sharedFormula
	last   spot
}

func (r *sheetReader) row(n *ooxml.Node) (taken bool, err error) {
	if n.Name != "row" {
		return false, nil
	}
	r.last = spot{cmp.Or(number(n.Get("r")), r.last[rows]+1), 0}
	if !wholeSheet.crosses(rows, r.last[rows]) {
		return true, fmt.Errorf("it has a row %d", r.last[rows])
	}
	if l := r.line(n, "ht", "customHeight", "s", n.Is("customFormat")); l != (line{}) {
		r.lines[rows][r.last[rows]] = l
	}
	for _, c := range n.Named("c") {
		r.last[columns]++
		if name := c.Get("r"); name != "" {
			a, _ := parseArea(name) // which then has a line 0
			r.last = a.from.spot
		}
		if !wholeSheet.has(r.last) {
			return true, fmt.Errorf("it has a cell %.20q", c.Get("r"))
		}
		content, err := r.content(c)
		if err = cmp.Or(err, r.book.pkg.Budget.Spend(cellCost+len(content.text)+cellCost*len(content.runs.Children()))); err != nil {
			return true, err
		}
		style := number(c.Get("s"))
		r.cells[r.last] = cell{content, r.book.styles.at(style), style}
	}
	return true, r.book.pkg.Budget.Spend(cellCost)
}

func (r *sheetReader) line(n *ooxml.Node, size, custom, style string, styled bool) line {
	l := line{hidden: n.Is("hidden"), outline: number(n.Get("outlineLevel")), collapsed: n.Is("collapsed")}
	if value, err := strconv.ParseFloat(n.Get(size), 64); err == nil && value > 0 && value < 1000 && (custom == "" || n.Is(custom)) {
		l.size = value
	}
	if f := r.book.styles.at(number(n.Get(style))); styled && *f != *r.normal {
		l.format = f
	}
	return l
}

func (r *sheetReader) content(c *ooxml.Node) (content, error) {
	if f := c.Child("f"); f != nil {
		r.keepResult(c)
		return r.formula(f, c.Get("cm"))
	}
	return r.stored(c)
}

func (r *sheetReader) stored(c *ooxml.Node) (content, error) {
	value := c.Child("v").TextOf("v")
	switch t := cmp.Or(c.Get("t"), "n"); {
	case t == "inlineStr":
		return r.book.readText(c.Child("is")), nil
	case value == "":
		return content{}, nil
	case t == "str":
		return content{kind: words, text: value}, nil
	case t == "s":
		if i := number(value); i >= 0 && i < len(r.texts) {
			return r.texts[i], nil
		}
		return content{}, fmt.Errorf("the text of %s is missing", r.last)
	case t == "n":
		// Excel writes 17 digits and LibreOffice 15, which is all that either works with.
		if x, err := strconv.ParseFloat(value, 64); err == nil {
			value = strconv.FormatFloat(x, 'G', 15, 64)
		}
		return content{kind: numeric, text: value}, nil
	case t == "b" || t == "e" || t == "d":
		return content{kind: kind(t), text: truth.Replace(value), picture: c.Get("vm")}, nil
	}
	return content{}, fmt.Errorf("%s is of an unknown type", r.last)
}

func (r *sheetReader) formula(f *ooxml.Node, dynamic string) (content, error) {
	c := content{kind: formula, text: f.Text, dynamic: dynamic}
	if len(c.text) > maxFormula {
		return c, fmt.Errorf("the formula in %s is longer than %d characters", r.last, maxFormula)
	}
	switch t := f.Get("t"); {
	case (t == "" || t == "normal") && (c.text == "TRUE()" || c.text == "FALSE()"): // as LibreOffice writes the constants
		return content{kind: boolean, text: cmp.Or(flag(c.text == "TRUE()"), "0")}, nil
	case t == "shared" && c.text != "":
		r.shared[f.Get("si")] = sharedFormula{c.text, r.last}
	case t == "shared":
		first := r.shared[f.Get("si")]
		c.text = copied(first.text, spot{r.last[rows] - first.at[rows], r.last[columns] - first.at[columns]})
	case t == "array":
		c.spread = ooxml.New("f", "t", t, "ref", f.Get("ref"))
	case t == "dataTable":
		c.spread = &ooxml.Node{Name: "f", Attrs: f.Attrs}
	}
	if c.text == "" && c.spread == nil {
		return content{}, nil
	}
	return c, nil
}

func (r *sheetReader) finish() error {
	budget := r.book.pkg.Budget
	for _, n := range r.root.Child("cols").Children() {
		first, last := max(number(n.Get("min")), 1), min(number(n.Get("max")), limit[columns])
		if err := budget.Spend(max(last-first+1, 0) * cellCost / 2); err != nil {
			return err
		}
		for l := r.line(n, "width", "", "style", true); first <= last && l != (line{}); first++ {
			r.lines[columns][first] = l
		}
	}
	for _, n := range r.root.Child("mergeCells").Children() {
		if a, ok := parseArea(n.Get("ref")); ok {
			r.joined = append(r.joined, a)
		}
	}
	if len(r.joined) > maxJoined {
		return fmt.Errorf("the sheet %.40q has more than the limit of %d merged cells", r.name, maxJoined)
	}
	for at, c := range r.cells {
		if c.spread != nil {
			if err := r.dropResults(at, c.spread.Get("ref")); err != nil {
				return err
			}
		}
	}
	for at, c := range r.cells {
		if c.kind != empty {
			r.extent = spot{max(r.extent[rows], at[rows]), max(r.extent[columns], at[columns])}
		}
	}
	return budget.Spend(64 * (r.extent[rows] + r.extent[columns]))
}

// dropResults empties the cells that a formula fills besides its own. The file has its results there as plain values.
func (r *sheetReader) dropResults(anchor spot, filled string) error {
	a, ok := parseArea(filled)
	if !ok {
		return fmt.Errorf("it is damaged in %s of the sheet %.40q", anchor, r.name)
	}
	if err := r.book.pkg.Budget.Spend(a.size()); err != nil {
		return err
	}
	from, to := a.corners()
	for at := from; at[rows] <= to[rows]; at[rows]++ {
		for at[columns] = from[columns]; at[columns] <= to[columns]; at[columns]++ {
			if c, ok := r.cells[at]; ok && at != anchor && c.kind != formula {
				r.results[at], c.content = c.content, content{}
				r.cells[at] = c
			}
		}
	}
	return nil
}
