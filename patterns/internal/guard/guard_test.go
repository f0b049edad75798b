package guard_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/value"
)

func document(t testing.TB) value.Value {
	var doc value.Value
	if err := json.Unmarshal([]byte(`{"amount": 6000, "item": "Größe", "urgent": true, "from": "2026-02-27",
		"address": {"city": "Leeds", "post": {"code": "LS1"}}, "tags": ["a", "b", "a"],
		"lines": [{"amount": 0.1}, {"amount": 0.2}, {}],
		"vote": {"ann@example.org": "yes", "bob@example.org": "no"},
		"review": {"1": {"score": 4}, "2": {"score": 7}}}`), &doc); err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestValues(t *testing.T) {
	doc := document(t)
	for src, want := range map[string]string{
		`amount > 5000 and urgent`: `true`, `amount <= 5999 or not urgent`: `false`, `amount >= 6000`: `true`,
		`1 + 2 * 3`: `7`, `-2 ^ 2`: `-4`, `2 ^ 3 ^ 2`: `512`, `2 ^ -1`: `0.5`, `10 - 3 - 2`: `5`, `(1 + 2) * 3`: `9`,
		`-7 % 3`: `2`, `0.3 % 0.1`: `0`, `0.1 + 0.2 == 0.3`: `true`, `100.1 - 100`: `0.1`, `1e3`: `1000`,
		`1 / 0`: `null`, `1 % 0`: `null`, `missing + 1`: `null`, `item * 2`: `null`, `10 ^ 400`: `null`,
		`missing < 1`: `false`, `missing >= 1`: `false`, `item > 1`: `false`, `missing == nil`: `true`,
		`missing or 5`: `5`, `urgent and "now" or "later"`: `"now"`, `1 ~= "1"`: `true`,
		`item .. ' ' .. 1 + 1`: `"Größe 2"`, `item .. missing`: `null`, `"a\n\"b\""`: `"a\n\"b\""`,
		`#item`: `5`, `#tags`: `3`, `#missing`: `0`, `tags[2]`: `"b"`, `tags[0]`: `null`, `tags[1.5]`: `null`,
		`address.city`: `"Leeds"`, `address["city"]`: `"Leeds"`, `address.code`: `null`, `missing.a.b`: `null`,
		`lines.amount`: `[0.1,0.2,null]`, `lines[2].amount`: `0.2`, `review.score`: `[4,7]`, `review[2].score`: `7`,
		`vote["bob@example.org"]`: `"no"`, `vote["cy@example.org"]`: `null`,
		`sum(lines.amount)`: `0.3`, `sum(missing)`: `0`, `sum(tags)`: `null`, `sum(1, missing, 2)`: `3`,
		`avg(review.score)`: `5.5`, `avg(missing)`: `null`, `min(review.score, 5)`: `4`,
		`max(from, "2026-01-01")`: `"2026-02-27"`,
		`max(1, "a")`:             `null`, `count(lines.amount)`: `2`, `count(vote, "yes")`: `1`, `count(tags, "a")`: `2`,
		`contains(vote, "no")`: `true`, `contains(item, "öß")`: `true`, `contains(missing, 1)`: `false`,
		`empty(missing)`: `true`, `empty(0)`: `false`, `lower(item)`: `"größe"`, `upper("a")`: `"A"`, `abs(-2)`: `2`,
		`round(1.005, 2)`: `1.01`, `round(-2.5)`: `-3`, `round(1250, -2)`: `1300`,
		`floor(-1.5)`: `-2`, `ceil(1.2)`: `2`,
		`days(from, "2026-03-01")`: `2`, `days("2426-02-27", from)`: `-146097`, `days(from, missing)`: `null`,
	} {
		expr, err := guard.Parse(src)
		if err != nil {
			t.Errorf("%s: %v", src, err)
		} else if got, _ := expr.Eval(doc).MarshalJSON(); string(got) != want {
			t.Errorf("%s = %s, want %s", src, got, want)
		} else if expr.Holds(doc) == (want == "false" || want == "null") {
			t.Errorf("%s: Holds disagrees with %s", src, want)
		}
	}
}

func TestSlipsAreExplained(t *testing.T) {
	for src, want := range map[string]string{
		`a = 1`: "write ==", `a != 1`: "write ~=", `a && b`: "write and", `a || b`: "write or", `!a`: "write not",
		`a > 5,000`: "write 5,000 as 5000", `max(a, 5,000)`: "as 5000",
		`a > 1,5`: "decimal point", `a > $5`: "without $",
		`a AND b`: "small letters", `SUM(a)`: "small letters", `total(a)`: "the functions are abs, avg",
		`today() > a`: "use a date field", `days(a)`: "days(from, to)", `1 < a < 5`: "cannot be chained",
		`a == “x”`: "typographic", `a == "x`: "not closed",
		`a > 2026-03-31`: "quotation marks", `a > 5k`: "5k is not a number",
		``: "empty", `a >`: "ends too soon", `(a`: "closing )", `a b`: "an operator is needed", `a -- b`: "comment",
		`function() end`: "a value is needed", `a.b()`: "an operator is needed",
		strings.Repeat("(", 1000): "nested more than 32", strings.Repeat("2^", 1000) + "2": "nested more than 32",
		strings.Repeat("a+", 2000) + "a": "longer than 4000",
	} {
		if _, err := guard.Parse(src); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", src, err, want)
		}
	}
}

