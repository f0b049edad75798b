package bpmn

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// writePath returns a path.yaml that begins with the notes, and a function that gives the activity in a line of it.
func writePath(p *model.Path, notes []Note) (yaml []byte, activityAt func(line int) string) {
	lines := []string{"# Imported from a BPMN model."}
	for _, leftOut := range []bool{false, true} {
		heading := map[bool]string{false: "# Approximated:", true: "# Left out:"}[leftOut]
		for _, note := range notes {
			if note.LeftOut != leftOut {
				continue
			}
			if heading != "" {
				lines, heading = append(lines, "#", heading), ""
			}
			lines = append(lines, wrap("# -", note.String())...)
		}
	}
	lines = append(append(lines, ""), headOf(p).lines(0)...)
	lines = append(lines, "", "activities:")
	starts := map[int]string{}
	for _, a := range p.Activities {
		if a.Recovers != nil {
			continue
		}
		if len(starts) > 0 {
			lines = append(lines, "")
		}
		starts[len(lines)+1] = a.Name
		lines = append(lines, mapping().set("activities", block(mapping().set(a.Name, activityNode(p, &a)))).lines(0)[1:]...)
	}
	return []byte(strings.Join(lines, "\n") + "\n"), func(line int) string {
		for line > 0 && starts[line] == "" {
			line--
		}
		return starts[line]
	}
}

// wrap writes a comment over as many lines as it needs.
func wrap(bullet, text string) []string {
	lines := []string{bullet}
	for word := range strings.FieldsSeq(oneLine(text, maxProse)) {
		if len(lines[len(lines)-1])+len(word) >= lineWidth {
			lines = append(lines, "#  ")
		}
		lines[len(lines)-1] += " " + word
	}
	return lines
}

func block(n *yamlNode) *yamlNode {
	n.tall = true
	return n
}

// section sets a key to a block, unless that is empty.
func (n *yamlNode) section(key string, entries *yamlNode) *yamlNode {
	if len(entries.items) > 0 {
		n.set(key, block(entries))
	}
	return n
}

func headOf(p *model.Path) *yamlNode {
	roles, signals := mapping(), mapping()
	for _, role := range p.Roles {
		roles.set(role.Name, roleNode(role))
	}
	for _, s := range p.Signals {
		if len(s.Names) == 0 && !s.Transient {
			signals.set(s.Name, sequence(s.By))
		} else {
			signals.set(s.Name, mapping().words("by", s.By).words("names", s.Names).flag("transient", s.Transient))
		}
	}
	head := mapping().word("name", p.Name).word("title", p.Title).word("description", p.Description).word("owner", p.Owner).
		word("deputy", p.Deputy).flag("confidential", p.Confidential).word("retain", p.Retain).word("timezone", p.Zone).
		words("holidays", p.Holidays).section("roles", roles).section("signals", signals).section("fields", fieldsNode(p.Fields)).
		section("recovery", recoveryNode(p, ""))
	head.spaced = true
	return head
}

func roleNode(role model.Role) *yamlNode {
	n := mapping()
	switch {
	case role.Starter:
		n.word("is", "starter")
	case len(role.Fixed) == 1 && !role.Many:
		n.word("is", role.Fixed[0])
	default:
		n.words("is", role.Fixed).flag("many", role.Many && len(role.Fixed) == 0)
	}
	n.words("not", role.Not).flag("guest", role.Guest).flag("unencrypted", role.Unencrypted).word("of", role.Of).word("as", role.As)
	if traits := mapping(); len(role.With) > 0 {
		for _, trait := range role.With {
			if !slices.Contains(traits.keys, trait.Column) {
				traits.set(trait.Column, sequence(nil))
			}
			values := traits.items[slices.Index(traits.keys, trait.Column)]
			values.items = append(values.items, scalar(trait.Value))
		}
		n.set("with", traits)
	}
	if role.Count > 0 {
		n.word("count", strconv.Itoa(role.Count))
	}
	return shorthand(n, "is")
}

// shorthand returns the value alone, of a map that has only that key.
func shorthand(n *yamlNode, key string) *yamlNode {
	if len(n.keys) == 1 && n.keys[0] == key {
		return n.items[0]
	}
	return n
}

func fieldsNode(fields []model.Field) *yamlNode {
	n := mapping()
	for _, f := range fields {
		n.set(f.Name, fieldNode(f))
	}
	return n
}

func fieldNode(f model.Field) *yamlNode {
	n := mapping().word("type", string(f.Type)).words("of", f.Choices)
	if f.Item != nil {
		n.set("of", fieldNode(*f.Item))
	}
	return shorthand(n.word("label", f.Label).word("help", f.Help).flag("multiline", f.Multiline).flag("required", f.Required).
		word("check", f.Check).word("value", f.Value).word("format", f.Format).section("fields", fieldsNode(f.Fields)), "type")
}

