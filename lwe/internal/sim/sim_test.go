package sim

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/cryptotest"
)

const (
	// usually is how many schedules are run.
	usually = 54
	// everyRace is how many steered schedules it takes for each move to have met each kind of rival.
	everyRace = 500
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first schedule")
	schedules = flag.Uint64("schedules", usually, "how many schedules to run; with 1, its trace is printed")
	feature   = flag.String("shape", "", "a shape that every schedule has, such as external")
	keep      = flag.Bool("keep", false, "leave the homes of the schedules that fail, and say where")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // little is live, so the default would collect many times a schedule
	os.Exit(m.Run())
}

// world returns that of a seed, with its homes in memory where the system offers that.
func world(t *testing.T, seed uint64) *World {
	t.Helper()
	cryptotest.SetGlobalRandom(t, seed)
	dir, err := os.MkdirTemp("/dev/shm", "lwe-sim-")
	if err != nil {
		dir, err = os.MkdirTemp("", "lwe-sim-")
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if *keep && t.Failed() {
			t.Logf("the homes are in %s", dir)
		} else {
			_ = os.RemoveAll(dir)
		}
	})
	w := New(seed, dir)
	w.featured = cmp.Or(*feature, w.featured)
	return w
}

func TestSchedules(t *testing.T) {
	seen := map[string]int{}
	// Any change to the engine gives other schedules, so a usual run goes on a while for what is rare.
	usual := *schedules == usually && *feature == ""
	played := 0
	for ran := uint64(0); ran < *schedules || usual && ran < 14*usually && len(unseen(seen)) > 0; ran++ {
		seed := *firstSeed + ran
		if ran >= *schedules && len(unseenOf(seen, seed%steeredEvery == 0)) == 0 {
			continue
		}
		played++
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := world(t, seed)
			broken := w.Run()
			if *schedules == 1 {
				fmt.Print(w.Trace())
			}
			if broken != nil {
				t.Errorf("%v\nreplay: go test ./lwe/internal/sim -v -run Schedules -seed %d -schedules 1 -shape %q",
					broken, seed, *feature)
			}
			for what, count := range w.Seen() {
				seen[what] += count
			}
		})
	}
	if missing := unseen(seen); usual && len(missing) > 0 {
		t.Errorf("%q occurred in no schedule", missing)
	}
	if missing := unraced(seen); seen[Steered] >= everyRace && len(missing) > 0 {
		t.Errorf("%q occurred in no schedule", missing)
	}
	var counts []string
	for _, what := range slices.Sorted(maps.Keys(seen)) {
		counts = append(counts, fmt.Sprintf("%8d %s", seen[what], what))
	}
	if *schedules > 1 {
		t.Logf("in %d schedules:\n%s", played, strings.Join(counts, "\n"))
	}
}

// unseen returns what has yet to occur, so that the schedules do not pass by being tame.
func unseen(seen map[string]int) []string {
	return append(unseenOf(seen, false), unseenOf(seen, true)...)
}

func unseenOf(seen map[string]int, steered bool) []string {
	wanted := plainFeatures()
	if steered {
		wanted = steeredFeatures()
	}
	return where(wanted, func(what string) bool { return seen[what] == 0 })
}

func moveNames() []string {
	names := []string{"move: tree", "move: tree: retry", "move: tree: resume", "move: tree: end"}
	for _, m := range moves() {
		names = append(names, "move: "+m.name)
	}
	return union(names)
}

func steeredFeatures() []string {
	return append(moveNames(), "a move against "+aCompletion, "a move against "+aMerger, "a move against "+aMove,
		"reopened by resume", "work on a loser", "failure: conflict", "vote", "part withheld", "step: retake", "step: skip")
}

// unraced returns the moves that have yet to meet some kind of rival.
func unraced(seen map[string]int) (missing []string) {
	seldomAtAMerger := []string{"cover", "cancel", "resume skip", "tree: retry", "tree: resume", "tree: end"}
	for _, move := range moveNames() {
		missing = append(missing, move+", against "+aCompletion, move+", against "+aMove)
		if !slices.Contains(seldomAtAMerger, strings.TrimPrefix(move, "move: ")) {
			missing = append(missing, move+", against "+aMerger)
		}
	}
	return where(missing, func(what string) bool { return seen[what] == 0 })
}

func plainFeatures() []string {
	wanted := []string{
		"nested merger", "clash in a file", "merged file", "too large", "second completion", "transient", "letter",
		"extends", "nested subflow", "recursion came back", "further number", "role from the list", "result used",
		"if: true", "if: false", "rule on a change", "rule on done", "rule on a date", "failure by divert",
		"failure by complete",
		"due: deadline", "due: bd", "deadline checked", "time zone", "holiday",
	}
	for _, kind := range strings.Fields("else signal pick withdraw ask act divert takeover claim release grant") {
		wanted = append(wanted, "step: "+kind)
	}
	for _, r := range risks() {
		wanted = append(wanted, string(r.fault))
	}
	for _, s := range shapes() {
		wanted = append(wanted, s.name)
	}
	return wanted
}
