package patterns

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// Task is one activity waiting for one person.
type Task struct {
	// ID is the same on every client.
	ID                            string
	Activity, Title, Instructions string
	// Holder is one of a pool if Pool is set: [Thread.Tasks] then lists the task once for each of them.
	// Claimed says that it is a pool's task which Holder has claimed, and can release.
	Holder        string
	Pool, Claimed bool
	// Item is the address, file name or item number of a task of an "each" activity.
	Item string
	// Outcomes is empty where there is one route.
	Outcomes       []string
	Service, Merge string
	Auto           bool
	Merger         bool
	// External names the intermediary through which a contractor does it.
	External string
	// Subflow says that it merely ends a subflow, which its holder's client does by itself.
	Subflow bool
	// MayAsk says that its holder may send the document on errands first. AskedBy is set on such an errand.
	MayAsk  bool
	AskedBy string
	// Choice says that it is no work for its holder, but a deferred choice at which the document stays with them.
	Choice bool
	// Guest says that its holder may answer by plain reply, and Witness who records that. Witness is empty where a "not"
	// of the role excludes the owner.
	Guest   bool
	Witness string
	// Via is the step by which it came to its holder out of turn: delegated, taken over, sent back or reopened.
	Via string
	// Recovery is the step that opened the recovery tree in which it lies.
	Recovery string
	// Opened is the time of the step that opened it, or of a merger's first arrival, by its author's clock.
	Opened time.Time
	// Arrivals holds the step that opened it, or for a merger the arrivals that it would use now.
	Arrivals []Arrival
	// Owed holds the tasks that can still reach a merger which is not ready.
	Owed []Owed
	// Need is how many arrivals the task waits for in all, as far as can be told.
	Need int
	// Ready says that it needs no further arrival. Short says that it can never get enough, and its holder's client
	// must take the else route.
	Ready, Short bool
	// Blocked says why nobody may work on it for now, or what a choice waits for.
	Blocked string
	// Cancelled says that a cancel signal binds it, which its holder's client has yet to grant.
	Cancelled bool
}

// Outcome returns the task's outcome that was typed, whatever its case. It may be left out where there is only one.
func (t Task) Outcome(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	i := slices.IndexFunc(t.Outcomes, func(name string) bool { return strings.EqualFold(name, typed) })
	switch {
	case i >= 0:
		return t.Outcomes[i], nil
	case typed == "" && len(t.Outcomes) <= 1:
		return strings.Join(t.Outcomes, ""), nil
	case typed == "":
		return "", fmt.Errorf("%q needs an outcome; choose from: %s", t.Title, strings.Join(t.Outcomes, ", "))
	case len(t.Outcomes) == 0:
		return "", fmt.Errorf("%q has one route and no outcomes; leave out %q", t.Title, typed)
	}
	return "", fmt.Errorf("%q is not an outcome of %q%s", typed, t.Title, didYouMean(typed, t.Outcomes))
}

// Arrival is a branch that has reached a task.
type Arrival struct {
	// ID names an arrival at a merger.
	ID, Step, By string
	// For is the guest whom By witnessed.
	For string
	// Title is that of the activity that it comes from, and is empty for the first step.
	Title, Item, Outcome string
	At                   time.Time
}

// Owed is a task on which a merger waits.
type Owed struct {
	Holder, Title, Item string
}

// Tasks returns the open tasks.
func (t *Thread) Tasks() []Task {
	if t.path == nil {
		return nil
	}
	return slices.Collect(t.described())
}

// described yields the open tasks, once for each of their holders.
func (t *Thread) described() iter.Seq[Task] {
	return func(yield func(Task) bool) {
		blocked := t.blocked()
		for _, open := range t.present().open() {
			described := t.describe(open, blocked)
			for _, described.Holder = range t.present().holders(open) {
				if !yield(described) {
					return
				}
			}
		}
	}
}

