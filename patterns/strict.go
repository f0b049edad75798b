package patterns

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// decodeStrictly refuses JSON that two readers could understand differently, and reports unknown keys as ErrNewer.
func decodeStrictly[T any](data []byte, into *T) error {
	if len(data) > maxStepBytes {
		return fmt.Errorf("it is larger than the limit of %d MB", maxStepBytes>>20)
	}
	if err := checkShape(data); err != nil {
		return fmt.Errorf("it is malformed: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if decoder.Decode(into) == nil && decoder.InputOffset() == int64(len(bytes.TrimRight(data, " \t\r\n"))) {
		return nil
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("it is malformed: %w", err)
	}
	return ErrNewer
}

// fewKeys is how many keys are quicker to compare one by one than to look up.
const fewKeys = 12

// level is one open object or list.
type level struct {
	// few holds its first keys, and many the rest.
	few  [fewKeys][]byte
	many map[string]bool
	keys int
	last []byte
	// free says that its keys are the path's names. All others are the format's own, and in lower case: Go's decoder
	// would take "By" for "by", and another implementation would not.
	free bool
}

// checkShape bounds the nesting and the number of values, and refuses repeated keys. It leaves the rest of the syntax
// to the decoder.
func checkShape(data []byte) error {
	if !utf8.Valid(data) {
		return errors.New("it is not UTF-8")
	}
	stack, values := make([]level, 1, 5), 0
	var text []byte
	for i := 0; i < len(data); i++ {
		top := &stack[len(stack)-1]
		switch data[i] {
		case '"':
			start := i
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
			text = data[start:min(i+1, len(data))]
		case ':':
			if err := top.addKey(text); err != nil {
				return err
			}
		case '{', '[':
			if len(stack) > maxNesting {
				return fmt.Errorf("it is nested more than %d deep", maxNesting)
			}
			last := top.last
			free := !top.free && (string(last) == "writes" || string(last) == "roles" || string(last) == "services")
			stack = append(stack, level{free: free})
		case '}', ']':
			stack = stack[:max(len(stack)-1, 1)]
		case ',':
			if values++; values > maxValues {
				return fmt.Errorf("it holds more than %d values", maxValues)
			}
		}
	}
	return nil
}

func (l *level) addKey(quoted []byte) error {
	key := bytes.Trim(quoted, `"`)
	if bytes.IndexByte(quoted, '\\') >= 0 {
		var unescaped string
		if err := json.Unmarshal(quoted, &unescaped); err != nil {
			return err
		}
		key = []byte(unescaped)
	}
	if l.many[string(key)] || slices.ContainsFunc(l.few[:min(l.keys, fewKeys)], func(seen []byte) bool { return bytes.Equal(seen, key) }) ||
		!l.free && slices.ContainsFunc(key, func(c byte) bool { return (c < 'a' || c > 'z') && c != '_' }) {
		return fmt.Errorf("the key %.40q is repeated or misspelt", key)
	}
	if l.keys < fewKeys {
		l.few[l.keys] = key
	} else {
		remember(&l.many, string(key), true)
	}
	l.last = key
	l.keys++
	return nil
}
