package model

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Span is a length of time, such as 4h or 5bd.
type Span struct {
	count int
	unit  string
}

var spanPattern = regexp.MustCompile(`^(\d+) ?([a-z ]+)$`)

// spanUnits gives each unit's other spellings, and how many of it make about a hundred years.
var spanUnits = []struct {
	unit, spellings string
	most            int64
}{
	{"s", "sec|second", 3_155_760_000},
	{"m", "min|minute", 52_596_000},
	{"h", "hr|hour", 876_600},
	{"d", "day", 36_525},
	{"bd", "business day|working day", 26_090},
	{"w", "wk|week", 5_218},
	{"mo", "month", 1_200},
	{"y", "yr|year", 100},
}

// ParseSpan reads a whole number and a unit: s, m, h, d, bd (Monday to Friday), w, mo or y, or the unit's name.
func ParseSpan(text string) (Span, error) {
	match := spanPattern.FindStringSubmatch(Fold(text))
	if match != nil && match[2] == "m" && strings.Contains(text, "M") {
		return Span{}, fmt.Errorf("%s is ambiguous; write %sm for minutes or %[2]smo for months", Quote(text), match[1])
	}
	for _, u := range spanUnits {
		if match == nil || match[2] != u.unit &&
			!strings.Contains("|"+u.spellings+"|", "|"+strings.TrimSuffix(match[2], "s")+"|") {
			continue
		}
		count, err := strconv.Atoi(match[1])
		if err != nil || int64(count) > u.most {
			return Span{}, fmt.Errorf("%s is more than 100 years; write a shorter time", Quote(text))
		}
		return Span{count, u.unit}, nil
	}
	return Span{}, fmt.Errorf("%s is not a length of time; write it like 90s, 15m, 4h, 2d, 5bd, 1w, 6mo or 7y",
		Quote(text))
}

// Exceeds reports whether the span is longer than the other whenever both start, holidays apart.
func (s Span) Exceeds(other Span) bool {
	if s.unit == other.unit {
		return s.count > other.count
	}
	least, _ := s.bounds()
	_, most := other.bounds()
	return least > most
}

func (s Span) bounds() (least, most time.Duration) {
	const day = 24 * time.Hour
	count := time.Duration(s.count)
	switch s.unit {
	case "bd":
		return (count + (count-1)/5*2) * day, (count + (count+4)/5*2) * day
	case "mo":
		return count * 28 * day, count * 31 * day
	case "y":
		return count * 365 * day, count * 366 * day
	}
	start := time.Unix(0, 0).UTC()
	return s.After(start).Sub(start), s.After(start).Sub(start)
}

// After returns the time that lies the span after t. Days and longer keep the time of day in t's zone.
func (s Span) After(t time.Time) time.Time { return s.From(t, 1, nil) }

// From returns the time that lies so many spans after t, or before it if times is negative. Holidays, given as
// YYYY-MM-DD, are no business days.
func (s Span) From(t time.Time, times int, holidays []string) time.Time {
	count := s.count * times
	switch s.unit {
	case "s":
		return t.Add(time.Duration(count) * time.Second)
	case "m":
		return t.Add(time.Duration(count) * time.Minute)
	case "h":
		return t.Add(time.Duration(count) * time.Hour)
	case "bd":
		return t.AddDate(0, 0, calendarDays(t, count, holidays))
	case "w":
		return t.AddDate(0, 0, 7*count)
	case "mo":
		return addMonths(t, count)
	case "y":
		return addMonths(t, 12*count)
	}
	return t.AddDate(0, 0, count)
}

// calendarDays returns how many days it takes to pass so many business days.
func calendarDays(from time.Time, business int, holidays []string) int {
	days, direction := 0, max(min(business, 1), -1)
	for business != 0 {
		days += direction
		day := from.AddDate(0, 0, days)
		if day.Weekday() != time.Saturday && day.Weekday() != time.Sunday &&
			(len(holidays) == 0 || !slices.Contains(holidays, day.Format(time.DateOnly))) {
			business -= direction
		}
	}
	return days
}

// addMonths stops at the end of a shorter month, where time.AddDate would run on into the next.
func addMonths(t time.Time, months int) time.Time {
	last := time.Date(t.Year(), t.Month()+time.Month(months)+1, 0, 0, 0, 0, 0, time.UTC).Day()
	return t.AddDate(0, months, min(0, last-t.Day()))
}

// String returns the span as a path writes it.
func (s Span) String() string { return strconv.Itoa(s.count) + s.unit }
