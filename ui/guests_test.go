package ui

import (
	"bytes"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
)

const signOff = `
name: Sign-off
roles: {author: starter, client: {guest: true}}
fields: {order_no: text}
activities:
  write: {by: author, next: decide}
  decide: {by: client, edit: [order_no], outcomes: {approve: end, return: write}}`

func (o *office) guestReplies(to colleague, text string) {
	letter := must(docpkg.ReadReply(o.server.Take("gus@example.org")[0]))
	o.server.Deliver(to.address, "", []byte("From: gus@example.org\r\nSubject: Re: "+letter.Subject+"\r\n\r\n"+text))
	must(to.Sync(o.t.Context()))
}

func TestTheWitnessSettlesAnUnclearReplyInOneClick(t *testing.T) {
	o := newOffice(t)
	ann := o.person("ann")
	thread := ann.begins(loadPath(t, signOff), "client", "gus@example.org")
	ann.does(lwe.Input{})
	o.guestReplies(ann, "Looks fine to me, go ahead!")
	s := ann.opensWindow()
	s.sees("A reply needs your word", "Looks fine to me, go ahead!", "its first line is not just one of the outcomes")
	s.presses("Ask again…")
	s.keys("Is that a yes?")
	s.presses("Send the letter")
	s.losesSightOf("A reply needs your word")
	must(ann.Sync(t.Context()))
	if !bytes.Contains(o.server.Mails("gus@example.org", "")[0], []byte("Is that a yes?")) {
		t.Error("the second letter lacks Ann's words")
	}
	o.guestReplies(ann, "Yes, it is.\r\norder no: 4711")
	s.presses("Read the reply")
	s.presses("Record “Approve”")
	s.sees("Finished", "Witnessed", "By plain reply, recorded by you", "DKIM: not signed", "Save the reply…", "4711")
	if last := must(ann.Status(thread)).History[1]; last.By != "gus@example.org" || last.Outcome != "approve" {
		t.Errorf("the step is %+v", last)
	}
}

func TestStartingByMailIsSetUpInTheSettings(t *testing.T) {
	o := newOffice(t)
	ann := o.person("ann")
	must(ann.Publish(loadPath(t, signOff)))
	s := ann.opensWindow()
	s.presses("Settings")
	s.presses("Set up…")
	s.types("Words in the subject", "Offer")
	s.presses("Start from now on")
	s.sees("Mail to ann@example.org with “Offer” in its subject")
	o.server.Deliver(ann.address, "", []byte("From: gus@example.org\r\nTo: ann@example.org\r\nSubject: An offer, please\r\nDate: "+
		time.Now().Format(time.RFC1123Z)+"\r\n\r\nFor ten chairs."))
	must(ann.Sync(t.Context()))
	s.presses("To do")
	s.presses("Open the first")
	s.sees("mail.txt", "gus@example.org", "Ordinary letter")
}
