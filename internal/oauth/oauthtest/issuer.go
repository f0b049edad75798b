// Package oauthtest is an OAuth2 issuer on loopback, for tests.
package oauthtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"example.org/lwe/internal/account"
)

// ClientID is the only client that an Issuer knows.
const ClientID = "lwe-test"

// Issuer signs in whoever the login hint names, without asking. Its access tokens claim to last an hour, but end only
// by Expire or Revoke. Each refresh token works once.
type Issuer struct {
	// URL is the issuer's URL, for OpenID discovery.
	URL string

	mux *http.ServeMux

	mu        sync.Mutex
	user      string
	declining bool
	refreshes int
	codes     map[string]codeGrant
	devices   map[string]*deviceGrant
	access    map[string]string // users by access token
	refresh   map[string]string // users by refresh token
}

// New starts an Issuer that stops when the test ends.
func New(t testing.TB) *Issuer {
	t.Helper()
	i := &Issuer{
		mux: http.NewServeMux(), codes: map[string]codeGrant{}, devices: map[string]*deviceGrant{},
		access: map[string]string{}, refresh: map[string]string{},
	}
	i.mux.HandleFunc("GET /.well-known/openid-configuration", i.serveDiscovery)
	i.mux.HandleFunc("GET /authorise", i.serveAuthorise)
	i.mux.HandleFunc("POST /token", i.serveToken)
	i.mux.HandleFunc("POST /device", i.serveDevice)
	i.mux.HandleFunc("/introspect", i.serveIntrospection)
	server := httptest.NewUnstartedServer(i)
	i.URL = "http://" + server.Listener.Addr().String()
	server.Start()
	t.Cleanup(server.Close)
	return i
}

// ServeHTTP serves the issuer's endpoints.
func (i *Issuer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.mux.ServeHTTP(w, r)
}

// RoundTrip answers without a socket, so that a test can poll on the clock of testing/synctest.
func (i *Issuer) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	i.ServeHTTP(recorder, r.Clone(r.Context()))
	return recorder.Result(), nil
}

// Config returns an account's settings for this issuer.
func (i *Issuer) Config() account.OAuth {
	return account.OAuth{
		ClientID: ClientID, AuthURL: i.URL + "/authorise", TokenURL: i.URL + "/token", DeviceURL: i.URL + "/device",
		Scopes: []string{"openid", "email", "offline_access"},
	}
}

// IntrospectionURL is for Dovecot's oauth2 passdb, with introspection_mode = post and username_attribute = email.
func (i *Issuer) IntrospectionURL() string { return i.URL + "/introspect" }

// Open plays the person's browser: it visits the page and follows it back to the client.
func (i *Issuer) Open(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

// SignInAs makes later sign-ins by browser belong to user, whatever the login hint.
func (i *Issuer) SignInAs(user string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.user = user
}

// Decline makes the person say no to all later sign-ins.
func (i *Issuer) Decline() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.declining = true
}

// Approve plays the person who types a device code and signs in as user.
func (i *Issuer) Approve(userCode, user string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	for _, device := range i.devices {
		if device.userCode == userCode {
			device.user = user
		}
	}
}

// Expire ends every access token issued so far.
func (i *Issuer) Expire() {
	i.mu.Lock()
	defer i.mu.Unlock()
	clear(i.access)
}

// Revoke ends every access token and refresh token issued so far.
func (i *Issuer) Revoke() {
	i.mu.Lock()
	defer i.mu.Unlock()
	clear(i.access)
	clear(i.refresh)
}

// User returns whose access token this is, or "" if it is not valid.
func (i *Issuer) User(accessToken string) string {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.access[accessToken]
}

// Refreshes counts the refresh tokens that were redeemed.
func (i *Issuer) Refreshes() int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.refreshes
}

// object is a JSON object, whose values are strings, numbers, booleans and lists.
type object map[string]any

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails only if the client has left.
}

func refuse(w http.ResponseWriter, code string) {
	reply(w, http.StatusBadRequest, object{"error": code})
}
