package patterns

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// CommentPart is the part in which a step writes its author's comment.
const CommentPart = model.Comments

// FilePrefix begins the name of every part that is a file.
const FilePrefix = model.FilePrefix

// Version is one part as one step wrote it.
type Version struct {
	// Part is amount, address.city, score[bob@example.org], lines[2], files/NAME or comments.
	Part string
	// Hash is the salted hash of its content, or "" where the step removed the part.
	Hash     string
	Step, By string
}

// File returns the file's name under files/, if the part is a file.
func (v Version) File() (string, bool) { return strings.CutPrefix(v.Part, FilePrefix) }

// Values gives the value of a version of a field, if the caller holds it.
type Values func(Version) (Value, bool)

type version struct {
	Version
	node *node
	// replaces holds the versions that the step's copy of the document had.
	replaces []*version
	// cleared says that no step wrote it: it stands for an entry that a new round of its "each" has dropped.
	cleared bool
}

// document is one branch's copy. A part has several versions where branches changed it and nobody who may read it
// has joined them yet. Documents are shared, and copied before a change.
type document map[string][]*version

// written returns the document after a step's writes.
func (d document) written(writes []*version) document {
	if len(writes) == 0 {
		return d
	}
	next := make(document, len(d)+len(writes))
	maps.Copy(next, d)
	for _, v := range writes {
		if !beside(v.Part) {
			v.replaces = d[v.Part]
			next[v.Part] = []*version{v}
		}
	}
	return next
}

// clearEntries drops what an "each" filled in before, from the copy that goes on to it again. Otherwise the vote of
// someone who is late or no longer asked, or the answer about an item that has gone, would count in the new round.
func (n *node) clearEntries() {
	if n.onward = n.doc; !slices.ContainsFunc(n.way.targets, n.way.path.graph.FansOut) {
		return
	}
	for _, part := range n.doc.parts() {
		name, key := splitPart(part)
		if key == "" || !n.way.path.Keyed(name) {
			continue
		}
		if slices.ContainsFunc(n.doc[part], func(v *version) bool { return slices.Contains(n.way.targets, v.filledIn()) }) {
			n.cleared = append(n.cleared, &version{Version: Version{Part: part, Step: n.id, By: n.step.By}, node: n, cleared: true})
		}
	}
	n.onward = n.doc.written(n.cleared)
}

// filledIn returns the "each" activity in which an entry was written, before any merger joined it.
func (v *version) filledIn() int {
	for !v.node.way.path.graph.FansOut(v.node.activity()) && len(v.replaces) > 0 {
		v = v.replaces[0]
	}
	return v.node.activity()
}

// joined returns the document that several copies make together.
func joined(copies []document) document {
	doc := document{}
	for _, one := range copies {
		for part, versions := range one {
			for _, v := range versions {
				if !slices.ContainsFunc(doc[part], func(other *version) bool { return other.lineage(v.node.depth)[v] }) {
					older := v.lineage(0)
					doc[part] = append(slices.DeleteFunc(doc[part], func(other *version) bool { return older[other] }), v)
				}
			}
		}
	}
	for _, versions := range doc {
		slices.SortFunc(versions, func(a, b *version) int { return compareNodes(a.node, b.node) })
	}
	return doc
}

// lineage returns the version and those that it replaced, as far back as the given depth of the history.
func (v *version) lineage(depth int) map[*version]bool {
	found := map[*version]bool{v: true}
	for stack := []*version{v}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, older := range at.replaces {
			if !found[older] && older.node.depth >= depth {
				found[older] = true
				stack = append(stack, older)
			}
		}
	}
	return found
}

// baseOf returns the latest version from which all the rivals descend, or nil if each branch made the part anew.
func baseOf(rivals []*version) *version {
	common := rivals[0].lineage(0)
	for _, rival := range rivals[1:] {
		lineage := rival.lineage(0)
		maps.DeleteFunc(common, func(v *version, _ bool) bool { return !lineage[v] })
	}
	var base *version
	for v := range common {
		if base == nil || compareNodes(v.node, base.node) > 0 {
			base = v
		}
	}
	return base
}

// parts returns the names of the parts that exist, in order, with items by number.
func (d document) parts() []string {
	var parts []string
	for part, versions := range d {
		if len(versions) > 1 || versions[0].Hash != "" {
			parts = append(parts, part)
		}
	}
	slices.SortFunc(parts, func(a, b string) int {
		nameA, keyA := splitPart(a)
		nameB, keyB := splitPart(b)
		return cmp.Or(strings.Compare(nameA, nameB), itemNumber(keyA)-itemNumber(keyB), strings.Compare(a, b))
	})
	return parts
}

// splitPart takes score[bob@example.org] apart. Other parts have no key.
func splitPart(part string) (name, key string) {
	name, rest, keyed := strings.Cut(part, "[")
	if !keyed || strings.HasPrefix(part, FilePrefix) || len(rest) < 2 || !strings.HasSuffix(rest, "]") {
		return part, ""
	}
	return name, rest[:len(rest)-1]
}

func keyedPart(name, key string) string { return name + "[" + key + "]" }

// itemNumber returns the number that a key stands for, or 0.
func itemNumber(key string) int {
	n, err := strconv.Atoi(key)
	if err != nil || n < 1 || n > maxParts || strconv.Itoa(n) != key {
		return 0
	}
	return n
}

// sortedKeys is slices.Sorted(maps.Keys(m)) with at most one allocation.
func sortedKeys[V any](m map[string]V) []string {
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
