// Package office is for tests that read as stories: named people with real engines, on an embedded mail server, under
// one clock that the test shifts. A notice of trouble that the test does not expect fails it.
package office

import (
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
)

// Office is one test's people and mail server.
type Office struct {
	T      testing.TB
	Server *localmail.Server
	people []*Person

	mu  sync.Mutex
	now time.Time
}

// New starts an office with nobody in it.
func New(t testing.TB, options ...localmail.Option) *Office {
	t.Helper()
	server, err := localmail.Start(options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return &Office{T: t, Server: server, now: time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)}
}

// Now is the office's clock. It moves on a little at each reading, so that what happens later is later.
func (o *Office) Now() time.Time {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.now = o.now.Add(time.Microsecond)
	return o.now
}

// Shift moves the clock on.
func (o *Office) Shift(d time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.now = o.now.Add(d)
}

// Must fails the test if err is not nil.
func (o *Office) Must(err error) {
	o.T.Helper()
	if err != nil {
		o.T.Fatal(err)
	}
}

// Path loads a path. Files are given as name, content, name, content.
func (o *Office) Path(yaml string, files ...string) *lwe.Path {
	o.T.Helper()
	folder := fstest.MapFS{"path.yaml": {Data: []byte(strings.ReplaceAll(yaml, "\t", "  "))}}
	for i := 0; i+1 < len(files); i += 2 {
		folder[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	path, findings := lwe.LoadPath(folder)
	if path == nil {
		o.T.Fatalf("the path has mistakes: %v", findings)
	}
	return path
}

// Settle syncs these people, or everyone, until no more mail moves.
func (o *Office) Settle(people ...*Person) {
	o.T.Helper()
	if len(people) == 0 {
		people = o.people
	}
	for range 20 {
		moved := 0
		for _, person := range people {
			report := person.Sync()
			moved += report.Sent + report.Received
		}
		if moved == 0 {
			return
		}
	}
	o.T.Fatal("mail was still moving after 20 rounds")
}
