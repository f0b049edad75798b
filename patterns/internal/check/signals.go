package check

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// signalUses holds, for each signal, the first line on which the path raises it, or listens for it.
type signalUses map[string]int

func (u signalUses) note(name string, line int) {
	if _, known := u[name]; !known {
		u[name] = line
	}
}

func isTime(text string) bool {
	_, err := model.ParseSpan(text)
	return err == nil
}

func (c *checker) noteSignals(a *model.Activity) {
	if a.Signal != "" {
		c.raised.note(a.Signal, a.LineOf("signal"))
	}
	if a.After != "" {
		c.heard.note(a.After, a.LineOf("after"))
	}
	for _, rule := range a.Rules {
		if rule.When == model.Signalled {
			c.heard.note(rule.Of, rule.LineOf("when"))
		}
	}
	a.Walk(func(r *model.Route) {
		if r.Kind == model.Raise {
			c.raised.note(r.Name, r.Line)
		}
		for _, branch := range r.Branches {
			if r.Kind == model.Await && !isTime(branch.On) {
				c.heard.note(branch.On, branch.LineOf("on"))
			}
		}
	})
}

func (c *checker) signals() {
	seen, raisable := distinct{}, maps.Clone(c.raised)
	for _, s := range c.path.Signals {
		c.once(seen, s.Line, "signal", s.Name)
		c.declaredSignal(s)
		if len(s.By) > 0 {
			raisable.note(s.Name, s.Line)
		} else {
			c.signalName(s.Line, s.Name)
		}
	}
	sources, listened := slices.Sorted(maps.Keys(raisable)), slices.Sorted(maps.Keys(c.heard))
	misspelt := map[string]bool{}
	for _, name := range listened {
		if _, known := raisable[name]; !known && c.errors <= maxFindings {
			misspelt[c.unraised(name, sources)] = true
		}
	}
	for _, name := range sources {
		_, heard := c.heard[name]
		if c.signalName(raisable[name], name) && !heard && !misspelt[name] && !c.brokenRoutes {
			c.warnf(raisable[name], `nothing listens for the signal %s; add an "await", an "after" or a rule, or `+
				"remove it", quote(name))
		}
	}
	c.echoes()
}

// unraised reports a signal that is waited for in vain, and returns the one that was probably meant.
func (c *checker) unraised(name string, sources []string) string {
	line, meant := c.heard[name], model.Suggest(name, sources)
	if _, err := model.ParseSpan(name); err != nil && meant == "" && name != "" && name[0] >= '0' && name[0] <= '9' {
		c.errorf(line, "%v", err)
	} else if meant != "" {
		c.errorf(line, "nothing can raise the signal %s; did you mean %s?", quote(name), quote(meant))
	} else {
		c.errorf(line, `nothing can raise the signal %s; say who may under "signals", or give an activity that "signal"`,
			quote(name))
	}
	return meant
}

func (c *checker) signalName(line int, name string) bool {
	before := c.errors
	if c.name(line, "a signal", name); isTime(name) {
		c.errorf(line, "%s is a length of time, so it cannot be the name of a signal; rename it", quote(name))
	}
	return c.errors == before
}

func (c *checker) declaredSignal(s model.Signal) {
	seen := distinct{}
	for _, name := range s.By {
		line := s.LineOf("by:"+name, "by")
		c.once(seen, line, "role", name)
		c.role(line, name)
	}
	c.namedRoles(s.Pos, s.Names)
	if line, raised := c.raised[s.Name]; raised && len(s.Names) > 0 {
		c.errorf(line, `the signal %s names people, so only a person can raise it; use another signal here`,
			quote(s.Name))
	}
}

// echoes reports rules that raise one another's signals for ever.
func (c *checker) echoes() {
	var rules []model.Rule
	for _, a := range c.path.Activities {
		for _, rule := range a.Rules {
			if rule.When == model.Signalled && rule.Do == model.Tell && rule.Route != nil &&
				rule.Route.Kind == model.Raise {
				rules = append(rules, rule)
			}
		}
	}
	raises := map[string][]model.Rule{}
	for _, rule := range rules {
		raises[rule.Of] = append(raises[rule.Of], rule)
	}
	open, done := map[string]bool{}, map[string]bool{}
	var visit func(string)
	visit = func(name string) {
		if done[name] {
			return
		}
		open[name], done[name] = true, true
		for _, rule := range raises[name] {
			if open[rule.Route.Name] {
				c.errorf(rule.Line, "this rule raises %s, which sets it off again without end; raise another signal",
					quote(rule.Route.Name))
			}
			visit(rule.Route.Name)
		}
		open[name] = false
	}
	for _, rule := range rules {
		visit(rule.Of)
	}
}

var zoneName = regexp.MustCompile(`^[A-Z][\w+-]{1,30}(/[\w+-]{1,30}){0,2}$`)

func (c *checker) calendar() {
	p := c.path
	if p.Zone != "" && (!zoneName.MatchString(p.Zone) || p.Zone == "Local") {
		c.errorf(p.LineOf("timezone"), "%s is not a time zone; write it like Europe/Warsaw, America/New_York or UTC",
			quote(p.Zone))
	}
	for _, day := range p.Holidays {
		if _, err := time.Parse(time.DateOnly, day); err != nil {
			c.errorf(p.LineOf("holidays"), "the holiday %s is not a date; write it like 2026-03-31", quote(day))
		}
	}
}
