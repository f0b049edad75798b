package patterns

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"
)

// catalogued is one control-flow pattern: a path, and runs of it in the form that docs/control-flow-patterns.md explains.
type catalogued struct {
	file     string
	path     *Path
	findings []Finding
	runs     []string
}

func catalogue(t *testing.T) []catalogued {
	files, _ := filepath.Glob("testdata/catalogue/*.txtar")
	var entries []catalogued
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		entry := catalogued{file: filepath.Base(file), runs: strings.Split(string(archive.Comment), "\nagain\n")}
		if entry.path, entry.findings = Load(fstest.MapFS{"path.yaml": {Data: archive.Files[0].Data}}); entry.path == nil {
			t.Errorf("%s has mistakes: %v", file, entry.findings)
			continue
		}
		entries = append(entries, entry)
	}
	return entries
}

func TestCatalogueOverShuffledMail(t *testing.T) {
	for _, entry := range catalogue(t) {
		t.Run(entry.file, func(t *testing.T) {
			for seed := range uint64(6) {
				for i, run := range entry.runs {
					label := &labelled{t, fmt.Sprintf("run %d, seed %d", i+1, seed)}
					newScene(label, entry.path, rand.New(rand.NewPCG(seed, 2)), seed%2 == 1).act(run)
				}
			}
		})
	}
}

func TestCatalogueMatchesItsTable(t *testing.T) {
	text, err := os.ReadFile("../docs/control-flow-patterns.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`(?m)^\| (\d+) \| (.+?) \| (\w+) \| .+ \| (.+) \|$`).FindAllStringSubmatch(string(text), -1)
	entries, support := catalogue(t), map[string]int{}
	equal(t, len(rows), 43)
	equal(t, len(entries), len(rows))
	for i, row := range rows {
		entry := entries[i]
		equal(t, entry.file[:2], fmt.Sprintf("%02s", row[1]))
		equal(t, entry.path.Name(), row[2])
		if locks := strings.Contains(string(entry.path.Compiled()), `"lock":`); locks != strings.HasPrefix(row[4], "yes") {
			t.Errorf("%s: the table is wrong about the owner", entry.file)
		}
		if len(entry.findings) > 0 || entry.path.Proved() == 0 {
			t.Errorf("%s is not proved sound: %v", entry.file, entry.findings)
		}
		support[row[3]]++
	}
	sum := fmt.Sprintf("%d are direct, %d combined and %d limited", support["direct"], support["combined"],
		support["limited"])
	if !strings.Contains(string(text), sum) {
		t.Errorf("the page should say: %s", sum)
	}
}

// summary says what is open, or how the thread ended.
func summary(thread *Thread, holder string) string {
	var open []string
	for _, task := range thread.Tasks() {
		line := task.Activity
		switch {
		case holder != "" && task.Holder != holder:
			continue
		case task.Choice:
			line += " waits"
		case task.Blocked != "":
			line += " blocked"
		case !task.Ready:
			line += fmt.Sprintf(" %d/%d", len(task.Arrivals), task.Need)
		}
		open = append(open, line)
	}
	slices.Sort(open)
	if holder != "" {
		return strings.Join(open, ", ")
	}
	return cmp.Or(strings.Join(open, ", "), strings.TrimSpace(string(thread.State())+" "+thread.Result()))
}
