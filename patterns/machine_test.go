package patterns

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func TestAMachineKeepsTimeAndSurvivesAFailedAction(t *testing.T) {
	path, _ := loadYAML(`
name: Door
roles: {user: starter}
fields: {code: {type: number, check: code > 0}}
activities:
  shut: {by: user, next: open}
  open: {by: user, due: 1m, next: end, rules: [{when: due, do: {route: alarm}}]}
  alarm: {by: user, auto: true, not_before: 1h, next: {end: alarmed}}`)
	start := time.Unix(1_800_000_000, 0)
	if _, err := path.Start(start, map[string]Action{"opn": nil}); err == nil || !strings.Contains(err.Error(), `did you mean "open"`) {
		t.Fatalf("an action for no activity gave %v", err)
	}
	m, err := path.Start(start, nil)
	equal(t, err, nil)
	jammed := errors.New("jammed")
	equal(t, errors.Is(m.Do("shut", func(Task, *Sheet) (string, error) { return "", jammed }), jammed), true)
	equal(t, m.Do("shut", func(_ Task, s *Sheet) (string, error) { return "", s.Set("code", Number(-1)) }) != nil, true)
	equal(t, m.Do("open", nil) != nil, true)
	equal(t, m.Signal("ring") != nil, true)
	equal(t, len(m.Thread().History()), 1)

	equal(t, m.Do("shut", nil), nil)
	for _, wait := range []time.Duration{time.Minute, time.Hour} {
		next, err := m.Run(start)
		equal(t, err, nil)
		equal(t, next.Sub(start), wait)
		start = next
	}
	_, err = m.Run(start)
	equal(t, err, nil)
	equal(t, m.Thread().Result(), "alarmed")
}
