// Package shape turns a path, as it is written, into an outline. The path may have any mistake.
package shape

import (
	"slices"
	"strings"

	"example.org/lwe/internal/outline"
	"example.org/lwe/patterns/internal/model"
)

// maxEdges is more than any path within the limits has.
const maxEdges = 10_000

// Shape is an outline that knows which part of the path each node and edge stands for.
type Shape struct {
	outline.Outline
	path *model.Path
	// boxes holds the node of each activity, and roles the role of each node.
	boxes map[string]int
	roles []string
	// edges holds those that a route adds besides its branches', and awaits the routes of the deferred choices.
	edges  map[*model.Route][]int
	awaits map[int]*model.Route
}

// Of returns the shape of a path that has not been unfolded, or nil if it is far beyond the limits of one.
func Of(p *model.Path) *Shape {
	s := &Shape{path: p, boxes: map[string]int{}, edges: map[*model.Route][]int{}, awaits: map[int]*model.Route{}}
	size := len(p.Activities)
	for i := range p.Activities {
		p.Activities[i].Walk(func(*model.Route) { size++ })
	}
	if size > maxEdges {
		return nil
	}
	s.Title = p.Name
	s.add(outline.Node{Kind: outline.Start}, "")
	for i := range p.Activities {
		a := &p.Activities[i]
		s.boxes[a.Name] = s.add(s.box(a), a.By)
	}
	if len(p.Activities) > 0 && p.Activities[0].Recovers == nil {
		s.roles[0], s.Edges = s.roles[1], []outline.Edge{{From: 0, To: 1}}
	}
	for i := range p.Activities {
		s.routes(&p.Activities[i])
	}
	s.setLanes()
	return s
}

func (s *Shape) add(n outline.Node, role string) int {
	s.Nodes, s.roles = append(s.Nodes, n), append(s.roles, role)
	return len(s.Nodes) - 1
}

func (s *Shape) activity(name string) *model.Activity {
	if i := slices.IndexFunc(s.path.Activities, func(a model.Activity) bool { return a.Name == name }); i >= 0 {
		return &s.path.Activities[i]
	}
	return nil
}

func (s *Shape) title(name string) string {
	if a := s.activity(name); a != nil && a.Title != "" {
		return a.Title
	}
	return model.Humanise(name[strings.LastIndex(name, ".")+1:])
}

func (s *Shape) routes(a *model.Activity) {
	from := s.boxes[a.Name]
	if a.Recovers != nil {
		s.roles[from] = s.roleAhead(a)
	}
	for i, o := range a.Outcomes {
		e := outline.Edge{From: from}
		if o.Name != "" {
			e.Cause, e.Text = outline.Outcome, model.Humanise(o.Name)
		}
		s.follow(e, &a.Outcomes[i].Route)
	}
	if a.Else != nil {
		s.follow(outline.Edge{From: from, Cause: outline.TooFew}, a.Else)
	}
	causes := map[model.Event]outline.Cause{
		model.Arrived: outline.OnArrival, model.Started: outline.OnStart, model.Done: outline.OnDone,
		model.Due: outline.OnDue, model.Signalled: outline.OnSignal, model.Changed: outline.OnChange,
	}
	for _, rule := range a.Rules {
		if rule.Do == model.Divert && rule.Route != nil {
			s.follow(outline.Edge{From: from, Cause: causes[rule.When], Text: rule.Of, If: rule.If}, rule.Route)
		}
	}
}

// roleAhead returns the lane for the start of a recovery: that of its first activity, or else of the path's.
func (s *Shape) roleAhead(a *model.Activity) string {
	var roles []string
	a.Walk(func(r *model.Route) {
		if next := s.activity(r.Name); r.Kind == model.To && next != nil {
			roles = append(roles, next.By)
		}
	})
	return append(roles, s.roles[0])[0]
}

var kinds = map[model.RouteKind]outline.Kind{
	model.First: outline.First, model.Any: outline.Any, model.All: outline.All, model.Await: outline.Await,
	model.End: outline.End, model.Stop: outline.Stop, model.Fail: outline.Fail, model.Notify: outline.Letter,
	model.Raise: outline.Signal, model.Cancel: outline.Cancel, model.Resume: outline.Resume, model.Retry: outline.Retry,
}

