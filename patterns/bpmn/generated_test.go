package bpmn

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/patterns"
)

var seeds = flag.Int("seeds", 40, "how many generated models to play")

// part is a piece of a generated model, together with what BPMN says that it does.
type part struct {
	first, last string
	// run begins it within a subprocess, and calls then when a token leaves it.
	run func(in *instance, then func())
}

// instance is one run of a process or a subprocess.
type instance struct {
	parent *instance
	// fail is set where a boundary event catches errors.
	fail func()
	over bool
}

func (i *instance) live() bool { return i == nil || !i.over && i.parent.live() }

type work struct {
	name string
	in   *instance
	then func()
}

// world generates a model, and then runs it without any code of the import.
type world struct {
	*rand.Rand
	count int
	open  []work
	// answers holds each condition's value. A loop's holds once, and is then used up.
	answers map[string]bool
}

func (w *world) id(prefix string) string {
	w.count++
	return fmt.Sprint(prefix, w.count)
}

func (w *world) task() part {
	name := w.id("t")
	return part{name, name, func(in *instance, then func()) { w.open = append(w.open, work{name, in, then}) }}
}

func (w *world) condition() string {
	name := w.id("c")
	w.answers[name] = w.IntN(2) == 0
	return name
}

// part adds the lines of a random piece. It may throw an error only where something catches it.
func (w *world) part(lines *[]string, depth int, caught bool) part {
	draw := func(format string, args ...any) { *lines = append(*lines, fmt.Sprintf(format, args...)) }
	if depth == 0 {
		return w.task()
	}
	inner := func() part { return w.part(lines, w.IntN(depth), caught) }
	switch kind := w.IntN(8); {
	case kind == 0:
		a, b := inner(), inner()
		draw("%s > %s", a.last, b.first)
		return part{a.first, b.last, func(in *instance, then func()) { a.run(in, func() { b.run(in, then) }) }}
	case kind <= 3:
		return w.split(draw, []string{"", "xor", "and", "or"}[kind], inner(), inner())
	case kind == 4:
		body, check, head, tail, again := inner(), w.task(), w.id("xor"), w.id("xor"), w.condition()
		out := w.id("xor")
		draw("%s > %s", head, body.first)
		draw("%s > %s > %s > %s if ${%s}", body.last, check.first, tail, head, again)
		draw("%s > %s by default", tail, out)
		var run func(*instance, func())
		run = func(in *instance, then func()) {
			body.run(in, func() {
				check.run(in, func() {
					if w.answers[again] {
						w.answers[again] = false
						run(in, then)
					} else {
						then()
					}
				})
			})
		}
		return part{head, out, run}
	case kind == 5 && caught:
		check, gate, out, bad, fails := w.task(), w.id("xor"), w.id("xor"), w.id("bad"), w.condition()
		draw("%s", event("endEvent", bad, "", "<errorEventDefinition/>"))
		draw("%s > %s > %s if ${%s}", check.first, gate, bad, fails)
		draw("%s > %s by default", gate, out)
		return part{check.first, out, func(in *instance, then func()) {
			check.run(in, func() {
				if !w.answers[fails] {
					then()
					return
				}
				in.over = true
				in.fail()
			})
		}}
	}
	return w.subprocess(draw, depth)
}

func (w *world) split(draw func(string, ...any), kind string, a, b part) part {
	before, fork, join, first, second := w.task(), w.id(kind), w.id(kind), w.condition(), w.condition()
	draw("%s > %s", before.first, fork)
	switch kind {
	case "xor":
		draw("%s > %s if ${%s}", fork, a.first, first)
		draw("%s > %s by default", fork, b.first)
	case "or":
		draw("%s > %s if ${%s}", fork, a.first, first)
		draw("%s > %s if ${%s}", fork, b.first, second)
		draw("%s > %s by default", fork, join)
	default:
		draw("%s > %s", fork, a.first)
		draw("%s > %s", fork, b.first)
	}
	draw("%s > %s", a.last, join)
	draw("%s > %s", b.last, join)
	return part{before.first, join, func(in *instance, then func()) {
		before.run(in, func() {
			var taken []part
			if kind == "and" || w.answers[first] {
				taken = append(taken, a)
			}
			if kind == "and" || kind == "or" && w.answers[second] || kind == "xor" && !w.answers[first] {
				taken = append(taken, b)
			}
			together(in, taken, then)
		})
	}}
}

func together(in *instance, parts []part, then func()) {
	left := len(parts)
	if left == 0 {
		then()
	}
	for _, p := range parts {
		p.run(in, func() {
			if left--; left == 0 {
				then()
			}
		})
	}
}

// subprocess has one or two branches that end by themselves, and a handler for errors.
func (w *world) subprocess(draw func(string, ...any), depth int) part {
	var inside []string
	var branches []part
	start, name, failed, out, handler := w.id("start"), w.id("sub"), w.id("failed"), w.id("xor"), w.task()
	for range 1 + w.IntN(2) {
		branch := w.part(&inside, depth-1, true)
		inside, branches = append(inside, start+" > "+branch.first, branch.last+" > "+w.id("end")), append(branches, branch)
	}
	draw("%s", sub(name, inside...))
	draw("%s > %s", name, out)
	if strings.Contains(strings.Join(inside, ""), "errorEventDefinition") {
		draw("%s", event("boundaryEvent", failed, `attachedToRef="`+name+`"`, "<errorEventDefinition/>"))
		draw("%s > %s > %s", failed, handler.first, out)
	}
	return part{name, out, func(in *instance, then func()) {
		together(&instance{parent: in, fail: func() { handler.run(in, then) }}, branches, then)
	}}
}

// Both the import and the reckoning above play generated models in a random order, and must agree after every task.
func TestGeneratedModelsRunAsTheyMean(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := &world{Rand: rand.New(rand.NewPCG(seed, 1)), answers: map[string]bool{}}
			var lines []string
			whole, last := w.part(&lines, 4, false), w.task()
			p := begin(t, modelOf(append(lines, "start > "+whole.first, whole.last+" > "+last.first)...))
			whole.run(nil, func() { last.run(nil, func() {}) })
			for len(w.open) > 0 {
				var names []string
				for _, open := range w.open {
					names = append(names, open.name)
				}
				i := w.IntN(len(w.open))
				next := w.open[i]
				p.open(names...).check(p.Do(next.name, w.answer))
				w.open = slices.Delete(w.open, i, i+1)
				next.then()
				w.open = slices.DeleteFunc(w.open, func(open work) bool { return !open.in.live() })
			}
			p.finished("")
		})
	}
}

func (w *world) answer(_ patterns.Task, sheet *patterns.Sheet) (string, error) {
	for _, entry := range sheet.Entries() {
		if entry.Editable {
			if err := sheet.Set(entry.Name, patterns.Bool(w.answers[entry.Name])); err != nil {
				return "", err
			}
		}
	}
	return "", nil
}
