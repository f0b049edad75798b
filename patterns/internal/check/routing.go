package check

import "example.org/lwe/patterns/internal/model"

// The limits that code which writes a path has to keep to.
const (
	MaxActivities = maxActivities
	MaxMergers    = maxMergers
)

// Routing answers what the checker knows of routes, for code that writes a path and wants to avoid its findings.
type Routing struct {
	*model.Graph
	checker *checker
}

// NewRouting analyses a path whose routes all lead to activities that it has.
func NewRouting(p *model.Path) Routing {
	c := &checker{path: p, graph: model.NewGraph(p)}
	c.noteChoices()
	c.noteOrder()
	return Routing{c.graph, c}
}

// Choices returns the routes of which each step of the activity takes one.
func (r Routing) Choices(node int) []*model.Route { return r.checker.choices[node] }

// MostArrivals returns how many branches can reach the merger in one round, counting to one more than it needs.
func (r Routing) MostArrivals(m *model.Merger) int { return r.checker.mostArrivals(m) }

// Beside returns a function that gives, for an activity, a test of whether another may be open at the same time.
func (r Routing) Beside() func(node int) func(other int) bool {
	groups := r.checker.parallelGroups()
	return func(node int) func(int) bool {
		beside := besides(groups, node)
		return func(other int) bool { return beside.Bit(other) == 1 }
	}
}
