package layout

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
)

// tangle returns a graph with loops, repeated edges, ports, labels and nodes to which nothing leads.
func tangle(seed uint64, nodes int) Graph {
	r := rand.New(rand.NewPCG(seed, 1))
	g := Graph{Lanes: 1 + r.IntN(6), Down: r.IntN(2) == 0, Header: 30}
	for i := range nodes {
		n := Node{Lane: r.IntN(g.Lanes), Size: Size{140, float64(48 + 7*r.IntN(4))}, Apart: r.IntN(2) == 0}
		if r.IntN(4) == 0 {
			n.Size, n.Pointed = Size{32, 32}, true
		}
		g.Nodes = append(g.Nodes, n)
		for range r.IntN(4) {
			e := Edge{From: i, To: min(i+1+r.IntN(3), nodes-1)}
			if r.IntN(5) == 0 {
				e.To = r.IntN(nodes)
			}
			if r.IntN(2) == 0 {
				e.Label = Size{float64(20 + r.IntN(110)), float64(16 + 13*r.IntN(3))}
			}
			if !n.Pointed && r.IntN(6) == 0 {
				e.Port = 16
			}
			g.Edges = append(g.Edges, e)
		}
	}
	return g
}

func segments(r Route) (all []Rect) {
	for i, p := range r.Points[1:] {
		q := r.Points[i]
		all = append(all, Rect{min(p.X, q.X), min(p.Y, q.Y), math.Abs(p.X - q.X), math.Abs(p.Y - q.Y)})
	}
	return all
}

func within(inner, outer Rect) bool {
	return inner.X >= outer.X && inner.Y >= outer.Y && inner.X+inner.W <= outer.X+outer.W && inner.Y+inner.H <= outer.Y+outer.H
}

func onBorder(p Point, r Rect) bool {
	at := Rect{X: p.X, Y: p.Y}
	return at.Overlaps(r.Grown(0.01)) && !at.Overlaps(r.Grown(-0.01))
}

// illegible returns the first thing that the package promises and the result does not keep.
func illegible(g Graph, r Result) error {
	solid := append([]Rect{}, r.Nodes...)
	for i, n := range r.Nodes {
		if !within(n, r.Lanes[g.Nodes[i].Lane]) {
			return fmt.Errorf("node %d is outside its lane", i)
		}
	}
	for _, route := range r.Edges {
		solid = append(solid, route.Label)
	}
	for i, s := range solid {
		for j, other := range solid[:i] {
			if s.W > 0 && other.W > 0 && s.Overlaps(other) {
				return fmt.Errorf("the nodes or labels %d and %d overlap", i, j)
			}
		}
	}
	for i, e := range g.Edges {
		points := r.Edges[i].Points
		if !onBorder(points[0], r.Nodes[e.From]) || !onBorder(points[len(points)-1], r.Nodes[e.To]) {
			return fmt.Errorf("edge %d does not join its nodes", i)
		}
		if err := keepsClear(g, r, i, solid); err != nil {
			return fmt.Errorf("edge %d %w", i, err)
		}
	}
	return nil
}

func keepsClear(g Graph, r Result, edge int, solid []Rect) error {
	e, labelled := g.Edges[edge], false
	for _, s := range segments(r.Edges[edge]) {
		if s.W > 0 == (s.H > 0) || !within(s, Rect{W: r.Size.W, H: r.Size.H}) {
			return fmt.Errorf("is slanted or outside at %v", s)
		}
		for i, other := range solid {
			if hit := other.W > 0 && s.Overlaps(other.Grown(-0.01)); hit && i != len(r.Nodes)+edge {
				return fmt.Errorf("runs through node or label %d", i)
			} else if hit {
				labelled = true
			}
		}
		for i, other := range g.Edges[:edge] {
			for _, t := range segments(r.Edges[i]) {
				if other.From != e.From && other.To != e.To && s.W > 0 == (t.W > 0) && s.Grown(2).Overlaps(t.Grown(2)) {
					return fmt.Errorf("lies on edge %d at %v", i, s)
				}
			}
		}
	}
	if labelled != (e.Label.W > 0) {
		return fmt.Errorf("misses its label %v", r.Edges[edge].Label)
	}
	return nil
}

func TestAnyGraphIsLegible(t *testing.T) {
	for seed := range uint64(400) {
		g := tangle(seed, 1+int(seed%25))
		if seed%100 == 0 {
			g = tangle(seed, 150)
		}
		r := Arrange(g)
		if err := illegible(g, r); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if !reflect.DeepEqual(r, Arrange(g)) {
			t.Fatalf("seed %d: a second layout differs", seed)
		}
	}
}

func TestASequenceIsAStraightLineAndALoopGoesBySide(t *testing.T) {
	box := Node{Size: Size{100, 40}}
	r := Arrange(Graph{Nodes: []Node{box, box, box}, Edges: []Edge{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 0}}})
	if r.Nodes[0].X >= r.Nodes[1].X || r.Nodes[1].X >= r.Nodes[2].X {
		t.Errorf("the flow does not run to the right: %v", r.Nodes)
	}
	for i, want := range []int{2, 2, 4} {
		if got := r.Edges[i].Points; len(got) != want {
			t.Errorf("edge %d has the points %v, want %d", i, got, want)
		}
	}
}

func TestAnEmptyGraphHasOnlyItsLanes(t *testing.T) {
	if r := Arrange(Graph{Lanes: 2, Lane: 50, Header: 30}); r.Size != (Size{30, 100}) {
		t.Errorf("its size is %v", r.Size)
	}
}

func BenchmarkArrange(b *testing.B) {
	for _, nodes := range []int{100, 1000} {
		g := tangle(1, nodes)
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			for b.Loop() {
				Arrange(g)
			}
		})
	}
}
