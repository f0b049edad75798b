package source

import (
	"slices"
	"time"
	_ "time/tzdata" // Windows and small containers have no list of time zones

	"example.org/lwe/patterns/internal/model"
)

// zone is looked up here and not by the checker, whose verdict on a mailed path must not depend on the machine.
func (r *reader) zone(n *node) string {
	name := r.word(n)
	if _, err := time.LoadLocation(name); err != nil {
		r.errorf(n.line, "%s is not a time zone; write it like Europe/Warsaw, America/New_York or UTC",
			model.Quote(name))
		return ""
	}
	return name
}

func (r *reader) holidays(n *node) []string {
	if n.absent() {
		return nil
	}
	var days []string
	for _, item := range n.list() {
		if day, err := model.ParseDay(r.word(item)); err != nil {
			r.errorf(item.line, "%v", err)
		} else {
			days = append(days, day)
		}
	}
	slices.Sort(days)
	return slices.Compact(days)
}
