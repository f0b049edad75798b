// Package reachtest is a network for tests, in which every name and address leads to the test's own servers on
// loopback, or nowhere. It never asks a name server, and dials nothing else.
package reachtest

import (
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"example.org/lwe/internal/reach"
)

// Network has names under example.com, for which its servers have a certificate.
type Network struct {
	t     testing.TB
	roots *x509.CertPool

	mu      sync.Mutex
	names   map[string][]netip.Addr
	servers map[netip.AddrPort]string
	dialled []string
}

// New returns a network with nothing on it.
func New(t testing.TB) *Network {
	return &Network{t: t, roots: x509.NewCertPool(), names: map[string][]netip.Addr{}, servers: map[netip.AddrPort]string{}}
}

// Name gives a host its addresses.
func (n *Network) Name(host string, addresses ...string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.names[host] = nil
	for _, address := range addresses {
		n.names[host] = append(n.names[host], netip.MustParseAddr(address))
	}
}

// Route has an address and port lead to a server of the test's.
func (n *Network) Route(addressAndPort, server string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.servers[netip.MustParseAddrPort(addressAndPort)] = server
}

// Serve puts a host at an IPv4 address, with https:// and http://.
func (n *Network) Serve(host, address string, handler http.HandlerFunc) {
	secure, plain := httptest.NewUnstartedServer(handler), httptest.NewServer(handler)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0) // some tests refuse its certificate
	secure.StartTLS()
	n.t.Cleanup(secure.Close)
	n.t.Cleanup(plain.Close)
	n.roots.AddCert(secure.Certificate())
	n.Name(host, address)
	n.Route(address+":443", secure.Listener.Addr().String())
	n.Route(address+":80", plain.Listener.Addr().String())
}

// Dialled returns the addresses that were asked for, in order.
func (n *Network) Dialled() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.dialled)
}

// Net returns it for the code under test.
func (n *Network) Net() reach.Net { return reach.Net{Resolve: n.resolve, Dial: n.dial, Roots: n.roots} }

func (n *Network) resolve(_ context.Context, host string) ([]netip.Addr, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.names[host] == nil {
		return nil, fmt.Errorf("there is no host %s", host)
	}
	return n.names[host], nil
}

func (n *Network) dial(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	n.mu.Lock()
	server := n.servers[to]
	n.dialled = append(n.dialled, to.String())
	n.mu.Unlock()
	if server == "" {
		return nil, fmt.Errorf("nothing answers at %s", to)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", server)
}
