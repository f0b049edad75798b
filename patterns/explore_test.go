package patterns

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// compileYAML loads a path without exploring its states.
func compileYAML(yaml string) (*Path, []Finding) {
	return compile(fstest.MapFS{"path.yaml": {Data: []byte(yaml)}}, ".")
}

// The activities of a case begin on line 6.
const exploredHead = `name: Case
roles: {r: starter, team: {many: true}}
fields: {x: number}
signals: {}
activities:`

func TestExploringFindsWhatGoesWrong(t *testing.T) {
	for name, c := range map[string]struct {
		activities string
		want       []string
	}{
		"a milestone whose signal can no longer come": {`
  open: {by: r, next: {all: [budget, write]}}
  budget: {by: r, outcomes: {fund: {signal: funded}, refuse: end}}
  write: {by: r, after: funded, next: end}`,
			[]string{`path.yaml:8: the thread gets stuck: open → budget: refuse → write waits for "funded" for ever`}},
		"the same, mended by a cancel": {`
  open: {by: r, next: {all: [budget, write]}}
  budget: {by: r, outcomes: {fund: {signal: funded}, refuse: {cancel: [write]}}}
  write: {by: r, after: funded, next: end}`, nil},
		"a deadlock that depends on a guard": {`
  open: {by: r, next: {all: [budget, write]}}
  budget: {by: r, next: {first: [{if: x > 1, to: {signal: funded}}, {to: end}]}}
  write: {by: r, after: funded, next: end}`,
			[]string{`path.yaml:8: warning: the thread may get stuck, if its guards and times allow this run: open → budget (to end) → write waits`}},
		"one guard asked twice gives one answer": {`
  open: {by: r, next: {any: [{if: x > 1, to: budget}, {if: x > 1, to: write}, {to: end}]}}
  budget: {by: r, signal: funded, next: end}
  write: {by: r, after: funded, next: end}`, nil},
		"two branches that wait for each other": {`
  open: {by: r, next: {all: [a, b]}}
  a: {by: r, after: two, signal: one, next: both}
  b: {by: r, after: one, signal: two, next: both}
  both: {by: r, join: all, next: end}`,
			[]string{`:7: the thread gets stuck: open → a waits for "two"`, `:8: the thread gets stuck: open → b waits for "one"`}},
		"a choice that has used its signal up": {`
  open: {by: r, signal: go, next: ask}
  ask: {by: r, next: {await: {go: work}}}
  work: {by: r, outcomes: {again: ask, done: end}}`,
			[]string{`:7: the thread gets stuck: open → ask → ask hears "go" → work: again → ask → ask waits for "go" for ever`}},
		"a lock that is never freed": {`
  open: {by: r, next: {all: [a, c]}}
  a: {by: r, lock: desk, next: b}
  b: {by: r, lock: desk, after: go, next: end}
  c: {by: r, lock: desk, signal: go, next: end}`,
			[]string{`:8: the thread gets stuck: open → a gets its turn → a → b waits for "go"`, `c waits for the lock "desk" for ever`}},
		"a deadlock beside a loop that never ends": {`
  open: {by: r, next: {all: [tick, budget, write]}}
  tick: {by: r, auto: true, next: {await: {1w: tick}}}
  budget: {by: r, outcomes: {fund: {signal: funded}, refuse: end}}
  write: {by: r, after: funded, next: end}`, []string{`budget: refuse → write waits for "funded" for ever`}},
		"a rule on time that skips the signal": {`
  open: {by: r, next: {all: [budget, write]}}
  budget: {by: r, due: 2d, signal: funded, next: end, rules: [{when: due, do: {route: end}}]}
  write: {by: r, after: funded, next: end}`, []string{`:8: the thread gets stuck: open → budget: rule on due → write waits`}},
		"a rule on time that frees the milestone": {`
  open: {by: r, next: {all: [budget, write]}}
  budget: {by: r, outcomes: {fund: {signal: funded}, refuse: end}}
  write: {by: r, after: funded, due: 2d, next: end, rules: [{when: due, do: {route: end}}]}`,
			[]string{`:7: warning: a signal can go unheard: open → write: rule on due → budget: fund → nothing`}},
		"rules on a change and on a signal": {`
  open: {by: r, next: {all: [price, write, watch]}}
  price: {by: r, edit: x, signal: priced, next: end}
  write: {by: r, next: end, rules: [{when: {changed: x}, do: {route: redo}}]}
  watch: {by: r, after: priced, next: end, rules: [{when: {signal: priced}, if: x > 1, do: {route: redo}}]}
  redo: {by: r, next: end}`, nil},
		"too few signals for so many people": {`
  open: {by: r, signal: go, next: hand}
  hand: {by: team, each: true, next: queue}
  queue: {by: r, next: {await: {go: end}}}`, []string{`:8: the thread gets stuck: (with 2 of each) open → hand`}},
		"a task for each file": {`
  open: {by: r, edit: files, next: scan}
  scan: {by: team, each: "files/**/*.pdf", next: both}
  both: {by: r, join: 3, else: end, next: end}`, nil},
		"a dead activity": {`
  open: {by: r, next: {all: [a, b]}}
  a: {by: r, next: both}
  b: {by: r, next: both}
  both: {by: r, join: 2, else: rescue, next: end}
  rescue: {by: r, next: end}`, []string{`:10: warning: no run ever gets "rescue" done`}},
		"an unheard signal": {`
  open: {by: r, next: {all: [pay, {await: {paid: end, 4w: end}}]}}
  pay: {by: r, signal: paid, next: end}`,
			[]string{`:7: warning: a signal can go unheard: open → open waits 4w → pay → nothing can hear "paid" any more`}},
		"a loop whose way out is never taken": {`
  open: {by: r, next: {first: [{if: 1 > 2, to: end}, {to: open}]}}`, []string{`:6: warning: the thread can never end`}},
		"a refusal that ends its branch": {`
  open: {by: r, next: {all: [legal, money]}}
  legal: {by: r, outcomes: {approve: sign, object: end}}
  money: {by: r, next: sign}
  sign: {by: r, join: all, next: end}`, []string{`:7: warning: "object" in "legal" does not keep the merger "sign" from opening: open → `}},
		"a refusal that arrives": {`
  open: {by: r, next: vote}
  vote: {by: team, each: true, outcomes: {approve: sign, Reject: sign}}
  sign: {by: r, join: all, next: end}`, []string{`:7: warning: "Reject" in "vote" does not keep the merger "sign"`}},
		"refusals that stop, ask again or miss a quorum": {`
  open: {by: r, next: vote}
  vote: {by: team, each: true, outcomes: {approve: sign, veto: {stop: vetoed}, reject: mend, no: end}}
  mend: {by: r, next: {first: [{if: 1 > 2, to: vote}, {to: end}]}}
  sign: {by: r, join: 2, else: end, next: end}`, nil},
		"a loop that multiplies its tasks": {`
  open: {by: r, outcomes: {more: {all: [open, open]}, done: end}}`, []string{"warning: the path is not proved sound, because a loop can open ever more"}},
	} {
		t.Run(name, func(t *testing.T) {
			path, findings := loadYAML(exploredHead + c.activities)
			if len(findings) != len(c.want) {
				t.Fatalf("got %v\nwant %q", findings, c.want)
			}
			for i, want := range c.want {
				if !strings.Contains(findings[i].String(), want) {
					t.Errorf("got %s\nwant %s", findings[i], want)
				}
			}
			equal(t, path == nil, slices.ContainsFunc(findings, isMistake))
			if path != nil {
				equal(t, path.Proved() > 0, len(findings) == 0 || strings.Contains(c.want[0], "does not keep"))
			}
		})
	}
}

