package sim

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.org/lwe/patterns"
)

// The parts of every generated document. Guards test amount; the others are texts to which each edit adds a line.
const (
	amount  = "amount"
	remarks = "remarks"
	terms   = "terms"
	notes   = "files/notes.txt"
	annex   = "files/annex.txt"
	// scan is binary, so that it cannot be merged, and is in some threads larger than a mail.
	scan = "files/scan.bin"
)

func parts() []string { return []string{amount, remarks, terms, notes, annex, scan} }

func isFile(part string) bool { return strings.HasPrefix(part, patterns.FilePrefix) }

// The outcomes that people choose with care, so that a thread neither ends at once nor goes round for ever.
const (
	onward = "onward"
	again  = "again"
)

// activity is one box of a generated path. Routes are YAML.
type activity struct {
	name, by   string
	read, edit []string
	auto       bool
	// keys holds the rest, as "key: value".
	keys  []string
	rules []rule
	// after is its milestone. A completion raises the signal raises, and sends the letter with the subject letter.
	after, lock, raises, letter string
	// asks says that its holder may ask others first, and open that anyone may come to hold it.
	asks, open bool
	// awaited says that another branch waits for its signal.
	awaited bool
	// counted says that it leads to a merger which counts arrivals.
	counted bool
	// folder is the path that it runs as a subflow, and inside the activity of whose subflow it is.
	folder string
	inside *activity
	// entry is where its subflow starts, if that is a piece like any other. depth is that of the recursion it is in.
	entry string
	depth int
	// due is a deadline that the calendar decides, and fromDate says that it waits for the opening.
	due      string
	fromDate bool
	// order is what the contractor is told, if one does it.
	order   string
	staffed *staffed
	// idleUntil is the time before which its holders leave it lying.
	idleUntil time.Time
	// question names what its holders vote on, and width is how many tasks an "each" opens.
	question string
	width    int
	// recovers says that it lies in a recovery tree, optional that some editions lack it, and absent that the latest does.
	recovers, optional, absent bool
	// everRead and everBy hold its views and roles in earlier editions.
	everRead, everBy []string
}

// calls reports whether the activity is a subflow.
func (a *activity) calls() bool { return a.folder != "" || a.entry != "" }

// blueprint is a generated path.
type blueprint struct {
	w          *World
	activities []*activity
	// cast holds the people of each role but the starter's.
	cast map[string][]string
	// needed holds the roles that signals, rules and letters name.
	needed                          map[string]bool
	signals                         []*signal
	starter, owner                  string
	confidential, hasScan, inherits bool
	calendar
	// given holds the fields that the starter fills in for good. ownerReads says that the owner's rules need them.
	given      map[string]string
	ownerReads bool
	// giver is the activity that gives the serial number.
	giver *activity
	// featured is a shape that is used as soon as it fits.
	featured string
	*steering
}

// shape adds a piece of a path of about size activities that leads on to next, and returns its first activity.
type shape struct {
	name          string
	weight, least int
	build         func(b *blueprint, size int, next string) string
}

// shapes lists what paths are made of. A new pattern joins the simulator here.
func shapes() []shape {
	return []shape{
		{"sequence", 3, 2, (*blueprint).sequence},
		{"first", 2, 3, (*blueprint).choice},
		{"loop", 2, 2, (*blueprint).loop},
		{"splitter", 8, 4, (*blueprint).splitter},
		{"each", 3, 2, (*blueprint).each},
		{"side branch", 1, 2, (*blueprint).sideBranch},
		{"milestone", 1, 1, (*blueprint).milestone},
		{"await", 2, 1, (*blueprint).await},
		{"coupled", 2, 3, (*blueprint).coupled},
		{"cancelling", 3, 4, (*blueprint).cancelling},
		{"lock", 2, 4, (*blueprint).locked},
		{"rules", 3, 1, (*blueprint).ruled},
		{"not_before", 1, 1, (*blueprint).embargo},
		{"notify", 1, 1, (*blueprint).letter},
		{"pool", 1, 1, (*blueprint).pool},
		{"asking", 1, 1, (*blueprint).asking},
		{"subflow", 2, 2, (*blueprint).subflow},
		{"any piece as a subflow", 3, 2, (*blueprint).enclosing},
		{"recursion", 1, 2, (*blueprint).recursion},
		{"serial number", 1, 1, (*blueprint).numbered},
		{"staff list", 1, 1, (*blueprint).staffing},
		{"external", 2, 1, (*blueprint).external},
		{"conditions", 1, 1, (*blueprint).conditional},
		{"fail", 1, 1, (*blueprint).failing},
		{"fail on done", 1, 2, (*blueprint).vetting},
		{"changed", 2, 4, (*blueprint).watching},
		{"dates", 2, 1, (*blueprint).dated},
	}
}

