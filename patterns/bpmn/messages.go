package bpmn

import (
	"cmp"
	"maps"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// signals holds the path's signals, which stand for the model's messages, signals and other news.
type signals struct {
	signalNames names
	// signalFor is by what identifies the news in the model.
	signalFor map[string]string
	// listeners holds the nodes that wait for each.
	listeners map[string][]*element
	transient map[string]bool
}

func newSignals(own *settings) signals {
	s := signals{names{}, map[string]string{}, map[string][]*element{}, map[string]bool{}}
	for _, declared := range own.path().Signals {
		s.signalNames.claim(declared.Name, "_")
	}
	return s
}

// newsOf returns what identifies the news that a node sends or waits for, and what to call it.
func (d *document) newsOf(e *element) (key, label string) {
	named, kind := d.message(e), "message"
	if signal := e.event("signal"); signal != nil {
		named, kind = d.find(signal.attr("signalRef")), "signal"
	}
	switch {
	case len(e.senders) > 0 && e.isActivity() && !e.is("receiveTask"):
		return "node " + e.id(), cmp.Or(named.name(), "from "+title(e.senders[0]))
	case len(e.senders) > 0:
		return "node " + e.id(), cmp.Or(e.name(), named.name(), "from "+title(e.senders[0]))
	case named != nil && kind == "signal":
		return kind + " " + named.id(), cmp.Or(named.name(), title(e))
	case named.name() != "" && e.is("receiveTask"):
		return kind + " " + named.id(), spaced(named.name())
	case named != nil:
		return kind + " " + named.id(), cmp.Or(e.name(), named.name(), title(e))
	case e.name() != "" && e.event(kind) != nil:
		return kind + " called " + model.Fold(e.name()), e.name()
	case e.name() == "" && e.host != nil:
		return "node " + e.id(), title(e.host) + " " + title(e)
	}
	return "node " + e.id(), title(e)
}

func (b *builder) signalOf(e *element) string {
	key, label := b.newsOf(e)
	if named := b.find(e.event("signal").attr("signalRef")); b.own != nil && isName(named.name()) {
		return named.name()
	}
	if b.signalFor[key] == "" {
		name := cmp.Or(slugUpTo(label, maxOutcome), "news") // people see a signal by its name alone
		if _, err := model.ParseSpan(name); err == nil {
			name += "_passed"
		}
		b.signalFor[key] = b.signalNames.claim(name, "_")
	}
	return b.signalFor[key]
}

func (b *builder) signalHeardBy(e *element) string {
	name := b.signalOf(e)
	b.listeners[name] = append(b.listeners[name], e)
	return name
}

// listenOnlyMeanwhile returns the signal of a boundary event, which must not hear what was raised before its activity.
func (b *builder) listenOnlyMeanwhile(e *element) string {
	name := b.signalHeardBy(e)
	b.transient[name] = true
	return name
}

func (d *document) startsPool(e *element) bool {
	return e.is("startEvent") && slices.Contains(d.pools, e.parent)
}

// hears reports whether a node waits for the signal that another throws.
func (d *document) hears(e, thrower *element) bool {
	if e.event("signal") == nil || thrower.event("signal") == nil || !thrower.throws() {
		return false
	}
	heard, _ := d.newsOf(e)
	thrown, _ := d.newsOf(thrower)
	return heard == thrown
}

// startedWithin reports whether another pool of the model sets off a start event.
func (d *document) startedWithin(start *element) bool {
	return len(start.senders) > 0 ||
		slices.ContainsFunc(d.nodes, func(node *element) bool { return d.hears(start, node) && node.process() != start.parent })
}

// send returns the route that delivers a node's messages and signal: it starts pools, and raises signals.
func (b *builder) send(e *element) route {
	var routes []route
	for _, receiver := range e.receivers {
		if b.startsPool(receiver) {
			routes = append(routes, b.beginPool(receiver))
		} else {
			routes = append(routes, route{Kind: model.Raise, Name: b.signalOf(receiver)})
		}
	}
	if e.event("signal") == nil {
		return all(routes...)
	}
	heard := b.own != nil
	for _, node := range b.nodes {
		if node.throws() || !b.hears(node, e) {
			continue
		}
		if !b.startsPool(node) {
			heard = true
		} else if node.parent != e.process() {
			heard, routes = true, append(routes, b.beginPool(node))
		}
	}
	if !heard {
		b.leaveOut(e, "nothing in the model waits for its signal, so it is not raised")
	}
	return all(append(routes, route{Kind: model.Raise, Name: b.signalOf(e)})...)
}

// orderMessages finds the activities whose own message brings about the one that they receive.
func (b *builder) orderMessages() {
	starts := slices.DeleteFunc(slices.Clone(b.nodes), func(e *element) bool { return len(e.in) > 0 || e.host != nil })
	place := map[*element]int{}
	for i, e := range inFlowOrder([]*element{{links: links{boundaries: starts}}}, (*element).followers) {
		place[e] = i
	}
	unprompted := slices.DeleteFunc(slices.Clone(starts), func(e *element) bool { return len(e.senders) > 0 })
	order := inFlowOrder(slices.Concat(unprompted, starts), func(e *element) []*element { return slices.Concat(e.followers(), e.receivers) })
	for _, e := range order {
		if !e.isActivity() || e.is("receiveTask") || len(e.senders) == 0 {
			continue
		}
		caused := reach(e.receivers, func(node *element) []*element {
			if node == e {
				return nil
			}
			next := slices.DeleteFunc(node.followers(), func(later *element) bool { return place[later] <= place[node] })
			if b.asksFirst[node] { // its message does not depend on the one that it gets
				return next
			}
			return append(next, node.receivers...)
		})
		b.asksFirst[e] = caused[e]
	}
}

// heardBy calls visit for each signal that a step waits for.
func heardBy(s *step, visit func(signal string)) {
	if s.After != "" {
		visit(s.After)
	}
	for _, rule := range s.Rules {
		if rule.When == model.Signalled {
			visit(rule.Of)
		}
	}
	s.Walk(func(r *route) {
		if _, err := model.ParseSpan(r.On); r.On != "" && err != nil {
			visit(r.On)
		}
	})
}

// dropUnheard removes the raising of signals for which nothing waits.
func (b *builder) dropUnheard() {
	heard := map[string]bool{}
	for _, s := range b.steps {
		heardBy(s, func(signal string) { heard[signal] = true })
	}
	for _, s := range b.steps {
		s.Rules = slices.DeleteFunc(s.Rules, func(rule model.Rule) bool {
			return rule.Do == model.Tell && rule.Route.Kind == model.Raise && !heard[rule.Route.Name]
		})
		replaceRoutes(&s.Activity, func(r route) route {
			if r.Kind == model.Raise && !heard[r.Name] {
				return ending("")
			}
			return r
		})
	}
}

// declareSignals lets those who wait for a signal, and the starter, raise it if the path does not.
func (b *builder) declareSignals() []model.Signal {
	raised, waiting := map[string]bool{}, map[string][]string{}
	for _, s := range b.steps {
		raised[s.Signal] = true
		s.Walk(func(r *route) { raised[r.Name] = raised[r.Name] || r.Kind == model.Raise })
		heardBy(s, func(signal string) { waiting[signal] = append(waiting[signal], s.By, b.steps[0].By) })
	}
	declared := slices.Clone(b.own.path().Signals)
	for _, name := range slices.Sorted(maps.Keys(waiting)) {
		if slices.ContainsFunc(declared, func(s model.Signal) bool { return s.Name == name }) {
			continue
		}
		signal := model.Signal{Name: name, Transient: b.transient[name] && (b.own == nil || !raised[name])}
		if !raised[name] || b.byHand {
			signal.By = slices.Compact(slices.Sorted(slices.Values(waiting[name])))
			for _, e := range b.listeners[name] {
				b.approximate(e, "%s, so a person raises the signal %s when it happens", whyByHand(e, raised[name]), name)
			}
		}
		if signal.Transient || len(signal.By) > 0 {
			declared = append(declared, signal)
		}
	}
	return declared
}

func whyByHand(e *element, raised bool) string {
	switch condition := oneLine(e.event("conditional").first("condition").content(), maxTitle); {
	case raised:
		return "the model may wait for a message that no pool sends any more"
	case condition != "":
		return "LWE does not watch its condition (" + condition + ")"
	case e.event("timer") != nil:
		return "it has no length of time that can be read"
	}
	return "nothing in the model brings it about"
}
