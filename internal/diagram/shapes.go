package diagram

import (
	"math"

	"example.org/lwe/internal/layout"
)

type (
	point = layout.Point
	rect  = layout.Rect
	size  = layout.Size
)

// shape is something that can be both painted and written as SVG.
type shape interface {
	bounds() rect
	paint(*painter)
	write(*svg)
}

// panel is a rectangle with round corners, whose edge lies inside it.
type panel struct {
	rect
	radius, thickness float64
	fill, edge        ink
}

// stroke is a line through points. With a fill, it is closed.
type stroke struct {
	points     []point
	thickness  float64
	edge, fill ink
	// route tells an edge of the graph from an icon or a diamond. Only a route may be dashed.
	route, dashed bool
}

// caption is a line of text, from the left end of its baseline.
type caption struct {
	*line
	at   point
	size float64
	ink  ink
}

// group is the shapes of one node or edge, with the words that describe it in full.
type group struct {
	about  string
	area   rect
	shapes []shape
}

func (g *group) add(shapes ...shape) {
	for _, s := range shapes {
		if len(g.shapes) == 0 {
			g.area = s.bounds()
		}
		b := s.bounds()
		g.area = enclosing(point{X: b.X, Y: b.Y}, point{X: b.X + b.W, Y: b.Y + b.H},
			point{X: g.area.X, Y: g.area.Y}, point{X: g.area.X + g.area.W, Y: g.area.Y + g.area.H})
		g.shapes = append(g.shapes, s)
	}
}

func (p panel) bounds() rect  { return p.rect }
func (s stroke) bounds() rect { return enclosing(s.points...).Grown(s.thickness) }

func (c caption) bounds() rect {
	return rect{X: c.at.X, Y: c.at.Y - c.size, W: c.width * c.size, H: c.size}.Grown(c.size / 2)
}

func enclosing(points ...point) rect {
	lo, hi := points[0], points[0]
	for _, p := range points {
		lo, hi = xy(min(lo.X, p.X), min(lo.Y, p.Y)), xy(max(hi.X, p.X), max(hi.Y, p.Y))
	}
	return rect{X: lo.X, Y: lo.Y, W: hi.X - lo.X, H: hi.Y - lo.Y}
}

func xy(x, y float64) point { return point{X: x, Y: y} }

func distance(p, q point) float64 { return math.Hypot(q.X-p.X, q.Y-p.Y) }

// towards returns the point at a distance from p, in the direction of q.
func towards(p, q point, by float64) point {
	share := by / distance(p, q)
	return xy(p.X+(q.X-p.X)*share, p.Y+(q.Y-p.Y)*share)
}

// arc returns points on a circle, between two angles in turns from the right, clockwise.
func arc(centre point, radius, from, to float64) []point {
	steps := int(math.Ceil(math.Abs(to-from) * (12 + 2*min(radius, 30))))
	points := make([]point, steps+1)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (from + (to-from)*float64(i)/float64(steps)))
		points[i] = xy(centre.X+radius*cos, centre.Y+radius*sin)
	}
	return points
}

// rounded takes the corners off a line, so that the eye can follow it where others fork or join.
func rounded(points []point) []point {
	const radius = 5
	smooth := []point{points[0]}
	for i := 1; i < len(points)-1; i++ {
		before, corner, after := points[i-1], points[i], points[i+1]
		r := min(radius, distance(corner, before)/2, distance(corner, after)/2)
		in, out := towards(corner, before, r), towards(corner, after, r)
		smooth = append(smooth, in, towards(corner, xy((in.X+out.X)/2, (in.Y+out.Y)/2), r*(math.Sqrt2-1)), out)
	}
	return append(smooth, points[len(points)-1])
}

// icon is a line drawing on a grid of 12 by 12.
type icon [][]point

func through(xys ...float64) (points []point) {
	for i := 0; i < len(xys); i += 2 {
		points = append(points, xy(xys[i], xys[i+1]))
	}
	return points
}

