package patterns

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

const purchase = `
name: Purchase
title: "{item} for {amount}"
roles: {requester: starter, manager: {not: requester}, director: {}}
fields:
  item: {type: text, required: true}
  amount: {type: number, required: true, check: amount > 0}
  gross: {type: money, value: amount * 1.19}
activities:
  request: {by: requester, next: approve}
  approve:
    by: manager
    outcomes:
      approve: {first: [{if: amount > 5000, to: countersign}, {to: end}]}
      return: request
  countersign: {by: director, next: end}`

func requested(t testing.TB) *play {
	p := begin(t, purchase, "manager=bob", "director=cy")
	p.done("request", "", "item=Lens", "amount=9000")
	return p
}

func TestAStepThatBreaksARuleIsSetAsideWithTheReason(t *testing.T) {
	for reason, spoil := range map[string]func(*Step){
		"was a task for bob@x.org, not for cy@x.org": func(s *Step) { s.By = "cy@x.org" },
		"has no role":               func(s *Step) { s.By = "eve@x.org" },
		"never opened":              func(s *Step) { s.Task += "0" },
		"may not change":            func(s *Step) { s.Writes["amount"] = hashOf(nil) },
		"may skip an approval":      func(s *Step) { s.Opens = nil },
		"other activities or":       func(s *Step) { s.Opens[0].Holder = "bob@x.org" },
		"route that the path does":  func(s *Step) { s.Picks = [][]int{{0, 1}} },
		"swap the thread's path":    func(s *Step) { s.Path = json.RawMessage("{}") },
		"belongs to another path":   func(s *Step) { s.Thread = hashOf(nil) },
		"is already filled":         func(s *Step) { s.Roles = people{"director": {"bob@x.org"}} },
		"does not follow from":      func(s *Step) { s.Parents = nil },
		"skips the activities":      func(s *Step) { s.Parents = []string{s.Thread} },
		"as a merger":               func(s *Step) { s.Kind, s.Outcome = KindElse, "" },
		"only the owner, ann@x.org": func(s *Step) { *s = Step{Kind: KindCancel, Thread: s.Thread, Parents: s.Parents, By: s.By} },
	} {
		p := requested(t)
		step := p.draft("approve", "approve")
		spoil(&step)
		p.add(step)
		if rejected := p.thread.Rejected(); len(rejected) != 1 || !strings.Contains(rejected[0].Reason, reason) {
			t.Errorf("got %v, want a reason with %q", rejected, reason)
		}
		p.expect("approve")
	}
}

func TestAFalseGuardCountsUntilAReaderSeesIt(t *testing.T) {
	p := requested(t)
	step := p.draft("approve", "approve")
	step.Picks, step.Opens = [][]int{{1}}, nil
	id := p.add(step)
	equal(t, p.thread.State(), Finished)
	equal(t, p.thread.Audit(id, func(Version) (Value, bool) { return Value{}, false }), Audit{Unchecked: true})
	broken := p.thread.Audit(id, p.value).Broken
	equal(t, broken, `bob@x.org sent the document on from "Approve" against the condition amount > 5000`)
	p.add(p.thread.Raise("ann@x.org", FailureDispute, id, broken))
	equal(t, p.thread.State(), Failed)
}

func TestAStepFromANewerVersionHoldsTheThread(t *testing.T) {
	p := requested(t)
	body := bytes.Replace(p.bodies[p.seal(p.draft("approve", "approve"))], []byte(`{"kind"`), []byte(`{"future":1,"kind"`), 1)
	p.thread.Add(hashOf(body), body)
	equal(t, len(p.thread.Rejected()), 0)
	equal(t, strings.Contains(p.task("approve").Blocked, "update LWE"), true)
}

func TestAmbiguousOrExcessiveJSONIsRefused(t *testing.T) {
	for _, body := range []string{
		`{"by":"a@x.org","by":"b@x.org"}`, `{"by":"a@x.org","b\u0079":"b@x.org"}`, `{"By":"a@x.org"}`, `{} {}`, "{\"by\":\"\xff\"}",
		`{"path":` + strings.Repeat("[", 1<<20), `{"opens":[` + strings.Repeat("{},", 1<<20) + `{}]}`,
	} {
		if _, err := ParseStep([]byte(body)); err == nil || errors.Is(err, ErrNewer) {
			t.Errorf("%.40s: got %v", body, err)
		}
	}
}

// Whatever a participant signs, replay does not panic, and neither does anything that is asked of the result.
func FuzzReplay(f *testing.F) {
	p := begin(f, vote+"}", "members=bob,cy")
	p.done("call", "")
	p.done("vote by bob", "yes", "score=1")
	p.done("vote by cy", "yes")
	p.done("count", "")
	for i, id := range p.order {
		f.Add(uint8(i), p.bodies[id])
	}
	f.Fuzz(func(_ *testing.T, position uint8, body []byte) {
		thread := NewThread(p.order[0], nil)
		for i, id := range p.order {
			if i == int(position)%len(p.order) {
				thread.Add(id, body)
			} else {
				thread.Add(id, p.bodies[id])
			}
		}
		if thread.Path() == nil {
			return
		}
		describeAll(thread, p.value)
		thread.Outdated()
		for _, event := range thread.History() {
			thread.Audit(event.ID, p.value)
			thread.Duties(event.By)
		}
		for _, task := range thread.Tasks() {
			if sheet, err := thread.Sheet(task.ID, nil, p.value); err == nil {
				sheet.Needs()
				_, _ = sheet.Complete(Decision{Outcome: "yes", Trial: true}, func(string, Value) string { return hashOf(nil) })
			}
		}
	})
}
