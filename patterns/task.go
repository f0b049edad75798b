package patterns

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// Task is one activity waiting for one person.
type Task struct {
	// ID is the same on every client.
	ID                            string
	Activity, Title, Instructions string
	Holder                        string
	// Item is the address, file name or item number of a task of an "each" activity.
	Item string
	// Outcomes is empty where there is one route.
	Outcomes       []string
	Service, Merge string
	Auto           bool
	Merger         bool
	// Opened is the time of the step that opened it, or of a merger's first arrival, by its author's clock.
	Opened time.Time
	// Arrivals holds the step that opened it, or for a merger the arrivals that it would use now.
	Arrivals []Arrival
	// Owed holds the tasks that can still reach a merger which is not ready.
	Owed []Owed
	// Need is how many arrivals the task waits for in all, as far as can be told.
	Need int
	// Ready says that it needs no further arrival. Short says that it can never get enough, and its holder's client
	// must take the else route.
	Ready, Short bool
	// Blocked says why nobody may work on it for now.
	Blocked string
}

// Outcome returns the task's outcome that was typed, whatever its case. It may be left out where there is only one.
func (t Task) Outcome(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	i := slices.IndexFunc(t.Outcomes, func(name string) bool { return strings.EqualFold(name, typed) })
	switch {
	case i >= 0:
		return t.Outcomes[i], nil
	case typed == "" && len(t.Outcomes) <= 1:
		return strings.Join(t.Outcomes, ""), nil
	case typed == "":
		return "", fmt.Errorf("%q needs an outcome; choose from: %s", t.Title, strings.Join(t.Outcomes, ", "))
	case len(t.Outcomes) == 0:
		return "", fmt.Errorf("%q has one route and no outcomes; leave out %q", t.Title, typed)
	}
	return "", fmt.Errorf("%q is not an outcome of %q%s", typed, t.Title, didYouMean(typed, t.Outcomes))
}

// Arrival is a branch that has reached a task.
type Arrival struct {
	// ID names an arrival at a merger.
	ID, Step, By string
	// Title is that of the activity that it comes from, and is empty for the first step.
	Title, Item, Outcome string
	At                   time.Time
}

// Owed is a task on which a merger waits.
type Owed struct {
	Holder, Title, Item string
}

// Tasks returns the open tasks.
func (t *Thread) Tasks() []Task {
	if t.path == nil {
		return nil
	}
	blocked := t.blocked()
	var tasks []Task
	for _, open := range t.present().open() {
		tasks = append(tasks, t.describe(open, blocked))
	}
	return tasks
}

// Task returns an open task, or an error that says what became of it.
func (t *Thread) Task(id string) (Task, error) {
	found, present := t.tasks[id], t.present()
	if found == nil {
		return Task{}, fmt.Errorf("the thread has no task %s", id)
	}
	title := titleOf(found.view.activity)
	switch {
	case present.winner(found) != nil:
		return Task{}, fmt.Errorf("%q has already been completed", title)
	case present.stop() != nil:
		return Task{}, fmt.Errorf("%q is no longer needed, because %s ended the thread", title, present.stop().step.By)
	case !present.counts(found.opener):
		return Task{}, fmt.Errorf("%q was withdrawn, because it follows from a second completion of an earlier task", title)
	case !present.live(found):
		return Task{}, fmt.Errorf("%q is no longer needed, because a branch went back to an earlier activity", title)
	}
	return t.describe(found, t.blocked()), nil
}

// Lost returns the completion that lost to another and from which the task follows, or "".
func (t *Thread) Lost(id string) string {
	lost := ""
	for at := t.tasks[id]; at != nil && !t.present().counts(at.opener); at = at.opener.task {
		lost = at.opener.id
	}
	return lost
}

// Completed reports whether any valid step completes the task, whether or not it counts.
func (t *Thread) Completed(id string) bool { return t.tasks[id] != nil && len(t.tasks[id].closers) > 0 }

func (t *Thread) blocked() string {
	if t.newer {
		return "someone in this thread uses a newer version of LWE; update LWE"
	}
	for _, failure := range t.Failures() {
		if failure.Name == FailureDispute {
			return fmt.Sprintf("%s disputes an earlier step (%s); the owner, %s, has to resume or cancel the thread",
				failure.By, failure.Reason, t.owner)
		}
	}
	return ""
}

