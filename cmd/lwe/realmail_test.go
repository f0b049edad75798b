//go:build realmail

package main

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.org/lwe/internal/oauth/oauthtest"
	"example.org/lwe/internal/realmail"
)

// lweAt runs the command that TestMain put on PATH, and gives watch each line of its standard error.
func lweAt(t *testing.T, home string, watch func(line string), args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(t.Context(), "lwe", args...)
	command.Env = append(os.Environ(), "LWE_HOME="+home, "LWE_KEYRING=off", "LWE_OAUTH_CLIENT_ID="+oauthtest.ClientID)
	command.Stdout = &stdout
	pipe, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		stderr.WriteString(lines.Text() + "\n")
		watch(strings.TrimSpace(lines.Text()))
	}
	if err := command.Wait(); err != nil {
		t.Fatalf("lwe %s: %v\n%s%s", args[0], err, &stdout, &stderr)
	}
	return stdout.String()
}

func TestLoginSignsInWithOAuthByBrowserAndByDeviceCode(t *testing.T) {
	issuer := oauthtest.New(t)
	servers := realmail.Start(t, realmail.OAuth(issuer.IntrospectionURL()))
	logsIn := func(address string, person func(line string), flags ...string) {
		home := t.TempDir()
		said := lweAt(t, home, person, append([]string{"login", address, "--oauth", issuer.URL,
			"--smtp", servers.Server("smtp").String(), "--ca", servers.CAFile}, flags...)...)
		if !strings.Contains(said, "Your sign-in token is kept in") {
			t.Errorf("login said:\n%s", said)
		}
		lweAt(t, home, func(string) {}, "doctor")
	}

	logsIn("ann@example.org", func(line string) {
		if strings.HasPrefix(line, issuer.URL) {
			if err := issuer.Open(line); err != nil {
				t.Fatal(err)
			}
		}
	}, "--imap", servers.Server("imaps").String())

	logsIn("bob@example.org", func(line string) {
		if code, ok := strings.CutPrefix(line, "and enter the code "); ok {
			issuer.Approve(code, "bob@example.org")
		}
	}, "--pop3", servers.Server("pop3s").String(), "--device")
}
