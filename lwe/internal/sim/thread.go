package sim

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// thread is the simulator's own record of one.
type thread struct {
	*blueprint
	// id is the hash of its first step, and short what people see.
	id, short string
	// padding follows the lines of the scan.
	padding string
	// deeds holds what people were told had been recorded, in order.
	deeds []*deed
	// works holds the tasks that people started.
	works []*work
	// turnsLeft bounds how often people send the document back.
	turnsLeft int
	// asksLeft bounds how often they ask others first, and descentsLeft how often they pass it down a recursion.
	asksLeft, descentsLeft int
	// answered holds the waits for a signal that the starter has dealt with.
	answered map[string]bool
	// failures holds the names of those that the owner was shown.
	failures  []string
	cancelled bool
	// shownDue holds when the to-do lists said that tasks were due.
	shownDue map[string]time.Time
	jobs     []*job
	// passedOn counts the tasks whose holders were barred from them.
	passedOn int
}

// deed is a step that a person took.
type deed struct {
	step string
	on   *device
	work *work
	// move names the way in which it steers.
	move string
	// told are the people whom the engine promised to send it to.
	told []string
	// secure says that a sync has succeeded since, so that the step must outlast its device.
	secure bool
}

// step is a stored step.
type step struct {
	id string
	patterns.Step
}

// causes returns the steps through which the document came to the task that the step closes.
func (s step) causes() []string {
	var ids []string
	for _, name := range append([]string{s.Task}, s.Used...) {
		if id, _, found := strings.Cut(name, "/"); found {
			ids = append(ids, id)
		}
	}
	return ids
}

// steps returns those that a device has of a thread, in the order in which it got them.
func (d *device) steps(thread string) []step {
	var steps []step
	d.inspect(func(tx *store.Tx) {
		for _, stored := range tx.StepsAfter(thread, 0) {
			s := step{id: stored.ID}
			tx.Fail(json.Unmarshal(stored.Body, &s.Step))
			steps = append(steps, s)
		}
	})
	return steps
}

func (t *thread) secure(d *device) {
	for _, deed := range t.deeds {
		deed.secure = deed.secure || deed.on == d
	}
}

// gone reports whether the thread went down with a device before anyone could hear of it.
func (t *thread) gone() bool {
	first := t.deeds[0]
	return first.on.lost && !first.secure &&
		!slices.ContainsFunc(t.w.devices(), func(d *device) bool { return d.has(t, t.id) })
}

// has reports whether the device stores a step or a part.
func (d *device) has(t *thread, hash string) (found bool) {
	d.inspect(func(tx *store.Tx) {
		if found = tx.HasStep(t.id, hash); !found {
			_, found = tx.Part(t.id, hash)
		}
	})
	return found
}

func (w *World) thread(short string) *thread {
	return w.threads[slices.IndexFunc(w.threads, func(t *thread) bool { return t.short == short })]
}

func (t *thread) load() *lwe.Path {
	w, folder, yaml := t.w, t.folders(), ""
	for _, name := range slices.Sorted(maps.Keys(folder)) {
		yaml += fmt.Sprintf("# %s\n%s", name, folder[name].Data)
	}
	folder[notes], folder[annex] = &fstest.MapFile{Data: []byte(blankText)}, &fstest.MapFile{Data: []byte(blankText)}
	if t.padding = "\x00"; t.hasScan {
		w.seen["large file"]++
		size := w.between(130_000, 170_000)
		if w.chance(7) {
			size += 1 << 20 // too large to be sent again unasked
		}
		t.padding += strings.Repeat(fmt.Sprintf("%020d", w.random.Uint64()), size/20)
	}
	folder[scan] = &fstest.MapFile{Data: []byte(blankText + t.padding)}
	roles := t.roles()
	for _, role := range slices.Sorted(maps.Keys(roles)) {
		yaml += fmt.Sprintf("# %s: %s\n", role, strings.Join(roles[role], ", "))
	}
	w.log("", "the next path is:\n\t%s", strings.ReplaceAll(strings.TrimSpace(yaml), "\n", "\n\t"))
	path, findings := lwe.LoadPath(folder)
	if path == nil {
		w.breaks(Works, "the checker refuses a generated path: %v", findings)
	}
	return path
}

func (w *World) startThread(d *device, size int, featured string) {
	var b *blueprint
	if w.steered() && len(w.threads) > 0 { // the same path, so that both can be amended at once
		first := *w.threads[0].blueprint
		b, d = &first, w.person(first.starter).inUse()[0]
		if b.owner = b.starter; b.cast["owner"] != nil {
			b.owner = b.cast["owner"][0]
		}
	} else {
		b = w.generate(d.person, size, featured)
	}
	t := &thread{
		blueprint: b, turnsLeft: w.between(1, 2), asksLeft: 2, descentsLeft: 3,
		answered: map[string]bool{}, shownDue: map[string]time.Time{},
	}
	path := t.load()
	if path == nil {
		return
	}
	if w.staffList == "" && slices.ContainsFunc(t.activities, func(a *activity) bool { return a.staffed != nil }) {
		w.importStaff()
	}
	if slices.ContainsFunc(t.activities, func(a *activity) bool { return a.order != "" }) {
		for _, prepared := range some(w, 70, w.devices()) {
			prepared.addAgency()
		}
	}
	var before, after []string
	d.inspect(func(tx *store.Tx) { before = tx.AllThreads() })
	done := d.call("starts a thread", func() error {
		_, err := d.engine.New(path, "", lwe.Input{Roles: t.roles()})
		return err
	})
	d.inspect(func(tx *store.Tx) { after = tx.AllThreads() })
	if added := where(after, func(id string) bool { return !slices.Contains(before, id) }); len(added) > 0 {
		t.id, t.short = added[0], home.Short(added[0])
		t.deeds = []*deed{{step: t.id, on: d}}
		w.threads, d.busy = append(w.threads, t), true
		w.log(d.name, "  it is %s", t.short)
	} else if done {
		w.breaks(StepsKept, "%s has started a thread that is not in its store", d.name)
	}
}
