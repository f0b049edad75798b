package oauth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/oauth2"

	"example.org/lwe/internal/oauth/oauthtest"
)

const ann = "ann@example.org"

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// inMemory sends every request to via, and none to a socket.
func inMemory(t *testing.T, via http.RoundTripper) context.Context {
	return context.WithValue(t.Context(), oauth2.HTTPClient, &http.Client{Transport: via})
}

func visit(t *testing.T, page string) string {
	t.Helper()
	resp, err := http.Get(page)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func queryOf(t *testing.T, page string) url.Values {
	t.Helper()
	u, err := url.Parse(page)
	if err != nil {
		t.Fatal(err)
	}
	return u.Query()
}

func TestTheBrowserSignsInDespiteStrayRequests(t *testing.T) {
	issuer := oauthtest.New(t)
	issuer.SignInAs("bob@example.org")
	saved, err := Browser(t.Context(), issuer.Config(), ann, func(page string) error {
		for _, stray := range []string{"/favicon.ico", "/?state=old&code=old", "/?error=access_denied"} {
			text := visit(t, queryOf(t, page).Get("redirect_uri")+stray)
			if !strings.Contains(text, "another sign-in") {
				t.Errorf("%s shows %q", stray, text)
			}
		}
		if text := visit(t, page); !strings.Contains(text, "close this page and go back to LWE") {
			t.Errorf("the browser shows %q", text)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	h := &home{issuer: issuer, saved: saved}
	h.signsInAs(t, h.credential(), "bob@example.org")
}

func TestAFailedSignInByBrowserSaysWhy(t *testing.T) {
	issuer := oauthtest.New(t)
	cfg := issuer.Config()
	_, err := Browser(t.Context(), cfg, ann, func(string) error { return errors.New("no display") })
	wantError(t, err, "cannot open the browser for signing in: no display")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err = Browser(ctx, cfg, ann, func(string) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("giving up gives %v", err)
	}

	issuer.Decline()
	_, err = Browser(t.Context(), cfg, ann, issuer.Open)
	wantError(t, err, "was declined")

	cfg.ClientID = "typo"
	_, err = Browser(t.Context(), cfg, ann, issuer.Open)
	wantError(t, err, "check the client id")
}

func TestEachProviderIsAskedInItsOwnWay(t *testing.T) {
	for provider, want := range map[string]string{
		"google": "access_type=offline", "microsoft": "redirect_uri=http%3A%2F%2Flocalhost%3A",
	} {
		cfg, err := Preset(provider, "id", "secret", "")
		if err != nil {
			t.Fatal(err)
		}
		_, err = Browser(t.Context(), cfg, ann, errors.New) // The error carries the URL that was to open.
		wantError(t, err, want)
	}
}

func TestADeviceWaitsForThePerson(t *testing.T) {
	h := &home{issuer: oauthtest.New(t)}
	synctest.Test(t, func(t *testing.T) {
		var err error
		h.saved, err = Device(inMemory(t, h.issuer), h.issuer.Config(), func(_, code string) {
			time.AfterFunc(time.Minute, func() { h.issuer.Approve(code, ann) })
		})
		if err != nil {
			t.Fatal(err)
		}
	})
	h.signsInAs(t, h.credential(), ann)
}

func TestAFailedSignInByDeviceSaysWhy(t *testing.T) {
	issuer := oauthtest.New(t)
	synctest.Test(t, func(t *testing.T) {
		ctx, cfg, ignore := inMemory(t, issuer), issuer.Config(), func(_, _ string) {}
		_, err := Device(ctx, cfg, ignore)
		wantError(t, err, "not finished in time")

		issuer.Decline()
		_, err = Device(ctx, cfg, ignore)
		wantError(t, err, "was declined")

		cfg.DeviceURL = ""
		_, err = Device(ctx, cfg, ignore)
		wantError(t, err, "offers no device codes")

		if cfg, err = Preset("google", "id", "secret", ""); err != nil {
			t.Fatal(err)
		}
		_, err = Device(ctx, cfg, ignore)
		wantError(t, err, "Google does not allow the mail scope")

		// x/oauth2 never closes the answer that holds a device code: move the clock past that request's timeout.
		<-time.After(2 * requestPatience)
	})
}
