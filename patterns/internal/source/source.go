// Package source reads a path's folder into its compiled form. It names what is wrong with the writing; whether the
// path makes sense is for package check.
package source

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// maxFindings is how many mistakes are named before the rest are left for the next run.
const maxFindings = 100

// Read compiles the path in one folder of a file system, with all that it names. It carries on after a mistake, and
// returns no path only if nothing can be made of it. A path that comes with errors is fit for the checker and nothing
// else.
func Read(fsys fs.FS, home string) (*model.Path, []model.Finding) {
	r := newReader(fsys, home)
	p := r.load([]folder{0})
	if p != nil {
		p.Origins.Folders = r.origins.Folders
	}
	return p, model.SortFindings(r.findings)
}

func newReader(fsys fs.FS, home string) *reader {
	return &reader{
		fsys: fsys, home: home, origins: model.Origins{Folders: []string{"."}},
		trees: map[folder]*node{}, texts: map[string]string{},
	}
}

type reader struct {
	fsys fs.FS
	// home is the path's own folder, to which the origins are relative.
	home    string
	origins model.Origins
	// trees and texts hold the files read so far, and subflows counts those inlined.
	trees    map[folder]*node
	texts    map[string]string
	subflows int
	// parsing is added to the lines of findings while a file is parsed, since its tree is shifted only afterwards.
	parsing int
	// layers are the folder of the path being read, and those that it extends; calls are its subflows.
	layers []folder
	calls  []call
	// catalogue holds the recovery trees of its activities.
	catalogue []model.Activity

	findings []model.Finding
	errors   int
}

func (r *reader) errorf(line int, format string, args ...any) {
	r.report(line, false, fmt.Sprintf(format, args...))
}

func (r *reader) report(line int, warning bool, message string) {
	if !warning {
		if r.errors++; r.errors == maxFindings+1 {
			message = "there are more mistakes; mend these and check again"
		}
	}
	if r.errors <= maxFindings+1 {
		r.findings = append(r.findings, r.origins.Finding(r.parsing+line, warning, message))
	}
}

// undotted reports a name that could be taken for one in a subflow.
func (r *reader) undotted(n *node) {
	if strings.Contains(n.key, ".") {
		r.errorf(n.keyLine, "%s has a dot, which marks the names in a subflow; write _ or - in its place", model.Quote(n.key))
	}
}

func (r *reader) path(root *node) *model.Path {
	k := r.keys(root, pathKeys)
	p := &model.Path{
		Pos:          k.pos(root.line),
		Name:         r.text(k["name"]),
		Title:        r.text(k["title"]),
		Description:  r.text(k["description"]),
		Owner:        r.word(k["owner"]),
		Deputy:       r.word(k["deputy"]),
		Confidential: r.flag(k["confidential"]),
		Retain:       r.word(k["retain"]),
		Zone:         r.zone(k["timezone"]),
		Holidays:     r.holidays(k["holidays"]),
		Fields:       r.fields(k["fields"]),
	}
	for _, n := range r.entries(k["signals"], "won: [manager]") {
		p.Signals = append(p.Signals, r.signal(n))
	}
	for _, n := range r.entries(k["roles"], "manager: {}") {
		r.undotted(n)
		p.Roles = append(p.Roles, r.role(n))
	}
	for _, n := range r.entries(k["activities"], "review: {by: manager, next: end}") {
		r.undotted(n)
		p.Activities = append(p.Activities, r.activity(n))
	}
	r.start(p, k["start"])
	p.Activities = slices.Concat(p.Activities, r.catalogue, r.recovery(k["recovery"], ""))
	r.catalogue = nil
	comebacks(p)
	r.services(p)
	for _, f := range r.layers {
		p.Origins.Starting = append(p.Origins.Starting,
			model.Starting{Folder: r.shown(f, "."), Takes: func(string) bool { return true }})
	}
	return p
}

func (r *reader) role(n *node) model.Role {
	role := model.Role{Pos: model.Pos{Line: n.keyLine}, Name: n.key}
	if n.kind != mapping {
		r.people(&role, n)
		return role
	}
	k := r.keys(n, roleKeys)
	role.Pos = k.pos(n.keyLine)
	r.people(&role, k["is"])
	role.Not = r.words(k["not"], role.Pos)
	role.Guest, role.Unencrypted = r.flag(k["guest"]), r.flag(k["unencrypted"])
	role.Many = r.flag(k["many"]) || role.Many
	r.staffing(&role, k)
	return role
}

// people reads who a role is: the starter, one address, or a list of them.
func (r *reader) people(role *model.Role, n *node) {
	if n.absent() {
		return
	}
	role.Many = n.kind == sequence
	for _, item := range n.list() {
		word := r.word(item)
		address, err := model.Address(word)
		switch {
		case strings.EqualFold(word, "starter") && !role.Many:
			role.Starter = true
		case err == nil:
			role.Fixed = append(role.Fixed, address)
		case strings.Count(word, "@") > 1:
			r.errorf(item.line, "%s is not one mail address; put several in square brackets, with commas between",
				model.Quote(word))
		case role.Many || strings.Contains(word, "@"):
			r.errorf(item.line, "%v", err)
		case model.Suggest(word, []string{"starter"}) != "":
			r.errorf(item.line, `%s is not a mail address; did you mean "starter"?`, model.Quote(word))
		case item.kind == scalar:
			r.errorf(item.line,
				"%s is not a mail address; a role is starter, an address, or {} for someone named later",
				model.Quote(word))
		}
	}
}

func (r *reader) signal(n *node) model.Signal {
	k := r.keys(n, signalKeys)
	s := model.Signal{Pos: k.pos(n.keyLine), Name: n.key}
	if n.kind != mapping && !n.absent() {
		k["by"] = n
	}
	s.By, s.Names, s.Transient = r.words(k["by"], s.Pos), r.words(k["names"], s.Pos), r.flag(k["transient"])
	return s
}
