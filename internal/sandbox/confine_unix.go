//go:build linux || darwin

package sandbox

import (
	"fmt"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// childAttributes gives the child its own process group, so that Ctrl-C reaches only the parent and is not taken
// for a failure of the service.
func childAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// confine has the system limit this process to so much more memory, and so much processor time in all.
func confine(memory int64, cpu time.Duration) error {
	if err := lower(unix.RLIMIT_CORE, 0); err != nil { // a core dump would hold the document
		return err
	}
	if err := lower(unix.RLIMIT_CPU, uint64(cpu/time.Second)+1); err != nil {
		return err
	}
	return confineMemory(memory)
}

func lower(resource int, value uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return fmt.Errorf("getrlimit: %w", err)
	}
	value = min(value, limit.Max)
	if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: value, Max: value}); err != nil {
		return fmt.Errorf("setrlimit: %w", err)
	}
	return nil
}

func cpuTime() time.Duration {
	var usage unix.Rusage
	if unix.Getrusage(unix.RUSAGE_SELF, &usage) != nil {
		return 0
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
