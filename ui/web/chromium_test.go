//go:build realmail

package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"example.org/lwe/lwe"
)

var (
	desktop = screenSize{Width: 1280, Height: 800, PixelRatio: 1}
	phone   = screenSize{Width: 360, Height: 740, PixelRatio: 1, Mobile: true, Touch: true}
)

func TestChromiumCompletesTasksAtDesktopSize(t *testing.T) { completesTasks(t, desktop) }
func TestChromiumCompletesTasksAtPhoneSize(t *testing.T)   { completesTasks(t, phone) }

func completesTasks(t *testing.T, size screenSize) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	offer := ann.begins(review, "offer.txt", "30 days\n")
	ann.does(lwe.Input{Fields: map[string]string{"price": "100"}})
	bob.does(lwe.Input{Fields: map[string]string{"price": "90"}, Comment: "Shorter terms, please."}, "offer.txt", "14 days\n")
	expenses := ann.begins(claim)
	s, _ := ann.serves(Options{})

	c := newChromium(t, size)
	c.opens(must(Pair(ann.Engine)).URL)
	c.looksRight("pairing")
	c.presses("Sign in on this device")
	c.sees("Claim your expenses", "1 of 2 components")
	c.looksRight("todo")
	claimsExpenses(c)
	o.settle()
	status := must(bob.Status(expenses))
	if status.Fields.Get("total").Float() != 1329 || status.Fields.Get("trip").Get("from").String() != "2026-03-03" ||
		status.History[0].Comment != "Soon, please" || bob.reads(expenses, "receipt/Tromsø.pdf") != "%PDF" {
		t.Errorf("Bob gets %s after %+v", status.Fields, status.History)
	}

	c.presses("Collect the answers")
	c.sees("Still owed")
	c.looksRight("waiting")
	ignoresAnotherSite(c, s.URL()+"task/"+ann.firstTask())
	cy.does(lwe.Input{Fields: map[string]string{"price": "120"}}, "offer.txt", "60 days\n")
	settlesClashes(c)
	if status := must(ann.Status(offer)); status.Result != "accepted" || ann.reads(offer, "offer.txt") != "21 days\n" {
		t.Errorf("the offer is %+v", status)
	}
	c.presses("Threads")
	c.sees("Finished: accepted")
	c.looksRight("threads")
	c.presses("Offer review")
	c.sees("Shorter terms, please.", "Price 120.00")
	c.looksRight("thread")
	c.presses("offer.txt")
	c.hasDownloaded("offer.txt", "21 days\n")
}

func claimsExpenses(c *chromium) {
	c.presses("Claim your expenses")
	c.presses("Start")
	c.types("Purpose", "the fair in Tromsø")
	c.presses("Finish…")
	c.sees("Nothing was sent", "From is required")
	c.looksRight("faults")
	c.picks("Urgent", "Yes")
	drive[struct{}](c, http.MethodPost, "/execute/sync", // a phone's date picker is not part of the page
		script(`document.querySelector("[type=date]").value = "2026-03-03"`))
	c.types("What", "Train")
	c.picks("Kind", "travel")
	c.types("Price", "64,50")
	c.types("Count", "2")
	c.sees("Total 129.00", "Draft saved") // without a button
	c.presses("Add a row to Lines")
	c.sees("Lines, row 2")
	c.types("What", "Hotel")
	c.types("Price", "1200")
	c.types("Manager", "bob@example.org")
	c.types("Your comment", "Soon, please")
	c.presses("History") // at once: what was typed last must not be lost
	c.presses("Open task")
	c.sees("Total 1 329.00")
	c.uploads("Upload a file for Receipt", "Tromsø.pdf", "%PDF")
	c.looksRight("form")
	c.presses("Ask someone first…")
	c.sees("Whom to ask")
	c.looksRight("ask")
	c.presses("Back")
	c.presses("Finish…")
	c.sees("Finish and send?", "Tromsø.pdf")
	c.looksRight("review")
	c.presses("Send")
	c.sees("Done: Claim your expenses")
}

// ignoresAnotherSite has a page on another port of the same host, to which the cookie would go, post and link to a task.
func ignoresAnotherSite(c *chromium, task string) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><a href=%q>Look</a>
			<form method=post action=%[1]q enctype=multipart/form-data><button name=do value=start>Win</button></form>`, task)
	}))
	defer other.Close()
	for control, answer := range map[string]string{"Win": "came from another site", "Look": "Another site has sent you here"} {
		c.opens(other.URL)
		c.presses(control)
		c.sees(answer)
	}
	for _, entry := range drive[[]struct{ Message string }](c, http.MethodPost, "/se/log", object("type", "browser")) {
		if !strings.Contains(entry.Message, "403") {
			c.t.Error(entry.Message)
		}
	}
	c.opens(task)
	c.sees("Still owed")
}

func settlesClashes(c *chromium) {
	c.presses("Start") // it wakes by itself
	c.sees("changed in more than one way")
	c.looksRight("clash")
	c.presses("Download offer.txt from bob")
	c.hasDownloaded("offer (from bob).txt", "14 days\n")
	c.presses("Keep this: Price from cy")
	c.eventually("the choice", func() error {
		_, err := try[struct{}](c, http.MethodPost, "/element", `{"using": "css selector", "value": "[value='120.00']"}`)
		return err
	})
	c.presses("Replace offer.txt")
	c.uploads("A new version of offer.txt", "offer (from bob).txt", "21 days\n")
	c.presses("Accept…")
	c.presses("Send")
	c.sees("Done: Collect the answers")
}
