package sim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/store"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// prepareSteering shuffles the moves, and adds the actions that make them.
func (w *World) prepareSteering() {
	w.seen[Steered]++
	w.deck, w.movesLeft = moves(), w.between(5, 13)
	w.random.Shuffle(len(w.deck), func(i, j int) { w.deck[i], w.deck[j] = w.deck[j], w.deck[i] })
	w.actions = append(w.actions,
		action{6, "", func(*device) { w.steerOnce() }},
		action{24, "", func(*device) { w.race() }},
		action{8, "", func(*device) { pick(w, w.threads...).unblock() }},
	)
}

// unblock has the owner go on from a pause or a failure, and reports whether there was one.
func (t *thread) unblock() bool {
	t.findOwner()
	d := t.referee()
	if !d.goOn(t) {
		return false
	}
	d.sync()
	return true
}

func (w *World) steered() bool { return w.deck != nil }

// makeMove makes the first move of the deck that anyone but the given devices can, and puts it at the back.
func (w *World) makeMove(t *thread, but ...*device) *device {
	if w.movesLeft <= 0 {
		return nil
	}
	var seats []seat
	devices := w.devices()
	for _, i := range w.random.Perm(len(devices)) {
		if !slices.Contains(but, devices[i]) {
			if s, seated := devices[i].sit(t, ""); seated {
				seats = append(seats, s)
			}
		}
	}
	deck := w.deck
	if w.chance(40) { // or else a paused or failed thread would seldom be resumed in a race
		deck = slices.Concat(where(deck, func(m *move) bool { return strings.HasPrefix(m.name, "resume") }), deck)
	}
	for _, m := range deck {
		for _, s := range seats {
			s.move = m.name
			syncs := w.syncs
			if m.make(s) {
				w.deck, w.movesLeft = append(where(w.deck, func(other *move) bool { return other != m }), m), w.movesLeft-1
				return s.device
			}
			if w.violation != nil || syncs != w.syncs { // the seats are out of date
				return nil
			}
		}
	}
	return nil
}

func (w *World) steerOnce() {
	if d := w.makeMove(pick(w, w.threads...)); d != nil && w.chance(75) {
		d.sync()
	}
}

// circulate has every device that has news sync, twice.
func (w *World) circulate() {
	for range 2 {
		for _, d := range w.devices() {
			if w.deliver(); d.hasNews() && d.shutUntil <= w.turn {
				d.sync()
			}
		}
	}
}

// errand is a task with the device that can do it.
type errand struct {
	on   *device
	task lwe.Task
}

func (t *thread) workable() (all, mergers []errand) {
	for _, d := range t.w.devices() {
		for _, task := range where(d.todo(), func(task lwe.Task) bool { return task.Thread == t.short && d.needsPerson(task) }) {
			if all = append(all, errand{d, task}); t.activity(task.Activity).merges() {
				mergers = append(mergers, errand{d, task})
			}
		}
	}
	return all, mergers
}

// race has a move made while a task is completed or other moves are made, none knowing of another. It often brings the
// thread to a merger first.
func (w *World) race() {
	if w.movesLeft <= 0 {
		return
	}
	t := pick(w, w.threads...)
	w.circulate()
	tasks, mergers := t.workable()
	for ahead := pick(w, 0, 1, 10); ahead > 0 && len(mergers) == 0; ahead-- {
		if len(tasks) > 0 {
			tasks[0].on.complete(tasks[0].task)
		} else if ahead == 1 || !t.unblock() {
			break
		}
		w.circulate()
		tasks, mergers = t.workable()
	}
	if len(mergers) > 0 {
		tasks = mergers
	}
	var racers []*device
	if next, found := anyOf(w, tasks); found && (len(mergers) > 0 || w.chance(50)) {
		next.on.complete(next.task)
		if racers = append(racers, next.on); w.chance(30) {
			t.takeFrom(next.on)
		}
	}
	for range pick(w, 2, 3) - len(racers) {
		if d := w.makeMove(t, racers...); d != nil {
			racers = append(racers, d)
		}
	}
	// While one stays off line, others build on the rest.
	if late, found := anyOf(w, racers); found && w.chance(40) {
		late.shutUntil = w.turn + w.between(1, 12)
	}
}

