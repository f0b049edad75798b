// Package fieldfile writes a document's fields as JSON or XML, and reads such files as people and programs save them.
package fieldfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// The limits on a file of fields.
const (
	maxBytes = 32 << 20
	maxDepth = 64
	maxNodes = 500_000
)

// fenced finds the Markdown around text that was copied from a chat or a wiki.
var fenced = regexp.MustCompile("(?s)^\\s*```\\w*(.*)```\\s*$")

type kind uint8

const (
	// textNode is a string, true or false, null, or an element without children.
	textNode kind = iota
	// numberNode is a JSON number, which no reader can take for anything else.
	numberNode
	listNode
	// mapNode is a JSON object, or an element with children.
	mapNode
)

// node is a value of either format. XML does not say what is a list, so only the field decides what an element means.
type node struct {
	// name is its key in its parent.
	name     string
	kind     kind
	text     string
	children []*node
	// element says that it comes from XML, where it may have attributes.
	element    bool
	attributes []*node
}

// budget counts a file's values.
type budget int

func (b *budget) spend(depth int) error {
	if *b++; *b > maxNodes {
		return fmt.Errorf("it holds more than %d values; attach so much data as a file instead", maxNodes)
	}
	if depth > maxDepth {
		return fmt.Errorf("it is nested more than %d deep, which no fields are", maxDepth)
	}
	return nil
}

// parse goes by the content, whatever the file is called.
func parse(r io.Reader) (*node, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MB; attach it as a file instead", maxBytes>>20)
	}
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	text = strings.TrimRight(text, "\x00\x1a") // what old programs put at a file's end
	text = fenced.ReplaceAllString(text, "$1")
	switch start := strings.TrimSpace(text); {
	case start == "":
		return nil, errors.New("it is empty")
	case start[0] == '<':
		return parseXML(text)
	case strings.ContainsRune("{[/", rune(start[0])):
		return parseJSON(text)
	}
	return nil, errors.New("it is neither JSON nor XML; to see what is expected, use: lwe export THREAD fields.json")
}

func (n *node) blank() bool {
	return n.kind == textNode && strings.TrimSpace(n.text) == "" && len(n.attributes) == 0
}

func (n *node) attribute(name string) *node {
	for _, attribute := range n.attributes {
		if strings.EqualFold(attribute.name, name) {
			return attribute
		}
	}
	return nil
}

// namedBy returns a copy that has one of its attributes for its name.
func (n *node) namedBy(attribute *node) *node {
	renamed := *n
	renamed.name = attribute.text
	renamed.attributes = slices.DeleteFunc(slices.Clone(n.attributes), func(a *node) bool { return a == attribute })
	return &renamed
}
