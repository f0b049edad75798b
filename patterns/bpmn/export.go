package bpmn

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns"
	"example.org/lwe/patterns/internal/model"
)

// exporter turns a path into the nodes and flows of one pool, with a lane for each role that has work.
type exporter struct {
	path  *model.Path
	lanes []string
	nodes []*node
	flows []*flow
	// tasks holds each activity's task, and entries the node at which flows reach it.
	tasks, entries map[string]*node
	// named holds the signals and errors that events refer to.
	named []*tag
	notes []Note
}

// node is an activity, an event or a gateway.
type node struct {
	*tag
	lane int
	// host is the task of a boundary event.
	host *node
	own  *settings
	// details are the children that the schema wants after the flows.
	details []*tag
}

type flow struct {
	*tag
	from, to *node
}

// Export returns a path as BPMN 2.0 XML with a drawing. What BPMN has no words for is kept in an extension, from which
// [Import] takes it back.
func Export(path *patterns.Path) (xml []byte, notes []Note, err error) {
	x := &exporter{path: new(model.Path), tasks: map[string]*node{}, entries: map[string]*node{}}
	if err := json.Unmarshal(path.Compiled(), x.path); err != nil {
		return nil, nil, err
	}
	undot(x.path)
	x.add("startEvent", "", x.laneOf(x.path.Activities[0].By))
	for i := range x.path.Activities {
		if a := &x.path.Activities[i]; a.Recovers == nil {
			x.task(a)
		}
	}
	x.connect(x.nodes[0], x.entries[x.path.Activities[0].Name], "")
	for i := range x.path.Activities {
		if a := &x.path.Activities[i]; a.Recovers == nil {
			x.ways(a)
		} else {
			x.recovery(a)
		}
	}
	x.notes = append(x.notes, Note{Element: "path " + model.Quote(x.path.Name), Text: "its fields, views and who fills its " +
		"roles are kept only in LWE's extension, which other tools do not show"})
	xml, err = x.document()
	return xml, x.notes, err
}

// undot gives the activities and roles of inlined subflows names that a path.yaml can have.
func undot(p *model.Path) {
	var all []*string
	list := func(texts []string) {
		for i := range texts {
			all = append(all, &texts[i])
		}
	}
	for i := range p.Roles {
		all = append(all, &p.Roles[i].Name, &p.Roles[i].Of)
		list(p.Roles[i].Not)
	}
	for _, s := range p.Signals {
		list(s.By)
		list(s.Names)
	}
	for i := range p.Activities {
		a := &p.Activities[i]
		if a.Title == "" {
			a.Title = model.Humanise(a.Name[strings.LastIndex(a.Name, ".")+1:])
		}
		if all = append(all, &a.Name, &a.By); a.Recovers != nil {
			all = append(all, &a.Recovers.In, &a.Recovers.After)
		}
		list(a.Names)
		list(a.Cancel)
		for j := range a.Rules {
			all = append(all, &a.Rules[j].Name)
		}
		a.Walk(func(r *route) {
			if r.Kind == model.To || r.Kind == model.Cancel || r.Kind == model.Notify {
				all = append(all, &r.Name)
			}
		})
	}
	for _, name := range all {
		*name = strings.ReplaceAll(*name, ".", "--")
	}
}

func (x *exporter) note(a *model.Activity, leftOut bool, format string, args ...any) {
	note := Note{Element: "activity " + model.Quote(a.Title), LeftOut: leftOut, Text: fmt.Sprintf(format, args...)}
	if task := x.tasks[a.Name]; task != nil {
		note.ID = task.id()
	}
	if !slices.Contains(x.notes, note) {
		x.notes = append(x.notes, note)
	}
}

func (x *exporter) laneOf(role string) int {
	if !slices.Contains(x.lanes, role) {
		x.lanes = append(x.lanes, role)
	}
	return slices.Index(x.lanes, role)
}

func (x *exporter) add(kind, name string, lane int, details ...*tag) *node {
	n := &node{tag: newTag(kind, "id", kind+"_"+strconv.Itoa(len(x.nodes)+1), "name", name), lane: lane, details: details}
	x.nodes = append(x.nodes, n)
	return n
}

