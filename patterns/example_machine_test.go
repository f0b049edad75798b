package patterns_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"example.org/lwe/patterns"
)

const order = `
name: Order
roles: {shop: starter}
signals: {paid: [shop]}
fields:
  amount: {type: money, required: true, check: amount > 0}
  parcel: text
activities:
  place:
    by: shop
    next: {first: [{if: amount > 100, to: vet}, {to: bill}]}
  vet: {by: shop, outcomes: {accept: bill, refuse: {end: refused}}}
  bill:
    by: shop
    next: {await: {paid: {all: [pack, book]}, 14d: {end: lapsed}}}
  pack: {by: shop, edit: parcel, next: ship}
  book: {by: shop, auto: true, next: ship}
  ship: {by: shop, join: all, next: {end: shipped}}`

// An order as a state machine: a guard, actions in Go, an event or a timeout, and two branches that join.
func ExampleMachine() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	path, findings := patterns.Load(fstest.MapFS{"path.yaml": {Data: []byte(order)}})
	if path == nil {
		log.Fatal(findings)
	}
	monday := time.Date(2027, time.March, 1, 9, 0, 0, 0, time.UTC)
	machine, err := path.Start(monday, map[string]patterns.Action{
		"vet": func(_ patterns.Task, sheet *patterns.Sheet) (string, error) {
			fmt.Println("vetting an order of", sheet.Fields().Get("amount"))
			return "accept", nil
		},
		"bill": func(patterns.Task, *patterns.Sheet) (string, error) {
			fmt.Println("billing")
			return "", nil
		},
		"pack": func(_ patterns.Task, sheet *patterns.Sheet) (string, error) {
			return "", sheet.Set("parcel", patterns.Text("P-17"))
		},
		"ship": func(_ patterns.Task, sheet *patterns.Sheet) (string, error) {
			fmt.Println("shipping", sheet.Fields().Get("parcel"))
			return "", nil
		},
	})
	check(err)

	check(machine.Do("place", func(_ patterns.Task, sheet *patterns.Sheet) (string, error) {
		return "", sheet.Set("amount", patterns.Number(250))
	}))
	next, err := machine.Run(monday.AddDate(0, 0, 3))
	check(err)
	fmt.Println("waiting until", next.Format(time.DateOnly))

	check(machine.Signal("paid"))
	fmt.Println(machine.Thread().State(), machine.Thread().Result(), machine.Fields().Get("parcel"))
	// Output:
	// vetting an order of 250
	// billing
	// waiting until 2027-03-15
	// shipping P-17
	// finished shipped P-17
}
