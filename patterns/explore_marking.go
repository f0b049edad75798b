package patterns

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// maxCounted is how many unused raisings of one signal a marking tells apart.
const maxCounted = 3

// marking is what of a history bears on its future. It leaves out who holds what, and how often a loop has turned.
type marking struct {
	tokens []token
	// rest holds what belongs to no open task.
	rest string
}

// token is an open task. Two with the same text have the same future.
type token struct {
	task *task
	text string
	// rounds are the steps that began the rounds it is in, of mergers and of cancel signals.
	rounds []*node
}

func (m marking) String() string {
	var text strings.Builder
	for _, t := range m.tokens {
		text.WriteString(t.text)
		text.WriteByte('\n')
	}
	return text.String() + m.rest
}

func (x *explorer) marking() marking {
	thread := x.stage.thread
	present := thread.present()
	var m marking
	rounds := map[*round]string{}
	for _, open := range present.open() {
		m.tokens = append(m.tokens, x.token(present, open, rounds))
	}
	slices.SortStableFunc(m.tokens, func(a, b token) int {
		return cmp.Or(a.task.view.node-b.task.view.node, strings.Compare(a.text, b.text))
	})
	type place struct {
		began *node
		index int
	}
	numbers := map[place]int{}
	for i, t := range m.tokens {
		for index, began := range t.rounds {
			if at := (place{began, index}); began != nil {
				numbers[at] = cmp.Or(numbers[at], len(numbers)+1)
				m.tokens[i].text += " " + strconv.Itoa(numbers[at])
			}
		}
	}
	if len(m.tokens) > 0 {
		m.rest = fmt.Sprint(x.stage.played[0].castSize, len(thread.failures) > 0, x.lasting(present))
	} else {
		m.rest = strconv.FormatBool(len(thread.stops) > 0)
	}
	perToken := 4 + len(x.path.graph.Mergers) + (len(x.facts.splits)+len(thread.calls))*(1+len(thread.nodes)/8)
	x.stage.effort += len(thread.opened)/4 + len(m.tokens)*perToken + len(x.path.model.Signals)*(1+len(thread.nodes)/16)
	return m
}

func (x *explorer) token(c *cut, t *task, rounds map[*round]string) token {
	a, mergers := t.view.activity, x.path.graph.Mergers
	found := token{task: t, rounds: make([]*node, len(mergers), len(mergers)+len(x.facts.splits))}
	text := strconv.AppendInt(nil, int64(t.view.node), 10)
	if a.After != "" || a.Lock != "" {
		text = fmt.Append(text, " ", c.milestoneReached(t), a.Lock != "" && c.inLock(t))
	}
	for i, rule := range a.Rules {
		if steers(rule) {
			text = fmt.Append(text, " r", min(len(x.occasions(c, t, i+1)), maxCounted), firings(t, i+1) > 0)
		}
	}
	if t.waits() {
		for _, signal := range awaited(a) {
			text = fmt.Append(text, " s", min(len(c.unheard(t, signal)), maxCounted))
		}
	}
	for _, m := range mergers {
		if m.Feeds[t.view.node] || m.Node == t.view.node {
			r := c.thread.rounds[c.thread.roundKey(m, t.opener)]
			if m.Node == t.view.node {
				r = t.round
			}
			if rounds[r] == "" {
				rounds[r] = x.describeRound(c, r)
			}
			text, found.rounds[m.Number] = append(text, rounds[r]...), r.began
		}
	}
	if len(x.facts.splits) > 0 {
		for _, split := range x.facts.splits {
			found.rounds = append(found.rounds, t.latest(split))
		}
		text = fmt.Append(text, " c", len(c.cancellers(t)) > 0, cancelsAhead(c, t))
	}
	found.text = string(text)
	return found
}

func (x *explorer) describeRound(c *cut, r *round) string {
	if c.closed(r) {
		return " closed"
	}
	g, a := c.gather(r), r.task.view.activity
	x.stage.effort += len(r.members)
	text := append(strconv.AppendInt([]byte(" m"), int64(min(len(g.arrivals), max(a.Join, 1))), 10), ' ')
	for _, is := range []bool{
		len(r.left) > 0, c.expected(r, g), len(r.entries) > 0 &&
			r.began.activity() == r.merger.Source, len(x.refusing(r)) > 0,
	} {
		text = strconv.AppendBool(text, is)
	}
	if a.Subflow && len(g.arrivals) > 0 {
		var results []string
		for _, arrived := range g.arrivals {
			results = append(results, fmt.Sprint(arrived.result, len(arrived.from.way.cancels) > 0))
		}
		slices.Sort(results)
		text = fmt.Append(text, slices.Compact(results))
	}
	return string(text)
}

// cancelsAhead returns the activities at which a cancel signal waits for the task's branch.
func cancelsAhead(c *cut, t *task) []int {
	var targets []int
	var causes []*node
	for _, n := range c.thread.calls {
		for _, target := range n.way.cancels {
			from := cmp.Or(n.task, n.subject)
			if split := c.thread.path.graph.Before(from.view.node, target); from.latest(split) != t.latest(split) {
				continue
			}
			if causes == nil {
				causes = t.causes(c.arrivalsOf(t))
			}
			if !slices.Contains(causes, n) {
				targets = append(targets, target)
			}
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// lasting describes the signals that tasks which are opened later will find, and those that someone may raise.
func (x *explorer) lasting(c *cut) []string {
	var lasting []string
	raised := map[string]int{}
	for _, n := range c.thread.calls {
		for _, signal := range n.way.signals {
			raised[signal]++
		}
	}
	for _, declared := range x.path.model.Signals {
		if len(c.raisers(declared)) > 0 {
			lasting, raised[declared.Name] = append(lasting, "by "+declared.Name), min(raised[declared.Name], 1)
		}
		if declared.Transient {
			delete(raised, declared.Name)
		}
	}
	for signal, count := range raised {
		for _, a := range x.facts.listeners[signal] {
			left := min(count, 1)
			if a.Stays != nil {
				left = count - mostUsed(c.thread, a, signal)
			} else if a.After != signal {
				left = count
			}
			if x.stage.effort += 1 + len(c.thread.nodes)/16; left > 0 {
				lasting = append(lasting, signal+" "+a.Name+" "+strconv.Itoa(min(left, maxCounted)))
			}
		}
	}
	slices.Sort(lasting)
	return lasting
}

// mostUsed returns the most raisings of a signal that any one person or item has used up at a choice.
func mostUsed(t *Thread, choice *model.Activity, signal string) int {
	most, used := 0, map[[2]string]int{}
	for _, n := range t.nodes {
		if n.step.Kind == KindPick && n.task.view.activity == choice && n.step.Outcome == signal {
			who := [2]string{n.task.holder, n.task.view.item}
			used[who]++
			most = max(most, used[who])
		}
	}
	return most
}
