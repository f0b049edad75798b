package merge

import (
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// hunk says that the base's lines [start, end) became a version's lines [from, to).
type hunk struct{ start, end, from, to int }

func (h hunk) removed() int { return h.end - h.start }
func (h hunk) added() int   { return h.to - h.from }

const (
	// exactUpTo is how many differences go-udiff's lcs finds before it gives up and reports the middle as replaced.
	exactUpTo = 100
	// searchBudget bounds the lines that one diff looks at. Beyond it hunks are coarser, and still correct.
	searchBudget = 4 * maxLines
)

// differ compares two texts whose lines are numbered so that equal lines have equal numbers.
type differ struct {
	a, b   []rune
	budget int // lines that may still be looked at
	cells  int // table cells that may still be filled
	hunks  []hunk
}

// diff returns the hunks that turn a into b, in order, with at least one unchanged line between them.
func diff(a, b []string) []hunk {
	numbers := make(map[string]rune, len(a))
	number := func(lines []string) []rune {
		out := make([]rune, len(lines))
		for i, line := range lines {
			n, ok := numbers[line]
			if !ok {
				n = rune(len(numbers))
				numbers[line] = n
			}
			out[i] = n
		}
		return out
	}
	d := &differ{a: number(a), b: number(b), budget: searchBudget, cells: alignBudget}
	d.compare(hunk{0, len(a), 0, len(b)})
	return d.slide(d.realign(d.hunks, len(numbers)))
}

// compare asks lcs first. Where there are too many differences for it, it cuts the box at lines that must
// correspond, as patience diff does, and compares the pieces; without such lines it aligns the box directly.
func (d *differ) compare(box hunk) {
	box = d.trim(box)
	if box.removed() == 0 || box.added() == 0 || d.budget < 0 {
		d.hunks = appendHunk(d.hunks, box)
		return
	}
	d.budget -= box.removed() + box.added()
	a, b := d.a[box.start:box.end], d.b[box.from:box.to]
	matches, exact := common(a, b)
	if !exact {
		if cuts := anchors(a, b); len(cuts) > 0 {
			eachGap(box, cuts, d.compare)
			return
		}
		if within := bandAround([]hunk{box}, wideMargin); d.affords(within) {
			matches = d.cheapest(within)
		} else if len(matches) > 0 { // lcs got some way in from both ends; carry on from there
			eachGap(box, matches, d.compare)
			return
		}
	}
	eachGap(box, matches, func(gap hunk) { d.hunks = appendHunk(d.hunks, gap) })
}

func (d *differ) trim(h hunk) hunk {
	for h.start < h.end && h.from < h.to && d.a[h.start] == d.b[h.from] {
		h.start++
		h.from++
	}
	for h.start < h.end && h.from < h.to && d.a[h.end-1] == d.b[h.to-1] {
		h.end--
		h.to--
	}
	return h
}

// match pairs a line of one text with an equal line of the other.
type match struct{ i, j int }

// common returns a common subsequence, and whether it is a longest one. Lines that only one text has are hidden
// from lcs, so that they do not count against its limit.
func common(a, b []rune) (matches []match, exact bool) {
	sharedA, placeA := shared(a, b)
	sharedB, placeB := shared(b, a)
	var hunks []hunk
	for _, h := range lcs.DiffRunes(sharedA, sharedB) {
		hunks = append(hunks, hunk{h.Start, h.End, h.ReplStart, h.ReplEnd})
	}
	eachMatch(hunks, len(sharedA), func(i, j int) { matches = append(matches, match{placeA[i], placeB[j]}) })
	return matches, len(sharedA)+len(sharedB)-2*len(matches) < exactUpTo
}

func shared(lines, other []rune) (kept []rune, places []int) {
	present := map[rune]bool{}
	for _, line := range other {
		present[line] = true
	}
	for i, line := range lines {
		if present[line] {
			kept, places = append(kept, line), append(places, i)
		}
	}
	return kept, places
}

// anchors returns the longest ordered run of lines that occur exactly once in each text.
func anchors(a, b []rune) []match {
	type tally struct{ inA, inB, place int32 }
	seen := map[rune]tally{}
	for _, line := range a {
		seen[line] = tally{inA: seen[line].inA + 1}
	}
	for j, line := range b {
		seen[line] = tally{seen[line].inA, seen[line].inB + 1, int32(j)}
	}
	var unique []match
	for i, line := range a {
		if t := seen[line]; t.inA == 1 && t.inB == 1 {
			unique = append(unique, match{i, int(t.place)})
		}
	}
	return longestRising(unique)
}

func longestRising(matches []match) []match {
	var tails []int
	previous := make([]int, len(matches))
	for n, m := range matches {
		k := sort.Search(len(tails), func(k int) bool { return matches[tails[k]].j > m.j })
		if k > 0 {
			previous[n] = tails[k-1]
		}
		if k == len(tails) {
			tails = append(tails, n)
		}
		tails[k] = n
	}
	if len(tails) == 0 {
		return nil
	}
	run := make([]match, 0, len(tails))
	for n := tails[len(tails)-1]; len(run) < len(tails); n = previous[n] {
		run = append(run, matches[n])
	}
	slices.Reverse(run)
	return run
}

// eachGap visits what lies between the matches, whose positions count from the corner of box.
func eachGap(box hunk, matches []match, visit func(hunk)) {
	i, j := box.start, box.from
	for _, m := range matches {
		visit(hunk{i, box.start + m.i, j, box.from + m.j})
		i, j = box.start+m.i+1, box.from+m.j+1
	}
	visit(hunk{i, box.end, j, box.to})
}

// eachMatch visits the unchanged lines of a base of the given length, with their places in base and version.
func eachMatch(hunks []hunk, length int, visit func(i, j int)) {
	i, j := 0, 0
	for _, h := range slices.Concat(hunks, []hunk{{start: length}}) {
		for ; i < h.start; i, j = i+1, j+1 {
			visit(i, j)
		}
		i, j = h.end, h.to
	}
}

// appendHunk skips an empty hunk, and joins one that touches the last.
func appendHunk(hunks []hunk, h hunk) []hunk {
	switch last := len(hunks) - 1; {
	case h.removed() == 0 && h.added() == 0:
		return hunks
	case last >= 0 && hunks[last].end == h.start:
		hunks[last].end, hunks[last].to = h.end, h.to
		return hunks
	}
	return append(hunks, h)
}
