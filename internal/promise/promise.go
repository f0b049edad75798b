// Package promise is for the tests that hold LWE to its released interfaces, which the files in api/ list.
package promise

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// RecordVariable is the variable of the environment that has [Keep] add what is new to the list. It never removes a line.
const RecordVariable = "LWE_RECORD_API"

// Keep fails if a line of a list in api/ is not among the features, or a feature is not in the list.
func Keep(t *testing.T, list string, features []string) {
	t.Helper()
	file := filepath.Join(Root(t), "api", list)
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if gone := without(promised, features); len(gone) > 0 {
		t.Errorf("api/%s promises what is gone or has changed; put it back:\n%s", list, strings.Join(gone, "\n"))
	}
	added := without(features, promised)
	switch {
	case len(added) == 0:
	case os.Getenv(RecordVariable) == "":
		t.Errorf("api/%s lacks these; if they are to stay for good, run `make api`:\n%s", list, strings.Join(added, "\n"))
	default:
		all := slices.Sorted(slices.Values(slices.Concat(promised, added)))
		if err := os.WriteFile(file, []byte(strings.Join(all, "\n")+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// without returns the lines that the others lack, sorted and each once.
func without(lines, others []string) []string {
	rest := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
	slices.Sort(rest)
	return slices.Compact(rest)
}

// Root returns the folder of the module in which the test runs.
func Root(t *testing.T) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		dir = filepath.Dir(dir)
	}
	t.Fatalf("the test does not run inside the module: %v", err)
	return ""
}
