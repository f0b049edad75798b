package layout

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// stretch is a part of the v axis.
type stretch struct{ lo, hi float64 }

func between(a, b float64) stretch { return stretch{min(a, b), max(a, b)} }

func (s stretch) touches(t stretch) bool { return s.lo < t.hi+near && t.lo < s.hi+near }

type lane struct {
	// stretch is what it takes up on either side of its axis.
	stretch
	axis float64
	// taken holds what is in use in each layer, in order, and terminals where lines enter the gap after it.
	taken     [][]stretch
	terminals map[int][]terminal
}

// claim is the room that something needs in one layer, on either side of its middle.
type claim struct {
	layer int
	half  float64
}

// piece is a box, a wire, or a box with the wire that leads straight into it.
type piece struct {
	claims []claim
	// terminals are relative to its middle.
	terminals []terminal
}

func (a *arranger) addWire(p *piece, w *wire) {
	first, last := w.span()
	for layer := first; layer <= last; layer++ {
		half := float64(wireMargin)
		if _, breadth := a.turned(w.Label); layer == w.labelLayer() {
			half += math.Ceil(breadth / 2)
		}
		p.claims = append(p.claims, claim{layer, half})
	}
	p.terminals = append(p.terminals, w.terminal(source, 0), w.terminal(target, 0))
}

func (p *piece) addBox(b *box) {
	p.claims = append(p.claims, claim{b.layer, math.Ceil(b.breadth/2) + nodeMargin})
	for _, w := range b.outs {
		p.terminals = append(p.terminals, w.port(source, w.Port))
	}
	if len(b.ins) > 0 {
		p.terminals = append(p.terminals, b.ins[0].port(target, 0))
	}
}

// place gives every box and wire its v within a lane: the boxes first, the longest flow in a straight line.
func (a *arranger) place() {
	for range a.Lanes {
		a.lanes = append(a.lanes, lane{taken: make([][]stretch, len(a.ranks)), terminals: map[int][]terminal{}})
	}
	for _, rank := range a.ranks {
		slices.SortStableFunc(rank, func(x, y *box) int {
			return cmp.Or(min(len(y.ins), 1)-min(len(x.ins), 1), y.height-x.height)
		})
		for _, b := range rank {
			a.placeBox(b)
		}
	}
	rest := slices.DeleteFunc(slices.Clone(a.wires), func(w *wire) bool { return w.placed })
	length := func(w *wire) int { first, last := w.span(); return last - first }
	slices.SortStableFunc(rest, func(x, y *wire) int { return length(x) - length(y) })
	for _, w := range rest {
		a.placeWire(w)
	}
}

// feeder returns the wire from the layer before that is to run straight into a box, if there is one.
func (b *box) feeder() *wire {
	var best *wire
	remoteness := func(w *wire) float64 {
		return 1e6*math.Abs(float64(w.from.Lane-b.Lane)) + math.Abs(w.from.v+w.Port)
	}
	for _, w := range b.ins {
		if !w.back && w.from.layer == b.layer-2 && (best == nil || remoteness(w) < remoteness(best)) {
			best = w
		}
	}
	if best != nil && best.from.Lane != b.Lane && slices.ContainsFunc(b.ins, func(w *wire) bool { return w != best && !w.back }) {
		return nil // they all run straight from their sources, and meet before it
	}
	return best
}

func (a *arranger) placeBox(b *box) {
	var p piece
	var wanted, lean float64
	p.addBox(b)
	w := b.feeder()
	if w != nil {
		if a.addWire(&p, w); w.from.Lane == b.Lane {
			wanted = w.from.v + w.Port
		}
		lean = float64(cmp.Compare(w.from.Lane, b.Lane)) + float64(cmp.Compare(w.Port, 0))
	}
	for _, out := range b.outs {
		lean += float64(cmp.Compare(out.to.Lane, b.Lane))
	}
	l := &a.lanes[b.Lane]
	b.v, _ = a.best(l, p, wanted, func(v float64) float64 {
		return math.Abs(v-wanted) - (lean+0.1)*float64(cmp.Compare(v, wanted))
	})
	if a.take(l, p, b.v); w != nil {
		w.lane, w.v, w.placed = b.Lane, b.v, true
	}
}

