package check

import (
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// wholeRoute checks a route and all inside it. The owner's client takes those of the rules on "due".
func (c *checker) wholeRoute(node int, whole *model.Route, byOwner bool) {
	a := &c.path.Activities[node]
	c.unguarded(whole)
	c.unawaited(a, whole)
	var visit func(r *model.Route, byOwner bool)
	visit = func(r *model.Route, byOwner bool) {
		c.route(a, r)
		c.guard(node, r.LineOf("if"), r.If, byOwner)
		if r.Kind == model.Notify {
			c.letter(node, r, byOwner)
		}
		for i := range r.Branches {
			visit(&r.Branches[i], byOwner)
		}
	}
	visit(whole, byOwner)
}

// route checks the shape of one route, without those inside it.
func (c *checker) route(a *model.Activity, r *model.Route) {
	before := c.errors
	switch r.Kind {
	case model.To:
		c.target(r)
	case model.End, model.Stop, model.Fail:
		if r.Name == "" && r.Kind == model.Fail {
			c.errorf(r.Line, "a failure needs a name; write it like {fail: withdrawn}")
		} else if r.Name != "" && !isLine(r.Name, maxLine) {
			c.errorf(r.Line, "%s must be one line of at most %d characters; shorten it", quote(r.Name), maxLine)
		}
	case model.Notify, model.Raise, model.Cancel: // see letter, signals and cancelled
	case model.Resume, model.Retry: // see comebacks
	case model.All, model.First, model.Any, model.Await:
		if len(r.Branches) == 0 || r.Name != "" {
			c.errorf(r.Line, "this %q of %s needs a list of branches; add at least one", r.Kind, quote(a.Name))
		}
	default:
		if c.brokenRoutes = true; !reported(*r) {
			c.errorf(r.Line, "%s has a route of the unknown kind %s; update LWE", quote(a.Name), quote(string(r.Kind)))
		}
	}
	if len(r.Branches) > 0 && r.Kind != model.All && r.Kind != model.Any && !exclusive(r) {
		c.errorf(r.Line, "only all, first, any and await have branches; mend the routes of %s", quote(a.Name))
	}
	if r.Kind != model.Notify && r.Subject+r.Message != "" || r.Kind != model.To && r.Result != "" {
		c.errorf(r.Line, "a route of %s has a text or result that belongs to another kind; mend it", quote(a.Name))
	}
	if c.errors > before {
		c.brokenRoutes = true
	} else if len(r.Branches) > 0 {
		c.branches(a, r)
	}
}

// exclusive reports whether the route takes exactly one of its branches.
func exclusive(r *model.Route) bool { return r.Kind == model.First || r.Kind == model.Await }

// reported reports whether the route stands for one that package source could not read and has already named.
// A path that arrives compiled has no lines, so it cannot pass one off.
func reported(r model.Route) bool { return r.Kind == "" && r.Line > 0 }

func (c *checker) target(r *model.Route) {
	switch {
	case c.isActivity[r.Name]:
		c.result(r)
	case r.Name == string(model.Stop) || r.Name == string(model.Fail):
		c.errorf(r.Line, "%s is not an activity; as a route it is written {%s: REASON}", quote(r.Name), r.Name)
	default:
		c.errorf(r.Line, "%s is not an activity%s", quote(r.Name),
			c.hint(r.Name, append(slices.Clip(c.activities), "end")))
	}
}

// result checks what a route brings to the end of a subflow.
func (c *checker) result(r *model.Route) {
	if r.Result == "" {
		return
	}
	to := &c.path.Activities[slices.Index(c.activities, r.Name)]
	if !to.Subflow || !isLine(r.Result, maxLine) || !slices.ContainsFunc(to.Outcomes, func(o model.Outcome) bool {
		return o.Name == "" || o.Name == r.Result
	}) {
		c.errorf(to.LineOf("outcomes"), `%s has no outcome for its subflow's result %s; add one, or use "next"`,
			quote(to.Name), quote(r.Result))
	}
}

func (c *checker) unawaited(a *model.Activity, r *model.Route) {
	if r.On != "" {
		c.errorf(r.Line, `a route of %s waits for %s outside an "await"; move it into one`, quote(a.Name), quote(r.On))
	}
}

func (c *checker) await(r *model.Route) {
	seen, timed := distinct{}, false
	for _, branch := range r.Branches {
		line := branch.LineOf("on")
		if !isTime(branch.On) {
			c.once(seen, line, "signal", branch.On)
			continue
		}
		if timed {
			c.errorf(line, `this "await" already has a time, and only the earlier could come; keep one, and put `+
				`another "await" in its route`)
		}
		timed = true
	}
}

func (c *checker) unguarded(r *model.Route) {
	if r.If != "" {
		c.errorf(r.LineOf("if"), `the guard %s is not in a "first" or an "any"; move it into one`, quote(r.If))
	}
}

func (c *checker) branches(a *model.Activity, r *model.Route) {
	for i := range r.Branches {
		if r.Kind == model.All || r.Kind == model.Await {
			c.unguarded(&r.Branches[i])
		}
		if r.Kind != model.Await {
			c.unawaited(a, &r.Branches[i])
		}
	}
	if r.Kind == model.Await {
		c.await(r)
	}
	if r.Kind == model.All || r.Kind == model.Await || slices.ContainsFunc(r.Branches, reported) {
		return
	}
	var otherwise []int
	for i, branch := range r.Branches {
		if branch.If == "" {
			otherwise = append(otherwise, i)
		}
	}
	switch {
	case len(otherwise) == 0:
		c.warnf(r.Line, `if no guard of this %q holds, the holder of %s is refused; add a last branch without "if"`,
			r.Kind, quote(a.Name))
	case len(otherwise) > 1:
		c.errorf(r.Branches[otherwise[1]].Line,
			`this %q of %s already has a branch without "if"; give this one a guard`,
			r.Kind, quote(a.Name))
	case r.Kind == model.First && otherwise[0] != len(r.Branches)-1:
		c.errorf(r.Branches[otherwise[0]].Line,
			`this branch of %s has no "if", so those after it are never taken; move it to the end`, quote(a.Name))
	}
}
