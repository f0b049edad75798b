// Package calendar writes deadlines as an iCalendar file (RFC 5545).
package calendar

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Deadline is one entry. It is written as an event, since Outlook and Google Calendar import no to-dos.
type Deadline struct {
	// ID stays the same from one export to the next, so that a calendar updates the entry.
	ID                   string
	Summary, Description string
	// Changed rises whenever Due may have moved.
	Due, Changed time.Time
	// Remind sets an alarm for the day before.
	Remind bool
}

const (
	utc       = "20060102T150405Z"
	lineBytes = 75
)

// firstRevision is where SEQUENCE, a 32-bit number, begins to count seconds.
var firstRevision = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

// Write writes a calendar, as made at the time now.
func Write(to io.Writer, deadlines []Deadline, now time.Time) error {
	w := bufio.NewWriter(to)
	lines(w, "BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//LWE//Deadlines//EN")
	for _, d := range deadlines {
		revision := min(max(d.Changed.Unix()-firstRevision.Unix(), 0), 1<<31-1)
		lines(w, "BEGIN:VEVENT", "UID:"+text(d.ID), "DTSTAMP:"+now.UTC().Format(utc), fmt.Sprint("SEQUENCE:", revision),
			"DTSTART:"+d.Due.UTC().Format(utc), "SUMMARY:"+text(d.Summary), "DESCRIPTION:"+text(d.Description),
			"CLASS:PRIVATE", "TRANSP:TRANSPARENT")
		if d.Remind {
			lines(w, "BEGIN:VALARM", "ACTION:DISPLAY", "DESCRIPTION:"+text(d.Summary), "TRIGGER:-P1D", "END:VALARM")
		}
		lines(w, "END:VEVENT")
	}
	lines(w, "END:VCALENDAR")
	return w.Flush()
}

var escapes = strings.NewReplacer(`\`, `\\`, ";", `\;`, ",", `\,`, "\r\n", `\n`, "\n", `\n`)

// text escapes a value (section 3.3.11).
func text(value string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, escapes.Replace(value))
}

// lines folds long lines between characters (section 3.1). The writer keeps any error for Flush.
func lines(w *bufio.Writer, all ...string) {
	for _, line := range all {
		for len(line) > lineBytes {
			cut := lineBytes
			for !utf8.RuneStart(line[cut]) {
				cut--
			}
			fmt.Fprint(w, line[:cut], "\r\n")
			line = " " + line[cut:]
		}
		fmt.Fprint(w, line, "\r\n")
	}
}
