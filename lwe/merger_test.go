package lwe_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const jointReport = `
name: Joint report
roles: {editor: starter, left: {}, right: {}, collector: {}}
fields: {summary: text, tags: {type: list}, price: number}
activities:
  draft: {by: editor, edit: [summary, tags, price], next: {all: [opening, closing]}}
  opening: {by: left, edit: [files, summary, tags, price], next: collect}
  closing: {by: right, edit: [files, summary, tags, price], next: collect}
  collect: {by: collector, join: all, next: file`

// splitReport has Ann send a report to Bob and Cy. Dee, who has not seen it, is to collect their work.
func splitReport(o *office.Office, collect string, files ...string) (bob, cy, dee *office.Person) {
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	path := o.Path(jointReport+collect+"}\n  file: {by: collector, next: end}", files...)
	ann.New(path, office.Roles{"left": {bob}, "right": {cy}, "collector": {dee}})
	ann.Done("draft", "", office.Fields{"summary": "a\nb\nc", "tags": "draft", "price": "1"})
	o.Settle()
	return bob, cy, dee
}

func TestStartWakesWhenAllComponentsAreHereAndEditsAreJoinedByteForByte(t *testing.T) {
	o := office.New(t)
	bob, cy, dee := splitReport(o, "", "files/report.md", "\xef\xbb\xbfone\r\ntwo \xe9\r\nthree", "files/old.txt", "x")
	bob.Writes("opening", "report.md", "\xef\xbb\xbfONE\r\ntwo \xe9\r\nthree")
	bob.Writes("opening", "figures/new.csv", "1,2")
	bob.Writes("opening", "~$report.docx", "an editor's lock file")
	bob.Done("opening", "", office.Fields{"summary": "A\nb\nc", "tags": "draft, left", "price": "2"})
	o.Settle()
	dee.Sees("collect waiting 1/2")
	page, err := dee.Engine.Task(dee.Task("collect").ID)
	o.Must(err)
	same(t, page.Components[1], lwe.Component{From: cy.Address, What: "Closing"})
	_, err = dee.Engine.Start(t.Context(), page.ID)
	same(t, strings.Contains(err.Error(), "waiting for cy@example.org"), true)

	cy.Writes("closing", "report.md", "\xef\xbb\xbfone\r\ntwo \xe9\r\nTHREE")
	o.Must(cy.Engine.RemoveFile(cy.Task("closing").ID, "old.txt"))
	cy.Done("closing", "", office.Fields{"summary": "a\nb\nC", "tags": "draft, right", "price": "2"})
	o.Settle(cy, dee) // the editor, who wrote what both started from, is offline
	dee.Done("collect", "", nil)
	same(t, dee.Reads("file", "report.md"), "\xef\xbb\xbfONE\r\ntwo \xe9\r\nTHREE")
	page = dee.Start("file")
	sameJSON(t, page.Fields, `{"price":2,"summary":"A\nb\nC","tags":["draft","left","right"]}`)
	same(t, len(page.Files), 2)
	same(t, page.Files[0].Name, "figures/new.csv")
}

func TestAClashKeepsBothVersionsForTheHolderToSettle(t *testing.T) {
	o := office.New(t)
	bob, cy, dee := splitReport(o, "", "files/report.md", "one\n", "files/logo.png", "\x89PNG\x00old")
	for person, activity := range map[*office.Person]string{bob: "opening", cy: "closing"} {
		person.Writes(activity, "report.md", "from "+person.Address+"\n")
		person.Writes(activity, "logo.png", "\x89PNG\x00"+person.Address)
		person.Done(activity, "", office.Fields{"price": map[*office.Person]string{bob: "2", cy: "3"}[person]})
	}
	o.Settle()
	dee.IsRefused("collect", lwe.Input{}, "clash")
	dee.Sees("collect ready")
	page := dee.Start("collect")
	marked := dee.Reads("collect", "report.md")
	same(t, strings.Contains(marked, "from bob@example.org\n") && strings.Contains(marked, "from cy@example.org\n"), true)
	same(t, dee.Reads("collect", "logo (from cy).png"), "\x89PNG\x00cy@example.org")
	dee.Writes("collect", "report.md", marked+"more\n")
	dee.IsRefused("collect", lwe.Input{}, "without the marker lines")

	dee.Writes("collect", "report.md", "from both\n")
	dee.IsRefused("collect", lwe.Input{}, "logo.png")
	o.Must(dee.Engine.Keep(page.ID, "logo.png", cy.Address))
	dee.IsRefused("collect", lwe.Input{}, "price was changed in several ways")
	dee.Done("collect", "", office.Fields{"price": "2.5"})
	same(t, dee.Reads("file", "report.md")+dee.Reads("file", "logo.png"), "from both\n\x89PNG\x00cy@example.org")
	same(t, len(dee.Start("file").Files), 2)
}

func TestAMergingServiceSettlesWhatTheBuiltInMergerCannot(t *testing.T) {
	o := office.New(t)
	bob, cy, dee := splitReport(o, ", merge: highest", "files/bid.txt", "none\n", "services/highest.lua", `
local best = branches[1]
for _, branch in ipairs(branches) do
  if branch.doc.price > best.doc.price then best = branch end
end
doc.price = best.doc.price
files.write("bid.txt", best.files.read("bid.txt") .. "was " .. base.files.read("bid.txt"))`)
	bob.Writes("opening", "bid.txt", "bob\n")
	bob.Done("opening", "", office.Fields{"price": "7"})
	cy.Writes("closing", "bid.txt", "cy\n")
	cy.Done("closing", "", office.Fields{"price": "3"})
	o.Settle()
	dee.Done("collect", "", nil)
	same(t, dee.Reads("file", "bid.txt"), "bob\nwas none\n")
	same(t, dee.Start("file").Fields.Get("price").Float(), 7)
}

