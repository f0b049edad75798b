package batch

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"example.org/lwe/internal/table"
	"example.org/lwe/patterns"
)

var totalLabel = regexp.MustCompile(`^(?i)((grand|sub|sous)[ -]?)?(totals?|sum|summe|zwischensumme|gesamt(summe|betrag)?|` +
	`totaa?l|totale|totalt|somme|suma|summa|razem|итого|всего|合計|合计|总计|小計|小计)( .{1,30})?\s*:?$`)

// dataRows returns the rows that stand for threads, and notes which others were left out.
func (b *Batch) dataRows(g grid) []table.Row {
	var rows []table.Row
	var above, hidden, totals, remarks []int
	for _, row := range g.above {
		above = append(above, row.Number)
	}
	var shape shape
	for i, row := range g.below {
		switch {
		case repeatsHeader(row, g.header), isRule(row):
		case row.Hidden:
			hidden = append(hidden, row.Number)
		case shape.isTotal(row, i == len(g.below)-1):
			totals = append(totals, row.Number)
			shape.part = nil
		case shape.isRemark(g.below[i:]) || row.Filled() == 1 && len(g.header.Cells) > 1 && strings.HasPrefix(row.Cell(0).Text, "# "):
			remarks = append(remarks, row.Number)
		default:
			rows = append(rows, row)
			shape.add(row)
		}
	}
	b.note(above, "left out, as standing above the headings")
	b.note(hidden, "left out, as hidden or filtered out")
	b.note(totals, "left out, as totals")
	b.note(remarks, "left out, as remarks")
	return rows
}

func repeatsHeader(row, header table.Row) bool {
	return row.Filled() == header.Filled() && header.Filled() > 1 && slices.EqualFunc(row.Cells, header.Cells, func(a, b table.Cell) bool { return a.Text == b.Text })
}

// isRule reports whether a row is a mere line across the table.
func isRule(row table.Row) bool {
	return !slices.ContainsFunc(row.Cells, func(cell table.Cell) bool { return strings.Trim(cell.Text, "-=_`*–— ") != "" })
}

// shape is what the rows so far have in common.
type shape struct {
	rows, last int
	// fewestCells and fewestWords are the least that a row has of filled cells, and of those that are no figure.
	fewestCells, fewestWords int
	// whole sums each column, and part does since the last total.
	whole, part map[int]float64
}

func (s *shape) add(row table.Row) {
	figures, words := sortCells(row)
	if s.rows++; s.rows == 1 {
		s.fewestCells, s.fewestWords, s.whole = row.Filled(), len(words), map[int]float64{}
	}
	if s.part == nil {
		s.part = map[int]float64{}
	}
	s.last, s.fewestCells, s.fewestWords = row.Number, min(s.fewestCells, row.Filled()), min(s.fewestWords, len(words))
	for at, x := range figures {
		s.whole[at] += x
		s.part[at] += x
	}
}

// isTotal wants two signs, since "Total" may be a supplier: the word, the sums, or lacking what every other row has.
func (s *shape) isTotal(row table.Row, last bool) bool {
	figures, words := sortCells(row)
	labelled := len(words) == 1 && totalLabel.MatchString(words[0])
	if s.rows == 0 || len(words) > 0 && !labelled {
		return false
	}
	adds := false
	for at, x := range figures {
		adds = adds || x != 0 && (math.Abs(x-s.whole[at]) < 0.006 || math.Abs(x-s.part[at]) < 0.006)
	}
	lacks := len(words) < s.fewestWords
	if labelled {
		return adds || lacks || len(figures) == 0 && s.fewestCells > 1
	}
	return adds && lacks && last && s.rows > 1
}

// isRemark reports whether the rest are lone texts in the first column, set off from fuller rows by a blank one.
func (s *shape) isRemark(rest []table.Row) bool {
	const most = 10
	return s.fewestCells > 2 && rest[0].Number > s.last+1 && len(rest) <= most &&
		!slices.ContainsFunc(rest, func(row table.Row) bool { return row.Filled() > 1 || row.Cell(0).Text == "" })
}

var anyAmount = &patterns.Field{Type: moneyType}

// sortCells returns a row's figures by column, and its other texts.
func sortCells(row table.Row) (figures map[int]float64, words []string) {
	figures = map[int]float64{}
	for at, cell := range row.Cells {
		text := exact(cell)
		if mayBeGrouped.MatchString(text) { // amounts seldom have three decimals
			text = strings.NewReplacer(",", "", ".", "").Replace(text)
		}
		if value, err := anyAmount.Parse(text); err != nil {
			words = append(words, cell.Text)
		} else if !value.IsEmpty() {
			figures[at] = value.Float()
		}
	}
	return figures, words
}
