package lwe

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/account"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/oauth"
	"example.org/lwe/patterns"
)

// Accounts returns the accounts that are set up, in the order added.
func (e *Engine) Accounts() ([]Account, error) {
	accounts, err := home.Read(e.home, func(tx *home.Tx) ([]account.Account, error) { return tx.Accounts(), nil })
	return each(accounts, e.describeAccount), err
}

func (e *Engine) describeAccount(a account.Account) Account {
	described := Account{
		Address: a.Address, Aliases: a.Aliases, User: a.User, Receive: a.Receive.String(), Send: a.Send.String(),
		CA: a.CA,
	}
	if a.OAuth != nil {
		described.OAuth, described.Tenant = a.OAuth.Provider, a.OAuth.Tenant
		described.ClientID, described.ClientSecret = a.OAuth.ClientID, a.OAuth.ClientSecret
	}
	if where, err := e.client.Vault.Where(a.Address); err == nil {
		described.Secrets = where.String()
	}
	return described
}

// FindAccount looks for an address's servers: in a table of providers, and then by asking the address's domain.
func (e *Engine) FindAccount(ctx context.Context, address string) (Found, error) {
	address, err := patterns.Address(address)
	if err != nil {
		return Found{}, err
	}
	found, err := e.client.Finder.Find(ctx, address)
	if err != nil {
		return Found{}, err
	}
	described := Found{
		Account: e.describeAccount(found.Account), Provider: found.Provider, Guessed: found.Guessed, Hint: found.Hint,
		HelpURL: found.HelpURL,
	}
	if described.Account.Secrets = ""; found.NeedsOAuth {
		described.Account.OAuth = found.OAuthProvider
	}
	return described, nil
}

// resolve checks an account as a person gave it.
func resolve(ctx context.Context, given Account) (a account.Account, err error) {
	a = account.Account{User: strings.TrimSpace(given.User), CA: given.CA}
	if a.Address, err = patterns.Address(given.Address); err != nil {
		return a, err
	}
	for _, typed := range given.Aliases {
		alias, err := patterns.Address(typed)
		if err != nil {
			return a, err
		}
		a.Aliases = append(a.Aliases, alias)
	}
	if a.Receive, err = account.ParseServer(given.Receive); err != nil {
		return a, fmt.Errorf("incoming mail: %w", err)
	}
	if a.Send, err = account.ParseServer(given.Send); err != nil {
		return a, fmt.Errorf("outgoing mail: %w", err)
	}
	if given.OAuth != "" {
		config, err := resolveOAuth(ctx, given)
		if a.OAuth = &config; err != nil {
			return a, err
		}
	}
	return a, a.Validate()
}

func resolveOAuth(ctx context.Context, given Account) (config account.OAuth, err error) {
	if strings.Contains(given.OAuth, "://") {
		config, err = oauth.FromIssuer(ctx, given.OAuth, given.ClientID)
		config.ClientSecret = given.ClientSecret
	} else {
		config, err = oauth.Preset(given.OAuth, given.ClientID, given.ClientSecret, given.Tenant)
	}
	config.Provider, config.Tenant = given.OAuth, given.Tenant
	return config, err
}

// Authorise has the person sign in to an OAuth2 account with their provider, and returns the secret for [Engine.Login].
func (e *Engine) Authorise(ctx context.Context, a Account, p Prompt) (secret string, err error) {
	config, err := resolveOAuth(ctx, a)
	if err != nil {
		return "", err
	}
	if p.Device {
		// the code is shown, browser or not
		return oauth.Device(ctx, config, func(url, code string) { _ = p.Show(url, code) })
	}
	hint := a.Address
	if a.User != "" {
		hint = a.User
	}
	return oauth.Browser(ctx, config, hint, func(url string) error { return p.Show(url, "") })
}

// Login tests an account's servers and sets it up, with a new key unless one is given or it has one. If the test
// fails, nothing changes. A second address adds an account.
func (e *Engine) Login(ctx context.Context, l Login) (Account, error) {
	a, err := resolve(ctx, l.Account)
	if err != nil {
		return Account{}, err
	}
	if l.Secret == "" {
		return Account{}, errors.New("the password is empty; give the one of your mailbox, or its app password")
	}
	var restored []*docpkg.PrivateKey
	if len(l.Key) > 0 {
		if restored, err = docpkg.ParsePrivateKeys(l.Key, l.Passphrase); err != nil {
			return Account{}, err
		}
	}
	if err := e.client.Login(ctx, a, l.Secret, restored); err != nil {
		return Account{}, markOffline(err)
	}
	return e.describeAccount(a), nil
}

// Logout forgets an account and its password. Its keys and threads stay in the home.
func (e *Engine) Logout(address string) error {
	address, err := patterns.Address(address)
	if err != nil {
		return err
	}
	return e.client.Logout(address)
}
