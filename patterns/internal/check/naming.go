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
		if !c.namedLater(role.Name) {
			continue
		}
		n := c.newNaming(role.Name)
		n.findUnnamed(waitsForAll)
		for _, node := range c.backwards {
			n.holder(node)
			n.addressees(node)
		}
	}
}

// naming follows one role through the path.
type naming struct {
	*checker
	named string
	// names marks the activities that name the role, and signals holds the signals that do.
	names   []bool
	signals map[string]bool
	// unnamed marks the nodes that can be reached before it is named.
	unnamed []bool
}

func (c *checker) newNaming(role string) *naming {
	n := &naming{checker: c, named: role, names: make([]bool, c.graph.Root+1), signals: map[string]bool{}}
	for node, a := range c.path.Activities {
		n.names[node] = slices.Contains(a.Names, role)
	}
	for _, s := range c.path.Signals {
		n.signals[s.Name] = slices.Contains(s.Names, role)
	}
	return n
}

// untold visits the routes that can be taken without a signal naming the role on the way.
func (n *naming) untold(r *model.Route, visit func(*model.Route)) {
	if n.signals[r.On] {
		return
	}
	visit(r)
	for i := range r.Branches {
		n.untold(&r.Branches[i], visit)
	}
}

// silently visits the routes that a step of the activity can take without the role being named. A task that a rule
// or "else" closes names nobody.
func (n *naming) silently(node int, visit func(*model.Route)) {
	a := &n.path.Activities[node]
	for i := range a.Outcomes {
		if !n.names[node] {
			n.untold(&a.Outcomes[i].Route, visit)
		}
	}
	if a.Else != nil {
		n.untold(a.Else, visit)
	}
	for _, rule := range a.Rules {
		if rule.Route != nil && (!n.names[node] || rule.When != model.Done) {
			n.untold(rule.Route, visit)
		}
	}
}

func (n *naming) findUnnamed(waitsForAll []bool) {
	silent := map[[2]int]bool{{n.graph.Root, 0}: true}
	for _, node := range n.backwards {
		n.silently(node, func(r *model.Route) {
			if r.Kind == model.To {
				silent[[2]int{node, n.graph.Index[r.Name]}] = true
			}
		})
	}
	passable := map[int]bool{}
	n.unnamed = make([]bool, n.graph.Root+1)
	for _, node := range n.reach([]int{n.graph.Root}, func(from, to int) bool {
		if goes := silent[[2]int{from, to}]; !goes || !waitsForAll[to] {
			return goes
		}
		if _, known := passable[to]; !known {
			passable[to] = n.opensUnnamed(n.graph.MergerAt(to))
		}
		return passable[to]
	}) {
		n.unnamed[node] = true
	}
}

func (n *naming) holder(node int) {
	switch a, m := &n.path.Activities[node], n.graph.MergerAt(node); {
	case a.By != n.named:
	case m != nil:
		n.mergerHolder(m)
	case n.unnamed[node]:
		n.errorf(a.LineOf("by"), `%s can be reached before anyone has named %s; put that role in the "names" of an `+
			"activity that always comes first", quote(a.Name), quote(a.By))
	}
}

// addressees checks the letters and takeovers of an activity.
func (n *naming) addressees(node int) {
	if !n.unnamed[node] {
		return
	}
	tooSoon := func(line int, what string) {
		n.errorf(line, `%s can come before anyone has named %s; put that role in the "names" of an activity that `+
			"always comes first", what, quote(n.named))
	}
	n.silently(node, func(r *model.Route) {
		if r.Kind == model.Notify && r.Name == n.named {
			tooSoon(r.LineOf("notify"), "this letter")
		}
	})
	for _, rule := range n.path.Activities[node].Rules {
		if rule.Do == model.Reassign && rule.Name == n.named {
			tooSoon(rule.LineOf("do"), "this rule")
		}
	}
}

// alwaysNames reports whether no task of the activity can be closed without naming the role.
func (n *naming) alwaysNames(node int) bool {
	a := &n.path.Activities[node]
	return n.names[node] && a.Else == nil &&
		!slices.ContainsFunc(a.Rules, func(r model.Rule) bool { return r.Do == model.Divert && r.When != model.Done })
}

