// Package quick writes the paths of quick routes, and recognises them again. Such a path depends only on its shape:
// the people are roles, and whatever the sender types is a field. To change a word of one is to have other versions of
// LWE call it an unknown path.
package quick

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"testing/fstest"

	"example.org/lwe/patterns"
)

// MaxPeople is the most people on one route.
const MaxPeople = 30

// The names that the caller fills in.
const (
	Subject  = "subject"
	Message  = "message"
	Deadline = "deadline"
)

// Role returns the role of the person at an index.
func Role(i int) string { return fmt.Sprint("person_", i+1) }

// Shape is all that a route's path depends on.
type Shape struct {
	// Ask is "approve", "comment" or "edit".
	Ask    string
	People int
	// Need is how many of them have to do it when they are asked at once, and 0 when they are asked in turn.
	Need int
	// Due is "", Deadline for the date in that field, or a length of time.
	Due string
}

// wording is what differs between the things that can be asked.
type wording struct {
	name, task, instructions, yes, no string
	// good and bad are the thread's results.
	good, bad string
	// collect is the title of the sender's task while it may still be waiting, and done when it cannot be.
	collect, done string
}

var wordings = map[string]wording{
	"approve": {
		name: "Quick approval", task: "Approve or reject", yes: "approve", no: "reject", good: "approved", bad: "rejected",
		instructions: "Please look at this, and approve or reject it. If you reject it, say why.",
		collect:      "Collect the approvals", done: "Approved",
	},
	"comment": {
		name: "Quick comments", task: "Comment", yes: "done", no: "decline", good: "answered", bad: "declined",
		instructions: "Please read this, and give your comments.",
		collect:      "Read the comments", done: "Read the comments",
	},
	"edit": {
		name: "Quick editing", task: "Edit", yes: "done", no: "decline", good: "answered", bad: "declined",
		instructions: "Please make your changes in the files, and send them back.",
		collect:      "Collect the edits", done: "Collect the edits",
	},
}

// Description says the shape in words, from which Recognise reads it again.
func (s Shape) Description() string {
	who := fmt.Sprintf("%d people, one after another,", s.People)
	switch {
	case s.People == 1:
		who = "1 person"
	case s.Need == s.People:
		who = fmt.Sprintf("%d people, all at once,", s.People)
	case s.Need > 0:
		who = fmt.Sprintf("any %d of %d people", s.Need, s.People)
	}
	when := ""
	if s.Due == Deadline {
		when = " by a date"
	} else if s.Due != "" {
		when = " within " + s.Due
	}
	return fmt.Sprintf("Asks %s to %s%s.", who, s.Ask, when)
}

// YAML returns the route's path.yaml.
func (s Shape) YAML() string {
	w, y := wordings[s.Ask], &writer{}
	y.line("name: %s\ndescription: %q\ntitle: \"{%s}\"\nroles:\n  sender: starter", w.name, s.Description(), Subject)
	var everyone []string
	for i := range s.People {
		y.line("  %s: {guest: true}", Role(i))
		everyone = append(everyone, s.activity(i))
	}
	y.line("fields:\n  %s: {type: text, required: true}\n  %s: {type: text, multiline: true}", Subject, Message)
	own := []string{Subject, Message, "files"}
	if s.Due == Deadline {
		y.line("  %s: {type: date, required: true}", Deadline)
		own = append(own, Deadline)
	}
	first := everyone[0]
	if s.Need > 0 {
		first = "{all: [" + strings.Join(everyone, ", ") + "]}"
	}
	y.line("activities:\n  send:\n    by: sender\n    title: Send\n    edit: [%s]\n    next: %s", strings.Join(own, ", "), first)
	for i := range s.People {
		s.writeTask(y, i)
	}
	s.writeResults(y)
	return y.String()
}

type writer struct{ strings.Builder }

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (s Shape) activity(i int) string { return fmt.Sprint(s.Ask, "_", i+1) }

func (s Shape) writeTask(y *writer, i int) {
	w := wordings[s.Ask]
	y.line("  %s:\n    by: %s\n    title: %s\n    instructions: %q", s.activity(i), Role(i), w.task, w.instructions)
	if s.Ask == "edit" {
		y.line("    edit: [files]")
	}
	if s.Due != "" {
		y.line("    due: %q\n    rules: [{when: due, do: remind}]", s.Due)
	}
	yes := "result"
	if s.Need == 0 && i+1 < s.People {
		yes = s.activity(i + 1)
	}
	no := yes // whoever declines to comment or edit holds nobody up
	switch {
	case s.Ask == "approve" || s.People == 1:
		no = "refusal"
	case s.some():
		no = "end"
	}
	y.line("    outcomes: {%s: %s, %s: %s}", w.yes, yes, w.no, no)
}

