package patterns

import (
	"fmt"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// maxRepeats is how often a rule with "every" fires for one task.
const maxRepeats = 100

// rules returns the task's rules. Someone who is only asked for an opinion sets none of them off but those on time.
func (t *task) rules() []model.Rule {
	rules := slices.Clone(t.view.activity.Rules)
	for i, rule := range rules {
		if t.errands != nil && (rule.When == model.Arrived || rule.When == model.Started) || t.onErrand() && rule.Do == model.Reassign {
			rules[i].When = ""
		}
	}
	return rules
}

// watches reports whether a rule of the task waits for the part to change.
func (t *task) watches(part string) bool {
	return slices.ContainsFunc(t.view.activity.Rules, func(rule model.Rule) bool { return watches(rule, part) })
}

func watches(rule model.Rule, part string) bool {
	name, _ := splitPart(part)
	return rule.When == model.Changed && model.Matches(rule.Of, name)
}

// runner returns whose client runs a rule: the owner's for time, since a holder may be silent, and for a task that
// nobody has claimed.
func (c *cut) runner(t *task, rule model.Rule) string {
	if holder := c.tenure(t).holder; holder != "" && rule.When != model.Due {
		return holder
	}
	return c.owner()
}

// fired reports whether the rule has acted on this occasion, or on a later repeat of it.
func (c *cut) fired(t *task, occasion Step) bool {
	for ; ; t = t.opener.task {
		if slices.ContainsFunc(slices.Concat(t.acts, t.moves), func(n *node) bool {
			return c.steps.has(n.index) && n.step.Rule == occasion.Rule && n.step.About == occasion.About && n.step.Repeat >= occasion.Repeat
		}) {
			return true
		}
		if t.errands == nil {
			return false
		}
	}
}

// ruleHolds checks that a step follows one of the task's rules, of the given action, on an occasion that it had.
func (c *cut) ruleHolds(t *task, step Step, action model.Action, epoch int) error {
	rules := t.rules()
	broken := fmt.Errorf("it follows no rule of %q that had cause to act", t.title())
	if step.Rule < 1 || step.Rule > len(rules) {
		return broken
	}
	rule, about := rules[step.Rule-1], c.thread.byID[step.About]
	caused := step.About == ""
	switch rule.When {
	case model.Signalled:
		caused = slices.Contains(c.raisings(t, rule.Of), about)
	case model.Changed:
		caused = about != nil && c.counts(about) && slices.ContainsFunc(about.writes, func(v *version) bool { return watches(rule, v.Part) })
	case model.Arrived, model.Started, model.Due:
	default:
		caused = false
	}
	switch {
	case !caused, step.Epoch != epoch, step.Outcome != "", c.fired(t, step),
		rule.Do != action && (rule.Do != model.Remind || action != model.Tell),
		step.Repeat < 0 || step.Repeat >= repeatsOf(rule):
		return broken
	case step.actor() != c.runner(t, rule):
		return fmt.Errorf("that rule of %q is for the LWE of %s to run, not of %s", t.title(), c.runner(t, rule), step.By)
	}
	return nil
}
