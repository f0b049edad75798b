package diagram

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"

	"example.org/lwe/internal/layout"
)

// Mark is what the checker has found in an activity.
type Mark int

// The marks.
const (
	Warning Mark = iota + 1
	Mistake
)

// View says which part of a picture to paint, and how.
type View struct {
	// Origin is the point of the picture at the image's top left corner. Scale is the pixels for one of its units.
	Origin layout.Point
	Scale  float64
	Dark   bool
	// Selected and Marks go by the Activity of a [Box].
	Selected string
	Marks    map[string]Mark
}

// Paint fills an image with a part of the picture. The names of the lanes stay in view.
func (p *Picture) Paint(to *image.RGBA, view View) {
	b := &painter{to: to, View: view}
	b.block(to.Bounds(), paper)
	b.groups(p.beyond.lanes)
	b.groups(p.body...)
	for _, box := range p.Boxes {
		b.groups(box.emphasis(view))
	}
	if p.Down {
		b.Origin.Y = 0
	} else {
		b.Origin.X = 0
	}
	b.groups(p.beyond.headers)
	b.groups(p.headers...)
}

func (b Box) emphasis(view View) (g group) {
	if view.Selected != "" && b.Activity == view.Selected {
		g.add(panel{rect: b.Grown(4), radius: 11, thickness: 2, edge: black})
	}
	if colour, marked := map[Mark]ink{Warning: amber, Mistake: red}[view.Marks[b.Activity]]; marked {
		corner := rect{X: b.X + b.W - 3, Y: b.Y + 1}
		g.add(panel{rect: b.Rect, radius: 7, thickness: 2, edge: colour}, panel{rect: corner.Grown(8), radius: 8, fill: colour})
		g.add(iconBang.at(corner.Centre(), 11, 2, paper)...)
	}
	return g
}

type painter struct {
	View
	to     *image.RGBA
	raster vector.Rasterizer
	// area is the part of the image that the rasteriser covers.
	area image.Rectangle
}

func (b *painter) groups(groups ...group) {
	for _, g := range groups {
		if b.pixels(g.area).Overlaps(b.to.Rect) {
			for _, s := range g.shapes {
				s.paint(b)
			}
		}
	}
}

func (b *painter) pixel(p point) point {
	return xy(p.X*b.Scale-math.Round(b.Origin.X*b.Scale), p.Y*b.Scale-math.Round(b.Origin.Y*b.Scale))
}

// pixels returns an area on whole pixels, so that its edges are sharp.
func (b *painter) pixels(r rect) image.Rectangle {
	lo, hi := b.pixel(xy(r.X, r.Y)), b.pixel(xy(r.X+r.W, r.Y+r.H))
	round := func(v float64) int { return int(math.Floor(v + 0.5)) }
	return image.Rect(round(lo.X), round(lo.Y), max(round(hi.X), round(lo.X)+1), max(round(hi.Y), round(lo.Y)+1))
}

func (b *painter) block(area image.Rectangle, colour ink) {
	draw.Draw(b.to, area, image.NewUniform(colour.in(b.Dark)), image.Point{}, draw.Src)
}

// begin starts an outline within an area of the picture, and reports whether any of that is in view.
func (b *painter) begin(r rect) bool {
	b.area = b.pixels(r).Inset(-2).Intersect(b.to.Rect)
	b.raster.Reset(b.area.Dx(), b.area.Dy())
	return !b.area.Empty()
}

func (b *painter) local(p point) (x, y float32) {
	return float32(p.X - float64(b.area.Min.X)), float32(p.Y - float64(b.area.Min.Y))
}

// polygon adds a closed outline in pixels. One that turns the other way cuts a hole.
func (b *painter) polygon(points ...point) {
	b.raster.MoveTo(b.local(points[0]))
	for _, p := range points[1:] {
		b.raster.LineTo(b.local(p))
	}
	b.raster.ClosePath()
}

func (b *painter) end(colour ink) {
	b.raster.Draw(b.to, b.area, image.NewUniform(colour.in(b.Dark)), image.Point{})
}

func roundedBox(r image.Rectangle, radius float64) []point {
	radius = max(0, min(radius, float64(r.Dx())/2, float64(r.Dy())/2))
	left, top, right, bottom := float64(r.Min.X)+radius, float64(r.Min.Y)+radius, float64(r.Max.X)-radius, float64(r.Max.Y)-radius
	return slices.Concat(arc(xy(right, bottom), radius, 0, 0.25), arc(xy(left, bottom), radius, 0.25, 0.5),
		arc(xy(left, top), radius, 0.5, 0.75), arc(xy(right, top), radius, 0.75, 1))
}

