package oauth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"example.org/lwe/internal/account"
)

// personPatience is how long the person has to sign in.
const personPatience = 15 * time.Minute

// Browser signs in through the person's browser, with a redirect to loopback (RFC 8252) and PKCE (RFC 7636). It calls
// open with the page to show, and blocks until the person is done, ctx ends or 15 minutes pass. The token is for the
// secrets store, and for Credential to read.
func Browser(ctx context.Context, cfg account.OAuth, address string, open func(url string) error) (string, error) {
	ctx, conf, err := prepare(ctx, cfg)
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", fmt.Errorf("cannot listen for the browser's answer (%w); sign in with a device code instead", err)
	}
	back := callback{state: rand.Text(), answers: make(chan url.Values, 1)}
	server := &http.Server{Handler: back, ReadHeaderTimeout: requestPatience}
	go func() { _ = server.Serve(listener) }() // It ends with Close.
	defer server.Close()

	conf.RedirectURL = redirectURL(cfg, listener.Addr())
	verifier := oauth2.GenerateVerifier()
	if err := open(conf.AuthCodeURL(back.state, authOptions(cfg, address, verifier)...)); err != nil {
		return "", fmt.Errorf("cannot open the browser for signing in: %w", err)
	}
	code, err := back.wait(ctx)
	if err != nil {
		return "", err
	}
	issued, err := conf.Exchange(ctx, code, oauth2.VerifierOption(verifier))
	if err != nil {
		return "", explain(err)
	}
	return firstToken(issued)
}

func redirectURL(cfg account.OAuth, listener net.Addr) string {
	if issuerHost(cfg) == microsoftHost { // Its admin centre takes http://localhost, but not http://127.0.0.1.
		return "http://" + strings.Replace(listener.String(), "127.0.0.1", "localhost", 1)
	}
	return "http://" + listener.String()
}

func authOptions(cfg account.OAuth, address, verifier string) []oauth2.AuthCodeOption {
	options := []oauth2.AuthCodeOption{
		oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("login_hint", address),
	}
	if issuerHost(cfg) == googleHost { // Without these, Google may give no refresh token at a second sign-in.
		options = append(options, oauth2.AccessTypeOffline, oauth2.ApprovalForce)
	}
	return options
}

// callback receives the browser's return. Requests without the right state, such as for an icon, change nothing.
type callback struct {
	state   string
	answers chan url.Values
}

func (c callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(c.state)) != 1 {
		writePage(w, http.StatusBadRequest, "This page belongs to another sign-in. Go back to LWE and start again.")
		return
	}
	if query.Get("code") == "" {
		writePage(w, http.StatusOK, "You are not signed in. Go back to LWE to see why.")
	} else {
		writePage(w, http.StatusOK, "You can close this page and go back to LWE.")
	}
	select {
	case c.answers <- query:
	default:
	}
}

func (c callback) wait(ctx context.Context) (code string, err error) {
	select {
	case <-ctx.Done():
		return "", fmt.Errorf("the sign-in was stopped: %w", ctx.Err())
	case <-time.After(personPatience):
		return "", errTooLate
	case answer := <-c.answers:
		if answer.Has("error") {
			return "", refusal(answer.Get("error"), answer.Get("error_description"))
		}
		if answer.Get("code") == "" {
			return "", errors.New("the browser came back without a sign-in code; try again")
		}
		return answer.Get("code"), nil
	}
}

// writePage sends the whole page at once, since the server closes as soon as LWE has the answer.
func writePage(w http.ResponseWriter, status int, text string) {
	page := `<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><title>LWE</title>` +
		`<p style="font: 1.2rem system-ui, sans-serif; margin: 20vh 1rem; text-align: center">` + text + "</p></html>\n"
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Length", fmt.Sprint(len(page)))
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	// A browser that has gone away misses only this page.
	_, _ = io.WriteString(w, page)
	_ = http.NewResponseController(w).Flush()
}
