package patterns

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// Tiding is something that a person should know about a signal or a cancel signal of theirs.
type Tiding struct {
	// Occasion tells it from every other.
	Occasion string
	// Text is empty once it no longer holds.
	Text string
	// Raise is the signal that they are asked for, if any.
	Raise string
}

// Tidings returns which signals are awaited from the people, and which of theirs have come too late.
func (t *Thread) Tidings(people []string) []Tiding {
	if !t.HasChores() && (t.path == nil || len(t.path.model.Signals) == 0) {
		return nil
	}
	present := t.present()
	var tidings []Tiding
	for _, held := range t.opened {
		for _, signal := range held.wants() {
			if !slices.ContainsFunc(present.raisers(signal), func(raiser string) bool { return slices.Contains(people, raiser) }) {
				continue
			}
			tiding := Tiding{Occasion: "awaited " + held.id + " " + signal.Name, Raise: signal.Name}
			if present.awaits(held, signal.Name) {
				tiding.Text = fmt.Sprintf("%s waits for the signal %q, which you may raise.", held.waiter(), signal.Name)
			}
			tidings = append(tidings, tiding)
		}
		if closer := present.winner(held); closer != nil {
			for _, late := range present.tooLateFor(closer) {
				if slices.Contains(people, late.step.By) {
					tidings = append(tidings, Tiding{Occasion: "too late " + late.id + held.id, Text: lateness(late, closer)})
				}
			}
		}
	}
	return tidings
}

func (t *task) waiter() string {
	if t.waits() {
		return fmt.Sprintf("After %q, the document", t.title())
	}
	return fmt.Sprintf("%q", t.title())
}

// wants returns the signals, of those that people raise, without which the task's milestone or choice stays put.
func (t *task) wants() []model.Signal {
	var wanted []model.Signal
	for _, signal := range t.view.path.model.Signals {
		if t.view.activity.After == signal.Name || t.chooses(signal.Name) {
			wanted = append(wanted, signal)
		}
	}
	return wanted
}

func (t *task) chooses(signal string) bool {
	return t.waits() && slices.ContainsFunc(t.view.activity.Outcomes, func(o model.Outcome) bool { return o.Name == signal })
}

// awaits reports whether the task is open and has yet to hear the signal, or at a choice any other.
func (c *cut) awaits(t *task, signal string) bool {
	switch {
	case !c.live(t) || c.ended(t) != nil:
		return false
	case t.chooses(signal):
		return !slices.ContainsFunc(t.view.activity.Outcomes, func(o model.Outcome) bool { return len(c.unheard(t, o.Name)) > 0 })
	}
	return t.view.activity.After == signal && !c.milestoneReached(t)
}

// tooLateFor returns the steps that would have decided or cancelled the task, had the closer not closed it. Whoever
// raised a signal knowing of the closer is left out, since they were warned.
func (c *cut) tooLateFor(closer *node) []*node {
	held := closer.task
	if held == nil || len(c.thread.calls) == 0 || !c.counts(closer) || held.goesOnErrand(closer.step) {
		return nil
	}
	switch closer.step.Kind {
	case KindWithdraw:
		return nil
	case KindPick:
		return slices.DeleteFunc(c.raisingsFor(held), func(n *node) bool {
			return n.step.Kind != KindSignal || n.ancestry.has(closer.index) || !slices.Contains(c.unheard(held, n.step.Signal), n) ||
				n.id == closer.step.About
		})
	default:
		// The end of a subflow is no work to save, and its own stop sends cancel signals to all that went before.
		return slices.DeleteFunc(c.cancellers(held), func(n *node) bool {
			stops := slices.ContainsFunc(n.arrivals, func(a *arrival) bool { return a.round.task.view.activity.Subflow })
			return n == closer || held.view.activity.Subflow || stops && n.ancestry.has(closer.index) ||
				slices.Contains(n.causes(), closer)
		})
	}
}

func lateness(late, closer *node) string {
	if closer.step.Kind != KindPick {
		return fmt.Sprintf("Your cancel signal came too late for %q: the work had left %s, and goes on.",
			closer.task.title(), closer.step.By)
	}
	return fmt.Sprintf("Your signal %q came too late: %s. It decides nothing, unless the document comes to such a choice again.",
		late.step.Signal, decided(closer))
}

func decided(pick *node) string {
	by := fmt.Sprintf("the signal %q", pick.step.Outcome)
	if pick.step.About == "" {
		by = "its time of " + pick.step.Outcome
	}
	return fmt.Sprintf("the choice after %q was already decided by %s", pick.task.title(), by)
}

// concerned returns who has to hear of a step for the sake of their tidings: those whose signals its tasks wait for,
// and those whom it has forestalled.
func (c *cut) concerned(n *node) []string {
	var people []string
	tasks := slices.Clone(n.opens)
	for _, a := range n.arrivals {
		tasks = append(tasks, a.round.task)
	}
	if n.task != nil {
		tasks = append(tasks, n.task) // the wait is over
	}
	for _, held := range tasks {
		for _, signal := range held.wants() {
			for _, role := range signal.By {
				if !held.view.path.model.Role(role).Guest {
					people = append(people, c.playing(role)...)
				}
			}
		}
	}
	for _, late := range c.tooLateFor(n) {
		people = append(people, late.step.By)
	}
	return people
}

// SignalWarning says why raising a signal now may not do what the person means, or returns "".
func (t *Thread) SignalWarning(signal string) string {
	present := t.present()
	if slices.ContainsFunc(present.open(), func(open *task) bool {
		return present.awaits(open, signal) ||
			slices.ContainsFunc(open.rules(), func(r model.Rule) bool { return r.When == model.Signalled && r.Of == signal })
	}) {
		return ""
	}
	var raised, choice string
	for _, n := range t.ordered() {
		switch {
		case !present.counts(n):
		case slices.Contains(n.way.signals, signal):
			raised = fmt.Sprintf("%s has already raised %q", n.step.By, signal)
		case n.step.Kind == KindPick && n.task.chooses(signal):
			choice = decided(n)
		}
	}
	for _, open := range present.open() {
		for _, outcome := range open.view.activity.Outcomes {
			if open.chooses(signal) && outcome.Name != signal && len(present.unheard(open, outcome.Name)) > 0 {
				choice = fmt.Sprintf("the signal %q was already raised for the choice after %q", outcome.Name, open.title())
			}
		}
	}
	reasons := slices.DeleteFunc([]string{raised, choice}, func(reason string) bool { return reason == "" })
	if len(reasons) == 0 {
		return ""
	}
	return strings.Join(reasons, ", and ") + "; this raising counts only if something waits for it later"
}
