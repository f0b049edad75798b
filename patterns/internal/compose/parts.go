package compose

import (
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/model"
)

func isFiles(name string) bool {
	return name == model.Files || strings.HasPrefix(name, model.FilePrefix)
}

func isField(name string) bool { return !isFiles(name) && name != model.Comments }

func partNames(v *model.Views) []string {
	var names []string
	for _, leaf := range v.Leaves {
		names = append(names, leaf.Part)
	}
	return append(names, model.Files, model.Comments)
}

// leavesOf returns the leaf of that name, or those of the group.
func leavesOf(v *model.Views, name string) []*model.Leaf {
	return slices.DeleteFunc(v.Under(name), func(leaf *model.Leaf) bool { return !model.Matches(name, leaf.Part) })
}

func (in *inliner) link(link Link) {
	isRole, isPart := in.sub.Role(link.Own) != nil, !isField(link.Own) || len(leavesOf(in.inner, link.Own)) > 0
	switch {
	case link.Section == Flat && isRole && isPart:
		in.errorf(link.Line, `%s is both a role and a field of the subflow; put it under "roles" or "parts" in "with"`,
			quote(link.Own))
	case link.Section == Flat && !isRole && !isPart:
		in.errorf(link.Line, "%s is neither a role nor a part of the subflow%s", quote(link.Own),
			model.Hint(link.Own, append(roleNames(in.sub), partNames(in.inner)...)))
	case link.Section == Roles || link.Section == Flat && isRole:
		in.linkRole(link)
	case !isPart:
		in.errorf(link.Line, "%s is not a part of the subflow%s", quote(link.Own), model.Hint(link.Own, partNames(in.inner)))
	default:
		in.linkPart(link)
	}
}

func (in *inliner) linkPart(link Link) {
	link.Own, link.Parent = strings.TrimSuffix(link.Own, "/"), strings.TrimSuffix(link.Parent, "/")
	if !isField(link.Own) && link.Own != link.Parent {
		in.errorf(link.Line, "files and comments keep their names in a subflow; write %s: %[1]s", link.Own)
		return
	}
	for i, other := range in.parts {
		switch {
		case other.Own == link.Own && other.Parent == link.Parent && (other.Section == In) != (link.Section == In):
			if other.Section == In { // it goes in and comes out
				in.parts[i] = link
			}
			return
		case isField(link.Own) && (overlap(other.Own, link.Own) || overlap(other.Parent, link.Parent)):
			in.errorf(link.Line, `%s: %s overlaps %s: %s in "with"; map each field once`, link.Own, link.Parent,
				other.Own, other.Parent)
			return
		}
	}
	for _, leaf := range leavesOf(in.inner, link.Own) {
		name := link.Parent + strings.TrimPrefix(leaf.Part, link.Own)
		if to := in.outer.Leaf(name); to == nil {
			in.errorf(link.Line, "%s is not a field%s", quote(name), model.Hint(name, partNames(in.outer)))
		} else if !alike(leaf.Field, to.Field) {
			in.errorf(link.Line, "the subflow's %s (%s) cannot stand for %s (%s); give both the same type, items and "+
				"fields", quote(leaf.Part), leaf.Type, quote(name), to.Type)
		}
	}
	in.parts = append(in.parts, link)
}

func overlap(a, b string) bool { return model.Matches(a, b) || model.Matches(b, a) }

// alike reports whether the parent's field holds all that the subflow expects of its own.
func alike(own, parent *model.Field) bool {
	numeric := func(f *model.Field) bool { return f.Type == model.Number || f.Type == model.Money }
	if own.Type != parent.Type {
		return numeric(own) && numeric(parent)
	}
	if own.Item != nil && parent.Item != nil && !alike(own.Item, parent.Item) {
		return false
	}
	return !slices.ContainsFunc(own.Fields, func(f model.Field) bool {
		return !slices.ContainsFunc(parent.Fields, func(g model.Field) bool { return f.Name == g.Name && alike(&f, &g) })
	})
}

// linkOf returns the link that maps a dotted name, or nil if the field is private.
func (in *inliner) linkOf(name string) *Link {
	if at := slices.IndexFunc(in.parts, func(link Link) bool { return model.Matches(link.Own, name) }); at >= 0 {
		return &in.parts[at]
	}
	return nil
}

// nameGroup spells the activity's name as a field that the parent does not have yet.
func (in *inliner) nameGroup() {
	if in.group = strings.ReplaceAll(in.call.Name, "-", "_"); !guard.IsName(in.group) {
		in.group = "_" + in.group
	}
	for guard.IsKeyword(in.group) || !isField(in.group) || slices.ContainsFunc(in.parent.Fields,
		func(f model.Field) bool { return model.Fold(f.Name) == model.Fold(in.group) }) {
		in.group += "_"
	}
}

