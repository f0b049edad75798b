package check

import (
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/guard"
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
		c.name(a.Line, "an activity", a.Name)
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
		c.holder(a)
		c.namedRoles(a)
		c.each(a)
		c.join(node)
		c.due(a)
		c.automation(a)
		c.view(node)
		c.outcomes(node)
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
	case role.Many && a.Each == "":
		c.errorf(line, "%s is several people, and this version of LWE does not run pools yet; add each: true to %s",
			quote(a.By), quote(a.Name))
	case !role.Many && a.Each == model.EachPerson:
		c.errorf(a.LineOf("each"), "each: true needs several people, but %s is one; give that role many: true",
			quote(a.By))
	}
}

func (c *checker) each(a *model.Activity) {
	line := a.LineOf("each")
	switch leaf := c.views.Leaf(a.Each); {
	case a.Each == "" || a.Each == model.EachPerson || leaf != nil && leaf.Type == model.List:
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

func (c *checker) due(a *model.Activity) {
	if a.Due == "" {
		return
	}
	line := a.LineOf("due")
	_, err := model.ParseSpan(a.Due)
	switch leaf := c.views.Leaf(a.Due); {
	case err == nil:
	case leaf != nil && leaf.Type != model.Date:
		c.errorf(line, "%s is not a date field; name one that is, or write a time such as 2d", quote(a.Due))
	case leaf != nil && !c.views.Reads(a, a.Due):
		c.errorf(line, `%s is due on %s, which it cannot read; add that to its "read"`, quote(a.Name), quote(a.Due))
	case leaf != nil:
	case c.errors <= maxFindings && model.Suggest(a.Due, c.parts) != "":
		c.errorf(line, "%s is neither a time nor a date field%s", quote(a.Due), c.hint(a.Due, c.parts))
	default:
		c.errorf(line, "%v, or name a date field", err)
	}
}

func (c *checker) automation(a *model.Activity) {
	for _, use := range [][2]string{{"service", a.Service}, {"merge", a.Merge}} {
		if _, known := c.path.Services[use[1]]; !known && use[1] != "" {
			c.errorf(a.LineOf(use[0]), "%s is not a service%s", quote(use[1]),
				c.hint(use[1], slices.Sorted(maps.Keys(c.path.Services))))
		}
	}
	if a.Auto && a.Service == "" && len(a.Outcomes) > 1 {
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
	for _, r := range routesOf(a) {
		c.unguarded(r)
	}
	var scope *guard.Type
	a.Walk(func(r *model.Route) {
		c.route(a, r)
		if r.If == "" {
			return
		}
		if scope == nil {
			scope = c.scope(node)
		}
		if hidden := c.unread(node, c.inputs(c.condition(r.LineOf("if"), r.If, scope))); hidden != "" {
			c.errorf(r.LineOf("if"), `this guard tests %s, which %s cannot read; add it to that activity's "read", or `+
				"decide in another", quote(hidden), quote(a.Name))
		}
	})
}

// routesOf returns the routes of which a step takes one: the outcomes, and "else".
func routesOf(a *model.Activity) []*model.Route {
	var routes []*model.Route
	for i := range a.Outcomes {
		routes = append(routes, &a.Outcomes[i].Route)
	}
	if a.Else != nil {
		routes = append(routes, a.Else)
	}
	return routes
}
