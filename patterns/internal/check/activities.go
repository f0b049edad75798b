package check

import (
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

func (c *checker) checkActivities() {
	if len(c.path.Activities) == 0 {
		c.brokenRoutes = true
		c.errorf(c.path.LineOf("activities"),
			"the path has no activities; add some, such as activities: {write: {by: author, next: end}}")
	}
	seen := distinct{}
	for _, a := range c.path.Activities {
		c.activities = append(c.activities, a.Name)
		if c.isActivity[a.Name] = a.Recovers == nil; a.Recovers == nil {
			c.name(a.Line, "an activity", a.Name)
		}
		if strings.EqualFold(a.Name, "end") {
			c.brokenRoutes = true
			c.errorf(a.Line, "%s is the route that ends a branch; call the activity something else", quote(a.Name))
		}
		if !c.once(seen, a.Line, "activity", a.Name) {
			c.brokenRoutes = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.path.Services)) {
		c.name(c.serviceLine(name), "a service", name)
	}
	for node := range c.path.Activities {
		a := &c.path.Activities[node]
		if a.Recovers != nil {
			c.tree(node)
			continue
		}
		c.holder(a)
		c.namedRoles(a.Pos, a.Names)
		c.each(a)
		c.join(node)
		c.moment(a, "due", "is due on", a.Due)
		c.moment(a, "not_before", "waits until", a.NotBefore)
		c.lock(a)
		c.subflow(a)
		c.automation(a)
		c.view(node)
		c.outcomes(node)
		c.rules(node)
		c.cancelled(a)
		c.noteSignals(a)
	}
}

func (c *checker) serviceLine(name string) int {
	for _, a := range c.path.Activities {
		if a.Service == name || a.Merge == name {
			return a.LineOf("service", "merge")
		}
	}
	return 0
}

func (c *checker) holder(a *model.Activity) {
	line := a.LineOf("by")
	if a.By == "" {
		c.errorf(line, "%s does not say who does it; add by: and a role", quote(a.Name))
		return
	}
	switch role := c.role(line, a.By); {
	case role == nil:
	case role.Many && a.Join != 0:
		c.errorf(line, "the merger %s needs one holder, but %s is several people; give it to another role",
			quote(a.Name), quote(a.By))
	case role.Many && a.Each == "" && a.Auto:
		c.errorf(line, "%s is automatic, so nobody in the pool %s would claim it; give it to one person, or add each: true",
			quote(a.Name), quote(a.By))
	case !role.Many && a.Each == model.EachPerson:
		c.errorf(a.LineOf("each"), "each: true needs several people, but %s is one; give that role many: true",
			quote(a.By))
	}
}

func (c *checker) each(a *model.Activity) {
	line := a.LineOf("each")
	switch leaf := c.views.Leaf(a.Each); {
	case a.Each == "" || a.Each == model.EachPerson:
	case leaf != nil && leaf.Type == model.List:
		filled := leaf.Value != ""
		for i := range c.path.Activities {
			filled = filled || c.path.Activities[i].Each != a.Each && c.views.Edits(&c.path.Activities[i], a.Each)
		}
		if !filled {
			c.errorf(line, "%s has a task for each of %s, which no activity before it may fill in; list it under that activity's edit",
				quote(a.Name), quote(a.Each))
		}
	case isFiles(a.Each):
		c.pattern(line, a.Each)
	default:
		hint := "; write true for each person, the name of a list, or files/PATTERN"
		if leaf == nil && c.errors <= maxFindings && model.Suggest(a.Each, c.parts) != "" {
			hint = c.hint(a.Each, c.parts)
		}
		c.errorf(line, "%s is not a list field%s", quote(a.Each), hint)
	}
}

func (c *checker) join(node int) {
	a := &c.path.Activities[node]
	switch {
	case a.Join == 0 && a.Else != nil:
		c.errorf(a.LineOf("else"), `"else" belongs to a merger; add "join" to %s, or remove it`, quote(a.Name))
	case a.Join == 0 && a.Merge != "":
		c.errorf(a.LineOf("merge"), `"merge" belongs to a merger; add "join" to %s, or remove it`, quote(a.Name))
	case a.Join == 0:
	case a.Join < model.JoinAll || a.Join > maxJoin:
		c.brokenRoutes = true
		c.errorf(a.LineOf("join"), `"join" is all, any, or a number up to %d; write one of those`, maxJoin)
	case a.Each != "":
		c.brokenRoutes = true
		c.errorf(a.LineOf("each"), `the merger %s cannot have "each"; merge in one activity and fan out in the next`,
			quote(a.Name))
	case node == 0:
		c.brokenRoutes = true
		c.errorf(a.LineOf("join"), "%s starts the thread, so it has nothing to merge; put an activity before it",
			quote(a.Name))
	}
}

// moment checks a key that takes a time or a date field.
func (c *checker) moment(a *model.Activity, key, verb, when string) {
	if when == "" {
		return
	}
	line := a.LineOf(key)
	_, err := model.ParseSpan(when)
	switch leaf := c.views.Leaf(when); {
	case err == nil:
	case leaf != nil && leaf.Type != model.Date:
		c.errorf(line, "%s is not a date field; name one that is, or write a time such as 2d", quote(when))
	case leaf != nil && !c.views.Reads(a, when):
		c.errorf(line, `%s %s %s, which it cannot read; add that to its "read"`, quote(a.Name), verb, quote(when))
	case leaf != nil:
	case c.errors <= maxFindings && model.Suggest(when, c.parts) != "":
		c.errorf(line, "%s is neither a time nor a date field%s", quote(when), c.hint(when, c.parts))
	default:
		c.errorf(line, "%v, or name a date field", err)
	}
}

func (c *checker) service(line int, name string) {
	if _, known := c.path.Services[name]; !known {
		c.errorf(line, "%s is not a service%s", quote(name), c.hint(name, slices.Sorted(maps.Keys(c.path.Services))))
	}
}

func (c *checker) automation(a *model.Activity) {
	for _, use := range [][2]string{{"service", a.Service}, {"merge", a.Merge}} {
		if use[1] != "" {
			c.service(a.LineOf(use[0]), use[1])
		}
	}
	if a.Auto && !a.Subflow && a.Service+a.External == "" && len(a.Outcomes) > 1 {
		c.errorf(a.LineOf("auto"), `%s is automatic, but nothing picks its outcome; add a "service", or use "next"`,
			quote(a.Name))
	}
}

func (c *checker) outcomes(node int) {
	a := &c.path.Activities[node]
	if len(a.Outcomes) == 0 {
		c.brokenRoutes = true
		c.errorf(a.Line, `%s has neither "next" nor "outcomes"; write next: end if nothing follows it`, quote(a.Name))
	}
	seen := distinct{}
	for _, outcome := range a.Outcomes {
		if !isLine(outcome.Name, maxName) && (outcome.Name != "" || len(a.Outcomes) > 1) {
			c.errorf(outcome.Route.Line, "the outcome %s of %s must be one line of 1 to %d characters; rename it",
				quote(outcome.Name), quote(a.Name), maxName)
		}
		c.once(seen, outcome.Route.Line, "outcome", outcome.Name)
	}
	for i := range a.Outcomes {
		c.wholeRoute(node, &a.Outcomes[i].Route, false)
	}
	if a.Else != nil {
		c.wholeRoute(node, a.Else, false)
	}
}

func (c *checker) lock(a *model.Activity) {
	if a.Lock == "" {
		return
	}
	if c.name(a.LineOf("lock"), "a lock", a.Lock); a.Join != 0 {
		c.errorf(a.LineOf("lock"), `the merger %s cannot have a "lock"; merge in one activity and lock the next`,
			quote(a.Name))
	}
}

// subflow checks what is left of an activity whose subflow has been inlined.
func (c *checker) subflow(a *model.Activity) {
	if a.Subflow && (a.Join != model.JoinAll || !a.Auto || a.Service != "") {
		c.brokenRoutes = true
		c.errorf(a.Line, `%s ends a subflow, so it must be an automatic "all" merger without a service`, quote(a.Name))
	}
}
