package patterns

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// admit judges a step whose parents have been judged, in its own ancestry, and adds it if it is valid.
// The error completes the sentence "the step was set aside because ...".
func (t *Thread) admit(u *unjudged) error {
	defer t.wearLatest()
	n, err := t.judge(u)
	if err != nil {
		return err
	}
	n.index = len(t.nodes)
	n.ancestry = n.ancestry.with(n.index)
	place, _ := slices.BinarySearchFunc(t.order, n, compareNodes)
	t.nodes, t.order, t.byID[n.id], t.whole = append(t.nodes, n), slices.Insert(t.order, place, n), n, nil
	t.heads = append(slices.DeleteFunc(t.heads, func(head *node) bool { return n.ancestry.has(head.index) }), n)
	if n.index == 0 {
		t.path = n.path
	}
	t.list(n)
	if n.index == 0 || n.recast != nil {
		t.owner = t.present().owner()
	}
	if n.task != nil {
		if n.task.closers = append(n.task.closers, n); len(n.task.closers) == 2 {
			t.contested = append(t.contested, n.task)
		}
	}
	switch kind := n.step.Kind; {
	case kind == KindAct || kind == KindGrant || kind == KindNudge || kind == KindPlead || kind == KindWaive:
		n.subject.acts = append(n.subject.acts, n)
	case kind == KindYield || kind == KindRefuse:
		t.byID[n.step.About].answers = append(t.byID[n.step.About].answers, n)
	case kind.moves():
		n.subject.moves = append(n.subject.moves, n)
	case n.rewind != nil:
		t.openAgain(n)
	case n.task.goesOnErrand(n.step):
		t.openErrand(n)
	case n.takesRoute():
		t.openTasks(n)
	}
	return nil
}

// list puts a step on the thread's lists.
func (t *Thread) list(n *node) {
	step := n.step
	add := func(list *[]*node, belongs bool) {
		if belongs {
			*list = append(*list, n)
		}
	}
	add(&t.stops, n.way.stops || step.Kind == KindCancel || step.Kind == KindEnd)
	add(&t.failures, len(n.way.failures) > 0)
	add(&t.resumes, step.Kind == KindResume)
	add(&t.calls, len(n.way.signals)+len(n.way.cancels) > 0)
	add(&t.newcomers, step.Holder != "" || len(step.Errands) > 0)
	add(&t.replacements, step.Kind == KindReplace)
	add(&t.rewinds, n.rewind != nil)
	add(&t.recalls, step.Kind == KindRecall)
	add(&t.pauses, step.Kind == KindPause)
	add(&t.trees, step.Kind == KindRecover)
	add(&t.recasts, n.recast != nil)
	add(&t.amendments, n.amendment != nil)
	for _, list := range [][]*node{t.recasts, t.amendments, t.replacements, t.rewinds, t.recalls} {
		if len(list) > 1 && list[len(list)-1] == n {
			slices.SortFunc(list, compareNodes)
		}
	}
}

// takesRoute reports whether the step sends the document along the path's routes.
func (n *node) takesRoute() bool {
	return n.step.Kind == KindStart || n.task != nil && !n.task.goesOnErrand(n.step)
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
	if edition := t.editionOf(n.ancestry); edition != t.path {
		t.wear(edition, n.ancestry)
	}
	before := t.cutOf(n.ancestry)
	n.path, n.way.path = t.path, t.path
	switch {
	case !before.takesPart(step.By):
		return nil, fmt.Errorf("%s has no role in this thread", step.By)
	case u.err != nil:
		return nil, u.err
	case n.ancestry.count() >= maxSteps:
		return nil, fmt.Errorf("a thread has at most %d steps", maxSteps)
	}
	if err := step.wellFormed(); err != nil {
		return nil, err
	}
	switch step.Kind {
	case KindComplete, KindElse, KindPick, KindWithdraw, KindAsk, KindDivert, KindFail, KindSkip, KindRecover:
		return n, t.judgeClosing(n, before)
	case KindAct, KindTakeover, KindDelegate, KindClaim, KindRelease, KindGrant, KindNudge, KindPlead, KindWaive:
		return n, t.judgeAside(n, before)
	case KindSignal:
		return n, t.judgeSignal(n, before)
	case KindYield, KindRefuse:
		return n, t.judgeAnswer(n, before)
	default:
		return n, t.judgeControl(n, before)
	}
}

func (t *Thread) judgeStart(n *node) (err error) {
	step := n.step
	if step.Rules > rulesVersion {
		return ErrNewer
	}
	if step.Kind != KindStart || step.Rules != rulesVersion || step.Thread != "" || len(step.Parents) > 0 ||
		step.Task != "" || len(step.Used) > 0 || step.Outcome != "" || step.Holder+step.For+step.From != "" || len(step.Errands) > 0 {
		return errors.New("it is not a first step")
	}
	path := t.loaded
	if path == nil {
		if path, err = parseShared(step.Path); err != nil {
			return err
		}
	}
	if n.roles, err = path.cast(step.By, step.Roles); err != nil {
		return err
	}
	first := path.viewOf(0, "")
	n.path, n.rounds = path, slices.Repeat([]*node{n}, len(path.graph.Mergers))
	return t.judgeEffect(n, nil, first, nil, step.By, func(part string) bool {
		return strings.HasPrefix(part, FilePrefix) || first.edits(part)
	})
}
