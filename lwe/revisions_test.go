package lwe_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/lwe/lwe/internal/office"
)

func TestVersionsThatWereReplacedOrRemovedAreListed(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(`
name: Offer
roles: {author: starter, editor: bob@example.org, reader: cy@example.org}
activities:
  write: {by: author, edit: [files], next: revise}
  revise: {by: editor, edit: [files], next: read}
  read: {by: reader, next: end}
`), nil)
	ann.Writes("write", "offer.txt", "First")
	ann.Writes("write", "scrap.txt", "Scrap")
	ann.Done("write", "", nil)
	o.Settle()
	bob.Writes("revise", "offer.txt", "Second")
	o.Must(os.Remove(filepath.Join(bob.Start("revise").Folder, "scrap.txt")))
	bob.Done("revise", "", nil)
	o.Settle()

	listed := func(p *office.Person) string {
		revisions, err := p.Engine.Revisions(thread)
		o.Must(err)
		var lines []string
		for _, r := range revisions {
			lines = append(lines, fmt.Sprint(r.Name, " ", r.Number, " ", r.State, " ", r.Latest))
		}
		return strings.Join(lines, ", ")
	}
	same(t, listed(bob), "offer.txt 1 here false, offer.txt 2 here true, scrap.txt 1 here false, scrap.txt 0 removed false")
	same(t, listed(cy), "offer.txt 1 absent false, offer.txt 2 here true, scrap.txt 1 absent false, scrap.txt 0 removed false")

	first := cy.Status(thread).History[0].ID
	var saved strings.Builder
	o.Must(bob.Engine.SaveVersion(thread, first, "scrap.txt", &saved))
	same(t, saved.String(), "Scrap")
	if err := cy.Engine.SaveVersion(thread, first, "offer.txt", io.Discard); err == nil || !strings.Contains(err.Error(), "ask ann@example.org") {
		t.Errorf("a version that was never sent: %v", err)
	}
}
