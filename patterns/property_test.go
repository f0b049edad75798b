package patterns

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/patterns/internal/model"
)

var (
	seeds     = flag.Int("seeds", 500, "how many generated paths and mail orders to try")
	firstSeed = flag.Int("seed", 0, "the first of them")
)

// Over generated paths, with every client acting only on the mail that it has had, in any order and with repeats:
// all clients agree, and no merger opens early, twice or never.
func TestMergersOverGeneratedPathsAndMailOrders(t *testing.T) {
	var seen tally
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		yaml, path := generate(random)
		w := newWorld(&labelled{t, fmt.Sprintf("-seed %d -seeds 1\n%s", seed, yaml)}, path, random)
		w.run()
		w.checkAgreement()
		newOracle(w).check(&seen)
	}
	t.Logf("%+v", seen)
	if *seeds >= 200 && min(seen.All, seen.Counted, seen.Else, seen.Superseded, seen.Late, seen.Repeated) == 0 {
		t.Errorf("the generated runs miss some of what mergers do: %+v", seen)
	}
}

// tally counts what the runs have covered.
type tally struct{ Steps, All, Counted, Else, Superseded, Late, Repeated int }

// labelled says which run a failure is from.
type labelled struct {
	testing.TB
	label string
}

func (l *labelled) Fatal(args ...any) { l.Fatalf("%s", fmt.Sprint(args...)) }
func (l *labelled) Fatalf(format string, args ...any) {
	l.TB.Fatalf("%s\n"+format, append([]any{l.label}, args...)...)
}

// generate returns a path with a merger that passes the checker. Its routes go anywhere, not only in neat blocks.
// The first outcome of every activity leads forwards.
func generate(random *rand.Rand) (string, *Path) {
	for {
		n := 4 + random.IntN(7)
		var route func(from, depth int, back bool) string
		route = func(from, depth int, back bool) string {
			inner := func() string { return route(from, depth+1, back) }
			switch roll := random.IntN(100); {
			case depth == 0 && roll < 30:
				return fmt.Sprintf("{all: [%s]}", strings.Join([]string{inner(), inner(), inner()}[:2+random.IntN(2)], ", "))
			case depth == 0 && roll < 38:
				return fmt.Sprintf("{any: [{if: x > 1, to: %s}, {if: x ~= 2, to: %s}, {to: end}]}", inner(), inner())
			case depth == 0 && roll < 44:
				return fmt.Sprintf("{first: [{if: x > 1, to: %s}, {to: %s}]}", inner(), inner())
			case back && random.IntN(3) == 0:
				return fmt.Sprint("a", random.IntN(from+1))
			case back && random.IntN(25) == 0:
				return "{stop: halted}"
			case from == n-1 || random.IntN(10) == 0:
				return "end"
			}
			return fmt.Sprint("a", from+1+random.IntN(min(3, n-1-from)))
		}
		yaml := "name: Generated\nroles: {r0: starter, r1: {}, r2: {}, r3: {}, all: {many: true}}\nfields: {x: number}\nactivities:\n"
		for i := range n {
			yaml += fmt.Sprintf("  a%d: {outcomes: {on: %s, other: %s}, ", i, route(i, 0, false), route(i, 0, true))
			switch roll := random.IntN(10); {
			case i >= 2 && roll < 4:
				join := []string{"all", "all", "all", "any", "2"}[random.IntN(5)]
				if yaml += "join: " + join + ", "; join != "all" && random.IntN(2) == 0 {
					yaml += "else: " + route(i, 1, false) + ", "
				}
			case i > 0 && roll == 9:
				yaml += "each: true, by: all}\n"
				continue
			}
			yaml += fmt.Sprintf("by: r%d}\n", random.IntN(4))
		}
		if path, _ := compileYAML(yaml); path != nil && len(path.graph.Mergers) > 0 {
			return yaml, path
		}
	}
}

// world is some clients and the mail between them.
type world struct {
	*play
	random  *rand.Rand
	people  []string
	clients map[string]*Thread
	// told holds "from to step" for what has been sent.
	told map[string]bool
	mail []letter
}

type letter struct {
	to    string
	steps []string
}

func newWorld(t testing.TB, path *Path, random *rand.Rand) *world {
	w := &world{play: beginPath(t, path, "r1=bob", "r2=cy", "r3=dee", "all=bob,eve"), random: random}
	w.clients, w.told = map[string]*Thread{}, map[string]bool{}
	for _, name := range []string{"ann", "bob", "cy", "dee", "eve"} {
		w.people = append(w.people, name+"@x.org")
		w.clients[name+"@x.org"] = NewThread(w.thread.id, nil)
	}
	w.learn("ann@x.org", w.thread.id)
	return w
}

