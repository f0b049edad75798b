package web

import (
	"os"
	"testing"
	"testing/fstest"

	"example.org/lwe/lwe"
)

func TestAServicesQuestionsAreAnsweredOrCancelledInTheBrowser(t *testing.T) {
	ann := newOffice(t).person("ann")
	path, findings := lwe.LoadPath(fstest.MapFS{
		"path.yaml": {Data: []byte(`
name: Shipping
roles: {me: starter}
fields: {way: text}
activities: {ship: {by: me, service: ship, next: end}}`)},
		"services/ship.lua": {Data: []byte(`
			doc.way = person.choose("Which way?", {"rail", "road"}) .. " to " .. person.ask("Where to?")`)},
	})
	if path == nil {
		t.Fatal(findings)
	}
	thread := must(ann.New(path, "", lwe.Input{})).ID
	ann.begins(claim)
	b := ann.opensTab()
	b.starts("Ship")
	b.sees("Which way?")
	b.presses("Cancel")
	b.sees("It was cancelled", "Ready")

	b.presses("Start")
	b.starts("Claim your expenses")
	b.sees("a service is still at work in \"Ship")
	b.opens("/")
	b.follows("Ship")
	b.presses("Road")
	b.types("Where to?", "Gdansk")
	b.presses("Answer")
	b.presses("Finish…")
	b.presses("Finish")
	if way := must(ann.Status(thread)).Fields.Get("way").String(); way != "road to Gdansk" {
		t.Errorf("the way is %q", way)
	}
}

func TestAServiceThatIsStartedInABrowserOpensNoProgramOnTheComputer(t *testing.T) {
	ann := newOffice(t).person("ann")
	must(ann.AddTool(lwe.Tool{Name: "spreadsheet", Command: []string{must(os.Executable()), "-test.run=^$", "{file}"}}))
	path, findings := lwe.LoadPath(fstest.MapFS{
		"path.yaml": {Data: []byte(`
name: Sums
roles: {me: starter}
fields: {opened: bool}
activities: {add: {by: me, service: open, uses: {tools: [spreadsheet]}, next: end}}`)},
		"services/open.lua": {Data: []byte(`doc.opened = tools.open("sums.xlsx") == true`)},
		"files/sums.xlsx":   {Data: []byte("cells")},
	})
	if path == nil {
		t.Fatal(findings)
	}
	task := must(ann.New(path, "", lwe.Input{})).Open[0].Task
	ok(t, ann.Allow(task, "tool:spreadsheet"))
	ann.opensTab().starts("Add")
	if fields := must(ann.Task(task)).Fields.String(); fields != `{"opened":false}` {
		t.Errorf("the service made %s", fields)
	}
}
