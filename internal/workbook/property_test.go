package workbook

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/ooxml"
)

// ledger is a sheet as a list of labelled rows, each with two numbers and their sum, and then a total.
type ledger []entry

type entry struct {
	label   string
	numbers [2]int
}

func (l ledger) file(tb testing.TB) []byte {
	s := newSheet("Ledger", &format{})
	put := func(row, column int, k kind, text string, args ...any) {
		s.cells[spot{row, column}] = cell{content: content{kind: k, text: fmt.Sprintf(text, args...)}, format: s.normal}
	}
	for i, e := range l {
		put(i+1, 1, words, "%s", e.label)
		put(i+1, 2, numeric, "%d", e.numbers[0])
		put(i+1, 3, numeric, "%d", e.numbers[1])
		put(i+1, 4, formula, "B%d+C%[1]d", i+1)
	}
	put(len(l)+1, 4, formula, "SUM(D1:D%d)", len(l))
	data, err := newBook(new(ooxml.Budget)).write([]*sheet{s})
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func valuesOf(tb testing.TB, data []byte) []Value {
	source, err := Open(data)
	if err != nil {
		tb.Fatal(err)
	}
	values, _ := source.Values("Ledger")
	return values
}

// Three people edit, delete and insert at different rows. The merge must be what one person would have made who did it all.
func TestMergingIsEditingInTurn(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 60 {
		var base ledger
		copies := make([]ledger, 4) // the last has everyone's changes
		for row := range 12 {
			e := entry{label: fmt.Sprint("line ", row), numbers: [2]int{random.IntN(2), random.IntN(2)}}
			base = append(base, e)
			by, changed := random.IntN(3), []entry{e}
			switch inner := row > 0 && row < 11; random.IntN(5) {
			case 0:
				changed[0].numbers[random.IntN(2)] = 7
			case 1:
				if inner && row%3 == 0 {
					changed = nil
				}
			case 2:
				if inner && row%3 == 1 {
					changed = append(changed, entry{label: fmt.Sprint("new ", row)})
				}
			}
			for i := range copies {
				if i == by || i == 3 {
					copies[i] = append(copies[i], changed...)
				} else {
					copies[i] = append(copies[i], e)
				}
			}
		}
		var versions []Version
		for i, l := range copies[:3] {
			versions = append(versions, Version{Version: merge.Version{Label: fmt.Sprint(i), Content: l.file(t)}})
		}
		referee := &merge.Referee{}
		data, err := Merge(base.file(t), versions, referee)
		if err != nil || referee.Open != nil || !slices.Equal(valuesOf(t, data), valuesOf(t, copies[3].file(t))) {
			t.Fatalf("%v\nedited as %v\ngave %v, %v, %v", base, copies, valuesOf(t, data), referee.Open, err)
		}
	}
}

func TestReferencesFollowTheirCells(t *testing.T) {
	// A row is inserted before the second, and the fourth is deleted.
	m := moves{"a": {"New 1", [2]mapping{newMapping([]int{1, 3, 4, 0}, 0)}}}
	for formula, want := range map[string]string{
		`SUM($A$2:B3)+A1`:                   `SUM($A$3:B4)+A1`,
		`A4+SUM(A3:A4,A4:A5,2:2,B:B)`:       `#REF!+SUM(A4,A5,3:3,B:B)`,
		`'A'!A2&"A2"&Other!A2&[1]A!A2`:      `'New 1'!A3&"A2"&Other!A2&[1]A!A2`,
		`LOG10(A2)*1E5+Tax2020A+T[[A2]]`:    `LOG10(A3)*1E5+Tax2020A+T[[A2]]`,
		`SUM(A:Other!A2)+IFERROR(#N/A,A2#)`: `SUM(A:Other!A2)+IFERROR(#N/A,A3#)`,
	} {
		if got := m.formula(formula, "A"); got != want {
			t.Errorf("%s became %s; want %s", formula, got, want)
		}
	}
}

func FuzzFormula(f *testing.F) {
	f.Add(`SUM('a b'!$A$1:B2,T[[#All],[x]],"a""b",#DIV/0!,[1]S!A1,1:2)`)
	f.Fuzz(func(t *testing.T, formula string) {
		copied(shape(formula), spot{1, -1})
		if strings.Count(essence(formula), `"`) != strings.Count(formula, `"`) {
			t.Errorf("%q lost a text", formula)
		}
	})
}

// BenchmarkMerge merges two edits of 100,000 cells. Reading the three files is what any merger has to do.
func BenchmarkMerge(b *testing.B) {
	var base ledger
	for row := range 25_000 {
		base = append(base, entry{fmt.Sprint("line ", row), [2]int{row, 1}})
	}
	files := [][]byte{base.file(b), slices.Delete(slices.Clone(base), 5, 6).file(b), slices.Insert(slices.Clone(base), 9, entry{label: "new"}).file(b)}
	b.Run("merge", func(b *testing.B) {
		for b.Loop() {
			versions := []Version{{Version: merge.Version{Label: "a", Content: files[1]}}, {Version: merge.Version{Label: "b", Content: files[2]}}}
			if _, err := Merge(files[0], versions, &merge.Referee{}); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			for _, file := range files {
				valuesOf(b, file)
			}
		}
	})
}
