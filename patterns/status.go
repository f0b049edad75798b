package patterns

import (
	"slices"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// State is where a thread stands.
type State string

// The states of a thread.
const (
	Running   State = "running"
	Paused    State = "paused"
	Finished  State = "finished"
	Cancelled State = "cancelled"
	Failed    State = "failed"
)

// State returns where the thread stands.
func (t *Thread) State() State {
	switch {
	case t.path == nil:
		return Running
	case t.present().cancelled():
		return Cancelled
	case len(t.Failures()) > 0:
		return Failed
	case len(t.present().open()) == 0 && !t.newer && !t.recovering():
		return Finished
	case t.present().paused():
		return Paused
	}
	return Running
}

// recovering reports whether the owner's client has yet to say how the thread goes on after a recovery tree.
func (t *Thread) recovering() bool {
	present := t.present()
	return slices.ContainsFunc(t.trees, func(tree *node) bool {
		return tree.caller() == tree && present.recovering(tree.task.opener, tree.step.Failure)
	})
}

// Result returns how a finished thread ended: the result of its stop, or else those of its branches. What a recovery
// of the whole thread came to takes the place of what went before.
func (t *Thread) Result() string {
	present := t.present()
	var results []string
	stopped := false
	for _, n := range t.ordered() {
		switch {
		case !present.stands(n):
		case n.step.Kind == KindRecover && n.task.opener.ofThread() && present.comeback(n) == "":
			results, stopped = slices.Clone(n.way.results), n.way.stops
		case stopped:
		case n.way.stops:
			results, stopped = n.way.results, true
		default:
			for _, result := range n.way.results {
				if !slices.Contains(results, result) {
					results = append(results, result)
				}
			}
		}
	}
	return strings.Join(results, ", ")
}

// current returns the latest version of every part. What came too late for its merger only fills gaps.
func (c *cut) current() document {
	if c.latest != nil {
		return c.latest
	}
	c.latest, c.late = document{}, map[*node]bool{}
	ordered := c.thread.ordered()
	for _, n := range slices.Backward(ordered) {
		if len(c.thread.rounds) > 0 && c.stands(n) && c.inVain(n) {
			c.late[n] = true
		}
	}
	for _, n := range ordered {
		if !c.counts(n) {
			continue
		}
		for _, versions := range [][]*version{n.writes, n.cleared} {
			for i, v := range versions {
				before := c.latest[v.Part]
				if !beside(v.Part) && (!c.late[n] || before == nil || before[0].cleared && slices.Contains(v.replaces, before[0])) {
					c.latest[v.Part] = versions[i : i+1 : i+1]
				}
			}
		}
	}
	return c.latest
}

// inVain reports whether all that the step sent on came to mergers that closed without it.
// Later steps have been looked at already.
func (c *cut) inVain(n *node) bool {
	for _, opened := range n.opens {
		if closer := c.winner(opened); closer == nil || !c.late[closer] {
			return false
		}
	}
	for _, a := range n.arrivals {
		closer := c.winner(a.round.task)
		if !c.closed(a.round) || closer != nil && slices.Contains(closer.used, a) && !c.late[closer] {
			return false
		}
	}
	return len(n.step.Opens) > 0
}

// Overview returns the latest version of every part that any of the people may read. It completes nothing.
func (t *Thread) Overview(values Values, readers ...string) *Sheet {
	doc := document{}
	for _, person := range readers {
		reads := t.readerOf(person)
		for part, versions := range t.present().current() {
			if reads(versions[0].Version) {
				doc[part] = versions
			}
		}
	}
	return (&Sheet{path: t.path, doc: doc, values: values}).fill()
}

// Outdated returns, for each decision that sent the document on, the parts that it was based on and that have changed
// since. A decision that the same person has made again is left out.
func (t *Thread) Outdated() map[string][]Change {
	type decider struct {
		view   view
		holder string
	}
	current, present := t.present().current(), t.present()
	again, outdated := map[decider]bool{}, map[string][]Change{}
	for _, n := range slices.Backward(t.ordered()) {
		if n.step.Kind != KindComplete || n.task.view.activity.Subflow || !present.stands(n) || again[decider{n.task.view, n.actor()}] {
			continue
		}
		again[decider{n.task.view, n.actor()}] = true
		if n.step.Outcome == "" || n.goesBack() || present.late[n] {
			continue
		}
		for _, part := range n.doc.parts() {
			seen, latest := n.doc[part][0], current[part]
			if name, _ := splitPart(part); len(latest) == 0 || seen.node == n && t.path.Keyed(name) || latest[0].cleared {
				continue // an own entry is the decision, not what it was based on
			}
			if latest[0] != seen && n.task.view.reads(part) && !seen.lineage(latest[0].node.depth)[latest[0]] {
				outdated[n.id] = append(outdated[n.id], Change{Old: seen.Version, New: latest[0].Version})
			}
		}
	}
	return outdated
}

// goesBack reports whether the step only returns the document to earlier activities, which is to ask for a change.
func (n *node) goesBack() bool {
	order := n.way.path.graph.Order
	return len(n.way.targets) > 0 &&
		!slices.ContainsFunc(n.way.targets, func(to int) bool { return order[to] > order[n.activity()] })
}

// PartLabel returns what to call a part on a screen.
func (p *Path) PartLabel(part string) string {
	name, key := splitPart(part)
	leaf := p.views.Leaf(name)
	switch {
	case part == CommentPart:
		return "Comment"
	case part == EvidencePart:
		return "Reply as it came"
	case leaf == nil:
		return strings.TrimPrefix(part, model.FilePrefix)
	}
	label := Label(leaf.Field)
	if i := strings.LastIndex(name, "."); i >= 0 {
		label = p.groupLabel(name[:i]) + ": " + label
	}
	if key != "" {
		label += " (" + key + ")"
	}
	return label
}

// Updated returns the latest time that any valid step bears.
func (t *Thread) Updated() time.Time {
	var latest time.Time
	for _, n := range t.ordered() {
		if n.step.At.After(latest) {
			latest = n.step.At
		}
	}
	return latest
}
