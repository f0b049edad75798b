package patterns

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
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

// level is one open object or list.
type level struct {
	keys map[string]bool
	last string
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
	stack, values := []level{{}}, 0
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
			free := !top.free && (top.last == "writes" || top.last == "roles" || top.last == "services")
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
	if l.last = string(bytes.Trim(quoted, `"`)); bytes.IndexByte(quoted, '\\') >= 0 {
		if err := json.Unmarshal(quoted, &l.last); err != nil {
			return err
		}
	}
	if l.keys[l.last] || !l.free && strings.Trim(l.last, "abcdefghijklmnopqrstuvwxyz_") != "" {
		return fmt.Errorf("the key %.40q is repeated or misspelt", l.last)
	}
	if l.keys == nil {
		l.keys = map[string]bool{}
	}
	l.keys[l.last] = true
	return nil
}
