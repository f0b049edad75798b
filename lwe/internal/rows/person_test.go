//go:build realmail

package rows

import (
	"context"
	"fmt"

	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
)

const passphrase = "a long passphrase"

// person is someone who trusts the whole firm. Their methods fail the benchmark on any error.
type person struct {
	*lwe.Engine
	firm    *firm
	address string
}

// join logs someone in on a new home.
func (f *firm) join(name string, options ...lwe.Option) *person {
	f.Helper()
	return f.joinIn(f.TempDir(), name, nil, options...)
}

// joinIn logs someone in on the given home, with the key of a backup or else a new one.
func (f *firm) joinIn(dir, name string, key []byte, options ...lwe.Option) *person {
	f.Helper()
	engine, err := lwe.Open(dir, append(options, lwe.WithoutKeyring(), f.counting)...)
	f.must(err)
	p := &person{Engine: engine, firm: f, address: name + "@example.org"}
	f.Cleanup(p.leave)
	a := f.account(p.address)
	_, err = p.Login(f.Context(), lwe.Login{
		Account: lwe.Account{Address: a.Address, Receive: a.Receive.String(), Send: a.Send.String(), CA: a.CA},
		Secret:  localmail.Password, Key: key, Passphrase: passphrase,
	})
	f.must(err)
	f.must(p.Trust("@example.org"))
	f.people = append(f.people, p)
	return p
}

func (f *firm) joinMany(prefix string, count int) []*person {
	people := make([]*person, count)
	for i := range people {
		people[i] = f.join(fmt.Sprint(prefix, i))
	}
	return people
}

// leave fails the benchmark if the person was told of any trouble, such as a package that was set aside.
func (p *person) leave() {
	notices, err := p.Notices()
	if err != nil {
		p.firm.Error(err)
	}
	for _, notice := range notices {
		if notice.Problem {
			p.firm.Errorf("%s was told: %s", p.address, notice.Text)
		}
	}
	_ = p.Close()
}

func (p *person) sync() lwe.Report {
	p.firm.Helper()
	report, err := p.Sync(p.firm.Context())
	p.firm.must(err)
	return report
}

// runAgent has the person's LWE run as the app and the agent do, until the benchmark ends.
func (p *person) runAgent() {
	ctx, stop := context.WithCancel(p.firm.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		p.Run(ctx, func(_ lwe.Report, err error) {
			if err != nil {
				p.firm.Error(err)
			}
		})
	}()
	p.firm.Cleanup(func() { stop(); <-ended })
}

func (p *person) ready() (ready []lwe.Task) {
	p.firm.Helper()
	tasks, err := p.Todo(lwe.ByArrival)
	p.firm.must(err)
	for _, task := range tasks {
		if task.State == lwe.Ready {
			ready = append(ready, task)
		}
	}
	return ready
}

// task returns the id of the person's only ready task.
func (p *person) task(activity string) string {
	p.firm.Helper()
	tasks := p.ready()
	if len(tasks) != 1 || tasks[0].Activity != activity {
		p.firm.Fatalf("%s should have one ready task %q, and has %+v", p.address, activity, tasks)
	}
	return tasks[0].ID
}

func (p *person) done(task string, in lwe.Input) {
	p.firm.Helper()
	_, err := p.Done(p.firm.Context(), task, in)
	p.firm.must(err)
}

// begin starts a thread, and returns its id and that of its first task.
func (p *person) begin(path *lwe.Path, roles map[string][]string) (thread, task string) {
	p.firm.Helper()
	begun, err := p.New(path, "", lwe.Input{Roles: roles})
	p.firm.must(err)
	return begun.ID, begun.Open[0].Task
}

func purchaseRoles(manager, buyer string) map[string][]string {
	return map[string][]string{"manager": {manager}, "buyer": {buyer}}
}

// request fills in the first task of a purchase. The amount is the number of the document.
func request(number int, file string) lwe.Input {
	return lwe.Input{Fields: map[string]string{"item": fmt.Sprint("Item ", number), "amount": fmt.Sprint(number)}, Attach: []string{file}}
}

// requests starts a purchase and completes its first task, with the file of that number written to the given name.
func (p *person) requests(path *lwe.Path, manager string, number int, file string) {
	p.firm.fill(file, number, documentSize)
	_, task := p.begin(path, purchaseRoles(manager, p.address))
	p.done(task, request(number, file))
}

// passOn fills in a later task of a purchase.
func passOn(task lwe.Task) lwe.Input {
	if task.Activity == "approve" {
		return lwe.Input{Outcome: "approve"}
	}
	return lwe.Input{}
}

// hasFinished checks that a thread has finished after so many completions, and that all mail about it is confirmed.
func (p *person) hasFinished(thread string, completions int) {
	p.firm.Helper()
	status, err := p.Status(thread)
	if p.firm.must(err); status.State != "finished" || len(status.History) != completions || status.Delivery != lwe.Delivered {
		p.firm.Fatalf("for %s the thread is %s and %s after %d completions, want finished and delivered after %d",
			p.address, status.State, status.Delivery, len(status.History), completions)
	}
}
