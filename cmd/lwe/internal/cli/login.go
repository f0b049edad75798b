package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

type loginFlags struct {
	given         lwe.Account
	imap, pop3    string
	ca, key       string
	device, agree bool
}

func (a *app) login() *cobra.Command {
	var f loginFlags
	command := &cobra.Command{
		Use:   "login ADDRESS",
		Short: "Set up a mail account",
		Long: `Sets up a mail account, after testing both its servers. A second address adds
an account; the same address again renews its password and keeps the settings
that you leave out.

Servers that you do not give are looked up from the address. The password comes
from LWE_PASSWORD or a prompt.`,
		Example: `  lwe login ann@example.org
  lwe login ann@example.org --imap imaps://mail.example.org --smtp smtp://mail.example.org:587
  lwe login ann@example.org --oauth microsoft --client-id APPLICATION_ID --tenant DIRECTORY_ID
  lwe login ann@example.org --key lwe-keys.asc`,
		Args: asInUse,
		RunE: a.homeless(func(ctx context.Context, args []string) error { return a.logIn(ctx, args[0], f) }),
	}
	flags := command.Flags()
	flags.StringVar(&f.imap, "imap", "", "the IMAP server, as an imaps:// or imap:// `URL`")
	flags.StringVar(&f.pop3, "pop3", "", "the POP3 server, as a pop3s:// or pop3:// `URL`")
	flags.StringVar(&f.given.Send, "smtp", "", "the SMTP server, as an smtps:// or smtp:// `URL`")
	flags.StringVar(&f.ca, "ca", "", "also trust the certificates in this PEM `FILE`")
	flags.StringVar(&f.given.User, "user", "", "the `NAME` to sign in with, if it is not the address")
	flags.StringArrayVar(&f.given.Aliases, "alias", nil, "another `ADDRESS` that arrives in this mailbox")
	flags.StringVar(&f.given.OAuth, "oauth", "", "sign in at this `ISSUER`: google, microsoft or a URL")
	flags.StringVar(&f.given.ClientID, "client-id", "", "the OAuth2 client `ID` (or LWE_OAUTH_CLIENT_ID)")
	flags.StringVar(&f.given.ClientSecret, "client-secret", "", "the OAuth2 client's `SECRET`, if it has one")
	flags.StringVar(&f.given.Tenant, "tenant", "", "the `ID` of your Microsoft directory")
	flags.BoolVar(&f.device, "device", false, "sign in with a code that you enter on another device")
	flags.StringVar(&f.key, "key", "", "use the key backup or OpenPGP key in this `FILE`")
	flags.BoolVar(&f.agree, "yes", false, "accept servers that were guessed from the address")
	command.MarkFlagsMutuallyExclusive("imap", "pop3")
	return command
}

func (a *app) logIn(ctx context.Context, address string, f loginFlags) error {
	login, err := f.read(address)
	if err != nil {
		return err
	}
	if err := a.open(); err != nil {
		return err
	}
	if login.Account, err = a.completed(ctx, login.Account, f.agree); err != nil {
		return err
	}
	if login.Account.OAuth == "" && (f.device || f.given.ClientID+f.given.ClientSecret+f.given.Tenant != "") {
		return usagef("--client-id, --client-secret, --tenant and --device need --oauth")
	}
	if err := a.addSecret(ctx, &login, f.device); err != nil {
		return err
	}
	var account lwe.Account
	err = a.withPassphrase(ctx, f.key, func(passphrase string) (err error) {
		login.Passphrase = passphrase
		account, err = a.engine.Login(ctx, login)
		return err
	})
	if err != nil {
		return err
	}
	a.show(account, func() {
		a.out.Line("Logged in as %s.", account.Address)
		a.out.Line("Your %s is kept in %s.", secretName(account), account.Secrets)
		a.out.Line("Next, fetch your tasks with: lwe sync")
	})
	return nil
}

