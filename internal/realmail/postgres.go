//go:build unix

package realmail

import (
	"bytes"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// DatabaseUser owns the one database of [Postgres], which is named postgres, and has [Password].
const DatabaseUser = "lwe"

// Postgres runs Debian's PostgreSQL on a port of loopback until the test ends, runs some SQL in it, and returns its
// host and port. It fails the test if that is not installed.
func Postgres(t testing.TB, setUp string) string {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is sound
	if len(found) == 0 {
		t.Fatal("these tests need PostgreSQL: apt-get install postgresql")
	}
	dir, attributes := postgresFolder(t)
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(filepath.Dir(found[len(found)-1]), program), args...)
		cmd.Dir, cmd.SysProcAttr, cmd.Env = dir, attributes, []string{"PGPASSWORD=" + Password, "LC_ALL=C"}
		return cmd
	}
	initdb := command("initdb", "-D", "data", "-U", DatabaseUser, "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--no-sync")
	if said, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, said)
	}
	at := freePorts(t, "postgres")[0].Addr()
	host, port, _ := strings.Cut(at, ":")
	var log bytes.Buffer
	server := command("postgres", "-D", "data", "-h", host, "-p", port, "-k", "", "-F")
	server.Stdout, server.Stderr = &log, &log
	if err := server.Start(); err != nil {
		t.Fatalf("PostgreSQL did not start: %v", err)
	}
	stop := func() {
		_ = server.Process.Signal(syscall.SIGINT) // It may have ended already.
		_ = server.Wait()
	}
	t.Cleanup(stop)
	access := []string{"-h", host, "-p", port, "-U", DatabaseUser, "-d", "postgres"}
	for end := time.Now().Add(time.Minute); command("pg_isready", access...).Run() != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			stop()
			t.Fatalf("PostgreSQL did not get ready:\n%s", &log)
		}
	}
	if said, err := command("psql", append(access, "-X", "-c", setUp)...).CombinedOutput(); err != nil {
		t.Fatalf("psql: %v\n%s", err, said)
	}
	return at
}

// postgresFolder makes a folder for the server, which refuses to run as root.
func postgresFolder(t testing.TB) (string, *syscall.SysProcAttr) {
	dir, err := os.MkdirTemp("", "lwe-postgres-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	if err := os.WriteFile(filepath.Join(dir, "password"), []byte(Password), 0o644); err != nil {
		t.Fatal(err)
	}
	if os.Geteuid() != 0 {
		return dir, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		t.Fatal(err)
	}
	uid, _ := strconv.Atoi(nobody.Uid) // They are numbers on Unix.
	gid, _ := strconv.Atoi(nobody.Gid)
	if err := os.Chown(dir, uid, gid); err != nil {
		t.Fatal(err)
	}
	return dir, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}
}
