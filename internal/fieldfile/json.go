package fieldfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"example.org/lwe/patterns"
)

// WriteJSON writes fields as one JSON object.
func WriteJSON(w io.Writer, fields patterns.Value) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(fields)
}

type jsonParser struct {
	*json.Decoder
	budget
}

func parseJSON(text string) (*node, error) {
	data := standardJSON(text)
	p := &jsonParser{Decoder: json.NewDecoder(bytes.NewReader(data))}
	p.UseNumber()
	top, err := p.value(0)
	if err == nil {
		if _, more := p.Token(); !errors.Is(more, io.EOF) {
			err = errors.New("more follows the end of its JSON; keep one set of fields in a file")
		}
	}
	switch {
	case err == nil:
		return top, nil
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("its JSON ends too early; check that the whole file was saved")
	case errors.As(err, new(*json.SyntaxError)):
		err = fmt.Errorf("it is not valid JSON (%w); correct it there", err)
	}
	return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(data[:p.InputOffset()], []byte("\n")), err)
}

func (p *jsonParser) value(depth int) (*node, error) {
	if err := p.spend(depth); err != nil {
		return nil, err
	}
	token, err := p.Token()
	switch token := token.(type) {
	case string:
		return &node{text: token}, nil
	case bool:
		return &node{text: strconv.FormatBool(token)}, nil
	case json.Number:
		return &node{kind: numberNode, text: token.String()}, nil
	case json.Delim:
		if token == '{' {
			return p.collection(mapNode, depth)
		}
		return p.collection(listNode, depth)
	}
	return &node{}, err
}

func (p *jsonParser) collection(k kind, depth int) (*node, error) {
	n := &node{kind: k}
	for p.More() {
		name := ""
		if k == mapNode {
			key, err := p.Token()
			if err != nil {
				return nil, err
			}
			name, _ = key.(string)
		}
		child, err := p.value(depth + 1)
		if err != nil {
			return nil, err
		}
		child.name, n.children = name, append(n.children, child)
	}
	_, err := p.Token()
	return n, err
}

// standardJSON blanks out the comments and trailing commas that people leave when they edit JSON by hand.
func standardJSON(text string) []byte {
	data := []byte(text)
	comma := -1 // the last thing met, if that is a comma
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '/':
			if length := blankComment(data[i:]); length > 0 {
				i += length - 1
				continue
			}
		case ',':
			comma = i
			continue
		case '}', ']':
			if comma >= 0 {
				data[comma] = ' '
			}
		case '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		}
		comma = -1
	}
	return data
}

// blankComment blanks out the comment with which data begins, and returns its length.
func blankComment(data []byte) int {
	length := len(data)
	switch {
	case bytes.HasPrefix(data, []byte("//")):
		if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
			length = end
		}
	case bytes.HasPrefix(data, []byte("/*")):
		if end := bytes.Index(data[2:], []byte("*/")); end >= 0 {
			length = end + 4
		}
	default:
		return 0
	}
	for i, b := range data[:length] {
		if b != '\n' {
			data[i] = ' '
		}
	}
	return length
}
