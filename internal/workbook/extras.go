package workbook

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/internal/ooxml"
)

// Extras are all that a workbook has besides its sheets' cells, rows and columns. They are not merged one by one: the
// result has those of one version, the host.

// extra is one of them, described so that saving in another program does not change it.
type extra struct{ kind, sheet, detail string }

type extras map[extra]bool

// extras lists the book's extras as they would be after the moves.
func (b *book) extras(m moves) extras {
	found := extras{}
	for _, n := range b.root.Child("definedNames").Children() {
		if name := n.Get("name"); !strings.HasPrefix(name, "_xlnm._") {
			found[extra{"names", "", fold(name) + essence(m.formula(n.Text, ""))}] = true
		}
	}
	if macros := b.pkg.Linked(b.part, "vbaProject"); macros != "" {
		found[extra{"macros", "", digest(b.pkg.Bytes(macros))}] = true
	}
	for _, s := range b.sheets {
		if to := m.of(s.name); to.name != "" {
			add := func(kind string, details ...string) {
				found[extra{kind, to.name, strings.Join(details, "\x00")}] = true
			}
			b.rules(s, m, add)
			b.attachments(s, m, add)
		}
	}
	return found
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// formulasIn returns the formulas of a rule, a table or a chart, after the moves.
func formulasIn(n *ooxml.Node, m moves, home string) (formulas []string) {
	for inner := range n.All() {
		if isFormula(inner) && inner.Text != "0" && inner.Text != "" {
			formulas = append(formulas, essence(m.formula(inner.Text, home)))
		}
	}
	slices.Sort(formulas)
	return slices.Compact(formulas)
}

func isFormula(n *ooxml.Node) bool {
	name := ooxml.Local(n.Name)
	return name == "f" || strings.HasPrefix(name, "formula") || strings.HasSuffix(name, "Formula")
}

func (b *book) rules(s *sheet, m moves, add func(string, ...string)) {
	to := m.of(s.name)
	for n := range s.root.All() {
		ranges := strings.Fields(to.areas(n.Get("sqref") + n.Get("ref") + n.TextOf("sqref")))
		switch ooxml.Local(n.Name) {
		case "dataValidation":
			for _, a := range ranges {
				add("rules for input", append(formulasIn(n, m, s.name), a, n.Get("type"))...)
			}
		case "conditionalFormatting":
			for _, rule := range n.Named("cfRule") {
				for _, a := range ranges {
					add("conditional formats", append(formulasIn(rule, m, s.name), a, rule.Get("type"))...)
				}
			}
		case "hyperlink":
			add("links", append(ranges, strings.TrimSuffix(b.pkg.Link(s.part, linkID(n)).Target, "/"))...)
		case "autoFilter":
			add("filters", ranges...)
		case "sparkline":
			add("charts", append(formulasIn(n, m, s.name), ranges...)...)
		case "sheetProtection":
			if n.Is("sheet") {
				add("protection")
			}
		}
	}
	for at, c := range s.cells {
		if c.picture != "" {
			add("pictures", to.areas(at.String()))
		}
	}
}

func (b *book) attachments(s *sheet, m moves, add func(string, ...string)) {
	to := m.of(s.name)
	for _, notes := range b.linked(s.part, "comments") {
		for _, n := range notes.Child("commentList").Children() {
			if at := to.areas(n.Get("ref")); at != "" {
				add("notes", at, strings.Join(strings.Fields(n.TextOf("t")), " "))
			}
		}
	}
	for _, n := range b.linked(s.part, "table") {
		add("tables", n.Get("displayName"), to.areas(n.Get("ref")))
	}
	for _, n := range b.linked(s.part, "pivotTable") {
		add("pivot tables", n.Get("name"))
	}
	drawing := b.pkg.Linked(s.part, "drawing")
	if drawing == "" {
		return
	}
	shapes := 0
	for n := range b.pkg.Tree(drawing).All() {
		if name := ooxml.Local(n.Name); name == "sp" || name == "cxnSp" {
			shapes++
			add("shapes", strconv.Itoa(shapes), n.TextOf("t"))
		}
	}
	for _, link := range b.pkg.Links(drawing) {
		if link.Kind() == "image" {
			add("pictures", digest(b.pkg.Bytes(link.Target)))
		}
	}
	for _, chart := range b.linked(drawing, "chart") {
		details := append(formulasIn(chart, m, s.name), chart.TextOf("t"))
		for n := range chart.All() {
			if name := ooxml.Local(n.Name); strings.HasSuffix(name, "Chart") {
				details = append(details, name)
			}
		}
		add("charts", details...)
	}
}

// changes returns the extras that only one of two lists has.
func (e extras) changes(other extras) extras {
	changed := extras{}
	for _, pair := range [][2]extras{{e, other}, {other, e}} {
		for one := range pair[0] {
			if !pair[1][one] {
				changed[one] = true
			}
		}
	}
	return changed
}

func (e extras) within(other extras) bool {
	for one := range e {
		if !other[one] {
			return false
		}
	}
	return true
}

// String says it in words, as in "charts on Sales, notes on Plan".
func (e extras) String() string {
	words := map[string]bool{}
	for one := range e {
		words[strings.TrimSuffix(one.kind+" on "+one.sheet, " on ")] = true
	}
	return strings.Join(slices.Sorted(maps.Keys(words)), ", ")
}

// finish describes the finer settings of the extras and of printing. It compares only files that one program saved.
func (b *book) finish() string {
	var all strings.Builder
	for _, s := range b.sheets {
		for name := range strings.FieldsSeq("sheetPr conditionalFormatting dataValidations printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks") {
			for _, n := range s.root.Named(name) {
				all.WriteString(n.String())
			}
		}
		all.WriteString(s.root.Child("sheetViews", "sheetView", "pane").Get("state"))
		drawing := b.pkg.Linked(s.part, "drawing")
		all.WriteString(b.pkg.Tree(drawing).String())
		for _, chart := range b.linked(drawing, "chart") {
			for n := range chart.All() {
				if name := ooxml.Local(n.Name); name != "axId" && name != "crossAx" {
					fmt.Fprint(&all, n.Attrs)
				}
			}
		}
	}
	return all.String()
}

var noteLine = regexp.MustCompile(`<(\w+:)?(Row|Column)>\d+<`)

// shift makes the book's extras follow the moves, as a spreadsheet does when rows are inserted.
func (b *book) shift(m moves) {
	for _, n := range b.root.Child("definedNames").Children() {
		n.Text = m.formula(n.Text, "")
	}
	for _, cache := range b.linked(b.part, "pivotCacheDefinition") {
		if source := cache.Child("cacheSource", "worksheetSource"); source.Get("sheet") != "" && m.of(source.Get("sheet")).name != "" {
			to := m.of(source.Get("sheet"))
			source.Set("ref", cmp.Or(to.areas(source.Get("ref")), source.Get("ref")))
			source.Set("sheet", to.name)
		}
	}
	for _, s := range b.sheets {
		drawing := b.pkg.Linked(s.part, "drawing")
		trees := slices.Concat([]*ooxml.Node{s.root}, b.linked(drawing, "chart"))
		for kind := range strings.FieldsSeq("comments threadedComment table pivotTable drawing") {
			trees = append(trees, b.linked(s.part, kind)...)
		}
		for _, tree := range trees {
			shiftTree(tree, m, s.name)
		}
		// A note's box is in VML, which is not always well formed.
		boxes := b.pkg.Linked(s.part, "vmlDrawing")
		b.pkg.SetBytes(boxes, noteLine.ReplaceAllFunc(b.pkg.Bytes(boxes), func(tag []byte) []byte {
			name, line, _ := strings.Cut(strings.TrimSuffix(string(tag), "<"), ">")
			return []byte(name + ">" + m.of(s.name).anchor(strings.HasSuffix(name, "Row"), line) + "<")
		}))
	}
}

// anchor moves a line that is counted from 0. One that has gone gives way to the next.
func (m move) anchor(isRow bool, line string) string {
	axis := columns
	if isRow {
		axis = rows
	}
	from, _, ok := m.axes[axis].span(max(number(line), 0)+1, limit[axis])
	if !ok {
		return line
	}
	return strconv.Itoa(from - 1)
}

// shiftTree reports whether all the cells that the element is about have gone.
func shiftTree(n *ooxml.Node, m moves, home string) (gone bool) {
	to := m.of(home)
	for _, name := range []string{"ref", "sqref"} {
		if old := n.Get(name); old != "" {
			gone = gone || to.areas(old) == ""
			n.Set(name, cmp.Or(to.areas(old), old))
		}
	}
	switch name := ooxml.Local(n.Name); {
	case isFormula(n):
		n.Text = m.formula(n.Text, home)
	case name == "hyperlink":
		n.Set("location", m.formula(n.Get("location"), home))
	case name == "sqref":
		n.Text = cmp.Or(to.areas(n.Text), n.Text)
	case (name == "row" || name == "col") && n.Text != "":
		n.Text = to.anchor(name == "row", n.Text)
	}
	had := len(n.Kids)
	n.Kids = slices.DeleteFunc(n.Kids, func(kid *ooxml.Node) bool { return shiftTree(kid, m, home) })
	if len(n.Kids) < had && n.Get("count") != "" {
		n.Set("count", strconv.Itoa(len(n.Kids)))
	}
	return gone && n.Name != "location" || len(n.Kids) == 0 && (n.Name == "dataValidations" || n.Name == "hyperlinks")
}
