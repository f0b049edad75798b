// Package sim runs real engines, stores and packages on generated paths, over a network that misbehaves, and checks
// that nothing is lost. A seed fixes a schedule. docs/simulator.md describes it.
package sim

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"runtime/debug"
	"strings"
	"time"
)

// World is one schedule: its people, their mail, and what they have done.
type World struct {
	dir     string
	random  *rand.Rand
	began   time.Time
	now     time.Time
	turn    int
	actions []action
	// odds holds the percentage of each fault that the schedule has, until the faults stop.
	odds    map[fault]int
	people  []*person
	post    []posted
	threads []*thread
	letters []*letter
	// featured is a shape that the first path has if it can, so that a few dozen seeds have them all.
	featured string
	// agency and staffList are there once a path needs them.
	agency    *agency
	staffList string
	// numbers holds the thread of each serial number, and numbersLost says that some may have gone with a device.
	numbers     map[string]*thread
	numbersLost bool
	// deck holds the moves of a steered schedule, the next first, and movesLeft how many more are made.
	deck      []*move
	movesLeft int
	// serial numbers mails and edits.
	serial int
	// syncs counts those that were tried.
	syncs int

	trace     strings.Builder
	seen      map[string]int
	violation *Violation
}

// Violation is a broken promise.
type Violation struct {
	Promise Promise
	Detail  string
}

func (v *Violation) Error() string { return fmt.Sprintf("broken promise %q: %s", v.Promise, v.Detail) }

// Promise names what a check stands for.
type Promise string

// The promises.
const (
	Works     Promise = "the engine refuses nothing that is allowed"
	Ends      Promise = "every thread ends"
	Once      Promise = "no task takes effect twice"
	Waits     Promise = "a task waits for its milestone and its turn"
	Letters   Promise = "each letter goes once"
	Agree     Promise = "all clients agree"
	StepsKept Promise = "no step vanishes"
	EditsKept Promise = "no edit vanishes"
	Truthful  Promise = "delivered means delivered"
	Private   Promise = "people get only what they may read"
	Ruled     Promise = "a rule acts when it has cause, and only then"
	Timely    Promise = "times follow the path's calendar"
	Numbers   Promise = "a serial number is given once"
	Staffed   Promise = "the staff list gives the right people"
	Composed  Promise = "a subflow comes back with its result"
	Apart     Promise = "not holds, and nobody has two votes"
	Reopens   Promise = "resume reopens what a failure closed"
	OwnMail   Promise = "the mailbox is the person's"
)

// New returns the world of a seed, which keeps its homes in dir. The schedule is the same each time only if
// crypto/rand follows the seed too.
func New(seed uint64, dir string) *World {
	began := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	w := &World{
		dir: dir, random: rand.New(rand.NewPCG(seed, 0)), began: began, now: began, actions: actions(),
		odds: map[fault]int{}, seen: map[string]int{}, numbers: map[string]*thread{},
		featured: shapes()[seed%uint64(len(shapes()))].name,
	}
	if seed%steeredEvery == 0 {
		w.featured = Steered
	}
	return w
}

// steeredEvery has no factor in common with the number of shapes, so that none loses its turns.
const steeredEvery = 10

// Run plays the schedule, and returns the first promise that was broken, or nil.
func (w *World) Run() (violation *Violation) {
	defer func() {
		if cause := recover(); cause != nil {
			w.breaks(Works, "panic: %v\n%s", cause, debug.Stack())
		}
		w.close()
		violation = w.violation
	}()
	w.play()
	for _, t := range w.threads {
		if w.violation == nil {
			w.audit(t)
		}
	}
	if w.violation != nil && w.steered() {
		for _, t := range w.threads {
			t.logSteps()
		}
	}
	return nil
}

func (w *World) play() {
	if w.featured == Steered {
		w.prepareSteering()
	}
	w.populate()
	w.chooseFaults()
	odds := maps.Clone(w.odds)
	for turns := w.between(30, 80); w.turn < turns && w.violation == nil; w.turn++ {
		w.act()
	}
	w.calmDown()
	if w.steered() && w.violation == nil && w.chance(30) {
		w.afterTheEnd(odds)
	}
}

// Trace returns what has happened, a line for each event.
func (w *World) Trace() string { return w.trace.String() }

// Seen counts how often each feature, action and fault has occurred.
func (w *World) Seen() map[string]int { return w.seen }

func (w *World) populate() {
	count := pick(w, 3, 3, 4)
	if w.steered() {
		count++
	}
	for i, name := range []string{"ann", "bob", "cy", "dee", "eve"}[:count] {
		w.hire(name, w.steered() && i < 3)
	}
}

// hire adds a person, who may trust the others even if they need not.
func (w *World) hire(name string, trusts bool) *person {
	p := &person{
		name:    name,
		address: name + "@example.org",
		server:  w.newServer(),
		trusts:  w.chance(75) || trusts,
		zone:    pick(w, offices()...),
		holds:   map[string]bool{},
	}
	w.people = append(w.people, p)
	w.addDevice(p)
	return p
}

func (w *World) close() {
	if w.agency != nil {
		w.agency.Close()
	}
	for _, p := range w.people {
		for _, d := range p.devices {
			w.must(errors.Join(d.close(), d.closeProbe()), "closing "+d.name)
		}
	}
}

// ports matches what the system chooses of a connection.
var ports = regexp.MustCompile(`(127\.0\.0\.1|\[::1\]):\d+`)

func (w *World) log(who, format string, args ...any) {
	text := strings.ReplaceAll(fmt.Sprintf(format, args...), w.dir, "")
	if w.agency != nil {
		text = ports.ReplaceAllString(text, "the intermediary")
	}
	at := w.now.Sub(w.began)
	fmt.Fprintf(&w.trace, "%3dd %s %-5s %s\n", at/day, time.Time{}.Add(at).Format(time.TimeOnly), who, text)
}

func broken(promise Promise, format string, args ...any) *Violation {
	return &Violation{promise, fmt.Sprintf(format, args...)}
}

func (w *World) breaks(promise Promise, format string, args ...any) {
	if w.violation == nil {
		w.violation = broken(promise, format, args...)
		w.log("!", "%v", w.violation)
	}
}

// must reports whether err is nil, as it should be.
func (w *World) must(err error, doing string) bool {
	if err != nil {
		w.breaks(Works, "%s: %v", doing, err)
	}
	return err == nil
}

func (w *World) next() int {
	w.serial++
	return w.serial
}

const day = 24 * time.Hour

func (w *World) chance(percent int) bool { return w.random.IntN(100) < percent }

func (w *World) between(least, most int) int { return least + w.random.IntN(most-least+1) }

func (w *World) upTo(longest time.Duration) time.Duration {
	return time.Duration(w.random.Int64N(int64(longest))).Truncate(time.Second)
}

func pick[T any](w *World, from ...T) T { return from[w.random.IntN(len(from))] }

func anyOf[T any](w *World, from []T) (chosen T, found bool) {
	if len(from) == 0 {
		return chosen, false
	}
	return pick(w, from...), true
}

func some[T any](w *World, percent int, from []T) []T {
	return where(from, func(T) bool { return w.chance(percent) })
}

func where[T any](from []T, wanted func(T) bool) []T {
	var found []T
	for _, element := range from {
		if wanted(element) {
			found = append(found, element)
		}
	}
	return found
}
