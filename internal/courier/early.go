package courier

import (
	"context"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/outbox"
)

// freshFor is how long a connection that has not been used yet is trusted to be still open.
const freshFor = 30 * time.Second

// early is a connection for sending that is made while other work goes on.
type early struct {
	began time.Time
	made  chan struct{}
	// sender and err are set once made is closed.
	sender outbox.Sender
	err    error
}

// DialEarly has a patient courier begin to connect for the [Courier.Send] that must follow, if that will have a letter.
func (c *Courier) DialEarly(ctx context.Context, a account.Account) error {
	if !c.Patient {
		return nil
	}
	ready, err := home.Read(c.home, func(tx *home.Tx) (bool, error) {
		pending, slot := c.newSending(a).look(tx)
		return pending && !slot.After(tx.Now), nil
	})
	if ready {
		e := &early{began: time.Now(), made: make(chan struct{})}
		c.early[a.Address] = e
		go func() {
			defer close(e.made)
			e.sender, e.err = c.dialSender(ctx, a)
		}()
	}
	return err
}

// takeEarly returns what has come of [Courier.DialEarly], which may be nothing.
func (c *Courier) takeEarly(a account.Account) (outbox.Sender, error) {
	e := c.early[a.Address]
	if e == nil {
		return nil, nil
	}
	delete(c.early, a.Address)
	if <-e.made; e.err == nil && time.Since(e.began) > freshFor {
		_ = e.sender.Close() // it has sent nothing
		return nil, nil
	}
	return e.sender, e.err
}

func (c *Courier) dialSender(ctx context.Context, a account.Account) (outbox.Sender, error) {
	sender, err := c.network.Sender(ctx, a, Credential(c.secrets, a, c.home.Now))
	if err != nil {
		return nil, err
	}
	return sender, nil
}
