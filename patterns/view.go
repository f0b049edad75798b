package patterns

import (
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// view is what one task may read and edit: its activity's view, narrowed to its own item in an "each".
type view struct {
	path     *Path
	node     int
	activity *model.Activity
	item     string
	readOnly bool
}

func (p *Path) viewOf(node int, item string) view {
	return view{path: p, node: node, activity: p.activity(node), item: item, readOnly: p.activity(node).Stays != nil}
}

// narrows reports whether the task sees only its own entry or item of the leaf.
func (v view) narrows(leaf *model.Leaf) bool {
	seen := v.activity.Seen()
	return seen.Each != "" && (seen.Each == leaf.Part || leaf.Keyed && v.path.views.Edits(seen, leaf.Part))
}

// owns reports whether the part is not another task's share of an "each".
func (v view) owns(part string) bool {
	each := v.activity.Seen().Each
	if each == "" {
		return true
	}
	if name, isFile := strings.CutPrefix(part, FilePrefix); isFile {
		return name == v.item || !model.Matches(each, part)
	}
	name, key := splitPart(part)
	leaf := v.path.views.Leaf(name)
	return leaf == nil || !v.narrows(leaf) || key == v.item
}

func (v view) reads(part string) bool {
	name, _ := splitPart(part)
	return v.path.views.Reads(v.activity, name) && v.owns(part)
}

// readsVersion also keeps from the people of an "each" what the others said in the same activity.
func (v view) readsVersion(written *version, holder string) bool {
	if written.Part == EvidencePart {
		return written.node.actor() == holder
	}
	if written.Part == CommentPart && v.activity.Seen().Each != "" && written.node.task != nil &&
		written.node.task.view.activity == v.activity.Seen() && !written.node.task.onErrand() && written.node.step.Kind != KindAsk {
		return written.node.actor() == holder
	}
	return v.reads(written.Part)
}

func (v view) edits(part string) bool {
	name, key := splitPart(part)
	if !strings.HasPrefix(part, FilePrefix) {
		leaf := v.path.views.Leaf(name)
		switch {
		case leaf == nil, leaf.Keyed && (key == "" || !v.narrows(leaf)), leaf.Split && itemNumber(key) == 0:
			return false
		case !leaf.Keyed && !leaf.Split && key != "":
			return false
		}
	}
	return !v.readOnly && v.path.views.Edits(v.activity, name) && v.owns(part)
}

// computes reports whether the task sees everything that goes into a computed leaf.
func (v view) computes(leaf *model.Leaf) bool {
	return leaf != nil && leaf.Value != "" &&
		!slices.ContainsFunc(v.path.inputs(leaf.Value), func(input *model.Leaf) bool {
			return !v.computes(input) && (v.narrows(input) || !v.path.views.Reads(v.activity, input.Part))
		})
}

// writes reports whether a step of the task may write the part, given its copy of the document.
func (v view) writes(part string, doc document) bool {
	return part == CommentPart || v.edits(part) || v.computes(v.path.views.Leaf(part)) || len(doc[part]) > 1 && v.reads(part)
}

// mustSettle reports whether the part is one that several branches changed and that the task has to join.
// A computed field is never settled by hand.
func (v view) mustSettle(part string, doc document) bool {
	leaf := v.path.views.Leaf(part)
	return len(doc[part]) > 1 && v.reads(part) && (leaf == nil || leaf.Value == "")
}

// inputs returns the leaves that an expression reads.
func (p *Path) inputs(expression string) []*model.Leaf {
	var leaves []*model.Leaf
	for _, name := range p.guards[expression].Names() {
		leaves = append(leaves, p.views.Under(name)...)
	}
	return leaves
}

// MayRead reports whether a person may be given a version: they wrote it, or hold or held a task that reads it, or
// they supervise the thread and their roles may read it.
func (t *Thread) MayRead(person string, v Version) bool {
	return t.readerOf(person)(v)
}

// readerOf returns MayRead for one person, with their views worked out once.
func (t *Thread) readerOf(person string) func(Version) bool {
	views := map[view]bool{}
	present := t.present()
	for _, held := range t.opened {
		if (slices.Contains(present.tenure(held).everyone, person) || present.witness(held) == person) &&
			(len(held.closers) > 0 || present.everOpen(held)) {
			views[held.view] = true
		}
	}
	supervises := slices.Contains(t.Supervisors(), person)
	if supervises {
		for _, role := range t.path.model.Roles {
			plays := slices.Contains(present.playing(role.Name), person)
			for node := range t.path.model.Activities {
				if plays && t.path.activity(node).By == role.Name {
					views[t.path.viewOf(node, person)] = true
				}
			}
		}
	}
	return func(v Version) bool {
		written := t.version(v)
		if written == nil || written.By == person || present.succeeds(person, written.By) {
			return written != nil
		}
		for view := range views {
			if view.readsVersion(written, person) {
				return true
			}
		}
		return supervises && len(views) == 0 && t.path.openToAll(written)
	}
}

// everOpen reports whether a task has been opened; a merger's has once something has arrived or it falls short.
func (c *cut) everOpen(t *task) bool {
	return c.counts(t.opener) && (t.round == nil || len(c.gather(t.round).arrivals) > 0 || c.gather(t.round).short)
}

// openToAll reports whether no activity is kept from the part. That is what a supervisor with no activity may read.
func (p *Path) openToAll(written *version) bool {
	name, _ := splitPart(written.Part)
	if name == EvidencePart {
		return false
	}
	for i := range p.model.Activities {
		if !p.views.Reads(p.activity(i), name) {
			return false
		}
	}
	return true
}

// version returns the version as its step wrote it, or nil if no valid step did.
func (t *Thread) version(v Version) *version {
	n := t.byID[v.Step]
	if n == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(n.writes, v.Part, func(w *version, part string) int {
		return strings.Compare(w.Part, part)
	})
	if !found || n.writes[i].Version != v {
		return nil
	}
	return n.writes[i]
}

// Versions returns every version that a valid step wrote and that the person may read, oldest first.
func (t *Thread) Versions(person string) []Version {
	if t.path == nil {
		return nil
	}
	reads := t.readerOf(person)
	var versions []Version
	for _, n := range t.ordered() {
		for _, v := range n.writes {
			if v.Hash != "" && reads(v.Version) {
				versions = append(versions, v.Version)
			}
		}
	}
	return versions
}
