package batch

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const orders = `
name: Order
roles: {buyer: starter, manager: {}, readers: {many: true}}
fields:
  item: {type: text, required: true}
  amount: {type: money, label: Net price}
  weight: number
  needed: date
  urgent: bool
  tags: {type: list, of: text}
  offer: file
  gross: {type: money, value: amount * 1.2}
  order_no: text
activities:
  ask: {by: buyer, next: approve}
  approve: {by: manager, edit: [order_no], next: read}
  read: {by: readers, next: end}`

func orderPath(t testing.TB) *patterns.Path {
	path, findings := patterns.Load(fstest.MapFS{"path.yaml": {Data: []byte(orders)}})
	if path == nil {
		t.Fatal(findings)
	}
	return path
}

func readText(t *testing.T, file, text string, options Options) *Batch {
	t.Helper()
	b, err := parse(Source{Path: orderPath(t), File: file, Content: strings.NewReader(text)}, options, 2026)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func inputs(b *Batch) string {
	var lines []string
	for _, row := range b.Rows {
		data, _ := json.Marshal(row.input)
		lines = append(lines, string(data))
	}
	return strings.Join(lines, "\n")
}

func TestATableAsPeopleSaveItGivesTheSameThreads(t *testing.T) {
	want := inputs(readText(t, "a.csv", "item,amount,needed,manager\nCafé,1250,2026-04-03,bob@example.org\nDesk,80.5,2026-04-30,cy@example.org\n", Options{}))
	if !strings.HasPrefix(want, `{"fields":{"amount":"1250","item":"Café","needed":"2026-04-03"},"roles":{"manager":["bob@example.org"]}}`) {
		t.Fatal(want)
	}
	const head, rows = "item,amount,needed,manager\n", "Café,1250,2026-04-03,bob@example.org\nDesk,80.5,2026-04-30,cy@example.org\n"
	for name, text := range map[string]string{
		"German Excel":     "Item;Amount;Needed;Manager\r\nCaf\xe9;1.250;03.04.26;bob@example.org\r\nDesk;80,50 \x80;30.04.26;cy@example.org\r\n;;;\r\n",
		"American Excel":   "\ufeff" + head + "Café,\"$1,250\",4/3/26,bob@example.org\nDesk,$80.50,4/30/26,cy@example.org\n",
		"British":          head + "Café,1250,03/04/2026,Bob <BOB@example.org>\nDesk,80.5,30/04/2026,cy@example.org\n",
		"serial days":      head + "Café,1250,46115,bob@example.org\nDesk,80.5,30-Apr-26,cy@example.org\n",
		"titles and units": " ITEM *,Net price (EUR),Needed:,Manager e-mail\n" + rows,
		"a title above":    "Orders for April,,,\nItem\n\n" + head + "\n" + rows,
		"a total":          head + rows + "Total,1330.5,,\n",
		"a bare total":     head + rows + ",1330.5,,\n",
		"subtotals":        head + strings.Replace(rows, "Desk", "Subtotal,1250\n"+head+"Desk", 1) + "Grand total:,\"1,330.50\"\n",
		"a remark below":   head + rows + "\nPrinted on Monday\n",
		"a line across":    head + "----,----,---,---\n" + rows,
		"tabs":             strings.ReplaceAll(head+rows, ",", "\t"),
		"sep":              "sep=|\n" + strings.ReplaceAll(head+rows, ",", "|"),
		"spare columns":    ",item,amount,needed,manager,gross,order_no,Colour\n0,Café,1250,2026-04-03,bob@example.org,1500,A1,\n1,Desk,80.5,2026-04-30,cy@example.org\n",
	} {
		b := readText(t, "a.csv", text, Options{})
		if got := inputs(b); got != want || b.Err() != nil {
			t.Errorf("%s gives\n%s\n%v", name, got, b.Err())
		}
	}
}

func TestWhatIsDoubtfulIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"item,needed\na,03/04/2026\n":                           `row 2: needed: "03/04/2026" is ambiguous`,
		"item,needed\na,03/04/2026\nb,13/1/2026\nc,1/13/2026\n": `row 2: needed: "03/04/2026" is ambiguous`,
		"item,needed\na,25/03/26\n":                             "does not show which is the year",
		"item,needed\na,31/02/2026\n":                           "not a date in the calendar",
		"item;amount\na;1.250\n":                                "--decimal",
		"item;weight\na;1.250\n":                                "--decimal",
		"item,amount\na,1,50\n":                                 "row 2: there are more cells than headings",
		"item,amount\n\"a,1\nb,2\n":                             "row 2: a quotation mark is not closed",
		"item,amuont\na,1\n":                                    `column B ("amuont") is no field or role that you fill in; did you mean "amount"?`,
		"item,amount,Net price\na,1,2\n":                        "are both Net price",
		"item,manager\na,Bob\nb,Bob\n\nc,Bob\n":                 `rows 2-3, 5: manager: "Bob" is not a mail address`,
		"item\n4.00638E+12\n":                                   "cut short",
		"item,amount\n":                                         "no row below the headings",
		"Desk,80\nLamp,20\n":                                    "no row has a field or role",
	} {
		if err := readText(t, "a.csv", text, Options{}).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestOptionsSettleWhatTheTableLeavesOpen(t *testing.T) {
	b := readText(t, "a.csv", "Ware;Preis;needed;Farbe;Reader 1;Reader 2;urgent;tags;manager\nTotal;1,250;03/04/58;rot;a@x.org;b@x.org, c@x.org;x;new, red\n", Options{
		Columns: map[string]string{"ware": "item", "@B": "Net price", "Farbe": ""}, Dates: monthFirst, Decimal: comma,
		Defaults: store.Draft{Fields: map[string]string{"item": "any", "weight": "2"}, Roles: map[string][]string{"manager": {"m@x.org"}}},
	})
	want := `{"fields":{"amount":"1.25","item":"Total","needed":"1958-03-04","tags":"[\"new\",\"red\"]","urgent":"true","weight":"2"},` +
		`"roles":{"manager":["m@x.org"],"readers":["a@x.org","b@x.org","c@x.org"]}}`
	if got := inputs(b); got != want || b.Err() != nil {
		t.Errorf("got %s\n%v", got, b.Err())
	}
}

func TestASupplierCalledTotalIsNoTotal(t *testing.T) {
	b := readText(t, "a.csv", "item,amount,manager\nShell,50,bob@example.org\nTotal,50,bob@example.org\n", Options{})
	if len(b.Rows) != 2 {
		t.Errorf("%d rows, and the notes %q", len(b.Rows), b.Notes)
	}
}

func TestAWorkbookIsReadAsItIsShown(t *testing.T) {
	data, err := os.ReadFile("testdata/orders.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	b := readText(t, "orders.xlsx", string(data), Options{})
	want := `{"fields":{"amount":"1.2340","item":"00123","needed":"2026-04-03","urgent":"true"},"roles":{"manager":["bob@example.org"]}}
{"fields":{"amount":"0.3","item":"Desk","needed":"2026-12-01","urgent":"false"},"roles":{"manager":["bob@example.org"]}}`
	if got := inputs(b); got != want || b.Err() != nil {
		t.Errorf("got %s\n%v", got, b.Err())
	}
	for _, note := range []string{`only the sheet "April"`, "row 1: left out", "row 6: left out, as hidden", "row 7: left out, as totals"} {
		if !strings.Contains(strings.Join(b.Notes, "\n"), note) {
			t.Errorf("the notes %q lack %q", b.Notes, note)
		}
	}
	if err := readText(t, "orders.xlsx", string(data), Options{Sheet: "broken"}).Err(); err == nil || !strings.Contains(err.Error(), "row 2: amount: it shows the error #DIV/0!") {
		t.Errorf("a formula's error gives %v", err)
	}
}

func TestATableSendsOnlyTheFilesBesideIt(t *testing.T) {
	top := t.TempDir()
	if err := os.CopyFS(top, fstest.MapFS{"secret.txt": {}, "work/.hidden": {}, "work/scans/a.pdf": {}, "work/b.pdf": {}}); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(top, "work", "a.csv")
	b := readText(t, file, "item,offer,Attachments\nDesk,scans\\a.pdf,b.pdf; scans/a.pdf\n", Options{})
	if in := b.Rows[0].input; b.Err() != nil || in.Fields["offer"] != filepath.Join(top, "work", "scans", "a.pdf") || len(in.Attach) != 2 {
		t.Errorf("got %+v, %v", in, b.Err())
	}
	refused := map[string]string{"../secret.txt": "outside", filepath.Join(top, "secret.txt"): "outside", ".hidden": "hidden", "c.pdf": "there is no file"}
	if os.Symlink(filepath.Join(top, "secret.txt"), filepath.Join(top, "work", "link.txt")) == nil {
		refused["link.txt"] = "outside"
	}
	for name, want := range refused {
		for _, heading := range []string{"offer", "file"} {
			if err := readText(t, file, fmt.Sprintf("item,%s\nDesk,%s\n", heading, name), Options{}).Err(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s under %s gives %v", name, heading, err)
			}
		}
	}
}

func TestTooManyRowsAreRefused(t *testing.T) {
	_, err := parse(Source{Path: orderPath(t), Content: strings.NewReader("item\n" + strings.Repeat("a\n", maxRows+1))}, Options{}, 2026)
	if err == nil || !strings.Contains(err.Error(), "at most 10000") {
		t.Error(err)
	}
}

func FuzzEveryRowHasACellForEachColumn(f *testing.F) {
	path := orderPath(f)
	f.Add("Title\nitem;amount;needed;tags\n\"a\nb\";1.250,5;3/4/26;x, y\nTotal;1250,5\n")
	if data, err := os.ReadFile("testdata/orders.xlsx"); err == nil {
		f.Add(string(data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		b, err := parse(Source{Path: path, File: "testdata/a.csv", Content: strings.NewReader(text)}, Options{}, 2026)
		if err != nil {
			return
		}
		for i, row := range b.Rows {
			if len(row.Cells) != len(b.Columns) || i > 0 && row.Number <= b.Rows[i-1].Number {
				t.Errorf("row %d of %+v", i, b)
			}
		}
	})
}
