package design

import (
	"slices"

	"example.org/lwe/internal/yamledit"
)

// slot is a key of a map whose value is a name, or names.
type slot struct {
	in  *node
	key string
}

// expression is a guard, a check or a computed value. Inside a list, its names are those of the item.
type expression struct {
	*node
	list []string
}

// references holds every value of a path that can name a role, an activity or a field.
type references struct {
	// holders name the one role that does or gets something, and others the roles beside it.
	holders, others []slot
	activities      []slot
	// views list parts, and parts name one.
	views, parts []slot
	// routes holds each route before those inside it.
	routes      []*node
	expressions []expression
	// texts have {field} in them, and links are the "with" of subflows.
	texts, links []*node
}

func slots(in *node, keys ...string) []slot {
	var all []slot
	for _, key := range keys {
		if !in.Get(key).Absent() {
			all = append(all, slot{in, key})
		}
	}
	return all
}

func present(all ...*node) []*node { return slices.DeleteFunc(all, (*node).Absent) }

func (p *Path) references() *references {
	r := &references{
		others: slots(p.root, "owner", "deputy"), activities: slots(p.root, "start"), texts: present(p.root.Get("title")),
	}
	for _, role := range p.root.Get(Roles).Entries() {
		r.others = append(r.others, slots(role, "not", "of")...)
		for _, column := range role.Get("with").Entries() {
			r.texts = append(r.texts, items(column)...)
		}
	}
	for _, signal := range p.root.Get(Signals).Entries() {
		r.others = append(r.others, slots(signal, "by", "names")...)
	}
	r.fields(p.root.Get(Fields), nil, nil)
	r.recovery(p.root)
	for _, a := range p.root.Get(Activities).Entries() {
		r.activity(a)
	}
	return r
}

func (r *references) fields(all *node, outer, list []string) {
	for _, f := range all.Entries() {
		name, scope := append(slices.Clip(outer), f.Key), list
		for ; f.Is(yamledit.Map); f, scope = f.Get("of"), name {
			for _, n := range present(f.Get("check"), f.Get("value")) {
				r.expressions = append(r.expressions, expression{n, scope})
			}
			r.fields(f.Get(Fields), name, scope)
		}
	}
}

func (r *references) activity(a *node) {
	r.holders = append(r.holders, slots(a, "by")...)
	r.others = append(r.others, slices.Concat(slots(a, "names"), slots(a.Get("uses"), "letters"))...)
	r.activities = append(r.activities, slots(a, "cancel")...)
	r.views = append(r.views, slots(a, "read", "hide", "edit")...)
	r.parts = append(r.parts, slots(a, "due", "not_before", "each")...)
	r.links = append(r.links, present(a.Get("with"))...)
	for _, route := range append(present(a.Get("next"), a.Get("else")), a.Get("outcomes").Entries()...) {
		r.route(route)
	}
	for _, rule := range items(a.Get("rules")) {
		r.guard(rule)
		r.parts = append(r.parts, slots(rule.Get("when"), "changed")...)
		for _, action := range items(rule.Get("do")) {
			r.holders = append(r.holders, slots(action, "reassign")...)
			r.letter(action)
			r.route(action.Get("route"))
		}
	}
	r.recovery(a)
}

func (r *references) recovery(in *node) {
	for _, failure := range in.Get("recovery").Entries() {
		if failure.Kind != yamledit.List {
			r.route(failure)
			continue
		}
		for _, stage := range failure.Children {
			r.activities = append(r.activities, slots(stage, "after")...)
			r.route(stage.Get("to"))
		}
	}
}

func (r *references) guard(in *node) {
	if guard := in.Get("if"); guard != nil {
		r.expressions = append(r.expressions, expression{node: guard})
	}
}

func (r *references) letter(n *node) {
	r.holders = append(r.holders, slots(n, "notify")...)
	r.texts = append(r.texts, present(n.Get("subject"), n.Get("message"))...)
}

func (r *references) route(n *node) {
	if n == nil {
		return
	}
	r.routes = append(r.routes, n)
	r.letter(n)
	r.activities = append(r.activities, slots(n, "cancel")...)
	for _, branch := range branchesOf(n) {
		r.guard(branch)
		r.route(routeIn(n, branch))
	}
}

// change gives each name in a slot another, or with "" drops it. It reports whether none is left.
func (s slot) change(to func(string) string) (emptied bool) {
	n := s.in.Get(s.key)
	if n.Is(yamledit.List) {
		for _, item := range n.Children {
			if item.Kind == yamledit.Scalar {
				item.Text = to(item.Text)
			}
		}
		had := len(n.Children)
		n.Children = slices.DeleteFunc(n.Children, func(item *node) bool { return item.Is(yamledit.Scalar) && item.Text == "" })
		return had > 0 && len(n.Children) == 0
	}
	var kept []string
	for _, word := range words(n) {
		if word = to(word); word != "" {
			kept = append(kept, word)
		}
	}
	had := len(words(n))
	*n = *n.With(wordsLike(n, kept))
	return had > 0 && len(kept) == 0
}

// changeAll is [slot.change] for slots that go with their last name.
func changeAll(all []slot, to func(string) string) {
	for _, s := range all {
		if s.change(to) {
			s.in.Delete(s.key)
		}
	}
}

func swapping(from, to string) func(string) string {
	return func(word string) string {
		if word == from {
			return to
		}
		return word
	}
}

// relink changes this path's names in a subflow's "with". One that both paths shared then needs both names.
func relink(n *node, roles bool, to func(string) string) {
	if !n.Is(yamledit.Map) {
		links, changed := yamledit.NewMap(), false
		for _, item := range items(n) {
			links.Children = append(links.Children, item.Entries()...)
		}
		for _, word := range words(n) {
			links.Children = append(links.Children, entry(word, word))
		}
		for _, link := range links.Children {
			changed = changed || to(link.Text) != link.Text
		}
		if !changed {
			return
		}
		*n = *n.With(links)
	}
	for _, link := range n.Children {
		name := link.Text
		if link.Absent() {
			name = link.Key
		}
		switch section := slices.Contains([]string{Roles, "parts", "in", "out"}, link.Key); {
		case section && roles == (link.Key == Roles):
			relink(link, roles, to)
		case !section && to(name) != name:
			*link = *link.With(yamledit.Text(to(name)))
		}
	}
}
