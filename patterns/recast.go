package patterns

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// recast is a change of people. It holds for every branch and task whose own steps had not heard of it, so nothing
// that is on its way at the time can be left with the person who was replaced.
type recast struct {
	// sets holds the new people of roles, and swaps who takes whose place in a role of several.
	sets  people
	swaps map[string]map[string]string
	// given holds the people of the activities that an amendment gave to another role.
	given people
	// from hands everything to to.
	from, to string
}

func (r *recast) successor(person string) string {
	if person == r.from && person != "" {
		return r.to
	}
	return person
}

func (r *recast) successors(persons []string) []string {
	if !slices.Contains(persons, r.from) {
		return persons
	}
	var next []string
	for _, person := range persons {
		if person = r.successor(person); !slices.Contains(next, person) {
			next = append(next, person)
		}
	}
	return next
}

func (r *recast) apply(cast people) people {
	next := people{}
	for role, persons := range cast {
		next[role] = r.successors(persons)
	}
	maps.Copy(next, r.sets)
	return next
}

// reseat returns the holder and the pool of a task after the change.
func (r *recast) reseat(t *task, holder string, pool []string) (string, []string) {
	activity := t.view.activity
	persons, changed := r.given[activity.Name]
	if !changed {
		persons, changed = r.sets[activity.By]
	}
	if !changed || t.onErrand() {
		return r.successor(holder), r.successors(pool)
	}
	if pool != nil || len(persons) > 1 && activity.Each == "" && r.given[activity.Name] != nil {
		pool = persons
	}
	switch swap := r.swaps[activity.By][holder]; {
	case holder == "" || slices.Contains(persons, holder):
	case swap != "":
		holder = swap
	case pool != nil:
		holder = ""
	case !t.view.path.model.Role(activity.By).Many || r.given[activity.Name] != nil:
		holder = persons[0]
	}
	return holder, pool
}

// recastsAfter returns the changes of people that a step had not heard of, in order.
func (c *cut) recastsAfter(n *node) []*node {
	var unheard []*node
	for _, r := range c.thread.recasts {
		if c.steps.has(r.index) && !n.ancestry.has(r.index) {
			unheard = append(unheard, r)
		}
	}
	return unheard
}

// castOf returns the people of the branch that a step leaves, as they are now.
func (c *cut) castOf(n *node) people {
	cast := n.roles
	for _, r := range c.recastsAfter(n) {
		cast = r.recast.apply(cast)
	}
	return cast
}

// cast returns the latest people of every role, whatever the branch.
func (c *cut) cast() people {
	cast := c.thread.nodes[0].roles
	for _, n := range c.thread.ordered()[1:] {
		switch {
		case !c.counts(n):
		case n.recast != nil:
			cast = n.recast.apply(cast)
		case n.task != nil && len(n.step.Roles) > 0:
			cast = maps.Clone(cast)
			for role := range n.step.Roles {
				cast[role] = c.castOf(n)[role]
			}
		}
	}
	return cast
}

// owner returns who supervises the thread: at first the starter or the path's owner, then whoever took their place.
func (c *cut) owner() string {
	first := c.thread.nodes[0]
	role := first.path.model.Owner
	owner := cmp.Or(first.roles.first(role), first.step.By)
	for _, n := range c.recastsAfter(first) {
		owner = cmp.Or(n.recast.sets.first(role), n.recast.successor(owner))
	}
	return owner
}

// starter returns who started the thread, or their successor.
func (c *cut) starter() string {
	starter := c.thread.nodes[0].step.By
	for _, n := range c.recastsAfter(c.thread.nodes[0]) {
		starter = n.recast.successor(starter)
	}
	return starter
}

func (c *cut) deputy() string { return c.castOf(c.thread.nodes[0]).first(c.thread.path.model.Deputy) }

// Deputy returns who may take the thread over from its owner, or "".
func (t *Thread) Deputy() string { return t.present().deputy() }

// Supervisors returns who gets progress notes: the owner, the starter or their successor, and the deputy.
func (t *Thread) Supervisors() []string {
	var all []string
	for _, person := range []string{t.owner, t.present().starter(), t.Deputy()} {
		if person != "" && !slices.Contains(all, person) {
			all = append(all, person)
		}
	}
	return all
}

// Cast returns the path's roles with their present people.
func (t *Thread) Cast() []Role {
	cast := t.present().cast()
	var roles []Role
	for i := range t.path.model.Roles {
		roles = append(roles, describeRole(&t.path.model.Roles[i], cast))
	}
	return roles
}

func (t *Thread) judgeReassign(n *node, before *cut) error {
	if len(n.step.Roles) == 0 {
		return errors.New("no role is named; name one, as in --role manager=ADDRESS")
	}
	n.recast = &recast{}
	if err := before.setRoles(n.recast, t.path, n.step.Roles); err != nil {
		return err
	}
	n.roles = n.recast.sets
	return before.mayRecast(n.recast)
}

