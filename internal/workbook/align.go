package workbook

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
)

// lineup says how one version's rows, or columns, stand to those of the sheet that it was made from.
type lineup struct {
	mapping
	// displaced holds the lines whose contents went elsewhere, as in sorting. The mapping then moves nothing.
	displaced map[int]bool
}

var seed = maphash.MakeSeed()

// survey is what a sheet's lines are recognised by.
type survey struct {
	// landmarks holds the place of each text and formula that occurs once, and the zero spot for the rest.
	landmarks map[string]spot
	// sums holds, for each line, a hash of its contents in their order, whatever gaps lie between them.
	sums [2][]uint64
}

func surveyOf(s *sheet) survey {
	v := survey{map[string]spot{}, [2][]uint64{make([]uint64, s.extent[rows]+1), make([]uint64, s.extent[columns]+1)}}
	for _, at := range s.spots() {
		c := s.cells[at]
		if c.kind == empty {
			continue
		}
		outline := c.outline()
		for axis, sums := range v.sums {
			sums[at[axis]] = 31*sums[at[axis]] + maphash.String(seed, outline)
		}
		if _, seen := v.landmarks[outline]; seen {
			v.landmarks[outline] = spot{}
		} else if c.kind == words || c.kind == formula {
			v.landmarks[outline] = at
		}
	}
	return v
}

// lineUp finds the rows and columns that were inserted and deleted between two versions of a sheet.
func lineUp(before, after *sheet) (lineups [2]lineup) {
	old, now := surveyOf(before), surveyOf(after)
	for axis := range lineups {
		pairs := anchors(old, now, axis)
		lines := slices.Sorted(maps.Keys(pairs))
		ordered := true
		for i := 1; i < len(lines); i++ {
			ordered = ordered && pairs[lines[i-1]] < pairs[lines[i]]
		}
		if ordered {
			lineups[axis].mapping = fillGaps(lines, pairs, old.sums[axis], now.sums[axis])
			continue
		}
		lineups[axis].displaced = map[int]bool{}
		for line := 1; line < len(old.sums[axis]); line++ {
			if pairs[line] != line && (line >= len(now.sums[axis]) || old.sums[axis][line] != now.sums[axis][line]) {
				lineups[axis].displaced[line] = true
			}
		}
	}
	return lineups
}

// anchors pairs lines that have the same contents as no other line has, or else most of their landmarks in common.
func anchors(old, now survey, axis int) map[int]int {
	type claim struct{ from, to int }
	type support struct{ votes, first int }
	claims := map[claim]support{}
	for outline, was := range old.landmarks {
		if is := now.landmarks[outline]; was != (spot{}) && is != (spot{}) {
			c := claim{was[axis], is[axis]}
			claims[c] = support{claims[c].votes + 1, min(cmp.Or(claims[c].first, was[1-axis]), was[1-axis])}
		}
	}
	oldAt, nowAt := uniqueSums(old.sums[axis]), uniqueSums(now.sums[axis])
	for sum, from := range oldAt {
		if to := nowAt[sum]; from > 0 && to > 0 {
			claims[claim{from, to}] = support{votes: limit[rows]}
		}
	}
	pairs, taken := map[int]int{}, map[int]bool{}
	// Among equals the label wins: the first landmark in the line.
	for _, c := range slices.SortedFunc(maps.Keys(claims), func(a, b claim) int {
		return cmp.Or(claims[b].votes-claims[a].votes, claims[a].first-claims[b].first, a.from-b.from, a.to-b.to)
	}) {
		if pairs[c.from] == 0 && !taken[c.to] {
			pairs[c.from], taken[c.to] = c.to, true
		}
	}
	return pairs
}

func uniqueSums(sums []uint64) map[uint64]int {
	at := map[uint64]int{}
	for line, sum := range sums {
		if _, seen := at[sum]; seen {
			at[sum] = 0
		} else if sum != 0 {
			at[sum] = line
		}
	}
	return at
}

// fillGaps pairs the lines between anchors: first those that are the same from either end, then the rest from the top.
// What is left over was inserted or deleted.
func fillGaps(lines []int, pairs map[int]int, old, now []uint64) mapping {
	to := make([]int, len(old)-1)
	last, lastTo := 0, 0
	for _, line := range append(lines, len(old)) {
		end, endTo, final := line, cmp.Or(pairs[line], len(now)), line == len(old)
		for last+1 < end && lastTo+1 < endTo && old[last+1] == now[lastTo+1] {
			last, lastTo = last+1, lastTo+1
			to[last-1] = lastTo
		}
		for last+1 < end && lastTo+1 < endTo && old[end-1] == now[endTo-1] {
			end, endTo = end-1, endTo-1
			to[end-1] = endTo
		}
		// With nothing after them to move, the last lines were filled in or emptied where they stand.
		for last+1 < end && (lastTo+1 < endTo || final && end == line) {
			last, lastTo = last+1, lastTo+1
			to[last-1] = lastTo
		}
		if !final {
			last, lastTo, to[line-1] = line, pairs[line], pairs[line]
		}
	}
	for i, place := range to {
		if place != i+1 {
			return newMapping(to, slices.Max(to)-len(to))
		}
	}
	return mapping{}
}
