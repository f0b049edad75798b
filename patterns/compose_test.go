package patterns

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

// composed loads the folder "main" from files given as name, content, name, content, as a receiver would get it.
func composed(t *testing.T, files ...string) *Path {
	t.Helper()
	folders := fstest.MapFS{}
	for pair := range slices.Chunk(files, 2) {
		folders[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	loaded, findings := LoadAt(folders, "main")
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	path, err := ParsePath(loaded.Compiled())
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// viewed lists a task's fields, with a * after those that it may edit.
func (p *play) viewed(task string) string {
	var names []string
	for _, e := range p.sheet(task).Entries() {
		if e.Editable {
			e.Name += "*"
		}
		names = append(names, e.Name)
	}
	return strings.Join(names, " ")
}

func TestAnInheritedPathRunsWithItsChanges(t *testing.T) {
	p := beginPath(t, composed(t, "base/path.yaml", `
name: Purchase
roles: {requester: starter, manager: {}}
fields: {amount: money}
activities:
  request: {by: requester, next: approve}
  approve: {by: manager, outcomes: {approve: end, reject: end}}`,
		"middle/path.yaml", `
extends: ../base
roles: {director: cy@x.org}
activities:
  approve: {outcomes: {approve: {first: [{if: amount > 100, to: countersign}, {to: end}]}}}
  countersign: {by: director, next: end}`,
		"main/path.yaml", `
extends: ../middle
activities: {countersign: {next: order}, order: {by: requester, next: end}}`), "manager=bob")
	p.done("request", "", "amount=500")
	p.done("approve by bob", "approve")
	p.done("countersign by cy", "")
	p.done("order by ann", "")
	p.expect()
}

func TestNestedSubflowsSeeOnlyWhatIsMappedAndBringBackTheirResults(t *testing.T) {
	p := beginPath(t, composed(t, "main/path.yaml", `
name: Contract
roles: {author: starter, legal: {}, tax: {}}
fields: {body: text, margin: number, worth: money, advice: text}
activities:
  draft: {by: author, next: review}
  review:
    subflow: ../review
    with: {counsel: legal, in: {text: body, sum: worth}, out: {opinion: advice}}
    outcomes: {cleared: sign, blocked: draft}
  sign: {by: author, next: end}`,
		"review/path.yaml", `
name: Review
roles: {counsel: starter, tax: {}}
fields: {text: text, sum: money, notes: text, opinion: {type: text, required: true}}
activities:
  read: {by: counsel, next: {first: [{if: sum > 100, to: audit}, {to: {end: cleared}}]}}
  audit: {by: tax, subflow: audit, with: {amount: sum}, outcomes: {fine: {end: cleared}, bad: {end: blocked}}}`,
		"review/audit/path.yaml", `
name: Audit
roles: {auditor: starter}
fields: {amount: money, rate: number}
activities:
  check: {by: auditor, next: {first: [{if: amount * rate < 50, to: {end: fine}}, {to: {end: bad}}]}}`),
		"legal=bob", "tax=cy")
	equal(t, p.viewed("draft"), "body* margin* worth* advice")
	p.done("draft", "", "body=Terms", "worth=200")
	equal(t, p.viewed("read by bob"), "body worth advice* review.notes*")
	if _, err := p.sheet("read").Complete(Decision{}, p.keep); err == nil {
		t.Fatal("the subflow's required field was left empty")
	}
	for _, round := range []struct{ rate, next string }{{"0.5", "draft"}, {"0.1", "sign"}} {
		p.done("read", "", "advice=Fine", "review.notes=Private")
		equal(t, p.viewed("check by cy"), "worth review.audit.rate*")
		p.done("check", "", "review.audit.rate="+round.rate)
		p.expect("audit")
		p.done("audit by cy", "")
		equal(t, p.viewed("review by bob"), "body worth advice")
		p.done("review", "")
		if p.expect(round.next); round.next == "draft" {
			p.done("draft", "")
		}
	}
	equal(t, p.viewed("sign"), "body margin worth advice")
	equal(t, p.sheet("sign").Doc().Get("advice").String(), "Fine")
	p.done("sign", "")
	p.expect()
}

func TestAStopEndsOnlyItsSubflow(t *testing.T) {
	path := composed(t, "main/path.yaml", `
name: Order
roles: {clerk: starter, other: {}}
activities:
  checks: {subflow: checks, outcomes: {refused: regret, passed: end}}
  regret: {by: clerk, next: end}`,
		"main/checks/path.yaml", `
name: Checks
roles: {clerk: starter, other: {}}
activities:
  open: {by: clerk, next: {all: [credit, stock]}}
  credit: {by: clerk, outcomes: {good: {end: passed}, bad: {stop: refused}}}
  stock: {by: other, next: {notify: clerk, message: In stock}}`)
	p := beginPath(t, path, "other=bob")
	p.done("open", "")
	p.done("credit", "bad")
	withdrawal, found, _ := p.thread.Chore(Clerk{Person: "bob@x.org", Now: time.Unix(1_900_000_000, 0), Values: p.value, Automatic: true})
	equal(t, found, true)
	p.add(withdrawal)
	p.done("checks", "")
	p.expect("regret")

	p = beginPath(t, path, "other=bob")
	p.done("open", "")
	p.done("credit", "good")
	p.expect("checks 1/2", "stock")
	p.done("stock", "")
	p.done("checks", "")
	p.expect()
}

func TestARecursiveSubflowComesBackUpOrFailsAtItsDepth(t *testing.T) {
	path := composed(t, "main/path.yaml", `
name: Delegation
roles: {holder: starter, helper: {}}
fields: {answer: text}
activities:
  consider: {by: holder, names: helper, edit: answer, outcomes: {answer: end, pass: ask}}
  ask: {by: helper, subflow: ., depth: 2, with: [answer], next: confirm}
  confirm: {by: holder, next: end}`)
	descend := func() *play {
		p := beginPath(t, path)
		for _, level := range [][2]string{{"", "bob"}, {"ask.", "cy"}} {
			step, err := p.sheet("consider").Complete(
				Decision{Outcome: "pass", Roles: map[string][]string{level[0] + "helper": {level[1] + "@x.org"}}}, p.keep)
			p.must(err)
			p.add(step)
		}
		return p
	}
	p := descend()
	p.done("consider by cy", "answer", "answer=42")
	for _, task := range []string{"ask by cy", "confirm by bob", "ask by bob"} {
		p.done(task, "")
	}
	equal(t, p.sheet("confirm by ann").Doc().Get("answer").String(), "42")
	p.done("confirm", "")
	p.expect()

	p = descend()
	p.done("consider by cy", "pass")
	equal(t, p.thread.Failures()[0].Name, "too_deep")
}
