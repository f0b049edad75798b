package lwe_test

import (
	"fmt"
	"testing"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func registerPath(o *office.Office) *lwe.Path {
	return o.Path(`
name: Register
roles: {registrar: bob@example.org}
fields: {number: {type: serial, format: "ETD-{year}-{n:5}"}, stamp: text}
activities:
  register: {by: registrar, service: stamp, edit: [number, stamp], outcomes: {again: register, file: end}}`,
		"services/stamp.lua", `doc.stamp = "No. " .. doc.number`)
}

func TestASerialNumberIsGivenOnceAndKept(t *testing.T) {
	o := office.New(t)
	bob, path := o.Person("bob"), registerPath(o)
	const first = `{"number":"ETD-2026-00001","stamp":"No. ETD-2026-00001"}`
	thread := bob.New(path, nil)
	bob.IsRefused("register", lwe.Input{Outcome: "file", Fields: office.Fields{"number": "7"}}, "nobody types")
	sameJSON(t, bob.Start("register").Fields, first)
	bob.Done("register", "again", nil)
	bob.Done("register", "file", nil)
	sameJSON(t, bob.Status(thread).Fields, first)

	cancelled := bob.New(path, nil)
	bob.Start("register")
	o.Must(bob.Engine.Cancel(cancelled, "A mistake"))
	o.Shift(365 * 24 * time.Hour)
	thread = bob.New(path, nil)
	bob.Done("register", "file", nil)
	same(t, bob.Status(thread).Fields.Get("number").String(), "ETD-2027-00003")
}

func TestTheCounterGoesOnOnARebuiltDevice(t *testing.T) {
	o := office.New(t)
	bob, path := o.Person("bob"), registerPath(o)
	for range 10 {
		bob.New(path, nil)
		bob.Records("register", lwe.Input{Outcome: "file"})
	}
	bob.New(path, nil)
	bob.Start("register") // its number is in no step
	o.Settle()
	bob.Lose()
	o.Shift(-time.Hour)
	laptop := secondDevice(o, bob)
	o.Settle()
	_, err := laptop.Engine.Start(t.Context(), laptop.Task("register").ID)
	textHas(t, fmt.Sprint(err), "lwe agent --automatic")
	o.Must(laptop.Engine.RunAutomaticHere())
	same(t, laptop.Start("register").Fields.Get("number").String(), "ETD-2026-00012")
}

func TestADeviceThatHasHeardOfNoOtherGivesNoNumberUntilItIsTold(t *testing.T) {
	o := office.New(t)
	laptop := secondDevice(o, o.Person("bob")) // the first has yet to sync
	laptop.Sync()
	laptop.New(registerPath(o), nil)
	_, err := laptop.Engine.Start(t.Context(), laptop.Task("register").ID)
	textHas(t, fmt.Sprint(err), "another device may be giving them")
	o.Must(laptop.Engine.RunAutomaticHere())
	same(t, laptop.Start("register").Fields.Get("number").String(), "ETD-2026-00001")
}
