package bpmn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// assemble names the steps and returns them as a path.
func (b *builder) assemble(fallback string) *model.Path {
	b.giveRoles()
	p := *b.own.path()
	p.Fields, p.Roles, p.Signals = b.finishFields(), b.usedRoles(), b.declareSignals()
	main := b.steps[0].scope.pool
	if b.own == nil {
		p.Description = paragraphs(describe(b.root.first("collaboration")), describe(main))
	}
	p.Name = b.pathName(main, fallback)

	taken, final := names{"end": true, string(model.Resume): true, string(model.Retry): true}, map[string]string{}
	for _, s := range b.steps {
		if s.restored != "" {
			final[s.Name] = taken.claim(s.restored, "_")
		}
	}
	b.origins = map[string]*element{}
	for _, helpers := range []bool{false, true} { // people's work has the first pick
		for _, s := range b.steps {
			if s.helper != helpers {
				continue
			}
			if s.helper && s.Title == title(s.origin) {
				s.Title = helperTitle(s)
			}
			if s.restored == "" {
				final[s.Name] = taken.claim(cmp.Or(slug(s.Title), "task"), "_")
			}
			b.origins[final[s.Name]] = s.origin
		}
	}
	for _, s := range b.steps {
		a := s.Activity
		if a.Name = final[s.Name]; a.Title == model.Humanise(a.Name) {
			a.Title = ""
		}
		replaceRoutes(&a, func(r route) route {
			if r.Kind == model.To || r.Kind == model.Cancel {
				r.Name = cmp.Or(final[r.Name], r.Name)
			}
			return r
		})
		p.Activities = append(p.Activities, a)
	}
	return &p
}

// helperTitle says what an automatic step does, where its element's name would not.
func helperTitle(s *step) string {
	switch e := s.origin; {
	case e.isActivity() && !e.is("receiveTask"):
		return oneLine("Start of "+s.Title, maxTitle)
	case e.name() != "" || !e.isGateway():
		return s.Title
	case s.Join != 0:
		return "Collect the branches"
	}
	return "Send it on"
}

// pathName prefers the names that people give to those that tools make up.
func (b *builder) pathName(main *element, fallback string) string {
	candidates := []string{main.name(), main.pool.name(), b.root.name()}
	if len(b.pools) > 1 {
		candidates = []string{b.root.first("collaboration").name(), b.root.name(), fallback, main.name()}
	}
	for _, name := range candidates {
		if !slices.Contains([]string{"", "model", "process", "pool", "definitions", "collaboration"}, slug(name)) {
			return oneLine(name, maxTitle)
		}
	}
	return cmp.Or(oneLine(fallback, maxTitle), "Imported path")
}

// originOf returns the element that an activity comes from, or else the model.
func (b *builder) originOf(activity string) *element { return cmp.Or(b.origins[activity], b.root) }

// noteTheRest lists what the steps do not show: nodes that nothing leads to, and everything around the flow.
func (b *builder) noteTheRest() {
	for _, node := range b.nodes {
		hidden := node.parent.isNode() && !b.reached[node.parent] || node.host != nil && !b.reached[node.host]
		if !b.reached[node] && !hidden && !node.settings.derived() {
			b.leaveOut(node, "no way from the start leads to it")
		}
	}
	for _, participant := range b.collaborating("participant") {
		if len(b.find(participant.attr("processRef")).having((*element).isNode)) == 0 {
			b.leaveOut(participant, "the model shows none of its work, so it has no role")
		} else if participant.first("participantMultiplicity") != nil && participant.first("participantMultiplicity").attr("maximum") != "1" {
			b.approximate(participant, "it stands for one party, and not for several")
		}
	}
	for _, flow := range b.collaborating("messageFlow") {
		if !flow.source.isNode() || !flow.target.isNode() {
			b.leaveOut(flow, "it does not join two activities or events, so people pass that message on themselves")
		}
	}
	tools := map[string]bool{}
	b.root.walk(func(e *element) {
		switch {
		case e.is("textAnnotation") && !slices.ContainsFunc(e.associated, (*element).isActivity):
			b.leaveOut(e, "it belongs to no task, so its text is in no instructions: %s", oneLine(prose(e.first("text").content()), maxTitle))
		case e.is("sequenceFlow") && (!e.source.isNode() || !e.target.isNode()):
			b.leaveOut(e, "it does not join two activities, events or gateways")
		case e.is("group", "choreography", "conversation"):
			b.leaveOut(e, "it does not change who does what")
		case e.isActivity() && (cmp.Or(e.attr("startQuantity"), "1") != "1" || cmp.Or(e.attr("completionQuantity"), "1") != "1"):
			b.leaveOut(e, "its quantities are ignored: one arrival starts it, and one leaves it")
		case e.is("extensionElements") && e.parent.process() != nil:
			for _, extension := range e.children {
				tools[extension.kind] = tools[extension.kind] || extension.space != ownSpace &&
					!slices.Contains([]string{"formData", "formDefinition", "userTaskForm"}, extension.kind)
			}
		case e.isNode():
			for _, a := range e.attrs {
				tools[a.Name.Local] = tools[a.Name.Local] || a.Name.Space != "" && a.Name.Space != "xmlns"
			}
		}
	})
	maps.DeleteFunc(tools, func(_ string, foreign bool) bool { return !foreign })
	if len(tools) > 0 {
		b.leaveOut(b.root, "its tool's own settings are not carried over, apart from performers, form fields and outputs (%s)",
			cut(strings.Join(slices.Sorted(maps.Keys(tools)), ", "), 2*maxTitle))
	}
}
