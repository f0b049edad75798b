package lwe_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"example.org/lwe/internal/outbox"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// approvedFor has Bob approve Ann's request, which then goes to a director at the given address.
func approvedFor(o *office.Office, director string) (ann, bob *office.Person, thread string) {
	o.T.Helper()
	ann, bob = o.Person("ann"), o.Person("bob")
	started, err := ann.Engine.New(o.Path(purchasePath), "", lwe.Input{
		Roles: map[string][]string{"manager": {bob.Address}, "director": {director}},
	})
	o.Must(err)
	ann.Done("request", "", office.Fields{"item": "Microscope", "amount": "9000"})
	o.Settle()
	bob.Done("approve", "approve", nil)
	o.Settle()
	return ann, bob, started.ID
}

func TestARefusalAndABounceReachThePersonAndTheOwner(t *testing.T) {
	for _, director := range []string{"nobody@example.org", "bounce@example.org"} {
		t.Run(director, func(t *testing.T) {
			o := office.New(t)
			ann, bob, thread := approvedFor(o, director)
			notice := bob.IsTold("was not delivered")
			textHas(t, notice.Text, director, "5.1.1 User unknown", "check the", "lwe resend "+thread)
			same(t, notice.Thread, thread)
			textHas(t, deliveryIs(t, bob, thread, director, lwe.Bounced), "User unknown")
			deliveryIs(t, bob, thread, ann.Address, lwe.Delivered)
			same(t, bob.Status(thread).Delivery, lwe.Bounced)
			textHas(t, ann.IsTold("bob@example.org reports").Text, director, "User unknown")
			ann.IsTold("The thread has failed (undeliverable)")
			textHas(t, failedChecks(bob.Engine.Doctor(t.Context())), "Mail to "+director)
			o.Shift(30 * 24 * time.Hour)
			same(t, bob.Sync().Sent, 0)
		})
	}
}

func TestResendWorksOnceTheAddressExists(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	var answer error = &outbox.Refusal{Verdict: outbox.Never, Said: "550 5.1.1 User unknown"}
	meddle(o, ann, func(string, []byte) error { return answer })
	film := seededBytes("film", 2<<20)
	thread := sendMemo(o, ann, bob.Address, film)
	ann.IsTold("550 5.1.1")
	answer = nil
	o.Must(ann.Engine.Resend(thread))
	deliveryIs(t, ann, thread, bob.Address, lwe.Queued)
	o.Settle()
	readsMemo(t, bob, film)
	same(t, deliveryIs(t, ann, thread, bob.Address, lwe.Delivered), "")
}

func TestA450IsTriedAgainAndToldAndAtLastGivenUp(t *testing.T) {
	const director = "tempfail@example.org"
	o := office.New(t)
	ann, bob, thread := approvedFor(o, director)
	textHas(t, deliveryIs(t, bob, thread, director, lwe.Queued), "450 4.2.0", "tried again")
	hasNoNotice(t, bob) // greylisting is no news
	o.Shift(61 * time.Minute)
	bob.Sync()
	textHas(t, bob.IsTold("has not left yet").Text, director, "450 4.2.0")
	for range 11 {
		o.Shift(12 * time.Hour)
		o.Settle()
	}
	bob.IsTold("was not delivered")
	ann.IsTold("450 4.2.0")
	ann.IsTold("The thread has failed (undeliverable)")
	deliveryIs(t, bob, thread, director, lwe.Bounced)
}

func TestA450ThatPassesLeavesNoTrace(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	var answer error = &outbox.Refusal{Verdict: outbox.Later, Said: "450 4.2.0 Greylisted"}
	meddle(o, ann, func(string, []byte) error { return answer })
	thread := sendMemo(o, ann, bob.Address, "")
	o.Shift(2 * time.Hour)
	same(t, len(ann.Sync().Notices), 1)
	answer = nil
	ann.Sync()
	same(t, deliveryIs(t, ann, thread, bob.Address, lwe.Sent), "")
	hasNoNotice(t, ann)
}

func TestADelayOrRelayReportIsNoFailure(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "")
	mail := bob.TakeMail()[0]
	ann.PutMail(reportOn(mail, bob.Address, "relayed", "2.0.0"))
	ann.Sync()
	same(t, deliveryIs(t, ann, thread, bob.Address, lwe.Sent), "")
	ann.PutMail(reportOn(mail, bob.Address, "delayed", "4.4.1"))
	ann.Sync()
	textHas(t, deliveryIs(t, ann, thread, bob.Address, lwe.Sent), "still trying")
	bob.PutMail(mail)
	o.Settle()
	same(t, deliveryIs(t, ann, thread, bob.Address, lwe.Delivered), "")
	hasNoNotice(t, ann)
}

func TestABounceWithoutOurIDsIsMatchedAndActsOnce(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "")
	rewritten := withoutHeaders(bob.TakeMail()[0], "Message-ID|References|X-LWE|Content-Type")
	ann.PutMail(reportOn(rewritten, bob.Address, "failed", "5.2.2"))
	ann.Sync()
	ann.IsTold("their mailbox is full")
	o.Must(ann.Engine.Resend(thread))
	ann.Sync()
	o.Server.Renumber(ann.Address, "") // the old bounce is read again
	ann.Sync()
	deliveryIs(t, ann, thread, bob.Address, lwe.Sent)
}

