package bpmn

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"example.org/lwe/patterns"
)

var kindsByPrefix = [][2]string{
	{"start", "startEvent"}, {"end", "endEvent"}, {"xor", "exclusiveGateway"}, {"and", "parallelGateway"},
	{"or", "inclusiveGateway"}, {"race", "eventBasedGateway"}, {"", "task"},
}

// drawn returns the inside of a process. Each line is XML, or flows such as "a > xor1 > b", of which the last may end
// in "if CONDITION", "as NAME" or "by default". A node that no XML declares has the kind that its id begins with.
func drawn(lines ...string) string {
	var xml, flows strings.Builder
	var ids []string
	defaults := map[string]string{}
	for _, line := range lines {
		if strings.HasPrefix(line, "<") {
			xml.WriteString(line + "\n")
			continue
		}
		line, condition, _ := strings.Cut(line, " if ")
		line, name, _ := strings.Cut(line, " as ")
		line, fallback := strings.CutSuffix(line, " by default")
		chain := strings.Split(line, " > ")
		ids = append(ids, chain...)
		for i := 1; i < len(chain); i++ {
			id, attrs, inside := fmt.Sprintf("%s-%s-%d", chain[i-1], chain[i], len(ids)), "", ""
			if last := i == len(chain)-1; last && fallback {
				defaults[chain[i-1]] = id
			} else if last && condition != "" {
				inside = "<conditionExpression>" + escaped(condition) + "</conditionExpression>"
			} else if last {
				attrs = ` name="` + name + `"`
			}
			fmt.Fprintf(&flows, "<sequenceFlow id=%q sourceRef=%q targetRef=%q%s>%s</sequenceFlow>\n", id, chain[i-1], chain[i], attrs, inside)
		}
	}
	for _, id := range ids {
		if !strings.Contains(xml.String(), ` id="`+id+`"`) {
			kind := kindsByPrefix[slices.IndexFunc(kindsByPrefix, func(k [2]string) bool { return strings.HasPrefix(id, k[0]) })][1]
			fmt.Fprintf(&xml, "<%s id=%q name=%q default=%q/>\n", kind, id, id, defaults[id])
		}
	}
	return xml.String() + flows.String()
}

func definitions(inside ...string) string {
	return `<definitions xmlns="` + modelSpace + `" xmlns:camunda="http://camunda.org/schema/1.0/bpmn">` + "\n" +
		strings.Join(inside, "\n") + "</definitions>"
}

func process(id string, lines ...string) string {
	return `<process id="` + id + `">` + "\n" + drawn(lines...) + "</process>"
}

func modelOf(lines ...string) string { return definitions(process("p", lines...)) }

func sub(id string, lines ...string) string {
	return `<subProcess id="` + id + `" name="` + id + `">` + drawn(lines...) + "</subProcess>"
}

// event returns an event whose name is its id.
func event(kind, id, attrs, definition string) string {
	return fmt.Sprintf("<%s id=%q name=%[2]q %s>%s</%[1]s>", kind, id, attrs, definition)
}

func timerAfter(iso string) string {
	return "<timerEventDefinition><timeDuration>" + iso + "</timeDuration></timerEventDefinition>"
}

// play is a thread of an imported path.
type play struct {
	*patterns.Machine
	t     testing.TB
	yaml  string
	notes []Note
	now   time.Time
}

func load(t testing.TB, yaml []byte) *patterns.Path {
	t.Helper()
	path, findings := patterns.Load(fstest.MapFS{"path.yaml": {Data: yaml}})
	if path == nil {
		t.Fatalf("%v\n%s", findings, yaml)
	}
	return path
}

func begin(t testing.TB, model string) *play {
	t.Helper()
	yaml, notes, err := Import(model, "test")
	if err != nil {
		t.Fatalf("%v\n%s", err, model)
	}
	p := &play{t: t, yaml: string(yaml), notes: notes, now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)}
	p.Machine, err = load(t, yaml).Start(p.now, nil)
	return p.check(err)
}

func (p *play) check(err error) *play {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%v\n%s", err, p.yaml)
	}
	return p
}

func (p *play) ready() (tasks []patterns.Task) {
	return slices.DeleteFunc(p.Thread().Tasks(), func(task patterns.Task) bool { return !task.Ready || task.Blocked != "" || task.Auto })
}

// open expects exactly these activities to be ready.
func (p *play) open(want ...string) *play {
	p.t.Helper()
	var got []string
	for _, task := range p.ready() {
		got = append(got, task.Activity)
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		p.t.Fatalf("ready are %q, and not %q\n%s", got, want, p.yaml)
	}
	return p
}

// do completes a task. Each input is FIELD=VALUE, or else the outcome.
func (p *play) do(activity string, inputs ...string) *play {
	p.t.Helper()
	return p.check(p.Do(activity, func(_ patterns.Task, sheet *patterns.Sheet) (outcome string, err error) {
		for _, input := range inputs {
			if field, value, sets := strings.Cut(input, "="); !sets {
				outcome = input
			} else if err := sheet.Enter(field, value); err != nil {
				return "", err
			}
		}
		return outcome, nil
	}))
}

func (p *play) raise(signal string) *play {
	p.t.Helper()
	return p.check(p.Signal(signal))
}

func (p *play) after(hours time.Duration) *play {
	p.t.Helper()
	p.now = p.now.Add(hours * time.Hour)
	_, err := p.Run(p.now)
	return p.check(err)
}

func (p *play) finished(result string) {
	p.t.Helper()
	if p.Thread().State() != patterns.Finished || p.Thread().Result() != result {
		p.t.Fatalf("the thread is %s with %q, and has %+v\n%s", p.Thread().State(), p.Thread().Result(), p.Thread().Tasks(), p.yaml)
	}
}

func (p *play) noted(part string) *play {
	p.t.Helper()
	if !slices.ContainsFunc(p.notes, func(n Note) bool { return strings.Contains(n.String(), part) }) {
		p.t.Fatalf("no note says %q: %q", part, p.notes)
	}
	return p
}

func (p *play) written(parts ...string) *play {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(p.yaml, part) {
			p.t.Fatalf("the path lacks %q:\n%s", part, p.yaml)
		}
	}
	return p
}
