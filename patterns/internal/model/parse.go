package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"example.org/lwe/patterns/internal/value"
)

// MaxText is the most bytes that one text may hold, and the most that can be typed for one field.
const MaxText = 1 << 20

// Parse turns what a person typed into a value of the field; nothing typed gives nil. An error names the place
// inside the field (item 2, amount), but not the field.
func (f *Field) Parse(text string) (value.Value, error) { return f.Accept(value.Text(text)) }

// read turns text into the field's kind of value. What is inside a list or group is left as it was typed.
func (f *Field) read(text string) (value.Value, error) {
	trimmed := strings.TrimFunc(text, isBlank)
	switch {
	case len(text) > MaxText:
		return value.Value{}, errors.New("the text is longer than 1 MB; attach it as a file")
	case !utf8.ValidString(text):
		return value.Value{}, errors.New("the text is not UTF-8; save or paste it again as UTF-8")
	case text == "" || trimmed == "" && f.Type != Text:
		return value.Value{}, nil
	}
	switch f.Type {
	case Number, Money:
		return parseNumber(trimmed, f.Type == Money)
	case Date:
		return parseDate(trimmed)
	case Bool:
		return parseBool(trimmed)
	case Choice:
		return parseChoice(trimmed, f.Choices)
	case List:
		return f.item().readItems(trimmed)
	case Group:
		return parseJSON(trimmed, f.example())
	default:
		return value.Text(text), nil
	}
}

func (f *Field) item() *Field {
	if f.Item == nil {
		return &Field{Type: Text}
	}
	return f.Item
}

func parseBool(text string) (value.Value, error) {
	switch strings.ToLower(text) {
	case "yes", "y", "true", "1":
		return value.Bool(true), nil
	case "no", "n", "false", "0":
		return value.Bool(false), nil
	}
	return value.Value{}, fmt.Errorf("%s is neither yes nor no; write one of those", Quote(text))
}

func parseChoice(text string, choices []string) (value.Value, error) {
	if slices.Contains(choices, text) {
		return value.Text(text), nil
	}
	folded := Fold(text)
	for _, choice := range choices {
		if Fold(choice) == folded {
			return value.Text(choice), nil
		}
	}
	return value.Value{}, fmt.Errorf("%s is not one of the choices%s", Quote(text), Hint(text, choices))
}

// commaInNumber finds a comma that may separate thousands, or start the decimals of a number standing alone.
var commaInNumber = regexp.MustCompile(`\d,\d{3}\b|(^|, )[^,]*\d,\d[^,]*($|, )`)

// readItems splits a list of which f is the item.
func (f *Field) readItems(text string) (value.Value, error) {
	if text[0] == '[' || f.Type == Group || f.Type == List {
		return parseJSON(text, "["+f.example()+"]")
	}
	separators := ","
	switch {
	case strings.ContainsAny(text, "\r\n"):
		separators = "\r\n"
	case strings.Contains(text, ";"):
		separators = ";"
	case (f.Type == Number || f.Type == Money) && commaInNumber.MatchString(text):
		return value.Value{}, fmt.Errorf("%s is ambiguous, as a comma may be part of a number; "+
			"put a semicolon after each item", Quote(text))
	case f.Type == Date || f.Type == Choice:
		if only, err := f.read(text); err == nil { // such as Mar 31, 2026
			return value.List(only), nil
		}
	}
	var items []value.Value
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, value.Text(item))
		}
	}
	return value.List(items...), nil
}

func parseJSON(text, example string) (value.Value, error) {
	var v value.Value
	if text[0] != '[' && text[0] != '{' {
		return v, fmt.Errorf("%s is not JSON; write it like %s", Quote(text), example)
	}
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		return value.Value{}, fmt.Errorf("%s cannot be read as JSON (%w); write it like %s", Quote(text), err, example)
	}
	return v, nil
}

// example shows the shape of the field's JSON.
func (f *Field) example() string {
	switch {
	case f.Type == List:
		return "[" + f.item().example() + "]"
	case f.Type == Group && len(f.Fields) > 0:
		return fmt.Sprintf("{%q: %s}", f.Fields[0].Name, f.Fields[0].example())
	case f.Type == Number || f.Type == Money:
		return "12.5"
	}
	return `"..."`
}
