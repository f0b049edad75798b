package batch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/table"
	"example.org/lwe/internal/workbook"
	"example.org/lwe/patterns"
)

const (
	// maxAbove is how many rows may stand above the headings.
	maxAbove   = 100
	maxColumns = 1000
)

// Column is a column with anything in it.
type Column struct {
	Letter, Heading string
	// Target is the name of what it fills, or empty if it is left out.
	Target string
	// Unsettled says that the person has to say what it is.
	Unsettled bool

	at     int
	target *Target
}

func (c Column) String() string {
	if c.Heading == "" {
		return "column " + c.Letter
	}
	return fmt.Sprintf("column %s (%.60q)", c.Letter, c.Heading)
}

// grid is a sheet whose headings have been found.
type grid struct {
	table.Sheet
	header       table.Row
	above, below []table.Row
	// known counts the headings that the path knows.
	known int
}

// withHeader takes the first of the rows with the most known headings, or failing any, the first of the widest.
func withHeader(sheet table.Sheet, n *names, options Options) grid {
	best, known := 0, 0
	for i, row := range sheet.Rows[:min(maxAbove, len(sheet.Rows))] {
		found := map[string]bool{}
		for _, cell := range row.Cells[:min(maxColumns, len(row.Cells))] {
			if len(cell.Text) > maxColumns || cell.Text == "" {
				continue
			}
			if _, is := n.find(cell.Text); is || chosenByHeading(options, cell.Text) != "" {
				found[fold(cell.Text)] = true
			}
		}
		if len(found) > known || known == 0 && row.Filled() > sheet.Rows[best].Filled() {
			best, known = i, len(found)
		}
	}
	return grid{sheet, sheet.Rows[best], sheet.Rows[:best], sheet.Rows[best+1:], known}
}

// findGrid picks the sheet, or the separator, that gives the most known headings.
func (b *Batch) findGrid(sheets []table.Sheet, n *names, options Options) (grid, error) {
	var grids []grid
	for _, sheet := range sheets {
		if len(sheet.Rows) > 0 {
			if grids = append(grids, withHeader(sheet, n, options)); sheet.Name != "" {
				b.Sheets = append(b.Sheets, sheet.Name)
			}
		}
	}
	if options.Sheet != "" {
		grids = slices.DeleteFunc(grids, func(g grid) bool { return !strings.EqualFold(g.Name, strings.TrimSpace(options.Sheet)) })
		if len(grids) == 0 {
			return grid{}, fmt.Errorf("it has no sheet %q with anything in it%s", options.Sheet, patterns.Hint(options.Sheet, b.Sheets))
		}
	}
	if len(grids) == 0 {
		return grid{}, errors.New("it is empty; give it a row of headings, and below that a row for each thread")
	}
	// A line that the wrong separator leaves whole may still fold to a heading, so width settles a tie.
	slices.SortStableFunc(grids, func(a, b grid) int {
		return cmp.Or(b.known-a.known, min(len(b.below), 1)-min(len(a.below), 1), b.header.Filled()-a.header.Filled())
	})
	g := grids[0]
	if b.Sheet = g.Name; g.Name != "" && len(grids) > 1 {
		if next := grids[1]; next.known == g.known && g.known > 0 && len(next.below) > 0 {
			b.Problems = append(b.Problems, fmt.Sprintf("the sheets %q and %q both have the path's headings; choose one with --sheet", g.Name, next.Name))
		} else {
			b.Notes = append(b.Notes, fmt.Sprintf("only the sheet %q is read", g.Name))
		}
	}
	if len(g.header.Cells) > maxColumns && slices.ContainsFunc(g.header.Cells[maxColumns:], func(c table.Cell) bool { return c.Text != "" }) {
		return grid{}, fmt.Errorf("it has more than %d columns; save only those that the path needs", maxColumns)
	}
	return g, nil
}

// chosenByHeading returns the key of the options' columns that names a heading, if any.
func chosenByHeading(options Options, heading string) string {
	for _, key := range slices.Sorted(maps.Keys(options.Columns)) {
		if key == heading || fold(key) == fold(heading) && fold(key) != "" {
			return key
		}
	}
	return ""
}

// width is the number of columns in which cells count. In a CSV file, one beyond the headings has slipped.
func (g grid) width() int {
	width := len(g.header.Cells)
	if g.Name != "" {
		for _, row := range g.below {
			width = max(width, len(row.Cells))
		}
		return min(width, maxColumns)
	}
	for g.header.Cell(width-1).Text == "" {
		width--
	}
	return width
}

