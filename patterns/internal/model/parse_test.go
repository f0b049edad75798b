package model_test

import (
	"encoding/json"
	"strings"
	"testing"

	"example.org/lwe/patterns/internal/model"
	"example.org/lwe/patterns/internal/value"
)

func listOf(item model.Field) model.Field { return model.Field{Type: model.List, Item: &item} }

var typedFields = map[string]model.Field{
	"text": {Type: model.Text}, "number": {Type: model.Number}, "money": {Type: model.Money},
	"date": {Type: model.Date}, "bool": {Type: model.Bool},
	"choice":  {Type: model.Choice, Choices: []string{"Air travel", "Café", "2"}},
	"texts":   listOf(model.Field{Type: model.Text}),
	"dates":   listOf(model.Field{Type: model.Date}),
	"numbers": listOf(model.Field{Type: model.Number, Check: "item > 0"}),
	"group":   {Type: model.Group, Fields: []model.Field{{Name: "city", Type: model.Text, Required: true}}},
	"lines": listOf(model.Field{Type: model.Group, Fields: []model.Field{
		{Name: "gross", Type: model.Money, Value: "net * 1.2"},
		{Name: "net", Type: model.Money, Value: "price * (count or 1)"},
		{Name: "price", Type: model.Money, Required: true},
		{Name: "count", Type: model.Number, Check: "count <= 10"},
	}}),
}

func TestWhatPeopleType(t *testing.T) {
	for _, c := range [][3]string{
		{"text", "", `null`}, {"text", " a\r\nb ", `" a\r\nb "`}, {"number", " ", `null`},
		{"number", "1,234.50", `1234.5`}, {"number", "1.234,50", `1234.5`}, {"number", "1\u202f234,5", `1234.5`},
		{"number", "1'234", `1234`}, {"number", "−5", `-5`}, {"number", "1.234", `1.234`}, {"number", "0,125", `0.125`},
		{"number", "1,234,567", `1234567`}, {"number", "1.234.567", `1234567`}, {"number", "12,34,567", `1234567`},
		{"number", ".5", `0.5`}, {"number", "1.5E+03", `1500`}, {"number", "１２", `12`}, {"number", "+007", `7`},
		{"money", "$1,234.50", `1234.5`}, {"money", "1.234,50 €", `1234.5`}, {"money", "-£5", `-5`},
		{"money", "eur -5", `-5`}, {"money", "CHF 1’200.–", `1200`}, {"money", "(12.50)", `-12.5`},
		{"money", "R$ 9,90", `9.9`}, {"money", "Rs. 500", `500`}, {"money", "1.2340", `1.234`}, {"money", "0.33335",
			`0.3334`},
		{"date", "2026-03-31", `"2026-03-31"`}, {"date", "2026/3/31", `"2026-03-31"`}, {"date", "31.03.2026",
			`"2026-03-31"`},
		{"date", "31/03/2026", `"2026-03-31"`}, {"date", "03/31/2026", `"2026-03-31"`}, {"date", "01.02.2026",
			`"2026-02-01"`},
		{"date", "31 March 2026", `"2026-03-31"`}, {"date", "Mar 31, 2026", `"2026-03-31"`}, {"date", "5/5/2026",
			`"2026-05-05"`},
		{"date", "June 1st, 2026", `"2026-06-01"`}, {"date", "Tue, 31-MAR-2026", `"2026-03-31"`},
		{"date", "2026-03-31T00:00:00Z", `"2026-03-31"`}, {"date", "1 August 2026", `"2026-08-01"`},
		{"bool", "YES", `true`}, {"bool", " n", `false`}, {"bool", "0", `false`},
		{"choice", " air  TRAVEL", `"Air travel"`}, {"choice", "cafe\u0301", `"Café"`},
		{"texts", "a, b", `["a","b"]`}, {"texts", "a, b; c", `["a, b","c"]`}, {"texts", "a; b\r\n\r\nc\n",
			`["a; b","c"]`},
		{"texts", `["a", 1, null]`, `["a","1"]`}, {"numbers", "1,2,3", `[1,2,3]`}, {"numbers", "1,5; 2", `[1.5,2]`},
		{"numbers", "100, 200", `[100,200]`}, {"dates", "Mar 31, 2026", `["2026-03-31"]`},
		{"group", `{"city": 5}`, `{"city":"5"}`}, {"group", `[]`, `{}`}, {"lines", `{}`, `[]`},
		{"lines", `[{"price": "1,11 €", "count": 3, "net": "ignored"}]`,
			`[{"count":3,"gross":4,"net":3.33,"price":1.11}]`},
	} {
		field := typedFields[c[0]]
		v, err := field.Parse(c[1])
		if got, _ := json.Marshal(v); err != nil || string(got) != c[2] {
			t.Errorf("%s %q: got %s, %v; want %s", c[0], c[1], got, err, c[2])
		}
	}
}

func TestWhatCannotBeReadIsExplained(t *testing.T) {
	for _, c := range [][3]string{
		{"text", "caf\xe9", "not UTF-8"}, {"text", strings.Repeat("x", model.MaxText+1), "longer than 1 MB"},
		{"number", "1,234", `write 1234 if "," separates thousands, or 1.234 if`},
		{"money", "€1.234", `write 1234 if "." separates thousands, or 1.2340 if`},
		{"number", "1234567890123456", "more than 15 significant digits"}, {"number", "1,23,4", "not a number"},
		{"number", "12 34", "not a number"}, {"number", "NaN", "not a number"}, {"number", "1e999", "not a number"},
		{"number", "5%", "not a number"}, {"number", "$5", "not a number"}, {"number", "1e-999", "not a number"},
		{"money", "5k", "not an amount"}, {"money", "5 mio", "not an amount"}, {"money", "50¢", "not an amount"},
		{"money", "--5", "not an amount"},
		{"date", "01/02/2026", "write 2026-02-01 for 1 February, or 2026-01-02 for 2 January"},
		{"date", "31.03.26", "four digits"}, {"date", "2026-02-30", "not a date"}, {"date", "2026-03-31 14:00",
			"time of day"},
		{"bool", "perhaps", "neither yes nor no"}, {"choice", "air travle", `did you mean "Air travel"?`},
		{"choice", "boat", `choose from "Air travel", "Café", "2"`},
		{"numbers", "1,234", "ambiguous"}, {"numbers", "1,5", "ambiguous"}, {"numbers", "1; -1",
			"item 2: \"-1\" breaks the rule item > 0"},
		{"texts", `["a"`, "cannot be read as JSON"}, {"texts", `[12345678901234567890]`, "loses its last"},
		{"texts", `[["a"]]`, "item 1: a list was given"}, {"texts", strings.Repeat("a,", model.MaxItems+1),
			"more than 10000 items"},
		{"group", "Leeds", `write it like {"city": "..."}`}, {"group", `{"citty": "x"}`, `did you mean "city"?`},
		{"lines", `[{"price": 1}, {"price": "x"}]`, `item 2, price: "x" is not an amount`},
		{"lines", `[{"count": 1}]`, "item 1, price: it is required"},
		{"lines", `[{"price": 1, "count": 11}]`, "item 1, count: \"11\" breaks the rule count <= 10"},
	} {
		field := typedFields[c[0]]
		if v, err := field.Parse(c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %.40q: got %.40s, %v; want %q", c[0], c[1], v, err, c[2])
		}
	}
}

func TestAComputedValueIsFittedToItsField(t *testing.T) {
	money, text := typedFields["money"], typedFields["text"]
	if got := money.Computed(value.Number(2.675)); got.Float() != 2.68 {
		t.Errorf("got %s", got)
	}
	if got := money.Computed(value.Bool(true)); got.Kind() != value.KindNil {
		t.Errorf("got %s", got)
	}
	if got := text.Computed(value.Number(7)); !got.Equal(value.Text("7")) {
		t.Errorf("got %s", got)
	}
}

func TestComputedFieldsCannotBlowAListUp(t *testing.T) {
	item := model.Field{Type: model.Group, Fields: []model.Field{
		{Name: "big", Type: model.Text, Value: `"` + strings.Repeat("x", 3000) + `"`},
	}}
	list := listOf(item)
	_, err := list.Parse("[{}" + strings.Repeat(",{}", 9000) + "]")
	if err == nil || !strings.Contains(err.Error(), "16 MB") {
		t.Errorf("got %v", err)
	}
}

func FuzzTypedValue(f *testing.F) {
	for _, seed := range []string{"1.234,50 €", "Mar 31, 2026", "a; b", `[{"price": 1.5, "count": "2"}]`,
		`{"city": "x"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, field := range typedFields {
			v, err := field.Parse(text)
			if err != nil {
				continue
			}
			if again, err := field.Accept(v); err != nil || !again.Equal(v) {
				t.Errorf("%s %q: %s became %s, %v", name, text, v, again, err)
			}
		}
	})
}
