// Package bench is for the benchmarks that `make bench` runs. Each is a func BenchmarkRowNAME in a test file of any
// package. It is run once, in a process of its own, takes its own measurements, and gives them to [Report].
package bench

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
)

// The variables of the environment that a benchmark heeds.
const (
	// ScaleVariable multiplies every size. The targets are set for 1.
	ScaleVariable = "LWE_BENCH_SCALE"
	// CacheVariable names the folder for fixtures, in place of lwe-bench in the user's cache.
	CacheVariable = "LWE_BENCH_CACHE"
)

// Marker starts a line of output that holds a [Row] as JSON.
const Marker = "row: "

// Row is one line of the table.
type Row struct {
	// Work says what was done, with the sizes that were really used.
	Work   string
	Target string
	Ours   string
	// Peer is the figure that ours is held against, with its name: "mbsync 35 s". It may be empty.
	Peer string
	Met  bool
}

// Report adds a row to the table. A missed target does not fail the benchmark; a wrong result should.
func Report(tb testing.TB, row Row) {
	tb.Helper()
	line, err := json.Marshal(row)
	if err != nil {
		tb.Fatal(err)
	}
	fmt.Printf("\n%s%s\n", Marker, line)
}

// Scaled returns a size at the scale of this run, and at least 1.
func Scaled(full int) int {
	scale, err := strconv.ParseFloat(os.Getenv(ScaleVariable), 64)
	if err != nil {
		return full
	}
	return max(1, int(math.Round(float64(full)*scale)))
}

// Fixture returns a folder that build has filled, now or in an earlier run. The name must hold everything that the
// content depends on, such as its size. Copy what a benchmark would change.
func Fixture(tb testing.TB, name string, build func(dir string)) string {
	tb.Helper()
	must := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatalf("the fixture %s: %v", name, err)
		}
	}
	cache := os.Getenv(CacheVariable)
	if cache == "" {
		user, err := os.UserCacheDir()
		must(err)
		cache = filepath.Join(user, "lwe-bench")
	}
	dir := filepath.Join(cache, name)
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	must(os.MkdirAll(cache, 0o700))
	unfinished, err := os.MkdirTemp(cache, "unfinished-")
	must(err)
	defer os.RemoveAll(unfinished)
	build(unfinished)
	must(os.Rename(unfinished, dir))
	return dir
}

// Time returns how long work takes.
func Time(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// Median returns the middle one of the samples.
func Median[T ~int | ~int64 | ~float64](samples []T) T {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

// MedianTime does work so many times, and returns the median of how long it took.
func MedianTime(times int, work func()) time.Duration {
	samples := make([]time.Duration, times)
	for i := range samples {
		samples[i] = Time(work)
	}
	return Median(samples)
}

// Duration spells a time for the table.
func Duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return figure(d.Seconds()) + " s"
	case d >= time.Millisecond:
		return figure(d.Seconds()*1e3) + " ms"
	}
	return figure(d.Seconds()*1e6) + " µs"
}

// Bytes spells a size for the table.
func Bytes(n int64) string {
	if n >= 1e6 {
		return figure(float64(n)/1e6) + " MB"
	}
	return figure(float64(n)/1e3) + " KB"
}

func figure(value float64) string {
	if value >= 100 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'f', 1, 64)
}
