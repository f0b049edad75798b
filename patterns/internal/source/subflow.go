package source

import (
	"cmp"
	"slices"
	"strconv"

	"example.org/lwe/patterns/internal/compose"
	"example.org/lwe/patterns/internal/model"
)

const (
	defaultDepth = 5
	// maxDepthKey leaves room for a recursion that itself lies in a subflow.
	maxDepthKey = 10
	// maxSubflows is the limit on mergers, since each subflow ends in one.
	maxSubflows = 64
)

// call is an activity that is another path.
type call struct {
	compose.Call
	line   int
	folder folder
	depth  int
}

// notOnSubflows gives the remedy for each key that an activity with a subflow cannot have.
var notOnSubflows = map[string]string{
	"due":     "put it on the subflow's activities",
	"edit":    `say in "with" which parts the subflow gets, and in its activities which they edit`,
	"names":   "put it on the activity before, or on one of the subflow's",
	"each":    "put it on the subflow's first activity, with a merger after it",
	"join":    "merge in an activity before this one",
	"else":    "merge in an activity before this one",
	"merge":   "merge in an activity of the subflow",
	"service": "put it on one of the subflow's activities",
	"auto":    "put it on the subflow's activities",
}

// call notes the activity's subflow, if it has one.
func (r *reader) call(a *model.Activity, k keys) {
	if k["subflow"] == nil {
		for _, key := range []string{"with", "depth"} {
			if k[key] != nil {
				r.errorf(k[key].keyLine, `%q belongs to a subflow; add "subflow" to %s, or remove it`, key, model.Quote(a.Name))
			}
		}
		return
	}
	for key, n := range k {
		if remedy, refused := notOnSubflows[key]; refused {
			r.errorf(n.keyLine, "%s is a subflow, so it cannot have %q; %s", model.Quote(a.Name), key, remedy)
		}
	}
	for _, rule := range a.Rules {
		if rule.When != model.Done || rule.Do == model.Run {
			r.errorf(rule.Line, `%s is a subflow, so its rules are on "done" and run no service; put this one on one of `+
				"the subflow's activities", model.Quote(a.Name))
		}
	}
	c := call{Call: compose.Call{Activity: a.Name}, line: k["subflow"].line, depth: defaultDepth}
	if n := k["depth"]; n != nil {
		if c.depth, _ = strconv.Atoi(r.word(n)); c.depth < 1 || c.depth > maxDepthKey {
			r.errorf(n.line, `"depth" is how often a subflow may lie inside itself; write a number from 1 to %d`, maxDepthKey)
		}
	}
	c.With = r.links(k["with"], compose.Flat)
	c.folder, _ = r.folderAt(k["subflow"])
	r.calls = append(r.calls, c)
}

// links reads "with", or one of its sections: a map of names, or a list of those that both paths share.
func (r *reader) links(n *node, section compose.Section) []compose.Link {
	var links []compose.Link
	switch {
	case n.absent():
	case n.kind == mapping:
		sections := []compose.Section{compose.Roles, compose.Parts, compose.In, compose.Out}
		for _, child := range n.children {
			if inner := compose.Section(child.key); section == compose.Flat && slices.Contains(sections, inner) {
				links = append(links, r.links(child, inner)...)
			} else {
				links = append(links, compose.Link{Line: child.keyLine, Section: section, Own: child.key,
					Parent: cmp.Or(r.word(child), child.key)})
			}
		}
	case n.kind == sequence:
		for _, item := range n.list() {
			links = append(links, r.links(item, section)...)
		}
	default:
		for _, name := range r.words(n, keys{}.pos(0)) {
			links = append(links, compose.Link{Line: n.line, Section: section, Own: name, Parent: name})
		}
	}
	return links
}

// load compiles the last of the folders, each of which is a subflow of the one before.
func (r *reader) load(stack []folder) *model.Path {
	root, layers := r.inherited([]folder{stack[len(stack)-1]})
	if root == nil {
		return nil
	}
	r.layers, r.calls = layers, nil
	p := r.path(root)
	if len(r.calls) == 0 {
		return p
	}
	if r.errors > 0 {
		return nil
	}
	for _, c := range r.unrolled(p, stack) {
		if r.subflows++; r.subflows > maxSubflows || len(stack) > model.MaxSubflowDepth {
			r.errorf(c.line, `the path has more than %d subflows, or more than %d inside one another; use fewer, or give `+
				`one that uses itself a lower "depth"`, maxSubflows, model.MaxSubflowDepth)
			return nil
		}
		if sub := r.load(append(stack, c.folder)); r.errors > 0 || !compose.Inline(p, c.Call, sub, r.report) {
			return nil
		}
	}
	if r.errors > 0 {
		return nil
	}
	return p
}

// unrolled cuts off the calls that have reached their depth, and returns the rest.
func (r *reader) unrolled(p *model.Path, stack []folder) []call {
	var cut []string
	for _, c := range r.calls {
		if len(slices.DeleteFunc(slices.Clone(stack), func(f folder) bool { return f != c.folder })) <= c.depth {
			continue
		}
		if cut = append(cut, c.Activity); c.Activity == p.Activities[0].Name {
			r.errorf(c.line, "%s starts the path and leads to the same path again, so nothing is ever done; put an "+
				"activity before it", model.Quote(c.Activity))
			return nil
		}
	}
	if cut != nil {
		compose.Cut(p, cut)
	}
	return slices.DeleteFunc(r.calls, func(c call) bool {
		return !slices.ContainsFunc(p.Activities, func(a model.Activity) bool { return a.Name == c.Activity })
	})
}
