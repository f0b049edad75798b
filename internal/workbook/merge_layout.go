package workbook

import (
	"slices"
	"strings"

	"example.org/lwe/internal/merge"
)

// sheetMerger merges the versions of one sheet.
type sheetMerger struct {
	*merger
	// base is empty for a sheet that someone added.
	base     *sheet
	edits    []*edit
	removers []*side
	// name is the sheet's name in the result, and move leads there from the base.
	name string
	move move
}

// edit is one version of a sheet.
type edit struct {
	*side
	before, after *sheet
	lineups       [2]lineup
	// forward leads from before to after, back the other way, and onward from after to the result.
	forward, back, onward move
	// shared holds the lines in which the base has cells that are not in the share.
	shared [2]map[int]bool
	// dropped says that the holder has chosen another version of the whole sheet.
	dropped bool
}

func newEdit(s *side, before, after *sheet) *edit {
	e := &edit{side: s, before: before, after: after, lineups: lineUp(before, after)}
	e.forward = move{after.name, [2]mapping{e.lineups[rows].mapping, e.lineups[columns].mapping}}
	e.back = move{before.name, [2]mapping{e.lineups[rows].inverse(), e.lineups[columns].inverse()}}
	if s.before.sheet(before.name) == before {
		s.forward[fold(before.name)] = e.forward
	}
	return e
}

// owns reports whether the version may change a cell of its sheet. In a share, a line that was inserted belongs to it
// as far as the line before or after does.
func (e *edit) owns(at spot) bool {
	if e.region == nil {
		return true
	}
	var near [2][]int
	for axis, back := range e.back.axes {
		if near[axis] = []int{back.of(at[axis])}; near[axis][0] == 0 {
			_, previous, _ := back.span(1, at[axis])
			next, _, _ := back.span(at[axis], 2*limit[axis])
			near[axis] = []int{previous, next}
		}
	}
	return slices.ContainsFunc(near[rows], func(row int) bool {
		return slices.ContainsFunc(near[columns], func(column int) bool { return e.region.has(e.before.name, spot{row, column}) })
	})
}

// touched returns what the version entered in each line of the base. Line 0 stands for those that it inserted.
func (e *edit) touched(axis int) (entered map[int][]string) {
	for _, at := range e.after.spots() {
		now := e.after.cells[at]
		from, known := e.back.spot(at)
		if now.kind == empty || !e.owns(at) || known && e.before.cells[from].outline() == now.outline() {
			continue
		}
		if entered == nil {
			entered = map[int][]string{}
		}
		entered[from[axis]] = append(entered[from[axis]], now.String())
	}
	return entered
}

var axisNames = [2]string{"row", "column"}

// layOut settles where every line of every version goes in the result.
func (s *sheetMerger) layOut() {
	s.settleDisplacement()
	s.move.name = s.name
	for axis := range 2 {
		if slices.ContainsFunc(s.edits, func(e *edit) bool { return !e.dropped && e.forward.axes[axis].moves() }) {
			s.layOutAxis(axis)
		}
	}
	if s.base.part != "" {
		s.onward[fold(s.base.name)] = s.move
	}
	for _, e := range s.edits {
		for axis, back := range e.back.axes {
			if e.dropped {
				e.onward.axes[axis] = back.then(s.move.axes[axis])
			}
		}
		e.onward.name = s.name
		e.side.onward[fold(e.after.name)] = e.onward
	}
}

// then returns the mapping that is this one followed by the next.
func (m mapping) then(next mapping) mapping {
	to := make([]int, max(len(m.to), len(next.to)-m.tail))
	for i := range to {
		if line := m.of(i + 1); line > 0 {
			to[i] = next.of(line)
		}
	}
	return newMapping(to, m.tail+next.tail)
}

// settleDisplacement finds lines that one version sorted or moved, and another changed. Those changes would end up in
// the wrong line, so the holder has to choose one version of the sheet.
func (s *sheetMerger) settleDisplacement() {
	var ballot merge.Ballot[*edit]
	involve := func(e *edit, what string) {
		if !slices.Contains(ballot.Values, e) {
			ballot.Cast(e.label, e.label, what, e)
		}
	}
	for axis, name := range axisNames {
		for _, mover := range s.edits {
			for _, other := range s.edits {
				if displaced := mover.lineups[axis].displaced; other != mover && displaced != nil && other.changesAny(axis, displaced) {
					involve(mover, "Sorted or moved "+name+"s")
					involve(other, "Changed "+name+"s that were moved")
				}
			}
		}
	}
	if len(ballot.Values) > 0 {
		chosen := decide(s.referee, merge.Clash{Place: "Whose version of the sheet " + s.base.name}, ballot)
		for _, e := range ballot.Values {
			e.dropped = e != chosen
		}
	}
}

