// Package discover finds an account's servers from its address alone.
package discover

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/net/idna"

	"example.org/lwe/internal/account"
)

// patience is how long one source may take before the next is tried.
const patience = 6 * time.Second

// ErrNotFound means that the person has to enter the servers.
var ErrNotFound = errors.New("cannot find the mail servers")

// Found is a proposal for an account. No server in it has been contacted.
type Found struct {
	Account account.Account
	// Provider is the provider's name, or else the address's domain.
	Provider string
	// Source completes the sentence "These settings come from ...".
	Source string
	// Hint says what the person must do before signing in, and HelpURL where. Either may be empty.
	Hint, HelpURL string
	// Guessed settings came over the network: show the hosts to the person before they get the password.
	Guessed bool
	// NeedsOAuth says that no password will do.
	NeedsOAuth bool
	// OAuthProvider is "google" or "microsoft" where that preset applies, whether or not it is needed.
	OAuthProvider string
}

// Finder looks up settings. A source whose field is left empty is passed over.
type Finder struct {
	HTTP      *http.Client
	LookupMX  func(ctx context.Context, domain string) ([]*net.MX, error)
	LookupSRV func(ctx context.Context, service, proto, domain string) (string, []*net.SRV, error)
	// ISPDB is the https URL of a directory of autoconfig files, to which a domain is appended.
	ISPDB string
}

// NewFinder returns a Finder that uses the system's DNS and Thunderbird's directory of providers.
func NewFinder() *Finder {
	return &Finder{
		HTTP:      &http.Client{},
		LookupMX:  net.DefaultResolver.LookupMX,
		LookupSRV: net.DefaultResolver.LookupSRV,
		ISPDB:     "https://autoconfig.thunderbird.net/v1.1/",
	}
}

// Known answers from the table of providers alone, without the network.
func Known(address string) (Found, bool) {
	who, err := parseAddress(address)
	if err != nil {
		return Found{}, false
	}
	p, ok := findProvider(func(p provider) bool { return listed(p.domains, who.domain) })
	if !ok {
		return Found{}, false
	}
	found := p.settings(who)
	found.Source = "LWE's list of providers"
	return found, true
}

// Find tries the table, the domain's own autoconfig files, the directory, the domain's MX records and its SRV records,
// in that order. It proposes no server that lacks TLS, and returns ErrNotFound if that leaves none.
func (f *Finder) Find(ctx context.Context, address string) (Found, error) {
	who, err := parseAddress(address)
	if err != nil {
		return Found{}, err
	}
	if found, ok := Known(address); ok {
		return found, nil
	}
	if !remoteName(who.domain) {
		return Found{}, notFound(who)
	}
	for _, source := range []func(context.Context, mailAddress) (Found, bool){
		f.fromSubdomain, f.fromWellKnown, f.fromDirectory, f.fromMX, f.fromSRV,
	} {
		limited, cancel := context.WithTimeout(ctx, patience)
		found, ok := source(limited, who)
		cancel()
		if ok {
			found.Guessed = true
			return found, nil
		}
		if err := ctx.Err(); err != nil {
			return Found{}, fmt.Errorf("stopped looking for the mail servers of %s: %w", who.domain, err)
		}
	}
	return Found{}, notFound(who)
}

func notFound(who mailAddress) error {
	return fmt.Errorf("%w of %s; check the address and your connection, or enter the IMAP and SMTP servers yourself "+
		"(your provider or IT department has them)", ErrNotFound, who.domain)
}

// propose makes a Found of servers that a source named, with the table's advice if it knows them.
func propose(who mailAddress, receive, send account.Server, source string) Found {
	found := Found{
		Account:  account.Account{Address: who.String(), Receive: receive, Send: send},
		Provider: who.domain, Source: source,
	}
	if p, ok := findProvider(func(p provider) bool { return p.receive.Host == receive.Host }); ok {
		return p.describe(found)
	}
	return found
}

// remoteServer checks a server that the network named. It may not be on loopback, where TLS is not required.
func remoteServer(scheme, host string, port int) (account.Server, bool) {
	s, err := account.ParseServer(fmt.Sprintf("%s://%s:%d", scheme, host, port))
	return s, err == nil && s.User == "" && remoteName(s.Host)
}

// remoteName reports whether a host is a full DNS name, and not an IP address or this computer.
func remoteName(host string) bool {
	_, err := netip.ParseAddr(host)
	return err != nil && strings.Contains(host, ".") && !strings.HasSuffix(host, ".localhost") &&
		!strings.HasPrefix(host, "[")
}

// mailAddress has its domain in lower-case ASCII.
type mailAddress struct{ local, domain string }

func (a mailAddress) String() string { return a.local + "@" + a.domain }

func parseAddress(text string) (mailAddress, error) {
	text = strings.TrimSpace(text)
	if err := account.ValidateAddress(text); err != nil {
		return mailAddress{}, err
	}
	local, domain, _ := strings.Cut(text, "@")
	ascii, err := idna.Lookup.ToASCII(domain)
	if err != nil {
		return mailAddress{}, fmt.Errorf("%q is not a domain; write the address like ann@example.org", domain)
	}
	return mailAddress{local, ascii}, nil
}