func (x *exporter) connect(from, to *node, name string) *flow {
	f := &flow{newTag("sequenceFlow", "id", "flow_"+strconv.Itoa(len(x.flows)+1), "name", name, "sourceRef", from.id(), "targetRef", to.id()), from, to}
	x.flows = append(x.flows, f)
	return f
}

// derived adds a node that only shows what a task's settings say.
func (x *exporter) derived(kind, name string, lane int, details ...*tag) *node {
	n := x.add(kind, name, lane, details...)
	n.own = &settings{Derived: true}
	return n
}

// definition returns an event's definition that refers to a signal or an error by its name.
func (x *exporter) definition(kind, name string) *tag {
	i := slices.IndexFunc(x.named, func(t *tag) bool { return t.name == kind && t.get("name") == name })
	if i < 0 {
		i, x.named = len(x.named), append(x.named, newTag(kind, "id", kind+"_"+strconv.Itoa(len(x.named)+1), "name", name))
	}
	return newTag(kind+"EventDefinition", kind+"Ref", x.named[i].id())
}

// timer returns the definition of a timer that runs for a time, or until the date in a field.
func (x *exporter) timer(a *model.Activity, when string) (definition *tag, exact bool) {
	span, err := model.ParseSpan(when)
	if err != nil {
		return newTag("timerEventDefinition").with(expression("timeDate", when, guardLanguage)), false
	}
	text, exact := isoOf(span)
	if !exact {
		x.note(a, false, "BPMN has no working days, so the timer for %s counts calendar days", when)
	}
	return newTag("timerEventDefinition").with(expression("timeDuration", text, "")), exact
}

func expression(kind, text, language string) *tag {
	t := newTag(kind, "xsi:type", "tFormalExpression", "language", language)
	t.text = text
	return t
}

func conditional(text string) *tag {
	return newTag("conditionalEventDefinition").with(expression("condition", text, ""))
}

// task adds an activity's task, and before it what the task waits for.
func (x *exporter) task(a *model.Activity) {
	kind, lane := "userTask", x.laneOf(a.By)
	if a.Auto && a.Service+a.External != "" {
		kind = "serviceTask"
	} else if a.Auto {
		kind = "task"
	}
	task := x.add(kind, a.Title, lane)
	x.tasks[a.Name], x.entries[a.Name] = task, task
	if task.own = (&settings{Activity: x.keysOf(a)}); a.Instructions != "" {
		task.with(&tag{name: "documentation", text: a.Instructions})
	}
	if a.Each != "" {
		task.details = []*tag{newTag("multiInstanceLoopCharacteristics")}
		x.note(a, false, "it is a multi-instance task, after which BPMN goes on once; in LWE each of its tasks goes on by itself")
	}
	precede := func(n *node) {
		x.connect(n, x.entries[a.Name], "")
		x.entries[a.Name] = n
	}
	if a.NotBefore != "" {
		timer, _ := x.timer(a, a.NotBefore)
		precede(x.derived("intermediateCatchEvent", "Not before "+a.NotBefore, lane, timer))
	}
	if a.After != "" {
		precede(x.derived("intermediateCatchEvent", a.After, lane, x.definition("signal", a.After)))
	}
	switch several := x.waysTo(a.Name) > 1; {
	case a.Join > 0:
		precede(x.derived("complexGateway", "", lane, expression("activationCondition", strconv.Itoa(a.Join), "")))
		x.note(a, false, "it waits for %d of its branches, which only a complex gateway can show", a.Join)
	case several && a.Join == model.JoinAll:
		precede(x.derived("inclusiveGateway", "", lane))
	case several && x.entries[a.Name] != task:
		precede(x.derived("exclusiveGateway", "", lane))
	}
}

func (x *exporter) waysTo(name string) int {
	ways := 0
	for i := range x.path.Activities {
		x.path.Activities[i].Walk(func(r *route) {
			if r.Kind == model.To && r.Name == name {
				ways++
			}
		})
	}
	return ways
}

