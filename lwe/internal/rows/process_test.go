//go:build realmail

package rows

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"example.org/lwe/internal/bench"
)

// usage is what a process has used.
type usage struct {
	wall, cpu time.Duration
	// peak is the most resident memory, in bytes.
	peak int64
}

// buildCommand builds the command lwe, unless that is up to date, and returns its path.
func (f *firm) buildCommand() string {
	program := filepath.Join(bench.Fixture(f, "bin", func(string) {}), "lwe")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "example.org/lwe/cmd/lwe").CombinedOutput(); err != nil {
		f.Fatalf("lwe does not build (%v): %s", err, out)
	}
	return program
}

func (f *firm) needs(program, debianPackage string) {
	if _, err := exec.LookPath(program); err != nil {
		f.Skipf("It needs %s: apt-get install %s", program, debianPackage)
	}
}

func commandEnvironment() []string { return append(os.Environ(), "LWE_KEYRING=off") }

// measure runs a program to its end. GNU time starts it, since Linux would count this process's memory as a child's.
func (f *firm) measure(program string, args ...string) usage {
	f.Helper()
	f.needs("time", "time")
	report := filepath.Join(f.TempDir(), "usage")
	cmd := exec.Command("time", append([]string{"--format=%M", "--output=" + report, program}, args...)...)
	var out bytes.Buffer
	cmd.Env, cmd.Stdout, cmd.Stderr = commandEnvironment(), &out, &out
	var err error
	u := usage{wall: bench.Time(func() { err = cmd.Run() })}
	if err != nil {
		f.Fatalf("%s %v failed (%v): %s", program, args, err, &out)
	}
	text, err := os.ReadFile(report)
	f.must(err)
	_, err = fmt.Sscan(string(text), &u.peak)
	f.must(err)
	u.peak, u.cpu = u.peak<<10, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
	return u
}

// ownCPU returns the processor time that this process has used.
func (f *firm) ownCPU() time.Duration {
	var used syscall.Rusage
	f.must(syscall.Getrusage(syscall.RUSAGE_SELF, &used))
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// reportGrowth adds a row that holds the time and memory of some work against those of a tenth of it.
func reportGrowth(b *testing.B, work string, small, large usage) {
	spell := func(u usage) string { return bench.Duration(u.cpu) + " of CPU, " + bench.Bytes(u.peak) }
	bench.Report(b, bench.Row{
		Work: "Growth: " + work, Target: "CPU time and memory at most 10 times",
		Ours: fmt.Sprintf("%s (%s, %s)", spell(large), ratio(large.cpu, small.cpu), ratio(large.peak, small.peak)),
		Peer: "a tenth: " + spell(small), Met: large.cpu <= 10*small.cpu && large.peak <= 10*small.peak,
	})
}
