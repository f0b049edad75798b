// Package reach is how a service reaches other computers: HTTP to the hosts that it was granted, and SQL through the
// device's named connections. No other package dials for a service.
package reach

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"time"
)

const dialPatience = 15 * time.Second

// Net is the network. Tests supply one that leads only to their own servers.
type Net struct {
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, to netip.AddrPort) (net.Conn, error)
	// Roots is nil for the system's certificate authorities.
	Roots *x509.CertPool
}

// Real returns the system's network.
func Real() Net {
	return Net{
		Resolve: func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		},
		Dial: func(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
			return (&net.Dialer{Timeout: dialPatience}).DialContext(ctx, "tcp", to.String())
		},
	}
}

// Refusal says that a service asked for more than its grant or its contract. Nothing was sent there.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

func refusef(format string, args ...any) error { return &Refusal{fmt.Sprintf(format, args...)} }

// zone is how near an address is.
type zone int

const (
	public zone = iota
	private
	loopback
	// forbidden holds what no grant opens, such as the link-local addresses at which clouds hand out credentials.
	forbidden
)

func prefixes(texts ...string) []netip.Prefix {
	var all []netip.Prefix
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

// From IANA's registries of special-purpose addresses, besides what package netip knows.
var (
	privateRanges   = prefixes("100.64.0.0/10", "198.18.0.0/15", "fec0::/10", "64:ff9b:1::/48")
	forbiddenRanges = prefixes("0.0.0.0/8", "192.0.0.0/24", "240.0.0.0/4", "::/96", "2001::/32")
	nat64           = netip.MustParsePrefix("64:ff9b::/96") // RFC 6052
	sixToFour       = netip.MustParsePrefix("2002::/16")    // RFC 3056
)

func zoneOf(address netip.Addr) zone {
	address = address.Unmap().WithZone("")
	within := func(p netip.Prefix) bool { return p.Contains(address) }
	switch bytes := address.As16(); {
	case address.IsLoopback():
		return loopback
	case within(nat64):
		return zoneBehindGateway([4]byte(bytes[12:]))
	case within(sixToFour):
		return zoneBehindGateway([4]byte(bytes[2:6]))
	case !address.IsGlobalUnicast() || slices.ContainsFunc(forbiddenRanges, within):
		return forbidden
	case address.IsPrivate() || slices.ContainsFunc(privateRanges, within):
		return private
	}
	return public
}

func zoneBehindGateway(inner [4]byte) zone {
	if zoneOf(netip.AddrFrom4(inner)) == public {
		return public
	}
	return forbidden
}

// dial resolves a host once, has every address approved, and dials those very addresses, so that a second answer from
// the name server cannot lead elsewhere.
func (n Net) dial(ctx context.Context, hostPort string, approve func(netip.Addr) error) (net.Conn, error) {
	host, portText, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	port, err := netip.ParseAddrPort("0.0.0.0:" + portText)
	if err != nil {
		return nil, refusef("%.20q is not a port", portText)
	}
	var addresses []netip.Addr
	if literal, err := netip.ParseAddr(host); err == nil {
		addresses = append(addresses, literal)
	} else if addresses, err = n.Resolve(ctx, host); err != nil {
		return nil, err
	}
	for _, address := range addresses {
		if err := approve(address); err != nil {
			return nil, err
		}
	}
	err = errors.New("it has no address")
	for _, address := range addresses {
		var conn net.Conn
		if conn, err = n.Dial(ctx, netip.AddrPortFrom(address.Unmap(), port.Port())); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

// Allowance is the bytes that one run may still send and receive.
type Allowance struct{ limit, used int }

// NewAllowance returns an allowance of so many bytes.
func NewAllowance(limit int) *Allowance { return &Allowance{limit: limit} }

func (a *Allowance) spend(n int) error {
	if a.used += n; a.used > a.limit {
		return refusef("this passes the %d MB that the contract lets a service send and receive", a.limit>>20)
	}
	return nil
}
