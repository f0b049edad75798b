package model

import (
	"strconv"
	"strings"
)

// Unfold rewrites a checked path in place, so that replay has fewer things to know of. What an activity does on every
// completion becomes further branches of its outcomes, and each deferred choice becomes an activity of its own, whose
// outcomes are the signals and the time that it waits for.
func Unfold(p *Path) {
	for i := range p.Activities {
		foldCompletion(&p.Activities[i])
	}
	stays := map[int]int{}
	for i := 0; i < len(p.Activities); i++ { // the list grows, and a choice may hold further ones
		var choices []Activity
		a := &p.Activities[i]
		a.Walk(func(r *Route) {
			if r.Kind != Await {
				return
			}
			choice := Activity{Name: a.Name + "~" + strconv.Itoa(len(choices)+1), By: a.By}
			for _, branch := range r.Branches {
				choice.Outcomes = append(choice.Outcomes, Outcome{Name: branch.On, Route: branch})
			}
			choices, *r = append(choices, choice), Route{Kind: To, Name: choice.Name, If: r.If, On: r.On}
		})
		origin, nested := stays[i]
		if !nested {
			origin = i
		}
		for _, choice := range choices {
			stays[len(p.Activities)], p.Activities = origin, append(p.Activities, choice)
		}
	}
	for choice, origin := range stays {
		p.Activities[choice].Stays = &p.Activities[origin]
	}
}

func foldCompletion(a *Activity) {
	var further []Route
	if a.Signal != "" {
		further = append(further, Route{Kind: Raise, Name: a.Signal})
	}
	for _, name := range a.Cancel {
		further = append(further, Route{Kind: Cancel, Name: name})
	}
	for i, rule := range a.Rules {
		if rule.When != Done || rule.Route == nil {
			continue
		}
		branch := *rule.Route
		if branch.If = rule.If; rule.If != "" {
			branch = Route{Kind: First, Branches: []Route{branch, {Kind: End}}}
		}
		further, a.Rules[i].Route = append(further, branch), nil
	}
	for i, outcome := range a.Outcomes {
		if len(further) > 0 {
			a.Outcomes[i].Route = Route{Kind: All, Branches: append([]Route{outcome.Route}, further...)}
		}
	}
}

// Seen returns the activity whose view applies: for a deferred choice, the one at which the document stays.
func (a *Activity) Seen() *Activity {
	if a.Stays != nil {
		return a.Stays
	}
	return a
}

// Mentions reports whether a letter fills in the field.
func (r *Route) Mentions(field string) bool {
	return strings.Contains(r.Subject+r.Message, "{"+field+"}")
}
