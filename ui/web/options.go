package web

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// DefaultPort is the port unless the options name another.
const DefaultPort = 8725

// Options says where the to-do list is served. The zero value serves this computer alone.
type Options struct {
	// Address is HOST:PORT, HOST or :PORT. Without a host, or with 0.0.0.0, it is every network of the computer.
	Address string
	// Certificate and Key name PEM files. They are read again for each connection, so they can be renewed.
	Certificate, Key string
	// URL is what browsers are to open, if that is not the address: a name in DNS, or a proxy on this computer.
	URL string
}

// plan is what follows from the options.
type plan struct {
	address string
	tls     bool
	site    *url.URL
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

func (o Options) plan(interfaces func() ([]net.Addr, error)) (p plan, err error) {
	host, port, err := net.SplitHostPort(cmp.Or(o.Address, "127.0.0.1"))
	if err != nil {
		host, port = strings.Trim(cmp.Or(o.Address, "127.0.0.1"), "[]"), strconv.Itoa(DefaultPort)
	}
	if _, err := strconv.ParseUint(host, 10, 16); err == nil { // a port alone
		host, port = "127.0.0.1", host
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || strings.ContainsAny(host, "/ ") {
		return p, fmt.Errorf("%q is no address to listen on; write it like 127.0.0.1:%d or 0.0.0.0:%[2]d", o.Address, DefaultPort)
	}
	if (o.Certificate == "") != (o.Key == "") {
		return p, errors.New("a certificate and its key go together; give both files, or neither")
	}
	if strings.EqualFold(host, "localhost") { // whatever the resolver says, plain HTTP stays on this computer
		host = "127.0.0.1"
	}
	p = plan{address: net.JoinHostPort(host, port), tls: o.Certificate != "" || !isLoopback(host)}
	if o.URL != "" {
		p.site, err = readURL(o.URL, p.tls)
		return p, err
	}
	if ip, err := netip.ParseAddr(host); host == "" || err == nil && ip.IsUnspecified() {
		if host, err = networkAddress(interfaces); err != nil {
			return p, err
		}
	}
	p.site = &url.URL{Scheme: "http", Host: net.JoinHostPort(host, port), Path: "/"}
	if p.tls {
		p.site.Scheme = "https"
	}
	return p, nil
}

func readURL(text string, tls bool) (*url.URL, error) {
	site, err := url.Parse(text)
	switch {
	case err != nil || site.Hostname() == "" || strings.Trim(site.Path, "/") != "" || site.User != nil || site.RawQuery != "":
		return nil, fmt.Errorf("%q is no address for browsers; write it like https://desk.example.org:%d, with nothing after the port",
			text, DefaultPort)
	case site.Scheme != "https" && (site.Scheme != "http" || tls || !isLoopback(site.Hostname())):
		return nil, fmt.Errorf("%s is not encrypted, and other computers are served only over TLS; begin it with https://", text)
	}
	return &url.URL{Scheme: site.Scheme, Host: site.Host, Path: "/"}, nil
}

// networkAddress guesses the address under which a phone on the same network finds this computer. Ranges that homes
// and offices use come before 172.16/12, which is mostly that of containers and virtual machines.
func networkAddress(interfaces func() ([]net.Addr, error)) (string, error) {
	addresses, err := interfaces()
	for _, wanted := range []string{"192.168.0.0/16", "10.0.0.0/8", "0.0.0.0/0", "::/0"} {
		for _, address := range addresses {
			own, _ := netip.ParsePrefix(address.String()) // what is no prefix is not unicast either
			if own.Addr().IsGlobalUnicast() && netip.MustParsePrefix(wanted).Contains(own.Addr()) {
				return own.Addr().String(), nil
			}
		}
	}
	return "", errors.Join(errors.New("this computer is on no network that a phone could reach; connect it, and try again"), err)
}
