// Package layout arranges a directed graph in lanes. No two nodes or labels overlap, edges run at right angles and
// keep clear of both, and two edges share a stretch only if they leave the same node or reach the same one.
//
// Nodes are ranked along the flow, with a layer for labels between two ranks. Every edge has a wire: one straight run
// through the layers that it passes. It forks off its source in the gap after that node's layer, and joins its target
// in the gap before that one's. Inside the package, the flow runs along u and the lanes lie side by side along v.
package layout

import (
	"cmp"
	"slices"
)

// Point is a place, with Y growing downwards.
type Point struct{ X, Y float64 }

// Size is a width and a height.
type Size struct{ W, H float64 }

// Rect is an area, given by its top left corner.
type Rect struct{ X, Y, W, H float64 }

// Centre returns the middle of the area.
func (r Rect) Centre() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// Grown returns the area with a margin round it, or inside it if that is negative.
func (r Rect) Grown(by float64) Rect { return Rect{r.X - by, r.Y - by, r.W + 2*by, r.H + 2*by} }

// Overlaps reports whether two areas have more in common than an edge.
func (r Rect) Overlaps(s Rect) bool {
	return r.X < s.X+s.W && s.X < r.X+r.W && r.Y < s.Y+s.H && s.Y < r.Y+r.H
}

// Graph is what is to be arranged. Its first node starts the flow.
type Graph struct {
	Lanes int
	Nodes []Node
	Edges []Edge
	// Down has the flow run downwards, with the lanes as columns. Otherwise it runs to the right.
	Down bool
	// Header is the room for a name at the start of each lane, and Lane the least breadth of one.
	Header, Lane float64
	// Gap is the clear room before and after every node; 14 if it is 0.
	Gap float64
}

// Node is a box in a lane.
type Node struct {
	Lane int
	Size Size
	// Pointed says that edges may use its side corners in both directions, as a diamond's. Otherwise only loops do.
	Pointed bool
	// Apart says that if nothing leads to it, it starts a flow of its own after the main one, not beside it.
	Apart bool
}

// Edge leads from one node to another, by their indexes.
type Edge struct {
	From, To int
	// Label is the room that it needs for a text, if any.
	Label Size
	// Port is how far from the middle of its node's far side it leaves: 0, or at least 10 from any other port.
	Port float64
}

// Route is where an edge runs. Its label lies on it.
type Route struct {
	Points []Point
	Label  Rect
}

// Result has an entry for each lane, node and edge of the graph. The lanes fill it.
type Result struct {
	Size  Size
	Lanes []Rect
	Nodes []Rect
	Edges []Route
}

// The room that things keep from one another.
const (
	defaultGap = 14
	nodeMargin = 9
	wireMargin = 6
	laneMargin = 6
	channel    = 11
	// near is the distance below which two parallel lines would be taken for one.
	near = 9
)

// box is a node, and wire the straight run of an edge. Their v is relative to their lane's axis until the lanes are set.
type box struct {
	Node
	layer   int
	v       float64
	ins     []*wire
	outs    []*wire
	height  int
	depth   float64
	breadth float64
}

type wire struct {
	Edge
	from, to *box
	back     bool
	placed   bool
	lane     int
	v        float64
	// ends holds where it meets its source and its target.
	ends [2]end
}

// end is how a wire meets a node: by the node's side, or else through a channel in a gap.
type end struct {
	side bool
	u    float64
}

type arranger struct {
	Graph
	boxes []*box
	wires []*wire
	// ranks lists the boxes of each layer; the even layers, which hold labels, have none.
	ranks [][]*box
	lanes []lane
	// above lists for each bundle those that must turn further on in their gap.
	above map[bundle][]bundle
	// middles holds the u of each layer's middle.
	middles []float64
}

