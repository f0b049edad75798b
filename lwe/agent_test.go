package lwe_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/internal/outbox"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// agentRun is Engine.Run on someone's home, as a process of its own would have it. Its timers ring only when the
// test says so.
type agentRun struct {
	t      *testing.T
	engine *lwe.Engine
	bell   chan struct{}

	mu     sync.Mutex
	rounds int
	sent   int
	err    error
	// timers holds the pauses that are under way.
	timers map[*time.Duration]bool
	moved  chan struct{}
}

func runAgent(t *testing.T, o *office.Office, p *office.Person, options ...lwe.Option) *agentRun {
	a := &agentRun{t: t, bell: make(chan struct{}), timers: map[*time.Duration]bool{}, moved: make(chan struct{}, 1)}
	a.engine = openAgain(o, p, append(options, func(c *client.Config) { c.Network.Sleep = a.sleep })...)
	var running sync.WaitGroup
	running.Go(func() {
		a.engine.Run(t.Context(), func(report lwe.Report, err error) {
			a.change(func() { a.rounds, a.sent, a.err = a.rounds+1, a.sent+report.Sent, err })
		})
	})
	t.Cleanup(func() { running.Wait(); a.engine.Close() })
	a.until("it has had a round", func() bool { return a.rounds > 0 })
	return a
}

func (a *agentRun) change(change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change()
	select {
	case a.moved <- struct{}{}:
	default:
	}
}

func (a *agentRun) sleep(ctx context.Context, d time.Duration) error {
	a.change(func() { a.timers[&d] = true })
	defer a.change(func() { delete(a.timers, &d) })
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-a.bell:
		return nil
	}
}

// until waits for the agent to rest with the condition met.
func (a *agentRun) until(what string, met func() bool) {
	a.t.Helper()
	for stuck := time.After(time.Minute); ; {
		a.mu.Lock()
		done, state := len(a.timers) > 0 && met(), fmt.Sprint(a.rounds, " rounds, ", a.sent, " sent, ", a.err)
		a.mu.Unlock()
		if done {
			return
		}
		select {
		case <-a.moved:
		case <-stuck:
			a.t.Fatalf("the agent never rested where %s: %s", what, state)
		}
	}
}

func (a *agentRun) hasSent(mails int) {
	a.t.Helper()
	a.until(fmt.Sprint("it has sent ", mails), func() bool { return a.sent == mails })
}

// ring ends the agent's pause, waits for the round that follows, and returns how long the pause was to be.
func (a *agentRun) ring() (pause time.Duration) {
	a.t.Helper()
	rounds := 0
	a.until("it has a timer", func() bool {
		rounds, pause = a.rounds, time.Hour
		for d := range a.timers {
			pause = min(pause, *d)
		}
		return true
	})
	a.bell <- struct{}{}
	a.until("it has had another round", func() bool { return a.rounds > rounds })
	return pause
}

func TestTheAgentIsWokenByMailAndByAnotherProcesssStep(t *testing.T) {
	for name, options := range map[string][]localmail.Option{"IDLE": nil, "polling": {localmail.NoIdle()}} {
		t.Run(name, func(t *testing.T) {
			o := office.New(t, options...)
			ann, bob := o.Person("ann"), o.Person("bob")
			agent := runAgent(t, o, bob)
			thread := sendMemo(o, ann, bob.Address, "")
			agent.hasSent(1)
			bob.Records("read", lwe.Input{Outcome: "fine"})
			agent.hasSent(2)
			ann.Sync()
			ann.Knows(thread, "finished", "write", "read")
		})
	}
}

func TestAnIdleAgentHasOnlyTheRoundsOfItsTimer(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	// It has work that cannot be done now: a deferred letter, a copy that cannot be filed, a folder that stays shut.
	sendMemo(o, bob, "tempfail@example.org", "")
	sendMemo(o, ann, bob.Address, "")
	o.Server.Fill(bob.Address, true)
	o.Server.Lock(bob.Address, "Archive", true)
	o.Must(bob.Engine.Trust("cy@example.net"))
	bob.Sync()
	bob.IsTold("It keeps trying")
	agent := runAgent(t, o, bob)
	for range 10 {
		// A round that the agent started by itself would come before Ann's sync is over, and be counted.
		ann.Sync()
		bob.Sees("read ready")
		if pause := agent.ring(); pause < 50*time.Second {
			t.Fatalf("it pauses for only %v", pause)
		}
	}
	agent.until("it is idle", func() bool { return true })
	agent.mu.Lock()
	defer agent.mu.Unlock()
	t.Logf("%d rounds for its start and 10 timers", agent.rounds)
	same(t, agent.rounds <= 13, true)
	same(t, agent.sent, 0)
}

