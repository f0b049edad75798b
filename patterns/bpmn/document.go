package bpmn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// links holds what an element refers to, and what refers to it.
type links struct {
	// source and target are a flow's ends, and target is also where a link leads; in and out are a node's sequence flows.
	source, target *element
	in, out        []*element
	// host is the activity of a boundary event, and boundaries are an activity's.
	host       *element
	boundaries []*element
	// events holds an event's definitions.
	events []*element
	// receivers and senders are the nodes of other pools with which a node exchanges messages.
	receivers, senders []*element
	// associated holds the annotations and compensation handlers that are tied to it.
	associated []*element
	lane       *element
	// pool is the participant that stands for a process.
	pool     *element
	settings *settings
}

// document is a model whose references are resolved.
type document struct {
	root      *element
	byID      map[string]*element
	processes []*element
	// pools holds the processes that run by themselves.
	pools []*element
	// nodes holds the activities, events and gateways of every process, at any depth.
	nodes []*element
	// own holds what an export of LWE's says of the whole path, if this is one.
	own *settings
}

func (e *element) isTask() bool {
	return e.is("task", "userTask", "manualTask", "serviceTask", "scriptTask", "businessRuleTask", "sendTask", "receiveTask")
}

func (e *element) isSubprocess() bool { return e.is("subProcess", "transaction", "adHocSubProcess") }

func (e *element) isActivity() bool { return e.isTask() || e.isSubprocess() || e.is("callActivity") }

func (e *element) isGateway() bool {
	return e.is("exclusiveGateway", "inclusiveGateway", "parallelGateway", "eventBasedGateway", "complexGateway")
}

func (e *element) isNode() bool {
	return e.isActivity() || e.isGateway() ||
		e.is("startEvent", "endEvent", "intermediateCatchEvent", "intermediateThrowEvent", "boundaryEvent")
}

func (e *element) isEventSubprocess() bool {
	return e.isSubprocess() && e.flag("triggeredByEvent", false)
}

func (e *element) throws() bool { return e.is("intermediateThrowEvent", "endEvent", "sendTask") }

// event returns its definition of that kind, such as "timer".
func (e *element) event(kind string) *element {
	for _, definition := range e.events {
		if definition.kind == kind+"EventDefinition" {
			return definition
		}
	}
	return nil
}

func (e *element) process() *element {
	for e != nil && !e.is("process") {
		e = e.parent
	}
	return e
}

func readDocument(text string) (*document, error) {
	root, err := readXML(text)
	if err != nil {
		return nil, err
	}
	if root.kind == "mxfile" || root.kind == "mxGraphModel" {
		return nil, errors.New("it is a drawing from draw.io, which has shapes and no BPMN 2.0 model; " +
			"draw it again in a BPMN modeller, or in LWE's designer")
	}
	if !root.is("definitions") {
		return nil, fmt.Errorf("it is XML, but its root is <%.40s> in the namespace %.80q, so it is no BPMN 2.0 model; "+
			"export the model from its tool as BPMN 2.0 XML", root.kind, root.space)
	}
	d := &document{root: root, byID: map[string]*element{}, processes: root.all("process")}
	for _, read := range []func() error{d.index, d.readSettings, d.connect} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	if len(d.nodes) == 0 {
		return nil, refusal(cmp.Or(root.first("choreography", "process", "collaboration"), root),
			"has no process with tasks, so there is nobody's work to route; draw the work inside a pool")
	}
	d.pools = d.poolProcesses()
	d.assignLanes()
	d.connectPools()
	return d, nil
}

// find resolves a reference, which may have a namespace prefix.
func (d *document) find(reference string) *element {
	if e := d.byID[reference]; e != nil {
		return e
	}
	return d.byID[reference[strings.LastIndex(reference, ":")+1:]]
}

