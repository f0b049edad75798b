//go:build realmail

package rows

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/bench"
)

// cpuOf returns the processor time that a running process has used, from Linux's /proc.
func (f *firm) cpuOf(pid int) (cpu time.Duration) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	f.must(err)
	for _, name := range threads {
		text, err := os.ReadFile(name)
		f.must(err)
		var nanoseconds time.Duration
		_, err = fmt.Sscan(string(text), &nanoseconds)
		f.must(err)
		cpu += nanoseconds
	}
	if cpu == 0 {
		f.Fatal("/proc says nothing of the agent's processor time")
	}
	return cpu
}

// memoryOf returns one figure of a running process's status, such as VmRSS, in bytes.
func (f *firm) memoryOf(pid int, figure string) (size int64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	f.must(err)
	_, line, _ := strings.Cut(string(status), figure+":")
	_, err = fmt.Sscan(line, &size)
	f.must(err)
	return size << 10
}

func BenchmarkRowIdle(b *testing.B) {
	documents := backlogSize(500)
	bob, _ := behind(b, documents)
	f := bob.firm
	agent := exec.Command(f.buildCommand(), "--home", bob.Home(), "agent")
	agent.Env = commandEnvironment()
	f.must(agent.Start())
	defer func() { _, _ = agent.Process.Kill(), agent.Wait() }()
	changes := bob.Changes(f.Context())
	bob.await(changes, "the backlog", func() bool { return len(bob.ready()) == documents })
	f.must(bob.Fetch(f.Context())) // this waits for the end of the agent's round
	time.Sleep(10 * time.Second)

	pid := agent.Process.Pid
	before := f.cpuOf(pid)
	watched := max(time.Duration(bench.Scaled(30)), 10) * time.Second
	time.Sleep(watched)
	after, resident, own := f.cpuOf(pid), f.memoryOf(pid, "VmRSS"), f.memoryOf(pid, "RssAnon")

	ann := f.join("ann") // an agent that has died would be idle too
	ann.requests(f.path(purchasePath), bob.address, documents, f.file(0, documentSize))
	ann.sync()
	bob.await(changes, "one more task", func() bool { return len(bob.ready()) > documents })
	bob.hasAll(documents + 1)
	share := 100 * (after - before).Seconds() / watched.Seconds()
	bench.Report(b, bench.Row{
		Work:   fmt.Sprintf("The idle agent, for %s, after it has taken in %d documents", bench.Duration(watched), documents),
		Target: "Under 50 MB, and no measurable CPU (under 0.1% of a core)",
		Ours:   fmt.Sprintf("%s, of which %s is data and the rest the program's file; %.3f%%", bench.Bytes(resident), bench.Bytes(own), share),
		Met:    resident < 50e6 && share < 0.1,
	})
}
