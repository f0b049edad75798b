// Command table runs the benchmarks of package bench from the top of the checkout, and prints their rows as Markdown.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/bench"
)

// benchmark is a func BenchmarkRowNAME, and the folder of its package.
type benchmark struct{ name, dir string }

func main() {
	rows := flag.String("rows", "", "the rows to run, such as hop,idle; all if empty")
	scale := flag.Float64("scale", 1, "what every size is multiplied by")
	flag.Parse()
	if err := run(*rows, *scale); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(rows string, scale float64) error {
	if !(scale > 0) {
		return fmt.Errorf("the scale is %v; give a number above 0, such as 0.1", scale)
	}
	all, err := find()
	if err != nil {
		return err
	}
	chosen, err := choose(all, rows)
	if err != nil {
		return err
	}
	table := "| Row | Work | Target | Ours | Peer | Result |\n|---|---|---|---|---|---|\n"
	var failures error
	for _, b := range chosen {
		start := time.Now()
		fmt.Fprintf(os.Stderr, "%s ... ", b.label())
		out, err := b.run(scale)
		fmt.Fprintln(os.Stderr, time.Since(start).Round(time.Second))
		table += b.lines(out, err != nil)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s failed (%w):\n%s", b.label(), err, out))
		}
	}
	fmt.Printf("\n%s\n%s\n", table, hardware())
	if scale != 1 {
		fmt.Printf("The scale was %v; the targets are set for 1.\n", scale)
	}
	return failures
}

var declaration = regexp.MustCompile(`(?m)^func BenchmarkRow(\w+)\(`)

func find() ([]benchmark, error) {
	var found []benchmark
	err := filepath.WalkDir(".", func(path string, _ os.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			found = append(found, benchmark{name: string(match[1]), dir: "./" + filepath.Dir(path)})
		}
		return err
	})
	return found, err
}

func choose(all []benchmark, rows string) ([]benchmark, error) {
	if rows == "" {
		return all, nil
	}
	labels := make([]string, len(all))
	for i, b := range all {
		labels[i] = b.label()
	}
	var chosen []benchmark
	for label := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(rows), ",", " ")) {
		i := slices.Index(labels, label)
		if i < 0 {
			return nil, fmt.Errorf("there is no row %q; choose from: %s", label, strings.Join(labels, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (b benchmark) label() string { return strings.ToLower(b.name) }

func (b benchmark) run(scale float64) (string, error) {
	cmd := exec.Command("go", "test", "-tags=realmail", "-vet=off", "-v", "-run=^$", "-bench=^BenchmarkRow"+b.name+"$",
		"-benchtime=1x", "-timeout=1h", b.dir)
	cmd.Env = append(os.Environ(), fmt.Sprint(bench.ScaleVariable, "=", scale))
	out, err := cmd.CombinedOutput()
	return string(out), err
}

var skipped = regexp.MustCompile(`(?m)\.go:\d+: (.*)\n--- SKIP`)

// lines returns the table's lines for a benchmark's output. What was not measured has a line too.
func (b benchmark) lines(out string, failed bool) string {
	lines := ""
	add := func(row bench.Row, result string) {
		lines += "| " + strings.Join([]string{b.label(), row.Work, row.Target, row.Ours, row.Peer, result}, " | ") + " |\n"
	}
	for line := range strings.Lines(out) {
		var row bench.Row
		if text, found := strings.CutPrefix(line, bench.Marker); !found || json.Unmarshal([]byte(text), &row) != nil {
			continue
		}
		if row.Met {
			add(row, "met")
		} else {
			add(row, "**missed**")
		}
	}
	switch reason := skipped.FindStringSubmatch(out); {
	case failed:
		add(bench.Row{}, "**failed**")
	case reason != nil:
		add(bench.Row{Work: reason[1]}, "**not run**")
	case lines == "":
		add(bench.Row{Work: "It reported nothing"}, "**not run**")
	}
	return lines
}

func hardware() string {
	text := fmt.Sprintf("%d cores", runtime.NumCPU())
	if model := linuxFact("/proc/cpuinfo", "model name"); model != "" {
		text += " of " + model
	}
	var kilobytes int
	if _, err := fmt.Sscan(linuxFact("/proc/meminfo", "MemTotal"), &kilobytes); err == nil {
		text += fmt.Sprintf(", %.0f GB of memory", float64(kilobytes)/(1<<20))
	}
	if took, err := flushTime(); err == nil {
		text += ", a disk that takes " + bench.Duration(took) + " for an fsync"
	}
	return fmt.Sprintf("%s; %s/%s, %s.", text, runtime.GOOS, runtime.GOARCH, runtime.Version())
}

func linuxFact(file, name string) string {
	text, _ := os.ReadFile(file) // other systems have none
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// flushTime measures the disk on which the benchmarks keep their homes.
func flushTime() (time.Duration, error) {
	file, err := os.CreateTemp("", "lwe-bench-")
	if err != nil {
		return 0, err
	}
	defer os.Remove(file.Name())
	took := bench.MedianTime(51, func() {
		_, failure := file.Write(make([]byte, 4096))
		err = errors.Join(err, failure, file.Sync())
	})
	return took, errors.Join(err, file.Close())
}
