package patterns

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// admit judges a step whose parents have been judged, in its own ancestry, and adds it if it is valid.
// The error completes the sentence "the step was set aside because ...".
func (t *Thread) admit(u *unjudged) error {
	n, err := t.judge(u)
	if err != nil {
		return err
	}
	n.index = len(t.nodes)
	n.ancestry = n.ancestry.with(n.index)
	t.nodes, t.byID[n.id], t.heads[n] = append(t.nodes, n), n, true
	for _, parent := range n.step.Parents {
		delete(t.heads, t.byID[parent])
	}
	if n.index == 0 {
		t.path, t.owner = n.way.path, n.step.By
		if role := t.path.model.Owner; role != "" {
			t.owner = n.roles.first(role)
		}
	}
	if n.task != nil {
		if n.task.closers = append(n.task.closers, n); len(n.task.closers) == 2 {
			t.contested = append(t.contested, n.task)
		}
	}
	if n.way.stops || n.step.Kind == KindCancel {
		t.stops = append(t.stops, n)
	}
	if len(n.way.failures) > 0 {
		t.failures = append(t.failures, n)
	}
	if n.step.Kind == KindResume {
		t.resumes = append(t.resumes, n)
	}
	if len(n.way.signals)+len(n.way.cancels) > 0 {
		t.calls = append(t.calls, n)
	}
	if n.step.Holder != "" || len(n.step.Errands) > 0 {
		t.newcomers = append(t.newcomers, n)
	}
	switch kind := n.step.Kind; {
	case kind == KindAct || kind == KindGrant:
		n.subject.acts = append(n.subject.acts, n)
	case n.subject != nil:
		n.subject.moves = append(n.subject.moves, n)
	case n.task.goesOnErrand(n.step):
		t.openErrand(n)
	case n.index == 0 || n.task != nil:
		t.openTasks(n)
	}
	return nil
}

func (t *Thread) openTasks(n *node) {
	for i, opening := range n.step.Opens {
		id, to := n.id+"/"+strconv.Itoa(i), t.path.graph.Index[opening.Activity]
		if m := t.path.graph.MergerAt(to); m != nil {
			a := &arrival{id: id, from: n, round: t.roundOf(m, n.rounds[m.Number])}
			for j, target := range n.way.targets {
				if target == to && a.result == "" {
					a.result = n.way.brings[j]
				}
			}
			a.round.arrivals, n.arrivals = append(a.round.arrivals, a), append(n.arrivals, a)
			continue
		}
		opened := &task{id: id, view: t.path.viewOf(to, opening.Item), holder: opening.Holder, opener: n}
		if opening.Holder == "" {
			opened.pool = n.roles[opened.view.activity.By]
		}
		n.opens = append(n.opens, opened)
		t.register(opened)
	}
	t.enterRounds(n)
}

func (t *Thread) judge(u *unjudged) (*node, error) {
	n, step := &node{id: u.id, step: u.step}, u.step
	switch {
	case u.err != nil && !errors.Is(u.err, ErrNewer):
		return nil, u.err
	case !isAddress(step.By):
		return nil, errors.New("it names no author")
	case u.id == t.id && u.err != nil:
		return nil, u.err
	case u.id == t.id:
		return n, t.judgeStart(n)
	case step.Kind == KindStart || step.Thread != t.id:
		return nil, errors.New("it belongs to another path or other services than those with which this thread started")
	case len(step.Parents) == 0:
		return nil, errors.New("it does not follow from the thread's first step")
	}
	for _, id := range step.Parents {
		parent := t.byID[id]
		if parent == nil {
			return nil, errors.New("it builds on a step that was set aside")
		}
		n.ancestry, n.depth = n.ancestry.union(parent.ancestry), max(n.depth, parent.depth+1)
	}
	before := t.cutOf(n.ancestry)
	switch {
	case !before.takesPart(step.By):
		return nil, fmt.Errorf("%s has no role in this thread", step.By)
	case u.err != nil:
		return nil, u.err
	case n.ancestry.count() >= maxSteps:
		return nil, fmt.Errorf("a thread has at most %d steps", maxSteps)
	case step.Path != nil || step.Rules != 0:
		return nil, errors.New("it tries to swap the thread's path or services")
	case step.Holder != "" && step.Kind != KindTakeover, len(step.Errands) > 0 && step.Kind != KindAsk, len(step.Reason) > maxReason,
		step.Rule != 0 && step.Kind != KindAct && step.Kind != KindDivert && step.Kind != KindTakeover:
		return nil, errors.New("it is malformed: it holds what a step of its kind does not")
	}
	switch step.Kind {
	case KindComplete, KindElse, KindPick, KindWithdraw, KindAsk, KindDivert:
		return n, t.judgeClosing(n, before)
	case KindAct, KindTakeover, KindClaim, KindRelease, KindGrant:
		return n, t.judgeAside(n, before)
	case KindSignal:
		return n, t.judgeSignal(n, before)
	case KindRaise, KindResume, KindCancel:
		return n, t.judgeControl(n, before)
	default:
		return nil, ErrNewer
	}
}

