package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/account"
	"example.org/lwe/internal/courier"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/oauth"
	"example.org/lwe/internal/store"
)

// signedIn names the setting that changes with every login.
const signedIn = "signed in"

// Probe signs in to both of an account's servers, and changes nothing on them.
func (c *Client) Probe(ctx context.Context, a account.Account, credential account.Credential) (receive, send error) {
	box, receive := c.Network.Mailbox(ctx, a, credential)
	if receive == nil {
		_ = box.Close()
	}
	sender, send := c.Network.Sender(ctx, a, credential)
	if send == nil {
		_ = sender.Close()
	}
	return receive, send
}

// Unsaved returns the credential of a password or token that is not stored yet. A refreshed token replaces *secret.
func (c *Client) Unsaved(a account.Account, secret *string) account.Credential {
	if a.OAuth == nil {
		return func(context.Context) (string, error) { return *secret, nil }
	}
	return oauth.Credential(*a.OAuth, func() (string, error) { return *secret, nil }, func(token string) error {
		*secret = token
		return nil
	}, c.Now)
}

// Login tests an account and sets it up, with the given keys or else a new one.
func (c *Client) Login(ctx context.Context, a account.Account, secret string, restored []*docpkg.PrivateKey) error {
	if err := c.Home.View(func(tx *home.Tx) error { return checkAddresses(tx, a) }); err != nil {
		return err
	}
	if receive, send := c.Probe(ctx, a, c.Unsaved(a, &secret)); receive != nil {
		return receive
	} else if send != nil {
		return send
	}
	earlier, noEarlier := c.Vault.Get(a.Address)
	if _, err := c.Vault.Set(a.Address, secret); err != nil {
		return err
	}
	err := c.Home.Update(func(tx *home.Tx) error { return setUp(tx, a, restored) })
	if err != nil && noEarlier == nil {
		_, undone := c.Vault.Set(a.Address, earlier)
		return errors.Join(err, undone)
	} else if err != nil {
		return errors.Join(err, c.Vault.Delete(a.Address))
	}
	return nil
}

func checkAddresses(tx *home.Tx, a account.Account) error {
	for _, address := range a.Addresses() {
		if other, taken := tx.AccountOf(address); taken && other.Address != a.Address {
			return fmt.Errorf("%s already belongs to the account %s; sign in to that one again without it first",
				address, other.Address)
		}
	}
	return nil
}

func setUp(tx *home.Tx, a account.Account, restored []*docpkg.PrivateKey) error {
	old, known := tx.AccountOf(a.Address)
	if known && (old.Receive != a.Receive || old.User != a.User) {
		tx.ForgetMailbox(a.Address)
	}
	if known && slices.ContainsFunc(a.Addresses(), func(address string) bool {
		return !slices.Contains(old.Addresses(), address)
	}) {
		courier.Rescan(tx, a.Address) // mail for a new alias has been set aside so far
	}
	tx.SaveAccount(a)
	tx.PersonChanged()
	tx.SetLocal(signedIn, tx.Now.Format(time.RFC3339Nano))
	courier.Unpause(tx, a)
	tx.Touch(tx.AllThreads()...)
	first := len(tx.OwnKeys()) == 0
	if len(restored) > 0 && strings.HasPrefix(a.Receive.Scheme, "pop3") {
		tx.Notify(store.Notice{Once: "pop3 " + a.Address, Text: "POP3 shows only the inbox, so this device cannot see the work " +
			"that another has filed in the LWE folder. To have the same list on both, log in with IMAP."})
	}
	if len(restored) > 0 {
		if err := UseKeys(tx, a, restored); err != nil {
			return err
		}
	}
	if first {
		tx.ClaimAutomatic(false)
	}
	return keys.Ensure(tx, a)
}

// UseKeys gives an account the keys of a backup, and has its mailbox read again for what they open.
func UseKeys(tx *home.Tx, a account.Account, restored []*docpkg.PrivateKey) error {
	courier.Rescan(tx, a.Address)
	tx.TellOtherDevices() // so that they settle which of them runs what is automatic
	return keys.Restore(tx, a, restored)
}

// Logout forgets an account and its password. Its keys and threads stay.
func (c *Client) Logout(address string) error {
	err := c.Home.Update(func(tx *home.Tx) error {
		a, found := tx.AccountOf(address)
		if !found || a.Address != address {
			return fmt.Errorf("%s is not one of your accounts; list them with: lwe accounts", address)
		}
		if slices.ContainsFunc(tx.QueuedLinks(), func(l store.Link) bool {
			return l.Peer != l.Sender && slices.Contains(a.Addresses(), l.Sender)
		}) {
			tx.Notify(store.Notice{Once: "logout " + address + tx.Now.String(), Problem: true, Text: fmt.Sprintf(
				"Some mail from %s has not been sent. It goes when you log in with that address again.", address)})
		}
		tx.RemoveAccount(address)
		return nil
	})
	if err != nil {
		return err
	}
	return c.Vault.Delete(address)
}
