package merge

import (
	"cmp"
	"slices"
)

// edit is a hunk of one side, with the lines that it puts in.
type edit struct {
	hunk
	side  int
	lines []string
}

// editsOf cuts hunks into the smallest edits that can be told apart, so that a change which two people share
// counts once even if one of them also changed the next line.
func editsOf(side int, base, version []string, hunks []hunk) []edit {
	var edits []edit
	add := func(h hunk) { edits = append(edits, edit{h, side, version[h.from:h.to]}) }
	for _, h := range hunks {
		top, bottom := -1, -1 // the likeness of the first and of the last lines, where known
		for h.removed() > 0 && h.added() > 0 {
			if top < 0 {
				top = likeness(base[h.start], version[h.from])
			}
			if bottom < 0 {
				bottom = likeness(base[h.end-1], version[h.to-1])
			}
			even := h.removed() == h.added()
			if !even && max(top, bottom) < 50 {
				break
			}
			if even || top >= bottom {
				add(hunk{h.start, h.start + 1, h.from, h.from + 1})
				h.start, h.from, top = h.start+1, h.from+1, -1
			} else {
				add(hunk{h.end - 1, h.end, h.to - 1, h.to})
				h.end, h.to, bottom = h.end-1, h.to-1, -1
			}
		}
		if h.removed() > 0 || h.added() > 0 {
			add(h)
		}
	}
	return edits
}

// likeness is the percentage of two lines that their common beginning and ending make up.
func likeness(a, b string) int {
	shorter := min(len(a), len(b))
	head, tail := 0, 0
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return int(200 * int64(head+tail) / int64(max(len(a)+len(b), 1)))
}

// region is a stretch [start, end) of the base, with the overlapping edits that change it.
type region struct {
	start, end int
	edits      []edit
}

// regions groups edits that touch the same line, or insert at the same place. Neighbours stay apart.
func regions(edits []edit) []region {
	edits = splitSharedInsertions(edits)
	slices.SortFunc(edits, func(a, b edit) int {
		return cmp.Or(a.start-b.start, a.end-b.end, a.side-b.side, a.from-b.from)
	})
	var out []region
	for _, e := range edits {
		if n := len(out) - 1; n >= 0 && (e.start < out[n].end || e.end == out[n].start) {
			out[n].end = max(out[n].end, e.end)
			out[n].edits = append(out[n].edits, e)
		} else {
			out = append(out, region{e.start, e.end, []edit{e}})
		}
	}
	return out
}

// splitSharedInsertions finds a replacement that begins or ends with just what another side inserted there, and
// makes that an insertion of its own. It would otherwise appear twice.
func splitSharedInsertions(edits []edit) []edit {
	inserted := map[int][]edit{}
	for _, e := range edits {
		if e.removed() == 0 {
			inserted[e.start] = append(inserted[e.start], e)
		}
	}
	sharedAt := func(e edit, place int, part func(n int) []string) (longest int) {
		for _, other := range inserted[place] {
			if other.side == e.side || e.removed() == 0 {
				return 0
			}
			if n := other.added(); n <= e.added() && slices.Equal(part(n), other.lines) {
				longest = max(longest, n)
			}
		}
		return longest
	}
	out := make([]edit, 0, len(edits))
	for _, e := range edits {
		if n := sharedAt(e, e.start, func(n int) []string { return e.lines[:n] }); n > 0 {
			out = append(out, edit{hunk{e.start, e.start, e.from, e.from + n}, e.side, e.lines[:n]})
			e.from, e.lines = e.from+n, e.lines[n:]
		}
		if n := sharedAt(e, e.end, func(n int) []string { return e.lines[e.added()-n:] }); n > 0 {
			out = append(out, edit{hunk{e.end, e.end, e.to - n, e.to}, e.side, e.lines[e.added()-n:]})
			e.to, e.lines = e.to-n, e.lines[:e.added()-n]
		}
		out = append(out, e)
	}
	return out
}

func (r region) onlyRemoves() bool {
	return !slices.ContainsFunc(r.edits, func(e edit) bool { return e.added() > 0 })
}

// bySide returns the edits of each side that has any here, in the order of the sides.
func (r region) bySide() [][]edit {
	edits := slices.Clone(r.edits)
	slices.SortStableFunc(edits, func(a, b edit) int { return a.side - b.side })
	var out [][]edit
	for i, e := range edits {
		if i == 0 || e.side != edits[i-1].side {
			out = append(out, nil)
		}
		out[len(out)-1] = append(out[len(out)-1], e)
	}
	return out
}

// apply returns the region as one side's edits left it.
func apply[T any](r region, edits []edit, base, version []T) []T {
	var out []T
	at := r.start
	for _, e := range edits {
		out = append(append(out, base[at:e.start]...), version[e.from:e.to]...)
		at = e.end
	}
	return append(out, base[at:r.end]...)
}
