package web

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"example.org/lwe/internal/localmail"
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
	c := colleague{must(lwe.Open(o.t.TempDir(), lwe.WithoutKeyring(), lwe.WithClock(now))), o, name + "@example.org"}
	o.t.Cleanup(func() { c.Close() })
	a := o.server.Account(c.address)
	account := lwe.Account{Address: c.address, Receive: a.Receive.String(), Send: a.Send.String(), CA: a.CA}
	must(c.Login(o.t.Context(), lwe.Login{Account: account, Secret: localmail.Password}))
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
	folder := fstest.MapFS{"path.yaml": {Data: []byte(yaml)}}
	for pair := range slices.Chunk(files, 2) {
		folder["files/"+pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	path, findings := lwe.LoadPath(folder)
	if path == nil {
		c.office.t.Fatal(findings)
	}
	return must(c.New(path, "", lwe.Input{})).ID
}

func (c colleague) firstTask() string { return must(c.Todo(lwe.ByArrival))[0].ID }

// does completes the person's first task with files and their contents in turn, and lets the mail move.
func (c colleague) does(in lwe.Input, files ...string) {
	t := c.office.t
	task := must(c.Start(t.Context(), c.firstTask()))
	for pair := range slices.Chunk(files, 2) {
		ok(t, os.WriteFile(filepath.Join(task.Folder, pair[0]), []byte(pair[1]), 0o600))
	}
	must(c.Done(t.Context(), task.ID, in))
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
