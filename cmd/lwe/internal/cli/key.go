package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/patterns"
)

// shownKey is the result of lwe key show.
type shownKey struct {
	Address     string `json:"address"`
	Fingerprint string `json:"fingerprint"`
	PublicKey   string `json:"public_key"`
}

func (a *app) key() *cobra.Command {
	command := &cobra.Command{
		Use:   "key",
		Short: "Show, back up, restore or change your key",
		Long: `Your key signs your steps and opens the packages sent to you. It is made when
you log in. With a backup of it and your mailbox, a new computer gets all your
work back.`,
		Example: "  lwe key\n  lwe key backup lwe-keys.asc",
		Args:    subcommandsOnly,
		RunE:    a.atHome(func(context.Context, []string) error { return a.printKey("", false) }),
	}
	command.AddCommand(a.showKey(), a.backUpKeys(), a.restoreKey(), a.changeKey())
	return command
}

func (a *app) showKey() *cobra.Command {
	var public bool
	command := &cobra.Command{
		Use:     "show [ADDRESS]",
		Short:   "Show your fingerprint, or a contact's",
		Example: "  lwe key show\n  lwe key show bob@example.org --public | gpg --import",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			return a.printKey(strings.Join(args, ""), public)
		}),
	}
	command.Flags().BoolVar(&public, "public", false, "write the public key itself, as OpenPGP programs read it")
	return command
}

func (a *app) printKey(address string, public bool) error {
	key, err := a.keyOf(address)
	if err != nil {
		return err
	}
	a.show(key, func() {
		if public {
			a.out.Text("", key.PublicKey)
		} else {
			a.out.Line("%s  %s", key.Address, key.Fingerprint)
		}
	})
	return nil
}

// keyOf returns the key of a contact, or of the first account if address is "".
func (a *app) keyOf(address string) (shownKey, error) {
	public, err := a.engine.PublicKey(address)
	if err != nil {
		return shownKey{}, err
	}
	contacts, err := a.engine.Contacts()
	if err != nil {
		return shownKey{}, err
	}
	bare, _ := patterns.Address(address) // The engine has accepted it, unless it is "".
	for _, contact := range contacts {
		if contact.Address == bare || address == "" && contact.Me {
			return shownKey{contact.Address, contact.Fingerprint, public}, nil
		}
	}
	return shownKey{}, fmt.Errorf("%s is not among your contacts; list them with: lwe contacts", address)
}

func (a *app) backUpKeys() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write your keys to a file, under a passphrase",
		Long: `Writes your keys to a new file that only you can read. The passphrase comes
from LWE_PASSPHRASE or a prompt. Keep the file away from this computer.`,
		Example: "  lwe key backup lwe-keys.asc",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			err := writeNew(args[0], func(to io.Writer) error {
				passphrase, err := a.newPassphrase(ctx)
				if err != nil {
					return err
				}
				backup, err := a.engine.BackupKeys(passphrase)
				if err == nil {
					_, err = to.Write(backup)
				}
				return err
			})
			if err != nil {
				return err
			}
			a.say(written{args[0]}, "Wrote %s. On a new computer, run: lwe login ADDRESS --key %[1]s", args[0])
			return nil
		}),
	}
}

func (a *app) restoreKey() *cobra.Command {
	return a.replacesKey(func(ctx context.Context, address string, args []string) error {
		key, err := readKeyFile(args[0])
		if err != nil {
			return err
		}
		return a.withPassphrase(ctx, args[0], func(passphrase string) error {
			return a.engine.UseKey(address, key, passphrase)
		})
	}, &cobra.Command{
		Use:   "restore FILE",
		Short: "Use a key backup, or an OpenPGP key of yours",
		Long: `Takes a key backup or an exported OpenPGP secret key into use. Any passphrase
comes from LWE_PASSPHRASE or a prompt. On a new computer, give the file to lwe
login --key instead.`,
		Example: "  lwe key restore lwe-keys.asc",
	})
}

func (a *app) changeKey() *cobra.Command {
	return a.replacesKey(func(_ context.Context, address string, _ []string) error {
		if err := a.engine.ChangeKey(address); err != nil {
			return err
		}
		a.notes.Line("Earlier backups lack the new key; make another with: lwe key backup FILE")
		return nil
	}, &cobra.Command{
		Use:   "change",
		Short: "Make a new key",
		Long: `Makes a new key. The old one vouches for it, your contacts are told, and
running threads go on.`,
		Example: "  lwe key change",
	})
}

// keyAction gives an own address another key.
type keyAction func(ctx context.Context, address string, args []string) error

func (a *app) replacesKey(do keyAction, c *cobra.Command) *cobra.Command {
	var address string
	c.Args = asInUse
	c.RunE = a.atHome(func(ctx context.Context, args []string) error {
		if err := do(ctx, address, args); err != nil {
			return err
		}
		key, err := a.keyOf(address)
		if err != nil {
			return err
		}
		type replaced struct {
			shownKey
			mailing
		}
		a.showAndSend(ctx, func(m mailing) any { return replaced{key, m} }, func() {
			a.out.Line("%s now uses the key %s.", key.Address, key.Fingerprint)
		})
		return nil
	})
	c.Flags().StringVar(&address, "as", "", "which `ADDRESS` of yours (default: the first account)")
	return c
}
