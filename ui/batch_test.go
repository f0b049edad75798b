package ui

import (
	"os"
	"testing"

	"fyne.io/fyne/v2"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

const manyOrders = `
name: Order
title: "{item}"
roles: {buyer: starter, manager: {}}
fields: {item: {type: text, required: true}, amount: money, needed: date, reason: {type: text, required: true}}
activities:
  ask: {by: buyer, next: approve}
  approve: {by: manager, edit: [reason], outcomes: {approve: end, reject: end}}`

func TestATableIsPreviewedSettledAndStarted(t *testing.T) {
	ann := newOffice(t).person("ann")
	const head = "Orders\nWare;Amount;Needed\nDesk;80,50;03/04/2030\n"
	file := writeFile(t, "orders.csv", head+"Lamp;some;\n")
	s := ann.opensWindow()
	s.sees("Nothing to do")
	defaults := lwe.Input{Roles: map[string][]string{"manager": {"bob@example.org"}}}
	s.desk.previewBatch(loadPath(t, manyOrders), file, lwe.BatchOptions{Defaults: defaults})

	s.sees(`Column A ("Ware") is no field or role`)
	after[*kit.Chooser](s, "Ware", 0).SetSelected("Item")
	s.sees("can be read in two ways")
	s.canvas().Focus(after[*kit.Switch](s, "Order, for each row of orders.csv", 0))
	s.key(fyne.KeyLeft)
	s.sees(`"some" is not an amount`, "say which comes first at the top of the page")
	s.canvas().Focus(after[*kit.Switch](s, "03/04 means", 0))
	s.key(fyne.KeySpace)
	s.sees("Ware: Desk · Amount: 80.50 · Needed: 2030-04-03", "Rows with a problem: 1 of 2")
	if !s.buttons("Start the threads")[0].Disabled() {
		t.Error("a table with a problem can be started")
	}

	ok(t, os.WriteFile(file, []byte(head+"Lamp;19;\n"), 0o600))
	s.presses("Read it again")
	s.presses("Start the threads")
	s.sees("They go to bob@example.org.", "Row 1: left out")
	s.presses("Start and send")
	s.sees("Threads started: 2")
	if threads := must(ann.Threads()); len(threads) != 2 || threads[0].Open[0].Holder != "bob@example.org" {
		t.Errorf("the threads are %+v", threads)
	}
}

func TestTickedTasksAreApprovedAndOneThatCannotBeIsExplained(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	file := writeFile(t, "orders.csv", "item,amount,manager\nDesk,80,bob@example.org\nLamp,19,bob@example.org\nChair,1200,bob@example.org\n")
	must(ann.StartBatch(t.Context(), must(ann.ReadBatch(t.Context(), loadPath(t, manyOrders), file, lwe.BatchOptions{})), nil))
	must(ann.Sync(t.Context()))
	must(bob.Sync(t.Context()))
	tasks := must(bob.Todo(lwe.ByUrgency))
	must(bob.Start(t.Context(), tasks[0].ID))
	must(bob.Save(tasks[0].ID, lwe.Input{Fields: map[string]string{"reason": "needed"}}))

	s := bob.opensWindow()
	s.sees("Choose a task")
	s.presses("Select…")
	s.sees("Amount: 80.00")
	s.key(fyne.KeySpace)
	s.key(fyne.KeyDown)
	s.key(fyne.KeySpace)
	s.sees("Selected: 2 of 3")
	s.presses("Approve")
	s.sees("In 2 of them")
	s.presses("Send")
	s.sees("Done: 1 of 2", tasks[1].ThreadTitle, "Reason is required")
	if left := must(bob.Todo(lwe.ByUrgency)); len(left) != 2 || left[0].ID != tasks[1].ID {
		t.Errorf("left are %+v", left)
	}
}
