package account

import (
	"crypto/x509"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Validate names the first thing that would keep the account from working. It does not use the network.
func (a Account) Validate() error {
	for _, address := range append([]string{a.Address}, a.Aliases...) {
		if err := ValidateAddress(address); err != nil {
			return err
		}
	}
	if err := validateUser(a.User); err != nil {
		return err
	}
	if err := validateRole(a.Receive, "receiving", "imaps", "imap", "pop3s", "pop3"); err != nil {
		return err
	}
	if err := validateRole(a.Send, "sending", "smtps", "smtp"); err != nil {
		return err
	}
	switch {
	case a.PerMinute < 0 || a.PerDay < 0:
		return errors.New("a limit on sending cannot be negative; give a number of mails, or 0 for the default")
	case a.CA != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(a.CA)):
		return errors.New("the CA file holds no certificate; give a PEM file, which has a line BEGIN CERTIFICATE")
	case a.OAuth != nil:
		return a.OAuth.Validate()
	}
	return nil
}

// ValidateAddress refuses anything but one bare mail address.
func ValidateAddress(address string) error {
	const maxAddress = 254 // RFC 5321, section 4.5.3.1.3
	if len(address) > maxAddress {
		return fmt.Errorf("a mail address has at most %d characters, and this has %d", maxAddress, len(address))
	}
	if parsed, err := mail.ParseAddress(address); err != nil || parsed.Address != address {
		return fmt.Errorf("%q is not a mail address; write it like ann@example.org", address)
	}
	return nil
}

func validateUser(user string) error {
	if strings.ContainsFunc(user, unicode.IsControl) {
		return fmt.Errorf("the user name %q holds a line break or another control character; type it again", user)
	}
	return nil
}

func validateRole(s Server, role string, schemes ...string) error {
	if !slices.Contains(schemes, s.Scheme) {
		return fmt.Errorf("the account needs a server for %s mail whose address begins with one of %s://",
			role, strings.Join(schemes, "://, "))
	}
	if err := s.validate(); err != nil {
		return fmt.Errorf("for %s mail: %w", role, err)
	}
	return nil
}

// Validate refuses settings that lack a client id, or that would send a token in the clear.
func (o OAuth) Validate() error {
	if o.ClientID == "" {
		return errors.New("signing in with OAuth2 needs a client id; ask your IT department for one")
	}
	endpoints := []string{o.AuthURL, o.TokenURL}
	if o.DeviceURL != "" {
		endpoints = append(endpoints, o.DeviceURL)
	}
	for _, endpoint := range endpoints {
		if err := ValidateEndpoint(endpoint); err != nil {
			return err
		}
	}
	return nil
}

// ValidateEndpoint refuses a sign-in URL unless it is https, or http on loopback.
func ValidateEndpoint(endpoint string) error {
	u, err := url.Parse(endpoint)
	if err == nil && u.Hostname() != "" &&
		(u.Scheme == "https" || u.Scheme == "http" && Server{Host: u.Hostname()}.Loopback()) {
		return nil
	}
	return fmt.Errorf("the sign-in address %q is not safe to use; it must begin with https://", endpoint)
}
