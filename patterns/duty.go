package patterns

import (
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
	steps bitset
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
	return t.DutiesReaching(person, func(string) bool { return false })
}

// DutiesReaching is [Thread.Duties] for a client that may know better than the history that mail gets through to
// someone, although it once came back.
func (t *Thread) DutiesReaching(person string, reaches func(address string) bool) []Duty {
	if t.path == nil {
		return nil
	}
	d := &duties{thread: t, present: t.present(), from: person, to: map[string]*duty{}}
	supervisors := map[string]func(Version) bool{}
	for _, supervisor := range t.Supervisors() {
		supervisors[supervisor] = t.readerOf(supervisor)
	}
	for _, n := range t.nodes {
		if n.step.By != person {
			continue
		}
		for supervisor, reads := range supervisors {
			d.tell(supervisor, n, slices.DeleteFunc(slices.Clone(n.writes), func(v *version) bool { return !reads(v.Version) })...)
		}
		d.handOn(n)
		for _, merger := range t.mergersTold(n) {
			d.tell(d.present.tenure(merger).holder, n)
		}
		if about := t.byID[n.step.About]; about != nil {
			d.tell(about.step.By, n)
		}
		if of := n.concerns(); of != nil && n.step.Kind != KindAct && n.step.Kind != KindRecover {
			for _, holder := range d.present.tenure(of).everyone { // the rest of a pool, and those from and to whom it was taken over
				d.tell(holder, n)
			}
		}
		for _, listener := range slices.Concat(d.present.knownListeners(n), t.namedRaisers(n), d.present.concerned(n)) {
			d.tell(listener, n)
		}
	}
	d.keepHoldersInformed()
	d.steering()
	if state := t.State(); person == t.owner && state != Running && state != Paused {
		d.announce(t.heads...)
	}
	return d.list(reaches)
}

func (d *duties) tell(person string, n *node, parts ...*version) {
	owed := d.to[person]
	if owed == nil {
		owed = &duty{parts: map[*version]bool{}}
		d.to[person] = owed
	}
	owed.steps = owed.steps.with(n.index)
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
	for _, target := range n.reached() {
		if holder := d.present.tenure(target).holder; d.present.ended(target) == nil && d.present.live(target) {
			d.give(target, n)
		} else if target.round != nil { // a late arrival is kept and shown
			d.tellFor(target, holder, n, target.readable(n.writes, holder))
		}
	}
}

// give sends a task's holders what one of the steps that led to it brings.
func (d *duties) give(target *task, n *node) {
	var parts []*version
	for part, versions := range n.onward {
		parts = append(parts, versions...)
		// A merger needs what a changed part was before, should another branch have changed it too.
		if target.round != nil {
			parts = append(parts, target.opener.onward[part]...)
		}
	}
	for _, cause := range trailOf(append(n.causes(), n)) {
		if comment := cause.comment(); comment != nil {
			parts = append(parts, comment)
		}
	}
	for _, holder := range d.present.holders(target) {
		d.tellFor(target, holder, n, target.readable(parts, holder))
	}
}

// tellFor is tell for the holder of a task, whose witness needs the same.
func (d *duties) tellFor(held *task, holder string, n *node, parts []*version) {
	d.tell(holder, n, parts...)
	if witness := d.present.witness(held); witness != "" {
		d.tell(witness, n, held.readable(parts, witness)...)
	}
}

func (n *node) causes() []*node {
	switch {
	case n.rewind != nil:
		return append(n.rewind.target.causes(), n.rewind.target)
	case n.task != nil:
		return n.task.causes(n.used)
	}
	return nil
}

func (t *task) readable(versions []*version, holder string) []*version {
	return slices.DeleteFunc(slices.Clone(versions), func(v *version) bool { return !t.view.readsVersion(v, holder) })
}

// mergersTold returns the mergers in whose round the step lies, unless, as far as its author knew, it
// opens an ordinary task that can still reach the merger and so will bring this step along.
func (t *Thread) mergersTold(n *node) []*task {
	if n.mergersTold != nil || n.task == nil {
		return n.mergersTold
	}
	after := t.cutOf(n.ancestry)
	mergers := []*task{}
	for _, m := range t.path.graph.Mergers {
		if m.Feeds[n.activity()] && !slices.ContainsFunc(n.opens, func(opened *task) bool {
			return m.Feeds[opened.view.node] && after.reaches(opened, m)
		}) {
			mergers = append(mergers, t.roundOf(m, t.began(n, m)).task)
		}
	}
	n.mergersTold = mergers
	return mergers
}

