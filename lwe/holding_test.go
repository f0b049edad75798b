package lwe_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/outbox"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// frugal is a person whose provider rations mail, and whose agent is run one round at a time.
type frugal struct {
	*office.Person
	o *office.Office
}

func withRation(o *office.Office, p *office.Person) frugal {
	rewire(o, p, func(c *client.Config) {
		c.Network.Sender = func(ctx context.Context, a account.Account, secret account.Credential) (outbox.Sender, error) {
			return outbox.Dial(ctx, o.Server.Account(a.Address), secret)
		}
	})
	rationed(o, p)
	o.Shift(time.Minute)
	return frugal{p, o}
}

// sendsAfter returns how many mails the agent sends in a round after so long.
func (r frugal) sendsAfter(wait time.Duration) (sent int) {
	r.o.Shift(wait)
	ctx, cancel := context.WithCancel(r.o.T.Context())
	defer cancel()
	r.Engine.Run(ctx, func(report lwe.Report, err error) {
		r.o.Must(err)
		sent = report.Sent
		cancel()
	})
	return sent
}

// becomesBusy has the person send ten mails.
func (r frugal) becomesBusy() {
	inviteMany(r.o, r.Person, 10)
	r.Sync()
	r.o.Shift(time.Minute)
}

// acquainted returns three people who have dealt with each other, so that no key is still to be confirmed.
func acquainted(o *office.Office) (ann, bob frugal, cy *office.Person) {
	a, b, cy, _ := purchase(o)
	b.Sync()
	b.Done("approve", "approve", nil)
	cy.Sync()
	cy.Done("countersign", "approve", nil)
	o.Settle()
	return withRation(o, a), withRation(o, b), cy
}

func (r frugal) requests(path string, bob frugal, cy *office.Person) (thread string) {
	thread = r.New(r.o.Path(path), office.Roles{"manager": {bob.Person}, "director": {cy}})
	r.Done("request", "", office.Fields{"item": "Lens", "amount": "9000"})
	return thread
}

func TestABusyAgentHoldsAReceiptNinetyMinutesFromWhenItsMailWasSent(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := acquainted(o)
	bob.becomesBusy()
	thread := ann.requests(purchasePath, bob, cy)
	same(t, bob.sendsAfter(80*time.Minute), 0)
	same(t, bob.sendsAfter(9*time.Minute), 0)
	same(t, bob.sendsAfter(time.Minute), 1)
	same(t, ann.sendsAfter(2*time.Hour), 0)
	same(t, ann.Status(thread).Delivery, lwe.Delivered)
}

func TestABusyAgentSendsATaskAtOnceAndMereNewsLater(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := acquainted(o)
	ann.becomesBusy()
	bob.becomesBusy()
	thread := ann.requests(purchasePath, bob, cy)
	bob.sendsAfter(0)
	bob.Records("approve", lwe.Input{Outcome: "approve"})
	same(t, bob.sendsAfter(0), 1)
	cy.Sync()
	cy.Sees("countersign ready")
	textHas(t, fmt.Sprint(bob.Status(thread).Deliveries), "only news")
	same(t, bob.Status(thread).Delivery, lwe.Sent)
	connection, err := bob.Engine.Connection()
	o.Must(err)
	same(t, connection.Queued, 0)

	same(t, bob.sendsAfter(14*time.Minute), 0)
	same(t, bob.sendsAfter(time.Minute), 1)
	ann.sendsAfter(0)
	ann.Knows(thread, "running", "request", "approve")

	cy.Done("countersign", "approve", nil)
	same(t, ann.sendsAfter(0), 0)
	same(t, ann.sendsAfter(90*time.Minute), 2)
	bob.Sync()
	bob.Knows(thread, "finished", "request", "approve", "countersign")
}

func TestNewsOnWhichARuleHangsIsNotHeldLong(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := acquainted(o)
	bob.becomesBusy()
	ann.requests(`
name: Purchase request
roles: {requester: starter, manager: {}, director: {}}
fields: {item: text, amount: number}
activities:
  request: {by: requester, next: approve}
  approve: {by: manager, due: 2d, next: countersign, rules: [{when: due, do: {reassign: requester}}]}
  countersign: {by: director, next: end}`, bob, cy)
	bob.sendsAfter(0)
	bob.Records("approve", lwe.Input{})
	same(t, bob.sendsAfter(0), 1)
	same(t, bob.sendsAfter(2*time.Minute), 1)
}
