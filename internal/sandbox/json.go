package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

// node is a JSON value that remembers its exact text, so that what a script leaves alone comes back unchanged.
type node struct {
	raw    []byte
	scalar lua.LValue // nil for a list or an object
	items  []*node
	keys   []string
	fields map[string]*node // nil unless it is an object
}

func (n *node) isList() bool   { return n != nil && n.scalar == nil && n.fields == nil }
func (n *node) isObject() bool { return n != nil && n.fields != nil }
func (n *node) isNull() bool   { return n != nil && n.scalar == lua.LNil }

func (n *node) item(i int) *node {
	if n == nil || i >= len(n.items) {
		return nil
	}
	return n.items[i]
}

func (n *node) field(key string) *node {
	if n == nil {
		return nil
	}
	return n.fields[key]
}

func parseObject(text []byte, limits Limits) (*node, error) {
	if len(text) > limits.DocSize {
		return nil, fmt.Errorf("they are larger than the limit of %s", size(limits.DocSize))
	}
	if !utf8.Valid(text) || !json.Valid(text) || bytes.TrimSpace(text)[0] != '{' {
		return nil, errors.New("they are not a JSON object in UTF-8")
	}
	p := jsonParser{text: text, tokens: json.NewDecoder(bytes.NewReader(text)), maxDepth: limits.DocDepth}
	p.tokens.UseNumber()
	return p.value(1)
}

type jsonParser struct {
	text     []byte
	tokens   *json.Decoder
	maxDepth int
}

func (p jsonParser) value(depth int) (*node, error) {
	start := p.tokens.InputOffset()
	token, err := p.tokens.Token()
	if err != nil {
		return nil, err
	}
	n := &node{}
	switch t := token.(type) {
	case json.Delim:
		if t == '{' {
			n.fields = map[string]*node{}
		}
		if err := p.members(n, depth); err != nil {
			return nil, err
		}
	case json.Number:
		f, _ := strconv.ParseFloat(string(t), 64) // out of range gives an infinity, and raw keeps the digits
		n.scalar = lua.LNumber(f)
	case string:
		n.scalar = lua.LString(t)
	case bool:
		n.scalar = lua.LBool(t)
	default:
		n.scalar = lua.LNil
	}
	n.raw = bytes.TrimLeft(p.text[start:p.tokens.InputOffset()], " \t\r\n,:")
	return n, nil
}

func (p jsonParser) members(n *node, depth int) error {
	if depth > p.maxDepth {
		return fmt.Errorf("they are nested deeper than the limit of %d levels", p.maxDepth)
	}
	for p.tokens.More() {
		var key string
		if n.isObject() {
			token, err := p.tokens.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
		}
		member, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		if n.isList() {
			n.items = append(n.items, member)
			continue
		}
		if n.fields[key] == nil {
			n.keys = append(n.keys, key)
		}
		n.fields[key] = member
	}
	_, err := p.tokens.Token()
	return err
}
