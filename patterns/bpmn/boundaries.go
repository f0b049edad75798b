package bpmn

import (
	"cmp"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// maxRepeats is how many turns of a timer's cycle are written out.
const maxRepeats = 10

// catcher is a boundary event, or the start of an event subprocess.
type catcher struct {
	// handler is the node at which the work goes on, in the scope in.
	event, handler *element
	in             *scope
	// interrupts is what it cancels, if anything.
	interrupts *scope
	thrown     bool
}

// reported reports whether it comes from within the work, and not from outside.
func (c *catcher) reported() bool {
	return c.event.event("error") != nil || c.event.event("escalation") != nil || c.event.event("cancel") != nil
}

// caught returns the route that is taken when the event happens.
func (b *builder) caught(c *catcher) route {
	if c.interrupts == nil {
		return b.enter(c.in, c.handler)
	}
	return all(b.enter(c.in, c.handler), c.interrupts.cancel())
}

// caughtIn is caught for an event that closes the one step of its activity, so that only watchers are left to cancel.
func (b *builder) caughtIn(work *scope, c *catcher) route {
	return all(b.enter(c.in, c.handler), work.watch.cancel())
}

// catcherOf returns the nearest catcher of what an event throws. One that names it goes before one that takes any.
func (b *builder) catcherOf(s *scope, thrower *element, kind string) *catcher {
	code := func(event *element) string {
		named := b.find(event.event(kind).attr(kind + "Ref"))
		return cmp.Or(named.attr(kind+"Code"), named.id())
	}
	for ; s != nil; s = s.parent {
		for _, exactly := range []bool{true, false} {
			for _, c := range s.catchers {
				if c.event.event(kind) != nil && (code(c.event) == code(thrower) || !exactly && (code(c.event) == "" || code(thrower) == "")) {
					c.thrown = true
					return c
				}
			}
		}
	}
	return nil
}

// watch has a step wait for the event for as long as the scope runs.
func (b *builder) watch(s *scope, c *catcher) {
	if !c.reported() {
		b.addWatcher(s, c)
		return
	}
	b.unthrown = append(b.unthrown, func() {
		if !c.thrown {
			b.addWatcher(s, c)
		}
	})
}

func (b *builder) addWatcher(s *scope, c *catcher) {
	if c.event.is("boundaryEvent") && timerOf(c.event).span == "" {
		b.listenOnlyMeanwhile(c.event)
	}
	turns := 1
	if t := timerOf(c.event); c.interrupts == nil && c.event.event("timer") == nil {
		turns = endless
	} else if c.interrupts == nil && t.repeats > maxRepeats {
		b.approximate(c.event, "it repeats for as long as the work lasts, and not only %d times", t.repeats)
		turns = endless
	} else if c.interrupts == nil && t.repeats != 0 {
		turns = t.repeats
	}
	again := b.helper(s.watch, c.event)
	next := again.route()
	for range max(turns, 1) {
		watcher := b.wait(s.watch, c.event, all(b.caught(c), next))
		watcher.pinned, next = true, watcher.route()
	}
	if turns == endless {
		again.leadsTo(next)
	}
	s.watchers = append(s.watchers, next)
}

// boundaries returns the scope of an activity's own work, with its boundary events as catchers.
func (b *builder) boundaries(s *scope, e *element) *scope {
	work := b.within(s)
	work.watch = b.within(work)
	for _, event := range e.boundaries {
		if event.event("compensate") != nil || event.settings.derived() {
			continue
		}
		c := &catcher{event: event, handler: event, in: s}
		if event.flag("cancelActivity", true) || event.event("error") != nil {
			c.interrupts = work
		}
		work.catchers = append(work.catchers, c)
	}
	return work
}

// interruptTask gives a task the outcomes and rules that stand for its interrupting events. It returns the others.
func (b *builder) interruptTask(task *step, catchers []*catcher) (rest []*catcher) {
	if task.Due == "" {
		task.Due = earliest(catchers)
	}
	due, timed := lengthOf(task.Due)
	outcomes := names{"done": true}
	for _, c := range catchers {
		rule := model.Rule{When: model.Due, Do: model.Divert}
		switch t, own := timerOf(c.event), c.event.settings; {
		case own != nil && own.Else:
			task.Else = new(b.caughtIn(task.scope, c))
			continue
		case own != nil && own.Rule != nil:
			rule.When, rule.Of, rule.If = own.Rule.When, own.Rule.Of, own.Rule.If
		case c.interrupts == nil || len(c.event.events) > 1 || t.date != "" || t.span != "" && !timed:
			rest = append(rest, c)
			continue
		case t.span != "":
			b.noteTimer(c.event, t)
			if length, _ := lengthOf(t.span); length > due {
				rule.Of = "+" + spanOf(length-due)
			} else if length < due {
				rule.Of = "-" + spanOf(due-length)
			}
		case c.reported() || c.event.event("conditional") != nil:
			name := outcomes.claim(oneLine(cmp.Or(c.event.name(), b.find(c.event.event("error").attr("errorRef")).name(), title(c.event)), maxOutcome), " ")
			b.approximate(c.event, "whoever has the task reports it, as the outcome %q", name)
			task.Outcomes[0].Name = "done"
			task.Outcomes = append(task.Outcomes, model.Outcome{Name: name, Route: b.caughtIn(task.scope, c)})
			continue
		default:
			rule.When, rule.Of = model.Signalled, b.listenOnlyMeanwhile(c.event)
		}
		rule.Route = new(b.caughtIn(task.scope, c))
		task.Rules = append(task.Rules, rule)
	}
	return rest
}

// earliest returns the time of the first timer that interrupts, or "".
func earliest(catchers []*catcher) string {
	var spans []string
	for _, c := range catchers {
		if span := timerOf(c.event).span; span != "" && c.interrupts != nil && c.event.settings == nil {
			spans = append(spans, span)
		}
	}
	if len(spans) == 0 {
		return ""
	}
	return slices.MinFunc(spans, func(a, b string) int {
		one, _ := lengthOf(a)
		other, _ := lengthOf(b)
		return cmp.Compare(one, other)
	})
}

// receive waits for a receive task's message, or for an event that interrupts it. It returns the other catchers.
func (b *builder) receive(work *scope, e *element, then route) (waiting *step, rest []*catcher) {
	branches := b.occasions(e, then)
	for _, c := range work.catchers {
		if c.interrupts == nil || timerOf(c.event).date != "" {
			rest = append(rest, c)
		} else {
			branches = append(branches, b.occasions(c.event, b.caughtIn(work, c))...)
		}
	}
	return b.await(work, e, branches), rest
}