// keysOf returns an activity without its routes, and without what needs files beside the path.yaml.
func (x *exporter) keysOf(a *model.Activity) *model.Activity {
	keys := *a
	keys.Title, keys.Instructions, keys.Outcomes, keys.Else, keys.Rules = "", "", nil, nil, nil
	keys.Service, keys.Merge, keys.Uses, keys.Office, keys.Subflow = "", "", nil, model.Office{}, false
	keys.Auto = a.Auto && a.Service == "" && (len(a.Outcomes) == 1 || a.External != "")
	services := []string{a.Service, a.Merge}
	for _, rule := range a.Rules {
		switch rule.Do {
		case model.Run:
			services = append(services, rule.Name)
		case model.Divert: // see ways
		default:
			keys.Rules = append(keys.Rules, rule)
			x.note(a, false, "its reminders, letters and other rules that take no route are kept only in LWE's extension")
		}
	}
	for _, service := range services {
		if service != "" {
			x.note(a, true, "its service %s is not exported", model.Quote(service))
		}
	}
	if len(a.Split)+len(a.Gather)+len(a.Concatenate)+len(a.Keys) > 0 {
		x.note(a, true, "how it splits and merges office files is not exported")
	}
	if a.Subflow {
		x.note(a, false, "its subflow is written out in place, and its results are the flows of a gateway")
	}
	return &keys
}

// ways adds all that leads on from an activity.
func (x *exporter) ways(a *model.Activity) {
	task := x.tasks[a.Name]
	from := task
	raise := func(signal string) {
		next := x.derived("intermediateThrowEvent", signal, task.lane, x.definition("signal", signal))
		x.connect(from, next, "")
		from = next
	}
	if a.Signal != "" {
		raise(a.Signal)
	}
	for _, name := range a.Cancel {
		raise(x.cancellation(name))
	}
	var further []route
	for _, rule := range a.Rules {
		switch {
		case rule.Do != model.Divert:
		case rule.When != model.Done:
			x.route(a, x.ruleEvent(a, rule), *rule.Route, "")
		case rule.If == "":
			further = append(further, *rule.Route)
		default:
			further = append(further, route{Kind: model.First, Branches: []route{guarded(rule.If, *rule.Route), ending("")}})
		}
	}
	if a.Outcomes[0].Name != "" {
		gateway := x.add("exclusiveGateway", "", task.lane)
		x.connect(from, gateway, "")
		from = gateway
	}
	for _, outcome := range a.Outcomes {
		x.route(a, from, all(append([]route{outcome.Route}, further...)...), outcome.Name)
	}
	if a.Else != nil {
		event := x.boundary(task, "Too few arrive", conditional("too few branches can still arrive"))
		event.own = &settings{Else: true}
		x.route(a, event, *a.Else, "")
	}
}

func (x *exporter) boundary(host *node, name string, definition *tag) *node {
	event := x.add("boundaryEvent", name, host.lane, definition)
	event.host = host
	event.set("attachedToRef", host.id())
	return event
}

// ruleEvent adds the boundary event of a rule that closes a task.
func (x *exporter) ruleEvent(a *model.Activity, rule model.Rule) *node {
	name, exact := strings.TrimSpace(string(rule.When)+" "+rule.Of), false
	definition := conditional(name)
	switch rule.When {
	case model.Signalled:
		name, definition, exact = rule.Of, x.definition("signal", rule.Of), true
	case model.Due:
		when := a.Due
		due, timed := lengthOf(a.Due)
		if offset, moved := lengthOf(strings.TrimLeft(rule.Of, "+-")); timed && moved && rule.Of[0] == '+' {
			when = spanOf(due + offset)
		} else if timed && moved {
			when = spanOf(max(0, due-offset))
		}
		definition, exact = x.timer(a, when)
		name, exact = "After "+a.Due+rule.Of, exact && rule.Of == ""
	default:
	}
	if rule.If != "" {
		name += ", if " + rule.If
		x.note(a, false, "the condition of a rule is only in the name of its boundary event")
	}
	event := x.boundary(x.tasks[a.Name], name, definition)
	if !exact || rule.If != "" {
		event.own = &settings{Rule: &model.Rule{When: rule.When, Of: rule.Of, If: rule.If, Do: rule.Do}}
	}
	return event
}

