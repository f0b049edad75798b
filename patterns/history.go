package patterns

import (
	"cmp"
	"slices"
	"time"
)

// Event is one valid step, described.
type Event struct {
	ID      string
	Kind    Kind
	By, Key string
	// For is the guest whom By witnessed, and DKIM what became of checking their reply.
	For, DKIM string
	// Since is when the task that it closes was opened: for a merger, when the last arrival that it uses came.
	At, Since time.Time
	// Activity, Title and Item are those of the task that it closes.
	Activity, Title, Item string
	Outcome               string
	Opens                 []Opened
	Writes                []Version
	Failure, About        string
	Reason                string
	// Signals are those that it raises, or the one that decided a choice. Holder is who a takeover gave the task to.
	Signals []string
	Holder  string
	// From is who had the task before, or has left. Roles holds the people whom it puts in roles out of turn.
	From  string
	Roles map[string][]string
	// Cover says that From is away. ByRule says that a rule of the path took it.
	Cover, ByRule bool
	// InPlaceOf is to whom the path had given the task that someone else completed.
	InPlaceOf string
	// Back is the title of the activity that it opens again, or asks back.
	Back string
	// Undone says that the thread has gone back behind it since. It still counts.
	Undone bool
	// Letters names the roles to which it sends a letter.
	Letters []string
	// Void says that it lost to another completion of its task, or follows from one that did.
	Void bool
	// Late says that its branch reached a merger that had closed.
	Late bool
}

// Opened is a task that a step opened, or a merger at which it arrived.
type Opened struct {
	Title, Item string
	// Holders has several for a pool.
	Holders []string
	// Choice says that the document stays with its holder, until a signal or a time.
	Choice bool
}

func (c *cut) openedBy(n *node) []Opened {
	var opened []Opened
	for _, t := range n.reached() {
		holders := t.pool
		switch {
		case (t.round != nil || t.errands != nil) && len(c.thread.recasts)+len(t.moves) > 0: // it may have changed hands before
			holders = c.thread.cutOf(n.ancestry).holders(t)
		case t.round != nil:
			i := slices.IndexFunc(n.step.Opens, func(o Opening) bool { return o.Activity == t.view.activity.Name })
			holders = []string{n.step.Opens[i].Holder}
		case holders == nil:
			holders = t.firstHolder()
		}
		opened = append(opened, Opened{Title: t.title(), Item: t.view.item, Holders: holders, Choice: t.waits()})
	}
	return opened
}

// History returns the valid steps, causes first. The lists and maps inside its events are shared, and not to be changed.
func (t *Thread) History() []Event {
	if t.path == nil {
		return nil
	}
	present := t.present()
	if present.history == nil {
		present.history = make([]Event, len(t.order))
		for i, n := range t.order {
			present.history[i] = t.event(n)
		}
	}
	return slices.Clone(present.history)
}

func (t *Thread) event(n *node) Event {
	step, present := &n.step, t.present()
	present.current()
	event := Event{
		ID: n.id, Kind: step.Kind, By: step.By, Key: step.Key, At: step.At, Since: n.since(), Outcome: step.Outcome,
		Failure: step.Failure, About: step.About, Reason: step.Reason, Void: !present.counts(n), Late: present.late[n],
	}
	if of := cmp.Or(n.task, n.subject); of != nil {
		event.Activity, event.Title, event.Item = nameOf(of.view.activity), of.title(), of.view.item
	}
	event.Opens, event.Signals, event.Holder = present.openedBy(n), n.way.signals, step.Holder
	t.describeSteering(n, &event)
	for _, letter := range n.way.letters {
		event.Letters = append(event.Letters, letter.Name)
	}
	for _, v := range n.writes {
		event.Writes = append(event.Writes, v.Version)
	}
	return event
}

func (n *node) since() (since time.Time) {
	if n.task != nil && n.task.opener != nil {
		since = n.task.opener.step.At
	}
	for _, a := range n.used {
		if a.from.step.At.After(since) {
			since = a.from.step.At
		}
	}
	return since
}

// Started returns the time of the first step, or the zero time until that is here.
func (t *Thread) Started() time.Time {
	if t.path == nil {
		return time.Time{}
	}
	return t.nodes[0].step.At
}

func (t *Thread) describeSteering(n *node, event *Event) {
	step := n.step
	event.For, event.DKIM, event.From, event.ByRule = step.For, step.DKIM, step.From, step.Rule > 0
	if back := t.present().undoer(n); back != nil { // the work of a recovery is not superseded by the retry that it led to
		event.Undone = n.tree == back.rewind.target.tree
	}
	if step.Kind == KindComplete && n.task.holder != "" && n.task.holder != n.actor() {
		event.InPlaceOf = n.task.holder
	}
	switch {
	case n.recast != nil:
		event.Roles = n.recast.sets
	case n.rewind != nil:
		event.Back = n.title()
		event.ByRule = slices.ContainsFunc(t.trees, func(tree *node) bool { return tree.task.opener == n.rewind.target && n.knows(tree) })
	case step.Kind == KindRecall:
		event.Back = t.byID[step.About].title()
	case step.Holder != "":
		before := slices.Clone(n.ancestry)
		before[n.index/64] &^= 1 << (n.index % 64)
		event.From, event.Cover = t.cutOf(before).tenure(n.subject).holder, step.From != ""
	}
}

// Event describes one valid step, as [Thread.History] does.
func (t *Thread) Event(id string) Event { return t.event(t.byID[id]) }
