package patterns

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const steeredPath = `
name: Steered
deputy: second
roles: {author: starter, manager: {not: author}, second: {}, clerk: {}, judges: {many: true, not: author}}
fields: {x: number}
recovery:
  broken: [{after: collect, to: {all: [repair, refund]}}, {to: {all: [repair, retry]}}]
  gone: {all: [refund, resume]}
activities:
  write: {by: author, edit: [x, files], next: approve}
  approve: {by: manager, outcomes: {on: {all: [judge, price]}, other: write}}
  judge: {by: judges, each: true, outcomes: {on: collect, other: collect}}
  price: {by: clerk, next: check}
  check: {by: second, next: collect}
  collect: {by: second, join: all, next: order}
  order: {by: clerk, next: end}
  repair: {by: clerk, next: end}
  refund: {by: second, outcomes: {on: end, other: {fail: unknown}}}
`

// editions are what the owner may amend that path to.
var editions = []*strings.Replacer{
	strings.NewReplacer(),
	strings.NewReplacer("next: order}", "next: sign}\n  sign: {by: second, next: order}"),
	strings.NewReplacer("next: check}\n  check: {by: second, next: collect}", "next: collect}"),
	strings.NewReplacer("order: {by: clerk", "order: {by: second", "join: all", "join: 2"),
	strings.NewReplacer("[judge, price]}", "[judge, price, audit]}", "  order:", "  audit: {by: clerk, next: collect}\n  order:"),
	strings.NewReplacer("order: {by: clerk, next: end}", "order: {by: clerk, next: {all: [ship, bill]}}\n  ship: {by: clerk, next: close}\n"+
		"  bill: {by: second, next: close}\n  close: {by: author, join: all, next: end}"),
	strings.NewReplacer("recovery:", "recovery:\n  conflict: {all: [repair, resume]}\n  unknown: end"),
}

// Holders and owners steer while mail is late, repeated and out of order. All clients agree, the thread can always be
// brought to its end, "not" holds, nobody votes twice, and nothing is built on void work without a conflict.
func TestSteeringRacesAgainstWorkAndItself(t *testing.T) {
	var paths []*Path
	for _, edition := range editions {
		path, findings := compileYAML(edition.Replace(steeredPath))
		if path == nil {
			t.Fatal(findings)
		}
		paths = append(paths, path)
	}
	seen := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds/5; seed++ {
		s := &steered{paths: paths, budget: 2 + seed%19, looked: map[string]int{}}
		s.world = &world{random: rand.New(rand.NewPCG(uint64(seed), 2)), clients: map[string]*Thread{}, told: map[string]bool{}}
		s.play = beginPath(&labelled{t, fmt.Sprintf("-seed %d -seeds 1", seed)}, paths[0], "manager=bob", "second=cy", "clerk=dee", "judges=eve,flo")
		for _, name := range strings.Fields("ann bob cy dee eve flo gus hal ivy jo") {
			s.people, s.clients[name+"@x.org"] = append(s.people, name+"@x.org"), NewThread(s.thread.id, nil)
		}
		s.learn("ann@x.org", s.thread.id)
		s.run()
		s.check()
		s.checkOutline(s.thread)
		for _, event := range s.thread.History() {
			seen[string(event.Kind)]++
		}
		if s.conflict {
			seen["a conflict"]++
		}
	}
	t.Log(seen)
	for _, kind := range strings.Fields("delegate takeover return reopen recall yield refuse retake reassign succeed amend replace raise fail recover pause resume cancel") {
		if *seeds >= 200 && (seen[kind] == 0 || seen["a conflict"] == 0) {
			t.Errorf("no run had a conflict, or none a step of the kind %q", kind)
		}
	}
}

type steered struct {
	*world
	paths    []*Path
	budget   int
	conflict bool
	fresh    int
	// looked holds how many steps each client had when it last did its chores.
	looked map[string]int
}

func oneOf[T any](random *rand.Rand, items []T) (none T) {
	if len(items) == 0 {
		return none
	}
	return items[random.IntN(len(items))]
}

func (s *steered) take(step Step) bool {
	step, err := s.clients[step.By].Draft(step)
	if err == nil {
		s.learn(step.By, s.add(step))
	}
	return err == nil
}

