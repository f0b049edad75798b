package discover

import (
	"cmp"
	"context"
	"net"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"example.org/lwe/internal/account"
)

// fromMX takes the provider to be whoever receives the domain's mail first. A backup MX says nothing of the mailbox.
func (f *Finder) fromMX(ctx context.Context, who mailAddress) (Found, bool) {
	if f.LookupMX == nil {
		return Found{}, false
	}
	records, _ := f.LookupMX(ctx, who.domain) // The resolver returns the sound records along with an error.
	if len(records) == 0 {
		return Found{}, false
	}
	first := slices.MinFunc(records, func(a, b *net.MX) int { return cmp.Compare(a.Pref, b.Pref) })
	host := strings.ToLower(strings.TrimSuffix(first.Host, "."))
	if p, ok := findProvider(func(p provider) bool { return listed(p.mx, host) }); ok {
		found := p.settings(who)
		found.Source = "the MX record of " + who.domain
		return found, true
	}
	operator, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil || operator == who.domain {
		return Found{}, false
	}
	return f.askDirectory(ctx, who, operator)
}

// fromSRV follows RFC 6186, preferring implicit TLS as RFC 8314, section 5.1 asks.
func (f *Finder) fromSRV(ctx context.Context, who mailAddress) (Found, bool) {
	if f.LookupSRV == nil {
		return Found{}, false
	}
	receive, ok := f.firstService(ctx, who.domain, "imaps", "imap", "pop3s", "pop3")
	if !ok {
		return Found{}, false
	}
	send, ok := f.firstService(ctx, who.domain, "submissions", "submission")
	if !ok {
		return Found{}, false
	}
	return propose(who, receive, send, "the SRV records of "+who.domain), true
}

func (f *Finder) firstService(ctx context.Context, domain string, services ...string) (account.Server, bool) {
	for _, service := range services {
		_, records, _ := f.LookupSRV(ctx, service, "tcp", domain) // As for MX; they come sorted by priority.
		for _, r := range records {
			scheme := strings.Replace(service, "submission", "smtp", 1)
			if scheme == "smtp" && r.Port == 465 { // Some domains list their TLS port under the older name.
				scheme = "smtps"
			}
			// The target ".", for a service that is not offered, is no host.
			if s, ok := remoteServer(scheme, r.Target, int(r.Port)); ok {
				return s, true
			}
		}
	}
	return account.Server{}, false
}
