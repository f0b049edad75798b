package realmail

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"example.org/lwe/internal/account"
)

// pitUser is the one POP3 user: Mailpit has one mailbox for everybody.
const pitUser = "lwe"

// Pit is a running Mailpit.
type Pit struct {
	receive, send account.Server
}

// Mailpit runs the mailpit on PATH until the test ends, and fails the test if there is none.
func Mailpit(t testing.TB) *Pit {
	t.Helper()
	program, err := exec.LookPath("mailpit")
	if err != nil {
		t.Fatalf("these tests need Mailpit: install it, and put it on PATH (%v)", err)
	}
	dir := t.TempDir()
	users := filepath.Join(dir, "users")
	if err := os.WriteFile(users, []byte(pitUser+":"+Password+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	free := freePorts(t, "pop3", "smtp", "http")
	p := &Pit{receive: free[0], send: free[1]}
	p.receive.User = pitUser
	var log bytes.Buffer
	cmd := exec.Command(program, "--disable-version-check", "--smtp-disable-rdns", "--pop3-auth-file", users,
		"--database", filepath.Join(dir, "mail.db"), "--pop3", p.receive.Addr(), "--smtp", p.send.Addr(),
		"--listen", free[2].Addr())
	cmd.Stdout, cmd.Stderr = &log, &log
	if err := cmd.Start(); err != nil {
		t.Fatalf("Mailpit did not start: %v", err)
	}
	stop := func() {
		_ = cmd.Process.Kill() // It may have ended already.
		_ = cmd.Wait()
	}
	t.Cleanup(stop)
	if !listens(p.receive) || !listens(p.send) {
		stop()
		t.Fatalf("Mailpit did not start listening:\n%s", &log)
	}
	return p
}

// Account describes an address's account over pop3 and smtp. Everybody sees everybody's mail, the newest 100 only.
func (p *Pit) Account(address string) account.Account {
	return account.Account{Address: address, Receive: p.receive, Send: p.send}
}

func freePorts(t testing.TB, schemes ...string) []account.Server {
	t.Helper()
	var servers []account.Server
	for _, scheme := range schemes {
		l, err := net.Listen("tcp", host+":0")
		if err != nil {
			t.Fatal(err)
		}
		defer l.Close()
		servers = append(servers, account.Server{Scheme: scheme, Host: host, Port: l.Addr().(*net.TCPAddr).Port})
	}
	return servers
}

func listens(s account.Server) bool {
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", s.Addr()); err == nil {
			conn.Close()
			return true
		}
	}
	return false
}
