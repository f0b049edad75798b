package source

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// inherited returns the last folder's path.yaml laid over those that it extends, and the chain with their folders.
func (r *reader) inherited(chain []folder) (*node, []folder) {
	root := r.tree(chain[len(chain)-1])
	if root == nil || root.child("extends") == nil {
		return root, chain
	}
	extends := root.child("extends")
	f, found := r.folderAt(extends)
	switch {
	case !found:
	case slices.Contains(chain, f):
		r.errorf(extends.line, `%s leads back to this path, which would extend itself; remove one "extends"`,
			model.Quote(extends.text))
	case len(chain) == maxChain:
		r.errorf(extends.line, "more than %d paths extend one another; shorten the chain", maxChain)
	default:
		if base, whole := r.inherited(append(chain, f)); base != nil {
			return r.overlayPath(base, root), whole
		}
	}
	return nil, nil
}

func (n *node) child(key string) *node {
	if n == nil || n.kind != mapping {
		return nil
	}
	if at := slices.IndexFunc(n.children, func(child *node) bool { return child.key == key }); at >= 0 {
		return n.children[at]
	}
	return nil
}

func (n *node) without(keys ...string) *node {
	less := *n
	less.children = slices.DeleteFunc(slices.Clone(n.children), func(c *node) bool { return slices.Contains(keys, c.key) })
	return &less
}

// under returns the long form of a shorthand: a map that has the value under one key.
func (n *node) under(key string) *node {
	outer, inner := *n, *n
	inner.key = key
	outer.kind, outer.children = mapping, []*node{&inner}
	return &outer
}

// combiner says what becomes of a key that both paths have.
type combiner func(base, own *node) *node

func replace(_, own *node) *node { return own }

// overlay lays one map over another. Keys keep their inherited places, and an empty value removes its key.
func (r *reader) overlay(base, own *node, combine combiner) *node {
	if base.kind != mapping || own.kind != mapping {
		return own
	}
	merged := *own
	merged.children = nil
	var known []string
	for _, inherited := range base.children {
		known = append(known, inherited.key)
		if child := own.child(inherited.key); child == nil {
			merged.children = append(merged.children, inherited)
		} else if !child.absent() {
			merged.children = append(merged.children, combine(inherited, child))
		}
	}
	for _, child := range own.children {
		switch {
		case base.child(child.key) != nil:
		case child.absent() && own.key != "roles": // a new role may be left empty
			r.errorf(child.keyLine, "%s is empty, but there is no such key to remove from the inherited path%s",
				model.Quote(child.key), model.Hint(child.key, known))
		case r.slip(own.key, child, known):
		default:
			merged.children = append(merged.children, child)
		}
	}
	return &merged
}

// slip tells of a new entry whose name is nearly an inherited one. That is a mistake, which it reports, if the entry
// could not stand alone.
func (r *reader) slip(section string, entry *node, inherited []string) (mistake bool) {
	meant := model.Suggest(entry.key, inherited)
	switch section {
	case "activities":
		mistake = entry.child("by") == nil && entry.child("subflow") == nil
	case "fields":
		mistake = entry.kind == mapping && entry.child("type") == nil && entry.child("fields") == nil &&
			slices.ContainsFunc(entry.children, describesField)
	}
	// Names such as reviewer and reviewer2 are alike on purpose.
	doubtful := slices.Contains([]string{"roles", "signals", "outcomes"}, section) &&
		!strings.ContainsAny(entry.key+meant, "0123456789")
	if meant == "" || !mistake && !doubtful {
		return false
	}
	r.report(entry.keyLine, !mistake, fmt.Sprintf("%s is new, and changes nothing inherited; did you mean %s?",
		model.Quote(entry.key), model.Quote(meant)))
	return mistake
}

func (r *reader) overlayPath(base, own *node) *node {
	merged := r.overlay(base, own, func(base, own *node) *node {
		switch own.key {
		case "roles":
			return r.overlay(base, own, r.overlayLong("is"))
		case "signals":
			return r.overlay(base, own, r.overlayLong("by"))
		case "fields":
			return r.overlay(base, own, r.overlayField)
		case "activities":
			return r.overlay(base, own, r.overlayActivity)
		}
		return own
	})
	if first := base.child("activities"); first != nil && len(first.children) > 0 && merged.child("start") == nil {
		if name := first.children[0].key; merged.child("activities").child(name) == nil {
			r.errorf(own.child("activities").keyLine, "%s started the inherited path and is removed; add start: and the "+
				"activity that starts this one", model.Quote(name))
		}
	}
	return merged
}

// overlayLong combines entries whose shorthand is the value of one key.
func (r *reader) overlayLong(key string) combiner {
	long := func(n *node) *node {
		if n.kind == mapping || n.absent() {
			return n
		}
		return n.under(key)
	}
	return func(base, own *node) *node { return r.overlay(long(base), long(own), replace) }
}

func (r *reader) overlayField(base, own *node) *node {
	long := func(n *node) *node {
		switch {
		case n.kind == scalar:
			return n.under("type")
		case n.kind == mapping && len(n.children) > 0 && !slices.ContainsFunc(n.children, describesField):
			return n.under("fields")
		}
		return n
	}
	base, own = long(base), long(own)
	was, is := base.child("type"), own.child("type")
	switch {
	case own.child("fields") != nil && base.child("fields") == nil && base.child("of") == nil:
		base = base.without("type", "required", "check", "value")
	case own.child("fields") != nil && was != nil && strings.EqualFold(was.text, string(model.Group)) &&
		base.child("of") != nil:
		members := *base.child("of")
		members.key = "fields"
		base = base.without("of")
		base.children = append(base.children, &members)
	case !is.absent() && !strings.EqualFold(is.text, string(model.Group)) &&
		(was == nil || !strings.EqualFold(was.text, is.text)):
		base = base.without("of", "fields")
	}
	merged := r.overlay(base, own, func(base, own *node) *node {
		switch {
		case own.key == "fields":
			return r.overlay(base, own, r.overlayField)
		case own.key == "of" && base.kind == mapping && own.kind == mapping:
			if was != nil && strings.EqualFold(was.text, string(model.Group)) {
				return r.overlay(base, own, r.overlayField)
			}
			return r.overlayField(base, own)
		}
		return own
	})
	// With nothing else to describe the group, its "fields" would be taken for a field of that name.
	if members := merged.child("fields"); members != nil && !slices.ContainsFunc(merged.children, describesField) {
		merged.children = append(merged.children,
			&node{kind: scalar, key: "type", text: string(model.Group), line: merged.line, keyLine: merged.keyLine})
	}
	return merged
}

func (r *reader) overlayActivity(base, own *node) *node {
	for key, other := range map[string]string{"next": "outcomes", "outcomes": "next"} {
		if !own.child(key).absent() && own.child(other) == nil {
			base = base.without(other)
		}
	}
	return r.overlay(base, own, func(base, own *node) *node {
		if own.key == "outcomes" {
			return r.overlay(base, own, replace)
		}
		return own
	})
}

// start moves the activity that "start" names to the front.
func (r *reader) start(p *model.Path, n *node) {
	name := r.word(n)
	var known []string
	for _, a := range p.Activities {
		known = append(known, a.Name)
	}
	if at := slices.Index(known, name); at >= 0 {
		p.Activities = slices.Concat(p.Activities[at:at+1], p.Activities[:at], p.Activities[at+1:])
	} else if n != nil {
		r.errorf(n.line, "%s is not an activity%s", model.Quote(name), model.Hint(name, known))
	}
}
