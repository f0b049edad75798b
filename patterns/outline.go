package patterns

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"slices"
	"time"

	"example.org/lwe/internal/outline"
	"example.org/lwe/patterns/internal/model"
	"example.org/lwe/patterns/internal/shape"
	"example.org/lwe/patterns/internal/source"
)

// Outline is a path as a graph, for LWE's own diagrams. What it holds may change from one version to the next.
type Outline = outline.Outline

// OutlineAt outlines the path in a folder, whatever its mistakes. It returns nil if the file cannot be parsed, or is
// far beyond the limits of a path.
func OutlineAt(fsys fs.FS, folder string) *Outline {
	if written := source.Sketch(fsys, folder); written != nil {
		if s := shape.Of(written); s != nil {
			return &s.Outline
		}
	}
	return nil
}

// Outline outlines the path.
func (p *Path) Outline() *Outline { return &p.shape().Outline }

// shape starts from the compiled bytes, since the model has been unfolded.
func (p *Path) shape() *shape.Shape {
	var written model.Path
	_ = json.Unmarshal(p.compiled, &written) // the model came from them
	return shape.Of(&written)
}

// Outline outlines the thread's path with what is done, where the document is, and what is late at the given time.
// It returns nil before the first step has come.
func (t *Thread) Outline(values Values, now time.Time) *Outline {
	if t.path == nil {
		return nil
	}
	s, present := t.path.shape(), t.present()
	s.Begin()
	for _, n := range t.ordered() {
		if task := cmp.Or(n.task, n.subject); task != nil {
			if node := s.Node(task.view.activity); node != nil {
				node.Steps = append(node.Steps, n.id)
			}
		}
		if n.task != nil && present.stands(n) && !n.task.goesOnErrand(n.step) {
			outlineStep(s, n)
		}
	}
	for _, task := range t.Tasks() {
		if node := s.Node(t.tasks[task.ID].view.activity); node != nil {
			t.outlineTask(node, task, values, now)
		}
	}
	return &s.Outline
}

func outlineStep(s *shape.Shape, n *node) {
	step, activity := n.step, n.task.view.activity
	node := s.Node(activity)
	switch {
	case node == nil || step.Kind == KindWithdraw:
		return
	case step.Kind == KindFail:
		node.State, node.People = outline.Failed, nil
		return
	case step.Kind == KindComplete || step.Kind == KindPick || step.Kind == KindRecover:
		if node.State = outline.Done; !slices.Contains(node.People, n.actor()) {
			node.People = append(node.People, n.actor())
		}
	}
	s.Leave(activity, shape.Exit{
		Outcome: step.Outcome, Else: step.Kind == KindElse, Skip: step.Kind == KindSkip, Rule: step.Rule, Picks: step.Picks,
	})
}

func (t *Thread) outlineTask(node *outline.Node, task Task, values Values, now time.Time) {
	if node.State < outline.Waiting {
		node.People = nil
	}
	if !slices.Contains(node.People, task.Holder) {
		node.People = append(node.People, task.Holder)
	}
	state, due := outline.Open, t.Due(task, values)
	if !due.IsZero() && (node.Due.IsZero() || due.Before(node.Due)) {
		node.Due = due
	}
	switch {
	case !due.IsZero() && due.Before(now) && !task.Choice && !t.present().paused():
		state = outline.Late
	case task.Choice || !task.Ready || task.Blocked != "" || t.NotBefore(task, values).After(now):
		state = outline.Waiting
	}
	if node.State = max(node.State, state); task.Merger && !task.Ready {
		node.Have, node.Need = len(task.Arrivals), task.Need
	}
}
