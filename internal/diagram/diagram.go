// Package diagram draws the outline of a path or a thread, with a lane for each role. One picture serves the window,
// PNG and SVG, and it needs no display.
package diagram

import (
	"cmp"
	"slices"

	"example.org/lwe/internal/layout"
	"example.org/lwe/internal/outline"
)

// Options says how to draw.
type Options struct {
	// Down has the flow run downwards, and not to the right.
	Down bool
	// NoLanes names each activity's role in its box instead, which takes less room where there are many roles.
	NoLanes bool
	// Fonts are the Go fonts if nil.
	Fonts *Fonts
	// Translate is given each of the diagram's own texts, before its values are filled in.
	Translate func(text string) string
}

// Picture is a finished drawing. It never changes.
type Picture struct {
	Size layout.Size
	Down bool
	// Header is how much of the top, or of the left, the names of the lanes cover.
	Header layout.Size
	// Boxes are its activities, in the order of the flow.
	Boxes []Box

	title string
	fonts *Fonts
	// body is drawn in order, and the headers of the lanes over it.
	body, headers []group
	// beyond continues the lanes and their headers past the picture, for a window that is larger.
	beyond struct{ lanes, headers group }
}

// Box is where an activity is drawn.
type Box struct {
	layout.Rect
	// Activity is its name in the path's own file: for one in a subflow, that of the subflow.
	Activity string
	State    outline.State
	// About says in words all that the box shows, and what it has no room for.
	About string
}

type drafter struct {
	*outline.Outline
	words
	fonts *Fonts
	lanes bool
}

// Draw lays out an outline.
func Draw(o *outline.Outline, options Options) *Picture {
	d := &drafter{Outline: o, words: options.Translate, fonts: options.Fonts, lanes: !options.NoLanes}
	if d.words == nil {
		d.words = func(text string) string { return text }
	}
	if d.fonts == nil {
		d.fonts = goFonts()
	}
	names, graph := d.laneNames(options.Down)
	var figures []*figure
	for _, n := range o.Nodes {
		f := d.figure(n)
		figures = append(figures, f)
		node := layout.Node{Size: f.size, Pointed: isDiamond(n.Kind), Apart: true}
		if d.lanes {
			node.Lane = n.Lane
		}
		graph.Nodes = append(graph.Nodes, node)
	}
	var labels []paragraph
	for _, e := range o.Edges {
		label := d.paragraph(note{text: d.label(e)}, small, black, labelWidth, 5)
		edge := layout.Edge{From: e.From, To: e.To}
		if room := label.extent(); len(label.lines) > 0 {
			edge.Label = even(size{W: room.W + 6, H: room.H + 2})
		}
		if e.Exceptional() {
			edge.Port = d.port(e)
		}
		labels, graph.Edges = append(labels, label), append(graph.Edges, edge)
	}
	placed := layout.Arrange(graph)
	p := &Picture{Size: placed.Size, Down: options.Down, title: o.Title, fonts: d.fonts}
	if d.lanes {
		p.addLanes(placed.Lanes, names, graph.Header)
	}
	d.addEdges(p, placed, labels)
	for i, f := range figures {
		if p.body = append(p.body, f.in(placed.Nodes[i])); isBox(f.Kind) {
			p.Boxes = append(p.Boxes, Box{Rect: placed.Nodes[i], Activity: f.Owner(), State: f.State, About: f.about})
		}
	}
	slices.SortStableFunc(p.Boxes, func(a, b Box) int {
		if p.Down {
			return cmp.Or(cmp.Compare(a.Centre().Y, b.Centre().Y), cmp.Compare(a.X, b.X))
		}
		return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y))
	})
	return p
}

// port returns where an exceptional edge leaves its box: on the side to which it goes, or else away from the others.
func (d *drafter) port(e outline.Edge) float64 {
	const aside = 14
	lane := d.Nodes[e.From].Lane
	side := cmp.Compare(d.Nodes[e.To].Lane, lane)
	for _, other := range d.Edges {
		if other.From == e.From && !other.Exceptional() {
			side = cmp.Or(side, cmp.Compare(lane, d.Nodes[other.To].Lane))
		}
	}
	return aside * float64(cmp.Or(side, 1))
}

// Fit returns the scale at which the whole picture fits into a room.
func (p *Picture) Fit(room layout.Size) float64 { return min(room.W/p.Size.W, room.H/p.Size.H) }

