package design

import (
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/internal/yamledit"
)

// Kind is a kind of route, or of a rule's action, by its key.
type Kind string

// The kinds of route. To is an activity's name, or resume or retry.
const (
	To     Kind = "to"
	End    Kind = "end"
	Stop   Kind = "stop"
	Fail   Kind = "fail"
	All    Kind = "all"
	First  Kind = "first"
	Any    Kind = "any"
	Await  Kind = "await"
	Notify Kind = "notify"
	Signal Kind = "signal"
	Cancel Kind = "cancel"
)

// The actions that are no routes.
const (
	Remind   Kind = "remind"
	Reassign Kind = "reassign"
	Divert   Kind = "route"
	Service  Kind = "service"
)

func kindOf(n *node) Kind {
	switch {
	case strings.EqualFold(n.String(), string(End)):
		return End
	case n.Get(string(Notify)) != nil:
		return Notify
	case len(n.Entries()) > 0:
		return Kind(n.Children[0].Key)
	}
	return To
}

// Kind returns the kind of a route.
func (p *Path) Kind(route Place) Kind { return kindOf(p.node(route)) }

func branchesOf(route *node) []*node {
	switch kind := kindOf(route); kind {
	case All, First, Any, Await:
		if list := route.Get(string(kind)); list != nil {
			return list.Children
		}
	}
	return nil
}

// guarded reports whether a branch is written as {if: ..., to: ...}.
func guarded(route, branch *node) bool {
	return (kindOf(route) == First || kindOf(route) == Any) && branch.Is(yamledit.Map)
}

func routeIn(route, branch *node) *node {
	if guarded(route, branch) {
		return branch.Get("to")
	}
	return branch
}

// Branch is one way of a route. Guard is nil for the otherwise, and in All and Await.
type Branch struct{ At, Guard, Route Place }

// Branches returns the ways of a route that has several.
func (p *Path) Branches(route Place) []Branch {
	var all []Branch
	kind := p.Kind(route)
	for i, branch := range branchesOf(p.node(route)) {
		b := Branch{At: route.To(string(kind), strconv.Itoa(i))}
		if kind == Await {
			b.At = route.To(string(kind), branch.Key)
		}
		if b.Route = b.At; guarded(p.node(route), branch) {
			if b.Route = b.At.To("to"); branch.Get("if") != nil {
				b.Guard = b.At.To("if")
			}
		}
		all = append(all, b)
	}
	return all
}

// Lead makes a route go to an activity.
func (p *Path) Lead(route Place, activity string) { p.put(route, yamledit.Text(activity)) }

func end() *node { return yamledit.Text(string(End)) }

func keyed(kind Kind, value *node) *node { return yamledit.NewMap(value.Under(string(kind))) }

func branch(guard string, to *node) *node {
	if guard == "" {
		return yamledit.NewMap(to.Under("to"))
	}
	return yamledit.NewMap(entry("if", guard), to.Under("to"))
}

func choice(kind Kind, branches ...*node) *node {
	return keyed(kind, &node{Kind: yamledit.List, Block: true, Children: branches})
}

// SetKind turns a route into another kind. Where that has branches, the old route is one of them, and a new condition
// starts as the guard.
func (p *Path) SetKind(route Place, kind Kind, guard string) {
	was, old := p.Kind(route), p.node(route)
	if old.Absent() {
		old = end()
	}
	switch {
	case was == kind:
	case (was == First || was == Any) && (kind == First || kind == Any):
		old.Children[0].Key = string(kind)
	case kind == First || kind == Any:
		p.put(route, choice(kind, branch(guard, end()), branch("", old)))
	case kind == All:
		p.put(route, keyed(All, yamledit.NewList(old.Under(""), end())))
	case kind == Await:
		p.put(route, keyed(Await, yamledit.NewMap(old.Under("1w"))))
	case kind == Notify && was != End:
		p.put(route, keyed(All, yamledit.NewList(p.blank(Notify), old.Under(""))))
	default:
		p.put(route, p.blank(kind))
	}
}

// blank returns a route or an action of a kind, with nothing filled in that could be wrong unseen.
func (p *Path) blank(kind Kind) *node {
	switch kind {
	case End, Remind:
		return yamledit.Text(string(kind))
	case Notify:
		return yamledit.NewMap(entry(string(Notify), p.Text(Place{Activities, p.First(), "by"})), entry("message", ""))
	case Cancel:
		return keyed(kind, yamledit.NewList())
	case Stop:
		return keyed(kind, yamledit.Text("stopped"))
	case Divert:
		return keyed(kind, end())
	}
	return keyed(kind, yamledit.Text(""))
}

