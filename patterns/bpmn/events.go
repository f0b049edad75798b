package bpmn

import (
	"cmp"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// wait adds the step at which a document waits for an event, or for an activity's message.
func (b *builder) wait(s *scope, e *element, then route) *step {
	if date := timerOf(e).date; date != "" && len(e.events) == 1 {
		day := b.newVariable(title(e), model.Date)
		day.Value = `"` + date + `"`
		b.approximate(e, "it happens at the start of %s, the date in the field %s", date, day.Name)
		waiting := b.helper(s, e)
		waiting.pinned, waiting.NotBefore = true, day.Name
		waiting.leadsTo(then)
		return waiting
	}
	if e.flag("parallelMultiple", false) {
		b.approximate(e, "the first of its events is enough")
	}
	return b.await(s, e, b.occasions(e, then))
}

// occasions returns a branch of an await for each thing that a node waits for.
func (b *builder) occasions(e *element, then route) []route {
	var branches []route
	t := timerOf(e)
	if t.span != "" {
		branches = append(branches, on(t.span, then))
		b.noteTimer(e, t)
	}
	if t.span == "" || len(e.events) > 1 {
		branches = append(branches, on(b.signalHeardBy(e), then))
	}
	return branches
}

func (b *builder) noteTimer(e *element, t timer) {
	if t.guessed {
		b.approximate(e, "its timer is empty, so its time, %s, is taken from its name", t.span)
	} else if t.rounded {
		b.approximate(e, "its time is rounded to %s", t.span)
	}
}

// await adds a step that takes the first of the branches. Of several times, only the earliest can come.
func (b *builder) await(s *scope, e *element, branches []route) *step {
	var kept []route
	for _, branch := range branches {
		length, timed := lengthOf(branch.On)
		i := slices.IndexFunc(kept, func(other route) bool {
			_, alsoTimed := lengthOf(other.On)
			return other.On == branch.On || timed && alsoTimed
		})
		if i < 0 {
			kept = append(kept, branch)
			continue
		}
		if earlier, _ := lengthOf(kept[i].On); length < earlier {
			kept[i], branch = branch, kept[i]
		}
		b.leaveOut(e, "its way on after %s is never taken, since another comes first", branch.On)
	}
	waiting := b.helper(s, e)
	if e.isGateway() {
		waiting.Title = cmp.Or(e.name(), "Wait")
	} else if !e.is("receiveTask") {
		waiting.Title = oneLine("Wait: "+title(e), maxTitle)
	}
	waiting.leadsTo(route{Kind: model.Await, Branches: kept})
	return waiting
}

// throw returns the route through an end event or a throwing one.
func (b *builder) throw(s *scope, e *element) route {
	if own := e.settings.leaf(); own != nil && e.is("endEvent") {
		return *own
	}
	onward := func() route {
		if e.is("endEvent") {
			return s.end(result(e))
		}
		return b.onward(s, e)
	}
	var then route
	switch {
	case e.event("link") != nil:
		then = b.link(s, e)
	case e.event("terminate") != nil:
		then = b.terminate(s, e)
	case e.event("error") != nil, e.event("cancel") != nil:
		then = b.fail(s, e)
	case e.event("escalation") != nil:
		then = b.escalate(s, e, onward)
	case e.event("compensate") != nil:
		then = b.compensate(s, e, onward())
	default:
		if then = onward(); len(e.events) == 0 && len(e.receivers) == 0 && !e.is("endEvent") {
			b.leaveOut(e, "it only marks a point on the way")
		}
	}
	then = all(then, b.send(e))
	if e.event("message") != nil && len(e.receivers) == 0 {
		b.approximate(e, "nothing in the model receives its message, so a person sends it")
		sending := b.task(s, e, then)
		sending.Title = oneLine("Send message: "+cmp.Or(e.name(), b.message(e).name(), "done"), maxTitle)
		return sending.route()
	}
	return then
}

func (b *builder) link(s *scope, e *element) route {
	if e.target != nil {
		return b.enter(s, e.target)
	}
	b.refuse(e, "is a link that no catching link of its name continues; add one, or draw a sequence flow")
	return ending("")
}

// terminate ends every branch of the event's own process or subprocess.
func (b *builder) terminate(s *scope, e *element) route {
	whole := s
	for whole.parent != nil && (whole.parent.container == whole.container || whole.container.isEventSubprocess()) {
		whole = whole.parent
	}
	if whole.parent == nil {
		return b.stop(whole, result(e))
	}
	return all(whole.exit.next(), whole.cancel())
}

// stop ends a pool, and with it the thread unless there are other pools.
func (b *builder) stop(s *scope, result string) route {
	if len(b.pools) == 1 {
		return route{Kind: model.Stop, Name: result}
	}
	for s.parent != nil {
		s = s.parent
	}
	return all(ending(result), s.cancel())
}

// fail returns the route after an error or cancel end event.
func (b *builder) fail(s *scope, e *element) route {
	kind := "error"
	if e.event(kind) == nil {
		kind = "cancel"
	}
	c := b.catcherOf(s, e, kind)
	if c == nil {
		b.approximate(e, "nothing catches it, so it ends all the work of its pool, with its name as the result")
		return b.stop(s, cmp.Or(result(e), b.find(e.event(kind).attr("errorRef")).name(), kind))
	}
	if kind == "cancel" {
		return b.compensate(s, e, b.caught(c))
	}
	return b.caught(c)
}

func (b *builder) escalate(s *scope, e *element, onward func() route) route {
	switch c := b.catcherOf(s, e, "escalation"); {
	case c == nil:
		b.leaveOut(e, "nothing catches its escalation, so the work simply goes on")
		return onward()
	case c.interrupts != nil:
		return b.caught(c)
	default:
		return all(onward(), b.caught(c))
	}
}