func TestAThreadsValidityDoesNotDependOnExploring(t *testing.T) {
	yaml := exploredHead + "\n  open: {by: r, after: go, signal: go, next: end}"
	if path, _ := loadYAML(yaml); path != nil {
		t.Fatal("a path that waits for itself was loaded")
	}
	unsound, _ := compileYAML(yaml)
	if _, err := ParsePath(unsound.Compiled()); err != nil {
		t.Fatal(err)
	}
}

func wideYAML(branches int, activity string) string {
	var names []string
	yaml := ""
	for i := range branches {
		names, yaml = append(names, fmt.Sprint("a", i)), yaml+fmt.Sprintf("\n  a%d: {by: r, %s}", i, activity)
	}
	return exploredHead + "\n  open: {by: r, next: {all: [" + strings.Join(names,
		", ") + "]}}" + yaml + "\n  last: {by: r, join: all, next: end}"
}

func TestIndependentBranchesAreTriedInOneOrder(t *testing.T) {
	path, findings := loadYAML(wideYAML(40, "outcomes: {approve: last, reject: {stop: rejected}}"))
	equal(t, fmt.Sprint(findings), "[]")
	equal(t, path.Proved(), 44)
}

func TestReachingTheBoundIsAWarningThatSaysWhatWasCovered(t *testing.T) {
	path, findings := loadYAML(wideYAML(20, "lock: desk, next: last"))
	if len(findings) != 1 || !strings.Contains(findings[0].String(),
		"warning: the path is not proved sound, because it has too many states; the nearest") {
		t.Fatal(findings)
	}
	equal(t, path.Proved(), 0)
}

