package source

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/patterns/internal/compose"
	"example.org/lwe/patterns/internal/model"
)

// shape is as much of a JSON Schema as says which keys there are.
type shape struct {
	Description string
	Properties  map[string]shape
	Definitions map[string]shape
	Enum        []json.RawMessage
	Others      json.RawMessage `json:"additionalProperties"`
}

func TestTheSchemaHasTheKeysThatTheReaderKnows(t *testing.T) {
	text, err := os.ReadFile("../../path.schema.json")
	var root shape
	if err != nil || json.Unmarshal(text, &root) != nil {
		t.Fatalf("the schema cannot be read: %v", err)
	}
	root.Definitions["path"] = root
	known := map[string]vocabulary{
		"path": pathKeys, "activity": activityKeys, "route": routeKeys, "branch": branchKeys, "rule": ruleKeys,
		"event": eventKeys, "action": actionKeys, "signal": signalKeys, "role": roleKeys, "field": fieldKeys,
		"uses": usesKeys, "profile": profileKeys, "recoveryEntry": recoveryKeys,
	}
	if declared := countVocabularies(t); declared != len(known)+1 { // A letter's keys are among a route's and an action's.
		t.Errorf("the reader has %d vocabularies; put the new one into the schema, and into this test", declared)
	}
	for name := range known {
		if string(root.Definitions[name].Others) != "false" {
			t.Errorf("%s takes keys that the reader refuses", name)
		}
	}
	known["sections"] = vocabulary{keys: strings.Join([]string{
		string(compose.Roles), string(compose.In), string(compose.Parts), string(compose.Out)}, " ")}
	for name, definition := range root.Definitions {
		has, want := slices.Sorted(maps.Keys(definition.Properties)), strings.Fields(known[name].keys)
		if slices.Sort(want); !slices.Equal(has, want) {
			t.Errorf("%s has the keys %q in the schema, and %q in the reader", name, has, want)
		}
		for key, property := range definition.Properties {
			if property.Description == "" {
				t.Errorf("%s of %s has no description", key, name)
			}
		}
	}

	var types []string
	for _, name := range root.Definitions["type"].Enum {
		types = append(types, strings.Trim(string(name), `"`))
	}
	if want := append(model.Types(), "null"); !slices.Equal(slices.Sorted(slices.Values(types)), slices.Sorted(slices.Values(want))) {
		t.Errorf("the schema has the types %q, and the reader %q", types, want)
	}
}

func countVocabularies(t *testing.T) (count int) {
	files, _ := filepath.Glob("*.go") // The pattern is well formed.
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(file, "_test.go") {
			count += strings.Count(string(text), "vocabulary{")
		}
	}
	return count
}
