//go:build unix

package tools

import (
	"os"
	"syscall"
)

// apart gives a program its own process group, which Ctrl-C does not reach and kill ends as a whole.
func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func kill(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }
