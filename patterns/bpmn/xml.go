package bpmn

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// The limits of a model. docs/bpmn.md states them.
const (
	maxElements = 200_000
	maxDepth    = 100
	maxNodes    = 2_000
	// maxSteps and maxJoins bound the work on a model that calls the same processes again and again.
	maxSteps = 6_000
	maxJoins = 300
)

const modelSpace = "http://www.omg.org/spec/BPMN/20100524/MODEL"

// element is one element of the XML. Its methods take nil for one that is absent.
type element struct {
	kind, space string
	attrs       []xml.Attr
	text        []byte
	parent      *element
	children    []*element
	line        int
	links
}

// readXML returns the root element. No entity that the file declares is expanded, and nothing is fetched.
func readXML(text string) (*element, error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) // or else lines would be miscounted
	// Some tools declare XML 1.1, which package xml refuses; the rest of the declaration is of no use here either.
	trimmed := strings.TrimLeft(text, "\ufeff \t\r\n")
	if declaration, rest, found := strings.Cut(trimmed, "?>"); found && strings.HasPrefix(declaration, "<?xml") {
		text = strings.Repeat("\n", strings.Count(text[:len(text)-len(rest)], "\n")) + rest
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity // descriptions are often pasted HTML
	var open *element
	for count, depth := 0, 0; ; {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it is not XML; export the model from its tool as BPMN 2.0 XML")
		} else if err != nil {
			return nil, fmt.Errorf("it is not well-formed XML (%w); export the model from its tool again, as BPMN 2.0 XML", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if count, depth = count+1, depth+1; count > maxElements || depth > maxDepth {
				return nil, fmt.Errorf("line %d: it has more than %d XML elements, or more than %d inside one another; "+
					"export one process at a time", line, maxElements, maxDepth)
			}
			e := &element{kind: token.Name.Local, space: token.Name.Space, attrs: token.Attr, parent: open, line: line}
			if open != nil {
				open.children = append(open.children, e)
			}
			open = e
		case xml.CharData:
			if open != nil {
				open.text = append(open.text, token...)
			}
		case xml.EndElement:
			if depth--; depth == 0 {
				return open, nil
			}
			open = open.parent
		}
	}
}

// standard reports whether it is an element of BPMN itself, also in the namespaces of that standard's drafts.
func (e *element) standard() bool {
	return e.space == "" || strings.Contains(e.space, "omg.org/spec/BPMN") || strings.HasSuffix(e.space, "/bpmn20")
}

func (e *element) is(kinds ...string) bool {
	return e != nil && slices.Contains(kinds, e.kind) && e.standard()
}

func (e *element) lookUp(name string, vendors bool) string {
	if e == nil {
		return ""
	}
	for _, a := range e.attrs {
		if a.Name.Local == name && (a.Name.Space != "") == vendors {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func (e *element) attr(name string) string { return e.lookUp(name, false) }

// vendorAttr returns an attribute in any tool's namespace.
func (e *element) vendorAttr(name string) string { return e.lookUp(name, true) }

func (e *element) flag(name string, otherwise bool) bool {
	switch strings.ToLower(e.attr(name)) {
	case "true", "1":
		return true
	case "false", "0":
		return false
	}
	return otherwise
}

func (e *element) id() string { return e.attr("id") }

func (e *element) name() string { return oneLine(e.attr("name"), maxTitle) }

func (e *element) content() string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(string(e.text))
}

// having returns the children for which holds is true.
func (e *element) having(holds func(*element) bool) []*element {
	if e == nil {
		return nil
	}
	var found []*element
	for _, child := range e.children {
		if holds(child) {
			found = append(found, child)
		}
	}
	return found
}

func (e *element) all(kinds ...string) []*element {
	return e.having(func(child *element) bool { return child.is(kinds...) })
}

func (e *element) first(kinds ...string) *element { return firstOf(e.all(kinds...)) }

func firstOf(elements []*element) *element {
	if len(elements) == 0 {
		return nil
	}
	return elements[0]
}

func (e *element) walk(visit func(*element)) {
	visit(e)
	for _, child := range e.children {
		child.walk(visit)
	}
}

// extensions returns the elements of that name, in any tool's namespace, among its extensions.
func (e *element) extensions(kind string) []*element {
	var found []*element
	for _, holder := range e.all("extensionElements") {
		holder.walk(func(inner *element) {
			if inner.kind == kind {
				found = append(found, inner)
			}
		})
	}
	return found
}

// String says what it is, as in: user task "Approve invoice".
func (e *element) String() string {
	kind := strings.NewReplacer("sub process", "subprocess", "participant", "pool").Replace(spaced(e.kind))
	if e.is("definitions") {
		kind = "model"
	}
	if len(e.events) > 0 && e.name() == "" {
		kind = strings.ToLower(title(e)) + " " + kind
	}
	switch {
	case e.name() != "":
		return kind + " " + model.Quote(e.name())
	case e.host.name() != "":
		return kind + " of " + model.Quote(e.host.name())
	case e.source.name() != "" && e.target.name() != "":
		return kind + " from " + model.Quote(e.source.name()) + " to " + model.Quote(e.target.name())
	case len(e.in) > 0 && e.in[0].source.name() != "":
		return kind + " after " + model.Quote(e.in[0].source.name())
	case e.id() == "" || kind == "model":
		return kind
	}
	return kind + " " + model.Quote(e.id())
}
