package ui

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

func TestClashesInATableAreSettledSideBySide(t *testing.T) {
	o := newOffice(t)
	ann, bob, cy := o.person("ann"), o.person("bob"), o.person("cy")
	path := loadPath(t, strings.ReplaceAll(review, "offer.txt", "offer.csv"), "offer.csv", "Item,Price\nDesk,1\nLamp,2\nRug,3\nSofa,4\n")
	thread := ann.begins(path, "legal", bob.address, "finance", cy.address)
	ann.does(lwe.Input{Fields: map[string]string{"price": "100"}})
	bob.does(lwe.Input{}, "offer.csv", "Item,Price\nDesk,71\nLamp,72\nRug,73\nSofa,4\n")
	cy.does(lwe.Input{}, "offer.csv", "Item,Price\nDesk,81\nLamp,82\nRug,83\nSofa,84\n")

	s := ann.opensTask()
	s.presses("Start")
	s.sees("Row Desk: Price", "Before: 1", "71", "81")
	test.Tap(after[*kit.Button](s, "81", 0))
	s.losesSightOf("Row Desk: Price")
	test.Tap(s.buttons("Keep all theirs")[0])
	s.losesSightOf("except where they clash")

	must(ann.Done(t.Context(), must(ann.Todo(lwe.ByArrival))[0].ID, lwe.Input{Outcome: "accept"}))
	var merged strings.Builder
	ok(t, ann.SaveFile(thread, "offer.csv", &merged))
	if merged.String() != "Item,Price\nDesk,81\nLamp,72\nRug,73\nSofa,84\n" {
		t.Error(merged.String())
	}
}
