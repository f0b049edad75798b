package check

import (
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

func (c *checker) mergers() {
	waysIn := map[string]int{}
	for _, node := range c.backwards {
		c.path.Activities[node].Walk(func(r *model.Route) {
			if r.Kind == model.To {
				waysIn[r.Name]++
			}
		})
	}
	for _, m := range c.graph.Mergers {
		a := &c.path.Activities[m.Node]
		line := a.LineOf("join")
		switch most := c.mostArrivals(m); {
		case a.Join > most:
			c.errorf(line, "%s waits for %d arrivals, but at most %d can come; lower the number, or add branches",
				quote(a.Name), a.Join, most)
		case a.Subflow: // it is there to end a subflow, however few its branches
		case most < 2 && !strings.Contains(a.Name, ".") && // the last level of a recursion has lost branches
			waysIn[a.Name] == 1:
			c.warnf(line, `only one way leads to %s, so it has nothing to merge; remove "join", or lead the branches `+
				"straight to it", quote(a.Name))
		case a.Join > 0 && a.Else == nil && c.fewestArrivals(m) < a.Join:
			c.warnf(line, `fewer than %d may arrive at %s, and the thread then fails; add an "else" route`,
				a.Join, quote(a.Name))
		}
	}
}

// sourceRoutes returns the routes with which a round of the merger can begin.
func (c *checker) sourceRoutes(m *model.Merger) []*model.Route {
	if m.Source != c.graph.Root {
		return c.choices[m.Source]
	}
	routes := []*model.Route{{Kind: model.To, Name: c.path.Activities[0].Name}}
	for node, a := range c.path.Activities {
		if a.Recovers != nil && m.Boundary[node] {
			routes = append(routes, c.choices[node]...)
		}
	}
	return routes
}

// arrivals estimates the most or the fewest arrivals at a merger in one round, counting up to enough. Both err on
// the high side, which is the side that reports nothing: a way through an inner merger counts as an arrival, and an
// "each" is taken to have as many tasks as it needs.
type arrivals struct {
	*checker
	merger *model.Merger
	fewest bool
	enough int
	// from is the count for one task of each feeder.
	from []int
}

func (c *checker) countArrivals(m *model.Merger, fewest bool) *arrivals {
	n := &arrivals{checker: c, merger: m, fewest: fewest, enough: max(2, c.path.Activities[m.Node].Join+1)}
	if n.from = make([]int, c.graph.Root); fewest {
		n.from = slices.Repeat([]int{n.enough}, c.graph.Root)
	}
	for pass, changed := 0, true; changed; pass++ {
		changed = false
		for _, node := range c.backwards {
			if !m.Feeds[node] {
				continue
			}
			count := n.oneOf(c.choices[node])
			if count > n.from[node] && pass > maxNesting {
				count = n.enough // it grows with every turn of a loop
			}
			if fewest && count < n.from[node] || !fewest && count > n.from[node] {
				n.from[node], changed = count, true
			}
		}
	}
	return n
}

func (c *checker) mostArrivals(m *model.Merger) int {
	return c.countArrivals(m, false).oneOf(c.sourceRoutes(m))
}

func (c *checker) fewestArrivals(m *model.Merger) int {
	n := c.countArrivals(m, true)
	return n.onceBegun(c.sourceRoutes(m))
}

// onceBegun is oneOf without the source's choices that begin no round, such as a rejection.
func (n *arrivals) onceBegun(routes []*model.Route) int {
	count := n.enough
	for _, r := range routes {
		begins := false
		r.Walk(func(inner *model.Route) {
			node := n.graph.Index[inner.Name]
			begins = begins || inner.Kind == model.To && (node == n.merger.Node || n.merger.Feeds[node])
		})
		switch {
		case !begins:
		case exclusive(r) || r.Kind == model.Any:
			count = min(count, n.onceBegun(branchesOf(r)))
		default:
			count = min(count, n.of(r))
		}
	}
	return count
}

func branchesOf(r *model.Route) []*model.Route {
	branches := make([]*model.Route, len(r.Branches))
	for i := range r.Branches {
		branches[i] = &r.Branches[i]
	}
	return branches
}

func (n *arrivals) oneOf(routes []*model.Route) int {
	count := n.of(routes[0])
	for _, r := range routes[1:] {
		if n.fewest {
			count = min(count, n.of(r))
		} else {
			count = max(count, n.of(r))
		}
	}
	return count
}

func (n *arrivals) of(r *model.Route) int {
	switch {
	case r.Kind == model.To:
		return n.via(n.graph.Index[r.Name])
	case n.fewest && (r.Kind == model.Stop || r.Kind == model.Fail):
		return n.enough // nobody is left waiting
	case exclusive(r) || r.Kind == model.Any && n.fewest:
		return n.oneOf(branchesOf(r))
	}
	together, otherwise := 0, 0
	for i := range r.Branches {
		if branch := &r.Branches[i]; r.Kind == model.Any && branch.If == "" {
			otherwise = n.of(branch)
		} else {
			together += n.of(branch)
		}
	}
	return min(n.enough, max(together, otherwise))
}

func (n *arrivals) via(node int) int {
	if node == n.merger.Node {
		return 1
	}
	if !n.merger.Feeds[node] {
		return 0
	}
	a, tasks := &n.path.Activities[node], 1
	if a.Each != "" {
		tasks = n.enough
		if role := n.path.Role(a.By); role != nil && len(role.Fixed) > 0 && a.Each == model.EachPerson {
			tasks = len(role.Fixed)
		}
	}
	return min(n.enough, tasks*n.from[node])
}