func (t *Thread) describe(open *task, blocked string) Task {
	activity := open.view.activity
	described := Task{
		ID: open.id, Activity: activity.Name, Title: titleOf(activity), Instructions: activity.Instructions,
		Holder: open.holder, Item: open.view.item, Outcomes: outcomesOf(activity), Service: activity.Service,
		Merge: activity.Merge, Auto: activity.Auto, Merger: open.round != nil, Opened: open.opener.step.At,
		Need: 1, Ready: true, Blocked: blocked,
	}
	if open.round == nil {
		described.Arrivals = []Arrival{open.opener.arrival("")}
		return described
	}
	g := t.present().gather(open.round)
	for i, a := range g.chosen(activity) {
		described.Arrivals = append(described.Arrivals, a.from.arrival(a.id))
		if i == 0 {
			described.Opened = a.from.step.At
		}
	}
	described.Ready, described.Short, described.Need = g.ready, g.short, max(activity.Join, 1)
	if activity.Join == model.JoinAll && !g.short {
		described.Need = len(g.arrivals) + expectedArrivals(g.pending, open.round.merger)
	}
	if !g.ready && !g.short {
		for _, owed := range g.pending {
			described.Owed = append(described.Owed, Owed{owed.holder, titleOf(owed.view.activity), owed.view.item})
		}
	}
	return described
}

// chosen returns the arrivals that the merger would use: all of them, or the first N.
func (g *gathering) chosen(activity *model.Activity) []*arrival {
	if activity.Join == model.JoinAll {
		return g.arrivals
	}
	return g.arrivals[:min(activity.Join, len(g.arrivals))]
}

// expectedArrivals counts the pending tasks, and as one all those that have to pass the same inner merger.
func expectedArrivals(pending []*task, m *model.Merger) int {
	expected, funnels := 0, map[roundKey]bool{}
	for _, t := range pending {
		if funnel := m.Funnel[t.view.node]; funnel >= 0 {
			inner := t.view.path.graph.MergerAt(funnel)
			funnels[roundKey{inner, t.opener.rounds[inner.Number]}] = true
		} else {
			expected++
		}
	}
	return expected + len(funnels)
}

func (n *node) arrival(id string) Arrival {
	a := Arrival{ID: id, Step: n.id, By: n.step.By, Outcome: n.step.Outcome, At: n.step.At}
	if n.task != nil {
		a.Title, a.Item = titleOf(n.task.view.activity), n.task.view.item
	}
	return a
}

func outcomesOf(activity *model.Activity) []string {
	var names []string
	for _, outcome := range activity.Outcomes {
		if outcome.Name != "" {
			names = append(names, outcome.Name)
		}
	}
	return names
}

// Due returns when the task is due, or the zero time. A date is due at its end, in the zone of whoever opened the task.
func (t *Thread) Due(of Task, values Values) time.Time {
	open := t.tasks[of.ID]
	due := open.view.activity.Due
	if span, err := model.ParseSpan(due); err == nil {
		return span.After(of.Opened)
	}
	if due == "" {
		return time.Time{}
	}
	doc, _ := open.inputs(t.arrivalsOf(open))
	if len(doc[due]) == 0 || doc[due][0].Hash == "" {
		return time.Time{}
	}
	date, _ := values(doc[due][0].Version)
	day, err := time.ParseInLocation(time.DateOnly, date.String(), of.Opened.Location())
	if err != nil {
		return time.Time{}
	}
	return day.AddDate(0, 0, 1).Add(-time.Second)
}

func (t *Thread) arrivalsOf(open *task) []*arrival {
	if open.round == nil {
		return nil
	}
	return t.present().gather(open.round).chosen(open.view.activity)
}

// causes returns the steps through which the document came to a task, oldest first.
func (t *task) causes(used []*arrival) []*node {
	seen := map[*node]bool{}
	var found []*node
	add := func(of *task, used []*arrival) {
		sources := []*node{of.opener}
		for _, a := range used {
			sources = append(sources, a.from)
		}
		for _, n := range sources {
			if !seen[n] {
				seen[n], found = true, append(found, n)
			}
		}
	}
	add(t, used)
	for i := 0; i < len(found); i++ {
		if n := found[i]; n.task != nil {
			add(n.task, n.used)
		}
	}
	slices.SortFunc(found, compareNodes)
	return found
}
