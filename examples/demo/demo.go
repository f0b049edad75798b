// Package demo is a small firm on an embedded mail server, with the example paths in use. Nothing in it is staged:
// real engines exchange real mail on loopback, and all of it is thrown away afterwards.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"

	"example.org/lwe/examples/internal/office"
	"example.org/lwe/lwe"
)

// Person is one member of the firm, logged in on a home of their own.
type Person struct {
	Name, Address, Job string
	Engine             *lwe.Engine
}

// Office is the firm. Its first person has the most to look at: a merger that waits with three of five components,
// an approval that is due soon, one that is overdue, and a finished thread.
type Office struct {
	People []Person

	office *office.Office
}

// Start sets up the firm and plays the past few days. Its engines are then idle, on the real time: mail moves when
// the caller runs or syncs them. The program must have called [lwe.ServeServices], and must close the office.
func Start(ctx context.Context) (*Office, error) {
	s, err := begin(ctx, io.Discard)
	if err != nil {
		return nil, err
	}
	o := &Office{office: s.office}
	for i, person := range s.people {
		o.People = append(o.People, Person{person.Name, person.Address, staff[i].job, person.Engine})
	}
	return o, nil
}

// Close closes every engine, stops the mail server and removes the homes. Engines must have stopped running.
func (o *Office) Close() error { return o.office.Close() }

// Play runs the story that [Start] begins through to its end, and tells it as it happens.
func Play(ctx context.Context, w io.Writer) error {
	s, err := begin(ctx, w)
	if err != nil {
		return err
	}
	s.today(ctx)
	return errors.Join(s.err, s.office.Close())
}

func begin(ctx context.Context, w io.Writer) (*story, error) {
	o, err := office.Open()
	if err != nil {
		return nil, fmt.Errorf("setting up the demo: %w", err)
	}
	s := &story{teller: teller{office: o, w: w}}
	if s.setUp(ctx); s.err == nil {
		s.pastDays(ctx)
	}
	if s.err != nil {
		return nil, errors.Join(fmt.Errorf("setting up the demo: %w", s.err), o.Close())
	}
	return s, nil
}