// some reports whether fewer than all the people will do.
func (s Shape) some() bool { return s.Need > 0 && s.Need < s.People }

// writeResults gives the sender one task for a good end and one for a bad one. Each also sends them a letter.
func (s Shape) writeResults(y *writer) {
	w := wordings[s.Ask]
	good := result{name: "result", title: w.done, result: w.good, edits: s.Ask == "edit", says: "Everyone has answered."}
	bad := result{name: "refusal", title: capital(w.bad), result: w.bad, says: fmt.Sprintf("It was %s.", w.bad)}
	if s.Ask == "approve" {
		good.says = "Everyone has approved it."
	}
	if s.Need > 0 {
		good.title, good.join = w.collect, "all"
	}
	switch {
	case s.Ask == "approve" && s.Need > 0:
		good.join, good.otherwise = fmt.Sprint(s.Need), "end"
		// Of the two mergers exactly one can open, and it shows the comments of those who decided the matter.
		if s.some() {
			good.says = fmt.Sprintf("%d of the %d have approved it, which is enough.", s.Need, s.People)
			bad.title, bad.join, bad.otherwise = "Collect the rejections", fmt.Sprint(s.People-s.Need+1), "end"
			bad.says = fmt.Sprintf("So many have rejected it that it cannot get the approval of %d.", s.Need)
		}
	case s.some():
		good.join, good.otherwise = fmt.Sprint(s.Need), "refusal"
		good.says = fmt.Sprintf("%d of the %d have answered, which is enough.", s.Need, s.People)
		bad.edits, bad.says = good.edits, fmt.Sprintf("So many have declined that %d cannot answer.", s.Need)
	}
	good.write(y)
	if s.Ask == "approve" || s.People == 1 || s.some() {
		bad.write(y)
	}
}

// result is an activity of the sender's that ends the thread.
type result struct {
	name, title, says, result string
	join, otherwise           string
	edits                     bool
}

func (r result) write(y *writer) {
	instructions := r.says
	if r.join != "" {
		instructions = "When this task is ready: " + strings.ToLower(r.says[:1]) + r.says[1:]
	}
	if r.edits {
		instructions += " Start it to get the files with everyone's changes."
	}
	y.line("  %s:\n    by: sender\n    title: %s\n    instructions: %q", r.name, r.title,
		instructions+" Finishing it ends the thread, and withdraws any task that is still open.")
	if r.edits {
		y.line("    edit: [files]")
	}
	if r.join != "" {
		y.line("    join: %s", r.join)
	}
	if r.otherwise != "" {
		y.line("    else: %s", r.otherwise)
	}
	y.line("    rules:\n      - when: arrived\n        do: {notify: sender, subject: %q, message: %q}",
		fmt.Sprintf("%s: {%s}", capital(r.result), Subject),
		fmt.Sprintf("%s The answers are on your to-do list in LWE, under “%s”.", r.says, r.title))
	y.line("    next: {stop: %s}", r.result)
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// Path compiles the route.
func (s Shape) Path() (*patterns.Path, error) {
	switch _, known := wordings[s.Ask]; {
	case !known:
		return nil, fmt.Errorf("%q is nothing that a quick route can ask for; choose from: approve, comment, edit", s.Ask)
	case s.People < 1:
		return nil, errors.New("nobody is named; give the address of at least one person")
	case s.People > MaxPeople:
		return nil, fmt.Errorf("a quick route goes to at most %d people, not %d; for more, write a path with \"each\"",
			MaxPeople, s.People)
	case s.Need < 0 || s.Need > s.People:
		return nil, fmt.Errorf("%d cannot answer out of %d; choose a number from 1 to %[2]d, or name more people", s.Need, s.People)
	}
	if s.People == 1 {
		s.Need = 0
	}
	path, findings := patterns.Load(fstest.MapFS{"path.yaml": {Data: []byte(s.YAML())}})
	if path != nil {
		return path, nil
	}
	var first string
	for _, finding := range findings {
		if !finding.Warning {
			first = cmp.Or(first, finding.Message)
		}
	}
	return nil, fmt.Errorf("the deadline cannot be used: %s", first) // nothing else in it was typed
}