// takeFrom keeps a device off line while the owner gives its tasks away, so that someone else can steer the very task
// that was completed on it.
func (t *thread) takeFrom(silent *device) {
	w := t.w
	silent.shutUntil = w.turn + w.between(1, 12)
	if t.findOwner(); t.referee() == silent {
		return
	}
	if s, seated := t.referee().sit(t, "takeover"); seated && s.owns() && s.takeTasksOf(silent.address) {
		w.circulate()
	}
}

// afterTheEnd brings the faults back for a while, in which finished threads fail and are reopened.
func (w *World) afterTheEnd(odds map[fault]int) {
	if !slices.ContainsFunc(w.threads, func(t *thread) bool { return !t.cancelled && !t.gone() }) {
		return
	}
	w.log("", "the faults come back")
	w.odds, w.movesLeft = maps.Clone(odds), w.between(2, 5)
	w.race()
	for turns := w.turn + w.between(5, 15); w.turn < turns && w.violation == nil; w.turn++ {
		w.act()
	}
	w.calmDown()
}

// goOn has an owner choose a way on from a pause or a failure.
func (d *device) goOn(t *thread) bool {
	way := pick(d.w, append(ways(), "")...)
	for _, way := range []lwe.Way{way, ""} {
		if s, seated := d.sit(t, resumeName(way)); seated && s.resume(way) {
			return true
		}
	}
	return false
}

// passOn has a holder delegate a task that they are barred from. If nobody may have it, the firm takes someone on.
func (d *device) passOn(task lwe.Task) {
	w := d.w
	w.seen["barred"]++
	s, seated := d.sit(w.thread(task.Thread), "delegate")
	if !seated || len(w.odds) > 0 {
		return
	}
	s.t.passedOn++
	for _, i := range w.random.Perm(len(w.people)) {
		if p := w.people[i]; p != d.person && s.t.passedOn < 3 && s.delegateTo(task, p) {
			return
		}
	}
	s.delegateTo(task, w.hire(fmt.Sprint("new", w.next(), "_"), true))
}

// findOwner notes who owns the thread now, by the word of the device that knows most.
func (t *thread) findOwner() {
	most := 0
	for _, d := range t.w.devices() {
		var known int
		d.inspect(func(tx *store.Tx) { known = len(tx.StepsAfter(t.id, 0)) })
		for _, listed := range d.threads() {
			if listed.ID == t.short && known > most {
				most, t.owner = known, listed.Owner
			}
		}
	}
}

// The rivals against which each move is to be raced.
const (
	aCompletion = "a completion"
	aMerger     = "a merger"
	aMove       = "another move"
)

// moveOf names the way in which a step steers, or returns "".
func (h *history) moveOf(s step) string {
	if i := slices.IndexFunc(h.deeds, func(d *deed) bool { return d.step == s.id }); i >= 0 {
		return h.deeds[i].move
	}
	switch {
	case s.From != "" && (s.Kind == patterns.KindDelegate || s.Kind == patterns.KindTakeover):
		return "cover"
	case s.Kind == patterns.KindRecover:
		return "tree"
	case s.Kind == patterns.KindReopen && s.Outcome == "":
		return "tree: retry"
	case s.Kind == patterns.KindReopen, s.Kind == patterns.KindResume:
		return "tree: resume"
	case s.Kind == patterns.KindEnd:
		return "tree: end"
	}
	return ""
}

// countRaces counts the moves in the history, and what each has raced: a step that it had not seen, nor was seen by.
func (h *history) countRaces() {
	saw := map[[2]string]bool{}
	for _, s := range h.steps {
		for _, earlier := range h.ancestors(s) {
			saw[[2]string{s.id, earlier.id}] = true
		}
	}
	for _, s := range h.steps {
		move, rivals := h.moveOf(s), map[string]bool{}
		if move == "" {
			continue
		}
		for _, other := range h.steps {
			switch {
			case other.id == s.id || saw[[2]string{s.id, other.id}] || saw[[2]string{other.id, s.id}]:
			case other.Kind == patterns.KindComplete && len(other.Used) > 0:
				rivals[aMerger] = true
			case other.Kind == patterns.KindComplete:
				rivals[aCompletion] = true
			case h.moveOf(other) != "":
				rivals[aMove] = true
			}
		}
		h.w.seen["move: "+move]++
		for rival := range rivals {
			h.w.seen["move: "+move+", against "+rival]++
			h.w.seen["a move against "+rival]++
		}
	}
}
