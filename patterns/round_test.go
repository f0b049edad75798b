package patterns

import (
	"slices"
	"testing"
)

const solo = "name: Test\nroles: {me: starter}\nactivities:\n"

func TestAnAllMergerWaitsOnlyForBranchesThatCanStillReachIt(t *testing.T) {
	p := begin(t, solo+`
  split: {by: me, next: {all: [a, b, c, aside]}}
  a: {by: me, next: join}
  b: {by: me, outcomes: {on: join, drop: end}}
  c: {by: me, next: c2}
  c2: {by: me, next: join}
  aside: {by: me, next: end}
  join: {by: me, join: all, next: end}`)
	p.done("split", "")
	p.done("a", "")
	p.expect("aside", "b", "c", "join 1/3")
	p.done("b", "drop")
	p.done("c", "")
	p.expect("aside", "c2", "join 1/2")
	p.done("c2", "")
	p.expect("aside", "join")
}

func TestAMergerInALoopOpensOnceEachRound(t *testing.T) {
	p := begin(t, solo+`
  split: {by: me, next: {all: [a, b]}}
  a: {by: me, next: join}
  b: {by: me, next: join}
  join: {by: me, join: any, outcomes: {again: split, enough: end}}`)
	p.done("split", "")
	p.done("a", "")
	p.done("join", "again")
	p.done("split", "")
	late := p.done("b", "") // the first round's
	p.expect("a", "b")
	p.done("b", "")
	p.done("join", "enough")
	p.done("a", "")
	equal(t, p.thread.State(), Finished)
	history := p.thread.History()
	equal(t, history[slices.IndexFunc(history, func(e Event) bool { return e.ID == late })].Late, true)
}

func TestABranchThatGoesBackSupersedesItsRound(t *testing.T) {
	for _, target := range []string{"split", "draft", "fix"} {
		p := begin(t, solo+`
  draft: {by: me, next: split}
  split: {by: me, next: {all: [a, b]}}
  a: {by: me, next: join}
  b: {by: me, outcomes: {fine: join, split: split, draft: draft, fix: fix}}
  fix: {by: me, next: split}
  join: {by: me, join: all, next: end}`)
		p.done("draft", "")
		p.done("split", "")
		p.done("a", "")
		p.done("b", target)
		p.expect(target)
	}
}

const vote = `
name: Vote
roles: {chair: starter, members: {many: true}}
fields: {score: number}
activities:
  call: {by: chair, next: vote}
  vote: {by: members, each: true, edit: [score], outcomes: {yes: count, no: end, redo: call}}
  count: {by: chair, join: 2, next: {end: carried}`

func TestTwoOfThreeUsesTheFirstTwo(t *testing.T) {
	p := begin(t, vote+"}", "members=bob,cy,dee")
	p.done("call", "")
	p.done("vote by cy", "yes", "score=4")
	p.expect("count 1/2", "vote", "vote")
	p.done("vote by bob", "yes", "score=5")
	p.done("vote by dee", "yes", "score=1")
	equal(t, p.sheet("count").Doc().String(), `{"score":{"bob@x.org":5,"cy@x.org":4}}`)
	p.done("count", "")
	equal(t, p.thread.Result(), "carried")
	equal(t, p.thread.Overview(p.value, "ann@x.org").Fields().Get("score").Get("dee@x.org").Float(), 1)
}

func TestAMergerThatFallsShortTakesItsElseRouteOrFails(t *testing.T) {
	for ending, state := range map[string]State{", else: {stop: lost}}": Finished, "}": Failed} {
		p := begin(t, vote+ending, "members=bob,cy,dee")
		p.done("call", "")
		p.done("vote by bob", "no")
		p.expect("vote", "vote")
		p.done("vote by cy", "no")
		p.expect("count short", "vote")
		p.done("count", "")
		equal(t, p.thread.State(), state)
	}
}