func TestNamesThatDifferOnlyInCaseBothSurviveAMerger(t *testing.T) {
	o := office.New(t)
	bob, cy, dee := splitReport(o, "")
	bob.Writes("opening", "Notes.txt", "bob")
	bob.Done("opening", "", nil)
	cy.Writes("closing", "notes.txt", "cy")
	cy.Done("closing", "", nil)
	o.Settle()
	same(t, dee.Reads("collect", "Notes.txt")+dee.Reads("collect", "notes (2).txt"), "bobcy")
	dee.Done("collect", "", nil)
}

func TestTheHoldersClientTakesTheElseRouteByItself(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	thread := ann.New(o.Path(`
name: Vote
roles: {chair: starter, members: {many: true}, clerk: {}}
activities:
  call: {by: chair, next: vote}
  vote: {by: members, each: true, outcomes: {for: count, against: end}}
  count: {by: clerk, join: 2, next: end, else: rethink}
  rethink: {by: chair, next: end}`), office.Roles{"members": {bob, cy}, "clerk": {dee}})
	ann.Done("call", "", nil)
	o.Settle()
	bob.Done("vote", "for", nil)
	o.Settle()
	dee.Sees("count waiting 1/2")
	cy.Done("vote", "against", nil)
	o.Settle()
	dee.Sees()
	ann.Sees("rethink ready")
	ann.Knows(thread, "running", "call", "vote", "vote")
}

func TestAFolderThatTheHolderMayOnlyReadIsNotChangedUnnoticed(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	ann.New(o.Path(`
name: Reading
roles: {me: starter}
activities:
  read: {by: me, edit: [files/notes.*], next: file}
  file: {by: me, next: end}`, "files/contract.txt", "as agreed"), nil)
	ann.Writes("read", "contract.txt", "as I like it")
	ann.IsRefused("read", lwe.Input{}, "contract.txt was changed, which this task may not do")
	page := ann.Start("read")
	kept, err := ann.Engine.Restore(page.ID, "contract.txt")
	o.Must(err)
	same(t, readFile(t, kept), "as I like it")

	o.Must(os.Symlink(kept, filepath.Join(page.Folder, "notes.lnk")))
	ann.IsRefused("read", lwe.Input{}, "is a link")
	o.Must(os.RemoveAll(page.Folder))
	ann.IsRefused("read", lwe.Input{}, "has been unpacked again")
	ann.Done("read", "", nil)
	same(t, ann.Reads("file", "contract.txt"), "as agreed")
	_, err = os.Stat(page.Folder)
	same(t, os.IsNotExist(err), true)
}

func TestAFileFieldTakesAFileFromDiskUnderASafeName(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	ann.New(o.Path(`
name: Claim
roles: {me: starter}
fields: {receipt: {type: file, required: true}}
activities:
  claim: {by: me, next: check}
  check: {by: me, outcomes: {again: claim, fine: desk}}
  desk: {by: me, hide: [receipt], next: end}`), nil)
	scan := func(name string) string {
		file := filepath.Join(t.TempDir(), name)
		o.Must(os.WriteFile(file, []byte(name), 0o600))
		return file
	}
	ann.IsRefused("claim", lwe.Input{Fields: office.Fields{"receipt": "no such.pdf"}}, "there is no file no such.pdf")
	ann.Done("claim", "", office.Fields{"receipt": scan("taxi 12:30.pdf")})
	name := ann.Start("check").Fields.Get("receipt").String()
	same(t, strings.HasPrefix(name, "receipt/taxi 12") && !strings.Contains(name, ":"), true)
	same(t, ann.Reads("check", name), "taxi 12:30.pdf")
	ann.Done("check", "again", nil)
	ann.Done("claim", "", office.Fields{"receipt": scan("train.pdf")})
	files := ann.Start("check").Files
	same(t, len(files), 1)
	same(t, files[0].Name, "receipt/train.pdf")
	ann.Done("check", "fine", nil)
	same(t, len(ann.Start("desk").Files), 0)
}

func TestAStrangersMergerThatFallsShortSaysThatItHasToBeOpened(t *testing.T) {
	o := office.New(t)
	ann, bob, dee := o.Person("ann"), o.Person("bob"), o.Device("dee@example.org", nil)
	thread := ann.New(o.Path(`
name: Vote
roles: {chair: starter, members: {many: true}, clerk: {}}
fields: {motive: text}
activities:
  call: {by: chair, next: vote}
  vote: {by: members, each: true, hide: [motive], next: count}
  count: {by: clerk, join: 2, next: end, else: {end: short}}`), office.Roles{"members": {bob}, "clerk": {dee}})
	ann.Done("call", "", office.Fields{"motive": "hidden from Bob"})
	o.Settle()
	bob.Done("vote", "", nil)
	o.Settle()
	holds(t, dee.Task("count").Note, "open the task")
	_, err := dee.Engine.Task(dee.Task("count").ID)
	o.Must(err)
	o.Settle()
	same(t, ann.Status(thread).Result, "short")
}
