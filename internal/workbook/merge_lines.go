package workbook

import (
	"cmp"
	"maps"
	"slices"
)

// mergeLines takes each size and setting of a row or column from the first version that changed it.
func (s *sheetMerger) mergeLines(out *sheet, axis int) {
	put := func(number int, l line) {
		if out.lines[axis][number] = l; l == (line{}) || !wholeSheet.crosses(axis, number) {
			delete(out.lines[axis], number)
		}
	}
	for number, l := range s.base.lines[axis] {
		put(s.move.axes[axis].of(number), l)
	}
	for _, e := range slices.Backward(s.edits) {
		numbers := maps.Clone(e.after.lines[axis])
		for number := range e.before.lines[axis] {
			numbers[e.forward.axes[axis].of(number)] = line{}
		}
		delete(numbers, 0)
		for number := range numbers {
			from, to := e.back.axes[axis].of(number), e.onward.axes[axis].of(number)
			if e.region == nil || from == 0 || e.region.crosses(s.base.name, axis, from) {
				put(to, out.lines[axis][to].changed(e.before.lines[axis][from], e.after.lines[axis][number], axis))
			}
		}
	}
}

// changed applies the difference between two lines. Programs round sizes differently, and LibreOffice writes out the
// usual width of a column, so neither is a change.
func (l line) changed(was, now line, axis int) line {
	const usualWidth, widthSlack = 10, 2
	if usual := axis == columns && was.size == 0 && max(now.size-usualWidth, usualWidth-now.size) < widthSlack; !usual &&
		max(now.size-was.size, was.size-now.size) > 0.5 {
		l.size = now.size
	}
	if now.hidden != was.hidden {
		l.hidden = now.hidden
	}
	if now.outline != was.outline || now.collapsed != was.collapsed {
		l.outline, l.collapsed = now.outline, now.collapsed
	}
	if *cmp.Or(now.format, &format{}) != *cmp.Or(was.format, &format{}) {
		l.format = now.format
	}
	return l
}

// mergeJoined returns the merged cells. Where two would overlap, the first stays.
func (s *sheetMerger) mergeJoined() []area {
	moved := func(m move, areas []area) (kept []area) {
		for _, a := range areas {
			if a, ok := m.area(a); ok && a.size() > 1 {
				kept = append(kept, a)
			}
		}
		return kept
	}
	joined := moved(s.move, s.base.joined)
	var added []area
	for _, e := range s.edits {
		count := map[area]int{}
		for _, a := range moved(e.forward, e.before.joined) {
			count[a]--
		}
		for _, a := range e.after.joined {
			if count[a]++; count[a] > 0 && e.owns(a.from.spot) && e.owns(a.to.spot) {
				added = append(added, moved(e.onward, []area{a})...)
			}
		}
		for a, n := range count {
			if a, ok := e.onward.area(a); ok && n < 0 {
				joined = slices.DeleteFunc(joined, a.meets)
			}
		}
	}
	for _, a := range added {
		if !slices.ContainsFunc(joined, a.meets) {
			joined = append(joined, a)
		}
	}
	return joined
}
