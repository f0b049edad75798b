package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/clerk"
	"example.org/lwe/internal/courier"
	"example.org/lwe/internal/exchange"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
)

// maxPasses bounds a round while mail keeps coming; what is left waits for the next.
const maxPasses = 20

// Report says what one round did.
type Report struct {
	Received, Ran, Sent, Queued int
	Notices                     []store.Notice
	// later is when mail that has to wait may go.
	later time.Time
}

// Sync fetches, does what is automatic and sends, until nothing is left.
func (c *Client) Sync(ctx context.Context) (Report, error) {
	carrier := courier.New(c.Home, c.Vault, c.Network)
	defer carrier.Close()
	return c.round(ctx, carrier)
}

// Fetch only fetches.
func (c *Client) Fetch(ctx context.Context) error {
	carrier := courier.New(c.Home, c.Vault, c.Network)
	defer carrier.Close()
	return c.withMail(ctx, func(accounts []account.Account) (err error) {
		for _, a := range accounts {
			_, failure := carrier.Fetch(ctx, a)
			err = errors.Join(err, failure)
		}
		return err
	})
}

// withMail runs work while no other goroutine or process fetches or sends for this home.
func (c *Client) withMail(ctx context.Context, work func([]account.Account) error) error {
	unlock, err := c.Home.Lock(ctx, "mail")
	if err != nil {
		return err
	}
	defer unlock()
	accounts, err := home.Read(c.Home, func(tx *home.Tx) ([]account.Account, error) { return tx.Accounts(), nil })
	if err != nil {
		return err
	}
	if len(accounts) == 0 {
		return home.ErrNoAccount
	}
	return work(accounts)
}

func (c *Client) round(ctx context.Context, carrier *courier.Courier) (report Report, err error) {
	c.setState(func(s *State) { s.Busy++ })
	defer func() {
		c.setState(func(s *State) {
			if s.Busy, s.Err = s.Busy-1, err; err == nil {
				s.LastSync = c.Now()
			}
		})
	}()
	err = c.withMail(ctx, func(accounts []account.Account) error {
		carrier.Serve(accounts)
		r := &rounding{Client: c, carrier: carrier, accounts: accounts, report: &report, failed: map[failure]error{}}
		return r.run(ctx)
	})
	return report, errors.Join(err, c.Home.Update(func(tx *home.Tx) error {
		report.Queued, report.Notices = tx.CountQueued(), tx.TakeNewNotices()
		return nil
	}), c.Home.Flush())
}

// rounding is one round. A server that fails is left alone for the rest of it, and the others go on.
type rounding struct {
	*Client
	carrier  *courier.Courier
	accounts []account.Account
	report   *Report
	failed   map[failure]error
}

type failure struct {
	address string
	sending bool
}

func (r *rounding) run(ctx context.Context) error {
	for pass := range maxPasses {
		received := r.report.Received
		r.each(false, func(a account.Account) error {
			n, err := r.carrier.Fetch(ctx, a)
			r.report.Received += n
			return err
		})
		// The fetch after filing only saves the place in the LWE folder, unless it finds more.
		if pass > 0 && received == r.report.Received {
			break
		}
		if err := r.work(ctx); err != nil {
			return errors.Join(err, r.errors())
		}
		r.each(true, func(a account.Account) error { return r.carrier.DialEarly(ctx, a) })
		// Own work is filed before it is sent, so that no step leaves a device whose loss would take its files along.
		stored := r.file(ctx, r.carrier.Store)
		r.each(true, func(a account.Account) error {
			sent, later, err := r.carrier.Send(ctx, a)
			if r.report.Sent += sent; !later.IsZero() && (r.report.later.IsZero() || later.Before(r.report.later)) {
				r.report.later = later
			}
			return err
		})
		if moved := r.file(ctx, r.carrier.File); !moved && !stored {
			break
		}
	}
	return errors.Join(r.errors(), r.Desk.Purge())
}

// file does a chore in every mailbox, and reports whether it changed any.
func (r *rounding) file(ctx context.Context, chore func(context.Context, account.Account) (bool, error)) (changed bool) {
	r.each(false, func(a account.Account) error {
		did, err := chore(ctx, a)
		changed = changed || did
		return err
	})
	return changed
}

func (r *rounding) each(sending bool, work func(account.Account) error) {
	for _, a := range r.accounts {
		if key := (failure{a.Address, sending}); r.failed[key] == nil {
			r.failed[key] = work(a)
		}
	}
}

// errors returns one error for each account that had any.
func (r *rounding) errors() error {
	var errs []error
	for _, a := range r.accounts {
		err := r.failed[failure{a.Address, false}]
		if err == nil {
			err = r.failed[failure{a.Address, true}]
		}
		if err != nil && len(r.accounts) > 1 {
			err = fmt.Errorf("%s: %w", a.Address, err)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// work does what needs no network. Automatic tasks run offline too, but not in a home that is still being read from
// its mailbox; nothing is chased unless the mail has just been read.
func (r *rounding) work(ctx context.Context) error {
	caughtUp, fetched := true, true
	if err := r.Home.View(func(tx *home.Tx) error {
		for _, a := range r.accounts {
			caughtUp = caughtUp && !courier.Rebuilding(tx, a.Address)
			fetched = fetched && r.failed[failure{a.Address, false}] == nil
		}
		return nil
	}); err != nil {
		return err
	}
	if caughtUp {
		if err := r.runUnattended(ctx, fetched); err != nil {
			return err
		}
	}
	if err := exchange.LockFiles(ctx, r.Home); err != nil {
		return err
	}
	if err := r.Desk.Tidy(); err != nil || !fetched {
		return err
	}
	return r.Home.Update(func(tx *home.Tx) error {
		exchange.Chase(tx)
		// A key that holds up an automatic task is challenged again from time to time.
		if last := tx.Time("reviewed"); tx.Now.Sub(last).Abs() >= 12*time.Hour {
			tx.SetTime("reviewed", tx.Now)
			tx.TouchUnconfirmed()
		}
		return nil
	})
}

// maxTurns bounds how often chores and automatic tasks may set each other off in one round.
const maxTurns = 200

// runAutomatic does chores and automatic tasks in turn, since either can lead to the other.
func (r *rounding) runAutomatic(ctx context.Context, fetched bool) error {
	for range maxTurns {
		if err := errors.Join(index.Wake(r.Home), r.Desk.Sense()); err != nil {
			return err
		}
		if _, err := clerk.Run(r.Home, fetched); err != nil {
			return err
		}
		ran, err := r.Desk.RunAutomatic(ctx)
		if r.report.Ran += ran; err != nil || ran == 0 {
			return err
		}
	}
	return nil
}
