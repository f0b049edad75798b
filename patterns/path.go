// Package patterns is the path language, its checker, and what a history means.
//
// It is pure: no network, clock, randomness or cryptography. [Load] compiles a path. A [Thread] is given steps, in
// any order, and says which tasks are open and who must hear of what. A [Sheet] is one task's view of the document,
// and drafts the next step. Naming, signing and carrying steps is left to the caller.
package patterns

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/check"
	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/model"
	"example.org/lwe/patterns/internal/source"
)

// Finding is one mistake in a path, or a warning, with its file and line.
type Finding = model.Finding

// Path is a compiled path that has passed the checker. It never changes, so threads and goroutines may share it.
type Path struct {
	model     *model.Path
	compiled  []byte
	views     *model.Views
	graph     *model.Graph
	guards    map[string]*guard.Expr
	hasChores bool
	proved    int
}

// Load compiles and checks the path in a folder. The path is nil if any finding is more than a warning.
func Load(folder fs.FS) (*Path, []Finding) { return LoadAt(folder, ".") }

// LoadAt is [Load] for one folder of a larger file system, in which the path may name others as "../base". Findings
// name files relative to that folder.
func LoadAt(fsys fs.FS, folder string) (*Path, []Finding) {
	path, findings := compile(fsys, folder)
	if path == nil {
		return nil, findings
	}
	return path.explored(findings)
}

// compile reads a path and makes the checks on which a thread's validity depends.
func compile(fsys fs.FS, folder string) (*Path, []Finding) {
	written, findings := source.Read(fsys, folder)
	if written == nil {
		return nil, findings
	}
	findings = slices.Concat(findings, check.Path(written), check.Services(written))
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if a.File != b.File {
			return strings.Compare(a.File, b.File)
		}
		return a.Line - b.Line
	})
	if slices.ContainsFunc(findings, isMistake) {
		return nil, findings
	}
	compiled, err := json.Marshal(written)
	if err != nil {
		return nil, append(findings, Finding{File: "path.yaml", Line: 1, Message: err.Error()})
	}
	return link(written, compiled), findings
}

// StartingFolder is a folder, relative to the path's own, whose files/ gives starting files.
type StartingFolder = model.Starting

// StartingFolders returns where a loaded path's starting files come from: its own folder, those that it extends, and
// those of its subflows. The first to have a file of some name wins.
func (p *Path) StartingFolders() []StartingFolder { return p.model.Origins.Starting }

// ParsePath reads and checks what [Path.Compiled] wrote.
func ParsePath(compiled []byte) (*Path, error) {
	var written model.Path
	if err := decodeStrictly(compiled, &written); err != nil {
		return nil, err
	}
	findings := check.Path(&written)
	if i := slices.IndexFunc(findings, isMistake); i >= 0 {
		return nil, fmt.Errorf("its path has a mistake: %s", findings[i].Message)
	}
	return link(&written, compiled), nil
}

func isMistake(f Finding) bool { return !f.Warning }

func link(written *model.Path, compiled []byte) *Path {
	model.Unfold(written)
	p := &Path{
		model: written, compiled: compiled, views: model.NewViews(written), graph: model.NewGraph(written),
		guards: map[string]*guard.Expr{}, hasChores: hasChores(written),
	}
	parse := func(text string) {
		if text != "" {
			p.guards[text], _ = guard.Parse(text) // the checker has parsed it
		}
	}
	for _, leaf := range p.views.Leaves {
		parse(leaf.Check)
		parse(leaf.Value)
	}
	for i := range written.Activities {
		written.Activities[i].Walk(func(r *model.Route) { parse(r.If) })
		for _, rule := range written.Activities[i].Rules {
			parse(rule.If)
		}
	}
	return p
}

// Compiled returns the path with its services as JSON: the same bytes wherever the same folder is loaded.
func (p *Path) Compiled() []byte { return p.compiled }

// Name returns the path's name.
func (p *Path) Name() string { return p.model.Name }

// Description returns what the path says it is for.
func (p *Path) Description() string { return p.model.Description }

// Confidential reports whether its threads must never be sent unencrypted.
func (p *Path) Confidential() bool { return p.model.Confidential }

// Service returns the source of one of its services.
func (p *Path) Service(name string) string { return p.model.Services[name] }

// RetainUntil returns when the parts of a thread that ended at the given time are to be purged, if ever.
func (p *Path) RetainUntil(ended time.Time) (time.Time, bool) {
	span, err := model.ParseSpan(p.model.Retain)
	if err != nil {
		return time.Time{}, false
	}
	return span.After(ended), true
}

func (p *Path) activity(node int) *model.Activity { return &p.model.Activities[node] }

func titleOf(a *model.Activity) string {
	if a = a.Seen(); a.Title != "" {
		return a.Title
	}
	return model.Humanise(nameOf(a))
}

// nameOf returns an activity's name as its own path writes it, without those of the subflows around it.
func nameOf(a *model.Activity) string {
	name := a.Seen().Name
	return name[strings.LastIndex(name, ".")+1:]
}

// Address returns a mail address, as a person may type it, in the form that steps use: bare and in lower case.
func Address(typed string) (string, error) { return model.Address(typed) }

// didYouMean ends an error about an unknown word with the nearest known one, or else with all of them.
func didYouMean(word string, known []string) string {
	if nearest := model.Suggest(word, known); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	if len(known) == 0 {
		return "; there are none"
	}
	return "; choose from: " + strings.Join(known, ", ")
}
