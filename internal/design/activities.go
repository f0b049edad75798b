package design

import (
	"errors"
	"fmt"
	"slices"

	"example.org/lwe/internal/yamledit"
)

// First returns the activity that starts a thread.
func (p *Path) First() string {
	names := p.Names(Place{Activities})
	if start := p.Text(Place{"start"}); slices.Contains(names, start) {
		return start
	}
	return append(names, "")[0]
}

// SetFirst makes an activity the one that starts a thread.
func (p *Path) SetFirst(activity string) {
	if p.Remove(Place{"start"}); p.First() != activity {
		p.SetText(Place{"start"}, activity)
	}
}

// Exits returns the routes by which an activity is completed: its one route, or one for each outcome.
func (p *Path) Exits(activity Place) []Place {
	var all []Place
	for _, outcome := range p.Names(activity.To("outcomes")) {
		all = append(all, activity.To("outcomes", outcome))
	}
	if all == nil {
		return []Place{activity.To("next")}
	}
	return all
}

// AddOutcome gives an activity's holder one more decision, which ends the thread. The first takes over the route.
func (p *Path) AddOutcome(activity Place, label string) error {
	route := end()
	if next := p.node(activity.To("next")); next != nil && !p.Has(activity.To("outcomes")) {
		route = next.Under("")
		*next = *next.With(&node{Kind: yamledit.Map, Block: true})
		next.Key = "outcomes"
	}
	_, err := p.add(activity.To("outcomes"), label, "", route)
	return err
}

// RemoveOutcome takes a decision away. The last one's route becomes the activity's only one.
func (p *Path) RemoveOutcome(outcome Place) {
	if all := p.node(outcome.Up()); len(all.Children) == 1 {
		*all = *all.With(all.Children[0])
		all.Key = "next"
		return
	}
	p.Remove(outcome)
}

// SetJoin makes an activity a merger of all, any or so many arrivals, or with "" no merger.
func (p *Path) SetJoin(activity Place, join string) {
	if p.SetText(activity.To("join"), join); join == "" {
		p.node(activity).Delete("else", "merge")
	}
}

// Shape is what an [Addition] puts into the path.
type Shape uint8

// The shapes.
const (
	// Task is one activity, and Approval one whose holder approves or rejects.
	Task Shape = iota
	Approval
	// Review is an approval for each role at the same time, and a merger after them. One rejection stops the thread.
	Review
)

// Addition is something new on a route, after which the document goes on as before.
type Addition struct {
	Route Place
	Shape Shape
	Title string
	// Roles are labels; a role that the path lacks is made. Only a Review has several.
	Roles []string
	// If is a guard without which the new activities are passed by.
	If string
	// Merger is the title of a Review's merger.
	Merger string
}

// Add makes the addition, and returns its first activity.
func (p *Path) Add(a Addition) (Place, error) {
	if len(a.Roles) == 0 || a.Shape != Review && len(a.Roles) > 1 {
		return nil, errors.New("it needs one role, or for a parallel review several; say who does it")
	}
	onward := end()
	if p.First() != "" && p.Has(a.Route) {
		onward = p.node(a.Route).Under("")
	}
	var roles []string
	for _, label := range a.Roles {
		role, made, err := p.roleFor(label)
		if err != nil {
			return nil, err
		}
		if a.Shape == Review && len(a.Roles) == 1 && made {
			p.SetFlag(Place{Roles, role, "many"}, true)
		}
		if !slices.Contains(roles, role) {
			roles = append(roles, role)
		}
	}
	alone := p.First() == ""
	added, err := p.addShape(a, roles, onward.Clone())
	if err != nil || alone {
		return append(added, nil)[0], err
	}
	way := yamledit.NewList()
	for _, at := range added {
		way.Children = append(way.Children, yamledit.Text(at.Name()))
	}
	if way = keyed(All, way); len(added) == 1 {
		way = yamledit.Text(added[0].Name())
	}
	if a.If != "" {
		way = choice(First, branch(a.If, way), branch("", onward))
	}
	p.put(a.Route, way)
	return added[0], nil
}

func (p *Path) addShape(a Addition, roles []string, onward *node) ([]Place, error) {
	deciding := func(approved *node, rejected Kind) *node {
		both := yamledit.NewMap(approved.Under("approve"), keyed(rejected, yamledit.Text("rejected")).Under("reject"))
		both.Block = true
		return both.Under("outcomes")
	}
	if a.Shape != Review {
		exit := onward.Under("next")
		if a.Shape == Approval {
			exit = deciding(onward, Stop)
		}
		at, err := p.addActivity(a.Title, roles[0], exit, a.Route)
		return []Place{at}, err
	}
	if len(roles) == 1 && !p.Several(Place{Roles, roles[0]}) {
		return nil, fmt.Errorf("%s is one person; name two roles or more, or a role of several people", Spoken(roles[0]))
	}
	if Slug(a.Title) == "" {
		return nil, ErrNoName
	}
	merger, err := p.addActivity(a.Merger, p.collector(a.Route), onward.Under("next"), a.Route)
	if err != nil {
		return nil, err
	}
	p.SetJoin(merger, "all")
	var added []Place
	for _, role := range slices.Backward(roles) {
		title := a.Title
		if len(roles) > 1 {
			title += " (" + Spoken(role) + ")"
		}
		at, err := p.addActivity(title, role, deciding(yamledit.Text(merger.Name()), Stop), a.Route)
		if err != nil {
			return nil, err
		}
		p.SetFlag(at.To("each"), p.Several(Place{Roles, role}))
		added = slices.Insert(added, 0, at)
	}
	return added, nil
}

