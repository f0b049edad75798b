package dial

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
)

// probeAfter is how long a greeting may take before we ask whether the port is waiting for TLS instead.
const probeAfter = 3 * time.Second

func (c *Conn) awaitGreeting(ctx context.Context) error {
	server := c.target.Server
	if server.ImplicitTLS() {
		if err := c.handshake(); err != nil {
			return err
		}
		_, err := c.in.Peek(1)
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var wantsTLS atomic.Bool
	probe := time.AfterFunc(min(probeAfter, c.target.Silence/4), func() {
		if c.speaksTLS(ctx) {
			wantsTLS.Store(true)
			c.Close()
		}
	})
	defer probe.Stop()
	_, err := c.in.Peek(1)
	if wantsTLS.Load() {
		return c.Fail(Protocol, "expects TLS from the start on this port",
			fmt.Sprintf("use %ss:// instead of %[1]s://", server.Scheme))
	}
	return err
}

// speaksTLS tries a handshake on a second connection, over which nothing else is sent.
func (c *Conn) speaksTLS(ctx context.Context) bool {
	raw, err := connect(ctx, c.target.Server)
	if err != nil {
		return false
	}
	defer raw.Close()
	err = tls.Client(raw, &tls.Config{ServerName: c.target.Server.Host}).HandshakeContext(ctx)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return err == nil || untrusted
}

// Secure reports whether the connection is encrypted.
func (c *Conn) Secure() bool { return c.secure }

// StartTLS encrypts the connection if the server offers that, after ask has sent the protocol's command and read the
// server's consent (RFC 2595, RFC 3207). Only on loopback may a connection stay unencrypted.
func (c *Conn) StartTLS(offered bool, ask func() error) error {
	switch {
	case c.secure, !offered && c.target.Server.Loopback():
		return nil
	case !offered:
		return c.Fail(Insecure, "offers no encryption on this port, so the password was not sent",
			fmt.Sprintf("use %ss:// with the port that your provider gives for SSL/TLS", c.target.Server.Scheme))
	}
	if err := ask(); err != nil {
		return err
	}
	return c.handshake()
}

// handshake also drops whatever was read ahead in the clear, which anybody on the way could have put there.
func (c *Conn) handshake() error {
	config := &tls.Config{ServerName: c.target.Server.Host, MinVersion: tls.VersionTLS12}
	if ca := c.target.Account.CA; ca != "" {
		pool, err := x509.SystemCertPool()
		if err != nil {
			pool = x509.NewCertPool()
		}
		if !pool.AppendCertsFromPEM([]byte(ca)) {
			return c.Fail(Certificate, "cannot be checked, because the account's CA file holds no certificate",
				`give --ca a PEM file, which has the line "-----BEGIN CERTIFICATE-----"`)
		}
		config.RootCAs = pool
	}
	conn := tls.Client(c.wire, config)
	if err := conn.Handshake(); err != nil {
		return c.explainTLS(err)
	}
	c.use(conn)
	c.secure = true
	return nil
}

func (c *Conn) explainTLS(err error) error {
	fail := func(kind Kind, what, remedy string) error {
		return &Error{Kind: kind, Server: c.target.Server.Addr(), Remedy: remedy, Err: cause{what, err}}
	}
	if wrong, ok := errors.AsType[x509.HostnameError](err); ok {
		return fail(Certificate, "shows a certificate for another name ("+names(wrong.Certificate)+")",
			"use the server name that your provider gives; on a hotel or guest network, sign in to that first")
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return fail(Certificate, "shows a certificate that has expired or is not valid yet",
			"check this computer's date; if that is right, tell your IT department")
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fail(Certificate, "shows a certificate that this computer does not trust",
			"if your organisation issues its own, ask your IT department for its CA file and sign in with --ca FILE")
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok && c.target.Server.ImplicitTLS() {
		return fail(Protocol, "does not expect TLS from the start on this port",
			fmt.Sprintf("use %s:// instead of %[1]ss://; the connection is then encrypted with STARTTLS",
				strings.TrimSuffix(c.target.Server.Scheme, "s")))
	}
	if c.Lost() {
		return err
	}
	return fail(Insecure, "could not agree on encryption ("+tidy(err.Error())+")",
		"ask your IT department whether the server supports TLS 1.2 or later")
}

func names(cert *x509.Certificate) string {
	if len(cert.DNSNames) == 0 {
		return tidy(cert.Subject.CommonName)
	}
	return tidy(strings.Join(cert.DNSNames, ", "))
}
