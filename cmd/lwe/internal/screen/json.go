package screen

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
)

// JSON writes one JSON value, in which a list is never null and every control character is escaped.
func (s *Screen) JSON(value any) {
	copied := reflect.New(reflect.TypeOf(value)).Elem()
	copied.Set(reflect.ValueOf(value))
	fillLists(copied)

	var plain, safe strings.Builder
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(copied.Interface()); err != nil {
		s.err = err
		return
	}
	for _, r := range plain.String() {
		if r != '\n' && commands(r) { // encoding/json escapes only those below U+0020.
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	s.write(safe.String())
}

// fillLists puts an empty slice in the place of every nil one that encoding/json would write.
func fillLists(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		fillLists(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() && field.Tag.Get("json") != "-" {
				fillLists(v.Field(i))
			}
		}
	case reflect.Slice:
		if v.IsNil() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			fillLists(v.Index(i))
		}
	}
}