// placeWire puts a wire into the lane of one of its ends, in line with that end if it can.
func (a *arranger) placeWire(w *wire) {
	const bend, strayLabel = 40, 90
	var p piece
	a.addWire(&p, w)
	least := math.Inf(1)
	for which := range w.ends {
		own, wanted := w.meets(which)
		other, far := w.meets(1 - which)
		if other.Lane != own.Lane {
			far = math.Copysign(1e6, float64(other.Lane-own.Lane))
		}
		direct := between(wanted, far)
		v, cost := a.best(&a.lanes[own.Lane], p, wanted, func(v float64) float64 {
			if v == wanted {
				return 0
			}
			return bend + 2*max(direct.lo-v, v-direct.hi, 0) + math.Abs(v-wanted)/8
		})
		if which == target && other.Lane != own.Lane && w.Label != (Size{}) {
			cost += strayLabel
		}
		if cost < least {
			least, w.lane, w.v = cost, own.Lane, v
		}
	}
	a.take(&a.lanes[w.lane], p, w.v)
}

// best compares the nearest free places on either side of the wanted one, by their cost and by how much they widen
// the lane.
func (a *arranger) best(l *lane, p piece, wanted float64, cost func(v float64) float64) (best, least float64) {
	var half float64
	for _, c := range p.claims {
		half = max(half, c.half)
	}
	least = math.Inf(1)
	for _, direction := range []float64{-1, 1} {
		v := l.firstFree(p, wanted, direction)
		for a.tangles(l, p, v) {
			v = l.firstFree(p, v+direction*(near+1), direction)
		}
		if c := cost(v) + max(l.lo-(v-half), 0) + max(v+half-l.hi, 0); c < least {
			best, least = v, c
		}
	}
	return best, least
}

// firstFree goes from v in a direction until there is room for the piece in all of its layers.
func (l *lane) firstFree(p piece, v, direction float64) float64 {
	for i, free := 0, 0; free < len(p.claims); {
		c := p.claims[i]
		taken := l.taken[c.layer]
		switch at := after(taken, v-c.half); {
		case at == len(taken) || taken[at].lo >= v+c.half:
			i, free = (i+1)%len(p.claims), free+1
		case direction > 0:
			v, free = math.Ceil(taken[at].hi+c.half), 0
		default:
			v, free = math.Floor(taken[at].lo-c.half), 0
		}
	}
	return v
}

// after returns the index of the first stretch that reaches beyond v.
func after(stretches []stretch, v float64) int {
	return sort.Search(len(stretches), func(i int) bool { return stretches[i].hi > v })
}

// with adds a stretch, and makes one of it and those between which not even a wire would fit.
func with(stretches []stretch, s stretch) []stretch {
	first := after(stretches, s.lo-2*wireMargin)
	end := first
	for ; end < len(stretches) && stretches[end].lo < s.hi+2*wireMargin; end++ {
		s = stretch{min(s.lo, stretches[end].lo), max(s.hi, stretches[end].hi)}
	}
	return slices.Replace(stretches, first, end, s)
}

func (a *arranger) take(l *lane, p piece, v float64) {
	for _, c := range p.claims {
		l.taken[c.layer] = with(l.taken[c.layer], stretch{v - c.half, v + c.half})
		l.lo, l.hi = min(l.lo, v-c.half), max(l.hi, v+c.half)
	}
	for _, order := range l.orders(p, v) {
		a.above[order[0]] = append(a.above[order[0]], order[1])
	}
	for _, t := range p.terminals {
		t.v += v
		l.terminals[t.gap] = append(l.terminals[t.gap], t)
	}
}

// setLanes lays the lanes side by side, makes every v absolute, and returns the breadth of them all.
func (a *arranger) setLanes() (breadth float64) {
	for i := range a.lanes {
		l := &a.lanes[i]
		margin := max(laneMargin, math.Ceil((a.Lane-(l.hi-l.lo))/2))
		l.lo, l.hi = l.lo-margin, l.hi+margin
		l.axis = breadth - l.lo
		breadth += l.hi - l.lo
	}
	for _, b := range a.boxes {
		b.v += a.lanes[b.Lane].axis
	}
	for _, w := range a.wires {
		w.v += a.lanes[w.lane].axis
	}
	return breadth
}
