package lwe_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/workbook"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

const suppliesPath = `
name: Order
title: "{item}"
retain: 30d
roles: {clerk: starter, manager: {}}
fields: {item: text, price: money, needed: date, urgent: bool, margin: text, parts: {type: list, of: text}}
activities:
  ask: {by: clerk, next: approve}
  approve: {by: manager, due: 2d, hide: [margin, files/private.txt], next: end}`

// orders starts a thread and sends it to the manager.
func orders(o *office.Office, clerk *office.Person, manager string, in lwe.Input, files ...string) string {
	o.T.Helper()
	thread, err := clerk.Engine.New(o.Path(suppliesPath, files...), "", lwe.Input{Roles: map[string][]string{"manager": {manager}}})
	o.Must(err)
	clerk.Records("ask", in)
	return thread.ID
}

func item(name string) lwe.Input { return lwe.Input{Fields: office.Fields{"item": name}} }

func rowsOf(o *office.Office, p *office.Person, q lwe.Query) []lwe.OverviewRow {
	o.T.Helper()
	table, err := p.Engine.Overview(o.T.Context(), q)
	o.Must(err)
	if q.Limit == 0 && table.Total != len(table.Rows) {
		o.T.Fatalf("%+v gives %d rows, and counts %d", q, len(table.Rows), table.Total)
	}
	return table.Rows
}

func lists(o *office.Office, p *office.Person, q lwe.Query, want string) {
	o.T.Helper()
	var titles []string
	for _, row := range rowsOf(o, p, q) {
		titles = append(titles, row.Title)
	}
	if got := strings.Join(titles, ", "); got != want {
		o.T.Errorf("for %s, %+v lists %q, want %q", p.Address, q, got, want)
	}
}

func TestTheOverviewShowsWhoHasWhatAndWhatIsLateOrLost(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	orders(o, ann, cy.Address, item("desk"))
	o.Settle()
	cy.Done("approve", "", nil)
	lamp := orders(o, ann, bob.Address, item("Lamp"))
	o.Settle()
	o.Shift(24 * time.Hour)
	tuesday := o.Now()
	orders(o, ann, "nobody@example.org", item("Étagère"))
	o.Settle()
	ann.IsTold("was not delivered")
	o.Shift(36 * time.Hour)

	lists(o, ann, lwe.Query{}, "Étagère, Lamp, desk")
	lists(o, ann, lwe.Query{Sort: lwe.TitleColumn}, "desk, Étagère, Lamp")
	lists(o, ann, lwe.Query{Sort: lwe.TitleColumn, Reverse: true, Offset: 1, Limit: 1}, "Étagère")
	lists(o, ann, lwe.Query{Sort: lwe.DueColumn}, "Lamp, Étagère, desk")
	lists(o, ann, lwe.Query{Sort: lwe.HolderColumn, Reverse: true}, "Étagère, Lamp, desk")
	lists(o, ann, lwe.Query{Sort: lwe.MailColumn, Reverse: true}, "Lamp, desk, Étagère")
	lists(o, ann, lwe.Query{Late: true}, "Lamp")
	lists(o, ann, lwe.Query{Holder: "BOB@example.org", Path: "order"}, "Lamp")
	lists(o, ann, lwe.Query{States: []patterns.State{patterns.Finished, patterns.Cancelled}}, "desk")
	lists(o, ann, lwe.Query{Since: tuesday}, "Étagère")
	lists(o, ann, lwe.Query{Before: tuesday, Search: "order", Mine: true}, "Lamp, desk")
	lists(o, bob, lwe.Query{Mine: true}, "")
	lost := rowsOf(o, ann, lwe.Query{Trouble: true})
	same(t, fmt.Sprint(len(lost), lost[0].Trouble[0].To, lost[0].Delivery, lost[0].Late), "1nobody@example.orgbouncedfalse")
	facets, err := ann.Engine.Facets()
	o.Must(err)
	same(t, fmt.Sprint(facets), "{[Order] [bob@example.org nobody@example.org]}")

	var calendar strings.Builder
	_, err = ann.Engine.ExportDeadlines(t.Context(), lwe.Query{}, false, &calendar)
	same(t, fmt.Sprint(err), "you have no task with a deadline in these threads, so no calendar was written; others' can be exported too")
	n, err := ann.Engine.ExportDeadlines(t.Context(), lwe.Query{Search: "lamp"}, true, &calendar)
	o.Must(err)
	if n != 1 || !strings.Contains(calendar.String(), "DTSTART:20260304T090000Z\r\nSUMMARY:Approve: Lamp (bob@example.org)\r\n") {
		t.Errorf("%d deadlines:\n%s", n, &calendar)
	}

	o.Must(ann.Engine.Pause(lamp, ""))
	lists(o, ann, lwe.Query{Late: true}, "")
	for _, q := range []lwe.Query{{Path: "Odrer"}, {Sort: "size"}, {States: []patterns.State{"open"}}, {Holder: "bob"}, {Limit: -1}} {
		if _, err := ann.Engine.Overview(t.Context(), q); err == nil {
			t.Errorf("%+v was not refused", q)
		}
	}
}

