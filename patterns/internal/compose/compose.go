// Package compose writes a subflow into the path that uses it, so that a compiled path is whole in itself.
package compose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// Call is what an activity says about its subflow.
type Call struct {
	Activity string
	With     []Link
}

// Section is the part of "with" in which a link is written.
type Section string

// The sections. A link outside them is a role or a part, whichever the subflow has.
const (
	Flat  Section = ""
	Roles Section = "roles"
	Parts Section = "parts"
	In    Section = "in"
	Out   Section = "out"
)

// Link says that a name in the subflow stands for one in the path that uses it.
type Link struct {
	Line        int
	Section     Section
	Own, Parent string
}

// Report takes a mistake, or a warning, at the Line of a Pos.
type Report func(line int, warning bool, message string)

type inliner struct {
	parent, sub *model.Path
	// call is the parent's activity, which becomes the merger at the subflow's end.
	call *model.Activity
	// outer and inner are the views of the two paths as they were.
	outer, inner *model.Views
	// names lists the subflow's activities as they were.
	names []string
	// roles gives the parent's name for each role of the subflow.
	roles map[string]string
	parts []Link
	// group is the parent's field that holds the subflow's private fields.
	group  string
	report Report
	failed bool
}

var quote = model.Quote

func (in *inliner) errorf(line int, format string, args ...any) {
	in.failed = true
	in.report(line, false, fmt.Sprintf(format, args...))
}

// Inline moves the subflow into the parent. Both must have been read without mistakes, and the subflow's own subflows
// inlined. If it reports a mistake it returns false, and neither path is of further use.
func Inline(parent *model.Path, call Call, sub *model.Path, report Report) bool {
	at := indexOf(parent, call.Activity)
	in := &inliner{
		parent: parent, sub: sub, call: &parent.Activities[at], report: report,
		outer: model.NewViews(parent), inner: model.NewViews(sub), roles: map[string]string{},
	}
	if len(sub.Activities) == 0 {
		in.errorf(in.call.LineOf("subflow"), "the subflow of %s has no activities; add some", quote(call.Activity))
		return false
	}
	for _, a := range sub.Activities {
		in.names = append(in.names, a.Name)
	}
	in.nameGroup()
	for _, link := range call.With {
		in.link(link)
	}
	if !in.failed {
		in.castRoles()
	}
	if in.failed {
		return false
	}
	activities := make([]model.Activity, len(sub.Activities))
	for i := range sub.Activities {
		activities[i] = in.activity(i)
	}
	in.endings(activities)
	in.handDown(activities)
	in.signals()
	in.services()
	in.startingFiles()
	in.fields()
	in.redirect()
	in.closeCall()
	parent.Confidential = parent.Confidential || sub.Confidential
	parent.Activities = slices.Insert(parent.Activities, at, activities...)
	return !in.failed
}

func indexOf(p *model.Path, activity string) int {
	return slices.IndexFunc(p.Activities, func(a model.Activity) bool { return a.Name == activity })
}

// inside returns the parent's name for an activity, role or service that is the subflow's own.
func (in *inliner) inside(name string) string {
	if name == "" {
		return ""
	}
	return in.call.Name + "." + name
}

func (in *inliner) target(line int, name string) string {
	if !slices.Contains(in.names, name) {
		in.errorf(line, "%s is not an activity%s", quote(name), model.Hint(name, append(slices.Clip(in.names), "end")))
	}
	return in.inside(name)
}

// activity returns one of the subflow's activities in the parent's words.
func (in *inliner) activity(i int) model.Activity {
	a := in.sub.Activities[i]
	a.Read, a.Hide, a.Edit = in.view(&in.sub.Activities[i])
	a.Name, a.Service, a.Merge = in.inside(a.Name), in.inside(a.Service), in.inside(a.Merge)
	a.By, a.Names = in.role(a.LineOf("by"), a.By), in.roleList(a.LineOf("names"), a.Names)
	a.Due, a.NotBefore = in.moment(a.LineOf("due"), a.Due), in.moment(a.LineOf("not_before"), a.NotBefore)
	if a.Each != "" && a.Each != model.EachPerson {
		a.Each = in.part(a.LineOf("each"), a.Each)
	}
	for i, name := range a.Cancel {
		a.Cancel[i] = in.target(a.LineOf("cancel"), name)
	}
	for i := range a.Rules {
		in.rule(&a.Rules[i])
	}
	if r := a.Recovers; r != nil {
		a.Recovers = &model.Recovers{Failure: r.Failure, In: cmp.Or(in.inside(r.In), in.call.Name), After: in.inside(r.After)}
	}
	if a.Uses != nil {
		for i, to := range a.Uses.Letters {
			a.Uses.Letters[i].Role = in.role(a.LineOf("uses"), to.Role)
		}
	}
	a.Walk(in.route)
	return a
}

