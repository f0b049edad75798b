package patterns

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

// play is a thread without mail or keys: it names steps and keeps every value.
type play struct {
	t      testing.TB
	path   *Path
	thread *Thread
	bodies map[string][]byte
	order  []string
	values map[string]Value
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func loadYAML(yaml string) (*Path, []Finding) {
	return Load(fstest.MapFS{"path.yaml": {Data: []byte(yaml)}})
}

// begin starts a thread as ann. Roles are given as "role=bob,cy".
func begin(t testing.TB, yaml string, roles ...string) *play {
	t.Helper()
	path, findings := loadYAML(yaml)
	if path == nil {
		t.Fatalf("the path has mistakes: %v", findings)
	}
	return beginPath(t, path, roles...)
}

func beginPath(t testing.TB, path *Path, roles ...string) *play {
	t.Helper()
	p := &play{t: t, path: path, bodies: map[string][]byte{}, values: map[string]Value{}}
	named := map[string][]string{}
	for _, role := range roles {
		name, people, _ := strings.Cut(role, "=")
		for person := range strings.SplitSeq(people, ",") {
			named[name] = append(named[name], person+"@x.org")
		}
	}
	step, err := path.Begin("ann@x.org").Complete(Decision{Roles: named}, p.keep)
	p.must(err)
	id := p.seal(step)
	p.thread = NewThread(id, nil)
	p.thread.Add(id, p.bodies[id])
	return p
}

func (p *play) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *play) keep(_ string, v Value) string {
	hash := hashOf(fmt.Append(nil, len(p.values)))
	p.values[hash] = v
	return hash
}

func (p *play) value(v Version) (Value, bool) {
	value, held := p.values[v.Hash]
	return value, held
}

func (p *play) seal(step Step) string {
	step.At = time.Unix(1_800_000_000+int64(len(p.order)), 0).UTC()
	body, err := json.Marshal(step)
	p.must(err)
	id := hashOf(body)
	p.bodies[id], p.order = body, append(p.order, id)
	return id
}

func (p *play) add(step Step) string {
	id := p.seal(step)
	p.thread.Add(id, p.bodies[id])
	return id
}

// task finds an open task, given as "review" or "review by bob".
func (p *play) task(name string) Task {
	p.t.Helper()
	activity, holder, _ := strings.Cut(name, " by ")
	for _, task := range p.thread.Tasks() {
		if task.Activity == activity && strings.HasPrefix(task.Holder, holder) {
			return task
		}
	}
	p.t.Fatalf("no task %q among %q", name, p.open())
	return Task{}
}

func (p *play) sheet(task string) *Sheet {
	p.t.Helper()
	sheet, err := p.thread.Sheet(p.task(task).ID, nil, p.value)
	p.must(err)
	return sheet
}

// draft drafts a completion. Fields are given as "amount=5".
func (p *play) draft(task, outcome string, fields ...string) Step {
	p.t.Helper()
	sheet := p.sheet(task)
	for _, field := range fields {
		name, typed, _ := strings.Cut(field, "=")
		p.must(sheet.Enter(name, typed))
	}
	step, err := sheet.Complete(Decision{Outcome: outcome}, p.keep)
	p.must(err)
	return step
}

func (p *play) done(task, outcome string, fields ...string) string {
	p.t.Helper()
	id := p.add(p.draft(task, outcome, fields...))
	if !p.thread.Valid(id) {
		p.t.Fatalf("an honest step was set aside: %v", p.thread.Rejected())
	}
	return id
}

func (p *play) open() []string {
	var open []string
	for _, task := range p.thread.Tasks() {
		line := task.Activity
		if task.Short {
			line += " short"
		} else if !task.Ready {
			line += fmt.Sprintf(" %d/%d", len(task.Arrivals), task.Need)
		}
		open = append(open, line)
	}
	slices.Sort(open)
	return open
}

func (p *play) expect(open ...string) {
	p.t.Helper()
	if got := p.open(); !slices.Equal(got, slices.Sorted(slices.Values(open))) {
		p.t.Fatalf("open tasks are %q, want %q", got, open)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}
