package shape

import (
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/internal/outline"
	"example.org/lwe/patterns/internal/model"
)

// traits collects what there is to know about a node.
type traits []outline.Trait

func (t *traits) when(applies bool, kind outline.TraitKind, text string) {
	if trait := (outline.Trait{Kind: kind, Text: text}); applies && !slices.Contains(*t, trait) {
		*t = append(*t, trait)
	}
}

// named adds a trait if it has a name.
func (t *traits) named(kind outline.TraitKind, name string) {
	t.when(name != "", kind, model.Humanise(name))
}

func (s *Shape) box(a *model.Activity) outline.Node {
	var t traits
	if r := a.Recovers; r != nil {
		t.when(r.In != "", outline.During, s.title(r.In))
		t.when(r.After != "", outline.Once, s.title(r.After))
		return outline.Node{Kind: outline.Recovery, Text: model.Humanise(r.Failure), Activity: r.In, Traits: t}
	}
	n := outline.Node{Kind: outline.Activity, Text: s.title(a.Name), Activity: a.Name}
	if dot := strings.LastIndex(a.Name, "."); dot > 0 {
		t.when(true, outline.Within, s.title(a.Name[:dot]))
	}
	if a.Subflow {
		n.Kind = outline.SubflowEnd
	} else {
		s.noteWork(&t, a)
	}
	t.when(a.Due != "", outline.Due, s.moment(a.Due))
	t.when(a.NotBefore != "", outline.NotBefore, s.moment(a.NotBefore))
	t.named(outline.After, a.After)
	t.named(outline.Raises, a.Signal)
	t.when(len(a.Cancel) > 0, outline.Cancels, s.titles(a.Cancel))
	t.noteRules(a.Rules)
	for _, tree := range s.path.Activities {
		if tree.Recovers != nil && tree.Recovers.In == a.Name {
			t.named(outline.Recovers, tree.Recovers.Failure)
		}
	}
	n.Traits = t
	return n
}

// noteWork says by whom, and how, an activity is done.
func (s *Shape) noteWork(t *traits, a *model.Activity) {
	_, calls := a.Lines["subflow"]
	t.when(calls, outline.Subflow, "")
	t.when(a.Join == model.JoinAll, outline.Join, "")
	t.when(a.Join > 0, outline.Join, strconv.Itoa(a.Join))
	t.when(a.Each == model.EachPerson, outline.Each, "")
	t.when(a.Each != "" && a.Each != model.EachPerson, outline.Each, a.Each)
	if role := s.path.Role(a.By); role != nil {
		t.when(role.Many && a.Each != model.EachPerson, outline.Pool, "")
		t.when(role.Guest, outline.Guest, "")
	}
	t.when(a.External != "", outline.External, "")
	t.when(a.Auto, outline.Automatic, "")
	t.named(outline.Service, a.Service[strings.LastIndex(a.Service, ".")+1:])
	t.named(outline.Lock, a.Lock)
	t.when(a.Protect, outline.Protected, "")
}

func (t *traits) noteRules(rules []model.Rule) {
	for _, rule := range rules {
		switch {
		case rule.Do == model.Remind:
			t.when(true, outline.Reminds, "")
		case rule.Do == model.Reassign:
			t.named(outline.Reassigns, rule.Name)
		case rule.Do == model.Run:
			t.named(outline.Service, rule.Name)
		case rule.Do == model.Tell && rule.Route.Kind == model.Notify:
			t.named(outline.Tells, rule.Route.Name)
		case rule.Do == model.Tell:
			t.named(outline.Raises, rule.Route.Name)
		}
	}
}

// moment returns a span as it is written, and a date field by its label.
func (s *Shape) moment(written string) string {
	if _, err := model.ParseSpan(written); err == nil {
		return written
	}
	if i := slices.IndexFunc(s.path.Fields, func(f model.Field) bool { return f.Name == written && f.Label != "" }); i >= 0 {
		return s.path.Fields[i].Label
	}
	return model.Humanise(written)
}