func (in *inliner) rule(rule *model.Rule) {
	rule.If = in.expression(rule.LineOf("if"), rule.If)
	if rule.When == model.Changed {
		rule.Of = in.part(rule.LineOf("when"), rule.Of)
	}
	switch rule.Do {
	case model.Reassign:
		rule.Name = in.role(rule.LineOf("do"), rule.Name)
	case model.Run:
		rule.Name = in.inside(rule.Name)
	}
}

func (in *inliner) route(r *model.Route) {
	r.If = in.expression(r.LineOf("if"), r.If)
	switch r.Kind {
	case model.To, model.Cancel:
		r.Name = in.target(r.Line, r.Name)
	case model.Notify:
		line := r.LineOf("message", "template")
		r.Name, r.Subject, r.Message = in.role(r.Line, r.Name), in.text(line, r.Subject), in.text(line, r.Message)
	}
}

// handDown gives the subflow's activities what the parent's activity says about starting and holding it.
func (in *inliner) handDown(activities []model.Activity) {
	call, first := in.call, &activities[0]
	give := func(key string, to *model.Activity, has *string, given string) {
		if given == "" || given == *has {
			return
		}
		if *has != "" {
			in.errorf(call.LineOf(key), "%s already has its own %q; remove one of the two", quote(to.Name), key)
		}
		*has, to.Lines[key] = given, call.LineOf(key)
	}
	give("after", first, &first.After, call.After)
	give("not_before", first, &first.NotBefore, call.NotBefore)
	if in.outer.Leaf(call.NotBefore) != nil {
		first.Read = union(first.Read, call.NotBefore)
	}
	if call.Instructions != "" && first.Instructions != "" {
		call.Instructions += "\n\n"
	}
	first.Instructions = call.Instructions + first.Instructions
	for i := range activities {
		a := &activities[i]
		if a.Recovers != nil {
			continue
		}
		if a.Ask = a.Ask || call.Ask && !a.Auto; a.Join == 0 {
			give("lock", a, &a.Lock, call.Lock)
		}
	}
	call.After, call.NotBefore, call.Instructions, call.Lock, call.Ask = "", "", "", "", false
}

// closeCall turns the parent's activity into the merger at which the subflow ends. Its holder may be an outsider
// to the parent, so by default it reads only what is mapped, and what its own routes need.
func (in *inliner) closeCall() {
	call := in.call
	call.Join, call.Auto, call.Subflow = model.JoinAll, true, true
	if call.Read != nil {
		return
	}
	call.Read = []string{}
	for _, link := range in.parts {
		call.Read = union(call.Read, link.Parent)
	}
	for _, name := range namesUsed(call) {
		for _, leaf := range in.outer.Under(name) {
			call.Read = union(call.Read, leaf.Part)
		}
	}
}

// signals are shared by name, so whoever either path allows may raise one.
func (in *inliner) signals() {
	for _, s := range in.sub.Signals {
		at := slices.IndexFunc(in.parent.Signals, func(other model.Signal) bool { return other.Name == s.Name })
		if at < 0 {
			at = len(in.parent.Signals)
			in.parent.Signals = append(in.parent.Signals, model.Signal{Pos: s.Pos, Name: s.Name})
		}
		shared := &in.parent.Signals[at]
		shared.By = union(shared.By, in.roleList(s.LineOf("by"), s.By)...)
		shared.Names = union(shared.Names, in.roleList(s.LineOf("names"), s.Names)...)
		shared.Transient = shared.Transient || s.Transient
	}
}

func (in *inliner) services() {
	p := in.parent
	for _, name := range slices.Sorted(maps.Keys(in.sub.Services)) {
		own := slices.DeleteFunc(slices.Clone(in.sub.Aliases), func(a model.Alias) bool { return a.Service != name })
		if len(own) == 0 { // or else it is from a subflow further in
			for _, leaf := range in.inner.Leaves {
				own = append(own, model.Alias{Name: leaf.Part, Part: leaf.Part})
			}
		}
		for _, alias := range own {
			p.Aliases = append(p.Aliases, model.Alias{Service: in.inside(name), Name: alias.Name, Part: in.field(0, alias.Part)})
		}
		p.Services = put(p.Services, in.inside(name), in.sub.Services[name])
		p.Origins.Services = put(p.Origins.Services, in.inside(name), in.sub.Origins.Services[name])
	}
}

func (in *inliner) startingFiles() {
	for _, from := range in.sub.Origins.Starting {
		in.parent.Origins.Starting = append(in.parent.Origins.Starting, model.Starting{
			Folder: from.Folder,
			Takes: func(part string) bool {
				return from.Takes(part) &&
					slices.ContainsFunc(in.parts, func(link Link) bool { return model.Matches(link.Own, part) })
			},
		})
	}
}

func put(m map[string]string, key, value string) map[string]string {
	if m == nil {
		m = map[string]string{}
	}
	m[key] = value
	return m
}

func union(list []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}
