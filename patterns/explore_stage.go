package patterns

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// stage is the one thread of an exploration, with stand-ins for its people and items. Every step builds on the one
// before, so the latest can be taken back.
type stage struct {
	path   *Path
	thread *Thread
	// played holds the trail up to each step of the thread, and tasks how many tasks there were before it.
	played []*trail
	tasks  []int
	effort int
}

// stepEffort is what judging a step costs, besides what grows with the thread.
const stepEffort = 30

// goTo makes the trail the thread's history.
func (s *stage) goTo(t *trail) error {
	var missing []*trail
	for ; t != nil && (t.length >= len(s.played) || s.played[t.length] != t); t = t.before {
		missing = append(missing, t)
	}
	for t != nil && len(s.played) > t.length+1 {
		s.takeBack()
	}
	for _, next := range slices.Backward(missing) {
		var err error
		if next.before == nil {
			err = s.begin(next)
		} else {
			err = s.play(next, next.step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *stage) play(t *trail, step Step) error {
	thread, before := s.thread, len(s.thread.opened)
	step.At, thread.whole = time.Unix(int64(t.length), 0), nil
	if err := thread.admit(&unjudged{id: strconv.Itoa(t.length), step: step}); err != nil {
		return err
	}
	s.played, s.tasks = append(s.played, t), append(s.tasks, before)
	s.effort += stepEffort + len(thread.nodes)/8 + (len(step.Opens)+len(step.Used))*(1+len(s.path.graph.Mergers)) +
		len(step.Used)*len(step.Used)/8 + len(thread.rounds)
	return nil
}

// takeBack undoes Thread.admit for the latest step, which is not the first.
func (s *stage) takeBack() {
	t, last := s.thread, len(s.played)-1
	n, gone := t.nodes[last], t.opened[s.tasks[last]:]
	drop := func(lists ...*[]*node) {
		for _, list := range lists {
			if end := len(*list) - 1; end >= 0 && (*list)[end] == n {
				*list = (*list)[:end]
			}
		}
	}
	drop(&t.nodes, &t.order, &t.stops, &t.failures, &t.calls)
	if n.task != nil {
		drop(&n.task.closers)
	}
	if n.subject != nil {
		drop(&n.subject.acts)
	}
	for _, opened := range gone {
		if delete(t.tasks, opened.id); opened.round != nil {
			delete(t.rounds, opened.round.roundKey)
		}
	}
	for _, r := range t.rounds {
		drop(&r.entries, &r.splits, &r.left)
		for len(r.arrivals) > 0 && r.arrivals[len(r.arrivals)-1].from == n {
			r.arrivals = r.arrivals[:len(r.arrivals)-1]
		}
		for len(r.members) > 0 && t.tasks[r.members[len(r.members)-1].id] == nil {
			r.members = r.members[:len(r.members)-1]
		}
	}
	delete(t.byID, n.id)
	t.heads[0], t.opened, t.whole = t.nodes[last-1], t.opened[:s.tasks[last]], nil
	s.played, s.tasks = s.played[:last], s.tasks[:last]
}

// begin starts the thread anew. Its document holds the items of every "each" from the start, and never changes.
func (s *stage) begin(first *trail) error {
	p := s.path
	s.thread, s.played, s.tasks = NewThread("0", nil), nil, nil
	s.thread.loaded = p
	var open []string
	for _, role := range p.OpenRoles() {
		open = append(open, role.Name)
	}
	step := Step{Kind: KindStart, Rules: rulesVersion, By: "starter@example.org", Writes: map[string]string{}}
	step.Roles = p.standIns(slices.Concat(open, p.activity(0).Names), first.castSize)
	for _, part := range standInParts(p.activity(0).Each, first.castSize) {
		step.Writes[part] = standInHash
	}
	step, err := (&Sheet{path: p, seat: new(p.viewOf(0, "")), holder: step.By}).route(step)
	if err != nil {
		return err
	}
	if err := s.play(first, step); err != nil {
		return err
	}
	n := s.thread.nodes[0]
	write := func(parts ...string) {
		for _, part := range parts {
			n.writes = append(n.writes, &version{Version: Version{Part: part, Hash: standInHash}, node: n})
		}
	}
	for _, a := range p.model.Activities {
		write(standInParts(a.Each, first.castSize)...)
	}
	n.doc = document{}.written(n.writes)
	n.onward = n.doc
	// The first step also stands in for whichever changes a part that a rule watches.
	for _, a := range p.model.Activities {
		for _, rule := range a.Rules {
			if rule.When == model.Changed {
				write(rule.Of, standInFile(rule.Of, 1))
			}
		}
	}
	s.effort += len(p.model.Activities) + len(n.writes)
	return nil
}

const standInHash = "0000000000000000000000000000000000000000000000000000000000000000"

// standIns names different people for each of the roles.
func (p *Path) standIns(roles []string, size int) people {
	if len(roles) == 0 {
		return nil
	}
	named := people{}
	for number, role := range p.model.Roles {
		for i := 0; slices.Contains(roles, role.Name) && (i == 0 || role.Many && i < size); i++ {
			named[role.Name] = append(named[role.Name], fmt.Sprintf("person%d.%d@example.org", number, i))
		}
	}
	return named
}

// standInParts returns items or files for an "each" to go over.
func standInParts(each string, size int) []string {
	var parts []string
	for i := 1; i <= size && each != "" && each != model.EachPerson; i++ {
		if strings.HasPrefix(each+"/", FilePrefix) {
			parts = append(parts, standInFile(each, i))
		} else {
			parts = append(parts, keyedPart(each, strconv.Itoa(i)))
		}
	}
	return parts
}

var wildcard = regexp.MustCompile(`\*+|\?|\[[^\]]+\]`)

// standInFile makes up a name that fits a pattern of files.
func standInFile(pattern string, number int) string {
	if !wildcard.MatchString(pattern) {
		pattern += "/*"
	}
	return wildcard.ReplaceAllStringFunc(pattern, func(sign string) string {
		if sign[0] == '[' {
			return string([]rune(sign)[1])
		}
		if sign == "?" {
			return strconv.Itoa(number % 10)
		}
		return strconv.Itoa(number)
	})
}
