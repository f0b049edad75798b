package patterns

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
)

// Thread is one run of a path, as far as the steps given to it tell. The same steps give the same answers whatever
// the order in which they were added. It is not safe for concurrent use.
type Thread struct {
	id       string
	fileName func(string) error
	// loaded, if set, is the first step's path, which then need not be read and checked again.
	loaded *Path

	path  *Path
	owner string
	// nodes holds the valid steps, causes first; nodes[0] is the first step.
	nodes []*node
	// order holds the same steps as every client shows them, and heads those on which no other builds.
	order, heads []*node
	byID         map[string]*node
	tasks        map[string]*task
	// opened holds the same tasks in the order made.
	opened []*task
	rounds map[roundKey]*round
	// contested holds the tasks that more than one step completes.
	contested []*task
	// stops, failures and resumes hold the steps that end the thread, raise a failure or clear those before them.
	stops, failures, resumes []*node
	// calls holds the steps that raise a signal or send a cancel signal.
	calls []*node
	// newcomers holds the steps that bring in people without a role: takeovers, successions and errands.
	newcomers []*node
	// These hold the steps that steer the thread; recasts and amendments in the order in which they apply.
	recasts, amendments, replacements, rewinds, recalls, pauses, trees []*node
	// editions holds the path after each series of amendments.
	editions map[string]*Path

	// waiting holds steps by the name of a parent that has not been judged yet.
	waiting  map[string][]*unjudged
	unjudged map[string]*unjudged
	rejected map[string]Rejection
	newer    bool
	// whole caches what follows from all the steps.
	whole *cut
}

// node is a valid step with what follows from its ancestry.
type node struct {
	id   string
	step Step
	// index is its place in Thread.nodes; ancestry holds the indexes of its ancestors and its own.
	index    int
	ancestry bitset
	depth    int
	// path is the edition by which it was judged.
	path *Path
	// task is the task that it closes, if any, and used the arrivals that it joins.
	task *task
	used []*arrival
	// subject is the task that it concerns without closing it.
	subject *task
	// rounds holds, for each merger of its edition, the step that began the round of whatever this step opens.
	rounds []*node
	// doc is the document as the step leaves it. What it opens gets onward: the same, without the entries in cleared.
	doc, onward document
	cleared     []*version
	roles       people
	// writes holds the versions that it made, its comment included, by part name.
	writes   []*version
	way      way
	opens    []*task
	arrivals []*arrival
	// tree is the step that opened the recovery tree in which this one lies.
	tree *node
	// One of these is set in a step that steers. answers are those to a recall.
	recast    *recast
	rewind    *rewind
	amendment *Path
	answers   []*node
	// mergersTold caches the mergers to whose holders the step goes.
	mergersTold []*task
}

// task is an ordinary task, or a merger's task in one round.
type task struct {
	id   string
	view view
	// holder is its first; in a pool there is none, and any of pool may claim it.
	holder string
	pool   []string
	alone  []string
	// errands is set where a holder has asked others first.
	errands *errands
	// moves holds the claims, releases and takeovers, and acts what its rules have done and the grant of its lock.
	moves, acts []*node
	// opener is the step that opened it; for a merger, the step that began its round.
	opener  *node
	round   *round
	closers []*node
}

type unjudged struct {
	id   string
	step Step
	err  error
}

// Rejection is a step that does not count, and why.
type Rejection struct {
	Step, By, Reason string
}

// NewThread returns the thread whose first step has the given name. A step is valid only if fileName accepts the name
// of every file that it writes; nil accepts all.
func NewThread(id string, fileName func(string) error) *Thread {
	if fileName == nil {
		fileName = func(string) error { return nil }
	}
	return &Thread{
		id: id, fileName: fileName, byID: map[string]*node{}, tasks: map[string]*task{},
		rounds: map[roundKey]*round{}, waiting: map[string][]*unjudged{}, unjudged: map[string]*unjudged{},
		rejected: map[string]Rejection{}, editions: map[string]*Path{},
	}
}

// ID returns the name of the thread's first step.
func (t *Thread) ID() string { return t.id }

// Path returns the thread's path, or nil until its first step has been added and found valid.
// Until then only Add, Has, Missing, Rejected and Newer say anything.
func (t *Thread) Path() *Path { return t.path }

// Owner returns the address of the person who supervises the thread.
func (t *Thread) Owner() string { return t.owner }

// Starter returns the address of the person who started the thread.
func (t *Thread) Starter() string {
	if t.path == nil {
		return ""
	}
	return t.nodes[0].step.By
}

