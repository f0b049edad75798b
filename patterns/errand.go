package patterns

import (
	"cmp"
	"fmt"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

const (
	maxErrands = 20
	maxTitle   = 200
)

// Errand is an activity that a holder adds of their own: someone whom the document goes to before it comes back.
type Errand struct {
	Holder       string `json:"holder"`
	Title        string `json:"title"`
	Instructions string `json:"instructions,omitempty"`
	// Edit lets them change what the asker may. Otherwise they read the asker's view, and comment.
	Edit bool `json:"edit,omitempty"`
}

// errands is where a task's document goes, one after another, before it returns to the asker. The task is then an
// errand for the first of them or, if none is left, the asker's own again.
type errands struct {
	asker string
	left  []Errand
}

func (t *task) onErrand() bool { return t.errands != nil && len(t.errands.left) > 0 }

// goesOnErrand reports whether the step sends the document to an errand or back from one, rather than along a route.
func (t *task) goesOnErrand(step Step) bool {
	return t != nil && (step.Kind == KindAsk || step.Kind == KindComplete && t.onErrand())
}

func (t *task) afterErrand(step Step) *errands {
	if step.Kind == KindAsk {
		return &errands{asker: step.actor(), left: step.Errands}
	}
	return &errands{asker: t.errands.asker, left: t.errands.left[1:]}
}

func (e *errands) opening(from *task) Opening {
	opening := Opening{Activity: from.view.activity.Name, Holder: e.asker, Item: from.view.item}
	if len(e.left) > 0 {
		opening.Holder = e.left[0].Holder
	}
	return opening
}

// openErrand opens the next task of the same activity. No round begins or ends by it.
func (t *Thread) openErrand(n *node) {
	opened := &task{id: n.id + "/0", view: n.task.view, holder: n.step.Opens[0].Holder, opener: n, errands: n.task.afterErrand(n.step)}
	opened.view.readOnly = opened.onErrand() && !opened.errands.left[0].Edit
	n.opens = []*task{opened}
	t.register(opened)
}

func (t *task) title() string {
	if t.onErrand() {
		return t.errands.left[0].Title
	}
	return titleOf(t.view.activity)
}

// describe changes what differs in a task that comes of an errand. The activity's service has run before it.
func (e *errands) describe(task *Task) {
	if e == nil {
		return
	}
	if task.Service, task.External, task.Auto = "", "", false; len(e.left) > 0 {
		task.Instructions, task.Outcomes, task.MayAsk, task.AskedBy = e.left[0].Instructions, nil, false, e.asker
	}
}

func (c *cut) mayAsk(t *task, step Step) error {
	switch {
	case !t.view.activity.Ask || t.onErrand():
		return fmt.Errorf("the path does not let the holder of %q ask others first", t.title())
	case len(step.Errands) == 0 || len(step.Errands) > maxErrands:
		return fmt.Errorf("a document goes on 1 to %d errands at a time", maxErrands)
	}
	for _, errand := range step.Errands {
		switch {
		case !isAddress(errand.Holder) || errand.Holder == step.By:
			return fmt.Errorf("an errand needs someone else's address, not %.80q", errand.Holder)
		case errand.Title == "" || len(errand.Title) > maxTitle || len(errand.Instructions) > maxReason:
			return fmt.Errorf("an errand needs a title of at most %d bytes, and instructions of at most %d", maxTitle, maxReason)
		case errand.Edit && c.unfit(t, errand.Holder) != nil:
			return fmt.Errorf("%w, or ask them only to read and comment", c.unfit(t, errand.Holder))
		}
	}
	return nil
}

func normalErrands(typed []Errand) ([]Errand, error) {
	var normal []Errand
	for _, errand := range typed {
		var err error
		if errand.Holder, err = model.Address(errand.Holder); err != nil {
			return nil, err
		}
		errand.Title = cmp.Or(strings.Join(strings.Fields(errand.Title), " "), "Give your opinion")
		normal = append(normal, errand)
	}
	return normal, nil
}
