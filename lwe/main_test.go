package lwe_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

func TestMain(m *testing.M) {
	lwe.ServeServices()
	os.Exit(m.Run())
}

const purchasePath = `
name: Purchase request
title: "{item}"
roles: {requester: starter, manager: {not: requester}, director: {}}
fields:
  item: {type: text, required: true}
  amount: {type: number, required: true}
activities:
  request: {by: requester, next: approve}
  approve:
    by: manager
    due: 2d
    instructions: Check that the budget has room for it.
    outcomes:
      approve: {first: [{if: amount > 5000, to: countersign}, {to: end}]}
      return: request
      reject: end
  countersign: {by: director, outcomes: {approve: end, reject: end}}
`

// purchase has Ann send a request for 9,000 to Bob, who has not fetched it yet. Cy is the director.
func purchase(o *office.Office) (ann, bob, cy *office.Person, thread string) {
	o.T.Helper()
	ann, bob, cy = o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread = ann.New(o.Path(purchasePath), office.Roles{"manager": {bob}, "director": {cy}})
	ann.Done("request", "", office.Fields{"item": "Microscope", "amount": "9000"})
	return ann, bob, cy, thread
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %#v, want %#v", got, want)
	}
}

// sameJSON compares fields with JSON whose keys are in order.
func sameJSON(t *testing.T, fields patterns.Value, want string) {
	t.Helper()
	got, err := json.Marshal(fields)
	if err != nil {
		t.Fatal(err)
	}
	same(t, string(got), want)
}

func readFile(t *testing.T, elements ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(elements...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
