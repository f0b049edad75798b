package merge

import (
	"math"
	"slices"
)

// Among repeated lines a shortest diff may describe "this line was changed" as an insertion here and a removal
// further on. Two such diffs merge into the wrong text. So between lines that pin the alignment, hunks are worked
// out again at prices that make a change in place cheaper than an insertion and a removal.
const (
	priceOfGap    = 2
	priceOfChange = 3
	bandMargin    = 4        // diagonals tried beyond those that the shortest diff used
	wideMargin    = 64       // the same where no shortest diff was found
	alignBudget   = 32 << 20 // table cells for one diff
)

type move uint8

const (
	across move = iota // a line kept or changed in place
	remove
	insert
)

func (d *differ) realign(hunks []hunk, distinctLines int) []hunk {
	inA, inB := tally(d.a, distinctLines), tally(d.b, distinctLines)
	pins := func(line rune) bool { return inA[line] == 1 && inB[line] == 1 }
	var out []hunk
	for len(hunks) > 0 {
		n := 1
		for n < len(hunks) && !slices.ContainsFunc(d.a[hunks[n-1].end:hunks[n].start], pins) {
			n++
		}
		group := hunks[:n]
		hunks = hunks[n:]
		if b := bandAround(group, bandMargin); n > 1 && d.affords(b) {
			eachGap(b.box, d.cheapest(b), func(gap hunk) { out = appendHunk(out, gap) })
		} else {
			out = append(out, group...)
		}
	}
	return out
}

func tally(lines []rune, distinctLines int) []int32 {
	counts := make([]int32, distinctLines)
	for _, line := range lines {
		counts[line]++
	}
	return counts
}

// band is the part of a box's alignment table that lies on the diagonals j-i from low to low+width-1.
type band struct {
	box        hunk
	low, width int
}

func bandAround(hunks []hunk, margin int) band {
	first, last := hunks[0], hunks[len(hunks)-1]
	low, high, at := 0, 0, 0
	for _, h := range hunks {
		at += h.added() - h.removed()
		low, high = min(low, at), max(high, at)
	}
	return band{hunk{first.start, last.end, first.from, last.to}, low - margin, high - low + 2*margin + 1}
}

func (b band) cells() int { return int(min(int64(b.box.removed()+1)*int64(b.width), math.MaxInt32)) }

// affords takes the band's cells from the budget, if it has so many.
func (d *differ) affords(b band) bool {
	if b.cells() > d.cells {
		return false
	}
	d.cells -= b.cells()
	return true
}

// cheapest returns the unchanged lines of the cheapest alignment within the band.
func (d *differ) cheapest(within band) []match {
	a, b := d.a[within.box.start:within.box.end], d.b[within.box.from:within.box.to]
	moves := within.fill(a, b)
	var matches []match
	for i, j := len(a), len(b); i > 0 && j > 0; {
		switch moves[i*within.width+j-i-within.low] {
		case remove:
			i--
		case insert:
			j--
		case across:
			if i, j = i-1, j-1; a[i] == b[j] {
				matches = append(matches, match{i, j})
			}
		}
	}
	slices.Reverse(matches)
	return matches
}

// fill returns, for each cell of the band, the last move of the cheapest way there.
func (b band) fill(old, edited []rune) []move {
	const unreachable = math.MaxInt32 / 2
	moves := make([]move, b.cells())
	above, row := make([]int, b.width), make([]int, b.width)
	for i := range len(old) + 1 {
		for k := range row {
			j := i + b.low + k
			if j < 0 || j > len(edited) {
				row[k] = unreachable
				continue
			}
			if i == 0 || j == 0 {
				row[k] = (i + j) * priceOfGap
				continue
			}
			best, how := above[k], across
			if old[i-1] != edited[j-1] {
				best += priceOfChange
			}
			if k+1 < b.width && above[k+1]+priceOfGap < best {
				best, how = above[k+1]+priceOfGap, remove
			}
			if k > 0 && row[k-1]+priceOfGap < best {
				best, how = row[k-1]+priceOfGap, insert
			}
			row[k], moves[i*b.width+k] = best, how
		}
		above, row = row, above
	}
	return moves
}

// slide moves each bare insertion or removal as far down as it can go, so that the same edit by two people is
// found at the same place.
func (d *differ) slide(hunks []hunk) []hunk {
	var out []hunk
	for n, h := range hunks {
		limit := len(d.a)
		if n+1 < len(hunks) {
			limit = hunks[n+1].start
		}
		out = appendHunk(out, h)
		if len(out) == 0 {
			continue
		}
		last := &out[len(out)-1]
		for (last.added() == 0 || last.removed() == 0) && last.end < limit && d.a[last.start] == d.b[last.from] {
			*last = hunk{last.start + 1, last.end + 1, last.from + 1, last.to + 1}
		}
	}
	return out
}
