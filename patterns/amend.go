package patterns

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

const (
	maxAmendments = 50
	// maxMergers is that of the checker, which here counts the mergers that amendments have removed too.
	maxMergers = 64
)

func (t *Thread) judgeAmendment(n *node, before *cut) (err error) {
	if n.amendment, err = ParsePath(n.step.Path); err != nil {
		return err
	}
	if len(slices.DeleteFunc(slices.Clone(t.amendments), func(a *node) bool { return !n.knows(a) })) >= maxAmendments {
		return fmt.Errorf("a thread is amended at most %d times; start a new one", maxAmendments)
	}
	next := t.path.amendedBy(n.amendment)
	if err := t.path.continuedBy(n.amendment, next); err != nil {
		return err
	}
	if n.recast, err = before.recastFor(next, n.step.Roles); err != nil {
		return err
	}
	n.roles = n.recast.sets
	if err := before.standsIn(next, n.recast.apply(before.cast())); err != nil {
		return err
	}
	return before.mayRecast(n.recast)
}

// continuedBy checks that what the history says still means the same under another path.
func (p *Path) continuedBy(written, next *Path) error {
	switch {
	case p.model.Confidential && !written.model.Confidential:
		return errors.New("the thread is confidential, and has to stay so; add confidential: true")
	case p.model.Owner != written.model.Owner:
		return errors.New(`an amendment cannot change "owner"; keep it, and hand the thread over instead`)
	case len(next.graph.Mergers) > maxMergers:
		return fmt.Errorf("with those that were removed, the thread would have more than %d mergers; start a new one", maxMergers)
	}
	for _, leaf := range p.views.Leaves {
		now, alone := next.views.Leaf(leaf.Part), written.views.Leaf(leaf.Part)
		if now == nil || now.Type != leaf.Type || now.Keyed != leaf.Keyed || now.Split != leaf.Split ||
			alone != nil && (alone.Keyed != leaf.Keyed || alone.Split != leaf.Split) {
			return fmt.Errorf(`the field %q would change its type, or what an "each" makes of it; give the new field another name`, leaf.Part)
		}
	}
	for _, a := range p.model.Activities {
		if node, stays := written.graph.Index[a.Name]; stays &&
			((written.activity(node).Join == 0) != (a.Join == 0) || written.activity(node).Each != a.Each) {
			return fmt.Errorf(`%q would gain or lose its "join", or change its "each"; give the new activity another name`, a.Name)
		}
	}
	return nil
}

// recastFor returns the change of people that an amendment brings: those it names, and those its path fixes.
func (c *cut) recastFor(next *Path, named people) (*recast, error) {
	path, sets := c.thread.path, people{}
	for _, role := range next.model.Roles {
		switch old := path.model.Role(role.Name); {
		case role.Starter && (old == nil || !old.Starter):
			sets[role.Name] = []string{c.starter()}
		case len(role.Fixed) > 0 && (old == nil || !slices.Equal(old.Fixed, role.Fixed)):
			sets[role.Name] = role.Fixed
		}
	}
	maps.Copy(sets, named)
	r := &recast{given: people{}}
	if err := c.setRoles(r, next, sets); err != nil {
		return nil, err
	}
	cast := r.apply(c.cast())
	for _, a := range next.model.Activities {
		if node, known := path.graph.Index[a.Name]; known && path.activity(node).By != a.By && len(cast[a.By]) > 0 {
			r.given[a.Name] = cast[a.By]
		}
	}
	return r, next.keepApart(cast, cast)
}

// standsIn checks that the thread can go on from where it is, under another edition and with those people.
func (c *cut) standsIn(next *Path, cast people) error {
	var at []int
	waiting := c.open()
	for _, held := range c.thread.opened {
		if c.counts(held.opener) && c.mayComeBack(held) {
			waiting = append(waiting, held)
		}
	}
	for _, open := range waiting {
		node := next.graph.Index[open.view.activity.Name]
		if at = append(at, node); next.activity(node).Retired && !open.view.activity.Retired {
			return fmt.Errorf("%q is open or has failed, and the amended path lacks it; keep the activity %q, or amend once it is done",
				open.title(), open.view.activity.Seen().Name)
		}
	}
	for _, role := range next.model.Roles {
		if len(cast[role.Name]) > 0 {
			continue
		}
		merges := slices.ContainsFunc(next.graph.Mergers, func(m *model.Merger) bool {
			return next.activity(m.Node).By == role.Name && slices.ContainsFunc(at, func(node int) bool { return m.Feeds[node] })
		})
		// A branch that is still open may yet name it for the others.
		naming := slices.ContainsFunc(at, func(node int) bool { return slices.Contains(next.activity(node).Names, role.Name) })
		if merges || !next.namedLater(role.Name) || !naming && next.needsRole(role.Name, at) && !c.thread.path.needsRoleAt(role.Name, c.open()) {
			return unnamed(role.Name)
		}
	}
	return nil
}

func (p *Path) needsRoleAt(role string, open []*task) bool {
	var at []int
	for _, t := range open {
		at = append(at, t.view.node)
	}
	return p.needsRole(role, at)
}

// keepsTasks refuses an amendment by which a merger would come to life, or be left out, with no step of anyone's.
func (t *Thread) keepsTasks(step Step) error {
	before, after := t.present().open(), t.Trying("amendment", step).present().open()
	for _, pair := range [][2][]*task{{before, after}, {after, before}} {
		for _, open := range pair[0] {
			if !slices.ContainsFunc(pair[1], func(other *task) bool { return other.id == open.id }) {
				return fmt.Errorf(`the amendment would change whether %q is open; leave its "join" and "else" as they are`, open.title())
			}
		}
	}
	return nil
}

// Passed returns the titles of the activities that another path adds, and to which no open task leads any more.
func (t *Thread) Passed(next *Path) []string {
	ahead, queue := map[int]bool{}, []int{}
	for _, open := range t.present().open() {
		if node, known := next.graph.Index[open.view.activity.Name]; known {
			queue = append(queue, node)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, node := range next.graph.Next[queue[0]] {
			if !ahead[node] && next.graph.Order[node] > next.graph.Order[queue[0]] {
				ahead[node], queue = true, append(queue, node)
			}
		}
	}
	var titles []string
	for node, a := range next.model.Activities {
		if _, known := t.path.graph.Index[a.Name]; !known && !ahead[node] && next.graph.Ordinary[node] && a.Stays == nil {
			titles = append(titles, titleOf(&a))
		}
	}
	return titles
}

// Revised reports whether the owner has amended the path or replaced a file, so that an open task may no longer have
// the view or the files with which it started.
func (t *Thread) Revised() bool { return len(t.amendments)+len(t.replacements) > 0 }

// Authors returns the people who have supplied the path and its services: the starter, and whoever amended it.
func (t *Thread) Authors() []string {
	authors := []string{t.Starter()}
	for _, n := range t.amendments {
		if !slices.Contains(authors, n.step.By) {
			authors = append(authors, n.step.By)
		}
	}
	return authors
}