// follow leads an edge along a route.
func (s *Shape) follow(e outline.Edge, r *model.Route) {
	branches := onward(r)
	if r.Kind == model.All && len(branches) == 1 && ends(branches[0]) { // what it tells is written on its end
		s.follow(e, branches[0])
		s.Nodes[len(s.Nodes)-1].Traits = s.told(r)
		return
	}
	for _, told := range s.told(r) {
		e = outline.Edge{From: s.step(e, r, tellings[told.Kind], told.Text)}
	}
	to, exists := s.boxes[r.Name]
	kind, known := kinds[r.Kind]
	switch {
	case r.Kind == model.To && exists:
		s.link(e, r, to)
	case !known:
		s.step(e, r, outline.Missing, r.Name)
	case r.Kind == model.All && len(branches) < 2 && len(r.Branches) > 0:
		for _, only := range branches {
			s.follow(e, only)
		}
	default:
		node := s.step(e, r, kind, s.text(r))
		if r.Kind == model.Await {
			s.awaits[node] = r
		}
		for _, branch := range branches {
			s.follow(branching(node, r, branch), branch)
		}
	}
}

func branching(from int, r, branch *model.Route) outline.Edge {
	switch {
	case r.Kind == model.Await:
		return outline.Edge{From: from, Cause: outline.Event, Text: branch.On}
	case branch.If != "":
		return outline.Edge{From: from, Cause: outline.Guard, Text: branch.If}
	case r.Kind == model.All || branch.Kind == "":
		return outline.Edge{From: from}
	}
	return outline.Edge{From: from, Cause: outline.Otherwise}
}

// onward returns a route's branches, without those of an "all" that only tell.
func onward(r *model.Route) []*model.Route {
	var branches []*model.Route
	for i := range r.Branches {
		if branch := &r.Branches[i]; r.Kind != model.All || !tells(branch) {
			branches = append(branches, branch)
		}
	}
	return branches
}

func tells(r *model.Route) bool {
	if r.Kind == model.All {
		return len(r.Branches) > 0 && len(onward(r)) == 0
	}
	return r.Kind == model.Notify || r.Kind == model.Raise || r.Kind == model.Cancel
}

func ends(r *model.Route) bool {
	return r.Kind == model.End || r.Kind == model.Stop || r.Kind == model.Fail
}

// tellings gives the node for what a route tells on its way.
var tellings = map[outline.TraitKind]outline.Kind{
	outline.Tells: outline.Letter, outline.Raises: outline.Signal, outline.Cancels: outline.Cancel,
}

// told returns the letters, signals and cancels among the branches of an "all".
func (s *Shape) told(r *model.Route) (t traits) {
	var cancelled []string
	for i := range r.Branches {
		if r.Kind != model.All || !tells(&r.Branches[i]) {
			continue
		}
		r.Branches[i].Walk(func(told *model.Route) {
			t.when(told.Kind == model.Notify, outline.Tells, s.text(told))
			t.when(told.Kind == model.Raise, outline.Raises, s.text(told))
			if told.Kind == model.Cancel {
				cancelled = append(cancelled, told.Name)
			}
		})
	}
	t.when(cancelled != nil, outline.Cancels, s.titles(cancelled))
	return t
}

// titles names activities, leaving out those inside a subflow that is named too.
func (s *Shape) titles(names []string) string {
	var titles []string
	for _, name := range names {
		if !slices.ContainsFunc(names, func(outer string) bool { return strings.HasPrefix(name, outer+".") }) {
			titles = append(titles, s.title(name))
		}
	}
	return strings.Join(titles, ", ")
}

func (s *Shape) text(r *model.Route) string {
	if r.Kind == model.Cancel {
		return s.title(r.Name)
	}
	return model.Humanise(r.Name)
}

// step ends an edge at a new node, in the lane in which it begins.
func (s *Shape) step(e outline.Edge, r *model.Route, kind outline.Kind, text string) int {
	node := s.add(outline.Node{Kind: kind, Text: text, Activity: s.Nodes[e.From].Activity}, s.roles[e.From])
	s.link(e, r, node)
	return node
}

func (s *Shape) link(e outline.Edge, r *model.Route, to int) {
	if e.To = to; e.Cause == outline.Always && r.Result != "" {
		e.Cause, e.Text = outline.Outcome, model.Humanise(r.Result)
	}
	s.Edges, s.edges[r] = append(s.Edges, e), append(s.edges[r], len(s.Edges))
}

// setLanes orders the roles as the flow meets them, breadth first.
func (s *Shape) setLanes() {
	next, seen := make([][]int, len(s.Nodes)), make([]bool, len(s.Nodes))
	for _, e := range s.Edges {
		next[e.From] = append(next[e.From], e.To)
	}
	lanes := map[string]int{}
	for root := range s.Nodes {
		for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
			node := queue[0]
			if seen[node] {
				continue
			}
			role := s.roles[node]
			if _, known := lanes[role]; !known {
				lanes[role], s.Lanes = len(s.Lanes), append(s.Lanes, model.Humanise(role))
			}
			s.Nodes[node].Lane, seen[node], queue = lanes[role], true, append(queue, next[node]...)
		}
	}
}
