//go:build unix

package biometric

import (
	"syscall"
	"time"
)

// cpuTime is what the process has used, which other programs' load hardly changes.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