// Task returns an open task, or an error that says what became of it.
func (t *Thread) Task(id string) (Task, error) {
	found, present := t.tasks[id], t.present()
	if found == nil || found.view.activity.Recovers != nil {
		return Task{}, fmt.Errorf("the thread has no task %s", id)
	}
	title := found.title()
	switch closer := present.winner(found); {
	case closer != nil && closer.step.Kind == KindWithdraw:
		return Task{}, fmt.Errorf("%q was cancelled by %s", title, t.byID[closer.step.About].step.By)
	case closer != nil && closer.step.Kind == KindDivert:
		return Task{}, fmt.Errorf("%q is no longer needed, because a rule of the path has closed it", title)
	case closer != nil && (closer.step.Kind == KindFail || closer.step.Kind == KindSkip):
		return Task{}, fmt.Errorf("%q has been given up by %s", title, closer.step.By)
	case closer != nil:
		return Task{}, fmt.Errorf("%q has already been completed by %s", title, closer.actor())
	case present.withdrawer(found) != nil:
		back := present.withdrawer(found)
		return Task{}, fmt.Errorf("%q was withdrawn, because %s took the document back to %q", title, back.step.By, back.title())
	case present.ended(found) != nil:
		return Task{}, fmt.Errorf("%q is no longer needed, because %s ended the thread", title, present.ended(found).step.By)
	case !present.counts(found.opener):
		return Task{}, fmt.Errorf("%q was withdrawn, because it follows from a second completion of an earlier task", title)
	case !present.live(found):
		return Task{}, fmt.Errorf("%q is no longer needed, because a branch went back to an earlier activity", title)
	}
	return t.describe(found, t.blocked()), nil
}

// withdrawer returns the rewind that took away the task, or all that had arrived at it; or nil.
func (c *cut) withdrawer(t *task) *node {
	if back := c.undoer(t.opener); back != nil || t.round == nil || c.live(t) {
		return back
	}
	var back *node
	for _, a := range t.round.arrivals {
		back = cmp.Or(back, c.undoer(a.from))
	}
	return back
}

// delegation returns the step by which the task was passed to its present holder, if that was its last holder's doing.
func (t *Thread) delegation(held *task) []*node {
	if n := t.byID[t.present().via(held)]; n != nil && n.step.Kind == KindDelegate && n.step.From == "" {
		return []*node{n}
	}
	return nil
}

// Completed reports whether any valid step of the people's completes the task, sends it back or passes it on, whether
// or not it counts.
func (t *Thread) Completed(id string, people []string) bool {
	return t.tasks[id] != nil && slices.ContainsFunc(slices.Concat(t.tasks[id].closers, t.rewinds, t.delegation(t.tasks[id])), func(n *node) bool {
		return n.concerns() == t.tasks[id] && n.step.Kind != KindWithdraw && n.step.Kind != KindDivert && slices.Contains(people, n.step.By)
	})
}

func (t *Thread) blocked() string {
	if t.newer {
		return "someone in this thread uses a newer version of LWE; update LWE"
	}
	if t.present().paused() {
		return fmt.Sprintf("the owner, %s, has paused the thread", t.owner)
	}
	return ""
}

func (t *Thread) describe(open *task, blocked string) Task {
	activity, present := open.view.activity, t.present()
	holders, now := present.holders(open), present.tenure(open)
	described := Task{
		ID: open.id, Activity: nameOf(activity), Title: open.title(), Instructions: activity.Instructions, Holder: holders[0],
		Pool: now.holder == "", Claimed: now.holder != "" && now.pool != nil, Item: open.view.item,
		Outcomes: outcomesOf(activity), Service: activity.Service, Auto: activity.Auto, Merger: open.round != nil,
		External: activity.External, MayAsk: activity.Ask, Choice: open.waits(), Opened: open.opener.step.At, Need: 1, Ready: true,
		Blocked: cmp.Or(blocked, present.suspension(open), present.cancelledBy(open), present.holdUp(open), present.barred(open, now.holder)),
		Guest:   open.forGuest(), Witness: present.witness(open), Via: present.via(open),
	}
	described.Cancelled = len(present.cancellers(open)) > 0
	if tree := open.opener.tree; tree != nil {
		described.Recovery = tree.caller().id
	}
	open.errands.describe(&described)
	if ended := open.subflowRound(); ended != nil {
		if described.Subflow = true; len(described.Outcomes) > 0 {
			described.Outcomes = []string{present.gather(ended).result(activity)}
		}
	}
	if open.round == nil {
		described.Arrivals = []Arrival{open.opener.arrival("")}
		return described
	}
	g := present.gather(open.round)
	described.Merge = activity.Merge
	for i, a := range g.chosen(activity) {
		described.Arrivals = append(described.Arrivals, a.from.arrival(a.id))
		if i == 0 {
			described.Opened = a.from.step.At
		}
	}
	described.Ready, described.Short, described.Need = g.ready, g.short, max(activity.Join, 1)
	if activity.Join == model.JoinAll && !g.short {
		described.Need = len(g.arrivals) + expectedArrivals(t, g.pending, open.round.merger)
	}
	if !g.ready && !g.short {
		for _, owed := range g.pending {
			described.Owed = append(described.Owed, Owed{strings.Join(present.holders(owed), " or "), owed.title(), owed.view.item})
		}
	}
	return described
}

