package bpmn

import (
	"cmp"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// maxCombined is how many flows of an inclusive split are offered as outcomes, in every combination.
const maxCombined = 3

// noConditionHolds stands for the error that BPMN raises at a gateway which has no flow to take.
var noConditionHolds = route{Kind: model.Fail, Name: "no condition holds"}

// arrivalCount matches a condition that only counts, such as ${nrOfCompletedInstances >= 2}.
var arrivalCount = regexp.MustCompile(`^[=$#{\s]*(?:(?:nrOf|numberOf)Completed\w*\s*(?:>=|==|=)\s*)?([1-9]\d?)[\s}]*$`)

// counted returns how many arrivals a condition asks for, or 0.
func counted(condition string) int {
	count, _ := strconv.Atoi(arrivalCount.ReplaceAllString(condition, "$1")) // anything else gives 0
	return max(count, 0)
}

func (b *builder) gateway(s *scope, e *element, entry *step) route {
	if len(e.in) > 1 && !e.is("exclusiveGateway", "eventBasedGateway") {
		entry.Join = model.JoinAll
		switch count := counted(e.first("activationCondition").content()); {
		case e.is("parallelGateway"):
			entry.ways = len(e.in)
		case count > 0 && count <= len(e.in):
			entry.Join = count
		case e.is("complexGateway"):
			b.approximate(e, "its rule is not translated, so it waits for every branch that can still come")
		}
	}
	switch {
	case len(e.out) == 0:
		return s.end("")
	case e.is("exclusiveGateway"):
		return b.exclusive(s, e)
	case e.is("eventBasedGateway"):
		return b.race(s, e)
	case e.is("parallelGateway"):
		for _, flow := range e.out {
			if conditionOf(flow).content() != "" {
				b.leaveOut(flow, "its condition is ignored, since a parallel gateway takes every flow")
			}
		}
		return all(b.follow(s, e.out)...)
	}
	return b.inclusive(s, e)
}

func (b *builder) follow(s *scope, flows []*element) []route {
	routes := make([]route, len(flows))
	for i, flow := range flows {
		routes[i] = b.enter(s, flow.target)
	}
	return routes
}

func conditionOf(flow *element) *element { return flow.first("conditionExpression") }

// flows holds a node's outgoing flows by their conditions.
type flows struct {
	tested, blank, certain []*element
	fallback               *element
}

func (b *builder) sortFlows(e *element) flows {
	var f flows
	for _, flow := range e.out {
		switch text := conditionOf(flow).content(); {
		case flow == b.find(e.attr("default")):
			f.fallback = flow
		case text == "":
			f.blank = append(f.blank, flow)
		case alwaysHolds(text):
			f.certain = append(f.certain, flow)
		default:
			f.tested = append(f.tested, flow)
		}
	}
	if len(f.certain) > 0 && f.fallback != nil {
		b.leaveOut(f.fallback, "it is never taken, since the condition of another flow from the %s is always true", e)
		f.fallback = nil
	}
	return f
}

func (b *builder) exclusive(s *scope, e *element) route {
	f := b.sortFlows(e)
	untested := slices.Concat(f.certain, f.blank)
	if f.fallback != nil {
		untested = append(untested, f.fallback)
	}
	if len(f.tested) == 0 && len(untested) == 1 && (b.own == nil || untested[0].name() == "") {
		return b.enter(s, untested[0].target)
	}
	if len(f.tested) > 0 && len(untested) <= 1 {
		if test := b.test(s, e, conditionsOf(f.tested)); test != nil {
			otherwise := noConditionHolds
			if len(untested) == 1 {
				otherwise = b.enter(s, untested[0].target)
			} else if len(f.tested) == 1 && b.own == nil {
				otherwise = s.end("")
			}
			return b.branch(test, model.First, b.follow(s, f.tested), otherwise, firstOf(untested).name())
		}
	}
	var outcomes []model.Outcome
	for _, flow := range e.out {
		if slices.Contains(f.tested, flow) || slices.Contains(untested, flow) {
			outcomes = append(outcomes, model.Outcome{Name: label(flow), Route: b.enter(s, flow.target)})
		}
	}
	if len(outcomes) == 1 && len(f.tested) == 1 {
		outcomes = append(outcomes, model.Outcome{Name: "otherwise", Route: s.end("")})
	}
	return b.decide(s, e, outcomes, f.tested).route()
}

// inclusive takes any of the flows from an inclusive gateway, or from a node that is no gateway.
func (b *builder) inclusive(s *scope, e *element) route {
	if len(e.out) == 1 && conditionOf(e.out[0]).content() == "" {
		return b.enter(s, e.out[0].target)
	}
	f := b.sortFlows(e)
	// Where a model is only drawn, conditions are left blank. Otherwise a blank one holds.
	if len(f.tested) == 0 && (e.isGateway() || f.fallback != nil) {
		f.tested, f.blank = f.blank, nil
	}
	certain := b.follow(s, slices.Concat(f.certain, f.blank))
	if len(f.tested) == 0 {
		if len(f.blank) > 1 && f.blank[0].name() != "" {
			b.approximate(e, "its flows have names but no conditions, so all are taken; if they are a choice, put an exclusive gateway there")
		}
		return all(certain...)
	}
	otherwise := noConditionHolds
	switch {
	case f.fallback != nil:
		otherwise = b.enter(s, f.fallback.target)
	case len(certain) > 0:
		otherwise = ending("")
	case len(f.tested) == 1:
		otherwise = s.end("")
	}
	routes := b.follow(s, f.tested)
	if test := b.test(s, e, conditionsOf(f.tested)); test != nil {
		return all(append(certain, b.branch(test, model.Any, routes, otherwise, f.fallback.name()))...)
	}
	if len(routes) > maxCombined {
		return all(append(certain, b.tick(s, e, f.tested, routes, otherwise))...)
	}
	outcomes := combinations(f.tested, routes)
	if f.fallback != nil {
		outcomes = append(outcomes, model.Outcome{Name: label(f.fallback), Route: otherwise})
	} else if otherwise.Kind != model.Fail {
		outcomes = append(outcomes, model.Outcome{Name: "otherwise", Route: otherwise})
	}
	return all(append(certain, b.decide(s, e, outcomes, f.tested).route())...)
}

func combinations(flows []*element, routes []route) []model.Outcome {
	var outcomes []model.Outcome
	for size := 1; size <= len(flows); size++ {
		for set := uint(1); set < 1<<len(flows); set++ {
			if bits.OnesCount(set) != size {
				continue
			}
			var labels []string
			var taken []route
			for i, flow := range flows {
				if set&(1<<i) != 0 {
					labels, taken = append(labels, cut(label(flow), maxOutcome/size-2)), append(taken, routes[i])
				}
			}
			outcomes = append(outcomes, model.Outcome{Name: strings.Join(labels, " + "), Route: all(taken...)})
		}
	}
	return outcomes
}

// tick has a person answer yes or no for each flow.
func (b *builder) tick(s *scope, e *element, flows []*element, routes []route, otherwise route) route {
	asking := b.decide(s, e, nil, flows)
	for i, flow := range flows {
		answer := b.newVariable(label(flow), model.Bool)
		asking.Edit, routes[i].If = append(asking.Edit, answer.Name), answer.Name
	}
	if asking.decides = false; otherwise.Kind != model.Fail { // without it, the holder has to tick at least one
		routes = append(routes, otherwise)
	}
	return asking.leadsTo(route{Kind: model.Any, Branches: routes})
}

func conditionsOf(flows []*element) []*element {
	conditions := make([]*element, len(flows))
	for i, flow := range flows {
		conditions[i] = conditionOf(flow)
	}
	return conditions
}

// decide leaves a split to a person, who is shown its conditions.
func (b *builder) decide(s *scope, e *element, outcomes []model.Outcome, tested []*element) *step {
	asking := b.question(s, e, questionAt(e), outcomes)
	var conditions []string
	for _, flow := range tested {
		if text := oneLine(conditionOf(flow).content(), maxTitle); text != "" {
			conditions = append(conditions, label(flow)+": "+text)
		}
	}
	if e.isGateway() {
		asking.Instructions = describe(e)
	}
	asking.Instructions = paragraphs(asking.Instructions, paragraphs(conditions...))
	if len(conditions) > 0 {
		b.approximate(e, "a person decides, since its conditions cannot all be translated (%s)", cut(strings.Join(conditions, "; "), 2*maxTitle))
	} else if b.own == nil {
		b.approximate(e, "a person decides, since its flows have no conditions")
	}
	return asking
}

const unnamedQuestion = "Choose the way on"

func questionAt(e *element) string {
	if e.isGateway() {
		return cmp.Or(e.name(), unnamedQuestion)
	}
	return unnamedQuestion
}

// label returns what to call a flow: its name, or else where it leads.
func label(flow *element) string {
	const farthest = 8
	target := flow.target
	for i := 0; i < farthest && target.isGateway() && len(target.out) == 1; i++ {
		target = target.out[0].target
	}
	if target.is("endEvent") && target.name() == "" {
		return cmp.Or(flow.name(), "end")
	}
	return cmp.Or(flow.name(), title(target))
}

// race waits for the first of the events after an event-based gateway.
func (b *builder) race(s *scope, e *element) route {
	if e.attr("eventGatewayType") == "Parallel" {
		return all(b.follow(s, e.out)...)
	}
	var branches []route
	for _, flow := range e.out {
		event := flow.target
		var then route
		if event.is("intermediateCatchEvent", "receiveTask") {
			b.reached[event], then = true, b.onward(s, event)
		} else {
			then = b.enter(s, event)
		}
		branches = append(branches, b.occasions(event, then)...)
	}
	return b.await(s, e, branches).route()
}
