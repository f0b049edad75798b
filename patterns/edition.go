package patterns

import (
	"bytes"
	"maps"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// An amended thread has several editions of its path. A step is judged by the edition of its own ancestry, and what it
// did stays as it was judged: its route, its writes and its rounds. Everything else, such as what an open task reads
// and which tasks a merger waits for, follows the edition that the thread wears, which is otherwise the latest.

// editionOf returns the path after the amendments among some steps.
func (t *Thread) editionOf(steps bitset) *Path {
	path, key := t.nodes[0].path, ""
	for _, n := range t.amendments {
		if steps.has(n.index) {
			if key += n.id; t.editions[key] == nil {
				t.editions[key] = path.amendedBy(n.amendment)
			}
			path = t.editions[key]
		}
	}
	return path
}

func (p *Path) amendedBy(next *Path) *Path {
	amended := *next
	amended.model = model.Amended(p.model, next.model)
	amended.views, amended.graph = model.NewViews(amended.model), model.NewGraph(amended.model)
	amended.guards, amended.hasChores = maps.Clone(p.guards), p.hasChores || next.hasChores
	maps.Copy(amended.guards, next.guards)
	return &amended
}

// wear makes the given steps, and the tasks that they opened, follow an edition that has all their activities.
func (t *Thread) wear(p *Path, steps bitset) {
	t.path, t.whole = p, nil
	for _, held := range t.tasks {
		node, known := p.graph.Index[held.view.activity.Name]
		if known {
			held.view.path, held.view.node, held.view.activity = p, node, p.activity(node)
		}
		if r := held.round; r != nil {
			if r.members, r.entries, r.splits, r.left = nil, nil, nil, nil; known && p.graph.MergerAt(node) != nil {
				r.merger, held.holder = p.graph.MergerAt(node), r.began.roles.first(held.view.activity.By)
			}
		}
	}
	for _, n := range t.nodes {
		if n.mergersTold = nil; steps.has(n.index) {
			n.way.wear(p)
		}
	}
	for _, held := range slices.Clone(t.opened) {
		if steps.has(held.opener.index) && held.view.path == p {
			t.enrol(held)
		}
	}
	for _, n := range t.nodes {
		if steps.has(n.index) && n.takesRoute() {
			t.enterRounds(n)
		}
	}
}

func (w *way) wear(p *Path) {
	for _, nodes := range [][]int{w.targets, w.cancels} {
		for i, node := range nodes {
			nodes[i] = p.graph.Index[w.path.activity(node).Name]
		}
	}
	w.path = p
}

// mergerNamed returns the edition's merger of that name, or nil.
func (p *Path) mergerNamed(name string) *model.Merger {
	if node, known := p.graph.Index[name]; known {
		return p.graph.MergerAt(node)
	}
	return nil
}

// began returns the step that began a merger's round for whatever a step opens.
func (t *Thread) began(n *node, m *model.Merger) *node {
	for n.path != t.path {
		if own := n.path.mergerNamed(t.path.activity(m.Node).Name); own != nil {
			return n.rounds[own.Number]
		}
		switch {
		case n.rewind != nil:
			n = n.rewind.target.task.opener
		case n.task == nil || m.Boundary[n.task.view.node] && n.takesRoute():
			return n
		default:
			n = n.task.opener
		}
	}
	return n.rounds[m.Number]
}

// amendmentConflicts finds amendments made at once, and work that went to a removed activity meanwhile.
func (t *Thread) amendmentConflicts(add func(about, retry *node, reason string, steps ...*node)) {
	for i, n := range t.amendments {
		for _, earlier := range t.amendments[:i] {
			if !n.knows(earlier) && !bytes.Equal(n.step.Path, earlier.step.Path) {
				add(earlier, nil, "the path was amended in two ways at once, and only the later holds", n, earlier)
			}
		}
	}
	if len(t.amendments) == 0 {
		return
	}
	present := t.present()
	for _, n := range t.ordered() {
		if n.path == t.path || !present.stands(n) {
			continue
		}
		for _, reached := range n.reached() {
			if remover := t.remover(n, reached.view.activity); remover != nil {
				add(n, n, n.step.By+" sent the document to \""+reached.title()+"\" before hearing that an amendment removes it", n, remover)
			}
		}
	}
}

// remover returns the amendment, made at the same time as a step, that has removed an activity; or nil.
func (t *Thread) remover(n *node, a *model.Activity) *node {
	for _, amendment := range t.amendments {
		if _, has := amendment.amendment.graph.Index[a.Name]; a.Retired && !has && !n.knows(amendment) && !amendment.knows(n) {
			return amendment
		}
	}
	return nil
}

// wearLatest puts the thread back in its latest edition, after a step that was judged by another or that amends it.
func (t *Thread) wearLatest() {
	if len(t.amendments) == 0 {
		return
	}
	all := t.present().steps
	if latest := t.editionOf(all); latest != t.path {
		t.wear(latest, all)
	}
}
