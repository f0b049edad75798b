package check

import (
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// naming checks that the roles which activities name are known by the time they are needed.
func (c *checker) naming() {
	waitsForAll := make([]bool, c.graph.Root+1)
	for _, m := range c.graph.Mergers {
		join := c.path.Activities[m.Node].Join
		waitsForAll[m.Node] = join == model.JoinAll || join > 1 && join >= c.mostArrivals(m)
	}
	for _, role := range c.path.Roles {
		holds := func(a model.Activity) bool { return a.By == role.Name }
		if !c.namedLater(role.Name) || !slices.ContainsFunc(c.path.Activities, holds) {
			continue
		}
		names := make([]bool, c.graph.Root+1)
		for node, a := range c.path.Activities {
			names[node] = slices.Contains(a.Names, role.Name)
		}
		unnamed := c.unnamed(names, waitsForAll)
		for node, a := range c.path.Activities {
			if m := c.graph.MergerAt(node); holds(a) && m != nil {
				c.mergerHolder(m, names, unnamed)
			} else if holds(a) && unnamed[node] {
				c.errorf(a.LineOf("by"),
					`%s can be reached before anyone has named %s; put that role in the "names" of an `+
						"activity that always comes first", quote(a.Name), quote(a.By))
			}
		}
	}
}

// unnamed marks the nodes that can be reached before any of those marked in names is done.
func (c *checker) unnamed(names, waitsForAll []bool) []bool {
	passable := map[int]bool{}
	unnamed := make([]bool, c.graph.Root+1)
	for _, node := range c.reach([]int{c.graph.Root}, func(from, to int) bool {
		if names[from] || !waitsForAll[to] {
			return !names[from]
		}
		if _, known := passable[to]; !known {
			passable[to] = c.opensUnnamed(c.graph.MergerAt(to), names)
		}
		return passable[to]
	}) {
		unnamed[node] = true
	}
	return unnamed
}

// opensUnnamed reports whether a whole round can pass with no branch naming the role. One branch that always names
// it is enough, since the merger waits for that branch.
func (c *checker) opensUnnamed(m *model.Merger, names []bool) bool {
	if !slices.ContainsFunc(c.backwards, func(node int) bool { return m.Feeds[node] && names[node] }) {
		return true
	}
	quiet := c.mark(func(marks []bool, node int) bool {
		if !m.Feeds[node] {
			return node == m.Node || !m.Back[node] // a way back to the source supersedes the round
		}
		return !names[node] && c.someRoute(node, func(r *model.Route) bool { return c.passes(r, marks) })
	})
	arriving := c.mark(func(marks []bool, node int) bool {
		return node == m.Node || m.Feeds[node] && quiet[node] &&
			c.someRoute(node, func(r *model.Route) bool { return c.arrives(r, quiet, marks) })
	})
	return slices.ContainsFunc(c.sourceRoutes(m), func(r *model.Route) bool { return c.arrives(r, quiet, arriving) })
}

// passes reports whether the route can be taken through quiet activities only, without stopping the thread.
func (c *checker) passes(r *model.Route, quiet []bool) bool {
	passes := func(branch model.Route) bool { return c.passes(&branch, quiet) }
	switch r.Kind {
	case model.To:
		return quiet[c.graph.Index[r.Name]]
	case model.All:
		return !slices.ContainsFunc(r.Branches, func(branch model.Route) bool { return !passes(branch) })
	default:
		return r.Kind == model.End || slices.ContainsFunc(r.Branches, passes)
	}
}

// arrives is passes, with at least one branch coming to the merger.
func (c *checker) arrives(r *model.Route, quiet, arriving []bool) bool {
	if r.Kind == model.To {
		return arriving[c.graph.Index[r.Name]]
	}
	return (r.Kind != model.All || c.passes(r, quiet)) &&
		slices.ContainsFunc(r.Branches, func(branch model.Route) bool { return c.arrives(&branch, quiet, arriving) })
}

// mergerHolder checks that every branch of a round knows, and agrees, whom to send its component to.
func (c *checker) mergerHolder(m *model.Merger, names, unnamed []bool) {
	a := &c.path.Activities[m.Node]
	if unnamed[m.Source] && !names[m.Source] {
		remedy := `take that role out of "names", so that it is named at the start`
		if m.Source != c.graph.Root {
			remedy = `put that role in the "names" of ` + quote(c.path.Activities[m.Source].Name)
		}
		c.errorf(a.LineOf("by"), "%s holds the merger %s, and must be known when its branches split; %s",
			quote(a.By), quote(a.Name), remedy)
		return
	}
	for _, node := range c.backwards {
		if inner := &c.path.Activities[node]; m.Feeds[node] && names[node] {
			c.errorf(inner.LineOf("names:"+a.By, "names"),
				"%s names %s again while branches are on their way to that role's merger %s; name it only once",
				quote(inner.Name), quote(a.By), quote(a.Name))
		}
	}
}
