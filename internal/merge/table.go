package merge

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// ErrNoKey says that no key was named, and that the first columns of a table cannot be trusted to be one.
var ErrNoKey = errors.New("its first columns are no key")

// maxGuessedKey is the most columns that are tried as a key.
const maxGuessedKey = 3

// Table joins the changes that each version made to a CSV file, cell by cell. Rows are known by the columns of the key
// and columns by their headings, so both may be moved. Without a key it takes the fewest first columns that tell the
// rows of every version apart. The result is written as the base is.
func Table(base []byte, versions []Version, key []string, referee *Referee) ([]byte, error) {
	m := &tableMerger{referee: referee}
	for _, v := range append([]Version{{Content: base}}, versions...) {
		t, err := readTable(v.Content, key)
		if err != nil {
			return nil, Blame(v.Label, err)
		}
		m.sides = append(m.sides, &tableSide{table: t, label: v.Label})
	}
	m.base, m.sides = m.sides[0], m.sides[1:]
	m.nameColumns()
	if err := m.nameRows(key); err != nil {
		return nil, err
	}
	m.restoreDecimalMarks()
	return m.merge()
}

// Blame says whose version an error is about. The base has no label.
func Blame(label string, err error) error {
	if label == "" {
		return fmt.Errorf("the original: %w", err)
	}
	return fmt.Errorf("the version of %s: %w", label, err)
}

// tableSide gives a table's rows and columns the names by which they are known in all versions.
type tableSide struct {
	*table
	label           string
	columns, keys   []string
	columnAt, atKey map[string]int
}

func (s *tableSide) column(name string) int {
	if i, ok := s.columnAt[name]; ok {
		return i
	}
	return -1
}

func (s *tableSide) at(key, column string) string {
	if i, ok := s.atKey[key]; ok {
		return s.rows[i].cell(s.column(column))
	}
	return ""
}

type tableMerger struct {
	base    *tableSide
	sides   []*tableSide
	referee *Referee
}

func (m *tableMerger) all() []*tableSide { return append([]*tableSide{m.base}, m.sides...) }

// nameColumns takes a new heading in the place of one that has gone for the same column.
func (m *tableMerger) nameColumns() {
	for _, s := range m.all() {
		seen := map[string]int{}
		s.columnAt = map[string]int{}
		for i, heading := range s.header.cells {
			name := foldHeading(heading)
			seen[name]++
			s.columns = append(s.columns, name+"\x00"+strconv.Itoa(seen[name]))
			s.columnAt[s.columns[i]] = i
		}
		for i, name := range s.columns {
			if len(s.columns) == len(m.base.columns) && m.base.column(name) < 0 && s.column(m.base.columns[i]) < 0 {
				delete(s.columnAt, name)
				s.columns[i], s.columnAt[m.base.columns[i]] = m.base.columns[i], i
			}
		}
	}
}

func (m *tableMerger) nameRows(key []string) error {
	if len(key) > 0 {
		var columns []string
		for _, name := range key {
			columns = append(columns, foldHeading(name)+"\x001")
		}
		return m.useKey(columns)
	}
	for n := 1; n <= maxGuessedKey && n < len(m.base.columns); n++ {
		if m.useKey(m.base.columns[:n]) == nil && !m.rekeyedTwice() {
			return nil
		}
	}
	return ErrNoKey
}

func (m *tableMerger) useKey(columns []string) error {
	for _, s := range m.all() {
		s.keys, s.atKey = nil, map[string]int{}
		for i, row := range s.rows {
			var cells []string
			for _, column := range columns {
				cells = append(cells, strings.TrimSpace(row.cell(s.column(column))))
			}
			key := strings.Join(cells, "\x00")
			if earlier, twice := s.atKey[key]; twice {
				return Blame(s.label, fmt.Errorf("lines %d and %d have the same key, %q", s.rows[earlier].line, row.line, Shorten(key, 60)))
			}
			s.keys, s.atKey[key] = append(s.keys, key), i
		}
	}
	m.restoreKeys()
	return nil
}

