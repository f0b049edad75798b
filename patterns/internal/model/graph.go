package model

import "slices"

// Graph is a path's activities and routes. Nodes are indexes into Path.Activities; Root, one past the last, is the
// step that starts a thread.
type Graph struct {
	path  *Path
	Root  int
	Index map[string]int
	// Next lists where each node's routes lead, in the order written.
	Next [][]int
	// Order is each node's place in reverse postorder, or -1 where no route leads to it.
	Order []int
	// Ordinary marks the nodes to which the start leads. Root also leads to the others: recovery trees, and activities
	// that an amendment has retired.
	Ordinary []bool
	// Mergers are in reverse postorder.
	Mergers  []*Merger
	mergerAt []*Merger
	idom     []int
	// previous lists the activities whose routes lead to each node.
	previous [][]int
}

// NewGraph analyses a path that has at least one activity. Routes to activities that do not exist are ignored.
func NewGraph(p *Path) *Graph {
	g := &Graph{path: p, Root: len(p.Activities), Index: map[string]int{}}
	for i, a := range p.Activities {
		g.Index[a.Name] = i
	}
	g.Next, g.previous = make([][]int, g.Root+1), make([][]int, g.Root+1)
	g.Next[g.Root] = []int{0}
	for i := range p.Activities {
		p.Activities[i].Walk(func(r *Route) {
			if to, ok := g.Index[r.Name]; ok && r.Kind == To && !slices.Contains(g.Next[i], to) {
				g.Next[i], g.previous[to] = append(g.Next[i], to), append(g.previous[to], i)
			}
		})
	}
	sorted := g.sort()
	g.findDominators(sorted)
	g.findMergers(sorted)
	return g
}

// MergerAt returns the merger at a node, or nil.
func (g *Graph) MergerAt(node int) *Merger { return g.mergerAt[node] }

// sort fills in Order and returns the reachable nodes in that order.
func (g *Graph) sort() []int {
	var sorted []int
	seen := make([]bool, len(g.Next))
	var visit func(int)
	visit = func(node int) {
		seen[node] = true
		for _, next := range g.Next[node] {
			if !seen[next] {
				visit(next)
			}
		}
		sorted = append(sorted, node)
	}
	visit(0)
	g.Ordinary = slices.Clone(seen)
	for node, a := range g.path.Activities {
		if !seen[node] && (a.Recovers != nil || a.Retired) {
			g.Next[g.Root] = append(g.Next[g.Root], node)
			visit(node)
		}
	}
	sorted = append(sorted, g.Root)
	slices.Reverse(sorted)
	g.Order = slices.Repeat([]int{-1}, len(g.Next))
	for place, node := range sorted {
		g.Order[node] = place
	}
	return sorted
}

// findDominators iterates to a fixed point in reverse postorder (the method of Cooper, Harvey and Kennedy).
func (g *Graph) findDominators(sorted []int) {
	g.idom = slices.Repeat([]int{-1}, len(g.Next))
	g.idom[g.Root] = g.Root
	for changed := true; changed; {
		changed = false
		for _, from := range sorted {
			for _, to := range g.Next[from] {
				if g.Ordinary[to] && !g.Ordinary[from] && from != g.Root {
					continue // a way in from a recovery tree must not move the source of an ordinary merger
				}
				common := from
				if g.idom[to] >= 0 {
					common = g.commonDominator(from, g.idom[to])
				}
				if common != g.idom[to] {
					g.idom[to], changed = common, true
				}
			}
		}
	}
}

func (g *Graph) commonDominator(a, b int) int {
	for a != b {
		if g.Order[a] > g.Order[b] {
			a = g.idom[a]
		} else {
			b = g.idom[b]
		}
	}
	return a
}

// Dominates reports whether every way from the start to b passes a. A reachable node dominates itself.
func (g *Graph) Dominates(a, b int) bool {
	return g.Order[a] >= 0 && g.Order[b] >= 0 && g.commonDominator(a, b) == a
}

// Leading returns the nodes from which some way leads to target, neither starting at nor passing a blocked node.
func (g *Graph) Leading(target int, blocked func(int) bool) []bool {
	leads := make([]bool, len(g.Next))
	for queue := []int{target}; len(queue) > 0; queue = queue[1:] {
		for _, node := range g.previous[queue[0]] {
			if !leads[node] && g.Order[node] >= 0 && !blocked(node) {
				leads[node], queue = true, append(queue, node)
			}
		}
	}
	return leads
}

// Splits reports whether one step of the node may send the document several ways at once.
func (g *Graph) Splits(node int) bool {
	splits := false
	if node != g.Root {
		g.path.Activities[node].Walk(func(r *Route) { splits = splits || r.Parallel() })
	}
	return splits
}

// FansOut reports whether the node is an "each" activity.
func (g *Graph) FansOut(node int) bool { return node != g.Root && g.path.Activities[node].Each != "" }

func (g *Graph) joins(node int) bool { return node != g.Root && g.path.Activities[node].Join != 0 }

// Before returns the last node that every way to either of two passes before it reaches them, and before the fan-out
// of any "each". Its steps tell one round of the two from the next.
func (g *Graph) Before(a, b int) int {
	if g.Order[a] < 0 || g.Order[b] < 0 {
		return g.Root
	}
	node := g.commonDominator(g.idom[a], g.idom[b])
	for g.FansOut(node) {
		node = g.idom[node]
	}
	return node
}
