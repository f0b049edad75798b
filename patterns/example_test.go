package patterns_test

import (
	"encoding/json"
	"fmt"
	"testing/fstest"

	"example.org/lwe/patterns"
)

// A thread is driven without mail or keys: the caller names each step, and adds it.
func Example() {
	path, _ := patterns.Load(fstest.MapFS{"path.yaml": {Data: []byte(`
name: Leave request
roles: {employee: starter, manager: bob@example.org}
activities:
  ask: {by: employee, next: decide}
  decide: {by: manager, outcomes: {grant: {end: granted}, refuse: {end: refused}}}`)}})

	thread := patterns.NewThread("step 0", nil)
	sheet := path.Begin("ann@example.org")
	for i, outcome := range []string{"", "", "grant"} {
		step, _ := sheet.Complete(patterns.Decision{Outcome: outcome}, nil)
		body, _ := json.Marshal(step)
		thread.Add(fmt.Sprint("step ", i), body)
		for _, task := range thread.Tasks() {
			fmt.Println(task.Holder, "has to", task.Activity)
			sheet, _ = thread.Sheet(task.ID, nil, nil)
		}
	}
	fmt.Println(thread.State(), thread.Result())
	// Output:
	// ann@example.org has to ask
	// bob@example.org has to decide
	// finished granted
}
