package practice

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.org/lwe/patterns"
)

const (
	// maxStops is at how many timers one wait stops, so that a rule which repeats for ever does not hold it up.
	maxStops = 200
	// horizon keeps the clock well within what a time.Duration holds.
	horizon = 100
)

// Now returns the time on everybody's clock, which goes on ticking.
func (s *Session) Now() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }

// Until reads how far the clock is to go: a length of time as a path writes it, or a date.
func (s *Session) Until(typed string) (time.Time, error) {
	now := s.Now()
	until, err := patterns.Moment(typed, now)
	if err == nil && until.Before(now) {
		err = errors.New("that day has begun, and the clock goes only forwards; give a later one, or start over")
	}
	return until, err
}

// Wait moves the clock on to a time. It stops at every timer on the way, as if everyone's LWE were running.
func (s *Session) Wait(ctx context.Context, until time.Time) error {
	if until.After(time.Now().AddDate(horizon, 0, 1)) {
		return fmt.Errorf("the clock goes at most %d years ahead; start over, or wait less", horizon)
	}
	return s.hold(func() error {
		for stops := 0; ; stops++ {
			if err := s.settle(ctx); err != nil || !s.Now().Before(until) {
				return err
			}
			next, err := s.nextTimer()
			if err != nil {
				return err
			}
			if next.IsZero() || next.After(until) || stops >= maxStops {
				next = until
			}
			s.ahead.Add(int64(max(next.Sub(s.Now()), 0)))
		}
	})
}

// nextTimer returns when any player's LWE next acts by itself, or the zero time.
func (s *Session) nextTimer() (next time.Time, err error) {
	for _, player := range s.withLWE() {
		at, failure := player.Engine.NextTimer()
		next, err = sooner(next, at), errors.Join(err, failure)
	}
	return next, err
}

// nextEvent is nextTimer, or a deadline if that comes first.
func (s *Session) nextEvent(seats []Seat) (time.Time, error) {
	next, err := s.nextTimer()
	for _, seat := range seats {
		for _, task := range seat.Tasks {
			if task.Due.After(s.Now()) {
				next = sooner(next, task.Due)
			}
		}
	}
	return next, err
}

func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
