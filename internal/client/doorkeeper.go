package client

import (
	"context"
	"errors"
	"sync"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/courier"
	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/internal/oauth"
	"example.org/lwe/internal/outbox"
)

// signInRetry is long, because providers lock an account that keeps giving a wrong password.
const signInRetry = 30 * time.Minute

// doorkeeper keeps an agent away from a server that has refused its sign-in, while its other servers go on.
type doorkeeper struct {
	now func() time.Time
	// mu guards denied within a round, in which a mailbox and a sender may be dialled at once.
	mu     sync.Mutex
	denied map[failure]denial
}

type denial struct {
	at  time.Time
	err error
}

func isDenial(err error) bool {
	trouble, ok := errors.AsType[*dial.Error](err)
	return ok && trouble.Kind == dial.SignIn || errors.Is(err, oauth.ErrSignInAgain)
}

func (d *doorkeeper) guard(network courier.Network) courier.Network {
	guarded := network
	guarded.Mailbox = func(ctx context.Context, a account.Account, c account.Credential) (mailbox.Mailbox, error) {
		return knock(d, failure{a.Address, false}, func() (mailbox.Mailbox, error) {
			return network.Mailbox(ctx, a, c)
		})
	}
	guarded.Sender = func(ctx context.Context, a account.Account, c account.Credential) (outbox.Sender, error) {
		return knock(d, failure{a.Address, true}, func() (outbox.Sender, error) { return network.Sender(ctx, a, c) })
	}
	return guarded
}

// knock connects, or repeats a recent denial without troubling the server.
func knock[Connection any](d *doorkeeper, door failure, connect func() (Connection, error)) (c Connection, err error) {
	d.mu.Lock()
	last, denied := d.denied[door]
	if d.mu.Unlock(); denied && d.now().Sub(last.at).Abs() < signInRetry {
		return c, last.err
	}
	if c, err = connect(); isDenial(err) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.denied[door] = denial{d.now(), err}
	}
	return c, err
}