func (d *drafter) role(lane int) string { return cmp.Or(d.Lanes[lane], d.say("Nobody yet")) }

// laneNames returns the names of the lanes, and a graph with room for them.
func (d *drafter) laneNames(down bool) ([]paragraph, layout.Graph) {
	if !d.lanes {
		return nil, layout.Graph{Down: down}
	}
	graph, width := layout.Graph{Lanes: len(d.Lanes), Down: down}, 88.0
	if down {
		width = boxWidth
	}
	var names []paragraph
	for i := range d.Lanes {
		name := d.paragraph(note{text: d.role(i)}, smallBold, roleInk(i), width, 3)
		along, across := name.extent().W+2*padding, name.extent().H+2*padding
		if down {
			along, across = across-4, along
		}
		names, graph.Header, graph.Lane = append(names, name), max(graph.Header, along), max(graph.Lane, across)
	}
	return names, graph
}

func (p *Picture) addLanes(lanes []rect, names []paragraph, header float64) {
	for i, lane := range lanes {
		head := lane
		if p.Down {
			head.H, p.Header.H = header, header
		} else {
			head.W, p.Header.W = header, header
		}
		p.continueLane(i, len(lanes), lane, head)
		var ground, name group
		if ground.add(panel{rect: lane, fill: tint(i)}); i > 0 {
			ground.add(p.border(lane))
		}
		name.add(panel{rect: head, fill: band(i)})
		head.Y += (head.H - names[i].extent().H) / 2
		name.add(names[i].in(head, true)...)
		p.body, p.headers = append(p.body, ground), append(p.headers, name)
	}
}

// border is the line between a lane and the one before.
func (p *Picture) border(lane rect) panel {
	if p.Down {
		lane.W = 1
	} else {
		lane.H = 1
	}
	return panel{rect: lane, fill: rule}
}

func (p *Picture) continueLane(i, lanes int, lane, head rect) {
	const far = 1e6
	var before, after float64
	if i == 0 {
		before = far
	}
	if i == lanes-1 {
		after = far
	}
	if p.Down {
		lane.X, lane.W, lane.H = lane.X-before, lane.W+before+after, far
		head.X, head.W = lane.X, lane.W
	} else {
		lane.Y, lane.H, lane.W = lane.Y-before, lane.H+before+after, far
		head.Y, head.H = lane.Y, lane.H
	}
	if p.beyond.lanes.add(panel{rect: lane, fill: tint(i)}); i > 0 {
		p.beyond.lanes.add(p.border(lane))
	}
	p.beyond.headers.add(panel{rect: head, fill: band(i)})
}

// addEdges draws those that a thread has taken over the others, and the labels over both.
func (d *drafter) addEdges(p *Picture, placed layout.Result, labels []paragraph) {
	for _, taken := range []bool{false, true} {
		for i, e := range d.Edges {
			if e.Taken == taken {
				p.body = append(p.body, d.arrow(e, placed.Edges[i].Points))
			}
		}
	}
	for i, e := range d.Edges {
		area, label := placed.Edges[i].Label, labels[i]
		if area.W == 0 {
			continue
		}
		if e.Taken {
			label.ink = green
		} else if d.Thread {
			label.ink = grey
		}
		g, ground := group{about: d.label(e)}, paper
		if d.lanes {
			ground = tint(slices.IndexFunc(placed.Lanes, area.Overlaps))
		}
		g.add(panel{rect: area, fill: ground})
		area.Y++
		g.add(label.in(area, true)...)
		p.body = append(p.body, g)
	}
}

func (d *drafter) arrow(e outline.Edge, points []point) (g group) {
	const length, half = 7, 3.5
	line := stroke{thickness: 1.2, edge: grey.over(paper, 85), route: true, dashed: e.Exceptional()}
	if e.Taken {
		line.thickness, line.edge = 2, green
	} else if d.Thread {
		line.edge = faint
	}
	points = slices.Clone(points)
	last := len(points) - 1
	tip, base := points[last], towards(points[last], points[last-1], length)
	points[last] = base
	line.points = rounded(points)
	dx, dy := (tip.Y-base.Y)*half/length, (base.X-tip.X)*half/length
	g.add(line, stroke{points: []point{tip, xy(base.X+dx, base.Y+dy), xy(base.X-dx, base.Y-dy)}, fill: line.edge})
	return g
}
