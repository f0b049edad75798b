package patterns

import (
	"time"

	"example.org/lwe/patterns/internal/model"
)

// After returns the time that lies a length of time, written as in a path ("4h", "5bd"), after t.
func After(t time.Time, length string) (time.Time, error) {
	span, err := model.ParseSpan(length)
	if err != nil {
		return time.Time{}, err
	}
	return span.After(t), nil
}
