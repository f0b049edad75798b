package sim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// The date fields. The starter gives them, and nobody changes them.
const (
	deadline = "deadline"
	opening  = "opening"
)

// calendar is how a path counts days. The simulator works out every time again, without the engine's code.
type calendar struct {
	// zone is nil where days are those of whoever opened the task.
	zone     *time.Location
	holidays []string
}

// offices returns the time zones in which people's computers are.
func offices() []*time.Location {
	return []*time.Location{time.UTC, time.FixedZone("", -8*3600), time.FixedZone("", 13*3600+45*60)}
}

func (b *blueprint) date(days int) string { return b.w.now.AddDate(0, 0, days).Format(time.DateOnly) }

// chooseCalendar gives the path its zone and holidays. New York changes its clocks on a schedule's seventh day.
func (b *blueprint) chooseCalendar() {
	w := b.w
	if b.given[deadline] != "" {
		return
	}
	b.given[deadline], b.given[opening] = b.date(w.between(0, 7)), b.date(w.between(-1, 0))
	if w.chance(70) {
		w.seen["time zone"]++
		zone, err := time.LoadLocation(pick(w, "America/New_York", "Pacific/Auckland", "Asia/Kolkata"))
		w.must(err, "loading a time zone")
		b.zone = zone
	}
	for days := range 10 {
		if w.chance(35) {
			w.seen["holiday"]++
			b.holidays = append(b.holidays, b.date(days))
		}
	}
}

func (c calendar) yaml() string {
	text := fmt.Sprintf("holidays: [%s]\n", strings.Join(c.holidays, ", "))
	if c.zone != nil {
		text += "timezone: " + c.zone.String() + "\n"
	}
	return text
}

// dated is a task that is due on a date or after some days, with rules before and after that.
func (b *blueprint) dated(_ int, next string) string {
	w, a := b.w, b.add("dated", deadline, opening)
	b.chooseCalendar()
	a.due, b.ownerReads = pick(w, deadline, deadline, "3bd", "6bd", "7d"), true
	w.seen["due: "+strings.TrimLeft(a.due, "0123456789")]++
	a.set("next", "%s", next)
	b.neglect(a, 16*day)
	if a.fromDate = w.chance(40); a.fromDate {
		b.given[opening] = min(b.date(w.between(0, 2)), b.given[deadline])
		a.set("not_before", opening)
	}
	a.rules = append(a.rules, rule{when: pick(w, "due-2bd", "due-1d", "due"), do: "remind"})
	if w.chance(50) {
		a.rules = append(a.rules, rule{when: pick(w, "due", "due+1bd"), do: "{route: " + next + "}"})
	}
	return a.name
}

// shift moves a time by a span such as -2bd, keeping the time of day.
func (c calendar) shift(at time.Time, span string) time.Time {
	var count int
	var unit string
	_, _ = fmt.Sscanf(span, "%d%s", &count, &unit) // no span is no shift
	direction := max(min(count, 1), -1)
	days := 0
	for count != 0 {
		days += direction
		date := time.Date(at.Year(), at.Month(), at.Day()+days, 12, 0, 0, 0, time.UTC)
		if unit == "d" || date.Weekday()%6 != 0 && !slices.Contains(c.holidays, date.Format(time.DateOnly)) {
			count -= direction
		}
	}
	return at.AddDate(0, 0, days)
}

// times returns from when a task that the step opened may be done, and when it is due.
func (h *history) times(a *activity, opener step) (from, due time.Time) {
	zone := h.zone
	if zone == nil {
		zone = h.w.person(opener.By).zone
	}
	if a.fromDate {
		from, _ = time.ParseInLocation(time.DateOnly, h.given[opening], zone)
	}
	if a.due != deadline {
		return from, h.shift(opener.At.In(zone), a.due)
	}
	due, _ = time.ParseInLocation(time.DateTime, h.given[deadline]+" 23:59:59", zone)
	return from, due
}

// noteDue remembers what a to-do list has said of a task.
func (t *thread) noteDue(task lwe.Task) {
	if task.State != lwe.Waiting && t.activity(task.Activity).due != "" {
		t.shownDue[task.ID] = task.Due
	}
}

// checkCalendar holds each deadline that was shown, and each step that had to wait for a time, against the calendar.
func (h *history) checkCalendar() {
	for _, s := range h.steps {
		a := h.activityOf(s)
		if a.due == "" {
			continue
		}
		from, due := h.times(a, h.step(s.causes()[0]))
		if shown := h.shownDue[home.Short(s.Task)]; !shown.IsZero() {
			if h.w.seen["deadline checked"]++; shown.Sub(due).Abs() >= time.Second {
				h.w.breaks(Timely, "%s was shown as due at %v, and is due at %v", a.name, shown, due)
			}
		}
		if s.Rule > 0 {
			h.w.seen["rule on a date"]++
			r := a.rules[s.Rule-1]
			if at := h.shift(due, strings.TrimPrefix(r.when, "due")); r.do != "remind" || at.After(from) {
				from = at
			}
		} else if s.Kind != patterns.KindComplete {
			continue
		}
		if s.At.Before(from) {
			h.w.breaks(Timely, "the %s of %s came at %v, before %v", s.Kind, a.name, s.At, from)
		}
	}
}