// generateCoupled returns a path whose branches wait for each other, race and cancel.
func generateCoupled(random *rand.Rand) (string, *Path) {
	for {
		const n = 6
		signal := func() string { return []string{"s", "u"}[random.IntN(2)] }
		later := func(from int) string {
			if to := from + 1 + random.IntN(3); to < n {
				return fmt.Sprint("a", to)
			}
			return "end"
		}
		yaml := exploredHead + "\n  a0: {by: r, next: {all: [a1, a2]}}"
		for i := 1; i < n; i++ {
			key := []string{"", "", "after: " + signal() + ",", "signal: " + signal() + ",", "lock: l,",
				"join: all,", "join: any,"}[random.IntN(7)]
			other := []string{
				later(i), "{stop: halted}", "{signal: " + signal() + "}", fmt.Sprintf("{cancel: [a%d]}",
					1+random.IntN(n-1)),
				fmt.Sprintf("{await: {%s: %s}}", signal(), later(i)), fmt.Sprint("a", i),
			}[random.IntN(6)]
			yaml += fmt.Sprintf("\n  a%d: {by: r, %s outcomes: {on: %s, other: %s}}", i, key, later(i), other)
		}
		if path, _ := compileYAML(yaml); path != nil {
			return yaml, path
		}
	}
}

// The shortcuts change no verdict: every order of moves is tried as well, and every state is replayed from the start.
func TestExploringAgreesWithTheLongWay(t *testing.T) {
	verdict := func(x *explorer) string {
		ends := x.leadingTo(func(s *state) bool { return s.ended })
		return fmt.Sprint(len(ends) == len(x.states), x.done, len(x.unheardSignals()))
	}
	stuck, sound := 0, 0
	for seed := range uint64(60) {
		yaml, path := generateCoupled(rand.New(rand.NewPCG(seed, 3)))
		t := &labelled{t, yaml}
		short, everyOrder := explore(path, factsOf(path)), factsOf(path)
		everyOrder.entangled = slices.Repeat([]bool{true}, len(everyOrder.entangled))
		equal(t, short.gap, nil)
		if long := explore(path, everyOrder); !long.spent() {
			equal(t, verdict(short), verdict(long))
		}
		if len(short.deadlocks()) > 0 {
			stuck++
		} else {
			sound++
		}
		for _, s := range short.states[:min(len(short.states), 30)] {
			fresh := &explorer{path: path, facts: short.facts, stage: &stage{path: path}}
			equal(t, fresh.stage.goTo(s.trail), nil)
			equal(t, short.byMark[fresh.marking().String()], s)
		}
	}
	if min(stuck, sound) < 5 {
		t.Errorf("the generated paths are one-sided: %d get stuck, %d do not", stuck, sound)
	}
}