// circle lies on an icon's upright axis.
func circle(y, radius float64) []point { return arc(xy(6, y), radius, 0, 1) }

var (
	iconBell    = icon{append(append(through(1.5, 9, 3, 7.5), arc(xy(6, 4.5), 3, 0.5, 1)...), through(9, 7.5, 10.5, 9, 1.5, 9)...), through(5, 11, 7, 11)}
	iconBolt    = icon{through(7, 1, 2.5, 7, 6, 7, 5, 11, 9.5, 5, 6, 5, 7, 1)}
	iconClock   = icon{circle(6, 5), through(6, 3.3, 6, 6.2, 8, 7.3)}
	iconCode    = icon{through(4, 3, 1, 6, 4, 9), through(8, 3, 11, 6, 8, 9)}
	iconCross   = icon{through(2.5, 2.5, 9.5, 9.5), through(9.5, 2.5, 2.5, 9.5)}
	iconEach    = icon{through(2.5, 2, 2.5, 10), through(6, 2, 6, 10), through(9.5, 2, 9.5, 10)}
	iconEnd     = icon{circle(6, 4.5), circle(6, 1.5), circle(6, 0.5)}
	iconFlag    = icon{through(2.5, 11, 2.5, 1.5, 10, 1.5, 8.3, 4, 10, 6.5, 2.5, 6.5)}
	iconJoin    = icon{through(1.5, 1.5, 6, 6, 10.5, 1.5), through(6, 6, 6, 11)}
	iconLetter  = icon{through(1, 2.5, 11, 2.5, 11, 9.5, 1, 9.5, 1, 2.5, 6, 6.5, 11, 2.5)}
	iconLock    = icon{through(2.5, 5.5, 9.5, 5.5, 9.5, 11, 2.5, 11, 2.5, 5.5), append(append(through(4, 5.5), arc(xy(6, 3.3), 2, 0.5, 1)...), xy(8, 5.5))}
	iconPause   = icon{through(4, 2.5, 4, 9.5), through(8, 2.5, 8, 9.5)}
	iconPerson  = icon{circle(3.5, 2.2), arc(xy(6, 11.5), 4, 0.52, 0.98)}
	iconPlay    = icon{through(3, 2, 10, 6, 3, 10, 3, 2)}
	iconPlus    = icon{through(6, 1, 6, 11), through(1, 6, 11, 6)}
	iconRing    = icon{circle(6, 4.3)}
	iconStop    = icon{through(2.5, 2.5, 9.5, 2.5, 9.5, 9.5, 2.5, 9.5, 2.5, 2.5)}
	iconSubflow = icon{through(1.5, 1.5, 10.5, 1.5, 10.5, 10.5, 1.5, 10.5, 1.5, 1.5), through(6, 4, 6, 8), through(4, 6, 8, 6)}
	iconTick    = icon{through(2, 6.3, 4.8, 9, 10, 3)}
	iconUndo    = icon{through(4, 1.5, 1.5, 4, 4, 6.5), append(append(through(1.5, 4), arc(xy(7.3, 7.2), 3.2, 0.75, 1.25)...), xy(4.5, 10.4))}
	iconAlert   = icon{through(6, 1.3, 11.2, 10.5, 0.8, 10.5, 6, 1.3), through(6, 5, 6, 7), through(6, 8.7, 6, 8.8)}
	iconBang    = icon{through(6, 2, 6, 6.5), through(6, 9.6, 6, 9.7)}
)

// at returns the icon's strokes round a centre.
func (i icon) at(centre point, side, thickness float64, colour ink) (shapes []shape) {
	for _, points := range i {
		s := stroke{thickness: thickness, edge: colour}
		for _, p := range points {
			s.points = append(s.points, xy(centre.X+(p.X-6)*side/12, centre.Y+(p.Y-6)*side/12))
		}
		shapes = append(shapes, s)
	}
	return shapes
}