// learn gives a client steps, and posts whatever it then owes.
func (w *world) learn(person string, steps ...string) {
	client := w.clients[person]
	for _, i := range w.random.Perm(len(steps)) {
		client.Add(steps[i], w.bodies[steps[i]])
	}
	for _, duty := range client.Duties(person) {
		news := false
		for _, step := range duty.Steps {
			news = news || !w.told[person+duty.To+step]
			w.told[person+duty.To+step] = true
		}
		if news {
			w.mail = append(w.mail, letter{duty.To, client.Steps()})
		}
	}
}

// run lets mail arrive and people work, at random, until neither can.
func (w *world) run() {
	for {
		var ready []Task
		for _, person := range w.people {
			ready = append(ready, slices.DeleteFunc(w.clients[person].Tasks(), func(t Task) bool {
				return t.Holder != person || !t.Ready && !t.Short
			})...)
		}
		switch {
		case len(ready)+len(w.mail) == 0:
			// A merger waits for a branch that has failed, until the owner lets that branch go.
			resume, err := w.clients["ann@x.org"].Draft(Step{Kind: KindResume, By: "ann@x.org"})
			if err != nil {
				return
			}
			w.learn("ann@x.org", w.add(resume))
		case len(w.order) > 120: // routes that multiply without a merger: enough of this one
			w.cancel()
		case len(w.mail) > 0 && (len(ready) == 0 || w.random.IntN(3) > 0):
			w.deliver()
		default:
			w.complete(ready[w.random.IntN(len(ready))])
		}
	}
}

func (w *world) deliver() {
	i := w.random.IntN(len(w.mail))
	arriving := w.mail[i]
	if w.random.IntN(10) > 0 { // otherwise it comes again
		w.mail = slices.Delete(w.mail, i, i+1)
	}
	w.learn(arriving.to, arriving.steps...)
}

func (w *world) cancel() {
	if step, err := w.clients["ann@x.org"].Draft(Step{Kind: KindCancel, By: "ann@x.org"}); err == nil {
		w.learn("ann@x.org", w.add(step))
	}
	for len(w.mail) > 0 {
		w.deliver()
	}
	for _, person := range w.people {
		if slices.ContainsFunc(w.clients[person].Tasks(), func(t Task) bool { return t.Holder == person }) {
			w.t.Fatalf("%s still has a task after the thread has ended", person)
		}
	}
}

func (w *world) complete(task Task) {
	sheet, err := w.clients[task.Holder].Sheet(task.ID, nil, w.value)
	w.must(err)
	for _, entry := range sheet.Entries() {
		if entry.Editable {
			w.must(sheet.Set("x", Number(float64(w.random.IntN(4)))))
		}
	}
	outcome := "on"
	if len(w.order) < 25 && w.random.IntN(3) == 0 {
		outcome = "other"
	}
	step, err := sheet.Complete(Decision{Outcome: outcome}, w.keep)
	w.must(err)
	w.learn(task.Holder, w.add(step))
}

func describeAll(t *Thread, values Values) string {
	described, _ := json.Marshal([]any{t.State(), t.Result(), t.Tasks(), t.History(), t.Failures(), t.Overview(values, t.Owner()).Fields()})
	return string(described)
}

func (w *world) checkAgreement() {
	if len(w.thread.Rejected()) > 0 {
		w.t.Fatalf("an honest step was set aside: %v", w.thread.Rejected())
	}
	if open := w.open(); len(open) > 0 {
		w.t.Fatalf("nobody can go on, and these never open: %q", open)
	}
	want := describeAll(w.thread, w.value)
	if got := describeAll(w.clients["ann@x.org"], w.value); got != want {
		w.t.Fatalf("the owner sees\n%s\nand not\n%s", got, want)
	}
	for _, person := range w.people {
		client := w.clients[person]
		if client.Path() != nil && w.thread.State() != Failed && client.State() != w.thread.State() &&
			slices.ContainsFunc(w.thread.History(), func(e Event) bool { return e.By == person }) {
			w.t.Fatalf("for %s the thread is %s, and for the owner %s", person, client.State(), w.thread.State())
		}
		for _, i := range w.random.Perm(len(w.order)) {
			client.Add(w.order[i], w.bodies[w.order[i]])
		}
		if got := describeAll(client, w.value); got != want {
			w.t.Fatalf("with the same steps %s sees\n%s\nand not\n%s", person, got, want)
		}
	}
}

// oracle works out rounds from the definitions in docs/mergers.md, by brute force and from the signed steps alone,
// and judges the mergers with hindsight.
type oracle struct {
	*world
	steps map[string]Step
	// next gives where each activity's routes lead; "" is the start.
	next       map[string][]string
	activities map[string]*model.Activity
	order      []string
}

