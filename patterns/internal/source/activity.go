package source

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

func (r *reader) activity(n *node) model.Activity {
	if n.kind != mapping {
		r.errorf(n.keyLine, "%s needs keys, indented under it or written like {by: manager, next: end}",
			model.Quote(n.key))
		return model.Activity{Pos: model.Pos{Line: n.keyLine}, Name: n.key, Outcomes: unreadOutcome(n.keyLine)}
	}
	k := r.keys(n, activityKeys)
	pos := k.pos(n.keyLine)
	a := model.Activity{
		Pos:          pos,
		Name:         n.key,
		By:           r.word(k["by"]),
		Title:        r.text(k["title"]),
		Instructions: r.text(k["instructions"]),
		Due:          r.word(k["due"]),
		Outcomes:     r.outcomes(n, k),
		Read:         r.words(k["read"], pos),
		Hide:         r.words(k["hide"], pos),
		Edit:         r.words(k["edit"], pos),
		Names:        r.words(k["names"], pos),
		Each:         r.each(k["each"]),
		Join:         r.join(k["join"]),
		Merge:        r.serviceName(k["merge"]),
		Service:      r.serviceName(k["service"]),
		Auto:         r.flag(k["auto"]),
		NotBefore:    r.word(k["not_before"]),
		After:        r.word(k["after"]),
		Signal:       r.word(k["signal"]),
		Cancel:       r.words(k["cancel"], pos),
		Rules:        r.rules(k["rules"]),
		Ask:          r.flag(k["ask"]),
		Protect:      r.flag(k["protect"]),
		External:     model.Fold(r.word(k["external"])),
		Lock:         r.word(k["lock"]),
	}
	if otherwise := k["else"]; otherwise != nil {
		route := r.route(otherwise)
		a.Else = &route
	}
	a.Office = r.office(k, pos)
	a.Uses = r.uses(k["uses"], k["profile"])
	r.call(&a, k)
	r.catalogue = append(r.catalogue, r.recovery(k["recovery"], a.Name)...)
	return a
}

// unread stands for a route whose mistake has been reported. It has a line and no kind, which tells the checker to
// draw no conclusions from it.
func unread(line int) model.Route { return model.Route{Pos: model.Pos{Line: max(1, line)}} }

func unreadOutcome(line int) []model.Outcome { return []model.Outcome{{Route: unread(line)}} }

func (r *reader) outcomes(activity *node, k keys) []model.Outcome {
	next, written := k["next"], k["outcomes"]
	switch {
	case next != nil && written != nil:
		r.errorf(next.keyLine, `%s has both "next" and "outcomes"; keep one`, model.Quote(activity.key))
		return unreadOutcome(next.keyLine)
	case next != nil:
		return []model.Outcome{{Route: r.route(next)}}
	case written.absent() || written.kind == mapping && len(written.children) == 0:
		r.errorf(activity.keyLine, `%s has neither "next" nor "outcomes"; write next: end if nothing follows it`,
			model.Quote(activity.key))
	}
	var outcomes []model.Outcome
	for _, n := range r.entries(written, "approve: end") {
		outcomes = append(outcomes, model.Outcome{Name: n.key, Route: r.route(n)})
	}
	if outcomes == nil {
		return unreadOutcome(activity.keyLine)
	}
	return outcomes
}

func (r *reader) each(n *node) string {
	word := r.word(n)
	switch set, ok := yesOrNo(word); {
	case set:
		return model.EachPerson
	case ok:
		return ""
	case n != nil && n.kind == null:
		r.errorf(n.keyLine, `"each" is empty; write true, a list field or files/PATTERN`)
	}
	return word
}

func (r *reader) join(n *node) int {
	if n == nil {
		return 0
	}
	word := model.Fold(n.text)
	switch count, err := strconv.Atoi(word); {
	case word == "any":
		return 1
	case err == nil && count > 0:
		return count
	case word != "all":
		r.errorf(n.line, `"join" is all, any, or how many must arrive; write one of those`)
	}
	return model.JoinAll
}

func (r *reader) serviceName(n *node) string {
	return strings.TrimSuffix(strings.TrimPrefix(r.word(n), "services/"), ".lua")
}

