package examples_test

import (
	"testing"
	"time"

	"example.org/lwe/examples/internal/office"
	"example.org/lwe/lwe"
)

func TestDissertationArchive(t *testing.T) { archive(t, office.Open) }

func archive(t *testing.T, open func() (*office.Office, error)) {
	thread, people := firmOn(t, open, "Rea", "Lia", "Sol", "Pat", "Alex")
	rea, lia, sol, pat, alex := people[0], people[1], people[2], people[3], people[4]
	roles := office.Roles{"librarian": lia, "scanner": sol, "producer": pat, "author": alex}
	thread.later(400 * day)
	today := thread.office.Now()
	recorded := func(form string, embargo time.Duration) office.Work {
		fields := office.Fields{
			"thesis.title": "On Tides", "thesis.author": "Alex Petrou", "thesis.institution": "Patras",
			"thesis.awarded": today.Format(time.DateOnly), "form": form,
		}
		if embargo > 0 {
			fields["embargo_until"] = today.Add(embargo).Format(time.DateOnly)
		}
		return office.Work{Fields: fields}
	}
	fulltext := map[string]string{"fulltext.pdf": "%PDF-1.7"}
	signal := func(name string) {
		t.Helper()
		check(t, lia.Engine.Signal(thread.id, name, lwe.Input{}))
		check(t, thread.office.Settle(t.Context()))
	}

	// A printed one is scanned, waits out its embargo, and is corrected later under the same number.
	thread.start(rea, "Dissertation archive", roles)
	thread.refused(rea, "record", recorded("print", 4*365*day), "embargo_until must meet the rule")
	thread.do(rea, "record", recorded("print", 365*day))
	thread.do(lia, "catalogue", office.Work{Fields: office.Fields{"keywords": "tides, moon"}})
	thread.do(sol, "digitise", office.Work{Add: fulltext})
	thread.refused(lia, "publish", office.Work{}, "may not start before")
	thread.later(30 * day)
	thread.do(lia, "publish", office.Work{})
	thread.wasSent(alex, "permanent number ND-00001")
	signal("update")
	thread.do(lia, "revise", office.Work{Fields: office.Fields{"thesis.title": "On the Tides"}})
	thread.do(lia, "publish", office.Work{})
	signal("close")
	thread.ended(rea, "archived", "record catalogue digitise publish revise publish")
	thread.fileHas(rea, "record.txt", "Number: ND-00001", "Title: On the Tides", "Keywords: tides; moon")

	// A digital one is published at once, under the next number.
	thread.start(rea, "Dissertation archive", roles)
	thread.do(rea, "record", recorded("digital", 0))
	thread.do(lia, "catalogue", office.Work{})
	thread.do(pat, "produce", office.Work{Outcome: "done", Add: fulltext})
	thread.do(lia, "publish", office.Work{})
	thread.fileHas(rea, "record.txt", "Number: ND-00002")
}