func (s *steered) run() {
	for range 5000 {
		var ready []Task
		for _, person := range s.people {
			if s.clients[person].Path() == nil {
				continue
			}
			if steps := len(s.clients[person].nodes); steps > s.looked[person] {
				s.chores(person)
				s.looked[person] = len(s.clients[person].nodes)
			}
			ready = append(ready, slices.DeleteFunc(s.clients[person].Tasks(), func(t Task) bool {
				return t.Holder != person || !t.Ready && !t.Short || t.Blocked != ""
			})...)
		}
		switch {
		case s.budget > 0 && s.random.IntN(4) == 0:
			for tries := 0; tries < 20 && !s.steer(oneOf(s.random, s.people)); {
				tries++
			}
			s.budget--
		case len(s.mail) > 0 && (len(ready) == 0 || s.random.IntN(5) > 0):
			s.deliver()
		case len(ready) > 0:
			s.work(oneOf(s.random, ready))
		case !s.unblock():
			return
		}
	}
	s.t.Fatal("the run does not end")
}

func (s *steered) chores(person string) {
	for client := s.clients[person]; ; {
		s.conflict = s.conflict || slices.ContainsFunc(client.Failures(), func(f Failure) bool { return f.Name == FailureConflict })
		step, found, _ := client.Chore(Clerk{
			Person: person, Values: s.value, Automatic: true, Informed: true, Started: func(task string) bool { return task[0] < '4' },
		})
		if !found {
			return
		}
		id := s.add(step)
		if !s.thread.Valid(id) {
			s.t.Fatalf("a chore was set aside: %v", s.thread.Rejected())
		}
		s.learn(person, id)
	}
}

func (s *steered) work(task Task) {
	sheet, err := s.clients[task.Holder].Sheet(task.ID, nil, s.value)
	s.must(err)
	d := Decision{By: task.Holder, Files: map[string]string{}}
	for _, entry := range sheet.Entries() {
		if entry.Editable {
			s.must(sheet.Set("x", Number(1)))
		}
	}
	if sheet.MayWrite("a.txt") {
		d.Files["a.txt"] = s.keep("", Value{})
	}
	if len(task.Outcomes) > 0 {
		d.Outcome = task.Outcomes[max(0, s.random.IntN(6)-4)]
	}
	step, err := sheet.Complete(d, s.keep)
	s.must(err)
	s.learn(task.Holder, s.add(step))
}

// steer tries something at random, which the path may well refuse.
func (s *steered) steer(person string) bool {
	client, other := s.clients[person], oneOf(s.random, s.people)
	if client.Path() == nil {
		return false
	}
	some := oneOf(s.random, client.Tasks())
	mine := oneOf(s.random, slices.DeleteFunc(client.Tasks(), func(t Task) bool { return t.Holder != person }))
	last, _ := client.LastOf([]string{person})
	failure := oneOf(s.random, []string{"broken", "gone", "unknown"})
	step := oneOf(s.random, []Step{
		{Kind: KindDelegate, Task: mine.ID, Holder: other},
		{Kind: KindReturn, Task: mine.ID, About: oneOf(s.random, client.Redos(mine.ID)).Step, Reason: "again"},
		{Kind: KindFail, Task: mine.ID, Failure: failure},
		{Kind: KindRecall, About: last},
		{Kind: KindTakeover, Task: some.ID, Holder: other},
		{Kind: KindReassign, Roles: people{oneOf(s.random, []string{"author", "manager", "second", "clerk"}): {other}}},
		{Kind: KindReassign, Roles: people{"judges": {"eve@x.org", other}}},
		{Kind: KindReopen, About: oneOf(s.random, client.Redos("")).Step},
		{Kind: KindAmend, Path: oneOf(s.random, s.paths).compiled},
		{Kind: KindAmend, Path: oneOf(s.random, s.paths).compiled},
		{Kind: KindReplace, Writes: map[string]string{"files/a.txt": s.keep("", Value{})}},
		{Kind: KindPause},
		{Kind: KindResume},
		oneOf(s.random, []Step{
			{Kind: KindRaise, Failure: failure}, {Kind: KindRaise, Task: some.ID, Failure: failure}, {Kind: KindCancel},
			{Kind: KindSucceed, From: person, Holder: other}, {Kind: KindSucceed, From: client.Owner(), Holder: other},
		}),
	})
	step.By = person
	return s.take(step)
}

