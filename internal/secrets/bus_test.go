//go:build !darwin && !windows

package secrets

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestADeadBusMeansTheFile(t *testing.T) {
	t.Setenv("LWE_KEYRING", "")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "gone"))
	set(t, Open(t.TempDir()), "ann", "secret", File)
}

func TestAMissingBusIsNotLaunched(t *testing.T) {
	if _, err := os.Stat(fmt.Sprint("/run/user/", os.Getuid())); err == nil {
		t.Skip("this user may have a real session bus")
	}
	bin := t.TempDir()
	script := []byte("#!/bin/sh\n: > \"$0.ran\"\n")
	if err := os.WriteFile(filepath.Join(bin, "dbus-launch"), script, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	t.Setenv("LWE_KEYRING", "")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "")
	set(t, Open(t.TempDir()), "ann", "secret", File)
	if _, err := os.Stat(filepath.Join(bin, "dbus-launch.ran")); err == nil {
		t.Error("dbus-launch was run")
	}
}
