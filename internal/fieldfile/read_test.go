package fieldfile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"example.org/lwe/patterns"
)

func orderForm(t testing.TB) Form {
	t.Helper()
	path, findings := patterns.Load(fstest.MapFS{"path.yaml": {Data: []byte(`
name: Order
roles: {me: starter}
fields:
  order_no: {type: text, label: Reference}
  amount: money
  scan: file
  scans: {type: list, of: file}
  tags: {type: list, of: text}
  address: {city: text, photo: file}
  lines: {type: list, of: {item: text, qty: number, receipt: file}}
activities:
  fill: {by: me, next: end}
`)}})
	if path == nil {
		t.Fatal(findings)
	}
	return Form{Path: path, Entries: path.Begin("").Entries()}
}

func (f Form) summary(file string) string {
	fields, skipped, err := f.Read(strings.NewReader(file))
	if err != nil {
		return "error: " + err.Error()
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		lines = append(lines, name+"="+fields[name])
	}
	for _, name := range skipped {
		lines = append(lines, "-"+name)
	}
	return strings.Join(lines, " ")
}

const lens = `lines=[{"item":"Lens","qty":2}]`

var savedFiles = map[string]string{
	`{"OrderNo": 1.50, "AMOUNT": 0.30000000000000004}`:             "amount=0.3 order_no=1.50",
	"// mine\n{\"reference\": \"a//b,]\", /* sic */}":              "order_no=a//b,]",
	`[{"data": {"address.city": "Bern", "amount": "1 200,50 €"}}]`: "address.city=Bern amount=1200.5",
	`{"thread": "X", "amount": 1, "fields": {"amount": null}}`:     "amount=",
	`{"lines": {"Item": "Lens", "Qty": "2"}, "tags": "a, b"}`:      lens + ` tags=["a","b"]`,
	"```json\n{\"amount\": 5}\n```\n":                              "amount=5",
	`{"tags": []}`:                                                 "tags=[]",
	`<fields/>`:                                                    "",

	`<?xml version="1.1"?><o:order xmlns:o="urn:o" v="2"><o:Order-No>` +
		"\r\n  A&nbsp;1\r\n</o:Order-No></o:order>": "order_no=A\u00a01",

	`<order amount="5"><address city="Bern"/></order>`:                                "address.city=Bern amount=5",
	`<a><b><field name="amount" value="5"/><tags/></b></a>`:                           "amount=5 tags=[]",
	`<o><amount currency="EUR"><![CDATA[5]]></amount><tags><t>a, b</t></tags></o>`:    `amount=5 tags=["a, b"]`,
	`<o><tags>a</tags><tags>b</tags><lines><item>Lens</item><qty>2</qty></lines></o>`: lens + ` tags=["a","b"]`,
	`<o><lines><item><item>Lens</item><qty>2</qty></item></lines></o>`:                lens,
	`<o><lines><item item="Lens" qty="2"/></lines></o>`:                               lens,
	`<!DOCTYPE o SYSTEM "o.dtd"><o><lines><line item="Lens" qty="2"/></lines></o>`:    lens,
	`{"scan": "key", "scans": ["key"], "address": {"photo": "key"}}`:                  "-address.photo -scan -scans",
	`{"lines": [{"item": "Lens", "receipt": "key"}]}`:                                 "-lines",
	`{"lines": "[{\"receipt\": \"key\"}]"}`:                                           "-lines",
	`<o><lines><line><receipt encoding="base64">a2V5</receipt></line></lines></o>`:    "-lines",
}

