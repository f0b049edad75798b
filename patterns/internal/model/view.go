package model

import (
	"path"
	"slices"
	"strings"
)

// The names of parts that are not fields.
const (
	Files      = "files"
	FilePrefix = "files/"
	Comments   = "comments"
)

// Leaf is a field that is a part of its own: any field but a group, outside lists.
type Leaf struct {
	*Field
	// Part is its name from the top of the document, such as address.city.
	Part string
	// Keyed says that an "each" activity edits it, so that it holds one entry for each of that activity's tasks.
	Keyed bool
	// Split says that an activity has a task for each of its items, so that every item is a part.
	Split bool
}

// Views answers which parts each activity may read and edit. Parts are named as leaves, as files/NAME or as
// Comments; which entry of a keyed or split leaf a task sees is the thread's business.
type Views struct {
	path   *Path
	Leaves []*Leaf
	leaves map[string]*Leaf
}

// NewViews works out the views of a path.
func NewViews(p *Path) *Views {
	v := &Views{path: p, leaves: map[string]*Leaf{}}
	v.addLeaves("", p.Fields)
	for i := range p.Activities {
		a := &p.Activities[i]
		if a.Each == "" {
			continue
		}
		for _, leaf := range v.Leaves {
			if a.Each == leaf.Part {
				leaf.Split = true
			} else if v.Edits(a, leaf.Part) {
				leaf.Keyed = true
			}
		}
	}
	return v
}

func (v *Views) addLeaves(prefix string, fields []Field) {
	for i := range fields {
		field := &fields[i]
		if field.Type == Group {
			v.addLeaves(prefix+field.Name+".", field.Fields)
			continue
		}
		leaf := &Leaf{Field: field, Part: prefix + field.Name}
		v.Leaves = append(v.Leaves, leaf)
		v.leaves[leaf.Part] = leaf
	}
}

// Leaf returns the leaf of that name, or nil.
func (v *Views) Leaf(part string) *Leaf { return v.leaves[part] }

// Under returns the leaves that a dotted name in a view or a guard touches: the leaf itself, the leaves of a group,
// or the list that the name reaches into.
func (v *Views) Under(name string) []*Leaf {
	var found []*Leaf
	for _, leaf := range v.Leaves {
		if within(leaf.Part, name) || within(name, leaf.Part) {
			found = append(found, leaf)
		}
	}
	return found
}

func within(part, group string) bool {
	rest, ok := strings.CutPrefix(part, group)
	return ok && (rest == "" || rest[0] == '.')
}

// FieldOfFile returns the file field whose folder holds this part, or nil. Such a file follows its field's view.
func (v *Views) FieldOfFile(part string) *Leaf {
	name, isFile := strings.CutPrefix(part, FilePrefix)
	folder, _, inFolder := strings.Cut(name, "/")
	if leaf := v.leaves[folder]; isFile && inFolder && leaf != nil && leaf.HoldsFiles() {
		return leaf
	}
	return nil
}

// HoldsFiles reports whether the field is a file, or a list or group with one in it.
func (f *Field) HoldsFiles() bool {
	return f.Type == File || f.Item != nil && f.Item.HoldsFiles() ||
		slices.ContainsFunc(f.Fields, func(inner Field) bool { return inner.HoldsFiles() })
}

// Edits reports whether the activity may change the part. Computed fields are edited by nobody.
func (v *Views) Edits(a *Activity, part string) bool {
	if leaf := v.FieldOfFile(part); leaf != nil {
		part = leaf.Part
	}
	if leaf := v.leaves[part]; part == Comments || leaf != nil && leaf.Value != "" {
		return false
	}
	if a.Edit != nil || a != &v.path.Activities[0] {
		return covers(a.Edit, part)
	}
	for i := range v.path.Activities {
		if covers(v.path.Activities[i].Edit, part) {
			return false
		}
	}
	return !covers(a.Hide, part)
}

// Reads reports whether the activity may see the part.
func (v *Views) Reads(a *Activity, part string) bool {
	a = a.Seen()
	if leaf := v.FieldOfFile(part); leaf != nil {
		part = leaf.Part
	}
	if v.Edits(a, part) || a.Each != "" && Matches(a.Each, part) {
		return true
	}
	return (a.Read == nil || covers(a.Read, part)) && !covers(a.Hide, part)
}

func covers(patterns []string, part string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Matches(pattern, part) })
}

// Matches reports whether one entry of read, hide or edit names the part. A group stands for its fields and a folder
// for all that is in it. File patterns ignore case, as Windows and macOS do; ** stands for any depth of folders.
func Matches(pattern, part string) bool {
	if !strings.HasPrefix(part, FilePrefix) {
		return within(part, pattern)
	}
	pattern = strings.TrimSuffix(pattern, "/")
	if pattern != Files && !strings.HasPrefix(pattern, FilePrefix) {
		return false
	}
	names := strings.Split(strings.ToLower(part), "/")
	// reached[i] says that the pattern so far matches the first i names.
	reached := make([]bool, len(names)+1)
	reached[0] = true
	for glob := range strings.SplitSeq(strings.ToLower(pattern), "/") {
		next := make([]bool, len(reached))
		for i := range next {
			if glob == "**" {
				next[i] = reached[i] || i > 0 && next[i-1]
			} else if i > 0 && reached[i-1] {
				matched, _ := path.Match(glob, names[i-1]) // the checker refuses a malformed pattern
				next[i] = matched || glob == names[i-1]
			}
		}
		reached = next
	}
	return slices.Contains(reached, true)
}
