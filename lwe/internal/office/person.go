package office

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
)

// Person is someone with a home and a mailbox. Their methods fail the test on any error; Engine is for the rest.
type Person struct {
	Address string
	Engine  *lwe.Engine
	office  *Office
}

// Roles maps roles to their people.
type Roles map[string][]*Person

// Fields maps fields to what is typed.
type Fields = map[string]string

// Person adds someone at example.org who trusts everyone there.
func (o *Office) Person(name string) *Person {
	o.T.Helper()
	p := o.Device(name+"@example.org", nil)
	o.Must(p.Engine.Trust("@example.org"))
	return p
}

// Passphrase is the one that Device expects of a key.
const Passphrase = "a long passphrase"

// Device logs in on a new home that trusts nobody, with the key of a backup or else a new one.
func (o *Office) Device(address string, key []byte) *Person {
	o.T.Helper()
	engine, err := lwe.Open(o.T.TempDir(), lwe.WithClock(o.Now), lwe.WithoutKeyring())
	o.Must(err)
	p := &Person{Address: address, Engine: engine, office: o}
	o.T.Cleanup(p.leave)
	_, err = engine.Login(o.T.Context(), lwe.Login{Account: o.Account(address), Secret: localmail.Password, Key: key, Passphrase: Passphrase})
	o.Must(err)
	o.people = append(o.people, p)
	return p
}

// Account describes an address's account on the office's server.
func (o *Office) Account(address string) lwe.Account {
	a := o.Server.Account(address)
	return lwe.Account{Address: address, Receive: a.Receive.String(), Send: a.Send.String(), CA: a.CA}
}

// Lose takes the person's device out of the office: Settle no longer syncs it.
func (p *Person) Lose() {
	p.office.people = slices.DeleteFunc(p.office.people, func(other *Person) bool { return other == p })
}

func (p *Person) leave() {
	notices, _ := p.Engine.Notices() // a test may have closed or broken the home on purpose
	for _, notice := range notices {
		if notice.Problem {
			p.office.T.Errorf("%s has an unexpected notice: %s", p.Address, notice.Text)
		}
	}
	_ = p.Engine.Close()
}

// Sync fetches and sends once.
func (p *Person) Sync() lwe.Report {
	p.office.T.Helper()
	report, err := p.Engine.Sync(p.office.T.Context())
	p.office.Must(err)
	return report
}

// Named turns roles into an input's.
func (r Roles) Named() map[string][]string {
	named := map[string][]string{}
	for role, people := range r {
		for _, person := range people {
			named[role] = append(named[role], person.Address)
		}
	}
	return named
}

// New starts a thread and returns its id.
func (p *Person) New(path *lwe.Path, roles Roles) string {
	p.office.T.Helper()
	thread, err := p.Engine.New(path, "", lwe.Input{Roles: roles.Named()})
	p.office.Must(err)
	return thread.ID
}

// Task returns the person's one task of that activity.
func (p *Person) Task(activity string) lwe.Task {
	p.office.T.Helper()
	tasks, err := p.Engine.Todo(lwe.ByArrival)
	p.office.Must(err)
	found := slices.DeleteFunc(slices.Clone(tasks), func(t lwe.Task) bool { return t.Activity != activity })
	if len(found) != 1 {
		p.office.T.Fatalf("%s should have one task %q, and has %+v", p.Address, activity, tasks)
	}
	return found[0]
}

// Sees checks the whole to-do list, given as "approve ready" or "collect waiting 1/2", in any order.
func (p *Person) Sees(want ...string) {
	p.office.T.Helper()
	tasks, err := p.Engine.Todo(lwe.ByArrival)
	p.office.Must(err)
	var got []string
	for _, task := range tasks {
		line := task.Activity + " " + string(task.State)
		if task.State == lwe.Waiting {
			line += fmt.Sprintf(" %d/%d", task.Have, task.Need)
		}
		got = append(got, line)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		p.office.T.Fatalf("%s sees %q, want %q", p.Address, got, want)
	}
}