// recoveryNode returns the catalogue of an activity, or of the whole path.
func recoveryNode(p *model.Path, in string) *yamlNode {
	n := mapping()
	for _, a := range p.Activities {
		if a.Recovers == nil || a.Recovers.In != in {
			continue
		}
		if !slices.Contains(n.keys, a.Recovers.Failure) {
			n.set(a.Recovers.Failure, sequence(nil))
		}
		entries := n.items[slices.Index(n.keys, a.Recovers.Failure)]
		entries.items = append(entries.items, mapping().word("after", a.Recovers.After).set("to", routeNode(a.Outcomes[0].Route)))
	}
	return n
}

func activityNode(p *model.Path, a *model.Activity) *yamlNode {
	n := block(mapping()).word("by", a.By).word("title", a.Title).word("instructions", a.Instructions).flag("auto", a.Auto)
	switch {
	case a.Join == model.JoinAll:
		n.word("join", "all")
	case a.Join == 1:
		n.word("join", "any")
	case a.Join != 0:
		n.word("join", strconv.Itoa(a.Join))
	}
	if a.Else != nil {
		n.set("else", routeNode(*a.Else))
	}
	if a.Each == model.EachPerson {
		n.flag("each", true)
	} else {
		n.word("each", a.Each)
	}
	n.word("after", a.After).word("not_before", a.NotBefore).word("due", a.Due).word("lock", a.Lock).flag("ask", a.Ask).
		flag("protect", a.Protect).word("external", a.External).words("names", a.Names).words("read", a.Read).
		words("hide", a.Hide).words("edit", a.Edit).word("signal", a.Signal).words("cancel", a.Cancel)
	if len(a.Outcomes) == 1 && a.Outcomes[0].Name == "" {
		n.set("next", routeNode(a.Outcomes[0].Route))
	} else {
		outcomes := mapping()
		for _, outcome := range a.Outcomes {
			outcomes.set(outcome.Name, routeNode(outcome.Route))
		}
		n.section("outcomes", outcomes)
	}
	rules := sequence(nil)
	for _, rule := range a.Rules {
		rules.items = append(rules.items, ruleNode(rule))
	}
	return n.section("rules", rules).section("recovery", recoveryNode(p, a.Name))
}

func ruleNode(rule model.Rule) *yamlNode {
	n := mapping()
	if rule.When == model.Signalled || rule.When == model.Changed {
		n.set("when", mapping().word(string(rule.When), rule.Of))
	} else {
		n.word("when", string(rule.When)+rule.Of)
	}
	n.word("if", rule.If).word("every", rule.Every)
	switch {
	case rule.Do == model.Divert:
		return n.set("do", mapping().set("route", routeNode(*rule.Route)))
	case rule.Route != nil:
		return n.set("do", routeNode(*rule.Route))
	case rule.Name != "":
		return n.set("do", mapping().word(string(rule.Do), rule.Name))
	}
	return n.word("do", string(rule.Do))
}

func routeNode(r route) *yamlNode {
	kind, branches := string(r.Kind), sequence(nil)
	switch r.Kind {
	case model.To:
		return scalar(r.Name)
	case model.Resume, model.Retry:
		return scalar(kind)
	case model.End:
		if r.Name == "" {
			return scalar(kind)
		}
	case model.Stop:
		return mapping().word(kind, cmp.Or(r.Name, "stopped"))
	case model.Notify:
		return mapping().word(kind, r.Name).word("subject", r.Subject).word("message", r.Message)
	case model.Cancel:
		return mapping().words(kind, []string{r.Name})
	case model.Await:
		branches = mapping()
		for _, branch := range r.Branches {
			branches.set(branch.On, routeNode(branch))
		}
		return mapping().set(kind, branches)
	case model.First, model.Any:
		for _, branch := range r.Branches {
			branches.items = append(branches.items, mapping().word("if", branch.If).set("to", routeNode(branch)))
		}
		return block(mapping().section(kind, branches))
	case model.All:
		var cancels []string
		for _, branch := range r.Branches {
			if branch.Kind == model.Cancel {
				cancels = append(cancels, branch.Name)
			} else {
				branches.items = append(branches.items, routeNode(branch))
			}
		}
		if cancels != nil {
			branches.items = append(branches.items, mapping().words("cancel", cancels))
		}
		if len(branches.items) == 1 {
			return branches.items[0]
		}
		return mapping().set(kind, branches)
	}
	return mapping().word(kind, r.Name)
}
