package quick

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"example.org/lwe/patterns"
)

var length = regexp.MustCompile(`^(?i:in |within )?(\d{1,9} ?[a-zA-Z]+(?: (?i:days?))?)$`)

// ReadDeadline turns a deadline as typed into a shape's Due and, if it is a day, the value of the field Deadline.
func ReadDeadline(typed string, now time.Time) (due, day string, err error) {
	typed = strings.Join(strings.Fields(typed), " ")
	if typed == "" {
		return "", "", nil
	}
	if match := length.FindStringSubmatch(typed); match != nil {
		if !strings.ContainsAny(match[1], "123456789") {
			return "", "", fmt.Errorf("the deadline %q leaves no time; give a longer one", typed)
		}
		return match[1], "", nil
	}
	for ahead := range 8 {
		at := now.AddDate(0, 0, ahead)
		if ahead == 0 && strings.EqualFold(typed, "today") || ahead == 1 && strings.EqualFold(typed, "tomorrow") ||
			ahead > 0 && strings.EqualFold(typed, at.Weekday().String()) {
			return Deadline, at.Format(time.DateOnly), nil
		}
	}
	date, err := (&patterns.Field{Type: "date"}).Parse(typed)
	switch {
	case err != nil:
		return "", "", fmt.Errorf("the deadline cannot be used: %w. A weekday will do too, or a length of time such as 3 days", err)
	case date.String() < now.Format(time.DateOnly):
		return "", "", fmt.Errorf("the deadline %s has passed; give today or a later day", date)
	}
	return Deadline, date.String(), nil
}
