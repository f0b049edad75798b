package examples_test

import (
	"testing"
	"time"

	"example.org/lwe/examples/internal/office"
)

func leave(kind, lastDay, days string) office.Work {
	return office.Work{Fields: office.Fields{
		"name": "Ann Okafor", "kind": kind, "first_day": "2027-07-05", "last_day": lastDay, "working_days": days,
	}}
}

func TestLeaveRequest(t *testing.T) {
	thread, people := firm(t, "Ann", "Bob", "Pat")
	ann, bob, pat := people[0], people[1], people[2]
	roles, approve := office.Roles{"manager": bob, "personnel": pat}, office.Work{Outcome: "approve"}

	// Her manager is away, so he is reminded, and then Personnel decides.
	thread.later(14 * 24 * time.Hour)
	thread.start(ann, "Leave request", roles)
	thread.refused(ann, "request", leave("holiday", "2027-07-01", "5"), "last_day >= first_day")
	thread.refused(ann, "request", leave("holiday", "2027-07-09", "6"), "working_days")
	thread.do(ann, "request", leave("holiday", "2027-07-09", "5"))
	thread.later(8*24*time.Hour + 12*time.Hour)
	thread.wasSent(bob, "Reminder")
	thread.later(0)
	thread.do(pat, "approve", approve)
	thread.do(pat, "record", office.Work{Fields: office.Fields{"days_left": "12"}})
	thread.ended(ann, "granted", "request approve record")
	thread.wasSent(ann, "Subject: Your leave is granted")

	// Unpaid leave needs Personnel's agreement too, and the second try is refused.
	thread.start(ann, "Leave request", roles)
	thread.do(ann, "request", leave("unpaid leave", "2027-07-09", "5"))
	thread.do(bob, "approve", approve)
	thread.do(pat, "agree", office.Work{Outcome: "return", Comment: "You have holiday left."})
	thread.do(ann, "request", leave("holiday", "2027-07-09", "5"))
	thread.do(bob, "approve", office.Work{Outcome: "refuse"})
	thread.ended(ann, "refused", "request approve agree request approve")
	thread.wasSent(ann, "Subject: Your leave was refused")
}
