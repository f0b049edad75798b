package patterns

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// Signal is a signal that a person may raise by command.
type Signal struct {
	Name string
	// Roles are those whose people it names.
	Roles []Role
	// Awaited says that some open task listens for it.
	Awaited bool
}

// Signals returns the signals that the person may raise now.
func (t *Thread) Signals(person string) []Signal {
	if t.path == nil || t.State() == Finished || t.State() == Cancelled {
		return nil
	}
	present := t.present()
	var signals []Signal
	for _, declared := range t.path.model.Signals {
		if !slices.Contains(present.raisers(declared), person) {
			continue
		}
		signal := Signal{Name: declared.Name, Awaited: slices.ContainsFunc(present.open(), func(open *task) bool {
			activity := *open.view.activity
			if present.milestoneReached(open) {
				activity.After = ""
			}
			return listens(&activity, declared.Name)
		})}
		for _, role := range declared.Names {
			signal.Roles = append(signal.Roles, describeRole(t.path.model.Role(role), nil))
		}
		signals = append(signals, signal)
	}
	return signals
}

func (c *cut) raisers(signal model.Signal) []string {
	var raisers []string
	for _, role := range signal.By {
		raisers = append(raisers, c.playing(role)...)
	}
	return raisers
}

// Signal drafts the step that raises a signal. The reason may say how it came, as by phone.
func (t *Thread) Signal(by, name string, roles map[string][]string, reason string) (step Step, err error) {
	var names []string
	for _, declared := range t.path.model.Signals {
		if names = append(names, declared.Name); strings.EqualFold(declared.Name, strings.TrimSpace(name)) {
			name = declared.Name
		}
	}
	switch state := t.State(); {
	case !slices.Contains(names, name):
		return step, fmt.Errorf("%q is not a signal that anyone may raise in this thread%s", name, didYouMean(name, names))
	case state == Finished || state == Cancelled:
		return step, fmt.Errorf("the thread is already %s, so nothing would hear the signal", state)
	case len(reason) > maxReason:
		return step, fmt.Errorf("the comment is longer than %d bytes; shorten it", maxReason)
	}
	step = t.draft(KindSignal, by)
	step.Signal, step.Reason = name, reason
	if step.Roles, err = normalRoles(roles); err != nil {
		return step, err
	}
	return step, t.judgeSignal(&node{step: step}, t.present())
}

func (t *Thread) judgeSignal(n *node, before *cut) error {
	step, declared := n.step, t.path.model.Signal(n.step.Signal)
	if raisers := before.raisers(declared); !slices.Contains(raisers, step.By) {
		return fmt.Errorf("%s may not raise the signal %.80q; %s", step.By, step.Signal,
			cmp.Or(prefixed("that is for ", raisers), "only the path itself does"))
	}
	for _, role := range declared.Names {
		if len(step.Roles[role]) == 0 {
			return unnamed(role)
		}
	}
	n.way.signals = []string{step.Signal}
	// Whether a "not" holds depends on the branch that hears it, too; here it is held to the people known from the start.
	_, err := t.path.name(before.castOf(t.nodes[0]), step.Roles, declared.Names)
	n.roles = step.Roles
	return err
}

func prefixed(prefix string, people []string) string {
	if len(people) == 0 {
		return ""
	}
	return prefix + strings.Join(people, " or ")
}

func (t *task) waits() bool { return t.view.activity.Stays != nil }

// listens reports whether the activity's milestone, choice or rules wait for the signal.
func listens(a *model.Activity, signal string) bool {
	return a.After == signal ||
		a.Stays != nil && slices.ContainsFunc(a.Outcomes, func(o model.Outcome) bool { return o.Name == signal }) ||
		slices.ContainsFunc(a.Rules, func(r model.Rule) bool { return r.When == model.Signalled && r.Of == signal })
}