func TestSearchFindsOnlyWhatOneMayReadAndForgetsWhatIsPurged(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	orders(o, ann, bob.Address, lwe.Input{
		Fields:  office.Fields{"item": "Mikroskop", "margin": "generous", "parts": `["Objektiv", "東京都の倉庫"]`},
		Comment: "We have asked three firms, and Müller in Łódź is the cheapest",
	}, "files/Offer-17.txt", "Gr\xf6\xdfe: quixotic", "files/private.txt", "zanzibar", "files/scan.png", "\x89PNG pixels")
	o.Settle()

	for typed, want := range map[string]string{
		"MIKRO": "", "muller lodz": "Comment by ann@example.org: …three firms, and Müller in Łódź is the cheapest",
		"京都": "Parts: Objektiv; 東京都の倉庫", "offer-17": "File: Offer-17.txt", "GRÖSSE": "Offer-17.txt: ",
		"ann@example.org": "Clerk: ann@example.org", `"quixotic* (mikroskop)`: "",
	} {
		found := rowsOf(o, bob, lwe.Query{Search: typed})
		if len(found) != 1 || strings.TrimPrefix(found[0].FoundIn+": "+found[0].Excerpt, ": ") != want {
			t.Errorf("%q finds %+v, want %q", typed, found, want)
		}
	}
	for _, typed := range []string{"generous", "zanzibar", "private", "pixels", "mikroskop OR tisch", "NOT", "text:mikroskop", `"`, "都京"} {
		lists(o, bob, lwe.Query{Search: typed}, "")
	}
	lists(o, ann, lwe.Query{Search: "generous zanzibar"}, "Mikroskop")

	bob.Records("approve", lwe.Input{Comment: "Splendid"})
	o.Settle()
	lists(o, ann, lwe.Query{Search: "splendid"}, "Mikroskop")
	o.Shift(31 * 24 * time.Hour)
	ann.Sync()
	files, err := filepath.Glob(filepath.Join(ann.Engine.Home(), "lwe.db*"))
	o.Must(err)
	for _, name := range files {
		data, err := os.ReadFile(name)
		o.Must(err)
		if bytes.Contains(data, []byte("anzibar")) || bytes.Contains(data, []byte("ikroskop")) {
			t.Errorf("%s still has words of the purged thread", name)
		}
	}
	lists(o, ann, lwe.Query{Search: "splendid"}, "")
	lists(o, ann, lwe.Query{Search: "bob"}, "Order")
}

func TestTheWorkbookHasRealNumbersAndDatesAndNoFormula(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	orders(o, ann, bob.Address, lwe.Input{Fields: office.Fields{
		"item": "=1+1", "price": "1250.5", "needed": "2026-03-31", "urgent": "yes", "margin": "generous", "parts": `["007", "b"]`,
	}})
	o.Settle()
	o.Shift(84 * time.Hour)
	var file bytes.Buffer
	_, err := bob.Engine.ExportTable(t.Context(), lwe.Query{}, &file)
	o.Must(err)
	book, err := workbook.Open(file.Bytes())
	o.Must(err)
	cells, err := book.Shown("Threads")
	o.Must(err)
	headings, row := map[int]string{}, map[string]string{}
	for _, cell := range cells {
		if cell.Row == 1 {
			headings[cell.Column] = cell.Text
		} else if row[headings[cell.Column]] = cell.Text; cell.Number != "" {
			row[headings[cell.Column]] = "#" + cell.Number
		}
	}
	for heading, want := range map[string]string{
		"Title": "=1+1", "With": bob.Address, "Days late": "#1.5", "Price": "#1250.5", "Needed": "2026-03-31", "Urgent": "TRUE",
		"Parts": "007; b", "Margin": "",
	} {
		same(t, row[heading], want)
	}
}

func TestPastRunsTellWhereTimeGoesAndWhatATaskTakes(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	for _, minutes := range []time.Duration{10, 20, 90} {
		orders(o, ann, bob.Address, item("Lamp"))
		o.Settle()
		o.Shift(time.Hour)
		bob.Start("approve")
		o.Shift(minutes * time.Minute)
		bob.Start("approve")
		bob.Done("approve", "", nil)
	}
	orders(o, ann, bob.Address, item("Desk"))
	o.Settle()
	o.Shift(time.Hour)

	effort, err := bob.Engine.Effort(bob.Task("approve").ID)
	o.Must(err)
	same(t, effort, lwe.Effort{Work: 20 * 60, Worked: 3, Turnaround: 80 * 60, Runs: 3})
	spent, err := ann.Engine.TimeSpent(t.Context(), lwe.Query{}, false)
	o.Must(err)
	same(t, spent[0], lwe.TimeSpent{
		Path: "Order", Activity: "approve", Title: "Approve", Done: 3, Usual: 80 * 60, Longest: 150 * 60, Total: 300 * 60, Open: 1, Waiting: 3600,
	})
	spent, err = ann.Engine.TimeSpent(t.Context(), lwe.Query{Search: "desk"}, true)
	o.Must(err)
	same(t, fmt.Sprint(spent), fmt.Sprint([]lwe.TimeSpent{{Holder: bob.Address, Open: 1, Waiting: 3600}, {Holder: ann.Address, Done: 1}}))
}
