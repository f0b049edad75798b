// Package machine_test measures patterns.Machine beside npm's bpmn-engine.
package machine_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"example.org/lwe/internal/bench"
	"example.org/lwe/patterns"
)

const (
	peerVersion = "25.0.1"
	// span is how long each side is measured on each model, after as long a warm-up.
	span = 2 * time.Second
)

// A model is a folder of testdata with the same process as a path and in BPMN.
type model struct {
	name       string
	activities []string
	// tasks is how many one thread does.
	tasks int
}

var models = []model{
	{"sequence", []string{"task1", "task2", "task3", "task4", "task5", "task6", "task7", "task8", "task9", "task10"}, 10},
	{"choice", []string{"request", "large", "small", "file"}, 3},
	{"parallel", []string{"draft", "legal", "finance", "safety", "decide"}, 5},
}

// runner parses the path once, and returns what runs one thread to its end.
func (m model) runner(tb testing.TB) func() {
	tb.Helper()
	path, findings := patterns.Load(os.DirFS(filepath.Join("testdata", m.name)))
	if path == nil {
		tb.Fatal(findings)
	}
	threads, tasks, now := 0, 0, time.Now()
	actions := map[string]patterns.Action{}
	for _, name := range m.activities {
		actions[name] = func(task patterns.Task, sheet *patterns.Sheet) (string, error) {
			if tasks++; task.Activity == "request" {
				return "", sheet.Set("amount", patterns.Number(float64(threads%2*9000)))
			}
			return "", nil
		}
	}
	return func() {
		threads, tasks = threads+1, 0
		machine, err := path.Start(now, actions)
		if err != nil || tasks != m.tasks || machine.Thread().State() != patterns.Finished {
			tb.Fatalf("%s did %d tasks of %d: %v", m.name, tasks, m.tasks, err)
		}
	}
}

func BenchmarkThreads(b *testing.B) {
	for _, m := range models {
		b.Run(m.name, func(b *testing.B) {
			run := m.runner(b)
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
}

func BenchmarkRowPatterns(b *testing.B) {
	if _, err := exec.LookPath("npm"); err != nil {
		b.Skip("the peer needs Node.js and npm")
	}
	dir := bench.Fixture(b, "bpmn-engine-"+peerVersion, func(dir string) {
		install := exec.CommandContext(b.Context(), "npm", "install", "--prefix", dir, "--ignore-scripts", "bpmn-engine@"+peerVersion)
		if out, err := install.CombinedOutput(); err != nil {
			b.Fatalf("npm: %v\n%s", err, out)
		}
	})
	for _, m := range models {
		run := m.runner(b)
		rate(run)
		ours, theirs := rate(run), m.peerRate(b, dir)
		bench.Report(b, bench.Row{
			Work:   fmt.Sprintf("`patterns`, threads a second: %s of %d tasks", m.name, m.tasks),
			Target: "100 times the peer",
			Ours:   fmt.Sprintf("%.0f (%.0f times)", ours, ours/theirs),
			Peer:   fmt.Sprintf("bpmn-engine %.0f", theirs),
			Met:    ours >= 100*theirs,
		})
	}
}

// rate returns how many times a second run can be called.
func rate(run func()) float64 {
	start, runs := time.Now(), 0
	for ; time.Since(start) < span; runs++ {
		run()
	}
	return float64(runs) / time.Since(start).Seconds()
}

// peerRate returns the threads a second of the bpmn-engine that is installed in dir.
func (m model) peerRate(b *testing.B, dir string) float64 {
	b.Helper()
	script, err := os.ReadFile(filepath.Join("testdata", "peer.mjs"))
	if err != nil {
		b.Fatal(err)
	}
	source, err := filepath.Abs(filepath.Join("testdata", m.name, "model.bpmn"))
	if err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "peer.mjs"), script, 0o600); err != nil {
		b.Fatal(err)
	}
	node := exec.CommandContext(b.Context(), "node", "peer.mjs", source, strconv.FormatFloat(span.Seconds(), 'f', -1, 64))
	node.Dir, node.Stderr = dir, os.Stderr
	out, err := node.Output()
	if err != nil {
		b.Fatalf("bpmn-engine: %v", err)
	}
	var did struct {
		Threads, Tasks int
		Seconds        float64
	}
	if err := json.Unmarshal(out, &did); err != nil || did.Tasks != did.Threads*m.tasks {
		b.Fatalf("bpmn-engine did not do %d tasks in each thread: %s %v", m.tasks, out, err)
	}
	return float64(did.Threads) / did.Seconds
}
