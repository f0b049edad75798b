package patterns

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// State is where a thread stands.
type State string

// The states of a thread.
const (
	Running   State = "running"
	Paused    State = "paused"
	Finished  State = "finished"
	Cancelled State = "cancelled"
	Failed    State = "failed"
)

// State returns where the thread stands.
func (t *Thread) State() State {
	switch {
	case t.path == nil:
		return Running
	case t.present().cancelled():
		return Cancelled
	case len(t.Failures()) > 0:
		return Failed
	case len(t.present().open()) == 0 && !t.newer && !t.recovering():
		return Finished
	case t.present().paused():
		return Paused
	}
	return Running
}

// recovering reports whether the owner's client has yet to say how the thread goes on after a recovery tree.
func (t *Thread) recovering() bool {
	present := t.present()
	return slices.ContainsFunc(t.trees, func(tree *node) bool {
		return tree.caller() == tree && present.recovering(tree.task.opener, tree.step.Failure)
	})
}

// Result returns how a finished thread ended: the result of its stop, or else those of its branches. What a recovery
// of the whole thread came to takes the place of what went before.
func (t *Thread) Result() string {
	present := t.present()
	var results []string
	stopped := false
	for _, n := range t.ordered() {
		switch {
		case !present.stands(n):
		case n.step.Kind == KindRecover && n.task.opener.ofThread() && present.comeback(n) == "":
			results, stopped = slices.Clone(n.way.results), n.way.stops
		case stopped:
		case n.way.stops:
			results, stopped = n.way.results, true
		default:
			for _, result := range n.way.results {
				if !slices.Contains(results, result) {
					results = append(results, result)
				}
			}
		}
	}
	return strings.Join(results, ", ")
}

// Event is one valid step, described.
type Event struct {
	ID      string
	Kind    Kind
	By, Key string
	// For is the guest whom By witnessed, and DKIM what became of checking their reply.
	For, DKIM string
	At        time.Time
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

func (n *node) opened() []Opened {
	var opened []Opened
	for _, t := range n.reached() {
		holders := t.pool
		if i := slices.IndexFunc(n.step.Opens, func(o Opening) bool { return o.Activity == t.view.activity.Name }); t.round != nil {
			holders = []string{n.step.Opens[i].Holder}
		} else if holders == nil {
			holders = []string{t.holder}
		}
		opened = append(opened, Opened{Title: t.title(), Item: t.view.item, Holders: holders, Choice: t.waits()})
	}
	return opened
}

// History returns the valid steps, causes first.
func (t *Thread) History() []Event {
	if t.path == nil {
		return nil
	}
	present := t.present()
	present.current()
	var events []Event
	for _, n := range t.ordered() {
		step := n.step
		event := Event{
			ID: n.id, Kind: step.Kind, By: step.By, Key: step.Key, At: step.At, Outcome: step.Outcome,
			Failure: step.Failure, About: step.About, Reason: step.Reason, Void: !present.counts(n), Late: present.late[n],
		}
		if of := cmp.Or(n.task, n.subject); of != nil {
			event.Activity, event.Title, event.Item = nameOf(of.view.activity), of.title(), of.view.item
		}
		event.Opens, event.Signals, event.Holder = n.opened(), n.way.signals, step.Holder
		t.describeSteering(n, &event)
		for _, letter := range n.way.letters {
			event.Letters = append(event.Letters, letter.Name)
		}
		for _, v := range n.writes {
			event.Writes = append(event.Writes, v.Version)
		}
		events = append(events, event)
	}
	return events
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
	case step.Kind == KindRecall:
		event.Back = t.byID[step.About].title()
	case step.Holder != "":
		before := slices.Clone(n.ancestry)
		before[n.index/64] &^= 1 << (n.index % 64)
		event.From, event.Cover = t.cutOf(before).tenure(n.subject).holder, step.From != ""
	}
}

// current returns the latest version of every part. What came too late for its merger only fills gaps.
func (c *cut) current() document {
	if c.latest != nil {
		return c.latest
	}
	c.latest, c.late = document{}, map[*node]bool{}
	ordered := c.thread.ordered()
	for _, n := range slices.Backward(ordered) {
		c.late[n] = c.counts(n) && c.inVain(n)
	}
	for _, n := range ordered {
		if !c.counts(n) {
			continue
		}
		for _, v := range slices.Concat(n.writes, n.cleared) {
			before := c.latest[v.Part]
			if !beside(v.Part) && (!c.late[n] || before == nil || before[0].cleared && slices.Contains(v.replaces, before[0])) {
				c.latest[v.Part] = []*version{v}
			}
		}
	}
	return c.latest
}

