package lwe_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"example.org/lwe/internal/workbook"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// savedByLibreOffice returns one of the files that internal/officefile/testdata/make.py describes.
func savedByLibreOffice(o *office.Office, name string) string {
	data, err := os.ReadFile("../internal/officefile/testdata/" + name)
	o.Must(err)
	return string(data)
}

func sheetText(o *office.Office, file, sheet string) (text string) {
	source, err := workbook.Open([]byte(file))
	o.Must(err)
	values, err := source.Values(sheet)
	o.Must(err)
	for _, v := range values {
		text += v.Text + "|"
	}
	return text
}

func sheetHas(t *testing.T, o *office.Office, file, sheet, want string) {
	t.Helper()
	if got := sheetText(o, file, sheet); !strings.Contains(got, want) {
		t.Errorf("%s is %s; want in it %s", sheet, got, want)
	}
}

func typesInto(o *office.Office, p *office.Person, activity, name string, numbers map[string]float64) {
	data, err := workbook.Fill([]byte(p.Reads(activity, name)), numbers)
	o.Must(err)
	p.Writes(activity, name, string(data))
}

func namesOfFiles(page lwe.TaskPage) (names string) {
	for _, file := range page.Files {
		names += file.Name + " "
	}
	return strings.TrimSpace(names)
}

const sharedPlan = `
name: Plan
roles: {editor: starter, seller: {}, payer: {}, collector: {}}
activities:
  draft:
    by: editor
    edit: [files]
    split:
      files/plan.xlsx: {files/sales.xlsx: Sales, files/pay.xlsx: "Payroll!1:1"}
    next: {all: [sell, pay, tidy]}
  sell: {by: seller, read: [], edit: [files/sales.xlsx], next: collect}
  pay: {by: payer, read: [], edit: [files/pay.xlsx], next: collect}
  tidy: {by: editor, edit: [files/plan.xlsx], next: collect}
  collect: {by: collector, join: all, gather: [files/plan.xlsx], edit: [files], next: file}
  file: {by: collector, next: end}`

func sharePlan(o *office.Office) (thread string, ann, bob, cy, dee *office.Person) {
	ann, bob, cy, dee = o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	path := o.Path(sharedPlan, "files/plan.xlsx", savedByLibreOffice(o, "plan.xlsx"))
	return ann.New(path, office.Roles{"seller": {bob}, "payer": {cy}, "collector": {dee}}), ann, bob, cy, dee
}

func TestEachHolderGetsOnlyTheirShareAndTheWorkbookGetsAllTheirWork(t *testing.T) {
	o := office.New(t)
	thread, ann, bob, cy, dee := sharePlan(o)
	ann.Done("draft", "", nil)
	o.Settle()
	same(t, namesOfFiles(bob.Start("sell")), "sales.xlsx")
	same(t, sheetText(o, cy.Reads("pay", "pay.xlsx"), "Payroll"), "Secret Smith|987654|")
	for _, name := range []string{"plan.xlsx", "pay.xlsx"} {
		if bob.Engine.SaveFile(thread, name, new(bytes.Buffer)) == nil {
			t.Errorf("Bob has %s", name)
		}
	}

	bob.Writes("sell", "sales.xlsx", savedByLibreOffice(o, "share-bob.xlsx"))
	bob.Done("sell", "", nil)
	typesInto(o, cy, "pay", "pay.xlsx", map[string]float64{"Payroll!B1": 5})
	cy.Done("pay", "", nil)
	ann.Writes("tidy", "plan.xlsx", savedByLibreOffice(o, "plan-cy.xlsx")) // She renames Payroll meanwhile.
	ann.Done("tidy", "", nil)
	o.Settle()
	same(t, namesOfFiles(dee.Start("collect")), "plan.xlsx")
	dee.Done("collect", "", nil)
	same(t, namesOfFiles(dee.Start("file")), "plan.xlsx")
	whole := dee.Reads("file", "plan.xlsx")
	sheetHas(t, o, whole, "Sales", "Travel|111|=B2*2|Hotels|50|=B3*2|Fairs|200|=B4*2|Gifts|333|")
	sheetHas(t, o, whole, "Staff pay", "Secret Smith|5|Secret Jones|876543|")
}

