package check

import (
	"reflect"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// tree checks one entry of the recovery catalogue.
func (c *checker) tree(node int) {
	a := &c.path.Activities[node]
	rest := *a
	rest.Pos, rest.Name, rest.Title, rest.Recovers, rest.Outcomes = model.Pos{}, "", "", nil, nil
	rest.Read, rest.Hide, rest.Edit = nil, nil, nil
	if node == 0 || len(a.Outcomes) != 1 || a.Outcomes[0].Name != "" || len(a.Edit) > 0 ||
		!isLine(a.Name, 2*maxLine) || !reflect.DeepEqual(rest, model.Activity{}) {
		c.brokenRoutes = true
		c.errorf(a.Line, "%s must be one route, in a path that has activities; mend it", quote(a.Name))
		return
	}
	if !isLine(a.Recovers.Failure, maxName) {
		c.errorf(a.Line, "the name of a failure must be one line of 1 to %d characters; shorten it", maxName)
	}
	for _, name := range []string{a.Recovers.In, a.Recovers.After} {
		if name != "" && !c.isActivity[name] {
			c.errorf(a.Line, "%s is not an activity%s", quote(name), c.hint(name, c.activities))
		}
	}
	if slices.ContainsFunc(c.path.Activities[:node], func(earlier model.Activity) bool {
		r := earlier.Recovers
		return r != nil && r.In == a.Recovers.In && r.Answers(a.Recovers.Failure, r.In) &&
			(r.After == "" || r.After == a.Recovers.After)
	}) {
		c.errorf(a.Line, `an earlier entry always answers %s first; put the entry without "after" last`,
			quote(a.Recovers.Failure))
	}
	a.Walk(func(r *model.Route) {
		if r.Kind == model.Await {
			c.errorf(r.Line, `a recovery has no holder with whom the document could stay; put the "await" after an activity`)
		}
		if r.Kind == model.Fail && a.Recovers.Answers(r.Name, a.Recovers.In) {
			c.errorf(r.Line, "the recovery from %s calls itself; name another failure", quote(r.Name))
		}
	})
	c.wholeRoute(node, &a.Outcomes[0].Route, true)
	c.noteSignals(a)
	c.cancelled(a)
}

// comebacks keeps resume and retry to where there is a failure to come back from.
func (c *checker) comebacks() {
	for node := range c.path.Activities {
		c.path.Activities[node].Walk(func(r *model.Route) {
			if (r.Kind == model.Resume || r.Kind == model.Retry) && c.graph.Ordinary[node] {
				c.errorf(r.Line, `%s is not an activity, and as a route it belongs to activities that only a "recovery" leads to; `+
					"name an activity", quote(string(r.Kind)))
			}
		})
	}
}

func (c *checker) deputy() {
	if c.path.Deputy == "" {
		return
	}
	line := c.path.LineOf("deputy")
	if role := c.role(line, c.path.Deputy); role != nil && (role.Many || role.Guest || c.namedLater(role.Name)) {
		c.errorf(line, "the deputy must be one person who has LWE and is known from the start; name another role than %s",
			quote(role.Name))
	}
}
