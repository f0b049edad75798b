// Package localmail is an IMAP and SMTP server on loopback that keeps its mail in memory, for the demo and for tests.
//
// Every address at every domain exists, with the password Password, except that nobody@ and unknown*@ are refused
// with 550, tempfail*@ with 450, and mail for bounce*@ is taken and then bounced.
package localmail

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"sync"

	"example.org/lwe/internal/account"
)

// Password is everybody's password.
const Password = "secret"

const host = "127.0.0.1"

// Option changes what a Server offers.
type Option func(*options)

type options struct {
	sizeLimit             int64
	noMove, noIdle, noTLS bool
	hideSize              bool
}

// SizeLimit sets the largest mail that SMTP takes, in bytes. The default is 25 MB.
func SizeLimit(bytes int64) Option { return func(o *options) { o.sizeLimit = bytes } }

// HideSize keeps SMTP from saying what its limit is, so that it refuses a mail only once it has all of it.
func HideSize() Option { return func(o *options) { o.hideSize = true } }

// NoMove takes MOVE out of IMAP.
func NoMove() Option { return func(o *options) { o.noMove = true } }

// NoIdle takes IDLE out of IMAP, and with it IMAP's STARTTLS.
func NoIdle() Option { return func(o *options) { o.noIdle = true } }

// NoSTARTTLS leaves the connections of Account unencrypted.
func NoSTARTTLS() Option { return func(o *options) { o.noTLS = true } }

// Server is a running mail server. Its methods may be called from any goroutine.
type Server struct {
	options options
	ca      string
	tls     *tls.Config
	doors   map[string]*door
	// inside serves Mails and Take, offline too.
	inside *door
	stops  []io.Closer
	fuse   fuse

	mu      sync.Mutex
	people  map[string]*person
	changed chan struct{}
	sent    int
	quota   int
	lose250 int
}

// Start starts a server on free ports. The caller must close it.
func Start(opts ...Option) (*Server, error) {
	s := &Server{options: options{sizeLimit: 25 << 20}, doors: map[string]*door{}, inside: newDoor(),
		people: map[string]*person{}, changed: make(chan struct{}), quota: -1}
	for _, option := range opts {
		option(&s.options)
	}
	var err error
	if s.ca, s.tls, err = newCertificates(); err != nil {
		return nil, fmt.Errorf("making a certificate for the local mail server: %w", err)
	}
	for _, scheme := range []string{"imap", "imaps", "smtp", "smtps"} {
		s.doors[scheme] = newDoor()
		s.doors[scheme].fuse = &s.fuse
	}
	s.serveIMAP()
	s.serveSMTP()
	if err := s.Online(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Server) serve(l net.Listener, server interface {
	io.Closer
	Serve(net.Listener) error
}) {
	s.stops = append(s.stops, server)
	go func() { _ = server.Serve(l) }() // It ends when its door closes.
}

func (s *Server) startTLS() *tls.Config {
	if s.options.noTLS {
		return nil
	}
	return s.tls
}

// quiet drops the libraries' notes on connections that ended abruptly.
func quiet() *log.Logger { return log.New(io.Discard, "", 0) }

// Account describes an address's account over imap and smtp, with STARTTLS.
func (s *Server) Account(address string) account.Account { return s.account(address, "imap", "smtp") }

// TLSAccount describes an address's account over imaps and smtps.
func (s *Server) TLSAccount(address string) account.Account {
	return s.account(address, "imaps", "smtps")
}

func (s *Server) account(address, receive, send string) account.Account {
	server := func(scheme string) account.Server {
		return account.Server{Scheme: scheme, Host: host, Port: s.doors[scheme].port()}
	}
	return account.Account{Address: address, Receive: server(receive), Send: server(send), CA: s.ca}
}

// Offline drops every connection and refuses new ones. The mail stays.
func (s *Server) Offline() {
	for _, d := range s.doors {
		d.shut()
	}
}

// Online takes connections again, on the same ports.
func (s *Server) Online() error {
	for _, d := range s.doors {
		if err := d.open(); err != nil {
			return fmt.Errorf("starting the local mail server: %w", err)
		}
	}
	return nil
}

// Close stops the server.
func (s *Server) Close() {
	for _, d := range s.doors {
		d.Close()
	}
	s.inside.Close()
	for _, server := range s.stops {
		server.Close()
	}
}

// Sent counts the mails that SMTP has taken.
func (s *Server) Sent() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sent
}

// SetQuota lets SMTP take so many more mails, and then refuse as Gmail does. A negative number lifts the quota.
func (s *Server) SetQuota(mails int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quota = mails
}

// LoseFinal250 makes SMTP deliver so many of the next mails, and hang up each time instead of saying so.
func (s *Server) LoseFinal250(mails int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lose250 = mails
}