// Add gives the thread a step whose signature the caller has verified. A step is judged once its parents are here.
// Repeats change nothing.
func (t *Thread) Add(id string, body []byte) {
	if !t.Has(id) {
		step, err := ParseStep(body)
		t.add(&unjudged{id, step, err})
	}
}

func (t *Thread) add(first *unjudged) {
	t.whole = nil
	t.unjudged[first.id] = first
	for queue := []*unjudged{first}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if i := slices.IndexFunc(next.step.Parents, t.isUnjudged); i >= 0 && next.step.Thread == t.id {
			t.waiting[next.step.Parents[i]] = append(t.waiting[next.step.Parents[i]], next)
			continue
		}
		err := t.admit(next)
		if errors.Is(err, ErrNewer) {
			t.newer = true
			continue
		}
		if err != nil {
			t.rejected[next.id] = Rejection{Step: next.id, By: next.step.By, Reason: err.Error()}
		}
		delete(t.unjudged, next.id)
		queue = append(queue, t.waiting[next.id]...)
		delete(t.waiting, next.id)
	}
}

func (t *Thread) isUnjudged(id string) bool {
	_, rejected := t.rejected[id]
	return !rejected && t.byID[id] == nil
}

// Has reports whether the step has been added, whatever became of it.
func (t *Thread) Has(id string) bool { return !t.isUnjudged(id) || t.unjudged[id] != nil }

// Valid reports whether the step has been judged and found valid.
func (t *Thread) Valid(id string) bool { return t.byID[id] != nil }

// Steps returns the names of the valid steps, causes first.
func (t *Thread) Steps() []string {
	var ids []string
	for _, n := range t.ordered() {
		ids = append(ids, n.id)
	}
	return ids
}

// Newest returns the valid step that was added last.
func (t *Thread) Newest() string { return t.nodes[len(t.nodes)-1].id }

// Ancestry returns a valid step's ancestors and the step itself.
func (t *Thread) Ancestry(id string) []string {
	var ids []string
	for _, n := range t.nodes {
		if t.byID[id].ancestry.has(n.index) {
			ids = append(ids, n.id)
		}
	}
	return ids
}

// SeenBy returns the valid steps that a person is known to hold, because they wrote them or built on them.
func (t *Thread) SeenBy(person string) map[string]bool {
	var seen bitset
	for _, n := range t.nodes {
		if n.step.By == person {
			seen = seen.union(n.ancestry)
		}
	}
	ids := map[string]bool{}
	for _, n := range t.nodes {
		if seen.has(n.index) {
			ids[n.id] = true
		}
	}
	for _, id := range t.Overlooked() {
		if t.byID[id].step.By == person {
			delete(ids, id)
		}
	}
	return ids
}

// Missing returns the steps that other steps build on and that have not been added.
func (t *Thread) Missing() []string {
	missing := map[string]bool{}
	for _, waiter := range t.unjudged {
		for _, parent := range waiter.step.Parents {
			if !t.Has(parent) && isHash(parent) {
				missing[parent] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(missing))
}

// Rejected returns the steps that broke a rule, by name.
func (t *Thread) Rejected() []Rejection {
	return slices.SortedFunc(maps.Values(t.rejected), func(a, b Rejection) int { return strings.Compare(a.Step, b.Step) })
}

// Newer reports whether the thread is on hold because a participant's step needs a newer version of LWE.
func (t *Thread) Newer() bool { return t.newer }

// Trying returns a copy of the thread with one more step, to see what would follow from it.
func (t *Thread) Trying(id string, step Step) *Thread {
	trial := NewThread(t.id, t.fileName)
	if t.path != nil {
		trial.loaded = t.nodes[0].path
	}
	for _, n := range t.nodes {
		trial.add(&unjudged{id: n.id, step: n.step})
	}
	trial.add(&unjudged{id: id, step: step})
	return trial
}

// ordered returns the valid steps in the one order that every client shows. The list is shared.
func (t *Thread) ordered() []*node { return t.order }

func compareNodes(a, b *node) int {
	if a.depth != b.depth || a == b {
		return a.depth - b.depth
	}
	return cmp.Or(a.step.At.Compare(b.step.At), strings.Compare(a.id, b.id))
}

// draft returns a step that builds on everything known.
func (t *Thread) draft(kind Kind, by string) Step {
	step := Step{Kind: kind, Thread: t.id, By: by}
	for _, head := range t.heads {
		step.Parents = append(step.Parents, head.id)
	}
	slices.Sort(step.Parents)
	return step
}
