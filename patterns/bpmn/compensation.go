package bpmn

import "slices"

// compensate runs the handlers of what came before a throwing event, and then goes on.
func (b *builder) compensate(s *scope, e *element, then route) route {
	undoing := b.within(s)
	undoing.outermost = false
	b.exit(undoing, e).leadsTo(then)
	var handlers []route
	for _, handler := range b.handlersFor(e) {
		handlers = append(handlers, b.enter(undoing, handler))
	}
	if len(handlers) == 0 {
		if e.event("compensate") != nil {
			b.leaveOut(e, "nothing before it has a compensation")
		}
		return then
	}
	b.approximate(e, "its compensations all start at once, whether or not the work that they undo was done")
	return b.helper(undoing, e).leadsTo(all(handlers...))
}

// handlersFor returns the compensations that an event sets off: of the activity that it names, or of all before it.
func (b *builder) handlersFor(e *element) []*element {
	if named := b.find(e.event("compensate").attr("activityRef")); named != nil {
		return b.compensations(named)
	}
	container := e.parent
	if container.isEventSubprocess() {
		container = container.parent
	}
	var handlers, namesakes []*element
	for _, activity := range container.having((*element).isActivity) {
		if activity.isEventSubprocess() || container == e.parent && !reach([]*element{activity}, (*element).followers)[e] {
			continue
		}
		own := b.compensations(activity)
		handlers = append(handlers, own...)
		if slices.ContainsFunc(activity.boundaries, func(event *element) bool { return e.name() != "" && event.name() == e.name() }) {
			namesakes = append(namesakes, own...)
		}
	}
	if len(namesakes) > 0 {
		return namesakes
	}
	return handlers
}

func (b *builder) compensations(activity *element) []*element {
	for _, event := range activity.boundaries {
		if i := slices.IndexFunc(event.associated, (*element).isActivity); i >= 0 && event.event("compensate") != nil {
			b.reached[event] = true
			return event.associated[i : i+1]
		}
	}
	var handlers []*element
	for _, inner := range activity.having((*element).isActivity) {
		if start := inner.first("startEvent"); !inner.isEventSubprocess() {
			handlers = append(handlers, b.compensations(inner)...)
		} else if start != nil && start.event("compensate") != nil {
			return []*element{inner}
		}
	}
	return handlers
}
