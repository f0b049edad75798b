//go:build realmail

package lwe_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/oauth/oauthtest"
	"example.org/lwe/internal/realmail"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func asGiven(a account.Account) lwe.Account {
	return lwe.Account{Address: a.Address, Receive: a.Receive.String(), Send: a.Send.String(), CA: a.CA}
}

// onRealServers adds someone to the office whose account is on other servers than its own.
func onRealServers(o *office.Office, a account.Account) *office.Person {
	o.T.Helper()
	p := o.Device(a.Address, nil)
	o.Must(p.Engine.Trust("@example.org"))
	signsIn(o, p, asGiven(a))
	return p
}

// settleUntil syncs everyone until something holds, since a real server delivers in its own time.
func settleUntil(o *office.Office, what string, holds func() bool) {
	o.T.Helper()
	for end := time.Now().Add(time.Minute); !holds(); o.Settle() {
		if time.Now().After(end) {
			o.T.Fatal("it never came to pass that " + what)
		}
	}
}

func awaitsTask(o *office.Office, p *office.Person) {
	o.T.Helper()
	settleUntil(o, p.Address+" had a task", func() bool {
		tasks, err := p.Engine.Todo(lwe.ByArrival)
		o.Must(err)
		return slices.ContainsFunc(tasks, func(task lwe.Task) bool { return task.State == lwe.Ready })
	})
}

func awaitsEnd(o *office.Office, p *office.Person, thread string) {
	o.T.Helper()
	settleUntil(o, "the thread was over for "+p.Address, func() bool {
		status := p.Status(thread)
		return status.State == "finished" && status.Delivery == lwe.Delivered
	})
}

// runsPurchase takes a request with a file from Ann through Bob to Cy.
func runsPurchase(t *testing.T, o *office.Office, ann, bob, cy *office.Person) {
	t.Helper()
	thread := ann.New(o.Path(purchasePath), office.Roles{"manager": {bob}, "director": {cy}})
	quote := seededBytes("quote", 300_000)
	ann.Writes("request", "quote.pdf", quote)
	ann.Done("request", "", office.Fields{"item": "Microscope", "amount": "9000"})
	awaitsTask(o, bob)
	cy.Sees()
	bob.Done("approve", "approve", nil)
	awaitsTask(o, cy)
	same(t, cy.Reads("countersign", "quote.pdf") == quote, true)
	cy.Done("countersign", "approve", nil)
	for _, person := range []*office.Person{ann, cy} {
		awaitsEnd(o, person, thread)
		person.Knows(thread, "finished", "request", "approve", "countersign")
	}
	same(t, o.Server.Sent(), 0)
}

func TestAThreadRunsThroughMailpitsOneMailbox(t *testing.T) {
	o, pit := office.New(t), realmail.Mailpit(t)
	join := func(name string) *office.Person { return onRealServers(o, pit.Account(name+"@example.org")) }
	ann, bob, cy, dee := join("ann"), join("bob"), join("cy"), join("dee")
	runsPurchase(t, o, ann, bob, cy)
	threads, err := dee.Engine.Threads()
	o.Must(err)
	same(t, len(threads), 0)
	hasNoNotice(t, dee)
	textHas(t, fmt.Sprint(ann.Engine.Doctor(t.Context())), "POP3 has no folders")
}

func TestAThreadABounceAndARebuildOnPostfixAndDovecot(t *testing.T) {
	o, servers := office.New(t), realmail.Start(t)
	join := func(name string) *office.Person { return onRealServers(o, servers.Account(name+"@example.org")) }
	ann, bob, cy := join("ann"), join("bob"), join("cy")
	runsPurchase(t, o, ann, bob, cy)

	laptop := secondDevice(o, ann)
	signsIn(o, laptop, asGiven(servers.Account(ann.Address)))
	o.Settle()
	same(t, knowledge(o, laptop), knowledge(o, ann))

	for _, reader := range []string{"nobody@example.org", "bounce@example.org"} {
		thread := sendMemo(o, bob, reader, "")
		settleUntil(o, "it bounced", func() bool { return bob.Status(thread).Delivery == lwe.Bounced })
		textHas(t, bob.IsTold("was not delivered").Text, reader, "User unknown", "lwe resend "+thread)
	}
	thread := sendMemo(o, bob, "tempfail@example.org", "")
	textHas(t, deliveryIs(t, bob, thread, "tempfail@example.org", lwe.Queued), "450 4.2.0")
}

func TestOAuthCarriesAThreadThroughDovecotAndIsRefreshed(t *testing.T) {
	o, issuer := office.New(t), oauthtest.New(t)
	o.Shift(time.Since(o.Now())) // a first token is dated by the computer's clock
	servers := realmail.Start(t, realmail.OAuth(issuer.IntrospectionURL()))
	ann, bob := o.Person("ann"), o.Person("bob")
	for person, prompt := range map[*office.Person]lwe.Prompt{
		ann: {Show: func(url, _ string) error { return issuer.Open(url) }},
		bob: {Device: true, Show: func(_, code string) error { issuer.Approve(code, bob.Address); return nil }},
	} {
		a := asGiven(servers.Account(person.Address))
		a.OAuth, a.ClientID = issuer.URL, oauthtest.ClientID
		token, err := person.Engine.Authorise(t.Context(), a, prompt)
		o.Must(err)
		_, err = person.Engine.Login(t.Context(), lwe.Login{Account: a, Secret: token})
		o.Must(err)
	}
	thread := sendMemo(o, ann, bob.Address, "Dear Bob")
	awaitsTask(o, bob)
	same(t, issuer.Refreshes(), 0)
	o.Shift(61 * time.Minute)
	issuer.Expire()
	bob.Done("read", "fine", nil)
	awaitsEnd(o, ann, thread)
	same(t, issuer.Refreshes(), 2)
	same(t, o.Server.Sent(), 0)

	issuer.Revoke()
	o.Shift(61 * time.Minute)
	textHas(t, failedChecks(ann.Engine.Doctor(t.Context())), "Incoming mail", "sign in again")
}
