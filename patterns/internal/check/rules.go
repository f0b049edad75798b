package check

import (
	"math/big"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

func (c *checker) rules(node int) {
	a := &c.path.Activities[node]
	c.timing(a)
	for i := range a.Rules {
		rule := &a.Rules[i]
		c.event(node, rule)
		c.action(a, rule)
		c.every(rule)
		byOwner := rule.When == model.Due && rule.Do != model.Run
		c.guard(node, rule.LineOf("if"), rule.If, byOwner)
		if rule.Route != nil {
			c.wholeRoute(node, rule.Route, byOwner)
		}
		if byOwner && c.views.Leaf(a.Due) != nil && !isTime(a.Due) {
			c.ownerReads(a.LineOf("due"), c.under(a.Due))
		}
	}
}

func (c *checker) event(node int, rule *model.Rule) {
	a, line := &c.path.Activities[node], rule.LineOf("when")
	switch rule.When {
	case model.Arrived, model.Started, model.Done:
		if rule.Of != "" {
			c.errorf(line, "the event %s takes nothing after it; remove %s", rule.When, quote(rule.Of))
		}
	case model.Due:
		if a.Due == "" {
			c.errorf(line, `%s has no "due", so this rule never runs; add one, such as due: 2d`, quote(a.Name))
		}
		if rule.Of != "" && (rule.Of[0] != '-' && rule.Of[0] != '+' || !isTime(rule.Of[1:])) {
			c.errorf(line, "%s is not an event; write it like due, due-2d or due+4h", quote("due"+rule.Of))
		}
	case model.Signalled: // see signals
	case model.Changed:
		if c.part(line, rule.Of) && !c.seesSome(node, rule.Of) {
			c.errorf(line, `%s cannot read %s, so it never sees it change; add that to its "read"`, quote(a.Name),
				quote(rule.Of))
		}
	default:
		c.errorf(line, "%s has a rule on the unknown event %s; update LWE", quote(a.Name), quote(string(rule.When)))
	}
}

// seesSome reports whether the activity reads anything that the name of a part covers.
func (c *checker) seesSome(node int, name string) bool {
	a := &c.path.Activities[node]
	switch {
	case name == model.Comments:
		return c.views.Reads(a, name)
	case isFiles(name):
		return a.Read == nil && !slices.Contains(a.Hide, model.Files) || isFiles(a.Each) ||
			slices.ContainsFunc(a.Read, isFiles) || slices.ContainsFunc(a.Edit, isFiles) ||
			c.views.Reads(a, sharedFile(name, name))
	}
	return new(big.Int).And(c.under(name), &c.reads[node]).Sign() != 0
}

func (c *checker) action(a *model.Activity, rule *model.Rule) {
	line := rule.LineOf("do")
	if !wellFormed(rule) {
		c.brokenRoutes = true
		c.errorf(line, "%s has a rule whose action %s is unknown or incomplete; update LWE", quote(a.Name),
			quote(string(rule.Do)))
		return
	}
	switch {
	case rule.Do == model.Run:
		c.service(line, rule.Name)
	case rule.When == model.Done && (rule.Do == model.Remind || rule.Do == model.Reassign):
		c.errorf(line, "once %s is done there is no task to %s; choose another event", quote(a.Name), verbs[rule.Do])
	case rule.Do == model.Reassign && a.Join != 0:
		c.errorf(line, "the merger %s keeps one holder while its branches arrive; remind or notify instead, or "+
			"reassign the activity after it", quote(a.Name))
	case rule.Do == model.Reassign:
		c.role(line, rule.Name)
	}
}

var verbs = map[model.Action]string{model.Remind: "remind anyone of", model.Reassign: "reassign"}

// wellFormed reports whether the rule has what its action needs, and nothing of another's.
func wellFormed(rule *model.Rule) bool {
	switch r := rule.Route; rule.Do {
	case model.Remind:
		return r == nil && rule.Name == ""
	case model.Reassign, model.Run:
		return r == nil
	case model.Tell:
		return r != nil && rule.Name == "" && (r.Kind == model.Notify || r.Kind == model.Raise || reported(*r))
	case model.Divert:
		return r != nil && rule.Name == ""
	}
	return false
}

func (c *checker) every(rule *model.Rule) {
	line := rule.LineOf("every")
	switch _, err := model.ParseSpan(rule.Every); {
	case rule.Every == "":
	case rule.When != model.Due:
		c.errorf(line, `"every" repeats a rule on due, due-2d or the like; change the event, or remove it`)
	case rule.Do != model.Remind && rule.Do != model.Tell:
		c.errorf(line, `"every" repeats only remind, notify and signal; give the other action a rule of its own`)
	case err != nil:
		c.errorf(line, "%v", err)
	case !takesTime(rule.Every):
		c.errorf(line, "a rule cannot repeat every %s; write a longer time", quote(rule.Every))
	}
}

// takesTime reports whether the text is a length of time other than none.
func takesTime(text string) bool { return isTime(text) && strings.ContainsAny(text, "123456789") }

// guard checks a condition, and that whoever decides it can read what it tests.
func (c *checker) guard(node, line int, src string, byOwner bool) {
	if src == "" {
		return
	}
	if c.scopes[node] == nil {
		c.scopes[node] = c.scope(node)
	}
	inputs := c.inputs(c.condition(line, src, c.scopes[node]))
	if hidden := c.unread(node, inputs); hidden != "" {
		c.errorf(line, `this guard tests %s, which %s cannot read; add it to that activity's "read", or `+
			"decide in another", quote(hidden), quote(c.path.Activities[node].Name))
	} else if byOwner {
		c.ownerReads(line, inputs)
	}
}

// ownerReads reports a leaf that the owner's client needs for a rule, and does not get.
func (c *checker) ownerReads(line int, leaves *big.Int) {
	if c.owners == nil {
		c.owners = new(big.Int)
		for node, a := range c.path.Activities {
			if role := c.path.Role(a.By); role != nil && (a.By == c.path.Owner || c.path.Owner == "" && role.Starter) {
				c.owners.Or(c.owners, &c.reads[node])
			}
		}
	}
	if hidden := new(big.Int).AndNot(leaves, c.owners); hidden.Sign() != 0 {
		c.errorf(line, `the owner's LWE runs the rules on "due", and the owner cannot read %s; add it to the "read" of `+
			"one of the owner's activities", quote(c.views.Leaves[hidden.TrailingZeroBits()].Part))
	}
}

func (c *checker) letter(node int, r *model.Route, byOwner bool) {
	a := &c.path.Activities[node]
	c.role(r.LineOf("notify"), r.Name)
	if c.path.Confidential {
		c.errorf(r.Line, "a letter is plain text, which a confidential path never sends; give %s an activity instead",
			quote(r.Name))
	}
	if strings.TrimSpace(r.Message) == "" {
		c.errorf(r.Line, `this letter has no text; add a "message", or a "template" such as letters/accepted.txt`)
	}
	if r.Subject != "" && !isLine(r.Subject, maxLine) {
		c.errorf(r.LineOf("subject"), "a subject must be one line of at most %d characters; shorten it", maxLine)
	}
	line, seen := r.LineOf("message", "template"), map[string]bool{}
	for _, match := range model.Placeholder.FindAllStringSubmatch(r.Subject+"\n"+r.Message, -1) {
		name := match[1]
		if seen[name] || c.errors > maxFindings {
			continue
		}
		seen[name] = true
		switch leaves := c.under(name); {
		case leaves.Sign() == 0:
			c.errorf(line, "%s in this letter is not a field%s", quote(name), c.hint(name, c.parts))
		case c.unread(node, leaves) != "":
			c.errorf(line, `this letter has %s, which %s cannot read; add it to that activity's "read"`,
				quote(c.unread(node, leaves)), quote(a.Name))
		case byOwner:
			c.ownerReads(line, leaves)
		}
	}
}
