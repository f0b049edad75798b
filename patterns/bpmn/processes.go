package bpmn

import (
	"cmp"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// expand gives steps to everything that the start of a thread leads to.
func (b *builder) expand() {
	pools := b.pools
	outermost := b.within(nil)
	outermost.pool = pools[0]
	first := b.helper(outermost, pools[0])
	first.Title, first.pinned = "Start", true
	first.leadsTo(b.beginning(outermost, pools))
	for len(b.unthrown) > 0 && b.err == nil {
		last := len(b.unthrown) - 1 // inner ones first, since their handlers may throw to outer ones
		run := b.unthrown[last]
		b.unthrown = b.unthrown[:last]
		run()
	}
	for _, run := range b.closing {
		if b.err == nil {
			run()
		}
	}
}

// poolProcesses returns the processes that run by themselves, and not only when they are called.
func (d *document) poolProcesses() []*element {
	called := map[*element]bool{}
	for _, node := range d.nodes {
		if process := d.called(node); process != node.process() {
			called[process] = true
		}
	}
	pools := slices.DeleteFunc(slices.Clone(d.processes), func(process *element) bool {
		return called[process] || len(process.having((*element).isNode)) == 0
	})
	if len(pools) == 0 {
		return []*element{d.nodes[0].process()}
	}
	return pools
}

// beginning starts every pool that no other starts. Where there are several ways to start, the starter chooses.
func (b *builder) beginning(s *scope, pools []*element) route {
	var together []route
	var others []model.Outcome
	var begun []*element
	for _, process := range pools {
		starts := slices.DeleteFunc(process.all("startEvent"), func(start *element) bool {
			return b.recoveryRoot(process, start) || len(start.out) == 0
		})
		free := slices.DeleteFunc(slices.Clone(starts), b.startedWithin)
		var ways []model.Outcome
		for _, start := range free {
			ways = append(ways, model.Outcome{Name: title(start), Route: b.beginPool(start)})
			if len(start.events) > 0 {
				b.approximate(start, "a person starts the thread when this happens")
			}
		}
		switch {
		case len(starts) == 0:
			together = append(together, b.begin(b.poolScope(process), b.looseStarts(process)))
		case len(free) < len(starts):
			others = append(others, ways...)
			continue
		case len(ways) == 1:
			together = append(together, ways[0].Route)
		default:
			b.approximate(process, "it has several start events, so whoever starts it chooses one")
			together = append(together, b.question(b.poolScope(process), free[0], "How does it start?", ways).route())
		}
		if begun = append(begun, cmp.Or(firstOf(free), process)); len(begun) > 1 {
			b.approximate(cmp.Or(process.pool, process), "no other pool starts it, so it begins with the thread, beside the first")
		}
	}
	if len(begun) == 0 && len(others) == 0 { // each pool waits for another to start it
		return b.beginPool(pools[0].first("startEvent"))
	}
	if len(begun) > 0 {
		others = slices.Insert(others, 0, model.Outcome{Name: title(begun[0]), Route: all(together...)})
	}
	if len(others) == 1 {
		return others[0].Route
	}
	b.approximate(b.root, "it has several start events, so whoever starts the thread chooses one")
	return b.question(s, b.root, "How does it start?", others).route()
}

// looseStarts returns where a process without a start event begins.
func (b *builder) looseStarts(container *element) []*element {
	starts := container.having(func(e *element) bool {
		return e.isNode() && len(e.in) == 0 && !e.is("boundaryEvent") && !e.isEventSubprocess() &&
			!e.flag("isForCompensation", false) && (e.event("link") == nil || e.throws())
	})
	if first := firstOf(container.having((*element).isActivity)); len(starts) == 0 && first != nil {
		b.approximate(first, "nothing shows where the work starts, so it starts here")
		return []*element{first}
	}
	return starts
}

func (b *builder) poolScope(process *element) *scope {
	if b.begun[process] == nil {
		whole := b.within(nil)
		whole.container, whole.pool, whole.outermost = process, process, true
		b.begun[process] = b.body(whole)
		b.watchEvents(whole, b.begun[process])
	}
	return b.begun[process]
}

func (b *builder) beginPool(start *element) route {
	return b.begin(b.poolScope(start.parent), []*element{start})
}

// begin starts a scope at some nodes, with whatever is to watch beside it.
func (b *builder) begin(s *scope, starts []*element) route {
	front := b.front(s, cmp.Or(firstOf(starts), s.container))
	routes := make([]route, len(starts))
	for i, start := range starts {
		routes[i] = b.enter(s, start)
	}
	if len(starts) == 0 {
		routes = []route{s.end("")}
	}
	return front.leadsTo(all(routes...))
}

// front adds the step at which a scope begins. Its watchers are added once all are known.
func (b *builder) front(s *scope, origin *element) *step {
	front := b.helper(s, origin)
	b.closing = append(b.closing, func() { front.leadsTo(all(slices.Concat([]route{front.next()}, s.watchers)...)) })
	return front
}

// subprocess writes out the inside of a subprocess, or of a called process, in place.
func (b *builder) subprocess(s *scope, e, container *element, then route) route {
	whole := b.within(s)
	whole.container, whole.lane = container, cmp.Or(e.lane, s.lane)
	whole.outermost = s.outermost && e.isEventSubprocess()
	b.exit(whole, e).leadsTo(then)
	starts := slices.DeleteFunc(container.all("startEvent"), func(start *element) bool { return len(start.out) == 0 })
	if plain := slices.DeleteFunc(slices.Clone(starts), func(start *element) bool { return len(start.events) > 0 }); len(plain) > 0 {
		starts = plain
	} else if len(starts) == 0 {
		starts = b.looseStarts(container)
	} else {
		starts = starts[:1]
	}
	switch {
	case e.is("adHocSubProcess") && e.attr("ordering") == "Sequential":
		whole.lock = cmp.Or(slug(title(e)), "turn")
		b.approximate(e, "each of its tasks is done once, one at a time")
	case e.is("adHocSubProcess"):
		b.approximate(e, "each of its tasks is done once, in any order")
	case e.is("transaction"):
		b.approximate(e, "it runs as an ordinary subprocess; only its own compensation undoes anything")
	}
	body := b.body(whole)
	b.watchEvents(whole, body)
	inside := b.begin(body, starts)
	whole.exit.front = b.byName[inside.Name]
	return inside
}

// exit gives a scope the step at which its branches end: a merger, if it turns out to have several.
func (b *builder) exit(s *scope, origin *element) *step {
	exit := b.helper(s, origin)
	exit.Title, s.exit = oneLine("End of "+title(origin), maxTitle), exit
	b.closing = slices.Insert(b.closing, 0, func() {
		if b.concurrent(s) {
			exit.Join = model.JoinAll
		}
	})
	return exit
}

// concurrent reports whether several of a scope's steps may be open at once.
func (b *builder) concurrent(s *scope) bool {
	return slices.ContainsFunc(b.steps, func(inner *step) bool {
		return inner != s.exit && inner.scope.inside(s) &&
			(inner.Each != "" || len(inner.scope.watchers) > 0 || shapeOf(inner.Outcomes...).splits)
	})
}

// body returns the scope of a container's ordinary flow, which is the whole unless it has event subprocesses.
func (b *builder) body(whole *scope) *scope {
	if len(whole.container.having((*element).isEventSubprocess)) == 0 {
		return whole
	}
	body := b.within(b.within(whole)) // between the two run the handlers that do not interrupt
	body.watch = b.within(body)
	b.exit(body, cmp.Or(whole.container.pool, whole.container)).leadsTo(all(whole.end(""), body.watch.cancel()))
	return body
}

// watchEvents lets a container's event subprocesses start for as long as its ordinary flow runs.
func (b *builder) watchEvents(whole, body *scope) {
	for _, handler := range whole.container.having((*element).isEventSubprocess) {
		start := handler.first("startEvent")
		if start == nil || start.event("compensate") != nil {
			continue
		}
		c := &catcher{event: start, handler: handler, in: body.parent}
		if start.flag("isInterrupting", true) {
			c.in, c.interrupts = whole, body.parent
		}
		body.catchers = append(body.catchers, c)
	}
	for _, c := range body.catchers {
		b.watch(body, c)
	}
}

// enter returns the route to a node, and gives the node its steps the first time.
func (b *builder) enter(s *scope, e *element) route {
	if entry := s.entries[e]; entry != nil {
		return entry.route()
	}
	entry := b.helper(s, e)
	s.entries[e], b.reached[e] = entry, true
	switch {
	case b.err != nil:
		return entry.route()
	case e.settings.derived():
		return entry.leadsTo(b.onward(s, e))
	case e.isGateway():
		return entry.leadsTo(b.gateway(s, e, entry))
	case e.isActivity():
		return entry.leadsTo(b.activity(s, e))
	case e.throws():
		return entry.leadsTo(b.throw(s, e))
	case e.is("intermediateCatchEvent") && e.event("link") == nil:
		return entry.leadsTo(b.wait(s, e, b.onward(s, e)).route())
	}
	return entry.leadsTo(b.onward(s, e))
}

// onward returns the route after a node that is no gateway. Several flows from it are an implicit split.
func (b *builder) onward(s *scope, e *element) route {
	if len(e.out) == 0 {
		return s.end("")
	}
	return b.inclusive(s, e)
}
