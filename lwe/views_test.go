package lwe_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const courierPath = `
name: Letter
roles: {author: starter, courier: {}, reader: {}}
fields: {address: text, letter: text}
activities:
  write: {by: author, next: carry}
  carry: {by: courier, hide: [letter], next: read}
  read: {by: reader, next: end}`

func filesOn(page lwe.TaskPage) string {
	var names []string
	for _, file := range page.Files {
		names = append(names, file.Name)
	}
	return strings.Join(names, " ")
}

func TestAViewGoesDownToOneFieldOfAGroupAndOneFile(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(`
name: Referral
roles: {doctor: starter, lab: {}, billing: {}}
fields:
  patient: {name: text, blood: text, insurer: text}
activities:
  refer: {by: doctor, next: {all: [test, bill]}}
  test: {by: lab, read: [files/sample.txt], edit: [patient.blood, files/result.txt], next: end}
  bill: {by: billing, hide: [patient.blood, files/sample.txt, files/result.txt], next: end}`,
		"files/sample.txt", "tube 7", "files/policy.txt", "gold"), office.Roles{"lab": {bob}, "billing": {cy}})
	ann.Records(
		"refer",
		lwe.Input{Fields: office.Fields{"patient.name": "Pat", "patient.insurer": "Mutual"}, Comment: "Urgent"},
	)
	o.Settle()

	lab, billing := bob.Start("test"), cy.Start("bill")
	same(t, filesOn(lab), "sample.txt")
	same(t, len(lab.Comments), 0)
	same(t, len(lab.Entries), 1)
	same(t, filesOn(billing), "policy.txt")
	same(t, billing.Comments[0].Text, "Urgent")
	sameJSON(t, billing.Fields, `{"patient":{"insurer":"Mutual","name":"Pat"}}`)
	cy.IsRefused("bill", lwe.Input{Fields: office.Fields{"patient.name": "Sam"}}, "patient.name")
	cy.Writes("bill", "policy.txt", "platinum")
	cy.IsRefused("bill", lwe.Input{}, "policy.txt")

	bob.Writes("test", "result.txt", "fine")
	bob.Done("test", "", office.Fields{"patient.blood": "AB"})
	o.Settle()
	_, err := os.Stat(lab.Folder)
	same(t, errors.Is(err, fs.ErrNotExist), true)
	sameJSON(t, bob.Status(thread).Fields, `{"patient":{"blood":"AB"}}`)
	sameJSON(t, ann.Status(thread).Fields, `{"patient":{"blood":"AB","insurer":"Mutual","name":"Pat"}}`)
	failsSaying(t, bob.Engine.SaveFile(thread, "policy.txt", &strings.Builder{}), "you have no file")
}

func TestWhatTheCourierMayNotSeeIsAskedForAsOneMoreComponent(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := ann.New(o.Path(courierPath), office.Roles{"courier": {bob}, "reader": {cy}})
	ann.Done("write", "", office.Fields{"address": "Leeds", "letter": "Dear Cy"})
	o.Settle()
	bob.Done("carry", "", nil)
	o.Settle(bob, cy)
	cy.Sees("read waiting 1/2")
	same(t, taskPageOf(o, cy, "read").Components[1], lwe.Component{From: ann.Address, What: "Letter"})
	o.Settle()
	sameJSON(t, cy.Start("read").Fields, `{"address":"Leeds","letter":"Dear Cy"}`)
	sameJSON(t, bob.Status(thread).Fields, `{"address":"Leeds"}`)
}

func TestEachGivesEveryoneOnlyTheirOwnShare(t *testing.T) {
	for each, c := range map[string]struct{ bob, cy, files, all string }{
		"true": {`{"lines":["tea","jam"]}`, `{"lines":["tea","jam"]}`, "a.txt b.txt|a.txt b.txt",
			`{"lines":["tea","jam"],"mark":{"bob@example.org":"good","cy@example.org":"poor"}}`},
		"lines": {`{"lines":["tea"]}`, `{"lines":["jam"]}`, "a.txt b.txt|a.txt b.txt",
			`{"lines":["tea","jam"],"mark":{"1":"good","2":"poor"}}`},
		"files/*.txt": {`{"lines":["tea","jam"]}`, `{"lines":["tea","jam"]}`, "a.txt|b.txt",
			`{"lines":["tea","jam"],"mark":{"a.txt":"good","b.txt":"poor"}}`},
	} {
		t.Run(each, func(t *testing.T) {
			o := office.New(t)
			ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
			thread := ann.New(o.Path(`
name: Marking
roles: {teacher: starter, markers: {many: true}}
fields: {lines: {type: list, of: text}, mark: text}
activities:
  set: {by: teacher, next: judge}
  judge: {by: markers, each: "`+each+`", edit: [mark], next: collect}
  collect: {by: teacher, join: all, next: end}`, "files/a.txt", "A", "files/b.txt", "B"),
				office.Roles{"markers": {bob, cy}})
			ann.Done("set", "", office.Fields{"lines": "tea; jam"})
			o.Settle()
			bobs := bob.Start("judge")
			bob.Records("judge", lwe.Input{Fields: office.Fields{"mark": "good"}, Comment: "between us"})
			o.Settle()
			cys := cy.Start("judge")
			sameJSON(t, bobs.Fields, c.bob)
			sameJSON(t, cys.Fields, c.cy)
			same(t, filesOn(bobs)+"|"+filesOn(cys), c.files)
			cy.Done("judge", "", office.Fields{"mark": "poor"})
			o.Settle()
			sameJSON(t, ann.Start("collect").Fields, c.all)
			ann.Done("collect", "", nil)
			o.Settle()
			for _, step := range cy.Status(thread).History {
				same(t, step.Comment, "")
			}
		})
	}
}

func TestAHolderIsToldWhenAPartThatTheyReadChanges(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	ann.New(o.Path(`
name: Launch
roles: {lead: starter, sales: {}, press: {}, design: {}}
fields: {price: number, colour: text}
activities:
  plan: {by: lead, edit: [price, colour], next: {all: [reprice, announce, draw]}}
  reprice: {by: sales, edit: [price], next: end}
  announce: {by: press, next: end}
  draw: {by: design, read: [colour], next: end}`), office.Roles{"sales": {bob}, "press": {cy}, "design": {dee}})
	ann.Done("plan", "", office.Fields{"price": "10", "colour": "red"})
	o.Settle()
	bob.Done("reprice", "", office.Fields{"price": "12"})
	o.Settle()
	cy.IsTold(`bob@example.org has changed Price, which you read in "Announce"`)
	page := cy.Start("announce")
	same(t, page.Changes[0], lwe.Change{Part: "Price", By: bob.Address, Difference: "10 → 12"})
	sameJSON(t, page.Fields, `{"colour":"red","price":10}`)
	notices, err := dee.Engine.Notices()
	o.Must(err)
	same(t, len(notices), 0)
}
