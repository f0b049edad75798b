package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/oauth2"

	"example.org/lwe/internal/account"
)

const (
	// margin is how long an access token must still last to be handed out.
	margin = 2 * time.Minute
	// assumedLifetime is for issuers that do not state one.
	assumedLifetime = 5 * time.Minute
)

// token is what the secrets store keeps.
type token struct {
	Access   string    `json:"access"`
	Refresh  string    `json:"refresh"`
	Obtained time.Time `json:"obtained"`
	Expiry   time.Time `json:"expiry"`
}

func newToken(issued *oauth2.Token, now time.Time) token {
	lifetime := assumedLifetime
	if !issued.Expiry.IsZero() {
		lifetime = time.Until(issued.Expiry)
	}
	return token{Access: issued.AccessToken, Refresh: issued.RefreshToken, Obtained: now, Expiry: now.Add(lifetime)}
}

func firstToken(issued *oauth2.Token) (string, error) {
	if issued.RefreshToken == "" {
		return "", errors.New("the sign-in server gave no refresh token, so LWE could not stay signed in; " +
			"ask your IT department to allow offline access for this client id")
	}
	return newToken(issued, time.Now()).encode()
}

func (t token) encode() (string, error) {
	data, err := json.Marshal(t)
	return string(data), err
}

// fresh distrusts a token from the future: the clock has been set back, so its age is unknown.
func (t token) fresh(now time.Time) bool {
	return t.Access != "" && now.Add(margin).Before(t.Expiry) && now.Add(margin).After(t.Obtained)
}

// Credential returns access tokens for the sign-in that load reads, refreshing it and calling save when it has run
// out. It loads on every call, and so sees what other processes have saved. It is safe for concurrent use.
func Credential(
	cfg account.OAuth, load func() (string, error), save func(string) error, now func() time.Time,
) account.Credential {
	k := &keeper{cfg: cfg, load: load, save: save, now: now}
	return func(ctx context.Context) (string, error) {
		if err := ctx.Err(); err != nil {
			return "", err
		}
		var access string
		done := make(chan error, 1)
		// A refresh runs to its end even if the caller leaves: the issuer may already have retired the old token.
		go func() {
			var err error
			access, err = k.access(context.WithoutCancel(ctx))
			done <- err
		}()
		select {
		case err := <-done:
			return access, err
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

type keeper struct {
	cfg  account.OAuth
	load func() (string, error)
	save func(string) error
	now  func() time.Time

	mu sync.Mutex
	// unsaved is a token that save refused, and replaces is the stored refresh token that it follows.
	unsaved  *token
	replaces string
}

func (k *keeper) access(ctx context.Context) (string, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	t, err := k.current()
	if err != nil {
		return "", err
	}
	if t.fresh(k.now()) {
		return t.Access, nil
	}
	next, err := k.refresh(ctx, t)
	if errors.Is(err, ErrSignInAgain) {
		// Another process may have used this refresh token a moment ago, and saved the next.
		if other, loadErr := k.current(); loadErr == nil && other.fresh(k.now()) {
			return other.Access, nil
		}
	}
	if err == nil {
		err = k.keep(next, t.Refresh)
	}
	if err != nil {
		return "", err
	}
	return next.Access, nil
}

// current returns the stored token, after catching up on a save that failed.
func (k *keeper) current() (token, error) {
	text, err := k.load()
	if err != nil {
		return token{}, fmt.Errorf("cannot read the saved sign-in: %w", err)
	}
	var t token
	if json.Unmarshal([]byte(text), &t) != nil || t.Refresh == "" {
		return token{}, fmt.Errorf("the saved sign-in is damaged; %w", ErrSignInAgain)
	}
	if k.unsaved != nil && k.replaces == t.Refresh {
		t = *k.unsaved
		return t, k.keep(t, k.replaces)
	}
	return t, nil
}

func (k *keeper) refresh(ctx context.Context, t token) (token, error) {
	ctx, conf, err := prepare(ctx, k.cfg)
	if err != nil {
		return token{}, err
	}
	// x/oauth2 carries the refresh token over where the issuer sends no new one.
	issued, err := conf.TokenSource(ctx, &oauth2.Token{RefreshToken: t.Refresh}).Token()
	if err != nil {
		return token{}, explain(err)
	}
	return newToken(issued, k.now()), nil
}

func (k *keeper) keep(t token, replaces string) error {
	k.unsaved, k.replaces = &t, replaces
	text, err := t.encode()
	if err == nil {
		err = k.save(text)
	}
	if err != nil {
		return fmt.Errorf("cannot save the renewed sign-in: %w", err)
	}
	k.unsaved = nil
	return nil
}
