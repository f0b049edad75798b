package lwe_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"

	"example.org/lwe/internal/client"
	"example.org/lwe/internal/discover"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/oauth/oauthtest"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// failedChecks returns the checks that failed, one on a line.
func failedChecks(checks []lwe.Check) string {
	var text strings.Builder
	for _, check := range checks {
		if !check.OK {
			fmt.Fprintf(&text, "%s: %s\n", check.Name, check.Detail)
		}
	}
	return text.String()
}

func signsIn(o *office.Office, p *office.Person, a lwe.Account) {
	o.T.Helper()
	_, err := p.Engine.Login(o.T.Context(), lwe.Login{Account: a, Secret: localmail.Password})
	o.Must(err)
}

// answersAs has Ann send a memo to an address that Bob has, and checks that he completes it under that address.
func answersAs(t *testing.T, o *office.Office, ann, bob *office.Person, address string) {
	t.Helper()
	thread := sendMemo(o, ann, address, "Dear Bob")
	o.Settle()
	deliveryIs(t, ann, thread, address, lwe.Delivered)
	readsMemo(t, bob, "Dear Bob")
	bob.Done("read", "fine", nil)
	textHas(t, string(headerOfMail(o.Server.Mails(ann.Address, "")[0])), "Return-Path: <"+address+">", "From: "+address)
	o.Settle()
	ann.Knows(thread, "finished", "write", "read")
	same(t, ann.Status(thread).History[1].By, address)
	same(t, len(o.Server.Mails(address, "")), 0)
}

func TestEachAccountAliasAndSharedMailboxAnswersInItsOwnName(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	own, shared := o.Account(bob.Address), o.Account("sales@example.org")
	own.Aliases, shared.User = []string{"Robert@Example.org"}, `bob@example.org\sales`
	o.Server.Alias("robert@example.org", bob.Address)
	o.Server.Alias(shared.User, shared.Address)
	for _, a := range []lwe.Account{own, shared, o.Account("bob@club.example")} {
		signsIn(o, bob, a)
	}
	for _, address := range []string{bob.Address, "robert@example.org", shared.Address, "bob@club.example"} {
		answersAs(t, o, ann, bob, address)
	}
	started, err := bob.Engine.New(o.Path(memoPath), shared.Address,
		lwe.Input{Roles: office.Roles{"reader": {ann}}.Named()})
	o.Must(err)
	bob.Done("write", "", nil)
	o.Settle()
	same(t, ann.Status(started.ID).Starter, shared.Address)
}

func TestMailForAnAliasCountsOnceTheAliasIsAdded(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	o.Server.Alias("robert@example.org", bob.Address)
	thread := sendMemo(o, ann, "robert@example.org", "")
	o.Settle()
	bob.IsTold("meant for robert@example.org")
	ann.IsTold("meant for robert@example.org")
	a := o.Account(bob.Address)
	a.Aliases = []string{"robert@example.org"}
	signsIn(o, bob, a)
	o.Settle()
	bob.Sees("read ready")
	deliveryIs(t, ann, thread, "robert@example.org", lwe.Delivered)
}

func TestAnAccountThatIsDownHoldsUpNoOther(t *testing.T) {
	o, club := office.New(t), office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	signsIn(o, bob, club.Account("bob@club.example"))
	club.Server.Offline()
	thread := sendMemo(o, ann, bob.Address, "")
	_, err := bob.Engine.Sync(t.Context())
	same(t, errors.Is(err, lwe.ErrOffline), true)
	textHas(t, err.Error(), "bob@club.example: ")
	ann.Sync()
	deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
	failed := failedChecks(bob.Engine.Doctor(t.Context()))
	textHas(t, failed, "Incoming mail of bob@club.example", "Outgoing mail of bob@club.example")
	same(t, strings.Count(failed, "\n"), 2)
	o.Must(bob.Engine.Logout("bob@club.example"))
	bob.Sync()
}

