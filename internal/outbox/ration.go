package outbox

import (
	"slices"
	"time"
)

// NextSlot says when the next mail may go, given when the mails of the last day went, in any order. It returns now if
// the mail may go at once. A limit of 0 means none.
func NextSlot(sent []time.Time, perMinute, perDay int, now time.Time) time.Time {
	minute, day := slot(sent, perMinute, time.Minute, now), slot(sent, perDay, 24*time.Hour, now)
	if day.After(minute) {
		return day
	}
	return minute
}

// slot is the first time from now on at which the window that ends there holds fewer than limit mails. Times more
// than a window ahead come from a clock that was wrong, and must not hold up the queue until then.
func slot(sent []time.Time, limit int, window time.Duration, now time.Time) time.Time {
	recent := slices.DeleteFunc(slices.Clone(sent), func(t time.Time) bool { return now.Sub(t).Abs() >= window })
	if limit <= 0 || len(recent) < limit {
		return now
	}
	slices.SortFunc(recent, time.Time.Compare)
	return recent[len(recent)-limit].Add(window)
}
