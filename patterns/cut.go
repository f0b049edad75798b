package patterns

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
)

type bitset []uint64

func (b bitset) has(i int) bool { return i/64 < len(b) && b[i/64]&(1<<(i%64)) != 0 }

// with and union change b where it has room.
func (b bitset) with(i int) bitset {
	b = append(b, make(bitset, max(0, i/64+1-len(b)))...)
	b[i/64] |= 1 << (i % 64)
	return b
}

func (b bitset) union(other bitset) bitset {
	b = append(b, make(bitset, max(0, len(other)-len(b)))...)
	for i, word := range other {
		b[i] |= word
	}
	return b
}

func (b bitset) count() int {
	n := 0
	for _, word := range b {
		n += bits.OnesCount64(word)
	}
	return n
}

// cut is a set of steps that includes their ancestors: a step's ancestry, or all that is known. Every question about
// a thread's state is asked of a cut, so a step is judged by the same code that shows the present.
type cut struct {
	thread     *Thread
	steps      bitset
	winners    map[*task]*node
	gatherings map[*round]*gathering
	// latest caches Thread.current, and late the steps that it leaves out.
	latest    document
	late      map[*node]bool
	history   []Event
	tenures   map[*task]tenure
	rewound   map[*node]bool
	guestList map[string]bool
}

func (t *Thread) cutOf(steps bitset) *cut {
	return &cut{thread: t, steps: steps}
}

// remember puts an answer in one of a cut's caches, most of which are never needed.
func remember[K comparable, V any](cache *map[K]V, key K, answer V) {
	if *cache == nil {
		*cache = map[K]V{}
	}
	(*cache)[key] = answer
}

func (t *Thread) present() *cut {
	if t.whole == nil {
		var steps bitset
		for _, head := range t.heads {
			steps = steps.union(head.ancestry)
		}
		t.whole = t.cutOf(steps)
	}
	return t.whole
}

// counts reports whether the step is in the cut and has effect: it neither lost to another completion of its task
// nor follows from one that lost.
func (c *cut) counts(n *node) bool {
	if !c.steps.has(n.index) {
		return false
	}
	if n.rewind == nil {
		return n.task == nil || c.uncontested() || c.winner(n.task) == n
	}
	counts, known := c.rewound[n]
	if !known {
		counts = c.beater(n) == nil && c.counts(n.rewind.target)
		remember(&c.rewound, n, counts)
	}
	return counts
}

func (c *cut) uncontested() bool { return len(c.thread.contested)+len(c.thread.rewinds) == 0 }

// winner returns the completion of a task that counts: the highest epoch, then the lowest hash.
func (c *cut) winner(t *task) *node {
	if c.uncontested() {
		if len(t.closers) > 0 && c.steps.has(t.closers[0].index) {
			return t.closers[0]
		}
		return nil
	}
	best, known := c.winners[t]
	if known {
		return best
	}
	remember(&c.winners, t, nil)
	for _, n := range t.closers {
		if c.steps.has(n.index) && c.founded(n) &&
			(best == nil || cmp.Or(best.step.Epoch-n.step.Epoch, strings.Compare(n.id, best.id)) < 0) {
			best = n
		}
	}
	c.winners[t] = best
	return best
}

// founded reports whether everything that a completion was built on counts.
func (c *cut) founded(n *node) bool {
	return c.counts(n.task.opener) && !slices.ContainsFunc(n.used, func(a *arrival) bool { return !c.counts(a.from) }) &&
		c.voider(n) == nil
}

// ended returns the step that ended the task's branch with all the others, or nil.
func (c *cut) ended(t *task) *node {
	var first *node
	for _, n := range c.thread.stops {
		if c.stands(n) && !t.opener.outlives(n) && (first == nil || compareNodes(n, first) < 0) {
			first = n
		}
	}
	return first
}

// live reports whether the task still has to be done, leaving aside a stop.
func (c *cut) live(t *task) bool {
	if !c.stands(t.opener) || c.winner(t) != nil {
		return false
	}
	if t.round == nil {
		return true
	}
	g := c.gather(t.round)
	return !g.superseded && (len(g.arrivals) > 0 || g.short)
}

// open returns the tasks that have to be done, in the same order on every client.
func (c *cut) open() []*task {
	var open []*task
	for _, t := range c.thread.opened {
		if c.live(t) && c.ended(t) == nil {
			open = append(open, t)
		}
	}
	slices.SortFunc(open, compareTasks)
	return open
}

func compareTasks(a, b *task) int {
	return cmp.Or(compareNodes(a.opener, b.opener), len(a.id)-len(b.id), strings.Compare(a.id, b.id))
}
