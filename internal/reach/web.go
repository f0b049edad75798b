package reach

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"example.org/lwe/internal/sandbox"
)

const (
	// Patience bounds one request or statement.
	Patience     = time.Minute
	maxRedirects = 5
	maxBody      = 32 << 20
	maxHeaders   = 64 << 10
	tries        = 3
	firstPause   = 250 * time.Millisecond
)

// Web makes the HTTP requests of one run of a service.
type Web struct {
	Net Net
	// Admit is asked before each request and redirect, with a host and its port if that is not the scheme's own. It
	// says whether that host may be a private one.
	Admit func(host string) (mayBePrivate bool, err error)
	// Plain allows http:// beyond this computer. Retry tries a GET or HEAD again after a failure that may pass.
	Plain, Retry bool
	Allowance    *Allowance
	// Stand answers in place of the network, in a rehearsal.
	Stand func(*http.Request) (*http.Response, error)
}

// Do makes a request. An error other than a *Refusal means that the host did not answer.
func (w *Web) Do(ctx context.Context, r sandbox.Request) (sandbox.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	r.Method = strings.ToUpper(cmp.Or(r.Method, http.MethodGet))
	for try, pause := 1, firstPause; ; try, pause = try+1, 3*pause {
		response, err := w.once(ctx, r)
		if refusal, refused := errors.AsType[*Refusal](err); refused {
			return response, refusal
		}
		passing := err != nil && !errors.As(err, new(*tls.CertificateVerificationError)) ||
			slices.Contains([]int{http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}, response.Status)
		if !passing || !w.Retry || try == tries || r.Method != http.MethodGet && r.Method != http.MethodHead {
			return response, err
		}
		select {
		case <-ctx.Done():
			return response, err
		case <-time.After(pause):
		}
	}
}

func (w *Web) once(ctx context.Context, r sandbox.Request) (sandbox.Response, error) {
	request, err := build(ctx, r)
	if err != nil {
		return sandbox.Response{}, err
	}
	client := http.Client{Transport: hops{w}, CheckRedirect: redirect}
	answer, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if failure.Timeout() {
			return sandbox.Response{}, fmt.Errorf("%s did not answer in time", request.URL.Host)
		}
		return sandbox.Response{}, fmt.Errorf("%s could not be reached: %w", request.URL.Host, failure.Err)
	} else if err != nil {
		return sandbox.Response{}, err
	}
	defer answer.Body.Close()
	response := sandbox.Response{Status: answer.StatusCode, Headers: map[string]string{}}
	for name, values := range answer.Header {
		response.Headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	response.Body, err = io.ReadAll(io.LimitReader(answer.Body, int64(min(maxBody, w.Allowance.limit-w.Allowance.used))+1))
	if over := w.Allowance.spend(len(response.Body)); over != nil {
		return sandbox.Response{}, over
	} else if len(response.Body) > maxBody {
		return sandbox.Response{}, refusef("the answer is larger than the limit of %d MB", maxBody>>20)
	} else if err != nil {
		return sandbox.Response{}, fmt.Errorf("the answer of %s broke off: %w", request.URL.Host, err)
	}
	return response, nil
}

func build(ctx context.Context, r sandbox.Request) (*http.Request, error) {
	if !slices.Contains(strings.Fields("GET HEAD POST PUT PATCH DELETE"), r.Method) {
		return nil, refusef("%.20q is not GET, HEAD, POST, PUT, PATCH or DELETE", r.Method)
	}
	if !strings.Contains(r.URL, "://") {
		return nil, refusef("%.80q does not begin with https:// and a host", r.URL)
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil || strings.Contains(request.URL.RawQuery, " ") {
		return nil, refusef("%.80q is not a web address; pass text that goes into one through http.escape", r.URL)
	}
	request.Header.Set("User-Agent", "LWE")
	for name, value := range r.Headers {
		switch {
		case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value):
			return nil, refusef("the header %.40q has a line break or another character that a header cannot hold", name)
		case slices.Contains(strings.Fields("host connection upgrade content-length transfer-encoding"), strings.ToLower(name)):
			return nil, refusef("LWE sets the header %s itself; leave it out", name)
		}
		request.Header.Set(name, value)
	}
	return request, nil
}

// redirect keeps a script's headers, which may hold a token under any name, from going to another host.
func redirect(next *http.Request, before []*http.Request) error {
	if len(before) > maxRedirects {
		return refusef("%s redirects more than %d times", before[0].URL.Host, maxRedirects)
	}
	if next.URL.Host != before[0].URL.Host || next.URL.Scheme != before[0].URL.Scheme {
		for name := range next.Header {
			if !slices.Contains([]string{"Accept", "Content-Type", "User-Agent"}, name) {
				next.Header.Del(name)
			}
		}
	}
	return nil
}

// hops admits each request, the first and every redirect alike, and gives it a connection of its own.
type hops struct{ *Web }

func (h hops) RoundTrip(r *http.Request) (*http.Response, error) {
	usual := map[string]string{"https": ":443", "http": ":80"}[r.URL.Scheme]
	if usual == "" || r.URL.Host == "" {
		return nil, refusef("%.80q does not begin with https:// and a host", r.URL.Redacted())
	}
	host := strings.TrimSuffix(strings.ToLower(r.URL.Host), usual)
	mayBePrivate, err := h.Admit(host)
	if err != nil && r.Response != nil {
		return nil, refusef("%s redirects elsewhere: %v", r.Response.Request.URL.Host, err)
	} else if err != nil {
		return nil, err
	}
	plain := r.URL.Scheme == "http" && !h.Plain
	unencrypted := refusef("the contract allows only encrypted connections; use https://%s", host)
	if plain && !mayBePrivate {
		return nil, unencrypted
	}
	size := len(r.URL.String()) + int(max(r.ContentLength, 0))
	for name, values := range r.Header {
		size += len(name) + len(values[0])
	}
	if err := h.Allowance.spend(size); err != nil {
		return nil, err
	}
	if h.Stand != nil {
		return h.Stand(r)
	}
	approve := func(address netip.Addr) error {
		switch near := zoneOf(address); {
		case near == forbidden:
			return refusef("%s has the address %s, which no service may reach", host, address)
		case near != public && !mayBePrivate:
			return refusef("%s has the private address %s, and is granted only on the internet; "+
				"the path would have to list it under private_hosts", host, address)
		case plain && near != loopback:
			return unencrypted
		}
		return nil
	}
	// No proxy: it would resolve the name itself, out of the guard's sight.
	transport := &http.Transport{
		DialContext:     func(ctx context.Context, _, to string) (net.Conn, error) { return h.Net.dial(ctx, to, approve) },
		TLSClientConfig: &tls.Config{RootCAs: h.Net.Roots, MinVersion: tls.VersionTLS12}, TLSHandshakeTimeout: dialPatience,
		DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaders,
	}
	return transport.RoundTrip(r)
}
