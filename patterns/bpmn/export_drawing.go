package bpmn

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"example.org/lwe/internal/layout"
)

// Sizes as modellers draw them. They wrap a label beside a shape at 90.
const (
	taskWidth, taskHeight = 120, 80
	gatewaySize           = 50
	eventSize             = 36
	headerWidth           = 30
	labelWidth            = 90
	letterWidth           = 6.5
	lineHeight            = 14
	margin                = 40
)

// textSize returns about how much room a text takes when it is wrapped at a width.
func textSize(text string, widest float64) layout.Size {
	var size layout.Size
	line := widest
	for word := range strings.FieldsSeq(text) {
		length := 0.0
		for _, r := range word {
			if length += letterWidth; width.LookupRune(r).Kind() == width.EastAsianWide {
				length += letterWidth
			}
		}
		if line += letterWidth + length; line > widest {
			line, size.H = min(length, widest), size.H+lineHeight*math.Ceil(length/widest)
		}
		size.W = max(size.W, min(line+2*letterWidth, widest)) // a word that just does not fit is broken
	}
	return size
}

func (n *node) isEvent() bool { return strings.HasSuffix(n.name, "Event") }

func (n *node) isGateway() bool { return strings.HasSuffix(n.name, "Gateway") }

// portOf returns how far from the middle of its task's far side the nth boundary event sits: below and above in turn.
func portOf(nth int) float64 {
	return float64((eventSize-4)+(eventSize+4)*(nth/2)) * float64(1-2*(nth%2))
}

// room returns what a node takes up. An event has as much room above it as its label takes below.
func (n *node) room(boundaries int) layout.Size {
	switch label := textSize(n.get("name"), labelWidth); {
	case n.isGateway():
		return layout.Size{W: gatewaySize, H: gatewaySize}
	case n.isEvent():
		return layout.Size{W: max(eventSize, label.W), H: eventSize + 2*label.H}
	}
	height := max(taskHeight, textSize(n.get("name"), taskWidth-20).H+30)
	if boundaries > 0 {
		height = max(height, 2*math.Abs(portOf(boundaries-1))+eventSize)
	}
	return layout.Size{W: taskWidth, H: height}
}

func around(centre layout.Point, size float64) layout.Rect {
	return layout.Rect{X: centre.X - size/2, Y: centre.Y - size/2, W: size, H: size}
}

// arrange lays out the nodes. A boundary event is no node of the layout, but the place where its flow leaves the task.
func (x *exporter) arrange() (layout.Result, map[*node]int) {
	graph := layout.Graph{Lanes: len(x.lanes), Header: headerWidth + 10, Gap: 30}
	index, ports, boundaries := map[*node]int{}, map[*node]float64{}, map[*node]int{}
	for _, n := range x.nodes {
		if n.host != nil {
			ports[n] = portOf(boundaries[n.host])
			boundaries[n.host]++
		}
	}
	for _, n := range x.nodes {
		if n.host != nil {
			index[n] = index[n.host]
			continue
		}
		index[n] = len(graph.Nodes)
		graph.Nodes = append(graph.Nodes, layout.Node{Lane: n.lane, Size: n.room(boundaries[n]), Pointed: n.isGateway(), Apart: true})
	}
	for _, f := range x.flows {
		label := textSize(f.get("name"), labelWidth)
		if f.from.host != nil {
			label = textSize(f.from.get("name"), labelWidth)
		}
		label.H *= 2 // modellers draw no ground behind a label, so it goes above its line
		graph.Edges = append(graph.Edges, layout.Edge{From: index[f.from], To: index[f.to], Label: label, Port: ports[f.from]})
	}
	return layout.Arrange(graph), index
}

// drawing returns the model's BPMN DI.
func (x *exporter) drawing() *tag {
	arranged, index := x.arrange()
	plane := newTag("bpmndi:BPMNPlane", "id", "plane", "bpmnElement", collaborationID)
	plane.with(band(poolID, layout.Rect{X: -headerWidth, W: arranged.Size.W + headerWidth, H: arranged.Size.H}))
	for i, lane := range arranged.Lanes {
		plane.with(band(laneID(i), lane))
	}
	bounds, labels := map[*node]layout.Rect{}, map[*node]layout.Rect{}
	for _, n := range x.nodes {
		room := arranged.Nodes[index[n]]
		if bounds[n] = room; n.isEvent() {
			bounds[n] = around(room.Centre(), eventSize)
			labels[n] = layout.Rect{X: room.X, Y: room.Centre().Y + eventSize/2 + 3, W: room.W, H: (room.H - eventSize) / 2}
		}
	}
	var edges []*tag
	for i, f := range x.flows {
		points, label := slices.Clone(arranged.Edges[i].Points), arranged.Edges[i].Label
		if label.H /= 2; f.from.host != nil {
			bounds[f.from], labels[f.from], label = around(points[0], eventSize), label, layout.Rect{}
		}
		last := len(points) - 1
		if f.from.isEvent() {
			points[0] = onRim(bounds[f.from], points[0], points[1])
		}
		if f.to.isEvent() {
			points[last] = onRim(bounds[f.to], points[last], points[last-1])
		}
		edge := newTag("bpmndi:BPMNEdge", "id", f.id()+"_di", "bpmnElement", f.id())
		for _, p := range points {
			edge.with(newTag("di:waypoint", "x", coordinate(p.X+headerWidth+margin), "y", coordinate(p.Y+margin)))
		}
		edges = append(edges, labelled(edge, label))
	}
	for _, n := range x.nodes {
		shape := shapeAt(n.id(), bounds[n])
		if n.name == "exclusiveGateway" {
			shape.set("isMarkerVisible", "true")
		}
		plane.with(labelled(shape, labels[n]))
	}
	return newTag("bpmndi:BPMNDiagram", "id", "diagram").with(plane.with(edges...))
}

// onRim moves the end of a line, along that line, to the rim of an event.
func onRim(event layout.Rect, end, other layout.Point) layout.Point {
	centre := event.Centre()
	if end.Y == other.Y {
		return layout.Point{X: centre.X + math.Copysign(event.W/2, other.X-centre.X), Y: end.Y}
	}
	return layout.Point{X: end.X, Y: centre.Y + math.Copysign(event.H/2, other.Y-centre.Y)}
}

func coordinate(value float64) string { return strconv.Itoa(int(math.Round(value))) }

func boundsAt(r layout.Rect) *tag {
	return newTag("dc:Bounds", "x", coordinate(r.X+headerWidth+margin), "y", coordinate(r.Y+margin),
		"width", coordinate(r.W), "height", coordinate(r.H))
}

func shapeAt(id string, r layout.Rect) *tag {
	return newTag("bpmndi:BPMNShape", "id", id+"_di", "bpmnElement", id).with(boundsAt(r))
}

func band(id string, r layout.Rect) *tag {
	shape := shapeAt(id, r)
	shape.set("isHorizontal", "true")
	return shape
}

func labelled(t *tag, label layout.Rect) *tag {
	if label.H > 0 {
		t.with(newTag("bpmndi:BPMNLabel").with(boundsAt(label)))
	}
	return t
}
