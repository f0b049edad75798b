//go:build realmail

package rows

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/bench"
	"example.org/lwe/lwe"
)

// cost is what some work took, of all the people in it and the embedded server together.
type cost struct {
	wall, cpu time.Duration
	bytes     int64
}

func (f *firm) cost(work func()) cost {
	cpu, bytes := f.ownCPU(), f.bytes.Load()
	wall := bench.Time(work)
	return cost{wall, f.ownCPU() - cpu, f.bytes.Load() - bytes}
}

func (c cost) plus(d cost) cost { return cost{c.wall + d.wall, c.cpu + d.cpu, c.bytes + d.bytes} }

func (c cost) each(steps int) cost {
	return cost{c.wall / time.Duration(steps), c.cpu / time.Duration(steps), c.bytes / int64(steps)}
}

func (c cost) String() string {
	return fmt.Sprintf("%s, %s of CPU, %s", bench.Duration(c.wall), bench.Duration(c.cpu), bench.Bytes(c.bytes))
}

func medianCost(costs []cost) cost {
	var walls, cpus []time.Duration
	var bytes []int64
	for _, c := range costs {
		walls, cpus, bytes = append(walls, c.wall), append(cpus, c.cpu), append(bytes, c.bytes)
	}
	return cost{bench.Median(walls), bench.Median(cpus), bench.Median(bytes)}
}

func reportStep(b *testing.B, work string, large cost, peer string, small cost) {
	bench.Report(b, bench.Row{
		Work: work, Target: "Time and bytes within 3 times a small thread's",
		Ours: fmt.Sprintf("%s (time %s, bytes %s)", large, ratio(large.wall, small.wall), ratio(large.bytes, small.bytes)),
		Peer: peer + ": " + small.String(), Met: large.wall <= 3*small.wall && large.bytes <= 3*small.bytes,
	})
}

const rallyPath = `
name: Revision
roles: {author: starter, editor: {}}
fields: {text: text}
activities:
  write: {by: author, edit: [text], next: revise}
  revise: {by: editor, edit: [text], outcomes: {again: write, accept: end}}
`

// rally is a thread that two people pass to and fro, each changing a field.
type rally struct {
	*firm
	players [2]*person
	thread  string
	steps   int
}

func newRally(b *testing.B, steps int) *rally {
	f, _ := onEmbeddedServer(b)
	r := &rally{firm: f, players: [2]*person{f.join("ann"), f.join("bob")}}
	r.thread, _ = r.players[0].begin(f.path(rallyPath), map[string][]string{"editor": {r.players[1].address}})
	for range steps {
		r.step(r.inEngine)
	}
	return r
}

// step has the holder fetch the task, complete it and send it on.
func (r *rally) step(complete func(p *person, activity string, in lwe.Input)) {
	in := lwe.Input{Outcome: [...]string{"", "again"}[r.steps%2], Fields: map[string]string{"text": fmt.Sprint("Version ", r.steps)}}
	complete(r.players[r.steps%2], [...]string{"write", "revise"}[r.steps%2], in)
	r.steps++
}

func (r *rally) inEngine(p *person, activity string, in lwe.Input) {
	p.sync()
	p.done(p.task(activity), in)
	p.sync()
}

// byCommand takes the next step with `lwe done`, which has to replay the whole thread first.
func (r *rally) byCommand(program string) (used usage) {
	r.step(func(p *person, activity string, in lwe.Input) {
		p.sync()
		used = r.measure(program, "--home", p.Home(), "done", p.task(activity), "--outcome="+in.Outcome, "--set=text="+in.Fields["text"])
	})
	return used
}

func (r *rally) check() {
	r.settle()
	for _, p := range r.players {
		status, err := p.Status(r.thread)
		r.must(err)
		fields, err := status.Fields.MarshalJSON()
		if r.must(err); len(status.History) != r.steps || string(fields) != fmt.Sprintf(`{"text":"Version %d"}`, r.steps-1) {
			r.Fatalf("after %d steps, %s has %d and %s", r.steps, p.address, len(status.History), fields)
		}
	}
}

