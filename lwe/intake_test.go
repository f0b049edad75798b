package lwe_test

import (
	"strings"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const byMail = `
name: Application
roles: {applicant: {guest: true}, reviewer: {}}
fields: {name: {type: text, required: true}, subject: text, cv: file}
activities:
  apply: {by: applicant, next: review}
  review: {by: reviewer, outcomes: {invite: {notify: applicant, message: "Dear {name}, do come."}, refuse: end}}`

func takesApplications(t *testing.T) (o *office.Office, ann, bob *office.Person, gus *visitor) {
	t.Parallel()
	o = office.New(t)
	ann, bob, gus = o.Person("ann"), o.Person("bob"), newVisitor(o, "gus")
	ann.PutMail(gus.mail(ann.Address, "Subject: An old application", "name: Gus"))
	o.Shift(time.Hour)
	if _, err := ann.Engine.AddIntake(o.Path(byMail), lwe.Intake{}); err == nil || !strings.Contains(err.Error(), "reviewer") {
		t.Errorf("an intake without a reviewer gives %v", err)
	}
	_, err := ann.Engine.AddIntake(o.Path(byMail), lwe.Intake{Subject: "application", Roles: office.Roles{"reviewer": {bob}}.Named()})
	o.Must(err)
	return o, ann, bob, gus
}

func TestAnOrdinaryMailStartsAThreadOnce(t *testing.T) {
	o, ann, bob, gus := takesApplications(t)
	ann.PutMail(
		gus.mail(ann.Address, "Subject: My APPLICATION", "Dear Ann,\n\nName: Gus Grey\n\nI would love to.", "cv.pdf", "%PDF"),
		gus.mail(ann.Address, "Subject: Lunch", "name: Gus"),
		gus.mail("all@example.org", "Subject: Application", "name: Gus"),
		gus.mail(ann.Address, "Subject: Application\nList-Id: <jobs.example.org>", "name: Gus"),
		gus.mail(ann.Address, "Subject: Application\nAuto-Submitted: auto-replied", "name: Gus"))
	o.Server.Deliver(ann.Address, "Junk", gus.mail(ann.Address, "Subject: Application", "name: Spam"))
	o.Settle()
	o.Must(ann.Engine.Rescan())
	o.Settle()
	page := bob.Start("review")
	sameJSON(t, page.Fields, `{"cv":"cv/cv.pdf","name":"Gus Grey","subject":"My APPLICATION"}`)
	same(t, bob.Reads("review", "cv/cv.pdf"), "%PDF")
	if step := ann.Status(page.Thread).History[0]; !strings.Contains(page.Comments[0].Text, "I would love to.") || step.By != gus.Address || !step.Evidence {
		t.Errorf("the comments are %+v, after %+v", page.Comments, step)
	}
	gus.gets(0)
	bob.Done("review", "invite", nil)
	o.Server.Deliver(ann.Address, "", gus.reply(gus.reads("Dear Gus Grey, do come."), "Thanks for taking my application"))
	o.Settle()
	bob.Sees()

	o.Must(ann.Engine.RemoveIntake("application"))
	ann.PutMail(gus.mail(ann.Address, "Subject: Application", "name: Gus"))
	o.Settle()
	bob.Sees()
}

func TestAnApplicantIsAskedForWhatTheirMailLacks(t *testing.T) {
	o, ann, bob, gus := takesApplications(t)
	ann.PutMail(gus.mail(ann.Address, "Subject: Application", "See attached.", "cv.pdf", "%PDF", "letter.txt", "Hello"))
	o.Settle()
	bob.Sees()
	gus.answers(gus.reads("It has arrived", "name is required"), "Done\nName: Gus Grey")
	same(t, bob.Reads("review", "letter.txt"), "Hello")
	same(t, bob.Start("review").Comments[0].Text, "See attached.")
}

func TestOneSenderStartsOnlySoManyThreadsADay(t *testing.T) {
	o, ann, _, gus := takesApplications(t)
	for range 12 {
		ann.PutMail(gus.mail(ann.Address, "Subject: Application", ""))
	}
	ann.Sync()
	ann.IsTold("one sender may start 10 threads a day")
	gus.gets(10)
	same(t, len(o.Server.Mails(ann.Address, "")), 13)
}
