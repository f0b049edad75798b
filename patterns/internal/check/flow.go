package check

import (
	"cmp"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// noteChoices lists the routes of which each step takes one: an outcome, "else", or the route of a rule. The route of
// a rule on "done" is taken beside the outcome.
func (c *checker) noteChoices() {
	c.choices = make([][]*model.Route, c.graph.Root)
	for node := range c.path.Activities {
		a := &c.path.Activities[node]
		var choices []*model.Route
		outcomes := model.Route{Kind: model.First}
		for i := range a.Outcomes {
			choices, outcomes.Branches = append(choices, &a.Outcomes[i].Route), append(outcomes.Branches, a.Outcomes[i].Route)
		}
		together := []model.Route{outcomes}
		var others []*model.Route
		for _, rule := range a.Rules {
			switch {
			case rule.Do != model.Divert:
			case rule.When != model.Done:
				others = append(others, rule.Route)
			case rule.If == "":
				together = append(together, *rule.Route)
			default:
				together = append(together, model.Route{Kind: model.First, Branches: []model.Route{*rule.Route, {Kind: model.End}}})
			}
		}
		if len(together) > 1 {
			choices = []*model.Route{{Kind: model.All, Branches: together}}
		}
		if c.choices[node] = append(choices, others...); a.Else != nil {
			c.choices[node] = append(c.choices[node], a.Else)
		}
	}
}

// eachSplit calls visit for every route of the activity that may go several ways at once.
func (c *checker) eachSplit(node int, visit func(*model.Route)) {
	for _, choice := range c.choices[node] {
		choice.Walk(func(r *model.Route) {
			if r.Parallel() {
				visit(r)
			}
		})
	}
}

func (c *checker) noteOrder() {
	for node, order := range c.graph.Order[:c.graph.Root] {
		if order >= 0 {
			c.backwards = append(c.backwards, node)
		}
	}
	slices.SortFunc(c.backwards, func(a, b int) int { return cmp.Compare(c.graph.Order[b], c.graph.Order[a]) })
}

// flow finds activities that are never reached, and loops that are never left.
func (c *checker) flow() {
	for node, order := range c.graph.Order[:c.graph.Root] {
		if a := &c.path.Activities[node]; order < 0 {
			c.errorf(a.Line, "no route from the start leads to %s; add one, or remove the activity", quote(a.Name))
		}
	}
	c.noteOrder()

	escapes := c.mark(func(marks []bool, node int) bool {
		a := &c.path.Activities[node]
		return !a.Auto || takesTime(a.NotBefore) ||
			c.someRoute(node, func(r *model.Route) bool { return c.ends(r, marks, c.pauses) })
	})
	for _, node := range c.loopHeads(escapes) {
		a := &c.path.Activities[node]
		c.errorf(a.Line,
			"%s is in a loop of automatic activities that nothing leaves; add a guard or an outcome that does",
			quote(a.Name))
	}
	stopped := c.stoppable()
	// A loop that needs nobody, such as a weekly letter, may go on until the owner cancels the thread.
	attended := c.mark(func(marks []bool, node int) bool {
		return !c.path.Activities[node].Auto || slices.ContainsFunc(c.graph.Next[node], func(next int) bool { return marks[next] })
	})
	finishes := c.mark(func(marks []bool, node int) bool {
		return stopped[node] || !escapes[node] || !attended[node] ||
			c.someRoute(node, func(r *model.Route) bool { return c.ends(r, marks, nil) })
	})
	for _, node := range c.loopHeads(finishes) {
		a := &c.path.Activities[node]
		c.errorf(a.Line, "once it reaches %s, the thread can never end; give this loop an outcome that leads to end",
			quote(a.Name))
	}
}

// mark marks reachable activities for which holds is true, until there are no more.
func (c *checker) mark(holds func(marks []bool, node int) bool) []bool {
	marks := make([]bool, c.graph.Root+1)
	for changed := true; changed; {
		changed = false
		for _, node := range c.backwards {
			if !marks[node] && holds(marks, node) {
				marks[node], changed = true, true
			}
		}
	}
	return marks
}

func (c *checker) someRoute(node int, holds func(*model.Route) bool) bool {
	return slices.ContainsFunc(c.choices[node], holds)
}

// ends reports whether the route can be taken so that every branch ends or comes to a marked activity, or to
// a branch of an await that counts as an end.
func (c *checker) ends(r *model.Route, marks []bool, counts func(on string) bool) bool {
	if r.On != "" && counts != nil && counts(r.On) {
		return true
	}
	if r.Kind == model.To {
		return marks[c.graph.Index[r.Name]]
	}
	ending := 0
	for i := range r.Branches {
		if c.ends(&r.Branches[i], marks, counts) {
			ending++
		}
	}
	return ending == len(r.Branches) || ending > 0 && r.Kind != model.All
}

// pauses reports whether a branch of an await waits for the clock or for a person.
func (c *checker) pauses(on string) bool {
	_, automatic := c.raised[on]
	return takesTime(on) || !isTime(on) && !automatic
}

// stoppable marks the activities whose branch a stop, a failure or a cancel signal can end: their own, or one in a parallel branch.
func (c *checker) stoppable() []bool {
	marks := c.mark(func(marks []bool, node int) bool {
		stops := false
		c.path.Activities[node].Walk(func(r *model.Route) {
			stops = stops || r.Kind == model.Stop || r.Kind == model.Fail || r.Kind == model.To &&
				marks[c.graph.Index[r.Name]]
		})
		return stops
	})
	var splitters []int
	for _, node := range c.backwards {
		splits := c.graph.FansOut(node)
		if c.eachSplit(node, func(*model.Route) { splits = true }); marks[node] && splits {
			splitters = append(splitters, node)
		}
	}
	for _, node := range c.reach(splitters, func(int, int) bool { return true }) {
		marks[node] = true
	}
	for _, node := range c.backwards {
		eachCancel(&c.path.Activities[node], func(name string, _ int) {
			if name != c.path.Activities[node].Name {
				marks[c.graph.Index[name]] = true
			}
		})
	}
	return marks
}

// loopHeads returns the unmarked activities to which an unmarked one leads back.
func (c *checker) loopHeads(marks []bool) []int {
	var heads []int
	for _, from := range c.backwards {
		for _, to := range c.graph.Next[from] {
			if !marks[from] && !marks[to] && !c.forward(from, to) && !slices.Contains(heads, to) {
				heads = append(heads, to)
			}
		}
	}
	return heads
}

func (c *checker) forward(from, to int) bool { return c.graph.Order[to] > c.graph.Order[from] }

// reach returns the starts and all that can be reached from them by routes that follow allows.
func (c *checker) reach(starts []int, follow func(from, to int) bool) []int {
	var reached []int
	seen := make([]bool, c.graph.Root+1)
	visit := func(node int) {
		if !seen[node] {
			seen[node], reached = true, append(reached, node)
		}
	}
	for _, node := range starts {
		visit(node)
	}
	for done := 0; done < len(reached); {
		from := reached[done]
		done++
		for _, next := range c.graph.Next[from] {
			if follow(from, next) {
				visit(next)
			}
		}
	}
	return reached
}
