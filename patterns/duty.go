package patterns

import (
	"cmp"
	"maps"
	"slices"
)

// Duty is what one person must be given.
type Duty struct {
	To string
	// Steps are the steps that they must hear of, each with its ancestry.
	Steps []string
	// Parts are the versions that they need and may read. The sender passes on those that it holds.
	Parts []Version
}

type duty struct {
	steps map[*node]bool
	parts map[*version]bool
}

// duties collects what one person owes to others.
type duties struct {
	thread  *Thread
	present *cut
	from    string
	to      map[string]*duty
}

// Duties returns everything that the thread, as it stands, requires of a person's client. It says nothing of what was
// sent before: the caller compares it with its own records, and so needs no memory of how the thread got here.
func (t *Thread) Duties(person string) []Duty {
	if t.path == nil {
		return nil
	}
	d := &duties{thread: t, present: t.present(), from: person, to: map[string]*duty{}}
	supervisors := map[string]func(Version) bool{t.owner: t.readerOf(t.owner), t.Starter(): t.readerOf(t.Starter())}
	for _, n := range t.nodes {
		if n.step.By != person {
			continue
		}
		for supervisor, reads := range supervisors {
			d.tell(supervisor, n, slices.DeleteFunc(slices.Clone(n.writes), func(v *version) bool { return !reads(v.Version) })...)
		}
		d.handOn(n)
		for _, holder := range t.mergersTold(n) {
			d.tell(holder, n)
		}
		if about := t.byID[n.step.About]; about != nil {
			d.tell(about.step.By, n)
		}
		if of := cmp.Or(n.task, n.subject); of != nil && n.step.Kind != KindAct {
			for _, holder := range of.everyHolder() { // the rest of a pool, and those from and to whom it was taken over
				d.tell(holder, n)
			}
		}
		for _, listener := range append(d.present.knownListeners(n), t.namedRaisers(n)...) {
			d.tell(listener, n)
		}
	}
	d.keepHoldersInformed()
	if person == t.owner && t.State() != Running {
		d.announceEnd()
	}
	return d.list()
}

func (d *duties) tell(person string, n *node, parts ...*version) {
	owed := d.to[person]
	if owed == nil {
		owed = &duty{steps: map[*node]bool{}, parts: map[*version]bool{}}
		d.to[person] = owed
	}
	owed.steps[n] = true
	for _, v := range parts {
		if v.Hash != "" {
			owed.parts[v] = true
		}
	}
}

// namedRaisers returns those whom the step allows to raise a signal. They must know of the thread, though they may
// never get a task in it.
func (t *Thread) namedRaisers(n *node) []string {
	var raisers []string
	for _, signal := range t.path.model.Signals {
		for _, role := range signal.By {
			if !t.path.model.Role(role).Guest && (n.index == 0 || n.step.Roles[role] != nil) {
				raisers = append(raisers, n.roles[role]...)
			}
		}
	}
	return raisers
}

// handOn gives the holders of what a step opened their parts, for as long as they need them.
func (d *duties) handOn(n *node) {
	if !d.present.counts(n) {
		return
	}
	targets := slices.Clone(n.opens)
	for _, a := range n.arrivals {
		targets = append(targets, a.round.task)
	}
	for _, target := range targets {
		if d.present.stop() != nil || !d.present.live(target) {
			if target.round != nil { // a late arrival is kept and shown
				d.tell(target.holder, n, target.readable(n.writes, target.holder)...)
			}
			continue
		}
		var parts []*version
		for part, versions := range n.onward {
			parts = append(parts, versions...)
			// A merger needs what a changed part was before, should another branch have changed it too.
			if target.round != nil {
				parts = append(parts, target.opener.onward[part]...)
			}
		}
		for _, cause := range append(n.causes(), n) {
			if comment := cause.comment(); comment != nil {
				parts = append(parts, comment)
			}
		}
		for _, holder := range d.present.holders(target) {
			d.tell(holder, n, target.readable(parts, holder)...)
		}
	}
}

func (n *node) causes() []*node {
	if n.task == nil {
		return nil
	}
	return n.task.causes(n.used)
}

func (t *task) readable(versions []*version, holder string) []*version {
	return slices.DeleteFunc(slices.Clone(versions), func(v *version) bool { return !t.view.readsVersion(v, holder) })
}

