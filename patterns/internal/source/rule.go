package source

import (
	"regexp"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// dueEvent matches due, due-2d and due + 1 day, also with the dashes that word processors put in.
var dueEvent = regexp.MustCompile(`^(?i:due) *(?:([-+−–]) *(.*))?$`)

// rules gives one Rule for each action of each rule written. It leaves out those whose mistake it has reported.
func (r *reader) rules(n *node) []model.Rule {
	if n.absent() {
		return nil
	}
	var rules []model.Rule
	for _, item := range n.list() {
		k := r.keys(item, ruleKeys)
		if k["when"].absent() || k["do"].absent() || k["do"].kind == sequence && len(k["do"].children) == 0 {
			r.errorf(item.line, `a rule needs "when" and "do"; write it like {when: due, do: remind}`)
			continue
		}
		rule := model.Rule{Pos: k.pos(item.line), If: r.expression(k["if"]), Every: r.word(k["every"])}
		known := r.event(&rule, k["when"])
		for _, action := range k["do"].list() {
			if one := rule; r.action(&one, action) && known {
				rules = append(rules, one)
			}
		}
	}
	return rules
}

func (r *reader) event(rule *model.Rule, n *node) bool {
	before := r.errors
	if n.kind == mapping {
		k := r.keys(n, eventKeys)
		if len(k) != 1 && r.errors == before {
			r.errorf(n.line, "a rule has one event; write a rule for each")
		}
		for key, of := range k {
			rule.When, rule.Of = model.Event(key), r.word(of)
		}
		return r.errors == before
	}
	word := r.word(n)
	plain := []string{string(model.Arrived), string(model.Started), string(model.Done), string(model.Due)}
	switch match := dueEvent.FindStringSubmatch(word); {
	case match != nil:
		rule.When, rule.Of = model.Due, strings.NewReplacer("−", "-", "–", "-").Replace(match[1])+match[2]
	case slices.Contains(plain, model.Fold(word)):
		rule.When = model.Event(model.Fold(word))
	case r.errors == before:
		r.errorf(n.line, "%s is not an event%s", model.Quote(word),
			model.Hint(word, append(plain, "due-2d", "due+1d", "{signal: NAME}", "{changed: PART}")))
	}
	return r.errors == before
}

func (r *reader) action(rule *model.Rule, n *node) bool {
	before := r.errors
	if n.kind != mapping {
		rule.Do = model.Remind
		if word := r.word(n); model.Fold(word) != string(model.Remind) && r.errors == before {
			r.errorf(n.line, "%s is not an action%s", model.Quote(word), model.Hint(word, []string{"remind",
				"{notify: ROLE, message: TEXT}", "{reassign: ROLE}", "{route: ROUTE}", "{signal: NAME}",
				"{service: NAME}", "{fail: NAME}"}))
		}
		return r.errors == before
	}
	k := r.keys(n, actionKeys)
	switch {
	case k.areLetter():
		rule.Do, rule.Route = model.Tell, new(r.letter(n, k))
	case len(k) != 1:
		if r.errors == before {
			r.errorf(n.line, `an action has one key; to do several things, list them in [ ] after "do"`)
		}
		return false
	case k["reassign"] != nil:
		rule.Do, rule.Name = model.Reassign, r.word(k["reassign"])
	case k["service"] != nil:
		rule.Do, rule.Name = model.Run, r.serviceName(k["service"])
	case k["signal"] != nil:
		rule.Do, rule.Route = model.Tell, new(r.routeOf(model.Raise, k["signal"]))
	case k["fail"] != nil:
		rule.Do, rule.Route = model.Divert, new(r.routeOf(model.Fail, k["fail"]))
	default:
		rule.Do, rule.Route = model.Divert, new(r.route(k["route"]))
	}
	return true
}