func TestNames(t *testing.T) {
	expr, _ := guard.Parse(`sum(lines.amount) > limit and lines[at].price > limit and address["city"] == vote["a@b.c"]`)
	want := []string{"address.city", "at", "limit", "lines", "lines.amount", "vote"}
	if !slices.Equal(expr.Names(), want) {
		t.Errorf("got %q", expr.Names())
	}
}

func TestJoinedTextStopsAtItsLimit(t *testing.T) {
	doc := value.Map(map[string]value.Value{"half": value.Text(strings.Repeat("x", guard.MaxText/2))})
	fits, _ := guard.Parse(`half .. half`)
	over, _ := guard.Parse(`half .. half .. "x"`)
	if !fits.Holds(doc) || over.Holds(doc) {
		t.Error("the limit is not at MaxText")
	}
}

func documentType() *guard.Type {
	number, text := &guard.Type{Kind: value.KindNumber}, &guard.Type{Kind: value.KindText}
	line := &guard.Type{Kind: value.KindMap, Members: map[string]*guard.Type{"amount": number}}
	return &guard.Type{Kind: value.KindMap, Members: map[string]*guard.Type{
		"amount": number, "item": text, "urgent": {Kind: value.KindBool}, "from": {Kind: value.KindText, Date: true},
		"lines": {Kind: value.KindList, Item: line},
		"vote":  {Kind: value.KindMap, Item: &guard.Type{Kind: value.KindText, Choices: []string{"yes", "no"}}},
	}}
}

func TestTyping(t *testing.T) {
	for src, want := range map[string]string{
		`urgent`: "", `not item`: "", `amount and amount > 5`: "", `item ~= nil`: "", `(amount or 0) > 1`: "",
		`sum(lines.amount) > lines[1].amount`: "",
		`max(from, "2026-01-01") > from`:      "", `vote["a@b.c"] == "no"`: "",
		`item`: "not true or false", `item == "a" or "b"`: `"b" is text, not true or false`,
		`item > 5`: "cannot be compared", `urgent == "yes"`: "cannot be compared", `not amount == 5`: "in brackets",
		`count(vote, "Yes") > 1`: `"Yes" is not a choice of vote`, `vote == "yes"`: "use a function",
		`from + 1 > 2`: "days(from, to)", `days(from, "1 May") > 1`: "not a date", `sum(lines) > 1`: "lines.amount",
		`lines.price[1] > 1`: `"lines.price" is not a field`, `lines[0].amount > 1`: "numbered from 1",
		`sum(vote) > 1`: "needs numbers", `vote.ann == "no"`: "names no entry", `#amount > 1`: "needs text or a list",
	} {
		expr, err := guard.Parse(src)
		if err != nil {
			t.Fatal(src, err)
		}
		problems := expr.CheckCondition(documentType())
		if (len(problems) == 0) != (want == "") || !strings.Contains(fmt.Sprint(problems), want) {
			t.Errorf("%s: got %v, want %q", src, problems, want)
		}
	}
}

func FuzzExpression(f *testing.F) {
	f.Add(`sum(lines.amount) % 2 ^ -amount > round(#tags, 1) and not contains(vote, item .. "x")`)
	f.Add(`review[1].score or address["city"] ~= days(from, max(tags))`)
	doc := document(f)
	f.Fuzz(func(t *testing.T, src string) {
		expr, err := guard.Parse(src)
		if err != nil {
			return
		}
		expr.CheckCondition(documentType())
		named := map[string]value.Value{}
		for _, name := range expr.Names() {
			top, _, _ := strings.Cut(name, ".")
			named[top] = doc.Get(top)
		}
		if !expr.Eval(doc).Equal(expr.Eval(value.Map(named))) {
			t.Errorf("%s reads more than %q", src, expr.Names())
		}
	})
}