func (w *World) generate(starter *person, size int, featured string) *blueprint {
	b := &blueprint{
		w: w, cast: map[string][]string{}, starter: starter.address, owner: starter.address, confidential: w.chance(20),
		hasScan: w.chance(15), inherits: w.chance(15), needed: map[string]bool{}, given: map[string]string{},
		featured: featured,
	}
	first := &activity{name: "begin", by: "starter", read: parts(), edit: []string{amount, remarks, terms, "items"}}
	b.activities = append(b.activities, first)
	if w.steered() {
		first.set("next", "%s", b.steeredRoute())
	} else {
		first.set("next", "%s", b.piece(size, "{end: done}"))
	}
	first.edit = append(first.edit, slices.Sorted(maps.Keys(b.given))...)
	// An owner to whom the others are strangers would not answer them.
	if owner := pick(w, w.people...); w.chance(30) && owner.trusts && !b.ownerReads {
		b.owner = owner.address
		b.cast["owner"] = []string{b.owner}
	}
	if b.confidential {
		w.seen["confidential"]++
	}
	return b
}

func (b *blueprint) piece(size int, next string) string {
	if b.steering != nil && len(b.owed) > 0 && size <= 2 && b.w.chance(60) {
		return b.pay(next)
	}
	var possible []shape
	for _, s := range shapes() {
		if size >= s.least && (s.least > 1 || size <= 2) && (b.steering == nil || s.steerable()) {
			possible = append(possible, slices.Repeat([]shape{s}, s.weight)...)
		}
	}
	if featured := where(possible, func(s shape) bool { return s.name == b.featured }); len(featured) > 0 {
		possible, b.featured = featured, ""
	} else if size == 1 && b.w.chance(45) {
		return b.single(next)
	}
	s := pick(b.w, possible...)
	b.w.seen[s.name]++
	return s.build(b, size, next)
}

// add makes an activity with a random holder and view, and no route yet. It reads at least the given parts.
func (b *blueprint) add(kind string, reads ...string) *activity {
	w, holder := b.w, pick(b.w, b.w.people...)
	a := &activity{
		name: fmt.Sprint(kind, len(b.activities)),
		by:   holder.name,
		read: parts(),
		edit: some(w, 25, parts()),
	}
	if w.chance(40) || b.steering != nil && w.chance(60) {
		w.seen["narrow view"]++
		a.read = slices.Concat(some(w, 35, parts()), reads, a.edit)
	}
	b.cast[holder.name] = []string{holder.address}
	b.activities = append(b.activities, a)
	return a
}

func (a *activity) set(key, format string, args ...any) {
	a.keys = append(a.keys, key+": "+fmt.Sprintf(format, args...))
}

// leadTo gives an activity its one route, and now and then has it run without a person.
func (b *blueprint) leadTo(a *activity, route string) string {
	if a.set("next", "%s", route); b.w.chance(15) {
		a.auto, a.edit = true, nil
	}
	return a.name
}

func (b *blueprint) single(next string) string {
	a := b.add("work")
	if !b.w.chance(30) {
		return b.leadTo(a, next)
	}
	way := pick(b.w, "end", "end", "{stop: stopped}")
	b.w.seen["way out: "+way]++
	a.set("outcomes", "{%s: %s, leave: %s}", onward, next, way)
	return a.name
}

func (b *blueprint) sequence(size int, next string) string {
	first := b.w.between(1, size-1)
	return b.piece(first, b.piece(size-first, next))
}

