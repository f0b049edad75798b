package patterns

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// Audit is what a reader can tell about the values behind a valid step.
type Audit struct {
	// Broken says which guard or field rule the step breaks. It holds no value, so anyone may be told.
	Broken string
	// Unchecked says that the route depends on parts that the reader does not hold.
	Unchecked bool
}

// Audit holds a step to its guards and field rules, as far as the given values allow.
func (t *Thread) Audit(id string, values Values) Audit {
	n := t.byID[id]
	if n == nil || n.index > 0 && n.task == nil {
		return Audit{}
	}
	path := n.path // it is held to the edition that its author knew
	seat := path.viewOf(0, "")
	if n.task != nil {
		seat = path.viewOf(path.graph.Index[n.task.view.activity.Name], n.task.view.item)
		seat.readOnly = n.task.view.readOnly
	}
	after := (&Sheet{path: path, seat: &seat, holder: n.actor(), doc: n.doc, values: values}).fill()
	if broken := after.brokenFields(n); broken != "" {
		return Audit{Broken: broken}
	}
	if broken := after.premature(t, n); broken != "" {
		return Audit{Broken: broken}
	}
	if slices.ContainsFunc(n.way.guards, func(guard string) bool { return !after.knows(guard) }) {
		return Audit{Unchecked: true}
	}
	due, err := path.wayOf(n.step, n.task, path.byGuards(after.nest(true, true)))
	if err != nil || !slices.EqualFunc(due.picks, n.way.picks, slices.Equal) {
		return Audit{Broken: fmt.Sprintf("%s sent the document on from %q against the condition %s",
			n.step.By, titleOf(seat.activity), strings.Join(n.way.guards, "; "))}
	}
	return Audit{}
}

// brokenFields looks at the sheet as the step left it.
func (s *Sheet) brokenFields(n *node) string {
	for _, e := range s.entries {
		written := slices.ContainsFunc(e.parts, func(part string) bool { return n.step.Writes[part] != "" })
		if !e.known || e.hidden {
			continue
		}
		if e.leaf.Type == model.Serial && n.renumbers(e.leaf.Part) {
			return fmt.Sprintf("%s changed the serial number %s, which is permanent", n.step.By, e.Name)
		}
		if accepted, err := e.accept(e.stored); written && (err != nil || !accepted.Equal(e.stored)) {
			return fmt.Sprintf("%s gave %s a value that does not fit it", n.step.By, e.Name)
		}
		if n.step.Kind == KindComplete && !e.Value.Equal(e.stored) {
			return fmt.Sprintf("%s left %s with another value than %s gives", n.step.By, e.Name, e.leaf.Value)
		}
	}
	if problems := s.problems(n.task.goesOnErrand(n.step)); n.step.Kind == KindComplete && len(problems) > 0 {
		rule, _, _ := strings.Cut(problems[0].Message, "; ")
		return fmt.Sprintf("%s completed %q although %s", n.step.By, titleOf(s.seat.activity), rule)
	}
	return ""
}

// premature holds a step to the times that its task had, by its author's own clock, and to the condition of its rule.
func (s *Sheet) premature(t *Thread, n *node) string {
	if n.task == nil || n.task.round != nil || n.path != t.path {
		return "" // a merger's times depend on which arrivals its holder had
	}
	clock := t.clockOf(n.task, s.values)
	clock.paused = 0
	var earliest time.Time
	switch n.step.Kind {
	case KindComplete:
		earliest = clock.notBefore()
	case KindPick:
		earliest, _ = clock.after(n.step.Outcome)
	case KindDivert:
		rule := n.task.view.activity.Rules[n.step.Rule-1]
		if rule.If != "" && rule.When != model.Changed && s.knows(rule.If) && !t.path.guards[rule.If].Holds(s.nest(true, true)) {
			return fmt.Sprintf("%s diverted %q against the condition %s", n.step.By, n.task.title(), rule.If)
		}
		earliest = clock.firing(rule, 0)
	default:
	}
	if n.step.At.Before(earliest) {
		return fmt.Sprintf("%s sent the document on from %q before its time", n.step.By, n.task.title())
	}
	return ""
}
