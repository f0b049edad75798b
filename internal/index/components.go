package index

import (
	"cmp"
	"slices"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/patterns"
)

// Component is something that a task needs before it can start.
type Component struct {
	From, What, Outcome string
	Here                bool
	At                  time.Time
	// Asked says that it is no arrival, but parts that no sender may read and that have to be asked for.
	Asked bool
}

// Components returns what a task has and what it still lacks.
func Components(tx *home.Tx, t *patterns.Thread, task patterns.Task, sheet *patterns.Sheet) []Component {
	lacking := Lacking(tx, t, task, sheet)
	var components []Component
	for _, arrival := range task.Arrivals {
		from := cmp.Or(arrival.For, arrival.By)
		what := WithItem(arrival.Title, arrival.Item, from)
		if what == "" {
			what = "The new thread"
		}
		components = append(components, Component{
			From: from, What: what, Outcome: arrival.Outcome, At: arrival.At,
			Here: !slices.ContainsFunc(lacking, func(need patterns.Need) bool { return need.Via == arrival.Step }),
		})
	}
	for _, owed := range task.Owed {
		components = append(components, Component{From: owed.Holder, What: WithItem(owed.Title, owed.Item, owed.Holder)})
	}
	for _, need := range lacking {
		if slices.ContainsFunc(task.Arrivals, func(a patterns.Arrival) bool { return a.Step == need.Via }) {
			continue
		}
		label := t.Path().PartLabel(need.Part)
		if i := slices.IndexFunc(components, func(c Component) bool { return c.Asked && c.From == need.By }); i >= 0 {
			components[i].What += ", " + label
		} else {
			components = append(components, Component{From: need.By, What: label, Asked: true})
		}
	}
	return components
}

// Lacking returns the versions that a task needs and the home does not hold. Until a merger has its arrivals, what
// none of them could bring is left out, since a later one may replace it.
func Lacking(tx *home.Tx, t *patterns.Thread, task patterns.Task, sheet *patterns.Sheet) []patterns.Need {
	return slices.DeleteFunc(sheet.Needs(), func(need patterns.Need) bool {
		return need.Via == "" && !task.Ready && !task.Short || tx.Holds(t.ID(), need.Version) || hereLocked(tx, t, task, need.Version)
	})
}

// WithItem returns a task's title with its item, if it has one.
func WithItem(title, item, holder string) string {
	if Item(item, holder) == "" {
		return title
	}
	return title + " (" + item + ")"
}
