package lwe_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const sketchedPeople = 5

// sketchedActivity is a generated activity. Its view is drawn part by part, and only then put into the path's words.
type sketchedActivity struct {
	name, by string
	reads    map[string]bool
	edits    []string
	hides    bool
	// entry is the field in which each task of an "each" has an entry of its own.
	each, entry string
	join        string
	next, back  string
}

// dealsOut reports whether the activity has one task for each item or file of the part.
func (a *sketchedActivity) dealsOut(part string) bool {
	return a.each == part || a.each == "files/scan*" && strings.HasPrefix(part, "files/scan")
}

// sketch is a generated path.
type sketch struct {
	random     *rand.Rand
	parts      []string
	entries    []string
	activities map[string]*sketchedActivity
	order      []*sketchedActivity
}

func sketchPath(random *rand.Rand) *sketch {
	editable := []string{"x", "y", "z", "g.a", "g.b", "files/u.txt", "files/v.txt"}
	fixed := []string{"lines", "files/scan1.txt", "files/scan2.txt"}
	s := &sketch{
		random:     random,
		parts:      slices.Concat(editable, fixed, []string{"comments"}),
		activities: map[string]*sketchedActivity{},
	}
	first := s.add(nil)
	first.by, first.edits = "r0", slices.Concat(editable, fixed)
	last := first
	for range 2 {
		var block *sketchedActivity
		previous := last
		block, last = s.block(editable, 0)
		previous.next = block.name
	}
	last.next = "end"
	for _, a := range s.order {
		a.hides = random.IntN(2) == 0
		for _, part := range s.parts {
			a.reads[part] = random.IntN(5) < 2 || slices.Contains(a.edits, part) || a.dealsOut(part)
		}
	}
	return s
}

// add makes an activity that edits some of the given parts.
func (s *sketch) add(editable []string) *sketchedActivity {
	a := &sketchedActivity{
		name:  fmt.Sprint("a", len(s.order)),
		by:    fmt.Sprint("r", s.random.IntN(sketchedPeople)),
		reads: map[string]bool{},
	}
	for _, part := range editable {
		if s.random.IntN(3) == 0 {
			a.edits = append(a.edits, part)
		}
	}
	s.activities[a.name], s.order = a, append(s.order, a)
	return a
}

// block makes a piece of path with one way in and one way out. Parallel branches edit different parts.
func (s *sketch) block(editable []string, depth int) (first, last *sketchedActivity) {
	first = s.add(editable)
	switch kind := s.random.IntN(4 + depth*4); {
	case kind == 0 || depth > 1: // a loop, or in depth a single activity
		if depth > 1 {
			return first, first
		}
		inner, end := s.block(editable, depth+1)
		last = s.add(editable)
		first.next, end.next, last.back = inner.name, last.name, first.name
	case kind == 1 || kind == 2 && depth == 0:
		cut := s.random.IntN(len(editable) + 1)
		left, leftEnd := s.block(editable[:cut], depth+1)
		right, rightEnd := s.block(editable[cut:], depth+1)
		last = s.add(editable)
		first.next = fmt.Sprintf("{all: [%s, %s]}", left.name, right.name)
		leftEnd.next, rightEnd.next, last.join = last.name, last.name, "all"
	case kind == 3 || kind == 2:
		each := s.add(nil)
		each.by, each.each, each.entry = "panel", []string{"true", "lines", "files/scan*"}[s.random.IntN(3)], "of_"+each.name
		each.edits, s.parts, s.entries = []string{each.entry}, append(s.parts, each.entry), append(s.entries, each.entry)
		last = s.add(editable)
		first.next, each.next, last.join = each.name, last.name, "all"
	default:
		return first, first
	}
	return first, last
}

func (s *sketch) yaml() string {
	var text strings.Builder
	text.WriteString("name: Sketch\ntitle: \"{x} {g.a}\"\nroles: {r0: starter, panel: {many: true}")
	for i := 1; i < sketchedPeople; i++ {
		fmt.Fprintf(&text, ", r%d: {}", i)
	}
	text.WriteString("}\nfields: {x: text, y: text, z: text, g: {a: text, b: text}, lines: {type: list, of: text}")
	for _, entry := range s.entries {
		fmt.Fprintf(&text, ", %s: text", entry)
	}
	text.WriteString("}\nactivities:\n")
	for _, a := range s.order {
		listed := slices.DeleteFunc(slices.Clone(s.parts), func(part string) bool { return a.reads[part] == a.hides })
		view := strings.Replace(strings.Join(listed, ", "), "g.a, g.b", "g", 1)
		fmt.Fprintf(&text, "  %s: {by: %s, %s: [%s], edit: [%s]", a.name, a.by,
			map[bool]string{true: "hide", false: "read"}[a.hides], view, strings.Join(a.edits, ", "))
		if a.each != "" {
			fmt.Fprintf(&text, ", each: %s", a.each)
		}
		if a.join != "" {
			fmt.Fprintf(&text, ", join: %s", a.join)
		}
		if a.back != "" {
			fmt.Fprintf(&text, ", outcomes: {go: %s, back: %s}}\n", a.next, a.back)
		} else {
			fmt.Fprintf(&text, ", next: %s}\n", a.next)
		}
	}
	return text.String()
}
