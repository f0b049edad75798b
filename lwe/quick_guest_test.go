package lwe_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// replier is a recipient without LWE, who answers their latest letter.
type replier struct {
	office.Person
	o      *office.Office
	letter *docpkg.Reply
}

func newReplier(o *office.Office, name string) *replier {
	return &replier{Person: office.Person{Address: name + "@example.org"}, o: o}
}

// reads takes the only mail, whose subject or text must hold each of the given.
func (r *replier) reads(texts ...string) {
	r.o.T.Helper()
	mail := r.o.Server.Take(r.Address)
	if len(mail) != 1 {
		r.o.T.Fatalf("%s has %d mails, want one", r.Address, len(mail))
	}
	letter, err := docpkg.ReadReply(mail[0])
	r.o.Must(err)
	for _, text := range texts {
		if !strings.Contains(letter.Subject+letter.Text, text) {
			r.o.T.Fatalf("the letter lacks %q:\n%s\n%s", text, letter.Subject, letter.Text)
		}
	}
	r.letter = letter
}

// answers replies, with an edited offer unless that is "".
func (r *replier) answers(text, offer string) {
	raw := fmt.Sprintf("From: %s\nTo: %s\nSubject: Re: %s\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n%s\n",
		r.Address, r.letter.From, r.letter.Subject, text)
	if offer != "" {
		raw += "--B\nContent-Disposition: attachment; filename=\"offer (1).txt\"\nContent-Transfer-Encoding: base64\n\n" +
			base64.StdEncoding.EncodeToString([]byte(offer)) + "\n"
	}
	r.o.Server.Deliver(r.letter.From, "", []byte(strings.ReplaceAll(raw+"--B--\n", "\n", "\r\n")))
	r.o.Settle()
}

func (r *replier) hasNoMail() {
	r.o.T.Helper()
	if mail := r.o.Server.Take(r.Address); len(mail) > 0 {
		r.o.T.Errorf("%s has got:\n%s", r.Address, mail[0])
	}
}

func TestOnAQuickRouteOneEditsInLWEAndOneByPlainReply(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, gus := o.Person("ann"), o.Person("bob"), newReplier(o, "gus")
	route := lwe.QuickRoute{Purpose: lwe.ToEdit, AtOnce: true, Due: "tomorrow", Message: "Mind the price"}
	thread := sendsQuickly(o, ann, route, bob, &gus.Person)
	gus.reads("offer.txt", "Mind the price", "3 March")
	bob.Writes("edit_1", "offer.txt", strings.Replace(quickOffer, "30", "14", 1))
	bob.Done("edit_1", "done", nil)
	o.Shift(48 * time.Hour)
	o.Settle()
	gus.reads("Reminder")
	gus.answers("Done\n\nI raised it.", strings.Replace(quickOffer, "100", "120", 1))

	if got := ann.Reads("result", "offer.txt"); got != "Terms: 14 days\n\nGoods: chairs\n\nPrice: 120\n" {
		t.Errorf("Ann gets %q", got)
	}
	if comments := ann.Start("result").Comments; len(comments) != 1 || comments[0].Text != "I raised it." {
		t.Errorf("Ann reads %+v", comments)
	}
	endsQuickly(o, ann, thread, "result", "answered")
}

func TestAPlainReplyRejectsWhatSomeoneWithLWEApproved(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, bob, gus, hal := o.Person("ann"), o.Person("bob"), newReplier(o, "gus"), newReplier(o, "hal")
	thread := sendsQuickly(o, ann, lwe.QuickRoute{Purpose: lwe.ToApprove}, ann, bob, &gus.Person, &hal.Person)
	ann.Done("approve_1", "approve", nil) // as whoever tries it out on themselves does
	o.Settle()
	gus.hasNoMail()
	bob.Records("approve_2", lwe.Input{Outcome: "approve", Comment: "Fine by me"})
	o.Settle()
	gus.reads("Fine by me")
	gus.answers("Reject.\n\nToo dear", "")
	if got := quickComments(ann.Start("refusal")); len(got) != 2 || got[1] != "Too dear" {
		t.Errorf("Ann reads %q", got)
	}
	endsQuickly(o, ann, thread, "refusal", "rejected")
	hal.hasNoMail()
}

func TestTheSenderChoosesBetweenTwoGuestsEditsAndTheThirdIsLetOff(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, gus, hal, ida := o.Person("ann"), newReplier(o, "gus"), newReplier(o, "hal"), newReplier(o, "ida")
	thread := sendsQuickly(o, ann, lwe.QuickRoute{Purpose: lwe.ToEdit, Need: 2}, &gus.Person, &hal.Person, &ida.Person)
	gus.reads()
	gus.answers("Done", "Gus's\n")
	hal.reads()
	hal.answers("Done", "Hal's\n")
	ida.reads()
	o.Must(ann.Engine.Keep(ann.Start("result").ID, "offer.txt", hal.Address))
	endsQuickly(o, ann, thread, "result", "answered")
	var kept strings.Builder
	if o.Must(ann.Engine.SaveFile(thread, "offer.txt", &kept)); kept.String() != "Hal's\n" {
		t.Errorf("the thread ends with %q", kept.String())
	}
	ida.reads("no longer needed")
}
