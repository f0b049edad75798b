package check

import (
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// longer reports whether both texts are lengths of time, of which the first is the longer whenever they start.
func longer(text, other string) bool {
	a, errA := model.ParseSpan(text)
	b, errB := model.ParseSpan(other)
	return errA == nil && errB == nil && a.Exceeds(b)
}

// timing finds deadlines and rules that can never work as written.
func (c *checker) timing(a *model.Activity) {
	if longer(a.NotBefore, a.Due) {
		c.errorf(a.LineOf("due"), "%s is due after %s, but may not start before %s, and both count from its arrival; "+
			`make "due" the longer`, quote(a.Name), a.Due, a.NotBefore)
	}
	for _, rule := range a.Rules {
		if early, found := strings.CutPrefix(rule.Of, "-"); found && rule.When == model.Due && longer(early, a.Due) {
			c.errorf(rule.LineOf("when"), "%s is before %s arrives, which is due after %s; write a shorter time",
				quote("due"+rule.Of), quote(a.Name), a.Due)
		}
		if role := c.path.Role(a.By); rule.Do == model.Reassign && rule.Name == a.By && role != nil && !role.Many &&
			len(role.Fixed) < 2 {
			c.errorf(rule.LineOf("do"), "%s is already with %s, so this rule gives it to nobody; name another role",
				quote(a.Name), quote(a.By))
		}
	}
}
