package discover

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"example.org/lwe/internal/account"
)

const (
	maxConfigSize = 256 << 10
	maxRedirects  = 5
)

func (f *Finder) fromSubdomain(ctx context.Context, who mailAddress) (Found, bool) {
	return f.fetch(ctx, who,
		"https://autoconfig."+who.domain+"/mail/config-v1.1.xml?emailaddress="+url.QueryEscape(who.String()))
}

func (f *Finder) fromWellKnown(ctx context.Context, who mailAddress) (Found, bool) {
	return f.fetch(ctx, who, "https://"+who.domain+"/.well-known/autoconfig/mail/config-v1.1.xml")
}

func (f *Finder) fromDirectory(ctx context.Context, who mailAddress) (Found, bool) {
	return f.askDirectory(ctx, who, who.domain)
}

// askDirectory tells the directory a domain, and never the address.
func (f *Finder) askDirectory(ctx context.Context, who mailAddress, domain string) (Found, bool) {
	return f.fetch(ctx, who, strings.TrimSuffix(f.ISPDB, "/")+"/"+url.PathEscape(domain))
}

func (f *Finder) fetch(ctx context.Context, who mailAddress, location string) (Found, bool) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if f.HTTP == nil || err != nil || req.URL.Scheme != "https" {
		return Found{}, false
	}
	client := *f.HTTP
	client.CheckRedirect = checkRedirect
	resp, err := client.Do(req)
	if err != nil {
		return Found{}, false
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return Found{}, false
	}
	return parseConfig(resp.Body, who, req.URL.Host)
}

func checkRedirect(req *http.Request, via []*http.Request) error {
	if req.URL.Scheme != "https" || !remoteName(req.URL.Hostname()) || len(via) > maxRedirects {
		return errors.New("redirect refused")
	}
	return nil
}

// clientConfig is Thunderbird's autoconfig format, version 1.1 (draft-ietf-mailmaint-autoconfig).
type clientConfig struct {
	XMLName  xml.Name       `xml:"clientConfig"`
	Incoming []configServer `xml:"emailProvider>incomingServer"`
	Outgoing []configServer `xml:"emailProvider>outgoingServer"`
}

type configServer struct {
	Type           string   `xml:"type,attr"`
	Hostname       string   `xml:"hostname"`
	Port           string   `xml:"port"`
	SocketType     string   `xml:"socketType"`
	Username       string   `xml:"username"`
	Authentication []string `xml:"authentication"`
}

// parseConfig takes the servers only. The file's names, advice and links are not shown, as anyone can write them.
func parseConfig(r io.Reader, who mailAddress, source string) (Found, bool) {
	decoder := xml.NewDecoder(io.LimitReader(r, maxConfigSize))
	decoder.CharsetReader = charset.NewReaderLabel
	var config clientConfig
	if decoder.Decode(&config) != nil {
		return Found{}, false
	}
	receive, receiveOAuth, canReceive := choose(config.Incoming, who, "imap", "pop3")
	send, sendOAuth, canSend := choose(config.Outgoing, who, "smtp")
	found := propose(who, receive, send, source)
	if !canReceive || !canSend || found.Account.Validate() != nil {
		return Found{}, false
	}
	found.NeedsOAuth = found.NeedsOAuth || receiveOAuth || sendOAuth
	return found, true
}

// choose returns the first server with TLS, for the first protocol that has one.
func choose(offers []configServer, who mailAddress, protocols ...string) (s account.Server, needsOAuth, ok bool) {
	for _, protocol := range protocols {
		for _, offer := range offers {
			if s, ok := offer.server(protocol, who); ok {
				return s, offer.needsOAuth(), true
			}
		}
	}
	return account.Server{}, false, false
}

func (c configServer) server(protocol string, who mailAddress) (account.Server, bool) {
	suffix, secure := map[string]string{"ssl": "s", "tls": "s", "starttls": ""}[word(c.SocketType)]
	port, err := strconv.Atoi(word(c.Port))
	if word(c.Type) != protocol || !secure || err != nil {
		return account.Server{}, false
	}
	fill := strings.NewReplacer(
		"%EMAILADDRESS%", who.String(), "%EMAILLOCALPART%", who.local, "%EMAILDOMAIN%", who.domain)
	s, ok := remoteServer(protocol+suffix, fill.Replace(c.Hostname), port)
	if user := fill.Replace(strings.TrimSpace(c.Username)); user != who.String() {
		s.User = user
	}
	return s, ok
}

func (c configServer) needsOAuth() bool {
	return len(c.Authentication) > 0 &&
		!slices.ContainsFunc(c.Authentication, func(method string) bool { return word(method) != "oauth2" })
}

func word(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