// matchColumns finds what each column fills. One that is unknown is left out only if nothing is left for it to mean.
func (b *Batch) matchColumns(g grid, n *names, options Options) {
	unused := maps.Clone(options.Columns)
	var open []int
	for at := range g.width() {
		c := Column{Letter: workbook.ColumnName(at + 1), Heading: strings.Join(strings.Fields(g.header.Cell(at).Text), " "), at: at}
		key := "@" + c.Letter
		if _, chosen := options.Columns[key]; !chosen {
			key = chosenByHeading(options, c.Heading)
		}
		meant, chosen := options.Columns[key]
		delete(unused, key)
		targets, known := n.find(c.Heading)
		empty := !slices.ContainsFunc(g.below, func(row table.Row) bool { return row.Cell(at).Text != "" })
		switch {
		case chosen && key != "":
			b.choose(&c, n, meant)
		case len(targets) > 0 && !empty:
			open = append(open, len(b.Columns))
		case empty:
			continue
		case known:
			b.Notes = append(b.Notes, c.String()+": left out, as that field is computed or filled in later")
		case c.Heading == "":
			b.Notes = append(b.Notes, c.String()+": left out, as it has no heading")
		default:
			c.Unsettled = true
		}
		b.Columns = append(b.Columns, c)
	}
	for _, i := range open {
		targets, _ := n.find(b.Columns[i].Heading)
		free := slices.IndexFunc(targets, func(t int) bool { return b.Targets[t].several || b.columnOf(b.Targets[t].Name) == nil })
		b.fill(&b.Columns[i], &b.Targets[targets[max(free, 0)]])
	}
	for _, key := range slices.Sorted(maps.Keys(unused)) {
		b.Problems = append(b.Problems, fmt.Sprintf("there is no column %q; correct --column", key))
	}
	b.judgeUnknown(g, n, options)
}

func (b *Batch) choose(c *Column, n *names, meant string) {
	at := slices.IndexFunc(b.Targets, func(t Target) bool { return t.Name == meant })
	if targets, _ := n.find(meant); at < 0 && len(targets) > 0 {
		at = targets[0]
	}
	if at >= 0 {
		b.fill(c, &b.Targets[at])
	} else if meant != "" {
		b.Problems = append(b.Problems, fmt.Sprintf("%s: %q is no field or role that you fill in%s", c, meant, patterns.Hint(meant, plainNames(b.Targets))))
	}
}

func (b *Batch) fill(c *Column, target *Target) {
	if other := b.columnOf(target.Name); other != nil && !target.several {
		c.Unsettled = true
		b.Problems = append(b.Problems, fmt.Sprintf(`%s and %s are both %s; remove one, or leave it out with --column "@%s="`, other, c, target.Label, c.Letter))
	}
	c.Target, c.target = target.Name, target
}

func (b *Batch) columnOf(target string) *Column {
	if i := slices.IndexFunc(b.Columns, func(c Column) bool { return c.Target == target }); i >= 0 {
		return &b.Columns[i]
	}
	return nil
}

func (b *Batch) judgeUnknown(g grid, n *names, options Options) {
	headed := map[string]bool{}
	for _, cell := range g.header.Cells {
		if targets, _ := n.find(cell.Text); len(targets) > 0 {
			headed[b.Targets[targets[0]].Name] = true
		}
	}
	lacking := plainNames(slices.DeleteFunc(slices.Clone(b.Targets), func(t Target) bool {
		_, given := options.Defaults.Fields[t.Name]
		return t.field == nil && t.role == "" || given || len(options.Defaults.Roles[t.role]) > 0 || headed[t.Name] || b.columnOf(t.Name) != nil
	}))
	if g.known == 0 && len(options.Columns) == 0 {
		b.Problems = append(b.Problems, "no row has a field or role of the path as a heading; put their names above the columns: "+
			strings.Join(plainNames(b.Targets), ", "))
		return
	}
	for i, c := range b.Columns {
		switch {
		case !c.Unsettled || c.target != nil:
		case len(lacking) == 0:
			b.Columns[i].Unsettled, b.Notes = false, append(b.Notes, c.String()+": left out, as it is no field or role of the path")
		default:
			b.Problems = append(b.Problems, fmt.Sprintf("%s is no field or role that you fill in%s\n  Rename it, or give --column %.70q, or to leave it out --column %.70q",
				c, patterns.Hint(c.Heading, lacking), c.Heading+"=NAME", c.Heading+"="))
		}
	}
}

// plainNames returns the headings that a person would write.
func plainNames(targets []Target) []string {
	var all []string
	for _, target := range targets {
		all = append(all, strings.TrimPrefix(cmp.Or(target.role, target.Name), "--"))
	}
	return all
}