// Arrange lays out a graph. The same graph always gives the same result.
func Arrange(g Graph) Result {
	g.Gap = cmp.Or(g.Gap, defaultGap)
	a := &arranger{Graph: g, above: map[bundle][]bundle{}}
	for _, n := range g.Nodes {
		b := &box{Node: n}
		b.depth, b.breadth = a.turned(n.Size)
		a.boxes, a.Lanes = append(a.boxes, b), max(a.Lanes, n.Lane+1)
	}
	for _, e := range g.Edges {
		w := &wire{Edge: e, from: a.boxes[e.From], to: a.boxes[e.To]}
		a.wires, w.from.outs, w.to.ins = append(a.wires, w), append(w.from.outs, w), append(w.to.ins, w)
	}
	a.rank()
	a.place()
	breadth := a.setLanes()
	a.takeSides()
	return a.result(a.setLayers(), breadth)
}

// turned returns a size along and across the flow.
func (a *arranger) turned(s Size) (depth, breadth float64) {
	if a.Down {
		return s.H, s.W
	}
	return s.W, s.H
}

func (a *arranger) point(u, v float64) Point {
	if a.Down {
		return Point{v, u}
	}
	return Point{u, v}
}

func (a *arranger) around(u, v float64, s Size) Rect {
	p := a.point(u, v)
	return Rect{p.X - s.W/2, p.Y - s.H/2, s.W, s.H}
}

func (a *arranger) result(length, breadth float64) Result {
	r := Result{Size: sizeOf(a.point(length, breadth))}
	for _, l := range a.lanes {
		r.Lanes = append(r.Lanes, a.around(length/2, l.axis+(l.lo+l.hi)/2, sizeOf(a.point(length, l.hi-l.lo))))
	}
	for _, b := range a.boxes {
		r.Nodes = append(r.Nodes, a.around(a.middles[b.layer], b.v, b.Size))
	}
	for _, w := range a.wires {
		arrival := a.approach(w, target)
		slices.Reverse(arrival)
		route := Route{Points: straightened(append(a.approach(w, source), arrival...))}
		if w.Label != (Size{}) {
			route.Label = a.around(a.middles[w.labelLayer()], w.v, w.Label)
		}
		r.Edges = append(r.Edges, route)
	}
	return r
}

func sizeOf(p Point) Size { return Size{p.X, p.Y} }

// approach returns the points from one of a wire's nodes to the wire.
func (a *arranger) approach(w *wire, which int) []Point {
	b, v := w.meets(which)
	u := a.middles[b.layer]
	if w.ends[which].side {
		if w.v < v {
			return []Point{a.point(u, v-b.breadth/2), a.point(u, w.v)}
		}
		return []Point{a.point(u, v+b.breadth/2), a.point(u, w.v)}
	}
	if u += b.depth / 2; which == target {
		u -= b.depth
	}
	return []Point{a.point(u, v), a.point(w.ends[which].u, v), a.point(w.ends[which].u, w.v)}
}

// straightened leaves out the points at which a line does not turn.
func straightened(points []Point) []Point {
	var kept []Point
	for _, p := range slices.Compact(points) {
		if n := len(kept); n > 1 && (kept[n-2].X == p.X && kept[n-1].X == p.X || kept[n-2].Y == p.Y && kept[n-1].Y == p.Y) {
			kept = kept[:n-1]
		}
		kept = append(kept, p)
	}
	return kept
}

// The two ends of a wire.
const (
	source = iota
	target
)

// meets returns the node at one end of a wire, and the v of the port there.
func (w *wire) meets(which int) (*box, float64) {
	if which == source {
		return w.from, w.from.v + w.Port
	}
	return w.to, w.to.v
}

// span returns the first and the last layer that a wire passes.
func (w *wire) span() (first, last int) {
	if w.back {
		return w.to.layer, w.from.layer
	}
	return w.from.layer + 1, w.to.layer - 1
}

// labelLayer is the one next to the source, except for a loop from a node to itself.
func (w *wire) labelLayer() int {
	if w.back {
		return max(w.from.layer-1, w.to.layer)
	}
	return w.from.layer + 1
}
