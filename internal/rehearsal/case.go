// Package rehearsal runs a path's services on cases that its author has written, with stand-ins for the person, the
// tools, the hosts and the databases. It needs no home, runs no program and uses no network.
package rehearsal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFile    = 1 << 20
	maxNesting = 64
)

// Case is one run of a service, and what must come of it.
type Case struct {
	Name     string `yaml:"name"`
	Activity string `yaml:"activity"`
	// Service is needed only where the activity has several. Outcome is the holder's, for one that runs afterwards.
	Service string `yaml:"service"`
	Outcome string `yaml:"outcome"`
	Copy    `yaml:",inline"`
	// Base and Branches are for a merge service.
	Base     Copy   `yaml:"base"`
	Branches []Copy `yaml:"branches"`

	Contract map[string]string `yaml:"contract"`
	// Tools are those that the device has. Converters maps an ending to what the converter to it makes.
	Tools      []string         `yaml:"tools"`
	Converters map[string]Typed `yaml:"converters"`
	HTTP       []Exchange       `yaml:"http"`
	SQL        []Statement      `yaml:"sql"`
	Answers    []Typed          `yaml:"answers"`
	Expect     Expectation      `yaml:"expect"`
}

// Copy is a document's fields and files.
type Copy struct {
	By     string           `yaml:"by"`
	Fields map[string]Typed `yaml:"fields"`
	Files  map[string]Typed `yaml:"files"`
}

// Exchange is a request that the service must make, and its answer.
type Exchange struct {
	Method string `yaml:"method"`
	URL    string `yaml:"url"`
	// Sent is text that the request's body must hold.
	Sent    Typed             `yaml:"sent"`
	Status  int               `yaml:"status"`
	Headers map[string]string `yaml:"headers"`
	Body    Typed             `yaml:"body"`
	// Fail has the host not answer.
	Fail string `yaml:"fail"`
}

// Statement is one that the service must run, known by some of its text, and its answer.
type Statement struct {
	Statement string  `yaml:"statement"`
	Rows      []Typed `yaml:"rows"`
	Changed   int64   `yaml:"changed"`
	Fail      string  `yaml:"fail"`
}

// Expectation is what must come of a run. What is left out is not checked, but that there is no error.
type Expectation struct {
	Outcome string           `yaml:"outcome"`
	Error   string           `yaml:"error"`
	Fields  map[string]Typed `yaml:"fields"`
	Files   map[string]Typed `yaml:"files"`
	Opened  []string         `yaml:"opened"`
	// Said and Letters hold some text of each message and each letter.
	Said    []string `yaml:"said"`
	Letters []string `yaml:"letters"`
}

// Typed is a value as a person would type it: a scalar as it is written, and a list or a map as JSON.
type Typed string

// UnmarshalYAML is for package yaml.
func (t *Typed) UnmarshalYAML(n ast.Node) error {
	switch n := n.(type) {
	case *ast.LiteralNode:
		*t = Typed(n.Value.Value)
	case *ast.NullNode:
	case ast.ScalarNode:
		*t = Typed(n.GetToken().Value)
	default:
		var value any
		if err := yaml.NodeToValue(n, &value); err != nil {
			return err
		}
		text, err := json.Marshal(value)
		*t = Typed(text)
		return err
	}
	return nil
}

// Parse reads a file of cases, in UTF-8 or UTF-16.
func Parse(data []byte) ([]Case, error) {
	if len(data) > maxFile {
		return nil, fmt.Errorf("it is larger than %d MB; divide it into several files", maxFile>>20)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.Contains(data, []byte{0}) {
		return nil, errors.New("it is not saved as UTF-8; save it with that encoding")
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if err := checkShape(text); err != nil {
		return nil, err
	}
	var cases []Case
	if err := yaml.UnmarshalWithOptions([]byte(text), &cases, yaml.Strict()); err != nil {
		if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
			line := located.GetToken().Position.Line
			return nil, fmt.Errorf("line %d: %s; %s", line, located.GetMessage(), remedy(text, line))
		}
		return nil, err
	}
	if len(cases) == 0 {
		return nil, errors.New(`it has no cases; begin each with "- name:"`)
	}
	return cases, nil
}

// remedy names what cannot be seen in a line that YAML refuses.
func remedy(text string, line int) string {
	lines := strings.Split(text, "\n")
	if line >= 1 && line <= len(lines) && strings.ContainsAny(lines[line-1], "\t\u00a0") {
		return "the line has a tab or a no-break space, where YAML takes only plain spaces"
	}
	return `the file is a list of cases, each beginning with "- name:"`
}

// checkShape refuses what would take the parser long: deep nesting, and aliases, which multiply.
func checkShape(text string) error {
	depth, line, onLine := 0, 0, 0
	for _, t := range lexer.Tokenize(text) {
		if t.Position.Line != line {
			line, onLine = t.Position.Line, 0
		}
		switch t.Type {
		case token.AliasType, token.TagType:
			return fmt.Errorf("line %d: YAML takes %s for an alias or a tag, which cases do not have; put the text in quotation marks", line, t.Value)
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		case token.SequenceEntryType, token.MappingKeyType:
			onLine++
		default:
		}
		if depth+onLine > maxNesting {
			return fmt.Errorf("line %d: it is nested more than %d deep", line, maxNesting)
		}
	}
	return nil
}