func BenchmarkRowLong(b *testing.B) {
	const samples = 11
	steps := bench.Scaled(1000)
	small, tenth, long := newRally(b, 4), newRally(b, steps/10), newRally(b, steps)
	program := long.buildCommand()
	costs, commands := map[*rally][]cost{}, map[*rally]usage{}
	for range samples {
		for _, r := range []*rally{small, long} {
			costs[r] = append(costs[r], r.cost(func() { r.step(r.inEngine) }))
		}
	}
	for _, r := range []*rally{tenth, long} {
		var cpus []time.Duration
		var peaks []int64
		for range 5 {
			used := r.byCommand(program)
			cpus, peaks = append(cpus, used.cpu), append(peaks, used.peak)
		}
		commands[r] = usage{cpu: bench.Median(cpus), peak: bench.Median(peaks)}
	}
	for _, r := range []*rally{small, tenth, long} {
		r.check()
	}
	reportStep(b, fmt.Sprintf("One more step in a thread of %d", steps), medianCost(costs[long]), "10 steps", medianCost(costs[small]))
	reportGrowth(b, fmt.Sprintf("`lwe done`, which first replays %d steps, against %d", steps, steps/10), commands[tenth], commands[long])
}

const pollPath = `
name: Poll
roles: {chair: starter, members: {many: true}}
fields: {question: text, answer: text}
activities:
  ask: {by: chair, next: answer}
  answer: {by: members, each: true, edit: [answer], next: count}
  count: {by: chair, join: all, next: end}
`

// split returns the cost for each step of a poll: until the chair has closed it, and until everyone has heard so.
func split(b *testing.B, size int) (closed, heard cost) {
	f, _ := onEmbeddedServer(b)
	chair, members := f.join("chair"), f.joinMany("member", size)
	var addresses []string
	for _, member := range members {
		addresses = append(addresses, member.address)
		f.must(member.Invite(chair.address))
	}
	f.settle()
	path, file := f.path(pollPath), f.file(0, documentSize)
	var thread, task string
	closed = f.cost(func() {
		thread, task = chair.begin(path, map[string][]string{"members": addresses})
		chair.done(task, lwe.Input{Fields: map[string]string{"question": "Who are you?"}, Attach: []string{file}})
		chair.sync()
		for _, member := range members {
			member.sync()
			member.done(member.task("answer"), lwe.Input{Fields: map[string]string{"answer": member.address}})
			member.sync()
		}
		chair.sync()
		chair.done(chair.task("count"), lwe.Input{})
	})
	heard = closed.plus(f.cost(func() {
		for _, p := range append(f.people, chair) {
			p.sync()
		}
	}))
	for _, p := range f.people {
		p.hasFinished(thread, size+2)
	}
	status, err := chair.Status(thread)
	f.must(err)
	for _, member := range members {
		if fields, _ := status.Fields.MarshalJSON(); !strings.Contains(string(fields), fmt.Sprintf("%q:%[1]q", member.address)) {
			f.Fatalf("the chair lacks the answer of %s", member.address)
		}
	}
	return closed.each(size + 2), heard.each(size + 2)
}

func BenchmarkRowSplit(b *testing.B) {
	const few = 5
	var closeds, heards []cost
	for range 3 {
		closed, heard := split(b, few)
		closeds, heards = append(closeds, closed), append(heards, heard)
	}
	people := bench.Scaled(200)
	closed, heard := split(b, people)
	peer := fmt.Sprint(few, " people")
	reportStep(b, fmt.Sprintf("Each step of a split to %d people, until it is merged and closed", people), closed, peer, medianCost(closeds))
	reportStep(b, "The same, until everyone has verified how it ended", heard, peer, medianCost(heards))
}
