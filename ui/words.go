package ui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

const day = 24 * time.Hour

// sentence gives the engine's words a capital, unless they begin with an address or a file's name.
func sentence(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if text == "" || strings.ContainsAny(strings.TrimRight(first, ".:"), "@./_") {
		return text
	}
	return capital(text)
}

func capital(text string) string {
	letters := []rune(text)
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}

func explain(err error) string { return advice(err.Error()) }

// spoken turns a name in a path, such as send_back, into words.
func spoken(name string) string {
	return capital(strings.NewReplacer("_", " ", "-", " ").Replace(name))
}

// joined puts a dot between the pieces that are not empty.
func joined(pieces ...string) string {
	return strings.Join(filter(pieces, func(s string) bool { return s != "" }), " · ")
}

func (d *desk) mine(address string) bool {
	return slices.ContainsFunc(d.accounts, func(a lwe.Account) bool {
		return a.Address == address || slices.Contains(a.Aliases, address)
	})
}

// who calls this person "you".
func (d *desk) who(address string) string {
	if d.mine(address) {
		return lang.L("you")
	}
	return address
}

// brief is a time for a list: the hour if it is today, and otherwise the day.
func brief(t, now time.Time) string {
	switch t, now = t.Local(), now.Local(); {
	case t.IsZero():
		return ""
	case t.Sub(now).Abs() > 150*day:
		return dated(t, lang.L("2 Jan 2006"))
	case t.YearDay() == now.YearDay():
		return t.Format(lang.L("15:04"))
	}
	return dated(t, lang.L("2 Jan"))
}

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return dated(t.Local(), lang.L("2 Jan 2006, 15:04"))
}

// dated formats a time, with the short name of its month in the app's language.
func dated(t time.Time, layout string) string {
	text := t.Format(layout)
	if months := strings.Fields(lang.L("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")); len(months) >= 12 {
		return strings.Replace(text, t.Format("Jan"), months[t.Month()-1], 1)
	}
	return text
}

func span(d time.Duration) string {
	switch {
	case d >= 2*day:
		return fmt.Sprintf(lang.L("%d days"), d.Round(day)/day)
	case d >= 2*time.Hour:
		return fmt.Sprintf(lang.L("%d hours"), d.Round(time.Hour)/time.Hour)
	}
	return fmt.Sprintf(lang.L("%d min"), max(d/time.Minute, 1))
}

func dueStatus(due, now time.Time) kit.Status {
	left := due.Sub(now)
	switch {
	case due.IsZero():
		return kit.Status{}
	case left < 0:
		return kit.Status{Text: fmt.Sprintf(lang.L("%s overdue"), span(-left)), Tone: look.Bad}
	case left < day:
		return kit.Status{Text: fmt.Sprintf(lang.L("Due in %s"), span(left)), Tone: look.Warn}
	}
	return kit.Status{Text: fmt.Sprintf(lang.L("Due %s"), brief(due, now)), Tone: look.Neutral}
}

func taskStatus(t lwe.Task) kit.Status {
	if t.Paused {
		return pausedStatus()
	}
	switch t.State {
	case lwe.Waiting:
		return kit.Status{Text: fmt.Sprintf(lang.L("%d of %d components"), t.Have, t.Need), Tone: look.Warn}
	case lwe.Ready:
		return kit.Status{Text: lang.L("Ready"), Tone: look.Good}
	case lwe.Started:
		return kit.Status{Text: lang.L("Started"), Tone: look.Accent}
	}
	if t.Job != "" {
		return kit.Status{Text: lang.L("For a contractor"), Tone: look.Neutral}
	}
	return kit.Status{Text: lang.L("Blocked"), Tone: look.Neutral}
}

// taskStates leaves out the deadline of a paused task, whose clock stands still.
func taskStates(t lwe.Task, now time.Time) []kit.Status {
	if t.Paused {
		t.Due = time.Time{}
	}
	return []kit.Status{taskStatus(t), poolStatus(t), dueStatus(t.Due, now)}
}

func pausedStatus() kit.Status { return kit.Status{Text: lang.L("Paused"), Tone: look.Warn} }

func poolStatus(t lwe.Task) kit.Status {
	if t.Pool {
		return kit.Status{Text: lang.L("Pool"), Tone: look.Accent}
	}
	return kit.Status{}
}

// waits is the engine's "it waits for …" as a line under a task's name.
func waits(note string) string {
	return advice(awaitedSpan.ReplaceAllStringFunc(strings.TrimPrefix(note, "it "), func(found string) string {
		length, rest, _ := strings.Cut(found, " ")
		return spelt(length) + " " + rest
	}))
}

var awaitedSpan = regexp.MustCompile(`\b\d+[a-z]+ to pass`)

// spelt turns a length of time as a path writes it, such as 4w, into words. Anything else stays as it is.
func spelt(text string) string {
	unit := strings.TrimLeft(text, "0123456789")
	count := strings.TrimSuffix(text, unit)
	names, known := map[string][2]string{
		"s": {lang.L("second"), lang.L("seconds")}, "m": {lang.L("minute"), lang.L("minutes")},
		"h": {lang.L("hour"), lang.L("hours")}, "d": {lang.L("day"), lang.L("days")},
		"bd": {lang.L("working day"), lang.L("working days")}, "w": {lang.L("week"), lang.L("weeks")},
		"mo": {lang.L("month"), lang.L("months")}, "y": {lang.L("year"), lang.L("years")},
	}[unit]
	switch {
	case !known || count == "":
		return text
	case count == "1":
		return count + " " + names[0]
	}
	return count + " " + names[1]
}

func threadStatus(t lwe.Thread) kit.Status {
	switch t.State {
	case patterns.Running:
		return kit.Status{Text: lang.L("Running"), Tone: look.Accent}
	case patterns.Finished:
		if t.Result != "" {
			return kit.Status{Text: fmt.Sprintf(lang.L("Finished: %s"), t.Result), Tone: look.Good}
		}
		return kit.Status{Text: lang.L("Finished"), Tone: look.Good}
	case patterns.Paused:
		return pausedStatus()
	case patterns.Failed:
		return kit.Status{Text: lang.L("Failed"), Tone: look.Bad}
	case patterns.Cancelled:
		return kit.Status{Text: lang.L("Cancelled"), Tone: look.Neutral}
	}
	return kit.Status{Text: spoken(string(t.State)), Tone: look.Neutral}
}

func deliveryStatus(state lwe.DeliveryState) kit.Status {
	switch state {
	case lwe.Queued:
		return kit.Status{Text: lang.L("Queued"), Tone: look.Warn}
	case lwe.Sent:
		return kit.Status{Text: lang.L("Sent"), Tone: look.Neutral}
	case lwe.Delivered:
		return kit.Status{Text: lang.L("Delivered"), Tone: look.Neutral}
	case lwe.Bounced:
		return kit.Status{Text: lang.L("Bounced"), Tone: look.Bad}
	}
	return kit.Status{}
}

func size(bytes int64) string {
	switch {
	case bytes >= 1e6:
		return fmt.Sprintf(lang.L("%.1f MB"), float64(bytes)/1e6)
	case bytes >= 1e3:
		return fmt.Sprintf(lang.L("%.0f kB"), float64(bytes)/1e3)
	}
	return fmt.Sprintf(lang.L("%d bytes"), bytes)
}

func titled(title, item string) string {
	if item != "" {
		return title + " (" + item + ")"
	}
	return title
}
