package secrets

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zalando/go-keyring"
)

// pieceSize fits Windows, which caps an entry at 2,560 bytes, and macOS, which caps it at about 3,000 with its name.
const pieceSize = 2000

var (
	errOff  = errors.New("the keyring is switched off; start LWE without LWE_KEYRING=off, or sign in again")
	errLost = errors.New("it is no longer there, as happens when a home comes from another computer; sign in again")
	errSlow = errors.New("the keyring does not answer; unlock it and try again")
)

// backend is a keyring, as go-keyring offers it.
type backend interface {
	Set(service, user, secret string) error
	Get(service, user string) (string, error)
	Delete(service, user string) error
}

// pieces names the keyring entries of one secret. Each Set has a new Version, so the old secret stays whole until the
// index names the new one.
type pieces struct {
	Version string `json:"version"`
	Count   int    `json:"count"`
}

func (p pieces) key(name string, i int) string {
	return fmt.Sprintf("%s %s/%d", name, p.Version, i+1)
}

func service(id string) string { return "LWE " + id }

// ring stores secrets of any size in a backend, and gives up on one that does not answer. The zero ring is off.
type ring struct {
	backend  backend
	patience time.Duration
}

func (r ring) put(id, name, secret string) (pieces, error) {
	p := pieces{Version: rand.Text()}
	// Keyrings hold text. The full stop keeps an empty secret from having no piece.
	text := base64.StdEncoding.EncodeToString([]byte(secret)) + "."
	for piece := range slices.Chunk([]byte(text), pieceSize) {
		key := p.key(name, p.Count)
		_, err := r.ask(func() (string, error) { return "", r.backend.Set(service(id), key, string(piece)) })
		if err != nil {
			return pieces{}, errors.Join(err, r.remove(id, name, p))
		}
		p.Count++
	}
	return p, nil
}

func (r ring) get(id, name string, p pieces) (string, error) {
	var text strings.Builder
	for i := range p.Count {
		piece, err := r.ask(func() (string, error) { return r.backend.Get(service(id), p.key(name, i)) })
		if errors.Is(err, keyring.ErrNotFound) {
			return "", errLost
		}
		if err != nil {
			return "", err
		}
		text.WriteString(piece)
	}
	encoded, whole := strings.CutSuffix(text.String(), ".")
	secret, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || !whole {
		return "", errors.New("it has been changed there; sign in again")
	}
	return string(secret), nil
}

func (r ring) remove(id, name string, p pieces) error {
	for i := range p.Count {
		_, err := r.ask(func() (string, error) { return "", r.backend.Delete(service(id), p.key(name, i)) })
		if err != nil && !errors.Is(err, keyring.ErrNotFound) {
			return err
		}
	}
	return nil
}

func (r ring) ask(call func() (string, error)) (string, error) {
	if r.backend == nil {
		return "", errOff
	}
	return within(r.patience, call)
}

// within abandons a call that takes too long, since go-keyring has no way to cancel one.
func within(patience time.Duration, call func() (string, error)) (string, error) {
	type answer struct {
		text string
		err  error
	}
	done := make(chan answer, 1)
	go func() {
		text, err := call()
		done <- answer{text, err}
	}()
	select {
	case a := <-done:
		return a.text, a.err
	case <-time.After(patience):
		return "", errSlow
	}
}
