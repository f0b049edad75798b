package sandbox

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// confineMemory uses RLIMIT_DATA, since Go reserves far too much address space for RLIMIT_AS. It counts from what
// the process has already, which is much more with the desktop libraries linked.
func confineMemory(more int64) error {
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var other, dataPages int64 // proc_pid_statm(5): the sixth number is data and stack
	if _, err := fmt.Sscan(string(statm), &other, &other, &other, &other, &other, &dataPages); err != nil {
		return fmt.Errorf("/proc/self/statm: %w", err)
	}
	return lower(unix.RLIMIT_DATA, uint64(dataPages*int64(os.Getpagesize())+more))
}
