package patterns

import (
	"sort"
	"strings"
	"time"
	_ "time/tzdata" // a path's time zone must be known on every system

	"example.org/lwe/patterns/internal/model"
)

// clock works out the times of one task. They count from the step that opened it, in the path's time zone or else in
// that of the step's author.
type clock struct {
	task   *task
	doc    document
	values Values
	opened time.Time
	// paused is how long the thread has been paused since, which puts off a due time that is no date.
	paused time.Duration
}

func (t *Thread) clockOf(of *task, values Values) clock {
	c := clock{task: of, values: values}
	arrivals := t.present().arrivalsOf(of)
	c.doc, _ = t.present().inputs(of, arrivals)
	first := of
	for first.errands != nil { // errands do not put a deadline off
		first = first.opener.task
	}
	if c.opened = first.opener.step.At; len(t.present().arrivalsOf(first)) > 0 {
		c.opened = t.present().arrivalsOf(first)[0].from.step.At
	}
	c.paused = t.present().pausedSince(c.opened)
	_, offset := c.opened.Zone() // Go may have put the reader's own zone in place of the author's offset
	c.opened = c.opened.In(time.FixedZone("", offset))
	if name := t.path.model.Zone; name != "" {
		if zone, err := time.LoadLocation(name); err == nil {
			c.opened = c.opened.In(zone)
		}
	}
	return c
}

// after returns the time a span after the task was opened, if the text is a span.
func (c clock) after(text string) (time.Time, bool) {
	span, err := model.ParseSpan(text)
	if err != nil {
		return time.Time{}, false
	}
	return span.From(c.opened, 1, c.task.view.path.model.Holidays), true
}

// at returns the time that a span or a date field stands for, or the zero time; isDate says which it was.
func (c clock) at(when string) (_ time.Time, isDate bool) {
	if at, isSpan := c.after(when); isSpan || len(c.doc[when]) == 0 || c.doc[when][0].Hash == "" {
		return at, false
	}
	date, _ := c.values(c.doc[when][0].Version)
	day, err := time.ParseInLocation(time.DateOnly, date.String(), c.opened.Location())
	if err != nil {
		return time.Time{}, false
	}
	return day, true
}

func (c clock) due() time.Time {
	due, isDate := c.at(c.task.view.activity.Due)
	if isDate {
		return due.AddDate(0, 0, 1).Add(-time.Second)
	}
	if c.task.waits() {
		for _, outcome := range c.task.view.activity.Outcomes {
			if at, isSpan := c.after(outcome.Name); isSpan {
				return at
			}
		}
	}
	if due.IsZero() {
		return due
	}
	return due.Add(c.paused)
}

func (c clock) notBefore() time.Time {
	at, _ := c.at(c.task.view.activity.NotBefore)
	return at
}

// firing returns when a rule on the due time fires after so many repeats, or the zero time.
func (c clock) firing(rule model.Rule, repeat int) time.Time {
	at, holidays := c.due(), c.task.view.path.model.Holidays
	if rule.When != model.Due || at.IsZero() {
		return time.Time{}
	}
	if offset, err := model.ParseSpan(strings.TrimLeft(rule.Of, "+-")); err == nil && strings.HasPrefix(rule.Of, "-") {
		at = offset.From(at, -1, holidays)
	} else if err == nil {
		at = offset.From(at, 1, holidays)
	}
	if every, err := model.ParseSpan(rule.Every); err == nil {
		at = every.From(at, repeat, holidays)
	}
	return at
}

// passed returns how many of a rule's firings lie at or before now.
func (c clock) passed(rule model.Rule, now time.Time) int {
	return sort.Search(repeatsOf(rule), func(repeat int) bool { return c.firing(rule, repeat).After(now) })
}

func repeatsOf(rule model.Rule) int {
	if rule.Every == "" {
		return 1
	}
	return maxRepeats
}

// Due returns when the task is due, or when a choice takes the route of its time, or else the zero time.
// A date is due at its end.
func (t *Thread) Due(of Task, values Values) time.Time {
	if open := t.tasks[of.ID]; open.view.activity.Due != "" || open.waits() {
		return t.clockOf(open, values).due()
	}
	return time.Time{}
}

// NotBefore returns the time before which the task must not be done, or the zero time. The caller has to enforce it.
func (t *Thread) NotBefore(of Task, values Values) time.Time {
	if open := t.tasks[of.ID]; open.view.activity.NotBefore != "" {
		return t.clockOf(open, values).notBefore()
	}
	return time.Time{}
}
