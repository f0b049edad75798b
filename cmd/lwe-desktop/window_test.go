//go:build realmail

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"testing/fstest"

	"example.org/lwe/internal/realmail"
	"example.org/lwe/lwe"
)

const review = `
name: Offer review
title: "Offer for {customer}"
roles: {author: starter, legal: {}, finance: {}}
fields: {customer: {type: text, required: true}, opinion: text}
activities:
  draft: {by: author, title: Write the offer, edit: [customer, files], next: {all: [law, money]}}
  law: {by: legal, title: Check the law, edit: [opinion, files], next: collect}
  money: {by: finance, title: Check the money, edit: [files], next: collect}
  collect:
    by: author
    title: Collect the answers
    join: all
    outcomes: {withdraw: {end: withdrawn}, accept: {end: accepted}}
`

const offer = "Terms: %s\n\nGoods: chairs\n\nPrice: %s\n"

func openHome(t *testing.T) *lwe.Engine {
	engine, err := lwe.Open(t.TempDir(), lwe.WithoutKeyring())
	ok(t, err)
	t.Cleanup(func() { engine.Close() })
	return engine
}

func loggedIn(t *testing.T, servers *realmail.Servers, address string) *lwe.Engine {
	engine, a := openHome(t), servers.Account(address)
	account := lwe.Account{Address: address, Receive: a.Receive.String(), Send: a.Send.String(), CA: a.CA}
	_, err := engine.Login(t.Context(), lwe.Login{Account: account, Secret: realmail.Password})
	ok(t, err)
	return engine
}

func (w *window) logsIn(servers *realmail.Servers, address string) {
	w.shows("Welcome")
	w.presses("Tab", "Tab", "Return") // With no address typed yet, no key could set off a look-up.
	w.shows("Your mail servers")
	receive, send := servers.Server("imaps"), servers.Server("smtps")
	w.types(address, "Tab")
	w.types(receive.Host, "Tab")
	w.types(strconv.Itoa(receive.Port), "Tab", "Tab", "Tab")
	w.types(send.Host, "Tab")
	w.types(strconv.Itoa(send.Port), "Tab", "Tab", "Tab")
	w.types(realmail.Password, "Tab", "Return", "Tab", "Tab")
	w.types(servers.CAFile, "ctrl+Return")
	w.shows("To do")
}

// edits changes the offer in the folder of the person's one task, as their word processor would.
func edits(t *testing.T, engine *lwe.Engine, terms, price string) (task string) {
	tasks, err := engine.Todo(lwe.ByArrival)
	ok(t, err)
	page, err := engine.Task(tasks[0].ID)
	ok(t, err)
	if page.Folder == "" {
		t.Fatal("the task has not started")
	}
	ok(t, os.WriteFile(filepath.Join(page.Folder, "offer.txt"), fmt.Appendf(nil, offer, terms, price), 0o600))
	return page.ID
}

func TestRealWindowsTakeAThreadThroughASplitAndAMerger(t *testing.T) {
	screen, servers := newDesktop(t), realmail.Start(t)
	ann, bob, cy := openHome(t), loggedIn(t, servers, "bob@example.org"), loggedIn(t, servers, "cy@example.org")
	anns, bobs := screen.open(ann.Home()), screen.open(bob.Home())

	anns.logsIn(servers, "ann@example.org")
	path, findings := lwe.LoadPath(fstest.MapFS{
		"path.yaml": {Data: []byte(review)}, "files/offer.txt": {Data: fmt.Appendf(nil, offer, "none", "none")},
	})
	if path == nil {
		t.Fatal(findings)
	}
	_, err := ann.Publish(path)
	ok(t, err)

	anns.presses("ctrl+n")
	anns.shows("Offer review - New thread")
	anns.presses("ctrl+e")
	anns.types("bob@example.org", "Tab")
	anns.types("cy@example.org", "ctrl+Return")
	anns.shows("Write the offer (Started)")
	edits(t, ann, "30 days", "100")
	anns.presses("ctrl+e")
	anns.types("Acme Ltd", "ctrl+Return")
	anns.shows("Finish and send?")
	anns.presses("Return")

	bobs.shows("To do (1)")
	bobs.presses("Down")
	bobs.shows("Check the law (Ready)")
	bobs.presses("ctrl+Return")
	bobs.shows("Check the law (Started)")
	edits(t, bob, "14 days", "100")
	bobs.presses("ctrl+e")
	bobs.types("Fine by me", "ctrl+Return")
	bobs.shows("Finish and send?")
	bobs.presses("Return")

	anns.shows("To do (1)")
	anns.presses("Down")
	anns.shows("Collect the answers (1 of 2 components)")
	anns.presses("ctrl+Return") // Start is asleep, so this does nothing.

	var tasks []lwe.Task
	eventually(t, "Cy's task", func() (string, bool) {
		_, err := cy.Sync(t.Context())
		tasks, _ = cy.Todo(lwe.ByArrival)
		return fmt.Sprint(tasks, err), len(tasks) == 1
	})
	_, err = cy.Start(t.Context(), tasks[0].ID)
	ok(t, err)
	_, err = cy.Done(t.Context(), edits(t, cy, "30 days", "120"), lwe.Input{})
	ok(t, err)
	_, err = cy.Sync(t.Context())
	ok(t, err)

	anns.shows("Collect the answers (Ready)")
	anns.presses("ctrl+Return")
	anns.shows("Collect the answers (Started)")
	anns.presses("ctrl+Return", "Tab", "Return")
	anns.shows("Accept and send?")
	anns.presses("Return")
	anns.shows("To do - LWE")
	anns.presses("ctrl+2")
	anns.shows("Overview (1)")
	anns.presses("Return")
	anns.shows("Offer for Acme Ltd (Finished: accepted)")

	status, err := ann.Status(tasks[0].Thread)
	ok(t, err)
	if len(status.History) != 4 || status.Fields.Get("opinion").String() != "Fine by me" {
		t.Errorf("the history is %+v, and the fields are %s", status.History, status.Fields)
	}
	var merged bytes.Buffer
	ok(t, ann.SaveFile(status.ID, "offer.txt", &merged))
	if want := fmt.Sprintf(offer, "14 days", "120"); merged.String() != want {
		t.Errorf("the offer reads %q, want %q", &merged, want)
	}
}
