package workbook

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/internal/ooxml"
)

// linked returns the XML of the parts of one kind that belong to a part.
func (b *book) linked(from, kind string) []*ooxml.Node {
	var trees []*ooxml.Node
	for _, link := range b.pkg.Links(from) {
		if link.Kind() == kind && !link.External && b.pkg.Tree(link.Target) != nil {
			trees = append(trees, b.pkg.Tree(link.Target))
		}
	}
	return trees
}

// fitTables makes each table's columns agree with its header cells. Excel calls a file damaged where they do not.
func (b *book) fitTables(s *sheet) {
	for _, table := range b.linked(s.part, "table") {
		a, ok := parseArea(table.Get("ref"))
		list := table.Child("tableColumns")
		if !ok || list == nil || table.Get("headerRowCount") == "0" {
			continue
		}
		from, to := a.corners()
		known, lastID, taken := map[string]*ooxml.Node{}, 0, map[string]bool{}
		for _, column := range list.Kids {
			known[column.Get("name")], lastID = column, max(lastID, number(column.Get("id")))
		}
		list.Kids = nil
		for at := from; at[columns] <= to[columns]; at[columns]++ {
			header := s.at(at)
			name := strings.ReplaceAll(header.String(), "\n", "_x000a_")
			for n := len(taken) + 1; name == "" || taken[fold(name)]; n++ {
				name = fmt.Sprint(cmp.Or(header.String(), "Column"), n)
				s.cells[at] = cell{content{kind: words, text: name}, header.format, header.style}
			}
			if taken[fold(name)] = true; known[name] == nil {
				lastID++
				known[name] = ooxml.New("tableColumn", "id", strconv.Itoa(lastID), "name", name)
			}
			list.Add(known[name])
		}
		list.Set("count", strconv.Itoa(len(list.Kids)))
	}
}

// table is a table that formulas can name.
type table struct {
	sheet string
	*ooxml.Node
}

func (b *book) tables() map[string]table {
	tables := map[string]table{}
	for _, s := range b.sheets {
		for _, n := range b.linked(s.part, "table") {
			tables[fold(n.Get("displayName"))] = table{s.name, n}
		}
	}
	return tables
}

var (
	specifier = regexp.MustCompile(`\[((?:'.|[^\[\]'])+)\]`)
	escaped   = regexp.MustCompile(`'(.)`)
)

// resolve returns the cells that a reference such as Costs[[#This Row],[Price]] means in the given row.
func (t table) resolve(specifiers string, row int) (area, bool) {
	whole, ok := parseArea(t.Get("ref"))
	from, to := whole.corners()
	firstData, lastData := from[rows]+number(cmp.Or(t.Get("headerRowCount"), "1")), to[rows]-number(t.Get("totalsRowCount"))
	sections := map[string][]int{
		"#all": {from[rows], to[rows]}, "#data": {firstData, lastData}, "#headers": {from[rows]}, "#totals": {to[rows]}, "#this row": {row},
	}
	var lines [2][]int
	for _, match := range specifier.FindAllStringSubmatch(specifiers, -1) {
		if section := sections[fold(match[1])]; section != nil {
			lines[rows] = append(lines[rows], section...)
			continue
		}
		name := escaped.ReplaceAllString(match[1], "$1")
		i := slices.IndexFunc(t.Child("tableColumns").Children(), func(n *ooxml.Node) bool { return strings.EqualFold(n.Get("name"), name) })
		lines[columns], ok = append(lines[columns], from[columns]+i), ok && i >= 0
	}
	from[rows], to[rows] = firstData, lastData
	for axis, named := range lines {
		if named != nil {
			from[axis], to[axis] = slices.Min(named), slices.Max(named)
		}
	}
	return block(from, to), ok && wholeSheet.has(from) && wholeSheet.has(to)
}
