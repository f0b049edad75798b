package workbook

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/ooxml"
)

// Version is one person's copy of a workbook or, if it has places, of the share that was cut from those.
type Version struct {
	merge.Version
	Places []string
}

// side is a version, with the workbook that it was made from. That is the base, or what Cut made of the base.
type side struct {
	label         string
	before, after *book
	// region is nil for a whole workbook.
	region region
	// forward leads from before to after, and onward from after to the result.
	forward, onward moves
	// beyond describes what a share has that cannot go into the workbook.
	beyond []string
}

type merger struct {
	base    *book
	sides   []*side
	referee *merge.Referee
	sheets  []*sheetMerger
	// onward leads from the base to the result.
	onward moves
}

// Merge joins the changes that each version made to base. Cells are compared after the rows and columns that anyone
// inserted or deleted have been lined up, and a cell's content and each aspect of its format are merged apart.
// Where changes clash and the referee has no choice, a cell holds a marker and anything else is as the first version has it.
func Merge(base []byte, versions []Version, referee *merge.Referee) ([]byte, error) {
	m := &merger{referee: referee, onward: moves{}}
	var err error
	if m.base, err = open(base, new(ooxml.Budget)); err != nil {
		return nil, merge.Blame("", err)
	}
	for _, v := range versions {
		s, err := m.openSide(v)
		if err != nil {
			return nil, merge.Blame(v.Label, err)
		}
		m.sides = append(m.sides, s)
	}
	m.matchSheets()
	for _, s := range m.sheets {
		s.layOut()
	}
	host := m.chooseHost()
	var sheets []*sheet
	for _, s := range m.sheets {
		if merged := s.merge(host); merged != nil {
			sheets = append(sheets, merged)
		}
	}
	for _, s := range m.sides {
		m.reportBeyond(s)
		host.after.pkg.Fail(s.after.pkg.Err())
	}
	host.after.pkg.Fail(m.base.pkg.Err())
	host.after.shift(host.onward)
	return host.after.write(sheets)
}

func (m *merger) openSide(v Version) (s *side, err error) {
	s = &side{label: v.Label, before: m.base, forward: moves{}, onward: moves{}}
	if s.after, err = open(v.Content, m.base.pkg.Budget); err != nil {
		return nil, err
	}
	if s.after.from1904() != m.base.from1904() {
		return nil, errors.New("it counts dates from another year than the original")
	}
	if v.Places == nil {
		return s, nil
	}
	if s.region, err = m.base.region(v.Places); err != nil {
		return nil, err
	}
	share, err := m.base.cut(s.region)
	if err == nil {
		s.before, err = open(share, m.base.pkg.Budget)
	}
	return s, err
}

// matchSheets finds each sheet of the base in every version, and settles the sheets' names and order.
func (m *merger) matchSheets() {
	byID := map[string]*sheetMerger{}
	var ids []string
	for _, s := range m.base.sheets {
		byID[s.name], ids = &sheetMerger{merger: m, base: s}, append(ids, s.name)
	}
	var orders [][]string
	for i, s := range m.sides {
		origins, order := s.origins(), []string(nil)
		for _, after := range s.after.sheets {
			before := origins[after]
			id := fmt.Sprint(i, "/", after.name)
			switch {
			case before != nil:
				id = before.name
			case s.region != nil:
				s.beyond = append(s.beyond, "the new sheet "+after.name)
				continue
			default:
				before = newSheet(after.name, after.normal)
				byID[id] = &sheetMerger{merger: m, base: before}
			}
			byID[id].edits, order = append(byID[id].edits, newEdit(s, before, after)), append(order, id)
		}
		for _, before := range s.before.sheets {
			if !slices.Contains(order, before.name) {
				byID[before.name].removers, s.forward[fold(before.name)] = append(byID[before.name].removers, s), move{}
			}
		}
		if s.region == nil {
			orders = append(orders, order)
		}
	}
	taken := map[string]bool{}
	for _, id := range merge.Order(ids, orders...) {
		s := byID[id]
		m.sheets = append(m.sheets, s)
		s.settleName(taken)
	}
}

