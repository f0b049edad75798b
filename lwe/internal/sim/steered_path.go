package sim

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns"
)

// Steered stands in the place of a shape, for a schedule whose threads are steered.
const Steered = "steered"

// The failures that people report. No path has a tree for unforeseen until it is amended.
const (
	retried    = "snag"
	passedOver = "setback"
	fatal      = "collapse"
	relayed    = "trouble"
	unforeseen = "surprise"
)

// The ways in which a path is amended.
const (
	addActivity = "amend an activity"
	swapSubflow = "swap a subflow"
	addTree     = "add a tree"
	changeView  = "amend a view"
	changeRole  = "amend a role"
)

// steering is what a blueprint has if its threads are steered.
type steering struct {
	// owed holds the pieces that the path must have, and has yet to be given.
	owed []func(next string) string
	// apart holds the "not" of roles, and catalogue the route of each failure.
	apart, catalogue map[string]string
	// revisions change the path one way, and back again the next time.
	revisions map[string]func()
}

// steerable reports whether a shape goes on working when people and paths change under the simulator's feet.
func (s shape) steerable() bool {
	return slices.Contains([]string{
		"sequence", "first", "loop", "splitter", "each", "side branch", "lock", "rules", "not_before", "pool", "asking",
		"subflow", "any piece as a subflow", "fail",
	}, s.name)
}

// steeredRoute makes the activities after the first, and the recovery trees.
func (b *blueprint) steeredRoute() string {
	w := b.w
	b.steering = &steering{apart: map[string]string{}, catalogue: map[string]string{}, revisions: map[string]func(){}}
	b.hasScan, b.inherits = false, false
	b.cast["deputy"], b.needed["deputy"] = []string{w.heir(b.starter).address}, true
	b.owed = []func(string) string{b.fourEyes, b.swappable}
	route := "{end: done}"
	if w.chance(50) {
		route = b.piece(1, route)
	}
	if b.featured = pick(w, "splitter", "splitter", "each", ""); b.featured == "" {
		route = b.ballot(route)
	} else {
		route = b.piece(w.between(4, 5), route)
	}
	for len(b.owed) > 0 {
		route = b.pay(route)
	}
	b.plantTrees()
	return route
}

func (b *blueprint) pay(next string) string {
	piece := b.owed[0]
	b.owed = b.owed[1:]
	return piece(next)
}

// twoRoles gives two activities a role each, with different people.
func (b *blueprint) twoRoles(first, second *activity) {
	one := pick(b.w, b.w.people...)
	first.by, second.by = first.name+"_role", second.name+"_role"
	b.cast[first.by], b.cast[second.by] = []string{one.address}, []string{b.w.other(one.address).address}
}

// fourEyes is two activities that "not" keeps apart. An amendment puts a third between them, or changes the second.
func (b *blueprint) fourEyes(next string) string {
	maker, extra, checker := b.add("make"), b.add("extra"), b.add("check")
	b.twoRoles(maker, checker)
	b.apart[checker.by] = maker.by
	extra.set("next", "%s", checker.name)
	checker.set("next", "%s", next)
	extra.optional, extra.absent = true, b.w.chance(50)
	b.revisions[addActivity] = func() {
		maker.keys = []string{"next: " + extra.name}
		if extra.absent = !extra.absent; extra.absent {
			maker.keys = []string{"next: " + checker.name}
		}
	}
	b.revisions[addActivity]()
	otherView := parts()
	b.revisions[changeView] = func() {
		checker.everRead = slices.Concat(checker.everRead, checker.read, []string{patterns.CommentPart})
		checker.read, otherView = otherView, checker.read
	}
	otherRole := b.role()
	b.revisions[changeRole] = func() {
		if extra.absent {
			b.revisions[addActivity]()
		}
		extra.everBy = append(extra.everBy, extra.by)
		extra.by, otherRole = otherRole, extra.by
	}
	return maker.name
}

// swappable is a subflow for which there is another, with a different last activity.
func (b *blueprint) swappable(next string) string {
	outer := b.activity(b.subflow(b.w.between(2, 3), next))
	now, other := outer.name+"sign", outer.name+"vet"
	twin := *b.activity(now)
	twin.name = other
	b.activities = append(b.activities, &twin)
	b.revisions[swapSubflow] = func() {
		outer.folder = strings.ReplaceAll(outer.folder, now, other)
		now, other = other, now
	}
	return outer.name
}

// ballot is two decisions on one question, in branches that one merger gathers.
func (b *blueprint) ballot(next string) string {
	source, merger := b.add("call"), b.add("tally")
	from, first, second := len(b.activities), b.add("vote"), b.add("vote")
	b.twoRoles(first, second)
	for _, a := range []*activity{first, second} {
		a.question = merger.name
		a.set("outcomes", "{%s: %s, against: %[2]s}", onward, merger.name)
	}
	for _, a := range b.activities[from:] {
		merger.read = append(merger.read, a.edit...)
	}
	merger.set("join", "%s", pick(b.w, "all", "2"))
	b.leadTo(merger, next)
	return b.leadTo(source, fmt.Sprintf("{all: [%s, %s]}", first.name, second.name))
}

// tree makes a route of recovery that ends in the given words.
func (b *blueprint) tree(last ...string) string {
	from := len(b.activities)
	branches := []string{b.piece(pick(b.w, 1, 1, 1, 1, 1, 2, 4), "end")}
	if b.w.chance(25) {
		side := b.add("mend")
		side.edit = nil
		branches = append(branches, b.leadTo(side, "end"))
	}
	for _, a := range b.activities[from:] {
		a.recovers = true
	}
	if branches = append(branches, last...); len(branches) == 1 {
		return branches[0]
	}
	return "{all: [" + strings.Join(branches, ", ") + "]}"
}

func (b *blueprint) plantTrees() {
	w := b.w
	milestone := pick(w, where(b.activities, func(a *activity) bool { return a.inside == nil && !a.optional })...)
	b.catalogue[retried], b.catalogue[passedOver] = b.tree("retry"), b.tree("resume")
	if b.catalogue[fatal] = b.tree(); w.chance(50) {
		b.catalogue[fatal] = fmt.Sprintf("[{after: %s, to: %s}, {to: %s}]", milestone.name, b.tree(), b.catalogue[fatal])
	}
	b.catalogue[relayed] = "{fail: " + pick(w, retried, passedOver, fatal) + "}"
	for _, own := range some(w, 25, []string{patterns.FailureConflict, patterns.FailureUndeliverable}) {
		b.catalogue[own] = b.catalogue[pick(w, retried, passedOver)]
	}
	late := b.add("remedy")
	late.recovers, late.optional, late.absent = true, true, true
	late.set("next", "%s", pick(w, "retry", "resume", "end"))
	b.revisions[addTree] = func() { late.absent, b.catalogue[unforeseen] = false, late.name }
}

func (s *steering) yaml() string {
	if s == nil {
		return ""
	}
	return "deputy: deputy\nrecovery:\n" + entries(s.catalogue)
}

// other returns anyone else.
func (w *World) other(address string) *person {
	return pick(w, where(w.people, func(p *person) bool { return p.address != address })...)
}

// heir returns someone else who can own a thread: an owner to whom the others are strangers would not answer them.
func (w *World) heir(address string) *person {
	return pick(w, where(w.people, func(p *person) bool { return p.address != address && p.trusts })...)
}
