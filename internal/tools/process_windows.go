package tools

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// apart keeps a console window from flashing up, and Ctrl-C from reaching the program.
func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

func kill(p *os.Process) error { return p.Kill() }