func (t *Thread) judgeStart(n *node) (err error) {
	step := n.step
	if step.Rules > rulesVersion {
		return ErrNewer
	}
	if step.Kind != KindStart || step.Rules != rulesVersion || step.Thread != "" || len(step.Parents) > 0 ||
		step.Task != "" || len(step.Used) > 0 || step.Outcome != "" || step.Holder != "" || len(step.Errands) > 0 {
		return errors.New("it is not a first step")
	}
	path := t.loaded
	if path == nil {
		if path, err = ParsePath(step.Path); err != nil {
			return err
		}
	}
	if n.roles, err = path.cast(step.By, step.Roles); err != nil {
		return err
	}
	first := path.viewOf(0, "")
	n.rounds = slices.Repeat([]*node{n}, len(path.graph.Mergers))
	return t.judgeEffect(n, first, nil, step.By, func(part string) bool {
		return strings.HasPrefix(part, FilePrefix) || first.edits(part)
	})
}

// openTask returns the task that a step names, if it was open in the step's ancestry.
func (c *cut) openTask(step Step) (*task, error) {
	found := c.thread.tasks[step.Task]
	switch {
	case found == nil || !c.counts(found.opener):
		return nil, errors.New("it completes a task that was never opened, and so skips the activities before it")
	case c.stop() != nil:
		return nil, errors.New("the thread had already ended")
	case !c.live(found):
		return nil, fmt.Errorf("%q was not open at the time", found.title())
	}
	return found, nil
}

// judgeClosing judges a step that closes a task.
func (t *Thread) judgeClosing(n *node, before *cut) (err error) {
	step := n.step
	if n.task, err = before.openTask(step); err != nil {
		return err
	}
	if err := before.mayClose(n.task, step); err != nil {
		return err
	}
	if n.used, err = before.usable(n.task, step.Used, step.Kind); err != nil {
		return err
	}
	doc, cast := n.task.inputs(n.used)
	holder := before.keeper(n.task, step.By)
	if n.roles, err = before.castAfter(n.task, step, cast, holder); err != nil {
		return err
	}
	seat := n.task.view
	n.rounds = slices.Clone(n.task.opener.rounds)
	for _, m := range t.path.graph.Mergers {
		if m.Boundary[seat.node] && !n.task.goesOnErrand(step) {
			n.rounds[m.Number] = n
		}
	}
	if step.Kind != KindComplete && step.Kind != KindAsk {
		return t.judgeEffect(n, seat, doc, holder, func(string) bool { return false })
	}
	for _, part := range slices.Sorted(maps.Keys(doc)) {
		if _, written := step.Writes[part]; !written && seat.mustSettle(part, doc) {
			return fmt.Errorf("it passes over the changes that several people made to %s", part)
		}
	}
	return t.judgeEffect(n, seat, doc, holder, func(part string) bool { return seat.writes(part, doc) })
}

// mayClose checks that the author may close the task in this way, now.
func (c *cut) mayClose(t *task, step Step) error {
	_, epoch := c.seat(t)
	if step.Kind == KindDivert {
		return c.ruleHolds(t, step, model.Divert, epoch+1)
	}
	switch holders := c.holders(t); {
	case !slices.Contains(holders, step.By):
		return fmt.Errorf("%q was a task for %s, not for %s", t.title(), strings.Join(holders, " or "), step.By)
	case step.Epoch != epoch:
		return fmt.Errorf("%q was not open at the time", t.title())
	case step.Kind != KindPick && (step.Kind != KindComplete || t.onErrand()) && step.Outcome != "":
		return errNoSuchRoute
	case step.Kind == KindWithdraw:
		if !slices.ContainsFunc(c.cancellers(t), func(n *node) bool { return n.id == step.About }) {
			return fmt.Errorf("it drops %q, which nobody had cancelled", t.title())
		}
		return nil
	case (step.Kind == KindPick) != t.waits():
		return errNoSuchRoute
	case step.Kind == KindPick:
		return c.mayPick(t, step)
	case step.Kind == KindElse:
		return nil
	case c.holdUp(t) != "":
		return fmt.Errorf("%q could not be done yet: %s", t.title(), c.holdUp(t))
	case step.Kind == KindAsk:
		return c.mayAsk(t, step)
	case t.round != nil && t.view.activity.Subflow && step.Outcome != c.gather(t.round).result(t.view.activity):
		return fmt.Errorf("it gives %q another result than its subflow had", t.title())
	}
	return nil
}

