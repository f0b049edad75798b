package bpmn

import (
	"cmp"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/check"
	"example.org/lwe/patterns/internal/model"
)

// A helper's route is written into another activity only while the result stays readable.
const (
	maxRepeatedSize = 12
	maxRouteDepth   = 10
)

// simplify leaves the steps that people would have written.
func (b *builder) simplify() {
	b.prune()
	b.dropUnheard()
	b.assignEditors()
	if b.limit(maxSteps, maxJoins); b.err != nil {
		return
	}
	b.widenRounds()
	b.inline(func(helper *step) bool { return helper.next().Kind == model.To })
	b.settleCancels(false)
	b.settleMergers()
	b.inline(func(helper *step) bool {
		s := shapeOf(helper.Outcomes...)
		return !s.guards && !s.awaits && !s.splits
	})
	b.foldFans()
	b.foldMilestones()
	for count := 0; count != len(b.steps); {
		count = len(b.steps)
		b.foldQuestions()
		b.inline(func(*step) bool { return true })
	}
	b.foldMergers()
	if first := b.byName[b.steps[0].next().Name]; b.steps[0].next().Kind == model.To && first.Join == 0 &&
		(first.Each == "" || first.restored != "") {
		b.steps[0] = first
	}
	b.prune()
	if b.limit(check.MaxActivities, check.MaxMergers); b.err == nil {
		b.settleCancels(true)
	}
}

// limit refuses the step that is one too many.
func (b *builder) limit(steps, mergers int) {
	for i, s := range b.steps {
		if s.Join != 0 {
			mergers--
		}
		if i == steps || mergers < 0 {
			b.refuse(s.origin, "takes the path beyond %d activities, or %d places at which branches meet; divide the model",
				check.MaxActivities, check.MaxMergers)
		}
	}
}

// prune keeps the steps to which some route leads, in the order of the flow.
func (b *builder) prune() {
	starts := []*step{b.steps[0]}
	for _, s := range b.steps {
		if s.Recovers != nil {
			starts = append(starts, s)
		}
	}
	b.steps = inFlowOrder(starts, b.successors)
}

// splice replaces a host's routes to a step with that step's own route.
func (b *builder) splice(host, s *step) {
	replaceRoutes(&host.Activity, func(r route) route {
		if r.Kind == model.To && r.Name == s.Name {
			return s.next()
		}
		return r
	})
}

// inline writes the chosen helpers into the routes that lead to them, wherever that means the same.
func (b *builder) inline(chosen func(helper *step) bool) {
	before := b.predecessors()
	for _, helper := range slices.Backward(b.steps) {
		if !helper.helper || helper.pinned || helper.Join != 0 || !chosen(helper) || slices.Contains(before[helper], helper) {
			continue
		}
		ways, onward := before[helper], b.successors(helper)
		var kept []*step
		for i, host := range ways {
			if slices.Index(ways, host) == i && !slices.Contains(kept, host) && b.fits(helper, host, len(ways)) {
				b.splice(host, helper)
			} else if slices.Contains(b.successors(host), helper) {
				kept = append(kept, host)
				continue
			}
			for _, next := range onward {
				before[next] = append(before[next], host)
			}
		}
		if before[helper] = kept; len(kept) == 0 {
			for _, next := range onward {
				before[next] = slices.DeleteFunc(before[next], func(s *step) bool { return s == helper })
			}
		}
	}
	b.prune()
}

// fits reports whether a host can take the route of a helper to which so many ways lead.
func (b *builder) fits(helper, host *step, ways int) bool {
	s := shapeOf(helper.Outcomes...)
	switch {
	case s.size == 1:
		return true
	case s.depth+shapeOf(host.Outcomes...).depth > maxRouteDepth || ways > 1 && s.size > maxRepeatedSize:
		return false
	case host == b.steps[0] && (s.guards || s.awaits):
		return false
	case ways > 1 && (s.splits || s.awaits): // a round needs one source, and a signal must be used up in one place
		return false
	case b.own != nil && (host.restored != "" || host.Recovers != nil || !host.pinned && host.helper) && len(helper.needs) == 0:
		return true
	case host.Each != "" && (s.splits || s.guards):
		return false
	case s.awaits && (!b.sameHands(host, helper) || host.scope.region() != helper.scope.region()):
		return false
	case s.awaits || s.guards:
		return !behindEvent(host, helper)
	}
	return true
}

// behindEvent reports whether some way from a host to a step is taken on an event, and not on completion.
func behindEvent(host, s *step) bool {
	behind := false
	look := func(whole *route) {
		whole.Walk(func(r *route) { behind = behind || r.Kind == model.To && r.Name == s.Name })
	}
	host.Walk(func(r *route) {
		if r.Kind == model.Await && !shapeOf(s.Outcomes...).awaits || r == host.Else {
			look(r)
		}
	})
	for _, rule := range host.Rules {
		if rule.Route != nil {
			look(rule.Route)
		}
	}
	return behind
}

