package patterns

import (
	"slices"
	"strconv"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// Clerk is a client, as far as the steps go that it takes without its person: granting cancel signals and locks,
// deciding deferred choices and running rules.
type Clerk struct {
	Person string
	Now    time.Time
	Values Values
	// Started reports whether the person has started a task.
	Started func(task string) bool
	// Guest reports whether a guest takes part without LWE, so that their witness's client does what theirs would.
	Guest func(address string) bool
	// Automatic says that this is the person's device that runs what is automatic. Any other only acts on a start.
	Automatic bool
	// Informed says that the mail has just been read. Nothing is done about time or locks otherwise, since the answer
	// that is being waited for may lie in the mailbox.
	Informed bool
}

// chores looks for the next thing that a clerk has to do.
type chores struct {
	Clerk
	thread  *Thread
	present *cut
	next    time.Time
}

// Chore drafts the next step that the clerk has to take. If there is none, it returns when there will be one, if
// nothing else happens, or the zero time.
func (t *Thread) Chore(clerk Clerk) (step Step, found bool, next time.Time) {
	if !t.HasChores() || t.newer {
		return step, false, next
	}
	c := &chores{Clerk: clerk, thread: t, present: t.present()}
	for _, find := range []func() (Step, bool){c.recover, c.retake} {
		if step, found = find(); found && c.Automatic {
			return step, true, next
		}
	}
	for _, open := range c.present.open() {
		if c.present.paused() || c.present.suspension(open) != "" {
			continue
		}
		for _, find := range []func(*task) (Step, bool){c.answer, c.skip, c.withdraw, c.pick, c.grant, c.rule} {
			if step, found = find(open); found {
				return step, true, next
			}
		}
	}
	return step, false, c.next
}

// Outstanding drafts the next letter or signal that the rules of a task have had cause for, and that its holder's client
// has yet to send. The holder is about to close the task, after which no rule of it can act.
func (t *Thread) Outstanding(id, holder string, values Values) (Step, bool) {
	open := t.tasks[id]
	c := &chores{Clerk: Clerk{Values: values, Started: func(string) bool { return true }}, thread: t, present: t.present()}
	for i, rule := range open.rules() {
		if rule.Do != model.Tell || rule.When == model.Due || c.present.runner(open, rule) != holder ||
			!t.conditionHolds(open, rule, values) {
			continue
		}
		c.Person = holder
		if step, found := c.follow(open, i+1, rule); found {
			return step, true
		}
	}
	return Step{}, false
}

// HasChores reports whether the thread has anything that a clerk acts on.
func (t *Thread) HasChores() bool {
	return t.path != nil && (t.path.hasChores || len(t.recalls)+len(t.rewinds) > 0)
}

func hasChores(p *model.Path) bool {
	return slices.ContainsFunc(p.Activities, func(a model.Activity) bool {
		cancels := false
		a.Walk(func(r *model.Route) { cancels = cancels || r.Kind == model.Cancel })
		return cancels || a.Recovers != nil || a.Stays != nil || a.Lock != "" || len(a.Rules) > 0
	})
}

// reached reports whether the clerk may act on a time, and otherwise remembers it.
func (c *chores) reached(at time.Time) bool {
	if at.IsZero() {
		return false
	}
	if !at.After(c.Now) && c.Informed {
		return true
	}
	if c.next.IsZero() || at.Before(c.next) {
		c.next = at
	}
	return false
}

func (c *chores) holds(t *task) bool {
	_, holds := c.standsFor(t, c.present.holders(t)...)
	return c.Automatic && holds
}

// close drafts a step that closes the task, unless its route needs values that are not here.
func (c *chores) close(t *task, kind Kind, change func(*Step)) (Step, bool) {
	sheet, err := c.thread.Sheet(t.id, nil, c.Values)
	if err != nil {
		return Step{}, false
	}
	return c.closeWith(sheet, kind, change)
}

func (c *chores) closeWith(sheet *Sheet, kind Kind, change func(*Step)) (Step, bool) {
	t, step := sheet.task, sheet.closing(kind, c.Person)
	if kind == KindWithdraw || kind == KindPick {
		step.For, _ = c.standsFor(t, c.present.holders(t)...)
	}
	change(&step)
	if taken, _ := c.thread.path.wayOf(step, t, sheet.byGuards()); slices.ContainsFunc(taken.guards,
		func(guard string) bool { return !sheet.knows(guard) }) {
		return Step{}, false
	}
	step, err := sheet.route(step)
	return step, err == nil
}

func (c *chores) withdraw(t *task) (Step, bool) {
	if !c.holds(t) || len(c.present.cancellers(t)) == 0 {
		return Step{}, false
	}
	return c.close(t, KindWithdraw, func(step *Step) { step.About = slices.MinFunc(c.present.cancellers(t), compareNodes).id })
}

// pick decides a choice for the first of its signals, unless its time had run out before that was raised.
func (c *chores) pick(t *task) (Step, bool) {
	if !t.waits() || !c.holds(t) {
		return Step{}, false
	}
	type option struct {
		raising *node
		signal  string
	}
	var options []option
	span, deadline := "", time.Time{}
	for _, outcome := range t.view.activity.Outcomes {
		if at, isSpan := c.thread.clockOf(t, c.Values).after(outcome.Name); isSpan {
			span, deadline = outcome.Name, at
		}
		for _, raising := range c.present.unheard(t, outcome.Name) {
			options = append(options, option{raising, outcome.Name})
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return compareRaisings(a.raising, b.raising) })
	for _, o := range options {
		if span != "" && o.raising.step.At.After(deadline) && !deadline.After(c.Now) {
			continue
		}
		if step, found := c.close(t, KindPick, func(step *Step) {
			step.Outcome, step.About, step.Roles = o.signal, o.raising.id, o.raising.names()
		}); found {
			return step, true
		}
	}
	if !c.reached(deadline) {
		return Step{}, false
	}
	return c.close(t, KindPick, func(step *Step) { step.Outcome = span })
}

func (c *chores) grant(t *task) (Step, bool) {
	if c.Person != c.thread.owner || !c.Automatic || !c.present.mayEnter(t) {
		return Step{}, false
	}
	// A task that must wait for its date would keep everyone else out meanwhile.
	if from := c.thread.clockOf(t, c.Values).notBefore(); !from.IsZero() && !c.reached(from) {
		return Step{}, false
	}
	step := c.thread.draft(KindGrant, c.Person)
	step.Task = t.id
	return step, true
}

func (c *chores) rule(t *task) (Step, bool) {
	for i, rule := range t.rules() {
		if _, runs := c.standsFor(t, c.present.runner(t, rule)); rule.Do == model.Run || !runs || !c.Automatic && rule.When != model.Started ||
			!c.thread.conditionHolds(t, rule, c.Values) {
			continue
		}
		if step, found := c.follow(t, i+1, rule); found {
			return step, true
		}
	}
	return Step{}, false
}

// follow acts on the first occasion of a rule on which it has not acted yet.
func (c *chores) follow(t *task, number int, rule model.Rule) (Step, bool) {
	for _, occasion := range c.occasions(t, number, rule) {
		if c.present.fired(t, occasion) {
			continue
		}
		if step, found := c.act(t, rule, occasion); found {
			return step, true
		}
	}
	return Step{}, false
}

// occasions returns the events that a rule has had, each as the Rule, About and Repeat of a step.
func (c *chores) occasions(t *task, number int, rule model.Rule) []Step {
	var causes []*node
	switch rule.When {
	case model.Arrived:
		if t.round == nil || c.present.gather(t.round).ready {
			return []Step{{Rule: number}}
		}
	case model.Started:
		if c.Started(t.id) {
			return []Step{{Rule: number}}
		}
	case model.Due:
		return c.dueOccasion(t, number, rule)
	case model.Signalled:
		causes = c.present.raisings(t, rule.Of)
	case model.Changed:
		for _, v := range c.thread.changedBeside(t, t.opener.onward) {
			if watches(rule, v.Part) {
				causes = append(causes, v.node)
			}
		}
	default:
	}
	var occasions []Step
	for _, cause := range causes {
		occasions = append(occasions, Step{Rule: number, About: cause.id})
	}
	return occasions
}

// dueOccasion returns the latest repeat that is due. Those that were missed while the computer was off are not made up.
func (c *chores) dueOccasion(t *task, number int, rule model.Rule) []Step {
	clock := c.thread.clockOf(t, c.Values)
	passed := clock.passed(rule, c.Now)
	if passed < repeatsOf(rule) {
		c.reached(clock.firing(rule, passed))
	}
	occasion := Step{Rule: number, Repeat: passed - 1}
	if passed == 0 || c.present.fired(t, occasion) || !c.reached(clock.firing(rule, passed-1)) {
		return nil
	}
	return []Step{occasion}
}

func (c *chores) act(t *task, rule model.Rule, occasion Step) (Step, bool) {
	epoch := c.present.tenure(t).epoch
	mark := func(step *Step) {
		step.Task, step.Rule, step.About, step.Repeat = t.id, occasion.Rule, occasion.About, occasion.Repeat
		step.For, _ = c.standsFor(t, c.present.runner(t, rule))
	}
	step := c.thread.draft(KindAct, c.Person)
	mark(&step)
	switch rule.Do {
	case model.Divert:
		return c.close(t, KindDivert, func(step *Step) {
			mark(step)
			step.Epoch = epoch + 1
		})
	case model.Reassign:
		step.Kind, step.Epoch, step.Holder = KindTakeover, epoch+1, c.present.standIn(t, rule.Name)
		return step, step.Holder != ""
	case model.Remind:
		if from := c.thread.clockOf(t, c.Values).notBefore(); !from.IsZero() && !c.reached(from) {
			return Step{}, false
		}
		return step, c.present.holdUp(t) == "" && (t.round == nil || c.present.gather(t.round).ready)
	default:
		sheet := c.thread.ruleSheet(t, c.Values)
		return step, !slices.ContainsFunc(sheet.entries, func(e *entry) bool { return !e.known && rule.Route.Mentions(e.leaf.Part) })
	}
}

// ruleSheet returns the task's copy with what other branches have changed since, which is what rules see.
func (t *Thread) ruleSheet(of *task, values Values) *Sheet {
	doc, cast := t.present().inputs(of, t.present().arrivalsOf(of))
	var changes []*version
	for _, v := range t.changedBeside(of, doc) {
		changes = append(changes, &version{Version: v.Version, node: v.node})
	}
	return (&Sheet{path: t.path, seat: &of.view, doc: doc.written(changes), cast: cast, values: values}).fill()
}

func (t *Thread) conditionHolds(of *task, rule model.Rule, values Values) bool {
	if rule.If == "" {
		return true
	}
	sheet := t.ruleSheet(of, values)
	return sheet.knows(rule.If) && t.path.guards[rule.If].Holds(sheet.nest(true, true))
}

// ServiceRun is one occasion on which a rule runs a service.
type ServiceRun struct {
	// Occasion tells it from every other of the same task.
	Occasion string
	Service  string
}

// ServiceRuns returns what the task's rules have called for so far. A service changes only its holder's working copy,
// so the caller runs each once, when the task starts or before it is completed.
func (t *Thread) ServiceRuns(id string, now time.Time, values Values) []ServiceRun {
	open := t.tasks[id]
	c := &chores{Clerk: Clerk{Now: now, Values: values, Started: func(string) bool { return true }, Informed: true}, thread: t, present: t.present()}
	var runs []ServiceRun
	for i, rule := range open.rules() {
		if rule.Do == model.Run && !open.onErrand() && t.conditionHolds(open, rule, values) {
			for _, occasion := range c.occasions(open, i+1, rule) {
				runs = append(runs, ServiceRun{Occasion: strconv.Itoa(i+1) + " " + occasion.About, Service: rule.Name})
			}
		}
	}
	return runs
}

// ClosingServices returns the services that rules run on completion, given the fields as the holder leaves them.
func (s *Sheet) ClosingServices() []string {
	var services []string
	for _, rule := range s.seat.activity.Rules {
		if rule.When == model.Done && rule.Do == model.Run && !s.task.onErrand() &&
			(rule.If == "" || s.path.guards[rule.If].Holds(s.nest(true, true))) {
			services = append(services, rule.Name)
		}
	}
	return services
}