func (b *blueprint) guard() string {
	return fmt.Sprintf("amount %s %d", pick(b.w, "<", ">="), b.w.between(10, 90))
}

func (b *blueprint) choice(size int, next string) string {
	a := b.add("choose", amount)
	return b.leadTo(a,
		fmt.Sprintf("{first: [{if: %s, to: %s}, {to: %s}]}", b.guard(), b.piece(size-1, next), b.piece(1, next)))
}

func (b *blueprint) loop(size int, next string) string {
	a := b.add("review")
	body := b.piece(size-1, a.name)
	a.set("outcomes", "{%s: %s, %s: %s}", onward, next, again, body)
	return body
}

func (b *blueprint) sideBranch(size int, next string) string {
	a, side := b.add("copy"), b.add("note")
	side.edit = nil
	if size > 2 {
		next = b.piece(size-2, next)
	}
	return b.leadTo(a, fmt.Sprintf("{all: [%s, %s]}", next, b.leadTo(side, "end")))
}

func (b *blueprint) splitter(size int, next string) string {
	w := b.w
	source, merger := b.add("split", amount), b.add("merge")
	from, count := len(b.activities), min(pick(w, 2, 2, 3), size-2)
	var branches []string
	for left := size - 2; len(branches) < count; {
		share := left
		if rest := count - len(branches) - 1; rest > 0 {
			share = pick(w, 1, left-rest)
		}
		branches, left = append(branches, b.piece(share, merger.name)), left-share
	}
	if w.chance(15) {
		w.seen["back to the source"]++
		back := b.add("object")
		back.set("outcomes", "{%s: %s, %s: %s}", onward, merger.name, again, source.name)
		branches = append(branches, back.name)
	}
	b.merger(merger, from, count, next)
	if w.chance(65) {
		return b.leadTo(source, "{all: ["+strings.Join(branches, ", ")+"]}")
	}
	w.seen["any"]++
	for i, branch := range branches {
		branches[i] = fmt.Sprintf("{if: %s, to: %s}", b.guard(), branch)
	}
	return b.leadTo(source, fmt.Sprintf("{any: [%s, {to: %s}]}", strings.Join(branches, ", "), b.single(merger.name)))
}

func (b *blueprint) each(_ int, next string) string {
	w, merger := b.w, b.add("collect")
	from, a := len(b.activities), b.add("assess")
	a.by = b.group(a.name+"_panel", w.between(2, 3))
	if w.chance(40) {
		b.deputise(a)
	}
	a.edit = append(where(a.edit, isFile), a.name+"_score") // a field that it edits can be edited nowhere else
	a.read = append(a.read, "items")
	over := pick(w, "true", "true", "items")
	if a.width = 2; over == "true" {
		a.question, a.width = a.name, len(b.cast[a.by])
	}
	a.set("each", "%s", over)
	a.set("next", "%s", merger.name)
	merger.read = append(merger.read, a.name+"_score")
	b.merger(merger, from, 2, next)
	return a.name
}

// merger makes a the merger of the activities added since from, of which count branches may arrive.
func (b *blueprint) merger(a *activity, from, count int, next string) {
	w := b.w
	join := pick(w, "all", "all", "all", "any", "N")
	w.seen["join: "+join]++
	a.set("join", "%s", strings.Replace(join, "N", fmt.Sprint(w.between(2, count)), 1))
	if join != "all" && w.chance(70) {
		a.set("else", "%s", pick(w, next, "{end: short}"))
	}
	for _, inner := range b.activities[from:] {
		a.read, inner.counted = append(a.read, inner.edit...), inner.counted || join == "N"
		if inner.merges() {
			w.seen["nested merger"]++
		}
	}
	b.leadTo(a, next)
}

func (b *blueprint) activity(name string) *activity {
	return b.activities[slices.IndexFunc(b.activities, func(a *activity) bool { return a.name == name })]
}

func (a *activity) merges() bool {
	return slices.ContainsFunc(a.keys, func(key string) bool { return strings.HasPrefix(key, "join") })
}
