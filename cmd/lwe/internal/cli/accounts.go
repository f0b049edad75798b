package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) logout() *cobra.Command {
	return &cobra.Command{
		Use:   "logout [ADDRESS]",
		Short: "Forget an account and its password",
		Long: `Forgets an account and its password. Your threads, your keys and the mailbox
stay as they are.`,
		Example: "  lwe logout\n  lwe logout invoices@example.org",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			address, err := a.namedOrOnlyAccount(args)
			if err != nil {
				return err
			}
			if err := a.engine.Logout(address); err != nil {
				return err
			}
			a.say(map[string]string{"address": address}, "Logged out of %s. Your threads and keys are kept.", address)
			return nil
		}),
	}
}

func (a *app) namedOrOnlyAccount(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	accounts, err := a.engine.Accounts()
	switch {
	case err != nil:
		return "", err
	case len(accounts) == 0:
		return "", lwe.ErrNoAccount
	case len(accounts) > 1:
		return "", fmt.Errorf("this home has %d accounts; name one, as in: lwe logout %s", len(accounts),
			accounts[len(accounts)-1].Address)
	}
	return accounts[0].Address, nil
}

func (a *app) accounts() *cobra.Command {
	return &cobra.Command{
		Use:     "accounts",
		Short:   "List the accounts of this home",
		Example: "  lwe accounts\n  lwe accounts --home ~/lwe-invoices",
		Args:    asInUse,
		RunE: a.atHome(func(context.Context, []string) error {
			accounts, err := a.engine.Accounts()
			if err != nil {
				return err
			}
			a.show(accounts, func() { a.printAccounts(accounts) })
			return nil
		}),
	}
}

func (a *app) printAccounts(accounts []lwe.Account) {
	a.out.Line("Home: %s", a.engine.Home())
	if len(accounts) == 0 {
		a.out.Line("It has no account. Set one up with: lwe login ADDRESS")
	}
	for _, account := range accounts {
		a.out.Titled(account.Address, facts(
			"Aliases", strings.Join(account.Aliases, ", "),
			"User", account.User,
			"Receiving", account.Receive,
			"Sending", account.Send,
			"OAuth2", account.OAuth,
			"Secret", screen.If(account.Secrets != "", secretName(account)+" in "+account.Secrets),
		))
	}
}

// facts makes a table of names and values in turn, without the names whose value is empty.
func facts(pairs ...string) *screen.Table {
	var table screen.Table
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			table.Row(pairs[i], pairs[i+1])
		}
	}
	return &table
}

func (a *app) doctor() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Test the set-up, and say what is wrong",
		Long:    "Tests the home and each account's servers. It exits with 1 if any check fails.",
		Example: "  lwe doctor",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, _ []string) error {
			checks := a.engine.Doctor(ctx)
			var table screen.Table
			var failures []string
			for _, check := range checks {
				verdict := "ok"
				if !check.OK {
					verdict, failures = "FAILED", append(failures, "\n"+screen.Clean(check.Name+": "+check.Detail))
				}
				table.Row(verdict, check.Name, screen.If(check.OK, check.Detail))
			}
			a.show(checks, func() { a.out.Table(&table) })
			if len(failures) > 0 {
				return fmt.Errorf("%d of %s failed:%s", len(failures), screen.Count(len(checks), "check", "checks"),
					strings.Join(failures, ""))
			}
			return nil
		}),
	}
}