func TestFilesAreReadAsPeopleAndProgramsSaveThem(t *testing.T) {
	form := orderForm(t)
	for file, want := range savedFiles {
		if got := form.summary(file); got != want {
			t.Errorf("%s\n got %s\nwant %s", file, got, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	form := orderForm(t)
	for _, c := range []struct {
		as                  encoding.Encoding
		declaration, wanted string
	}{
		{unicode.UTF8BOM, "UTF-16", "Жук"},
		{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-8", "Жук"},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "UTF-16", "Жук"},
		{utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), "UTF-32", "Жук"},
		{charmap.Windows1251, "windows-1251", "Жук"},
		{charmap.Windows1252, "UTF-8", "Größe 5 €"},
	} {
		file, err := c.as.NewEncoder().String(
			fmt.Sprintf(`<?xml version="1.0" encoding=%q?><o><order_no>%s</order_no></o>`, c.declaration, c.wanted))
		if got := form.summary(file); err != nil || got != "order_no="+c.wanted {
			t.Errorf("%v: got %s (%v)", c.as, got, err)
		}
	}
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	form := orderForm(t)
	for _, c := range [][2]string{
		{"", "it is empty"},
		{"amount;5", "neither JSON nor XML"},
		{`{"amuont": 5}`, `"amuont" is not a field; did you mean "amount"?`},
		{`<o amuont="5"/>`, `did you mean "amount"?`},
		{`{"adress": {"city": "Bern"}}`, `did you mean "address"?`},
		{`{"lines": [{"qyt": 1}]}`, `lines: item 1: "qyt" is not a field; did you mean "qty"?`},
		{`{"amount": 1, "Amount": 2}`, "amount: it is given more than once"},
		{`{"amount": [1]}`, "amount: a list or group is given"},
		{`{"address": "Bern"}`, "address: a group of fields is needed"},
		{`{"amount": 12345678901234567891}`, "cannot be kept exactly"},
		{`<o><amount>1.234</amount></o>`, "ambiguous"},
		{`[{}, {}]`, "a list of 2"},
		{"{}\n{}", "line 2: more follows"},
		{"{\n\"amount\": 5 6}", "line 2: it is not valid JSON"},
		{`{"amount": 5`, "ends too early"},
		{"<o>\n<amount>5</o>", "line 2: it is not valid XML"},
		{"<o><amount>5</amount>", "not valid XML"},
		{"<o><order_no>a <b>c</b></order_no></o>", "mixes text and elements"},
		{`<!DOCTYPE o [<!ENTITY x SYSTEM "other.txt">]><o><order_no>&x;</order_no></o>`, "LWE does not expand"},
		{"{\"order_no\": \"\xcf\xf0\xe8\xe2\xe5\xf2\"}", "save it again as UTF-8"},
		{strings.Repeat("[", 100), "nested more than 64"},
		{strings.Repeat("<a>", 100), "nested more than 64"},
		{"[" + strings.Repeat("1,", maxNodes) + "1]", "more than 500000 values"},
		{strings.Repeat(" ", maxBytes+1), "limit of 32 MB"},
	} {
		if got := form.summary(c[0]); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, c[1]) {
			t.Errorf("%.80s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

// FuzzRead checks that whatever is read can be entered, and names no file.
func FuzzRead(f *testing.F) {
	for file := range savedFiles {
		f.Add(file)
	}
	form := orderForm(f)
	f.Fuzz(func(t *testing.T, file string) {
		fields, _, _ := form.Read(strings.NewReader(file))
		sheet := form.Path.Begin("")
		for name, text := range fields {
			if err := sheet.Enter(name, text); err != nil {
				t.Fatal(err)
			}
		}
		if files := sheet.NamedFiles(); len(files) > 0 {
			t.Fatalf("it names %q", files)
		}
	})
}

func FuzzAnyTextComesBack(f *testing.F) {
	for _, text := range []string{"a", " ", "\r\n", "]]><a>&amp;#xA;", "\x00\ufffe", "\ufeff\u0085", "/* , */"} {
		f.Add(text)
	}
	form := orderForm(f)
	f.Fuzz(func(t *testing.T, text string) {
		if text == "" || !utf8.ValidString(text) {
			return
		}
		tags := patterns.List(patterns.Text(text))
		fields := patterns.Map(map[string]patterns.Value{"order_no": patterns.Text(text), "tags": tags})
		var asJSON, asXML bytes.Buffer
		if err := errors.Join(WriteJSON(&asJSON, fields), WriteXML(&asXML, form.Path, fields)); err != nil {
			t.Fatal(err)
		}
		for _, file := range []string{asJSON.String(), asXML.String()} {
			if got, want := form.summary(file), "order_no="+text+" tags="+tags.String(); got != want {
				t.Fatalf("got %q, want %q from\n%s", got, want, file)
			}
		}
	})
}
