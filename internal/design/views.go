package design

import (
	"errors"
	"slices"
	"strings"
)

// Access is what an activity may do with a part.
type Access uint8

// The kinds of access, each of which includes the one before.
const (
	Hidden Access = iota
	Reads
	Edits
)

// The parts that are not fields.
const (
	Files    = "files"
	Comments = "comments"
)

func covers(list []string, part string) bool {
	return slices.ContainsFunc(list, func(name string) bool { return includes(name, part) })
}

// includes reports whether a name in a view is the part, or a group or folder that holds it.
func includes(name, part string) bool {
	rest, found := strings.CutPrefix(part, strings.TrimSuffix(name, "/"))
	return found && (rest == "" || rest[0] == '/' || rest[0] == '.' && !strings.Contains(name, "/"))
}

// FileParts returns the patterns of files that the views name, each once.
func (p *Path) FileParts() []string {
	var all []string
	for _, s := range p.references().views {
		for _, part := range words(s.in.Get(s.key)) {
			if strings.HasPrefix(part, Files+"/") && !slices.Contains(all, part) {
				all = append(all, part)
			}
		}
	}
	return all
}

// Access returns what an activity may do with a part, defaults included.
func (p *Path) Access(activity, part string) Access {
	a := Place{Activities, activity}
	hidden := covers(p.Words(a.To("hide")), part)
	switch {
	case p.Editable(part) && covers(p.Words(a.To("edit")), part):
		return Edits
	case p.Editable(part) && activity == p.First() && !p.Has(a.To("edit")) && !hidden && !p.listedForEdit(part):
		return Edits
	case p.Text(a.To("each")) == part, !hidden && (!p.Has(a.To("read")) || covers(p.Words(a.To("read")), part)):
		return Reads
	}
	return Hidden
}

// Editable reports whether a part is neither the comments nor worked out.
func (p *Path) Editable(part string) bool {
	field := Place{}
	for name := range strings.SplitSeq(part, ".") {
		field = field.To(Fields, name)
	}
	return part != Comments && !p.Has(field.To("value"))
}

func (p *Path) listedForEdit(part string) bool {
	return slices.ContainsFunc(p.root.Get(Activities).Entries(), func(a *node) bool {
		return covers(words(a.Get("edit")), part)
	})
}

func (p *Path) parts() []string {
	var all []string
	for _, leaf := range p.Leaves(Place{Fields}) {
		all = append(all, Part(leaf))
	}
	return all
}

// SetAccess changes what an activity may do with one part, and with no other.
func (p *Path) SetAccess(activity, part string, wanted Access) error {
	switch p.setAccess(activity, part, wanted); {
	case p.Access(activity, part) == wanted:
		return nil
	case wanted == Edits:
		return errors.New("nobody edits comments, or a field that is worked out; let them see it instead")
	}
	return errors.New("a wider setting of this activity covers it, such as the one for all files; change that one first")
}

// ListForEdit lets an activity edit some files, and has its view name them even where it may edit all.
func (p *Path) ListForEdit(activity, pattern string) {
	edit := Place{Activities, activity, "edit"}
	if p.spellOut(activity); !slices.Contains(p.Words(edit), pattern) {
		p.SetWords(edit, append(p.Words(edit), pattern))
	}
}

// spellOut lists what the first activity edits by default.
func (p *Path) spellOut(activity string) {
	if edit := (Place{Activities, activity, "edit"}); activity == p.First() && !p.Has(edit) {
		p.put(edit, wordsLike(nil, slices.DeleteFunc(append(p.parts(), Files), func(part string) bool {
			return p.Access(activity, part) != Edits
		})))
	}
}

func (p *Path) setAccess(activity, part string, wanted Access) {
	a := Place{Activities, activity}
	edit, read, hide := a.To("edit"), a.To("read"), a.To("hide")
	if activity == p.First() && !p.Has(edit) && wanted != Hidden {
		if p.unlist(hide, part); p.Access(activity, part) == wanted && !p.isSerial(part) {
			return
		}
		p.spellOut(activity)
	}
	if wanted == Edits {
		p.unlist(hide, part)
		p.list(edit, part)
		return
	}
	if p.unlist(edit, part); activity != p.First() && len(p.Words(edit)) == 0 {
		p.Remove(edit)
	}
	if wanted == Reads {
		if p.unlist(hide, part); p.Has(read) {
			p.list(read, part)
		}
		return
	}
	if p.unlist(read, part); p.Access(activity, part) != Hidden {
		p.list(hide, part)
	}
}

// isSerial reports whether the part is a serial number, which no activity gives by default.
func (p *Path) isSerial(part string) bool {
	return slices.ContainsFunc(p.Leaves(Place{Fields}), func(leaf Place) bool {
		return Part(leaf) == part && p.Type(leaf) == Serial
	})
}

func (p *Path) list(at Place, part string) {
	if listed := p.Words(at); !covers(listed, part) {
		p.SetWords(at, append(listed, part))
	}
}

// unlist takes a part out of a list. A group that holds it gives way to its other fields.
func (p *Path) unlist(at Place, part string) {
	if !p.Has(at) {
		return
	}
	var kept []string
	for _, name := range p.Words(at) {
		switch {
		case name == part:
		case !includes(name, part) || strings.Contains(part, "/"):
			kept = append(kept, name)
		default:
			kept = append(kept, slices.DeleteFunc(p.parts(), func(leaf string) bool {
				return leaf == part || !includes(name, leaf)
			})...)
		}
	}
	if p.put(at, wordsLike(p.node(at), kept)); kept == nil && at.Name() == "hide" {
		p.Remove(at)
	}
}
