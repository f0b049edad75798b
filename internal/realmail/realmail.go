// Package realmail starts real mail servers on loopback, for the tests behind the build tag realmail.
package realmail

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.org/lwe/internal/account"
)

// Password is everybody's password.
const Password = "secret"

const host = "127.0.0.1"

// Servers is a private Postfix and Dovecot. Every address at example.org exists, except those that the top of
// scripts/mailserver.sh lists.
type Servers struct {
	// CAFile is the path of the certificate that signed the servers'.
	CAFile string
	ca     string
	dir    string
	ports  map[string]int
}

// Option changes how the servers are set up.
type Option struct{ variable string }

// OAuth also lets people sign in with tokens. Dovecot posts each to a URL on 127.0.0.1 (RFC 7662), and expects
// {"active": true, "username": ADDRESS}.
func OAuth(introspectionURL string) Option { return Option{"OAUTH_INTROSPECT_URL=" + introspectionURL} }

// portNames gives the script's name for the port of each scheme.
var portNames = map[string]string{"imap": "IMAP_PORT", "imaps": "IMAPS_PORT", "pop3": "POP3_PORT",
	"pop3s": "POP3S_PORT", "smtp": "SUBMISSION_PORT", "smtps": "SMTPS_PORT"}

// Start runs the servers until the test ends. It fails the test without root or without the programs.
func Start(t testing.TB, options ...Option) *Servers {
	t.Helper()
	script := findScript(t)
	// The daemons drop root, and their sockets need a short path, so t.TempDir will not do.
	dir, err := os.MkdirTemp("/tmp", "lwe-mail-")
	if err != nil {
		t.Fatal(err)
	}
	run := func(verb string) (out, complaint string, err error) {
		var stderr bytes.Buffer
		cmd := exec.Command("bash", script, verb, dir)
		cmd.Env, cmd.Stderr = []string{"PATH=" + os.Getenv("PATH")}, &stderr
		for _, option := range options {
			cmd.Env = append(cmd.Env, option.variable)
		}
		stdout, err := cmd.Output()
		return string(stdout), stderr.String(), err
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	out, complaint, err := run("start")
	if err != nil {
		t.Fatalf("Postfix and Dovecot did not start (%v): %s\nThese tests need root, and: apt-get install "+
			"--no-install-recommends dovecot-imapd dovecot-lmtpd dovecot-pop3d postfix openssl", err, complaint)
	}
	t.Cleanup(func() {
		if _, complaint, err := run("stop"); err != nil {
			t.Errorf("Postfix and Dovecot did not stop (%v): %s", err, complaint)
		}
	})
	return describe(t, dir, out)
}

func describe(t testing.TB, dir, out string) *Servers {
	t.Helper()
	env := map[string]string{}
	for line := range strings.Lines(out) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		env[key] = value
	}
	ca, err := os.ReadFile(env["MAIL_CA"])
	if err != nil {
		t.Fatalf("mailserver.sh gave no CA: %v", err)
	}
	s := &Servers{CAFile: env["MAIL_CA"], ca: string(ca), dir: dir, ports: map[string]int{}}
	for scheme, name := range portNames {
		if s.ports[scheme], err = strconv.Atoi(env[name]); err != nil {
			t.Fatalf("mailserver.sh gave no %s: %v", name, err)
		}
	}
	return s
}

func findScript(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		script := filepath.Join(dir, "scripts", "mailserver.sh")
		if _, err := os.Stat(script); err == nil {
			return script
		}
	}
	t.Fatal("scripts/mailserver.sh was not found; run the test inside the checkout")
	return ""
}

// Server says where imap, imaps, pop3, pop3s, smtp or smtps is served.
func (s *Servers) Server(scheme string) account.Server {
	return account.Server{Scheme: scheme, Host: host, Port: s.ports[scheme]}
}

// Account describes an address's account over imap and smtp, with STARTTLS.
func (s *Servers) Account(address string) account.Account {
	return account.Account{Address: address, Receive: s.Server("imap"), Send: s.Server("smtp"), CA: s.ca}
}
