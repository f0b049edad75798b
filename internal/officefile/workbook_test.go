package officefile

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/workbook"
)

const (
	plan  = "plan.xlsx"
	sales = "xl/worksheets/sheet2.xml"
)

func cut(t *testing.T, data []byte, places ...string) []byte {
	t.Helper()
	source, err := workbook.Open(data)
	check(t, err)
	share, err := source.Cut(places)
	check(t, err)
	keep(t, "share.xlsx", share)
	return share
}

func filled(t *testing.T, data []byte, numbers map[string]float64) []byte {
	t.Helper()
	data, err := workbook.Fill(data, numbers)
	check(t, err)
	return data
}

func TestAShareHasNothingOfTheRest(t *testing.T) {
	share := cut(t, sample(t, plan), "sales")
	hasGrid(t, share, "Sales", "Line|Amount|Doubled", "Travel|100|=B2*2", "Fairs|200|=B3*2", "Gifts|300|=B4*2",
		"Total|=SUM(B2:B4)|=SUM(Amounts)", "Pay|=NA()|=NA()", "With pay|=B6+B5", "Each|=NA()")
	contains(t, share, "worksheets", `<dataValidation `, `<conditionalFormatting sqref="B2:B4"`)
	contains(t, share, "styles", "<b/>", "[$€-407]")

	// 988254 is a result that depends on Payroll through another cell, and 876543 one that an array formula left in B9.
	secrets := []string{"Secret", "Payroll", "Summary", "987654", "988254", "876543"}
	whole := fmt.Sprint(unzip(t, sample(t, plan)))
	for _, secret := range secrets {
		if !strings.Contains(whole, secret) {
			t.Errorf("the sample lacks %s", secret)
		}
		if strings.Contains(fmt.Sprint(unzip(t, share)), secret) {
			t.Errorf("the share gives away %s", secret)
		}
	}
}

func TestAShareDoesNotDependOnWhatLiesOutsideIt(t *testing.T) {
	places := []string{"Sales!A1:C1", "Sales!$A$3:$C$3", "Sales!5:5"}
	share := cut(t, sample(t, plan), places...)
	hasGrid(t, share, "Sales", "Line|Amount|Doubled", "", "Fairs|200|=B3*2", "", "Total|=NA()|=NA()")
	other := filled(t, sample(t, plan), map[string]float64{"Sales!B2": 1, "Sales!A4": 2, "Payroll!A1": 3, "Summary!Z9": 4})
	if !bytes.Equal(cut(t, other, places...), share) {
		t.Error("the share shows that other cells have changed")
	}
	hasGrid(t, cut(t, sample(t, plan), "Amounts"), "Sales", "", "|100", "|200", "|300")
	hasSales(t, cut(t, sample(t, plan), "Sales!1:3", "Sales!A4:C5"), "Total|=SUM(B2:B4)|=SUM(Amounts)")
}

func TestAShareHasNoneOfExcelsExtensions(t *testing.T) {
	data := patched(t, sample(t, plan), sales, "<sheetFormatPr ", `<sheetFormatPr xmlns:x14ac="n" x14ac:dyDescent="0.25" `)
	data = patched(t, data, sales, "<dataValidation ", `<dataValidation xmlns:xr="n" xr:uid="1" `)
	if text := unzip(t, cut(t, data, "Sales"))["xl/worksheets/sheet1.xml"]; !strings.Contains(text, "<sheetFormatPr") ||
		strings.Contains(text, "x14ac:") || strings.Contains(text, "xr:") {
		t.Error(text)
	}
}

func TestAPlaceThatIsNotThereIsNamed(t *testing.T) {
	source, err := workbook.Open(sample(t, plan))
	check(t, err)
	for _, place := range []string{"Sale", "Sales!A0", "Sales!", "''!A1", "A1:B2"} {
		if _, err := source.Cut([]string{place}); err == nil || !strings.Contains(err.Error(), "its sheets are Summary, Sales, Payroll") {
			t.Errorf("%s gave %v", place, err)
		}
	}
}

func TestSharesGoBackIntoTheWorkbook(t *testing.T) {
	payroll := filled(t, cut(t, sample(t, plan), "Payroll!1:1"), map[string]float64{"Payroll!B1": 5})
	data, _ := merged(t, plan, []workbook.Version{version("bob", sample(t, "share-bob.xlsx"), "Sales"), version("cy", payroll, "Payroll!1:1")}, nil)
	hasGrid(t, data, "Sales", "Line|Amount|Doubled", "Travel|111|=B2*2", "Hotels|50|=B3*2", "Fairs|200|=B4*2", "Gifts|300|=B5*2",
		"Total|=SUM(B2:B5)|=SUM(Amounts)", "Pay|=Payroll!B1|=SecretPay", "With pay|=B7+B6", "Each|=Payroll!B1:B2")
	hasGrid(t, data, "Summary", "Sales|=Sales!B6", "Payroll|=SUM(Payroll!B1:B2)")
	hasGrid(t, data, "Payroll", "Secret Smith|5", "Secret Jones|876543")
	contains(t, data, "charts/", "Sales!$B$2:$B$5")
	contains(t, data, "comments", `ref="A5"`)
	contains(t, data, "workbook.xml", "Sales!$B$2:$B$5")
	contains(t, data, sales, `sqref="B2:B5"`, `ref="B9:B10"`)
}

