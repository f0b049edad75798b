package lwe_test

import (
	"strings"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// priced has Ann send a count to a robot, whose automatic activity runs the script.
func priced(o *office.Office, ann, robot *office.Person, script string) string {
	thread := ann.New(o.Path(`
name: Pricing
roles: {clerk: starter, pricer: {}}
fields: {count: number, total: number, margin: number}
activities:
  enter: {by: clerk, next: price}
  price: {by: pricer, auto: true, service: price, hide: [margin, files/secret.txt], edit: [total, files/note.txt],
    outcomes: {priced: file, refused: end}}
  file: {by: clerk, next: end}`, "services/price.lua", script, "files/rate.txt", "7", "files/secret.txt", "hush"),
		office.Roles{"pricer": {robot}})
	ann.Done("enter", "", office.Fields{"count": "6", "margin": "2"})
	return thread
}

const pricing = `
assert(doc.margin == nil and files.read("secret.txt") == nil)
doc.total = doc.count * tonumber(files.read("rate.txt"))
files.write("note.txt", table.concat(files.list(), ","))
return "priced"`

func TestAnAutomaticActivityWaitsForTrustAndAConfirmedKey(t *testing.T) {
	o := office.New(t)
	ann, robot := o.Person("ann"), o.Device("robot@example.org", nil)
	thread := priced(o, ann, robot, pricing)
	o.Settle(robot)
	same(t, strings.Contains(robot.Task("price").Note, "lwe trust ann@example.org"), true)
	o.Must(robot.Engine.Trust("Ann@example.org"))
	o.Settle(robot)
	same(t, strings.Contains(robot.Task("price").Note, "confirmed their key"), true)
	o.Settle()
	same(t, ann.Start("file").Fields.Get("total").Float(), 42)
	same(t, ann.Reads("file", "note.txt"), "rate.txt")
	ann.Knows(thread, "running", "enter", "price")
}

func TestSomeoneWhoTrustsNobodyCanRunAnAutomaticActivityByHand(t *testing.T) {
	o := office.New(t)
	ann, robot := o.Person("ann"), o.Device("robot@example.org", nil)
	priced(o, ann, robot, pricing)
	o.Settle()
	same(t, robot.Start("price").Suggested, "priced")
	robot.Done("price", "", nil)
	o.Settle()
	ann.Sees("file ready")
}

func TestAServiceThatFailsCostsOnlyItsOwnRun(t *testing.T) {
	o := office.New(t)
	ann, robot := o.Person("ann"), o.Person("robot")
	failures := map[string]string{
		"doc.total = 1\nlocal x = nil + 1":            "services/price.lua:2:",
		"doc.count = 1 return 'priced'":               "may not change count",
		"doc.margin = 1 return 'priced'":              "may not change margin",
		"doc.totl = 1 return 'priced'":                `did you mean "total"?`,
		"doc.total = 'many' return 'priced'":          "total: ",
		"return 'prized'":                             `did you mean "priced"?`,
		"doc.total = 1":                               "needs an outcome",
		"\nfiles.write('../../escape', '')":           "services/price.lua:2:",
		"files.write('rate.txt', '0')":                "may not change rate.txt",
		"local s = 'x' while true do s = s .. s end ": "memory",
	}
	threads := map[string]string{}
	for script, want := range failures {
		threads[priced(o, ann, robot, script)] = want
	}
	priced(o, ann, robot, pricing)
	o.Settle()
	ann.Sees("file ready")
	tasks, err := robot.Engine.Todo(lwe.ByArrival)
	o.Must(err)
	same(t, len(tasks), len(failures))
	for _, task := range tasks {
		if !strings.Contains(task.Note, threads[task.Thread]) || task.State != lwe.Ready {
			t.Errorf("the task is %s and says %q, want %q", task.State, task.Note, threads[task.Thread])
		}
		robot.Knows(task.Thread, "failed", "enter")
	}
	ann.IsTold("The thread has failed (service)")
	robot.IsTold("its service failed")
	same(t, robot.Sync().Ran, 0)
}

func TestAServicePreparesAPersonsTaskOnce(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	ann.New(o.Path(`
name: Letter
roles: {me: starter}
fields: {runs: number}
activities:
  write: {by: me, service: count, outcomes: {again: write, send: end}}`,
		"services/count.lua", `doc.runs = (doc.runs or 0) + 1 files.write("letter.txt", "Dear")`), nil)
	ann.Writes("write", "letter.txt", "Dear Bob")
	same(t, ann.Reads("write", "letter.txt"), "Dear Bob")
	ann.Done("write", "again", nil)
	sameJSON(t, ann.Start("write").Fields, `{"runs":2}`)
}