func TestAVoteThatIsSentBackDoesNotFail(t *testing.T) {
	p := begin(t, vote+"}", "members=bob,cy")
	p.done("call", "")
	p.done("vote by bob", "redo")
	p.expect("call", "vote")
	equal(t, p.thread.State(), Running)
}

func TestAWayThroughACompletedInnerMergerDoesNotCount(t *testing.T) {
	p := begin(t, solo+`
  split: {by: me, next: {all: [fast, slow, other]}}
  fast: {by: me, next: first}
  slow: {by: me, next: first}
  first: {by: me, join: any, next: last}
  other: {by: me, next: last}
  last: {by: me, join: all, next: end}`)
	p.done("split", "")
	p.done("other", "")
	p.expect("fast", "last 1/2", "slow")
	p.done("fast", "")
	p.done("first", "")
	p.expect("last", "slow")
}

func TestAMergerGathersAnEachAcrossAPlainSequence(t *testing.T) {
	p := begin(t, `
name: Reviews
roles: {chair: starter, members: {many: true}}
activities:
  call: {by: chair, next: review}
  review: {by: members, each: true, next: check}
  check: {by: chair, next: collect}
  collect: {by: chair, join: all, next: end}`, "members=bob,cy")
	p.done("call", "")
	p.done("review by bob", "")
	p.done("check", "")
	p.expect("collect 1/2", "review")
}

func TestALoopThatPassesAnAnyMergerByIsNoShortfall(t *testing.T) {
	p := begin(t, solo+`
  open: {by: me, next: work}
  work: {by: me, join: any, next: check}
  check: {by: me, outcomes: {again: work, fine: end}}`)
	for _, task := range [][2]string{{"open"}, {"work"}, {"check", "again"}, {"work"}, {"check", "fine"}} {
		p.done(task[0], task[1])
	}
	equal(t, p.thread.State(), Finished)
}

func TestAMergersHolderHearsOfABranchOnlyWhenItArrivesOrEnds(t *testing.T) {
	p := begin(t, `
name: Chain
roles: {me: starter, one: {}, two: {}, clerk: {}}
activities:
  split: {by: me, next: {all: [a, b]}}
  a: {by: one, next: a2}
  a2: {by: two, outcomes: {on: join, drop: end}}
  b: {by: me, next: join}
  join: {by: clerk, join: all, next: end}`, "one=bob", "two=cy", "clerk=dee")
	tells := func(from string) bool {
		return slices.ContainsFunc(p.thread.Duties(from+"@x.org"), func(d Duty) bool { return d.To == "dee@x.org" })
	}
	p.done("split", "")
	p.done("a", "")
	equal(t, tells("bob"), false)
	p.done("a2", "drop")
	equal(t, tells("cy"), true)
}

func TestOfTwoCompletionsTheLowestHashWinsAndRelyingOnTheOtherIsAConflict(t *testing.T) {
	p := begin(t, solo+`
  decide: {by: me, outcomes: {left: left, right: right}}
  left: {by: me, next: end}
  right: {by: me, next: end}`)
	steps := map[string]Step{"left": p.draft("decide", "left"), "right": p.draft("decide", "right")}
	ids := map[string]string{"left": p.seal(steps["left"]), "right": p.seal(steps["right"])}
	winner, loser := "left", "right"
	if ids[loser] < ids[winner] {
		winner, loser = loser, winner
	}
	p.thread.Add(ids[loser], p.bodies[ids[loser]])
	builtOnLoser := p.draft(loser, "")
	p.thread.Add(ids[winner], p.bodies[ids[winner]])
	p.expect(winner)
	equal(t, p.thread.State(), Running)
	again := builtOnLoser
	p.add(builtOnLoser)
	equal(t, p.thread.Failures()[0].Name, FailureConflict)
	resume, err := p.thread.Draft(Step{Kind: KindResume, By: "ann@x.org"})
	p.must(err)
	p.add(resume)
	equal(t, p.thread.State(), Running)
	p.add(again) // the owner had not seen this one
	equal(t, p.thread.State(), Failed)
}
