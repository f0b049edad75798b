package promise_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"example.org/lwe/internal/promise"
)

// declared returns the first group of every match in a file of the module.
func declared(t *testing.T, file, pattern string) []string {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(promise.Root(t), file))
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(source, -1) {
		found = append(found, string(match[1]))
	}
	return found
}

func TestTheLuaAPIIsAsPromised(t *testing.T) {
	const file = "lwe/lwe.lua"
	promise.Keep(t, "lua.txt", append(declared(t, file, `(?m)^function (\S+)\(`), declared(t, file, `(?m)^(\w+) = `)...))
}

// schema is as much of JSON Schema as names keys and words.
type schema struct {
	Properties, Definitions map[string]schema
	AnyOf, OneOf, AllOf     []schema
	Then, Else              *schema
	Enum                    []json.RawMessage
}

func (s *schema) features(place string) (found []string) {
	if s == nil {
		return nil
	}
	for key, inner := range s.Properties {
		found = append(append(found, place+"."+key), inner.features(place+"."+key)...)
	}
	for name, defined := range s.Definitions {
		found = append(found, defined.features(name)...)
	}
	for _, variant := range slices.Concat(s.AnyOf, s.OneOf, s.AllOf) {
		found = append(found, variant.features(place)...)
	}
	for _, word := range s.Enum {
		found = append(found, place+" = "+string(word))
	}
	return slices.Concat(found, s.Then.features(place), s.Else.features(place))
}

// Tests of package patterns hold the schema to the keys that the parser knows.
func TestThePathLanguageIsAsPromised(t *testing.T) {
	var root schema
	if err := json.Unmarshal([]byte(declared(t, "patterns/path.schema.json", `(?s)(.+)`)[0]), &root); err != nil {
		t.Fatal(err)
	}
	promise.Keep(t, "path.txt", root.features("path"))
}

func TestTheRoutesAreAsPromised(t *testing.T) {
	promise.Keep(t, "routes.txt", declared(t, "ui/web/server.go", `"((?:GET|POST) /[^"]*)"`))
}
