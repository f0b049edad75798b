package compose

import (
	"slices"

	"example.org/lwe/patterns/internal/model"
)

// view spells out what one of the subflow's activities reads and edits, so that no default reaches into the parent.
func (in *inliner) view(a *model.Activity) (read, hide, edit []string) {
	for key, names := range map[string][]string{"read": a.Read, "hide": a.Hide, "edit": a.Edit} {
		for _, name := range names {
			if isField(name) && len(leavesOf(in.inner, name)) == 0 {
				in.errorf(a.LineOf(key+":"+name, key), "%s is not a part%s", quote(name),
					model.Hint(name, partNames(in.inner)))
			}
		}
	}
	read, edit = []string{}, []string{}
	// A first activity reads what it edits by default, but here that default may not reach the part.
	reader := *a
	for _, leaf := range in.inner.Leaves {
		name, link := in.field(a.Line, leaf.Part), in.linkOf(leaf.Part)
		edits := in.inner.Edits(a, leaf.Part) || slices.Contains(a.Edit, leaf.Part)
		switch {
		case edits && (link == nil || link.Section == Out || a.Edit != nil && in.writable(a, *link)):
			edit = append(edit, name)
		case in.inner.Reads(&reader, leaf.Part):
			read = append(read, name)
		}
	}
	if in.linkOf(model.Comments) != nil && in.inner.Reads(a, model.Comments) {
		read = append(read, model.Comments)
	}
	hide = slices.DeleteFunc(slices.Clone(a.Hide), isField)
	return append(read, in.filesRead(a)...), hide, append(edit, in.filesEdited(a)...)
}

// writable reports whether an activity that lists a mapped part under "edit" may do so.
func (in *inliner) writable(a *model.Activity, link Link) bool {
	if link.Section == In {
		in.errorf(link.Line, `%s only goes in, but the subflow's %s edits it; put it under "parts" or "out"`,
			quote(link.Own), quote(a.Name))
	}
	return link.Section != In
}

// shared returns the narrower of two patterns of files, if one covers the other.
func shared(a, b string) []string {
	switch {
	case !isFiles(a) || !isFiles(b):
	case covers(a, b):
		return []string{b}
	case covers(b, a):
		return []string{a}
	}
	return nil
}

func (in *inliner) filesRead(a *model.Activity) []string {
	patterns := a.Read
	if patterns == nil {
		patterns = []string{model.Files}
	}
	var read []string
	for _, pattern := range patterns {
		for _, link := range in.parts {
			read = union(read, shared(pattern, link.Own)...)
		}
	}
	return read
}

func (in *inliner) filesEdited(a *model.Activity) []string {
	var edit []string
	for _, link := range in.parts {
		if a.Edit == nil && link.Section == Out && isFiles(link.Own) && in.inner.Edits(a, asFile(link.Own)) {
			edit = union(edit, link.Own)
		}
	}
	for _, pattern := range a.Edit {
		var allowed []string
		var readOnly *Link
		for _, link := range in.parts {
			if both := shared(pattern, link.Own); link.Section != In {
				allowed = append(allowed, both...)
			} else if both != nil {
				readOnly = &link
			}
		}
		switch {
		case pattern == model.Comments:
			edit = append(edit, pattern) // for the checker to refuse
		case !isFiles(pattern) || allowed != nil:
			edit = union(edit, allowed...)
		case readOnly != nil:
			in.writable(a, *readOnly)
		default:
			in.unmapped(pattern)
		}
	}
	return edit
}

// asFile returns a pattern as the name of a file, which "files" alone is not.
func asFile(pattern string) string {
	if pattern == model.Files {
		return model.FilePrefix + "*"
	}
	return pattern
}
