package ui

import (
	"os"
	"testing"
	"testing/fstest"

	"example.org/lwe/internal/client"
	"example.org/lwe/internal/device"
	"example.org/lwe/internal/reach/reachtest"
	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

func TestADocumentWaitsForTheOfficeAsksPermissionAndTalks(t *testing.T) {
	ann := newOffice(t).person("ann", func(c *client.Config) {
		c.Readings, c.Reach = func() device.Readings { return device.Readings{Network: "unknown"} }, reachtest.New(t).Net()
	})
	path, findings := lwe.LoadPath(fstest.MapFS{
		"path.yaml": {Data: []byte(`
name: Shipping
roles: {me: starter}
fields: {way: text}
activities:
  ship:
    by: me
    service: ship
    uses: {hosts: [rates.example.com], letters: [me]}
    profile: {values: {network: [office]}}
    next: end`)},
		"services/ship.lua": {Data: []byte(`
			doc.way = person.choose("Which way?", {"rail", "road"}) .. " to " .. person.ask("Where to?")
			person.say(select(2, http.get("https://rates.example.com/")))`)},
	})
	if path == nil {
		t.Fatal(findings)
	}
	ann.begins(path)
	s := ann.opensTask()
	s.sees("It waits for the office network; this device is on a public network", "say which network this is: the Settings page")

	s.presses("Settings")
	s.sees("This computer is on a public network")
	after[*kit.Switch](s, "This network", 0).OnChanged(2)
	s.sees("This computer is on the office network")
	s.presses("Add a converter…")
	s.types("From", "xlsx; ods")
	s.types("To", "pdf")
	s.types("Program", os.Args[0])
	s.presses("Save")
	s.sees("xlsx,ods to pdf")

	s.presses("To do")
	s.sees("This document asks to use more", "It runs on the office network")
	s.presses("Start")
	after[*kit.Switch](s, "Send what this task sees to rates.example.com on the internet, and read the answers", 0).OnChanged(1)
	s.presses("Save my answers")
	s.sees("Which way?")
	s.presses("Close")
	s.sees("you cancelled it")
	s.presses("Close")
	s.sees("It may not send what this task sees", "It may send ordinary letters")
	s.presses("Start")
	s.presses("Rail")
	s.types("Where to?", "Gdansk")
	s.presses("Answer")
	s.sees("The document says: the service is not allowed to send")
	if box := after[*kit.Entry](s, "Way", 0); box.Text != "rail to Gdansk" {
		t.Fatalf("the form holds %q", box.Text)
	}

	s.presses("Settings")
	s.presses("Take back")
	s.losesSightOf("Permissions that you have given")
	if grants := must(ann.Grants()); len(grants) > 0 {
		t.Fatalf("there are still %v", grants)
	}
}
