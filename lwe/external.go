package lwe

import (
	"context"
	"time"

	"example.org/lwe/internal/contract"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/webdav"
)

// ErrSignIn says that an intermediary wants a user name and password, or refuses those given.
var ErrSignIn = webdav.ErrSignIn

// Intermediary is a WebDAV folder through which tasks go to unknown contractors.
type Intermediary struct {
	// Name is what paths call it. A contractor needs none.
	Name string `json:"name,omitempty"`
	URL  string `json:"url"`
	User string `json:"user,omitempty"`
	// CA holds further certificates to trust, as PEM.
	CA string `json:"-"`
}

func (i Intermediary) place(password string) webdav.Place {
	return webdav.Place{URL: i.URL, User: i.User, Password: password, CA: i.CA}
}

// Intermediaries returns those that are set up on this device.
func (e *Engine) Intermediaries() ([]Intermediary, error) {
	return home.Read(e.home, func(tx *home.Tx) ([]Intermediary, error) {
		return each(tx.Intermediaries(), func(i store.Intermediary) Intermediary { return Intermediary(i) }), nil
	})
}

// AddIntermediary tries an intermediary and sets it up, in place of any of that name. The password, which only one
// with a user has, is kept like an account's.
func (e *Engine) AddIntermediary(ctx context.Context, i Intermediary, password string) (Intermediary, error) {
	added, err := e.client.Broker().Add(ctx, i.Name, i.place(password))
	return Intermediary(added), err
}

// RemoveIntermediary forgets an intermediary, unless a task waits there.
func (e *Engine) RemoveIntermediary(name string) error { return e.client.Broker().Remove(name) }

// TakeBack starts a task for its holder to do, instead of a contractor. The next sync removes its job, if it has one.
func (e *Engine) TakeBack(ctx context.Context, task string) (TaskPage, error) {
	if err := e.client.Desk.TakeBack(ctx, task); err != nil {
		return TaskPage{}, err
	}
	return e.Task(task)
}

// Job is what is asked of a contractor, as job.json has it.
type Job = contract.Job

// OpenJob is a job that no contractor has taken.
type OpenJob struct {
	Name  string    `json:"job"`
	Size  int64     `json:"size"`
	Since time.Time `json:"since,omitzero"`
}

// Contractor does jobs from an intermediary, without an account or a home.
type Contractor struct {
	At       Intermediary
	Password string
}

// ContractorOf returns the contractor that took a job into a folder, without their password.
func ContractorOf(folder string) (Contractor, error) {
	t, err := contract.ReadTicket(folder)
	return Contractor{At: Intermediary{URL: t.URL, User: t.User, CA: t.CA}}, err
}

func atBoard[T any](c Contractor, work func(contract.Board) (T, error)) (none T, _ error) {
	folder, err := webdav.Open(c.At.place(c.Password))
	if err != nil {
		return none, err
	}
	defer folder.Close()
	return work(contract.Board{Folder: folder})
}

// List returns the open jobs, the oldest first.
func (c Contractor) List(ctx context.Context) ([]OpenJob, error) {
	return atBoard(c, func(b contract.Board) ([]OpenJob, error) {
		entries, err := b.On(ctx, contract.Open)
		return each(entries, func(e contract.Entry) OpenJob { return OpenJob{e.Job, e.Size, e.Modified} }), err
	})
}

// Take takes a job, or the oldest for "", so that nobody else can, and unpacks it into a new or empty folder.
func (c Contractor) Take(ctx context.Context, job, folder string) (Job, error) {
	return atBoard(c, func(b contract.Board) (Job, error) {
		return b.Take(ctx, contract.Ticket{User: c.At.User, CA: c.At.CA, Job: job}, folder)
	})
}

// Return hands in the work in a job's folder, with the input's outcome, fields and comment.
func (c Contractor) Return(ctx context.Context, folder string, in Input) (Job, error) {
	return atBoard(c, func(b contract.Board) (Job, error) {
		return b.Return(ctx, folder, contract.Answer{Outcome: in.Outcome, Comment: in.Comment, Fields: in.Fields})
	})
}
