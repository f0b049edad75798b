package sandbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

// origins remembers what Lua cannot: whether a table was a list or an object, and the digits of long numbers.
type origins struct {
	tables map[*lua.LTable]*node
	digits map[lua.LNumber][]byte
}

func (s *script) toLua(n *node) lua.LValue {
	if number, ok := n.scalar.(lua.LNumber); ok && len(n.raw) > storedDigits {
		s.origins.digits[number] = n.raw
	}
	if n.scalar != nil {
		return n.scalar
	}
	table := s.state.CreateTable(len(n.items), len(n.keys))
	for i, item := range n.items {
		table.RawSetInt(i+1, s.toLua(item))
	}
	for _, key := range n.keys {
		table.RawSetString(key, s.toLua(n.fields[key]))
	}
	s.origins.tables[table] = n
	return table
}

// docWriter turns doc back into JSON.
type docWriter struct {
	*script
	out  bytes.Buffer
	open []*lua.LTable // the tables that are being written, outermost first
}

// write appends the value at the named place, where was stood before the run, and reports whether it is unchanged.
func (w *docWriter) write(value lua.LValue, was *node, place string) (same bool, err error) {
	if was != nil && was.scalar == value {
		w.out.Write(was.raw)
		return true, w.checkSize(place)
	}
	switch v := value.(type) {
	case *lua.LTable:
		return w.table(w.thawed(v), was, place)
	case lua.LString:
		err = w.text(string(v), place)
	case lua.LNumber:
		err = w.number(v, place)
	case lua.LBool:
		w.out.WriteString(v.String())
	case *lua.LNilType:
		w.out.WriteString("null")
	default:
		err = fmt.Errorf("%s is a %s; a field holds text, a number, true or false, or a table of these",
			place, v.Type())
	}
	if err != nil {
		return false, err
	}
	return false, w.checkSize(place)
}

func (w *docWriter) checkSize(place string) error {
	if w.out.Len() > w.Limits.DocSize {
		return fmt.Errorf("%s makes doc larger than the limit of %s; put large content in a file",
			place, size(w.Limits.DocSize))
	}
	return nil
}

func (w *docWriter) text(text, place string) error {
	if !utf8.ValidString(text) {
		return fmt.Errorf("%s is not valid UTF-8 text; put other bytes in a file", place)
	}
	encoder := json.NewEncoder(&w.out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(text); err != nil {
		return err
	}
	w.out.Truncate(w.out.Len() - 1) // Encode adds a newline
	return nil
}

func (w *docWriter) number(n lua.LNumber, place string) error {
	switch f := float64(n); {
	case math.IsNaN(f):
		return fmt.Errorf("%s is not a number (NaN); look for a division of zero by zero", place)
	case math.IsInf(f, 0):
		return fmt.Errorf("%s is infinite; look for a division by zero", place)
	case w.origins.digits[n] != nil:
		w.out.Write(w.origins.digits[n])
	default:
		w.out.WriteString(numberText(f, storedDigits))
	}
	return nil
}

func (w *docWriter) table(t *lua.LTable, was *node, place string) (same bool, err error) {
	if slices.Contains(w.open, t) {
		return false, fmt.Errorf("%s contains itself", place)
	}
	if len(w.open) >= w.Limits.DocDepth {
		return false, fmt.Errorf("%s is nested deeper than the limit of %d levels",
			shorten(place, 80), w.Limits.DocDepth)
	}
	w.open = append(w.open, t)
	defer func() { w.open = w.open[:len(w.open)-1] }()
	like := was
	if origin := w.origins.tables[t]; origin != nil {
		like = origin
	}
	keys, length, err := shape(t, like, place)
	if err != nil {
		return false, err
	}
	start := w.out.Len()
	if len(keys) > 0 || length == 0 && (like.isObject() || len(w.open) == 1) {
		same, err = w.object(t, keys, like, place)
	} else {
		same, err = w.list(t, length, like, place)
	}
	if err != nil {
		return false, err
	}
	if same {
		w.out.Truncate(start)
		w.out.Write(like.raw)
	}
	return same && like == was, w.checkSize(place)
}

// shape returns a table's sorted names, or its length as a list. A list may have only as many gaps as it came with.
func shape(t *lua.LTable, like *node, place string) (keys []string, length int, err error) {
	count := 0
	t.ForEach(func(key, _ lua.LValue) {
		if name, ok := key.(lua.LString); ok {
			keys = append(keys, string(name))
		} else if n, ok := key.(lua.LNumber); ok && n >= 1 && n <= math.MaxInt32 && n == lua.LNumber(int(n)) {
			count, length = count+1, max(length, int(n))
		} else {
			err = fmt.Errorf("%s has a %s key that is neither a name nor a position in a list", place, key.Type())
		}
	})
	for i := 0; like.item(i) != nil; i++ {
		if like.item(i).isNull() {
			count++
		}
	}
	switch {
	case err != nil:
		return nil, 0, err
	case len(keys) > 0 && length > 0:
		return nil, 0, fmt.Errorf("%s mixes list items with named entries", place)
	case count < length:
		return nil, 0, fmt.Errorf("%s is a list with gaps; take items out with table.remove", place)
	}
	slices.Sort(keys)
	return keys, length, nil
}

func (w *docWriter) list(t *lua.LTable, length int, like *node, place string) (bool, error) {
	// Lua cannot see the nulls at the end of a list.
	hasValue := func(n *node) bool { return !n.isNull() }
	if like.item(length).isNull() && !slices.ContainsFunc(like.items[length:], hasValue) {
		length = len(like.items)
	}
	same := like.isList() && len(like.items) == length
	w.out.WriteByte('[')
	for i := range length {
		if i > 0 {
			w.out.WriteByte(',')
		}
		kept, err := w.write(t.RawGetInt(i+1), like.item(i), place+"["+strconv.Itoa(i+1)+"]")
		if err != nil {
			return false, err
		}
		same = same && kept
	}
	w.out.WriteByte(']')
	return same, nil
}

func (w *docWriter) object(t *lua.LTable, keys []string, like *node, place string) (bool, error) {
	if like.isObject() {
		for _, key := range like.keys {
			if like.fields[key].isNull() {
				keys = append(keys, key)
			}
		}
		slices.Sort(keys)
		keys = slices.Compact(keys)
	}
	same := like.isObject() && len(like.keys) == len(keys)
	w.out.WriteByte('{')
	for i, key := range keys {
		if i > 0 {
			w.out.WriteByte(',')
		}
		if err := w.text(key, "a name in "+place); err != nil {
			return false, err
		}
		w.out.WriteByte(':')
		kept, err := w.write(t.RawGetString(key), like.field(key), place+"."+shorten(key, 80))
		if err != nil {
			return false, err
		}
		same = same && kept
	}
	w.out.WriteByte('}')
	return same, nil
}
