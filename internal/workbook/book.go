// Package workbook cuts shares out of .xlsx files, and joins parallel edits of them cell by cell.
//
// A share is built from nothing, and gets only what its places hold. A merge goes the other way: it writes the cells into
// one of the files, so that what this package does not understand stays as it was. It works out no formula, and leaves
// that to the spreadsheet that opens the result.
package workbook

import (
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/ooxml"
)

const (
	mainNamespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	typePrefix    = "application/vnd.openxmlformats-officedocument.spreadsheetml."
)

type book struct {
	pkg *ooxml.Package
	// part is the name of the workbook's own part, and root its XML.
	part   string
	root   *ooxml.Node
	styles *styles
	sheets []*sheet
	byName map[string]*sheet
}

type sheet struct {
	name, state string
	// part is the name of its part in the book, root the XML without the cells, and entry its element in the workbook.
	// A sheet that has yet to be written into a book has none of these.
	part        string
	root, entry *ooxml.Node
	cells       map[spot]cell
	lines       [2]map[int]line
	joined      []area
	// results holds what the formulas gave when the file was saved. Only [Source.Shown] looks at them.
	results map[spot]content
	// normal is the format of a cell that has none.
	normal *format
	// extent is the last row and column with anything in them.
	extent spot
}

func newSheet(name string, normal *format) *sheet {
	return &sheet{name: name, normal: normal, cells: map[spot]cell{}, results: map[spot]content{}, lines: [2]map[int]line{{}, {}}}
}

// isGrid reports whether the sheet has cells, unlike one that holds only a chart.
func (s *sheet) isGrid() bool { return s.root == nil || s.root.Name == "worksheet" }

func (s *sheet) spots() []spot { return slices.SortedFunc(maps.Keys(s.cells), compareSpots) }

// at returns a cell. One that the file leaves out is empty, with its row's or column's format.
func (s *sheet) at(where spot) cell {
	if c, ok := s.cells[where]; ok {
		return c
	}
	for axis, lines := range s.lines {
		if f := lines[where[axis]].format; f != nil {
			return cell{format: f}
		}
	}
	return cell{format: s.normal}
}

// line is the settings of a row or a column.
type line struct {
	// size is 0 unless someone has set it.
	size      float64
	hidden    bool
	outline   int
	collapsed bool
	format    *format
}

type cell struct {
	content
	format *format
	// style is the number of the format in the sheet's own book, if it was read from one.
	style int
}

// kind is a cell's type, as its attribute t has it.
type kind string

const (
	empty   kind = ""
	numeric kind = "n"
	words   kind = "s"
	boolean kind = "b"
	formula kind = "f"
)

// content is what was typed into a cell. A formula's result is no part of it.
type content struct {
	kind kind
	text string
	// runs is the XML of a text with several formats.
	runs *ooxml.Node
	// spread has the attributes of a formula that fills several cells.
	spread *ooxml.Node
	// dynamic and picture are the attributes cm and vm, which point into the workbook's metadata.
	dynamic, picture string
}

// key is the same for contents that are the same.
func (c content) key() string {
	if c.kind == formula {
		return "f" + essence(c.text) + " " + c.spread.Get("ref")
	}
	var key strings.Builder
	key.WriteString(string(c.kind) + c.text)
	for _, run := range c.runs.Named("r") {
		if f := new(styles).font(run.Child("rPr")); strings.Join(f[:fontSize], f[fontColour]) != "" {
			key.WriteString("\x00" + run.TextOf("t") + strings.Join(f[:fontSize], "") + f[fontColour])
		}
	}
	return key.String()
}

// outline is like key, but stays the same wherever rows and columns are inserted.
func (c content) outline() string {
	if c.kind == formula {
		return "f" + shape(c.text)
	}
	return string(c.kind) + c.text
}

// String returns the content as a person would type it.
func (c content) String() string {
	switch {
	case c.kind == formula:
		return "=" + c.text
	case c.kind == boolean && c.text == "1":
		return "TRUE"
	case c.kind == boolean:
		return "FALSE"
	}
	return c.text
}

func (b *book) sheet(name string) *sheet { return b.byName[fold(name)] }

// from1904 reports whether dates count from 1904.
func (b *book) from1904() bool { return b.root.Child("workbookPr").Is("date1904") }
