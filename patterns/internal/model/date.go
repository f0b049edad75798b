package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/value"
)

var (
	// midnight is how spreadsheets and databases write a date that has no time.
	midnight    = regexp.MustCompile(`(t| )(0?0:00(:00(\.0+)?)?(z|[-+]00:?00)?|12:00(:00)? am)$`)
	weekday     = regexp.MustCompile(`^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? `)
	compactDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)$`)
	ordinal     = regexp.MustCompile(`(\d)(st|nd|rd|th)\b( of\b)?`)
)

// ParseDay returns a date, as a person may type it, in the form 2026-03-31.
func ParseDay(text string) (string, error) {
	day, err := parseDate(text)
	return day.String(), err
}

func parseDate(text string) (value.Value, error) {
	plain := midnight.ReplaceAllString(strings.ToLower(plainFigures(text)), "")
	plain = ordinal.ReplaceAllString(weekday.ReplaceAllString(plain, ""), "$1")
	plain = compactDate.ReplaceAllString(plain, "$1-$2-$3")
	words := strings.FieldsFunc(plain, func(r rune) bool { return strings.ContainsRune(" -/.,年月日", r) })
	switch {
	case strings.Contains(plain, ":"):
		return value.Value{}, fmt.Errorf("%s has a time of day; write the date alone, like 2026-03-31", Quote(text))
	case len(words) != 3:
	case len(words[0]) == 4 && monthNamed(words[0]) == 0:
		return dateValue(text, calendarDate(words[0], words[1], words[2]))
	case len(words[2]) == 2:
		return value.Value{}, fmt.Errorf(
			"%s does not show which is the year; write it with four digits, like 2026-03-31",
			Quote(text))
	default:
		return yearLast(text, words, strings.Contains(plain, "."))
	}
	return dateValue(text, time.Time{})
}

// yearLast reads day and month in whichever order gives a date. With dots, the day comes first everywhere.
func yearLast(text string, words []string, dotted bool) (value.Value, error) {
	dayFirst, monthFirst := calendarDate(words[2], words[1], words[0]), calendarDate(words[2], words[0], words[1])
	switch {
	case dayFirst.IsZero():
		return dateValue(text, monthFirst)
	case dotted || monthFirst.IsZero() || dayFirst.Equal(monthFirst):
		return dateValue(text, dayFirst)
	}
	const reading = "2006-01-02 for 2 January"
	return value.Value{}, fmt.Errorf("%s is ambiguous; write %s, or %s", Quote(text),
		dayFirst.Format(reading), monthFirst.Format(reading))
}

func dateValue(text string, day time.Time) (value.Value, error) {
	if day.IsZero() {
		return value.Value{}, fmt.Errorf("%s is not a date in the calendar; write it like 2026-03-31", Quote(text))
	}
	return value.Text(day.Format(time.DateOnly)), nil
}

// calendarDate returns the zero time if there is no such day.
func calendarDate(year, month, day string) time.Time {
	if number := monthNamed(month); number != 0 {
		month = strconv.Itoa(int(number))
	}
	date, err := time.Parse("2006 1 2", year+" "+month+" "+day)
	if err != nil || date.Year() < 1000 {
		return time.Time{}
	}
	return date
}

func monthNamed(word string) time.Month {
	for month := time.January; month <= time.December; month++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(month.String()), word) {
			return month
		}
	}
	return 0
}