// castAfter returns the people of a branch after a step. Someone who took a task over has its role from then on.
func (c *cut) castAfter(t *task, step Step, cast people, holder string) (people, error) {
	activity := t.view.activity
	var allowed []string
	switch {
	case step.Kind == KindPick:
		allowed = c.thread.path.model.Signal(step.Outcome).Names
	case step.Kind == KindComplete && !t.onErrand():
		allowed = activity.Names
	}
	if holder != t.holder && !t.onErrand() && !c.thread.path.model.Role(activity.By).Many {
		cast = maps.Clone(cast)
		cast[activity.By] = []string{holder}
	}
	return c.thread.path.name(cast, step.Roles, allowed)
}

// usable returns the named arrivals, if they are what the task needs.
func (c *cut) usable(t *task, used []string, kind Kind) ([]*arrival, error) {
	title, short := t.title(), kind == KindElse
	// A rule or a cancel signal closes a merger with whatever has arrived.
	early := short || kind == KindDivert || kind == KindWithdraw
	if t.round == nil {
		if short || len(used) > 0 {
			return nil, fmt.Errorf("it treats %q as a merger, which it is not", title)
		}
		return nil, nil
	}
	g := c.gather(t.round)
	if short && !g.short {
		return nil, fmt.Errorf("it gives up on %q while enough components could still arrive", title)
	}
	arrivals := slices.DeleteFunc(slices.Clone(g.arrivals), func(a *arrival) bool { return !slices.Contains(used, a.id) })
	need := len(g.arrivals)
	if t.view.activity.Join != model.JoinAll {
		need = min(need, t.view.activity.Join)
	}
	if !early && !g.ready || len(arrivals) != need || len(used) != need {
		return nil, fmt.Errorf("it completes %q without all the components that it waits for", title)
	}
	return arrivals, nil
}

// inputs returns the task's copy of the document and its people.
func (t *task) inputs(used []*arrival) (document, people) {
	if t.round == nil {
		return t.opener.onward, t.opener.roles
	}
	return joined(t.opener, used), joinedPeople(t.opener, used)
}

// judgeEffect checks what a step writes and where it sends the document.
func (t *Thread) judgeEffect(n *node, seat view, doc document, holder string, mayWrite func(string) bool) error {
	step := n.step
	for _, part := range slices.Sorted(maps.Keys(step.Writes)) {
		hash := step.Writes[part]
		if !mayWrite(part) {
			return fmt.Errorf("it changes %.100s, which %q may not change", part, titleOf(seat.activity))
		}
		if hash != "" && !isHash(hash) {
			return errors.New("it is malformed: a part has no proper hash")
		}
		if name, isFile := strings.CutPrefix(part, FilePrefix); isFile {
			if err := t.fileName(name); err != nil {
				return fmt.Errorf("it holds a file with an unsafe name: %w", err)
			}
		}
		n.writes = append(n.writes, &version{Version: Version{Part: part, Hash: hash, Step: n.id, By: step.By}, node: n})
	}
	if n.doc = doc.written(n.writes); len(n.doc) > maxParts {
		return fmt.Errorf("a document has at most %d parts", maxParts)
	}
	var err error
	if n.way, err = seat.path.wayOf(step, n.task, asRecorded(step.Picks)); err != nil {
		return err
	}
	n.clearEntries()
	if err := n.way.checkNamed(step.Kind, seat.activity, n.roles); err != nil {
		return err
	}
	opens, err := n.way.openings(step, branchEnd{n.task, holder, n.roles, n.doc.parts})
	if err != nil {
		return err
	}
	if len(step.Picks) != len(n.way.picks) || !slices.Equal(opens, step.Opens) {
		return errors.New("it sends the document to other activities or people than the path says, and so may skip an approval")
	}
	return nil
}

// checkNamed makes sure that a holder has named every role of theirs that the document may now come to.
func (w way) checkNamed(kind Kind, activity *model.Activity, cast people) error {
	if kind != KindComplete || w.stops {
		return nil
	}
	for _, role := range activity.Names {
		written := slices.ContainsFunc(w.letters, func(letter *model.Route) bool { return letter.Name == role })
		if len(cast[role]) == 0 && (written || w.path.needsRole(role, w.targets)) {
			return unnamed(role)
		}
	}
	return nil
}