// cancellation returns the signal that stands for the cancel of an activity, whose task it interrupts.
func (x *exporter) cancellation(activity string) string {
	signal, task := "Cancel "+x.tasks[activity].get("name"), x.tasks[activity]
	if !slices.ContainsFunc(x.nodes, func(n *node) bool { return n.host == task && n.own.derived() }) {
		event := x.boundary(task, "Cancelled", x.definition("signal", signal))
		event.own = &settings{Derived: true}
		x.connect(event, x.derived("endEvent", "", task.lane), "")
	}
	return signal
}

func (x *exporter) recovery(a *model.Activity) {
	name := "Failure: " + a.Recovers.Failure
	if task := x.tasks[a.Recovers.In]; task != nil {
		name += " in " + task.get("name")
	}
	if task := x.tasks[a.Recovers.After]; task != nil {
		name += " after " + task.get("name")
	}
	start := x.add("startEvent", name, 0, conditional(name))
	start.own = &settings{Recovers: a.Recovers}
	x.route(a, start, a.Outcomes[0].Route, "")
	x.note(a, false, "it is drawn from a start event of its own, though it belongs to the thread that failed")
}

var gatewayKinds = map[model.RouteKind]string{
	model.All: "parallelGateway", model.First: "exclusiveGateway", model.Any: "inclusiveGateway", model.Await: "eventBasedGateway",
}

// route adds the nodes of a route, and returns the flow that leads to them.
func (x *exporter) route(a *model.Activity, from *node, r route, name string) *flow {
	switch {
	case r.Kind == model.To:
		return x.connect(from, x.entries[r.Name], name)
	case len(r.Branches) == 0:
		return x.connect(from, x.end(r, from.lane), name)
	case r.Kind == model.Await && len(r.Branches) == 1:
		return x.connect(from, x.catch(a, r.Branches[0], from.lane), name)
	}
	gateway := x.add(gatewayKinds[r.Kind], "", from.lane)
	in := x.connect(from, gateway, name)
	for _, branch := range r.Branches {
		switch {
		case r.Kind == model.Await:
			x.connect(gateway, x.catch(a, branch, from.lane), "")
		case r.Kind == model.All:
			x.route(a, gateway, branch, "")
		case branch.If == "":
			gateway.set("default", x.route(a, gateway, branch, "").id())
		default:
			x.route(a, gateway, branch, oneLine(branch.If, maxOutcome)).with(expression("conditionExpression", branch.If, guardLanguage))
			x.note(a, false, "its conditions are in LWE's own language, which another engine cannot run")
		}
	}
	return in
}

// catch adds the event of one branch of an await, and what follows it.
func (x *exporter) catch(a *model.Activity, branch route, lane int) *node {
	event := x.add("intermediateCatchEvent", branch.On, lane)
	if _, timed := lengthOf(branch.On); !timed {
		event.details = []*tag{x.definition("signal", branch.On)}
	} else if timer, exact := x.timer(a, branch.On); exact {
		event.details = []*tag{timer}
	} else {
		event.details, event.own = []*tag{timer}, &settings{Span: branch.On}
	}
	x.route(a, event, branch, "")
	return event
}

// end adds the end event of a route that opens no task.
func (x *exporter) end(r route, lane int) *node {
	name, definition := r.Name, (*tag)(nil)
	switch r.Kind {
	case model.Stop:
		definition = newTag("terminateEventDefinition")
	case model.Fail:
		definition = x.definition("error", r.Name)
	case model.Raise:
		definition = x.definition("signal", r.Name)
	case model.Notify:
		name, definition = cmp.Or(r.Subject, "Letter to "+r.Name), newTag("messageEventDefinition")
	case model.Cancel:
		name = x.cancellation(r.Name)
		definition = x.definition("signal", name)
	case model.Resume, model.Retry:
		name = model.Humanise(string(r.Kind))
	default:
	}
	event := x.add("endEvent", name, lane)
	if definition != nil {
		event.details = []*tag{definition}
	}
	if r.If, r.On = "", ""; r.Kind != model.End && r.Kind != model.Stop {
		event.own = &settings{Route: &r}
	}
	return event
}