// raisings returns the steps whose raising of a signal the task hears, oldest first.
func (c *cut) raisings(t *task, signal string) []*node {
	transient := c.thread.path.model.Signal(signal).Transient
	return slices.SortedFunc(slices.Values(slices.DeleteFunc(slices.Clone(c.thread.calls), func(n *node) bool {
		return !slices.Contains(n.way.signals, signal) || !c.counts(n) || transient && t.opener.ancestry.has(n.index)
	})), compareRaisings)
}

// compareRaisings orders by the authors' clocks, except that a cause comes before its effect.
func compareRaisings(a, b *node) int {
	if a != b && (a.ancestry.has(b.index) || b.ancestry.has(a.index)) {
		return a.depth - b.depth
	}
	return cmp.Or(a.step.At.Compare(b.step.At), strings.Compare(a.id, b.id))
}

// raisingsFor returns the steps that raise any signal for which the task listens.
func (c *cut) raisingsFor(t *task) []*node {
	return slices.DeleteFunc(slices.Clone(c.thread.calls), func(n *node) bool {
		return !c.counts(n) || !slices.ContainsFunc(n.way.signals, func(signal string) bool { return listens(t.view.activity, signal) })
	})
}

// knownListeners returns the people of the activities that a step's signals and cancel signals concern, as far as its
// author knew them. They may have no task yet.
func (c *cut) knownListeners(n *node) []string {
	if len(n.way.signals)+len(n.way.cancels) == 0 || !c.counts(n) {
		return nil
	}
	then := c.thread.cutOf(n.ancestry)
	var listeners []string
	for node := range c.thread.path.model.Activities {
		activity := c.thread.path.activity(node)
		if slices.Contains(n.way.cancels, node) || slices.ContainsFunc(n.way.signals, func(s string) bool { return listens(activity, s) }) {
			listeners = append(listeners, then.playing(activity.By)...)
		}
	}
	return listeners
}

func (c *cut) milestoneReached(t *task) bool {
	return t.view.activity.After == "" || t.errands != nil || len(c.raisings(t, t.view.activity.After)) > 0
}

// holdUp says what a task waits for besides its components, and from whom, or returns "".
func (c *cut) holdUp(t *task) string {
	activity := t.view.activity
	switch {
	case c.yielded(t) != "":
		return c.yielded(t)
	case t.waits():
		var awaited []string
		for _, outcome := range activity.Outcomes {
			if _, err := model.ParseSpan(outcome.Name); err == nil {
				awaited = append(awaited, outcome.Name+" to pass")
			} else {
				awaited = append(awaited, c.describeSignal(outcome.Name))
			}
		}
		return "it waits for " + strings.Join(awaited, ", or for ")
	case !c.milestoneReached(t):
		return "it waits for " + c.describeSignal(activity.After)
	case activity.Lock == "" || c.lockedBy(t) == t:
		return ""
	}
	if other := c.lockedBy(t); other != nil {
		return fmt.Sprintf("it waits for its turn, until %s has done %q", strings.Join(c.holders(other), " or "), other.title())
	}
	return "it waits for its turn, which the owner's LWE gives (" + c.thread.owner + ")"
}

// describeSignal names a signal and whoever can raise it.
func (c *cut) describeSignal(signal string) string {
	path := c.thread.path
	from := c.raisers(path.model.Signal(signal))
	for node := range path.model.Activities {
		activity, raises := path.activity(node), false
		activity.Walk(func(r *model.Route) { raises = raises || r.Kind == model.Raise && r.Name == signal })
		if raises {
			from = append(from, fmt.Sprintf("%s (in %q)", cmp.Or(strings.Join(c.playing(activity.By), " or "), activity.By), titleOf(activity)))
		}
	}
	return fmt.Sprintf("the signal %q%s", signal, prefixed(" from ", from))
}

