// Package translation puts the app's strings into another language. A translation is a JSON object from each English
// string to its counterpart.
package translation

//go:generate go run ./extract ../../.. languages/en.json

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/fieldfile"
)

// Translation is the app's strings in one language.
type Translation struct {
	strings map[string]string
	pseudo  bool
	// Unfit holds the English strings whose counterparts are left out, because they do not keep their placeholders.
	Unfit []string
}

// Parse reads a translation. What is empty in it stays English.
func Parse(data []byte) (*Translation, error) {
	text, err := fieldfile.Decode(data)
	if err != nil {
		return nil, err
	}
	t := &Translation{}
	if err := json.Unmarshal([]byte(text), &t.strings); err != nil {
		var at int64
		if syntax := new(*json.SyntaxError); errors.As(err, syntax) {
			at = (*syntax).Offset
		} else if kind := new(*json.UnmarshalTypeError); errors.As(err, kind) {
			at = (*kind).Offset
		}
		return nil, fmt.Errorf(lang.L(`there is a mistake at or just before line %d; each line must read "English": "yours",`),
			1+strings.Count(text[:min(int(at), len(text))], "\n"))
	}
	for english, translated := range t.strings {
		if strings.TrimSpace(translated) == "" {
			delete(t.strings, english)
		} else if !fits(english, translated) {
			delete(t.strings, english)
			t.Unfit = append(t.Unfit, english)
		}
	}
	slices.Sort(t.Unfit)
	return t, nil
}

// Coverage returns for how many of the app's strings it has a counterpart, and how many there are.
func (t *Translation) Coverage() (have, of int) {
	for english := range catalogue() {
		if t.strings[english] != "" {
			have++
		}
	}
	return have, len(catalogue())
}

// placeholder matches a verb of package fmt, with the number of its argument if it has one, or a template's action.
var placeholder = regexp.MustCompile(`%([-+#0]*\d*(?:\.\d+)?)(?:\[(\d+)\])?([a-zA-Z%])|\{\{.*?\}\}`)

// placeholders returns the set of them, each with the number of the argument that it takes.
func placeholders(text string) map[string]bool {
	set, argument := map[string]bool{}, 0
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		switch argument++; {
		case match[3] == "" || match[3] == "%":
			argument--
			set[match[0]] = true
			continue
		case match[2] != "":
			argument, _ = strconv.Atoi(match[2])
		}
		set[fmt.Sprint(argument, ":", match[1], match[3])] = true
	}
	return set
}

func fits(english, translated string) bool {
	wanted := placeholders(english)
	if len(wanted) == 0 {
		return true
	}
	rest := placeholder.ReplaceAllString(translated, "")
	return maps.Equal(wanted, placeholders(translated)) && !strings.Contains(rest, "%") && !strings.Contains(rest, "{{")
}

var inUse atomic.Pointer[Translation]

// Fyne's own L knows only the system's language, and logs every string that it has no counterpart for.
var install = sync.OnceFunc(func() { lang.L = translate })

// Use has lang.L answer from a translation, or with nil in English.
func Use(t *Translation) {
	install()
	inUse.Store(t)
}

func translate(english string, data ...any) string {
	text := english
	switch t := inUse.Load(); {
	case t == nil:
	case t.pseudo:
		text = disguised(english)
	case t.strings[english] != "":
		text = t.strings[english]
	case catalogue()[english] == "": // One of the toolkit's own, as in its file chooser.
		return lang.Localize(english, data...)
	}
	if len(data) == 0 || !strings.Contains(english, "{{") {
		return text
	}
	var filled strings.Builder
	if parsed, err := template.New("").Parse(text); err != nil || parsed.Execute(&filled, data[0]) != nil {
		return lang.Localize(english, data...)
	}
	return filled.String()
}
