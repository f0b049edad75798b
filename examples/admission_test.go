package examples_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.org/lwe/examples/internal/office"
)

const day = 24 * time.Hour

func TestGraduateAdmission(t *testing.T) { admission(t, office.Open) }

func admission(t *testing.T, open func() (*office.Office, error)) {
	thread, people := firmOn(t, open, "Cora", "Sam", "Dev", "Dora", "Ned")
	cora, sam, dev, dora := people[0], people[1], people[2], people[3]
	staff := filepath.Join(t.TempDir(), "staff.csv")
	check(t, os.WriteFile(staff, []byte("email,skills\nned@example.org,networks\ndev@example.org,databases\n"+
		"dora@example.org,theory; databases\n"), 0o600))
	_, err := cora.Engine.ImportStaff(staff)
	check(t, err)
	application := office.Work{Add: map[string]string{"recommendation.txt": "Excellent."}, Fields: office.Fields{
		"applicant.name": "Sam Rao", "applicant.phone": "555 0100", "stream": "databases", "qualifications": "BSc",
	}}

	// An application is completed, reviewed by the two who know databases, and accepted after an interview.
	thread.later(300 * day)
	thread.start(sam, "Graduate admission", office.Roles{"coordinator": cora})
	thread.do(sam, "apply", application)
	thread.do(cora, "check", office.Work{Outcome: "incomplete", Fields: office.Fields{"missing": "Your address"}})
	thread.do(sam, "resubmit", office.Work{Fields: office.Fields{"applicant.address": "1 Lake Road"}})
	thread.do(cora, "check", office.Work{Outcome: "complete"})
	thread.do(dev, "review", office.Work{Fields: office.Fields{"verdict": "interview", "remarks": "Thin on theory"}})
	if seen := thread.fields(dora).String(); strings.Contains(seen, "Thin") || strings.Contains(seen, "555") {
		t.Errorf("a reviewer sees %s", seen)
	}
	thread.later(280 * day) // Dora is reminded, and then passed over
	thread.wasSent(dora, "Subject: Reminder: Review the application")
	interview := thread.office.Now().Add(5 * day).Format(time.DateOnly)
	thread.do(cora, "decide", office.Work{Outcome: "interview", Fields: office.Fields{"interview_on": interview}})
	thread.do(sam, "acknowledge", office.Work{})
	thread.refused(cora, "interview", office.Work{Outcome: "accept"}, "may not start before")
	thread.later(274 * day)
	thread.do(cora, "interview", office.Work{Outcome: "accept"})
	thread.ended(sam, "admitted", "apply check resubmit check review decide acknowledge interview")
	thread.wasSent(sam, "a place in the databases stream")
	if seen := thread.fields(sam).String(); strings.Contains(seen, "Thin") {
		t.Errorf("the student sees %s", seen)
	}

	// One that is not completed in time lapses, and is removed half a year later.
	thread.start(sam, "Graduate admission", office.Roles{"coordinator": cora})
	thread.do(sam, "apply", application)
	thread.do(cora, "check", office.Work{Outcome: "incomplete"})
	thread.later(250 * day)
	thread.ended(cora, "lapsed", "apply check")
	thread.wasSent(sam, "Subject: Your application has lapsed")
	if thread.fields(cora).IsEmpty() {
		t.Error("the application was removed at once")
	}
	thread.later(60 * day)
	if left := thread.fields(cora); !left.IsEmpty() {
		t.Errorf("the coordinator still has %s", left)
	}
}