func TestAFailedLoginChangesNothingAndTestConnectionNamesTheCause(t *testing.T) {
	o, gone := office.New(t), office.New(t)
	ann := o.Person("ann")
	gone.Server.Offline()
	state := func() string { return fmt.Sprint(ann.Engine.Accounts()) + fmt.Sprint(ann.Engine.PublicKey("")) }
	before := state()
	for _, c := range []struct {
		spoil        func(*lwe.Login)
		check, cause string
	}{
		{func(l *lwe.Login) { l.Secret = "hunter2" }, "Incoming mail", "password"},
		{func(l *lwe.Login) { l.Account.CA = gone.Account("").CA }, "Incoming mail", "certificate"},
		{func(l *lwe.Login) { l.Account.Send = gone.Account("").Send }, "Outgoing mail", "127.0.0.1"},
		{func(l *lwe.Login) { l.Account.Receive = "imap" + l.Account.Send[4:] }, "Incoming mail", "port"},
		{func(l *lwe.Login) { l.Account.Receive = "http://127.0.0.1" }, "Settings", "imap"},
	} {
		for _, address := range []string{ann.Address, "ann@club.example"} {
			login := lwe.Login{Account: o.Account(address), Secret: localmail.Password}
			same(t, failedChecks(ann.Engine.TestConnection(t.Context(), login)), "")
			c.spoil(&login)
			textHas(t, failedChecks(ann.Engine.TestConnection(t.Context(), login)), c.check, c.cause)
			_, err := ann.Engine.Login(t.Context(), login)
			textHas(t, fmt.Sprint(err), c.cause)
			same(t, strings.Contains(err.Error(), "hunter2"), false)
			same(t, state(), before)
		}
	}
	same(t, failedChecks(ann.Engine.Doctor(t.Context())), "")
}

func TestDoctorNamesAMissingAccountOrPassword(t *testing.T) {
	o := office.New(t)
	empty, err := lwe.Open(t.TempDir(), lwe.WithoutKeyring())
	o.Must(err)
	defer empty.Close()
	textHas(t, failedChecks(empty.Doctor(t.Context())), "Account: ", "lwe login ADDRESS")
	ann := o.Person("ann")
	rewire(o, ann, func(c *client.Config) { o.Must(c.Secrets(ann.Engine.Home()).Delete(ann.Address)) })
	textHas(t, failedChecks(ann.Engine.Doctor(t.Context())), "Password of ann@example.org", "lwe login ann@example.org")
}

func TestAnAccountIsFoundFromItsAddressAlone(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	rewire(o, ann, func(c *client.Config) {
		c.Finder = &discover.Finder{}
		c.Finder.LookupSRV = func(_ context.Context, service, _, domain string) (string, []*net.SRV, error) {
			port := map[string]uint16{"imaps": 993, "submissions": 465}[service]
			if port != 0 && domain == "firm.example" {
				return "", []*net.SRV{{Target: "mail.firm.example.", Port: port}}, nil
			}
			return "", nil, errors.New("no such record")
		}
	})
	find := func(address string) lwe.Found {
		found, err := ann.Engine.FindAccount(t.Context(), address)
		o.Must(err)
		return found
	}
	gmail := find(" Ann <Ann@GMail.com> ")
	same(t, gmail.Account.Address+" "+gmail.Account.Receive, "ann@gmail.com imaps://imap.gmail.com:993")
	same(t, gmail.Guessed, false)
	textHas(t, gmail.Hint, "app password")
	same(t, find("ann@outlook.com").Account.OAuth, "microsoft")
	firm := find("ann@firm.example")
	same(t, firm.Account.Send, "smtps://mail.firm.example:465")
	same(t, firm.Guessed, true)
	textHas(t, fmt.Sprint(ann.Engine.FindAccount(t.Context(), "ann@other.example")),
		"enter the IMAP and SMTP servers yourself")
}

func TestADeclinedOAuthSignInSaysSo(t *testing.T) {
	o, issuer := office.New(t), oauthtest.New(t)
	ann := o.Person("ann")
	a := o.Account(ann.Address)
	a.OAuth, a.ClientID = issuer.URL, oauthtest.ClientID
	browser := lwe.Prompt{Show: func(url, _ string) error { return issuer.Open(url) }}
	token, err := ann.Engine.Authorise(t.Context(), a, browser)
	o.Must(err)
	_, err = ann.Engine.Login(t.Context(), lwe.Login{Account: a, Secret: token})
	textHas(t, fmt.Sprint(err), "OAuth") // the office's server knows only passwords
	ann.Sync()
	issuer.Decline()
	textHas(t, fmt.Sprint(ann.Engine.Authorise(t.Context(), a, browser)), "was declined")
}
