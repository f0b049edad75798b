package sandbox

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"
)

func TestARunawayCostsOnlyItsOwnRun(t *testing.T) {
	memory, cpu := Limits{Memory: 16 << 20}, Limits{CPU: 100 * time.Millisecond}
	const overMemory, overCPU = "memory limit of 16 MB", "stopped: it used up its processor time limit of 0.1 s"
	for _, c := range []struct {
		source string
		limits Limits
		want   string
	}{
		{"\nx = string.rep('x', 1e10)", memory, "price.lua:2: stopped: it needed more than its " + overMemory},
		{"pcall(string.rep, 'x', 1e10)", memory, overMemory},
		{"s = 'x' while true do s = s .. s end", memory, overMemory},
		{"t = {} t[6e7] = 1", memory, overMemory},
		{"t = {} while true do t = {t} end", memory, overMemory},
		{"s = ('x'):rep(8e6) s = s" + strings.Repeat("..s", 40), memory, overMemory},
		{"x = " + strings.Repeat("{", 400_000) + strings.Repeat("}", 400_000), memory, overMemory},
		{"x = " + strings.Repeat("{", 5000) + strings.Repeat("}", 5000), Limits{}, "price.lua:1: the script is nested"},
		{"\nwhile true do end", cpu, overCPU},
		{"\nwhile true do pcall(function() while true do end end) end", cpu, overCPU},
		{"string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')", cpu, overCPU},
		{"while true do print('x') files.list() end", Limits{Wall: 100 * time.Millisecond}, "time limit of 0.1 s"},
		{"\nlocal function f() return 1 + f() end f()", Limits{}, "price.lua:2: stack overflow"},
		{"local function f() assert(pcall(f)) end f()", Limits{}, "price.lua:1: stack overflow"},
		{"local function f() coroutine.wrap(f)() end f()", Limits{}, "price.lua:1: attempt to index"},
		{"unpack({}, 1, 1e9)", Limits{}, "price.lua:1: stack overflow"},
		{"t = {} for i = 1, 50 do t = {t, t} end doc.t = t", Limits{DocSize: 1 << 10}, "larger than the limit of 1 KB"},
		{"t = {} for i = 1, 70 do t = {t} end doc.t = t", Limits{}, "deeper than the limit of 64"},
		{"files.write('a', ('x'):rep(11))", Limits{FileSize: 10}, `:1: "a" is larger than the limit of 10 bytes`},
		{"for i = 1, 9 do files.write(i, 'xx') end", Limits{Writes: 10}, `"6" would pass the limit of 10 bytes`},
		{"for i = 1, 2000 do files.write(i, '') end", Limits{}, "limit of 1000 files"},
		{"files.read(('x'):rep(2000))", Limits{}, "longer than the limit"},
		{strings.Repeat(" ", maxSource+1), Limits{}, "larger than the limit of 1 MB"},
	} {
		job := price(c.source)
		job.Limits = c.limits
		fails(t, job, c.want)
		if got := succeeds(t, price("return 'fine'")).Outcome; got != "fine" {
			t.Errorf("after %.40q the next run gave %q", c.source, got)
		}
	}
}

func TestAnEndlessLoopIsNamedByItsLine(t *testing.T) {
	job := price("x = 1\n\nwhile true do x = x + 1 end")
	job.Limits.CPU = 100 * time.Millisecond
	fails(t, job, "services/price.lua:3: stopped")
}

func TestRubbishDoesNotCountAsMemory(t *testing.T) {
	job := price("for i = 1, 300 do kept = ('x'):rep(2^20) end")
	job.Limits.Memory = 32 << 20
	succeeds(t, job)
}

func TestRewritingAFileCountsOnce(t *testing.T) {
	job := price("for i = 1, 9 do files.write('a', '12345678') end")
	job.Limits.Writes = 10
	succeeds(t, job)
}

func TestOutputIsCutAndSurvivesAFailure(t *testing.T) {
	job := price("for i = 1, 1000 do print('line') end error('late')")
	job.Limits.Output = 7
	result, err := Run(t.Context(), job)
	if err == nil || result.Output != "line\nli\n[the output was cut at 7 bytes]\n" {
		t.Errorf("got %q, %v", result.Output, err)
	}
}

// cancelling ends a context as soon as the script lists its files.
type cancelling struct {
	folder
	cancel context.CancelFunc
}

func (c cancelling) List() ([]string, error) {
	c.cancel()
	return nil, nil
}

func TestCancellingIsNoFailureOfTheScript(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job := price("files.list() while true do end")
	job.Files = cancelling{cancel: cancel}
	if _, err := Run(ctx, job); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// busyChild returns a child that has begun a loop that never ends.
func busyChild(t *testing.T) *process {
	t.Helper()
	job := price("print() while true do end")
	job.Limits = job.Limits.withDefaults()
	opening, err := job.frame()
	if err != nil {
		t.Fatal(err)
	}
	child, err := spawn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(child.end)
	if err := opening.write(child.answers); err != nil {
		t.Fatal(err)
	}
	if _, err := readFrame(child.requests, 1, 1); err != nil {
		t.Fatal(err)
	}
	return child
}

func TestTheChildEndsWhenItsParentsPipeCloses(t *testing.T) {
	child := busyChild(t)
	if err := child.answers.(io.Closer).Close(); err != nil {
		t.Fatal(err)
	}
	if f, err := readFrame(child.requests, 2, maxMessage); !errors.Is(err, io.EOF) {
		t.Errorf("the child ran on, and said %q (%v)", f.parts, err)
	}
}
