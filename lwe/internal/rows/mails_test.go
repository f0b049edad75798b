//go:build realmail

package rows

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"example.org/lwe/internal/bench"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
)

const paidPath = `
name: Purchase request
title: "{item}"
roles: {requester: starter, manager: {}, buyer: {}, accountant: {}}
fields: {item: text, amount: number}
activities:
  request: {by: requester, next: approve}
  approve: {by: manager, due: 2d, outcomes: {approve: order, reject: end}}
  order: {by: buyer, next: pay}
  pay: {by: accountant, next: end}
`

const (
	tick = 15 * time.Second
	// thinking is how long a task lies on a to-do list, on average.
	thinking = 10 * time.Minute
)

// day is an office whose agents run on a simulated clock, behind a provider that rations mail.
type day struct {
	*firm
	server *localmail.Server
	random *rand.Rand
	clock  atomic.Int64
	clerks []*clerk
	steps  int
}

// clerk is a person whose agent is run one round at a time.
type clerk struct {
	*person
	// wake is when the agent has asked for its next round, and pause ends the run in which it asks.
	wake  time.Time
	pause func()
	// inbox is the number of mails that had come by its last round.
	inbox int
	// tasks were ready then, and due says when the person gets round to each.
	tasks []lwe.Task
	due   map[string]time.Time
}

func (d *day) now() time.Time { return time.Unix(0, d.clock.Add(int64(time.Microsecond))) }

func (d *day) hire(role string, count int) (hired []*clerk) {
	for i := range count {
		c := &clerk{due: map[string]time.Time{}}
		c.person = d.join(fmt.Sprint(role, i), lwe.WithClock(d.now), func(config *client.Config) {
			config.Network.Sleep = func(ctx context.Context, pause time.Duration) error {
				c.wake = d.now().Add(pause)
				c.pause()
				return ctx.Err()
			}
		})
		d.ration(c.person)
		hired = append(hired, c)
	}
	d.clerks = append(d.clerks, hired...)
	return hired
}

// ration gives an account Microsoft 365's limits. Loopback has none, so it also gets a name that is never dialled.
func (d *day) ration(p *person) {
	h, err := home.Open(p.Home(), d.now, home.Hooks{Changed: func() {}})
	d.must(err)
	defer h.Close()
	d.must(h.Update(func(tx *home.Tx) error {
		a := tx.Accounts()[0]
		a.Send.Host, a.PerMinute, a.PerDay = "provider.invalid", 20, 2000
		tx.SaveAccount(a)
		return nil
	}))
}

func (d *day) round(c *clerk) {
	ctx, cancel := context.WithCancel(d.Context())
	defer cancel()
	c.pause = cancel
	c.Run(ctx, func(_ lwe.Report, err error) { d.must(err) })
	c.inbox, c.tasks = d.server.Count(c.address), c.ready()
}

// pass lets one tick go by: people do the tasks that they have got round to, and agents with a cause do a round.
func (d *day) pass() {
	d.clock.Add(int64(tick))
	for _, c := range d.clerks {
		for _, task := range c.tasks {
			if due, known := c.due[task.ID]; !known {
				c.due[task.ID] = d.now().Add(time.Duration(d.random.ExpFloat64() * float64(thinking)))
			} else if d.now().After(due) {
				d.complete(c, task.ID, passOn(task))
			}
		}
		if d.now().After(c.wake) || d.server.Count(c.address) != c.inbox {
			d.round(c)
		}
	}
}

func (d *day) complete(c *clerk, task string, in lwe.Input) {
	c.done(task, in)
	d.steps++
	d.round(c)
}

// tally counts the mails and the completed steps of some time.
type tally struct{ mails, steps int }

func (t tally) String() string { return fmt.Sprintf("%.2f", float64(t.mails)/float64(t.steps)) }

// playDay plays a working day of 20 people, in which each of 12 asks for a purchase about once in the given time.
// Nobody has anyone's key at first. It counts the whole day, and what follows its first quarter.
func playDay(b *testing.B, every time.Duration) (whole, later tally) {
	f, server := onEmbeddedServer(b, localmail.NoSTARTTLS())
	d := &day{firm: f, server: server, random: rand.New(rand.NewPCG(1, 1))}
	d.clock.Store(time.Now().UnixNano())
	staff, managers, buyers, accountants := d.hire("staff", 12), d.hire("manager", 4), d.hire("buyer", 2), d.hire("accountant", 2)
	path, file := f.path(paidPath), f.file(0, documentSize)
	starters := map[string]*clerk{}
	ticks, early := bench.Scaled(int(8*time.Hour/tick)), tally{}
	for now := range ticks {
		if now == ticks/4 {
			early = tally{server.Sent(), d.steps}
		}
		for i, c := range staff {
			if d.random.Float64() < float64(tick)/float64(every) {
				roles := purchaseRoles(managers[i%len(managers)].address, buyers[d.random.IntN(len(buyers))].address)
				roles["accountant"] = []string{accountants[d.random.IntN(len(accountants))].address}
				thread, task := c.begin(path, roles)
				starters[thread] = c
				d.complete(c, task, request(len(starters), file))
			}
		}
		d.pass()
	}
	// The agents run on for longer than any mail is held, or waits to be sent again.
	for last, sent := d.now(), f.mails.Load(); d.now().Sub(last) < 150*time.Minute; d.pass() {
		if now := f.mails.Load(); now != sent {
			last, sent = d.now(), now
		}
	}
	for thread, c := range starters {
		c.hasFinished(thread, 4)
	}
	return tally{server.Sent(), d.steps}, tally{server.Sent() - early.mails, d.steps - early.steps}
}

func BenchmarkRowMails(b *testing.B) {
	busy, later := playDay(b, 30*time.Minute)
	calm, _ := playDay(b, 4*time.Hour)
	bench.Report(b, bench.Row{
		Work: fmt.Sprintf("Mails for each completed step, in the first day of 20 people, with %d steps", busy.steps), Target: "At most 2",
		Ours: fmt.Sprintf("%s; %s after its first quarter", busy, later), Peer: fmt.Sprintf("a calm day of %d steps: %s", calm.steps, calm),
		Met: busy.mails <= 2*busy.steps,
	})
}
