package realmail

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"testing"
)

// DAVUser is the one user of [Rclone]'s server, with [Password].
const DAVUser = "lwe"

// Rclone serves a folder by WebDAV with the rclone on PATH until the test ends, and returns its URL. It fails the test
// if there is no rclone.
func Rclone(t testing.TB, dir string) string {
	t.Helper()
	program, err := exec.LookPath("rclone")
	if err != nil {
		t.Fatalf("these tests need rclone: install it, and put it on PATH (%v)", err)
	}
	server, own := freePorts(t, "http")[0], t.TempDir()
	var log bytes.Buffer
	cmd := exec.Command(program, "serve", "webdav", dir, "--addr", server.Addr(), "--user", DAVUser, "--pass", Password,
		"--config", filepath.Join(own, "rclone.conf"), "--cache-dir", own)
	cmd.Stdout, cmd.Stderr = &log, &log
	if err := cmd.Start(); err != nil {
		t.Fatalf("rclone did not start: %v", err)
	}
	stop := func() {
		_ = cmd.Process.Kill() // It may have ended already.
		_ = cmd.Wait()
	}
	t.Cleanup(stop)
	if !listens(server) {
		stop()
		t.Fatalf("rclone did not start listening:\n%s", &log)
	}
	return "http://" + server.Addr()
}
