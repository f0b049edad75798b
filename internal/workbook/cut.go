package workbook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/ooxml"
)

// withheld stands in a share for a formula that needs cells from outside it. It shows as #N/A.
const withheld = "NA()"

// region is the places of a share: areas by the folded name of their sheet.
type region map[string][]area

func (r region) holds(sheet string, a area) bool {
	if slices.ContainsFunc(r[fold(sheet)], func(place area) bool { return place.holds(a) }) {
		return true
	}
	// Places that adjoin hold it together if they hold both halves at one's edge.
	from, to := a.corners()
	for _, place := range r[fold(sheet)] {
		for axis := range 2 {
			if _, edge := place.span(axis); place.has(from) && edge < to[axis] {
				end, start := to, from
				end[axis], start[axis] = edge, edge+1
				return r.holds(sheet, block(from, end)) && r.holds(sheet, block(start, to))
			}
		}
	}
	return false
}

func (r region) has(sheet string, at spot) bool {
	return slices.ContainsFunc(r[fold(sheet)], func(place area) bool { return place.has(at) })
}

func (r region) crosses(sheet string, axis, line int) bool {
	return slices.ContainsFunc(r[fold(sheet)], func(place area) bool { return place.crosses(axis, line) })
}

// region reads places: sheets, areas such as Plan!A5:D9, and names that the workbook defines.
func (b *book) region(places []string) (region, error) {
	r := region{}
	for _, place := range places {
		if !b.addPlace(r, place) && !b.addPlace(r, b.definedAs(place).TextOf("definedName")) {
			var names []string
			for _, s := range b.sheets {
				names = append(names, s.name)
			}
			return nil, fmt.Errorf("%q is no sheet, range or name in it; its sheets are %s", place, strings.Join(names, ", "))
		}
	}
	return r, nil
}

func (b *book) addPlace(r region, place string) bool {
	name, a, ok := place, wholeSheet, true
	if at := strings.LastIndex(place, "!"); at > 0 && b.sheet(place) == nil {
		name = place[:at]
		a, ok = parseArea(strings.TrimSpace(place[at+1:]))
	}
	if b.sheet(name) == nil && len(name) > 2 && name[0] == '\'' {
		name = strings.ReplaceAll(name[1:len(name)-1], "''", "'")
	}
	if ok = ok && b.sheet(name) != nil && b.sheet(name).isGrid(); ok {
		r[fold(name)] = append(r[fold(name)], a)
	}
	return ok
}

// definedAs returns the definition of a name of the whole workbook, or nil.
func (b *book) definedAs(name string) *ooxml.Node {
	for _, n := range b.root.Child("definedNames").Children() {
		if strings.EqualFold(n.Get("name"), name) && n.Get("localSheetId") == "" {
			return n
		}
	}
	return nil
}

// Source is a workbook from which shares are cut.
type Source struct{ book *book }

// Open reads a workbook.
func Open(data []byte) (Source, error) {
	b, err := open(data, new(ooxml.Budget))
	return Source{b}, err
}

// Sheets returns the names of the sheets that have cells and are not hidden.
func (s Source) Sheets() []string {
	if s.book == nil {
		return nil
	}
	var names []string
	for _, sheet := range s.book.sheets {
		if sheet.isGrid() && sheet.state == "" {
			names = append(names, sheet.name)
		}
	}
	return names
}

// Cut returns a workbook that has only the given places, with every cell at its old address. A place is a sheet's name,
// a range such as Plan!A5:D9, or a name that the workbook gives to a range.
//
// Nothing else is in it: no other cell, text, sheet, name, note, chart or property, and no formula's result. A formula
// that refers to anything outside the places becomes =NA().
func (s Source) Cut(places []string) ([]byte, error) {
	r, err := s.book.region(places)
	if err != nil {
		return nil, err
	}
	return s.book.cut(r)
}

type cutter struct {
	whole, share *book
	region       region
	tables       map[string]table
	// names holds the defined names that the share has, folded.
	names map[string]bool
}

func (b *book) cut(r region) ([]byte, error) {
	c := &cutter{whole: b, share: newBook(b.pkg.Budget), region: r, tables: b.tables(), names: map[string]bool{}}
	c.share.needStyles(b.styles.at(0))
	place(c.share.root, ooxml.New("workbookPr", "date1904", flag(b.from1904())), bookOrder)
	c.copyNames()
	var sheets []*sheet
	for _, s := range b.sheets {
		if r[fold(s.name)] != nil {
			sheets = append(sheets, c.sheet(s))
		}
	}
	if err := b.pkg.Err(); err != nil {
		return nil, err
	}
	return c.share.write(sheets)
}

// copyNames takes the names that stand for a range in the share, unless some sheet gives them another meaning.
func (c *cutter) copyNames() {
	names, local := ooxml.New("definedNames"), map[string]bool{}
	for _, n := range c.whole.root.Child("definedNames").Children() {
		local[fold(n.Get("name"))] = local[fold(n.Get("name"))] || n.Get("localSheetId") != ""
	}
	for _, n := range c.whole.root.Child("definedNames").Children() {
		if n.Text == "" || local[fold(n.Get("name"))] {
			continue
		}
		if t, length := nextToken(n.Text); length == len(n.Text) && t.kind == reference && c.region.holds(t.sheet, t.area) {
			c.names[fold(n.Get("name"))] = true
			names.Add(&ooxml.Node{Name: n.Name, Attrs: []ooxml.Attr{{Name: "name", Value: n.Get("name")}}, Text: n.Text})
		}
	}
	place(c.share.root, names, bookOrder)
}