func (r *reader) route(n *node) model.Route {
	switch {
	case n.kind == sequence:
		r.errorf(n.line, "a list is not a route; write {all: [...]} to go every way at once")
	case n.kind == mapping && len(n.children) > 0:
		return r.keyedRoute(n)
	case strings.TrimSpace(n.text) == "":
		r.errorf(n.line, "%s leads nowhere; write an activity's name, or end", model.Quote(n.key))
	default:
		name := r.word(n)
		if strings.EqualFold(name, "end") {
			return model.Route{Pos: model.Pos{Line: n.line}, Kind: model.End}
		}
		return model.Route{Pos: model.Pos{Line: n.line}, Kind: model.To, Name: name}
	}
	return unread(n.line)
}

func (r *reader) keyedRoute(n *node) model.Route {
	if slices.ContainsFunc(n.children, func(child *node) bool { return branchKeys.has(child.key) }) {
		r.errorf(n.line,
			`"if" and "to" belong in the list of a "first" or an "any"; write {first: [{if: ..., to: ...}]}`)
		return unread(n.line)
	}
	k := r.keys(n, routeKeys)
	if k.areLetter() {
		return r.letter(n, k)
	}
	if len(k) > 1 {
		r.errorf(n.line, "a route has one key; to do several things, list them under all")
		return unread(n.line)
	}
	for key, content := range k {
		return r.routeOf(model.RouteKind(key), content)
	}
	return unread(n.line)
}

func (r *reader) routeOf(kind model.RouteKind, content *node) model.Route {
	route := model.Route{Pos: model.Pos{Line: content.keyLine}, Kind: kind}
	switch {
	case kind == model.End || kind == model.Stop || kind == model.Fail || kind == model.Raise:
		route.Name = r.word(content)
	case kind == model.Await:
		return r.await(content)
	case kind == model.Cancel:
		return r.cancel(content)
	case content.kind != sequence:
		r.errorf(content.keyLine, "%q takes a list; put its branches in [ ], or start each with a dash", kind)
		return unread(content.keyLine)
	default:
		for _, item := range content.list() {
			if kind == model.All || item.kind != mapping {
				route.Branches = append(route.Branches, r.route(item))
			} else {
				route.Branches = append(route.Branches, r.branch(item))
			}
		}
	}
	return route
}

func (r *reader) await(n *node) model.Route {
	if n.kind != mapping || len(n.children) == 0 {
		r.errorf(n.keyLine, `"await" takes a route for each signal or time; write it like {await: {won: deliver, 4w: end}}`)
		return unread(n.keyLine)
	}
	route := model.Route{Pos: model.Pos{Line: n.keyLine}, Kind: model.Await}
	for _, child := range n.children {
		branch := r.route(child)
		if branch.On = child.key; branch.Lines == nil {
			branch.Lines = map[string]int{}
		}
		branch.Lines["on"] = child.keyLine
		route.Branches = append(route.Branches, branch)
	}
	return route
}

func (r *reader) cancel(n *node) model.Route {
	before, pos := r.errors, keys{}.pos(n.keyLine)
	route := model.Route{Pos: model.Pos{Line: n.keyLine}, Kind: model.All}
	for _, name := range r.words(n, pos) {
		route.Branches = append(route.Branches,
			model.Route{Pos: model.Pos{Line: pos.LineOf(n.key + ":" + name)}, Kind: model.Cancel, Name: name})
	}
	if len(route.Branches) > 0 {
		return route
	}
	if r.errors == before {
		r.errorf(n.keyLine, `"cancel" names no activity; write it like {cancel: [survey]}`)
	}
	return unread(n.keyLine)
}

func (r *reader) branch(n *node) model.Route {
	before := r.errors
	k := r.keys(n, branchKeys)
	guard := r.expression(k["if"])
	if k["to"] == nil && r.errors == before {
		r.errorf(n.line, `this branch has no "to"; write it like {if: amount > 100, to: review}`)
	}
	if r.errors > before {
		return unread(n.line)
	}
	route := r.route(k["to"])
	if route.If = guard; route.Lines == nil {
		route.Lines = map[string]int{}
	}
	maps.Copy(route.Lines, k.pos(0).Lines)
	return route
}
