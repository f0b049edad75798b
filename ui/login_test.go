package ui

import (
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/oauth/oauthtest"
	"example.org/lwe/lwe"
)

// entersServers fills in the login page by hand, which looks nothing up.
func (s *screen) entersServers(o *office, address, password string) {
	account := o.server.TLSAccount(address)
	s.types("Your mail address", address)
	s.presses("Enter the servers myself")
	s.keys(account.Receive.Host)
	s.tabs(1)
	s.keys(strconv.Itoa(account.Receive.Port))
	s.types("Sending server (SMTP)", account.Send.Addr())
	s.types("Sign in", password)
	s.presses("User name, aliases, CA file")
	s.types("CA file", writeFile(s.t, "ca.pem", account.CA))
}

func TestLoggingInByHandAfterAWrongPassword(t *testing.T) {
	o := newOffice(t)
	ann := o.newcomer("ann")
	s := ann.opensWindow()
	s.entersServers(o, ann.address, "wrong")
	s.presses("Sign in")
	s.until("the refusal", func() bool { return !s.login.main.Disabled() })
	if accounts, _ := ann.Accounts(); len(accounts) > 0 || !strings.Contains(s.text(), "did not let") {
		t.Fatalf("with a wrong password there are the accounts %v, and the page says:\n%s", accounts, s.text())
	}

	s.types("Sign in", localmail.Password)
	s.presses("Test connection")
	s.sees("Testing…")
	s.losesSightOf("Testing…")
	if accounts, _ := ann.Accounts(); len(accounts) > 0 || strings.Contains(s.text(), "did not let") {
		t.Fatalf("after the test there are the accounts %v, and the page says:\n%s", accounts, s.text())
	}
	s.presses("Sign in")
	s.sees("Nothing to do", "is kept in", "Online")

	s.presses("Settings")
	s.presses("Remove " + ann.address)
	s.presses("Remove")
	s.sees("Welcome")
}

func TestAKnownProviderShowsItsServersAndItsHint(t *testing.T) {
	s := newOffice(t).newcomer("ann").opensWindow()
	s.types("Your mail address", "ann@gmail.com") // It is in the built-in table, so nothing leaves this computer.
	s.key(fyne.KeyReturn)
	s.sees("Sign in to Gmail", "imap.gmail.com", "app password")
}

func TestGuessedServersAreShownBeforeThePassword(t *testing.T) {
	s := newOffice(t).newcomer("ann").opensWindow()
	s.sees("Welcome")
	s.login.askSecret(lwe.Found{Guessed: true,
		Account: lwe.Account{Receive: "imaps://in.test", Send: "smtps://out.test"}})
	s.sees("These servers are a guess", "imaps://in.test", "smtps://out.test")
}

func TestOAuthOpensTheBrowserOrShowsACode(t *testing.T) {
	o, issuer := newOffice(t), oauthtest.New(t)
	s := o.newcomer("ann").opensWindow()
	s.entersServers(o, "ann@example.org", "")
	s.canvas().Focus(s.login.inputs.method)
	s.key(fyne.KeyRight)
	s.tabs(1)
	s.key(fyne.KeyRight)
	s.key(fyne.KeyRight)
	s.types("Issuer", issuer.URL)
	s.types("Client id", oauthtest.ClientID)
	s.presses("Sign in")
	s.sees("Sign in in your browser")
	if page := <-s.loop.opened; !strings.HasPrefix(page, issuer.URL) {
		t.Fatalf("the browser was sent to %s", page)
	}

	s.presses("Stop")
	s.canvas().Focus(s.login.inputs.method)
	s.key(fyne.KeyRight)
	s.presses("Sign in")
	s.sees("On any device, go to " + issuer.URL)
}

func TestANewComputerTakesTheKeyFromABackup(t *testing.T) {
	o := newOffice(t)
	const passphrase = "correct horse battery"
	old, fresh := o.person("ann"), o.newcomer("ann")
	backup := writeFile(t, "backup.asc", string(must(old.BackupKeys(passphrase))))

	s := fresh.opensWindow()
	s.entersServers(o, fresh.address, localmail.Password)
	s.presses("I already have a key")
	s.keys(backup)
	s.types("Its passphrase", passphrase)
	s.presses("Sign in")
	s.presses("Contacts")
	s.sees(must(old.Contacts())[0].Fingerprint)
}

func TestServersArePutTogetherAsPeopleTypeThem(t *testing.T) {
	newOffice(t).newcomer("ann").opensWindow()
	for _, c := range []struct{ host, port, want string }{
		{" mail.example.org ", "", "imaps://mail.example.org"},
		{"mail.example.org", "143", "imap://mail.example.org:143"},
		{"mail.example.org:1993", "", "imaps://mail.example.org:1993"},
		{"mail.example.org", "25993", "imaps://mail.example.org:25993"},
		{"::1", "993", "imaps://[::1]:993"},
		{"pop3://mail.example.org", "995", "pop3://mail.example.org"},
	} {
		server := newServerInputs("")
		server.host.SetText(c.host)
		test.Type(server.port, c.port)
		if got := server.url("imap"); got != c.want {
			t.Errorf("%q and %q give %s, want %s", c.host, c.port, got, c.want)
		}
	}
}

func TestANewcomerIsOfferedTheDemoAndToldWhyTheMenuWaits(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for the program is a shell script")
	}
	program := writeFile(t, "lwe-desktop", "#!/bin/sh\necho \"$@\" >\"$0.args\"\n")
	s := newOffice(t).newcomer("ann").opensWith(Options{Program: program})
	s.sees("Welcome")
	s.chooses("New thread", s.window.MainMenu().Items...)
	s.sees("Sign in first.")

	s.presses("Try it first, without an account")
	s.sees("The demo did not start")
	s.key(fyne.KeyEscape)
	ok(t, os.Chmod(program, 0o700))
	s.presses("Try it first, without an account")
	s.sees("The demo opens in a window of its own")
	s.until("the demo", func() bool {
		args, _ := os.ReadFile(program + ".args")
		return string(args) == "--demo\n"
	})
}