// rekeyedTwice reports whether two versions may have given one row new keys, which would make two rows of it.
func (m *tableMerger) rekeyedTwice() bool {
	gone := map[string]bool{}
	for _, s := range m.sides {
		if !slices.ContainsFunc(s.keys, func(key string) bool { return !has(m.base.atKey, key) }) {
			continue
		}
		for _, key := range m.base.keys {
			if !has(s.atKey, key) {
				if gone[key] {
					return true
				}
				gone[key] = true
			}
		}
	}
	return false
}

func has(places map[string]int, name string) bool {
	_, ok := places[name]
	return ok
}

func (m *tableMerger) merge() ([]byte, error) {
	var columnLists, keyLists [][]string
	for _, s := range m.sides {
		columnLists, keyLists = append(columnLists, s.columns), append(keyLists, s.keys)
	}
	columns, keys := Order(m.base.columns, columnLists...), Order(m.base.keys, keyLists...)
	if len(columns)*len(keys) > maxTableCells {
		return nil, errTooManyCells
	}
	kept := slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
		return has(m.base.columnAt, column) && m.removed("Column "+m.heading(column), keys,
			func(s *tableSide) bool { return has(s.columnAt, column) },
			func(s *tableSide, key string) string { return m.changed(s, key, column) })
	})
	var headings []string
	for _, column := range kept {
		headings = append(headings, m.cell("Heading of "+m.heading(column), m.base.header.cell(m.base.column(column)),
			func(s *tableSide) (string, bool) { return s.header.cell(s.column(column)), has(s.columnAt, column) }))
	}
	var out strings.Builder
	out.WriteString(m.title() + m.write(m.base.header, headings))
	for _, key := range keys {
		place, was := "Row "+strings.ReplaceAll(key, "\x00", ", "), record{}
		if has(m.base.atKey, key) {
			was = m.base.rows[m.base.atKey[key]]
			if m.removed(place, columns, func(s *tableSide) bool { return has(s.atKey, key) },
				func(s *tableSide, column string) string { return m.changed(s, key, column) }) {
				continue
			}
		}
		var cells []string
		for _, column := range kept {
			cells = append(cells, m.cell(place+": "+m.heading(column), m.base.at(key, column),
				func(s *tableSide) (string, bool) {
					return s.at(key, column), has(s.atKey, key) && has(s.columnAt, column)
				}))
		}
		out.WriteString(m.write(was, cells))
	}
	return m.encode(out.String() + m.base.tail), nil
}

func (m *tableMerger) heading(column string) string {
	for _, s := range m.all() {
		if i := s.column(column); i >= 0 {
			return cmp.Or(strings.TrimSpace(s.header.cell(i)), strconv.Itoa(i+1))
		}
	}
	return ""
}

// changed returns what a version has in a cell, if that is new.
func (m *tableMerger) changed(s *tableSide, key, column string) string {
	if now := s.at(key, column); !sameValue(now, m.base.at(key, column)) {
		return now
	}
	return ""
}

// removed reports whether a row or a column goes. If one version removed it and another changed it, that is a clash.
func (m *tableMerger) removed(place string, across []string, keeps func(*tableSide) bool, changed func(*tableSide, string) string) bool {
	if !slices.ContainsFunc(m.sides, func(s *tableSide) bool { return !keeps(s) }) {
		return false
	}
	var ballot Ballot[bool]
	for _, s := range m.sides {
		var changes []string
		for _, name := range across {
			if now := changed(s, name); now != "" {
				changes = append(changes, now)
			}
		}
		if !keeps(s) {
			ballot.Cast(s.label, "removed", "Removed it", true)
		} else if changes != nil {
			ballot.Cast(s.label, "kept", "Entered "+strings.Join(changes, ", "), false)
		}
	}
	if len(ballot.Values) == 1 {
		return true
	}
	choice := m.referee.Decide(Clash{Place: place, Options: ballot.Options})
	return choice >= 0 && ballot.Values[choice]
}

