package web

import (
	"testing"
	"testing/fstest"

	"example.org/lwe/lwe"
)

func TestAServiceIsAllowedAndHeardInABrowser(t *testing.T) {
	ann := newOffice(t).person("ann")
	path, findings := lwe.LoadPath(fstest.MapFS{
		"path.yaml": {Data: []byte(`
name: Greeting
roles: {me: starter}
activities: {greet: {by: me, service: greet, uses: {letters: [me]}, next: end}}`)},
		"services/greet.lua": {Data: []byte(`assert(letters.send("me", "Hello", "")) person.say("<b>you")`)},
	})
	if path == nil {
		t.Fatal(findings)
	}
	must(ann.New(path, "", lwe.Input{}))
	b := ann.opensTab()
	b.follows("Greet")
	b.sees("Greeting, started by ann@example.org, asks to:", "send ordinary letters", "It does not use the network.")
	b.presses("Allow")
	b.presses("Start")
	b.sees("The document says: <b>you", "It may send ordinary letters")
}