func (f loginFlags) read(address string) (login lwe.Login, err error) {
	login.Account = f.given
	login.Account.Receive, login.Account.Aliases = cmp.Or(f.imap, f.pop3), splitAddresses(f.given.Aliases...)
	if login.Account.Address, err = patterns.Address(address); err != nil {
		return login, err
	}
	if f.ca != "" {
		certificates, err := readKeyFile(f.ca)
		if err != nil {
			return login, err
		}
		login.Account.CA = string(certificates)
	}
	if f.key != "" {
		login.Key, err = readKeyFile(f.key)
	}
	return login, err
}

// completed fills in what the person left out: from the account as it was, or else from a look-up.
func (a *app) completed(ctx context.Context, given lwe.Account, agreed bool) (lwe.Account, error) {
	accounts, err := a.engine.Accounts()
	if err != nil {
		return given, err
	}
	for _, account := range accounts {
		if strings.EqualFold(account.Address, given.Address) {
			return overlay(account, given), nil
		}
	}
	if given.Receive != "" && given.Send != "" {
		return given, nil
	}
	found, err := a.engine.FindAccount(ctx, given.Address)
	if err != nil {
		return given, fmt.Errorf("%w: --imap imaps://HOST --smtp smtp://HOST", err)
	}
	account := overlay(found.Account, given)
	return account, a.present(ctx, found, account, agreed)
}

func overlay(base, given lwe.Account) lwe.Account {
	if len(given.Aliases) == 0 {
		given.Aliases = base.Aliases
	}
	return lwe.Account{
		Address: given.Address, Aliases: given.Aliases, User: cmp.Or(given.User, base.User),
		Receive: cmp.Or(given.Receive, base.Receive), Send: cmp.Or(given.Send, base.Send),
		CA: cmp.Or(given.CA, base.CA), OAuth: cmp.Or(given.OAuth, base.OAuth),
		ClientID: cmp.Or(given.ClientID, base.ClientID), Tenant: cmp.Or(given.Tenant, base.Tenant),
		ClientSecret: cmp.Or(given.ClientSecret, base.ClientSecret),
	}
}

// present shows the servers that were looked up, and keeps the password from a guessed one until the person agrees.
func (a *app) present(ctx context.Context, found lwe.Found, account lwe.Account, agreed bool) error {
	a.notes.Line("Settings for %s:", cmp.Or(found.Provider, account.Address))
	a.notes.Line("  Receiving  %s", account.Receive)
	a.notes.Line("  Sending    %s", account.Send)
	a.notes.Text("", found.Hint)
	a.notes.Text("  ", found.HelpURL)
	switch {
	case !found.Guessed || agreed:
		return nil
	case !a.hasTerminal():
		return errors.New("these servers are a guess, and would get your password; " +
			"add --yes if they are right, or give the right ones with --imap and --smtp")
	case !a.agrees(ctx, "These servers are a guess. Sign in to them?"):
		return errors.New("nothing was sent to those servers; give the right ones with --imap and --smtp")
	}
	return nil
}

func (a *app) addSecret(ctx context.Context, login *lwe.Login, device bool) (err error) {
	if login.Account.OAuth == "" {
		login.Secret, err = a.secret(ctx, "LWE_PASSWORD", "the password of "+login.Account.Address)
		return err
	}
	login.Account.ClientID = cmp.Or(login.Account.ClientID, os.Getenv("LWE_OAUTH_CLIENT_ID"))
	login.Secret, err = a.engine.Authorise(ctx, login.Account, lwe.Prompt{Device: device, Show: a.showSignIn})
	return err
}

func (a *app) showSignIn(url, code string) error {
	a.notes.Line("To sign in, open this page in a browser:")
	a.notes.Line("  %s", url)
	switch {
	case code != "":
		a.notes.Line("and enter the code %s", code)
	case a.hasTerminal():
		browse(url)
	}
	return nil
}

// browse tries the person's browser. Where that fails they still have the page's address in front of them.
func browse(url string) {
	opener := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		opener = exec.Command("open", url)
	case "windows":
		opener = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	go func() { _ = opener.Run() }()
}

func secretName(account lwe.Account) string {
	if account.OAuth != "" {
		return "sign-in token"
	}
	return "password"
}
