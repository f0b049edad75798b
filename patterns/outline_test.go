package patterns

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"example.org/lwe/internal/outline"
)

func sketch(yaml string, more ...string) *Outline {
	folder := fstest.MapFS{"path.yaml": {Data: []byte(yaml)}}
	for pair := range slices.Chunk(more, 2) {
		folder[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return OutlineAt(folder, ".")
}

func nodeName(n outline.Node) string {
	return strings.TrimSpace(map[outline.Kind]string{
		outline.Start: "start", outline.SubflowEnd: "end of", outline.First: "first", outline.Any: "any", outline.All: "all",
		outline.Await: "await", outline.End: "end", outline.Stop: "stop", outline.Fail: "fail", outline.Letter: "letter",
		outline.Signal: "signal", outline.Cancel: "cancel", outline.Recovery: "recovery", outline.Retry: "retry",
		outline.Missing: "missing",
	}[n.Kind] + " " + n.Text)
}

// arrows lists the edges of an outline, one a line: of a thread's, those that it has taken.
func arrows(o *Outline) string {
	var lines strings.Builder
	for _, e := range o.Edges {
		if e.Taken || !o.Thread {
			arrow := map[bool]string{false: "-", true: "~"}[e.Exceptional()]
			fmt.Fprintf(&lines, "\n%s %s%s> %s", nodeName(o.Nodes[e.From]), arrow, e.Text, nodeName(o.Nodes[e.To]))
		}
	}
	return lines.String()
}

func nodeOf(o *Outline, name string) outline.Node {
	return o.Nodes[slices.IndexFunc(o.Nodes, func(n outline.Node) bool { return nodeName(n) == name })]
}

const tender = `
name: Tender
roles: {buyer: starter, judges: {many: true}, lawyer: {}}
signals: {won: [buyer]}
fields: {amount: number}
recovery: {lost: {all: [mend, retry]}}
activities:
  ask:
    by: buyer
    next: {any: [{if: amount > 10, to: judge}, {if: amount > 99, to: vet}, {to: {stop: too_small}}]}
  judge: {by: judges, each: true, due: 2d, next: award, rules: [{when: due+1d, do: {route: end}}, {when: due, do: remind}]}
  vet: {by: lawyer, outcomes: {clear: award, return: ask, lose: {fail: lost}}}
  award:
    by: buyer
    join: all
    else: end
    next: {await: {won: {all: [{notify: lawyer, message: Won}, sign]}, 4w: {all: [{notify: lawyer, message: Lost}, {end: lapsed}]}}}
  sign: {by: buyer, next: end}
  mend: {by: lawyer, next: end}
`

func TestAnOutlineHasEveryRoute(t *testing.T) {
	path, findings := loadYAML(tender)
	if path == nil {
		t.Fatal(findings)
	}
	o := path.Outline()
	equal(t, arrows(o), `
start -> Ask
Ask -> any
any -amount > 10> Judge
any -amount > 99> Vet
any -> stop Too small
Judge -> Award
Judge ~+1d> end
Vet -Clear> Award
Vet -Return> Ask
Vet -Lose> fail Lost
Award -> await
await -won> letter Lawyer
letter Lawyer -> Sign
await -4w> end Lapsed
Award ~> end
Sign -> end
Mend -> end
recovery Lost -> all
all -> Mend
all -> retry`)
	equal(t, strings.Join(o.Lanes, " "), "Buyer Judges Lawyer")
	equal(t, fmt.Sprint(nodeOf(o, "Judge").Traits),
		fmt.Sprint([]outline.Trait{{Kind: outline.Each}, {Kind: outline.Due, Text: "2d"}, {Kind: outline.Reminds}}))
	equal(t, fmt.Sprint(nodeOf(o, "end Lapsed").Traits), fmt.Sprint([]outline.Trait{{Kind: outline.Tells, Text: "Lawyer"}}))
	equal(t, arrows(sketch(tender)), arrows(o))
}

func TestAThreadsOutlineFollowsTheDocument(t *testing.T) {
	p := begin(t, tender, "judges=bob,cy", "lawyer=dee")
	start := time.Unix(1_800_000_000, 0)
	stands := func(now time.Time, name string, state outline.State, people string) outline.Node {
		t.Helper()
		n := nodeOf(p.thread.Outline(p.value, now), name)
		equal(t, n.State, state)
		equal(t, strings.Join(n.People, " "), people)
		return n
	}
	asked := p.done("ask", "", "amount=50")
	equal(t, strings.Join(stands(start, "Ask", outline.Done, "ann@x.org").Steps, " "), asked)
	stands(start, "Judge", outline.Open, "bob@x.org cy@x.org")
	stands(start, "Vet", outline.Untouched, "")

	p.done("judge by bob", "")
	stands(start.AddDate(0, 0, 3), "Judge", outline.Late, "cy@x.org")
	award := stands(start, "Award", outline.Waiting, "ann@x.org")
	equal(t, [2]int{award.Have, award.Need}, [2]int{1, 2})

	p.done("judge by cy", "")
	p.done("award", "")
	stands(start.AddDate(1, 0, 0), "await", outline.Waiting, "ann@x.org") // nobody is late for a choice
	equal(t, arrows(p.thread.Outline(p.value, start)), `
start -> Ask
Ask -> any
any -amount > 10> Judge
Judge -> Award
Award -> await`)
}

func TestAPathWithMistakesHasAnOutline(t *testing.T) {
	o := sketch(`
activities:
  draft: {by: author, outcomes: {send: reveiw, drop: }}
  review: {subflow: nowhere, next: draft}
`)
	equal(t, arrows(o), `
start -> Draft
Draft -Send> missing reveiw
Draft -Drop> missing
Review -> Draft`)
	equal(t, strings.Join(o.Lanes, ","), "Author,")
	equal(t, nodeOf(o, "Review").Traits[0].Kind, outline.Subflow)
	equal(t, len(sketch("name: Empty").Nodes), 1)
	equal(t, sketch("activities: {unclosed"), nil)
}

func TestASubflowIsOutlinedWithItsActivities(t *testing.T) {
	o := sketch(`
name: Outer
roles: {author: starter}
activities:
  draft: {by: author, next: legal}
  legal: {by: author, subflow: inner, outcomes: {cleared: end}}
`, "inner/path.yaml", `
name: Inner
roles: {counsel: starter}
activities:
  read: {by: counsel, next: {end: cleared}}
`)
	equal(t, arrows(o), `
start -> Draft
Draft -> Read
Read -Cleared> end of Legal
end of Legal -Cleared> end`)
	equal(t, nodeOf(o, "Read").Owner(), "legal")
}

// checkOutline expects a thread's outline to show its holders, and a way taken to wherever it has been.
func (p *play) checkOutline(thread *Thread) {
	p.t.Helper()
	o := thread.Outline(p.value, time.Time{})
	for _, task := range thread.Tasks() {
		if !thread.tasks[task.ID].view.activity.Seen().Retired && !slices.ContainsFunc(o.Nodes, func(n outline.Node) bool {
			return n.State >= outline.Waiting && slices.Contains(n.People, task.Holder) && (task.Choice || n.Text == task.Title || task.AskedBy != "")
		}) {
			p.t.Fatalf("the outline does not show %q with %s", task.Title, task.Holder)
		}
	}
	amended := slices.ContainsFunc(thread.History(), func(e Event) bool { return e.Kind == KindAmend })
	for i, n := range o.Nodes {
		if n.State == outline.Done && n.Kind != outline.Start && n.Kind != outline.Recovery && !amended &&
			!slices.ContainsFunc(o.Edges, func(e outline.Edge) bool { return e.To == i && e.Taken }) {
			p.t.Fatalf("%q is done, but no way to it was taken:%s", nodeName(n), arrows(o))
		}
	}
}