// collector returns who gets the reviews that a route asks for: whoever sends the document, if that is one person.
func (p *Path) collector(route Place) string {
	if len(route) > 2 && route[0] == Activities {
		if role := p.Text(route[:2].To("by")); role != "" && !p.Several(Place{Roles, role}) {
			return role
		}
	}
	return p.Text(Place{Activities, p.First(), "by"})
}

// addActivity writes an activity below the one that has the route to it.
func (p *Path) addActivity(title, role string, exit *node, from Place) (Place, error) {
	a := &node{Kind: yamledit.Map, Block: true, Children: []*node{entry("by", role), exit}}
	at, err := p.add(Place{Activities}, title, "title", a)
	if err != nil {
		return nil, err
	}
	all := p.node(at.Up())
	if last := len(all.Children) - 1; len(from) > 2 && from[0] == Activities {
		if before := slices.Index(all.Children, all.Get(from[1])); before >= 0 && before < last {
			all.Children = slices.Insert(all.Children[:last:last], before+1, all.Children[last])
		}
	}
	return at, nil
}

// leadsTo reports whether a route, or one inside it, goes to an activity.
func leadsTo(route *node, activity string) bool {
	var r references
	r.route(route)
	return slices.ContainsFunc(r.routes, func(n *node) bool { return n.Is(yamledit.Scalar) && n.Text == activity })
}

// RemoveActivity takes an activity away, and leads the routes to it on to where it led first. A parallel branch with
// nothing left to do goes too, and a merger with one way left to it is no longer one.
func (p *Path) RemoveActivity(name string) error {
	at := Place{Activities, name}
	if len(p.Names(at.Up())) == 1 {
		return errors.New("a path needs at least one activity; add another first")
	}
	onward := end()
	for _, exit := range slices.Backward(p.Exits(at)) {
		if route := p.node(exit); !route.Absent() && !leadsTo(route, name) {
			onward = route
		}
	}
	wasFirst, next := p.First() == name, Place{Activities, onward.Text}
	if p.Has(at.To("join")) && p.Has(next) && !p.Has(next.To("join")) && !p.Has(next.To("each")) && p.First() != next[1] {
		p.SetJoin(next, p.Text(at.To("join")))
	}
	p.Remove(at)
	r := p.references()
	for _, route := range slices.Backward(r.routes) {
		touched := leadsTo(route, name)
		if touched && kindOf(route) == All && (kindOf(onward) == End || p.Has(next.To("join"))) {
			list := route.Get(string(All))
			if left := slices.DeleteFunc(slices.Clone(list.Children), func(n *node) bool { return n.Text == name }); len(left) > 0 {
				list.Children = left
			}
		}
		for _, b := range branchesOf(route) {
			if inner := routeIn(route, b); inner.String() == name {
				*inner = *inner.With(onward.Clone())
			}
		}
		if touched {
			simplify(route)
		}
	}
	for _, route := range r.routes {
		if route.Text == name {
			*route = *route.With(onward.Clone())
		}
	}
	changeAll(r.activities, swapping(name, ""))
	dropEmptied(r.routes)
	if wasFirst && p.Has(next) {
		p.SetFirst(next[1])
	}
	if p.Has(next.To("join")) && !p.MayMerge(next[1]) {
		p.SetJoin(next, "")
	}
	return nil
}

// dropEmptied mends the routes that cancelled only an activity that has gone.
func dropEmptied(routes []*node) {
	emptied := func(route *node) bool { return route.Is(yamledit.Map) && len(route.Children) == 0 }
	for _, route := range routes {
		if list := route.Get(string(All)); list != nil && slices.ContainsFunc(list.Children, emptied) {
			list.Children = slices.DeleteFunc(list.Children, emptied)
			simplify(route)
		} else if emptied(route) {
			*route = *route.With(end())
		}
	}
}

// MayMerge reports whether more than one task may send the document to an activity.
func (p *Path) MayMerge(merger string) bool {
	senders := 0
	for _, a := range p.root.Get(Activities).Entries() {
		var r references
		if r.activity(a); slices.ContainsFunc(r.routes, func(n *node) bool { return n.Text == merger }) {
			if senders++; a.Get("each") != nil || senders > 1 {
				return true
			}
		}
	}
	// Further back, one activity may have opened several tasks whose documents come this way one by one.
	return senders == 1 && slices.ContainsFunc(p.root.Get(Activities).Entries(), func(a *node) bool {
		return a.Get("each") != nil
	})
}