// keepHoldersInformed tells the holder of every task that is not completed of what affects it: a stop, a dispute, a
// lost completion, or a change to a part that it reads. That falls to whoever caused it and, because they may not know
// of the task, also to whoever opened it.
func (d *duties) keepHoldersInformed() {
	t := d.thread
	news := slices.Concat(t.resumes, t.pauses, t.recasts, t.rewinds)
	for _, n := range slices.Concat(t.failures, t.trees) {
		if n.ofThread() || n.step.Kind == KindRecover && n.task.opener.ofThread() {
			news = append(news, n)
		}
	}
	for _, held := range t.opened {
		d.reportRecoveries(held)
		if len(held.closers) > 0 && !d.present.live(held) || held.round != nil && len(held.round.arrivals) == 0 {
			continue
		}
		for _, holder := range d.present.holders(held) {
			d.inform(holder, held, news)
		}
	}
}

func (d *duties) inform(holder string, held *task, news []*node) {
	opener, owner := held.openedBy(d.from), d.from == d.thread.owner
	stop := d.present.ended(held)
	if stop != nil {
		news = append(slices.Clip(news), stop)
	}
	for _, n := range news {
		if opener || n.step.By == d.from || owner && !n.ofThread() && n != stop {
			d.tell(holder, n)
		}
	}
	if winner := d.present.displacer(held); winner != nil && (opener || owner) {
		d.tell(holder, winner)
	}
	if stop != nil || !d.present.live(held) {
		return
	}
	d.follow(held)
	d.reportLock(holder, held)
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

// reportLock has the owner tell a holder who has been let into a lock when others leave it. That is news only where two
// were in at once, and the later waits again.
func (d *duties) reportLock(holder string, held *task) {
	lock, c := held.view.activity.Lock, d.present
	if lock == "" || d.from != d.thread.owner || !c.inLock(held) {
		return
	}
	for _, other := range d.thread.opened {
		if other.view.activity.Lock != lock || c.live(other) || !c.inLock(other) {
			continue
		}
		for _, n := range append(slices.Clip(other.closers), c.displacer(other)) {
			if n != nil {
				d.tell(holder, n)
			}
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
	if c.uncontested() {
		return nil
	}
	var used []*arrival
	if t.round != nil {
		used = t.round.arrivals
	}
	for _, cause := range t.causes(used) {
		if !c.counts(cause) {
			return c.victor(cause) // the oldest cause that does not count lost by itself
		}
	}
	return nil
}

// announce tells everyone who took part of some steps: how the thread ended, that it has failed, or that it goes on.
func (d *duties) announce(steps ...*node) {
	if len(steps) == 0 {
		return
	}
	var audience []string
	for _, held := range d.thread.opened {
		if len(held.closers) > 0 || d.present.everOpen(held) {
			audience = append(audience, d.present.tenure(held).everyone...)
		}
	}
	for _, n := range d.thread.nodes {
		audience = append(audience, slices.Concat(d.present.knownListeners(n), d.thread.namedRaisers(n), []string{n.step.By})...)
		for _, opening := range n.step.Opens { // an amendment may have given a merger to another role since
			audience = append(audience, opening.Holder)
		}
	}
	for _, person := range audience {
		for _, n := range steps {
			d.tell(person, n)
		}
	}
}

func (d *duties) list(reaches func(string) bool) []Duty {
	var list []Duty
	for _, person := range slices.Sorted(maps.Keys(d.to)) {
		if person == d.from || person == "" || d.unreachable(person) && !reaches(person) {
			continue
		}
		owed, listed := d.to[person], Duty{To: person}
		listed.Steps = make([]string, 0, owed.steps.count())
		for _, n := range d.thread.ordered() {
			if owed.steps.has(n.index) {
				listed.Steps = append(listed.Steps, n.id)
			}
		}
		d.thread.dropHeld(owed.parts, person)
		for _, v := range sortedVersions(owed.parts) {
			listed.Parts = append(listed.Parts, v.Version)
		}
		list = append(list, listed)
	}
	return list
}

// dropHeld takes from a set the versions that the person wrote, or had before them in a task that they completed.
func (t *Thread) dropHeld(versions map[*version]bool, person string) {
	maps.DeleteFunc(versions, func(v *version, _ bool) bool { return v.By == person })
	drop := func(n *node, v *version) {
		if versions[v] && n.passesOn(v) {
			delete(versions, v)
		}
	}
	for _, n := range t.nodes {
		if len(versions) == 0 || n.step.By != person || n.step.Kind != KindComplete {
			continue
		}
		for _, held := range n.doc {
			for _, v := range held {
				drop(n, v)
			}
		}
		for _, written := range n.writes {
			for _, v := range written.replaces {
				drop(n, v)
			}
		}
	}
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