// unheard returns the raisings of a signal that a choice has not used yet. Each person, and each item, at one choice
// hears every raising once; what they have used is gone, too, for whoever has the choice on a later turn of a loop.
func (c *cut) unheard(t *task, signal string) []*node {
	return slices.DeleteFunc(c.raisings(t, signal), func(raising *node) bool {
		return slices.ContainsFunc(c.thread.opened, func(other *task) bool {
			if other.view != t.view {
				return false
			}
			pick := c.winner(other)
			if pick == nil || pick.step.Kind != KindPick || pick.step.Outcome != signal ||
				other.holder != t.holder && !t.opener.ancestry.has(pick.index) {
				return false
			}
			used := c.thread.byID[pick.step.About]
			return used != nil && used.repeats(raising)
		})
	})
}

func (c *cut) mayPick(t *task, step Step) error {
	if _, err := model.ParseSpan(step.Outcome); err == nil && step.About == "" && len(step.Roles) == 0 {
		return nil // whether the time had come is for readers to dispute
	}
	for _, raising := range c.unheard(t, step.Outcome) {
		if raising.id == step.About && maps.EqualFunc(step.Roles, raising.names(), slices.Equal) {
			return nil
		}
	}
	return errors.New("it acts on a signal that nobody had raised, or that was used up")
}

// repeats reports whether two steps do the same thing, as two devices may: they close one task, or follow one of its
// rules on one occasion.
func (n *node) repeats(other *node) bool {
	return n == other || n.step.Task != "" && n.step.Task == other.step.Task && (n.task != nil && other.task != nil ||
		n.step.Rule == other.step.Rule && n.step.About == other.step.About && n.step.Repeat == other.step.Repeat)
}

// heeds reports whether the step acts on a signal or a cancel signal that the loser sent and the winner does not.
func (t *Thread) heeds(n, loser, winner *node) bool {
	of := n.concerns()
	if n.step.Kind == KindWithdraw {
		target := t.path.graph.Index[of.view.activity.Seen().Name]
		return n.step.About == loser.id && !slices.Contains(winner.way.cancels, target)
	}
	return of != nil && slices.ContainsFunc(loser.way.signals, func(signal string) bool {
		return !slices.Contains(winner.way.signals, signal) &&
			(n.step.About == loser.id && listens(of.view.activity, signal) ||
				n.step.Kind == KindComplete && of.view.activity.After == signal &&
					len(t.present().raisings(of, signal)) == 0)
	})
}

// names returns the roles that a raising names.
func (n *node) names() people {
	if n.step.Kind != KindSignal {
		return nil
	}
	return n.step.Roles
}

// cancellers returns the steps whose cancel signal binds the task: it is of the activity, in the same round as the
// canceller, and does not follow from it.
func (c *cut) cancellers(t *task) []*node {
	graph := c.thread.path.graph
	target := graph.Index[t.view.activity.Seen().Name]
	return slices.DeleteFunc(slices.Clone(c.thread.calls), func(n *node) bool {
		if !slices.Contains(n.way.cancels, target) || !c.counts(n) {
			return true
		}
		from := cmp.Or(n.task, n.subject)
		split := graph.Before(from.view.node, target)
		return from.latest(split) != t.latest(split) || slices.Contains(t.causes(nil), n) || c.undoer(n) != nil ||
			t.round == nil && t.opener.rewind != nil && t.opener.knows(n)
	})
}

// latest returns the latest step of an activity in the chain that opened the task, or else the first step.
func (t *task) latest(activity int) *node {
	n := t.opener
	for {
		switch {
		case n.rewind != nil:
			n = n.rewind.target.task.opener
		case n.task != nil && (n.activity() != activity || !n.takesRoute()):
			n = n.task.opener
		default:
			return n
		}
	}
}

func (c *cut) cancelledBy(t *task) string {
	if cancellers := c.cancellers(t); len(cancellers) > 0 {
		return slices.MinFunc(cancellers, compareNodes).step.By + " has cancelled it, and LWE is about to withdraw it"
	}
	return ""
}