func TestWhatIsWrittenBeyondAShareIsLeftOutOnTheHoldersWord(t *testing.T) {
	o := office.New(t)
	_, ann, bob, cy, dee := sharePlan(o)
	ann.Done("draft", "", nil)
	ann.Done("tidy", "", nil)
	o.Settle()
	bob.Done("sell", "", nil)
	typesInto(o, cy, "pay", "pay.xlsx", map[string]float64{"Payroll!B2": 5})
	cy.Done("pay", "", nil)
	o.Settle()
	page := dee.Start("collect")
	dee.IsRefused("collect", lwe.Input{}, "some of what cy@example.org wrote is left out of plan.xlsx")
	o.Must(dee.Engine.Keep(page.ID, "plan.xlsx", cy.Address))
	dee.Done("collect", "", nil)
	sheetHas(t, o, dee.Reads("file", "plan.xlsx"), "Payroll", "Secret Jones|876543|")
}

func TestABadWorkbookOrShareLosesNobodysWork(t *testing.T) {
	o := office.New(t)
	_, ann, bob, cy, dee := sharePlan(o)
	ann.Writes("draft", "plan.xlsx", savedByLibreOffice(o, "plan-cy.xlsx"))
	ann.IsRefused("draft", lwe.Input{}, `plan.xlsx cannot be split: "Payroll!1:1" is no sheet, range or name in it; its sheets are Summary`)
	ann.Writes("draft", "plan.xlsx", savedByLibreOffice(o, "plan.xlsx"))
	ann.Done("draft", "", nil)
	ann.Done("tidy", "", nil)
	o.Settle()
	bob.Writes("sell", "sales.xlsx", "my figures: 1, 2, 3")
	bob.Done("sell", "", nil)
	typesInto(o, cy, "pay", "pay.xlsx", map[string]float64{"Payroll!B1": 5})
	cy.Done("pay", "", nil)
	o.Settle()
	page := dee.Start("collect")
	dee.IsRefused("collect", lwe.Input{}, "sales.xlsx could not be merged (it is damaged")
	o.Must(dee.Engine.Keep(page.ID, "sales.xlsx", bob.Address))
	dee.Done("collect", "", nil)
	same(t, dee.Reads("file", "sales.xlsx"), "my figures: 1, 2, 3")
	sheetHas(t, o, dee.Reads("file", "plan.xlsx"), "Payroll", "Secret Smith|5|")
}

func TestAWorkbookIsSplitIntoATaskForEachSheet(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	ann.New(o.Path(`
name: Sheets
roles: {editor: starter, checker: {}}
activities:
  draft: {by: editor, edit: [files], split: {files/plan.xlsx: files/sheets}, next: check}
  check: {by: checker, each: files/sheets/*.xlsx, read: [], edit: [files/sheets], next: collect}
  collect: {by: editor, join: all, gather: files/plan.xlsx, edit: [files], outcomes: {again: draft, done: end}}`,
		"files/plan.xlsx", savedByLibreOffice(o, "plan.xlsx")), office.Roles{"checker": {bob}})
	for round := range 2 {
		ann.Done("draft", "", nil)
		o.Settle()
		tasks, err := bob.Engine.Todo(lwe.ByArrival)
		o.Must(err)
		same(t, len(tasks), 3)
		for _, task := range tasks {
			page, err := bob.Engine.Start(t.Context(), task.ID)
			o.Must(err)
			if namesOfFiles(page) == "sheets/Sales.xlsx" {
				data, err := os.ReadFile(page.Files[0].Path)
				o.Must(err)
				data, err = workbook.Fill(data, map[string]float64{fmt.Sprint("Sales!B", 2+round): 7})
				o.Must(err)
				o.Must(os.WriteFile(page.Files[0].Path, data, 0o600))
			}
			_, err = bob.Engine.Done(t.Context(), task.ID, lwe.Input{})
			o.Must(err)
		}
		o.Settle()
		sheetHas(t, o, ann.Reads("collect", "plan.xlsx"), "Sales", []string{"Travel|7|=B2*2|Fairs|200|", "Travel|7|=B2*2|Fairs|7|"}[round])
		ann.Done("collect", "again", nil)
	}
}