// Start starts the person's task of that activity.
func (p *Person) Start(activity string) lwe.TaskPage {
	p.office.T.Helper()
	page, err := p.Engine.Start(p.office.T.Context(), p.Task(activity).ID)
	p.office.Must(err)
	return page
}

// Writes starts a task and saves a file in its folder.
func (p *Person) Writes(activity, name, content string) {
	p.office.T.Helper()
	file := filepath.Join(p.Start(activity).Folder, name)
	p.office.Must(os.MkdirAll(filepath.Dir(file), 0o700))
	_ = os.Chmod(file, 0o600) // as an editor does that is told to overwrite a read-only file
	p.office.Must(os.WriteFile(file, []byte(content), 0o600))
}

// Reads starts a task and returns a file of its folder.
func (p *Person) Reads(activity, name string) string {
	p.office.T.Helper()
	content, err := os.ReadFile(filepath.Join(p.Start(activity).Folder, name))
	p.office.Must(err)
	return string(content)
}

// Done completes the person's task of that activity, and syncs.
func (p *Person) Done(activity, outcome string, fields Fields) lwe.Handover {
	p.office.T.Helper()
	handover := p.Records(activity, lwe.Input{Outcome: outcome, Fields: fields})
	p.Sync()
	return handover
}

// Records completes the person's task of that activity, without sending.
func (p *Person) Records(activity string, in lwe.Input) lwe.Handover {
	p.office.T.Helper()
	handover, err := p.Engine.Done(p.office.T.Context(), p.Task(activity).ID, in)
	p.office.Must(err)
	return handover
}

// IsRefused checks that completing a task is refused with an error that holds the given text.
func (p *Person) IsRefused(activity string, in lwe.Input, text string) {
	p.office.T.Helper()
	if _, err := p.Engine.Done(p.office.T.Context(), p.Task(activity).ID, in); err == nil || !strings.Contains(err.Error(), text) {
		p.office.T.Fatalf("%s completing %q: got %v, want an error with %q", p.Address, activity, err, text)
	}
}

// Status returns what the person knows of a thread.
func (p *Person) Status(thread string) lwe.Status {
	p.office.T.Helper()
	status, err := p.Engine.Status(thread)
	p.office.Must(err)
	return status
}

// Knows checks a thread's state and the activities of its history.
func (p *Person) Knows(thread, state string, history ...string) {
	p.office.T.Helper()
	status := p.Status(thread)
	var got []string
	for _, step := range status.History {
		got = append(got, step.Activity)
	}
	if string(status.State) != state || !slices.Equal(got, history) {
		p.office.T.Fatalf("for %s the thread is %s after %q, want %s after %q", p.Address, status.State, got, state, history)
	}
}

// IsTold checks that the person has a notice that holds the given text, dismisses every such notice, and returns one.
func (p *Person) IsTold(text string) lwe.Notice {
	p.office.T.Helper()
	notices, err := p.Engine.Notices()
	p.office.Must(err)
	found := slices.DeleteFunc(slices.Clone(notices), func(n lwe.Notice) bool { return !strings.Contains(n.Text, text) })
	if len(found) == 0 {
		p.office.T.Fatalf("%s was not told %q, but %+v", p.Address, text, notices)
	}
	for _, notice := range found {
		p.office.Must(p.Engine.Dismiss(notice.ID))
	}
	return found[0]
}

// TakeMail empties the person's inbox, as if its mail had been lost or held up, and returns it.
func (p *Person) TakeMail() [][]byte { return p.office.Server.Take(p.Address) }

// PutMail delivers mails to the person's inbox.
func (p *Person) PutMail(mails ...[]byte) {
	for _, mail := range mails {
		p.office.Server.Deliver(p.Address, "", mail)
	}
}
