package patterns

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// way is where one step sends the document.
type way struct {
	path  *Path
	picks [][]int
	// guards are the conditions of every choice that the step met.
	guards  []string
	targets []int
	// brings holds, for each target, the result that the branch brings to the end of its subflow.
	brings  []string
	signals []string
	cancels []int
	letters []*model.Route
	// results are those of the branches that end, failures those that the route raises.
	results, failures []string
	stops             bool
	comeback          model.RouteKind
}

// picker chooses the branches of a "first" or an "any".
type picker func(*model.Route) ([]int, error)

// follow takes a route.
func (w *way) follow(r *model.Route, pick picker) error {
	switch r.Kind {
	case model.To:
		w.targets, w.brings = append(w.targets, w.path.graph.Index[r.Name]), append(w.brings, r.Result)
	case model.Raise:
		w.signals = append(w.signals, r.Name)
	case model.Cancel:
		w.cancels = append(w.cancels, w.path.graph.Index[r.Name])
	case model.Notify:
		w.letters = append(w.letters, r)
	case model.End, model.Stop:
		w.stops = w.stops || r.Kind == model.Stop
		if r.Name != "" {
			w.results = append(w.results, r.Name)
		}
	case model.Fail:
		w.failures = append(w.failures, r.Name)
	case model.Resume, model.Retry:
		w.comeback = r.Kind
	case model.All:
		for i := range r.Branches {
			if err := w.follow(&r.Branches[i], pick); err != nil {
				return err
			}
		}
	case model.First, model.Any:
		picked, err := pick(r)
		if err != nil {
			return err
		}
		w.picks, w.guards = append(w.picks, picked), append(w.guards, guardsOf(r)...)
		for _, i := range picked {
			if err := w.follow(&r.Branches[i], pick); err != nil {
				return err
			}
		}
	}
	return nil
}

func guardsOf(r *model.Route) []string {
	var guards []string
	for _, branch := range r.Branches {
		if branch.If != "" {
			guards = append(guards, branch.If)
		}
	}
	return guards
}

// byGuards picks the branches that the document calls for.
func (p *Path) byGuards(doc Value) picker {
	return picking(func(guard string) bool { return p.guards[guard].Holds(doc) })
}

// byGuards is [Path.byGuards] for the sheet's fields, which it gathers only if a guard is met.
func (s *Sheet) byGuards() picker {
	return func(r *model.Route) ([]int, error) { return s.path.byGuards(s.nest(true, true))(r) }
}

func picking(holds func(guard string) bool) picker {
	return func(r *model.Route) ([]int, error) {
		var held, otherwise []int
		for i, branch := range r.Branches {
			if branch.If == "" {
				otherwise = append(otherwise, i)
			} else if (r.Kind == model.Any || len(held) == 0) && holds(branch.If) {
				held = append(held, i)
			}
		}
		if len(held) == 0 && len(otherwise) == 0 {
			return nil, fmt.Errorf("the document has nowhere to go, because none of these holds: %s; change the fields that they test",
				strings.Join(guardsOf(r), "; "))
		}
		if len(held) == 0 {
			return otherwise, nil
		}
		return held, nil
	}
}

var errNoSuchRoute = errors.New("it takes a route that the path does not have")

// asRecorded picks the branches that a step says it took, if some document could have called for them.
func asRecorded(picks [][]int) picker {
	return func(r *model.Route) ([]int, error) {
		if len(picks) == 0 || len(picks[0]) == 0 || r.Kind == model.First && len(picks[0]) > 1 {
			return nil, errNoSuchRoute
		}
		picked := picks[0]
		picks = picks[1:]
		for i, branch := range picked {
			if branch < 0 || branch >= len(r.Branches) || i > 0 && branch <= picked[i-1] ||
				(r.Branches[branch].If == "") != (r.Branches[picked[0]].If == "") {
				return nil, errNoSuchRoute
			}
		}
		return picked, nil
	}
}

// wayOf takes the route of a step of the task, which is nil for a first step.
func (p *Path) wayOf(step Step, of *task, pick picker) (way, error) {
	w := way{path: p}
	if step.Kind == KindStart {
		w.targets, w.brings = []int{0}, []string{""}
		return w, nil
	}
	activity := p.activity(p.graph.Index[of.view.activity.Name])
	var route *model.Route
	switch {
	case step.Kind == KindWithdraw || of.goesOnErrand(step):
		return w, nil
	case step.Kind == KindFail:
		route = &model.Route{Kind: model.Fail, Name: step.Failure}
	case step.Kind == KindSkip:
		route = &activity.Outcomes[0].Route
	case step.Kind == KindElse && activity.Else == nil:
		route = &model.Route{Kind: model.Fail, Name: FailureShortfall}
	case step.Kind == KindElse:
		route = activity.Else
	case step.Rule > 0:
		if route = activity.Rules[step.Rule-1].Route; route == nil {
			return w, nil
		}
	default:
		i := slices.IndexFunc(activity.Outcomes, func(o model.Outcome) bool { return o.Name == step.Outcome })
		if i < 0 {
			return w, errNoSuchRoute
		}
		route = &activity.Outcomes[i].Route
	}
	err := w.follow(route, pick)
	return w, err
}

// branchEnd is a branch as a step leaves it.
type branchEnd struct {
	cut *cut
	// task is the one that the step closes, if any, and holder who held it.
	task   *task
	holder string
	cast   people
	parts  func() []string
}

// openings returns the tasks and arrivals that a step opens.
func (w way) openings(step Step, at branchEnd) ([]Opening, error) {
	if at.task.goesOnErrand(step) {
		return []Opening{at.task.afterErrand(step).opening(at.task)}, nil
	}
	if w.stops {
		return nil, nil
	}
	var opens []Opening
	for _, node := range w.targets {
		more, err := at.open(w.path, node)
		if err != nil {
			return nil, err
		}
		if opens = append(opens, more...); len(opens) > maxOpenings {
			return nil, fmt.Errorf("one step may open at most %d tasks; split the work into several threads", maxOpenings)
		}
	}
	return opens, nil
}

func (at branchEnd) open(p *Path, node int) ([]Opening, error) {
	activity := p.activity(node)
	holders, items := at.cast[activity.By], []string{""}
	m := p.graph.MergerAt(node)
	switch {
	case activity.Stays != nil:
		holders, items = []string{at.holder}, []string{at.task.view.item}
	case m != nil && at.task != nil && !m.Boundary[at.task.view.node]:
		holders = at.cut.castOf(at.cut.thread.began(at.task.opener, m))[activity.By] // whoever had the role when the round began
	case activity.Each == model.EachPerson:
		items = holders
	case activity.Each != "":
		if items = itemsOf(activity.Each, at.parts()); len(items) == 0 {
			return nil, fmt.Errorf("%q has a task for each of %s, and there are none; add at least one", titleOf(activity), activity.Each)
		}
	case len(holders) > 1:
		holders = []string{""} // a pool
	}
	if len(holders) == 0 {
		return nil, unnamed(activity.By)
	}
	var opens []Opening
	for i, item := range items {
		opens = append(opens, Opening{Activity: activity.Name, Holder: holders[i%len(holders)], Item: item})
	}
	return opens, nil
}

// itemsOf returns the file names or item numbers that an "each" goes over.
func itemsOf(each string, parts []string) []string {
	var items []string
	for _, part := range parts {
		if file, isFile := strings.CutPrefix(part, FilePrefix); isFile && model.Matches(each, part) {
			items = append(items, file)
		} else if name, key := splitPart(part); name == each && key != "" {
			items = append(items, key)
		}
	}
	return items
}
