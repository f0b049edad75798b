// Package webdav is the little of WebDAV (RFC 4918) that a shared folder of jobs needs.
package webdav

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.org/lwe/internal/account"
)

const (
	// patience bounds a request that carries no file, and transferTime one that does.
	patience     = time.Minute
	transferTime = time.Hour
)

// Errors for errors.Is.
var (
	ErrNotFound    = errors.New("not found")
	ErrLocked      = errors.New("someone else is using the file; try again")
	ErrSignIn      = errors.New("the server wants a user name and password, or refuses those given")
	ErrUnreachable = errors.New("the server cannot be reached")
)

// Place is a folder on a server, and how to get in. CA holds further certificates to trust, as PEM.
type Place struct{ URL, User, Password, CA string }

// Folder is a client for one place. Names are relative to it.
type Folder struct {
	place  Place
	base   *url.URL
	client *http.Client
}

// Open checks a place without using the network.
func Open(place Place) (*Folder, error) {
	base, err := url.Parse(strings.TrimSpace(place.URL))
	switch {
	case err != nil || base.Hostname() == "" || base.RawQuery != "" || base.Fragment != "":
		return nil, errors.New("that is not the address of a WebDAV folder; write it like https://dav.example.org/jobs")
	case base.User != nil:
		return nil, errors.New("the address has a user name or password in it; take that out, and give the name with --user")
	case base.Scheme != "https" && (base.Scheme != "http" || !account.Server{Host: base.Hostname()}.Loopback()):
		return nil, fmt.Errorf("%s is not safe to use; the address must begin with https://", base)
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		TLSHandshakeTimeout: 15 * time.Second, ResponseHeaderTimeout: 5 * patience,
	}
	if place.CA != "" {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		if !roots.AppendCertsFromPEM([]byte(place.CA)) {
			return nil, errors.New("the file of certificates holds none; give one in PEM format")
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	// A redirect could lead documents and the password to a host that the person did not choose.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Folder{place, base.JoinPath("/"), &http.Client{Transport: transport, CheckRedirect: stay}}, nil
}

// URL returns the folder's address in its normal form.
func (f *Folder) URL() string { return f.base.String() }

// Close lets go of the connections.
func (f *Folder) Close() { f.client.CloseIdleConnections() }

func (f *Folder) address(name string) string { return f.URL() + (&url.URL{Path: name}).EscapedPath() }

type request struct {
	method, name string
	header       map[string]string
	body         *io.SectionReader
	// answer takes the body of a successful response.
	answer func(io.Reader) error
}

func (f *Folder) do(ctx context.Context, r request) error {
	limit := patience
	if r.method == http.MethodGet || r.method == http.MethodPut {
		limit = transferTime
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	out, err := http.NewRequestWithContext(ctx, r.method, f.address(r.name), nil)
	if err != nil {
		return err
	}
	if r.body != nil {
		out.Body, out.ContentLength = io.NopCloser(r.body), r.body.Size()
	}
	for name, value := range r.header {
		out.Header.Set(name, value)
	}
	if f.place.User != "" {
		out.SetBasicAuth(f.place.User, f.place.Password)
	}
	response, err := f.client.Do(out)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return fmt.Errorf("the certificate of %s is not trusted (%w); if it is your organisation's own, give it with --ca",
			f.base.Host, errors.Unwrap(err))
	} else if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if err := f.refusal(r, response.StatusCode); err != nil || r.answer == nil {
		return err
	}
	return r.answer(response.Body)
}

func (f *Folder) refusal(r request, status int) error {
	advice := "check that the address is that of a WebDAV folder in which you may write"
	switch {
	case status/100 == 2 && (status == http.StatusMultiStatus) == (r.method == "PROPFIND"):
		return nil
	case status == http.StatusNotFound:
		return fmt.Errorf("%s was %w; check the address", f.address(r.name), ErrNotFound)
	case status == http.StatusUnauthorized:
		return ErrSignIn
	case status == http.StatusLocked:
		return ErrLocked
	case status/100 == 3:
		advice = "it points to another address, which LWE does not follow; give the folder's own"
	case status == http.StatusInsufficientStorage || status == http.StatusRequestEntityTooLarge:
		advice = "it has no room for the file; ask whoever runs it"
	case status/100 == 5:
		advice = "try again later"
	}
	return fmt.Errorf("%s answers %s with %d %s; %s", f.address(r.name), r.method, status, http.StatusText(status), advice)
}

// Put writes a file. Others may see it half written.
func (f *Folder) Put(ctx context.Context, name string, content io.ReaderAt, size int64) error {
	return f.do(ctx, request{method: http.MethodPut, name: name, body: io.NewSectionReader(content, 0, size)})
}

// Get copies a file, but no more than limit bytes of it, and returns how many it copied.
func (f *Folder) Get(ctx context.Context, name string, to io.Writer, limit int64) (n int64, err error) {
	err = f.do(ctx, request{method: http.MethodGet, name: name, answer: func(body io.Reader) (err error) {
		n, err = io.Copy(to, io.LimitReader(body, limit))
		return err
	}})
	return n, err
}

// Move renames a file, unless the new name is in use (RFC 4918, section 10.6).
func (f *Folder) Move(ctx context.Context, from, to string) error {
	return f.do(ctx, request{method: "MOVE", name: from, header: map[string]string{"Destination": f.address(to), "Overwrite": "F"}})
}

// Delete removes a file. One that is not there is no error.
func (f *Folder) Delete(ctx context.Context, name string) error {
	if err := f.do(ctx, request{method: http.MethodDelete, name: name}); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

// Exists reports whether there is a file or folder of that name.
func (f *Folder) Exists(ctx context.Context, name string) (bool, error) {
	err := f.do(ctx, request{method: "PROPFIND", name: name, header: map[string]string{"Depth": "0"}})
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// MakeFolder makes a folder, whose name ends in a slash, unless it is there.
func (f *Folder) MakeFolder(ctx context.Context, name string) error {
	if there, err := f.Exists(ctx, name); there || err != nil {
		return err
	}
	err := f.do(ctx, request{method: "MKCOL", name: name})
	if there, _ := f.Exists(ctx, name); there { // someone else may have been quicker
		return nil
	}
	return err
}
