package ui

import (
	"strings"
	"testing"
)

func TestTheStaffListIsImportedAndFillsARoleThatIsLeftEmpty(t *testing.T) {
	ann := newOffice(t).person("ann")
	folder := strings.TrimSuffix(writeFile(t, "path.yaml", `
name: Leave
roles: {requester: starter, boss: {of: requester, as: manager}}
activities:
  request: {by: requester, next: approve}
  approve: {by: boss, next: end}`), "path.yaml")
	s := ann.opensWindow()
	s.presses("New thread")
	s.desk.newThread.openFolder(folder)
	s.sees("LWE finds the manager of the requester in your staff list")
	s.presses("Start the thread")
	s.sees("you have no staff list; add one with the Settings page")

	s.presses("Settings")
	s.presses("Import…")
	s.types("CSV file", writeFile(t, "wrong.csv", "Name;Room\nAnn;4\n"))
	s.presses("Import")
	s.sees("was not imported")
	s.types("CSV file", writeFile(t, "staff.csv",
		"Name;Email;Manager\r\nAnn Lee;ann@example.org;bob@example.org\r\nBob Roy;bob@example.org;\r\nVacant;;\r\n"))
	s.presses("Import")
	s.sees("Some rows were left out.", "Ann Lee · ann@example.org", "anager: bob@example.org")
	s.types("Search", "ROY")
	s.losesSightOf("Ann Lee")
	s.sees("Bob Roy")
	s.presses("Close")
	s.sees("People: 2")

	s.presses("New thread")
	s.presses("Start the thread")
	s.sees("bob@example.org\nTask: Approve")
}

func TestASerialNumberIsShownAndCannotBeTyped(t *testing.T) {
	ann := newOffice(t).person("ann")
	thread := ann.begins(loadPath(t, `
name: Register
roles: {clerk: starter}
fields: {number: {type: serial, format: "R-{n:4}"}, subject: text}
activities:
  enter: {by: clerk, edit: [number, subject], next: end}`))
	must(ann.Sync(t.Context()))
	s := ann.opensTask()
	s.presses("Start")
	s.sees("Number\nR-0001")
	s.keys("Roof") // The keyboard has gone to the first input, which is not the number.
	s.presses("Finish…")
	s.presses("Finish")
	s.sees("Nothing to do")
	if got := must(ann.Status(thread)).Fields.String(); got != `{"number":"R-0001","subject":"Roof"}` {
		t.Fatalf("the document holds %s", got)
	}
}