// sameHands reports whether the holder of a host may also do what comes after it.
func (b *builder) sameHands(host, s *step) bool {
	return host.By == s.By && s.By != "" || s.By == "" && host.scope.pool == s.scope.pool
}

// soleSuccessor returns the person's step that is all that follows a step, if nothing else leads to it.
func (b *builder) soleSuccessor(s *step, before map[*step][]*step) *step {
	if next := b.byName[s.next().Name]; s.next().Kind == model.To && !next.helper && len(before[next]) == 1 {
		return next
	}
	return nil
}

// foldFans gives "each" to the first task of the instances, so that its holder sees the item.
func (b *builder) foldFans() {
	before := b.predecessors()
	for _, fan := range b.steps {
		if !fan.helper || fan.Each == "" {
			continue
		}
		task := b.soleSuccessor(fan, before)
		folds := task != nil && task.Join == 0 && task.Each == "" && len(task.Edit) == 0 && !shapeOf(task.Outcomes...).splits
		if folds {
			task.Each = fan.Each
			for _, host := range before[fan] {
				b.splice(host, fan)
			}
		}
		if !folds || task.origin != fan.origin {
			b.approximate(fan.origin, "it runs once for each item, but not all of its tasks show which item they are for")
		}
	}
	b.prune()
}

// foldMilestones turns the wait for one signal before a task into "after", so that the task shows what it waits for.
// A milestone stays passed, so none is made in a loop.
func (b *builder) foldMilestones() {
	before := b.predecessors()
	for _, s := range b.steps {
		if !s.helper || s.pinned || s.Join != 0 || s.next().Kind != model.Await || len(s.next().Branches) > 1 || b.own != nil {
			continue
		}
		branch := s.next().Branches[0]
		task := b.byName[branch.Name]
		if _, timed := lengthOf(branch.On); timed || b.transient[branch.On] || branch.Kind != model.To || task.helper || task.asks ||
			len(before[task]) > 1 || task.Join != 0 || task.Due != "" || len(task.Rules) > 0 || task.scope.region() != s.scope.region() {
			continue
		}
		if ways := before[s]; len(ways) == 1 && !s.scope.repeated && !b.recurs(s, before) {
			task.After = branch.On
			s.leadsTo(task.route())
			b.splice(ways[0], s)
		}
	}
	b.prune()
}

// recurs reports whether a step is in a loop, or after a split that is.
func (b *builder) recurs(s *step, before map[*step][]*step) bool {
	for earlier := range reach([]*step{s}, func(later *step) []*step { return before[later] }) {
		if (earlier == s || shapeOf(earlier.Outcomes...).splits) && reach(b.successors(earlier), b.successors)[earlier] {
			return true
		}
	}
	return false
}

// foldQuestions has a question answered as part of the task before it, where that is the same person's.
func (b *builder) foldQuestions() {
	before := b.predecessors()
	for _, question := range b.steps {
		if !question.asks || question.Join != 0 || question.Each != "" {
			continue
		}
		s, ways := shapeOf(question.Outcomes...), before[question]
		if len(ways) > 1 && (s.splits || s.awaits) {
			continue
		}
		for _, host := range ways {
			own := host.restored != ""
			if !host.helper && host != question && b.sameHands(host, question) && (!host.decides || !question.decides) &&
				(len(question.Edit) == 0 || len(host.Outcomes) == 1 && host.Each == "") && (host.Each == "" || !s.splits || own) &&
				b.answerWith(host, question) {
				for _, next := range b.successors(question) {
					before[next] = append(before[next], host)
				}
			}
		}
	}
	b.prune()
}

// answerWith gives a host the outcomes and fields of the question that its first outcome leads straight to.
func (b *builder) answerWith(host, question *step) bool {
	others := []route{host.next()}
	if host.next().Kind == model.All {
		others = slices.Clone(host.next().Branches)
	}
	i := slices.IndexFunc(others, func(r route) bool { return r.Kind == model.To && r.Name == question.Name })
	if i < 0 || shapeOf(host.Outcomes[0]).awaits {
		return false
	}
	others = slices.Delete(others, i, i+1)
	var outcomes []model.Outcome
	for _, answer := range question.Outcomes {
		if slices.ContainsFunc(host.Outcomes[1:], func(o model.Outcome) bool { return model.Fold(o.Name) == model.Fold(answer.Name) }) {
			return false
		}
		outcomes = append(outcomes, model.Outcome{
			Name: cmp.Or(answer.Name, host.Outcomes[0].Name), Route: all(append([]route{answer.Route}, others...)...),
		})
	}
	host.Outcomes, host.decides = append(outcomes, host.Outcomes[1:]...), host.decides || question.decides
	if len(question.Edit) > 0 {
		host.Edit = append(host.Edit, question.Edit...)
	}
	asked := ""
	if question.origin.isGateway() && question.origin.name() != host.Title {
		if asked = question.origin.name(); !strings.ContainsAny(asked, "?？؟") && asked != "" {
			asked = "Decide: " + asked
		}
	}
	host.Instructions = paragraphs(host.Instructions, asked, question.Instructions)
	return true
}
