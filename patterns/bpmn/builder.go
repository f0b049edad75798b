package bpmn

import (
	"fmt"
	"slices"
	"strconv"

	"example.org/lwe/patterns/internal/model"
)

// builder makes one attempt at a path. It first gives every node of the model steps of its own, and then folds those
// that are nobody's work into the routes of the others.
type builder struct {
	*document
	data ambition
	// byHand lets people raise every signal that something waits for.
	byHand bool

	// steps begins with the one that starts the thread.
	steps  []*step
	byName map[string]*step
	scopes map[string]*scope
	// begun holds the scope of each pool that has begun.
	begun   map[*element]*scope
	reached map[*element]bool
	// asksFirst marks the activities that send their message before they wait for one.
	asksFirst map[*element]bool
	// unthrown is run once every way through the model is known, and closing after that.
	unthrown, closing []func()

	cast
	signals
	variables

	// origins gives the element that each finished activity comes from.
	origins map[string]*element

	notes []Note
	noted map[Note]bool
	err   error
}

// step is an activity in the making. Until the end, its name is a number that routes refer to.
type step struct {
	model.Activity
	origin *element
	scope  *scope
	// helper says that it is nobody's work, and pinned that it must stay an activity all the same.
	helper, pinned bool
	// asks says that it is there only to have a person decide something or fill it in; decides, that its outcomes do.
	asks, decides bool
	// needs holds the variables that must be filled in when it is completed.
	needs []*variable
	// ways is how many flows its parallel gateway waits for.
	ways int
	// front is where the subprocess or the instances begin, whose end it is.
	front *step
	// restored is the name under which LWE exported it.
	restored string
}

func (s *step) route() route { return route{Kind: model.To, Name: s.Name} }

func (s *step) next() route { return s.Outcomes[0].Route }

func (s *step) leadsTo(r route) route {
	s.Outcomes = []model.Outcome{{Route: r}}
	return s.route()
}

// scope is one use of a process or a subprocess, or a part of one that can be cancelled by itself.
type scope struct {
	name   string
	parent *scope
	// container is the process or subprocess, and pool the process in which it all began.
	container, pool *element
	// lane is that of the activity which it is the inside of.
	lane *element
	// exit is where its branches end. Without one they simply end.
	exit *step
	// outermost says that its end events give the thread's result; repeated, that it runs for several items.
	outermost, repeated bool
	lock                string
	entries             map[*element]*step
	catchers            []*catcher
	// watch holds the steps that wait beside it for its events, and watchers the routes to them.
	watch    *scope
	watchers []route
	// cancelled says that some route cancels it.
	cancelled bool
}

func newBuilder(d *document, data ambition, byHand bool) *builder {
	return &builder{
		document: d, data: data, byHand: byHand, byName: map[string]*step{}, scopes: map[string]*scope{},
		begun: map[*element]*scope{}, reached: map[*element]bool{}, asksFirst: map[*element]bool{}, noted: map[Note]bool{},
		cast: newCast(d.own), signals: newSignals(d.own), variables: newVariables(d.own),
	}
}

func (b *builder) build(name string) *model.Path {
	b.declareData()
	b.orderMessages()
	b.expand()
	if b.err != nil {
		return nil
	}
	b.noteTheRest()
	if b.simplify(); b.err != nil {
		return nil
	}
	if !slices.ContainsFunc(b.steps, func(s *step) bool { return !s.helper }) {
		b.refuse(b.steps[0].scope.pool, "has no task that its start leads to; add one, or join them by a flow")
		return nil
	}
	return b.assemble(name)
}

// within returns a new scope inside another, or an outermost one.
func (b *builder) within(parent *scope) *scope {
	s := &scope{name: "#scope" + strconv.Itoa(len(b.scopes)), parent: parent, entries: map[*element]*step{}}
	if parent != nil {
		s.container, s.pool, s.lane, s.exit = parent.container, parent.pool, parent.lane, parent.exit
		s.outermost, s.repeated, s.lock = parent.outermost, parent.repeated, parent.lock
	}
	b.scopes[s.name] = s
	return s
}

func (s *scope) inside(other *scope) bool {
	for s != nil && s != other {
		s = s.parent
	}
	return s != nil
}

// region returns the innermost scope around it that can be cancelled, or nil.
func (s *scope) region() *scope {
	for s != nil && !s.cancelled {
		s = s.parent
	}
	return s
}

// cancel returns the route that cancels whatever is open in it.
func (s *scope) cancel() route { return route{Kind: model.Cancel, Name: s.name} }

// end returns the route of a branch that ends in it.
func (s *scope) end(result string) route {
	if !s.outermost {
		result = ""
	}
	if s.exit == nil {
		return ending(result)
	}
	return all(s.exit.route(), ending(result))
}

// helper adds a step that is nobody's work.
func (b *builder) helper(s *scope, origin *element) *step {
	made := &step{origin: origin, scope: s, helper: true}
	made.Name, made.Title, made.Auto = "#"+strconv.Itoa(len(b.steps)), title(origin), true
	made.By = b.laneRole(s, origin)
	made.leadsTo(ending(""))
	b.steps, b.byName[made.Name] = append(b.steps, made), made
	if len(b.steps) > maxSteps {
		b.refuse(origin, "makes the path too large; divide the model")
	}
	return made
}

// question adds a step in which a person decides.
func (b *builder) question(s *scope, origin *element, title string, outcomes []model.Outcome) *step {
	made := b.helper(s, origin)
	made.helper, made.Auto, made.asks, made.decides = false, false, true, true
	made.Title, made.Outcomes, made.Lock = oneLine(title, maxTitle), outcomes, s.lock
	taken := names{}
	for i, outcome := range outcomes {
		outcomes[i].Name = taken.claim(oneLine(outcome.Name, maxOutcome), " ")
	}
	return made
}

func (b *builder) refuse(e *element, format string, args ...any) {
	if b.err == nil {
		b.err = refusal(e, format, args...)
	}
}

func (b *builder) approximate(e *element, format string, args ...any) {
	b.note(e, false, fmt.Sprintf(format, args...))
}

func (b *builder) leaveOut(e *element, format string, args ...any) {
	b.note(e, true, fmt.Sprintf(format, args...))
}

func (b *builder) note(e *element, leftOut bool, text string) {
	note := Note{Element: e.String(), ID: e.id(), Line: e.line, LeftOut: leftOut, Text: text}
	if !b.noted[note] {
		b.noted[note], b.notes = true, append(b.notes, note)
	}
}

// successors returns the steps to which a step's routes lead.
func (b *builder) successors(s *step) []*step { return b.targets(s.Walk) }

func (b *builder) targets(walk func(visit func(*route))) []*step {
	var next []*step
	walk(func(r *route) {
		if r.Kind == model.To {
			next = append(next, b.byName[r.Name])
		}
	})
	return next
}

// predecessors returns, for each step, those that lead to it: once for each of their routes that does.
func (b *builder) predecessors() map[*step][]*step {
	before := map[*step][]*step{}
	for _, s := range b.steps {
		for _, next := range b.successors(s) {
			before[next] = append(before[next], s)
		}
	}
	return before
}
