package account

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

const schemeList = "imaps://, imap://, pop3s://, pop3://, smtps:// or smtp://"

// defaultPort is 0 for an unknown scheme. Mail is submitted on 587 (RFC 6409) or 465 (RFC 8314), never on 25.
func defaultPort(scheme string) int {
	return map[string]int{"imap": 143, "imaps": 993, "pop3": 110, "pop3s": 995, "smtp": 587, "smtps": 465}[scheme]
}

// ParseServer reads SCHEME://[USER@]HOST[:PORT]. Its errors never repeat the URL, which may hold a password.
func ParseServer(rawURL string) (Server, error) {
	scheme, rest, found := strings.Cut(strings.TrimSpace(rawURL), "://")
	if !found {
		return Server{}, errors.New("the server's address must begin with " + schemeList +
			", as in imaps://mail.example.org or smtp://mail.example.org:587")
	}
	s := Server{Scheme: strings.ToLower(strings.TrimSpace(scheme))}
	if defaultPort(s.Scheme) == 0 {
		return Server{}, errors.New("LWE does not know that kind of server; begin its address with " + schemeList)
	}
	var err error
	// The last @ ends the user, since a user is often an address itself.
	if at := strings.LastIndex(rest, "@"); at >= 0 {
		if s.User, err = parseUser(rest[:at]); err != nil {
			return Server{}, err
		}
		rest = rest[at+1:]
	}
	if s.Host, s.Port, err = parseHostPort(strings.TrimRight(rest, "/ "), defaultPort(s.Scheme)); err != nil {
		return Server{}, err
	}
	return s, s.validate()
}

func parseUser(text string) (string, error) {
	if strings.Contains(text, ":") {
		return "", errors.New("the server's address holds a password; leave it out, and give it when LWE asks")
	}
	user, err := url.PathUnescape(strings.TrimSpace(text))
	if err != nil {
		return "", errors.New("the user in the server's address has a stray %; write it as %25")
	}
	return user, nil
}

func parseHostPort(text string, port int) (string, int, error) {
	if strings.ContainsAny(text, "/?#") {
		return "", 0, errors.New("the server's address has something after the host and port; leave that out")
	}
	host := strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]"):
		host = host[1 : len(host)-1]
	case strings.Contains(host, ":"):
		name, digits, err := net.SplitHostPort(host)
		if err != nil {
			return "", 0, errors.New("cannot tell the server's host from its port; " +
				"write mail.example.org:993, or an IPv6 address in brackets, as in [::1]:993")
		}
		if port, err = strconv.Atoi(strings.TrimSpace(digits)); err != nil {
			return "", 0, errors.New("the server's port must be a number from 1 to 65535")
		}
		host = strings.TrimSpace(name)
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.String(), port, nil
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	return strings.TrimSuffix(strings.ToLower(host), "."), port, nil
}

func (s Server) validate() error {
	switch {
	case s.Host == "":
		return errors.New("the server has no host; give one, as in imaps://mail.example.org")
	case !validHost(s.Host):
		return fmt.Errorf("%q is not a host; give a name like mail.example.org, or an IP address", s.Host)
	case s.Port < 1 || s.Port > 65535:
		return errors.New("the server's port must be a number from 1 to 65535")
	}
	return validateUser(s.User)
}

func validHost(host string) bool {
	const maxName, maxLabel = 253, 63 // RFC 1035, section 2.3.4
	if ip, err := netip.ParseAddr(host); err == nil {
		host = ip.Zone()
		if host == "" {
			return true
		}
	}
	for label := range strings.SplitSeq(strings.ToLower(host), ".") {
		if label == "" || len(label) > maxLabel || strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
			return false
		}
	}
	return len(host) <= maxName
}

// Addr returns the host and port, ready to dial.
func (s Server) Addr() string {
	return net.JoinHostPort(s.Host, strconv.Itoa(s.Port))
}

// String returns the URL that ParseServer reads back, or "" for the zero Server.
func (s Server) String() string {
	if s == (Server{}) {
		return ""
	}
	if s.User == "" {
		return s.Scheme + "://" + s.Addr()
	}
	return s.Scheme + "://" + url.User(s.User).String() + "@" + s.Addr()
}

// Loopback reports whether the host is "localhost" or a literal loopback address. It never asks DNS.
func (s Server) Loopback() bool {
	ip, err := netip.ParseAddr(s.Host)
	return strings.EqualFold(s.Host, "localhost") || err == nil && ip.IsLoopback()
}

// ImplicitTLS reports whether the connection starts with TLS (RFC 8314), as opposed to STARTTLS.
func (s Server) ImplicitTLS() bool {
	return s.Scheme == "imaps" || s.Scheme == "pop3s" || s.Scheme == "smtps"
}
