package patterns

import "slices"

// follow sends a task after a holder who did not get it from its sender. That falls to the owner, who hears of every
// arrival, and to those who had it before.
func (d *duties) follow(held *task) {
	now := d.present.tenure(held)
	if len(held.moves)+len(d.thread.recasts) == 0 || d.from != d.thread.owner && !slices.Contains(now.given, d.from) ||
		!slices.ContainsFunc(d.present.holders(held), func(holder string) bool { return holder != held.holder && !slices.Contains(held.pool, holder) }) {
		return
	}
	steps := slices.Clone(held.moves)
	if held.round == nil {
		d.give(held, held.opener)
	} else {
		for _, a := range d.present.gather(held.round).arrivals {
			d.give(held, a.from)
		}
		for _, member := range held.round.members {
			steps = append(steps, member.closers...)
		}
	}
	for _, n := range slices.Concat(steps, d.present.recastsAfter(held.opener)) {
		for _, holder := range d.present.holders(held) {
			d.tell(holder, n)
		}
	}
}

// steering adds what recalls, changes of people and recoveries require.
func (d *duties) steering() {
	t := d.thread
	for _, recall := range t.recalls {
		d.relayRecall(recall)
	}
	for _, n := range t.recasts {
		// A successor's first step tells whoever named them that they can no longer name another.
		if n.recast.to == d.from {
			steps := t.ordered()
			if first := slices.IndexFunc(steps, func(own *node) bool { return own.step.By == d.from }); first >= 0 {
				d.tell(n.step.By, steps[first])
			}
		}
		if n.step.By != d.from && d.from != t.owner && d.from != n.recast.from {
			continue
		}
		d.announce(n) // whoever was replaced must stop, and whoever is ahead must send to the right person
		if heir := n.recast.to; heir != "" {
			d.bequeath(heir)
		}
		for _, holder := range n.recast.sets[t.path.model.Owner] {
			d.bequeath(holder)
		}
	}
	for _, n := range t.rewinds {
		for undone := range n.rewind.undone {
			if n.step.By == d.from {
				d.tell(undone.step.By, n)
			}
		}
	}
	if d.from != t.owner {
		return
	}
	// Those who were told that it had failed or finished learn that it goes on.
	for _, n := range slices.Concat(t.resumes, t.rewinds, t.trees) {
		if n.step.By == t.owner {
			d.announce(n)
		}
	}
	for _, n := range t.failures {
		if n.subject != nil {
			d.announce(slices.Concat(n.subject.moves, n.subject.closers)...)
		}
	}
}

// reportRecoveries has the owner tell a merger's holder how the recoveries went, once a branch that failed will not come
// back. The merger would wait for that branch otherwise.
func (d *duties) reportRecoveries(held *task) {
	t, c := d.thread, d.present
	if d.from != t.owner || len(t.trees) == 0 || held.round == nil || !c.live(held) ||
		!slices.ContainsFunc(held.round.members, func(member *task) bool {
			closer := c.winner(member)
			return closer != nil && len(closer.way.failures) > 0 && !c.mayComeBack(member)
		}) {
		return
	}
	for _, n := range t.nodes {
		if n.tree != nil {
			d.tell(c.tenure(held).holder, n)
		}
	}
}

// bequeath gives a successor the history, and the earlier versions that they may now read.
func (d *duties) bequeath(heir string) {
	reads := d.thread.readerOf(heir)
	for _, n := range d.thread.nodes {
		if n.step.By == d.from || len(n.writes) > 0 || n.recast != nil {
			d.tell(heir, n, slices.DeleteFunc(slices.Clone(n.writes), func(v *version) bool { return !reads(v.Version) })...)
		}
	}
}

// relayRecall takes a recall to the holders and their answers to its author, who tells each of them how it ended.
func (d *duties) relayRecall(recall *node) {
	reached := d.thread.byID[recall.step.About].reached()
	steps := append([]*node{recall}, recall.answers...)
	var audience []string
	for _, held := range reached {
		steps, audience = slices.Concat(steps, held.closers, held.moves), append(audience, d.present.granter(held))
	}
	for _, n := range steps {
		if n.step.By == d.from || d.from == d.thread.owner {
			d.tell(recall.step.By, n)
		}
		for _, holder := range audience {
			if d.from == recall.step.By && n.step.Kind != KindYield {
				d.tell(holder, n)
			}
		}
	}
}

// unreachable reports whether mail to the person has come back, and nothing since says that more would get through:
// no step of theirs, and no task but those that the failure is about.
func (d *duties) unreachable(person string) bool {
	c, t := d.present, d.thread
	if slices.ContainsFunc(t.recasts, func(n *node) bool { // a mistyped successor hears only from whoever corrected that
		return n.recast.from == person && n.step.By != d.from && c.mayRedirect(n.step)
	}) && t.Holdings(person) == nil {
		return true
	}
	raised := slices.DeleteFunc(slices.Clone(t.failures), func(n *node) bool {
		return n.subject == nil || n.step.Failure != FailureUndeliverable || t.cutOf(n.ancestry).tenure(n.subject).holder != person ||
			slices.ContainsFunc(t.nodes, func(other *node) bool { return other.step.By == person && !n.knows(other) })
	})
	return len(raised) > 0 && person != t.owner && !slices.ContainsFunc(c.open(), func(open *task) bool {
		return slices.Contains(c.holders(open), person) &&
			!slices.ContainsFunc(raised, func(n *node) bool { return n.subject == open && c.unhandled(n, FailureUndeliverable) })
	})
}
