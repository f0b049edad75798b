package practice_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.org/lwe/internal/practice"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

func TestMain(m *testing.M) {
	lwe.ServeServices()
	os.Exit(m.Run())
}

// play is a session under test, with how it last stood.
type play struct {
	*testing.T
	session *practice.Session
	practice.Scene
}

// written returns a path. Files are given as name, content, name, content.
func written(t *testing.T, yaml string, files ...string) *lwe.Path {
	t.Helper()
	folder := fstest.MapFS{"path.yaml": {Data: []byte(yaml)}}
	for pair := range slices.Chunk(files, 2) {
		folder[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	path, findings := lwe.LoadPath(folder)
	if path == nil {
		t.Fatal(findings)
	}
	return path
}

func begin(t *testing.T, path *lwe.Path) *play {
	t.Helper()
	session, err := practice.Start(t.Context(), path)
	p := &play{T: t, session: session}
	p.must(err)
	t.Cleanup(func() { p.must(session.Close()) })
	p.look()
	return p
}

func (p *play) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *play) look() {
	p.Helper()
	var err error
	p.Scene, err = p.session.Look(p.Context())
	p.must(err)
}

func (p *play) seat(name string) practice.Seat {
	p.Helper()
	i := slices.IndexFunc(p.Seats, func(seat practice.Seat) bool { return seat.Name == name })
	if i < 0 {
		p.Fatalf("nobody is called %s", name)
	}
	return p.Seats[i]
}

// stands compares who has what, written like "Manager: approve, Clerk: file".
func (p *play) stands(want string) {
	p.Helper()
	var held []string
	for _, seat := range p.Seats {
		for _, task := range seat.Tasks {
			held = append(held, seat.Name+": "+task.Activity)
		}
	}
	if p.Status.State != patterns.Running {
		held = append(held, strings.TrimSpace(string(p.Status.State)+" "+p.Status.Result))
	}
	if got := strings.Join(held, ", "); got != want {
		p.Fatalf("it stands at %q, want %q; %+v", got, want, p.Seats)
	}
}

func (p *play) does(name string, in lwe.Input) {
	p.Helper()
	seat := p.seat(name)
	_, err := seat.Engine.Done(p.Context(), seat.Tasks[0].ID, in)
	p.must(err)
	p.look()
}

func (p *play) replies(name, text string, files ...string) {
	p.Helper()
	letter, found := p.Letter(p.seat(name).Address)
	if !found {
		p.Fatalf("%s has no letter", name)
	}
	p.must(p.session.Reply(letter, text, files...))
	p.look()
}

func (p *play) waits(length string) {
	p.Helper()
	until, err := p.session.Until(length)
	p.must(err)
	p.must(p.session.Wait(p.Context(), until))
	p.look()
}

// got compares the starts of the subjects of someone's mail, the newest first.
func (p *play) got(name string, subjects ...string) []practice.Mail {
	p.Helper()
	inbox := p.Inbox(p.seat(name).Address)
	if !slices.EqualFunc(inbox, subjects, func(m practice.Mail, subject string) bool { return strings.HasPrefix(m.Subject, subject) }) {
		p.Fatalf("%s should have %q, and has %+v", name, subjects, inbox)
	}
	return inbox
}

func (p *play) file(name, content string) string {
	file := filepath.Join(p.TempDir(), name)
	p.must(os.WriteFile(file, []byte(content), 0o600))
	return file
}