// sameValue sees through the way in which a spreadsheet writes a number again, with a point or a comma. Long codes
// are no numbers.
func sameValue(a, b string) bool {
	a, b = strings.TrimSpace(a), strings.TrimSpace(b)
	if a == b || max(len(a), len(b)) > 15 {
		return a == b
	}
	x, errA := strconv.ParseFloat(strings.Replace(a, ",", ".", 1), 64)
	y, errB := strconv.ParseFloat(strings.Replace(b, ",", ".", 1), 64)
	return errA == nil && errB == nil && x == y
}

func (m *tableMerger) cell(place, was string, of func(*tableSide) (string, bool)) string {
	var ballot Ballot[string]
	var respelt []string
	for _, s := range m.sides {
		if now, there := of(s); there && !sameValue(now, was) {
			ballot.Cast(s.label, now, cmp.Or(now, "nothing"), now)
		} else if there && now != was && now != withoutZeros(was) && s.separator == m.base.separator {
			respelt = append(respelt, now)
		}
	}
	switch {
	case len(ballot.Values) == 0 && respelt != nil:
		return slices.Max(respelt)
	case len(ballot.Values) == 0:
		return was
	case len(ballot.Values) == 1:
		return ballot.Values[0]
	}
	clash := Clash{Place: place, Was: was, Options: ballot.Options, Marked: true}
	if choice := m.referee.Decide(clash); choice >= 0 {
		return ballot.Values[choice]
	}
	return clash.Marker()
}

func (m *tableMerger) title() string {
	words := func(s *tableSide) string {
		title := strings.TrimPrefix(s.title, "sep=") // Excel's note of the separator
		return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return strings.ContainsRune("\r\n\t,;|\"", r) }), " ")
	}
	var ballot Ballot[string]
	for _, s := range m.sides {
		if words(s) != words(m.base) {
			ballot.Cast(s.label, words(s), words(s), strings.ReplaceAll(s.title, s.end, m.base.end))
		}
	}
	switch len(ballot.Values) {
	case 0:
		return m.base.title
	case 1:
		return ballot.Values[0]
	}
	return ballot.Values[max(m.referee.Decide(Clash{Place: "The title", Was: words(m.base), Options: ballot.Options}), 0)]
}

func (m *tableMerger) write(was record, cells []string) string {
	same := was.raw != "" && len(cells) == len(m.base.columns)
	for i, cell := range cells {
		same = same && cell == was.cell(i)
	}
	if same {
		return was.before + was.raw + m.base.end
	}
	for i, cell := range cells {
		if strings.ContainsAny(cell, "\"\r\n"+string(m.base.separator)) {
			cells[i] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
	}
	return was.before + strings.Join(cells, string(m.base.separator)) + m.base.end
}

// encode keeps the base's character set, unless that is plain ASCII or lacks a character that someone added.
func (m *tableMerger) encode(text string) []byte {
	like := m.base.table
	if ascii := !strings.ContainsFunc(like.title+like.header.raw, beyondASCII) && !slices.ContainsFunc(like.rows, func(r record) bool {
		return strings.ContainsFunc(r.raw, beyondASCII)
	}); ascii && like.encoding == plain && strings.ContainsFunc(text, beyondASCII) {
		for _, s := range m.sides {
			if s.windows || s.encoding == utf8BOM {
				like = s.table
			}
		}
	}
	if !like.windows {
		return encode(text, like.encoding)
	}
	if narrow, err := charmap.Windows1252.NewEncoder().String(text); err == nil {
		return []byte(narrow)
	}
	return encode(text, utf8BOM)
}

func beyondASCII(r rune) bool { return r > 0x7f }

// IsTable reports whether a file's name is that of a CSV file.
func IsTable(name string) bool {
	return slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(path.Ext(name)))
}