func TestTheAgentBacksOffInAnOutageAndThenCatchesUp(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	recordMemo(o, ann, bob.Address, "")
	o.Server.Offline()
	agent := runAgent(t, o, ann)
	var pauses []time.Duration
	for range 10 {
		pauses = append(pauses, agent.ring())
	}
	same(t, fmt.Sprint(pauses), "[2s 4s 8s 16s 32s 1m4s 2m8s 4m16s 5m0s 5m0s]")
	connection, err := agent.engine.Connection()
	o.Must(err)
	same(t, connection.Offline && connection.Queued == 1, true)
	o.Must(o.Server.Online())
	agent.ring()
	agent.hasSent(1)
	o.Server.Offline() // now within IDLE
	agent.until("it has noticed", func() bool { return len(agent.timers) == 2 || agent.err != nil })
	o.Must(o.Server.Online())
	agent.ring()
	sendMemo(o, bob, ann.Address, "")
	agent.until("it has answered", func() bool { return agent.sent > 1 })
	ann.Sees("read ready")
}

func TestTheAgentGetsOverASilentConnection(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	var connections atomic.Int32
	agent := runAgent(t, o, bob, func(c *client.Config) {
		c.Network.Mailbox = func(
			ctx context.Context, a account.Account, secret account.Credential,
		) (mailbox.Mailbox, error) {
			connections.Add(1)
			return mailbox.Dialer{Cycle: 200 * time.Millisecond, Silence: time.Second}.Dial(ctx, a, secret)
		}
	})
	o.Server.Silence()
	sendMemo(o, ann, bob.Address, "")
	agent.until("it has noticed", func() bool { return len(agent.timers) == 2 || agent.err != nil || agent.sent > 0 })
	agent.ring()
	agent.hasSent(1)
	bob.Sees("read ready")
	same(t, connections.Load() > 1, true)
}

func TestTheAgentDoesNotKeepGivingAWrongPassword(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	var knocks atomic.Int32
	recordMemo(o, ann, bob.Address, "")
	agent := runAgent(t, o, ann, func(c *client.Config) {
		c.Network.Sender = func(
			ctx context.Context, a account.Account, secret account.Credential,
		) (outbox.Sender, error) {
			if knocks.Add(1) <= 2 {
				secret = func(context.Context) (string, error) { return "an old password", nil }
			}
			return outbox.Dial(ctx, a, secret)
		}
	})
	for range 5 {
		o.Shift(5 * time.Minute)
		agent.ring()
	}
	agent.until("it says why", func() bool { return agent.err != nil && !errors.Is(agent.err, lwe.ErrOffline) })
	same(t, knocks.Load(), 1)
	o.Shift(6 * time.Minute)
	agent.ring()
	same(t, knocks.Load(), 2)
	signsIn(o, ann, o.Account(ann.Address))
	agent.hasSent(1)
}

func TestTheAgentLetsReceiptsWaitForCompanyWhereMailIsRationed(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	o.Must(ann.Engine.Invite(bob.Address))
	o.Settle()
	meddle(o, bob, func(string, []byte) error { return nil })
	rationed(o, bob)
	agent := runAgent(t, o, bob, func(c *client.Config) {
		c.Network.Sender = func(
			ctx context.Context, a account.Account, secret account.Credential,
		) (outbox.Sender, error) {
			return outbox.Dial(ctx, o.Server.Account(a.Address), secret)
		}
	})
	var threads []string
	for range 3 {
		threads = append(threads, sendMemo(o, ann, bob.Address, ""))
		agent.ring()
	}
	agent.hasSent(0)
	o.Shift(2 * time.Minute)
	agent.ring()
	agent.hasSent(1)
	ann.Sync()
	for _, thread := range threads {
		deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
	}
}

func TestTheAgentAndCommandsShareAHome(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	runAgent(t, o, bob)
	var threads []string
	for range 4 {
		threads = append(threads, sendMemo(o, ann, bob.Address, "Dear Bob"))
	}
	bob.Sync()
	tasks, err := bob.Engine.Todo(lwe.ByArrival)
	o.Must(err)
	var commands sync.WaitGroup
	var completed atomic.Int32
	for range 3 { // each tries every task
		engine := openAgain(o, bob)
		commands.Go(func() {
			defer engine.Close()
			for _, task := range tasks {
				if _, err := engine.Done(t.Context(), task.ID, lwe.Input{Outcome: "fine"}); err == nil {
					completed.Add(1)
				}
				if _, err := engine.Sync(t.Context()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	commands.Wait()
	same(t, completed.Load(), 4)
	mails := o.Server.Mails(ann.Address, "")
	distinct := map[string]bool{}
	for _, raw := range mails {
		distinct[string(raw)] = true
	}
	same(t, len(distinct), len(mails))
	ann.Sync()
	for _, thread := range threads {
		ann.Knows(thread, "finished", "write", "read")
		same(t, len(ann.Status(thread).Steps), 3)
	}
}