func (d *document) index() error {
	var err error
	var visit func(*element)
	visit = func(e *element) {
		if !e.standard() || e.is("extensionElements", "BPMNDiagram") {
			return
		}
		node := e.isNode() && (e.parent.is("process") && e.parent.parent == d.root || e.parent.isSubprocess() && e.process() != nil)
		if earlier := d.byID[e.id()]; node && earlier.isNode() {
			err = refusal(e, "has the same id as the %s in line %d, so flows cannot tell them apart; give it another",
				earlier, earlier.line)
		} else if e.id() != "" && (earlier == nil || node) {
			d.byID[e.id()] = e
		}
		if node {
			if d.nodes = append(d.nodes, e); len(d.nodes) == maxNodes+1 {
				err = refusal(e, "is beyond the %d activities, events and gateways that a model may have; divide the model", maxNodes)
			}
		}
		for _, child := range e.children {
			visit(child)
		}
	}
	visit(d.root)
	return err
}

func (d *document) connect() error {
	for _, node := range d.nodes {
		node.events = node.having(func(child *element) bool { return strings.HasSuffix(child.kind, "EventDefinition") })
		for _, reference := range node.all("eventDefinitionRef") {
			if definition := d.find(reference.content()); definition != nil {
				node.events = append(node.events, definition)
			}
		}
		if node.is("boundaryEvent") {
			if node.host = d.find(node.attr("attachedToRef")); !node.host.isActivity() || node.host.parent != node.parent {
				return refusal(node, "is attached to no activity; put it on the edge of one")
			}
			node.host.boundaries = append(node.host.boundaries, node)
		}
	}
	for _, node := range d.nodes { // some tools name a flow's ends only here
		for _, listed := range node.all("incoming", "outgoing") {
			if flow := d.find(listed.content()); flow.is("sequenceFlow") && listed.is("incoming") {
				flow.target = node
			} else if flow.is("sequenceFlow") {
				flow.source = node
			}
		}
	}
	var err error
	d.root.walk(func(e *element) {
		if e.is("sequenceFlow", "messageFlow", "association") {
			err = cmp.Or(err, d.join(e))
		}
	})
	for _, node := range d.nodes {
		if node.throws() && node.event("link") != nil {
			node.target = d.continuation(node)
		}
		order := map[*element]int{} // conditions are tried in the order in which the node lists its flows
		for i, outgoing := range node.all("outgoing") {
			order[d.find(outgoing.content())] = i
		}
		slices.SortStableFunc(node.out, func(a, b *element) int { return order[a] - order[b] })
	}
	return err
}

// join ties a flow or an association to its ends.
func (d *document) join(e *element) error {
	e.source, e.target = cmp.Or(d.find(e.attr("sourceRef")), e.source), cmp.Or(d.find(e.attr("targetRef")), e.target)
	switch {
	case e.is("association") && e.source != nil && e.target != nil:
		e.source.associated, e.target.associated = append(e.source.associated, e.target), append(e.target.associated, e.source)
	case !e.is("sequenceFlow") || e.process() == nil:
	case e.source == nil && e.target.isNode():
		return refusal(e, "has a loose end: it comes from %.80q, which the model does not have; join it to something", e.attr("sourceRef"))
	case e.target == nil && e.source.isNode():
		return refusal(e, "has a loose end: it leads to %.80q, which the model does not have; join it to something", e.attr("targetRef"))
	case !e.source.isNode() || !e.target.isNode(): // see noteTheRest
	case e.source.parent != e.target.parent:
		return refusal(e, "leads from the %s out of its pool or subprocess; draw a message flow between pools, and end a "+
			"subprocess with an end event", e.source)
	default:
		e.source.out, e.target.in = append(e.source.out, e), append(e.target.in, e)
	}
	return nil
}

// continuation returns the catching link that a throwing one names, or nil.
func (d *document) continuation(e *element) *element {
	name := func(event *element) string { return model.Fold(cmp.Or(event.event("link").name(), event.name())) }
	named := d.find(e.event("link").first("target").content())
	return firstOf(e.parent.having(func(other *element) bool {
		link := other.event("link")
		return other.is("intermediateCatchEvent") && link != nil && (link == named || name(other) == name(e))
	}))
}