func TestTheBounceOfAHandWrittenReplyIsNotTakenForOurs(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "")
	o.Settle()
	bob.Done("read", "back", nil)
	reply := crlf("Subject: Re: Read: Memo [LWE " + thread + "]\nReferences: <lwe.00ff@lwe.invalid>\n\nThanks")
	bob.PutMail(reportOn(reply, ann.Address, "failed", "5.7.1"))
	bob.Sync()
	deliveryIs(t, bob, thread, ann.Address, lwe.Sent)
}

func TestOtherPeoplesBouncesAndOddMailChangeNothing(t *testing.T) {
	var files []string
	for _, folder := range []string{"bounces", "mime", "autoreplies"} {
		found, _ := filepath.Glob(filepath.Join("..", "..", "shared", "samples", "mail", folder, "*.eml"))
		files = append(files, found...)
	}
	if len(files) == 0 {
		t.Skip("../shared/samples is not beside this checkout")
	}
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "")
	for _, file := range files {
		raw, err := os.ReadFile(file)
		o.Must(err)
		// an mbox's first line is no part of the mail
		ann.PutMail(regexp.MustCompile(`^From .*\n`).ReplaceAll(raw, nil))
	}
	same(t, ann.Sync().Sent, 0)
	hasNoNotice(t, ann)
	deliveryIs(t, ann, thread, bob.Address, lwe.Sent)
	same(t, len(o.Server.Mails(ann.Address, "")), len(files))
}

func TestAQuotaPausesTheWholeQueue(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	tries := 0
	meddle(o, ann, func(string, []byte) error { tries++; return nil })
	recordMemo(o, ann, bob.Address, "")
	recordMemo(o, ann, cy.Address, "")
	last := recordMemo(o, ann, dee.Address, "")
	o.Server.SetQuota(1)
	same(t, ann.Sync().Queued, 2)
	ann.IsTold("Daily user sending limit exceeded")
	textHas(t, deliveryIs(t, ann, last, dee.Address, lwe.Queued), "after 2 Mar 10:00")
	textHas(t, failedChecks(ann.Engine.Doctor(t.Context())), "Sending from ann@example.org")
	o.Server.SetQuota(-1)
	o.Shift(50 * time.Minute)
	ann.Sync()
	same(t, tries, 2)
	o.Shift(11 * time.Minute)
	o.Settle()
	cy.Sees("read ready")
	dee.Sees("read ready")
}

func inviteMany(o *office.Office, host *office.Person, count int) {
	o.T.Helper()
	for i := range count {
		o.Must(host.Engine.Invite(fmt.Sprintf("guest%d@example.org", i)))
	}
}

func TestAProvidersRateAndDailyCapHoldAcrossRestarts(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	var times []time.Time
	note := func(string, []byte) error { times = append(times, o.Now()); return nil }
	meddle(o, ann, note)
	rationed(o, ann)
	inviteMany(o, ann, 205)
	same(t, ann.Sync().Sent, 200)
	for i := range times[10:] {
		if gap := times[i+10].Sub(times[i]); gap < time.Minute {
			t.Fatalf("11 mails went within %v", gap)
		}
	}
	meddle(o, ann, note)
	thread := recordMemo(o, ann, bob.Address, "")
	o.Shift(23 * time.Hour)
	same(t, ann.Sync().Sent, 0)
	textHas(t, deliveryIs(t, ann, thread, bob.Address, lwe.Queued), "after 3 Mar 09:00")
	o.Shift(time.Hour)
	same(t, ann.Sync().Sent, 6)
}

func TestLoopbackHasNoRateLimit(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	meddle(o, ann, func(string, []byte) error { return nil })
	inviteMany(o, ann, 205)
	began := o.Now()
	same(t, ann.Sync().Sent, 205)
	same(t, o.Now().Sub(began) < time.Second, true) // any wait would have shifted the office's clock
}

func TestACorrectedAddressEndsItsTroubleAndGetsNoMoreMail(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, cy, wrong := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("bobb")
	misaddressed := func() string {
		thread := ann.New(o.Path(orderPath), office.Roles{"manager": {wrong}, "director": {cy}})
		ann.Done("request", "", nil)
		ann.Sync()
		ann.PutMail(reportOn(wrong.TakeMail()[0], wrong.Address, "failed", "5.1.1"))
		ann.Sync()
		ann.IsTold("lwe reassign " + thread)
		same(t, ann.Status(thread).Delivery, lwe.Bounced)
		o.Must(ann.Engine.Reassign(thread, office.Roles{"manager": {bob}}.Named(), ""))
		o.Settle(ann, bob, cy)
		return thread
	}
	thread := misaddressed()
	same(t, ann.Status(thread).Delivery, lwe.Delivered)
	troubled, err := ann.Engine.Overview(t.Context(), lwe.Query{Trouble: true})
	o.Must(err)
	same(t, troubled.Total, 0)
	turnedDown(t, ann.Engine.Resend(thread), "nothing is missing")
	bob.Done("approve", "reject", nil)
	o.Settle(ann, bob, cy)
	ann.Knows(thread, "finished", "request", "approve")
	same(t, len(wrong.TakeMail()), 0)

	// The address was right after all, and its mailbox has been put in order.
	thread = misaddressed()
	o.Must(ann.Engine.Reassign(thread, office.Roles{"manager": {wrong}}.Named(), ""))
	o.Settle()
	wrong.Sees("approve ready")
}