func (b *painter) thickness(units float64) int { return max(1, int(math.Round(units*b.Scale))) }

func (p panel) paint(b *painter) {
	area, radius := b.pixels(p.rect), p.radius*b.Scale
	if p.radius == 0 {
		b.block(area, p.fill)
		return
	}
	if p.fill != (ink{}) && b.begin(p.rect) {
		b.polygon(roundedBox(area, radius)...)
		b.end(p.fill)
	}
	if p.edge != (ink{}) && b.begin(p.rect) {
		thickness := b.thickness(p.thickness)
		hole := roundedBox(area.Inset(thickness), radius-float64(thickness))
		slices.Reverse(hole)
		b.polygon(roundedBox(area, radius)...)
		b.polygon(hole...)
		b.end(p.edge)
	}
}

// The lengths of a dash and of the space after it.
const dash, space = 5, 3.5

func (s stroke) paint(b *painter) {
	points := make([]point, len(s.points))
	for i, p := range s.points {
		points[i] = b.pixel(p)
	}
	if s.fill != (ink{}) && b.begin(s.bounds()) {
		b.polygon(points...)
		b.end(s.fill)
		points = append(points, points[0])
	}
	if s.edge == (ink{}) {
		return
	}
	if s.route {
		s.paintRoute(b)
	} else if b.begin(s.bounds()) {
		for i, p := range points[1:] {
			b.segment(points[i], p, max(s.thickness*b.Scale, 0.8)/2)
		}
		b.end(s.edge)
	}
}

// segment adds a line with round ends.
func (b *painter) segment(p, q point, half float64) {
	turn := math.Atan2(q.Y-p.Y, q.X-p.X) / (2 * math.Pi)
	b.polygon(append(arc(q, half, turn-0.25, turn+0.25), arc(p, half, turn+0.25, turn+0.75)...)...)
}

// paintRoute paints a line piece by piece, since it may cross the whole picture, and on whole pixels.
func (s stroke) paintRoute(b *painter) {
	thickness := b.thickness(s.thickness)
	half := float64(thickness) / 2
	snapped := func(p point) point {
		p = b.pixel(p)
		return xy(math.Floor(p.X-half+0.5)+half, math.Floor(p.Y-half+0.5)+half)
	}
	piece := func(from, to point) {
		p, q := snapped(from), snapped(to)
		if r := enclosing(p, q).Grown(half); p.X == q.X || p.Y == q.Y {
			b.block(image.Rect(int(r.X), int(r.Y), int(r.X+r.W), int(r.Y+r.H)), s.edge)
		} else if b.begin(enclosing(from, to).Grown(s.thickness)) {
			b.segment(p, q, half)
			b.end(s.edge)
		}
	}
	for i, q := range s.points[1:] {
		p := s.points[i]
		length := distance(p, q)
		if !s.dashed || length <= dash {
			piece(p, q)
			continue
		}
		for at := 0.0; at < length; at += dash + space {
			piece(towards(p, q, at), towards(p, q, min(at+dash-s.thickness, length)))
		}
	}
}

func (c caption) paint(b *painter) {
	if !b.begin(c.bounds()) {
		return
	}
	origin, em := b.pixel(c.at), c.size*b.Scale
	for _, g := range c.glyphs {
		at := func(p opentype.SegmentPoint) (x, y float32) {
			return b.local(xy(origin.X+(g.x+float64(p.X)*g.scale)*em, math.Round(origin.Y)+(g.y-float64(p.Y)*g.scale)*em))
		}
		for i, s := range g.segments {
			x0, y0 := at(s.Args[0])
			x1, y1 := at(s.Args[1])
			x2, y2 := at(s.Args[2])
			switch s.Op {
			case opentype.SegmentOpMoveTo:
				b.raster.MoveTo(x0, y0)
			case opentype.SegmentOpLineTo:
				b.raster.LineTo(x0, y0)
			case opentype.SegmentOpQuadTo:
				b.raster.QuadTo(x0, y0, x1, y1)
			case opentype.SegmentOpCubeTo:
				b.raster.CubeTo(x0, y0, x1, y1, x2, y2)
			}
			if i == len(g.segments)-1 || g.segments[i+1].Op == opentype.SegmentOpMoveTo {
				b.raster.ClosePath()
			}
		}
	}
	b.end(c.ink)
}
