package check

import (
	"slices"

	"example.org/lwe/patterns/internal/model"
)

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
	case model.All, model.First, model.Any:
		if len(r.Branches) == 0 || r.Name != "" {
			c.errorf(r.Line, "this %q of %s needs a list of branches; add at least one", r.Kind, quote(a.Name))
		}
	default:
		if c.brokenRoutes = true; !reported(*r) {
			c.errorf(r.Line, "%s has a route of the unknown kind %s; update LWE", quote(a.Name), quote(string(r.Kind)))
		}
	}
	if len(r.Branches) > 0 && r.Kind != model.All && r.Kind != model.First && r.Kind != model.Any {
		c.errorf(r.Line, "only all, first and any have branches; mend the routes of %s", quote(a.Name))
	}
	if c.errors > before {
		c.brokenRoutes = true
	} else if len(r.Branches) > 0 {
		c.branches(a, r)
	}
}

// reported reports whether the route stands for one that package source could not read and has already named.
// A path that arrives compiled has no lines, so it cannot pass one off.
func reported(r model.Route) bool { return r.Kind == "" && r.Line > 0 }

func (c *checker) target(r *model.Route) {
	switch {
	case slices.Contains(c.activities, r.Name):
	case r.Name == string(model.Stop) || r.Name == string(model.Fail):
		c.errorf(r.Line, "%s is not an activity; as a route it is written {%s: REASON}", quote(r.Name), r.Name)
	default:
		c.errorf(r.Line, "%s is not an activity%s", quote(r.Name),
			c.hint(r.Name, append(slices.Clip(c.activities), "end")))
	}
}

func (c *checker) unguarded(r *model.Route) {
	if r.If != "" {
		c.errorf(r.LineOf("if"), `the guard %s is not in a "first" or an "any"; move it into one`, quote(r.If))
	}
}

func (c *checker) branches(a *model.Activity, r *model.Route) {
	if r.Kind == model.All {
		for i := range r.Branches {
			c.unguarded(&r.Branches[i])
		}
		return
	}
	if slices.ContainsFunc(r.Branches, reported) {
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