// mergersTold returns the holders of the mergers in whose round the step lies, unless, as far as its author knew, it
// opens an ordinary task that can still reach the merger and so will bring this step along.
func (t *Thread) mergersTold(n *node) []string {
	if n.mergersTold != nil || n.task == nil {
		return n.mergersTold
	}
	after := t.cutOf(n.ancestry)
	holders := []string{}
	for _, m := range t.path.graph.Mergers {
		if m.Feeds[n.activity()] && !slices.ContainsFunc(n.opens, func(opened *task) bool {
			return m.Feeds[opened.view.node] && after.reaches(opened, m)
		}) {
			holders = append(holders, t.roundOf(m, n.rounds[m.Number]).task.holder)
		}
	}
	n.mergersTold = holders
	return holders
}

// keepHoldersInformed tells the holder of every task that is not completed of what affects it: a stop, a dispute, a
// lost completion, or a change to a part that it reads. That falls to whoever caused it and, because they may not know
// of the task, also to whoever opened it.
func (d *duties) keepHoldersInformed() {
	t := d.thread
	news := slices.Clone(t.resumes)
	if stop := d.present.stop(); stop != nil {
		news = append(news, stop)
	}
	for _, n := range t.failures {
		if n.step.Kind == KindRaise {
			news = append(news, n)
		}
	}
	for _, held := range t.opened {
		if len(held.closers) > 0 || held.round != nil && len(held.round.arrivals) == 0 {
			continue
		}
		for _, holder := range d.present.holders(held) {
			d.inform(holder, held, news)
		}
	}
}

func (d *duties) inform(holder string, held *task, news []*node) {
	opener, owner := held.openedBy(d.from), d.from == d.thread.owner
	for _, n := range news {
		if opener || n.step.By == d.from {
			d.tell(holder, n)
		}
	}
	if winner := d.present.displacer(held); winner != nil && (opener || owner) {
		d.tell(holder, winner)
	}
	if d.present.stop() != nil || !d.present.live(held) {
		return
	}
	for _, v := range d.thread.changedBeside(held, held.opener.onward) {
		if opener || v.By == d.from {
			d.tell(holder, v.node, v)
		}
	}
	// The owner passes signals on to listeners whom their authors did not know.
	for _, n := range append(d.present.raisingsFor(held), d.present.cancellers(held)...) {
		if opener || owner || n.step.By == d.from {
			d.tell(holder, n)
		}
	}
}

func (t *task) openedBy(person string) bool {
	if t.round == nil {
		return t.opener.step.By == person
	}
	return slices.ContainsFunc(t.round.arrivals, func(a *arrival) bool { return a.from.step.By == person })
}

// displacer returns the completion that won over one from which the task, or an arrival at it, follows.
func (c *cut) displacer(t *task) *node {
	if len(c.thread.contested) == 0 {
		return nil
	}
	var used []*arrival
	if t.round != nil {
		used = t.round.arrivals
	}
	for _, cause := range t.causes(used) {
		if !c.counts(cause) {
			return c.winner(cause.task) // the oldest cause that does not count lost by itself
		}
	}
	return nil
}

// announceEnd has the owner tell everyone who took part how the thread ended, or that it has failed.
func (d *duties) announceEnd() {
	for _, held := range d.thread.opened {
		if len(held.closers) > 0 || d.present.everOpen(held) {
			for head := range d.thread.heads {
				for _, holder := range held.everyHolder() {
					d.tell(holder, head)
				}
			}
		}
	}
	for _, n := range d.thread.nodes {
		for _, listener := range slices.Concat(d.present.knownListeners(n), d.thread.namedRaisers(n), []string{n.step.By}) {
			for head := range d.thread.heads {
				d.tell(listener, head)
			}
		}
	}
}

func (d *duties) list() []Duty {
	var list []Duty
	for _, person := range slices.Sorted(maps.Keys(d.to)) {
		if person == d.from || person == "" {
			continue
		}
		owed, listed := d.to[person], Duty{To: person}
		for _, n := range slices.SortedFunc(maps.Keys(owed.steps), compareNodes) {
			listed.Steps = append(listed.Steps, n.id)
		}
		// They already have what they wrote, and what they had before them in an earlier task.
		theirs := slices.DeleteFunc(slices.Clone(d.thread.nodes), func(n *node) bool {
			return n.step.By != person || n.step.Kind != KindComplete
		})
		for _, v := range sortedVersions(owed.parts) {
			if v.By != person && !slices.ContainsFunc(theirs, func(n *node) bool { return n.passesOn(v) }) {
				listed.Parts = append(listed.Parts, v.Version)
			}
		}
		list = append(list, listed)
	}
	return list
}

// Holders returns the people who are known to have had a version: its author, and then whoever had it in a task.
func (t *Thread) Holders(v Version) []string {
	holders, written := []string{v.By}, t.version(v)
	for _, n := range t.ordered() {
		if written != nil && n.passesOn(written) && !slices.Contains(holders, n.step.By) {
			holders = append(holders, n.step.By)
		}
	}
	return holders
}