func TestTheHolderSettlesClashesOneByOneAndKeepsTheirOwnEdits(t *testing.T) {
	o := office.New(t)
	bob, cy, dee := splitReport(o, ", keys: {files/*.csv: Name}", "files/plan.xlsx", savedByLibreOffice(o, "plan.xlsx"),
		"files/report.docx", savedByLibreOffice(o, "report.docx"), "files/stock.csv", "Count,Name\n1,Bolts\n2,Nuts\n")
	typesInto(o, bob, "opening", "plan.xlsx", map[string]float64{"Sales!B2": 1, "Sales!B3": 2, "Sales!B4": 3})
	bob.Writes("opening", "report.docx", savedByLibreOffice(o, "report-bob.docx"))
	bob.Writes("opening", "stock.csv", "Count,Name\n2,Nuts\n5,Bolts\n")
	bob.Done("opening", "", nil)
	typesInto(o, cy, "closing", "plan.xlsx", map[string]float64{"Sales!B2": 11, "Sales!B3": 12})
	cy.Writes("closing", "report.docx", savedByLibreOffice(o, "report-dan.docx"))
	cy.Writes("closing", "stock.csv", "Count,Name\n1,Bolts\n7,Nuts\n")
	cy.Done("closing", "", nil)
	o.Settle()

	page := dee.Start("collect")
	same(t, fmt.Sprint(page.Files[0].Clashes[0]), "{Sales!B2 100 [{[bob@example.org] 1} {[cy@example.org] 11}] true}")
	same(t, dee.Reads("collect", "stock.csv"), "Count,Name\n7,Nuts\n5,Bolts\n")
	o.Must(dee.Engine.Keep(page.ID, "report.docx", cy.Address))

	typesInto(o, dee, "collect", "plan.xlsx", map[string]float64{"Payroll!B2": 9})
	o.Must(dee.Engine.KeepAt(page.ID, "plan.xlsx", "sales!b2", cy.Address))
	dee.IsRefused("collect", lwe.Input{}, `--keep "plan.xlsx#Sales!B3=bob@example.org"`)
	same(t, dee.Engine.KeepAt(page.ID, "plan.xlsx", "Sales!B3", dee.Address).Error(),
		"plan.xlsx at Sales!B3 has no version from dee@example.org; choose from: bob@example.org, cy@example.org")
	typesInto(o, dee, "collect", "plan.xlsx", map[string]float64{"Sales!B3": 50}) // over the marker
	dee.Done("collect", "", nil)
	whole := dee.Reads("file", "plan.xlsx")
	sheetHas(t, o, whole, "Sales", "Travel|11|=B2*2|Fairs|50|=B3*2|Gifts|3|")
	sheetHas(t, o, whole, "Payroll", "Secret Jones|9|")
}

func TestChaptersAreConcatenatedAsTheHolderLeavesThem(t *testing.T) {
	o := office.New(t)
	pdf, err := os.ReadFile("../internal/concat/testdata/one.pdf")
	o.Must(err)
	bob, cy, dee := splitReport(o, ", edit: [files], concatenate: {files/all.md: [files/title.md, files/*.md], files/all.pdf: files/*.pdf}",
		"files/title.md", "Title")
	bob.Writes("opening", "10.md", "Ten\n")
	bob.Writes("opening", "a.pdf", string(pdf))
	bob.Done("opening", "", nil)
	cy.Writes("closing", "9.md", "Nine\n")
	cy.Writes("closing", "b.pdf", "no PDF")
	cy.Done("closing", "", nil)
	o.Settle()
	same(t, dee.Reads("collect", "all.md"), "Title\nNine\nTen\n")
	dee.IsRefused("collect", lwe.Input{}, "all.pdf cannot be put together: b.pdf is not a PDF file")
	dee.Writes("collect", "b.pdf", string(pdf))
	dee.Writes("collect", "9.md", "IX\n")
	dee.Done("collect", "", nil)
	same(t, dee.Reads("file", "all.md"), "Title\nIX\nTen\n")
	same(t, strings.HasPrefix(dee.Reads("file", "all.pdf"), "%PDF-"), true)
}

func TestAServiceReadsAWorkbook(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	ann.New(o.Path("name: Read\nroles: {me: starter}\nactivities: {look: {by: me, service: look, next: end}}",
		"files/plan.xlsx", savedByLibreOffice(o, "plan.xlsx"), "services/look.lua", `
			local plan = files.read("plan.xlsx")
			local row = workbook.rows(plan, "Sales")[2]
			files.write("seen.txt", table.concat({workbook.sheets(plan)[3], row.number, row[1], row[2] + 1, row[3],
				select(2, workbook.rows(plan, "Other")), select(2, pcall(workbook.sheets, "text"))}, "|"))`), nil)
	seen := ann.Reads("look", "seen.txt")
	same(t, strings.HasPrefix(seen, `Payroll|2|Travel|101|=B2*2|it has no sheet "Other"|`), true)
	same(t, strings.Contains(seen, "the workbook cannot be read: it is damaged"), true)
}
