package diagram

import (
	"math"
	"strings"

	"example.org/lwe/internal/outline"
)

// The measures of a figure.
const (
	boxWidth   = 148
	labelWidth = 112
	diamond    = 32
	padding    = 8
	iconRoom   = 15
	mostTraits = 6
)

// style is the size and weight of text.
type style struct {
	size float64
	bold bool
}

var (
	heading   = style{16, true}
	strong    = style{12, true}
	small     = style{11, false}
	smallBold = style{11, true}
)

func (s style) leading() float64 { return math.Round(s.size * 1.28) }

// paragraph is wrapped text, after an icon if it has one.
type paragraph struct {
	style
	icon  icon
	lines []*line
	ink   ink
}

func (d *drafter) paragraph(n note, s style, colour ink, width float64, most int) paragraph {
	p := paragraph{style: s, icon: n.icon, ink: colour}
	p.lines = d.fonts.wrap(n.text, s.bold, (width-p.indent())/s.size, most)
	return p
}

func (p paragraph) indent() float64 {
	if p.icon == nil {
		return 0
	}
	return iconRoom
}

func (p paragraph) extent() size {
	var width float64
	for _, l := range p.lines {
		width = max(width, l.width*p.size)
	}
	return size{W: math.Ceil(width) + p.indent(), H: p.leading() * float64(len(p.lines))}
}

// in sets the paragraph from the top of an area.
func (p paragraph) in(area rect, centred bool) []shape {
	shapes := p.icon.at(xy(area.X+5.5, area.Y+p.leading()/2), 11, 1.1, p.ink)
	for i, l := range p.lines {
		at := xy(area.X+p.indent(), area.Y+p.leading()*(float64(i)+0.5)+0.36*p.size)
		if spare := area.W - p.indent() - l.width*p.size; centred {
			at.X += spare / 2
		} else if p.lines[0].right && p.icon == nil {
			at.X += spare
		}
		shapes = append(shapes, caption{l, at, p.size, p.ink})
	}
	return shapes
}

// figure is a node, measured and coloured but not yet placed.
type figure struct {
	outline.Node
	size       size
	about      string
	face       panel
	symbol     icon
	paragraphs []paragraph
}

func isBox(k outline.Kind) bool { return k == outline.Activity || k == outline.SubflowEnd }

func isDiamond(k outline.Kind) bool { return k >= outline.First && k <= outline.Await }

var stateInks = map[outline.State]ink{
	outline.Done: green, outline.Failed: red, outline.Waiting: amber, outline.Open: blue, outline.Late: red,
}

// colours returns a node's face and the ink that goes with it: by role in a path, and by state in a thread.
func (d *drafter) colours(n outline.Node) (panel, ink) {
	colour, reached := stateInks[n.State]
	switch {
	case n.State >= outline.Waiting:
		return panel{thickness: 2.5, fill: wash(colour), edge: colour}, colour
	case reached && n.Kind == outline.Fail, n.Kind == outline.Missing:
		colour = red
	case reached:
	case d.Thread:
		return panel{thickness: 1, fill: paper, edge: faint}, grey
	case isBox(n.Kind):
		colour = roleInk(n.Lane)
	case n.Kind == outline.Fail || n.Kind == outline.Stop:
		colour = red
	case n.Kind == outline.Recovery:
		colour = amber
	default:
		return panel{thickness: 1, fill: paper, edge: grey}, grey
	}
	return panel{thickness: 1, fill: wash(colour), edge: colour.over(paper, 70)}, colour
}

func (d *drafter) figure(n outline.Node) *figure {
	f, name := &figure{Node: n}, d.name(n)
	var colour ink
	f.face, colour = d.colours(n)
	about := []string{name.text}
	write := func(n note, s style, colour ink, most int) {
		f.paragraphs = append(f.paragraphs, d.paragraph(n, s, colour, boxWidth-2*padding, most))
	}
	switch {
	case isDiamond(n.Kind):
		f.size, f.symbol = size{W: diamond, H: diamond}, name.icon
	case isBox(n.Kind):
		f.size, f.face.radius = size{W: boxWidth, H: 2*padding + 2}, 7
		write(name, strong, black, 4)
		if about = append(about, d.role(n.Lane)); !d.lanes {
			write(note{iconPerson, d.role(n.Lane)}, smallBold, roleInk(n.Lane), 2)
		}
	default:
		f.size.H, f.face.radius = 10, 12
		write(name, smallBold, colour, 3)
	}
	for i, t := range n.Traits {
		trait := d.trait(t)
		about = append(about, trait.text)
		switch {
		case t.Kind == outline.Due && n.State != outline.Untouched, t.Kind == outline.Join && n.Need > 0: // its progress says more
		case i < mostTraits:
			write(trait, small, grey, 3)
		case i == mostTraits:
			write(note{iconPlus, d.say("and more")}, small, grey, 1)
		}
	}
	if isBox(n.Kind) || n.State >= outline.Waiting {
		for i, progress := range d.progress(n) {
			if about = append(about, progress.text); isBox(n.Kind) {
				write(progress, style{small.size, i == 0}, colour, 3)
			}
		}
	}
	for _, p := range f.paragraphs {
		f.size = size{W: max(f.size.W, p.extent().W+2*padding), H: f.size.H + p.extent().H}
	}
	if isBox(n.Kind) {
		f.size.W, f.size.H = boxWidth, max(f.size.H, 40)
	}
	f.size, f.about = even(f.size), strings.Join(about, " · ")
	return f
}

// even rounds a size up so that its middle is a whole number.
func even(s size) size { return size{W: 2 * math.Ceil(s.W/2), H: 2 * math.Ceil(s.H/2)} }

func (f *figure) in(area rect) group {
	g, c := group{about: f.about}, area.Centre()
	if f.symbol != nil {
		corners := through(c.X, area.Y, area.X+area.W, c.Y, c.X, area.Y+area.H, area.X, c.Y)
		g.add(stroke{points: corners, thickness: f.face.thickness + 0.2, edge: f.face.edge, fill: f.face.fill})
		g.add(f.symbol.at(c, 14, 1.6, black)...)
		return g
	}
	face := f.face
	face.rect = area
	g.add(face)
	inner := rect{X: area.X + padding, Y: c.Y, W: area.W - 2*padding}
	for _, p := range f.paragraphs {
		inner.Y -= p.extent().H / 2
	}
	for i, p := range f.paragraphs {
		if i == 0 && isBox(f.Kind) && len(f.paragraphs) > 1 { // a little air below the title
			inner.Y--
			g.add(p.in(inner, false)...)
			inner.Y += 2
		} else {
			g.add(p.in(inner, false)...)
		}
		inner.Y += p.extent().H
	}
	return g
}