// field returns the parent's name for a dotted name of the subflow.
func (in *inliner) field(line int, name string) string {
	if len(in.inner.Under(name)) == 0 {
		in.errorf(line, "%s is not a field%s", quote(name), model.Hint(name, partNames(in.inner)))
	}
	if link := in.linkOf(name); link != nil {
		return link.Parent + strings.TrimPrefix(name, link.Own)
	}
	return in.group + "." + name
}

// part is field for a name that may also be of files or the comments, all of which must then be mapped.
func (in *inliner) part(line int, name string) string {
	if isField(name) {
		return in.field(line, name)
	}
	if !slices.ContainsFunc(in.parts, func(link Link) bool { return covers(link.Own, name) }) {
		in.unmapped(name)
	}
	return name
}

func (in *inliner) unmapped(name string) {
	in.errorf(in.call.LineOf("with", "subflow"), `the subflow of %s works on %s; add %s: %[3]s to "with"`,
		quote(in.call.Name), quote(name), name)
}

// covers reports whether a pattern of files names all that another does.
func covers(wide, narrow string) bool {
	return model.Matches(wide, strings.TrimSuffix(narrow, "/")) && (strings.Contains(wide, "**") || !strings.Contains(narrow, "**") ||
		!strings.ContainsAny(wide, "*?["))
}

func (in *inliner) moment(line int, when string) string {
	if _, err := model.ParseSpan(when); err == nil || !guard.IsName(strings.ReplaceAll(when, ".", "")) {
		return when
	}
	return in.field(line, when)
}

func (in *inliner) expression(line int, src string) string {
	return guard.Rename(src, func(name string) string { return in.field(line, name) })
}

func (in *inliner) text(line int, text string) string {
	return model.Placeholder.ReplaceAllStringFunc(text, func(found string) string {
		return "{" + in.field(line, strings.Trim(found, "{}")) + "}"
	})
}

// namesUsed returns the dotted names in an activity's guards and letters.
func namesUsed(a *model.Activity) []string {
	var names []string
	tested := func(src string) {
		if expr, err := guard.Parse(src); err == nil {
			names = append(names, expr.Names()...)
		}
	}
	for _, rule := range a.Rules {
		tested(rule.If)
	}
	a.Walk(func(r *model.Route) {
		tested(r.If)
		for _, match := range model.Placeholder.FindAllStringSubmatch(r.Subject+"\n"+r.Message, -1) {
			names = append(names, match[1])
		}
	})
	return names
}

// fields adds the subflow's private fields to the parent, and hides them from the parent's defaults.
func (in *inliner) fields() {
	private := in.private("", in.sub.Fields)
	if len(private) == 0 {
		return
	}
	// Appending must not move the fields to which the parent's views point.
	in.parent.Fields = append(slices.Clip(in.parent.Fields), model.Field{
		Pos: model.Pos{Line: in.call.Line}, Name: in.group, Type: model.Group, Label: in.call.Title, Fields: private,
	})
	for i := range in.parent.Activities {
		if a := &in.parent.Activities[i]; a != in.call && (a.Read == nil || i == 0 && a.Edit == nil) {
			a.Hide = append(a.Hide, in.group)
		}
	}
}

func (in *inliner) private(prefix string, fields []model.Field) []model.Field {
	var kept []model.Field
	for _, f := range fields {
		f.Check, f.Value = in.expression(f.LineOf("check"), f.Check), in.expression(f.LineOf("value"), f.Value)
		name := prefix + f.Name
		switch {
		case f.Type == model.Group && len(f.Fields) > 0:
			if f.Fields = in.private(name+".", f.Fields); len(f.Fields) > 0 {
				kept = append(kept, f)
			}
		case in.linkOf(name) == nil:
			kept = append(kept, f)
		case in.linkOf(name).Section != In:
			in.shareRules(name, f)
		}
	}
	return kept
}

// shareRules gives the parent's field the rules of the subflow's, where the subflow is what fills it in.
func (in *inliner) shareRules(name string, own model.Field) {
	to := in.outer.Leaf(in.field(own.Line, name))
	if to == nil || to.Value != "" {
		return
	}
	lists := func(part string) func(model.Activity) bool {
		return func(a model.Activity) bool {
			return slices.ContainsFunc(a.Edit, func(pattern string) bool { return model.Matches(pattern, part) })
		}
	}
	fills := own.Value != "" || in.linkOf(name).Section == Out || slices.ContainsFunc(in.sub.Activities, lists(name))
	if own.Check == to.Check {
		own.Check = ""
	}
	switch {
	case !fills || own.Check == "" && own.Value == "" && (to.Required || !own.Required):
	case slices.ContainsFunc(in.parent.Activities, lists(to.Part)):
		in.report(in.linkOf(name).Line, true, "both paths edit "+quote(to.Part)+", so only this one's required, check "+
			"and value apply to it; copy the subflow's to it")
	default:
		if to.Check != "" && own.Check != "" {
			to.Check = "(" + to.Check + ") and (" + own.Check + ")"
		} else {
			to.Check += own.Check
		}
		to.Required, to.Value = to.Required || own.Required, own.Value
	}
}