// inVain reports whether all that the step sent on came to mergers that closed without it.
// Later steps have been looked at already.
func (c *cut) inVain(n *node) bool {
	for _, opened := range n.opens {
		if closer := c.winner(opened); closer == nil || !c.late[closer] {
			return false
		}
	}
	for _, a := range n.arrivals {
		closer := c.winner(a.round.task)
		if !c.closed(a.round) || closer == nil && c.undoer(n) != nil || closer != nil && slices.Contains(closer.used, a) && !c.late[closer] {
			return false
		}
	}
	return len(n.step.Opens) > 0
}

// Overview returns the latest version of every part that any of the people may read. It completes nothing.
func (t *Thread) Overview(values Values, readers ...string) *Sheet {
	doc := document{}
	for _, person := range readers {
		reads := t.readerOf(person)
		for part, versions := range t.present().current() {
			if reads(versions[0].Version) {
				doc[part] = versions
			}
		}
	}
	return (&Sheet{path: t.path, doc: doc, values: values}).fill()
}

var placeholder = regexp.MustCompile(`\{[\pL\pN_.]+\}`)

// fillIn replaces each {field} of a text, and counts those that have a value and those that get the stand-in.
func (s *Sheet) fillIn(text, standIn string) (_ string, filled, empty int) {
	doc := s.Doc()
	text = placeholder.ReplaceAllStringFunc(text, func(field string) string {
		v := doc
		for name := range strings.SplitSeq(field[1:len(field)-1], ".") {
			v = v.Get(name)
		}
		if v.IsEmpty() {
			empty++
			return standIn
		}
		filled++
		return inWords(s.path.views.Leaf(field[1:len(field)-1]), v)
	})
	return text, filled, empty
}

// inWords writes a value as it should stand in a sentence.
func inWords(leaf *model.Leaf, v Value) string {
	text := v.String()
	switch {
	case leaf == nil || leaf.Keyed:
	case leaf.Type == model.Bool && v.Truth():
		return "yes"
	case leaf.Type == model.Bool:
		return "no"
	case leaf.Type == model.Money:
		whole, cents, _ := strings.Cut(text, ".")
		return whole + "." + cents + "00"[min(len(cents), 2):]
	}
	return text
}

// Title returns the thread's title, with the fields that the sheet holds filled in.
func (s *Sheet) Title() string {
	title, filled, empty := s.fillIn(s.path.model.Title, "…")
	if title = strings.Join(strings.Fields(title), " "); title == "" || empty > 0 && filled == 0 {
		return s.path.Name()
	}
	if runes := []rune(title); len(runes) > 200 {
		return string(runes[:200]) + "…"
	}
	return title
}

// Outdated returns, for each decision that sent the document on, the parts that it was based on and that have changed
// since. A decision that the same person has made again is left out.
func (t *Thread) Outdated() map[string][]Change {
	type decider struct {
		view   view
		holder string
	}
	current, present := t.present().current(), t.present()
	again, outdated := map[decider]bool{}, map[string][]Change{}
	for _, n := range slices.Backward(t.ordered()) {
		if n.step.Kind != KindComplete || n.task.view.activity.Subflow || !present.stands(n) || again[decider{n.task.view, n.actor()}] {
			continue
		}
		again[decider{n.task.view, n.actor()}] = true
		if n.step.Outcome == "" || n.goesBack() || present.late[n] {
			continue
		}
		for _, part := range n.doc.parts() {
			seen, latest := n.doc[part][0], current[part]
			if name, _ := splitPart(part); len(latest) == 0 || seen.node == n && t.path.Keyed(name) || latest[0].cleared {
				continue // an own entry is the decision, not what it was based on
			}
			if latest[0] != seen && n.task.view.reads(part) && !seen.lineage(latest[0].node.depth)[latest[0]] {
				outdated[n.id] = append(outdated[n.id], Change{Old: seen.Version, New: latest[0].Version})
			}
		}
	}
	return outdated
}

// goesBack reports whether the step only returns the document to earlier activities, which is to ask for a change.
func (n *node) goesBack() bool {
	order := n.way.path.graph.Order
	return len(n.way.targets) > 0 &&
		!slices.ContainsFunc(n.way.targets, func(to int) bool { return order[to] > order[n.activity()] })
}

// PartLabel returns what to call a part on a screen.
func (p *Path) PartLabel(part string) string {
	name, key := splitPart(part)
	leaf := p.views.Leaf(name)
	switch {
	case part == CommentPart:
		return "Comment"
	case part == EvidencePart:
		return "Reply as it came"
	case leaf == nil:
		return strings.TrimPrefix(part, model.FilePrefix)
	}
	label := Label(leaf.Field)
	if i := strings.LastIndex(name, "."); i >= 0 {
		label = p.groupLabel(name[:i]) + ": " + label
	}
	if key != "" {
		label += " (" + key + ")"
	}
	return label
}

// Updated returns the latest time that any valid step bears.
func (t *Thread) Updated() time.Time {
	var latest time.Time
	for _, n := range t.ordered() {
		if n.step.At.After(latest) {
			latest = n.step.At
		}
	}
	return latest
}
