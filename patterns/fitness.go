package patterns

import (
	"fmt"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// apart reports whether a "not" keeps two roles to different people.
func (p *Path) apart(a, b string) bool {
	return slices.ContainsFunc(p.model.Roles, func(role model.Role) bool {
		return role.Name == a && slices.Contains(role.Not, b) || role.Name == b && slices.Contains(role.Not, a)
	})
}

// excluding returns a role of the person's that keeps them from another, or "".
func (p *Path) excluding(role, person string, cast people) string {
	for _, other := range p.model.Roles {
		if slices.Contains(cast[other.Name], person) && p.apart(role, other.Name) {
			return other.Name
		}
	}
	return ""
}

// decidedBy reports whether the person has done the task in its role, and not merely given an opinion on it.
func (c *cut) decidedBy(t *task, person string) bool {
	n := c.winner(t)
	return n != nil && n.step.Kind == KindComplete && n.actor() == person && !t.onErrand() && !t.view.activity.Subflow
}

// doneApart returns a task that the person has done in a role which keeps them from this one, or nil.
func (c *cut) doneApart(role, person string) *task {
	for _, other := range c.thread.opened {
		if c.decidedBy(other, person) && c.thread.path.apart(role, other.view.activity.By) {
			return other
		}
	}
	return nil
}

// original returns the task as it was before anyone was asked, or it was opened again.
func (t *task) original() *task {
	for {
		switch {
		case t.errands != nil:
			t = t.opener.task
		case t.round == nil && t.opener.rewind != nil:
			t = t.opener.rewind.target.task
		default:
			return t
		}
	}
}

// votesBeside reports whether two tasks are votes on one question: those of an "each" over people, or decisions in
// different branches that one merger gathers.
func (c *cut) votesBeside(a, b *task) bool {
	if a.onErrand() || b.onErrand() {
		return false
	}
	if a, b = a.original(), b.original(); a == b || a.waits() || b.waits() {
		return false
	}
	if a.view.node == b.view.node {
		return a.view.activity.Each == model.EachPerson && a.opener == b.opener
	}
	decides := len(a.view.activity.Outcomes) > 1 && len(b.view.activity.Outcomes) > 1
	follows := func(a, b *task) bool {
		return slices.ContainsFunc(a.causes(c.arrivalsOf(a)), func(n *node) bool { return n.task == b })
	}
	return slices.ContainsFunc(c.thread.path.graph.Mergers, func(m *model.Merger) bool {
		join := c.thread.path.activity(m.Node).Join
		return m.Feeds[a.view.node] && m.Feeds[b.view.node] && (join > 1 || join == model.JoinAll && decides) &&
			c.thread.began(a.opener, m) == c.thread.began(b.opener, m)
	}) && !follows(a, b) && !follows(b, a)
}

// otherVote returns another vote on the task's question that the person has or had, or nil. Whoever once had a task may
// have completed it, unknown to the others.
func (c *cut) otherVote(t *task, person string) *task {
	for _, other := range c.thread.opened {
		if c.everOpen(other) && slices.Contains(c.tenure(other).given, person) && c.votesBeside(t, other) {
			return other
		}
	}
	return nil
}

func twoVotes(person string, other *task) error {
	return fmt.Errorf("%s has had %q too, and would have two votes; choose someone else", person, other.title())
}

// unfit says why the person may not stand in for the task's holder, or returns nil.
func (c *cut) unfit(t *task, person string) error {
	by := t.view.activity.By
	if role := c.thread.path.excluding(by, person, c.castOf(t.opener)); role != "" {
		return fmt.Errorf("%s cannot be both %s and %s; choose someone else", person, by, role)
	}
	if done := c.doneApart(by, person); done != nil {
		return fmt.Errorf("%s has done %q, and so cannot be %s; choose someone else", person, done.title(), by)
	}
	if other := c.otherVote(t, person); other != nil {
		return twoVotes(person, other)
	}
	return nil
}

// steered reports whether the person came by the task otherwise than as the path said.
func (c *cut) steered(t *task, person string) bool {
	by, first := t.view.activity.By, t.original()
	return person != first.holder && !slices.Contains(first.pool, person) ||
		slices.ContainsFunc(c.recastsAfter(c.thread.nodes[0]), func(n *node) bool {
			return n.recast.to == person || slices.Contains(n.recast.sets[by], person)
		})
}

// barred says why its holder may not complete a task, or returns "". Each of two changes made at once can be right by
// itself and together give one person what only two may have; that person then gets to use only the first.
func (c *cut) barred(t *task, person string) string {
	if len(c.thread.recasts)+len(c.thread.newcomers) == 0 || t.onErrand() || t.view.activity.Subflow {
		return ""
	}
	const remedy = "; it has to be delegated or reassigned"
	by, path := t.view.activity.By, c.thread.path
	if role := path.excluding(by, person, c.castOf(t.opener)); role != "" && c.steered(t, person) {
		return fmt.Sprintf("%s cannot be both %s and %s", person, by, role) + remedy
	}
	for _, other := range c.thread.opened {
		if c.decidedBy(other, person) && (c.steered(t, person) || c.steered(other, person)) &&
			(path.apart(by, other.view.activity.By) || c.votesBeside(t, other)) {
			return fmt.Sprintf("%s has done %q, which rules out doing this too", person, other.title()) + remedy
		}
	}
	return ""
}