func TestWhatIsWrittenBeyondAShareIsShownAndLeftOut(t *testing.T) {
	share := filled(t, cut(t, sample(t, plan), "Sales!A2:B2"), map[string]float64{"Sales!B2": 1, "Sales!B3": 2})
	data, clashes := merged(t, plan, []workbook.Version{version("bob", share, "Sales!A2:B2")}, nil, "Beyond the share of bob")
	hasSales(t, data, "Travel|1|=B2*2", "Fairs|200|")
	if text := clashes[0].Options[0].Text; text != "Leave out: Sales!B3: 2" {
		t.Error(text)
	}
}

func TestParallelEditsKeepFormulasAndFormats(t *testing.T) {
	for _, people := range [][]string{{"bob", "cy", "resaved"}, {"resaved", "cy", "bob"}} {
		data, _ := merged(t, plan, saved(t, plan, people...), nil)
		hasGrid(t, data, "Sales", "Line|Amount|Doubled", "Travel|111|=B2*2", "Hotels|50|=B3*2", "Fairs|200|=B4*2", "Gifts|333|=B5*2|=B5/B6",
			"Total|=SUM(B2:B5)|=SUM(Amounts)", "Pay|='Staff pay'!B1|=SecretPay", "With pay|=B7+B6", "Each|='Staff pay'!B1:B2")
		hasGrid(t, data, "Remarks", "Gifts are|=Sales!B5")
		hasGrid(t, data, "Summary", "Sales|=Sales!B6", "Payroll|=SUM('Staff pay'!B1:B2)")
		contains(t, data, "charts/", "Sales!$B$2:$B$5")
		contains(t, cut(t, data, "Sales!B2"), "styles", "<b/>", `<fgColor rgb="FFFFFF00"/>`, "[$€-407]")
	}
}

func TestARowAndAColumnAreInsertedAtOnce(t *testing.T) {
	data, _ := merged(t, plan, saved(t, plan, "bob", "eva"), nil)
	hasSales(t, data, "Line|Owner|Amount|Doubled", "Travel|Eva|111|=C2*2", "Hotels||50|=C3*2", "Fairs||200|=C4*2", "Gifts||300|=C5*2", "Total||=SUM(C2:C5)|")
	contains(t, data, "charts/", "Sales!$C$2:$C$5")
}

func TestClashesAreMarkedAndThenChosen(t *testing.T) {
	const row = "Sales, row 4 of the original"
	versions := saved(t, plan, "bob", "cy", "dan")
	data, clashes := merged(t, plan, versions, nil, row, "Sales!B2")
	if got := fmt.Sprint(clashes[1]); got != "{Sales!B2 Sales!B2 100 [{[bob] 111} {[dan] 999}] true}" || !HasMarkers(plan, data) {
		t.Error(got)
	}
	hasSales(t, data, "Travel|<<LWE clash: bob has 111 | dan has 999>>|=B2*2")
	hasSales(t, data, "Gifts|333|")

	data, _ = merged(t, plan, versions, merge.Choices{row: "dan", "Sales!B2": "dan"})
	hasSales(t, data, "Travel|999|=B2*2", "Hotels|50|=B3*2", "Fairs|200|=B4*2", "Total|=SUM(B2:B4)|")
	contains(t, data, "comments", "Why so much?")
	if HasMarkers(plan, data) {
		t.Error("a marker is left")
	}
}

func TestAChoiceStaysWithItsCellWhenARowAboveGoes(t *testing.T) {
	const row = "Sales, row 4 of the original"
	versions := []workbook.Version{
		version("bob", filled(t, sample(t, plan), map[string]float64{"Sales!B4": 1, "Sales!D6": 2, "Sales!D7": 3})),
		version("dan", filled(t, sample(t, "plan-dan.xlsx"), map[string]float64{"Sales!D5": 12, "Sales!D6": 13})),
	}
	_, clashes := merged(t, plan, versions, nil, row, "Sales!D6", "Sales!D7")
	data, _ := merged(t, plan, versions, merge.Choices{clashes[1].ID: "bob", row: "dan"}, "Sales!D6")
	hasSales(t, data, "Pay|=Payroll!B1|=SecretPay|2", "With pay|=B5+B4||<<LWE clash: bob has 3 | dan has 13>>")
}

