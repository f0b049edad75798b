package lwe_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const quickOffer = "Terms: 30 days\n\nGoods: chairs\n\nPrice: 100\n"

// sendsQuickly sends offer.txt, and returns the thread.
func sendsQuickly(o *office.Office, from *office.Person, route lwe.QuickRoute, to ...*office.Person) string {
	o.T.Helper()
	route.Files = []string{filepath.Join(o.T.TempDir(), "offer.txt")}
	o.Must(os.WriteFile(route.Files[0], []byte(quickOffer), 0o600))
	for _, person := range to {
		route.To = append(route.To, person.Address)
	}
	handover, err := from.Engine.Send(o.T.Context(), route)
	o.Must(err)
	o.Settle()
	return handover.Thread
}

// endsQuickly checks that the sender has had the result as a letter, and that their last task ends the thread with it.
func endsQuickly(o *office.Office, sender *office.Person, thread, activity, result string) {
	o.T.Helper()
	subject := []byte("Subject: " + strings.ToUpper(result[:1]) + result[1:] + ": offer.txt")
	mail := sender.TakeMail()
	other := func(m []byte) bool { return !bytes.Contains(m, subject) || bytes.Contains(m, []byte(".lwe")) }
	if n := len(slices.DeleteFunc(slices.Clone(mail), other)); n != 1 {
		o.T.Errorf("%d of the sender's %d mails have %q", n, len(mail), subject)
	}
	sender.Done(activity, "", nil)
	o.Settle()
	if status := sender.Status(thread); status.State != "finished" || status.Result != result {
		o.T.Errorf("the thread is %s with %q, want %q", status.State, status.Result, result)
	}
	sender.Sees()
}

func quickComments(page lwe.TaskPage) (texts []string) {
	for _, comment := range page.Comments {
		texts = append(texts, comment.Text)
	}
	slices.Sort(texts)
	return texts
}

func TestAQuickApprovalGoesToOneAfterAnother(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := sendsQuickly(o, ann, lwe.QuickRoute{Purpose: lwe.ToApprove, Due: "Friday", Message: "{subject}: is #2 OK?"}, bob, cy)
	cy.Sees()
	page := bob.Start("approve_1")
	if !page.Origin.Known || page.Due.Format(time.DateOnly) != "2026-03-06" || page.Files[0].Editable ||
		page.Fields.Get("message").String() != "{subject}: is #2 OK?" {
		t.Errorf("Bob's task is %+v", page)
	}
	bob.Done("approve_1", "approve", nil)
	o.Settle()
	cy.Done("approve_2", "approve", nil)
	o.Settle()
	endsQuickly(o, ann, thread, "result", "approved")
}

func TestOneRejectionEndsAQuickApprovalThatNeedsEveryone(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	thread := sendsQuickly(o, ann, lwe.QuickRoute{Purpose: lwe.ToApprove, AtOnce: true}, bob, cy, dee)
	bob.Done("approve_1", "approve", nil)
	o.Settle()
	ann.Sees("result waiting 1/3")
	cy.Records("approve_2", lwe.Input{Outcome: "reject", Comment: "Too dear"})
	o.Settle()
	ann.Sees("refusal ready")
	if got := quickComments(ann.Start("refusal")); !slices.Equal(got, []string{"Too dear"}) {
		t.Errorf("Ann reads %q", got)
	}
	endsQuickly(o, ann, thread, "refusal", "rejected")
	dee.Sees()
}

func TestTwoOfThreeDecideAQuickApprovalEitherWay(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	for _, story := range []struct{ last, activity, result, first string }{
		{"approve", "result", "approved", "Fine"}, {"reject", "refusal", "rejected", "No"},
	} {
		thread := sendsQuickly(o, ann, lwe.QuickRoute{Purpose: lwe.ToApprove, Need: 2}, bob, cy, dee)
		bob.Records("approve_1", lwe.Input{Outcome: "reject", Comment: "No"})
		cy.Records("approve_2", lwe.Input{Outcome: "approve", Comment: "Fine"})
		o.Settle()
		ann.Sees("result waiting 1/2", "refusal waiting 1/2")
		dee.Records("approve_3", lwe.Input{Outcome: story.last, Comment: "So be it"})
		o.Settle()
		ann.Sees(story.activity + " ready")
		if got := quickComments(ann.Start(story.activity)); !slices.Equal(got, []string{story.first, "So be it"}) {
			t.Errorf("Ann reads %q", got)
		}
		endsQuickly(o, ann, thread, story.activity, story.result)
	}
}

func TestQuickEditsComeBackMergedAlsoWhenTooFewAnswer(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, cy, dee, eve := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee"), o.Person("eve")
	for _, story := range []struct {
		need             int
		activity, result string
	}{{4, "result", "answered"}, {3, "refusal", "declined"}} {
		thread := sendsQuickly(o, ann, lwe.QuickRoute{Purpose: lwe.ToEdit, Need: story.need}, bob, cy, dee, eve)
		bob.Writes("edit_1", "offer.txt", strings.Replace(quickOffer, "30", "14", 1))
		cy.Writes("edit_2", "offer.txt", strings.Replace(quickOffer, "100", "120", 1))
		bob.Done("edit_1", "done", nil)
		cy.Done("edit_2", "done", nil)
		dee.Done("edit_3", "decline", nil)
		eve.Done("edit_4", "decline", nil)
		o.Settle()
		const merged = "Terms: 14 days\n\nGoods: chairs\n\nPrice: 120\n"
		if got := ann.Reads(story.activity, "offer.txt"); got != merged {
			t.Errorf("with %d needed, Ann gets %q", story.need, got)
		}
		endsQuickly(o, ann, thread, story.activity, story.result)
		var kept bytes.Buffer
		if o.Must(ann.Engine.SaveFile(thread, "offer.txt", &kept)); kept.String() != merged {
			t.Errorf("with %d needed, the finished thread has %q", story.need, &kept)
		}
	}
}

func TestAQuickRouteThatCannotBeSentLeavesNoThread(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, file := o.Person("ann"), filepath.Join(t.TempDir(), "offer.txt")
	o.Must(os.WriteFile(file, nil, 0o600))
	for want, spoil := range map[string]func(*lwe.QuickRoute){
		"no file to send":        func(r *lwe.QuickRoute) { r.Files = nil },
		"there is no file /":     func(r *lwe.QuickRoute) { r.Files = append(r.Files, file+"x") },
		"nobody is named":        func(r *lwe.QuickRoute) { r.To = nil },
		"not a mail address":     func(r *lwe.QuickRoute) { r.To = []string{"bob"} },
		"named twice":            func(r *lwe.QuickRoute) { r.To = append(r.To, "Bob <BOB@example.org>") },
		"2 cannot answer":        func(r *lwe.QuickRoute) { r.Need = 2 },
		"approve, comment, edit": func(r *lwe.QuickRoute) { r.Purpose = "sign" },
		"has passed":             func(r *lwe.QuickRoute) { r.Due = "2020-01-01" },
	} {
		route := lwe.QuickRoute{Files: []string{file}, To: []string{"bob@example.org"}, Purpose: lwe.ToComment}
		spoil(&route)
		if _, err := ann.Engine.Send(t.Context(), route); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if threads, err := ann.Engine.Threads(); err != nil || len(threads) > 0 {
		t.Errorf("Ann has %+v, %v", threads, err)
	}
}
