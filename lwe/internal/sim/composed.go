package sim

import (
	"fmt"
	"strings"
	"testing/fstest"
	"time"
)

const fieldsYAML = "fields:\n  amount: number\n" +
	"  remarks: {type: text, multiline: true}\n  terms: {type: text, multiline: true}\n"

// subflow runs a path of its own folder, in which a stop may race a side branch.
func (b *blueprint) subflow(size int, next string) string {
	outer := b.add("sub")
	outer.read, outer.edit, outer.auto = parts(), nil, true
	var lines, roles []string
	inner := func(name, route string, edits bool) {
		a := b.add("")
		a.name, a.inside, a.read = outer.name+name, outer, parts()
		if !edits {
			a.edit = nil
		}
		by := "starter"
		if len(lines) == 0 {
			a.by = outer.by
		} else {
			by = name + "_role"
			roles = append(roles, by+": "+a.by)
		}
		lines = append(lines,
			fmt.Sprintf("  %s: {by: %s, edit: [%s], %s}\n", a.name, by, strings.Join(a.edit, ", "), route))
	}
	declared := "starter: starter, sign_role: {}"
	if size > 2 {
		inner("read", fmt.Sprintf("next: {all: [%ssign, %[1]scopy]}", outer.name), true)
		inner("copy", "next: {end: cleared}", false)
		declared += ", copy_role: {}"
	} else {
		inner("read", "next: "+outer.name+"sign", true)
	}
	inner("sign", fmt.Sprintf("outcomes: {%s: {end: cleared}, leave: {stop: blocked}}", onward), true)
	outer.folder = fmt.Sprintf("name: Inner\nroles: {%s}\n%sactivities:\n%s", declared, fieldsYAML,
		strings.Join(lines, ""))
	outer.set("subflow", "%s", outer.name)
	outer.set("with", "{roles: {%s}, parts: [amount, remarks, terms, files, comments]}", strings.Join(roles, ", "))
	outer.set("outcomes", "{cleared: %s, blocked: %s}", next, pick(b.w, next, "end"))
	return outer.name
}

// folders returns the path and those that it draws on. A path that inherits supplies its parent's last activity,
// takes away a milestone that nobody could pass, and puts right the time zone and the deadlines.
func (b *blueprint) folders() fstest.MapFS {
	folder := fstest.MapFS{}
	put := func(name, text string) { folder[name] = &fstest.MapFile{Data: []byte(text)} }
	written := where(b.activities, func(a *activity) bool { return a.inside == nil && !a.absent })
	base, days := "", b.calendar
	if last := written[len(written)-1]; b.inherits && !last.calls() {
		b.w.seen["extends"]++
		child := "extends: base\nactivities:\n  begin: {after: ~}\n" + b.line(last)
		base, written = "base/", written[:len(written)-1]
		for i, a := range written {
			inherited := *a
			if written[i] = &inherited; i == 0 {
				inherited.after = "never"
			} else if a.due != "" {
				child, inherited.due = child+fmt.Sprintf("  %s: {due: %s}\n", a.name, a.due), "9w"
			}
		}
		if days.zone != nil {
			child, days.zone = child+"timezone: "+days.zone.String()+"\n", time.UTC
		}
		put("path.yaml", child)
	}
	put(base+"path.yaml", b.yaml(days, written))
	for _, a := range where(b.activities, (*activity).calls) {
		name, text := "path.yaml", a.folder
		if a.entry != "" {
			text, _ = b.enclosed(a)
		}
		for call := a; call != nil; call = call.inside {
			name = call.name + "/" + name
		}
		put(base+name, text)
	}
	return folder
}
