package patterns

import (
	"cmp"
	"regexp"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// refusal is an outcome of one branch despite which a merger was completed, at the end of the trail.
type refusal struct {
	activity, merger *model.Activity
	outcome          string
	trail            *trail
}

var refusalName = regexp.MustCompile(`(?i)^(reject|refus|declin|deny|denie|veto|no$)`)

// refusing returns the steps of a round that refuse, and yet do not keep its merger shut. A merger that counts its
// arrivals is meant to do without a branch that ends.
func (x *explorer) refusing(r *round) []*node {
	merger := r.task.view.activity
	if len(r.splits) == 0 || merger.Subflow {
		return nil
	}
	var found []*node
	for _, member := range r.members {
		for _, n := range member.closers {
			if n.step.Kind != KindComplete || len(member.view.activity.Outcomes) < 2 ||
				len(n.way.failures)+len(n.way.cancels) > 0 {
				continue
			}
			goesOn := slices.ContainsFunc(n.way.targets, func(to int) bool {
				return to == r.merger.Node || r.merger.Feeds[to]
			})
			ends := len(n.way.targets)+len(n.way.signals) == 0
			if (goesOn || merger.Join == model.JoinAll) &&
				(ends || refusalName.MatchString(n.step.Outcome) && !x.asksAgain(n, r.merger)) {
				found = append(found, n)
			}
		}
	}
	return found
}

// asksAgain reports whether the step's branch can come back to the same activity before it reaches the merger.
func (x *explorer) asksAgain(n *node, m *model.Merger) bool {
	key := [2]int{n.activity(), m.Node}
	if x.facts.returns[key] == nil {
		x.facts.returns[key] = x.path.graph.Leading(n.activity(), func(node int) bool { return m.Boundary[node] })
	}
	return slices.ContainsFunc(n.way.targets, func(to int) bool {
		return to == n.activity() || x.facts.returns[key][to]
	})
}

func (x *explorer) noteRefusal(closer *node, t *trail) {
	if closer.task.round == nil {
		return
	}
	merger := closer.task.view.activity
	for _, n := range x.refusing(closer.task.round) {
		found := refusal{n.task.view.activity, merger, n.step.Outcome, t}
		if len(x.refusals) < maxFlaws && !slices.ContainsFunc(x.refusals,
			func(other refusal) bool { return other.merger == merger }) &&
			(merger.Join == model.JoinAll || slices.Contains(closer.task.causes(closer.used), n)) {
			x.refusals = append(x.refusals, found)
		}
	}
}

func (x *explorer) refusalWarnings() []Finding {
	var findings []Finding
	for _, r := range x.refusals {
		i := slices.IndexFunc(r.activity.Outcomes, func(o model.Outcome) bool { return o.Name == r.outcome })
		findings = append(findings, x.finding(cmp.Or(r.activity.Outcomes[i].Route.Line,
			r.activity.LineOf("outcomes")), true,
			"%s in %s does not keep the merger %s from opening: %s → %s opens; if it should, write {stop: RESULT} or lead back",
			model.Quote(r.outcome), model.Quote(r.activity.Name), model.Quote(r.merger.Name), r.trail.before.run(), r.merger.Name))
	}
	return findings
}