func newOracle(w *world) *oracle {
	o := &oracle{world: w, steps: map[string]Step{}, next: map[string][]string{"": {"a0"}}, activities: map[string]*model.Activity{}}
	for id, body := range w.bodies {
		o.steps[id], _ = ParseStep(body)
	}
	for i, a := range w.path.model.Activities {
		o.activities[a.Name] = &w.path.model.Activities[i]
		a.Walk(func(r *model.Route) {
			if r.Kind == model.To {
				o.next[a.Name] = append(o.next[a.Name], r.Name)
			}
		})
	}
	seen := map[string]bool{}
	var visit func(string)
	visit = func(name string) {
		if !seen[name] {
			seen[name] = true
			for _, next := range o.next[name] {
				visit(next)
			}
			o.order = append([]string{name}, o.order...)
		}
	}
	visit("")
	return o
}

func (o *oracle) reaches(from, to string, without ...string) bool {
	seen := map[string]bool{}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == to {
			return true
		}
		if !seen[queue[0]] && !slices.Contains(without, queue[0]) {
			seen[queue[0]], queue = true, append(queue, o.next[queue[0]]...)
		}
	}
	return false
}

// source returns the immediate dominator, unless an "each" dominates the merger; those cases have tests of their own.
func (o *oracle) source(merger string) string {
	source := ""
	for _, name := range o.order[1:] {
		if name == merger || o.reaches("", merger, name) {
			continue
		}
		if source = name; o.activities[name].Each != "" {
			graph := o.path.graph
			if node := graph.MergerAt(graph.Index[merger]).Source; node != graph.Root {
				return o.path.activity(node).Name
			}
			return ""
		}
	}
	return source
}

// task returns the activity that a step closes, and the step before it in the chain.
func (o *oracle) task(id string) (activity, opener string) {
	opener, rest, _ := strings.Cut(o.steps[id].Task, "/")
	var index int
	if _, err := fmt.Sscan(rest, &index); err == nil {
		return o.steps[opener].Opens[index].Activity, opener
	}
	return rest, opener
}

func (o *oracle) round(id string, boundary []string) string {
	for {
		activity, opener := o.task(id)
		if opener == "" || slices.Contains(boundary, activity) {
			return id
		}
		id = opener
	}
}

func (o *oracle) check(seen *tally) {
	seen.Steps += len(o.steps)
	for place, merger := range o.order {
		if merger == "" || o.activities[merger].Join == 0 {
			continue
		}
		source := o.source(merger)
		boundary := append(slices.DeleteFunc(slices.Clone(o.order[place:]), func(a string) bool { return o.activities[a].Join == 0 }), source)
		arrivals, closers, wentBack := map[string][]string{}, map[string][]string{}, map[string]bool{}
		for _, id := range o.world.order {
			if activity, opener := o.task(id); activity == merger {
				closers[opener] = append(closers[opener], id)
			}
			for i, opening := range o.steps[id].Opens {
				round := o.round(id, boundary)
				if opening.Activity == merger {
					arrivals[round] = append(arrivals[round], fmt.Sprint(id, "/", i))
				} else if round != id && o.reaches(opening.Activity, source, merger) {
					wentBack[round] = true
				}
			}
		}
		for round := range arrivals {
			if len(closers[round]) == 0 && wentBack[round] {
				seen.Superseded++
			} else if len(closers[round]) == 0 && len(o.thread.stops) == 0 {
				o.t.Fatalf("%s never opened, though %d arrived", merger, len(arrivals[round]))
			}
		}
		for round, ids := range closers {
			if len(ids) > 1 {
				o.t.Fatalf("%s opened twice in one round", merger)
			}
			o.checkStep(merger, o.steps[ids[0]], arrivals[round], seen)
		}
		if len(closers) > 1 {
			seen.Repeated++
		}
	}
}

// checkStep holds a merger's step against every arrival that its round ever had, later ones too.
func (o *oracle) checkStep(merger string, step Step, arrivals []string, seen *tally) {
	if slices.ContainsFunc(step.Used, func(used string) bool { return !slices.Contains(arrivals, used) }) {
		o.t.Fatalf("%s used an arrival of another round", merger)
	}
	switch join := o.activities[merger].Join; {
	case step.Kind == KindElse:
		if seen.Else++; len(arrivals) >= max(join, 1) {
			o.t.Fatalf("%s gave up early: %d arrived in the end", merger, len(arrivals))
		}
	case join == model.JoinAll:
		if seen.All++; len(step.Used) != len(arrivals) {
			o.t.Fatalf("%s opened early, with %d of %d", merger, len(step.Used), len(arrivals))
		}
	default:
		seen.Counted, seen.Late = seen.Counted+1, seen.Late+len(arrivals)-join
		if len(step.Used) != join {
			o.t.Fatalf("%s opened with %d, and needs %d", merger, len(step.Used), join)
		}
	}
}
