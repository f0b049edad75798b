package client

import (
	"context"
	"fmt"
	"sync"
	"time"

	"example.org/lwe/internal/courier"
	"example.org/lwe/internal/exchange"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

const (
	firstRetry = 2 * time.Second
	maxRetry   = 5 * time.Minute
)

// Wake has [Client.Run] start a round now.
func (c *Client) Wake() { signal(c.wake) }

// Run does rounds until ctx ends: when mail comes, when there is something to send, when a timer is due, and with
// back-off after a failure.
func (c *Client) Run(ctx context.Context, report func(Report, error)) {
	doors := &doorkeeper{now: c.Now, denied: map[failure]denial{}}
	carrier := courier.New(c.Home, c.Vault, doors.guard(c.Network))
	carrier.Patient = true
	defer carrier.Close()
	changes := c.Changes(ctx)
	retry, setUp, woken := firstRetry, "", false
	for ctx.Err() == nil {
		before := c.look()
		if woken || before.setUp != setUp {
			clear(doors.denied)
		}
		setUp = before.setUp
		done, err := c.round(ctx, carrier)
		if ctx.Err() != nil {
			return
		}
		report(done, err)
		pause := c.untilDue(done.later)
		if err == nil {
			retry = firstRetry
		} else if !isDenial(err) {
			pause, retry = min(pause, retry), min(2*retry, maxRetry)
		}
		woken = c.wait(ctx, carrier, pause, changes, before, err != nil)
	}
}

// untilDue returns how long it is until the next timer.
func (c *Client) untilDue(later time.Time) time.Duration {
	pause := maxRetry
	_ = c.Home.View(func(tx *home.Tx) error { // a store that cannot be read fails the next round
		for _, due := range []time.Time{later, tx.NextTimer(tx.Now)} {
			if !due.IsZero() {
				pause = max(min(pause, due.Sub(tx.Now)), 100*time.Millisecond)
			}
		}
		return nil
	})
	return pause
}

// outlook is what decides whether a change to the home calls for a round.
type outlook struct {
	revision int64
	// setUp changes with the accounts, and steps with every step stored.
	setUp   string
	steps   int64
	hasWork bool
}

func (c *Client) look() outlook {
	o, _ := home.Read(c.Home, func(tx *home.Tx) (outlook, error) { // a store that cannot be read fails the next round
		o := outlook{revision: tx.Revision(), steps: tx.LastStep(), setUp: tx.Setting(signedIn)}
		o.hasWork = len(tx.AutomaticTasks())+len(tx.DueWants(tx.Now))+len(tx.EndedWork())+
			len(tx.Alarmed(store.ForChores, tx.Now))+len(tx.Alarmed(store.ForJobs, tx.Now))+len(tx.Alarmed(store.ForGuests, tx.Now)) > 0
		for _, a := range tx.Accounts() {
			o.setUp += fmt.Sprint(" ", a.Address)
			for _, filing := range []bool{false, true} {
				round := &exchange.Round{Senders: a.Addresses(), Filing: filing, Patient: true, Holding: courier.Holding(tx, a)}
				pending, _ := exchange.Pending(tx, round)
				o.hasWork = o.hasWork || pending
			}
			o.hasWork = o.hasWork || !courier.CaughtUp(tx, a.Address)
		}
		return o, nil
	})
	return o
}

// wait returns when there is reason for another round, and reports whether that is [Client.Wake].
func (c *Client) wait(
	ctx context.Context, carrier *courier.Courier, pause time.Duration,
	changes <-chan struct{}, before outlook, failed bool,
) (woken bool) {
	ctx, cancel := context.WithCancel(ctx)
	var waiting sync.WaitGroup
	defer waiting.Wait()
	defer cancel()
	waiting.Go(func() {
		defer cancel()
		_ = c.Network.Sleep(ctx, pause) // it fails only once ctx has ended
	})
	waiting.Go(func() {
		defer cancel()
		if carrier.Wait(ctx) != nil {
			_ = c.Network.Sleep(ctx, firstRetry) // a server that drops every connection must not be hammered
		}
	})
	resting := time.NewTimer(restAfter)
	defer resting.Stop()
	for {
		select {
		case <-ctx.Done():
			return false
		case <-resting.C:
			c.rest()
		case <-c.wake:
			return true
		case <-changes:
			// After a failure there is always work, so only something new cuts the back-off short.
			now := c.look()
			news := now.revision != before.revision && (!failed || now.steps != before.steps)
			if now.setUp != before.setUp || now.hasWork && news {
				return false
			}
		}
	}
}