// confine returns a formula as the share has it, and whether it needs nothing from outside.
func (c *cutter) confine(formula, home string, row int) (confined string, inside bool) {
	inside = true
	confined = rewrite(formula, func(t token) token {
		name, specifiers, _ := strings.Cut(t.text, "[")
		if table, ok := c.tables[fold(name)]; ok && t.kind == named {
			if a, ok := table.resolve("["+specifiers, row); ok {
				t = token{kind: reference, sheet: table.sheet, area: a}
			}
		}
		switch t.kind {
		case reference:
			inside = inside && c.region.holds(cmp.Or(t.sheet, home), t.area)
		case named:
			inside = inside && t.sheet == "" && c.names[fold(t.text)]
		case foreign:
			inside = false
		}
		return t
	})
	return confined, inside
}

func (c *cutter) sheet(whole *sheet) *sheet {
	s := newSheet(whole.name, whole.normal)
	s.root = ooxml.New("worksheet", "xmlns", mainNamespace)
	for at, old := range whole.cells {
		if c.region.has(s.name, at) {
			s.cells[at] = cell{content: c.content(old.content, s.name, at), format: old.format}
		}
	}
	for axis, lines := range whole.lines {
		for number, l := range lines {
			all := wholeSheet
			if all.from.spot[axis], all.to.spot[axis] = number, number; !c.region.holds(s.name, all) {
				l.format = nil
			}
			if c.region.crosses(s.name, axis, number) {
				s.lines[axis][number] = l
			}
		}
	}
	s.joined = slices.DeleteFunc(slices.Clone(whole.joined), func(a area) bool { return !c.region.holds(s.name, a) })
	c.copyView(whole, s)
	c.copyRules(whole, s)
	return s
}

func (c *cutter) content(old content, home string, at spot) content {
	kept := content{kind: old.kind, text: old.text, runs: old.runs, spread: old.spread}
	if old.kind != formula {
		return kept
	}
	var inside bool
	kept.text, inside = c.confine(old.text, home, at[rows])
	if filled, _ := parseArea(old.spread.Get("ref")); !inside || old.spread != nil && (old.spread.Get("t") != "array" || !c.region.holds(home, filled)) {
		return content{kind: formula, text: withheld}
	}
	return kept
}

// copyView keeps the frozen panes of a whole sheet, and otherwise opens the sheet where the share begins.
func (c *cutter) copyView(whole, s *sheet) {
	view, old := ooxml.New("sheetView", "workbookViewId", "0"), whole.root.Child("sheetViews", "sheetView")
	view.Set("rightToLeft", old.Get("rightToLeft"))
	if c.region.holds(s.name, wholeSheet) {
		view.Add(c.bare(old.Child("pane")))
	} else {
		first, _ := c.region[fold(s.name)][0].corners()
		view.Set("topLeftCell", first.String())
	}
	s.root.Add(ooxml.New("sheetViews").Add(view), c.bare(whole.root.Child("sheetFormatPr")))
}

// copyRules takes the conditional formats and the rules for input, for the ranges in the share where they need nothing
// from outside.
func (c *cutter) copyRules(whole, s *sheet) {
	validations := ooxml.New("dataValidations")
	for _, old := range slices.Concat(whole.root.Named("conditionalFormatting"), whole.root.Child("dataValidations").Children()) {
		rule, ok := c.rule(old, s.name)
		switch {
		case !ok:
		case rule.Name == "dataValidation":
			validations.Add(rule)
		default:
			for _, n := range rule.Kids {
				if dxf := item(c.whole.styles.root.Child("dxfs"), n.Get("dxfId")); n.Get("dxfId") != "" {
					n.Set("dxfId", c.share.styles.append("dxfs", c.bare(cmp.Or(dxf, ooxml.New("dxf")))))
				}
			}
			place(s.root, rule, sheetOrder)
		}
	}
	if validations.Kids != nil {
		place(s.root, validations, sheetOrder)
	}
}

// bare returns a copy without extensions, whose namespaces the share does not declare.
func (c *cutter) bare(n *ooxml.Node) *ooxml.Node {
	n = c.whole.styles.withoutTheme(n)
	for inner := range n.All() {
		inner.Attrs = slices.DeleteFunc(inner.Attrs, func(a ooxml.Attr) bool { return strings.Contains(a.Name, ":") })
		inner.Kids = slices.DeleteFunc(inner.Kids, func(kid *ooxml.Node) bool { return kid.Name == "extLst" || strings.Contains(kid.Name, ":") })
	}
	return n
}

// rule narrows a rule to the share. Its formulas are written for its first cell, so they move with that.
func (c *cutter) rule(old *ooxml.Node, home string) (rule *ooxml.Node, ok bool) {
	var kept []string
	var was, now spot
	for text := range strings.FieldsSeq(old.Get("sqref")) {
		a, ok := parseArea(text)
		from, to := a.corners()
		was = cmp.Or(was, from)
		for _, place := range c.region[fold(home)] {
			if first, last := place.corners(); ok && place.meets(a) {
				first = spot{max(from[rows], first[rows]), max(from[columns], first[columns])}
				last = spot{min(to[rows], last[rows]), min(to[columns], last[columns])}
				kept, now = append(kept, block(first, last).String()), cmp.Or(now, first)
			}
		}
	}
	rule, ok = c.bare(old), kept != nil
	rule.Set("sqref", strings.Join(kept, " "))
	for n := range rule.All() {
		text, inside := cmp.Or(n.Text, n.Get("val")), true
		if n.Name == "cfvo" || strings.HasPrefix(n.Name, "formula") {
			text, inside = c.confine(copied(text, spot{now[rows] - was[rows], now[columns] - was[columns]}), home, now[rows])
		}
		if ok = ok && inside; n.Text != "" {
			n.Text = text
		}
	}
	return rule, ok
}
