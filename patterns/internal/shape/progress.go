package shape

import (
	"slices"

	"example.org/lwe/internal/outline"
	"example.org/lwe/patterns/internal/model"
)

// Exit is how a step left a task. At most one of Else, Skip and Rule is set; Rule counts from 1.
type Exit struct {
	Outcome    string
	Else, Skip bool
	Rule       int
	// Picks are the branches that it took at each "first" and "any".
	Picks [][]int
}

// Node returns the node of an activity of the unfolded path, or nil if an amendment has removed it.
func (s *Shape) Node(a *model.Activity) *outline.Node {
	if i, found := s.find(a); found {
		return &s.Nodes[i]
	}
	return nil
}

func (s *Shape) find(a *model.Activity) (node int, found bool) {
	if a.Stays == nil {
		node, found = s.boxes[a.Name]
		return node, found
	}
	for i, n := range s.Nodes { // of two like choices after one activity, it is the one that the thread has reached
		if r := s.awaits[i]; r != nil && n.Activity == a.Stays.Name && (!found || n.State != outline.Untouched) &&
			slices.EqualFunc(r.Branches, a.Outcomes, func(b model.Route, o model.Outcome) bool { return b.On == o.Name }) {
			node, found = i, true
		}
	}
	return node, found
}

// Begin marks the start of a thread.
func (s *Shape) Begin() {
	s.Thread, s.Nodes[0].State, s.Edges[0].Taken = true, outline.Done, true
}

// Leave marks the way that a step took from an activity of the unfolded path. Of a step that was made before an
// amendment, it marks what the path still has.
func (s *Shape) Leave(unfolded *model.Activity, exit Exit) {
	node, found := s.find(unfolded)
	if !found {
		return
	}
	picks, a := exit.Picks, s.activity(unfolded.Name)
	switch r := s.awaits[node]; {
	case r != nil:
		if i := slices.IndexFunc(r.Branches, func(b model.Route) bool { return b.On == exit.Outcome }); i >= 0 {
			s.trace(&r.Branches[i], &picks)
		}
	case exit.Else:
		s.trace(a.Else, &picks)
	case exit.Rule > 0 && exit.Rule <= len(a.Rules):
		s.trace(a.Rules[exit.Rule-1].Route, &picks)
	case exit.Rule == 0:
		if i := slices.IndexFunc(a.Outcomes, func(o model.Outcome) bool { return o.Name == exit.Outcome || exit.Skip }); i >= 0 {
			s.trace(&a.Outcomes[i].Route, &picks)
			s.traceRules(a, &picks)
		}
	}
}

// traceRules follows the rules on "done", which model.Unfold makes further branches of every outcome.
func (s *Shape) traceRules(a *model.Activity, picks *[][]int) {
	for _, rule := range a.Rules {
		if rule.When == model.Done && rule.Route != nil && (rule.If == "" || slices.Contains(pick(picks), 0)) {
			s.trace(rule.Route, picks)
		}
	}
}

func pick(picks *[][]int) (picked []int) {
	if len(*picks) > 0 {
		picked, *picks = (*picks)[0], (*picks)[1:]
	}
	return picked
}

func (s *Shape) trace(r *model.Route, picks *[][]int) {
	if r == nil {
		return
	}
	for _, i := range s.edges[r] {
		s.Edges[i].Taken = true
		if to := &s.Nodes[s.Edges[i].To]; to.Kind != outline.Activity && to.Kind != outline.SubflowEnd {
			to.State = outline.Done
		}
	}
	var picked []int
	if r.Kind == model.First || r.Kind == model.Any {
		picked = pick(picks)
	}
	for i := range r.Branches {
		if r.Kind == model.All || slices.Contains(picked, i) {
			s.trace(&r.Branches[i], picks)
		}
	}
}
