// Package oauth signs an account in with OAuth2 (RFC 6749), and keeps its access token fresh.
package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"example.org/lwe/internal/account"
)

const (
	googleHost    = "accounts.google.com"
	microsoftHost = "login.microsoftonline.com"

	requestPatience  = 30 * time.Second
	maxRedirects     = 5
	maxDiscoverySize = 1 << 20
)

var tenantPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*$`)

// Preset returns the settings for "google" or "microsoft". The tenant is for Microsoft alone, and may be empty.
func Preset(provider, clientID, clientSecret, tenant string) (account.OAuth, error) {
	cfg := account.OAuth{ClientID: strings.TrimSpace(clientID), ClientSecret: strings.TrimSpace(clientSecret)}
	switch strings.ToLower(strings.TrimSpace(provider)) {
	case "google":
		return google(cfg)
	case "microsoft":
		return microsoft(cfg, cmp.Or(strings.ToLower(strings.TrimSpace(tenant)), "common"))
	}
	return account.OAuth{}, fmt.Errorf("cannot sign in with %q; give google, microsoft or an issuer's URL", provider)
}

func google(cfg account.OAuth) (account.OAuth, error) {
	if cfg.ClientID == "" {
		return account.OAuth{}, needClientID(`a "Desktop app" client in the Google Cloud console`)
	}
	if cfg.ClientSecret == "" {
		return account.OAuth{}, errors.New("signing in with Google needs the client secret too; " +
			"whoever gave you the client id has it")
	}
	cfg.AuthURL = "https://" + googleHost + "/o/oauth2/v2/auth"
	cfg.TokenURL = "https://oauth2.googleapis.com/token"
	cfg.Scopes = []string{"https://mail.google.com/"}
	return cfg, nil
}

func microsoft(cfg account.OAuth, tenant string) (account.OAuth, error) {
	if cfg.ClientID == "" {
		return account.OAuth{}, needClientID("an application in the Microsoft Entra admin centre")
	}
	if !tenantPattern.MatchString(tenant) {
		return account.OAuth{}, fmt.Errorf("%q is not a tenant; give the directory's id, or its domain", tenant)
	}
	base := "https://" + microsoftHost + "/" + tenant + "/oauth2/v2.0/"
	cfg.AuthURL, cfg.TokenURL, cfg.DeviceURL = base+"authorize", base+"token", base+"devicecode"
	cfg.Scopes = []string{
		"https://outlook.office.com/IMAP.AccessAsUser.All",
		"https://outlook.office.com/POP.AccessAsUser.All",
		"https://outlook.office.com/SMTP.Send",
		"offline_access",
	}
	return cfg, nil
}

func needClientID(what string) error {
	return fmt.Errorf("this way of signing in needs a client id, and LWE comes without one; ask your IT department "+
		"to register %s (the steps are in docs/it-department.md)", what)
}

// metadata is what an issuer says of itself (OpenID Connect Discovery 1.0, section 3; RFC 8628, section 4).
type metadata struct {
	Issuer    string   `json:"issuer"`
	AuthURL   string   `json:"authorization_endpoint"`
	TokenURL  string   `json:"token_endpoint"`
	DeviceURL string   `json:"device_authorization_endpoint"`
	Scopes    []string `json:"scopes_supported"`
}

// FromIssuer asks an OpenID issuer for its settings. The caller adds the client secret, if there is one.
func FromIssuer(ctx context.Context, issuerURL, clientID string) (account.OAuth, error) {
	const wellKnown = "/.well-known/openid-configuration"
	issuer := strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(issuerURL), "/"), wellKnown)
	if err := account.ValidateEndpoint(issuer); err != nil {
		return account.OAuth{}, err
	}
	if clientID = strings.TrimSpace(clientID); clientID == "" {
		return account.OAuth{}, needClientID("a public client at " + issuer)
	}
	m, err := fetchMetadata(ctx, issuer+wellKnown)
	if err != nil {
		return account.OAuth{}, fmt.Errorf("cannot get the sign-in settings of %s (%w); check that URL", issuer, err)
	}
	if strings.TrimRight(m.Issuer, "/") != issuer { // Discovery, section 4.3
		return account.OAuth{}, fmt.Errorf("%s answers for another issuer, %q; check which is yours", issuer, m.Issuer)
	}
	cfg := account.OAuth{ClientID: clientID, AuthURL: m.AuthURL, TokenURL: m.TokenURL, DeviceURL: m.DeviceURL}
	for _, scope := range []string{"openid", "email", "offline_access"} {
		if len(m.Scopes) == 0 || slices.Contains(m.Scopes, scope) {
			cfg.Scopes = append(cfg.Scopes, scope)
		}
	}
	if err := cfg.Validate(); err != nil {
		return account.OAuth{}, fmt.Errorf("in the sign-in settings of %s: %w", issuer, err)
	}
	return cfg, nil
}

func fetchMetadata(ctx context.Context, location string) (metadata, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return metadata{}, err
	}
	resp, err := httpClient(ctx).Do(req)
	if err != nil {
		return metadata{}, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return metadata{}, fmt.Errorf("it answers with status %d", resp.StatusCode)
	}
	var m metadata
	if json.NewDecoder(io.LimitReader(resp.Body, maxDiscoverySize)).Decode(&m) != nil {
		return metadata{}, errors.New("its answer is no OpenID configuration of at most 1 MB")
	}
	return m, nil
}

// httpClient follows no redirect out of https. Like x/oauth2, it takes the transport of a client in the context.
func httpClient(ctx context.Context) *http.Client {
	client := &http.Client{Timeout: requestPatience, CheckRedirect: func(req *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return errors.New("too many redirects")
		}
		return account.ValidateEndpoint(req.URL.String())
	}}
	if given, ok := ctx.Value(oauth2.HTTPClient).(*http.Client); ok {
		client.Transport = given.Transport
	}
	return client
}

// prepare checks cfg, and returns it and ctx as x/oauth2 wants them.
func prepare(ctx context.Context, cfg account.OAuth) (context.Context, *oauth2.Config, error) {
	return context.WithValue(ctx, oauth2.HTTPClient, httpClient(ctx)), &oauth2.Config{
		ClientID: cfg.ClientID, ClientSecret: cfg.ClientSecret, Scopes: cfg.Scopes,
		Endpoint: oauth2.Endpoint{
			AuthURL: cfg.AuthURL, TokenURL: cfg.TokenURL, DeviceAuthURL: cfg.DeviceURL,
			// Left to guess, x/oauth2 sends a refused request twice, though a code is good for one try.
			AuthStyle: oauth2.AuthStyleInParams,
		},
	}, cfg.Validate()
}

func issuerHost(cfg account.OAuth) string {
	u, err := url.Parse(cfg.AuthURL)
	if err != nil {
		return ""
	}
	return u.Hostname()
}
