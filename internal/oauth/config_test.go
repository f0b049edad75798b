package oauth

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"example.org/lwe/internal/oauth/oauthtest"
)

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v; want %q", err, want)
	}
}

func TestPresets(t *testing.T) {
	for given, want := range map[[4]string]string{
		{" Google", "id", "secret", ""}:          "https://oauth2.googleapis.com/token",
		{"microsoft", "id", "", ""}:              "https://login.microsoftonline.com/common/oauth2/v2.0/token",
		{"microsoft", "id", "", " Firm.example"}: "https://login.microsoftonline.com/firm.example/oauth2/v2.0/token",
	} {
		cfg, err := Preset(given[0], given[1], given[2], given[3])
		if err != nil || cfg.Validate() != nil || cfg.TokenURL != want {
			t.Errorf("%q gives %+v, %v", given, cfg, err)
		}
	}
	for given, want := range map[[4]string]string{
		{"google", "", "", ""}:          "Google Cloud console",
		{"google", "id", "", ""}:        "client secret",
		{"microsoft", " ", "", ""}:      "Entra admin centre",
		{"microsoft", "id", "", "../x"}: "is not a tenant",
		{"yahoo", "id", "", ""}:         "google, microsoft or",
	} {
		_, err := Preset(given[0], given[1], given[2], given[3])
		wantError(t, err, want)
	}
}

func TestAnIssuerGivesItsSettings(t *testing.T) {
	issuer := oauthtest.New(t)
	for _, suffix := range []string{"", "/ ", "/.well-known/openid-configuration"} {
		cfg, err := FromIssuer(t.Context(), issuer.URL+suffix, oauthtest.ClientID)
		if err != nil || !reflect.DeepEqual(cfg, issuer.Config()) {
			t.Errorf("with %q: got %+v, %v", suffix, cfg, err)
		}
	}
	_, err := FromIssuer(t.Context(), issuer.URL+"/typo", "id")
	wantError(t, err, "status 404")
	_, err = FromIssuer(t.Context(), issuer.URL, "")
	wantError(t, err, "needs a client id")
	_, err = FromIssuer(inMemory(t, issuer), "http://issuer.example", "id")
	wantError(t, err, "must begin with https://")
}

func TestAnUnsoundIssuerIsRefused(t *testing.T) {
	for want, page := range map[string]string{
		"another issuer":          `{"issuer": "https://other.example"}`,
		"no OpenID configuration": `<html>`,
		"at most 1 MB":            strings.Repeat(" ", maxDiscoverySize) + `{"issuer": "SELF"}`,
		"must begin with https://": `{"issuer": "SELF", "authorization_endpoint": "SELF",
			"token_endpoint": "http://a.example"}`,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, strings.ReplaceAll(page, "SELF", "http://"+r.Host))
		}))
		_, err := FromIssuer(t.Context(), server.URL, "id")
		server.Close()
		wantError(t, err, want)
	}
}

func TestARedirectOutOfHTTPSIsNotFollowed(t *testing.T) {
	ctx := inMemory(t, transport(func(r *http.Request) (*http.Response, error) {
		if r.URL.Scheme != "https" {
			t.Errorf("asked for %s", r.URL)
		}
		answer := httptest.NewRecorder()
		http.Redirect(answer, r, "http://issuer.example/", http.StatusTemporaryRedirect)
		return answer.Result(), nil
	}))
	_, err := FromIssuer(ctx, "https://issuer.example", "id")
	wantError(t, err, "must begin with https://")
}
