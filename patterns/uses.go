package patterns

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// Uses is what an activity's services declare that they use of the holder's device, and on which terms.
type Uses = model.Uses

// Uses returns what the task's services declare, or nil. The caller must not change it.
func (s *Sheet) Uses() *Uses {
	// A task that is back from an errand does not run its own service again.
	if s.seat == nil || s.task != nil && s.task.errands != nil && (s.task.onErrand() || !s.RunsServiceAfter()) {
		return nil
	}
	return s.seat.activity.Uses
}

// Negotiates reports whether any of the path's activities declares what its services use.
func (p *Path) Negotiates() bool {
	return slices.ContainsFunc(p.model.Activities, func(a model.Activity) bool { return a.Uses != nil })
}

// RunsServiceAfter reports whether a rule may run a service when the task is completed.
func (s *Sheet) RunsServiceAfter() bool {
	return slices.ContainsFunc(s.seat.activity.Rules, func(rule model.Rule) bool {
		return rule.Do == model.Run && rule.When != model.Started && rule.When != model.Arrived
	})
}

// Addressees returns the people of each role that the task's services may write to, under their name for that role.
func (s *Sheet) Addressees() map[string][]string {
	people := map[string][]string{}
	if uses := s.Uses(); uses != nil {
		for _, to := range uses.Letters {
			people[to.Name] = s.cast[to.Role]
		}
	}
	return people
}

// Rehearsal is one activity outside any thread, on which a path's author tries its services.
type Rehearsal struct {
	// Sheet cannot be completed. Task has only what the activity itself says.
	Sheet *Sheet
	Task  Task
	// After holds the services that rules run on completion, whatever their guards; Before, those of the other rules.
	Before, After []string
}

// Rehearse returns an activity with the given fields, as a person would type them. Every role is filled with one
// person, whose address is ROLE@example.org.
func (p *Path) Rehearse(activity string, fields map[string]string) (Rehearsal, error) {
	var names []string
	for _, a := range p.model.Activities {
		names = append(names, a.Name)
	}
	at := slices.Index(names, activity)
	if at < 0 {
		return Rehearsal{}, fmt.Errorf("%q is not an activity%s", activity, didYouMean(activity, names))
	}
	a, cast := p.activity(at), people{}
	for _, role := range p.model.Roles {
		cast[role.Name] = []string{strings.ToLower(role.Name) + "@example.org"}
	}
	seat := p.viewOf(at, "")
	if a.Each == model.EachPerson {
		seat.item = cast[a.By][0]
	} else if p.views.Leaf(a.Each) != nil {
		seat.item = "1"
	}
	r := Rehearsal{
		Sheet: (&Sheet{path: p, seat: &seat, holder: cast[a.By][0], doc: document{}, cast: cast}).fill(),
		Task: Task{
			Activity: nameOf(a), Title: titleOf(a), Holder: cast[a.By][0], Item: seat.item, Outcomes: outcomesOf(a),
			Service: a.Service, Merge: a.Merge, Auto: a.Auto,
		},
	}
	for _, rule := range a.Rules {
		if rule.Do == model.Run && rule.When == model.Done {
			r.After = append(r.After, rule.Name)
		} else if rule.Do == model.Run {
			r.Before = append(r.Before, rule.Name)
		}
	}
	return r, r.Sheet.give(fields)
}

// Sees reports whether the activity sees the file of that name.
func (r Rehearsal) Sees(file string) bool { return r.Sheet.reads(FilePrefix + file) }

// give sets fields as earlier activities would have, whether or not this one may edit them.
func (s *Sheet) give(fields map[string]string) (err error) {
	for _, e := range s.entries {
		defer func(editable bool) { e.Editable = editable }(e.Editable)
		e.Editable = true
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if e, _ := s.find(name); e == nil && s.path.views.Leaf(name) != nil {
			err = errors.Join(err, fmt.Errorf("%q does not see %s; leave it out", titleOf(s.seat.activity), name))
		} else {
			err = errors.Join(err, s.Enter(name, fields[name]))
		}
	}
	return err
}

// maxMemory is the most bytes in a step's Memory.
const maxMemory = 4096

// Memory returns what the document has learnt from its negotiations: the Memory of the last step that has one.
func (t *Thread) Memory() string {
	if t.path == nil {
		return ""
	}
	for _, n := range slices.Backward(t.ordered()) {
		if n.step.Memory != "" {
			return n.step.Memory
		}
	}
	return ""
}

// Amended reports whether the thread's path has been changed since it started.
func (t *Thread) Amended() bool { return len(t.amendments) > 0 }
