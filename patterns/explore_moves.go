package patterns

import (
	"cmp"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// move is a step that someone could take. The thread judges it like any other.
type move struct {
	step Step
	// activity is that of the task which it concerns, and way where it sends the document.
	activity *model.Activity
	way      way
	// doubtful says that guards, services or the order of times may rule it out.
	doubtful bool
	// castSize is set only in the move that starts the thread.
	castSize int
}

// moves returns what can happen next. If the moves of some task commute with all others, it returns only those.
func (x *explorer) moves(m marking) ([]move, error) {
	var all []move
	var gap error
	for i, t := range slices.Backward(m.tokens) {
		if i > 0 && m.tokens[i-1].text == t.text || x.spent() {
			continue
		}
		d := &drafter{explorer: x, present: x.stage.thread.present(), task: t.task, marking: m}
		d.draftAll()
		if gap = cmp.Or(gap, d.err); d.err == nil && !x.facts.entangled[t.task.view.node] &&
			slices.ContainsFunc(d.drafted, func(m move) bool { return !m.way.stops && len(m.way.failures) == 0 }) &&
			!slices.ContainsFunc(d.drafted, func(m move) bool {
				return !m.way.stops && !x.facts.commutes(t.task, m.way)
			}) {
			return d.drafted, nil
		}
		all = append(d.drafted, all...)
	}
	return all, gap
}

// drafter drafts the moves of one task.
type drafter struct {
	*explorer
	present *cut
	task    *task
	marking marking
	drafted []move
	err     error
}

func (d *drafter) draftAll() {
	c, t := d.present, d.task
	holder, cancellers := c.holders(t)[0], c.cancellers(t)
	if len(cancellers) > 0 {
		d.take(Step{Kind: KindWithdraw, By: holder, About: cancellers[0].id}, false)
	}
	// The work may also leave before the cancel signal arrives.
	doubtful := len(cancellers) > 0
	forced, optional := d.rules(doubtful)
	if doubtful = doubtful || optional; forced {
		return
	}
	d.signals()
	switch a := t.view.activity; {
	case t.waits():
		d.picks(holder, doubtful)
	case t.round != nil && c.gather(t.round).short:
		d.take(Step{Kind: KindElse, By: holder}, doubtful)
	case c.mayEnter(t):
		earlier := slices.ContainsFunc(d.marking.tokens, func(other token) bool {
			return other.task.opener == t.opener && other.task.view.node != t.view.node &&
				compareTasks(other.task, t) < 0 &&
				other.task.view.activity.Lock == a.Lock && c.mayEnter(other.task)
		})
		step := c.thread.draft(KindGrant, c.thread.owner)
		step.Task = t.id
		d.drafted = append(d.drafted, move{step: step, activity: a, way: way{path: d.path}, doubtful: doubtful ||
			earlier})
	case workable(c, t):
		for _, outcome := range a.Outcomes {
			if !a.Subflow || outcome.Name == c.gather(t.round).result(a) {
				d.take(Step{Kind: KindComplete, By: holder, Outcome: outcome.Name, Roles: d.standIns(a.Names)},
					doubtful || a.Auto && !a.Subflow && len(a.Outcomes) > 1)
			}
		}
	}
}

// workable reports whether nothing keeps the holder from completing the task.
func workable(c *cut, t *task) bool {
	return !t.waits() && c.milestoneReached(t) && (t.view.activity.Lock == "" || c.inLock(t)) &&
		(t.round == nil || c.gather(t.round).ready)
}

func (d *drafter) standIns(roles []string) people {
	return d.path.standIns(roles, d.stage.played[0].castSize)
}

// signals raises by command what the task listens for. To raise a signal any earlier would lead to nothing new.
func (d *drafter) signals() {
	c, t := d.present, d.task
	signals := awaited(t.view.activity)
	if t.waits() && slices.ContainsFunc(signals, func(signal string) bool {
		return slices.ContainsFunc(c.unheard(t, signal), byCommand)
	}) {
		return
	}
	for _, signal := range signals {
		declared := d.path.model.Signal(signal)
		if raisers := c.raisers(declared); len(raisers) > 0 && d.wants(t, signal) {
			step := c.thread.draft(KindSignal, raisers[0])
			step.Signal, step.Roles = signal, d.standIns(declared.Names)
			d.drafted = append(d.drafted, move{step: step, way: way{path: d.path, signals: []string{signal}}})
		}
	}
}

func byCommand(raising *node) bool { return raising.step.Kind == KindSignal }

// wants reports whether one more raising of the signal would let the task do something new.
func (d *drafter) wants(t *task, signal string) bool {
	c, a := d.present, t.view.activity
	for i, rule := range a.Rules {
		if steers(rule) && rule.When == model.Signalled && rule.Of == signal && len(d.occasions(c, t, i+1)) == 0 {
			return true
		}
	}
	return a.After == signal && !c.milestoneReached(t) || t.waits() && listens(a, signal) &&
		len(c.unheard(t, signal)) == 0
}

func (d *drafter) picks(holder string, doubtful bool) {
	var steps []Step
	span, commanded := "", false
	for _, outcome := range d.task.view.activity.Outcomes {
		if isSpan(outcome.Name) {
			span = outcome.Name
		} else if unheard := d.present.unheard(d.task, outcome.Name); len(unheard) > 0 {
			steps = append(steps, Step{Kind: KindPick, By: holder, Outcome: outcome.Name, About: unheard[0].id,
				Roles: unheard[0].names()})
			commanded = commanded || byCommand(unheard[0])
		}
	}
	for _, step := range steps {
		d.take(step, doubtful || len(steps) > 1)
	}
	if span != "" && !commanded {
		d.take(Step{Kind: KindPick, By: holder, Outcome: span}, doubtful || len(steps) > 0)
	}
}

// rules drafts what the task's rules may do. One is forced if it acts before the holder can, and optional if only its
// guard may keep it from that.
func (d *drafter) rules(doubtful bool) (forced, optional bool) {
	c, t := d.present, d.task
	rules := t.view.activity.Rules
	for i, rule := range rules {
		if !steers(rule) {
			continue
		}
		occasions := d.occasions(c, t, i+1)
		if fired := firings(t, i+1); rule.Every != "" && fired > 0 && fired < maxRepeats &&
			slices.ContainsFunc(d.marking.tokens, func(other token) bool {
				return d.wants(other.task, rule.Route.Name)
			}) {
			occasions = []Step{{Rule: i + 1, Repeat: fired}}
		}
		if len(occasions) == 0 {
			continue
		}
		step := occasions[0]
		if step.Kind, step.By = KindAct, c.runner(t, rule); rule.Do == model.Divert {
			step.Kind, step.Epoch = KindDivert, 1
		}
		timed := rule.When == model.Due
		raced := timed && (!isSpan(t.view.activity.Due) || slices.ContainsFunc(rules, func(other model.Rule) bool {
			return other.When == model.Due && other.Route != rule.Route && steers(other)
		}))
		d.take(step, doubtful || optional || raced || rule.If != "" || rule.When == model.Changed)
		if !timed && rule.When != model.Changed {
			if rule.If == "" {
				return true, optional
			}
			optional = true
		}
	}
	return false, optional
}

// occasions returns the events on which a rule has yet to act, or may.
func (x *explorer) occasions(c *cut, t *task, number int) []Step {
	var occasions []Step
	switch rule := t.view.activity.Rules[number-1]; rule.When {
	case model.Due:
		occasions = []Step{{Rule: number}}
	case model.Changed:
		occasions = []Step{{Rule: number, About: c.thread.id}}
	default:
		clerk := Clerk{Started: func(string) bool { return workable(c, t) }}
		occasions = (&chores{Clerk: clerk, thread: c.thread, present: c}).occasions(t, number, rule)
	}
	x.stage.effort += 1 + len(t.acts)*len(occasions)/4
	return slices.DeleteFunc(occasions, func(occasion Step) bool { return c.fired(t, occasion) })
}

func firings(t *task, rule int) int {
	count := 0
	for _, n := range t.acts {
		if n.step.Rule == rule {
			count++
		}
	}
	return count
}

// take drafts a step of the task once for each way that its guards can fall.
func (d *drafter) take(step Step, doubtful bool) {
	c, t := d.present, d.task
	step.Thread, step.Parents, step.Task = c.thread.id, []string{c.thread.Newest()}, t.id
	used := c.arrivalsOf(t)
	for _, a := range used {
		if step.Kind != KindAct {
			step.Used = append(step.Used, a.id)
		}
	}
	doc, cast := c.inputs(t, used)
	at := branchEnd{cut: c, task: t, holder: c.keeper(t, step.By), parts: doc.parts}
	var err error
	if at.cast, err = c.castAfter(t, step, cast); err != nil {
		d.err = err
		return
	}
	for guesses := (&guesses{path: d.path}); !d.spent(); {
		taken, err := d.path.wayOf(step, t, picking(guesses.holds))
		if err == nil { // or else the holder has to change the fields
			step.Picks = taken.picks
			if step.Opens, err = taken.openings(step, at); err != nil {
				d.err = err
				return
			}
			d.drafted = append(d.drafted, move{step: step, activity: t.view.activity, way: taken,
				doubtful: doubtful || len(guesses.asked) > 0})
		}
		if d.stage.effort += stepEffort + len(guesses.asked) + len(step.Opens); !guesses.next() {
			return
		}
	}
}

// guesses goes through the answers that the guards of one step can give. The same guard gives the same answer, and
// one that tests no field is worked out.
type guesses struct {
	path    *Path
	asked   []string
	answers []bool
}

func (g *guesses) holds(guard string) bool {
	if expr := g.path.guards[guard]; len(expr.Names()) == 0 {
		return expr.Holds(Value{})
	}
	if !slices.Contains(g.asked, guard) {
		g.asked, g.answers = append(g.asked, guard), append(g.answers, true)
	}
	return g.answers[slices.Index(g.asked, guard)]
}

// next moves on to other answers, if any are left.
func (g *guesses) next() bool {
	for last := len(g.asked) - 1; last >= 0; last-- {
		if g.answers[last] {
			g.asked, g.answers = g.asked[:last+1], append(g.answers[:last], false)
			return true
		}
	}
	return false
}
