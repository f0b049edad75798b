// Package bpmn turns BPMN 2.0 models into paths, and paths into models. Both directions list whatever they approximate
// or leave out. Like package patterns, it is pure.
package bpmn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	"example.org/lwe/patterns"
	"example.org/lwe/patterns/internal/model"
)

// Note is one thing that was approximated or left out.
type Note struct {
	// Element says what it is about, such as: service task "Archive invoice". ID is that element's in the model.
	Element string `json:"element"`
	ID      string `json:"id,omitempty"`
	// Line is where an imported model has it.
	Line int `json:"line,omitempty"`
	// LeftOut says that nothing stands for it.
	LeftOut bool   `json:"left_out"`
	Text    string `json:"text"`
}

// String returns the note as one line.
func (n Note) String() string { return n.Element + ": " + n.Text }

// ambition says how much of a model's data an import tries to carry over.
type ambition int

const (
	allData ambition = iota
	conditionsOnly
	noData
)

// Import returns the path.yaml of a model, which passes the checker. The text is the model's XML, already decoded
// whatever its declaration says; name is for a model that has none. An error names the element that is refused.
func Import(text, name string) (yaml []byte, notes []Note, err error) {
	doc, err := readDocument(text)
	if err != nil {
		return nil, nil, err
	}
	// BPMN lets parallel branches overwrite each other's data, and wait for a message that can no longer come. A path
	// may do neither, so each further attempt leaves more to people.
	for _, data := range []ambition{allData, conditionsOnly, noData} {
		for _, byHand := range []bool{false, true} {
			b := newBuilder(doc, data, byHand)
			path := b.build(name)
			if b.err != nil {
				return nil, nil, b.err
			}
			slices.SortStableFunc(b.notes, func(a, b Note) int { return cmp.Compare(a.Line, b.Line) })
			yaml, activityAt := writePath(path, b.notes)
			checked, findings := patterns.Load(fstest.MapFS{model.PathFile: {Data: yaml}})
			if checked != nil && (byHand || len(b.listeners) == 0 || b.own != nil || !slices.ContainsFunc(findings, mayStick)) {
				return yaml, b.notes, nil
			} else if checked != nil {
				continue
			}
			mistake := findings[slices.IndexFunc(findings, func(f patterns.Finding) bool { return !f.Warning })]
			err = refusal(b.originOf(activityAt(mistake.Line)), "would become a path with a mistake: %s", mistake.Message)
		}
	}
	return nil, nil, err
}

func mayStick(f patterns.Finding) bool { return strings.Contains(f.Message, "may get stuck") }

func refusal(e *element, format string, args ...any) error {
	id := ""
	if e.id() != "" && !strings.Contains(e.String(), model.Quote(e.id())) {
		id = " (" + model.Quote(e.id()) + ")"
	}
	return fmt.Errorf("line %d: the %s%s %s", e.line, e, id, fmt.Sprintf(format, args...))
}