// SetResult says how a thread ends at an end.
func (p *Path) SetResult(route Place, result string) {
	if result = strings.TrimSpace(result); result == "" {
		p.put(route, end())
	} else {
		p.Fill(route.To(string(End)), result)
	}
}

// AddBranch gives a route one more way, before its otherwise. Without a guard, the new way is the otherwise.
func (p *Path) AddBranch(route Place, guard string) {
	kind := p.Kind(route)
	list := route.To(string(kind))
	if kind == All {
		p.appendTo(list, end())
		return
	}
	p.appendTo(list, branch(guard, end()))
	if all := p.Branches(route); guard != "" && len(all) > 1 && all[len(all)-2].Guard == nil {
		p.Move(all[len(all)-1].At, -1)
	}
}

// AddWait gives an await a way for a signal or a time, or gives the way that had the name old to it.
func (p *Path) AddWait(route Place, old, name string) error {
	ways := p.mapAt(route.To(string(Await)))
	switch {
	case name == "":
		return ErrNoName
	case name != old && ways.Get(name) != nil:
		return errTaken(name)
	case ways.Get(old) != nil:
		ways.Get(old).Key = name
	default:
		ways.Set(name, end())
	}
	return nil
}

// RemoveBranch takes a way from a route. A route with nothing left to choose becomes what remains.
func (p *Path) RemoveBranch(route Place, b Branch) {
	p.Remove(b.At)
	simplify(p.node(route))
}

func simplify(route *node) {
	kind, left := kindOf(route), branchesOf(route)
	switch {
	case kind != All && kind != First && kind != Any && kind != Await:
	case len(left) == 0:
		*route = *route.With(end())
	case kind == Await || routeIn(route, left[0]) == nil:
	case left[len(left)-1].Get("if") == nil && !slices.ContainsFunc(left, func(other *node) bool {
		return !yamledit.Equal(routeIn(route, other), routeIn(route, left[0]))
	}):
		*route = *route.With(routeIn(route, left[0]))
	}
}

// AddRule gives an activity a rule that reminds when it is due or, without a deadline, writes when it is done.
func (p *Path) AddRule(activity Place) {
	rule := yamledit.NewMap(entry("when", "due"), p.blank(Remind).Under("do"))
	if !p.Has(activity.To("due")) {
		rule = yamledit.NewMap(entry("when", "done"), p.blank(Notify).Under("do"))
	}
	p.appendTo(activity.To("rules"), rule)
}

// Action returns the kind of a rule's action.
func (p *Path) Action(action Place) Kind {
	if p.node(action).Is(yamledit.Map) {
		return p.Kind(action)
	}
	return Remind
}

// SetAction turns a rule's action into another kind.
func (p *Path) SetAction(action Place, kind Kind) {
	if kind != p.Action(action) {
		p.put(action, p.blank(kind))
	}
}

// Event is what sets a rule off: arrived, started, done, due, due- or due+ with a time, or signal or changed with
// a name.
type Event struct{ Kind, Of string }

// Event returns a rule's.
func (p *Path) Event(rule Place) Event {
	when := p.node(rule.To("when"))
	if all := when.Entries(); len(all) > 0 {
		return Event{all[0].Key, all[0].Text}
	}
	text := strings.NewReplacer(" ", "", "−", "-", "–", "-").Replace(strings.ToLower(when.String()))
	if at := strings.IndexAny(text, "-+"); at >= 0 {
		return Event{text[:at+1], text[at+1:]}
	}
	return Event{Kind: text}
}

// SetEvent changes a rule's event. Only a rule about the deadline goes on repeating.
func (p *Path) SetEvent(rule Place, e Event) {
	if e.Kind == "signal" || e.Kind == "changed" {
		p.put(rule.To("when"), yamledit.NewMap(entry(e.Kind, e.Of)))
	} else {
		p.SetText(rule.To("when"), e.Kind+e.Of)
	}
	if !strings.HasPrefix(e.Kind, "due") {
		p.Remove(rule.To("every"))
	}
}

// AddRecovery says that a failure leads somewhere, for now to the end.
func (p *Path) AddRecovery(label string) (Place, error) {
	return p.add(Place{"recovery"}, label, "", end())
}

// Recoveries returns the routes of a failure, each with the activity after which it applies, if any.
func (p *Path) Recoveries(failure Place) (routes []Place, after []string) {
	if !p.node(failure).Is(yamledit.List) {
		return []Place{failure}, []string{""}
	}
	for _, stage := range p.Items(failure) {
		routes, after = append(routes, stage.To("to")), append(after, p.Text(stage.To("after")))
	}
	return routes, after
}
