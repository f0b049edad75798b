// Package courier carries letters between a home and its mail servers.
package courier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/internal/oauth"
	"example.org/lwe/internal/outbox"
	"example.org/lwe/internal/secrets"
)

// Network is how servers are reached. A simulation puts its own in place of [Real].
type Network struct {
	Mailbox func(context.Context, account.Account, account.Credential) (mailbox.Mailbox, error)
	Sender  func(context.Context, account.Account, account.Credential) (outbox.Sender, error)
	// Sleep waits for a provider's next free slot, or for an agent's next round.
	Sleep func(context.Context, time.Duration) error
}

// Real returns the network of IMAP, POP3 and SMTP.
func Real() Network {
	return Network{Mailbox: mailbox.Dial, Sender: outbox.Dial, Sleep: func(ctx context.Context, d time.Duration) error {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(d):
			return nil
		}
	}}
}

// Courier keeps one connection to each mailbox. It is for one goroutine, which must hold the home's mail lock for
// everything but Wait.
type Courier struct {
	home    *home.Home
	secrets *secrets.Store
	network Network
	// Patient is for a courier that runs for good: it keeps to back-offs, and never sleeps for a rate limit.
	Patient bool
	boxes   map[string]connection
	early   map[string]*early
}

type connection struct {
	mailbox.Mailbox
	// to is the account as it was when the connection was made.
	to string
}

// New returns a courier with no connection yet.
func New(h *home.Home, s *secrets.Store, network Network) *Courier {
	return &Courier{home: h, secrets: s, network: network, boxes: map[string]connection{}, early: map[string]*early{}}
}

// Close closes its connections.
func (c *Courier) Close() {
	for address := range c.boxes {
		c.drop(address)
	}
}

// Serve closes the connections of every account but these.
func (c *Courier) Serve(accounts []account.Account) {
	for address := range c.boxes {
		if !slices.ContainsFunc(accounts, func(a account.Account) bool { return a.Address == address }) {
			c.drop(address)
		}
	}
}

func (c *Courier) drop(address string) {
	if box, open := c.boxes[address]; open {
		_ = box.Close() // nothing is lost with a connection
		delete(c.boxes, address)
	}
}

// Secret returns the saved password or OAuth2 sign-in of the account with that address.
func Secret(s *secrets.Store, address string) (string, error) {
	secret, err := s.Get(address)
	if errors.Is(err, secrets.ErrNotFound) {
		err = fmt.Errorf("no password is saved for %s; sign in again with: lwe login %[1]s", address)
	}
	return secret, err
}

// Credential returns how an account that has been set up gets its password or token.
func Credential(s *secrets.Store, a account.Account, now func() time.Time) account.Credential {
	load := func() (string, error) { return Secret(s, a.Address) }
	if a.OAuth == nil {
		return func(context.Context) (string, error) { return load() }
	}
	return oauth.Credential(*a.OAuth, load, func(token string) error {
		_, err := s.Set(a.Address, token)
		return err
	}, now)
}

// withMailbox runs work on the account's connection, which it makes if need be and drops if work fails.
func (c *Courier) withMailbox(ctx context.Context, a account.Account, work func(mailbox.Mailbox) error) error {
	to := fmt.Sprint(a.Receive, a.User, a.CA, a.OAuth != nil)
	if c.boxes[a.Address].to != to {
		c.drop(a.Address)
		box, err := c.network.Mailbox(ctx, a, Credential(c.secrets, a, c.home.Now))
		if err != nil {
			return err
		}
		c.boxes[a.Address] = connection{box, to}
	}
	err := work(c.boxes[a.Address])
	if err != nil {
		c.drop(a.Address)
	}
	return err
}

// Wait blocks until one of the connected mailboxes may hold new mail, or ctx ends. It returns the error of a
// connection that broke.
func (c *Courier) Wait(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var waiting sync.WaitGroup
	var mu sync.Mutex
	broken := map[string]error{}
	for address, box := range c.boxes {
		waiting.Go(func() {
			if err := box.Wait(ctx); err != nil && ctx.Err() == nil {
				mu.Lock()
				broken[address] = err
				mu.Unlock()
			}
			cancel()
		})
	}
	<-ctx.Done()
	waiting.Wait()
	var errs []error
	for address, err := range broken {
		c.drop(address)
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
