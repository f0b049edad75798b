package lwe_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const everyFieldPath = `
name: Every field
roles: {me: starter}
fields:
  note: text
  count: number
  price: money
  due: date
  urgent: bool
  size: {type: choice, of: [S, "M & L"]}
  scan: file
  tags: {type: list, of: text}
  none: {type: list, of: text}
  rates: {type: list, of: money}
  address: {city: text, geo: {lat: number}}
  lines: {type: list, of: {item: text, each: money, twice: {value: each * 2}}}
  double: {value: count * 2}
  later: text
activities:
  fill: {by: me, next: finish}
  finish: {by: me, edit: [later], next: end}
`

func filledFrom(t *testing.T, by *office.Person, activity, file string, want office.Fields, skipped string) {
	t.Helper()
	fields, left, err := by.Engine.ReadFields(by.Task(activity).ID, file)
	if err != nil || !maps.Equal(fields, want) || strings.Join(left, " ") != skipped {
		t.Fatalf("got %q without %q (%v), want %q without %q\n%s", fields, left, err, want, skipped, readFile(t, file))
	}
}

func TestEveryFieldComesBackFromJSONAndXML(t *testing.T) {
	o := office.New(t)
	ann, path := o.Person("ann"), o.Path(everyFieldPath)
	typed := office.Fields{
		"note":  "  <b>Tom & \"Jo\"</b> ]]>\r\n\tsecond line \n",
		"count": "1.234", "price": "1.2340", "due": "2026-03-31",
		"urgent": "false", "size": "M & L", "tags": `[" one, only; \u0007"]`, "none": "[]", "rates": "[1.234,-20]",
		"address.city": "Zürich", "address.geo.lat": "-47.5", "lines": `[{"each":1.234,"item":"Lens","twice":2.468}]`,
	}
	thread := ann.New(path, nil)
	withScan := maps.Clone(typed)
	withScan["scan"] = savedAs(t, "scan.txt", []byte("scan"))
	ann.Done("fill", "", withScan)
	status, err := json.Marshal(ann.Status(thread))
	o.Must(err)
	ann.New(path, nil)
	for _, file := range []string{
		exportedAs(o, ann, thread, "f.JSON"), exportedAs(o, ann, thread, "f.xml"), savedAs(t, "status.json", status),
	} {
		filledFrom(t, ann, "fill", file, typed, "double scan")
		fields, _, err := path.ReadFields(file)
		o.Must(err)
		copied, err := ann.Engine.New(path, "", lwe.Input{Fields: fields})
		o.Must(err)
		for _, name := range []string{"note", "price", "tags", "rates", "address", "lines"} {
			same(t, ann.Status(copied.ID).Fields.Get(name).String(), ann.Status(thread).Fields.Get(name).String())
		}
		o.Must(ann.Engine.Cancel(copied.ID, ""))
	}
	filledFrom(t, ann, "finish", savedAs(t, "f.json", []byte(`{"later": "x", "note": "y"}`)),
		office.Fields{"later": "x"}, "note")
}

func TestATaskOfAnEachTakesItsOwnEntry(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	path := o.Path(`
name: Scores
roles: {chair: starter, judges: {many: true}}
fields: {score: money, notes: {type: list, of: text}}
activities:
  call: {by: chair, next: judge}
  judge: {by: judges, each: true, edit: [score, notes], next: collect}
  collect: {by: chair, join: all, next: end}
`)
	call := func() string {
		thread := ann.New(path, office.Roles{"judges": {bob, cy}})
		ann.Done("call", "", nil)
		o.Settle()
		return thread
	}
	thread, bobs := call(), office.Fields{"score": "1.2340", "notes": `["fine"]`}
	bob.Done("judge", "", bobs)
	cy.Done("judge", "", office.Fields{"score": "2"})
	o.Settle()
	call()
	for _, name := range []string{"f.json", "f.xml"} {
		filledFrom(t, bob, "judge", exportedAs(o, ann, thread, name), bobs, "score[cy@example.org]")
	}
	filledFrom(t, cy, "judge", savedAs(t, "f.xml", []byte("<score>3</score>")), office.Fields{"score": "3"}, "")
}

func TestATaskForOneItemTakesThatItem(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	ann.New(o.Path(`
name: Lines
roles: {me: starter}
fields: {lines: {type: list, of: {what: text, price: money}}}
activities:
  list: {by: me, edit: [lines], next: price}
  price: {by: me, each: lines, edit: [lines], next: end}
`), nil)
	ann.Done("list", "", office.Fields{"lines": `[{"what": "a"}, {"what": "b"}]`})
	tasks, err := ann.Engine.Todo(lwe.ByArrival)
	o.Must(err)
	_, err = ann.Engine.Done(t.Context(), tasks[0].ID, lwe.Input{})
	o.Must(err)
	page, err := json.Marshal(ann.Start("price"))
	o.Must(err)
	filledFrom(t, ann, "price", savedAs(t, "start.json", page), office.Fields{"lines": `{"what":"b"}`}, "")
	both := savedAs(t, "f.json", []byte(`{"lines": [{"what": "a", "price": 1}, {"what": "b", "price": 2}]}`))
	filledFrom(t, ann, "price", both, office.Fields{"lines": `{"price":2,"what":"b"}`}, "")
}
