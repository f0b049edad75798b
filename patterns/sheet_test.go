package patterns

import (
	"strings"
	"testing"
)

func refused(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want an error with %q", err, text)
	}
}

func TestASheetSaysWhatIsWrongWithItsFields(t *testing.T) {
	p := begin(t, purchase, "manager=bob", "director=cy")
	sheet := p.sheet("request")
	refused(t, sheet.Enter("amuont", "5"), `did you mean "amount"?`)
	refused(t, sheet.Enter("amount", "lots"), "amount: ")
	refused(t, sheet.Enter("gross", "5"), "gross is computed")
	p.must(sheet.Enter("amount", "-5"))
	_, err := sheet.Complete(Decision{}, p.keep)
	refused(t, err, "item is required")
	refused(t, err, "amount must meet the rule amount > 0")
	p.done("request", "", "item=Lens", "amount=10.10")
	sheet = p.sheet("approve")
	equal(t, sheet.Doc().String(), `{"amount":10.1,"gross":12.02,"item":"Lens"}`)
	equal(t, sheet.Title(), "Lens for 10.1")
	refused(t, sheet.Enter("amount", "1"), `"Approve" may not change amount`)
	_, err = sheet.Complete(Decision{Outcome: "aprove"}, p.keep)
	refused(t, err, `did you mean "approve"?`)
}

func TestAComputedFieldReachesSomeoneWhoMayNotReadItsInputs(t *testing.T) {
	p := begin(t, `
name: Totals
roles: {me: starter}
fields: {a: number, b: number, total: {value: a + b}}
activities:
  split: {by: me, next: {all: [left, right]}}
  left: {by: me, read: [], edit: [a], next: join}
  right: {by: me, read: [], edit: [b], next: join}
  join: {by: me, join: all, next: sign}
  sign: {by: me, read: [total], next: end}`)
	p.done("split", "")
	p.done("left", "", "a=1")
	p.done("right", "", "b=2")
	joined := p.done("join", "")
	equal(t, p.sheet("sign").Doc().String(), `{"total":3}`)
	equal(t, p.thread.Audit(joined, p.value), Audit{})
}

func TestEachItemOfAListGetsATaskThatSeesOnlyIt(t *testing.T) {
	p := begin(t, `
name: Claim
roles: {me: starter, checkers: {many: true}}
fields:
  lines: {type: list, of: {what: text, amount: money}}
  remark: text
activities:
  claim: {by: me, edit: [lines], next: check}
  check: {by: checkers, each: lines, edit: [lines, remark], next: pay}
  pay: {by: me, join: all, outcomes: {again: claim, pay: end}}`, "checkers=bob,cy")
	p.done("claim", "", `lines=[{"what":"Train","amount":"80"},{"what":"Hotel","amount":200}]`)
	equal(t, p.sheet("check by cy").Fields().String(), `{"lines":[{"amount":200,"what":"Hotel"}]}`)
	p.done("check by cy", "", "lines.amount=150", "remark=Capped")
	p.done("check by bob", "")
	equal(t, p.sheet("pay").Doc().String(),
		`{"lines":[{"amount":80,"what":"Train"},{"amount":150,"what":"Hotel"}],"remark":{"2":"Capped"}}`)
	p.done("pay", "again")
	p.done("claim", "", `lines=[{"what":"Train","amount":80}]`)
	p.expect("check")
	p.done("check", "")
	equal(t, p.sheet("pay").Doc().String(), `{"lines":[{"amount":80,"what":"Train"}]}`)
}

func TestGroupsAreViewedAndSetFieldByField(t *testing.T) {
	p := begin(t, `
name: Hiring
roles: {me: starter}
fields:
  person: {name: text, salary: money}
activities:
  enter: {by: me, next: desk}
  desk: {by: me, hide: [person.salary], next: end}`)
	p.done("enter", "", `person={"name":"Noor"}`, "person.salary=50 000")
	equal(t, p.sheet("desk").Doc().String(), `{"person":{"name":"Noor"}}`)
}

func TestAMergerMustSettleAFieldThatTwoBranchesChanged(t *testing.T) {
	p := begin(t, `
name: Price
roles: {me: starter}
fields: {price: number}
activities:
  split: {by: me, edit: [price], next: {all: [left, right]}}
  left: {by: me, edit: [price], next: join}
  right: {by: me, edit: [price], next: join}
  join: {by: me, join: all, next: end}`)
	p.done("split", "", "price=1")
	p.done("left", "", "price=2")
	p.done("right", "", "price=3")
	entry := p.sheet("join").Entries()[0]
	equal(t, [3]float64{entry.Base.Float(), entry.Rivals[0].Value.Float(), entry.Rivals[1].Value.Float()}, [3]float64{1, 2, 3})
	_, err := p.sheet("join").Complete(Decision{}, p.keep)
	refused(t, err, "price was changed in several ways")
	step := p.draft("join", "", "price=2")
	delete(step.Writes, "price")
	p.add(step)
	equal(t, p.thread.Rejected()[0].Reason, "it passes over the changes that several people made to price")
}

func TestANewRoundOfAnEachCountsNoAnswerOfTheLast(t *testing.T) {
	p := begin(t, `
name: Vote
roles: {chair: starter, members: {many: true}}
fields: {score: number}
activities:
  call: {by: chair, next: vote}
  vote: {by: members, each: true, edit: [score], outcomes: {approve: count}}
  count: {by: chair, join: 2, outcomes: {again: call, close: end}}`, "members=bob,cy,dee")
	p.done("call", "")
	p.done("vote by bob", "approve", "score=1")
	p.done("vote by dee", "approve", "score=2")
	p.done("vote by cy", "approve", "score=3")
	p.done("count", "again")
	p.done("call", "")
	equal(t, p.sheet("vote by bob").Doc().String(), `{"score":1}`)
	again := p.done("vote by bob", "approve")
	p.done("vote by cy", "approve", "score=5")
	equal(t, p.sheet("count").Doc().String(), `{"score":{"bob@x.org":1,"cy@x.org":5}}`)
	p.done("count", "close")
	p.done("vote by dee", "approve", "score=9")
	equal(t, p.thread.Overview(p.value, "ann@x.org").Fields().Get("score").Get("dee@x.org").Float(), 9)
	equal(t, len(p.thread.Outdated()), 0)
	equal(t, p.thread.Audit(again, p.value), Audit{})
}

func TestALetterWritesMoneyAndYesAsPeopleDo(t *testing.T) {
	p := begin(t, `
name: Invoice
roles: {me: starter}
fields: {sum: money, paid: bool}
activities:
  bill: {by: me, next: {notify: me, message: "Sum {sum}, paid {paid}"}}`)
	id := p.done("bill", "", "sum=1234.5", "paid=true")
	equal(t, p.thread.Letters(id, p.value)[0].Text, "Sum 1234.50, paid yes")
}
