package lwe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"example.org/lwe/internal/client"
	"example.org/lwe/internal/courier"
	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/exchange"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
)

// maxMailFile bounds a file given to Receive.
const maxMailFile = 128 << 20

// Sync fetches, runs what is automatic and sends, until nothing is left. Its error is a server that could not be
// reached or would not let the person in; a bad mail or a failed service is only a notice in the report.
func (e *Engine) Sync(ctx context.Context) (Report, error) {
	report, err := e.client.Sync(ctx)
	return describeReport(report), markOffline(err)
}

// Fetch only fetches, so that a task which has been withdrawn is not completed in vain.
func (e *Engine) Fetch(ctx context.Context) error { return markOffline(e.client.Fetch(ctx)) }

// Run syncs until ctx ends: when mail arrives, when a step is recorded in this home, and on [Engine.Wake].
// It retries by itself, and passes each round's result to report, which may be nil.
func (e *Engine) Run(ctx context.Context, report func(Report, error)) {
	rounds := make(chan struct{}, 1)
	var following sync.WaitGroup
	defer following.Wait()
	following.Go(func() { index.Follow(ctx, e.home, rounds) })
	e.client.Run(ctx, func(done client.Report, err error) {
		select {
		case rounds <- struct{}{}:
		default:
		}
		if report != nil {
			report(describeReport(done), markOffline(err))
		}
	})
}

// Wake has [Engine.Run] sync now.
func (e *Engine) Wake() { e.client.Wake() }

// Changes signals whenever any process has changed the home, or [Engine.Connection] has changed. Signals that are not
// taken at once are merged. The channel is closed when ctx ends.
func (e *Engine) Changes(ctx context.Context) <-chan struct{} { return e.client.Changes(ctx) }

func describeReport(r client.Report) Report {
	return Report{
		Received: r.Received, Ran: r.Ran, Sent: r.Sent, Queued: r.Queued, Notices: each(r.Notices, describeNotice),
	}
}

type offlineError struct{ error }

func (e offlineError) Unwrap() []error { return []error{e.error, ErrOffline} }

func markOffline(err error) error {
	if trouble := new(*dial.Error); errors.As(err, trouble) && (*trouble).Kind == dial.Offline {
		return offlineError{err}
	}
	return err
}

// Connection returns the state of the mail.
func (e *Engine) Connection() (Connection, error) {
	state := e.client.State()
	connection := Connection{
		Busy: state.Busy > 0, LastSync: state.LastSync, Offline: errors.Is(markOffline(state.Err), ErrOffline),
	}
	if state.Err != nil && !errors.Is(state.Err, ErrNoAccount) {
		connection.Problem = state.Err.Error()
	}
	err := e.home.View(func(tx *home.Tx) error {
		least := store.OfRecord
		if state.Err == nil && !state.LastSync.IsZero() { // news that is held on purpose is no backlog
			least = store.Usual
		}
		connection.Queued = tx.CountQueuedFrom(least)
		return nil
	})
	return connection, err
}

// Receive takes a .lwe or .eml file as if it had come by mail, and returns the threads that it concerned.
func (e *Engine) Receive(file string) (threads []string, err error) {
	reader, err := read(e, func(tx *home.Tx) (exchange.Reader, error) { return exchange.NewReader(tx), nil })
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file; choose a saved mail (.eml) or its attachment (.lwe)", file)
	} else if err == nil && info.Size() > maxMailFile {
		return nil, fmt.Errorf("%s is larger than any mail (%d MB); if it is an exported record, check it "+
			"with: lwe verify", file, maxMailFile>>20)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the file: %w", err)
	}
	incoming, err := reader.ReadFile(data)
	if err != nil {
		return nil, err
	}
	taken, err := home.Change(e.home, func(tx *home.Tx) (exchange.Taken, error) {
		return incoming.Take(tx, exchange.Source{Address: tx.Addresses()[0]}), nil
	})
	switch {
	case err != nil:
		return nil, err
	case taken.Packages == 0 && len(taken.SetAside) > 0:
		return nil, errors.New(strings.Join(taken.SetAside, "\n"))
	case taken.Packages == 0 && len(taken.Threads) == 0:
		return nil, fmt.Errorf("%s holds no package for you; save the mail as .eml, or its attachment that ends "+
			"in .lwe, and open that", file)
	}
	return each(taken.Threads, home.Short), nil
}

// Rescan has the next sync read the whole mailbox again, however old its mail.
func (e *Engine) Rescan() error {
	return e.home.Update(func(tx *home.Tx) error {
		for _, a := range tx.Accounts() {
			courier.Rescan(tx, a.Address)
		}
		tx.Touch(tx.AllThreads()...)
		return nil
	})
}

// Resend queues again whatever of a thread is unconfirmed, also after a bounce, and asks again for what it lacks.
func (e *Engine) Resend(thread string) error {
	return e.home.Update(func(tx *home.Tx) error {
		id, err := tx.FindThread(thread)
		if err == nil && !exchange.Resend(tx, id) {
			err = errors.New("everything that you have sent in this thread is confirmed, and nothing is missing")
		}
		return err
	})
}

// RunAutomaticHere makes this the one of the person's devices that runs automatic activities.
func (e *Engine) RunAutomaticHere() error {
	return e.home.Update(func(tx *home.Tx) error {
		tx.ClaimAutomatic(true)
		return nil
	})
}

// AutomaticHere reports whether this is known to be the device that runs automatic activities. One whose key came from
// elsewhere and that has heard of no other runs them too, but gives no serial numbers.
func (e *Engine) AutomaticHere() (bool, error) {
	return home.Read(e.home, func(tx *home.Tx) (bool, error) { return tx.AutomaticHere() && !tx.AutomaticAssumed(), nil })
}

// Notices returns what the person should know and has not dismissed, newest first. Beyond a thousand problems, or
// as much other news, the older ones wait until newer are dismissed.
func (e *Engine) Notices() ([]Notice, error) {
	return home.Read(e.home, func(tx *home.Tx) ([]Notice, error) { return each(tx.Notices(), describeNotice), nil })
}

func describeNotice(n store.Notice) Notice {
	notice := Notice{ID: n.ID, At: n.At, Contact: n.Contact, Problem: n.Problem, Text: n.Text}
	if n.Thread != "" {
		notice.Thread = home.Short(n.Thread)
	}
	return notice
}

// Dismiss hides notices for good.
func (e *Engine) Dismiss(ids ...int64) error {
	return e.home.Update(func(tx *home.Tx) error {
		for _, id := range ids {
			if !tx.Dismiss(id) {
				return fmt.Errorf("there is no notice %d; list them with: lwe notices", id)
			}
		}
		return nil
	})
}