// unblock has the owner deal with whatever waits for them, once no mail is on its way.
func (s *steered) unblock() bool {
	owner := s.thread.Owner()
	client := s.clients[owner]
	if failure := oneOf(s.random, client.Failures()); s.random.IntN(2) == 0 && s.take(Step{Kind: KindReopen, By: owner, About: failure.Retry}) {
		return true
	}
	if s.take(Step{Kind: KindResume, By: owner}) {
		return true
	}
	for _, task := range client.Tasks() {
		if strings.Contains(task.Blocked, "delegated or reassigned") {
			s.fresh++
			fresh := fmt.Sprintf("new%d@x.org", s.fresh)
			s.people, s.clients[fresh] = append(s.people, fresh), NewThread(s.thread.id, nil)
			return s.take(Step{Kind: KindTakeover, By: owner, Task: task.ID, Holder: fresh})
		}
	}
	return false
}

// String tells the run.
func (s *steered) String() (story string) {
	for _, e := range s.thread.History() {
		story += fmt.Sprintf("\n%.4s %.4s %s %s %s%s%s %s about %.4s %v void=%t undone=%t", e.ID, s.thread.byID[e.ID].step.Parents, e.By, e.Kind,
			e.Activity, e.Back, e.Failure, e.Holder, e.About, e.Roles, e.Void, e.Undone)
	}
	return story
}

func (s *steered) check() {
	whole := s.thread
	if state := whole.State(); len(whole.Rejected()) > 0 || state != Finished && state != Cancelled {
		s.t.Fatalf("the thread is %s, with %+v open and %v set aside:%s", state, whole.Tasks(), whole.Rejected(), s)
	}
	s.checkWork()
	want := describeAll(whole, s.value)
	for _, person := range s.people {
		client := s.clients[person]
		if len(whole.SeenBy(person)) > 0 && (client.State() != whole.State() || client.Owner() != whole.Owner()) {
			s.t.Fatalf("for %s the thread is %s and owned by %s:%s", person, client.State(), client.Owner(), s)
		}
	}
	for _, client := range []*Thread{s.clients[oneOf(s.random, s.people)], NewThread(whole.id, nil)} {
		for _, i := range s.random.Perm(len(s.order)) {
			client.Add(s.order[i], s.bodies[s.order[i]])
		}
		if got := describeAll(client, s.value); got != want {
			s.t.Fatalf("with the same steps one client sees\n%s\nand not\n%s%s", got, want, s)
		}
	}
}

func (s *steered) checkWork() {
	did, standing := map[string]map[string]bool{}, map[string]int{}
	void := map[string]bool{}
	for _, e := range s.thread.History() {
		opener, _, _ := strings.Cut(s.thread.byID[e.ID].step.Task, "/")
		if void[e.ID] = e.Void && e.Kind == KindComplete; void[e.ID] && void[opener] && !s.conflict && s.thread.State() != Cancelled {
			s.t.Fatalf("%s was done on the strength of void work, and nobody saw a conflict:%s", e.Activity, s)
		}
		if e.Kind != KindComplete || e.Void {
			continue
		}
		if did[e.By] == nil {
			did[e.By] = map[string]bool{}
		}
		if did[e.By][e.Activity] = true; did[e.By]["write"] && (did[e.By]["approve"] || did[e.By]["judge"]) {
			s.t.Fatalf("%s has done %v:%s", e.By, slices.Sorted(maps.Keys(did[e.By])), s)
		}
		if !e.Undone && e.Activity == "judge" {
			standing["a vote of "+e.By]++
		} else if !e.Undone && e.Activity == "order" {
			standing["the order"]++
		}
	}
	for what, count := range standing {
		if count > 1 && (what != "the order" || !s.conflict) {
			s.t.Fatalf("%s counts %d times:%s", what, count, s)
		}
	}
}