// chosen returns the arrivals that the merger would use: all of them, or the first N.
func (g *gathering) chosen(activity *model.Activity) []*arrival {
	if activity.Join == model.JoinAll {
		return g.arrivals
	}
	return g.arrivals[:min(activity.Join, len(g.arrivals))]
}

// subflowRound returns the round of the subflow that the task ends, or nil. To give the task up and have it opened again
// leaves the subflow's result as it was.
func (t *task) subflowRound() *round {
	if !t.view.activity.Subflow {
		return nil
	}
	for t.round == nil && t.opener.rewind != nil && t.opener.rewind.target.step.Kind == KindFail {
		t = t.opener.rewind.target.task
	}
	return t.round
}

// result returns the outcome of a subflow: that of a branch which stopped it, or else the first that any branch brings.
func (g *gathering) result(activity *model.Activity) string {
	for _, stopped := range []bool{true, false} {
		for _, outcome := range activity.Outcomes {
			if slices.ContainsFunc(g.arrivals, func(a *arrival) bool {
				return a.result == outcome.Name && (!stopped || len(a.from.way.cancels) > 0)
			}) {
				return outcome.Name
			}
		}
	}
	return activity.Outcomes[0].Name
}

// expectedArrivals counts the pending tasks, and as one all those that have to pass the same inner merger.
func expectedArrivals(thread *Thread, pending []*task, m *model.Merger) int {
	expected, funnels := 0, map[roundKey]bool{}
	for _, t := range pending {
		if funnel := m.Funnel[t.view.node]; funnel >= 0 {
			inner := t.view.path.graph.MergerAt(funnel)
			funnels[thread.roundKey(inner, t.opener)] = true
		} else {
			expected++
		}
	}
	return expected + len(funnels)
}

func (n *node) arrival(id string) Arrival {
	a := Arrival{ID: id, Step: n.id, By: n.step.By, For: n.step.For, Outcome: n.step.Outcome, At: n.step.At}
	if n.rewind != nil {
		a.Outcome = ""
	}
	if of := n.concerns(); of != nil {
		a.Title, a.Item = of.title(), of.view.item
	}
	return a
}

func outcomesOf(activity *model.Activity) []string {
	var names []string
	for _, outcome := range activity.Outcomes {
		if outcome.Name != "" {
			names = append(names, outcome.Name)
		}
	}
	return names
}

func (c *cut) arrivalsOf(open *task) []*arrival {
	if open.round == nil {
		return nil
	}
	return c.gather(open.round).chosen(open.view.activity)
}

// causes returns the steps through which the document came to a task, oldest first.
func (t *task) causes(used []*arrival) []*node {
	var seen bitset
	var found []*node
	for queue := t.sources(used); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen.has(n.index) {
			seen, found, queue = seen.with(n.index), append(found, n), append(queue, n.sources()...)
		}
	}
	slices.Reverse(found) // which is all the sorting that a sequence needs
	slices.SortFunc(found, compareNodes)
	return found
}

func (t *task) sources(used []*arrival) []*node {
	sources := []*node{t.opener}
	for _, a := range used {
		sources = append(sources, a.from)
	}
	return sources
}

// sources returns the steps from which this one follows directly.
func (n *node) sources() []*node {
	switch {
	case n.rewind != nil:
		return []*node{n.rewind.target}
	case n.task != nil:
		return n.task.sources(n.used)
	}
	return nil
}

// via returns the step by which a task came to its holder out of turn, or "".
func (c *cut) via(t *task) string {
	var last *node
	if len(t.moves)+len(c.thread.recasts)+len(c.thread.rewinds) == 0 {
		return ""
	}
	if t.round == nil && t.opener.rewind != nil {
		last = t.opener
	}
	holder := c.tenure(t).holder
	for _, n := range slices.SortedFunc(slices.Values(slices.Concat(t.moves, c.recastsAfter(t.opener))), compareNodes) {
		if holder != "" && n.step.Holder == holder && n.recast == nil {
			last = n
		} else if n.recast != nil && holder != t.holder && (n.recast.to == holder || slices.Contains(n.recast.sets[t.view.activity.By], holder)) {
			last = n
		}
	}
	if last == nil {
		return ""
	}
	return last.id
}
