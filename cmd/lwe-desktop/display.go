package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"strings"
)

// checkDisplay finds out whether a window can open, because Fyne panics if it cannot.
func checkDisplay() error {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return nil
	}
	display := os.Getenv("DISPLAY")
	if display == "" {
		return errors.New("there is no display to open a window on (DISPLAY is not set)")
	}
	number, local := strings.CutPrefix(display, ":")
	if !local {
		return nil
	}
	number, _, _ = strings.Cut(number, ".")
	socket := "/tmp/.X11-unix/X" + number
	if _, err := os.Stat(socket); err == nil {
		return nil
	}
	// In a sandbox, the X server may be reachable only by its abstract socket.
	if conn, err := net.Dial("unix", "@"+socket); err == nil {
		return conn.Close()
	}
	return fmt.Errorf("there is no display to open a window on (nothing runs at DISPLAY=%s)", display)
}
