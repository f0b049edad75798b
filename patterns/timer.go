package patterns

import (
	"fmt"
	"slices"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// Timer is something that a client is to do at a time.
type Timer struct {
	At time.Time
	// What says it in words, and Runner is whose client does it.
	What, Runner string
}

// Timers returns what time still has in store for an open task.
func (t *Thread) Timers(id string, now time.Time, values Values) []Timer {
	open, present := t.tasks[id], t.present()
	if !t.HasChores() {
		return nil
	}
	clock := t.clockOf(open, values)
	if open.waits() && !clock.due().IsZero() {
		return []Timer{{clock.due(), fmt.Sprintf("the document stops waiting after %q, and goes on", open.title()), present.holders(open)[0]}}
	}
	var timers []Timer
	for i, rule := range open.rules() {
		repeat := max(clock.passed(rule, now)-1, 0)
		if present.fired(open, Step{Rule: i + 1, Repeat: repeat}) {
			repeat++
		}
		at := clock.firing(rule, repeat)
		if at.IsZero() || repeat >= repeatsOf(rule) || rule.Do == model.Run {
			continue
		}
		what := fmt.Sprintf("%s unless %q is done", describeAction(rule), open.title())
		if from := clock.notBefore(); rule.Do == model.Remind && at.Before(from) {
			at = from
		}
		if rule.Do == model.Remind && (present.holdUp(open) != "" || open.round != nil && !present.gather(open.round).ready) {
			what += " or still blocked"
		}
		if rule.If != "" {
			what += ", if " + rule.If
		}
		timers = append(timers, Timer{at, what, t.owner})
	}
	slices.SortStableFunc(timers, func(a, b Timer) int { return a.At.Compare(b.At) })
	return timers
}

func describeAction(rule model.Rule) string {
	switch {
	case rule.Do == model.Remind:
		return "its holder is reminded"
	case rule.Do == model.Reassign:
		return "the task goes to the " + rule.Name
	case rule.Route.Kind == model.Notify:
		return "a letter goes to the " + rule.Route.Name
	case rule.Route.Kind == model.Raise:
		return fmt.Sprintf("the signal %q is raised", rule.Route.Name)
	case rule.Route.Kind == model.Fail:
		return "the thread fails"
	}
	return "the document goes on another way"
}
