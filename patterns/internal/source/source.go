// Package source reads a path's folder into its compiled form. It names what is wrong with the writing; whether the
// path makes sense is for package check.
package source

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// maxFindings is how many mistakes are named before the rest are left for the next run.
const maxFindings = 100

// Read compiles path.yaml and the services that it names. It carries on after a mistake, and returns no path only
// if nothing can be made of the file. A path that comes with errors is fit for the checker and nothing else.
func Read(fsys fs.FS) (*model.Path, []model.Finding) {
	r := &reader{fsys: fsys, texts: map[string]string{}}
	text, err := readText(fsys, model.PathFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = missingPath(fsys)
	}
	if err != nil {
		r.errorf(0, "%v", err)
		return nil, r.findings
	}
	var p *model.Path
	if root := r.parse(text); root != nil {
		p = r.path(root)
	}
	if p != nil {
		r.services(p)
	}
	return p, model.SortFindings(r.findings)
}

func missingPath(fsys fs.FS) error {
	for _, name := range fileNames(fsys, ".") {
		if lower := strings.ToLower(name); strings.HasPrefix(lower, "path.y") {
			return fmt.Errorf("the folder has no such file; rename %s to %s", model.Quote(name), model.PathFile)
		}
	}
	return errors.New("the folder has no such file; give the folder that holds it")
}

type reader struct {
	fsys fs.FS
	// texts holds the services and letters read so far, by file.
	texts    map[string]string
	findings []model.Finding
	errors   int
}

func (r *reader) errorf(line int, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if r.errors++; r.errors == maxFindings+1 {
		message = "there are more mistakes; mend these and check again"
	}
	if r.errors <= maxFindings+1 {
		r.findings = append(r.findings, model.Finding{File: model.PathFile, Line: line, Message: message})
	}
}

func (r *reader) path(root *node) *model.Path {
	if root.kind != mapping {
		r.errorf(root.line,
			"this is not a path; it needs the keys name, roles and activities, each followed by a colon")
		return nil
	}
	k := r.keys(root, pathKeys)
	p := &model.Path{
		Pos:          k.pos(root.line),
		Name:         r.text(k["name"]),
		Title:        r.text(k["title"]),
		Description:  r.text(k["description"]),
		Owner:        r.word(k["owner"]),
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
		p.Roles = append(p.Roles, r.role(n))
	}
	for _, n := range r.entries(k["activities"], "review: {by: manager, next: end}") {
		p.Activities = append(p.Activities, r.activity(n))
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
	role.Guest = r.flag(k["guest"])
	role.Many = r.flag(k["many"]) || role.Many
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
