package patterns

import (
	"fmt"
	"regexp"
	"time"

	"example.org/lwe/patterns/internal/model"
)

var twoNumbers = regexp.MustCompile(`\d\D+\d`)

// Moment reads a length of time as a path writes it ("4h", "5bd"), which it counts from now, or a date as a form takes
// it, which stands for the start of that day in now's zone.
func Moment(typed string, now time.Time) (time.Time, error) {
	if !twoNumbers.MatchString(typed) {
		span, err := model.ParseSpan(typed)
		if err != nil {
			return time.Time{}, fmt.Errorf("%w, or give a date", err)
		}
		return span.After(now), nil
	}
	day, err := model.ParseDay(typed)
	if err != nil {
		return time.Time{}, err
	}
	return time.ParseInLocation(time.DateOnly, day, now.Location())
}
