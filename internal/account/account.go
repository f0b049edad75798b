// Package account describes a person's mail account, and how to reach and sign in to its servers.
package account

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Account is one mailbox and the server that sends for it. It is stored as JSON, and holds no secret.
type Account struct {
	Address string `json:"address"`
	// Aliases are further addresses whose mail arrives in this mailbox.
	Aliases []string `json:"aliases,omitempty"`
	// User is the name to sign in with where that is not the address, as for a shared mailbox.
	User    string `json:"user,omitempty"`
	Receive Server `json:"receive"`
	Send    Server `json:"send"`
	// CA holds PEM certificates to trust besides the system's.
	CA string `json:"ca,omitempty"`
	// OAuth is set where the account signs in with OAuth2 instead of a password.
	OAuth *OAuth `json:"oauth,omitempty"`
	// PerMinute and PerDay cap the mail sent; 0 means the default for the server.
	PerMinute int `json:"per_minute,omitempty"`
	PerDay    int `json:"per_day,omitempty"`
}

// Login returns the name to sign in with on s: the server's user, else the account's, else the address.
func (a Account) Login(s Server) string {
	return cmp.Or(s.User, a.User, a.Address)
}

// Addresses returns the address and then its aliases, in lower case and each once.
func (a Account) Addresses() []string {
	var all []string
	for _, address := range append([]string{a.Address}, a.Aliases...) {
		address = strings.ToLower(strings.TrimSpace(address))
		if address != "" && !slices.Contains(all, address) {
			all = append(all, address)
		}
	}
	return all
}

// Server is where one protocol is served.
type Server struct {
	// Scheme is imap, imaps, pop3, pop3s, smtp or smtps.
	Scheme string `json:"scheme"`
	Host   string `json:"host"`
	Port   int    `json:"port"`
	// User overrides the account's name on this server alone.
	User string `json:"user,omitempty"`
}

// OAuth says where an account gets its tokens.
type OAuth struct {
	// Provider and Tenant are what the person gave: google, microsoft or an issuer's URL.
	Provider string `json:"provider,omitempty"`
	Tenant   string `json:"tenant,omitempty"`
	ClientID string `json:"client_id"`
	// ClientSecret is the public "secret" that Google gives to installed applications.
	ClientSecret string   `json:"client_secret,omitempty"`
	AuthURL      string   `json:"auth_url"`
	TokenURL     string   `json:"token_url"`
	DeviceURL    string   `json:"device_url,omitempty"`
	Scopes       []string `json:"scopes"`
}

// Credential returns the account's password, or a fresh access token where it uses OAuth2.
type Credential func(ctx context.Context) (string, error)