func TestSortingDoesNotPutAnEditIntoTheWrongRow(t *testing.T) {
	const place = "Whose version of the sheet Sales"
	versions := saved(t, plan, "femi", "cy")
	merged(t, plan, versions, nil, place)
	data, _ := merged(t, plan, versions, merge.Choices{place: "cy"})
	hasSales(t, data, "Fairs|200|=B3*2", "Gifts|333|")
	data, _ = merged(t, plan, versions, merge.Choices{place: "femi"})
	hasSales(t, data, "Gifts|300|=B3*2", "Travel|100|=B4*2\n")
}

func TestNotesFromTwoPeopleAreAClash(t *testing.T) {
	const place = "Charts, notes and rules"
	bob := patched(t, sample(t, "plan-resaved.xlsx"), "xl/comments2.xml", `ref="A4"`, `ref="A1"`)
	versions := append(saved(t, plan, "dan"), version("bob", bob))
	merged(t, plan, versions, nil, place)
	data, _ := merged(t, plan, versions, merge.Choices{place: "dan"})
	contains(t, data, "comments", "Why so much?")
}

// Excel writes a formula that was filled down once, and can name a table's columns.
func TestSharedFormulasAndTables(t *testing.T) {
	data := patched(t, sample(t, plan), sales, `<f aca="false">B2*2</f>`, `<f t="shared" si="0" ref="C2:C3">B2*$B$2</f>`)
	data = patched(t, data, sales, `<f aca="false">B3*2</f>`, `<f t="shared" si="0"/>`)
	data = patched(t, data, sales, `B4*2</f>`, `Costs[[#This Row],[Amount]]/SUM(Costs[Amount])</f>`)
	data = patched(t, data, "xl/worksheets/_rels/sheet2.xml.rels", "</Relationships>",
		`<Relationship Id="t" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/table" Target="../table.xml"/></Relationships>`)
	parts := unzip(t, data)
	parts["xl/table.xml"] = `<table displayName="Costs" ref="A1:C4"><tableColumns count="3"><tableColumn id="1" name="Line"/>` +
		`<tableColumn id="2" name="Amount"/><tableColumn id="3" name="Doubled"/></tableColumns></table>`
	data = zipped(t, parts)
	share := cut(t, data, "Sales")
	hasSales(t, share, "Fairs|200|=B3*$B$2", "Gifts|300|=Sales!B4/SUM(Sales!B2:B4)")

	share = patched(t, share, "xl/sharedStrings.xml", "Doubled", "Twice")
	data, _, err := Merge(plan, data, []workbook.Version{version("bob", share, "Sales")}, nil, nil)
	check(t, err)
	hasSales(t, data, "Gifts|300|=Costs[[#This Row],[Amount]]/SUM(Costs[Amount])")
	contains(t, data, "table.xml", `name="Twice"`)
}

func TestWhatIsNoWorkbookIsRefusedWithTheCause(t *testing.T) {
	base := sample(t, plan)
	long := patched(t, base, "xl/sharedStrings.xml", "Secret Smith", strings.Repeat("x", 1<<20))
	for want, content := range map[string][]byte{
		"damaged, or is not": base[:len(base)/2],
		"has a password":     []byte("\xd0\xcf\x11\xe0"),
		"not a workbook":     sample(t, "report.docx"),
		"nested more than":   patched(t, base, sales, "<sheetData>", strings.Repeat("<a>", 1000)),
		"has a cell":         patched(t, base, sales, `r="B2"`, `r="B9999999"`),
		"another year":       patched(t, base, "xl/workbook.xml", `date1904="false"`, `date1904="true"`),
		"limit of 768 MB":    patched(t, long, sales, "</sheetData>", "<row>"+strings.Repeat(`<c t="s"><v>`+textNumber(t, long)+`</v></c>`, 1000)+"</row></sheetData>"),
	} {
		_, _, err := Merge(plan, base, []workbook.Version{version("bob", content)}, nil, nil)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "the version of bob: ") {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

// textNumber returns the number of the shared string that is all x.
func textNumber(t *testing.T, data []byte) string {
	before, _, _ := strings.Cut(unzip(t, data)["xl/sharedStrings.xml"], "xxxx")
	return fmt.Sprint(strings.Count(before, "<si>") - 1)
}

func FuzzWorkbook(f *testing.F) {
	base := sample(f, plan)
	parts := unzip(f, base)
	names := []string{sales, "xl/workbook.xml", "xl/styles.xml", "xl/_rels/workbook.xml.rels"}
	for i, name := range names {
		f.Add(uint8(i), parts[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		name := names[int(which)%len(names)]
		changed := patched(t, base, name, parts[name], text)
		if source, err := workbook.Open(changed); err == nil {
			_, _ = source.Cut([]string{"Sales!A1:C7"})
		}
		for _, pair := range [][2][]byte{{base, changed}, {changed, base}} {
			if data, _, err := Merge(plan, pair[0], append(saved(t, plan, "bob"), version("x", pair[1])), nil, nil); err == nil {
				_, err = workbook.Open(data)
				check(t, err)
			}
		}
	})
}
