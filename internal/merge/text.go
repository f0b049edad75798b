// Package merge joins parallel edits of a text file or a list, three-way, and shows what changed.
package merge

import (
	"bytes"
	"slices"
)

// Version is one person's copy of a file. Label names it in a clash.
type Version struct {
	Label   string
	Content []byte
}

// Text joins the changes that each version made to base. Untouched lines keep their bytes, and a clean result does
// not depend on the order of versions. Where versions changed the same lines differently, clean is false and merged
// holds each of them between markers. Content that IsText refuses is never joined: it clashes as a whole.
func Text(base []byte, versions ...Version) (merged []byte, clean bool) {
	changed := distinct(base, versions)
	switch {
	case len(changed) == 0:
		return bytes.Clone(base), true
	case len(changed) == 1:
		return bytes.Clone(changed[0].Content), true
	case !IsText(base) || slices.ContainsFunc(changed, func(v Version) bool { return !IsText(v.Content) }):
		return wholeClash(changed), false
	}
	m := newTextMerger(base, changed)
	clean = true
	at := 0
	for _, r := range regions(m.edits) {
		m.keep(at, r.start)
		clean = m.settle(r) && clean
		at = r.end
	}
	m.keep(at, len(m.base.lines))
	return m.out.bytes(), clean
}

// distinct drops the versions that changed nothing, and folds equal ones into one that carries all their labels.
func distinct(base []byte, versions []Version) []Version {
	var kept []Version
	for _, v := range versions {
		if bytes.Equal(v.Content, base) {
			continue
		}
		if i := slices.IndexFunc(kept, func(k Version) bool { return bytes.Equal(k.Content, v.Content) }); i >= 0 {
			kept[i].Label += " and " + v.Label
		} else {
			kept = append(kept, v)
		}
	}
	return kept
}

// textMerger compares lines without their ends, and merges line ends and encoding apart from the words.
type textMerger struct {
	versions []Version
	base     *file
	sides    []*file
	edits    []edit
	ends     []lineEnd // the merged end of each line of base
	out      *file
}

func newTextMerger(base []byte, versions []Version) *textMerger {
	m := &textMerger{versions: versions, base: parse(base)}
	for _, v := range versions {
		m.sides = append(m.sides, parse(v.Content))
	}
	followRecoding(m.base, m.sides)
	m.ends = slices.Clone(m.base.ends)
	m.out = &file{encoding: m.base.encoding, open: m.base.open, usual: m.base.usual}
	for i, side := range m.sides {
		hunks := diff(m.base.lines, side.lines)
		m.edits = append(m.edits, editsOf(i, m.base.lines, side.lines, hunks)...)
		m.takeForm(side, hunks)
	}
	return m
}

// takeForm adopts what a side's editor did to the encoding, the line ends and the final newline. Where editors
// disagree the greater value wins, so that the order of versions cannot matter.
func (m *textMerger) takeForm(side *file, hunks []hunk) {
	m.out.encoding = threeWay(m.base.encoding, m.out.encoding, side.encoding)
	if side.open != m.base.open && len(side.lines) > 0 {
		m.out.open = side.open
	}
	if m.base.usual == noEnd {
		m.out.usual = max(m.out.usual, side.usual)
	}
	converted := false
	eachMatch(hunks, len(m.base.lines), func(i, j int) {
		if was, is := m.base.ends[i], side.ends[j]; is != noEnd {
			m.ends[i] = threeWay(was, m.ends[i], is)
			converted = converted || was != noEnd && was != is
		}
	})
	if converted && side.uniform() {
		m.out.forced = max(m.out.forced, side.usual)
	}
}

func threeWay[T ~uint8](base, a, b T) T {
	switch base {
	case a:
		return b
	case b:
		return a
	}
	return max(a, b)
}

func (m *textMerger) keep(start, end int) {
	m.out.lines = append(m.out.lines, m.base.lines[start:end]...)
	m.out.ends = append(m.out.ends, m.ends[start:end]...)
}

// reading is a region as one or more people left it.
type reading struct {
	label string
	lines []string
	ends  []lineEnd
}

// settle writes out one region, and reports whether everyone who changed it agrees.
func (m *textMerger) settle(r region) bool {
	if r.onlyRemoves() {
		return true
	}
	var readings []reading
	for _, edits := range r.bySide() {
		side := edits[0].side
		next := reading{
			label: m.versions[side].Label,
			lines: apply(r, edits, m.base.lines, m.sides[side].lines),
			ends:  apply(r, edits, m.ends, m.sides[side].ends),
		}
		i := slices.IndexFunc(readings, func(seen reading) bool { return slices.Equal(seen.lines, next.lines) })
		if i < 0 {
			readings = append(readings, next)
			continue
		}
		readings[i].label += " and " + next.label
		for k, end := range next.ends {
			readings[i].ends[k] = max(readings[i].ends[k], end)
		}
	}
	clash := len(readings) > 1
	for i, one := range readings {
		if clash {
			m.out.add(heading(i, one.label, len(one.lines) == 0), noEnd)
		}
		m.out.lines = append(m.out.lines, one.lines...)
		m.out.ends = append(m.out.ends, one.ends...)
	}
	if clash {
		m.out.add(closing, noEnd)
	}
	return !clash
}
