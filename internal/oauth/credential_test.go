package oauth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/oauth/oauthtest"
)

// home is a saved sign-in, and a clock that can be shifted.
type home struct {
	issuer  *oauthtest.Issuer
	saved   string
	saveErr error
	shift   time.Duration
}

func signedIn(t *testing.T) *home {
	t.Helper()
	issuer := oauthtest.New(t)
	saved, err := Browser(t.Context(), issuer.Config(), ann, issuer.Open)
	if err != nil {
		t.Fatal(err)
	}
	return &home{issuer: issuer, saved: saved}
}

// credential is that of a newly started process.
func (h *home) credential() account.Credential {
	save := func(token string) error {
		if h.saveErr == nil {
			h.saved = token
		}
		return h.saveErr
	}
	return Credential(h.issuer.Config(), func() (string, error) { return h.saved, nil }, save,
		func() time.Time { return time.Now().Add(h.shift) })
}

func (h *home) anHourPasses() {
	h.shift += time.Hour
	h.issuer.Expire()
}

func (h *home) signsInAs(t *testing.T, credential account.Credential, want string) {
	t.Helper()
	if access, err := credential(t.Context()); err != nil || h.issuer.User(access) != want {
		t.Errorf("signed in as %q, %v; want %s", h.issuer.User(access), err, want)
	}
}

func TestATokenIsRefreshedOnceAnHourAcrossRestarts(t *testing.T) {
	h := signedIn(t)
	for hour := range 3 {
		credential := h.credential()
		var connections sync.WaitGroup
		for range 4 {
			connections.Go(func() { h.signsInAs(t, credential, ann) })
		}
		connections.Wait()
		if got := h.issuer.Refreshes(); got != hour {
			t.Errorf("%d refreshes after %d hours", got, hour)
		}
		h.anHourPasses()
	}
}

func TestAClockSetBackDoesNotProlongAToken(t *testing.T) {
	h := signedIn(t)
	h.shift = -24 * time.Hour
	h.issuer.Expire()
	h.signsInAs(t, h.credential(), ann)
}

func TestARevokedOrDamagedSignInAsksForANewOne(t *testing.T) {
	h := signedIn(t)
	credential := h.credential()
	h.issuer.Revoke()
	h.anHourPasses()
	for _, h.saved = range []string{h.saved, "a password", "{}"} {
		if _, err := credential(t.Context()); !errors.Is(err, ErrSignInAgain) {
			t.Errorf("got %v", err)
		}
	}
	var err error
	if h.saved, err = Browser(t.Context(), h.issuer.Config(), ann, h.issuer.Open); err != nil {
		t.Fatal(err)
	}
	h.signsInAs(t, credential, ann)
}

func answering(status int, body string) transport {
	return func(*http.Request) (*http.Response, error) {
		answer := httptest.NewRecorder()
		answer.Header().Set("Content-Type", "application/json")
		answer.WriteHeader(status)
		_, err := io.WriteString(answer, body)
		return answer.Result(), err
	}
}

func TestAnOutageCostsNoSignIn(t *testing.T) {
	h := signedIn(t)
	credential := h.credential()
	h.anHourPasses()
	for _, outage := range []transport{
		answering(http.StatusBadGateway, "<html>"),
		answering(http.StatusServiceUnavailable, `{"error": "temporarily_unavailable"}`),
		func(*http.Request) (*http.Response, error) { return nil, errors.New("offline") },
	} {
		_, err := credential(inMemory(t, outage))
		if err == nil || errors.Is(err, ErrSignInAgain) || strings.Contains(err.Error(), "<html>") {
			t.Errorf("got %v", err)
		}
	}
	h.signsInAs(t, credential, ann)
}

func TestARefreshTokenThatIsNotRotatedIsKept(t *testing.T) {
	h := signedIn(t)
	h.anHourPasses()
	access, err := h.credential()(inMemory(t, answering(http.StatusOK, `{"access_token": "new"}`)))
	if err != nil || access != "new" {
		t.Fatalf("got %q, %v", access, err)
	}
	h.anHourPasses()
	h.signsInAs(t, h.credential(), ann)
}

func TestARotatedTokenOutlastsAFullDisk(t *testing.T) {
	h := signedIn(t)
	credential := h.credential()
	h.anHourPasses()
	h.saveErr = errors.New("disk full")
	for range 2 {
		_, err := credential(t.Context())
		wantError(t, err, "cannot save the renewed sign-in: disk full")
	}
	h.saveErr = nil
	h.signsInAs(t, credential, ann)
	h.anHourPasses()
	h.signsInAs(t, h.credential(), ann)
}

func TestTheLoserOfARaceTakesTheWinnersToken(t *testing.T) {
	h := signedIn(t)
	h.anHourPasses()
	overtaken := transport(func(r *http.Request) (*http.Response, error) {
		h.signsInAs(t, h.credential(), ann)
		return h.issuer.RoundTrip(r)
	})
	if access, err := h.credential()(inMemory(t, overtaken)); err != nil || h.issuer.User(access) != ann {
		t.Errorf("signed in as %q, %v", h.issuer.User(access), err)
	}
}

func TestARefreshIsSavedThoughItsCallerLeft(t *testing.T) {
	h := signedIn(t)
	h.anHourPasses()
	synctest.Test(t, func(t *testing.T) {
		answer := make(chan struct{})
		slow := transport(func(r *http.Request) (*http.Response, error) {
			resp, err := h.issuer.RoundTrip(r)
			<-answer
			return resp, errors.Join(err, r.Context().Err())
		})
		ctx, cancel := context.WithTimeout(inMemory(t, slow), time.Second)
		defer cancel()
		if _, err := h.credential()(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		close(answer)
	})
	h.signsInAs(t, h.credential(), ann)
}
