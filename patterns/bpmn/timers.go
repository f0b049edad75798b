package bpmn

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// endless is the number of turns of a cycle that has none.
const endless = -1

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	week   = 7 * day
	month  = 30 * day
	year   = 365 * day
)

// timer is what a timer event says: a length of time as paths write it, or a date, or nothing that can be used.
type timer struct {
	span, date string
	// repeats is 0 unless it is a cycle.
	repeats int
	// guessed says that the span comes from the event's name; rounded, that it is not exact.
	guessed, rounded bool
}

var (
	// ISO 8601, sections 4.4.3 and 4.5.
	isoDuration = regexp.MustCompile(`^P(?:(\d+)Y)?(?:(\d+)M)?(?:([\d.]+)W)?(?:([\d.]+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$`)
	isoCycle    = regexp.MustCompile(`^R(\d*)/([^/]+/)?(P[^/]+)$`)
	// literal matches a constant in an expression language, as in =duration("PT2H").
	literal    = regexp.MustCompile(`^[=$#{@\s]*(?:[a-z ]+\()?["']([^"']+)["'][)}\s]*$`)
	spanInName = regexp.MustCompile(`(?i)(?:^|[^\d.,:])(\d+) ?((?:business |working )?[a-z]+)\b`)
	cycleNames = map[string]string{"hourly": "1h", "daily": "1d", "weekly": "1w", "monthly": "1mo"}
)

func timerOf(e *element) timer {
	definition := e.event("timer")
	if definition == nil {
		return timer{}
	}
	if e.settings != nil && e.settings.Span != "" {
		return timer{span: e.settings.Span}
	}
	text := cmp.Or(definition.first("timeDuration").content(), definition.first("timeCycle").content(), definition.first("timeDate").content())
	if text == "" {
		t := timerInWords(e.name())
		t.guessed = true
		return t
	}
	text = literal.ReplaceAllString(text, "$1")
	if _, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))]); err == nil {
		return timer{date: text[:len(time.DateOnly)]}
	}
	cycle := isoCycle.FindStringSubmatch(text)
	if cycle == nil {
		if _, err := model.ParseSpan(text); err == nil {
			return timerInWords(text)
		}
		return duration(text)
	}
	t := duration(cycle[3])
	if t.repeats, _ = strconv.Atoi(cycle[1]); t.repeats <= 0 { // a cycle without a number has no end
		t.repeats = endless
	}
	t.rounded = t.rounded || cycle[2] != ""
	return t
}

// timerInWords reads "7 days" or "daily".
func timerInWords(words string) timer {
	if span := cycleNames[model.Fold(words)]; span != "" {
		return timer{span: span, repeats: endless}
	}
	matches := spanInName.FindAllStringSubmatch(words, 2)
	if len(matches) != 1 {
		return timer{}
	}
	span, err := model.ParseSpan(matches[0][1] + matches[0][2])
	if err != nil {
		return timer{}
	}
	t := timer{span: span.String()}
	if strings.HasPrefix(model.Fold(words), "every ") {
		t.repeats = endless
	}
	return t
}

func duration(text string) timer {
	parts := isoDuration.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(text, ",", ".")))
	if parts == nil || strings.Join(parts[1:], "") == "" {
		return timer{}
	}
	var amounts [7]float64
	var seconds float64
	for i, unit := range []float64{year, month, week, day, hour, minute, 1} {
		amounts[i], _ = strconv.ParseFloat(parts[i+1], 64) // a part that is absent gives 0
		seconds += amounts[i] * unit
	}
	switch months := 12*amounts[0] + amounts[1]; {
	case seconds > 99*year:
		return timer{}
	case months == 0 || seconds != amounts[0]*year+amounts[1]*month:
		return timer{span: spanOf(int64(math.Ceil(seconds))), rounded: months > 0 || seconds != math.Ceil(seconds)}
	case amounts[1] == 0:
		return timer{span: strconv.Itoa(int(amounts[0])) + "y"}
	default:
		return timer{span: strconv.Itoa(int(months)) + "mo"}
	}
}

// spanOf writes so many seconds in the largest unit that fits.
func spanOf(seconds int64) string {
	for _, unit := range []struct {
		name    string
		seconds int64
	}{{"w", week}, {"d", day}, {"h", hour}, {"m", minute}} {
		if seconds > 0 && seconds%unit.seconds == 0 {
			return strconv.FormatInt(seconds/unit.seconds, 10) + unit.name
		}
	}
	return strconv.FormatInt(seconds, 10) + "s"
}

// lengthOf returns about how many seconds a span has, if the text is one.
func lengthOf(text string) (seconds int64, isSpan bool) {
	span, err := model.ParseSpan(text)
	if err != nil {
		return 0, false
	}
	monday := time.Date(2024, time.April, 1, 0, 0, 0, 0, time.UTC)
	return span.After(monday).Unix() - monday.Unix(), true
}

// isoOf writes a span in ISO 8601, which has no working days.
func isoOf(span model.Span) (text string, exact bool) {
	written := span.String()
	unit := strings.TrimLeft(written, "0123456789")
	count := strings.TrimSuffix(written, unit)
	switch unit {
	case "s", "m", "h":
		return "PT" + count + strings.ToUpper(unit), true
	case "mo", "y":
		return "P" + count + strings.ToUpper(unit[:1]), true
	}
	seconds, _ := lengthOf(written)
	return "P" + strconv.FormatInt(seconds/day, 10) + "D", unit != "bd"
}