// origins returns the sheet that each was made from: the one of its name, or else one that has gone and had most of its cells.
func (s *side) origins() map[*sheet]*sheet {
	origins := map[*sheet]*sheet{}
	gone := slices.DeleteFunc(slices.Clone(s.before.sheets), func(old *sheet) bool { return s.after.sheet(old.name) != nil })
	for _, after := range s.after.sheets {
		if before := s.before.sheet(after.name); before != nil {
			origins[after] = before
		} else if i := slices.IndexFunc(gone[:min(len(gone), 20)], after.resembles); i >= 0 {
			origins[after] = gone[i]
			gone = slices.Delete(gone, i, i+1)
		}
	}
	return origins
}

func (s *sheet) resembles(old *sheet) bool {
	has, kept, all := map[string]bool{}, 0, 0
	for _, c := range s.cells {
		has[c.outline()] = true
	}
	for _, c := range old.cells {
		if c.kind != empty {
			if all++; has[c.outline()] {
				kept++
			}
		}
	}
	return 2*kept >= all && s.isGrid() == old.isGrid()
}

// chooseHost returns the version into whose file the cells are written: the one that changed the extras, or the base.
func (m *merger) chooseHost() *side {
	host, was := &side{after: m.base, onward: m.onward}, m.base.extras(m.onward)
	changed, made := map[*side]extras{}, map[*side]extras{}
	for _, s := range m.sides {
		own := s.before.extras(s.forward).changes(s.after.extras(nil))
		if s.region != nil && len(own) > 0 {
			s.beyond = append(s.beyond, own.String())
		} else if changes := was.changes(s.after.extras(s.onward)); len(own) > 0 && len(changes) > 0 {
			changed[s], made[s] = changes, own
		}
	}
	var ballot merge.Ballot[*side]
	for i, s := range m.sides {
		outdone := slices.ContainsFunc(m.sides, func(other *side) bool {
			return changed[s].within(changed[other]) && (len(changed[other]) > len(changed[s]) || slices.Index(m.sides, other) < i)
		})
		if changed[s] != nil && !outdone {
			ballot.Cast(s.label, s.label, "Changed "+made[s].String(), s)
		}
	}
	if len(ballot.Values) > 0 {
		return decide(m.referee, merge.Clash{Place: "Charts, notes and rules"}, ballot)
	}
	application, finish := m.base.pkg.Application(), m.base.finish()
	for _, s := range m.sides {
		if s.region == nil && s.after.pkg.Application() == application && s.after.finish() != finish {
			return s
		}
	}
	return host
}

// decide returns the only value, the chosen one, or else the first.
func decide[T any](referee *merge.Referee, clash merge.Clash, ballot merge.Ballot[T]) T {
	if clash.Options = ballot.Options; len(ballot.Values) == 1 {
		return ballot.Values[0]
	}
	return ballot.Values[max(referee.Decide(clash), 0)]
}

// reportBeyond has the holder confirm that what a share has beyond its places is left out.
func (m *merger) reportBeyond(s *side) {
	if len(s.beyond) > 0 {
		m.referee.Decide(merge.Clash{
			Place:   "Beyond the share of " + s.label,
			Options: []merge.Option{{By: []string{s.label}, Text: "Leave out: " + strings.Join(s.beyond, "; ")}},
		})
	}
}

// settleName finds the sheet's name in the result, which is none if it goes.
func (s *sheetMerger) settleName(taken map[string]bool) {
	var names merge.Ballot[string]
	var stays merge.Ballot[bool]
	for _, remover := range s.removers {
		if remover.region == nil {
			stays.Cast(remover.label, "removed", "Deleted the sheet", false)
		} else {
			remover.beyond = append(remover.beyond, "the deletion of the sheet "+s.base.name)
		}
	}
	removed := len(stays.Values) > 0
	for _, e := range s.edits {
		if e.after.name != e.before.name && e.region == nil {
			names.Cast(e.label, e.after.name, e.after.name, e.after.name)
		}
		if removed && e.touched(rows) != nil {
			stays.Cast(e.label, "kept", "Changed cells in it", true)
		}
	}
	slices.Reverse(stays.Values) // Until the holder chooses, it stays.
	slices.Reverse(stays.Options)
	if removed && !decide(s.referee, merge.Clash{Place: "Sheet " + s.base.name}, stays) {
		return
	}
	name := s.base.name
	if len(names.Values) > 0 {
		name = decide(s.referee, merge.Clash{Place: "Name of the sheet " + name, Was: name}, names)
	}
	s.name = name
	for n := 2; taken[fold(s.name)]; n++ {
		s.name = fmt.Sprintf("%.24s (%d)", name, n)
	}
	taken[fold(s.name)] = true
}
