package translation

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"fyne.io/fyne/v2/lang"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"example.org/lwe/internal/atomicfile"
)

//go:embed languages/*.json
var builtIn embed.FS

const (
	english   = "en"
	mostBytes = 4 << 20
)

// Catalogue returns the file that a translator starts from: every string, with an empty counterpart.
func Catalogue() []byte {
	data, _ := builtIn.ReadFile("languages/en.json") // It is embedded.
	return data
}

var catalogue = sync.OnceValue(func() (all map[string]string) {
	_ = json.Unmarshal(Catalogue(), &all) // A test reads it.
	for text := range all {
		all[text] = text
	}
	return all
})

// Shelf is a folder of translations, each named for its language, as de.json or pt-BR.json. They add to those that
// are built in, and take the place of their namesakes.
type Shelf string

// Languages returns the tags of all that there are, English first.
func (s Shelf) Languages() []string {
	own, _ := fs.Glob(os.DirFS(string(s)), "*.json") // Only a bad pattern is an error.
	shipped, _ := fs.Glob(builtIn, "languages/*.json")
	var tags []string
	for _, file := range append(own, shipped...) {
		if tag := tagOf(file); tag != "" && tag != english && filepath.Base(file) == tag+".json" {
			tags = append(tags, tag)
		}
	}
	slices.Sort(tags)
	return append([]string{english}, slices.Compact(tags)...)
}

// tagOf returns the language that a file is named for, or "".
func tagOf(file string) string {
	name := filepath.Base(file)
	tag, err := language.Parse(strings.TrimSuffix(name, filepath.Ext(name)))
	if err != nil || display.Self.Name(tag) == "" {
		return ""
	}
	return tag.String()
}

// Name returns what a language calls itself, with its tag.
func Name(tag string) string {
	return fmt.Sprintf("%s (%s)", display.Self.Name(language.Make(tag)), tag)
}

// Closest returns the language on the shelf that suits a locale best, or English.
func (s Shelf) Closest(locale string) string {
	var tags []language.Tag
	all := s.Languages()
	for _, tag := range all {
		tags = append(tags, language.Make(tag))
	}
	if _, best, sure := language.NewMatcher(tags).Match(language.Make(locale)); sure >= language.High {
		return all[best]
	}
	return english
}

// Load returns a language's translation, which for English is nil.
func (s Shelf) Load(name string) (*Translation, error) {
	if strings.EqualFold(name, Pseudo) {
		return &Translation{pseudo: true}, nil
	}
	tag := s.Closest(name)
	if base, _ := language.Make(name).Base(); tag == english && (base.String() != english || tagOf(name) == "") {
		return nil, fmt.Errorf(lang.L("LWE has no translation into %q; add one under Settings > Language"), name)
	} else if tag == english {
		return nil, nil
	}
	file := filepath.Join(string(s), tag+".json")
	data, err := readFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		data, err = builtIn.ReadFile("languages/" + tag + ".json")
	}
	return parseFile(file, data, err)
}

// Add puts a translation's file on the shelf, if it can be read.
func (s Shelf) Add(file string) (tag string, t *Translation, err error) {
	if tag = tagOf(file); tag == "" || tag == english {
		return "", nil, fmt.Errorf(lang.L("%s is not named for its language; rename it to, say, de.json for German or pt-BR.json for Brazilian Portuguese"),
			filepath.Base(file))
	}
	data, err := readFile(file)
	if t, err = parseFile(file, data, err); err != nil {
		return "", nil, err
	}
	if have, _ := t.Coverage(); have == 0 {
		return "", nil, fmt.Errorf(lang.L("%s translates none of LWE's strings; start from the file that “Save the strings” makes"),
			filepath.Base(file))
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return "", nil, err
	}
	return tag, t, atomicfile.Write(filepath.Join(string(s), tag+".json"), bytes.NewReader(data), 0o600)
}

func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, mostBytes+1))
	if len(data) > mostBytes {
		return nil, errors.New(lang.L("it is larger than 4 MB"))
	}
	return data, err
}

func parseFile(name string, data []byte, unread error) (t *Translation, err error) {
	if err = unread; err == nil {
		t, err = Parse(data)
	}
	if err != nil {
		return nil, fmt.Errorf(lang.L("%s cannot be used as a translation: %w"), name, err)
	}
	return t, nil
}
