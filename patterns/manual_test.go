package patterns_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/goccy/go-yaml"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.org/lwe/internal/manual"
	"example.org/lwe/patterns"
)

var (
	isWhole = regexp.MustCompile(`(?ms)^name: .*^activities:`).MatchString
	// A shell script may write a path.
	hereDocument = regexp.MustCompile(`(?s)path\.yaml" <<END\n(.*?\n)END\n`)
	// A path that another one names begins with a comment that says where it lies.
	placeComment = regexp.MustCompile(`^# (\S+/path\.yaml)`)
	// A piece of a path begins with one of its sections.
	pieceOfPath = regexp.MustCompile(`^(roles|fields|activities|signals|recovery|deputy):`)
)

func blocks(t *testing.T) (all []manual.Code) {
	for _, code := range manual.All(t, "..") {
		if written := hereDocument.FindStringSubmatch(code.Text); written != nil {
			code.Text = written[1]
		}
		if code.Kind != manual.Inline {
			all = append(all, code)
		}
	}
	return all
}

func TestEveryWholePathInTheManualPasses(t *testing.T) {
	folders, places := fstest.MapFS{}, map[string]manual.Code{}
	for _, code := range blocks(t) {
		if isWhole(code.Text) {
			place := fmt.Sprint(code.Line, "/path.yaml")
			if named := placeComment.FindStringSubmatch(code.Text); named != nil {
				place = named[1]
			}
			place = path.Join(code.Page, place)
			folders[place], places[place] = &fstest.MapFile{Data: []byte(code.Text)}, code
		}
	}
	if len(places) < 15 {
		t.Fatalf("only %d paths were found", len(places))
	}
	for place, code := range places {
		_, findings := patterns.LoadAt(folders, path.Dir(place))
		if code.Page != "docs/soundness.md" {
			for _, finding := range findings {
				t.Errorf("%s: %s", code, finding)
			}
		} else if len(findings) == 0 {
			t.Errorf("%s shows a path that goes wrong, and the checker finds nothing", code)
		}
	}
}

// validator returns what checks YAML against the schema. Compiling also checks the schema against its draft.
func validator(t *testing.T) func(text string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(patterns.Schema()))
	compiler := jsonschema.NewCompiler()
	if err := cmp.Or(err, compiler.AddResource("path.schema.json", document)); err != nil {
		t.Fatal(err)
	}
	schema, err := compiler.Compile("path.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return func(text string) error {
		converted, err := yaml.YAMLToJSON([]byte(text))
		if err != nil {
			t.Fatalf("%v in:\n%s", err, text)
		}
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(converted))
		return cmp.Or(err, schema.Validate(value))
	}
}

func TestTheSchemaTakesEveryPathThatWePublish(t *testing.T) {
	validate, texts := validator(t), map[string]string{}
	for _, code := range blocks(t) {
		switch {
		case isWhole(code.Text):
			texts[code.String()] = code.Text
		case pieceOfPath.MatchString(code.Text):
			texts[code.String()] = "extends: base\n" + code.Text
		}
	}
	examples, _ := filepath.Glob("../examples/*/path.yaml") // The patterns are well formed.
	catalogue, _ := filepath.Glob("testdata/catalogue/*")
	if len(examples) == 0 || len(catalogue) == 0 {
		t.Fatal("there are no examples, or no catalogue")
	}
	for _, file := range append(examples, catalogue...) {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, inner := range append(archive.Files, txtar.File{Name: "path.yaml", Data: archive.Comment}) {
			if path.Base(inner.Name) == "path.yaml" && isWhole(string(inner.Data)) {
				texts[file+" "+inner.Name] = string(inner.Data)
			}
		}
	}
	if len(texts) < len(examples)+len(catalogue)+15 {
		t.Errorf("only %d paths were found", len(texts))
	}
	for name, text := range texts {
		if err := validate(text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheSchemaAndTheCheckerRefuseTheSameSlips(t *testing.T) {
	sound, err := os.ReadFile("../examples/leave-request/path.yaml")
	if err != nil {
		t.Fatal(err)
	}
	validate := validator(t)
	for right, wrong := range map[string]string{
		"description:":          "descripton:",
		"name: Leave request\n": "",
		"employee: starter":     "employee: startr",
		"{not: employee}":       "{never: employee}",
		"type: choice":          "type: choise",
		"required: true":        "required: maybe",
		"hide:":                 "hidden:",
		"    next: approve\n":   "",
		"return: request":       "return: [request, agree]",
		"- {to: record}":        "- {if: true}",
		"- end: refused":        "- {end: refused, stop: refused}",
		"when: due,":            "when: late,",
		"every: 1bd":            "every: daily",
		"do: remind":            "do: nag",
	} {
		slipped := strings.Replace(string(sound), right, wrong, 1)
		loaded, _ := patterns.Load(fstest.MapFS{"path.yaml": {Data: []byte(slipped)}})
		if err := validate(slipped); loaded != nil || err == nil {
			t.Errorf("with %q for %q the checker refuses: %t, and the schema says: %v", wrong, right, loaded == nil, err)
		}
	}
}
