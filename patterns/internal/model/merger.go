package model

import "slices"

// Merger is what the routes alone say about one merger. Its slices are indexed by node.
type Merger struct {
	// Number is its place in Graph.Mergers.
	Number int
	Node   int
	// Source is the node whose step begins a round: the immediate dominator, before the fan-out of an "each".
	Source int
	// Boundary marks the source, the merger itself and every later merger.
	Boundary []bool
	// Feeds marks the activities that can reach the merger without passing its boundary.
	Feeds []bool
	// Multiplies marks the feeders of which one task may end in several arrivals.
	Multiplies []bool
	// Back marks where a branch is on its way back to the source.
	Back []bool
	// Funnel gives, for each feeder, the last inner merger that all its ways pass, or -1.
	Funnel []int
}

func (g *Graph) findMergers(sorted []int) {
	g.mergerAt = make([]*Merger, len(g.Next))
	for _, node := range sorted {
		if !g.joins(node) {
			continue
		}
		m := &Merger{Number: len(g.Mergers), Node: node, Source: g.source(node)}
		g.bound(m)
		// A merger fed by one that gathers an "each" cannot have its rounds inside that fan-out.
		for _, inner := range g.Mergers {
			if m.Feeds[inner.Node] && inner.Source != m.Source && g.Dominates(inner.Source, m.Source) {
				m.Source = inner.Source
				g.bound(m)
			}
		}
		g.findMultipliers(m)
		g.findWaysBack(m)
		g.findFunnels(m)
		g.Mergers = append(g.Mergers, m)
		g.mergerAt[node] = m
	}
}

// source climbs from the immediate dominator to before an "each", also across a plain sequence after one: with
// nothing split in between, the fan-out is the only thing that the merger can be there to gather.
func (g *Graph) source(merger int) int {
	source := g.idom[merger]
	for node := source; node != g.Root && !g.joins(node); node = g.idom[node] {
		if g.FansOut(node) {
			if node != source && !g.plainBetween(node, merger) {
				break
			}
			source = g.idom[node]
		} else if node == source && source != g.idom[merger] {
			break
		}
	}
	return source
}

// plainBetween reports whether nothing splits or joins on the ways from one node to another.
func (g *Graph) plainBetween(from, to int) bool {
	between := g.Leading(to, func(node int) bool { return node == from || node == to || !g.Dominates(from, node) })
	for node, is := range between {
		if is && (g.Splits(node) || g.joins(node)) {
			return false
		}
	}
	return true
}

func (g *Graph) bound(m *Merger) {
	m.Boundary = make([]bool, len(g.Next))
	// Where several entries of a catalogue share a tree, each of them begins a round of its mergers.
	shared := m.Source == g.Root && !g.Ordinary[m.Node]
	for node := range m.Boundary {
		m.Boundary[node] = node == m.Source || g.joins(node) && g.Order[node] >= g.Order[m.Node] ||
			shared && node != g.Root && g.path.Activities[node].Recovers != nil
	}
	m.Feeds = g.Leading(m.Node, func(node int) bool { return m.Boundary[node] })
}

func (g *Graph) findMultipliers(m *Merger) {
	m.Multiplies = make([]bool, len(g.Next))
	g.spread(m.Multiplies, func(node int) bool {
		return m.Feeds[node] && (g.Splits(node) || slices.ContainsFunc(g.Next[node], func(next int) bool {
			return m.Feeds[next] && (g.FansOut(next) || m.Multiplies[next])
		}))
	})
}

// findWaysBack marks the source, the activities before it, and those from which every route leads to these.
func (g *Graph) findWaysBack(m *Merger) {
	m.Back = g.Leading(m.Source, func(node int) bool { return m.Boundary[node] || g.Dominates(m.Source, node) })
	m.Back[m.Source] = true
	g.spread(m.Back, func(node int) bool {
		back := !m.Boundary[node] && !m.Feeds[node] && len(g.Next[node]) > 0
		g.path.Activities[node].Walk(func(r *Route) {
			back = back && (len(r.Branches) > 0 || r.Kind == Notify || r.Kind == Raise || r.Kind == Cancel ||
				r.Kind == To && m.Back[g.Index[r.Name]])
		})
		return back
	})
}

func (g *Graph) findFunnels(m *Merger) {
	m.Funnel = slices.Repeat([]int{-1}, len(g.Next))
	for _, inner := range g.Mergers {
		if !m.Feeds[inner.Node] {
			continue
		}
		around := g.Leading(m.Node, func(node int) bool { return m.Boundary[node] || node == inner.Node })
		for node, feeds := range m.Feeds {
			if feeds && !around[node] {
				m.Funnel[node] = inner.Node
			}
		}
	}
}

// spread marks activities for which holds is true, until there are no more. It may depend on the marks of their successors.
func (g *Graph) spread(marks []bool, holds func(node int) bool) {
	var queue []int
	for node := range g.Root {
		queue = append(queue, node)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if node := queue[0]; !marks[node] && holds(node) {
			marks[node], queue = true, append(queue, g.previous[node]...)
		}
	}
}
