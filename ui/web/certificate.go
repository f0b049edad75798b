package web

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"time"
)

const certificateFile = "certificate.pem"

// givenCertificate serves the files as they are at each connection, or as they were while they cannot be read.
func givenCertificate(certificate, key string) (*tls.Config, error) {
	first, err := tls.LoadX509KeyPair(certificate, key)
	if err != nil {
		return nil, fmt.Errorf("the certificate cannot be used: %w; give it and its key as PEM files, the key without a passphrase", err)
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		if renewed, err := tls.LoadX509KeyPair(certificate, key); err == nil {
			return &renewed, nil
		}
		return &first, nil
	}}, nil
}

// ownCertificate returns the home's certificate for a host, which it makes if there is none that will last a month.
func (f folder) ownCertificate(host string, now time.Time) (config *tls.Config, fingerprint string, err error) {
	file := f.path(certificateFile)
	own, err := tls.LoadX509KeyPair(file, file)
	if err != nil || own.Leaf.VerifyHostname(host) != nil || own.Leaf.NotAfter.Before(now.AddDate(0, 1, 0)) {
		var made []byte
		if made, err = newCertificate(host, now); err == nil {
			err = f.put(certificateFile, bytes.NewReader(made))
		}
		if err == nil {
			own, err = tls.X509KeyPair(made, made)
		}
		if err != nil {
			return nil, "", fmt.Errorf("cannot make a certificate: %w", err)
		}
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{own}},
		fmt.Sprintf("% X", sha256.Sum256(own.Leaf.Raw)), nil
}

// newCertificate returns a self-signed certificate and its key, as PEM. It is no authority, so a phone that is told to
// trust it trusts nothing else.
func newCertificate(host string, now time.Time) ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "LWE"},
		NotBefore: now.AddDate(0, 0, -1), NotAfter: now.AddDate(2, 0, 0), // iOS refuses more than 825 days
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		BasicConstraintsValid: true,
	}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{host}
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})...), err
}
