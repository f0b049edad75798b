package web

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/testhome"
	"example.org/lwe/lwe"
)

func TestMain(m *testing.M) {
	lwe.ServeServices()
	os.Exit(m.Run())
}

// must returns a value whose error would mean that the test could not be set up.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// office is a mail server with people on it, under a clock that a test can shift.
type office struct {
	t      *testing.T
	server *localmail.Server
	people []colleague
	ahead  atomic.Int64
}

type colleague struct {
	*lwe.Engine
	office  *office
	address string
}

func newOffice(t *testing.T) *office {
	t.Parallel()
	server := must(localmail.Start())
	t.Cleanup(server.Close)
	return &office{t: t, server: server}
}

func (o *office) shift(d time.Duration) { o.ahead.Add(int64(d)) }

func (o *office) person(name string) colleague {
	now := func() time.Time { return time.Now().Add(time.Duration(o.ahead.Load())) }
	c := colleague{testhome.Open(o.t, lwe.WithClock(now)), o, name + "@example.org"}
	testhome.LogIn(o.t, c.Engine, o.server, c.address)
	o.people = append(o.people, c)
	return c
}

// settle syncs everyone until no more mail moves.
func (o *office) settle() {
	for moved := 1; moved > 0; {
		moved = 0
		for _, c := range o.people {
			report := must(c.Sync(o.t.Context()))
			moved += report.Sent + report.Received
		}
	}
}

// begins starts a thread of a path, which has starting files and their contents in turn.
func (c colleague) begins(yaml string, files ...string) string {
	return must(c.New(testhome.Path(c.office.t, yaml, files...), "", lwe.Input{})).ID
}

func (c colleague) firstTask() string { return must(c.Todo(lwe.ByArrival))[0].ID }

// does completes the person's first task with files and their contents in turn, and lets the mail move.
func (c colleague) does(in lwe.Input, files ...string) {
	testhome.Complete(c.office.t, c.Engine, in, files...)
	c.office.settle()
}

func (c colleague) reads(thread, name string) string {
	var content strings.Builder
	ok(c.office.t, c.SaveFile(thread, name, &content))
	return content.String()
}

// serves serves the person's list on a free port of loopback, until the test ends or stop is called.
func (c colleague) serves(options Options) (s *Server, stop func()) {
	t := c.office.t
	options.Address = "127.0.0.1:0"
	s = must(Listen(c.Engine, options))
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := s.Serve(ctx); err != nil {
			t.Error(err)
		}
	}()
	stop = func() {
		cancel()
		<-ended
	}
	t.Cleanup(stop)
	return s, stop
}

// claim has every type of field, and a role that its first holder names.
const claim = `
name: Expense claim
title: "Expenses for {purpose}"
roles: {claimant: starter, manager: {not: claimant}}
fields:
  purpose: {type: text, required: true, help: What the trip was for}
  notes: {type: text, multiline: true}
  urgent: bool
  trip:
    from: {type: date, required: true}
    nights: {type: number, check: trip.nights < 30}
  lines:
    type: list
    required: true
    of:
      what: text
      kind: {type: choice, of: [travel, meal, hotel]}
      price: {type: money, required: true}
      count: number
      amount: {type: money, value: price * (count or 1)}
  total: {type: money, value: sum(lines.amount)}
  companions: {type: list}
  receipt: file
activities:
  claim: {by: claimant, title: Claim your expenses, instructions: List what you spent., names: [manager], ask: true, next: approve}
  approve: {by: manager, title: Approve the claim, due: 2d, outcomes: {approve: {end: paid}, send back: claim}}
`

// review has two branches that can clash in a field and in files.
const review = `
name: Offer review
roles: {author: starter, legal: bob@example.org, finance: cy@example.org}
fields: {price: money}
activities:
  draft: {by: author, edit: [price, files], next: {all: [law, money]}}
  law: {by: legal, title: Check the law, edit: [price, files], next: collect}
  money: {by: finance, title: Check the money, edit: [price, files], next: collect}
  collect: {by: author, title: Collect the answers, join: all, outcomes: {accept: {end: accepted}, withdraw: end}}
`
