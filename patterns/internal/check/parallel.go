package check

import (
	"math/big"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// The search for parallel edits compares every two branches, so it has a budget, in rough units of work.
const (
	searchBudget = 50_000_000
	pairCost     = 20
	globCost     = 500
)

// clashes looks for parts that two open tasks may edit with no merger to bring the versions together.
type clashes struct {
	*checker
	budget int
	// What each activity edits that is not a task's own: a bit for each leaf, and patterns of files.
	fields []big.Int
	files  [][]string
	// mergersAfter has, for each activity, a bit for each merger that it leads to.
	mergersAfter []uint64
	compared     map[[2]int]bool
}

func (c *checker) parallelEdits() {
	s := &clashes{
		checker: c, budget: searchBudget, compared: map[[2]int]bool{},
		fields: make([]big.Int, c.graph.Root), files: make([][]string, c.graph.Root),
		mergersAfter: make([]uint64, c.graph.Root),
	}
	for _, node := range c.backwards {
		s.note(node)
	}
	for _, node := range c.backwards {
		if c.graph.FansOut(node) {
			s.fanOut(node)
		}
		c.eachSplit(node, func(r *model.Route) { s.split(node, r) })
	}
	if s.budget < 0 {
		c.warnf(c.path.LineOf("activities"), "the path has too many branches for all their edits to be compared; "+
			"simplify it, or divide it into several paths")
	}
}

func (s *clashes) spend(work int) bool {
	s.budget -= work
	return s.budget >= 0
}

func (s *clashes) note(node int) {
	a := &s.path.Activities[node]
	if a.Each == "" { // every field that an "each" edits is keyed, or its own item
		s.fields[node].Set(&s.edits[node])
	}
	for _, name := range a.Edit {
		if isFiles(name) && (!isFiles(a.Each) || sharedFile(name, a.Each) == "") {
			s.files[node] = append(s.files[node], name)
		}
	}
	for _, m := range s.graph.Mergers {
		if m.Feeds[node] {
			s.mergersAfter[node] |= 1 << m.Number
		}
	}
	for _, next := range s.graph.Next[node] {
		if s.forward(node, next) {
			s.mergersAfter[node] |= s.mergersAfter[next] | s.mergerBit(next)
		}
	}
}

func (s *clashes) mergerBit(node int) uint64 {
	if m := s.graph.MergerAt(node); m != nil {
		return 1 << m.Number
	}
	return 0
}

// editors returns the activities that edit something on the way forward from the starts, short of some mergers.
func (s *clashes) editors(starts []int, stopAt uint64) []int {
	stops := func(node int) bool { return s.mergerBit(node)&stopAt != 0 }
	s.spend(s.graph.Root / 8)
	reached := s.reach(slices.DeleteFunc(slices.Clone(starts), stops), func(from, to int) bool {
		return s.spend(2) && s.forward(from, to) && !stops(to)
	})
	return slices.DeleteFunc(reached, func(node int) bool { return s.fields[node].Sign() == 0 && s.files[node] == nil })
}

func (s *clashes) fanOut(node int) {
	a := &s.path.Activities[node]
	if part := s.unreconciled(node, node); part != "" {
		s.errorf(a.LineOf("edit"),
			`every task of %s may edit %s, and no merger brings the versions together; lead them `+
				"to an activity with join: all that reads it", quote(a.Name), part)
	}
	for _, later := range s.editors([]int{node}, ^s.mergerBit(node)) {
		if !s.graph.FansOut(later) {
			s.compare(later, later)
		}
	}
}

// branch is where one branch of a splitter leads first, and the mergers that it can reach.
type branch struct {
	starts  []int
	mergers uint64
}

func (s *clashes) split(node int, r *model.Route) {
	var branches []branch
	for i := range r.Branches {
		if r.Kind == model.Any && r.Branches[i].If == "" {
			continue // it is taken only when no other is
		}
		var b branch
		r.Branches[i].Walk(func(inner *model.Route) {
			if to := s.graph.Index[inner.Name]; inner.Kind == model.To && s.forward(node, to) {
				b.starts = append(b.starts, to)
				b.mergers |= s.mergerBit(to) | s.mergersAfter[to]
			}
		})
		for _, other := range branches {
			if s.budget >= 0 {
				s.compareBranches(other, b)
			}
		}
		branches = append(branches, b)
	}
}

func (s *clashes) compareBranches(one, other branch) {
	shared := one.mergers & other.mergers
	left, right := s.editors(one.starts, shared), s.editors(other.starts, shared)
	if !s.spend(len(left) * len(right) * pairCost) {
		return
	}
	for _, a := range left {
		inBoth := slices.Contains(right, a)
		for _, b := range right {
			// Where both branches pass both activities, the warning about each of them says it all.
			if a == b || !inBoth || !slices.Contains(left, b) {
				s.compare(min(a, b), max(a, b))
			}
		}
	}
}

func (s *clashes) compare(first, second int) {
	if s.compared[[2]int{first, second}] {
		return
	}
	s.compared[[2]int{first, second}] = true
	a, b := &s.path.Activities[first], &s.path.Activities[second]
	switch part := s.unreconciled(first, second); {
	case part == "":
	case first == second:
		s.warnf(a.LineOf("edit"), "%s can be open several times at once, and each task may edit %s; give it join: all "+
			"if it should wait for every branch", quote(a.Name), part)
	default:
		s.errorf(b.LineOf("edit"),
			"%s and %s may edit %s at the same time, and no merger brings the versions together; "+
				"lead both to an activity with join: all that reads it", quote(a.Name), quote(b.Name), part)
	}
}

// unreconciled describes a part that both activities edit and no merger after both reads, or returns "".
func (s *clashes) unreconciled(first, second int) string {
	var mergers []*model.Activity
	both := new(big.Int).And(&s.fields[first], &s.fields[second])
	for _, m := range s.graph.Mergers {
		if s.mergersAfter[first]&s.mergersAfter[second]&s.mergerBit(m.Node) != 0 {
			both.AndNot(both, &s.reads[m.Node])
			mergers = append(mergers, &s.path.Activities[m.Node])
		}
	}
	if both.Sign() != 0 {
		return quote(s.views.Leaves[both.TrailingZeroBits()].Part)
	}
	for _, one := range s.files[first] {
		for _, other := range s.files[second] {
			if !s.spend(globCost) {
				return ""
			}
			file := sharedFile(one, other)
			if file == "" || s.views.FieldOfFile(file) != nil ||
				slices.ContainsFunc(mergers, func(m *model.Activity) bool { return s.merges(m, file, one, other) }) {
				continue
			}
			if one == other {
				return quote(one)
			}
			return "the same files (" + quote(one) + " and " + quote(other) + ")"
		}
	}
	return ""
}

// merges reports whether the merger reads the file, or at least some of what both patterns name.
func (s *clashes) merges(m *model.Activity, file, one, other string) bool {
	if !s.spend(globCost*(len(m.Read)+len(m.Edit)+len(m.Hide))) || s.views.Reads(m, file) {
		return true
	}
	return slices.ContainsFunc(slices.Concat(m.Read, m.Edit), func(name string) bool {
		if !isFiles(name) {
			return false
		}
		read := sharedFile(name, one)
		return read != "" && model.Matches(other, read) && s.views.Reads(m, read)
	})
}
