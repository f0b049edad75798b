package sim

import (
	"fmt"
	"strings"
)

// signal is one that people raise by command.
type signal struct {
	name string
	by   []string
	// names is the role that it names, if any.
	names     string
	transient bool
}

func (s *signal) yaml() string {
	return fmt.Sprintf("  %s: {by: [%s], names: [%s], transient: %t}\n", s.name, strings.Join(s.by, ", "), s.names,
		s.transient)
}

// role returns that of someone picked at random.
func (b *blueprint) role() string {
	p := pick(b.w, b.w.people...)
	b.cast[p.name], b.needed[p.name] = []string{p.address}, true
	return p.name
}

// group makes a role of so many people.
func (b *blueprint) group(role string, size int) string {
	for _, i := range b.w.random.Perm(len(b.w.people))[:size] {
		b.cast[role] = append(b.cast[role], b.w.people[i].address)
	}
	b.needed[role] = true
	return role
}

// declare makes a signal that the starter may raise, who hears of every task that waits for it, and one other.
func (b *blueprint) declare(kind string) *signal {
	s := &signal{name: fmt.Sprint(kind, b.w.next()), by: []string{"starter", b.role()}, transient: b.w.chance(25)}
	if b.signals = append(b.signals, s); s.transient {
		b.w.seen["transient"]++
	}
	return s
}

func (b *blueprint) milestone(_ int, next string) string {
	a := b.add("blocked")
	a.after = b.declare("go").name
	return b.leadTo(a, next)
}

// await is a deferred choice between a signal, which may name who is next, and perhaps a time or another turn.
func (b *blueprint) await(size int, next string) string {
	w, a, s := b.w, b.add("offer"), b.declare("go")
	if size > 1 {
		named := b.add("named")
		s.names = named.name + "_role"
		named.by, named.open = s.names, true
		next = b.leadTo(named, next)
	}
	ways := []string{s.name + ": " + next}
	if w.chance(50) {
		ways = append(ways, pick(w, "2h", "1d", "2bd")+": "+b.activityAfter(next, size > 1))
	}
	if w.chance(50) {
		ways = append(ways, b.declare(again).name+": "+a.name)
	}
	if w.chance(30) {
		a.by = b.group(a.name+"_pool", 2)
	}
	a.set("next", "{await: {%s}}", strings.Join(ways, ", "))
	return a.name
}

// activityAfter returns the route, or with skip the one that its activity takes.
func (b *blueprint) activityAfter(route string, skip bool) string {
	if skip {
		return strings.TrimPrefix(b.activity(route).keys[0], "next: ")
	}
	return route
}

// coupled has a side branch raise the signal for which the document waits.
func (b *blueprint) coupled(_ int, next string) string {
	w, source, raiser, listener := b.w, b.add("fork"), b.add("raise"), b.add("listen")
	name := fmt.Sprint("go", w.next())
	raiser.edit, raiser.awaited = nil, true
	switch w.between(1, 3) {
	case 1:
		raiser.set("signal", "%s", name)
		raiser.raises = name
		b.leadTo(raiser, "end")
	case 2:
		raiser.rules = []rule{{when: "arrived", do: "{signal: " + name + "}", raises: name}}
		raiser.set("next", "end")
	default:
		name = b.declare("go").name
		raiser.raises = name
		raiser.set("outcomes", "{%s: {signal: %s}, leave: end}", onward, name)
	}
	if w.chance(50) {
		listener.after = name
	} else {
		next = fmt.Sprintf("{await: {%s: %s}}", name, next)
	}
	return b.leadTo(source, fmt.Sprintf("{all: [%s, %s]}", raiser.name, b.leadTo(listener, next)))
}

// cancelling has one branch send a cancel signal to an activity of the other.
func (b *blueprint) cancelling(size int, next string) string {
	source, merger := b.add("race"), b.add("merge")
	from := len(b.activities)
	branch := b.piece(size-3, merger.name)
	// To cancel whoever raises a signal would leave its listener waiting, which the checker refuses.
	target := pick(b.w, where(b.activities[from:], func(a *activity) bool { return a.inside == nil && !a.awaited })...)
	canceller := b.add("cancel")
	canceller.set("cancel", "[%s]", target.name)
	b.leadTo(canceller, merger.name)
	b.merger(merger, from, 2, next)
	return b.leadTo(source, fmt.Sprintf("{all: [%s, %s]}", branch, canceller.name))
}

// locked has parallel branches take turns, one of them perhaps through two activities.
func (b *blueprint) locked(size int, next string) string {
	source, merger := b.add("queue"), b.add("merge")
	from, lock := len(b.activities), pick(b.w, "desk", "desk", "safe")
	inside := func(next string) string {
		a := b.add("locked")
		a.lock, a.asks = lock, b.w.chance(20)
		return b.leadTo(a, next)
	}
	first, second := inside(merger.name), inside(merger.name)
	if size > 4 {
		first = inside(first)
	}
	b.merger(merger, from, 2, next)
	return b.leadTo(source, fmt.Sprintf("{all: [%s, %s]}", first, second))
}