// opensUnnamed reports whether a whole round can pass with no branch naming the role. One branch that always names
// it is enough, since the merger waits for that branch.
func (n *naming) opensUnnamed(m *model.Merger) bool {
	if !slices.ContainsFunc(n.backwards, func(node int) bool { return m.Feeds[node] && n.mayName(node) }) {
		return true
	}
	quiet := n.mark(func(marks []bool, node int) bool {
		if !m.Feeds[node] {
			return node == m.Node || !m.Back[node] // a way back to the source supersedes the round
		}
		return !n.alwaysNames(node) && n.someRoute(node, func(r *model.Route) bool { return n.passes(r, marks) })
	})
	arriving := n.mark(func(marks []bool, node int) bool {
		return node == m.Node || m.Feeds[node] && quiet[node] &&
			n.someRoute(node, func(r *model.Route) bool { return n.arrives(r, quiet, marks) })
	})
	return slices.ContainsFunc(n.sourceRoutes(m), func(r *model.Route) bool { return n.arrives(r, quiet, arriving) })
}

// passes reports whether the route can be taken through quiet activities only, without stopping the thread.
func (n *naming) passes(r *model.Route, quiet []bool) bool {
	passes := func(branch model.Route) bool { return n.passes(&branch, quiet) }
	switch {
	case n.signals[r.On] || r.Kind == model.Stop || r.Kind == model.Fail:
		return false
	case r.Kind == model.To:
		return quiet[n.graph.Index[r.Name]]
	case r.Kind == model.All:
		return !slices.ContainsFunc(r.Branches, func(branch model.Route) bool { return !passes(branch) })
	default:
		return len(r.Branches) == 0 || slices.ContainsFunc(r.Branches, passes)
	}
}

// arrives is passes, with at least one branch coming to the merger.
func (n *naming) arrives(r *model.Route, quiet, arriving []bool) bool {
	if n.signals[r.On] {
		return false
	}
	if r.Kind == model.To {
		return arriving[n.graph.Index[r.Name]]
	}
	return (r.Kind != model.All || n.passes(r, quiet)) &&
		slices.ContainsFunc(r.Branches, func(branch model.Route) bool { return n.arrives(&branch, quiet, arriving) })
}

// mayName reports whether the activity, or a signal that it awaits, can name the role.
func (n *naming) mayName(node int) bool {
	names := n.names[node]
	n.path.Activities[node].Walk(func(r *model.Route) { names = names || n.signals[r.On] })
	return names
}

// beginsUnnamed reports whether the source can send a branch towards the merger without naming the role, or before
// a signal names it for another branch of the same round.
func (n *naming) beginsUnnamed(m *model.Merger) bool {
	if m.Source == n.graph.Root {
		return true
	}
	towards := func(r *model.Route) bool {
		leads := false
		r.Walk(func(inner *model.Route) {
			to := n.graph.Index[inner.Name]
			leads = leads || inner.Kind == model.To && (to == m.Node || m.Feeds[to])
		})
		return leads
	}
	begins := false
	n.silently(m.Source, func(r *model.Route) {
		ways := 0
		for i := range r.Branches {
			if !exclusive(r) && towards(&r.Branches[i]) {
				ways++
			}
		}
		begins = begins || ways > 1 || r.Kind == model.To && towards(r)
	})
	return begins
}

// mergerHolder checks that every branch of a round knows, and agrees, whom to send its component to.
func (n *naming) mergerHolder(m *model.Merger) {
	a := &n.path.Activities[m.Node]
	if n.unnamed[m.Source] && n.beginsUnnamed(m) {
		remedy := `take that role out of "names", so that it is named at the start`
		if m.Source != n.graph.Root {
			remedy = `put that role in the "names" of ` + quote(n.path.Activities[m.Source].Name)
		}
		n.errorf(a.LineOf("by"), "%s holds the merger %s, and must be known when its branches split; %s",
			quote(a.By), quote(a.Name), remedy)
		return
	}
	for _, node := range n.backwards {
		if inner := &n.path.Activities[node]; m.Feeds[node] && n.mayName(node) {
			n.errorf(inner.LineOf("names:"+a.By, "names"),
				"%s names %s again while branches are on their way to that role's merger %s; name it only once",
				quote(inner.Name), quote(a.By), quote(a.Name))
		}
	}
}
