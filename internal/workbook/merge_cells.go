package workbook

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/internal/merge"
)

// change is what one version did to one cell.
type change struct {
	by string
	// content is nil if only the format changed. Its references are those of the result.
	content  *content
	was, now *format
}

// merge returns the sheet of the result, or nil if it goes.
func (s *sheetMerger) merge(host *side) *sheet {
	if s.name == "" {
		return nil
	}
	s.edits = slices.DeleteFunc(s.edits, func(e *edit) bool { return e.dropped && e.side != host })
	out, own, onward := newSheet(s.name, s.base.normal), (*sheet)(nil), s.move
	if host.after == s.merger.base && s.base.part != "" {
		own = s.base
	}
	out.state = s.base.state
	for _, e := range s.edits {
		if e.side == host {
			own, onward = e.after, e.onward
		}
		if e.region == nil && e.after.state != e.before.state {
			out.state = e.after.state
		}
	}
	s.edits = slices.DeleteFunc(s.edits, func(e *edit) bool { return e.dropped })
	if own == nil && (!s.base.isGrid() || slices.ContainsFunc(s.edits, func(e *edit) bool { return !e.after.isGrid() })) {
		return nil // A chart's sheet is one of the extras.
	}
	s.mergeCells(out)
	s.mergeLines(out, rows)
	s.mergeLines(out, columns)
	out.joined = s.mergeJoined()
	if own != nil {
		out.part, out.root, out.entry = own.part, own.root, own.entry
		for from, old := range own.cells { // Its own numbers keep the names of its styles.
			if at, ok := onward.spot(from); ok && out.cells[at].format != nil {
				out.cells[at] = cell{out.cells[at].content, out.cells[at].format, old.style}
			}
		}
	}
	return out
}

func (s *sheetMerger) mergeCells(out *sheet) {
	for from, c := range s.base.cells {
		if at, ok := s.move.spot(from); ok {
			out.cells[at] = cell{content: s.onward.content(c.content, s.base.name), format: c.format}
		}
	}
	changes := map[spot][]change{}
	for _, e := range s.edits {
		s.addChanges(e, changes)
	}
	back := move{axes: [2]mapping{s.move.axes[rows].inverse(), s.move.axes[columns].inverse()}}
	for _, at := range slices.SortedFunc(maps.Keys(changes), compareSpots) {
		was, clash := cell{format: changes[at][0].now}, merge.Clash{Place: quoteSheet(s.name) + "!" + at.String()}
		clash.ID = "inserted " + clash.Place
		if from, ok := back.spot(at); ok {
			was = cell{content: out.cells[at].content, format: s.base.at(from).format}
			clash.ID = quoteSheet(s.base.name) + "!" + from.String()
		}
		was.format = s.mergeFormat(clash, was.format, changes[at])
		was.content = s.mergeContent(clash, was, changes[at])
		out.cells[at] = was
	}
}

// addChanges adds the version's changes, by their place in the result.
func (s *sheetMerger) addChanges(e *edit, changes map[spot][]change) {
	spots := e.after.spots()
	for from, was := range e.before.cells {
		at, kept := e.forward.spot(from)
		if _, there := e.after.cells[at]; kept && !there {
			spots = append(spots, at)
		}
		// A line that it deleted may stay because others have cells in it.
		emptied := at[rows] == 0 && e.shared[rows][from[rows]] || at[columns] == 0 && e.shared[columns][from[columns]]
		if to, stays := s.move.spot(from); emptied && stays && was.kind != empty {
			changes[to] = append(changes[to], change{e.label, &content{}, was.format, was.format})
		}
	}
	for _, at := range spots {
		now, was := e.after.at(at), cell{format: e.after.normal}
		if from, ok := e.back.spot(at); ok {
			was = e.before.at(from)
		}
		c := change{by: e.label, was: was.format, now: now.format}
		if e.side.forward.content(was.content, e.before.name).key() != now.key() {
			c.content = new(e.side.onward.content(now.content, e.after.name))
		}
		switch to, ok := e.onward.spot(at); {
		case c.content == nil && *c.was == *c.now:
		case !e.owns(at):
			if c.content != nil && len(e.beyond) < 50 {
				e.beyond = append(e.beyond, quoteSheet(e.after.name)+"!"+at.String()+": "+merge.Shorten(now.String(), 60))
			}
		case ok:
			changes[to] = append(changes[to], c)
		}
	}
}

func (s *sheetMerger) mergeContent(clash merge.Clash, was cell, changes []change) content {
	var ballot merge.Ballot[content]
	for _, c := range changes {
		if c.content != nil {
			ballot.Cast(c.by, c.content.key(), cmp.Or(s.show(*c.content, c.now), "nothing"), *c.content)
		}
	}
	switch len(ballot.Values) {
	case 0:
		return was.content
	case 1:
		return ballot.Values[0]
	}
	clash.Was, clash.Options, clash.Marked = s.show(was.content, was.format), ballot.Options, true
	if choice := s.referee.Decide(clash); choice >= 0 {
		return ballot.Values[choice]
	}
	return content{kind: words, text: clash.Marker()}
}

// show writes a date as a date, and anything else as it was typed.
func (s *sheetMerger) show(c content, f *format) string {
	days, err := strconv.ParseFloat(c.text, 64)
	code := strings.ToLower(f[numberFormat])
	if c.kind != numeric || err != nil || days < 61 || days > 2e6 || !strings.Contains(code, "yy") {
		return c.String()
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if s.merger.base.from1904() {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	whole, part := math.Modf(days)
	date := epoch.AddDate(0, 0, int(whole)).Add(time.Duration(math.Round(part*86400)) * time.Second)
	return strings.TrimSuffix(date.Format(time.DateTime), " 00:00:00")
}

func (s *sheetMerger) mergeFormat(cell merge.Clash, was *format, changes []change) *format {
	merged := *was
	for aspect, name := range aspectNames {
		var ballot merge.Ballot[string]
		for _, c := range changes {
			if c.now.differs(c.was, aspect) {
				ballot.Cast(c.by, c.now[aspect], c.now.describe(aspect), c.now[aspect])
			}
		}
		if len(ballot.Values) > 0 {
			clash := merge.Clash{Place: cell.Place + ", " + name, ID: cell.ID + ", " + name, Was: was.describe(aspect)}
			merged[aspect] = decide(s.referee, clash, ballot)
		}
	}
	if merged == *was {
		return was
	}
	return &merged
}