// setRoles makes a change give new people to roles. In a role of several, those who join replace those who leave.
func (c *cut) setRoles(r *recast, p *Path, named people) error {
	var roles []string
	for _, role := range p.model.Roles {
		roles = append(roles, role.Name)
	}
	cast := c.cast()
	if _, err := p.name(cast, named, roles); err != nil {
		return err
	}
	r.sets, r.swaps = named, map[string]map[string]string{}
	for role, persons := range named {
		joining := slices.DeleteFunc(slices.Clone(persons), func(person string) bool { return slices.Contains(cast[role], person) })
		r.swaps[role] = map[string]string{}
		for _, person := range cast[role] {
			if !slices.Contains(persons, person) && len(joining) > 0 {
				r.swaps[role][person], joining = joining[0], joining[1:]
			}
		}
	}
	return nil
}

func (t *Thread) judgeSuccession(n *node, before *cut) error {
	step, owner := n.step, before.owner()
	switch {
	case !isAddress(step.Holder) || step.Holder == step.From:
		return errors.New("a successor needs an address of their own")
	case !before.takesPart(step.From):
		return fmt.Errorf("%.80s has no part in this thread", step.From)
	case step.By != step.From && step.By != owner && (step.From != owner || step.By != before.deputy()) && !before.mayRedirect(step):
		return fmt.Errorf("only %s themselves, or the owner, or the deputy of an owner, may hand on their work", step.From)
	}
	n.recast = &recast{from: step.From, to: step.Holder}
	cast, changed := before.cast(), people{}
	for role, persons := range cast {
		if slices.Contains(persons, step.From) {
			changed[role] = []string{step.Holder}
		}
	}
	if err := t.path.keepApart(n.recast.apply(cast), changed); err != nil {
		return err
	}
	return before.mayRecast(n.recast)
}

// mayRedirect reports whether the step's author had named its leaver as a successor, who has taken no step since.
// Otherwise a mistyped address would own a thread for good.
func (c *cut) mayRedirect(step Step) bool {
	named := slices.ContainsFunc(c.recastsAfter(c.thread.nodes[0]), func(n *node) bool {
		return n.step.By == step.By && (n.recast.to == step.From || n.recast.sets.first(c.thread.path.model.Owner) == step.From)
	})
	return named && !slices.ContainsFunc(c.thread.nodes, func(n *node) bool { return c.steps.has(n.index) && n.step.By == step.From })
}

// mayRecast holds a change of people to what they have done so far, and to the tasks that it would give them.
func (c *cut) mayRecast(r *recast) error {
	before := c.cast()
	after := r.apply(before)
	for _, role := range slices.Sorted(maps.Keys(after)) {
		for _, person := range after[role] {
			if done := c.doneApart(role, person); done != nil && !slices.Contains(before[role], person) {
				return fmt.Errorf("%s has done %q, and so cannot be %s; name someone else", person, done.title(), role)
			}
		}
	}
	for _, open := range c.open() {
		now, by := c.tenure(open), open.view.activity.By
		holder, _ := r.reseat(open, now.holder, now.pool)
		if open.view.activity.Each == "" && holder == now.holder || holder == "" {
			continue
		}
		if holder == now.holder && slices.Contains(before[by], holder) && !slices.Contains(after[by], holder) {
			return fmt.Errorf("%s still has %q; name someone in their place", holder, open.title())
		}
		if other := c.otherVote(open, holder); other != nil && holder != now.holder {
			return twoVotes(holder, other)
		}
		if holder != now.holder && !open.onErrand() {
			if role := open.view.path.excluding(by, holder, after); role != "" {
				return fmt.Errorf("%s cannot be both %s and %s; name someone else", holder, by, role)
			}
		}
	}
	return nil
}

// succeeds reports whether everything that someone had has been handed to the person, at first or second hand.
func (c *cut) succeeds(person, leaver string) bool {
	for _, n := range c.recastsAfter(c.thread.nodes[0]) {
		if leaver = n.recast.successor(leaver); leaver == person {
			return true
		}
	}
	return false
}

// Holdings says in words what a person has in the thread: its ownership, roles and open tasks.
func (t *Thread) Holdings(person string) []string {
	var held []string
	if person == t.owner {
		held = append(held, "its ownership")
	}
	for _, role := range t.path.model.Roles {
		if slices.Contains(t.present().playing(role.Name), person) {
			held = append(held, "the role "+role.Name)
		}
	}
	for _, open := range t.present().open() {
		if t.present().tenure(open).holder == person {
			held = append(held, fmt.Sprintf("the task %q", open.title()))
		}
	}
	return held
}

// Steered reports whether people have changed, or the thread has been amended or taken back to an earlier activity.
func (t *Thread) Steered() bool { return len(t.recasts)+len(t.rewinds) > 0 }