// box is a shape's place in the drawing.
type box struct{ x, y, width, height float64 }

func (d *document) boxes() map[*element]box {
	boxes := map[*element]box{}
	d.root.walk(func(shape *element) {
		bounds := firstOf(shape.having(func(child *element) bool { return child.kind == "Bounds" }))
		if shape.kind != "BPMNShape" || bounds == nil {
			return
		}
		number := func(name string) float64 {
			value, _ := strconv.ParseFloat(bounds.attr(name), 64) // a shape without a size holds nothing
			return value
		}
		boxes[d.find(shape.attr("bpmnElement"))] = box{number("x"), number("y"), number("width"), number("height")}
	})
	return boxes
}

// assignLanes gives each node its innermost lane. Some tools list no members, and leave it to the drawing.
func (d *document) assignLanes() {
	boxes := d.boxes()
	d.root.walk(func(lane *element) {
		if !lane.is("lane") {
			return
		}
		members := lane.all("flowNodeRef")
		for _, member := range members {
			if node := d.find(member.content()); node != nil {
				node.lane = lane
			}
		}
		area, drawn := boxes[lane]
		if len(members) > 0 || !drawn {
			return
		}
		process := lane.process()
		for _, node := range d.nodes {
			at, drawn := boxes[node]
			x, y := at.x+at.width/2-area.x, at.y+at.height/2-area.y
			if drawn && node.parent == process && (node.lane == nil || node.lane == lane.parent.parent) &&
				x > 0 && x < area.width && y > 0 && y < area.height {
				node.lane = lane
			}
		}
	})
}

func (d *document) collaborating(kind string) []*element {
	var found []*element
	for _, collaboration := range d.root.all("collaboration") {
		found = append(found, collaboration.all(kind)...)
	}
	return found
}

// connectPools pairs senders with receivers: by message flows, or else by the message that both name.
func (d *document) connectPools() {
	for _, participant := range d.collaborating("participant") {
		if process := d.find(participant.attr("processRef")); process != nil && process.pool == nil {
			process.pool = participant
		}
	}
	pair := func(sender, receiver *element) {
		if !slices.Contains(sender.receivers, receiver) {
			sender.receivers, receiver.senders = append(sender.receivers, receiver), append(receiver.senders, sender)
		}
	}
	for _, flow := range d.collaborating("messageFlow") {
		if flow.source.isNode() && flow.target.isNode() {
			pair(flow.source, flow.target)
		}
	}
	senders := map[*element][]*element{}
	for _, node := range d.nodes {
		if message := d.message(node); message != nil && node.throws() && len(node.receivers) == 0 {
			senders[message] = append(senders[message], node)
		}
	}
	for _, node := range d.nodes {
		if node.throws() || len(node.senders) > 0 {
			continue
		}
		for _, sender := range senders[d.message(node)] {
			if sender.process() != node.process() {
				pair(sender, node)
			}
		}
	}
}

func (d *document) message(node *element) *element {
	return d.find(cmp.Or(node.attr("messageRef"), node.event("message").attr("messageRef")))
}

// called returns the process that a call activity stands for, if the file has it.
func (d *document) called(e *element) *element {
	process := d.find(cmp.Or(e.attr("calledElement"), firstOf(e.extensions("calledElement")).attr("processId")))
	if !e.is("callActivity") || !process.is("process") {
		return nil
	}
	return process
}

// followers returns the nodes to which a node's flows lead, and its boundary events.
func (e *element) followers() []*element {
	next := slices.Clone(e.boundaries)
	if e.target != nil {
		next = append(next, e.target)
	}
	for _, flow := range e.out {
		next = append(next, flow.target)
	}
	return next
}
