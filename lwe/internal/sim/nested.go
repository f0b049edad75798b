package sim

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns"
)

// deeper is the outcome that passes the document down a recursion.
const deeper = "deeper"

// enclosing makes a subflow of any piece of a path, which often has a subflow in turn.
func (b *blueprint) enclosing(size int, next string) string {
	call := b.add("outer")
	call.read, call.edit, call.auto = parts(), nil, true
	from := len(b.activities)
	if b.steering != nil { // what is amended stays outside
		defer func(owed []func(string) string) { b.owed = owed }(b.owed)
		b.owed = nil
	}
	if size > 2 && b.w.chance(50) {
		b.featured = pick(b.w, "subflow", "any piece as a subflow")
	}
	call.entry = b.piece(size-1, "end")
	for _, a := range where(b.activities[from:], func(a *activity) bool { return a.inside == nil }) {
		if a.inside = call; a.calls() {
			b.w.seen["nested subflow"]++
		}
	}
	call.set("subflow", "%s", call.name)
	call.set("next", "%s", next)
	return call.name
}

// enclosed returns the path of such a subflow, and what its activity says under "with": every role and part is shared.
func (b *blueprint) enclosed(call *activity) (path, with string) {
	roles := append(slices.Sorted(maps.Keys(b.roleLines())), "starter")
	path = fmt.Sprintf("name: Piece\nstart: %s\nroles: {%s: {}}\n%sactivities:\n", call.entry,
		strings.Join(roles, ": {}, "), b.fields())
	for _, a := range where(b.activities, func(a *activity) bool { return a.inside == call }) {
		path += b.line(a)
	}
	return path, fmt.Sprintf("with: {roles: [%s], parts: [%s, files, comments]}", strings.Join(roles, ", "),
		strings.Join(b.fieldNames(), ", "))
}

// recursion lets each holder pass the document on to a helper, and confirm it when it comes back.
func (b *blueprint) recursion(_ int, next string) string {
	call, depth := b.add("delegate"), b.w.between(1, 2)
	call.read, call.edit, call.auto = parts(), nil, true
	inner := func(name string) *activity {
		a := b.add("")
		a.name, a.inside, a.read, a.open, a.depth = call.name+name, call, parts(), true, depth
		return a
	}
	weigh, ask, confirm := inner("weigh"), inner("ask"), inner("confirm")
	ask.edit, ask.auto = nil, true
	const with = "[amount, remarks, terms, files, comments]"
	call.folder = fmt.Sprintf("name: Delegation\nroles: {holder: starter, helper: {}}\n%sactivities:\n", fieldsYAML) +
		fmt.Sprintf("  %s: {by: holder, names: helper, edit: [%s], outcomes: {%s: end, %s: %s}}\n", weigh.name,
			strings.Join(weigh.edit, ", "), onward, deeper, ask.name) +
		fmt.Sprintf("  %s: {by: helper, subflow: ., depth: %d, with: %s, next: %s}\n", ask.name, depth, with, confirm.name) +
		fmt.Sprintf("  %s: {by: holder, edit: [%s], next: end}\n", confirm.name, strings.Join(confirm.edit, ", "))
	call.set("subflow", "%s", call.name)
	call.set("with", with)
	call.set("next", "%s", next)
	return call.name
}

// level returns how many times the recursion had gone down to the step's task, and -1 for a merger's.
func (h *history) level(s step) int {
	s = h.firstTry(s)
	opener, index, _ := strings.Cut(s.Task, "/")
	i, err := strconv.Atoi(index)
	if err != nil || len(s.Used) > 0 {
		return -1
	}
	return strings.Count(h.step(opener).Opens[i].Activity, "ask.")
}

// firstTry returns the step that first closed the task which a step closes, before any was opened again.
func (h *history) firstTry(s step) step {
	if len(s.Used) > 0 || s.Task == "" {
		return s
	}
	if opener := h.step(s.causes()[0]); opener.rewinds() {
		return h.firstTry(h.step(opener.About))
	}
	return s
}

// checkSubflows makes sure that a subflow's result is its activity's outcome, and that a recursion stays within its
// depth and comes back through the people through whom it went down.
func (h *history) checkSubflows() {
	for _, s := range h.completions() {
		switch a := h.activityOf(s); {
		case a.calls() && s.Outcome != "":
			stopped := slices.ContainsFunc(h.firstTry(s).Used, func(arrival string) bool {
				id, _, _ := strings.Cut(arrival, "/")
				return h.step(id).Outcome == "leave"
			})
			carried := slices.ContainsFunc(h.firstTry(s).causes(), func(id string) bool { return h.step(id).rewinds() })
			if stopped != (s.Outcome == "blocked") && (stopped || !carried) {
				h.w.breaks(Composed, "%s has the outcome %s, which its subflow did not bring", a.name, s.Outcome)
			}
		case a.depth > 0 && h.level(s) > a.depth:
			h.w.breaks(Composed, "%s was done %d levels down, of %d", a.name, h.level(s), a.depth)
		case a.depth > 0 && strings.HasSuffix(a.name, "confirm"):
			h.w.seen["recursion came back"]++
			chain := h.chain(s.id)
			i := slices.IndexFunc(chain, func(id string) bool {
				down := h.step(id)
				return down.Kind == patterns.KindComplete && down.Outcome == deeper && h.level(down) == h.level(s)
			})
			if i < 0 || h.step(chain[i]).By != s.By {
				h.w.breaks(Composed, "%s came back to %s, who had not passed it on", a.name, s.By)
			}
		}
	}
}
