package screen

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// When gives a time as a person would say it at the time now, or "" for the zero time.
func When(t, now time.Time) string {
	if t.IsZero() {
		return ""
	}
	t = t.In(now.Location())
	for offset, name := range map[int]string{-1: "yesterday", 0: "today", 1: "tomorrow"} {
		if t.Format(time.DateOnly) == now.AddDate(0, 0, offset).Format(time.DateOnly) {
			return name + t.Format(" 15:04")
		}
	}
	if t.Year() != now.Year() {
		return t.Format("2 Jan 2006 15:04")
	}
	return t.Format("Mon 2 Jan 15:04")
}

// Due gives a deadline, and says if it has passed.
func Due(t, now time.Time) string {
	if !t.IsZero() && t.Before(now) {
		return When(t, now) + " (overdue)"
	}
	return When(t, now)
}

// Size gives a number of bytes in the unit that suits it.
func Size(bytes int64) string {
	switch {
	case bytes < 1000:
		return Count(int(bytes), "byte", "bytes")
	case bytes < 999_950:
		return fmt.Sprintf("%.1f KB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

// Count gives a number with its noun.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Join joins those of the words that are not empty.
func Join(separator string, words ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "" }), separator)
}

// If returns the word if the condition holds, and "" otherwise.
func If(condition bool, word string) string {
	if condition {
		return word
	}
	return ""
}