func (e *edit) changesAny(axis int, lines map[int]bool) bool {
	for line := range e.touched(axis) {
		if lines[line] {
			return true
		}
	}
	for from, was := range e.before.cells {
		if at, kept := e.forward.spot(from); lines[from[axis]] && was.kind != empty && (!kept || e.after.cells[at].kind == empty) {
			return true
		}
	}
	return false
}

// layOutAxis goes through the lines of the base, and puts before each those that the versions inserted there.
func (s *sheetMerger) layOutAxis(axis int) {
	edits := slices.DeleteFunc(slices.Clone(s.edits), func(e *edit) bool { return e.dropped })
	count := 0
	for _, e := range edits {
		count = max(count, len(e.forward.axes[axis].to))
	}
	deleted, next := s.deleted(edits, axis, count), 1
	base, own := make([]int, count), make([][]int, len(edits))
	contents := make([]map[int]string, len(edits))
	for i, e := range edits {
		contents[i] = e.inserted(axis)
	}
	for line := 1; line <= count; line++ {
		others := map[string]int{}
		for i, e := range edits {
			for at := e.forward.axes[axis].of(line); len(own[i])+1 < at; {
				content := contents[i][len(own[i])+1]
				if same := others[content]; content != "" && len(own[i]) > 0 && same > own[i][len(own[i])-1] {
					own[i] = append(own[i], same) // Two people inserted the same.
					continue
				}
				own[i], others[content] = append(own[i], next), next
				next++
			}
		}
		if !deleted[line] {
			base[line-1] = next
			next++
		}
		for i, e := range edits {
			if e.forward.axes[axis].of(line) > 0 {
				own[i] = append(own[i], base[line-1])
			}
		}
	}
	s.move.axes[axis] = newMapping(base, next-1-count)
	for i, e := range edits {
		e.onward.axes[axis] = newMapping(own[i], next-1-len(own[i]))
	}
}

// inserted returns the contents of each line that the version inserted.
func (e *edit) inserted(axis int) map[int]string {
	contents := map[int]string{}
	for _, at := range e.after.spots() {
		if c := e.after.cells[at]; c.kind != empty && e.back.axes[axis].of(at[axis]) == 0 {
			contents[at[axis]] += lineName(rows, at[1-axis]) + c.outline() + "\x00"
		}
	}
	return contents
}

// deleted returns the lines of the base that go. A share cannot delete a line in which others have cells; its own cells
// there are emptied.
func (s *sheetMerger) deleted(edits []*edit, axis, count int) map[int]bool {
	deleted, held := map[int]bool{}, map[int][]string{}
	entered := make([]map[int][]string, len(edits))
	for i, e := range edits {
		entered[i], e.shared[axis] = e.touched(axis), map[int]bool{}
		for at, c := range s.base.cells {
			if e.region != nil && c.kind != empty && !e.region.has(s.base.name, at) {
				e.shared[axis][at[axis]] = true
			}
		}
	}
	for _, at := range s.base.spots() {
		if c := s.base.cells[at]; c.kind != empty && len(held[at[axis]]) < 10 {
			held[at[axis]] = append(held[at[axis]], c.String())
		}
	}
	for line := 1; line <= count; line++ {
		var ballot merge.Ballot[bool]
		for i, e := range edits {
			if cells := entered[i][line]; cells != nil {
				ballot.Cast(e.label, "kept", "Entered "+strings.Join(cells[:min(len(cells), 10)], ", "), false)
			}
		}
		for _, e := range edits {
			if e.forward.axes[axis].of(line) == 0 && !e.shared[axis][line] {
				ballot.Cast(e.label, "deleted", "Deleted the "+axisNames[axis], true)
			}
		}
		if slices.Contains(ballot.Values, true) {
			place := s.base.name + ", " + axisNames[axis] + " " + lineName(axis, line) + " of the original"
			deleted[line] = decide(s.referee, merge.Clash{Place: place, Was: strings.Join(held[line], ", ")}, ballot)
		}
	}
	return deleted
}
